//! How each kind of control is brought to its value: by one action, or by a driver for its kind of widget.

mod calendar;
mod chips;
mod list;
mod transfer;

use self::calendar::Calendar;

use self::list::List;

use super::{ActEffect, Action, Done, Made, Run, act};
use crate::page::{ActRequest, Control, Op, Role, Snapshot};
use crate::policy::Warrant;
use crate::prelude::*;
use crate::resolve::{Draft, Placement, Want};

/// A value that does not stay is tried once more, a key at a time.
const TRIES: u8 = 2;

/// How many screens of a list that draws only what is in view are looked through.
pub const MOST_SCROLLS: u32 = 300;

/// Whether a button takes what has been chosen in a popup.
pub fn applies(button: &Control) -> bool {
    button.role == Role::Button && !button.submit && !button.disabled && button.opens_with(APPLY)
}

pub enum Work {
    Plain(Box<Action>),
    Widget(Widget),
}

pub struct Widget {
    placement: usize,
    part: String,
    want: Want,
    /// Hashes of the controls that were there before it was touched.
    before: BTreeSet<u32>,
}

/// What a driver asks for.
enum Move {
    Act(Box<Action>),
    Wait(f64),
    Fail(Reason),
    Done,
}

/// A move, which `?` may give early.
type Moved = Result<Move, Move>;

impl From<Action> for Move {
    fn from(action: Action) -> Self {
        Self::Act(action.into())
    }
}

/// What a driver works with.
struct Hand<'a, 'b> {
    run: &'b mut Run,
    page: &'a Snapshot,
    /// The widget's own control, unless an open list hides it.
    field: Option<&'a Control>,
    placement: Placement,
    widget: &'b Widget,
}

impl<'a> Hand<'a, '_> {
    fn act(&self, control: &Control, request: ActRequest, effect: ActEffect) -> Move {
        let action = Action::new(control, request, Warrant::Edit).serving(&self.widget.part);
        Action { effect, placement: Some(self.widget.placement), ..action }.into()
    }

    fn click(&self, control: &Control, effect: ActEffect) -> Move {
        self.act(control, ActRequest { hold: true, ..ActRequest::default() }, effect)
    }

    /// Keeps the focus in the field, so that what it opens stays open.
    fn stay(&self, control: &Control, op: Op, value: &str) -> Move {
        self.act(control, ActRequest { stay: true, ..ActRequest::new(op, Some(value.into())) }, ActEffect::List)
    }

    /// Waits until `ms` have passed since the last action.
    fn wait(&self, ms: f64) -> Result<(), Move> {
        if self.run.browser.clock.left_of(ms) > 0.0 { Err(Move::Wait(ms)) } else { Ok(()) }
    }

    fn is_new(&self, control: &Control) -> bool {
        !self.widget.before.contains(&hash(&control.id))
    }

    /// The button that a popup has brought along, to take what has been chosen in it.
    fn apply_button(&self) -> Option<&'a Control> {
        self.page.controls.iter().filter(|own| self.is_new(own)).find(|own| applies(own))
    }

    fn change(&mut self, change: impl FnOnce(&mut Placement)) {
        self.run.draft.placements.get_mut(self.widget.placement).map(change);
    }

    fn want(&mut self, want: Want) {
        self.change(|own| own.want = want);
    }

    fn lose(&mut self, reason: Reason) -> Moved {
        self.run.log.refused.insert(self.placement.key());
        self.change(|own| own.lose(reason));
        Ok(Move::Done)
    }
}

impl Widget {
    pub async fn drive(self, run: &mut Run) -> Done {
        match self.want.clone() {
            Want::Range(dates, _) => self.by(run, Calendar::new(&dates), Calendar::turn).await,
            Want::Date(date) => self.by(run, Calendar::new(&[date]), Calendar::turn).await,
            Want::Day(date) => self.by(run, Calendar::inline(date), Calendar::turn).await,
            Want::Pick(name) => self.by(run, List::new(vec![name]), List::turn).await,
            Want::Picks(names) => self.by(run, List::new(names), List::turn).await,
            Want::Chips(names) => self.by(run, (names, false), chips::turn).await,
            _ => self.by(run, 0, transfer::turn).await,
        }
    }

