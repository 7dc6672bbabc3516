//! Makes an action: through the gate, its approval and the ledger, and then on the page.
//!
//! It is made again only where the page shows that it did nothing: the page had changed under it, something lay over
//! it, or it brought up a question, which is first declined and read.

use super::effect::Batch;
use super::{ActEffect, Action, Done, Effect, Fetch, InHand, Reply, Run, Stop, file_link_of, link_of, only_reads};
use crate::page::{ActResult, Control, Op, Question, Refusal, Seen, Snapshot};
use crate::policy::{Asked, Targeted, Visit, Warrant, asks_more};
use crate::prelude::*;
use crate::proof::{Departure, Weight};
use crate::resolve::{Hands, days, dismissal, listed_row};
use crate::words::{Reason, cut};

/// How many questions in a row one action may agree to.
pub const MOST_QUESTIONS: usize = 3;

#[derive(PartialEq)]
pub enum Made {
    Done,
    /// Nothing was done, and the step must decide again on the page as it now is.
    Again,
    /// The page has refused an action that writes nothing.
    Refused(Reason),
    /// It has brought the file of that name, or has not for this reason.
    Saved(Result<String, String>),
}

/// Logs an attempt, and tells the placement that it serves.
pub fn note(run: &mut Run, action: &Action, result: &ActResult, page: &Snapshot) {
    let (control, draft) = (&action.intent.control, &mut run.draft);
    let placement = action.placement.and_then(|at| draft.placements.get_mut(at));
    let is_secret = control.secret || placement.as_ref().is_some_and(|own| own.sensitive);
    run.log.enter(action, result, is_secret, &run.browser.secrets);
    let is_transient = matches!(result.reason, Some(Refusal::Stale | Refusal::Navigated));
    run.log.stale = if is_transient { run.log.stale + 1 } else { 0 };
    if let Some(placement) =
        placement.filter(|own| result.ok && (own.control_id == control.id || action.effect == ActEffect::Done))
    {
        placement.tries = placement.tries.saturating_add(1);
        if action.intent.warrant == Warrant::Edit
            && (control.is_field() || control.form.is_some() || draft.form.is_none())
        {
            run.forms.filled.insert(page.form_of(control));
            // A hosted field lies in a frame of its own, outside the form that will be sent.
            if draft.form.is_none() || (control.frame_id == 0 && control.form.is_some()) {
                draft.form = Some(page.form_of(control));
            }
        }
    }
    if action.is_send() && result.ok && run.browser.seen.questions.iter().all(|own| own.answered) {
        let form = page.form_of(draft.unsent(page).first().unwrap_or(&control));
        draft.seal();
        run.forms.tried.insert(form.clone());
        if result.submitted == Some(true) { run.forms.mark_sent(&form) } else { run.forms.pending_send = Some(form) }
    }
}

/// Does the actions of one round trip, or loads `link` in their place. Gives their results, and a page that came along.
pub async fn perform(
    run: &mut Run,
    actions: &[Action],
    permits: Vec<Targeted>,
    link: Option<Visit>,
) -> Done<(Vec<ActResult>, Option<Snapshot>)> {
    let (page, Some(first)) = (run.page(), actions.first()) else { return Ok(Default::default()) };
    let (frame_id, logged) = (first.intent.control.frame_id, run.log.history.len());
    (run.browser.seen, run.browser.frame_id) = (Seen::default(), frame_id);
    let key = page.frame(frame_id).map(|frame| frame.key.clone()).unwrap_or_default();
    let observed = run
        .browser
        .observe(link.map_or(Effect::Perform(Batch { frame_id, key, actions: permits }), Effect::Go))
        .await?;
    observed.instead.iter().for_each(|(action, result)| note(run, action, result, &page));
    let mut results: Vec<ActResult> =
        actions.iter().zip(&observed.results).map(|(action, result)| action.judged(result)).collect();
    if results.is_empty() && observed.instead.is_empty() {
        // A press that got no answer may well have landed, so it is never repeated: the page will tell.
        let is_press = first.intent.is_press() && first.placement.is_none() && first.intent.warrant != Warrant::Caller;
        results.push(if is_press {
            ActResult::done()
        } else {
            ActResult::refused(Refusal::Navigated, "the page was replaced")
        });
    }
    actions.iter().zip(&results).for_each(|(action, result)| note(run, action, result, &page));
    if run.approvals.reports
        && let reply @ (Reply::Aborted | Reply::Failed(_)) =
            run.browser.world.ask(Effect::Steps(run.log.history[logged..].to_vec())).await
    {
        return Err(reply.into());
    }
    Ok((results, observed.page))
}

