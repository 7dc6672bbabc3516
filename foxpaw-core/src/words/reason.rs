//! Why a run stops, or a check fails. The English is made here, and no code branches on it.

use serde::{Deserialize, Serialize};

use crate::prelude::*;

/// What only a person can supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Handover {
    /// A sign-in.
    SignIn,
    /// A one-time code.
    Code,
    /// A captcha. We never solve one.
    Captcha,
}

fn asked_for(need: &Handover) -> &'static str {
    match need {
        Handover::SignIn => "the page asks for a sign-in",
        Handover::Code => "the page asks for a one-time code",
        Handover::Captcha => "captcha",
    }
}

/// Names in quotes after `lead`, or nothing if there are none.
fn listed(lead: &str, names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!("{lead} \"{}\"", names.join("\", \"")) }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Reason {
    // The run as a whole.
    #[error("{}", asked_for(.0))]
    Needs(Handover),
    #[error("step limit reached")]
    StepLimit,
    #[error("the page keeps changing")]
    Restless,
    #[error("the page moved to another site")]
    OtherSite,
    #[error("\"{0}\" is no address of this site, or of one that allowHosts names")]
    OtherAddress(String),
    #[error("more than {0} records fit")]
    TooMany(usize),
    #[error("the list goes on past what was read")]
    Incomplete,
    #[error("the plan downloads a file, and no folder has been named for downloads")]
    CannotSave,
    #[error("no file was saved: {0}")]
    NoFile(String),
    #[error("the form is still loading")]
    Loading,
    #[error("not reached, as an earlier step did not succeed")]
    NotReached,
    #[error("the run ended first")]
    Unfinished,

    #[error("the form does not hold \"{0}\": {1}")]
    NotLoaded(String, String),
    #[error("it was not done for \"{0}\": {1}")]
    NotDoneFor(String, Box<Reason>),

    // The words.
    #[error("the goal is a question, so nothing was changed")]
    Question,
    #[error("\"{0}\" was not understood")]
    NotUnderstood(String),
    #[error("the page does not show whether {0}")]
    Undecided(String),
    #[error("the page shows otherwise: {0}")]
    NotSo(String),

    // Targets.
    #[error("no control on the page fits this")]
    NoControl,
    #[error("nothing on the page fits \"{0}\"")]
    NothingFits(String),
    #[error("\"{0}\" and \"{1}\" fit alike")]
    Alike(String, String),
    #[error("two forms on the page fit the goal alike")]
    TwoForms,
    #[error("\"{0}\" has no option \"{1}\"")]
    NoOption(String, String),
    #[error("the column \"{0}\" was not found{all}", all = listed("; the list has", .1))]
    NoColumn(String, Vec<String>),
    #[error("the value does not fit the boxes of \"{0}\"")]
    Boxes(String),
    #[error("the chosen control holds no value")]
    HoldsNoValue,
    #[error("\"{0}\" was not found{near}{looked}", near = listed("; the nearest:", .1), looked = listed("; looked at", .2))]
    NotFound(String, Vec<String>, Vec<String>),
    #[error("\"{0}\" fits more than one{all}", all = listed(":", .1))]
    Several(String, Vec<String>),
    #[error("the record offers nothing for \"{0}\"{offered}", offered = listed("; it has", .1))]
    NotOffered(String, Vec<String>),
    #[error("\"{0}\" is a switch that is on, which may mean that this is done, or that it can be")]
    SwitchIsOn(String),
    #[error("\"{0}\" is ticked in the list too, and would be acted on as well")]
    OthersTicked(String),
    #[error("the list has {0} records selected, and {1} are meant")]
    MoreSelected(usize, usize),
    #[error("\"{0}\" is half ticked, and can be turned off only by saving it as on first")]
    HalfTicked(String),
    #[error("the date picker never showed {0}")]
    MonthNotShown(String),
    #[error("the date picker has no day {0}")]
    NoDay(String),
    /// What a control shows in place of the wanted value.
    #[error("{0}")]
    Shows(String),
    #[error("{0}: {1}")]
    Refused(String, String),
    #[error("a part of the goal is not met ({0})")]
    Unmet(Box<Reason>),

    // The gate.
    #[error("the submit button is disabled")]
    Disabled,
    #[error("sending presses \"{0}\", which the goal does not ask for")]
    SendUnasked(String),
    #[error("this presses \"{0}\", which the goal does not ask for")]
    Unasked(String),
    #[error("the goal forbids \"{0}\"")]
    Forbidden(String),
    #[error("\"{0}\" would save, which the goal says not to do")]
    Held(String),
    #[error("\"{0}\" has been pressed for this step already")]
    Twice(String),
    #[error("pressing \"{0}\" was not approved")]
    Unapproved(String),
    #[error("the page tried to send {0}, which may write, and the user said no")]
    WriteDenied(String),
    #[error("the page tried to send {0}, which may write: the scope does not cover it, and there was nobody to ask")]
    WriteBlocked(String),
    #[error("the page tried to send {0}, which may write, and it was not allowed in time")]
    WriteUnanswered(String),
    #[error("the page asks for more than the step did, so it was declined: \"{0}\"")]
    AsksMore(String),
    #[error("the page asks \"{0}\", and the goal gives no answer")]
    Prompts(String),
    #[error("\"{0}\" is in a frame of {1}, which allowHosts does not name")]
    ForeignFrame(String, String),
    #[error("the form's destination changed while it was being filled")]
    Redirected,
    #[error("there is no form, so a sensitive value goes only by a button that the goal names: add click \"{0}\"")]
    Formless(String),
    #[error("the form sends to {0}, which allowHosts does not list")]
    Unlisted(String),
    #[error("the form sends to another origin, {0}, which allowHosts does not name")]
    OtherOrigin(String),
    #[error("the form sends a sensitive value to {0}; list that address in allowHosts to allow it")]
    OtherFolder(String),

    // The answer to a write.
    #[error("the browser says \"{0}\"")]
    Invalid(String),
    #[error("the server answered HTTP {0}")]
    Status(u16),
    #[error("{0} answered HTTP {1}")]
    RequestStatus(String, u16),
    #[error("a request to {0} got no answer")]
    Unanswered(String),
    #[error("the page says \"{0}\"")]
    Says(String),
    #[error("{0}, and {1}")]
    Both(Box<Reason>, Box<Reason>),
    #[error("the form led to an {0}{quoted}", quoted = listed(":", .1.as_slice()))]
    LedTo(String, Option<String>),
    #[error("the page waits for a press of \"{0}\"")]
    WaitsFor(String),
    #[error("a dialog waits for an answer, and the page says \"{0}\"")]
    DialogWaits(String),
    #[error("a part of it is asked for again, and the page says \"{0}\"")]
    AskedAgain(String),
    #[error("the form did not send")]
    DidNotSend,
    #[error("pressing \"{0}\" did not send the form{remark}", remark = listed("; it says", .1.as_slice()))]
    PressDidNotSend(String, Option<String>),
    #[error("sent, not confirmed: the form was sent, but the page gives no sign either way{}", listed("; it says", .0.as_slice()))]
    NoSign(Option<String>),
    #[error("sent, not confirmed: \"{0}\" was pressed, but the page gives no sign either way")]
    NoSignOf(String),
    #[error("nothing changed after pressing \"{0}\"")]
    Unchanged(String),
    #[error("the form may not have gone through: {0}")]
    InDoubt(Box<Reason>),
    #[error("the form may have been sent: {0}")]
    Interrupted(String),
    #[error("the form was not sent: {0}")]
    Withheld(Box<Reason>),
    #[error("the run did not send the form")]
    NotSent,
    #[error("the form was sent")]
    WasSent,
    #[error("nothing was filled in")]
    NothingFilled,
    #[error("the form goes on, with fields that the goal does not give")]
    GoesOn,
    #[error("the list shows the new record twice")]
    Doubled,
    #[error("the record does not show the change: {0}")]
    NotKept(String),
    #[error("the request did not carry the value of \"{0}\"")]
    NotCarried(String),
}

