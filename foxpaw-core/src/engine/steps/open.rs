//! Goes to an address, a section, a record, or the form for a new one.

use super::find::{find, identify};
use super::pressed::Pressed;
use crate::engine::{Action, Done, Left, Made, Run, Stop, Tried, Waiting, act, reveal, search};
use crate::page::{APPEAR_MS, Control, Role, is_gate, problem_of};
use crate::plan::{Row, Target};
use crate::policy::{Warrant, address_acts, is_plain_address, verb_of};
use crate::prelude::*;
use crate::proof::{Aftermath, Change, Departure};
use crate::resolve::{
    Destination, Focus, Missing, Record, Scene, Search, creation, destination, exactly, named, record, stays, tied,
};

/// Looks at the page that a step has led to. `must_change` says that staying on the same one is a failure.
async fn arrive(run: &mut Run, mut departure: Departure, must_change: bool, check: usize) -> Done<Left> {
    while must_change && !departure.has_changed(&run.page()) && departure.new_controls(&run.page()).is_empty() {
        run.browser.wait(APPEAR_MS).await?.then_some(()).ok_or_else(|| Reason::Unchanged(departure.button.clone()))?;
    }
    while run.browser.calm(0.0).await? || (run.page().is_fading() && run.browser.wait(APPEAR_MS).await?) {}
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

async fn follow(run: &mut Run, control: &Control, is_opener: bool, check: usize) -> Tried {
    let (page, part) = (run.page(), run.checks.part(check));
    let is_opener = is_opener || control.role == Role::Link || page.record_of(control).is_some();
    let warrants = [Warrant::Look].into_iter().chain(is_opener.then_some(Warrant::Opener));
    let action = run.click(control, warrants, &part).ok_or_else(|| Reason::Unasked(control.label.clone()))?;
    match act(run, action).await? {
        Made::Again => Ok(None),
        Made::Refused(reason) => Err(reason.into()),
        _ => arrive(run, Departure::new(&page, control, &[]), !page.is_at(control), check).await.map(Some),
    }
}

pub async fn go(run: &mut Run, address: &str, check: usize) -> Done<Left> {
    let (page, link) =
        (run.browser.loaded().await?, Control { role: Role::Link, label: address.into(), ..Control::default() });
    let (url, own) =
        (run.gate.admit_visit(&page, address)?, address.splitn(4, '/').last().filter(|_| address.contains("://")));
    run.gate.prohibition_of(&page, own.unwrap_or(address)).map_or(Ok(()), Err)?;
    run.focus = None;
    // An address that acts is pressed as its link would be: through the gate, its approval and the ledger.
    if let Some(verb) = verb_of(url.url()).filter(|_| run.can_load()) {
        let href = Some(url.url().into());
        let link = Control { label: verb.clone(), action: href.clone(), href, scripted: true, ..link };
        let mut action = Action { visits: true, ..Action::new(&link, Default::default(), Warrant::Asked) };
        action.intent.words = verb;
        loop {
            if let Some(left) = Pressed::make(run, action.clone(), Change::default(), check).await? {
                return Ok(left);
            }
        }
    }
    run.go(address).await?.then_some(()).ok_or(Stop::Failed(Reason::NoControl))?;
    arrive(run, Departure::new(&page, &link, &[]), false, check).await
}

/// Loads the page before this one: the list of the record that has been opened, or else where the last step that moved
/// began. The tab's own history would also hold the pages that were loaded to read a write back.
pub async fn back(run: &mut Run, trail: &mut Vec<String>, check: usize) -> Done<Left> {
    let page = run.page();
    trail.pop();
    let list =
        run.focus.as_ref().and_then(|focus| focus.record.as_ref()?.list.clone()).filter(|list| *list != page.url);
    let address = list.or(trail.last().cloned()).or_else(|| page.frame(0)?.before.clone());
    go(run, &address.filter(|own| !address_acts(own)).ok_or(Reason::NoWayBack)?, check).await
}

/// `None` if the page has changed since it was found.
async fn open_record(run: &mut Run, row: &Row, at: usize, check: usize) -> Tried {
    let record = identify(run, row, at).await?;
    let page = run.page();
    let is_unmoved = page.regions.get(at).is_some_and(|own| own.cells == record.cells);
    let lost = || Reason::NotFound(row.text(), Vec::new(), Vec::new());
    let at = record.locate(&page).or(is_unmoved.then_some(at)).ok_or_else(lost)?;
    let lone = page.controls_in(at).filter(|own| own.is_pressable()).exactly_one().ok();
    let lone = lone.filter(|only| only.role == Role::Link || fold(&only.label) == "edit");
    let (whole, focus) = (record::whole_row(&page, at), Focus::on(&page, record, &row.text()));
    if let Some(way) = record::own_link(&page, at, row.name()).or(whole.as_ref()).or(lone) {
        run.focus = Some(focus.opened());
        return follow(run, way, false, check).await;
    }
    run.checks.prove(check, format!("the record \"{}\"", focus.title));
    run.focus = Some(focus);
    let waiting = Some(Waiting::Doubt(check, Reason::NotOffered("open".into(), Vec::new())));
    Ok(Some(Left { waiting, ..Left::default() }))
}

/// Opens one of a record's own controls, such as its menu.
async fn open_in(run: &mut Run, row: &Row, target: &Target, check: usize) -> Done<Left> {
    find(run, row, usize::MAX).await?;
    let missing = Missing { words: content(&target.name), is_action: true, ..Missing::default() };
    let found = |scene: Scene| Ok(named(scene.page, &scene.pool(), target)?.cloned());
    loop {
        reveal(run, &missing, &target.name, &|scene| Ok(found(scene)?.is_some())).await?;
        let control = found(run.scene())?.ok_or(Reason::NoControl).inspect_err(|_| run.checks.miss(check))?;
        if let Some(left) = follow(run, &control, true, check).await? {
            return Ok(left);
        }
    }
}

pub async fn open(run: &mut Run, target: &Target, check: usize) -> Done<Left> {
    let names_control =
        |row: &&Row| !target.name.is_empty() && row.cells.iter().all(|(_, own)| own.value != target.name);
    if let Some(row) = target.row.as_ref().filter(names_control).filter(|_| tied(&run.page(), target).is_none()) {
        return Box::pin(open_in(run, row, target, check)).await;
    }
    let (row, calendar) = (target.row.clone().unwrap_or_else(|| Row::named(&target.name)), run.terms.calendar);
    loop {
        let is_here = |scene: Scene| Ok(destination::find(scene.page, target, calendar)?.is_some());
        search(run, &Search::for_name(row.name()), &row.text(), &is_here).await??;
        let page = run.page();
        let is_plain = target.is_plain() && !stays(run.scene(), target);
        let row_of = |link: &Control| {
            let at = record::one(&page, &row, calendar).ok()?.filter(|_| is_plain)?;
            record::own_link(&page, at, row.name()).is_some_and(|own| own.id == link.id).then_some(at)
        };
        let left = match destination::find(&page, target, calendar)?.ok_or(Reason::NoControl)? {
            Destination::Record(at) => open_record(run, &row, at, check).await?,
            Destination::Control(own) if let Some(at) = row_of(own) => open_record(run, &row, at, check).await?,
            Destination::Control(own) if own.expanded == Some(true) || (own.role == Role::Tab && own.is_on()) => {
                run.checks.prove(check, own.title());
                Some(Left::default())
            }
            Destination::Control(own) => {
                run.focus = run.focus.take().filter(|_| destination::only_unfolds(own));
                follow(run, own, false, check).await?
            }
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
        let sought = Search { kinds: kinds.clone(), creates: true, ..Search::default() };
        search(run, &sought, &format!("new {kind}"), &is_here).await??;
        let mut from = run.page();
        let opener =
            if creation::is_open(&from, &kinds) { None } else { creation::opener(&from, &from.all(), &kinds)? };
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
