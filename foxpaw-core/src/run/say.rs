//! Reads a clause against the page: as values for its fields, a button's own words, a new record, or a record and
//! what to do with it. It touches nothing itself, but for opening the record that it is about.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::bulk::Bulk;
use super::desk::{APPEAR_MS, Scene};
use super::drag::Drag;
use super::each::Every;
use super::fill::Fill;
use super::find::{Find, Sought};
use super::open::{Aim, Open};
use super::phase::{Phase, Turn, Turned};
use super::press::Pressing;
use super::reveal::Reveal;
use super::send::Send;
use super::step::Step;
use crate::page::control::{Control, Role};
use crate::page::snapshot::Snapshot;
use crate::plan::part::{Clause, Kind, Verb, Wording};
use crate::plan::prose::chore::{self, Creation, Gloss};
use crate::plan::prose::clause_of;
use crate::plan::{Each, PlanStep, StepKind};
use crate::resolve::control::{for_action, offers};
use crate::resolve::creation;
use crate::resolve::draft::Draft;
use crate::resolve::focus::is_anothers;
use crate::resolve::way::Seek;
use crate::resolve::wording::{self, is_plausible};
use crate::words::reason::Reason;
use crate::words::stem::content;
use crate::words::text::{Phrases, fold};
use crate::words::vocabulary::chores::{CHANGE, GIVING, TEXT};

#[derive(Clone, Serialize, Deserialize)]
enum Stage {
    Fresh,
    /// One of these records is being looked for.
    Seeking(Vec<Gloss>),
    /// The first clause is what is left to do with the record in focus.
    OnRecord,
    /// The form for a new record has been brought up.
    Creating(Creation),
    /// The site's settings have been searched for its field.
    Searched,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Say {
    clauses: Vec<Clause>,
    stage: Stage,
    /// The first clause's own check, once it has turned out to be more than values.
    check: Option<usize>,
    reveal: Reveal,
    /// Likelier readings, whose record may lie inside the one in focus: "the run Alpha in the project Oak".
    inner: Vec<Gloss>,
}

pub fn parts_of(clauses: &[Clause]) -> Vec<String> {
    clauses.iter().flat_map(|clause| &clause.parts).map(|part| part.asked.text.clone()).collect()
}

/// The first clause still to come that cannot mean anything. It is found before the first write, not after.
pub fn first_doubt(page: &Snapshot, stack: &[Phase]) -> Option<Reason> {
    let mut clauses = stack.iter().rev().flat_map(|phase| match phase {
        Phase::Step(own) if let StepKind::Say(clauses) = &own.step.kind => &clauses[..],
        _ => &[],
    });
    clauses.find(|clause| !is_plausible(page, clause)).map(|clause| Reason::NotUnderstood(clause.text.clone()))
}

fn later(clauses: &[Clause]) -> Option<Phase> {
    (!clauses.is_empty()).then(|| Step::inner(PlanStep { text: String::new(), kind: StepKind::Say(clauses.into()) }))
}

/// Whether each part of a line has a place, or a reason for having none.
fn fits(draft: &Draft, line: usize) -> bool {
    let is_lost = |at: &usize| draft.entries[*at].line == line && !draft.reasons.contains_key(at);
    !draft.missing().iter().any(is_lost)
}

impl Say {
    pub fn new(clauses: Vec<Clause>) -> Self {
        Self { clauses, stage: Stage::Fresh, check: None, reveal: Reveal::default(), inner: Vec::new() }
    }

    pub fn on_record(clauses: Vec<Clause>, check: usize) -> Self {
        Self { stage: Stage::OnRecord, check: Some(check), ..Self::new(clauses) }
    }

    pub fn parts(&self) -> Vec<String> {
        parts_of(self.clauses.get(usize::from(self.check.is_some())..).unwrap_or_default())
    }

    fn checked(&mut self, scene: &mut Scene) -> usize {
        let text = self.clauses.first().map_or("", |clause| &clause.text);
        *self.check.get_or_insert_with(|| scene.desk.tally.open(text))
    }

