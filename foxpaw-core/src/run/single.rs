//! One action by itself, for callers who decide their own steps.

use alloc::format;
use alloc::string::String;
use alloc::vec;

use super::Run;
use super::decide::{Act, ActEffect, Next};
use crate::date::time_of;
use crate::effect::Halt;
use crate::machine::Step;
use crate::placement::{Placement, Want};
use crate::value::kept;
use crate::{
    ActRequest, ActResult, Batch, Control, Date, Effect, Op, Operation, Refusal, Requirement, Role, RunState, Snapshot,
    Targeted, read_date, resolve_date,
};

/// The page reports what a field holds; whether that is the value is decided here. A first loss is left to the
/// retry with keys.
pub(super) fn judged(act: &Act, result: &ActResult) -> ActResult {
    let is_typed =
        matches!(act.request.op, Op::Type | Op::Date) && act.request.keys && result.ok && !act.control.secret;
    match (&act.request.value, &result.value) {
        (Some(typed), Some(shown)) if is_typed && !holds(&act.control, typed, shown) => ActResult {
            value: Some(shown.clone()),
            ..ActResult::refused(Refusal::Unsupported, format!("the field kept \"{shown}\" instead"))
        },
        _ => result.clone(),
    }
}

fn holds(control: &Control, typed: &str, shown: &str) -> bool {
    let date = |text| read_date(text, control.date_format.as_deref(), Date::default());
    kept(typed, shown) || (control.is_date() && date(typed).is_some() && date(typed) == date(shown))
}

/// Acts on a control of `page`. It fails only if the page cannot be reached at all.
pub fn act(control: Control, request: ActRequest, page: Snapshot, today: Date) -> Operation<Result<ActResult, String>> {
    Step::start(|world| async move {
        let state =
            RunState { max_steps: 40, today, requirements: vec![Requirement::default()], ..RunState::default() };
        Run::new(world, state, page).single(control, request).await.map_err(Halt::message)
    })
}

fn unsupported(detail: &str) -> ActResult {
    ActResult::refused(Refusal::Unsupported, detail)
}

impl Run {
    async fn single(&mut self, control: Control, mut request: ActRequest) -> Result<ActResult, Halt> {
        let value = request.value.clone().unwrap_or_default();
        let is_typing = matches!(request.op, Op::Type | Op::Date);
        let date =
            read_date(&value, control.date_format.as_deref().filter(|_| control.kind != "date"), self.state.today)
                .or_else(|| resolve_date(&value, self.state.today));
        match (request.op, date) {
            (Op::Select, _) if control.role == Role::Option => {
                request = ActRequest { hold: true, ..ActRequest::default() }
            }
            (Op::Select, _) if control.options.is_none() && control.is_field() => {
                return self.through_popup(control, Want::Pick(value)).await;
            }
            (Op::Date, Some(date)) if control.read_only && control.kind != "date" => {
                return self.through_popup(control, Want::Date(date)).await;
            }
            _ if !is_typing || value.is_empty() => {}
            (_, None) if control.kind == "date" => return Ok(unsupported("the value is not a date")),
            (_, Some(date)) if control.kind == "date" => request.value = Some(date.into()),
            (Op::Date, Some(date)) if String::from(date) == value => {
                request.value = Some(date.format(control.date_format.as_deref().unwrap_or("YYYY-MM-DD")))
            }
            _ if control.kind == "time" => request.value = time_of(&value).or(Some(value)),
            _ => {}
        }
        // Typing into a field with suggestions leaves them open for the caller's next step.
        request.stay |= is_typing && control.autocomplete;
        let mut act = self.state.act(&self.page, &control, request, None, ActEffect::Done);
        let first = self.once(&act).await?;
        act.request.keys = true;
        if !first.ok || judged(&act, &first).ok {
            return Ok(first);
        }
        self.read().await?;
        let Some(fresh) = self.page.control(&control.id) else { return Ok(judged(&act, &first)) };
        act.control = fresh.clone();
        Ok(judged(&act, &self.once(&act).await?))
    }

    async fn once(&self, act: &Act) -> Result<ActResult, Halt> {
        let Some(frame) = self.page.frame(act.control.frame_id) else {
            return Ok(ActResult::refused(Refusal::Gone, "the frame is unknown"));
        };
        let actions =
            vec![Targeted { node: act.control.node, guard: act.control.guard.clone(), request: act.request.clone() }];
        let mut performed =
            self.ask(Effect::Perform(Batch { frame_id: frame.frame_id, key: frame.key.clone(), actions })).await?;
        Ok(performed.results.pop().unwrap_or_else(|| ActResult::refused(Refusal::Navigated, "the page was replaced")))
    }

    /// Opens a list or a calendar, picks from it, and closes it again if that fails.
    async fn through_popup(&mut self, control: Control, want: Want) -> Result<ActResult, Halt> {
        let placement = Placement::new(&self.page, &control, vec![0], want, false);
        let mut next = self.state.act_for(&self.page, &placement).map(Next::from);
        self.state.placements.push(placement);
        let mut is_picked = false;
        while let Some(Next::Act(act)) = next.filter(|_| self.state.history.len() < self.state.max_steps) {
            is_picked = matches!(act.effect, ActEffect::Option | ActEffect::Day);
            self.carry_out(*act).await?;
            if let Some(refusal) = self.state.refusals.pop() {
                return Ok(ActResult { reason: Some(refusal.reason), detail: refusal.detail, ..ActResult::default() });
            }
            next = self.state.in_popup(&self.page);
        }
        self.state.read_back(&self.page);
        let Some(now) = self.page.control(&control.id).cloned() else {
            return Ok(if is_picked { ActResult::done() } else { unsupported("nothing matches the value") });
        };
        if is_picked && self.state.placements.iter().any(|placement| placement.proof.is_some()) {
            return Ok(ActResult { value: Some(now.value), ..ActResult::done() });
        }
        self.once(&self.state.act(
            &self.page,
            &now,
            ActRequest::new(Op::Key, Some("Escape".into())),
            None,
            ActEffect::Done,
        ))
        .await?;
        Ok(unsupported(if control.disabled {
            "the control is disabled"
        } else {
            "nothing that it offers matches the value"
        }))
    }
}
