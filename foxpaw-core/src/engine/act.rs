//! Makes an action: through the gate, its approval and the ledger, and then on the page.
//!
//! It is made again only where the page shows that it did nothing: the page had changed under it, something lay over
//! it, or it brought up a question, which is first declined and read.

use super::edit::edit_of;
use super::{
    ActEffect, Action, Batch, Done, Effect, Fetch, InHand, Observed, Reply, Run, Stop, file_link_of, link_of,
    only_reads,
};
use crate::page::{ActResult, Control, Op, Question, Refusal, Seen, Snapshot};
use crate::policy::{Asked, Leeway, Targeted, Visit, Warrant, asks_more};
use crate::prelude::*;
use crate::proof::{Departure, Weight};
use crate::resolve::{Hands, Placement, days, dismissal, listed_row, notice};

/// How many questions in a row one action may agree to.
pub const MOST_QUESTIONS: usize = 3;

#[derive(PartialEq)]
pub enum Made {
    Done,
    /// Nothing was done, and the step must decide again on the page as it now is.
    Again,
    /// The form has not been sent, as its script has yet to come.
    Early,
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
    let serves = |own: &&mut Placement| result.ok && (own.control_id == control.id || action.effect == ActEffect::Done);
    if let Some(placement) = placement.filter(serves) {
        placement.tries = placement.tries.saturating_add(1);
        let is_of_form = control.is_field() || control.form.is_some() || draft.form.is_none();
        if action.intent.warrant == Warrant::Edit && is_of_form {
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

/// Does the actions of one round trip, or loads `link` in their place. It gives a result for each that was made.
pub async fn perform(run: &mut Run, actions: &[Action], permits: Vec<Targeted>, link: Option<Visit>) -> Done<Observed> {
    let (page, Some(first)) = (run.page(), actions.first()) else { return Ok(Default::default()) };
    let (frame_id, logged) = (first.intent.control.frame_id, run.log.history.len());
    (run.browser.seen, run.browser.frame_id) = (Seen::default(), frame_id);
    let key = page.frame(frame_id).map(|frame| frame.key.clone()).unwrap_or_default();
    let effect = link.map_or(Effect::Perform(Batch { frame_id, key, actions: permits }), Effect::Go);
    let observed = run.browser.observe(effect).await?;
    observed.instead.iter().for_each(|(action, result)| note(run, action, result, &page));
    let mut results: Vec<ActResult> =
        actions.iter().zip(&observed.results).map(|(action, result)| action.judged(result)).collect();
    if results.is_empty() && observed.instead.is_empty() {
        // A press that got no answer may well have landed, so it is never repeated: the page will tell.
        let is_press = first.intent.is_press() && first.placement.is_none() && first.intent.warrant != Warrant::Caller;
        let replaced = ActResult::refused(Refusal::Navigated, "the page was replaced");
        results.push(if is_press { ActResult::done() } else { replaced });
    }
    actions.iter().zip(&results).for_each(|(action, result)| note(run, action, result, &page));
    let steps = run.approvals.reports.then(|| Effect::Steps(run.log.history[logged..].to_vec()));
    match if let Some(steps) = steps { run.browser.world.ask(steps).await } else { Reply::Done } {
        reply @ (Reply::Aborted | Reply::Failed(_)) => Err(reply.into()),
        _ => Ok(Observed { results, ..observed }),
    }
}

enum Leave {
    /// It may be made, or this address loaded in its place.
    Given(Option<Visit>),
    /// The page has changed meanwhile.
    Changed,
}

/// Puts an action to the caller and the supervisor.
async fn clear(run: &mut Run, actions: &[Action], is_repeat: bool) -> Done<Leave> {
    let (page, first) = (run.page(), &actions[0]);
    // A press that is made again, to answer its own question, has been approved.
    if !is_repeat {
        // Under a supervisor, a search needs no approval.
        let is_supervised = run.browser.supervision.is_some() && first.intent.warrant != Warrant::Edit;
        let reads = is_supervised && only_reads(run, first);
        let mut approvals = core::mem::take(&mut run.approvals);
        let answer = approvals.ask(run.scene(), first, reads, &run.browser).await;
        run.approvals = approvals;
        answer?;
    }
    let visit = first.intent.control.address().filter(|_| first.visits).map(|own| run.gate.admit_visit(&page, own));
    let given = Ok(Leave::Given(visit.transpose()?));
    let Some(mut supervision) = run.browser.supervision.take() else { return given };
    let attempt = supervision.attempt(run, actions);
    run.browser.supervision = Some(supervision);
    let Some(mut attempt) = attempt else { return given };
    attempt.approved = run.approvals.is_approved;
    match run.browser.world.ask(Effect::Attempt(attempt)).await {
        Reply::Approved(true) => given,
        Reply::Approved(false) => Err(Reason::Unapproved(first.intent.control.title().into()).into()),
        Reply::Follow => Ok(Leave::Given(link_of(&run.gate, &page, first))),
        Reply::Changed => Ok(Leave::Changed),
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

/// Each action's result once the page has settled, and the file of one that downloads.
type Results = (Vec<ActResult>, Made);

async fn carry_out(run: &mut Run, actions: &[Action], permits: Vec<Targeted>, link: Option<Visit>) -> Done<Results> {
    if !actions[0].downloads {
        let Observed { results, page, .. } = perform(run, actions, permits, link).await?;
        return run.browser.await_work(page).await.map(|()| (results, Made::Done));
    }
    // A link's file is fetched by its address, and the page stays as it is.
    if let Some(link) = file_link_of(&run.gate, &run.browser.page, &actions[0]) {
        run.browser.seen = Seen::default();
        note(run, &actions[0], &ActResult::done(), &run.page());
        return Ok((vec![ActResult::done()], Made::Saved(save(run, Fetch::Link(link)).await?)));
    }
    let mut file = save(run, Fetch::Expect).await?;
    let results = perform(run, actions, permits, None).await?.results;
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
    let (button, limits) = (&intent.control.label, &run.terms.limits);
    let asked = Asked { button, words: &words, record: &intent.record, limits, consent: &intent.consent };
    match () {
        () if run.has_posted() => Err(Reason::AsksMore(shown)),
        () if question.prompts => Err(Reason::Prompts(shown)),
        () if asks_more(&question.text, &asked) || agreed >= MOST_QUESTIONS => Err(Reason::AsksMore(shown)),
        () => Ok(()),
    }
}

/// What closes the dialog on top: its own button, or for a notice that has none, Escape.
pub fn putting_away(page: &Snapshot, is_untried: &dyn Fn(&Control) -> bool) -> Option<Action> {
    let escape = || notice(page).first().copied().filter(|own| is_untried(own)).map(Action::escape);
    dismissal(page, is_untried, true).map(|way| Action::held(way, Warrant::Banner)).or_else(escape)
}

/// What closes an open list or calendar, or declines a banner, that may be lying over `covered`.
fn clearing(page: &Snapshot, covered: &Control, run: &Run) -> Option<Action> {
    let is_untried = |control: &Control| !run.log.cleared.contains(&page.key_of(control));
    let is_open = |control: &&Control| {
        let is_dated = || {
            control.is_date() || run.draft.placements.iter().any(|own| own.control_id == control.id && own.holds_date())
        };
        let has_calendar = || is_dated() && !days(page, run.terms.calendar.today).is_empty();
        let is_ours = run.draft.placements.iter().any(|own| own.control_id == control.id && own.tries > 0);
        is_ours && control.id != covered.id && is_untried(control) && (control.expanded == Some(true) || has_calendar())
    };
    // A form's own dialog is not closed to get at that form.
    let is_apart = |way: &Control| is_untried(way) && (!covered.dialog || way.region != covered.region);
    let banner = || Some(Action::held(dismissal(page, is_apart, false)?, Warrant::Banner));
    page.controls.iter().rfind(is_open).map(Action::escape).or_else(banner).or_else(|| putting_away(page, &is_apart))
}

/// Whether a list may post its form, to have the site draw that again. The site can tell that from a send only if a
/// send names its button. Even so it is allowed only in a form that the plan is going to send.
pub fn posts_back(run: &Run, action: &Action) -> bool {
    let (list, page) = (&action.intent.control, &*run.browser.page);
    let is_named = |own: &Control| {
        (own.submit && !own.name.is_empty()) || own.href.as_ref().is_some_and(|it| it.contains("PostBack"))
    };
    let is_first = action.intent.request.op == Op::Select && !run.log.cleared.contains(&list.name);
    is_first && run.approvals.sends_later && !run.terms.limits.holds && page.form(list).any(is_named)
}

fn enter(run: &mut Run, action: &Action, departure: &Departure) {
    let (page, control) = (run.page(), &action.intent.control);
    let record =
        run.focus.as_ref().map(|focus| focus.title.as_str()).or(listed_row(&page, control).map(|row| row.title()));
    let label =
        if action.intent.request.op == Op::Enter && !control.is_pressable() { "Enter" } else { control.title() };
    let (entry, edit) = (run.ledger.writes().count(), edit_of(run.scene(), action, &run.browser.secrets));
    run.edits.retain(|(at, _)| *at < entry);
    run.edits.extend(edit.map(|own| (entry, own)));
    run.ledger.open(run.log.history.len() + 1, label, record, &page.url, Weight::Main);
    run.in_hand = Some(if action.is_send() { InHand::Sent } else { InHand::Pressed }(departure.clone()));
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
        if let Some(vetting) = &run.vetting {
            for action in &actions {
                match vetting.vet(run, action, from.is_some()).await {
                    // A search can go on without its box.
                    Err(Stop::Failed(reason)) if action.intent.warrant == Warrant::Look => {
                        return Ok(Made::Refused(reason));
                    }
                    outcome => outcome?,
                }
            }
        }
        let (Leave::Given(link), logged) = (clear(run, &actions, !agreed.is_empty()).await?, run.log.history.len())
        else {
            (run.approvals.is_unused, run.log.stale) = (run.approvals.is_approved, run.log.stale + 1);
            return run.browser.read(None).await.map(|()| Made::Again);
        };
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
        let (control, warrant, has_posted) = (action.intent.control.clone(), action.intent.warrant, run.has_posted());
        let question = run.browser.seen.questions.iter().find(|own| !own.answered).cloned();
        let question = question.filter(|_| !matches!(warrant, Warrant::Look | Warrant::Banner | Warrant::Opener));
        // A box that would not stay ticked was clicked all the same.
        let was_made = result.ok || results.len() > 1 || result.reason == Some(Refusal::Unsupported);
        if (question.is_some() && !has_posted) || !was_made {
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
        let (is_entered, key) = (run.in_hand.is_some(), page.key_of(&control));
        let is_gone = page.control(&control.id).is_none();
        match result.reason {
            Some(Refusal::Stale | Refusal::Navigated) if !is_entered => return Ok(Made::Again),
            // A control that a re-render has replaced is looked for again.
            Some(Refusal::Gone) if !is_entered && run.log.refused.insert(key) && is_gone => return Ok(Made::Again),
            Some(Refusal::Covered | Refusal::Hidden)
                if (result.reason == Some(Refusal::Covered) || !notice(&page).is_empty())
                    && let Some(clearing) = clearing(&page, &control, run) =>
            {
                run.log.cleared.push(page.key_of(&clearing.intent.control));
                return Box::pin(attempt(run, vec![clearing], None)).await.map(|_| Made::Again);
            }
            Some(Refusal::Submit) if action.intent.leeway == Some(Leeway::AwaitsScript) && !is_entered => {
                run.log.refusals.pop();
                run.approvals.is_unused = run.approvals.is_approved;
                return Ok(Made::Early);
            }
            Some(Refusal::Submit) if warrant == Warrant::Edit && posts_back(run, &action) => {
                run.log.refusals.pop();
                run.log.cleared.push(control.name.clone());
                let Some(now) = page.control(&control.id) else { return Ok(Made::Again) };
                (action.intent.control, action.intent.warrant) = (now.clone(), Warrant::Onward);
                action.intent.leeway = Some(Leeway::Posts);
                actions = vec![action];
                continue;
            }
            _ => {}
        }
        if has_posted && !is_entered && !matches!(warrant, Warrant::Look | Warrant::Caller) {
            let is_aside = matches!(warrant, Warrant::Banner | Warrant::Onward);
            let weight = if is_aside { Weight::Aside } else { Weight::Incidental };
            run.ledger.open(run.log.history.len(), control.title(), None, &before.url, weight);
        }
        if result.ok {
            return Ok(if is_entered { made } else { run.may_go_on().map(|()| made)? });
        }
        run.log.refused.insert(page.key_of(&control));
        let detail = run.log.refusals.last().and_then(|refusal| refusal.detail.clone());
        let kind = || format!("{:?}", result.reason.unwrap_or(Refusal::Unsupported)).to_lowercase();
        let reason = Reason::Refused(control.title().into(), detail.unwrap_or_else(kind));
        if run.in_hand.take().is_some() && !has_posted {
            run.ledger.turn_down();
        }
        let placement = action.placement.and_then(|at| run.draft.placements.get_mut(at));
        placement.into_iter().for_each(|own| own.lose(reason.clone()));
        let is_fatal = action.is_write() && action.placement.is_none();
        return if is_fatal { Err(reason.into()) } else { Ok(Made::Refused(reason)) };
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