    /// `phase` takes the first clause, and the others follow it.
    fn hand_over(&self, phase: impl Into<Phase>) -> Turn {
        Turn::Become([phase.into()].into_iter().chain(later(&self.clauses[1..])).collect())
    }

    /// The run's draft, with these clauses placed on the page.
    fn trial(&self, scene: &Scene, clauses: &[Clause], creates: Option<&Creation>) -> Draft {
        let mut draft = scene.desk.draft.clone();
        for (at, clause) in clauses.iter().enumerate() {
            let text = creates.filter(|_| at == 0).map_or(&clause.text, |creation| &creation.rest);
            draft.take(Clause { text: text.clone(), ..clause.clone() }, 0, &scene.desk.terms.secrets);
        }
        if let Some(creation) = creates {
            draft.creates = Some(creation::kind(scene.page, "", &creation.nouns));
            draft.distrust_first_reading();
        }
        scene.placing(&mut draft, Draft::place);
        draft
    }

    /// Gives the form its clauses. A later one that is a chore of its own is left for afterwards.
    fn fill(&mut self, scene: &mut Scene, creates: Option<&Creation>, trial: Option<Draft>) -> Turn {
        let (first, page) = (scene.desk.draft.lines.len(), scene.page);
        let is_prose = |clause: &Clause| clause.wording != Wording::Keyed;
        let has_later_prose = self.clauses.iter().skip(1).any(is_prose) && !scene.desk.terms.asks_caller;
        let trial = trial.or_else(|| has_later_prose.then(|| self.trial(scene, &self.clauses, creates)));
        let is_placed = |at: usize| trial.as_ref().is_some_and(|trial| fits(trial, first + at));
        let is_apart = |at: &usize| {
            let clause = &self.clauses[*at];
            let is_pressed = || {
                !clause.is_task()
                    && for_action(page, &scene.pool(), &clause.text, &page.topic())
                        .map_or(true, |found| found.is_some())
            };
            clause.wording == Wording::Prose && !is_placed(*at) && (chore::stands_alone(&clause.text) || is_pressed())
        };
        let count = (1..self.clauses.len()).find(is_apart).unwrap_or(self.clauses.len());
        if let Some(focus) = scene.desk.focus.as_ref().filter(|_| self.check.is_some()) {
            let evidence = focus.evidence();
            scene.desk.tally.prove(self.check, evidence);
        } else {
            scene.desk.tally.prove(self.check, format!("the form on \"{}\"", page.caption()));
        }
        let desk = &mut *scene.desk;
        if first == 0 {
            desk.tally.draft_from = desk.tally.begun.saturating_sub(1);
        }
        for (at, mut clause) in self.clauses.drain(..count).enumerate() {
            let order = desk.tally.next_order();
            let is_placed = trial.as_ref().is_some_and(|trial| fits(trial, first + at));
            if clause.wording == Wording::Prohibition
                || (clause.wording == Wording::Negation && !is_placed && wording::forbids_a_press(page, &clause))
            {
                let check = desk.tally.open(&clause.text);
                desk.tally.prove(check, "nothing of the kind was done");
                continue;
            }
            creates.filter(|_| at == 0).into_iter().for_each(|creation| clause.text.clone_from(&creation.rest));
            desk.log.allow(3 * clause.parts.len());
            desk.draft.take(clause, order, &desk.terms.secrets);
        }
        if let Some(creation) = creates {
            desk.draft.creates = Some(creation::kind(page, "", &creation.nouns));
            desk.draft.distrust_first_reading();
        }
        desk.draft.settle_from(&desk.tally.settled, &desk.secrets);
        Turn::Become([Fill::default().into()].into_iter().chain(later(&self.clauses)).collect())
    }

