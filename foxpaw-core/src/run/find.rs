//! Searches a site for a record, a section or a form. It only looks, takes the likeliest way first, and takes none twice.

use crate::plan::prose::clause::{Word, words_of};
use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::desk::{APPEAR_MS, Scene};
use super::phase::{Turn, Turned};
use crate::page::action::{ActRequest, Op};
use crate::page::control::{Control, Role};
use crate::page::wall::{is_gate, wall};
use crate::plan::part::Clause;
use crate::plan::prose::chore::name_and_kind;
use crate::plan::target::{Subject, Target};
use crate::policy::gate::Warrant;
use crate::policy::press::is_plain_address;
use crate::resolve::draft::Draft;
use crate::resolve::focus::Focus;
use crate::resolve::lead::{Lead, Means, Quest, promise};
use crate::resolve::record::{self, Many};
use crate::resolve::way::dismissal;
use crate::resolve::{creation, destination};
use crate::words::reason::Reason;
use crate::words::stem::content;
use crate::words::text::hash;

/// How many pages one search may load, search or open. Turning a list's pages has a budget of its own.
pub const MOST_PAGES: usize = 25;
pub const MOST_TURNS: usize = 200;
/// How long a scripted page must have stood still before a weak lead is taken from it.
const CALM_MS: f64 = 250.0;

#[derive(Clone, Serialize, Deserialize)]
pub enum Sought {
    /// One record, of which these are the readings.
    Records(Vec<Subject>),
    /// A list with rows that fit.
    Rows(Subject),
    /// Something to open.
    Target(Target),
    /// The way to a new record of this kind.
    Form(Vec<String>),
    /// The field for a clause, and the words that name it.
    Field(Clause, Vec<String>),
}

#[derive(Clone, Serialize, Deserialize)]
struct Later {
    promise: i32,
    key: u32,
    url: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Find {
    sought: Sought,
    quest: Quest,
    /// Not finding it is an answer too.
    is_optional: bool,
    home: Option<String>,
    tried: BTreeSet<u32>,
    /// Links seen on earlier pages.
    later: Vec<Later>,
    looked: Vec<String>,
    near: Vec<String>,
    pages: usize,
    turns: usize,
    /// A list of its kind has been seen, so only that list's own ways are left to try.
    has_listed: bool,
    /// The search box that has been typed into, and has had no Enter yet.
    typed: Option<String>,
    is_over: bool,
    least: i32,
}

fn quest_for(sought: &Sought) -> Quest {
    let of = |subjects: &[Subject]| {
        // A later reading is worth a search only if it has something that is written as a name is.
        let is_worth = |(at, (name, _)): &(usize, (String, _))| *at == 0 || words_of(name).iter().any(Word::is_marked);
        let readings = subjects.iter().map(name_and_kind).enumerate().filter(is_worth);
        let (mut names, mut kinds): (Vec<String>, Vec<Vec<String>>) = readings.take(2).map(|(_, own)| own).unzip();
        names.retain(|name| !name.is_empty());
        names.dedup();
        kinds.retain(|kind| !kind.is_empty());
        Quest { names, kinds: kinds.into_iter().next().unwrap_or_default(), ..Quest::default() }
    };
    match sought {
        Sought::Records(subjects) => of(subjects),
        Sought::Rows(subject) => Quest { kinds: content(&subject.words), ..Quest::default() },
        Sought::Target(target) => of(&[destination::subject_of(target)]),
        Sought::Form(kinds) => Quest { kinds: kinds.clone(), creates: true, ..Quest::default() },
        Sought::Field(_, words) => Quest { kinds: words.clone(), may_be_setting: true, ..Quest::default() },
    }
}

impl Find {
    pub fn new(sought: Sought) -> Self {
        Self {
            quest: quest_for(&sought),
            sought,
            is_optional: false,
            home: None,
            tried: BTreeSet::new(),
            later: Vec::new(),
            looked: Vec::new(),
            near: Vec::new(),
            pages: 0,
            turns: 0,
            has_listed: false,
            typed: None,
            is_over: false,
            least: 0,
        }
    }

