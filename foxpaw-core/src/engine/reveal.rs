//! Opens what may bring up a field or an action that is not showing. No way is tried twice.

use super::{Action, Done, IsHere, Made, Run, act, putting_away};
use crate::page::{APPEAR_MS, Control, Role};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Missing, Scene, goes_on, is_menu, is_section, notice, ways, whole_row};

/// How many controls may be pressed for one thing that is missing.
const MOST_WAYS: usize = 10;

#[derive(Default)]
pub struct Reveal {
    tried: BTreeSet<u32>,
    /// The page that it began on, if that has other ways to try.
    home: Option<String>,
    has_opened_menu: bool,
    has_hovered: bool,
    /// The last way that it took, which stays on the page.
    pub last: Option<Control>,
}

impl Reveal {
    /// Takes the next way, and says whether there was one.
    pub async fn next(&mut self, run: &mut Run, missing: &Missing, part: &str) -> Done<bool> {
        let page = run.page();
        let focus = run.focus.as_ref().filter(|focus| focus.is_strict || !missing.is_action);
        let place = |way: &Control| format!("{} {} {:?}", page.url, way.label, (way.region, way.cell));
        let key = |way: &Control| hash(&page.address_of(way).unwrap_or_else(|| place(way)));
        let action = |way: &Control| {
            let warrants =
                [Warrant::Look, Warrant::Opener].into_iter().chain(goes_on(&way.label).then_some(Warrant::Onward));
            run.click(way, warrants, part).filter(|_| !self.tried.contains(&key(way)) && self.tried.len() < MOST_WAYS)
        };
        // A row may show its actions only under the pointer.
        let listed = focus.and_then(|focus| focus.row(&page)).filter(|_| !run.is_dry() && !missing.is_filling);
        let has_way =
            || ways(&page, missing, focus).iter().any(|way| !missing.is_action && page.record_of(way) == listed);
        if let Some(at) = listed.filter(|_| !core::mem::replace(&mut self.has_hovered, true) && !has_way()) {
            run.log.allow(1);
            return act(run, Action::hover(&page.regions[at].as_link())).await.map(|_| true);
        }
        let row = focus.and_then(|focus| whole_row(&page, focus.row(&page)?)).filter(|_| !missing.is_filling);
        let mut open = ways(&page, missing, focus).into_iter().chain(&row).filter_map(action);
        let (first, has_others) = (open.next(), open.next().is_some());
        let is_in_menu = first.as_ref().is_some_and(|way| way.intent.control.role == Role::Menuitem);
        let menu = page.controls.iter().find(|control| control.role == Role::Menuitem && control.dialog);
        // A modal banner hides the page behind it from the snapshot.
        let is_idle = !missing.is_filling && focus.is_none() && !run.draft.creates;
        let is_free = is_idle && run.log.history.is_empty() == self.tried.is_empty();
        let is_hidden = self.last.is_none() && page.controls.iter().all(|own| own.dialog) && !notice(&page).is_empty();
        let banner = || putting_away(&page, &|way| !self.tried.contains(&key(way))).filter(|_| is_free || is_hidden);
        let way = first.or_else(banner);
        if let Some(item) = menu.filter(|_| core::mem::take(&mut self.has_opened_menu) && !is_in_menu) {
            return act(run, Action::escape(item)).await.map(|_| true);
        }
        let Some(way) = way.filter(|_| !run.is_dry() || focus.is_some()) else { return Ok(false) };
        let control = way.intent.control.clone();
        run.log.allow(2);
        let is_way = way.intent.warrant != Warrant::Banner && way.intent.is_press();
        if act(run, way).await? != Made::Again {
            self.tried.insert(key(&control));
            self.has_opened_menu = is_menu(&control);
            self.last = Some(control.clone()).filter(|_| is_way);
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

/// The same for a control that is no record's own. Every tab, section and menu is looked into, as two may each have one.
pub async fn reveal_one(
    run: &mut Run,
    missing: &Missing,
    name: &str,
    found: &dyn Fn(Scene) -> Result<Option<String>, Reason>,
) -> Done<bool> {
    let (mut ways, mut hits, start) =
        (Reveal::default(), Vec::<(String, Option<Control>)>::new(), run.page().url.clone());
    loop {
        let page = run.browser.loaded().await?;
        while run.browser.calm(APPEAR_MS / 4.0).await? {}
        let is_new = |id: &String| hits.iter().all(|(known, _)| known != id);
        hits.extend(found(run.scene())?.filter(is_new).map(|id| (id, ways.last.clone())));
        let is_within = ways.last.as_ref().is_some_and(|way| is_menu(way) || is_section(way))
            && page.url.split(['#', '?']).next() == start.split(['#', '?']).next();
        // To leave the page in search of a second would lose the first.
        let missing = &Missing { is_filling: missing.is_filling || !hits.is_empty(), ..missing.clone() };
        if hits.len() > 1 {
            let places = hits.iter().filter_map(|(_, way)| Some(format!("{name} under {}", way.as_ref()?.title())));
            return Err(Reason::Several(name.into(), places.collect()).into());
        } else if (!hits.is_empty() && !is_within) || !ways.next(run, missing, name).await? {
            break;
        }
    }
    let way = hits.pop().and_then(|(_, way)| way).and_then(|way| run.page().control(&way.id).cloned());
    if let Some(way) = way.filter(|_| matches!(found(run.scene()), Ok(None))) {
        run.log.allow(1);
        act(run, Action::click(&way, Warrant::Look).serving(name)).await?;
        while found(run.scene())?.is_none() && run.browser.wait(APPEAR_MS).await? {}
    }
    Ok(found(run.scene())?.is_some())
}