    /// A chore of its own comes only once what has been filled in before it has been sent.
    fn after_draft(scene: &Scene) -> Result<(), Turn> {
        let sends = !scene.desk.gate.limits.is_literal;
        if scene.desk.draft.lines.is_empty() { Ok(()) } else { Err(Turn::push(Send::implied(sends))) }
    }

    fn press(&mut self, scene: &mut Scene, control: &Control, words: &str) -> Turn {
        if control.role == Role::Switch && control.checked == Some(true) {
            self.checked(scene);
            return Reason::SwitchIsOn(control.label.clone()).into();
        }
        let check = self.checked(scene);
        self.hand_over(Pressing::chore(words, check))
    }

    fn seek(
        &mut self,
        scene: &mut Scene,
        glosses: Vec<Gloss>,
        exceptions: Vec<crate::plan::target::Subject>,
    ) -> Turned {
        Self::after_draft(scene)?;
        let (check, page) = (self.checked(scene), scene.page);
        let each = |gloss: &Gloss, rows, except| {
            let own: Vec<Clause> =
                self.clauses.iter().skip(1).take_while(|clause| wording::goes_on_with_it(clause)).cloned().collect();
            let (count, rest) = (own.len(), clause_of(&gloss.rest, scene.desk.terms.calendar));
            let every = Every::new(
                Each { rows, except, body: Vec::new() },
                Some([rest].into_iter().chain(own).collect()),
                check,
            );
            (every, later(&self.clauses[count + 1..]))
        };
        if let Some((gloss, rows)) = wording::every(page, &glosses) {
            let (every, later) = each(gloss, rows, exceptions);
            return Ok(Turn::Become([every.into()].into_iter().chain(later).collect()));
        }
        if !exceptions.is_empty() {
            return Err(Reason::NotUnderstood(self.clauses[0].text.clone()).into());
        }
        if let Some((gloss, names)) = wording::several(page, &glosses) {
            let (every, later) = each(gloss, gloss.record.clone(), exceptions);
            return Ok(Turn::Become([every.of_names(names).into()].into_iter().chain(later).collect()));
        }
        Ok(self.find(glosses))
    }

    fn find(&mut self, glosses: Vec<Gloss>) -> Turn {
        let find = Find::new(Sought::Records(glosses.iter().map(|gloss| gloss.record.clone()).collect()));
        self.stage = Stage::Seeking(glosses);
        Turn::push(find)
    }

    /// Whether a trial has read the clause as values for this page's own fields, and nothing speaks against that.
    fn is_values(scene: &Scene, clause: &Clause, trial: &Draft) -> bool {
        let (page, line) = (scene.page, scene.desk.draft.lines.len());
        let own = trial.placements.iter().filter(|own| own.parts.iter().any(|at| trial.entries[*at].line == line));
        let fields: Vec<&Control> = own.filter_map(|own| own.locate(page)).collect();
        let has_place = trial.placements.len() > scene.desk.draft.placements.len();
        fits(trial, line)
            && !clause.is_task()
            && (has_place || !trial.reasons.is_empty() || !wording::names_task(clause))
            && !wording::is_about_a_record(page, clause, &fields)
    }

    /// A clause that asks for a new record is for this page's form, if that is a blank one of its kind.
    fn create_here(&mut self, scene: &mut Scene, creation: &Creation) -> Result<(), Turn> {
        let (page, trial) = (scene.page, self.trial(scene, &self.clauses, Some(creation)));
        let is_its_form =
            |field: &&Control| creation::is_for(page, field, &creation.nouns) && wording::is_blank_form(page, field);
        let is_here = fits(&trial, 0) && trial.unsent(page).first().is_some_and(is_its_form);
        if is_here { Err(self.fill(scene, Some(creation), Some(trial))) } else { Ok(()) }
    }

