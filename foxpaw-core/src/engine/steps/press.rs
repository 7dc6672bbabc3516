//! Presses the one control that a step names.

use super::bulk;
use super::find::find_place;
use super::pressed::Pressed;
use super::set::fill;
use super::submit::{close, objection, send_by, unmet};
use super::touch::aim;
use crate::engine::{Action, Done, Left, Made, Run, Tried, reveal, reveal_one, write};
use crate::page::{APPEAR_MS, ActRequest, Control, Op, Role, is_titled, wall};
use crate::plan::{Pressing, Row, Target, key_name};
use crate::policy::{Warrant, commits};
use crate::prelude::*;
use crate::proof::{Change, Departure};
use crate::resolve::{
    Focus, Found, Missing, Record, Scene, is_anothers, is_menu, listed_row, named, offer, one_of, record, tied,
};

/// Whether the list of the record in focus offers it for the rows that are ticked.
fn is_offered(scene: Scene, target: &Target) -> bool {
    let focus = scene.focus.filter(|own| own.is_strict && scene.draft.is_empty());
    target.key.is_none() && focus.is_some_and(|focus| offer(scene.page, focus, &target.name).is_some())
}

/// The control of the record in focus comes first. The page's own will do once something has been done to the record.
fn locate<'a>(scene: Scene<'a>, target: &Target, is_answer: bool) -> Found<'a> {
    let (page, all): (_, Vec<&Control>) = (scene.page, scene.page.controls.iter().collect());
    let own = scene.focus.map(|focus| focus.controls(page)).unwrap_or_default();
    let strict = scene.focus.filter(|focus| focus.is_strict);
    let is_first = |focus: &Focus| focus.record.is_some() && !focus.has_written && scene.draft.is_empty() && !is_answer;
    if strict.is_some_and(|focus| target.row.is_some() || is_first(focus)) {
        let is_meant = |control: &&Control| is_menu(control) && content(&target.name).contains(&"menu".into());
        let menu = || one_of(page, own.iter().copied().filter(is_meant).collect(), &target.name);
        return named(page, &own, target)?.map_or_else(menu, |found| Ok(Some(found)));
    }
    let in_focus =
        named(page, &own, target).ok().flatten().filter(|_| strict.is_some() || named(page, &all, target).is_err());
    let others: Vec<&Control> =
        all.into_iter().filter(|control| strict.is_none() || !is_anothers(page, control)).collect();
    // Of several, the one in the form that is being filled is meant.
    let unsent = scene.draft.unsent(page);
    let is_beside = |c: &&Control| c.form.is_some() && unsent.iter().any(|own| own.is_beside(c));
    let beside = others.iter().copied().filter(is_beside).collect_vec();
    let or_beside = |several| named(page, &beside, target)?.map(Some).ok_or(several);
    in_focus.map_or_else(|| named(page, &others, target).or_else(or_beside), |found| Ok(Some(found)))
}

/// Brings up a control that is not showing, or says that nothing fits.
async fn look_further(run: &mut Run, target: &Target, check: usize, is_answer: bool) -> Done {
    let is_here = |scene: Scene| Ok(locate(scene, target, is_answer)?.is_some() || is_offered(scene, target));
    while !is_here(run.scene())? && run.browser.calm(APPEAR_MS / 2.0).await? {}
    let (page, part) = (run.page(), run.checks.part(check));
    let is_filling = !run.draft.unsent(&page).is_empty();
    let missing = Missing { words: content(&target.name), is_action: true, is_filling, ..Missing::default() };
    let is_narrow =
        run.focus.as_ref().is_some_and(|own| own.is_strict) || is_filling || page.controls.iter().all(|own| own.dialog);
    while !is_narrow && !is_here(run.scene())? && run.browser.calm(APPEAR_MS).await? {}
    let found = |scene: Scene| Ok(locate(scene, target, is_answer)?.map(|own| own.id.clone()));
    let is_shown = match () {
        () if is_here(run.scene())? => true,
        () if is_narrow => reveal(run, &missing, &target.name, &is_here).await?,
        () => reveal_one(run, &missing, &target.name, &found).await?,
    };
    if is_shown {
        return Ok(());
    }
    run.checks.miss(check);
    let absent = wall(&run.page()).map_or(Reason::NoControl, Reason::Needs);
    Err(if is_filling { run.checks.withhold(Reason::NothingFits(part)) } else { absent }.into())
}

/// What has been filled in, such as an export's options, goes with it. Only the file itself proves the step.
async fn download(run: &mut Run, action: Action, check: usize) -> Tried {
    objection(run, &action.intent.control, true).map_or(Ok(()), |reason| Err(run.checks.withhold(reason)))?;
    let departure = Departure::new(&run.page(), &action.intent.control, &[]);
    let made = write(run, Action { downloads: true, ..action }, &departure).await?;
    let Made::Saved(file) = made else { return Ok(None) };
    run.in_hand = None;
    match (run.has_posted(), &file) {
        (true, Ok(_)) => run.ledger.note_file(),
        (true, Err(_)) => {}
        (false, _) => run.ledger.withdraw(),
    }
    close(run)?;
    run.checks.prove(check, format!("saved {}", file.map_err(Reason::NoFile)?));
    Ok(Some(Left::default()))
}