    /// Makes each move that `turn` asks for. One that has met a changed page is asked for again.
    async fn by<S: Clone>(self, run: &mut Run, mut driver: S, turn: fn(&mut S, &mut Hand) -> Moved) -> Done {
        while let Some(placement) = run.draft.placements.get(self.placement).filter(|own| !own.is_lost).cloned() {
            let (page, before) = (run.page(), driver.clone());
            let field =
                page.control(&placement.control_id).filter(|_| page.document(placement.frame_id) == placement.document);
            let mut hand =
                Hand { run, page: &page, field: field.or_else(|| placement.locate(&page)), placement, widget: &self };
            let (Ok(next) | Err(next)) = turn(&mut driver, &mut hand);
            match next {
                Move::Act(action) => driver = if act(run, *action).await? == Made::Again { before } else { driver },
                Move::Wait(ms) => _ = run.browser.wait(ms).await?,
                Move::Fail(reason) => return Err(reason.into()),
                Move::Done => {
                    hand.change(|own| own.tries = own.tries.max(TRIES));
                    break;
                }
            }
        }
        Ok(())
    }
}

fn request_for(control: &Control, placement: &Placement) -> Option<ActRequest> {
    let typing = |op, text: &str| ActRequest {
        keys: placement.tries > 0,
        stay: placement.is_fleeting,
        ..ActRequest::new(op, Some(text.into()))
    };
    let format = control.date_format.as_deref().unwrap_or("YYYY-MM-DD");
    Some(match &placement.want {
        Want::Text(text) | Want::Cell(text) => typing(Op::Type, text),
        Want::Joined(text, edge) => ActRequest {
            at: Some(*edge),
            replaces: placement.replaces.clone(),
            ..ActRequest::new(Op::Type, Some(text.clone()))
        },
        Want::Date(date) if control.is_typeable() => typing(Op::Date, &date.format(format)),
        Want::Options(values) | Want::Files(values) => {
            let op = if control.kind == "file" { Op::Attach } else { Op::Select };
            let several = if values.len() != 1 || op == Op::Attach { values.clone() } else { Vec::new() };
            ActRequest { values: several, ..ActRequest::new(op, values.first().cloned()) }
        }
        Want::On(on) => ActRequest::new(if *on { Op::Check } else { Op::Uncheck }, None),
        _ => return None,
    })
}

/// What is left to do for one of a draft's placements.
pub fn work_for(page: &Snapshot, draft: &Draft, at: usize) -> Option<Work> {
    let placement = draft.placements.get(at)?;
    let tries = if matches!(placement.want, Want::Text(_) | Want::Date(_) | Want::Options(_)) { TRIES } else { 1 };
    let tries =
        if placement.locate(page).is_some_and(|own| placement.is_unheard(own)) { placement.tries + 1 } else { tries };
    let is_due = placement.proof.is_none() && !placement.is_lost && !placement.sealed && placement.tries < tries;
    let control = is_due.then(|| placement.locate(page))?.filter(|control| !control.disabled)?;
    let part = placement.parts.first().and_then(|entry| draft.asked(*entry)).map_or("", |asked| &asked.text);
    let Some(request) = request_for(control, placement) else {
        let (want, before) = (placement.want.clone(), page.controls.iter().map(|own| hash(&own.id)).collect());
        return Some(Work::Widget(Widget { placement: at, part: part.into(), want, before }));
    };
    let action = Action::new(control, request, Warrant::Edit).serving(part);
    Some(Work::Plain(Action { placement: Some(at), ..action }.into()))
}
