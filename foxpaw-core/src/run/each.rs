//! Acts on many records. It fixes which they are, across all of the list's pages, before its first write.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::desk::Scene;
use super::find::{Find, Sought};
use super::pager::{Batch, Pager};
use super::phase::{Phase, Turn, Turned};
use super::say::Say;
use super::slate::Forecast;
use super::step::Step;
use super::trail::Trail;
use crate::page::snapshot::Snapshot;
use crate::plan::Each;
use crate::plan::part::Clause;
use crate::plan::target::Subject;
use crate::resolve::control::for_action;
use crate::resolve::record::{self, Many};
use crate::resolve::rows;
use crate::resolve::selection::noun_of;
use crate::words::reason::Reason;
use crate::words::stem::content;

/// The most records that one step acts on.
pub const MOST_RECORDS: usize = 500;

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    subject: Subject,
    /// The page that listed it.
    url: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Starting,
    Sought,
    Listing,
    /// The next member's page is to be brought up.
    Returning,
    Finding,
    Acting,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Every {
    each: Each,
    /// What words say to do with each, in place of steps.
    clauses: Option<Vec<Clause>>,
    check: usize,
    stage: Stage,
    pager: Pager,
    members: Vec<Member>,
    /// The exceptions that have been seen.
    excepted: Vec<usize>,
    /// Names that the goal lists, and that have yet to be found.
    names: Vec<Subject>,
    done: usize,
    /// What the list calls its records.
    #[serde(default)]
    noun: String,
}

/// The fewest of a row's cells that tell it from the others. Later cells are the likelier to change.
fn identity(page: &Snapshot, row: usize) -> Result<Subject, Reason> {
    let (record, mut subject) = (&page.regions[row], Subject::named(page.regions[row].title()));
    let mut cells = record.cells.iter().filter_map(|cell| cell.lines().next()).filter(|cell| *cell != record.title());
    while record::find(page, &subject, Many::One) != [row] {
        let cell = cells.next().ok_or_else(|| Reason::Several(record.title().into(), [record.summary()].into()))?;
        subject.cells.push((String::new(), cell.into()));
    }
    Ok(subject)
}

impl Every {
    pub fn new(each: Each, clauses: Option<Vec<Clause>>, check: usize) -> Self {
        let (members, excepted, names) = Default::default();
        Self {
            each,
            clauses,
            check,
            stage: Stage::Starting,
            pager: Pager::default(),
            members,
            excepted,
            names,
            done: 0,
            noun: String::new(),
        }
    }

    pub fn of_names(self, names: Vec<Subject>) -> Self {
        Self { names, stage: Stage::Sought, ..self }
    }

    /// Adds the writes for the records that have not been begun.
    pub fn forecast(&self, forecast: &mut Forecast) {
        forecast.noun = Some(self.noun.clone());
        for Member { subject, .. } in self.members.iter().skip(self.done) {
            let mut trail = Trail::at(subject, self.clauses.as_deref());
            forecast.note(&trail, false);
            forecast.walk(&self.each.body, &mut trail, false);
        }
    }

    fn enlist(&mut self, page: &Snapshot, list: &[usize]) -> Result<(), Reason> {
        let is_listed = !self.names.is_empty()
            || (self.each.rows.cells.is_empty()
                && self.each.except.is_empty()
                && self.excepted.len() > self.each.except.len());
        let mut rows = Vec::new();
        for (at, name) in self.names.iter().enumerate() {
            let found = record::one(page, name)?;
            self.excepted.extend(found.map(|_| at));
            rows.extend(found);
        }
        if !is_listed {
            rows = record::find(page, &self.each.rows, Many::All);
            rows.retain(|row| list.contains(row));
        }
        for (at, exception) in self.each.except.iter().enumerate() {
            let named = record::find(page, exception, Many::One);
            self.excepted.extend(named.first().map(|_| at));
            rows.retain(|row| !named.contains(row));
        }
        // Where rows have the verb's own button, one without it has had that done.
        if let Some(clause) = self.clauses.iter().flatten().next().filter(|_| !is_listed) {
            let offers = |row: &usize| {
                for_action(
                    page,
                    &page.controls_in(*row).filter(|own| !own.disabled).collect::<Vec<_>>(),
                    &clause.text,
                    &content(page.regions[*row].title()),
                )
                .is_ok_and(|found| found.is_some())
            };
            if list.iter().any(offers) {
                rows.retain(offers);
            }
        }
        for row in rows {
            let subject = identity(page, row)?;
            if self.members.iter().all(|known| known.subject != subject) {
                self.members.push(Member { subject, url: page.url.clone() });
            }
        }
        if self.members.len() > MOST_RECORDS { Err(Reason::TooMany(MOST_RECORDS)) } else { Ok(()) }
    }

