//! The one gate that every action passes: those of runs, of sheets, and single ones.

use super::{Leeway, Targeted, Visit, is_plain_link, only_looks, only_opens};
use crate::page::{ActRequest, Control, Op, Snapshot};
use crate::plan::{Consent, Limits, only_moves};
use crate::prelude::*;

/// Why an action is to be made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Warrant {
    /// To find something.
    Look,
    /// To bring up the form that a step needs.
    Opener,
    /// To decline or close what lies in the way.
    Banner,
    /// To give a field its value.
    Edit,
    /// To go on to the page that parts of the goal wait for.
    Onward,
    /// To send what has been filled in, by a button that no step names.
    Send,
    /// A step names it.
    Asked,
    /// The caller has chosen this very control.
    Caller,
}

/// An action that has yet to pass the gate.
#[derive(Clone)]
pub struct Intent {
    pub control: Control,
    pub request: ActRequest,
    pub warrant: Warrant,
    /// The name by which a step asks for it.
    pub words: String,
    /// The text of the record that it is for.
    pub record: String,
    pub consent: Consent,
    /// What the step asks for besides. The gate may grant more.
    pub leeway: Option<Leeway>,
}

impl Intent {
    pub fn new(control: &Control, request: ActRequest, warrant: Warrant) -> Self {
        let (words, record, consent) = Default::default();
        Self { control: control.clone(), request, warrant, words, record, consent, leeway: None }
    }

    pub fn is_press(&self) -> bool {
        matches!(self.request.op, Op::Click | Op::Enter | Op::Drag) || self.is_shortcut()
    }

    /// Whether it is a key that a step names, and that may do anything.
    fn is_shortcut(&self) -> bool {
        self.request.op == Op::Key
            && self.warrant == Warrant::Asked
            && !self.request.value.as_deref().is_some_and(only_moves)
    }
}

#[derive(Clone, Default)]
pub struct Gate {
    pub limits: Limits,
    pub allow_hosts: Vec<String>,
    /// Counts the steps that have begun.
    pub step: usize,
    /// Each press that has been made, with its step.
    spent: BTreeSet<u32>,
}

/// Whether a prohibition's words are about this control.
fn forbids(name: &str, page: &Snapshot, label: &str, record: &str) -> bool {
    let has_like =
        |all: &[String], word: &str| SAME_ACTION.iter().any(|own| own.has(word) && all.iter().any(|it| own.has(it)));
    let is_in = |all: &[String], word: &String| has_kin(all, word) || has_like(all, word);
    let (mut wanted, own) = (content(name), content(label));
    wanted.retain(|word| !ANYTHING.has(word));
    let around = [own.clone(), content(record), page.topic()].concat();
    let (in_label, is_whole) =
        (wanted.iter().all(|word| is_in(&own, word)), own.iter().all(|word| is_in(&wanted, word)));
    let is_about_it = in_label || (is_whole && wanted.iter().all(|word| is_in(&around, word)));
    !wanted.is_empty() && !own.is_empty() && is_about_it
}

impl Gate {
    fn mark(&self, page: &Snapshot, intent: &Intent) -> u32 {
        hash(&format!("{} {} {}", self.step, page.key_of(&intent.control), intent.control.label))
    }

    /// Notes that a press has been made, so that its step cannot make it again.
    pub fn spend(&mut self, page: &Snapshot, intent: &Intent) -> u32 {
        let mark = self.mark(page, intent);
        self.spent.insert(mark);
        mark
    }

    /// The page refused that press, or its question was declined.
    pub fn refund(&mut self, mark: u32) {
        self.spent.remove(&mark);
    }

    fn prohibition(&self, page: &Snapshot, intent: &Intent, pressed: Option<&Control>) -> Option<Reason> {
        let Intent { control, warrant, record, .. } = intent;
        let Limits { never, untouched, .. } = &self.limits;
        let is_edit = *warrant == Warrant::Edit;
        let never =
            pressed.filter(|_| !is_edit).filter(|own| never.iter().any(|name| forbids(name, page, &own.label, record)));
        let is_record = |name: &[String]| !name.is_empty() && name.iter().all(|word| content(record).contains(word));
        let is_kept = |name: &String| forbids(name, page, control.title(), record) || is_record(&content(name));
        let touched = ((is_edit || *warrant == Warrant::Asked) && untouched.iter().any(is_kept)).then_some(control);
        never.or(touched).map(|control| Reason::Forbidden(control.title().into()))
    }

