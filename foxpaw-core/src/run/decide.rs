//! The next step of a run.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::effect::{Halt, World};
use crate::machine::Step;
use crate::placement::{Placement, Want};
use crate::state::form_key;
use crate::{ActRequest, Control, Op, Operation, Requirement, Role, RunState, Snapshot, allowed_by};

const STALE_LIMIT: u32 = 3;
/// A value that does not stay is tried once more, a key at a time.
pub(super) const TRIES: u8 = 2;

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

/// An action to carry out.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Act {
    /// Its target.
    pub control: Control,
    /// What to do.
    pub request: ActRequest,
    /// Its name in [`crate::StepRecord`].
    pub operation: String,
    /// The part that it serves.
    pub requirement: Option<Requirement>,
    /// That part's place in the goal.
    pub index: Option<usize>,
    /// The form that it fills or sends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<String>,
    /// What it is for.
    pub effect: ActEffect,
}

/// What to do next.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Next {
    /// Nothing: verify.
    Done,
    /// Nothing can be done.
    Blocked {
        /// Why not.
        reason: String,
    },
    /// Carry this out, then [`RunState::record`] it.
    Act(Box<Act>),
}

pub(super) fn blocked(reason: impl Into<String>) -> Next {
    Next::Blocked { reason: reason.into() }
}

impl From<Act> for Next {
    fn from(act: Act) -> Self {
        Self::Act(Box::new(act))
    }
}

/// One step of a hand-written loop. It gives the state back, and fails only if the caller's chooser does.
pub fn decide(mut state: RunState, page: Snapshot) -> Operation<Result<(RunState, Next), String>> {
    Step::start(|world| async move {
        let next = next(&mut state, &page, &world).await.map_err(Halt::message)?;
        state.summarise();
        Ok((state, next))
    })
}

pub(super) async fn next(state: &mut RunState, page: &Snapshot, world: &World) -> Result<Next, Halt> {
    if page.captcha {
        return Ok(blocked("captcha"));
    }
    if state.stale >= STALE_LIMIT {
        return Ok(blocked("the page keeps changing"));
    }
    let next = match state.after_send(page).or_else(|| state.in_popup(page)) {
        Some(next) => next,
        None => {
            state.judge_press(page);
            state.read_back(page);
            state.place(page, world).await?;
            state.read_back(page);
            state
                .past_obstacle(page)
                .or_else(|| state.at_sign_in(page))
                .or_else(|| state.fill(page))
                .or_else(|| state.towards_missing(page))
                .unwrap_or_else(|| state.send(page))
        }
    };
    Ok(if matches!(next, Next::Act(_)) && state.history.len() >= state.max_steps {
        blocked("step limit reached")
    } else {
        next
    })
}

impl RunState {
    pub(super) fn act(
        &self,
        page: &Snapshot,
        control: &Control,
        request: ActRequest,
        index: Option<usize>,
        effect: ActEffect,
    ) -> Act {
        let operation = match request.op {
            Op::Type | Op::Attach | Op::Key => "TYPE_TEXT",
            Op::Select => "SELECT",
            Op::Check | Op::Uncheck => "CHECK",
            Op::Date => "SET_DATE",
            Op::Enter => "PRESS_ENTER",
            Op::Click | Op::Scroll => "CLICK",
        };
        let requirement = index.and_then(|at| self.requirements.get(at)).cloned();
        Act {
            control: control.clone(),
            request,
            operation: operation.into(),
            requirement,
            index,
            form: Some(form_key(page, control)),
            effect,
        }
    }

    /// A click that must not send a form.
    pub(super) fn click(&self, page: &Snapshot, control: &Control, index: Option<usize>, effect: ActEffect) -> Act {
        self.act(page, control, ActRequest { hold: true, ..ActRequest::default() }, index, effect)
    }

    fn is_due(&self, placement: &Placement) -> bool {
        let tries = if matches!(placement.want, Want::Text(_) | Want::Date(_) | Want::Options(_)) { TRIES } else { 1 };
        placement.proof.is_none()
            && !placement.rejected
            && placement.tries < tries
            && !self.refused.contains(&placement.key())
    }

    /// The action that brings a control to its wanted state.
    pub(super) fn act_for(&self, page: &Snapshot, placement: &Placement) -> Option<Act> {
        let control = placement.locate(page).filter(|control| self.is_due(placement) && !control.disabled)?;
        let index = placement.parts.first().copied();
        let typing =
            |op, text: &str| ActRequest { keys: placement.tries > 0, ..ActRequest::new(op, Some(text.into())) };
        let (request, effect) = match &placement.want {
            Want::Text(text) => (typing(Op::Type, text), ActEffect::Done),
            Want::Date(_) if control.read_only || !control.is_typeable() => {
                return Some(self.click(page, control, index, ActEffect::OpenPicker));
            }
            Want::Date(date) if control.kind == "date" => (typing(Op::Date, &String::from(*date)), ActEffect::Done),
            Want::Date(date) => (
                typing(Op::Date, &date.format(control.date_format.as_deref().unwrap_or("YYYY-MM-DD"))),
                ActEffect::Done,
            ),
            Want::Pick(text) if control.is_typeable() => {
                (ActRequest { stay: true, ..typing(Op::Type, text) }, ActEffect::List)
            }
            Want::Pick(_) => return Some(self.click(page, control, index, ActEffect::List)),
            Want::Options(values) | Want::Files(values) => {
                let op = if control.kind == "file" { Op::Attach } else { Op::Select };
                let several = if values.len() > 1 || op == Op::Attach { values.clone() } else { Vec::new() };
                (ActRequest { values: several, ..ActRequest::new(op, values.first().cloned()) }, ActEffect::Done)
            }
            Want::On(on)
                if matches!(control.role, Role::Checkbox | Role::Radio | Role::Switch)
                    || allowed_by(&control.label, &self.goal) =>
            {
                (ActRequest::new(if *on { Op::Check } else { Op::Uncheck }, None), ActEffect::Done)
            }
            Want::On(_) | Want::Picks { .. } => return None,
            Want::Press => (ActRequest { hold: !self.submit, ..ActRequest::default() }, ActEffect::Done),
        };
        Some(self.act(page, control, request, index, effect))
    }

    /// Values first, in the goal's order; then presses, unless they are the send.
    fn fill(&self, page: &Snapshot) -> Option<Next> {
        let (presses, values): (Vec<_>, Vec<_>) =
            self.placements.iter().partition(|placement| placement.want == Want::Press);
        let presses = presses.into_iter().filter(|press| !self.is_the_send(press, page));
        values.into_iter().chain(presses).find_map(|placement| self.act_for(page, placement)).map(Next::from)
    }

    /// `first`, and the plain fills of its frame that can go in the same round trip.
    pub(super) fn batch_from(&self, first: Act, page: &Snapshot) -> Vec<Act> {
        let is_plain = |act: &Act| {
            act.effect == ActEffect::Done
                && act.request.op != Op::Click
                && act.control.frame_id == first.control.frame_id
        };
        let due = self
            .placements
            .iter()
            .filter(|placement| placement.want != Want::Press)
            .filter_map(|placement| self.act_for(page, placement));
        let room = self.max_steps.saturating_sub(self.history.len());
        let batch: Vec<Act> = due.take_while(is_plain).take(room).collect();
        if batch.first().is_some_and(|act| act.control.id == first.control.id) { batch } else { alloc::vec![first] }
    }
}