    /// A clause that says what a button says presses it.
    fn press_here(&mut self, scene: &mut Scene, clause: &Clause, creates: bool) -> Result<(), Turn> {
        let (page, has_focus, mut pool) = (scene.page, scene.desk.focus.is_some(), scene.pool());
        pool.retain(|control| !creates || !creation::starts(control));
        match for_action(page, &pool, &clause.text, &page.topic()) {
            Ok(Some(control)) if !has_focus || !is_anothers(page, control) => {
                Err(self.press(scene, control, &clause.text))
            }
            Err(reason) if !has_focus => Err(reason.into()),
            _ => Ok(()),
        }
    }

    fn fresh(&mut self, scene: &mut Scene, clause: &Clause) -> Turned {
        let (page, line) = (scene.page, scene.desk.draft.lines.len());
        if let Some(drag) = Drag::of_words(page, &clause.text) {
            let check = self.checked(scene);
            return Ok(self.hand_over(drag(check)));
        }
        let ((text, exceptions), is_task) =
            (chore::exceptions(wording::without_site(page, &clause.text)), wording::names_task(clause));
        let (glosses, creates) = (chore::glosses(text), chore::creation(&clause.text).filter(|_| line == 0));
        creates.as_ref().map_or(Ok(()), |creation| self.create_here(scene, creation))?;
        let has_opener =
            creates.as_ref().is_some_and(|own| !matches!(creation::opener(page, &scene.pool(), &own.nouns), Ok(None)));
        let trial = self.trial(scene, &self.clauses, None);
        let has_place = trial.placements.len() > scene.desk.draft.placements.len();
        let overwrites =
            || matches!(&*chore::verb_of(text), "create" | "add") && wording::overwrites(page, &trial.unsent(page));
        let is_new = creates
            .as_ref()
            .is_some_and(|own| own.is_plain && ((has_opener && !(is_task && has_place)) || overwrites()));
        let is_here = glosses.iter().any(|gloss| wording::is_here(page, &gloss.record));
        let is_form = (is_task && (has_place || line > 0))
            || (clause.is_task() && self.clauses.len() > 1 && !is_here && (creates.is_none() || has_place));
        if !is_new && exceptions.is_empty() && (is_form || Self::is_values(scene, clause, &trial)) {
            return Ok(self.fill(scene, None, Some(trial)));
        }
        self.press_here(scene, clause, creates.is_some())?;
        if !is_here && !has_opener {
            scene.await_calm(APPEAR_MS / 2.0)?;
        }
        let is_definite = glosses.iter().any(|gloss| wording::names_record(gloss, is_task));
        let is_addition = |own: &Creation| {
            !own.is_plain
                && !has_opener
                && (is_here || own.nouns.iter().any(|noun| TEXT.has(noun)) || wording::adds_to(&glosses))
        };
        let is_enrolment = is_task && !has_opener && !matches!(&*chore::verb_of(text), "create" | "make");
        if let Some(creation) = creates.filter(|own| !is_addition(own) && !is_enrolment) {
            let open = Open::new(Aim::Form(creation.nouns.clone()), self.checked(scene));
            self.stage = Stage::Creating(creation);
            return Ok(Turn::push(open));
        }
        let has_focus = scene.desk.focus.is_some() && line == 0;
        if is_here || (!scene.desk.is_shopping && (is_definite || (!has_focus && chore::stands_alone(text)))) {
            return self.seek(scene, glosses, exceptions);
        }
        if has_focus {
            self.stage = Stage::OnRecord;
            self.checked(scene);
            return self.with_record(scene, clause);
        }
        let may_be_elsewhere = line == 0 && !has_place && scene.desk.terms.can_go && !wording::may_unfold(page, clause);
        if let Some(words) = wording::setting_words(clause).filter(|_| may_be_elsewhere) {
            self.stage = Stage::Searched;
            return Ok(Turn::push(Find::new(Sought::Field(clause.clone(), words)).optional()));
        }
        Ok(self.fill(scene, None, Some(trial)))
    }

