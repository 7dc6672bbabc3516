//! The one gate that every action passes: those of runs, of sheets, and single ones.

use alloc::collections::BTreeSet;

use super::{Targeted, Visit, is_plain_link, only_looks, only_opens};
use crate::page::{ActRequest, Control, Op, Snapshot};
use crate::plan::{Consent, Limits};
use crate::prelude::*;
use crate::words::{
    ANYTHING, Reason, SAME_ACTION, SEARCH, SEND, allowed_by, content, fold, has_kin, hash, risky, same_site,
};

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
}

impl Intent {
    pub fn new(control: &Control, request: ActRequest, warrant: Warrant) -> Self {
        Self {
            control: control.clone(),
            request,
            warrant,
            words: String::new(),
            record: String::new(),
            consent: Consent::Boxes,
        }
    }

    pub fn is_press(&self) -> bool {
        matches!(self.request.op, Op::Click | Op::Enter | Op::Drag)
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
    let is_in = |all: &[String], word: &String| {
        has_kin(all, word) || SAME_ACTION.iter().any(|verbs| verbs.has(word) && all.iter().any(|own| verbs.has(own)))
    };
    let (mut wanted, own) = (content(name), content(label));
    wanted.retain(|word| !ANYTHING.has(word));
    let around = [own.clone(), content(record), page.topic()].concat();
    let (in_label, is_whole) =
        (wanted.iter().all(|word| is_in(&own, word)), own.iter().all(|word| is_in(&wanted, word)));
    !wanted.is_empty() && !own.is_empty() && (in_label || (is_whole && wanted.iter().all(|word| is_in(&around, word))))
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
        let is_kept = |name: &String| {
            let is_record =
                || !content(name).is_empty() && content(name).iter().all(|word| content(record).contains(word));
            forbids(name, page, control.title(), record) || is_record()
        };
        let touched = Some(control)
            .filter(|_| matches!(warrant, Warrant::Edit | Warrant::Asked) && untouched.iter().any(is_kept));
        never.or(touched).map(|control| Reason::Forbidden(control.title().into()))
    }

    fn write_objection(&self, page: &Snapshot, intent: &Intent, label: String, sends: bool) -> Option<Reason> {
        let Intent { control, warrant, words, request, .. } = intent;
        let is_named = *warrant == Warrant::Asked && (allowed_by(&label, words) || risky(words) == risky(&label));
        let searches = control.is_search()
            || SEARCH.occur_in(&fold(&format!("{label} {}", control.section)))
            || !control.posts && sends;
        Some(match () {
            () if !is_named && !self.limits.allows(&label) && *warrant == Warrant::Asked => Reason::Unasked(label),
            () if !is_named && !self.limits.allows(&label) => Reason::SendUnasked(label),
            () if self.limits.only_searches && !searches => Reason::Unasked(label),
            () if self.limits.holds
                && *warrant != Warrant::Onward
                && (sends || SEND.opening(&fold(&label)).is_some()) =>
            {
                Reason::Held(label)
            }
            () if self.limits.holds && *warrant == Warrant::Onward && !request.hold => Reason::Held(label),
            () if self.spent.contains(&self.mark(page, intent)) => Reason::Twice(label),
            () => return None,
        })
    }

    pub fn objection(&self, page: &Snapshot, intent: &Intent) -> Option<Reason> {
        let Intent { control, request, warrant, .. } = intent;
        let pressed = page.pressed_by(control, request.op).filter(|_| intent.is_press());
        let label = || String::from(pressed.unwrap_or(control).title());
        let is_allowed = match warrant {
            Warrant::Caller => return None,
            Warrant::Look => only_looks(page, control, request),

            Warrant::Opener => request.op == Op::Click && only_opens(page, control),
            Warrant::Banner => {
                request.op == Op::Click && request.hold && !control.submit && risky(&control.label).is_none()
            }
            // A button that stays pressed is an edit, but not if it is called "Delete".
            Warrant::Edit if control.is_pressable() && !intent.is_press() && request.op != Op::Key => {
                self.limits.allows(&control.label)
            }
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
        Ok(Targeted {
            node: control.node,
            guard: control.guard.clone(),
            request: request.clone(),
            agreed: agreed.into(),
            reloads: *warrant == Warrant::Edit && request.op == Op::Select && !control.posts && !self.limits.holds,
        })
    }

    /// An address that a step names, or that the run has seen, may be loaded if it is on the run's own site.
    pub fn admit_visit(&self, page: &Snapshot, address: &str) -> Result<Visit, Reason> {
        let url = page.resolve(0, address).filter(|url| same_site(&page.url, url, &self.allow_hosts));
        url.map(Visit).ok_or_else(|| Reason::OtherAddress(address.into()))
    }
}
