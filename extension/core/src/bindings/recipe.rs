//! Recording a chore, reviewing it, and mending a recipe.

use std::collections::BTreeMap;

use foxpaw_core::{Date, Gesture, Order, Recipe, Recording};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::{Thrown, give, give_all, read};
use crate::job::Job;
use crate::recipe::{self, Draft, StepText, Summary, Variable};

fn pairs(values: &str) -> Thrown<Vec<(String, String)>> {
    Ok(read::<BTreeMap<String, String>>(values)?.into_iter().collect())
}

/// The values, with dates and numbers spelled as the recipe needs them. `today` is `YYYY-MM-DD`.
#[wasm_bindgen]
pub fn understand(file: &str, values: &str, today: String, locale: &str) -> Thrown<String> {
    let (mut values, today) = (pairs(values)?, Date::try_from(today).map_err(JsError::new)?);
    let mut recipe = Recipe::default();
    recipe.parameters = if Job::is_meant(file) {
        Job::from_json(file)?.parameters().into()
    } else {
        Recipe::from_json(file)?.parameters
    };
    recipe.understand(&mut values, today, Order::of_locale(locale))?;
    Ok(serde_json::to_string(&values.into_iter().collect::<BTreeMap<_, _>>())?)
}

/// Which of a run's steps a check is about.
#[wasm_bindgen(js_name = stepOf)]
pub fn step_of(steps: &str, part: &str) -> Thrown<Option<usize>> {
    Ok(Recipe::step_of(&read::<Vec<_>>(steps)?, part))
}

/// Checks a recipe's or a job's file, and describes it.
#[wasm_bindgen(js_name = describeRecipe)]
pub fn describe_recipe(file: &str) -> Thrown<Ts<Summary>> {
    give(if Job::is_meant(file) {
        Summary::of_job(Job::from_json(file)?)
    } else {
        Summary::of(&Recipe::from_json(file)?)
    })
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

/// The file with the steps that a model has found in the place of its own, if those can take its parameters.
#[wasm_bindgen(js_name = repairRecipe)]
pub fn repair_recipe(file: &str, values: &str, ran: &str) -> Thrown<Option<String>> {
    Ok(recipe::with_parameters(Recipe::from_json(file)?, read(ran)?, &pairs(values)?).map(|own| own.to_json()))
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

    /// What is left of `steps`, once this has been shown for the one at `at`.
    #[wasm_bindgen(js_name = goingOn)]
    pub fn going_on(&self, steps: &str, at: usize) -> Thrown<String> {
        Ok(serde_json::to_string(&recipe::going_on(&read::<Vec<_>>(steps)?, at, &self.0.recipe().steps))?)
    }

    /// Where the steps end that this stands for.
    #[wasm_bindgen(js_name = standsUpTo)]
    pub fn stands_up_to(&self, steps: &str, at: usize) -> Thrown<usize> {
        Ok(recipe::stands_up_to(&read::<Vec<_>>(steps)?, at, &self.0.recipe().steps))
    }

    /// The goal to go on with, once this has been shown for the run that has stopped.
    #[wasm_bindgen(js_name = goalAfter)]
    pub fn goal_after(&self, goal: &str, result: &str) -> Thrown<Option<String>> {
        Ok(read::<crate::stop::Stopped>(result)?.goal_after(goal, &self.0))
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

    #[wasm_bindgen(js_name = ofRecipe)]
    pub fn of_recipe(file: &str, values: &str) -> Thrown<JsDraft> {
        Ok(Self(Draft::of_recipe(Recipe::from_json(file)?, &pairs(values)?)))
    }

    pub fn vary(&mut self, name: &str, varies: bool) -> Thrown<()> {
        Ok(self.0.vary(name, varies)?)
    }

    pub fn rename(&mut self, name: &str, words: &str) -> Thrown<()> {
        Ok(self.0.rename(name, words)?)
    }

    pub fn texts(&self, step: usize) -> Thrown<Vec<Ts<StepText>>> {
        give_all(self.0.steps().get(step).map(recipe::texts_in).unwrap_or_default())
    }

    pub fn edit(&mut self, step: usize, texts: Vec<String>) -> Thrown<()> {
        Ok(self.0.edit(step, texts)?)
    }

    pub fn add(&mut self, kind: &str) -> Thrown<()> {
        Ok(self.0.add(kind)?)
    }

    pub fn swap(&mut self, step: usize) {
        self.0.swap(step);
    }

    pub fn splice(&mut self, from: usize, to: usize, recording: &JsRecording) {
        self.0.splice(from, to, &recording.0);
    }

    pub fn doubts(&self) -> Vec<usize> {
        self.0.doubts()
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
