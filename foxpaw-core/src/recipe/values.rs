//! A value as a person gives it for a parameter: "next Friday" for a date, or "$1,200" for a number.

use super::{Recipe, RecipeError};
use crate::prelude::*;

impl Recipe {
    /// Spells each value as its parameter's example is spelled, where that is a date or a number. `order` says how to
    /// read `04/06/2027`.
    pub fn understand(&self, values: &mut [(String, String)], today: Date, order: Order) -> Result<(), RecipeError> {
        for (name, value) in values.iter_mut().filter(|(_, value)| is_worded(value)) {
            let parameter = self.parameters.iter().find(|own| own.name == *name);
            let Some(example) = parameter.and_then(|own| own.example.as_ref()) else { continue };
            let is_date = Date::try_from(example.clone()).is_ok_and(|day| String::from(day) == *example);
            if is_date {
                let day = Calendar { today, order }.meant_date(value);
                *value =
                    day.ok_or(RecipeError(format!("{name} must be a date, such as 2027-03-14 or next Friday")))?.into();
            } else if let Some(figure) = amount(value).filter(|_| is_figure(example) && !is_figure(value)) {
                *value = figure.trim_end_matches('.').into();
            }
        }
        Ok(())
    }
}
