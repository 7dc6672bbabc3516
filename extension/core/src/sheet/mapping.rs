//! Which field each column would go to.

use foxpaw_core::{Date, Goal, Op, Parameter, Reply, Role, RunState, Snapshot, goes_on as leads_on, preview};
use serde::Serialize;
use serde_json::json;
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
        let columns: Vec<_> = table.outline.columns.iter().map(|column| column.name.clone()).enumerate().collect();
        let found = parameters_of(table, &columns, recipe).into_iter().map(|own| own.unwrap_or_default().into());
        Self { found: found.collect(), labels: recipe.parameters.iter().map(|own| own.name.clone()).collect() }
    }

    /// Matches the columns' first values, and touches nothing.
    pub fn of(table: &Table, page: Snapshot) -> Self {
        let labels = field_names(&page);
        let columns: Vec<_> = table.outline.columns.iter().map(|column| column.name.clone()).enumerate().collect();
        Self { found: fields_of(table, &columns, page).iter().map(|fields| fields.join(", ")).collect(), labels }
    }
}

/// What kind of value a text is, where that tells its column from others.
fn shape_of(text: &str) -> Option<&'static str> {
    let shapes = [
        ("address", text.contains('@') && !text.contains(' ')),
        ("link", text.starts_with("http")),
        ("day", Date::try_from(text.to_owned()).is_ok()),
    ];
    shapes.into_iter().find(|(_, is_so)| *is_so).map(|(name, _)| name)
}

/// The parameter that each of these columns goes to: by its name, else by its meaning, else by its values.
pub(super) fn parameters_of<'a>(
    table: &Table,
    columns: &[(usize, String)],
    recipe: &'a foxpaw_core::Recipe,
) -> Vec<Option<&'a str>> {
    let mut found: Vec<Option<&str>> = columns.iter().map(|(_, name)| parameter_for(recipe, name)).collect();
    let free = |found: &[Option<&str>]| {
        recipe.parameters.iter().filter(|own| !own.secret && !found.contains(&Some(&own.name))).collect::<Vec<_>>()
    };
    let open = |found: &[Option<&str>]| (0..columns.len()).filter(|at| found[*at].is_none()).collect::<Vec<_>>();
    let field = |(node, own): (usize, &&Parameter)| json!({ "id": format!("0:{node}"), "node": node, "tag": "input", "label": own.name.replace('_', " ") });
    let (parameters, places) = (free(&found), open(&found));
    let form = serde_json::from_value(
        json!({ "url": recipe.url, "controls": parameters.iter().enumerate().map(field).collect::<Vec<_>>() }),
    );
    let meant =
        fields_of(table, &places.iter().map(|at| columns[*at].clone()).collect::<Vec<_>>(), form.unwrap_or_default());
    for (at, labels) in places.into_iter().zip(meant) {
        found[at] = parameters.iter().find(|own| labels == [own.name.replace('_', " ")]).map(|own| &*own.name);
    }
    for parameter in free(&found) {
        let Some(example) = &parameter.example else { continue };
        let cells = |at: &usize| {
            table
                .rows
                .iter()
                .map(|row| &row.cells[columns[*at].0].text)
                .filter(|text| !text.is_empty())
                .collect::<Vec<_>>()
        };
        let is_alike = |at: &usize| {
            cells(at).contains(&example)
                || cells(at).first().is_some_and(|own| shape_of(own).is_some() && shape_of(own) == shape_of(example))
        };
        let has_twin = free(&found).iter().any(|own| {
            own.name != parameter.name
                && shape_of(example).is_some()
                && own.example.as_deref().and_then(shape_of) == shape_of(example)
        });
        if let [only] = open(&found).into_iter().filter(|at| is_alike(at) && !has_twin).collect::<Vec<_>>()[..] {
            found[only] = Some(&parameter.name);
        }
    }
    found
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
