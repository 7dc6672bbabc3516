//! An action that a step asks for, and what it is for.

use crate::page::{ActRequest, ActResult, Control, Op, Refusal};
use crate::policy::{Intent, Warrant};
use crate::prelude::*;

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
    /// Its control stands for an address, which is loaded.
    pub visits: bool,
}

impl Action {
    pub fn new(control: &Control, request: ActRequest, warrant: Warrant) -> Self {
        let intent = Intent::new(control, request, warrant);
        Self {
            intent,
            effect: ActEffect::Done,
            placement: None,
            part: None,
            downloads: false,
            agrees: false,
            visits: false,
        }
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

    pub fn escape(control: &Control) -> Self {
        Self::with(control, Op::Key, "Escape", Warrant::Look)
    }

    pub fn scroll(control: &Control) -> Self {
        Self::with(control, Op::Scroll, "page", Warrant::Look)
    }

    pub fn hover(control: &Control) -> Self {
        Self::new(control, ActRequest::new(Op::Hover, None), Warrant::Look)
    }

    pub fn serving(self, part: &str) -> Self {
        Self { part: some(part), ..self }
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
        let is_typed = matches!(request.op, Op::Type | Op::Date) && request.keys && request.at.is_none();
        let date =
            |text: &str| read_date(text, control.date_format.as_deref(), Date::default()).filter(|_| control.is_date());
        let holds =
            |typed: &str, shown: &str| kept(typed, shown) || (date(typed).is_some() && date(typed) == date(shown));
        match (&request.value, &result.value) {
            (Some(typed), Some(shown)) if is_typed && result.ok && !control.secret && !holds(typed, shown) => {
                let refused = ActResult::refused(Refusal::Unsupported, format!("the field kept \"{shown}\" instead"));
                ActResult { value: Some(shown.clone()), ..refused }
            }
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
            Op::Click | Op::Scroll | Op::Drag | Op::Hover => "CLICK",
        }
    }
}
