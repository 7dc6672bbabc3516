//! A placement: what one control must come to hold, and the proof that it does.

use super::calendar;
use super::matching::field::chosen_list;
use crate::page::{Control, Edge, Role, Snapshot, without_colon};
use crate::prelude::*;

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
    /// The words of that whose place a joined text takes.
    pub replaces: Option<String>,
    /// What the hidden input beside it held before.
    pub twin: Option<(String, String)>,
    /// One of its suggestions has been picked.
    pub is_picked: bool,
    /// No more is to be tried: its failure stands, whatever the control shows.
    pub is_lost: bool,
    /// The run went on from this control's page, so its proof stands once the control has gone.
    pub sealed: bool,
    /// Its field stands in for a text until its button is pressed, and may be given up as the focus leaves.
    pub is_fleeting: bool,
    /// The id of the tab or the section that its control was last seen under, and that control.
    pub under: Option<(String, Box<Control>)>,
}

/// The tries of a value for an earlier record, which must not be entered again while another is in focus.
pub const PINNED: u8 = u8::MAX;
pub const HALF_TICKED: &str = "half ticked";

/// What a field shows, as a person would read it.
pub fn shown_by(control: &Control) -> String {
    match &control.options {
        None if control.role == Role::Gridcell => control.label.clone(),
        None if control.mixed => HALF_TICKED.into(),
        None if control.is_toggle() => if control.is_on() { "on" } else { "off" }.into(),
        _ => control.face(),
    }
}

impl Placement {
    pub fn new(page: &Snapshot, control: &Control, part: usize, want: Want) -> Self {
        Self {
            parts: vec![part],
            control_id: control.id.clone(),
            position: page.controls.element_offset(control).unwrap_or(0),
            frame_id: control.frame_id,
            document: page.document(control.frame_id).into(),
            label: control.label.clone(),
            name: control.name.clone(),
            want,
            sensitive: control.secret,
            tries: 0,
            proof: None,
            failure: None,
            replaces: None,
            twin: control.twin.clone(),
            is_picked: false,
            is_lost: false,
            was: if control.secret { String::new() } else { shown_by(control) },
            sealed: false,
            is_fleeting: false,
            under: None,
        }
    }

    pub fn holds_date(&self) -> bool {
        let is_date = |text: &str| read_date(text, None, Date::default()).is_some();
        matches!(&self.want, Want::Text(text) if text.len() < 60 && (text.split(' ').any(is_date) || is_date(text)))
            || matches!(self.want, Want::Date(_))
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
        use Want::*;
        let shows_choice =
            self.tries > 0 && matches!(self.want, Pick(_) | Picks(_) | Chips(_) | On(_) | Date(_) | Cell(_));
        let is_reworded = |now: String, then: String| now.starts_with(&then) || then.starts_with(&now);
        let is_named = |label: &str| label == self.label || shows_choice || is_reworded(fold(label), fold(&self.label));
        let is_same = |own: &&Control| own.name == self.name && is_named(&own.label);
        let unmoved = page.controls.get(self.position).filter(|control| control.id == self.control_id);
        let is_alike =
            |own: &&Control| (own.frame_id, &own.label, &own.name) == (self.frame_id, &self.label, &self.name);
        let alike = || page.controls.iter().filter(is_alike).filter(|own| !own.is_pressable()).exactly_one().ok();
        let is_named = !(self.label.is_empty() && self.name.is_empty());
        unmoved.or_else(|| page.control(&self.control_id)).filter(is_same).or_else(|| is_named.then(alike)?)
    }

    /// Whether its value must be given again, to a script that has taken its control over since.
    pub fn is_unheard(&self, control: &Control) -> bool {
        let is_plain = matches!(self.want, Want::Text(_) | Want::Options(_) | Want::On(_));
        control.unheard
            && (1..PINNED).contains(&self.tries)
            && (is_plain || (self.holds_date() && control.is_typeable()))
    }

    /// Its control as it was, while another tab or section shows in the place of its own.
    pub fn tucked_away(&self, page: &Snapshot) -> Option<&Control> {
        let (opener, control) = self.under.as_ref().filter(|_| page.document(self.frame_id) == self.document)?;
        page.control(opener).filter(|own| !own.is_open_section()).map(|_| &**control)
    }

    /// The wanted value as text, with a secret masked.
    pub fn value(&self, control: Option<&Control>) -> String {
        let options = control.map_or(&[][..], Control::options);
        let label =
            |value: &String| options.iter().find(|own| own.value == *value).map_or(value, |own| &own.label).clone();
        let format = control.and_then(|control| control.date_format.as_deref()).unwrap_or("YYYY-MM-DD");
        match &self.want {
            Want::Text(own) | Want::Pick(own) | Want::Joined(own, _) | Want::Cell(own) if self.sensitive => masked(own),
            Want::Picks(names) if self.sensitive => masked(&names.concat()),
            Want::Text(text) | Want::Pick(text) | Want::Cell(text) | Want::Range(_, text) => text.clone(),
            Want::Joined(text, _) => text.trim_matches([' ', ',', '\n']).into(),
            Want::Picks(names) | Want::Chips(names) | Want::Moved(names, true) => names.join(", "),
            Want::Moved(names, false) => format!("without {}", names.join(", ")),
            Want::Date(date) | Want::Day(date) => date.format(format),
            Want::Options(chosen) | Want::Files(chosen) => chosen.iter().map(label).join(", "),
            Want::On(on) => if *on { "checked" } else { "unchecked" }.into(),
        }
    }

