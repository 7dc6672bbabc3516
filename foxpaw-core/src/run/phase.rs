//! The phases of a run. Each owns its data, and this only routes to them.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::answer::Answer;
use super::bulk::Bulk;
use super::cart::Cart;
use super::claim::Judging;
use super::desk::Scene;
use super::drag::Drag;
use super::each::Every;
use super::fill::Fill;
use super::find::Find;
use super::gather::Gather;
use super::open::Open;
use super::press::Pressing;
use super::recheck::Recheck;
use super::say::Say;
use super::send::Send;
use super::step::Step;
use super::widget::Widget;
use crate::page::control::Control;
use crate::plan::part::Requirement;
use crate::words::reason::Reason;

/// What a phase asks for.
pub enum Turn {
    /// Do these, then ask again.
    Do(Vec<Action>),
    /// Do these, which may write. If the page takes them, their answer is judged next.
    Write(Vec<Action>, Box<Answer>),
    Wait(f64),
    Go(String),
    Choose(Box<Requirement>, Vec<Control>),
    /// Run these in order, then ask again.
    Push(Vec<Phase>),
    /// Run these in its place.
    Become(Vec<Phase>),
    Fail(Reason),
    /// The run goes no further, and its checks say why.
    End,
}

impl Turn {
    pub const DONE: Self = Self::Become(Vec::new());

    pub fn push(phase: impl Into<Phase>) -> Self {
        Self::Push([phase.into()].into())
    }

    pub fn turn_into(phase: impl Into<Phase>) -> Self {
        Self::Become([phase.into()].into())
    }

    pub fn write(action: Action, answer: Answer) -> Self {
        Self::Write([action].into(), answer.into())
    }
}

impl From<Action> for Turn {
    fn from(action: Action) -> Self {
        Self::Do([action].into())
    }
}

macro_rules! phases {
    ($($name:ident),*) => {
        #[derive(Clone, Serialize, Deserialize)]
        pub enum Phase {
            $($name(Box<$name>)),*
        }

        $(impl From<$name> for Phase {
            fn from(phase: $name) -> Self {
                Self::$name(phase.into())
            }
        })*

        impl Phase {
            pub fn turn(&mut self, scene: &mut Scene) -> Turn {
                match self {
                    $(Self::$name(phase) => phase.turn(scene).unwrap_or_else(|early| early)),*
                }
            }
        }
    };
}

phases!(Step, Say, Fill, Widget, Send, Pressing, Answer, Recheck, Open, Find, Bulk, Every, Gather, Cart, Drag, Judging);

/// A turn, which `?` may give early.
pub type Turned = Result<Turn, Turn>;

impl From<Reason> for Turn {
    fn from(reason: Reason) -> Self {
        Self::Fail(reason)
    }
}

impl Phase {
    /// Whether it is reading what came of a write.
    pub fn judges(&self) -> bool {
        matches!(self, Self::Answer(_))
    }

    /// Whether a plan that ends with it still to run has been carried out only in part.
    pub fn may_write(&self) -> bool {
        match self {
            Self::Step(step) => step.may_write(),
            Self::Judging(judging) => judging.has_branches(),
            Self::Answer(_) | Self::Recheck(_) | Self::Gather(_) | Self::Find(_) | Self::Open(_) => false,
            _ => true,
        }
    }

    /// What it was to do, and has opened no check for.
    pub fn unchecked(&self) -> Vec<String> {
        match self {
            Self::Step(step) => step.parts(),
            Self::Say(say) => say.parts(),
            _ => Vec::new(),
        }
    }

    pub fn widget(&self) -> Option<(bool, usize, u32)> {
        if let Self::Widget(widget) = self { widget.awaited() } else { None }
    }
}
