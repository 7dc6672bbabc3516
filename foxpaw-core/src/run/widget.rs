//! How each kind of control is brought to its value: by one action, or by a driver for its kind of widget.

mod calendar;
mod chips;
mod list;
mod transfer;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use self::calendar::Calendar;
use self::chips::Chips;
use self::list::List;
use self::transfer::Transfer;
use super::action::{ActEffect, Action};
use super::desk::Scene;
use super::phase::{Turn, Turned};
use crate::page::action::{ActRequest, ActResult, Op, Refusal};
use crate::page::control::{Control, Role};
use crate::page::snapshot::Snapshot;
use crate::policy::gate::Warrant;
use crate::resolve::draft::Draft;
use crate::resolve::placement::{Placement, Want};
use crate::words::date::{Date, read_date};
use crate::words::reason::Reason;
use crate::words::text::{fold, hash};
use crate::words::value::kept;
use crate::words::vocabulary::chores::APPLY;

/// A value that does not stay is tried once more, a key at a time.
const TRIES: u8 = 2;

/// How many screens of a list that draws only what is in view are looked through.
pub const MOST_SCROLLS: u32 = 300;

/// Whether a button takes what has been chosen in a popup.
pub fn applies(button: &Control) -> bool {
    button.role == Role::Button && !button.submit && !button.disabled && APPLY.opening(&fold(&button.label)).is_some()
}

pub enum Work {
    Plain(Box<Action>),
    Widget(Widget),
}

#[derive(Clone, Serialize, Deserialize)]
enum Driver {
    List(List),
    Calendar(Calendar),
    Chips(Chips),
    Transfer(Transfer),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Widget {
    placement: usize,
    part: String,
    driver: Driver,
    /// Hashes of the controls that were there before it was touched.
    before: Vec<u32>,
}

/// What a driver works with.
struct Hand<'a, 'b> {
    scene: &'b mut Scene<'a>,
    /// The widget's own control, unless an open list hides it.
    field: Option<&'a Control>,
    placement: Placement,
    at: usize,
    part: &'b str,
    before: &'b [u32],
}

impl<'a> Hand<'a, '_> {
    fn act(&self, control: &Control, request: ActRequest, effect: ActEffect) -> Turn {
        Action { effect, placement: Some(self.at), ..Action::new(control, request, Warrant::Edit).serving(self.part) }
            .into()
    }

    fn click(&self, control: &Control, effect: ActEffect) -> Turn {
        self.act(control, ActRequest { hold: true, ..ActRequest::default() }, effect)
    }

    /// Keeps the focus in the field, so that what it opens stays open.
    fn stay(&self, control: &Control, op: Op, value: &str) -> Turn {
        self.act(control, ActRequest { stay: true, ..ActRequest::new(op, Some(value.into())) }, ActEffect::List)
    }

    fn is_new(&self, control: &Control) -> bool {
        self.before.binary_search(&hash(&control.id)).is_err()
    }

    /// The button that a popup has brought along, to take what has been chosen in it.
    fn apply_button(&self) -> Option<&'a Control> {
        self.scene.page.controls.iter().filter(|own| self.is_new(own)).find(|own| applies(own))
    }

    fn want(&mut self, want: Want) {
        self.scene.desk.draft.placements.get_mut(self.at).into_iter().for_each(|own| own.want = want.clone());
    }

    fn lose(&mut self, reason: Reason) -> Turned {
        self.scene.desk.log.refused.insert(self.placement.key());
        self.scene.desk.draft.placements.get_mut(self.at).into_iter().for_each(|own| own.lose(reason.clone()));
        Ok(Turn::DONE)
    }
}

impl Widget {
    pub fn awaited(&self) -> Option<(bool, usize, u32)> {
        match &self.driver {
            Driver::Calendar(calendar) => calendar.turns().map(|turns| (true, self.placement, turns)),
            Driver::List(list) => list.is_open().then_some((false, self.placement, 0)),
            _ => None,
        }
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let Some(placement) = scene.desk.draft.placements.get(self.placement).filter(|own| !own.is_lost).cloned()
        else {
            return Ok(Turn::DONE);
        };
        let field = scene
            .page
            .control(&placement.control_id)
            .filter(|_| scene.page.document(placement.frame_id) == placement.document);
        let field = field.or_else(|| placement.locate(scene.page));
        let mut hand = Hand { scene, field, placement, at: self.placement, part: &self.part, before: &self.before };
        let turn = match &mut self.driver {
            Driver::List(list) => list.turn(&mut hand),
            Driver::Calendar(calendar) => calendar.turn(&mut hand),
            Driver::Chips(chips) => chips.turn(&mut hand),
            Driver::Transfer(transfer) => transfer.turn(&mut hand),
        };
        if matches!(turn, Ok(Turn::Become(_))) {
            scene
                .desk
                .draft
                .placements
                .get_mut(self.placement)
                .into_iter()
                .for_each(|own| own.tries = own.tries.max(TRIES));
        }
        turn
    }
}

