//! Opens what may bring up a field or an action that is not showing. No way is tried twice.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::desk::Scene;
use super::phase::Turn;
use crate::page::action::Op;
use crate::page::control::{Control, Role};
use crate::policy::gate::Warrant;
use crate::resolve::record::whole_row;
use crate::resolve::way::{Seek, dismissal, is_menu, ways};
use crate::words::text::hash;

/// How many controls may be pressed for one thing that is missing.
const MOST_WAYS: usize = 10;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Reveal {
    tried: BTreeSet<u32>,
    /// The page that it began on, if that has other ways to try.
    home: Option<String>,
    has_opened_menu: bool,
}

impl Reveal {
    /// Gives the next way as an early turn. With none left, it lets the caller go on.
    pub fn next(&mut self, scene: &mut Scene, seek: &Seek, part: &str) -> Result<(), Turn> {
        let page = scene.page;
        let menu = page.controls.iter().find(|control| control.role == Role::Menuitem && control.dialog);
        let key = |way: &Control| {
            let address = way.address().and_then(|href| page.resolve(way.frame_id, href));
            hash(&address.unwrap_or_else(|| format!("{} {} {:?}", page.url, way.label, (way.region, way.cell))))
        };
        let action = |way: &Control| {
            let is_onward = crate::resolve::sender::goes_on(&way.label) || seek.is_shopping;
            let warrants = [Warrant::Look, Warrant::Opener].into_iter().chain(is_onward.then_some(Warrant::Onward));
            let action =
                warrants.map(|warrant| Action::click(way, warrant).serving(part)).find(|action| scene.allows(action));
            action.filter(|_| !self.tried.contains(&key(way)) && self.tried.len() < MOST_WAYS)
        };
        let row = seek.focus.and_then(|focus| whole_row(page, focus.row(page)?)).filter(|_| !seek.is_filling);
        let mut open = ways(page, seek).into_iter().chain(&row).filter_map(action);
        let (first, has_others) = (open.next(), open.next().is_some());
        let is_in_menu = first.as_ref().is_some_and(|way| way.intent.control.role == Role::Menuitem);
        if let Some(item) = menu.filter(|_| core::mem::take(&mut self.has_opened_menu) && !is_in_menu) {
            return Err(Action::with(item, Op::Key, "Escape", Warrant::Look).into());
        }
        // A modal banner hides the page behind it from the snapshot.
        let is_free = !seek.is_filling
            && seek.focus.is_none()
            && scene.desk.draft.creates.is_none()
            && scene.desk.log.history.is_empty() == self.tried.is_empty();
        let banner = || dismissal(page, |way| !self.tried.contains(&key(way)), true).filter(|_| is_free);
        let Some(way) = first
            .or_else(|| banner().map(|way| Action::held(way, Warrant::Banner)))
            .filter(|_| !scene.desk.terms.is_dry || seek.focus.is_some())
        else {
            return Ok(());
        };
        let control = &way.intent.control;
        self.tried.insert(key(control));
        self.has_opened_menu = is_menu(control);
        if has_others && control.address().is_some() && self.home.is_none() {
            self.home = Some(page.url.clone());
        }
        scene.desk.log.allow(2);
        Err(way.into())
    }

    /// From a dead end, goes back to the page that had other ways.
    pub fn go_back(&mut self, scene: &Scene) -> Result<(), Turn> {
        self.home.take().filter(|home| *home != scene.page.url).map_or(Ok(()), |home| Err(Turn::Go(home)))
    }
}
