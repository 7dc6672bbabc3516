//! Rests the pointer on something, or presses a key that only moves.

use super::find::find;
use crate::engine::{Action, Done, Made, Run, act};
use crate::page::{APPEAR_MS, Control, Op, Role};
use crate::plan::{Row, Sort, Target};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Scene, named, record, tied};

/// A control of any kind, or a record as a whole.
fn locate(scene: Scene, target: &Target) -> Result<Option<Control>, Reason> {
    let page = scene.page;
    let row = |at: Option<usize>| {
        at.map(|at| Control { label: page.regions[at].title().into(), ..page.regions[at].as_link() })
    };
    if target.name.is_empty() && target.sort.is_none() && tied(page, target).is_none() {
        return Ok(row(scene.focus.and_then(|focus| focus.row(page))));
    }
    let pool = if target.row.is_some() { scene.pool() } else { page.all() };
    let sorts = target
        .sort
        .map_or(vec![None, Some(Sort::TextField), Some(Sort::Dropdown), Some(Sort::Slider)], |own| vec![Some(own)]);
    let mut found = sorts.into_iter().map(|sort| named(page, &pool, &Target { sort, ..target.clone() }));
    match found.find(|own| !matches!(own, Ok(None))) {
        Some(own) => Ok(own?.cloned()),
        None => Ok(row(record::one(page, &Row::named(&target.name), scene.terms.calendar)?)),
    }
}

/// What a key or the pointer is aimed at. With no target, that is the field last filled in or what has the focus, and
/// else the page as a whole.
pub async fn aim(run: &mut Run, target: &Target, check: usize) -> Done<Control> {
    let page = run.browser.loaded().await?;
    if target.is_empty() {
        let focused = page.controls.iter().find(|own| own.focused);
        let whole = Control { role: Role::Button, id: "0:0".into(), ..Control::default() };
        return Ok(focused.or(run.draft.unsent(&page).last().copied()).cloned().unwrap_or(whole));
    } else if let Some(row) = target.row.as_ref().filter(|_| tied(&page, target).is_none()) {
        find(run, row, usize::MAX).await?;
    }
    loop {
        if let Some(control) = locate(run.scene(), target)? {
            return Ok(control);
        } else if !run.browser.calm(APPEAR_MS).await? {
            run.checks.miss(check);
            return Err(Reason::NoControl.into());
        }
    }
}

pub async fn touch(run: &mut Run, target: &Target, key: Option<&str>, check: usize) -> Done {
    loop {
        let control = aim(run, target, check).await?;
        let action = match key {
            None => Action::hover(&control),
            Some("Escape") => Action::escape(&control),
            Some(key) => Action::with(&control, Op::Key, key, Warrant::Edit),
        };
        match act(run, action.serving(&run.checks.part(check))).await? {
            Made::Again => {}
            Made::Refused(reason) => return Err(reason.into()),
            _ => break,
        }
    }
    run.checks.prove(check, "it was done");
    Ok(())
}