    fn write_objection(&self, page: &Snapshot, intent: &Intent, label: String, sends: bool) -> Option<Reason> {
        let Intent { control, warrant, words, request, .. } = intent;
        let is_named = *warrant == Warrant::Asked && (allowed_by(&label, words) || risky(words) == risky(&label));
        let says_search = SEARCH.occur_in(&fold(&format!("{label} {}", control.section)));
        let searches = control.is_search() || says_search || !control.posts && sends;
        let saves = if *warrant == Warrant::Onward { !request.hold } else { sends || SEND.opens(&fold(&label)) };
        Some(match () {
            () if !is_named && !self.limits.allows(&label) && *warrant == Warrant::Asked => Reason::Unasked(label),
            () if !is_named && !self.limits.allows(&label) => Reason::SendUnasked(label),
            () if self.limits.only_searches && !searches => Reason::Unasked(label),
            () if intent.is_shortcut() && !(self.limits.never.is_empty() && self.limits.untouched.is_empty()) => {
                Reason::KeyForbidden(label)
            }
            () if self.limits.holds && (saves || intent.is_shortcut()) => Reason::Held(label),
            () if self.spent.contains(&self.mark(page, intent)) => Reason::Twice(label),
            () => return None,
        })
    }

    pub fn objection(&self, page: &Snapshot, intent: &Intent) -> Option<Reason> {
        let Intent { control, request, warrant, .. } = intent;
        let pressed = page.pressed_by(control, request.op).filter(|_| intent.is_press());
        let label = || String::from(pressed.unwrap_or(control).title());
        let (is_click, is_switched) = (request.op == Op::Click, !intent.is_press() && request.op != Op::Key);
        let is_allowed = match warrant {
            Warrant::Caller => return None,
            Warrant::Look => only_looks(page, control, request),

            Warrant::Opener => is_click && only_opens(page, control),
            Warrant::Banner => is_click && request.hold && !control.submit && risky(&control.label).is_none(),
            // A button that stays pressed is an edit, but not if it is called "Delete".
            Warrant::Edit if control.is_pressable() && is_switched => self.limits.allows(&control.label),
            Warrant::Edit => !intent.is_press() || (request.hold && !control.submit),
            Warrant::Onward | Warrant::Send | Warrant::Asked => true,
        };
        if !is_allowed {
            return Some(Reason::Unasked(label()));
        }
        let may_write =
            matches!(warrant, Warrant::Onward | Warrant::Send | Warrant::Asked) && !is_plain_link(page, control);
        let sends = control.submit || request.op == Op::Enter;
        let label = || pressed.map_or_else(|| "Enter".into(), |button| button.label.clone());
        self.prohibition(page, intent, pressed)
            .or_else(|| may_write.then(|| self.write_objection(page, intent, label(), sends))?)
    }

    /// `agreed` are the questions that the action may say yes to.
    pub fn admit(&self, page: &Snapshot, intent: &Intent, agreed: &[String]) -> Result<Targeted, Reason> {
        let Intent { control, request, warrant, .. } = intent;
        self.objection(page, intent).map_or(Ok(()), Err)?;
        let leeway = match warrant {
            _ if intent.is_shortcut() => Some(Leeway::Presses),
            _ if intent.leeway.is_some() && !self.limits.holds => intent.leeway,
            Warrant::Edit | Warrant::Look if request.op == Op::Select && !self.limits.holds => Some(Leeway::Reloads),
            Warrant::Look | Warrant::Opener if request.op == Op::Click => Some(Leeway::Opens),
            _ => None,
        };
        let (node, guard) = (control.node, control.guard.clone());
        Ok(Targeted { node, guard, request: request.clone(), agreed: agreed.into(), leeway })
    }

    /// A `never` holds for the words of an address as it does for a button's.
    pub fn prohibition_of(&self, page: &Snapshot, address: &str) -> Option<Reason> {
        let mut parts = address.split(['/', '?', '&', '=', '#', '.']).map(fold_identifier);
        parts.find(|part| self.limits.never.iter().any(|name| forbids(name, page, part, ""))).map(Reason::Forbidden)
    }

    /// An address that a step names, or that the run has seen, may be loaded if it is on the run's own site.
    pub fn admit_visit(&self, page: &Snapshot, address: &str) -> Result<Visit, Reason> {
        let url = page.resolve(0, address).filter(|url| same_site(&page.url, url, &self.allow_hosts));
        url.map(Visit).ok_or_else(|| Reason::OtherAddress(address.into()))
    }
}
