//! An action that a phase asks for, and what it is for.

use alloc::string::String;

use serde::{Deserialize, Serialize};

use crate::page::action::{ActRequest, Op};
use crate::page::control::Control;
use crate::policy::gate::{Intent, Warrant};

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

#[derive(Clone, Serialize, Deserialize)]
pub struct Action {
    pub intent: Intent,
    pub effect: ActEffect,
    /// The draft's placement that it serves.
    pub placement: Option<usize>,
    /// The part of the goal that it serves.
    pub part: Option<String>,
    /// It is to bring a file.
    #[serde(default)]
    pub downloads: bool,
    /// It says yes to the question that the last press brought up.
    #[serde(default)]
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
        Self { part: Some(part.into()), ..self }
    }

    pub fn is_send(&self) -> bool {
        self.effect == ActEffect::Send
    }

    pub fn is_write(&self) -> bool {
        matches!(self.intent.warrant, Warrant::Onward | Warrant::Send | Warrant::Asked)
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
