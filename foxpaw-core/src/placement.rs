//! A placement: what one control must come to hold, and the proof that it does.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::secret::{MASK, masked};
use crate::text::{fold, names_in_order, names_value};
use crate::value::{kept, says};
use crate::{Control, Date, Snapshot, read_date};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Want {
    Text(String),
    Date(Date),
    /// The values of a native select's options.
    Options(Vec<String>),
    /// A choice of a list that opens on demand.
    Pick(String),
    /// The choices of such a list that takes several, and how many of them have been made.
    Picks {
        names: Vec<String>,
        made: usize,
    },
    On(bool),
    Files(Vec<String>),
    Press,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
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
    pub failure: Option<String>,
    /// The page answered the action with a failure, so what the control shows proves nothing.
    pub rejected: bool,
    /// The run went on from this control's page, so its proof stands once the control has gone.
    pub sealed: bool,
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
            rejected: false,
            sealed: false,
        }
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
            let shows_choice =
                matches!(self.want, Want::Pick(_) | Want::Picks { .. } | Want::On(_) | Want::Date(_)) && self.tries > 0;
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

    /// What the control shows, if that is the wanted value; else the same as an error.
    pub fn read_back(&self, control: &Control, today: Date) -> Result<String, String> {
        let chosen = || control.options.iter().flatten().filter(|option| option.selected);
        let (holds, shown) = match &self.want {
            Want::On(on) => {
                let state = control.checked == Some(true);
                let evidence = if state { control.title().into() } else { format!("{}: off", control.title()) };
                return if state == *on {
                    Ok(evidence)
                } else {
                    Err(if state { format!("{evidence}: on") } else { evidence })
                };
            }
            Want::Press => {
                return if self.tries > 0 {
                    Ok(control.title().into())
                } else {
                    Err(format!("{}: not pressed", control.title()))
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
            Want::Options(values) => {
                let holds = chosen().count() == values.len() && chosen().all(|option| values.contains(&option.value));
                (holds, chosen().map(|option| option.label.as_str()).collect::<Vec<_>>().join(", "))
            }
            Want::Pick(text) => {
                let shown = if control.value.is_empty() { &control.shown } else { &control.value };
                let is_picked = self.tries > 0 && names_in_order(shown, text, |a, b| a == b);
                (kept(text, shown) || says(shown, text, &[]).is_some() || is_picked, shown.clone())
            }
            Want::Picks { names, made } => {
                let shown = if control.is_typeable() { &control.shown } else { &control.value };
                (*made == names.len() && names.iter().all(|name| names_value(shown, name)), shown.clone())
            }
            Want::Files(names) => {
                (names.iter().all(|name| control.value.split(", ").any(|own| own == name)), control.value.clone())
            }
        };
        let evidence = format!(
            "{}: {}",
            control.title(),
            if self.sensitive && !shown.is_empty() { masked(&shown) } else { shown }
        );
        if holds { Ok(evidence) } else { Err(evidence) }
    }
}
