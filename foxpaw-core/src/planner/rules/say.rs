//! Reads a clause against the page: as values for its fields, a button's own words, a new record, or a record and
//! what to do with it.

use super::chore::{Creation, RecordReading, name_and_kind, verb_of};
use super::description::is_here;
use super::frame::clause_of;
use super::literal::{search_for, unquoted};
use super::trial::Trial;
use super::{Clause, Wording, Words, after_form, chore, description, task, wording};
use crate::page::{APPEAR_MS, Control, Role};
use crate::plan::{Command, Consent, Kind, Part, Pressing, Row, Rows, Step, Target, Verb};
use crate::planner::{Proposal, Proposed, calm};
use crate::prelude::*;
use crate::resolve::{
    Focus, Hands, Many, Missing, Scene, Search, board, creation, for_action, is_anothers, named, offer, offers,
    target_for,
};

#[derive(Clone, Default)]
enum Stage {
    #[default]
    Fresh,
    /// Its records have been searched for.
    Sought,
    /// The first clause is what is left to do with the record in focus, which may be one of an `each`.
    OnRecord { is_member: bool },
    /// The clauses are values for the form, which may be for a new record.
    Values(Option<Creation>),
}

#[derive(Clone, Default)]
pub struct Say {
    pub clauses: Vec<Clause>,
    stage: Stage,
    /// The name of the first clause's own check, once that has turned out to be more than values.
    title: Option<String>,
    /// The words for the kind of its record.
    nouns: Vec<String>,
    /// Likelier readings, whose record may lie inside the one in focus: "the run Alpha in the project Oak".
    inner: Vec<RecordReading>,
    /// What the page keeps folded away has been opened.
    has_looked: bool,
    /// It follows an item for a cart, so its names are not those of records.
    is_shopping: bool,
    /// A press follows, which is to answer any question.
    is_answered: bool,
}

impl From<Say> for Step<Words> {
    fn from(say: Say) -> Self {
        Words::Clauses(say).into()
    }
}

impl Say {
    pub fn new(clauses: Vec<Clause>, is_shopping: bool) -> Self {
        Self { clauses, is_shopping, ..Self::default() }
    }

    pub fn parts(&self) -> Vec<String> {
        let later = self.clauses.iter().skip(usize::from(self.title.is_some())).flat_map(|clause| &clause.parts);
        self.title.iter().cloned().chain(later.map(|part| part.asked.text.clone())).collect()
    }

    fn title(&mut self) -> String {
        self.title.get_or_insert_with(|| self.clauses[0].text.clone()).clone()
    }

    /// `steps` take the first `count` clauses, and the others follow.
    fn hand_over(&self, mut steps: Vec<Step<Words>>, count: usize) -> Proposal {
        let later = Self { nouns: self.nouns.clone(), ..Self::new(self.clauses[count..].into(), self.is_shopping) };
        steps.extend((count < self.clauses.len()).then(|| later.into()));
        Proposal::Steps(steps)
    }

