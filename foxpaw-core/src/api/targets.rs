//! What a step that has failed might have meant, as targets that the next call can take as they are.

use serde_json::Value;

use crate::engine::Run;
use crate::page::{Control, Role};
use crate::plan::written::listed_target;
use crate::plan::{Command, Target};
use crate::prelude::*;
use crate::resolve::{Many, is_anothers, naming, record, row_at, target_on};

const MOST: usize = 8;

/// `candidates` are the labels and the records that the failure names.
pub fn targets(run: &Run, failed: Option<&Command>, cause: Option<&Reason>, candidates: &[String]) -> Vec<Value> {
    let page = &*run.browser.page;
    let (target, row) = match failed {
        Some(Command::Press(own)) => (Some(&own.target), own.target.row.as_ref()),
        Some(Command::Open(own) | Command::Touch(own, _)) => (Some(own), own.row.as_ref()),
        Some(Command::Find(row)) => (None, Some(row)),
        _ => (None, None),
    };
    let tie = if let Some(Reason::Several(name, _)) = cause { Some(name) } else { None };
    let fitting = row
        .filter(|_| tie.is_some())
        .map(|row| record::find(page, row, Many::One, run.terms.calendar))
        .unwrap_or_default();
    let is_named = |at: &usize| {
        candidates.iter().any(|own| *own == page.regions[*at].title() || *own == page.regions[*at].summary())
    };
    let is_field = matches!(cause, Some(Reason::NoControl | Reason::NothingFits(_)));
    let listed = if fitting.len() > 1 { fitting } else { page.rows().filter(|at| !is_field && is_named(at)).collect() };
    let rows = if run.ties.is_empty() {
        listed.into_iter().take(MOST).map(|at| row_at(page, at)).collect()
    } else {
        run.ties.clone()
    };
    let own = target.filter(|own| own.row.is_some()).cloned().unwrap_or_default();
    let mut all: Vec<Target> = rows.into_iter().map(|row| Target { row: Some(row), ..own.clone() }).collect();
    let is_meant = |own: &&Control| match tie {
        Some(name) => naming(own, name) >= Some(4),
        None => {
            candidates.iter().any(|name| *name == own.label || name == own.title())
                && (own.role != Role::Link || !is_anothers(page, own))
        }
    };
    let mut pool = if tie.is_some() { run.scene().pool() } else { page.all() };
    pool.retain(|own| {
        is_meant(own)
            && (tie.is_some() || !is_anothers(page, own) || run.scene().pool().iter().any(|it| it.id == own.id))
    });
    if all.is_empty() {
        all.extend(pool.into_iter().take(MOST).map(|own| target_on(page, own)));
    }
    all.iter().map(|own| listed_target(own, None)).dedup().collect()
}