/// Puts an action to the caller and the supervisor. Gives the address to load in its place, if they want that.
async fn clear(run: &mut Run, actions: &[Action], is_repeat: bool) -> Done<Option<Visit>> {
    let (page, first) = (run.page(), &actions[0]);
    // A press that is made again, to answer its own question, has been approved.
    if !is_repeat {
        // Under a supervisor, a search needs no approval.
        let reads = run.browser.supervision.is_some()
            && first.intent.warrant != Warrant::Edit
            && only_reads(run.scene(), &run.gate, first);
        let mut approvals = core::mem::take(&mut run.approvals);
        let answer = approvals.ask(run.scene(), first, reads, &run.browser).await;
        run.approvals = approvals;
        answer?;
    }
    let Some(mut supervision) = run.browser.supervision.take() else { return Ok(None) };
    let attempt = supervision.attempt(run.scene(), &run.gate, actions, run.log.history.len(), &run.browser.secrets);
    run.browser.supervision = Some(supervision);
    let Some(mut attempt) = attempt else { return Ok(None) };
    attempt.approved = run.approvals.is_approved;
    match run.browser.world.ask(Effect::Attempt(attempt)).await {
        Reply::Approved(true) => Ok(None),
        Reply::Approved(false) => Err(Reason::Unapproved(first.intent.control.title().into()).into()),
        Reply::Follow => Ok(link_of(&run.gate, &page, first)),
        other => Err(other.into()),
    }
}

async fn save(run: &Run, fetch: Fetch) -> Done<Result<String, String>> {
    match run.browser.world.ask(Effect::Download(fetch)).await {
        Reply::Done => Ok(Err("none came".into())),
        Reply::Saved(name) => Ok(Ok(name)),
        Reply::Failed(why) => Ok(Err(why)),
        other => Err(other.into()),
    }
}

/// Gives each action's result once the page has settled, and the file of one that downloads.
async fn carry_out(
    run: &mut Run,
    actions: &[Action],
    permits: Vec<Targeted>,
    link: Option<Visit>,
) -> Done<(Vec<ActResult>, Made)> {
    if !actions[0].downloads {
        let (results, page) = perform(run, actions, permits, link).await?;
        return run.browser.await_work(page).await.map(|()| (results, Made::Done));
    }
    // A link's file is fetched by its address, and the page stays as it is.
    if let Some(link) = file_link_of(&run.gate, &run.browser.page, &actions[0]) {
        run.browser.seen = Seen::default();
        note(run, &actions[0], &ActResult::done(), &run.page());
        return Ok((vec![ActResult::done()], Made::Saved(save(run, Fetch::Link(link)).await?)));
    }
    let mut file = save(run, Fetch::Expect).await?;
    let (results, _) = perform(run, actions, permits, None).await?;
    if results.iter().all(|own| own.ok) && run.browser.seen.questions.iter().all(|own| own.answered) {
        file = save(run, Fetch::Collect).await?;
    }
    run.browser.seen.activity.busy = false;
    run.browser.await_work(None).await.map(|()| (results, Made::Saved(file)))
}

