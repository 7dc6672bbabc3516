//! The values and settings of a change, and whether what goes into a field is one of them.

use super::marks::{is_said, marks_of};
use crate::page::{Control, Role};
use crate::plan::{Mode, Part};
use crate::prelude::*;
use crate::resolve::{Placement, Want};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum How {
    #[default]
    #[serde(alias = "")]
    Set,
    Add,
    Remove,
}

/// A value that the user gives.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Given {
    /// The user's words for it.
    pub says: String,
    pub value: String,
    /// What its field may be called.
    pub field: Vec<String>,
    pub how: How,
    /// The record that it is to be copied from.
    pub from: String,
    /// It is none of the user's words.
    #[serde(skip)]
    pub is_written: bool,
}

/// A setting that the user describes, with the labels that may stand for it and for its opposite.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct State {
    pub says: String,
    pub on: Vec<String>,
    pub off: Vec<String>,
}

/// Whether a label has all of these words, and does not deny them.
pub fn names(label: &str, wanted: &str) -> bool {
    let (own, all) = (content(label), content(wanted));
    let denies = |words: &[String]| words.iter().any(|word| NOT.has(word));
    !all.is_empty() && all.iter().all(|word| has_kind(&own, word)) && denies(&own) == denies(&all)
}

/// What a step puts into one field.
pub struct Input<'a> {
    pub control: &'a Control,
    pub placement: &'a Placement,
    pub part: &'a Part,
    pub calendar: Calendar,
}

impl Input<'_> {
    pub fn text(&self) -> String {
        match self.placement.want {
            Want::On(is_on) if self.control.role != Role::Radio => is_on.to_string(),
            Want::On(_) => self.control.label.clone(),
            _ => self.part.asked.spelled().unwrap_or_default(),
        }
    }

    /// Whether a box is to be ticked, or a choice says yes or no.
    fn switch(&self) -> Option<bool> {
        truth(&self.text()).filter(|_| !self.control.is_typeable())
    }

    fn label(&self) -> String {
        format!("{} {}", self.control.title(), self.control.group)
    }

    /// A choice goes by the page's own word for it, unless the page has the user's very word too.
    fn chooses(&self, wanted: &str) -> bool {
        let has_own = self.control.options().iter().any(|own| fold(&own.label) == fold(wanted));
        !self.control.is_typeable() && !has_own && names(&self.text(), wanted)
    }

    fn is_choice(&self) -> bool {
        !self.control.is_typeable() || matches!(self.placement.want, Want::Pick(_) | Want::Picks(_))
    }

    fn is(&self, wanted: &str) -> bool {
        let (text, calendars) = (self.text(), Calendars { wanted: self.calendar, shown: self.calendar });
        let is_figure = !wanted.contains(char::is_alphabetic) && has_digit(wanted);
        text.trim() == wanted.trim() || ((is_figure || self.is_choice()) && is_same(wanted, &text, "", calendars))
    }

    /// Whether it chooses this among what the page offers.
    pub fn picks(&self, wanted: &str) -> bool {
        self.is_choice() && self.is(wanted)
    }
}

impl Given {
    /// Takes a quotation as the user has spelled it, and notes whether the value is theirs at all.
    pub(super) fn settle(&mut self, goal: &str, calendar: Calendar) {
        let is_it = |own: &String| fold_signed(own) == fold_signed(&self.value) && !self.value.contains("{{");
        let quoted = marks_of(goal).into_iter().filter(|own| own.is_quoted).map(|own| own.text).find(is_it);
        self.value = quoted.unwrap_or(self.value.clone());
        let is_switch = matches!(&*fold(&self.value), "true" | "false" | "yes" | "no");
        self.is_written = !self.value.is_empty() && !is_switch && !is_said(&self.value, goal, calendar);
    }

    pub fn sentence(&self) -> String {
        let field = self.field.first().map_or("a field", String::as_str);
        let source = if self.is_written { ", written by the model" } else { "" };
        match self.how {
            _ if !self.from.is_empty() => format!("{field} as it is for \"{}\"", self.from),
            How::Set if self.value.is_empty() => format!("empty {field}"),
            How::Set => format!("{field} \"{}\"{source}", self.value),
            How::Add => format!("add \"{}\" to {field}{source}", self.value),
            How::Remove => format!("take \"{}\" out of {field}", self.value),
        }
    }

    /// Whether its words name this field.
    pub fn is_for(&self, control: &Control) -> bool {
        let (label, own) =
            (format!("{} {} {}", control.title(), control.group, control.hint), content(&self.field.join(" ")));
        let (all, concepts) = (content(&fold_identifier(&label)), Meaning::of(&fold(&label)).concepts);
        let shares = |kind: Phrases| [&all, &own].iter().all(|words| words.iter().any(|word| kind.has(word)));
        let means = |field: &String| Meaning::of(&fold(field)).concepts.iter().any(|own| concepts.contains(own));
        all.iter().any(|word| has_kind(&own, word)) || shares(TEXT) || shares(TITLE) || self.field.iter().any(means)
    }

    /// Whether `input` is this value. `value` is it with its secrets in place, or as it has been copied.
    pub fn is(&self, value: &str, input: &Input) -> bool {
        let (mode, is_taken) = (input.part.mode, self.how == How::Remove);
        if let Some(is_on) = input.switch() {
            let is_named = names(input.control.title(), value) && is_on != is_taken;
            return is_named || (truth(value) == Some(is_on) && self.is_for(input.control));
        }
        let keeps = matches!(mode, Mode::Add | Mode::Prepend);
        let has_nothing_to_keep = input.placement.was.trim().is_empty() || !input.control.is_typeable();
        if let Some(old) = &input.part.replaces {
            // No more may go than the value could stand for.
            let is_small = words(old).count() <= words(value).count() + 2 && !old.contains('\n');
            return self.how == How::Set && is_small && input.is(value);
        }
        let is_done_so = (mode == Mode::Remove) == is_taken && (keeps == (self.how == How::Add) || has_nothing_to_keep);
        // A line of a list starts with its bullet.
        let is_item =
            keeps && input.control.is_text_area() && input.text().trim_start_matches(['*', '-', '#', ' ']) == value;
        is_done_so && (input.is(value) || input.chooses(value) || is_item)
    }
}

impl State {
    pub fn is(&self, input: &Input) -> bool {
        match input.switch() {
            Some(true) => self.on.iter().any(|own| names(&input.label(), own)),
            Some(false) => self.off.iter().any(|own| names(&input.label(), own)),
            None => input.part.mode != Mode::Remove && self.on.iter().any(|own| input.is(own) || input.chooses(own)),
        }
    }

    pub fn is_pressed_by(&self, label: &str) -> bool {
        // "Published" is a state, and "Publish" leads to it.
        self.on.iter().any(|own| names(label, own))
    }
}
