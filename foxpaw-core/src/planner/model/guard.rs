//! Holds each action of a model's steps against the intent, and counts what has been done of that.

mod filling;
mod pressing;

use super::item::names;
use super::marks::is_said;
use super::subject::{LastRecord, Subject, shows};
use super::{Intent, Kind, Wish};
use crate::page::{Control, Op, Role, Snapshot};
use crate::plan::Rows;
use crate::policy::{self, Reach, Warrant, reach};
use crate::prelude::*;
use crate::proof::{Delivery, Ledger};
use crate::resolve::{Placement, Proof, Scene, is_anothers, page_names, without_query};

/// An action that is about to be made.
pub struct NextAction<'a> {
    pub scene: Scene<'a>,
    pub act: &'a policy::Intent,
    pub placement: Option<&'a Placement>,
    /// It is to be entered in the ledger.
    pub is_entered: bool,
    pub ledger: &'a Ledger,
}

/// A write that has been let through for a change.
#[derive(Clone)]
struct Claim {
    wish: usize,
    /// Its place in the ledger.
    entry: usize,
    /// Tells the records of an `every` apart.
    record: String,
    label: String,
    /// The change's values, and then its states, that it carries.
    items: Vec<usize>,
    /// It is the change itself, and does not only bring its form up.
    is_act: bool,
}

#[derive(Default)]
pub struct IntentGuard {
    pub intent: Intent,
    goal: String,
    /// A recipe's fields may have been renamed, which is what it is repaired for.
    pub is_repair: bool,
    claims: Vec<Claim>,
    /// Those of the last press, if it has only brought up a question or a further page.
    pending: Vec<Claim>,
    /// What the user has allowed, though it does not fit.
    allowed: Vec<Misfit>,
    last_record: LastRecord,
    /// The names that have been found to fit several records.
    ties: Vec<String>,
    /// What has been seen of each record that a value is to be copied from.
    copies: Vec<(String, String)>,
    /// The fields that have been typed into.
    typed: Vec<String>,
    /// The `each` step that the run is in, and the changes whose `each` has run to its end.
    each: Option<Rows>,
    walked: Vec<usize>,
    /// Where the last drag was to.
    pub lane: String,
}

impl IntentGuard {
    pub fn new(intent: Intent, goal: &str) -> Self {
        Self { intent, goal: goal.into(), ..Self::default() }
    }

    pub fn allow(&mut self, misfit: Misfit) {
        self.allowed.push(misfit);
    }

    pub fn note_tie(&mut self, name: &str) {
        self.ties.push(fold(name));
    }

    /// The run loads an address by itself.
    pub fn leave(&mut self) {
        (self.last_record, self.pending) = Default::default();
    }

    pub fn begin_each(&mut self, rows: &Rows) {
        self.each = Some(rows.clone());
    }

    pub fn end_each(&mut self, is_done: bool) {
        let walked = self.intent.wishes.iter().positions(|wish| is_done && self.walks(wish)).collect_vec();
        self.walked.extend(walked);
        self.each = None;
    }

    /// Whether the run is in an `each` whose conditions are this change's, no more and no fewer.
    fn walks(&self, wish: &Wish) -> bool {
        let Some(cells) = self.each.as_ref().map(|rows| &rows.fit.cells) else { return false };
        let is_tested = |clause: &super::Clause| cells.iter().any(|(_, test)| clause.is(test));
        let is_asked = |(_, test): &(String, _)| wish.clauses.iter().any(|clause| clause.is(test));
        wish.every && wish.clauses.iter().all(is_tested) && cells.iter().all(is_asked)
    }

    /// Keeps what a page shows of the records that values are to be copied from.
    pub fn meet(&mut self, scene: Scene) {
        let (page, calendar) = (scene.page, scene.terms.calendar);
        let sources = self.intent.wishes.iter().flat_map(|wish| &wish.values).map(|own| &own.from);
        for name in sources.filter(|own| !own.is_empty()) {
            let is_it = |own: &Subject| own.is(name, &Wish::default(), calendar) == Some(true);
            let rows = page.records().filter(|(_, row)| row.cells.iter().any(|cell| names(cell, name)));
            let mut texts =
                rows.map(|(at, _)| Subject::of_row(page, at)).filter(is_it).flat_map(|own| own.cells).collect_vec();
            if is_it(&Subject::of_page(scene)) {
                let fields = page.controls.iter().filter(|own| own.is_field() && !own.secret).map(Control::face);
                let lines = page.lines().map(|line| line.split_once(": ").map_or(line, |(_, value)| value).into());
                texts.extend(fields.chain(lines).chain(page.records().flat_map(|(_, row)| row.cells.clone())));
            }
            let seen = texts.into_iter().map(|text| (name.clone(), text)).filter(|own| !self.copies.contains(own));
            self.copies.extend(seen.collect_vec());
        }
    }

