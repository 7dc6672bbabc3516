//! Judges a condition on the page, for `expect` and `if`. Where the page shows neither, the run stops.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::answer::SILENCE_MS;
use super::desk::{APPEAR_MS, Scene};
use super::find::{Find, Sought};
use super::phase::{Turn, Turned};
use super::step::Step;
use crate::plan::PlanStep;
use crate::plan::condition::{Claim, Condition, Test};
use crate::resolve::condition::holds;
use crate::resolve::record::{self, Many};
use crate::words::reason::Reason;
use crate::words::text::{fold, has_phrase};

#[derive(Clone, Serialize, Deserialize)]
pub struct Judging {
    condition: Condition,
    /// The steps for yes and for no. Without them, it must hold.
    branches: Option<(Vec<PlanStep>, Vec<PlanStep>)>,
    check: usize,
    has_sought: bool,
}

impl Judging {
    pub fn new(condition: Condition, branches: Option<(Vec<PlanStep>, Vec<PlanStep>)>, check: usize) -> Self {
        Self { condition, branches, check, has_sought: false }
    }

    pub fn has_branches(&self) -> bool {
        self.branches.is_some()
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let page = scene.page;
        if let [Claim { of, row: None, test: Test::Contains, value, is_negated: false }] = &self.condition.claims[..]
            && let Some(line) =
                scene.desk.answer.iter().find(|line| of.is_empty() && has_phrase(&fold(line), &fold(value)))
        {
            scene.desk.tally.prove(self.check, line.clone());
            return Ok(Turn::DONE);
        }
        scene.await_calm(APPEAR_MS / 4.0)?;
        let named = self.condition.claims.iter().find_map(|claim| Some((claim.row.clone()?, claim.test)));
        let is_absent =
            |(row, _): &(_, _)| record::find(page, row, Many::One).is_empty() && !record::is_page_of(page, row);
        if let Some((row, test)) = named.filter(is_absent).filter(|_| !core::mem::replace(&mut self.has_sought, true)) {
            let find = Find::new(Sought::Records([row].into()));
            return Ok(Turn::push(if test == Test::Exists { find.optional().within_list() } else { find }));
        }
        let focus = scene.desk.focus.as_ref().map(|focus| &focus.subject);
        let Some((is_so, shown)) = holds(page, &self.condition, focus, scene.desk.terms.calendar.today) else {
            scene.await_calm(APPEAR_MS)?;
            return Err(Reason::Undecided(self.condition.text.clone()).into());
        };
        let steps = match self.branches.take() {
            Some((then, otherwise)) => {
                if is_so {
                    then
                } else {
                    otherwise
                }
            }
            None if is_so => Vec::new(),
            None => {
                scene.wait(if scene.is_scripted() { SILENCE_MS } else { 0.0 })?;
                return Err(Reason::NotSo(shown).into());
            }
        };
        scene.desk.tally.prove(self.check, if is_so { shown } else { ["not so", &shown].join(": ") });
        Ok(Turn::Become(steps.into_iter().map(Step::inner).collect()))
    }
}
