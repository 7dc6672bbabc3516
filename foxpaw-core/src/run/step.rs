//! A step of the plan that has not begun. It sends what has been filled in if it must, and hands over to its phase.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::cart::Cart;
use super::claim::Judging;
use super::desk::Scene;
use super::drag::Drag;
use super::each::Every;
use super::gather::Gather;
use super::open::{Aim, Open};
use super::phase::{Phase, Turn, Turned};
use super::press::Pressing;
use super::say::Say;
use super::send::Send;
use crate::plan::{PlanStep, StepKind};

/// The attempts that the default limit grants each step.
const ATTEMPTS: usize = 6;

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub step: PlanStep,
    /// Its place among the plan's own steps, from 0.
    pub number: Option<usize>,
    has_sent: bool,
}

impl Step {
    pub fn numbered(step: PlanStep, number: usize) -> Phase {
        Self { step, number: Some(number), has_sent: false }.into()
    }

    pub fn inner(step: PlanStep) -> Phase {
        Self { step, number: None, has_sent: false }.into()
    }

    pub fn may_write(&self) -> bool {
        !matches!(
            self.step.kind,
            StepKind::Go(_) | StepKind::Open(_) | StepKind::Read(_) | StepKind::Expect(_) | StepKind::Close
        )
    }

    pub fn parts(&self) -> Vec<String> {
        match &self.step.kind {
            StepKind::Say(clauses) => super::say::parts_of(clauses),
            StepKind::Close => Vec::new(),
            _ => [self.step.text.clone()].into(),
        }
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let PlanStep { text, kind } = self.step.clone();
        let stays = match &kind {
            StepKind::Open(target) => super::open::stays(scene.page, target),
            StepKind::Say(_)
            | StepKind::Press(_)
            | StepKind::Submit
            | StepKind::Close
            | StepKind::If(..)
            | StepKind::Move(..) => true,
            // A written plan may look at its form, or fill another row, before it saves.
            StepKind::Expect(_) | StepKind::Read(_) | StepKind::Within(_) => scene.desk.gate.limits.is_literal,
            _ => false,
        };
        if !stays && !scene.desk.draft.lines.is_empty() && !core::mem::replace(&mut self.has_sent, true) {
            return Ok(Turn::push(Send::implied(!scene.desk.gate.limits.is_literal)));
        }
        let desk = &mut *scene.desk;
        if let Some(number) = self.number {
            desk.tally.begun = number + 1;
            desk.tally.marks.resize(number + 1, (desk.tally.claims.len(), desk.ledger.count()));
        }
        desk.gate.step += 1;
        desk.trail.follow(&kind);
        desk.answer.retain(|_| matches!(kind, StepKind::Expect(_)));
        desk.log.allow(if matches!(kind, StepKind::Close) { 0 } else { ATTEMPTS });
        let mut check = || desk.tally.open(&text);
        let phase: Phase = match kind {
            StepKind::Say(clauses) => Say::new(clauses).into(),
            StepKind::Close => Send::implied(true).into(),
            StepKind::Submit => Send::asked(check()).into(),
            StepKind::Press(pressing) => Pressing::named(pressing, check()).into(),
            StepKind::Go(address) => Open::new(Aim::Address(address), check()).into(),
            StepKind::Open(target) => Open::new(Aim::Target(target), check()).into(),
            StepKind::Create(kind) => Open::new(Aim::Form(crate::words::stem::content(&kind)), check()).into(),
            StepKind::Within(record) => Open::new(Aim::Record(record), check()).into(),
            StepKind::Move(what, to) => Drag::new(what, to, check()).into(),
            StepKind::Cart(item) => Cart::new(item, check()).into(),
            StepKind::Read(reading) => Gather::new(reading, check()).into(),
            StepKind::Expect(condition) => Judging::new(condition, None, check()).into(),
            StepKind::If(condition, then, otherwise) => {
                Judging::new(condition, Some((then, otherwise)), check()).into()
            }
            StepKind::Each(each) => Every::new(each, None, check()).into(),
        };
        Ok(Turn::turn_into(phase))
    }
}
