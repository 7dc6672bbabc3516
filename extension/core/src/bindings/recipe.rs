//! Recording a chore, reviewing it, and mending a recipe.

use foxpaw_core::{Gesture, Recipe, Recording};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, give, give_all, read};
use crate::recipe::{self, Draft, Summary, Variable};

/// Checks a recipe's file, and describes it.
#[wasm_bindgen(js_name = describeRecipe)]
pub fn describe_recipe(file: &str) -> Thrown<Ts<Summary>> {
    give(Summary::of(&Recipe::from_json(file)?))
}

/// The name of the control that a failed check is about, if a step has it.
#[wasm_bindgen(js_name = lostIn)]
pub fn lost_in(file: &str, part: &str) -> Thrown<Option<String>> {
    Ok(recipe::lost_in(&Recipe::from_json(file)?, part).map(|(_, name)| name))
}

/// The mended file, if the gesture has hit a control.
#[wasm_bindgen(js_name = mendRecipe)]
pub fn mend_recipe(file: &str, part: &str, gesture: &str) -> Thrown<Option<String>> {
    let (mut own, Gesture { nodes, page, .. }) = (Recipe::from_json(file)?, read(gesture)?);
    let Some(control) = nodes.iter().find_map(|node| page.controls.iter().find(|own| own.node == *node)) else {
        return Ok(None);
    };
    recipe::mend(&mut own, part, control)?;
    Ok(Some(own.to_json()))
}

#[wasm_bindgen(js_name = Recording)]
#[derive(Default)]
pub struct JsRecording(Recording);

#[wasm_bindgen(js_class = Recording)]
impl JsRecording {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn note(&mut self, gesture: &str) -> Thrown<()> {
        self.0.note(&read(gesture)?);
        Ok(())
    }

    pub fn sentences(&self) -> Vec<String> {
        self.0.recipe().sentences()
    }

    pub fn draft(&self) -> JsDraft {
        JsDraft(Draft::recorded(&self.0))
    }
}

#[wasm_bindgen(js_name = RecipeDraft)]
pub struct JsDraft(Draft);

#[wasm_bindgen(js_class = RecipeDraft)]
impl JsDraft {
    #[wasm_bindgen(js_name = ofRun)]
    pub fn of_run(url: &str, steps: Option<String>, result: &str) -> Thrown<JsDraft> {
        Ok(Self(Draft::of_run(url, steps.as_deref().map(read).transpose()?, &read(result)?)))
    }

    pub fn variables(&self) -> Thrown<Vec<Ts<Variable>>> {
        give_all(self.0.variables.clone())
    }

    pub fn vary(&mut self, name: &str, varies: bool) {
        self.0.variables.iter_mut().filter(|own| own.name == name).for_each(|own| own.varies = varies);
    }

    pub fn remove(&mut self, step: usize) {
        self.0.remove(step);
    }

    pub fn summary(&self) -> Thrown<Ts<Summary>> {
        give(Summary::of(&self.0.recipe("")))
    }

    /// Its file, checked.
    pub fn file(&self, name: &str) -> Thrown<String> {
        Ok(Recipe::from_json(&self.0.recipe(name).to_json())?.to_json())
    }
}
