//! Goes to an address, a section, a record, or the form for a new one.

use super::find::identify;
use crate::engine::act::act;
use crate::engine::search::search;
use crate::engine::{Action, Done, Left, Made, Run, Stop, Waiting};
use crate::page::{APPEAR_MS, Control, Role, is_gate, problem_of};
use crate::plan::{Row, Target};
use crate::policy::{Warrant, is_plain_address};
use crate::prelude::*;
use crate::proof::{Aftermath, Departure};
use crate::resolve::{Destination, Focus, Record, Scene, Search, creation, destination, exactly, record, stays};
use crate::words::{Handover, Reason, SIGN_IN, content, fold};

/// Looks at the page that a step has led to. `must_change` says that staying on the same one is a failure.
async fn arrive(run: &mut Run, mut departure: Departure, must_change: bool, check: usize) -> Done<Left> {
    while must_change && !departure.has_changed(&run.page()) && departure.new_controls(&run.page()).is_empty() {
        run.browser.wait(APPEAR_MS).await?.then_some(()).ok_or_else(|| Reason::Unchanged(departure.button.clone()))?;
    }
    while run.browser.calm(0.0).await? {}
    let page = run.page();
    departure.activity = run.browser.seen.activity.clone();
    let has_form = departure.has_left(&page) || departure.new_controls(&page).iter().any(|own| own.is_field());
    let is_walled = departure.has_left(&page) && is_gate(&page) && !SIGN_IN.occur_in(&fold(&departure.button));
    // An opened message may say anything; only its status and its alerts are the page's own word.
    let doubt = match Aftermath::new(&departure, &page, &[], &run.browser.secrets).trouble() {
        Some(why @ Reason::Says(_)) => Some(why).filter(|_| !page.errors.is_empty()),
        Some(Reason::RequestStatus(..) | Reason::Unanswered(_)) if has_form => None,
        other => other.map_or(Ok(None), Err)?,
    };
    problem_of(&page).filter(|own| *own == "error page").map_or(Ok(()), |own| Err(Reason::LedTo(own.into(), None)))?;
    run.checks.prove(check, departure.button);
    let doubt = doubt.or(is_walled.then_some(Reason::Needs(Handover::SignIn)));
    Ok(Left { waiting: doubt.map(|reason| Waiting::Doubt(check, reason)), ..Left::default() })
}

/// `None` if the page had changed, so that nothing was done.
async fn follow(run: &mut Run, control: &Control, is_opener: bool, check: usize) -> Done<Option<Left>> {
    let (page, part) = (run.page(), run.checks.part(check));
    let is_opener = is_opener || control.role == Role::Link || page.record_of(control).is_some();
    let warrants = [Warrant::Look].into_iter().chain(is_opener.then_some(Warrant::Opener));
    let action =
        warrants.map(|warrant| Action::click(control, warrant).serving(&part)).find(|action| run.allows(action));
    let is_here =
        control.address().and_then(|href| page.resolve(control.frame_id, href)).is_some_and(|url| url == page.url);
    match act(run, action.ok_or_else(|| Reason::Unasked(control.label.clone()))?).await? {
        Made::Again => Ok(None),
        Made::Refused(reason) => Err(reason.into()),
        _ => arrive(run, Departure::new(&page, control, &[]), !is_here, check).await.map(Some),
    }
}

pub async fn go(run: &mut Run, address: &str, check: usize) -> Done<Left> {
    let (page, link) =
        (run.browser.loaded().await?, Control { role: Role::Link, label: address.into(), ..Control::default() });
    run.focus = None;
    run.go(address).await?.then_some(()).ok_or(Stop::Failed(Reason::NoControl))?;
    arrive(run, Departure::new(&page, &link, &[]), false, check).await
}

