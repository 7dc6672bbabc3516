//! Lists and calendars that open on demand, worked by their roles alone.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use chrono::Datelike;

use super::decide::{ActEffect, Next, blocked};
use crate::date::{day_number, month, year_number};
use crate::placement::Want;
use crate::state::{Awaiting, Popup, control_key};
use crate::text::{Phrases, fold, fold_identifier, has_phrase, names_in_order, words};
use crate::value::says;
use crate::vocabulary::pages::{EARLIER, LATER};
use crate::{ActRequest, Control, Date, Op, Role, RunState, Snapshot, names_value, nearly_names, read_date};

const PICKER_TURNS: u32 = 24;

pub(super) fn suggestions<'a>(page: &'a Snapshot, field: &str) -> Vec<&'a Control> {
    let is_choice = |c: &&Control| {
        matches!(c.role, Role::Option | Role::Menuitem | Role::Menuitemradio)
            || c.popup_for.is_some() && c.is_pressable()
    };
    let open = page.controls.iter().filter(is_choice).filter(|control| !control.disabled);
    let own: Vec<_> = open.clone().filter(|control| control.popup_for.as_deref() == Some(field)).collect();
    if own.is_empty() { open.filter(|control| control.popup_for.is_none()).collect() } else { own }
}

/// The suggestion for `value`. A list that must be chosen from takes no near miss.
pub(super) fn suggestion<'a>(choices: &[&'a Control], value: &str, is_typed: bool) -> Option<&'a Control> {
    let rank = |choice: &Control| {
        let label = &choice.label;
        let loosely = [
            fold(label).starts_with(&fold(value)) && names_value(label, value),
            names_in_order(label, value, |a, b| a == b),
            nearly_names(label, value),
        ];
        says(label, value, &[])
            .map(|rank| 3 + usize::from(rank))
            .or_else(|| loosely.iter().position(|holds| *holds).map(|at| 3 - at).filter(|_| is_typed))
    };
    choices
        .iter()
        .rev()
        .filter_map(|choice| Some((rank(choice)?, *choice)))
        .max_by_key(|(rank, _)| *rank)
        .map(|(_, choice)| choice)
}

/// The last month and year that a calendar's caption names.
fn caption(text: &str) -> Option<(i32, u32)> {
    let folded = fold_identifier(text);
    let all: Vec<&str> = words(&folded).collect();
    let beside = |at: usize| {
        [at.checked_sub(1), at.checked_sub(2), Some(at + 1)]
            .into_iter()
            .flatten()
            .find_map(|near| month(all.get(near)?))
    };
    (0..all.len()).find_map(|at| Some((year_number(all[at])?, beside(at)?)))
}

/// Each day that a calendar shows.
fn days(page: &Snapshot, today: Date) -> Vec<(Date, &Control)> {
    let cells = page.controls.iter().filter(|control| control.is_pressable() && control.label.len() < 80);
    let (mut days, mut shown, mut previous) = (Vec::new(), None, 0);
    for cell in cells {
        let spelled = [&cell.label, &cell.hint]
            .into_iter()
            .filter(|text| text.contains(|c: char| c.is_ascii_digit()) && text.len() > 7);
        let dated = spelled
            .filter(|text| words(&fold(text)).any(|word| year_number(word).is_some()))
            .find_map(|text| read_date(text, None, today));
        let (Some(day), None) = (day_number(&cell.label), dated) else {
            days.extend(dated.map(|date| (date, cell)));
            continue;
        };
        // Bare numbers start with the end of the month before, and end with the start of the next.
        let own = caption(&cell.context)
            .or_else(|| caption(&cell.section))
            .or_else(|| page.lines().find_map(caption).filter(|_| cell.dialog));
        match shown {
            Some((month, _)) if Some(month) == own && day < previous => shown = Some((month, false)),
            Some((month, _)) if Some(month) == own => {}
            _ => shown = own.filter(|_| day == 1 || day < 20).map(|month| (month, true)),
        }
        days.extend(
            shown
                .filter(|(_, inside)| *inside)
                .and_then(|((year, month), _)| Date::new(year, month, day))
                .map(|date| (date, cell)),
        );
        previous = day;
    }
    days
}

fn pager(page: &Snapshot, later: bool) -> Option<&Control> {
    let (names, arrows): (Phrases, &[&str]) = if later {
        (LATER, &["›", ">", "→", "»", "▶", "❯"])
    } else {
        (EARLIER, &["‹", "<", "←", "«", "◀", "❮"])
    };
    let rank = |control: &Control| {
        let named = fold_identifier(&format!("{} {}", control.label, control.hint));
        let by_arrow = arrows.iter().position(|arrow| *arrow == control.label);
        let by_name = names.occur_in(&named).then(|| {
            if has_phrase(&named, "month") {
                0
            } else if control.dialog {
                1
            } else {
                9
            }
        });
        by_name.or(by_arrow.map(|at| at + 2)).filter(|_| !has_phrase(&named, "year") && !control.submit)
    };
    page.controls
        .iter()
        .filter(|control| control.is_pressable() && !control.disabled)
        .filter_map(|c| Some((rank(c)?, c)))
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, c)| c)
}

impl RunState {
    fn awaited(&self) -> Option<(&Awaiting, &Want)> {
        let awaiting = self.awaiting.as_ref()?;
        Some((awaiting, &self.placements.iter().rfind(|placement| placement.control_id == awaiting.control_id)?.want))
    }