    /// What its control is to show, as `shown_by` would say it.
    pub fn shown(&self, control: &Control) -> String {
        if let Want::On(on) = self.want { if on { "on" } else { "off" }.into() } else { self.value(Some(control)) }
    }

    /// Whether its label has changed, while the hidden input that takes its choice has not.
    fn has_stale_twin(&self, control: &Control) -> bool {
        let Some((name, held)) = control.twin.as_ref().filter(|_| control.twin == self.twin) else { return false };
        let own = content(&fold_identifier(&format!("{} {}", control.label, control.name)));
        let is_named = content(&fold_identifier(name)).iter().any(|word| has_kin(&own, word));
        let is_its_own = control.name.is_empty() || (is_named && (self.is_picked || control.autocomplete));
        !held.is_empty() && is_its_own && shown_by(control) != self.was
    }

    /// What the control shows, if that is the wanted value; else the same as an error.
    pub fn read_back(&self, page: &Snapshot, control: &Control, today: Date) -> Result<String, String> {
        let (face, is_tried, value) = (control.face(), self.tries > 0, &control.value);

        let is_all = |values: &[String]| control.chosen().all(|own| values.contains(&own.value));
        let is_intact = is_tried && control.intact == Some(true);
        let (holds, shown) = match &self.want {
            _ if self.is_unheard(control) => (false, "the page has not taken it".into()),
            Want::On(on) if *on && control.is_on() && !control.mixed => return Ok(control.title().into()),
            Want::On(on) if !control.mixed => {
                (control.is_on() == *on, if control.is_on() { "on" } else { "off" }.into())
            }
            Want::On(_) => (false, HALF_TICKED.into()),
            // Only the page can compare a password, or text longer than a snapshot holds.
            Want::Text(text) if control.secret => {
                (is_tried && control.intact != Some(false) && text.is_empty() == value.is_empty(), MASK.into())
            }
            Want::Text(text) => (kept(text, value) || (text.chars().count() > 500 && is_intact), value.clone()),
            // With no format shown, a day picked in a calendar may be spelled either way round.
            Want::Date(date) => {
                let guesses = [None, (control.picker && control.read_only).then_some("DD/MM/YYYY")];
                let is_read = |guess| read_date(&face, control.date_format.as_deref().or(guess), today) == Some(*date);
                (guesses.into_iter().any(is_read), face.clone())
            }
            Want::Range(dates, _) => {
                let next = page.controls.iter().skip_while(|own| own.id != control.id).nth(1);
                let second = next.filter(|own| own.is_field() && calendar::halves(value).is_none());
                let shown = second.map_or(value.clone(), |second| format!("{value} - {}", second.value));
                let read =
                    |format| calendar::halves(&shown).map(|(a, _, b)| [a, b].map(|it| read_date(it, format, today)));
                let formats = [control.date_format.as_deref(), is_tried.then_some("DD/MM/YYYY")];
                (formats.map(read).contains(&Some(dates.map(Some))), shown.clone())
            }
            Want::Day(date) => {
                let is_picked = calendar::days(page, today).iter().any(|(day, cell)| day == date && cell.is_on());
                let evidence = is_picked.then(|| format!("the calendar: {}", String::from(*date)));
                return evidence.ok_or("the calendar does not show the day as picked".into());
            }
            Want::Cell(text) if kept(text, &control.label) => return Ok(format!("the cell: {}", self.value(None))),
            Want::Cell(_) => return Err(format!("the cell: {}", control.label)),
            Want::Options(own) => (is_all(own) && control.chosen().count() == own.len(), face),
            Want::Pick(_) if self.has_stale_twin(control) => {
                (false, format!("{value}, but the form still holds the earlier choice"))
            }
            Want::Pick(text) if is_tried && !control.is_typeable() && names_value(&control.shown, text) => {
                (true, control.shown.clone())
            }
            Want::Pick(text) => {
                let is_picked = is_tried && names_in_order(&face, text, |a, b| a == b);
                (kept(text, &face) || says(&face, text, &[]).is_some() || is_picked, face)
            }
            Want::Picks(names) | Want::Chips(names) => {
                let shown = format!("{} {}", if control.is_typeable() { "" } else { value }, control.shown);
                let is_committed = is_tried && (!control.is_typeable() || value.is_empty());
                (is_committed && names.iter().all(|name| names_value(&shown, name)), shown.trim().into())
            }
            Want::Joined(text, _) => (is_intact, format!("… {}", text.trim())),
            Want::Moved(names, is_in) => {
                let list = chosen_list(control, page.controls.iter());
                let labels = || list.into_iter().flat_map(Control::options).map(|option| &option.label);
                (list.is_some() && names.iter().all(|name| labels().contains(name) == *is_in), labels().join(", "))
            }
            Want::Files(names) => (names.iter().all(|name| value.split(", ").any(|own| own == name)), value.clone()),
        };
        // A list that shows its choice may no longer show its name.
        let is_renamed = matches!(self.want, Want::Pick(_) | Want::Picks(_)) && !self.label.is_empty();
        let name = if is_renamed { without_colon(&self.label) } else { control.title() };
        let is_masked = self.sensitive && !shown.is_empty() && !matches!(self.want, Want::On(_));
        let evidence = format!("{name}: {}", if is_masked { masked(&shown) } else { shown });
        if holds { Ok(evidence) } else { Err(evidence) }
    }
}