    /// A claim whose entry has been withdrawn, or has only led on, waits for the press that follows it.
    fn settle(&mut self, ledger: &Ledger) {
        let is_last =
            |own: &Claim| self.claims.last().is_some_and(|last| last.entry == own.entry && last.label == own.label);
        let waiting = self
            .claims
            .iter()
            .filter(|own| own.entry != usize::MAX && is_last(own) && ledger.main(own.entry).is_none());
        self.pending.extend(waiting.cloned().collect_vec());
        self.claims.retain(|own| own.entry == usize::MAX || own.entry < ledger.writes().count());
        // One that has posted stays, so that it is not made again, but it carries nothing.
        for own in self.claims.iter_mut().filter(|own| ledger.main(own.entry).is_none()) {
            (own.entry, own.items, own.is_act) = (usize::MAX, Vec::new(), false);
        }
        let has_gone = |own: &Claim| {
            ledger.main(own.entry).is_none_or(|it| !matches!(it.delivery, Delivery::Unsent | Delivery::Rejected))
        };
        self.claims.retain(has_gone);
    }

    fn claims_of<'a>(&'a self, wish: usize, record: &'a str) -> impl Iterator<Item = &'a Claim> + Clone {
        self.claims.iter().filter(move |own| own.wish == wish && own.record == record)
    }

    /// The record that a control is for, as far as the change tells records apart, or why it is not the change's.
    fn record_for(&self, at: usize, scene: Scene, control: &Control) -> Result<String, Misfit> {
        let (wish, page, calendar) = (&self.intent.wishes[at], scene.page, scene.terms.calendar);
        // A table of boxes, each with a label of its own, is a form and no list of records.
        let is_setting = |row: &usize| {
            control.is_toggle()
                && page.controls_in(*row).filter(|own| own.is_toggle()).count() > 2
                && control.form.is_some()
                && !control.guessed
                && page.controls.iter().filter(|own| own.label == control.label).count() == 1
        };
        let row = page
            .record_of(control)
            .filter(|row| is_anothers(page, control) && !is_setting(row))
            .map(|row| Subject::of_row(page, row));
        let (whole, is_made) = (Subject::of_page(scene), self.claims_of(at, "").any(|own| own.is_act));
        let other = || Misfit::Record(row.as_ref().or(self.last_record.subject()).unwrap_or(&whole).title());
        if wish.every {
            let member =
                scene.focus.filter(|focus| focus.is_strict && self.walks(wish)).and_then(|own| own.record.as_ref());
            let is_its = |own: &&crate::resolve::Record| row.as_ref().is_none_or(|row| row.has(&own.name, calendar));
            return member.filter(is_its).map(|own| own.cells.join("\n")).ok_or_else(other);
        }
        let title = wish.values.first().map(|own| &own.value).filter(|_| wish.kind == Kind::Create);
        let is_given = |name: &String| {
            let mut given = scene.draft.entries.iter().filter_map(|own| own.part.asked.spelled());
            let is_value = wish.values.iter().any(|own| fold(&own.value) == fold(name));
            wish.kind == Kind::Create && !is_value && given.any(|own| fold(&own) == fold(name))
        };
        let has_details = wish.record.iter().all(|name| {
            shows(page, name) || is_given(name) || self.last_record.subject().is_some_and(|own| own.has(name, calendar))
        });
        let Some(name) = title.filter(|_| is_made).or(wish.record.first().filter(|_| wish.kind != Kind::Create)) else {
            // A new record, or a setting: no other record's row or form may take it.
            let is_named = |name: &String| whole.has(name, calendar);
            let is_anothers = wish.kind == Kind::Create && scene.draft.home.is_some() && !scene.draft.creates;
            let is_free = row.as_ref().is_none_or(|row| {
                wish.record
                    .iter()
                    .chain(wish.values.iter().flat_map(|own| &own.field))
                    .any(|name| row.has(name, calendar))
            });
            let fits = has_details && is_free && (!is_anothers || title.into_iter().chain(&wish.record).any(is_named));
            return fits.then(String::new).ok_or_else(other);
        };
        let by_last = self.last_record.subject().and_then(|own| own.is(name, wish, calendar));
        let by_page = by_last
            .filter(|own| !own || shows(page, name) || page.dialog().is_some())
            .or(whole.is(name, wish, calendar));
        // A row of the record's own page may be one of its values, as a member of a team is.
        let is_part = |row: &Subject| {
            wish.kind != Kind::Delete
                && wish
                    .values
                    .iter()
                    .any(|own| [&own.value].into_iter().chain(&own.field).any(|it| row.has(it, calendar)))
        };
        let found = match &row {
            Some(row) => row.is(name, wish, calendar).or(whole.is(name, wish, calendar).filter(|_| is_part(row))),
            None => by_page,
        };
        match found.filter(|_| has_details || is_made) {
            Some(true) if wish.record.len() > 1 || !self.ties.contains(&fold(name)) => Ok(String::new()),
            Some(_) => Err(Misfit::Several(name.clone())),
            None => Err(other()),
        }
    }

