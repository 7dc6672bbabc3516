//! A date that can only be picked: open its calendar, turn to its month, and press its day.

use chrono::Datelike;

use super::{Hand, Move, Moved};
use crate::engine::ActEffect;
use crate::page::{APPEAR_MS, ActRequest, Op};
use crate::prelude::*;
use crate::resolve::{Want, caption, days, pager};

const MOST_TURNS: u32 = 24;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Shut,
    /// With the number of pages turned.
    Open(u32),
    Picked,
    Applied,
}

#[derive(Clone)]
pub struct Calendar {
    /// Those still to be picked.
    dates: Vec<Date>,
    stage: Stage,
}

impl Calendar {
    pub fn new(dates: &[Date]) -> Self {
        Self { dates: dates.into(), stage: Stage::Shut }
    }

    pub fn inline(date: Date) -> Self {
        Self { dates: [date].into(), stage: Stage::Open(0) }
    }

    fn pick(&mut self, hand: &mut Hand, turns: u32) -> Moved {
        let (page, Some(date)) = (hand.page, self.dates.first().copied()) else { return Ok(Move::Done) };
        let days = days(page, hand.run.terms.calendar.today);
        hand.wait(if days.is_empty() { APPEAR_MS } else { 0.0 })?;
        if let (Want::Range(_, text), Some(field), true) = (hand.placement.want.clone(), hand.field, days.is_empty()) {
            self.stage = Stage::Applied;
            hand.want(Want::Text(text.clone()));
            return Ok(hand.act(field, ActRequest::new(Op::Type, Some(text)), ActEffect::Done));
        }
        // A day's cell may hold a button of the same name: the innermost comes last.
        if let Some((_, cell)) = days.iter().rfind(|(day, cell)| *day == date && !cell.disabled) {
            self.dates.remove(0);
            self.stage = if self.dates.is_empty() { Stage::Picked } else { Stage::Open(0) };
            return Ok(hand.click(cell, ActEffect::Day));
        }
        let middle = days.get(days.len() / 2).map(|(day, _)| (day.0.year(), day.0.month()));
        let middle = middle.or_else(|| page.lines().find_map(caption));
        let wanted = (date.0.year(), date.0.month());
        match middle.filter(|shown| *shown != wanted).and_then(|shown| pager(page, shown < wanted)) {
            Some(_) if turns >= MOST_TURNS => Err(Move::Fail(Reason::MonthNotShown(String::from(date)))),
            Some(pager) => {
                self.stage = Stage::Open(turns + 1);
                hand.run.log.allow(1);
                Ok(hand.click(pager, ActEffect::PagePicker))
            }
            None => Err(Move::Fail(Reason::NoDay(String::from(date)))),
        }
    }

    pub(super) fn turn(&mut self, hand: &mut Hand) -> Moved {
        match (self.stage, hand.field, hand.apply_button()) {
            (Stage::Shut, Some(field), _) => {
                self.stage = Stage::Open(0);
                Ok(hand.click(field, ActEffect::OpenPicker))
            }
            (Stage::Open(turns), ..) => self.pick(hand, turns),
            (Stage::Picked, _, Some(button)) => {
                self.stage = Stage::Applied;
                Ok(hand.click(button, ActEffect::Done))
            }
            _ => Ok(Move::Done),
        }
    }
}
