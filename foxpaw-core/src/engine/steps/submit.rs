//! Sends what has been filled in: never while a part of the goal is unmet, and never twice.

use super::sent::Sent;
use super::set::fill;
use crate::engine::{ActEffect, Action, Done, Left, Made, Run, Stop, Tried, work_for, write};
use crate::page::{APPEAR_MS, ActRequest, Control, Op, SILENCE_MS, is_captcha_field, wall};
use crate::policy::{Leeway, Warrant, is_filter};
use crate::prelude::*;
use crate::proof::{Change, review};
use crate::resolve::{Hands, Placement, Want, for_action, goes_on, selection};

/// Why a part of the draft stands in the way of a press of `button`, if one does.
pub fn unmet(run: &Run, button: &Control) -> Option<Reason> {
    let (page, draft) = (&*run.browser.page, &run.draft);
    let (missing, is_sensitive) = (draft.missing(), draft.is_sensitive(page));
    let Some(first) = missing.first().filter(|_| draft.failure().is_none()) else { return draft.failure() };
    // Signing in first is what the goal says, where the missing parts come after that.
    let comes_first = draft.placements.iter().flat_map(|own| &own.parts).all(|at| at < first);
    let has_sign_in = draft.tasks().iter().any(|task| SIGN_IN.opens(task));
    let signs_in = comes_first && is_sensitive && run.forms.sent.is_empty() && has_sign_in;
    let may_wait = missing.iter().all(|at| !draft.reasons.contains_key(at))
        && (signs_in || (button.is_pressable() && goes_on(&button.label) && !is_sensitive));
    draft.absence().filter(|_| !may_wait)
}

/// Where the run has ticked rows, the site's own selection must be those and no more.
fn wider_selection(run: &Run, button: &Control) -> Option<Reason> {
    let ticked = selection(&run.browser.page, button).filter(|_| !run.is_dry())?;
    let is_meant =
        |id: &String| run.draft.placements.iter().any(|own| own.control_id == *id && own.want == Want::On(true));
    let meant = Some(ticked.boxes.iter().filter(|id| is_meant(id)).count()).filter(|count| *count > 0)?;
    let other = ticked.boxes.iter().zip(&ticked.names).find(|(id, _)| !is_meant(id));
    let hidden = (ticked.count > meant).then_some(Reason::MoreSelected(ticked.count, meant));
    other.map(|(_, name)| Reason::OthersTicked(name.clone())).or(hidden)
}

/// Why the draft may not go by `sender`, if it may not.
pub fn objection(run: &Run, sender: &Control, is_named: bool) -> Option<Reason> {
    let page = &*run.browser.page;
    let (unsent, is_sensitive) = (run.draft.unsent(page), run.draft.is_sensitive(page));
    let is_named = is_named
        || (sender.is_pressable() && run.draft.tasks().iter().any(|task| has_phrase(task, &fold(&sender.label))));
    let all = || unsent.iter().copied().chain([sender]);
    let is_formless = all().all(|own| own.form.is_none());
    Some(match unmet(run, sender).or_else(|| wider_selection(run, sender)) {
        Some(reason) => reason,
        None if page.pressed_by(sender, Op::Enter).is_some_and(|own| own.disabled) && !run.is_dry() => Reason::Disabled,
        None if all().any(|own| own.first_action.is_some()) => Reason::Redirected,
        None if is_sensitive && !is_named && is_formless => Reason::Formless(sender.label.clone()),
        None => {
            let action =
                sender.action.as_ref().or_else(|| unsent.iter().find_map(|control| control.action.as_ref()))?;
            refuse_destination(page.frame_url(sender.frame_id), action, is_sensitive, &run.terms.allow_hosts)?
        }
    })
}

/// Sends the draft by `action`, and reads the answer. `earlier` is what a page before this one was filled in for.
pub async fn send_by(run: &mut Run, mut action: Action, check: Option<usize>, earlier: Option<&Change>) -> Tried {
    let (page, sender) = (run.page(), &action.intent.control);
    let unsent = run.draft.unsent(&page);
    // A password, a code or a captcha that the goal does not give.
    let is_wall = |c: &Control| is_captcha_field(c) || c.required && (c.secret || c.autofill == "one-time-code");
    let waits = |c: &Control| c.value.is_empty() && is_wall(c) && unsent.iter().any(|own| own.is_beside(c));
    let is_walled = !run.terms.limits.holds && !run.is_dry() && page.controls.iter().any(waits);
    is_walled.then(|| wall(&page)).flatten().map_or(Ok(()), |need| Err(Reason::Needs(need)))?;
    let is_unheard = |own: &Placement| {
        !own.sealed && !own.is_lost && own.locate(&page).is_some_and(|it| !it.disabled && own.is_unheard(it))
    };
    if run.draft.placements.iter().any(is_unheard) {
        return Box::pin(fill(run)).await.map(|()| None);
    }
    match objection(run, sender, action.intent.warrant == Warrant::Asked) {
        // Filling the form is what usually enables its button.
        Some(Reason::Disabled) if run.browser.wait(if page.is_scripted() { SILENCE_MS } else { APPEAR_MS }).await? => {
            return Ok(None);
        }
        Some(reason) => return Err(run.checks.withhold(reason).into()),
        None => {}
    }
    (action.effect, action.part, action.intent.record) = (ActEffect::Send, None, run.record_text());
    let sent = Sent::new(run, &action, check, earlier);
    let (form, control) = (page.form_of(&action.intent.control), &action.intent.control);
    let may_be_early =
        page.is_scripted() && !control.posts && !sent.departure.is_search && run.terms.hands == Hands::Browser;
    if may_be_early
        && !unsent.is_empty()
        && !run.log.cleared.contains(&form)
        && !unsent.iter().all(|own| is_filter(&page, own))
    {
        action.intent.leeway = Some(Leeway::AwaitsScript);
    }
    match write(run, action, &sent.departure).await? {
        Made::Again => Ok(None),
        Made::Early => {
            run.log.cleared.push(form);
            while !run.page().controls.iter().any(|own| own.unheard) && run.browser.wait(SILENCE_MS).await? {}
            Box::pin(fill(run)).await.map(|()| None)
        }
        _ => Box::pin(sent.answer(run, false)).await.map(Some),
    }
}

