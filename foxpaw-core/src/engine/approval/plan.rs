//! One approval for a plan's writes: which of them it shows, and which later presses it therefore covers.
//!
//! A press is covered only if it is what was shown. Any other is asked about, with the writes that are left.

use crate::engine::{Action, PlannedWrite, Press};
use crate::page::{Control, PlannedField, Snapshot};
use crate::plan::{Button, NextWrite, Place};
use crate::resolve::{Focus, Scene, Selection, listed_row};

use crate::prelude::*;

/// No price can be read off a plan, so each payment is asked about by itself.
const PAYING: &str = "spend money";

#[derive(Default)]
pub struct PlanApproval {
    /// What the steps so far say of the next write.
    pub next: NextWrite,
    /// The writes of the steps and records that have not begun. One with no button is for a record that gets whatever
    /// the first does.
    pub ahead: Vec<NextWrite>,
    /// What the list in hand calls its records.
    pub noun: Option<String>,
    /// The writes that have been approved, and not yet made.
    left: Vec<NextWrite>,
    /// What the approved presses came to on the page: their button, its label and the placed values.
    shown: Vec<(Button, String, Vec<PlannedField>)>,
    /// The last approved press's risk, and all that it showed of its form.
    last: (Option<&'static str>, Vec<PlannedField>),
    /// The values that the page held before the run, which its author may have typed.
    given: BTreeSet<u32>,
}

fn pays(press: &Press) -> bool {
    press.card || press.risk == Some(PAYING)
}

fn mark(page: &Snapshot, control: &Control) -> Option<u32> {
    Some(hash(&format!("{} {}", page.key_of(control), control.entry()?.value)))
}

impl PlanApproval {
    pub fn new(page: &Snapshot) -> Self {
        Self { given: page.controls.iter().filter_map(|control| mark(page, control)).collect(), ..Self::default() }
    }

    /// Whether the press is for the record that the plan names.
    fn is_about(&self, scene: Scene, control: &Control) -> bool {
        let (page, row) = (scene.page, listed_row(scene.page, control));
        let focus = scene.focus.map(Focus::text).unwrap_or_default();
        let whole = || [&*focus, &page.title].into_iter().chain(page.lines()).join(" ");
        let text = fold(&row.map_or_else(whole, |row| row.cells.join(" ")));
        let has = |value: &str| has_phrase(&text, &fold(value));
        let is_here = |place: Place| match place {
            Place::Address(address) => row.is_none() && page.resolve(0, &address).as_ref() == Some(&page.url),
            Place::New(_) => row.is_none(),
            Place::Named(name) => has(&name),
            Place::Record(own) => !own.cells.is_empty() && own.cells.iter().all(|(_, test)| has(&test.value)),
        };
        self.next.places().last().map_or(row.is_none(), is_here)
    }

    fn is_as_shown(&self, button: &Button, placed: &[PlannedField], press: &Press) -> bool {
        let mut known = self.shown.iter().filter(|(own, label, _)| own == button && *label == press.label);
        let is_named = |field: &PlannedField| {
            let is_known = known.clone().any(|(.., fields)| fields.iter().any(|own| own.label == field.label));
            is_known || self.next.values.iter().any(|(name, _)| fold(&field.label) == fold(name))
        };
        placed.iter().all(is_named)
            && match button {
                _ if known.next().is_some() => true,
                Button::Press { name, .. } => fold(name) == fold(&press.label),
                Button::Submit => press.risk.is_none() && SEND.has(&fold(&press.label)),
            }
    }

    /// Whether an earlier approval covers this press. If so, it covers it no more.
    pub fn spend(&mut self, scene: Scene, action: &Action, press: &Press, was_approved: bool) -> bool {
        if pays(press) {
            return false;
        }
        if action.agrees && was_approved {
            return press.risk.is_none() || press.risk == self.last.0;
        }
        let at = self.left.iter().position(|own| own.is_same(&self.next));
        let Some((button, at)) = self.next.foreseen().zip(at) else { return false };
        let is_unshown = |own: &Control| {
            let is_given = mark(scene.page, own).is_some_and(|mark| self.given.contains(&mark));
            is_given && own.entry().is_some_and(|entry| press.fields.contains(&entry) && !self.last.1.contains(&entry))
        };
        let is_one = |own: &Selection| own.count == 1 && !own.or_more && self.next.places().count() > 0;
        let is_covered = self.is_as_shown(button, &scene.draft.fields(scene.page), press)
            && press.selection.as_ref().is_none_or(is_one)
            && self.is_about(scene, &action.intent.control)
            && !scene.page.controls.iter().any(is_unshown);
        if is_covered {
            self.left.remove(at);
            self.last.0 = press.risk;
        }
        is_covered
    }

    /// The writes after this one that an approval can cover.
    fn forecast(&self, press: &Press, secrets: &Secrets) -> Vec<NextWrite> {
        let like_this = |own: &NextWrite| match (own.foreseen(), own.places().next()) {
            (None, Some(Place::Record(member))) if !pays(press) => self.next.for_member(&member),
            _ => own.clone(),
        };
        let only_opens = |name: &str| EDIT.has(name) || DISMISS.has(name) || SELECTING.opens(name);
        let is_plain = |value: &String| secrets.scrub(value) == *value && !value.contains("{{");
        let is_listed = |own: &NextWrite| match own.foreseen() {
            Some(Button::Press { name, .. }) if only_opens(&fold(name)) || risky(name) == Some(PAYING) => false,
            // A secret is masked, so a write that holds one could not be checked from the list.
            button => button.is_some() && own.values.iter().all(|(_, value)| is_plain(value)),
        };
        self.ahead.iter().map(like_this).filter(is_listed).collect()
    }

    /// Forecasts the writes from this press on, and gives them as they are to be shown. A no ends the run.
    pub fn renew(&mut self, scene: Scene, action: &Action, press: &Press, secrets: &Secrets) -> Vec<PlannedWrite> {
        let (placed, own_button) = (scene.draft.fields(scene.page), self.next.foreseen());
        self.shown.extend(own_button.map(|button| (button.clone(), press.label.clone(), placed.clone())));
        (self.last, self.left) = ((press.risk, press.fields.clone()), self.forecast(press, secrets));
        let first = PlannedWrite {
            // "Yes" says nothing of what it does.
            action: secrets.scrub(if action.agrees { &action.intent.words } else { &press.label }),
            record: press.record.clone().or(self.next.record()).map(|text| secrets.scrub(&text)),
            noun: self.noun.clone().unwrap_or_else(|| "records".into()),
            risk: press.risk.map(String::from),
            fields: press.fields.iter().take(placed.len()).cloned().collect(),
            conditional: false,
        };
        let later = |write: &NextWrite| {
            let (action, risk) = match write.foreseen() {
                button if button == own_button => (first.action.clone(), first.risk.clone()),
                Some(Button::Press { name, text }) => (secrets.scrub(text), risky(name).map(String::from)),
                _ => ("Send the form".into(), None),
            };
            let as_on_page = |(name, value): &(String, String)| {
                let known = first.fields.iter().find(|field| fold(&field.label) == fold(name));
                PlannedField { label: known.map_or(name, |own| &own.label).clone(), value: value.clone() }
            };
            let (fields, record) =
                (write.values.iter().map(as_on_page).collect(), write.record().map(|text| secrets.scrub(&text)));
            PlannedWrite { action, record, noun: first.noun.clone(), risk, fields, conditional: write.is_conditional }
        };
        let later: Vec<PlannedWrite> = self.left.iter().map(later).collect();
        if later.is_empty() { later } else { [first].into_iter().chain(later).collect() }
    }
}