    /// Whether the list or calendar that an action asked for has yet to show what is needed.
    pub(super) fn awaits_popup(&self, page: &Snapshot) -> bool {
        match self.awaited() {
            Some((awaiting, Want::Pick(value))) => {
                let is_typed = page.control(&awaiting.control_id).is_some_and(Control::is_typeable);
                suggestion(&suggestions(page, &awaiting.control_id), value, is_typed).is_none()
            }
            Some((awaiting, Want::Picks { names, made })) => {
                let has_asked = self.history.last().is_some_and(|last| last.control_id == awaiting.control_id);
                let is_absent =
                    |name: &String| suggestion(&suggestions(page, &awaiting.control_id), name, false).is_none();
                has_asked && names.get(*made).is_some_and(is_absent)
            }
            Some((_, Want::Date(_))) => days(page, self.today).is_empty(),
            _ => false,
        }
    }

    /// The next step inside an open list or calendar. With none, the popup is done with.
    pub(super) fn in_popup(&mut self, page: &Snapshot) -> Option<Next> {
        let field = page.control(&self.awaiting.as_ref()?.control_id);
        field.into_iter().for_each(|field| self.note_multiple(page, field));
        let next = match self.awaited()? {
            (awaiting, Want::Date(date)) if awaiting.kind == Popup::Picker => {
                Some(self.in_calendar(page, awaiting.index, *date))
            }
            (awaiting, Want::Pick(value)) => self.in_list(page, awaiting, value),
            (awaiting, Want::Picks { names, made }) => field
                .and_then(|field| self.in_multiple(page, field, awaiting.index, names.get(*made).map(String::as_str)))
                .map(Next::from),
            _ => None,
        };
        if next.is_none() {
            self.leave_list();
        }
        next
    }

    fn in_list(&self, page: &Snapshot, awaiting: &Awaiting, value: &str) -> Option<Next> {
        let (field, index) = (page.control(&awaiting.control_id), Some(awaiting.index));
        let mut choices = suggestions(page, &awaiting.control_id);
        choices.retain(|choice| !self.refused.contains(&control_key(page, choice)));
        if let Some(choice) = suggestion(&choices, value, field.is_some_and(Control::is_typeable)) {
            return Some(self.click(page, choice, index, ActEffect::Option).into());
        }
        let last = self.history.last()?;
        // A long list may have a search box of its own, which takes the focus as it opens.
        let search = page.controls.iter().find(|c| {
            c.focused && c.is_typeable() && c.id != awaiting.control_id && c.id != last.control_id && c.value.is_empty()
        });
        if let Some(search) =
            search.filter(|search| last.operation == "CLICK" && !self.taken.contains_key(&control_key(page, search)))
        {
            return Some(
                self.act(
                    page,
                    search,
                    ActRequest { stay: true, ..ActRequest::new(Op::Type, Some(value.into())) },
                    index,
                    ActEffect::List,
                )
                .into(),
            );
        }
        // Some lists open to the arrow key alone.
        let is_shut = |field: &&Control| {
            field.expanded == Some(false) && choices.is_empty() && last.text.as_deref() != Some("ArrowDown")
        };
        let open = ActRequest { stay: true, ..ActRequest::new(Op::Key, Some("ArrowDown".into())) };
        if let Some(field) = field.filter(is_shut) {
            return Some(self.act(page, field, open, index, ActEffect::List).into());
        }
        // Typed text stands only if it is still there once the focus has left: many lists wipe it then.
        let leave = ActRequest::new(Op::Type, Some(value.into()));
        let typed_into = field.filter(|field| field.is_typeable());
        typed_into.map(|field| self.act(page, field, leave, index, ActEffect::Done).into())
    }

    /// A list that has been left without a choice that it had to give has failed.
    fn leave_list(&mut self) {
        let Some(awaiting) = self.awaiting.take() else { return };
        let Some(placement) = self.placements.iter_mut().rfind(|own| own.control_id == awaiting.control_id) else {
            return;
        };
        let missing = match &placement.want {
            Want::Pick(value) => Some(value),
            Want::Picks { names, made } => names.get(*made),
            _ => None,
        };
        if let Some(value) = missing {
            placement.failure = Some(format!("\"{}\" has no option \"{value}\"", placement.label));
            self.refused.insert(placement.key());
        }
    }

    fn in_calendar(&self, page: &Snapshot, index: usize, date: Date) -> Next {
        let (days, iso) = (days(page, self.today), String::from(date));
        // A day's cell may hold a button of the same name: the innermost comes last.
        if let Some((_, cell)) = days.iter().rfind(|(day, cell)| *day == date && !cell.disabled) {
            return self.click(page, cell, Some(index), ActEffect::Day).into();
        }
        let middle = days
            .get(days.len() / 2)
            .map(|(day, _)| (day.0.year(), day.0.month()))
            .or_else(|| page.lines().find_map(caption));
        let wanted = (date.0.year(), date.0.month());
        match middle.filter(|shown| *shown != wanted).and_then(|shown| pager(page, shown < wanted)) {
            Some(_) if self.picker_turns >= PICKER_TURNS => blocked(format!("the date picker never showed {iso}")),
            Some(pager) => self.click(page, pager, Some(index), ActEffect::PagePicker).into(),
            None => blocked(format!("the date picker has no day {iso}")),
        }
    }
}
