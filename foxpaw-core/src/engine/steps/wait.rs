//! Waits until the page shows a condition.

use super::expect::{finding, judge};
use crate::engine::{Done, Left, Run, Stop};
use crate::page::APPEAR_MS;
use crate::plan::{Claim, Condition, Wait};
use crate::policy::address_acts;
use crate::prelude::*;
use crate::resolve::Hands;

/// A page is loaded again after this long at first, and later after a quarter of the time waited, up to the most.
const RELOAD_MS: (f64, f64) = (1000.0, 15_000.0);

/// Lets some time pass, unless it is up.
async fn linger(run: &mut Run, Wait { seconds, reloads }: Wait, began: f64) -> Done<bool> {
    let left = |run: &Run| f64::from(seconds) * 1000.0 - (run.browser.now - began);
    let (page, is_due) = (run.page(), left(run) > 0.0 && run.terms.hands == Hands::Browser);
    // Loading it again would lose what has been typed.
    let reloads = reloads && run.draft.is_empty() && !address_acts(&page.url);
    let ms = if reloads { ((run.browser.now - began) / 4.0).clamp(RELOAD_MS.0, RELOAD_MS.1) } else { 1.0 };
    let end = run.browser.now + ms.min(left(run));
    while is_due && run.browser.now < end && run.browser.pause(APPEAR_MS).await? {}
    if is_due && reloads {
        run.go(&page.url).await?;
    }
    Ok(is_due)
}

/// Waits on the page that the last press has left, whose answer this may be. What comes is added to what that `said`.
pub async fn in_hand(run: &mut Run, condition: &Condition, began: f64, left: &mut Left) -> Done {
    let (before, wait) = (run.page(), condition.wait.ok_or(Stop::Ended)?);
    // A page that has made a request by itself may yet show what came of that.
    let is_live = before.is_scripted() || !run.browser.seen.activity.requests.is_empty();
    let old: HashSet<&str> = before.lines().collect();
    let holds = |run: &Run, claim: &Claim| finding(run, claim).is_some_and(|(is_so, _)| is_so);
    let is_elsewhere = |run: &Run, claim: &Claim| claim.row.is_some() && finding(run, claim).is_none();
    while !condition.claims.iter().all(|claim| holds(run, claim) || is_elsewhere(run, claim)) {
        let seen = core::mem::take(&mut run.browser.seen);
        let goes_on = linger(run, Wait { reloads: wait.reloads || !is_live, ..wait }, began).await;
        run.browser.seen = seen;
        if !goes_on? {
            break;
        }
    }
    left.said.extend(run.page().lines().filter(|line| !old.contains(line)).map(String::from));
    Ok(())
}

pub async fn wait(run: &mut Run, condition: &Condition, began: f64, check: usize) -> Done {
    let wait = condition.wait.ok_or(Stop::Ended)?;
    loop {
        let why = match judge(run, condition).await {
            Ok((true, shown)) => {
                run.checks.prove(check, shown);
                return Ok(());
            }
            Ok((false, shown)) => Reason::NotSo(shown),
            Err(Stop::Failed(why @ (Reason::Undecided(_) | Reason::NotFound(..)))) => why,
            Err(stop) => return Err(stop),
        };
        if !linger(run, Wait { reloads: wait.reloads || !run.page().is_scripted(), ..wait }, began).await? {
            return Err(Reason::Waited(wait.seconds, why.into()).into());
        }
    }
}
