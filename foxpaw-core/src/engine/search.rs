//! Searches a site for a record, a section or a form. It only looks, takes the likeliest way first, and takes none twice.

use super::{Action, Done, Made, Run, act, putting_away};
use crate::page::{APPEAR_MS, ActRequest, Control, Op, Role, Snapshot, is_gate, wall};
use crate::plan::Command;
use crate::policy::{Warrant, is_plain_address};
use crate::prelude::*;
use crate::resolve::{Lead, Means, Scene, Search, is_pager, nearest, target_for};

/// How many pages one search may load, search or open. Turning a list's pages has a budget of its own.
const MOST_PAGES: usize = 25;
const MOST_TURNS: usize = 200;
/// After this long, and this many pages, only a lead that names what is sought is still taken. It leaves time for the
/// last page, and the way back.
const GUESSING_MS: f64 = 2000.0;
const LEAST_PAGES: usize = 3;
/// How long a scripted page must have stood still before a weak lead is taken from it.
const CALM_MS: f64 = 250.0;

/// Whether what is sought is on a page.
pub type IsHere<'a> = &'a dyn Fn(Scene) -> Result<bool, Reason>;

/// A way on, which may be a link of an earlier page.
#[derive(Clone)]
struct Later {
    promise: i32,
    key: u32,
    url: Option<String>,
}

#[derive(Default)]
struct Progress {
    tried: BTreeSet<u32>,
    later: Vec<Later>,
    pages: usize,
    turns: usize,
    /// When it began, and whether its time for guesses is over.
    began: f64,
    is_late: bool,
    /// A list of its kind has been seen, so only that list's own ways are left to try.
    has_listed: bool,
    /// The steps that lead to this page, but for searching and paging.
    path: Vec<Command>,
}

pub fn typing(field: &Control, query: &str) -> Action {
    Action::new(field, ActRequest { stay: true, ..ActRequest::new(Op::Type, Some(query.into())) }, Warrant::Look)
}

/// Presses Enter in a search box that has been typed into, where that only searches.
pub async fn enter(run: &mut Run, field: &str) -> Done {
    let enter =
        run.page().control(field).map(|field| Action::new(field, ActRequest::new(Op::Enter, None), Warrant::Look));
    if let Some(enter) = enter.filter(|enter| run.allows(enter)) {
        act(run, enter).await?;
    }
    Ok(())
}

fn action_of(lead: &Lead) -> Option<Action> {
    Some(match &lead.means {
        Means::Press(control) => Action::click(control, Warrant::Look),
        Means::Search(field, query) => typing(field, query),
        Means::Scroll(control) => Action::scroll(control),
        Means::Load => return None,
    })
}

impl Progress {
    /// A modal banner or an open menu hides the page behind it from the snapshot.
    fn uncovering(&mut self, page: &Snapshot, search: &Search) -> Option<Action> {
        (!page.controls.is_empty() && page.controls.iter().all(|own| own.dialog) && search.leads(page).is_empty())
            .then_some(())?;
        let is_untried = |control: &Control| !self.tried.contains(&hash(&page.key_of(control)));
        let item = page.controls.iter().find(|item| item.role == Role::Menuitem && is_untried(item));
        let banner = || putting_away(page, &is_untried);
        let action = item.map(Action::escape).or_else(banner)?;
        self.tried.insert(hash(&page.key_of(&action.intent.control)));
        Some(action)
    }

    /// The least promise that is still worth a page.
    fn floor(&self, search: &Search) -> i32 {
        let knows_kind = !search.kinds.is_empty() && !search.creates;
        match () {
            () if search.keeps_to_list => promise::VIEW + 3,
            () if self.is_late => promise::SCROLL,
            () if self.has_listed && knows_kind => promise::VIEW,
            () => 0,
        }
    }

    /// Whether there is still room for a way.
    fn spend(&mut self, key: u32, promise: i32) -> bool {
        let turns_page = (promise::MORE - 2..=promise::MORE).contains(&promise) || promise == promise::SCROLL;
        let (count, most) = if turns_page { (&mut self.turns, MOST_TURNS) } else { (&mut self.pages, MOST_PAGES) };
        *count += 1;
        self.tried.insert(key);
        *count <= most
    }