/// Whether an action may be made again to say yes to its `confirm()` box.
pub fn may_agree(run: &Run, action: &Action, question: &Question, agreed: usize) -> Result<(), Reason> {
    let (intent, shown) = (&action.intent, String::from(cut(&run.browser.secrets.scrub(&question.text), 300)));
    let words = [intent.words.clone(), run.draft.values().join(" ")].join(" ");
    let asked = Asked {
        button: &intent.control.label,
        words: &words,
        record: &intent.record,
        limits: &run.terms.limits,
        consent: &intent.consent,
    };
    match () {
        () if run.browser.seen.has_posted(&run.browser.page) => Err(Reason::AsksMore(shown)),
        () if question.prompts => Err(Reason::Prompts(shown)),
        () if asks_more(&question.text, &asked) || agreed >= MOST_QUESTIONS => Err(Reason::AsksMore(shown)),
        () => Ok(()),
    }
}

/// What closes an open list or calendar, or declines a banner, that may be lying over `covered`.
fn clearing(page: &Snapshot, covered: &Control, run: &Run) -> Option<Action> {
    let is_untried = |control: &Control| !run.log.cleared.contains(&page.key_of(control));
    let is_open = |control: &&Control| {
        let has_calendar = || control.is_date() && !days(page, run.terms.calendar.today).is_empty();
        let is_ours = run.draft.placements.iter().any(|own| own.control_id == control.id && own.tries > 0);
        is_ours && control.id != covered.id && is_untried(control) && (control.expanded == Some(true) || has_calendar())
    };
    let action = match page.controls.iter().rfind(is_open) {
        Some(field) => Action::with(field, Op::Key, "Escape", Warrant::Look),
        // A form's own dialog is not closed to get at that form.
        None => Action::held(
            dismissal(page, |way| is_untried(way) && (!covered.dialog || way.region != covered.region), false)?,
            Warrant::Banner,
        ),
    };
    Some(action)
}

fn enter(run: &mut Run, action: &Action, departure: &Departure) {
    let (page, control) = (run.page(), &action.intent.control);
    let record =
        run.focus.as_ref().map(|focus| focus.title.as_str()).or(listed_row(&page, control).map(|row| row.title()));
    let label =
        if action.intent.request.op == Op::Enter && !control.is_pressable() { "Enter" } else { control.title() };
    run.ledger.open(run.log.history.len() + 1, label, record, &page.url, Weight::Main);
    run.in_hand =
        Some(if action.is_send() { InHand::Sent(departure.clone()) } else { InHand::Pressed(departure.clone()) });
}

fn withdraw(run: &mut Run) {
    if run.in_hand.take().is_some() {
        run.ledger.withdraw();
    }
}

