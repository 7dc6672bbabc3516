//! A placement: what one control must come to hold, and the proof that it does.

use super::calendar;
use super::matching::field::chosen_list;
use crate::page::{Control, Edge, Role, Snapshot, without_colon};
use crate::prelude::*;
use crate::words::{
    Date, MASK, Reason, content, fold, fold_identifier, has_kin, kept, masked, names_in_order, names_value, read_date,
    says,
};

#[derive(Clone, PartialEq)]
pub enum Want {
    Text(String),
    Date(Date),
    /// A first and a last day to pick in a calendar, and the text for a field that has none.
    Range([Date; 2], String),
    /// A day of a calendar that stands in the page, with no field. Its control is the calendar's pager.
    Day(Date),
    /// Text for a grid's cell, which has an editor only while it is being edited.
    Cell(String),
    /// The values of a native select's options.
    Options(Vec<String>),
    /// A choice of a list that opens on demand.
    Pick(String),
    /// The choices of such a list that takes several.
    Picks(Vec<String>),
    /// Texts that Enter turns into chips.
    Chips(Vec<String>),
    /// Text to join to what the field holds, with what goes between them.
    Joined(String, Edge),
    /// The options that must be in a two-list chooser's second list, or out of it.
    Moved(Vec<String>, bool),
    On(bool),
    Files(Vec<String>),
}

#[derive(Clone)]
pub struct Placement {
    /// The parts of the goal that it serves.
    pub parts: Vec<usize>,
    pub control_id: String,
    /// Where the control stood in the snapshot, which is where to look first.
    pub position: usize,
    pub frame_id: i64,
    pub document: String,
    pub label: String,
    pub name: String,
    pub want: Want,
    pub sensitive: bool,
    /// How often it has been acted on.
    pub tries: u8,
    /// What the page last showed, where that was the wanted value.
    pub proof: Option<String>,
    /// What it showed or said instead.
    pub failure: Option<Reason>,
    /// What it showed before.
    pub was: String,
    /// What the hidden input beside it held before.
    pub twin: Option<(String, String)>,
    /// One of its suggestions has been picked.
    pub is_picked: bool,
    /// No more is to be tried: its failure stands, whatever the control shows.
    pub is_lost: bool,
    /// The run went on from this control's page, so its proof stands once the control has gone.
    pub sealed: bool,
}

/// The tries of a value for an earlier record, which must not be entered again while another is in focus.
pub const PINNED: u8 = u8::MAX;
pub const HALF_TICKED: &str = "half ticked";

/// What a field shows, as a person would read it.
pub fn shown_by(control: &Control) -> String {
    let chosen = control.options.iter().flatten().filter(|option| option.selected);
    match &control.options {
        Some(_) => chosen.map(|option| option.label.as_str()).collect::<Vec<_>>().join(", "),
        None if control.role == Role::Gridcell => control.label.clone(),
        None if control.mixed => HALF_TICKED.into(),
        None if control.is_toggle() => if control.checked == Some(true) { "on" } else { "off" }.into(),
        None if control.value.is_empty() => control.shown.clone(),
        None => control.value.clone(),
    }
}

impl Placement {
    pub fn new(page: &Snapshot, control: &Control, parts: Vec<usize>, want: Want, sensitive: bool) -> Self {
        Self {
            parts,
            control_id: control.id.clone(),
            position: page.controls.element_offset(control).unwrap_or(0),
            frame_id: control.frame_id,
            document: page.document(control.frame_id).into(),
            label: control.label.clone(),
            name: control.name.clone(),
            want,
            sensitive: sensitive || control.secret,
            tries: 0,
            proof: None,
            failure: None,
            twin: control.twin.clone(),
            is_picked: false,
            is_lost: false,
            was: if control.secret { String::new() } else { shown_by(control) },
            sealed: false,
        }
    }

    pub fn holds_date(&self) -> bool {
        match &self.want {
            Want::Text(text) => {
                text.len() < 60
                    && text
                        .split(' ')
                        .chain([text.as_str()])
                        .any(|part| read_date(part, None, Date::default()).is_some())
            }
            want => matches!(want, Want::Date(_)),
        }
    }

    pub fn lose(&mut self, reason: Reason) {
        (self.proof, self.failure, self.is_lost) = (None, Some(reason), true);
    }

    pub fn key(&self) -> String {
        format!("{} {}", self.document, self.control_id)
    }

