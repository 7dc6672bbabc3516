//! Values that go elsewhere than into a field of their own: a calendar in the page, a grid's cell, a lone text area,
//! a list's "Other".

use super::adoption::adopt;
use crate::page::{Control, Role};
use crate::plan::Requirement;
use crate::prelude::*;
use crate::resolve::{Draft, Grounds, Placement, Want, days, pager};

/// Fewer days than this are no calendar.
const FEWEST_DAYS: usize = 20;

/// The page's one calendar, if the words for the date are vague or stand on the page.
fn in_calendar<'a>(grounds: &Grounds<'a>, part: &Requirement) -> Option<(&'a Control, Want)> {
    let (page, date) = (grounds.page, part.date?);
    let mut wanted = content(&part.key);
    wanted.retain(|word| !WHEN.has(word) && !is_mild(word));
    let is_named = page.lines().any(|line| line.len() < 80 && wanted.iter().all(|word| has_kin(&content(line), word)));
    let shown = days(page, grounds.calendar.today);
    let is_one = shown.is_sorted_by_key(|(day, _)| *day) && shown.len() >= FEWEST_DAYS;
    let anchor = pager(page, true).or(pager(page, false)).filter(|_| is_named && is_one)?;
    Some((anchor, Want::Day(date)))
}

/// The one cell under the column that the words name.
fn in_grid<'a>(grounds: &Grounds<'a>, part: &Requirement) -> Option<(&'a Control, Want)> {
    let (page, key) = (grounds.page, content(&part.key));
    let is_under = |cell: &&Control| {
        let column = || page.columns_of(page.regions.get(page.record_of(cell)?)?).get(cell.cell?);
        cell.role == Role::Gridcell && column().is_some_and(|column| !key.is_empty() && content(column) == key)
    };
    let cells: Vec<&Control> = grounds.pool.iter().copied().filter(is_under).collect();
    let text = part.value.clone().or(part.written.clone()).filter(|_| cells.len() == 1 && !part.is_sensitive())?;
    Some((cells[0], Want::Cell(text)))
}

/// The one text area, if it has no label and the words speak only of text.
fn in_text_area<'a>(grounds: &Grounds<'a>, part: &Requirement) -> Option<(&'a Control, Want)> {
    let areas = grounds.pool.iter().copied().filter(|own| own.is_text_area());
    let area = areas.exactly_one().ok().filter(|only| only.label.is_empty())?;
    let key = content(&part.key);
    let is_text = !key.is_empty() && key.iter().all(|word| TEXT.has(word)) && !part.is_sensitive();
    Some((area, Want::Text(part.value.clone().filter(|_| is_text)?)))
}

/// The "Other" choice of the list that a free-text field follows.
fn other_before<'a>(grounds: &Grounds<'a>, field: &Control) -> Option<(&'a Control, Want)> {
    let controls = &grounds.page.controls;
    let list = controls.get(controls.element_offset(field)?.checked_sub(1)?)?;
    let is_other = |label: &str| OTHER.opens(&fold(label));
    (!list.is_typeable() && list.form == field.form && is_other(&field.label)).then_some(())?;
    match &list.options {
        Some(options) if !list.multiple => {
            Some((list, Want::Options([options.iter().find(|own| is_other(&own.label))?.value.clone()].into())))
        }
        _ => (list.is_toggle() && is_other(&list.label)).then_some((list, Want::On(true))),
    }
}

impl Draft {
    pub fn place_fieldless(&mut self, grounds: &Grounds) {
        let page = grounds.page;
        let is_free =
            |draft: &Self, control: &Control| draft.placements.iter().all(|own| own.key() != page.key_of(control));
        for at in self.missing().into_iter().filter(|at| !self.reasons.contains_key(at)).collect_vec() {
            let part = &self.entries[at].part.asked;
            let found =
                in_grid(grounds, part).or_else(|| in_calendar(grounds, part)).or_else(|| in_text_area(grounds, part));
            if let Some((control, want)) = found.filter(|(control, _)| is_free(self, control)) {
                adopt(self, grounds, [Placement::new(page, control, at, want)].into());
            }
        }
        for at in (0..self.placements.len()).rev() {
            let own = &self.placements[at];
            let is_text = matches!(&own.want, Want::Text(text) if !text.is_empty()) && own.tries == 0;
            let field = is_text.then(|| own.locate(page)).flatten();
            if let Some((list, want)) =
                field.and_then(|field| other_before(grounds, field)).filter(|own| is_free(self, own.0))
            {
                self.placements
                    .insert(at, Placement { parts: own.parts.clone(), ..Placement::new(page, list, 0, want) });
            }
        }
    }
}