/// Gives the draft's parts their checks, where nothing is sent.
pub fn close(run: &mut Run) -> Done {
    if run.is_dry() {
        return if run.draft.is_empty() { Ok(()) } else { Err(Stop::Ended) };
    }
    let draft = core::mem::take(&mut run.draft);
    let is_met = draft.missing().is_empty() && draft.failure().is_none();
    let task = match () {
        () if !run.terms.limits.holds => Err(Reason::NotSent),
        () if draft.placements.is_empty() => Err(Reason::NothingFilled),
        () => Ok(String::from("filled in, and not sent, as asked")),
    };
    run.checks.close(draft, &task);
    if is_met { Ok(()) } else { Err(Stop::Ended) }
}

/// With nothing to fill: the button that the task's verb names, or the page's one that sends.
fn finisher(run: &Run, is_asked: bool, is_review: bool) -> Option<&Control> {
    let (page, draft, pool) = (&*run.browser.page, &run.draft, run.scene().pool());
    let by_task = draft.tasks().last().and_then(|task| for_action(page, &pool, task, &page.topic()).ok()?);
    let buttons = pool.iter().copied().filter(|own| if is_review { review::confirms(page, own) } else { own.submit });
    let is_due = draft.missing().is_empty() && (is_review || draft.placements.iter().all(|own| !own.sealed));
    by_task.or(buttons.exactly_one().ok().filter(|_| is_asked)).filter(|_| is_due)
}

/// Goes through a form's pages while values wait for the next, and sends it if `sends`. `None` if it has not.
async fn proceed(run: &mut Run, sends: bool, check: Option<usize>, earlier: Option<Change>) -> Done<Option<Left>> {
    let mut has_refilled = run.is_dry();
    loop {
        // A later step may have changed what was filled in.
        let (page, placed, holds) = (run.page(), run.draft.placements.len(), run.terms.limits.holds);
        (!run.is_dry()).then(|| run.read_draft());
        let is_undone =
            run.draft.placements.len() < placed || (0..placed).any(|at| work_for(&page, &run.draft, at).is_some());
        if is_undone && !core::mem::replace(&mut has_refilled, true) {
            Box::pin(fill(run)).await?;
            continue;
        }
        let (draft, has_missing) = (&run.draft, !run.draft.missing().is_empty());
        if has_missing && draft.unsent(&page).is_empty() {
            let torn = draft.reasons.values().find(|reason| **reason == Reason::TwoForms).cloned();
            wall(&page).filter(|_| !run.is_dry()).map(Reason::Needs).or(torn).map_or(Ok(()), Err)?;
        }
        let has_form = draft.has_form_to_send(&page);
        let sender = if has_form { run.scene().sender() } else { finisher(run, check.is_some(), earlier.is_some()) };
        let leads_on = |sender: &Control| has_missing && sender.is_pressable() && goes_on(&sender.label);
        let Some(sender) = sender.filter(|own| (sends && !holds) || (leads_on(own) && (!own.submit || !holds))) else {
            // A switch that has saved itself needs no send.
            let has_written = run.focus.as_ref().map_or(run.ledger.count() > 0, |own| own.has_written);
            let is_owed = has_form || (check.is_some() && !has_written);
            if sends && !holds && is_owed {
                run.checks.sending = Some(Err(Reason::NotSent));
                return close(run).and(Err(Stop::Ended));
            }
            run.checks.prove(check, "there was nothing left to send");
            return Ok(None);
        };
        let op = if sender.is_pressable() { Op::Click } else { Op::Enter };
        let warrant = if leads_on(sender) { Warrant::Onward } else { Warrant::Send };
        let action = Action::new(sender, ActRequest { hold: holds, ..ActRequest::new(op, None) }, warrant);
        match send_by(run, action, check, earlier.as_ref()).await? {
            Some(left) if !has_missing || run.draft.is_empty() => return Ok(Some(left)),
            _ => {}
        }
    }
}

pub async fn submit(run: &mut Run, check: Option<usize>, earlier: Option<Change>) -> Done<Left> {
    match proceed(run, true, check, earlier).await? {
        Some(left) => Ok(left),
        None => close(run).map(|()| Left::default()),
    }
}

/// Fills a form's later pages, at the end of a plan that does not send it.
pub async fn go_through(run: &mut Run) -> Done {
    proceed(run, false, None, None).await?;
    if run.draft.has_form_to_send(&run.browser.page) && !run.terms.limits.holds { Ok(()) } else { close(run) }
}

/// Gives the draft up, as its page is about to be left. Values that only a send would have saved are not done.
pub async fn leave(run: &mut Run) -> Done {
    let page = run.page();
    if !run.draft.is_empty() {
        proceed(run, false, None, None).await?;
    }
    let is_lost = run.draft.has_form_to_send(&page) && run.draft.unsent(&page).iter().any(|own| !is_filter(&page, own));
    if is_lost && !run.terms.limits.holds {
        let check = run.checks.open("Form sent");
        run.checks.fail(check, Reason::NotSent);
    }
    close(run)
}
