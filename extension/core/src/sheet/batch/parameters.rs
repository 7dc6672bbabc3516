//! A sheet that runs a recipe: its columns are the recipe's parameters.

use foxpaw_core::{BoundRecipe, Delivery, Recipe, Write};

use super::Batch;
use crate::sheet::Table;
use crate::{Error, refuse};

/// The parameter that a column goes to by its name: "Real Name" finds `real_name`.
pub fn parameter_for<'a>(recipe: &'a Recipe, column: &str) -> Option<&'a str> {
    let bare = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    recipe.parameters.iter().map(|own| own.name.as_str()).find(|name| bare(name) == bare(column))
}

/// Gives each column its parameter's own name. Each parameter needs a column, or to be among the `secrets`.
pub fn assign(
    recipe: &Recipe,
    table: &mut Table,
    fields: &mut [(usize, String)],
    secrets: &[String],
) -> Result<(), Error> {
    for (at, field) in fields.iter_mut() {
        let column = &mut table.outline.columns[*at];
        let Some(name) = parameter_for(recipe, field) else {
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
    format!("Of its writes, {}, and no other was begun.", writes.iter().map(told).collect::<Vec<_>>().join(", "))
}

impl Batch {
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