fn request_for(control: &Control, placement: &Placement) -> Result<ActRequest, Driver> {
    let typing = |op, text: &str| ActRequest { keys: placement.tries > 0, ..ActRequest::new(op, Some(text.into())) };
    Ok(match &placement.want {
        Want::Text(text) | Want::Cell(text) => typing(Op::Type, text),
        Want::Range(dates, _) => return Err(Driver::Calendar(Calendar::new(dates))),
        Want::Day(date) => return Err(Driver::Calendar(Calendar::inline(*date))),
        Want::Joined(text, edge) => ActRequest { at: Some(*edge), ..ActRequest::new(Op::Type, Some(text.clone())) },
        Want::Date(date) if control.read_only || !control.is_typeable() => {
            return Err(Driver::Calendar(Calendar::new(&[*date])));
        }
        Want::Date(date) if control.kind == "date" => typing(Op::Date, &String::from(*date)),
        Want::Date(date) => typing(Op::Date, &date.format(control.date_format.as_deref().unwrap_or("YYYY-MM-DD"))),
        Want::Pick(name) => return Err(Driver::List(List::new([name.clone()].into()))),
        Want::Picks(names) => return Err(Driver::List(List::new(names.clone()))),
        Want::Chips(names) => return Err(Driver::Chips(Chips::new(names.clone()))),
        Want::Moved(names, is_in) => return Err(Driver::Transfer(Transfer::new(names.clone(), *is_in))),
        Want::Options(values) | Want::Files(values) => {
            let op = if control.kind == "file" { Op::Attach } else { Op::Select };
            let several = if values.len() != 1 || op == Op::Attach { values.clone() } else { Vec::new() };
            ActRequest { values: several, ..ActRequest::new(op, values.first().cloned()) }
        }
        Want::On(on) => ActRequest::new(if *on { Op::Check } else { Op::Uncheck }, None),
    })
}

/// What is left to do for one of a draft's placements.
pub fn work_for(page: &Snapshot, draft: &Draft, at: usize) -> Option<Work> {
    let placement = draft.placements.get(at)?;
    let tries = if matches!(placement.want, Want::Text(_) | Want::Date(_) | Want::Options(_)) { TRIES } else { 1 };
    let is_due = placement.proof.is_none() && !placement.is_lost && !placement.sealed && placement.tries < tries;
    let control = is_due.then(|| placement.locate(page))?.filter(|control| !control.disabled)?;
    let part = placement.parts.first().and_then(|entry| draft.asked(*entry)).map_or("", |asked| &asked.text);
    Some(match request_for(control, placement) {
        Ok(request) => Work::Plain(
            Action { placement: Some(at), ..Action::new(control, request, Warrant::Edit).serving(part) }.into(),
        ),
        Err(driver) => {
            let mut before: Vec<u32> = page.controls.iter().map(|own| hash(&own.id)).collect();
            crate::words::order::Arrange::arrange_by_key(&mut before[..], |own| *own);
            Work::Widget(Widget { placement: at, part: part.into(), driver, before })
        }
    })
}

/// The page reports what a field holds; whether that is the value is decided here. A first loss is left to the
/// retry with keys.
pub fn judged(action: &Action, result: &ActResult) -> ActResult {
    let (control, request) = (&action.intent.control, &action.intent.request);
    let is_typed = matches!(request.op, Op::Type | Op::Date)
        && request.keys
        && result.ok
        && !control.secret
        && request.at.is_none();
    let date = |text: &str| read_date(text, control.date_format.as_deref(), Date::default());
    let holds = |typed: &str, shown: &str| {
        kept(typed, shown) || (control.is_date() && date(typed).is_some() && date(typed) == date(shown))
    };
    match (&request.value, &result.value) {
        (Some(typed), Some(shown)) if is_typed && !holds(typed, shown) => ActResult {
            value: Some(shown.clone()),
            ..ActResult::refused(Refusal::Unsupported, format!("the field kept \"{shown}\" instead"))
        },
        _ => result.clone(),
    }
}
