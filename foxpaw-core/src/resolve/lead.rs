//! What on a page may lead to a record or a section, and how likely each is to.

use super::{creation, rows, way};
use crate::page::{Control, RegionKind, Role, Snapshot, Tucked};
use crate::prelude::*;

/// What is being looked for.
#[derive(Clone, Default)]
pub struct Search {
    /// Names to search by, the likeliest first.
    pub names: Vec<String>,
    /// Words for its kind, or for a setting.
    pub kinds: Vec<String>,
    /// It is the form for a new record.
    pub creates: bool,
    /// The list that is showing is to be gone through, though no name is known.
    pub pages: bool,
    /// Only the list that is showing is to be looked through.
    pub keeps_to_list: bool,
    /// It may be a field among the site's settings.
    pub may_be_setting: bool,
}

pub enum Means<'a> {
    Press(&'a Control),
    /// A link that is not showing.
    Load,
    Search(&'a Control, String),
    Scroll(Box<Control>),
}

pub struct Lead<'a> {
    pub promise: i32,
    /// The same for the same way, on any page.
    pub key: u32,
    pub label: &'a str,
    pub url: Option<String>,
    pub means: Means<'a>,
}

impl Search {
    pub fn for_name(name: &str) -> Self {
        Self { names: Vec::from_iter(some(name)), pages: true, ..Self::default() }
    }

    /// Whether the page lists records of its kind, or of any kind if none is known.
    pub fn is_listed_by(&self, page: &Snapshot) -> bool {
        let topic = page.topic();
        let is_of_kind = self.kinds.iter().any(|kind| has_kind(&topic, kind));
        if self.kinds.is_empty() { page.records().next().is_some() } else { is_of_kind }
    }

    fn promise_of(&self, label: &str, href: &str, is_listed: bool) -> Option<i32> {
        let (folded, own) = (fold(label), content(label));
        let named = own.iter().filter(|word| has_kind(&self.kinds, word)).count();
        let is_other = |word: &&String| !has_kind(&self.kinds, word) && !is_number(word) && !is_mild(word);
        let other = own.iter().filter(is_other).filter(|word| *word != "all").count();
        let is_view = !own.is_empty() && own.iter().all(|word| is_number(word) || VIEWS.has(word));
        let is_addressed = || content(&fold_identifier(href)).last().is_some_and(|last| has_kind(&self.kinds, last));
        let starts = own.first().is_some_and(|verb| CREATE.has(verb)) && own.len() > named;
        Some(match () {
            () if self.names.iter().any(|name| fold(name) == folded && !folded.is_empty()) => promise::NAME,
            () if self.creates && creation::rank(label, href, &[], &self.kinds).is_some() => promise::NAME,
            () if starts => return None,
            // Loading the form for a new record may store a draft.
            () if !self.creates && NEW_PAGE.occur_in(&fold(href)) => return None,
            () if named > 0 && other == 0 && is_listed => promise::VIEW + named as i32,
            () if named > 0 && other == 0 => promise::KIND + named as i32,
            () if is_listed && is_view => promise::VIEW,
            () if named > 0 && other <= 2 && !is_listed => promise::KIND_IN_LABEL + named as i32 - other as i32,
            () if self.may_be_setting && OWN_SETTINGS.occur_in(&folded) && own.len() <= 3 => promise::VIEW + 2,
            () if !is_listed && own.len() <= 2 && is_addressed() => promise::KIND_IN_ADDRESS,
            () if self.kinds.is_empty() && PEOPLE.occur_in(&folded) && own.len() <= 2 => promise::HUB + 2,
            () if HUB.occur_in(&folded) && own.len() <= 3 => promise::HUB + i32::from(folded.starts_with("admin")),
            () => return None,
        })
    }

    pub fn leads<'a>(&self, page: &'a Snapshot) -> Vec<Lead<'a>> {
        let is_listed = self.is_listed_by(page);
        let wants_rows = !self.names.is_empty() || self.pages;
        let list = rows::main_list(page, page.rows(), "");
        let last = list.last().and_then(|at| page.regions.get(*at)).map_or(String::new(), |record| record.summary());
        let here = page.url.split(['?', '#']).next().unwrap_or_default();
        let mut leads = Vec::new();
        for control in page.controls.iter().filter(|control| !control.disabled) {
            let label = control.label.as_str();
            if control.is_search() {
                let is_global = page.lies_in_a(control, RegionKind::Navigation);
                let promise =
                    if is_listed && !is_global { promise::LIST_SEARCH } else { promise::SEARCH - i32::from(is_global) };
                // An emptied box brings the whole list back, to be paged through.
                let emptied = (!control.value.is_empty() && wants_rows).then(String::new);
                let queries = self.names.iter().take(2).cloned().chain(emptied);
                leads.extend(queries.zip(0..).map(|(query, at)| Lead {
                    promise: if query.is_empty() { promise::VIEW + 5 } else { promise - 2 * at },
                    key: hash(&format!("{} {label} {query}", if is_global || !is_listed { "" } else { here })),
                    label,
                    url: None,
                    means: Means::Search(control, query),
                }));
            }
            if !control.is_pressable() {
                continue;
            }
            let url = page.address_of(control);
            let pages = wants_rows && !list.is_empty() && rows::is_pager(page, control);
            let is_navigation = page.lies_in_a(control, RegionKind::Navigation);
            let href = control.href.as_deref().unwrap_or_default();
            let more = if is_listed { promise::MORE } else { promise::SEARCH - 2 };
            let promise = match () {
                () if pages => Some(more - 2 * i32::from(is_number(label))),
                () if let Some(own) = self.promise_of(label, href, is_listed) => Some(own),
                () if control.role == Role::Tab && control.checked != Some(true) && is_listed => Some(promise::VIEW),
                () if page.record_of(control).is_some() => None,
                () if self.may_be_setting && page.is_account_menu(control) => Some(promise::HUB + 2),
                () if way::is_menu(control) || (control.unfolds() && is_navigation) => Some(promise::MENU),
                () => (is_navigation && url.is_some()).then_some(promise::NAVIGATION),
            };
            let rows = if pages && !is_number(label) { &last } else { "" };
            let key = hash(&url.clone().unwrap_or_else(|| format!("{here} {label} {rows}")));
            leads.extend(promise.map(|promise| Lead { promise, key, label, url, means: Means::Press(control) }));
        }
        for Tucked { label, href } in &page.tucked {
            let Some((promise, url)) = self.promise_of(label, href, is_listed).zip(page.resolve(0, href)) else {
                continue;
            };
            leads.push(Lead { promise: promise - 1, key: hash(&url), label, url: Some(url), means: Means::Load });
        }
        let may_scroll = wants_rows && is_listed && rows::scrolls(page, &list);
        let means = rows::bottom(page, &list).filter(|_| may_scroll).map(|row| Means::Scroll(row.into()));
        let key = hash(&format!("{here} {last}"));
        leads.extend(means.map(|means| Lead { promise: promise::SCROLL, key, label: "", url: None, means }));
        leads
    }
}
