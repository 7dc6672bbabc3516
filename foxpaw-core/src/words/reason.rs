//! Why a run stops, or a check fails. The English is made here, and no code branches on it.

use self::Reason::*;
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

/// Each row is a reason, and its sentence.
macro_rules! reasons {
    (#[$derive:meta] $($(#[$doc:meta])* $name:ident $(($($part:ty),*))? = $text:tt;)*) => {
        #[$derive] pub enum Reason { $($(#[$doc])* #[error $text] $name $(($($part),*))?,)* }
    };
}

reasons! {
    #[derive(Clone, Debug, PartialEq, thiserror::Error)]
    // The run as a whole.
    Needs(Handover) = ("{}", asked_for(.0));
    StepLimit = ("step limit reached");
    Restless = ("the page keeps changing");
    OtherSite = ("the page moved to another site");
    OtherAddress(String) = ("\"{0}\" is no address of this site, or of one that allowHosts names");
    TooMany(usize) = ("more than {0} records fit");
    Incomplete = ("the list goes on past what was read");
    FewerRows(usize, usize) = ("the list counts {1} records, and {0} were found");
    FewerColumns(usize, usize) = ("the table counts {1} columns, and {0} were found");
    RowCut(usize) = ("row {0} holds more than could be read");
    NoWayBack = ("no earlier page of this site is known");
    Waited(u32, Box<Reason>) = ("after {0} s, {1}");
    CannotSave = ("the plan downloads a file, and no folder has been named for downloads");
    NoFile(String) = ("no file was saved: {0}");
    Loading = ("the form is still loading");
    NotReached = ("not reached, as an earlier step did not succeed");
    Unfinished = ("the run ended first");

    NotLoaded(String, String) = ("the form does not hold \"{0}\": {1}");
    NotDoneFor(String, Box<Reason>) = ("it was not done for \"{0}\": {1}");

    // The words.
    Question = ("the goal is a question, so nothing was changed");
        NoSecret(String) = ("{{{{{0}}}}} is no secret that was given: {LITERAL}");
    NotUnderstood(String) = ("\"{0}\" was not understood");
    Undecided(String) = ("the page does not show whether {0}");
    NotSo(String) = ("the page shows otherwise: {0}");

    // A model.
    Declined(String) = ("the model declines: {0}");
    BadReply(String) = ("the model's reply was refused twice: {0}");
    Spent(u32, &'static str) = ("the model has used its budget of {0} {1}");
    Beyond(Misfit) = ("{0}");
    NotMade = ("nothing shows that this was done");

    // Targets.
    NoControl = ("no control on the page fits this");
    NoRef(String) = ("the page that the run starts on has no control with the ref {0}");
 NothingFits(String) = ("nothing on the page fits \"{0}\"");
    Alike(String, String) = ("\"{0}\" and \"{1}\" fit alike");
    TwoForms = ("two forms on the page fit the goal alike");
    NoOption(String, String) = ("\"{0}\" has no option \"{1}\"");
    NoColumn(String, Vec<String>) = ("the column \"{0}\" was not found{all}", all = listed("; the list has", .1));
    Boxes(String) = ("the value does not fit the boxes of \"{0}\"");
    HoldsNoValue = ("the chosen control holds no value");
    NotFound(String, Vec<String>, Vec<String>) = ("\"{0}\" was not found{near}{looked}", near = listed("; the nearest:", .1), looked = listed("; looked at", .2));
    Several(String, Vec<String>) = ("\"{0}\" fits more than one{all}", all = listed(":", .1));
    NotOffered(String, Vec<String>) = ("the record offers nothing for \"{0}\"{offered}", offered = listed("; it has", .1));
    SwitchIsOn(String) = ("\"{0}\" is a switch that is on, which may mean that this is done, or that it can be");
    OthersTicked(String) = ("\"{0}\" is ticked in the list too, and would be acted on as well");
    MoreSelected(usize, usize) = ("the list has {0} records selected, and {1} are meant");
    HalfTicked(String) = ("\"{0}\" is half ticked, and can be turned off only by saving it as on first");
    MonthNotShown(String) = ("the date picker never showed {0}");
    NoDay(String) = ("the date picker has no day {0}");
    /// What a control shows in place of the wanted value.
    Shows(String) = ("{0}");
    Refused(String, String) = ("{0}: {1}");
    Unmet(Box<Reason>) = ("a part of the goal is not met ({0})");

    // The gate.
    Disabled = ("the submit button is disabled");
    SendUnasked(String) = ("sending presses \"{0}\", which the goal does not ask for");
    Unasked(String) = ("this presses \"{0}\", which the goal does not ask for");
    Forbidden(String) = ("the goal forbids \"{0}\"");
    KeyForbidden(String) = ("{0} may press anything, and the goal forbids some controls");
 Held(String) = ("\"{0}\" would save, which the goal says not to do");
    Twice(String) = ("\"{0}\" has been pressed for this step already");
    Unapproved(String) = ("pressing \"{0}\" was not approved");
    WriteDenied(String) = ("the page tried to send {0}, which may write, and the user said no");
    WriteBlocked(String) = ("the page tried to send {0}, which may write: the scope does not cover it, and there was nobody to ask");
        WriteNeedless(String) = ("the page tried to send {0}, which may write, and no approved press was behind it");
    WriteUnanswered(String) = ("the page tried to send {0}, which may write, and it was not allowed in time");
    AsksMore(String) = ("the page asks for more than the step did, so it was declined: \"{0}\"");
    Prompts(String) = ("the page asks \"{0}\", and the goal gives no answer");
    ForeignFrame(String, String) = ("\"{0}\" is in a frame of {1}, which allowHosts does not name");
    Redirected = ("the form's destination changed while it was being filled");
    Formless(String) = ("there is no form, so a sensitive value goes only by a button that the goal names: add click \"{0}\"");
    Unlisted(String) = ("the form sends to {0}, which allowHosts does not list");
    OtherOrigin(String) = ("the form sends to another origin, {0}, which allowHosts does not name");
    OtherFolder(String) = ("the form sends a sensitive value to {0}; list that address in allowHosts to allow it");

    // The answer to a write.
    Invalid(String) = ("the browser says \"{0}\"");
    Status(u16) = ("the server answered HTTP {0}");
    RequestStatus(String, u16) = ("{0} answered HTTP {1}");
    Unanswered(String) = ("a request to {0} got no answer");
        Errors(String) = ("the site answered with an error: \"{0}\"");
    ToSignIn = ("the site answered with its sign-in page");
    Says(String) = ("the page says \"{0}\"");
    Both(Box<Reason>, Box<Reason>) = ("{0}, and {1}");
    LedTo(String, Option<String>) = ("the form led to an {0}{quoted}", quoted = listed(":", .1.as_slice()));
    WaitsFor(String) = ("the page waits for a press of \"{0}\"");
    DialogWaits(String) = ("a dialog waits for an answer, and the page says \"{0}\"");
    AskedAgain(String) = ("a part of it is asked for again, and the page says \"{0}\"");
    DidNotSend = ("the form did not send");
    PressDidNotSend(String, Option<String>) = ("pressing \"{0}\" did not send the form{remark}", remark = listed("; it says", .1.as_slice()));
    NoSign(Option<String>) = ("sent, not confirmed: the form was sent, but the page gives no sign either way{}", listed("; it says", .0.as_slice()));
    NoSignOf(String) = ("sent, not confirmed: \"{0}\" was pressed, but the page gives no sign either way");
    Unchanged(String) = ("nothing changed after pressing \"{0}\"");
    InDoubt(Box<Reason>) = ("the form may not have gone through: {0}");
    Interrupted(String) = ("the form may have been sent: {0}");
    Withheld(Box<Reason>) = ("the form was not sent: {0}");
    NotSent = ("the run did not send the form");
    WasSent = ("the form was sent");
    NothingFilled = ("nothing was filled in");
    GoesOn = ("the form goes on, with fields that the goal does not give");
    Doubled = ("the list shows the new record twice");
    NotKept(String) = ("the record does not show the change: {0}");
    NotCarried(String) = ("the request did not carry the value of \"{0}\"");
}

impl Reason {
    /// Whether something stood in the way. A write that failed, or words that fit nothing, leave no more to do.
    pub fn blocks(&self) -> bool {
        let is_refused = matches!(self, Invalid(_) | Status(_) | RequestStatus(..) | Says(_) | Both(..) | LedTo(..));
        let is_refused = is_refused || matches!(self, Errors(_) | ToSignIn);
        let is_unproven = matches!(self, Unanswered(_) | NoSign(_) | NoSignOf(_) | Unchanged(_) | InDoubt(_) | GoesOn);
        let is_unkept = matches!(self, Doubled | NotKept(_) | NotCarried(_) | NotDoneFor(..));
        !(is_refused || is_unproven || is_unkept || *self == NoControl)
    }

    /// Whether it keeps a chore from being begun for one record, and says nothing of the others.
    pub fn is_about_one_record(&self) -> bool {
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
        Some(match self {
            Question => "Say what to do, or use a read step to get rows from the page.",
            NotUnderstood(_) | NoControl | NothingFits(_) | NotOffered(..) => {
                "Name fields and buttons as the page does, and quote values: Label: \"value\", click \"Button\"."
            }
            NotFound(..) => "Quote the record's whole name, or start on the page that lists it.",
            Several(..) => "Add another of the record's cells, or say \"every\" to act on all of them.",
            Alike(..) | TwoForms => "Use the field's whole label, or its position, as in \"the second text field\".",
            NoRef(_) => "Take a new snapshot of the tab, and start the run on that page as it stands.",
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
            NotFound(_, names, _) | NoColumn(_, names) | Several(_, names) | NotOffered(_, names) => names.clone(),
            Alike(one, other) => [one.clone(), other.clone()].into(),
            Withheld(why) | Waited(_, why) => why.candidates(),
            _ => Vec::new(),
        }
    }
}