/// `None` if the page has changed since it was found.
async fn open_record(run: &mut Run, row: &Row, at: usize, check: usize) -> Done<Option<Left>> {
    let record = identify(run, row, at).await?;
    let page = run.page();
    let Some(at) =
        record.locate(&page).or((record.cells == page.regions.get(at).map_or(&[][..], |own| &own.cells)).then_some(at))
    else {
        return Err(Reason::NotFound(row.text(), Vec::new(), Vec::new()).into());
    };
    let mut buttons = page.controls_in(at).filter(|own| own.is_pressable());
    let lone = buttons
        .next()
        .filter(|only| buttons.next().is_none() && (only.role == Role::Link || fold(&only.label) == "edit"));
    let (whole, focus) = (record::whole_row(&page, at), Focus::on(&page, record, &row.text()));
    if let Some(way) = record::own_link(&page, at, row.name()).or(whole.as_ref()).or(lone) {
        run.focus = Some(focus.opened());
        return follow(run, way, false, check).await;
    }
    run.checks.prove(check, format!("the record \"{}\"", focus.title));
    run.focus = Some(focus);
    Ok(Some(Left {
        waiting: Some(Waiting::Doubt(check, Reason::NotOffered("open".into(), Vec::new()))),
        ..Left::default()
    }))
}

pub async fn open(run: &mut Run, target: &Target, check: usize) -> Done<Left> {
    let (row, calendar) = (target.row.clone().unwrap_or_else(|| Row::named(&target.name)), run.terms.calendar);
    loop {
        let is_here = |scene: Scene| Ok(destination::find(scene.page, target, calendar)?.is_some());
        search(run, &Search::for_name(row.name()), &row.text(), &is_here).await??;
        let page = run.page();
        let left = match destination::find(&page, target, calendar)?.ok_or(Reason::NoControl)? {
            Destination::Record(at) => open_record(run, &row, at, check).await?,
            Destination::Control(control) => match record::one(&page, &row, calendar) {
                Ok(Some(at))
                    if target.is_plain()
                        && record::own_link(&page, at, row.name()).is_some_and(|own| own.id == control.id)
                        && !stays(run.scene(), target) =>
                {
                    open_record(run, &row, at, check).await?
                }
                _ if control.expanded == Some(true) || (control.role == Role::Tab && control.checked == Some(true)) => {
                    run.checks.prove(check, control.title());
                    Some(Left::default())
                }
                _ => {
                    run.focus = run.focus.take().filter(|_| destination::only_unfolds(control));
                    follow(run, control, false, check).await?
                }
            },
            Destination::Address(url) if is_plain_address(&target.name, &url) => Some(go(run, &url, check).await?),
            Destination::Address(_) => return Err(Reason::Unasked(target.name.clone()).into()),
            Destination::Here => {
                run.focus = Some(Focus::on(&page, Record::of_page(&page, row.name()), &row.text()).opened());
                run.checks.prove(check, page.caption());
                Some(Left::default())
            }
        };
        if let Some(left) = left {
            return Ok(left);
        }
    }
}

pub async fn create(run: &mut Run, kind: &str, check: usize) -> Done<Left> {
    let (kinds, mut left): (Vec<String>, _) = (content(kind), None);
    let is_here = |scene: Scene| {
        Ok(creation::is_open(scene.page, &kinds) || creation::opener(scene.page, &scene.pool(), &kinds)?.is_some())
    };
    run.focus = None;
    while left.is_none() {
        search(
            run,
            &Search { kinds: kinds.clone(), creates: true, ..Search::default() },
            &format!("new {kind}"),
            &is_here,
        )
        .await??;
        let mut from = run.page();
        let opener = if creation::is_open(&from, &kinds) {
            None
        } else {
            creation::opener(&from, &from.controls.iter().collect::<Vec<_>>(), &kinds)?
        };
        let Some(mut opener) = opener.cloned() else {
            run.checks.prove(check, from.caption());
            break;
        };
        // "New" may open a menu of kinds.
        for _ in 0..3 {
            left = follow(run, &opener, true, check).await?;
            let (page, departure) = (run.page(), Departure::new(&from, &opener, &[]));
            let new = departure.new_controls(&page);
            let items: Vec<&Control> = new.iter().copied().filter(|item| item.role == Role::Menuitem).collect();
            let Some(item) = creation::opener(&page, &items, &kinds)?.or(exactly(&page, &items, kind)?) else {
                let has_form = new.iter().any(|own| own.is_field()) && !departure.has_left(&page);
                run.focus = (has_form && left.is_some()).then(|| Focus::on_new(&page, kind, &new));
                break;
            };
            (opener, from) = (item.clone(), run.page());
        }
    }
    run.draft.creates = true;
    Ok(left.unwrap_or_default())
}