    /// Takes the likeliest way that is left, or waits for one. False if there is none.
    async fn go_on(&mut self, run: &mut Run, search: &Search, is_here: IsHere<'_>) -> Done<bool> {
        let page = run.page();
        self.is_late = run.browser.now - self.began > GUESSING_MS && self.pages >= LEAST_PAGES;
        let is_usable = |lead: &Lead| {
            let is_own = lead.url.as_ref().is_none_or(|url| run.gate.admit_visit(&page, url).is_ok());
            let loads = || run.can_load() && lead.url.as_ref().is_some_and(|url| is_plain_address(lead.label, url));
            let is_open = || action_of(lead).map_or_else(loads, |action| run.allows(&action));
            is_own && !self.tried.contains(&lead.key) && is_open()
        };
        let leads: Vec<Lead> = search.leads(&page).into_iter().filter(is_usable).collect();
        let best = leads.iter().rev().max_by_key(|lead| lead.promise).filter(|lead| lead.promise >= self.floor(search));
        let is_paging = |lead: &Lead| self.turns > 0 && matches!(lead.promise, promise::SCROLL | promise::MORE);
        let is_weak = best.is_none_or(|lead| lead.promise < promise::KIND && !is_paging(lead));
        let has_others = best.is_some() || (self.pages > 0 && page.controls.len() > 3);
        if is_weak && run.browser.calm(if has_others { CALM_MS } else { APPEAR_MS }).await? {
            return Ok(true);
        }
        self.has_listed |= search.is_listed_by(&page) && page.records().nth(1).is_some() && self.pages > 0;
        let later = |lead: &Lead| Later { promise: lead.promise, key: lead.key, url: lead.url.clone() };
        for lead in leads.iter().filter(|lead| run.can_load() && lead.url.is_some()) {
            let is_new = self.later.iter().all(|known| known.key != lead.key) && self.later.len() < 300;
            self.later.extend(is_new.then(|| later(lead)));
        }
        self.later.retain(|later| !self.tried.contains(&later.key));
        let earlier =
            self.later.iter().rev().max_by_key(|own| own.promise).filter(|own| own.promise >= self.floor(search));
        let lead = best.filter(|lead| earlier.is_none_or(|later| later.promise <= lead.promise));
        let way = lead.map(later).or(earlier.cloned());
        let Some(Later { key, url, .. }) = way.filter(|own| self.spend(own.key, own.promise)) else { return Ok(false) };
        run.log.allow(2);
        let Some((lead, action)) = lead.and_then(|lead| Some((lead, action_of(lead)?))) else {
            let url = url.unwrap_or_default();
            self.path = vec![Command::Go(url.clone())];
            return run.go(&url).await;
        };
        match (act(run, action).await?, &lead.means) {
            (Made::Again, _) => _ = self.tried.remove(&key),
            (Made::Done, Means::Search(field, _)) if !is_here(run.scene())? => enter(run, &field.id).await?,
            (Made::Done, Means::Press(control)) if !is_pager(&page, control) => {
                self.path.push(Command::Open(target_for(&page, &page.all(), control)));
            }
            _ => {}
        }
        Ok(true)
    }
}

/// The steps that lead to what is sought, or else where it has been looked for.
type Path = Result<Vec<Command>, Reason>;

/// Goes back to where it began if it finds nothing.
pub async fn search(run: &mut Run, search: &Search, name: &str, is_here: IsHere<'_>) -> Done<Path> {
    let (mut progress, home) = (Progress { began: run.browser.now, ..Progress::default() }, run.page().url.clone());
    let (mut looked, mut near) = (Vec::<String>::new(), Vec::new());
    loop {
        let page = run.browser.loaded().await?;
        if is_here(run.scene())? {
            return Ok(Ok(progress.path));
        }
        wall(&page).filter(|_| is_gate(&page) && progress.pages < 2).map_or(Ok(()), |need| Err(Reason::Needs(need)))?;
        progress.tried.insert(hash(&page.url));
        if !looked.iter().any(|own| own == page.caption()) && looked.len() < MOST_PAGES {
            looked.push(page.caption().into());
        }
        near = search.names.first().map(|name| nearest(&page, name, &near)).unwrap_or_default();
        if let Some(action) = progress.uncovering(&page, search) {
            act(run, action).await?;
        } else if !progress.go_on(run, search, is_here).await? {
            if home != page.url {
                run.go(&home).await?;
            }
            return Ok(Err(Reason::NotFound(name.into(), near, looked)));
        }
    }
}