    pub fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// Looks only through the list that is showing.
    pub fn within_list(self) -> Self {
        Self { least: promise::VIEW + 3, ..self }
    }

    /// Which of the things sought is on this page. A record comes into focus.
    fn spot(&self, scene: &mut Scene) -> Result<Option<usize>, Reason> {
        let page = scene.page;
        let is_here = match &self.sought {
            Sought::Records(subjects) => {
                for (at, subject) in subjects.iter().enumerate() {
                    let focus = match record::is_page_of(page, subject) {
                        true => Some(Focus::on_page(subject.clone())),
                        false => record::one(page, subject)?.map(|row| Focus::on_row(page, subject.clone(), row)),
                    };
                    if focus.is_some() {
                        scene.desk.focus = focus;
                        return Ok(Some(at));
                    }
                }
                false
            }
            Sought::Rows(subject) => !record::find(page, subject, Many::All).is_empty(),
            Sought::Target(target) => destination::find(page, target)?.is_some(),
            Sought::Form(kinds) => {
                creation::is_open(page, kinds)
                    || creation::opener(page, &page.controls.iter().collect::<Vec<_>>(), kinds)?.is_some()
            }
            Sought::Field(clause, _) => {
                let mut draft = Draft::default();
                draft.take(clause.clone(), 0, &[]);
                scene.placing(&mut draft, Draft::place);
                draft.missing().is_empty() && !draft.unsent(page).iter().any(|field| field.is_search())
            }
        };
        Ok(is_here.then_some(0))
    }

    fn action(lead: &Lead) -> Option<Action> {
        Some(match &lead.means {
            Means::Press(control) => Action::click(control, Warrant::Look),
            Means::Search(field, query) => Action::new(
                field,
                ActRequest { stay: true, ..ActRequest::new(Op::Type, Some(query.clone())) },
                Warrant::Look,
            ),
            Means::Scroll(control) => Action::with(control, Op::Scroll, "page", Warrant::Look),
            Means::Load => return None,
        })
    }

    /// The least promise that is still worth a page.
    fn floor(&self) -> i32 {
        let knows_kind = !self.quest.kinds.is_empty() && !self.quest.creates;
        if self.has_listed && knows_kind { promise::VIEW.max(self.least) } else { self.least }
    }

    fn next_way(&mut self, scene: &mut Scene) -> Result<(), Turn> {
        let (page, can_go) = (scene.page, scene.desk.terms.can_go);
        let is_usable = |lead: &Lead| {
            let is_own = lead.url.as_ref().is_none_or(|url| scene.desk.gate.admit_visit(page, url).is_ok());
            let loads = || can_go && lead.url.as_ref().is_some_and(|url| is_plain_address(lead.label, url));
            is_own
                && !self.tried.contains(&lead.key)
                && Self::action(lead).map_or_else(loads, |action| scene.allows(&action))
        };
        let leads: Vec<Lead> = self.quest.leads(page).into_iter().filter(is_usable).collect();
        let best = leads.iter().rev().max_by_key(|lead| lead.promise).filter(|lead| lead.promise >= self.floor());
        if best.is_none_or(|lead| lead.promise < promise::KIND) {
            scene.await_calm(if best.is_some() { CALM_MS } else { APPEAR_MS })?;
        }
        self.has_listed |= self.quest.is_listed_by(page) && page.records().nth(1).is_some() && self.pages > 0;
        for lead in leads.iter().filter(|_| can_go) {
            let is_new = self.later.iter().all(|known| known.key != lead.key) && self.later.len() < 300;
            self.later.extend(lead.url.clone().filter(|_| is_new).map(|url| Later {
                promise: lead.promise,
                key: lead.key,
                url,
            }));
        }
        self.later.retain(|later| !self.tried.contains(&later.key));
        let earlier =
            self.later.iter().rev().max_by_key(|later| later.promise).filter(|later| later.promise >= self.floor());
        let (key, promise, turn) = match (best, earlier) {
            (Some(lead), _) if earlier.is_none_or(|later| later.promise <= lead.promise) => {
                if let Means::Search(field, _) = lead.means {
                    self.typed = Some(field.id.clone());
                }
                let go = || Turn::Go(lead.url.clone().unwrap_or_default());
                (lead.key, lead.promise, Self::action(lead).map_or_else(go, Turn::from))
            }
            (_, Some(later)) => (later.key, later.promise, Turn::Go(later.url.clone())),
            _ => return Ok(()),
        };
        let turns_page = (promise::MORE - 2..=promise::MORE).contains(&promise) || promise == promise::SCROLL;
        let (count, most) = if turns_page { (&mut self.turns, MOST_TURNS) } else { (&mut self.pages, MOST_PAGES) };
        *count += 1;
        self.tried.insert(key);
        scene.desk.log.allow(2);
        if *count > most { Ok(()) } else { Err(turn) }
    }