async fn attempt(run: &mut Run, mut actions: Vec<Action>, from: Option<&Departure>) -> Done<Made> {
    let mut agreed = Vec::new();
    loop {
        run.in_hand = None;
        run.may_go_on()?;
        actions.truncate(run.log.room());
        let (before, first) = (run.page(), actions.first().cloned().ok_or(Reason::StepLimit)?);
        let permits =
            actions.iter().map(|own| run.gate.admit(&before, &own.intent, &agreed)).collect::<Result<_, _>>()?;
        if run.is_dry() {
            run.in_hand = Some(InHand::Asked(first.into()));
            return Err(Stop::Ended);
        }
        let (link, logged) = (clear(run, &actions, !agreed.is_empty()).await?, run.log.history.len());
        let mark = first.is_write().then(|| run.gate.spend(&before, &first.intent));
        from.into_iter().for_each(|departure| enter(run, &first, departure));
        let (results, made) = match carry_out(run, &actions, permits, link).await {
            // A caller's own loop has yet to make it.
            Err(Stop::Aborted) if run.terms.hands == Hands::Caller && run.log.history.len() == logged => {
                withdraw(run);
                run.in_hand = Some(InHand::Asked(first.into()));
                return Err(Stop::Aborted);
            }
            outcome => outcome?,
        };
        let (page, stale) = (run.page(), ActResult::refused(Refusal::Stale, ""));
        let (mut action, result) =
            (actions.swap_remove(results.len().saturating_sub(1)), results.last().unwrap_or(&stale));
        let (control, warrant, has_posted) =
            (action.intent.control.clone(), action.intent.warrant, run.browser.seen.has_posted(&page));
        let question = run.browser.seen.questions.iter().find(|own| !own.answered).cloned();
        let question = question.filter(|_| !matches!(warrant, Warrant::Look | Warrant::Banner | Warrant::Opener));
        // A box that would not stay ticked was clicked all the same.
        if (question.is_some() && !has_posted)
            || !(result.ok || results.len() > 1 || result.reason == Some(Refusal::Unsupported))
        {
            withdraw(run);
            mark.into_iter().for_each(|mark| run.gate.refund(mark));
        }
        if let Some(question) = question {
            may_agree(run, &action, &question, agreed.len())?;
            agreed.push(question.text);
            action.placement.and_then(|at| run.draft.placements.get_mut(at)).into_iter().for_each(|own| own.tries = 0);
            let Some(now) = page.control(&control.id) else { return Ok(Made::Again) };
            action.intent.control.guard.clone_from(&now.guard);
            actions = vec![action];
            continue;
        }
        let is_entered = run.in_hand.is_some();
        match result.reason {
            Some(Refusal::Stale | Refusal::Navigated) if !is_entered => return Ok(Made::Again),
            // A control that a re-render has replaced is looked for again.
            Some(Refusal::Gone)
                if !is_entered
                    && run.log.refused.insert(page.key_of(&control))
                    && page.control(&control.id).is_none() =>
            {
                return Ok(Made::Again);
            }
            Some(Refusal::Covered) if let Some(clearing) = clearing(&page, &control, run) => {
                run.log.cleared.push(page.key_of(&clearing.intent.control));
                return Box::pin(attempt(run, vec![clearing], None)).await.map(|_| Made::Again);
            }
            _ => {}
        }
        if has_posted && !is_entered && !matches!(warrant, Warrant::Look | Warrant::Caller) {
            let weight =
                if matches!(warrant, Warrant::Banner | Warrant::Onward) { Weight::Aside } else { Weight::Incidental };
            run.ledger.open(run.log.history.len(), control.title(), None, &before.url, weight);
        }
        if result.ok {
            return Ok(if is_entered { made } else { run.may_go_on().map(|()| made)? });
        }
        run.log.refused.insert(page.key_of(&control));
        let detail = run.log.refusals.last().and_then(|refusal| refusal.detail.clone());
        let reason = Reason::Refused(
            control.title().into(),
            detail.unwrap_or_else(|| format!("{:?}", result.reason.unwrap_or(Refusal::Unsupported)).to_lowercase()),
        );
        if run.in_hand.take().is_some() && !has_posted {
            run.ledger.turn_down();
        }
        action
            .placement
            .and_then(|at| run.draft.placements.get_mut(at))
            .into_iter()
            .for_each(|own| own.lose(reason.clone()));
        return if action.is_write() && action.placement.is_none() {
            Err(reason.into())
        } else {
            Ok(Made::Refused(reason))
        };
    }
}

/// Makes an action that only looks, or that fills a field.
pub async fn act(run: &mut Run, action: Action) -> Done<Made> {
    Box::pin(attempt(run, vec![action], None)).await
}

/// Makes several, for one frame, in one round trip.
pub async fn act_all(run: &mut Run, actions: Vec<Action>) -> Done<Made> {
    Box::pin(attempt(run, actions, None)).await
}

/// Makes an action that may write. It is entered in the ledger first, and stays in hand until its answer is settled.
pub async fn write(run: &mut Run, action: Action, departure: &Departure) -> Done<Made> {
    let is_send = action.is_send();
    match Box::pin(attempt(run, vec![action], Some(departure))).await {
        Err(Stop::Failed(reason)) if is_send && run.in_hand.is_none() && reason != Reason::StepLimit => {
            Err(run.checks.withhold(reason).into())
        }
        outcome => outcome,
    }
}
