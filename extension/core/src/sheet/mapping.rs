//! Which field each column would go to.

use foxpaw_core::{Date, Goal, Op, Reply, Role, RunState, Snapshot, goes_on as leads_on, preview};
use serde::Serialize;
use tsify::Tsify;

use super::Table;
use super::batch::parameters::parameter_for;

/// A table beside a form.
#[derive(Serialize, Tsify)]
pub struct Mapping {
    /// For each column, the fields that its own name finds.
    pub found: Vec<String>,
    /// The names by which a column could be sent to each of the form's fields.
    pub labels: Vec<String>,
}

impl Mapping {
    /// Matches the columns to a recipe's parameters.
    pub fn for_recipe(table: &Table, recipe: &foxpaw_core::Recipe) -> Self {
        let found =
            table.outline.columns.iter().map(|column| parameter_for(recipe, &column.name).unwrap_or_default().into());
        Self { found: found.collect(), labels: recipe.parameters.iter().map(|own| own.name.clone()).collect() }
    }

    /// Matches the columns' first values, and touches nothing.
    pub fn of(table: &Table, page: Snapshot) -> Self {
        let labels = field_names(&page);
        let columns: Vec<_> = table.outline.columns.iter().map(|column| column.name.clone()).enumerate().collect();
        Self { found: fields_of(table, &columns, page).iter().map(|fields| fields.join(", ")).collect(), labels }
    }
}

/// Whether a form leads on to another page.
pub(super) fn goes_on(page: &Snapshot) -> bool {
    page.controls.iter().any(|own| own.role == Role::Button && leads_on(&own.label))
}

/// The fields that each of these columns finds by the name that it is given.
pub(super) fn fields_of(table: &Table, columns: &[(usize, String)], page: Snapshot) -> Vec<Vec<String>> {
    let sample = |at: usize| table.rows.iter().map(|row| &row.cells[at].text).find(|text| !text.is_empty());
    let values = columns.iter().map(|(at, name)| (name.clone(), sample(*at).cloned().unwrap_or_default()));
    let mut fields = vec![Vec::new(); columns.len()];
    let state = Goal::of_values(values, true).map(|goal| RunState::new("", goal, Date::default()));
    if let Some(plan) = state.ok().and_then(|state| preview(state, page).run(|_| Reply::Done).ok()) {
        for (field, parts) in plan.fields.iter().zip(plan.parts) {
            parts.into_iter().for_each(|at| fields[at].push(field.label.clone()));
        }
    }
    fields
}

pub(super) fn field_names(page: &Snapshot) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for field in page.controls.iter().filter(|control| page.pressed_by(control, Op::Click).is_none()) {
        let name = if field.role == Role::Radio && !field.group.is_empty() { &field.group } else { &field.label };
        if !name.is_empty() && !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}
