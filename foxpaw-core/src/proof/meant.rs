//! What a press is meant to change, noted on the page that it is made from.

use super::{Before, Change, Expected, removes};
use crate::page::Control;
use crate::prelude::*;
use crate::resolve::{Focus, Placement, Record, Scene, Selection, for_action, is_anothers, selection};

/// The record of the row that a control is in, or else the one in focus, if the page is about that.
fn record_of(scene: Scene, control: &Control) -> Option<Record> {
    let (page, focus) = (scene.page, scene.focus.filter(|_| !scene.draft.creates));
    let row = page.record_of(control).filter(|_| is_anothers(page, control));
    let is_its_own = |own: usize| row.is_none() || page.lies_in(control, own);
    let is_open = |own: &Focus| own.is_strict || (row.is_none() && (own.heads(page) || scene.draft.home.is_some()));
    let is_about = focus.is_some_and(|own| own.row(page).map_or(is_open(own), is_its_own));
    if is_about { focus?.record.clone() } else { row.map(|row| Record::at(page, row)) }
}

impl Change {
    fn pressing(scene: Scene, record: Option<Record>, control: &Control) -> Self {
        Self { press: record.as_ref().map(|own| Before::new(scene.page, own, control)), record, ..Self::default() }
    }

    /// On a record that has only been opened, "Remove photo" leaves the record there.
    pub fn of_press(scene: Scene, control: &Control) -> Self {
        let (page, verb) = (scene.page, content(&control.label).into_iter().next().unwrap_or_default());
        let is_for_a_part = scene.focus.is_some_and(|own| {
            let says_more = || !matches!(for_action(page, &[control], &verb, &own.words(page)), Ok(Some(_)));
            !own.is_strict && !is_anothers(page, control) && removes(&control.label) && says_more()
        });
        Self::pressing(scene, record_of(scene, control).filter(|_| !is_for_a_part), control)
    }

    pub fn of_value(scene: Scene, placement: &Placement) -> Self {
        let record = placement
            .locate(scene.page)
            .or(placement.tucked_away(scene.page))
            .and_then(|control| record_of(scene, control));
        let values = Expected::of(scene.page, placement).into_iter().collect();
        Self { record, values, home: scene.draft.home.clone(), ..Self::default() }
    }

    /// One for each record that a form is for. The last is the main one.
    pub fn of_form(scene: Scene, button: &Control) -> Vec<Self> {
        let (page, mut all) = (scene.page, Vec::<Self>::new());
        let unsent = || scene.draft.placements.iter().filter(|own| !own.sealed);
        let is_ticked = |own: &Selection| unsent().any(|it| own.boxes.contains(&it.control_id));
        if let Some(ticked) = selection(page, button).filter(is_ticked) {
            let action = Control { label: ticked.action, ..button.clone() };
            let rows = ticked.boxes.iter().filter_map(|id| page.control(id));
            return rows.map(|own| Self::pressing(scene, record_of(scene, own), &action)).collect();
        }
        for mut own in unsent().map(|own| Self::of_value(scene, own)) {
            let cells = |own: &Self| own.record.as_ref().map(|record| record.cells.clone());
            match all.iter_mut().find(|known| cells(known) == cells(&own)) {
                Some(known) => known.values.append(&mut own.values),
                None => all.push(own),
            }
        }
        let press = Self::of_press(scene, button);
        if all.is_empty() || (removes(&button.label) && press.record.is_some()) { [press].into() } else { all }
    }
}