    /// Its control, or the one that a re-render has put in its place. A field that has been given another label
    /// now means something else.
    pub fn locate<'a>(&self, page: &'a Snapshot) -> Option<&'a Control> {
        (page.document(self.frame_id) == self.document).then_some(())?;
        let is_same = |control: &&Control| {
            let is_reworded = || {
                let (now, then) = (fold(&control.label), fold(&self.label));
                now.starts_with(&then) || then.starts_with(&now)
            };
            let shows_choice = matches!(
                self.want,
                Want::Pick(_) | Want::Picks(_) | Want::Chips(_) | Want::On(_) | Want::Date(_) | Want::Cell(_)
            ) && self.tries > 0;
            control.name == self.name && (control.label == self.label || shows_choice || is_reworded())
        };
        let unmoved = page.controls.get(self.position).filter(|control| control.id == self.control_id);
        unmoved.or_else(|| page.control(&self.control_id)).filter(is_same).or_else(|| {
            let mut alike = page.controls.iter().filter(|c| {
                c.frame_id == self.frame_id && c.label == self.label && c.name == self.name && !c.is_pressable()
            });
            alike.next().filter(|_| alike.next().is_none() && !(self.label.is_empty() && self.name.is_empty()))
        })
    }

    /// The wanted value as text, with a secret masked.
    pub fn value(&self, control: Option<&Control>) -> String {
        let options = control.and_then(|control| control.options.as_deref()).unwrap_or_default();
        let label =
            |value: &String| options.iter().find(|own| own.value == *value).map_or(value, |own| &own.label).clone();
        let format = control.and_then(|control| control.date_format.as_deref()).unwrap_or("YYYY-MM-DD");
        match &self.want {
            Want::Text(text) | Want::Pick(text) | Want::Joined(text, _) | Want::Cell(text) if self.sensitive => {
                masked(text)
            }
            Want::Picks(names) if self.sensitive => masked(&names.concat()),
            Want::Text(text) | Want::Pick(text) | Want::Cell(text) | Want::Range(_, text) => text.clone(),
            Want::Joined(text, _) => text.trim_matches([' ', ',', '\n']).into(),
            Want::Picks(names) | Want::Chips(names) | Want::Moved(names, true) => names.join(", "),
            Want::Moved(names, false) => format!("without {}", names.join(", ")),
            Want::Date(date) | Want::Day(date) => date.format(format),
            Want::Options(chosen) | Want::Files(chosen) => chosen.iter().map(label).collect::<Vec<_>>().join(", "),
            Want::On(on) => if *on { "checked" } else { "unchecked" }.into(),
        }
    }

    /// What its control is to show, as `shown_by` would say it.
    pub fn shown(&self, control: &Control) -> String {
        if let Want::On(on) = self.want { if on { "on" } else { "off" }.into() } else { self.value(Some(control)) }
    }

    /// Whether its label has changed, while the hidden input that takes its choice has not.
    fn has_stale_twin(&self, control: &Control) -> bool {
        let Some((name, _)) = control.twin.as_ref().filter(|(_, held)| !held.is_empty() && control.twin == self.twin)
        else {
            return false;
        };
        let (own, hidden) = (
            content(&fold_identifier(&format!("{} {}", control.label, control.name))),
            content(&fold_identifier(name)),
        );
        let is_its_own = control.name.is_empty() || hidden.iter().any(|word| has_kin(&own, word));
        is_its_own
            && (self.is_picked || control.autocomplete || control.name.is_empty())
            && shown_by(control) != self.was
    }

    /// What the control shows, if that is the wanted value; else the same as an error.
    pub fn read_back(&self, page: &Snapshot, control: &Control, today: Date) -> Result<String, String> {
        let chosen = || control.options.iter().flatten().filter(|option| option.selected);
        let (holds, shown) = match &self.want {
            Want::On(_) if control.mixed => return Err(format!("{}: {HALF_TICKED}", control.title())),
            Want::On(on) => {
                let state = control.checked == Some(true);
                let evidence = if state { control.title().into() } else { format!("{}: off", control.title()) };
                return if state == *on {
                    Ok(evidence)
                } else {
                    Err(if state { format!("{evidence}: on") } else { evidence })
                };
            }
            // Only the page can compare a password, or text longer than a snapshot holds.
            Want::Text(text) if control.secret => (
                self.tries > 0 && control.intact != Some(false) && text.is_empty() == control.value.is_empty(),
                MASK.into(),
            ),
            Want::Text(text) => (
                kept(text, &control.value)
                    || (text.chars().count() > 500 && self.tries > 0 && control.intact == Some(true)),
                control.value.clone(),
            ),
            Want::Date(date) => {
                let shown = if control.value.is_empty() { &control.shown } else { &control.value };
                // With no format shown, a day picked in a calendar may be spelled either way round.
                let either = [None, (control.picker && control.read_only).then_some("DD/MM/YYYY")]
                    .map(|guess| control.date_format.as_deref().or(guess));
                (either.iter().any(|format| read_date(shown, *format, today) == Some(*date)), shown.clone())
            }
            Want::Range(dates, _) => {
                let mut later = page.controls.iter().skip_while(|own| own.id != control.id).skip(1);
                let second = later.next().filter(|own| own.is_field() && calendar::halves(&control.value).is_none());
                let shown =
                    second.map_or(control.value.clone(), |second| format!("{} - {}", control.value, second.value));
                // With no format shown, days that were picked may be spelled either way round.
                let formats = [control.date_format.as_deref(), (self.tries > 0).then_some("DD/MM/YYYY")];
                let is_read = |(first, _, last): (&str, &str, &str)| {
                    formats
                        .iter()
                        .any(|format| [first, last].map(|text| read_date(text, *format, today)) == dates.map(Some))
                };
                (calendar::halves(&shown).is_some_and(is_read), shown.clone())
            }
            Want::Day(date) => {
                let days = calendar::days(page, today);
                let is_picked = days.iter().any(|(day, cell)| day == date && cell.checked == Some(true));
                return if is_picked {
                    Ok(format!("the calendar: {}", String::from(*date)))
                } else {
                    Err("the calendar does not show the day as picked".into())
                };
            }
            Want::Cell(text) => {
                return if kept(text, &control.label) {
                    Ok(format!("the cell: {}", self.value(None)))
                } else {
                    Err(format!("the cell: {}", control.label))
                };
            }
            Want::Options(values) => {
                let holds = chosen().count() == values.len() && chosen().all(|option| values.contains(&option.value));
                (holds, chosen().map(|option| option.label.as_str()).collect::<Vec<_>>().join(", "))
            }
            Want::Pick(_) if self.has_stale_twin(control) => {
                (false, format!("{}, but the form still holds the earlier choice", control.value))
            }
            Want::Pick(text) => {
                let shown = if control.value.is_empty() { &control.shown } else { &control.value };
                let is_picked = self.tries > 0 && names_in_order(shown, text, |a, b| a == b);
                let is_beside = self.tries > 0 && !control.is_typeable() && names_value(&control.shown, text);
                let shown = if is_beside { &control.shown } else { shown };
                (kept(text, shown) || says(shown, text, &[]).is_some() || is_picked || is_beside, shown.clone())
            }
            Want::Picks(names) | Want::Chips(names) => {
                let shown = if control.is_typeable() {
                    control.shown.clone()
                } else {
                    format!("{} {}", control.value, control.shown)
                };
                let is_committed = !control.is_typeable() || control.value.is_empty();
                let holds = self.tries > 0 && is_committed && names.iter().all(|name| names_value(&shown, name));
                (holds, shown.trim().into())
            }
            Want::Joined(text, _) => (self.tries > 0 && control.intact == Some(true), format!("… {}", text.trim())),
            Want::Moved(names, is_in) => {
                let list = chosen_list(control, page.controls.iter()).and_then(|list| list.options.as_deref());
                let labels: Vec<&str> = list.unwrap_or_default().iter().map(|option| option.label.as_str()).collect();
                (
                    list.is_some() && names.iter().all(|name| labels.contains(&name.as_str()) == *is_in),
                    labels.join(", "),
                )
            }
            Want::Files(names) => {
                (names.iter().all(|name| control.value.split(", ").any(|own| own == name)), control.value.clone())
            }
        };
        // A list that shows its choice may no longer show its name.
        let is_renamed = matches!(self.want, Want::Pick(_) | Want::Picks(_)) && !self.label.is_empty();
        let evidence = format!(
            "{}: {}",
            if is_renamed { without_colon(&self.label) } else { control.title() },
            if self.sensitive && !shown.is_empty() { masked(&shown) } else { shown }
        );
        if holds { Ok(evidence) } else { Err(evidence) }
    }
}
