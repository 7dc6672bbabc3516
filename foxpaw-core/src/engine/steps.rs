//! A file for each step, and what a step may leave for the next.

mod bulk;
pub mod drag;
pub mod each;
pub mod expect;
pub mod find;
pub mod open;
pub mod press;
mod pressed;
pub mod read;
pub mod sent;
pub mod set;
pub mod submit;
pub mod touch;
pub mod wait;

use self::pressed::Pressed;
use self::sent::Sent;
use super::{Done, Run, Stop};
use crate::plan::Command;
use crate::prelude::*;
use crate::proof::{Aftermath, Change};

/// How many of the lines that a write brings up are kept for an `expect`.
const SAID_LINES: usize = 60;

#[derive(Default)]
pub struct Left {
    pub waiting: Option<Waiting>,
    /// What the page said to the write, even if that has gone again.
    pub said: Vec<String>,
    /// The page that the write led to, if reading it back has left that.
    pub away: Option<String>,
}

/// `None` if the page had changed, so that nothing was done.
pub type Tried = Done<Option<Left>>;

pub enum Waiting {
    /// A form that may have more pages, or a review.
    Form(Box<Sent>),
    /// A press that has brought up a question, a form or a sign-in.
    Press(Box<Pressed>),
    /// A page that is no place to end on, with the check of the step that opened it.
    Doubt(usize, Reason),
    /// A write with no evidence, which an `expect` may yet give. It has a form if it is a send.
    Unconfirmed(usize, Reason, Option<Box<Sent>>),
}

impl Left {
    fn new(seen: &Aftermath, waiting: Option<Waiting>) -> Self {
        let passing = seen.departure.activity.added.iter().map(String::as_str);
        let said = seen.news.iter().copied().take(SAID_LINES).chain(passing).map(String::from).collect();
        Self { waiting, said, away: None }
    }
}

impl Waiting {
    /// Whether any next step shows that it was only on the way.
    pub fn leads_on(&self) -> bool {
        matches!(self, Self::Doubt(..)) || matches!(self, Self::Form(sent) if sent.leads_on())
    }

    pub fn is_taken_up_by(&self, command: &Command, run: &Run) -> bool {
        match (self, command) {
            (Self::Unconfirmed(..), _) | (_, Command::Close) => false,
            (Self::Doubt(..), _) => true,
            (Self::Form(sent), _) if sent.departure.is_search => true,
            (Self::Form(sent), Command::Set(_) | Command::Open(_)) => sent.leads_on(),
            (Self::Press(pressed), Command::Set(_) | Command::Submit | Command::Touch(..) | Command::Back) => {
                !pressed.only_asks(run)
            }
            (Self::Press(pressed), Command::Press(own)) => own.target.row.is_none() || !pressed.only_asks(run),
            (_, command) => matches!(command, Command::Press(_) | Command::Submit),
        }
    }

    /// The next step goes on from it. Gives the change that is still to be made, if that step is to make it.
    pub fn pass(self, run: &mut Run) -> Option<Change> {
        match self {
            Self::Form(sent) => sent.pass(run),
            Self::Press(pressed) => pressed.pass(run),
            Self::Doubt(..) | Self::Unconfirmed(..) => None,
        }
    }

    pub async fn settle(self, run: &mut Run) -> Done<Left> {
        match self {
            Self::Form(sent) => sent.answer(run, true).await,
            Self::Press(pressed) => pressed.answer(run, true).await,
            Self::Unconfirmed(_, reason, Some(sent)) => {
                sent.conclude(run, Err(reason), None);
                Err(Stop::Ended)
            }
            Self::Unconfirmed(check, reason, None) => {
                run.checks.fail(check, reason);
                Ok(Left::default())
            }
            Self::Doubt(check, reason) => {
                run.checks.fail(check, reason.clone());
                Err(reason.into())
            }
        }
    }
}
