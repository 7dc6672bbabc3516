//! A sheet that runs a recipe: its columns are the recipe's parameters.

use foxpaw_core::{BoundRecipe, Delivery, Parameter, Recipe, Write};

use super::Batch;
use crate::sheet::{Table, mapping};
use crate::{Error, refuse};

/// The parameter that a column goes to by its name: "Real Name" finds `real_name`.
pub fn parameter_for<'a>(recipe: &'a Recipe, column: &str) -> Option<&'a str> {
    let bare = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let by = |name: fn(&Parameter) -> Option<&String>| {
        recipe.parameters.iter().find(|own| name(own).is_some_and(|it| bare(it) == bare(column)))
    };
    by(|own| Some(&own.name)).or(by(|own| own.first_name.as_ref())).map(|own| own.name.as_str())
}

/// The fields under the names that the journal knows, which a renaming does not change.
pub fn first_names(recipe: Option<&Recipe>, fields: &[(usize, String)]) -> Vec<(usize, String)> {
    let first = |name: &String| recipe?.parameters.iter().find(|own| own.name == *name)?.first_name.clone();
    fields.iter().map(|(at, name)| (*at, first(name).unwrap_or(name.clone()))).collect()
}

/// Gives each column its parameter's own name. Each parameter needs a column, or to be among the `secrets`.
pub fn assign(
    recipe: &Recipe,
    table: &mut Table,
    fields: &mut [(usize, String)],
    secrets: &[String],
) -> Result<(), Error> {
    let found = mapping::parameters_of(table, fields, recipe);
    for ((at, field), found) in fields.iter_mut().zip(found) {
        let column = &mut table.outline.columns[*at];
        let Some(name) = found else {
            let names: Vec<&str> = recipe.parameters.iter().map(|own| own.name.as_str()).collect();
            refuse!(
                "the recipe has no field for the column \"{}\"; its parameters are: {}",
                column.name,
                names.join(", ")
            );
        };
        *field = name.into();
        column.sensitive |= recipe.parameters.iter().any(|own| own.secret && own.name == name);
    }
    for parameter in &recipe.parameters {
        match (fields.iter().filter(|(_, field)| *field == parameter.name).count(), &parameter.name) {
            (0, name) if parameter.secret && !secrets.contains(name) => {
                refuse!("the recipe names the secret {name}: give its value")
            }
            (0, name) if !parameter.secret => refuse!("no column gives the recipe's parameter {name}"),
            (2.., name) => refuse!("two columns go to \"{name}\""),
            _ => {}
        }
    }
    Ok(())
}

/// Which of a row's writes were made, for a person who must finish it by hand.
pub fn account_of(writes: &[Write]) -> String {
    let told = |own: &Write| {
        let fate = match own.delivery {
            Delivery::Sent => "was made",
            Delivery::Rejected => "was turned down",
            Delivery::Unsent => "was not made",
            _ => "may have been made",
        };
        format!("\"{}\" {fate}", own.action)
    };
    format!("Of its writes, {}, and no other was begun", writes.iter().map(told).collect::<Vec<_>>().join(", "))
}

impl Batch {
    /// A row's values, each under a name for its field.
    fn by_place(&self, index: usize) -> Vec<(String, String)> {
        let cells = &self.table.rows[index].cells;
        self.fields.iter().map(|(at, _)| (format!("column_{at}"), cells[*at].text.clone())).collect()
    }

    /// Keeps the steps that a model has found for a row, so that the others need no model.
    pub fn learn(&mut self, index: usize, ran: Vec<serde_json::Value>) {
        let (mut recipe, values) = (Recipe::default(), self.by_place(index));
        (recipe.name, recipe.url) = ("Sheet".into(), self.terms.url.clone());
        recipe.parameters = values.iter().map(|(name, value)| Parameter::new(name, Some(value))).collect();
        self.learned = crate::recipe::with_parameters(recipe, ran, &values).or(self.learned.take());
    }

    pub(super) fn as_learned(&self, index: usize) -> Option<BoundRecipe> {
        self.learned.as_ref()?.bind(&self.by_place(index)).ok()
    }

    /// The recipe with a row's values. A secret that no column gives stands for itself.
    pub(super) fn errand(&self, index: usize) -> Option<Result<BoundRecipe, Error>> {
        let (recipe, cells) = (self.recipe.as_ref()?, &self.table.rows[index].cells);
        let value = |name: &String| {
            let column = self.fields.iter().find(|(_, field)| field == name);
            (name.clone(), column.map_or_else(|| format!("{{{{{name}}}}}"), |(at, _)| cells[*at].text.clone()))
        };
        Some(
            recipe.bind(&recipe.parameters.iter().map(|own| value(&own.name)).collect::<Vec<_>>()).map_err(Error::from),
        )
    }
}
