//! One action by itself, for callers who decide their own steps.

use alloc::string::String;

use super::action::Action;
use super::desk::Desk;
use super::driver::Driver;
use super::effect::{Halt, Operation};
use super::widget::{self, Work, judged};
use super::{Move, Run};
use crate::machine::Step;
use crate::page::action::{ActRequest, ActResult, Op, Refusal};
use crate::page::control::{Control, Role};
use crate::page::snapshot::Snapshot;
use crate::plan::part::{Clause, Part};
use crate::policy::gate::Warrant;
use crate::policy::question::{Asked, asks_more};
use crate::resolve::placement::{Placement, Want};
use crate::words::date::{Date, read_date, resolve_date, time_of};
use crate::words::reason::Reason;
use crate::words::text::cut;

/// Acts on a control of `page`. It fails only if the page cannot be reached at all.
pub fn act(control: Control, request: ActRequest, page: Snapshot, today: Date) -> Operation<Result<ActResult, String>> {
    Step::start(|world| async move {
        let mut desk = Desk::default();
        (desk.terms.calendar.today, desk.log.limit, desk.log.is_elastic) = (today, 40, true);
        let mut driver = Driver::new(world, Run { desk, ..Run::default() }, page);
        driver.reports = false;
        single(&mut driver, control, request).await.map_err(Halt::message)
    })
}

fn unsupported(detail: &str) -> ActResult {
    ActResult::refused(Refusal::Unsupported, detail)
}

async fn single(driver: &mut Driver, control: Control, mut request: ActRequest) -> Result<ActResult, Halt> {
    let today = driver.run.desk.terms.calendar.today;
    let value = request.value.clone().unwrap_or_default();
    let is_typing = matches!(request.op, Op::Type | Op::Date);
    let date = read_date(&value, control.date_format.as_deref().filter(|_| control.kind != "date"), today)
        .or_else(|| resolve_date(&value, today));
    match (request.op, date) {
        (Op::Select, _) if control.role == Role::Option => request = ActRequest { hold: true, ..ActRequest::default() },
        (Op::Select, _) if control.options.is_none() && control.is_field() => {
            driver.only_picks = request.hold;
            return through_popup(driver, control, Want::Pick(value)).await;
        }
        (Op::Date, Some(date)) if control.read_only && control.kind != "date" => {
            return through_popup(driver, control, Want::Date(date)).await;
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
    let first = answered(driver, &action).await?;
    action.intent.request.keys = true;
    if !first.ok || judged(&action, &first).ok {
        return Ok(first);
    }
    driver.read().await?;
    let Some(fresh) = driver.page.control(&control.id) else { return Ok(judged(&action, &first)) };
    action.intent.control = fresh.clone();
    Ok(judged(&action, &once(driver, &action).await?))
}

async fn once(driver: &mut Driver, action: &Action) -> Result<ActResult, Halt> {
    if driver.page.frame(action.intent.control.frame_id).is_none() {
        return Ok(ActResult::refused(Refusal::Gone, "the frame is unknown"));
    }
    let Move::Act(batch) = driver.run.admit(&driver.page, [action.clone()].into(), None, None) else {
        return Ok(unsupported("it is not allowed"));
    };
    Ok(driver.perform(batch, None).await?.0.pop().unwrap_or_default())
}

/// A `confirm()` box is first declined and read. The action is made again to agree, if that asks for no more.
async fn answered(driver: &mut Driver, action: &Action) -> Result<ActResult, Halt> {
    let (control, mut result) = (&action.intent.control, once(driver, action).await?);
    while let Some(question) = driver.run.desk.seen.questions.iter().find(|own| !own.answered).cloned() {
        let (desk, words) = (&mut driver.run.desk, action.intent.request.value.as_deref().unwrap_or(""));
        let asked = Asked { button: &control.label, words, record: &control.context, goal: "", confirm: None };
        let shown = String::from(cut(&question.text, 300));
        if question.prompts
            || asks_more(&question.text, &asked)
            || desk.seen.has_posted(&driver.page)
            || desk.gate.agreed.len() > 2
        {
            let reason = if question.prompts { Reason::Prompts(shown) } else { Reason::AsksMore(shown) };
            return Ok(unsupported(&alloc::format!("{reason}")));
        }
        desk.gate.agreed.push(question.text);
        result = once(driver, action).await?;
    }
    Ok(result)
}

/// Opens a list or a calendar, picks from it, and closes it again if that fails.
async fn through_popup(driver: &mut Driver, control: Control, want: Want) -> Result<ActResult, Halt> {
    let draft = &mut driver.run.desk.draft;
    draft.take(Clause::keyed(Part::default()), 0, &[]);
    draft.placements.push(Placement::new(&driver.page, &control, [0].into(), want, false));
    if let Some(Work::Widget(widget)) = widget::work_for(&driver.page, draft, 0) {
        driver.run.stack.push(widget.into());
        driver.pursue().await?;
    }
    let command = if let Some(Reason::Unapproved(label)) = driver.run.failure() { Some(label.clone()) } else { None };
    let desk = &mut driver.run.desk;
    if let Some(refusal) = desk.log.refusals.pop().filter(|refusal| refusal.step == desk.log.history.len()) {
        return Ok(ActResult { reason: Some(refusal.reason), detail: refusal.detail, ..ActResult::default() });
    }
    let is_picked = desk.log.history.iter().any(|step| step.control_id != control.id && step.operation == "CLICK");
    desk.draft.read_back(&driver.page, desk.terms.calendar.today);
    let Some(now) = driver.page.control(&control.id).cloned() else {
        return Ok(if is_picked { ActResult::done() } else { unsupported("nothing matches the value") });
    };
    if is_picked && desk.draft.placements.iter().any(|placement| placement.proof.is_some()) {
        return Ok(ActResult { value: Some(now.value), ..ActResult::done() });
    }
    once(driver, &Action::with(&now, Op::Key, "Escape", Warrant::Caller)).await?;
    driver.read().await?;
    if let Some(open) = driver.page.control(&control.id).filter(|own| own.expanded == Some(true) && !own.is_typeable())
    {
        let click = Action::new(open, ActRequest { hold: true, ..ActRequest::default() }, Warrant::Caller);
        once(driver, &click).await?;
    }
    if let Some(label) = command {
        return Ok(ActResult::refused(Refusal::Submit, alloc::format!("\"{label}\" may be a command, and no value")));
    }
    Ok(unsupported(if control.disabled {
        "the control is disabled"
    } else {
        "nothing that it offers matches the value"
    }))
}
