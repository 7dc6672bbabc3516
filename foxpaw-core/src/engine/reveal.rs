//! Opens what may bring up a field or an action that is not showing. No way is tried twice.

use alloc::collections::BTreeSet;

use super::act::act;
use super::{Action, Done, IsHere, Made, Run};
use crate::page::{APPEAR_MS, Control, Op, Role};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Missing, dismissal, goes_on, is_menu, ways, whole_row};
use crate::words::hash;

/// How many controls may be pressed for one thing that is missing.
const MOST_WAYS: usize = 10;

#[derive(Default)]
pub struct Reveal {
    tried: BTreeSet<u32>,
    /// The page that it began on, if that has other ways to try.
    home: Option<String>,
    has_opened_menu: bool,
}

impl Reveal {
    /// Takes the next way, and says whether there was one.
    pub async fn next(&mut self, run: &mut Run, missing: &Missing, part: &str) -> Done<bool> {
        let page = run.page();
        let focus = run.focus.as_ref().filter(|focus| focus.is_strict || !missing.is_action);
        let key = |way: &Control| {
            let address = way.address().and_then(|href| page.resolve(way.frame_id, href));
            hash(&address.unwrap_or_else(|| format!("{} {} {:?}", page.url, way.label, (way.region, way.cell))))
        };
        let action = |way: &Control| {
            let warrants =
                [Warrant::Look, Warrant::Opener].into_iter().chain(goes_on(&way.label).then_some(Warrant::Onward));
            let action =
                warrants.map(|warrant| Action::click(way, warrant).serving(part)).find(|action| run.allows(action));
            action.filter(|_| !self.tried.contains(&key(way)) && self.tried.len() < MOST_WAYS)
        };
        let row = focus.and_then(|focus| whole_row(&page, focus.row(&page)?)).filter(|_| !missing.is_filling);
        let mut open = ways(&page, missing, focus).into_iter().chain(&row).filter_map(action);
        let (first, has_others) = (open.next(), open.next().is_some());
        let is_in_menu = first.as_ref().is_some_and(|way| way.intent.control.role == Role::Menuitem);
        let menu = page.controls.iter().find(|control| control.role == Role::Menuitem && control.dialog);
        // A modal banner hides the page behind it from the snapshot.
        let is_free = !missing.is_filling
            && focus.is_none()
            && !run.draft.creates
            && run.log.history.is_empty() == self.tried.is_empty();
        let banner = || dismissal(&page, |way| !self.tried.contains(&key(way)), true).filter(|_| is_free);
        let way = first
            .or_else(|| banner().map(|way| Action::held(way, Warrant::Banner)))
            .filter(|_| !run.is_dry() || focus.is_some());
        if let Some(item) = menu.filter(|_| core::mem::take(&mut self.has_opened_menu) && !is_in_menu) {
            return act(run, Action::with(item, Op::Key, "Escape", Warrant::Look)).await.map(|_| true);
        }
        let Some(way) = way else { return Ok(false) };
        let control = way.intent.control.clone();
        run.log.allow(2);
        if act(run, way).await? != Made::Again {
            self.tried.insert(key(&control));
            self.has_opened_menu = is_menu(&control);
            self.home = self.home.take().or((has_others && control.address().is_some()).then(|| page.url.clone()));
        }
        Ok(true)
    }

    /// From a dead end, goes back to the page that had other ways. Says whether there was one.
    pub async fn go_back(&mut self, run: &mut Run) -> Done<bool> {
        match self.home.take().filter(|home| *home != run.browser.page.url) {
            Some(home) => run.go(&home).await,
            None => Ok(false),
        }
    }
}

/// Takes each way until what is missing shows, and says whether it does.
pub async fn reveal(run: &mut Run, missing: &Missing, part: &str, is_here: IsHere<'_>) -> Done<bool> {
    let mut ways = Reveal::default();
    loop {
        run.browser.loaded().await?;
        if is_here(run.scene())? {
            return Ok(true);
        }
        let has_moved = run.browser.calm(APPEAR_MS / 2.0).await?
            || ways.next(run, missing, part).await?
            || run.browser.calm(APPEAR_MS).await?
            || (!missing.is_filling && ways.go_back(run).await?);
        if !has_moved {
            return Ok(false);
        }
    }
}