    fn trial<'a>(&self, scene: Scene<'a>, creates: Option<&Creation>) -> Trial<'a> {
        Trial::new(scene, &self.clauses, if scene.focus.is_some() { &self.nouns } else { &[] }, creates)
    }

    /// Gives the form its clauses. A later one that is a chore of its own is left for afterwards.
    fn fill(&mut self, scene: Scene, creates: Option<&Creation>, trial: Option<Trial>) -> Proposed {
        let page = scene.page;
        let is_open = |clause: &Clause| clause.wording != Wording::Keyed || clause.parts.iter().any(task::has_object);
        let is_due = self.clauses.iter().any(is_open) && !scene.terms.asks_caller;
        let trial = trial.or_else(|| is_due.then(|| self.trial(scene, creates)));
        let fits = |at: usize| trial.as_ref().is_some_and(|trial| trial.fits(at));
        let is_apart = |at: &usize| {
            let clause = &self.clauses[*at];
            let is_button = || !matches!(for_action(page, &scene.pool(), &clause.text, &page.topic()), Ok(None));
            let is_pressed = || !clause.is_task() && is_button();
            clause.wording == Wording::Prose && !fits(*at) && (chore::stands_alone(&clause.text) || is_pressed())
        };
        let count = (1..self.clauses.len()).find(is_apart).unwrap_or(self.clauses.len());
        let (mut parts, mut notes, mut unfit) = (Vec::<Part>::new(), Vec::new(), Vec::new());
        let may_look = !self.has_looked && scene.terms.hands == Hands::Browser && !scene.terms.has_settled;
        for (at, clause) in self.clauses[..count].iter().enumerate() {
            let line = trial.as_ref().map(|trial| &trial.lines[at]);
            line.and_then(|line| line.doubt.clone()).map_or(Ok(()), Err)?;
            let own = line.map_or(&clause.parts, |line| &line.parts);
            let is_setting = |part: &Part| part.asked.kind == Kind::Setting && part.asked.verb.is_none();
            let is_unread = line.is_some() && !fits(at) && own.iter().any(is_setting);
            match clause.wording {
                Wording::Negation if fits(at) || !wording::forbids_a_press(page, clause) => parts.extend(own.clone()),
                Wording::Negation | Wording::Prohibition => {
                    notes.push(Words::Note(clause.text.clone(), "nothing of the kind was done".into()).into())
                }
                Wording::Prose if is_unread && may_look => unfit.push(at),
                _ => parts.extend(own.clone()),
            }
        }
        // Words that the page cannot cut may be for fields that it has yet to bring up.
        let mut rest = None;
        if let Some((trial, first)) = trial.as_ref().zip(unfit.first().copied()) {
            let is_placed = |at: usize| !unfit.contains(&at) && !trial.fields(at).is_empty();
            let has_button = || trial.draft.sender(page, &scene.terms.limits).is_some_and(Control::is_pressable);
            if first > 0 && (0..count).any(is_placed) && has_button() {
                let (clauses, nouns) = (unfit.iter().map(|at| self.clauses[*at].clone()).collect(), self.nouns.clone());
                rest = Some(Self { clauses, stage: Stage::Values(None), nouns, ..Self::default() }.into());
            } else {
                (self.has_looked, self.stage) = (true, Stage::Values(creates.cloned()));
                let (own, creates, text) = (self.clone(), creates.cloned(), self.clauses[first].text.clone());
                let is_filling = !scene.draft.unsent(page).is_empty() || trial.has_place() || creates.is_some();
                let missing =
                    Missing { words: content(&text), tasks: trial.draft.tasks(), is_filling, ..Missing::default() };
                let fits = move |scene: Scene| Ok(own.trial(scene, creates.as_ref()).fits(first));
                return Ok(Proposal::Reveal(missing, text, Box::new(fits)));
            }
        }
        let record = scene.focus.map(|own| format!("the record \"{}\"", own.title));
        let evidence = record.unwrap_or_else(|| format!("the form on \"{}\"", page.caption()));
        let title = self.title.clone().filter(|_| creates.is_none()).map(|title| Words::Note(title, evidence).into());
        let set = (!parts.is_empty()).then(|| Step::Do(String::new(), Command::Set(parts)));
        Ok(self.hand_over(title.into_iter().chain(set).chain(rest).chain(notes).collect(), count))
    }

    fn press(&mut self, target: Target) -> Proposal {
        let consent = if self.is_answered && self.clauses.len() == 1 { Consent::Boxes } else { Consent::Plain };
        let step = Step::Do(self.title(), Command::Press(Pressing { target, consent, ..Pressing::default() }));
        self.hand_over(vec![step], 1)
    }

    fn press_on(&mut self, scene: Scene, control: &Control) -> Proposal {
        if control.role == Role::Switch && control.is_on() {
            self.title();
            return Reason::SwitchIsOn(control.label.clone()).into();
        }
        // "Delete Oak Bench" is "Delete" for any other record.
        let (page, pool) = (scene.page, scene.pool());
        let bare = scene.focus.and_then(|own| some(control.label.replace(&own.title, "").trim()));
        let bare = bare.map(|name| Target::named(&name));
        let is_it = |own: &Target| named(page, &pool, own).ok().flatten().is_some_and(|found| found.id == control.id);
        self.press(bare.filter(is_it).unwrap_or_else(|| target_for(page, &pool, control)))
    }

    /// The same chore for each of several records.
    fn each(&mut self, scene: Scene, reading: &RecordReading, rows: Rows) -> Proposal {
        let own = self.clauses.iter().skip(1).take_while(|clause| wording::goes_on_with_it(clause)).cloned();
        let clauses: Vec<Clause> = [clause_of(&reading.rest, scene.terms.calendar)].into_iter().chain(own).collect();
        let (count, stage, nouns) =
            (clauses.len(), Stage::OnRecord { is_member: true }, name_and_kind(&reading.record).1);
        let body =
            vec![Self { clauses, stage, nouns, ..Self::default() }.into(), Step::Do(String::new(), Command::Close)];
        let step = Step::Each(self.title(), rows, body);
        self.hand_over(vec![step], count)
    }

    /// Searches the site once, for what `is_found` says.
    fn search(&mut self, search: Search, name: &str, is_found: impl Fn(Scene) -> bool + 'static) -> Proposal {
        match core::mem::replace(&mut self.stage, Stage::Sought) {
            Stage::Sought => Reason::NotFound(unquoted(name), Vec::new(), Vec::new()).into(),
            _ => Proposal::Search(search, Some(unquoted(name)), Box::new(move |scene| Ok(is_found(scene)))),
        }
    }

    /// Brings the first of these readings' records into focus.
    fn find(&mut self, scene: Scene, readings: Vec<RecordReading>) -> Proposed {
        for (at, reading) in readings.iter().enumerate() {
            let Some(row) = description::one(scene.page, &reading.record, scene.terms.calendar)? else { continue };
            let mut own = Self { stage: Stage::OnRecord { is_member: false }, has_looked: false, ..self.clone() };
            own.inner = readings[..at].iter().filter(|other| other.record.contains(&reading.record)).cloned().collect();
            (own.clauses[0], own.nouns) =
                (clause_of(&reading.rest, scene.terms.calendar), name_and_kind(&reading.record).1);
            return Ok(Proposal::Steps(vec![Step::Do(String::new(), Command::Find(row)), own.into()]));
        }
        let (search, name) =
            (search_for(readings.iter().map(|own| &own.record)), readings.first().map(|own| own.record.clone()));
        self.inner.clone_from(&readings);
        let is_found = move |scene: Scene| readings.iter().any(|own| is_here(scene.page, &own.record));
        Ok(self.search(search, &name.unwrap_or_default(), is_found))
    }

    fn seek(&mut self, scene: Scene, readings: Vec<RecordReading>, exceptions: &[String]) -> Proposed {
        after_form(scene, || Words::Clauses(self.clone()))?;
        let (page, calendar, title) = (scene.page, scene.terms.calendar, self.title());
        let named = |text: &str| Row::named(&name_and_kind(text).0);
        let row = |text: &String| Ok(description::one(page, text, calendar)?.unwrap_or_else(|| named(text)));
        let rows = |all: &[String]| all.iter().map(row).collect::<Result<Vec<Row>, Reason>>();
        if let Some((reading, text)) = wording::every(page, &readings) {
            let Some(fit) = description::all(page, &text, calendar)? else {
                let search = Search { kinds: content(&text), pages: true, ..Search::default() };
                return Ok(self.search(search, &text.clone(), move |scene| {
                    !description::find(scene.page, &text, Many::All).is_empty()
                }));
            };
            return Ok(self.each(scene, reading, Rows { fit, except: rows(exceptions)?, named: Vec::new() }));
        } else if !exceptions.is_empty() {
            return Err(Reason::NotUnderstood(title).into());
        }
        match wording::several(page, &readings) {
            Some((reading, names)) => Ok(self.each(scene, reading, Rows { named: rows(&names)?, ..Rows::default() })),
            None => self.find(scene, readings),
        }
    }

    /// Whether a trial has read the first clause as values for this page's own fields, and nothing speaks against that.
    fn is_values(scene: Scene, clause: &Clause, trial: &Trial) -> bool {
        let is_placed = trial.has_place() || trial.has_reason() || !wording::names_task(clause);
        let is_about_a_record = || wording::is_about_a_record(scene.page, clause, &trial.fields(0));
        trial.fits(0) && !clause.is_task() && is_placed && !is_about_a_record()
    }

    fn fresh(&mut self, scene: Scene, clause: &Clause) -> Proposed {
        let (page, is_first, has_focus) = (scene.page, scene.draft.is_empty(), scene.focus.is_some());
        let is_card = |(what, _): &(String, String)| !matches!(board::card(page, what), Ok(None));
        if let Some((what, to)) = chore::dragged(&clause.text).filter(is_card) {
            return Ok(self.hand_over(vec![Step::Do(clause.text.clone(), Command::Move(what, to))], 1));
        }
        let ((text, exceptions), is_task) =
            (chore::exceptions(wording::without_site(page, &clause.text)), wording::names_task(clause));
        let (readings, creates, verb) =
            (chore::readings(text), chore::creation(&clause.text).filter(|_| is_first), verb_of(text));
        if matches!(self.stage, Stage::Sought) {
            return self.seek(scene, readings, &exceptions);
        }
        // A new record is for this page's form, if that is a blank one of its kind.
        if let Some((creation, trial)) = creates.as_ref().map(|own| (own, self.trial(scene, Some(own)))) {
            let is_its_form =
                |own: &&Control| creation::is_for(page, own, &creation.nouns) && wording::is_blank_form(page, own);
            if trial.fits(0) && trial.draft.unsent(page).first().is_some_and(is_its_form) {
                return self.fill(scene, Some(creation), Some(trial));
            }
        }
        let has_opener =
            creates.as_ref().is_some_and(|own| !matches!(creation::opener(page, &scene.pool(), &own.nouns), Ok(None)));
        let (trial, is_here) = (self.trial(scene, None), readings.iter().any(|reading| is_here(page, &reading.record)));
        let has_place = trial.has_place();
        let overwrites = || matches!(&*verb, "create" | "add") && wording::overwrites(page, &trial.draft.unsent(page));
        let is_plain = creates.as_ref().is_some_and(|own| own.is_plain);
        let is_new = is_plain && ((has_opener && !(is_task && has_place)) || overwrites());
        let opens_values = clause.is_task() && self.clauses.len() > 1 && !is_here && (creates.is_none() || has_place);
        let is_for_form =
            || (is_task && (has_place || !is_first)) || opens_values || Self::is_values(scene, clause, &trial);
        if !is_new && exceptions.is_empty() && is_for_form() {
            return self.fill(scene, None, Some(trial));
        }
        let is_definite = readings.iter().any(|reading| wording::names_record(reading, is_task));
        // A page that is still building itself may yet bring the field, but a link for the record's kind is worth more.
        let leads = || search_for(readings.iter().map(|own| &own.record)).leads(page);
        let has_section = || is_definite && leads().iter().any(|own| own.promise >= promise::KIND);
        // A clause that says what a button says presses it.
        let pool: Vec<&Control> =
            scene.pool().into_iter().filter(|own| creates.is_none() || !creation::starts(own)).collect();
        match for_action(page, &pool, &clause.text, &page.topic()) {
            Ok(Some(control)) if !has_focus || !is_anothers(page, control) => return Ok(self.press_on(scene, control)),
            Err(reason) if !has_focus => return Err(reason.into()),
            _ if !is_here && !has_opener && !has_section() => calm(scene, APPEAR_MS / 2.0)?,
            _ => {}
        }
        let is_text = |own: &Creation| own.nouns.iter().any(|noun| TEXT.has(noun));
        let is_addition =
            |own: &Creation| !own.is_plain && !has_opener && (is_here || is_text(own) || wording::adds_to(&readings));
        let is_enrolment = is_task && !has_opener && !matches!(&*verb, "create" | "make");
        if let Some(creation) = creates.filter(|own| !is_addition(own) && !is_enrolment) {
            let step = Step::Do(self.title(), Command::Create(creation.nouns.join(" ")));
            let values = Self { stage: Stage::Values(Some(creation)), title: None, ..self.clone() };
            return Ok(Proposal::Steps(vec![step, values.into()]));
        }
        let has_focus = has_focus && is_first;
        if is_here || (!self.is_shopping && (is_definite || (!has_focus && chore::stands_alone(text)))) {
            return self.seek(scene, readings, &exceptions);
        } else if let Some(focus) = scene.focus.filter(|_| has_focus) {
            self.stage = Stage::OnRecord { is_member: false };
            return self.with_record(scene, focus, clause);
        }
        let may_be_elsewhere =
            is_first && !has_place && scene.terms.hands != Hands::Caller && !wording::may_unfold(page, clause);
        let Some(kinds) = wording::setting_words(clause).filter(|_| may_be_elsewhere) else {
            return self.fill(scene, None, Some(trial));
        };
        let own = [clause.clone()];
        let has_field = move |scene: Scene| {
            let draft = Trial::new(scene, &own, &[], None).draft;
            Ok(draft.missing().is_empty() && !draft.unsent(scene.page).iter().any(|field| field.is_search()))
        };
        self.stage = Stage::Values(None);
        Ok(Proposal::Search(Search { kinds, may_be_setting: true, ..Search::default() }, None, Box::new(has_field)))
    }

    /// What the page as it is offers for the rest of a chore.
    fn on_record(&mut self, scene: Scene, focus: &Focus, clause: &Clause) -> Result<(), Proposal> {
        let (page, mut focus) = (scene.page, focus.clone());
        focus.asked = format!("{} {}", focus.asked, self.nouns.join(" ")).trim().into();
        let focus = &focus;
        if let Some(control) = for_action(page, &focus.controls(page), &clause.text, &focus.words(page))? {
            return Err(self.press_on(scene, control));
        }
        let trial = self.trial(scene, None);
        if (!trial.fields(0).is_empty() || trial.has_reason()) && Self::is_values(scene, clause, &trial) {
            self.has_looked = false;
            return Err(self.fill(scene, None, Some(trial))?);
        } else if wording::lies_within(page, focus, clause, &self.inner) {
            return Err(self.find(scene, self.inner.clone())?);
        }
        offer(page, focus, &clause.text).map_or(Ok(()), |offer| Err(self.press(Target::named(offer.label()))))
    }

    fn with_record(&mut self, scene: Scene, focus: &Focus, clause: &Clause) -> Proposed {
        let (page, words, verb) = (scene.page, content(&clause.text), verb_of(&clause.text));
        let is_member = matches!(self.stage, Stage::OnRecord { is_member: true });
        self.title = is_member.then(|| format!("{}: {}", focus.title, clause.text)).or(self.title.take());
        let title = self.title();
        let only_opens = matches!(&words[..], [verb] if CHANGE.has(verb) || PICKING.has(verb));
        if words.is_empty() || (only_opens && self.clauses.len() > 1) {
            return Ok(self.hand_over(vec![Words::Note(title, format!("the record \"{}\"", focus.title)).into()], 1));
        }
        let says_so = |cell: &&String| matches!((&content(cell)[..], &words[..]), ([own], [verb]) if own != verb && own.ends_with('d') && is_kin(own, verb));
        let done = focus.row(page).and_then(|row| page.regions[row].cells.iter().find(says_so)).filter(|_| is_member);
        let button = for_action(page, &focus.controls(page), &clause.text, &focus.words(page))?;
        if let Some(cell) = done.filter(|_| button.is_none_or(|own| own.disabled)) {
            return Ok(self.hand_over(vec![Words::Note(title, format!("it is so already: {cell}")).into()], 1));
        }
        self.on_record(scene, focus, clause)?;
        let is_valued = |part: &Part| part.asked.kind != Kind::Setting;
        if !core::mem::replace(&mut self.has_looked, true) {
            let is_action = !GIVING.has(&verb) && !clause.parts.iter().any(is_valued) && words.len() < 4;
            let (words, own) = (words.into_iter().chain([verb]).collect(), self.clone());
            let missing = Missing { words, kinds: self.nouns.clone(), is_action, ..Missing::default() };
            let is_offered = move |scene: Scene| {
                Ok(scene.focus.is_some_and(|focus| own.clone().on_record(scene, focus, &own.clauses[0]).is_err()))
            };
            return Ok(Proposal::Reveal(missing, clause.text.clone(), Box::new(is_offered)));
        }
        let has_value = clause.parts.iter().any(|part| is_valued(part) || part.asked.verb == Some(Verb::Off));
        let unoffered = Reason::NotOffered(clause.text.clone(), offers(&focus.controls(page)));
        Err(if has_value { Reason::NothingFits(clause.text.clone()) } else { unoffered }.into())
    }

    pub(super) fn plan(&mut self, scene: Scene, is_answered: bool) -> Proposed {
        let Some(clause) = self.clauses.first().cloned() else { return Ok(Proposal::Steps(Vec::new())) };
        let is_prose = clause.wording == Wording::Prose;
        let is_free = !scene.terms.asks_caller && !scene.terms.has_settled;
        self.is_answered = is_answered;
        match (self.stage.clone(), scene.focus) {
            (Stage::OnRecord { .. }, Some(focus)) if is_prose => self.with_record(scene, focus, &clause),
            (Stage::Values(creates), _) => self.fill(scene, creates.as_ref(), None),
            (Stage::Sought, _) if !self.inner.is_empty() => self.find(scene, self.inner.clone()),
            (Stage::Fresh | Stage::Sought, _) if is_prose && is_free => self.fresh(scene, &clause),
            _ => self.fill(scene, None, None),
        }
    }
}