async fn attempt(run: &mut Run, step: &Pressing, control: &Control, check: usize, earlier: Option<&Change>) -> Tried {
    let (page, part) = (run.page(), run.checks.part(check));
    if matches!(control.role, Role::Checkbox | Role::Radio) && !step.downloads {
        run.checks.claims.truncate(check);
        run.draft.tick(&page, control, &part, run.checks.next_order());
        return fill(run).await.map(|()| Some(Left::default()));
    }
    let request = ActRequest { hold: run.terms.limits.holds, ..ActRequest::new(Op::Click, step.answer.clone()) };
    let mut action = Action::new(control, request, Warrant::Asked).serving(&part);
    action.intent.record = listed_row(&page, control).map_or_else(|| run.record_text(), |row| row.cells.join(" "));
    (action.intent.words, action.intent.consent) = (step.target.name.clone(), step.consent.clone());
    (!run.is_dry()).then(|| run.read_draft());
    let earlier = earlier.filter(|_| !control.is_called(BACK_OUT) && commits(control));
    let is_button = control.role == Role::Button || (control.role == Role::Link && control.address().is_none());
    let has_values = !run.draft.unsent(&page).is_empty() || earlier.is_some();
    // A bare "Add" opens a form on a page, and sends one in a dialog.
    let ends_dialog = control.dialog
        && control.is_called(STARTS)
        && run.draft.unsent(&page).iter().any(|own| page.are_together(control, own));
    if step.downloads {
        return download(run, action, check).await;
    } else if !run.draft.is_empty()
        && (control.submit || (is_button && (commits(control) || ends_dialog) && has_values))
    {
        return send_by(run, action, Some(check), earlier).await;
    }
    unmet(run, control).map_or(Ok(()), |reason| Err(run.checks.withhold(reason)))?;
    if control.disabled && run.browser.calm(APPEAR_MS).await? {
        return Ok(None);
    } else if control.address().is_some() && !run.is_dry() {
        close(run)?;
    }
    let change = earlier.cloned().unwrap_or_else(|| Change::of_press(run.scene(), control));
    Pressed::make(run, action, change, check).await
}

/// Presses a key that may send or act, as the button that it stands for would be.
async fn press_key(run: &mut Run, step: &Pressing, key: &str, check: usize, earlier: Option<&Change>) -> Tried {
    let control = aim(run, &step.target, check).await?;
    let is_native = control.node > 0 && !control.guard.is_empty();
    if is_native && (key == " " || key == "Enter") && !control.is_field() {
        return attempt(run, &Pressing { key: None, ..step.clone() }, &control, check, earlier).await;
    }
    let button = Control {
        label: key_name(key),
        role: Role::Button,
        submit: false,
        href: None,
        expanded: None,
        popup: String::new(),
        ..control.clone()
    };
    let action = match key {
        "Enter" if is_native && control.tag == "input" => {
            Action::new(&control, ActRequest::new(Op::Enter, None), Warrant::Asked)
        }
        // A record as a whole takes no key, so that goes to the page.
        _ => Action::with(
            &Control { node: if is_native { button.node } else { 0 }, ..button },
            Op::Key,
            key,
            Warrant::Asked,
        ),
    };
    let mut action = action.serving(&run.checks.part(check));
    (action.intent.words, action.intent.record) = (key.into(), run.record_text());
    (!run.is_dry()).then(|| run.read_draft());
    if !run.draft.unsent(&run.page()).is_empty() {
        return send_by(run, action, Some(check), earlier).await;
    }
    unmet(run, &control).map_or(Ok(()), |reason| Err(run.checks.withhold(reason)))?;
    let change = earlier.cloned().unwrap_or_else(|| Change::of_press(run.scene(), &action.intent.control));
    Pressed::make(run, action, change, check).await
}

/// Brings the record of a step's target into focus. What it says that the control is `in` may be a record too.
async fn focus_on(run: &mut Run, step: &Pressing) -> Done<Pressing> {
    let (page, mut step) = (run.browser.loaded().await?, step.clone());
    let is_record = |name: &mut String| {
        let is_listed = !record::find(&page, &Row::named(name), record::Many::One, run.terms.calendar).is_empty();
        is_listed && page.within(&|title| is_titled(title, name)).is_empty()
    };
    if step.target.row.is_none() {
        step.target.row = step.target.within.take_if(is_record).map(|name| Row::named(&name));
    }
    match (&step.target.row, tied(&page, &step.target).and_then(|own| page.record_of(own))) {
        (Some(row), Some(at)) => run.focus = Some(Focus::on(&page, Record::at(&page, at), &row.text())),
        (Some(row), None) => find_place(run, row, usize::MAX).await?,
        _ => {}
    }
    Ok(step)
}

/// `earlier` is the change that waits for this press, after a question or a review.
pub async fn press(run: &mut Run, step: &Pressing, check: usize, earlier: Option<Change>) -> Done<Left> {
    while let Some(key) = &step.key {
        if let Some(left) = press_key(run, step, key, check, earlier.as_ref()).await? {
            return Ok(left);
        }
    }
    let step = &focus_on(run, step).await?;
    let (target, is_answer) = (&step.target, earlier.is_some());
    loop {
        let page = run.browser.loaded().await?;
        let control = locate(run.scene_on(&page), target, is_answer)?.cloned();
        let is_for_ticked =
            |own: &Control| !is_anothers(&page, own) && !own.dialog || has_phrase(&fold(&own.label), "selected");
        let may_be_bulk = control.as_ref().is_none_or(is_for_ticked) && !step.downloads && !is_answer;
        let left = match control {
            _ if may_be_bulk && is_offered(run.scene(), target) => bulk::press(run, step, check).await?,
            Some(control) => attempt(run, step, &control, check, earlier.as_ref()).await?,
            None => look_further(run, target, check, is_answer).await.map(|()| None)?,
        };
        if let Some(left) = left {
            return Ok(left);
        }
    }
}
