//! An action that a step asks for, and what it is for.

use serde::{Deserialize, Serialize};

use crate::page::{ActRequest, ActResult, Control, Op, Refusal};
use crate::policy::{Intent, Warrant};
use crate::prelude::*;
use crate::words::{Date, kept, read_date};

/// What an action is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ActEffect {
    /// It completes what it is for.
    Done,
    /// It should bring suggestions up.
    List,
    /// It picks one.
    Option,
    /// It opens a calendar.
    OpenPicker,
    /// It turns a calendar's page.
    PagePicker,
    /// It picks the day.
    Day,
    /// It sends the form.
    Send,
}

#[derive(Clone)]
pub struct Action {
    pub intent: Intent,
    pub effect: ActEffect,
    /// The draft's placement that it serves.
    pub placement: Option<usize>,
    /// The part of the goal that it serves.
    pub part: Option<String>,
    /// It is to bring a file.
    pub downloads: bool,
    /// It says yes to the question that the last press brought up.
    pub agrees: bool,
}

impl Action {
    pub fn new(control: &Control, request: ActRequest, warrant: Warrant) -> Self {
        let intent = Intent::new(control, request, warrant);
        Self { intent, effect: ActEffect::Done, placement: None, part: None, downloads: false, agrees: false }
    }

    /// A click that must not send a form.
    pub fn held(control: &Control, warrant: Warrant) -> Self {
        Self::new(control, ActRequest { hold: true, ..ActRequest::default() }, warrant)
    }

    /// A click that may send a form only if it is on a submit button or a link.
    pub fn click(control: &Control, warrant: Warrant) -> Self {
        Self::new(control, ActRequest { hold: !control.submit && control.tag != "a", ..ActRequest::default() }, warrant)
    }

    pub fn with(control: &Control, op: Op, value: &str, warrant: Warrant) -> Self {
        Self::new(control, ActRequest::new(op, Some(value.into())), warrant)
    }

    pub fn serving(self, part: &str) -> Self {
        Self { part: (!part.is_empty()).then(|| part.into()), ..self }
    }

    pub fn is_send(&self) -> bool {
        self.effect == ActEffect::Send
    }

    pub fn is_write(&self) -> bool {
        matches!(self.intent.warrant, Warrant::Onward | Warrant::Send | Warrant::Asked)
    }

    /// The page reports what a field holds; whether that is the value is decided here. A first loss is left to the
    /// retry with keys.
    pub fn judged(&self, result: &ActResult) -> ActResult {
        let (control, request) = (&self.intent.control, &self.intent.request);
        let is_typed = matches!(request.op, Op::Type | Op::Date)
            && request.keys
            && result.ok
            && !control.secret
            && request.at.is_none();
        let date = |text: &str| read_date(text, control.date_format.as_deref(), Date::default());
        let holds = |typed: &str, shown: &str| {
            kept(typed, shown) || (control.is_date() && date(typed).is_some() && date(typed) == date(shown))
        };
        match (&request.value, &result.value) {
            (Some(typed), Some(shown)) if is_typed && !holds(typed, shown) => ActResult {
                value: Some(shown.clone()),
                ..ActResult::refused(Refusal::Unsupported, format!("the field kept \"{shown}\" instead"))
            },
            _ => result.clone(),
        }
    }

    /// Its name in a step's record.
    pub fn operation(&self) -> &'static str {
        match self.intent.request.op {
            Op::Type | Op::Attach | Op::Key => "TYPE_TEXT",
            Op::Select => "SELECT",
            Op::Check | Op::Uncheck => "CHECK",
            Op::Date => "SET_DATE",
            Op::Enter => "PRESS_ENTER",
            Op::Click | Op::Scroll | Op::Drag => "CLICK",
        }
    }
}