    fn name(&self) -> String {
        match &self.sought {
            Sought::Records(subjects) => subjects.first().map(Subject::text).unwrap_or_default(),
            Sought::Rows(subject) => subject.text(),
            Sought::Target(target) => destination::subject_of(target).text(),
            Sought::Form(words) => ["new", &words.join(" ")].join(" "),
            Sought::Field(_, words) => words.join(" "),
        }
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let page = scene.page;
        if self.is_over {
            let reason = Reason::NotFound(self.name(), self.near.clone(), self.looked.clone());
            return Ok(if self.is_optional { Turn::DONE } else { reason.into() });
        }
        scene.await_load()?;
        if matches!(self.sought, Sought::Records(_) | Sought::Field(..)) {
            scene.desk.focus = None;
        }
        scene.desk.found = self.spot(scene)?;
        if scene.desk.found.is_some() {
            return Ok(Turn::DONE);
        }
        if let Some(need) = wall(page).filter(|_| is_gate(page) && self.pages < 2) {
            return Err(Reason::Needs(need).into());
        }
        let home = self.home.get_or_insert_with(|| page.url.clone()).clone();
        self.tried.insert(hash(&page.url));
        let searching = self
            .typed
            .take()
            .and_then(|id| page.control(&id))
            .map(|field| Action::new(field, ActRequest::new(Op::Enter, None), Warrant::Look));
        if let Some(enter) = searching.filter(|enter| scene.allows(enter)) {
            return Ok(enter.into());
        }
        if !self.looked.iter().any(|own| own == page.caption()) && self.looked.len() < MOST_PAGES {
            self.looked.push(page.caption().into());
        }
        let near = self.quest.names.first().map(|name| record::nearest(page, name)).unwrap_or_default();
        if self.near.len() < near.len() {
            self.near = near;
        }
        // A modal banner or an open menu hides the page behind it from the snapshot.
        if !page.controls.is_empty()
            && page.controls.iter().all(|control| control.dialog)
            && self.quest.leads(page).is_empty()
        {
            let key = |control: &Control| hash(&page.key_of(control));
            let item =
                page.controls.iter().find(|item| item.role == Role::Menuitem && !self.tried.contains(&key(item)));
            let banner = || {
                dismissal(page, |way| !self.tried.contains(&key(way)), true)
                    .map(|way| Action::held(way, Warrant::Banner))
            };
            if let Some(action) = item.map(|item| Action::with(item, Op::Key, "Escape", Warrant::Look)).or_else(banner)
            {
                self.tried.insert(key(&action.intent.control));
                return Ok(action.into());
            }
        }
        self.next_way(scene)?;
        self.is_over = true;
        Ok(if home == page.url { Turn::Push(Vec::new()) } else { Turn::Go(home) })
    }
}