    fn list(&mut self, scene: &mut Scene) -> Result<(), Turn> {
        let page = scene.page;
        let hits = record::find(page, &self.each.rows, Many::All);
        let own = rows::main_list(page, hits.iter().copied(), "").first().map(|first| page.regions[*first].parent);
        let list = rows::main_list(
            page,
            page.records().filter(|(_, row)| own.is_none_or(|own| row.parent == own)).map(|(at, _)| at),
            "",
        );
        if self.pager.arrive(scene, &list)? != Batch::Seen {
            self.enlist(page, &list)?;
        }
        let wanted = if self.names.is_empty() { &self.each.except } else { &self.names };
        let unseen = (0..wanted.len()).find(|at| !self.excepted.contains(at));
        if self.names.is_empty() || unseen.is_some() {
            self.pager.advance(scene, &list)?;
            if !self.pager.is_complete && !scene.desk.terms.is_dry {
                return Err(Reason::Incomplete.into());
            }
        }
        let absent = unseen.map(|at| &wanted[at]).or(self
            .members
            .is_empty()
            .then_some(&self.each.rows)
            .filter(|_| self.clauses.is_some()));
        let looked = || [String::from(page.caption())].into();
        absent.map_or(Ok(()), |subject| {
            Err(Reason::NotFound(subject.text(), record::nearest(page, &subject.text()), looked()).into())
        })
    }

    fn body(&self, scene: &mut Scene, title: &str) -> Vec<Phase> {
        scene.desk.gate.step += 1;
        scene.desk.log.allow(8);
        let steps = match &self.clauses {
            Some(clauses) => {
                let check =
                    scene.desk.tally.open(&format!("{title}: {}", clauses.first().map_or("", |clause| &clause.text)));
                [Say::on_record(clauses.clone(), check).into()].into()
            }
            None => self.each.body.iter().cloned().map(Step::inner).collect::<Vec<_>>(),
        };
        let closing = super::send::Send::implied(self.clauses.is_some()).into();
        steps.into_iter().chain([closing]).collect()
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let page = scene.page;
        if self.stage == Stage::Starting {
            scene.await_load()?;
            self.stage = Stage::Sought;
            let has_columns = !self.each.rows.cells.is_empty() && page.records().next().is_some();
            if record::find(page, &self.each.rows, Many::All).is_empty()
                && !has_columns
                && rows::onward(page, 1).is_none()
            {
                return Ok(Turn::push(Find::new(Sought::Rows(self.each.rows.clone()))));
            }
        }
        if matches!(self.stage, Stage::Sought | Stage::Listing) {
            self.stage = Stage::Listing;
            self.list(scene)?;
            let names: Vec<String> = self.members.iter().take(20).map(|member| member.subject.text()).collect();
            scene.desk.tally.prove(self.check, format!("{} records: {}", self.members.len(), names.join("; ")));
            (self.stage, self.noun) = (Stage::Returning, noun_of(page));
        }
        let Some(Member { subject, url }) = self.members.get(self.done).cloned() else {
            (scene.desk.focus, scene.desk.trail) = Default::default();
            return Ok(Turn::DONE);
        };
        let is_here = !record::find(page, &subject, Many::One).is_empty();
        Ok(match self.stage {
            Stage::Returning if !is_here && scene.desk.terms.can_go => {
                self.stage = Stage::Finding;
                // Rows move up as others leave a list, so it may be on an earlier page by now.
                Turn::Go(if self.done == 0 || scene.desk.ledger.writes().next().is_none() {
                    url
                } else {
                    self.members[0].url.clone()
                })
            }
            Stage::Returning | Stage::Finding => {
                self.stage = Stage::Acting;
                Turn::push(Find::new(Sought::Records([subject].into())))
            }
            _ => {
                (self.stage, self.done) = (Stage::Returning, self.done + 1);
                scene.desk.trail = Trail::at(&subject, self.clauses.as_deref());
                Turn::Push(self.body(scene, &subject.text()))
            }
        })
    }
}
