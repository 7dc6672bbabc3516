//! One action by itself, for callers who decide their own steps.

use super::{Action, Browser, Done, Operation, Run, Stop, Work, may_agree, perform, widgets};
use crate::machine::Step;
use crate::page::{ActRequest, ActResult, Control, Op, Refusal, Role, Snapshot};
use crate::plan::Part;
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Placement, Terms, Want};

/// Acts on a control of `page`. It fails only if the page cannot be reached at all.
pub fn act(control: Control, request: ActRequest, page: Snapshot, today: Date) -> Operation<Result<ActResult, String>> {
    Step::start(|world| async move {
        let mut run = Run::new(Browser::new(world, page), Terms::default());
        (run.terms.calendar.today, run.log.limit, run.log.is_elastic) = (today, 40, true);
        single(&mut run, control, request).await.map_err(|stop| stop.breakage().unwrap_or_default())
    })
}

fn unsupported(detail: &str) -> ActResult {
    ActResult::refused(Refusal::Unsupported, detail)
}

async fn single(run: &mut Run, control: Control, mut request: ActRequest) -> Done<ActResult> {
    let today = run.terms.calendar.today;
    let value = request.value.clone().unwrap_or_default();
    let is_typing = matches!(request.op, Op::Type | Op::Date);
    let date = read_date(&value, control.date_format.as_deref().filter(|_| control.kind != "date"), today)
        .or_else(|| resolve_date(&value, today));
    match (request.op, date) {
        (Op::Select, _) if control.role == Role::Option => request = ActRequest { hold: true, ..ActRequest::default() },
        (Op::Select, _) if control.options.is_none() && control.is_field() => {
            run.approvals.only_picks = request.hold;
            return through_popup(run, control, Want::Pick(value)).await;
        }
        (Op::Date, Some(date)) if control.read_only && control.kind != "date" => {
            return through_popup(run, control, Want::Date(date)).await;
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
    let mut action = Action::new(&control, request, Warrant::Caller);
    (action.intent.words, action.intent.record) =
        (action.intent.request.value.clone().unwrap_or_default(), control.context.clone());
    let mut agreed = Vec::new();
    let first = answered(run, &action, &mut agreed).await?;
    action.intent.request.keys = true;
    if !first.ok || action.judged(&first).ok {
        return Ok(first);
    }
    run.browser.read(None).await?;
    let Some(fresh) = run.browser.page.control(&control.id) else { return Ok(action.judged(&first)) };
    action.intent.control = fresh.clone();
    once(run, &action, &agreed).await
}

async fn once(run: &mut Run, action: &Action, agreed: &[String]) -> Done<ActResult> {
    if run.browser.page.frame(action.intent.control.frame_id).is_none() {
        return Ok(ActResult::refused(Refusal::Gone, "the frame is unknown"));
    }
    let permit = run.gate.admit(&run.browser.page, &action.intent, agreed)?;
    Ok(perform(run, core::slice::from_ref(action), [permit].into(), None).await?.results.pop().unwrap_or_default())
}

/// A `confirm()` box is first declined and read. The action is made again to agree, if that asks for no more.
async fn answered(run: &mut Run, action: &Action, agreed: &mut Vec<String>) -> Done<ActResult> {
    loop {
        let result = once(run, action, agreed).await?;
        let Some(question) = run.browser.seen.questions.iter().find(|own| !own.answered) else { return Ok(result) };
        if let Err(reason) = may_agree(run, action, question, agreed.len()) {
            return Ok(unsupported(&format!("{reason}")));
        }
        agreed.push(question.text.clone());
    }
}

/// Opens a list or a calendar, picks from it, and closes it again if that fails.
async fn through_popup(run: &mut Run, control: Control, want: Want) -> Done<ActResult> {
    let draft = &mut run.draft;
    draft.take(Part::default(), 0, &[]);
    draft.placements.push(Placement::new(&run.browser.page, &control, 0, want));
    let driven = match widgets::work_for(&run.browser.page, draft, 0) {
        Some(Work::Widget(widget)) => widget.drive(run).await,
        _ => Ok(()),
    };
    let command = match driven {
        Err(Stop::Failed(Reason::Unapproved(label))) => Some(label),
        Err(stop) if stop.breakage().is_some() => return Err(stop),
        _ => None,
    };
    if let Some(refusal) = run.log.refusals.pop().filter(|refusal| refusal.step == run.log.history.len()) {
        return Ok(ActResult { reason: Some(refusal.reason), detail: refusal.detail, ..ActResult::default() });
    }
    let is_picked = run.log.history.iter().any(|step| step.control_id != control.id && step.operation == "CLICK");
    run.read_draft();
    let Some(now) = run.browser.page.control(&control.id).cloned() else {
        return Ok(if is_picked { ActResult::done() } else { unsupported("nothing matches the value") });
    };
    if is_picked && run.draft.placements.iter().any(|placement| placement.proof.is_some()) {
        return Ok(ActResult { value: Some(now.value), ..ActResult::done() });
    }
    once(run, &Action::with(&now, Op::Key, "Escape", Warrant::Caller), &[]).await?;
    run.browser.read(None).await?;
    let is_open = |own: &&Control| own.expanded == Some(true) && !own.is_typeable();
    if let Some(open) = run.page().control(&control.id).filter(is_open) {
        once(run, &Action::held(open, Warrant::Caller), &[]).await?;
    }
    let why = if control.disabled { "the control is disabled" } else { "nothing that it offers matches the value" };
    let refused = |label| ActResult::refused(Refusal::Submit, format!("\"{label}\" may be a command, and no value"));
    Ok(command.map_or_else(|| unsupported(why), refused))
}
