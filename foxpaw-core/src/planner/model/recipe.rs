//! The intent of steps that have been written down, inside which a model may repair them.

use super::item::{Given, How, State};
use super::{Intent, Kind, Wish};
use crate::plan::{Command, Mode, Part, Step, Verb};
use crate::prelude::*;

fn take(wish: &mut Wish, part: &Part) {
    let field = part.asked.text.split_once(": ").map_or(part.asked.key.clone(), |(label, _)| label.into());
    let (says, value) = (part.asked.text.clone(), part.asked.spelled().unwrap_or_default());
    let how = match part.mode {
        Mode::Replace => How::Set,
        Mode::Remove => How::Remove,
        Mode::Add | Mode::Prepend => How::Add,
    };
    match &*value {
        _ if part.asked.verb == Some(Verb::Task) => {}
        "true" => wish.states.push(State { says, on: vec![field], off: Vec::new() }),
        "false" => wish.states.push(State { says, on: Vec::new(), off: vec![field] }),
        _ => wish.values.push(Given { says, value, field: vec![field], how, ..Given::default() }),
    }
}

impl Intent {
    /// `given` are the values of the recipe's parameters, by which a record is told from a section. `None` for steps that
    /// choose, repeat, read or save files, or write nothing.
    pub fn of_steps<Words>(steps: &[Step<Words>], given: &[String]) -> Option<Self> {
        let (mut wishes, mut wish, mut place) = (Vec::<Wish>::new(), Wish::default(), None);
        let has_items = |own: &Wish| !own.values.is_empty() || !own.states.is_empty();
        let starts = |name: &str| STARTS.opens(&fold(name));
        for step in steps {
            let Step::Do(_, command) = step else { return None };
            let (row, name) = match command {
                Command::Find(row) => (Some(row), ""),
                Command::Open(target) => (target.row.as_ref(), &*target.name),
                Command::Press(own) if !own.downloads => (own.target.row.as_ref(), &*own.target.name),
                Command::Read(_) | Command::Move(..) | Command::Press(_) | Command::Expect(_) => return None,
                _ => (None, ""),
            };
            if let Some(row) = row {
                wish.record = row.cells.iter().map(|(_, test)| test.value.clone()).collect();
            }
            match command {
                Command::Set(parts) => parts.iter().for_each(|part| take(&mut wish, part)),
                Command::Create(_) => wish.kind = Kind::Create,
                Command::Open(_) | Command::Press(_) if starts(name) && !has_items(&wish) => wish.kind = Kind::Create,
                Command::Open(_) if given.iter().any(|own| own == name) => wish.record.insert(0, name.into()),
                Command::Open(_) if !OPENS_FORM.opens(&fold(name)) => place = some(name).or(place),
                Command::Press(_) | Command::Submit => {
                    let is_opener = [OPENS_FORM, MENU].iter().any(|words| words.opens(&fold(name)));
                    let is_answer = wish.record.is_empty() && place.is_none() && !has_items(&wish);
                    if let Some(last) = wishes.last_mut().filter(|_| is_answer) {
                        last.words.extend(some(name));
                    } else if has_items(&wish) || !is_opener {
                        wish.kind = match risky(name) {
                            Some("delete data") => Kind::Delete,
                            Some("spend money") => Kind::Pay,
                            _ if wish.kind == Kind::Other && has_items(&wish) => Kind::Change,
                            _ => wish.kind,
                        };
                        let is_unnamed = wish.record.is_empty() && wish.kind != Kind::Create;
                        wish.record.extend(place.take().filter(|_| is_unnamed));
                        wish.words.extend(some(name));
                        wishes.push(core::mem::take(&mut wish));
                    }
                }
                _ => {}
            }
        }
        wishes.extend(has_items(&wish).then_some(Wish { kind: Kind::Change, ..wish }));
        (!wishes.is_empty()).then(|| Self { wishes, ..Self::default() })
    }
}