    /// The change that has the fewest misfits, or the first of those that the user has not allowed.
    fn best<T>(&self, none: Misfit, fit: impl Fn(usize) -> (T, Vec<Misfit>)) -> Result<Option<(usize, T)>, Misfit> {
        let open = self.intent.wishes.iter().positions(Wish::writes).map(|at| {
            let (outcome, mut misfits) = fit(at);
            misfits.retain(|own| !self.allowed.contains(own));
            (at, outcome, misfits)
        });
        match open.min_by_key(|(.., misfits)| misfits.len()) {
            Some((at, outcome, misfits)) => misfits.into_iter().next().map_or(Ok(Some((at, outcome))), Err),
            None => self.allowed.contains(&none).then_some(None).ok_or(none),
        }
    }

    /// Text for a search must be the user's own too, as it would end up in an address.
    fn search(&self, text: &str, control: &Control, calendar: Calendar) -> Result<(), Misfit> {
        let misfit = Misfit::Value(control.title().into(), text.into());
        let is_own = text.trim().is_empty()
            || is_said(text, &self.goal, calendar)
            || content(text).iter().all(|word| has_kin(&content(&self.goal), word));
        let is_own = is_own || self.intent.wishes.iter().flat_map(|wish| &wish.clauses).any(|own| own.value == text);
        let is_own = is_own && names_in(text).is_empty();
        (is_own || !control.is_typeable() || self.allowed.contains(&misfit)).then_some(()).ok_or(misfit)
    }

    /// Lets an action through, or says how it goes beyond what was asked.
    pub fn judge(&mut self, action: &NextAction) -> Result<(), Misfit> {
        let (scene, policy::Intent { control, request, warrant, .. }) = (action.scene, action.act);
        self.settle(action.ledger);
        self.meet(scene);
        let (wishes, reach) = (&self.intent.wishes, reach(scene.page, control, request));
        let labels = wishes.iter().flat_map(|wish| wish.words.iter().chain(wish.states.iter().flat_map(|own| &own.on)));
        if request.op != Op::Scroll && *warrant != Warrant::Banner {
            self.last_record.follow(scene, control, &labels.collect_vec());
        }
        match (action.placement, request.op) {
            _ if *warrant == Warrant::Banner => Ok(()),
            (Some(placement), _) => self.fill(action, placement),
            (_, Op::Type) => self.search(request.value.as_deref().unwrap_or_default(), control, scene.terms.calendar),
            (_, Op::Drag) => self.press(action),
            _ if *warrant == Warrant::Edit && !action.is_entered => Ok(()),
            _ if *warrant != Warrant::Look
                && (reach == Reach::Commits || (action.is_entered && pressing::sends(action))) =>
            {
                self.press(action)
            }
            _ => {
                self.pending.clear();
                // A link that does nothing by itself may bring up the change's own question.
                let verb = content(&control.label).into_iter().next().filter(|_| action.is_entered);
                let mut verbs = wishes.iter().flat_map(|own| &own.words);
                let has_its_verb = verb.is_some() && verbs.any(|own| content(own).first() == verb.as_ref());
                _ = has_its_verb.then(|| self.press(action));
                Ok(())
            }
        }
    }

    /// Whether the page is the one that a wish to open something names.
    fn is_open(wish: &Wish, scene: Scene) -> bool {
        let (page, calendar): (&Snapshot, _) = (scene.page, scene.terms.calendar);
        let tabs = page.controls.iter().filter(|own| own.role == Role::Tab && own.is_on()).map(|own| own.label.clone());
        let path = fold_identifier(path_of(without_query(&page.url)));
        let called = page_names(page).into_iter().map(|own| own.text.into()).chain(tabs).chain([path]).collect_vec();
        let is_record =
            wish.record.first().is_none_or(|name| Subject::of_page(scene).is(name, wish, calendar).is_some());
        let is_view = wish.words.iter().any(|word| called.iter().any(|own| names(own, word)));
        let is_plain = !wish.record.is_empty() && wish.words.iter().all(|word| !PART_OF_RECORD.occur_in(&fold(word)));
        is_record && wish.record.iter().all(|name| shows(page, name)) && (is_view || is_plain)
    }

    /// What shows that a wish has been met. Only the ledger can, for one that writes.
    pub fn proof(&mut self, at: usize, scene: Scene, ledger: &Ledger) -> Proof {
        self.settle(ledger);
        let wish = &self.intent.wishes[at];
        if wish.kind == Kind::Open {
            return Self::is_open(wish, scene).then(|| scene.page.caption().into()).ok_or(Reason::NotMade);
        }
        let is_proven =
            |own: &&Claim| ledger.main(own.entry).is_some_and(|it| it.delivery == Delivery::Sent && it.proof.is_some());
        let is_whole = |record: &String| {
            let mut proven = self.claims_of(at, record).filter(is_proven);
            let has_items = (0..wish.values.len() + wish.states.len())
                .all(|item| proven.clone().any(|own| own.items.contains(&item)));
            has_items && proven.any(|own| own.is_act)
        };
        let records = self.claims.iter().filter(|own| own.wish == at).map(|own| &own.record).dedup().collect_vec();
        let is_done =
            !records.is_empty() && records.iter().copied().all(is_whole) && (!wish.every || self.walked.contains(&at));
        let count = self.claims.iter().filter(|own| own.wish == at).filter(is_proven).count();
        is_done.then(|| format!("{count} proven write{}", if count == 1 { "" } else { "s" })).ok_or(Reason::NotMade)
    }
}