    fn with_record(&mut self, scene: &mut Scene, clause: &Clause) -> Turned {
        let (page, Some(focus)) = (scene.page, scene.desk.focus.clone()) else {
            return Ok(self.fill(scene, None, None));
        };
        let (words, pool) = (content(&clause.text), focus.controls(page));
        let only_opens =
            matches!(&words[..], [verb] if CHANGE.has(verb) || Phrases("find|select|choose|pick").has(verb));
        if words.is_empty() || (only_opens && self.clauses.len() > 1) {
            scene.desk.tally.prove(self.check, format!("the record \"{}\"", focus.title));
            return Ok(Turn::Become(later(&self.clauses[1..]).into_iter().collect()));
        }
        if let Some(control) = for_action(page, &pool, &clause.text, &focus.words(page))? {
            return Ok(self.press(scene, control, &clause.text));
        }
        let (line, trial) = (scene.desk.draft.lines.len(), self.trial(scene, &self.clauses, None));
        let has_place = trial.placements.iter().flat_map(|own| &own.parts).any(|at| trial.entries[*at].line == line)
            || !trial.reasons.is_empty();
        if has_place && Self::is_values(scene, clause, &trial) {
            return Ok(self.fill(scene, None, Some(trial)));
        }
        if wording::lies_within(page, &focus.subject, clause, &self.inner) {
            let inner = core::mem::take(&mut self.inner);
            return Ok(self.find(inner));
        }
        let is_action = !GIVING.has(&chore::verb_of(&clause.text))
            && clause.parts.iter().all(|part| part.asked.kind == Kind::Setting)
            && words.len() < 4;
        if let Some(bulk) = Bulk::on(page, &focus, &clause.text) {
            let check = self.checked(scene);
            return Ok(self.hand_over(bulk(check)));
        }
        let verb = Some(chore::verb_of(&clause.text)).filter(|verb| !fold(verb).is_empty());
        let seek = Seek {
            words: words.iter().cloned().chain(verb).collect(),
            focus: Some(&focus),
            is_action,
            ..Seek::default()
        };
        scene.await_calm(APPEAR_MS / 2.0)?;
        self.reveal.next(scene, &seek, &clause.text)?;
        scene.await_calm(APPEAR_MS)?;
        self.reveal.go_back(scene)?;
        let has_value =
            clause.parts.iter().any(|part| part.asked.kind != Kind::Setting || part.asked.verb == Some(Verb::Off));
        Err(if has_value {
            Reason::NothingFits(clause.text.clone())
        } else {
            Reason::NotOffered(clause.text.clone(), offers(&pool))
        }
        .into())
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        if let Stage::Seeking(glosses) = &self.stage {
            let at = scene.desk.found.filter(|at| *at < glosses.len()).ok_or(Reason::NoControl)?;
            let gloss = &glosses[at];
            self.inner =
                glosses[..at].iter().filter(|own| own.record.words.contains(&gloss.record.words)).cloned().collect();
            (self.clauses[0], self.stage) = (clause_of(&gloss.rest, scene.desk.terms.calendar), Stage::OnRecord);
        }
        let Some(clause) = self.clauses.first().cloned() else { return Ok(Turn::DONE) };
        scene.await_load()?;
        match self.stage.clone() {
            Stage::OnRecord if clause.wording == Wording::Prose => self.with_record(scene, &clause),
            Stage::Creating(creation) => {
                let trial = self.trial(scene, &self.clauses, Some(&creation));
                if !fits(&trial, 0) {
                    scene.await_calm(APPEAR_MS)?;
                }
                Ok(self.fill(scene, Some(&creation), Some(trial)))
            }
            Stage::Fresh
                if clause.wording == Wording::Prose
                    && !scene.desk.terms.asks_caller
                    && scene.desk.tally.settled.is_empty() =>
            {
                self.fresh(scene, &clause)
            }
            Stage::Fresh if clause.wording == Wording::Negation => {
                let trial = self.trial(scene, &self.clauses, None);
                Ok(self.fill(scene, None, Some(trial)))
            }
            _ => Ok(self.fill(scene, None, None)),
        }
    }
}