impl Reason {
    /// Whether something stood in the way. A write that failed, or words that fit nothing, leave no more to do.
    pub fn blocks(&self) -> bool {
        use Reason::*;
        !matches!(
            self,
            NoControl
                | Invalid(_)
                | Status(_)
                | RequestStatus(..)
                | Unanswered(_)
                | Says(_)
                | Both(..)
                | LedTo(..)
                | NoSign(_)
                | NoSignOf(_)
                | Unchanged(_)
                | InDoubt(_)
                | GoesOn
                | Doubled
                | NotKept(_)
                | NotCarried(_)
                | NotDoneFor(..)
        )
    }

    /// Whether it keeps a chore from being begun for one record, and says nothing of the others.
    pub fn is_about_one_record(&self) -> bool {
        use Reason::*;
        matches!(self, NoControl | NotOffered(..) | NotFound(..) | Several(..) | Refused(..) | Disabled)
    }

    /// The page's own words in it.
    pub fn quoted(&self) -> &str {
        match self {
            Self::Says(text) | Self::Invalid(text) | Self::LedTo(_, Some(text)) => text,
            Self::Both(_, said) => said.quoted(),
            _ => "",
        }
    }

    /// What to say or do instead.
    pub fn advice(&self) -> Option<&'static str> {
        use Reason::*;
        Some(match self {
            Question => "Say what to do, or use a read step to get rows from the page.",
            NotUnderstood(_) | NoControl | NothingFits(_) | NotOffered(..) => {
                "Name fields and buttons as the page does, and quote values: Label: \"value\", click \"Button\"."
            }
            NotFound(..) => "Quote the record's whole name, or start on the page that lists it.",
            Several(..) => "Add another of the record's cells, or say \"every\" to act on all of them.",
            Alike(..) | TwoForms => "Use the field's whole label, or its position, as in \"the second text field\".",
            Undecided(_) => "Name a label that the page shows, as in: if the Status is Open, click \"Close\".",
            SwitchIsOn(_) => "Say turn \"…\" on, turn \"…\" off, or click \"…\".",
            AsksMore(_) => "To agree, use a press step whose \"confirm\" quotes words of that question.",
            Prompts(_) => "Give the answer after the press, as in: click \"Rename\", name: \"…\".",
            _ => return None,
        })
    }

    /// The names that would have fitted, or nearly.
    pub fn candidates(&self) -> Vec<String> {
        match self {
            Self::NotFound(_, names, _)
            | Self::NoColumn(_, names)
            | Self::Several(_, names)
            | Self::NotOffered(_, names) => names.clone(),
            Self::Alike(one, other) => [one.clone(), other.clone()].into(),
            _ => Vec::new(),
        }
    }
}
