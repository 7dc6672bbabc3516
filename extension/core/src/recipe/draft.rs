//! A recipe under review: which of its values vary, what they are called, and which steps it has.

use foxpaw_core::{Parameter, Recipe, Recording, literal, names_in};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use super::step::{blank, with_texts};
use super::texts::{has_words, replaced, texts_of};
use crate::sheet::is_sensitive;
use crate::{Error, refuse};

const MASK: &str = "•••";

/// A value of a recipe that may vary.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct Variable {
    /// Its parameter's name.
    pub name: String,
    /// As it was.
    pub value: String,
    /// Whether it is a parameter.
    pub varies: bool,
    /// It names a record, as a button or the first address may do too.
    #[serde(skip)]
    is_record: bool,
    /// What else is known of its parameter.
    #[serde(skip)]
    parameter: Parameter,
}

impl Variable {
    fn new(label: &str, value: &str, varies: bool, is_record: bool) -> Self {
        Self { name: label.into(), value: value.into(), varies, is_record, ..Self::default() }
    }

    fn mark(&self) -> String {
        format!("{{{{{}}}}}", self.name)
    }

    /// Has its parameter take the place of its value.
    fn enter(&self, recipe: &mut Recipe) {
        let (mark, value) = (self.mark(), &self.value);
        texts_of(recipe, |text, member, key| match member {
            _ if key == "role" && matches!(member, "press" | "open" | "download") => {}
            _ if text == value || *text == literal(value) => text.clone_from(&mark),
            "say" => *text = replaced(&text.replace(&format!("\"{value}\""), &mark), value, &mark, "_{}@"),
            // A button may name its record, as "Delete Oak Bench" does.
            "press" | "expect" | "confirm" if value.len() > 2 && self.is_record => {
                *text = replaced(text, value, &mark, "_{}-")
            }
            _ => {}
        });
        let path = recipe.url.match_indices('/').nth(2).map_or(recipe.url.len(), |(at, _)| at);
        if self.is_record {
            recipe.url = format!("{}{}", &recipe.url[..path], replaced(&recipe.url[path..], value, &mark, "_{}-.%"));
        }
    }
}

fn has_mark(recipe: &Recipe, name: &str) -> bool {
    names_in(&format!("{}{}", recipe.url, json!(recipe.steps))).contains(&name)
}

fn replace_mark(recipe: &mut Recipe, mark: &str, with: &str) {
    let (is_mark, typed) = (!names_in(with).is_empty(), literal(mark));
    texts_of(recipe, |text, member, _| {
        let with = if member == "say" && !is_mark { format!("\"{with}\"") } else { with.into() };
        *text = text.split(&typed).map(|part| part.replace(mark, &with)).collect::<Vec<_>>().join(&typed);
    });
    recipe.url = recipe.url.replace(mark, with);
}

/// What is read of a verified run.
#[derive(Deserialize)]
pub struct Proven {
    /// Its typed steps, with secrets masked.
    ran: Vec<Value>,
    steps: Vec<Value>,
    writes: Vec<Value>,
}

/// A recipe that has not been saved.
#[derive(Clone)]
pub struct Draft {
    /// The variables that vary stand in it by their names. Only its secrets are listed as its parameters.
    recipe: Recipe,
    /// The values that may vary.
    pub variables: Vec<Variable>,
    /// The steps that did not find their control on the page that was recorded.
    doubts: Vec<Value>,
}

/// What a run's records are likely to be called: the last part of its address that is a plural.
fn kind_in(url: &str) -> String {
    let path = url.split(['?', '#']).next().unwrap_or_default().splitn(4, '/').nth(3).unwrap_or_default();
    let plural = path.rsplit('/').find(|own| {
        own.len() > 3 && own.ends_with('s') && !own.ends_with("ss") && own.chars().all(char::is_alphabetic)
    });
    plural.map_or("name".into(), |own| {
        own.strip_suffix("ies").map_or(own.trim_end_matches('s').into(), |stem| format!("{stem}y"))
    })
}

impl Draft {
    /// Makes a variable of each of `known`, and of each other value of the steps that has none. `suggests` has fields' and
    /// records' values vary.
    fn find_variables(&mut self, known: Vec<Variable>, suggests: bool) {
        let (mut found, mut links, kind) = (Vec::new(), Vec::new(), kind_in(&self.recipe.url));
        texts_of(&mut self.recipe, |text, member, key| match (member, key) {
            // Braces that are to be typed belong to a value of `known`, or stay as they are.
            ("set" | "add" | "remove", _) if text.contains("{{{{") => {}
            ("set" | "add" | "remove", _) => found.push(Variable::new(key, text, suggests, false)),
            ("in" | "each", _) | (_, "row") => found.push(Variable::new(&kind, text, suggests, true)),
            ("open", "open") => links.push(Variable::new(text, text, false, false)),
            _ => {}
        });
        let (mut named, first) = (self.recipe.clone(), self.variables.len());
        named.parameters.extend(self.variables.iter().map(|own| Parameter::new(&own.name, Some(""))));
        let (written, url) = (json!(self.recipe.steps).to_string(), self.recipe.url.clone());
        let is_used = |own: &Variable| {
            own.is_record
                || url.contains(&own.value)
                || written.contains(json!(literal(&own.value)).to_string().trim_matches('"'))
        };
        for own in known.into_iter().filter(is_used).chain(found).chain(links) {
            let is_mark = named.parameters.iter().any(|it| own.value.contains(&format!("{{{{{}}}}}", it.name)));
            if !is_mark && !own.value.trim().is_empty() && self.variables.iter().all(|it| it.value != own.value) {
                let name = named.name_for(&own.name);
                named.parameters.push(Parameter::new(&name, Some("")));
                self.variables.push(Variable { name, ..own });
            }
        }
        self.variables[first..].sort_by_key(|own| !(own.is_record && own.varies));
        let mut varying: Vec<&Variable> =
            self.variables.iter().filter(|own| own.varies && !own.value.is_empty()).collect();
        varying.sort_by_key(|own| std::cmp::Reverse(own.value.len()));
        varying.into_iter().for_each(|own| own.enter(&mut self.recipe));
        self.drop_unused();
    }

    fn drop_unused(&mut self) {
        let recipe = self.recipe.clone();
        self.variables.retain(|own| {
            let mut tried = recipe.clone();
            (!own.varies).then(|| own.enter(&mut tried));
            has_mark(&tried, &own.name)
        });
        self.recipe.parameters.retain(|own| has_mark(&recipe, &own.name));
    }

    fn of(recipe: Recipe) -> Self {
        Self { recipe, variables: Vec::new(), doubts: Vec::new() }
    }

    /// From what a person has shown.
    pub fn recorded(recording: &Recording) -> Self {
        let mut own = Self::of(Recipe::default());
        own.recipe.url = recording.recipe().url;
        own.splice(0, 0, recording);
        own
    }

    /// Puts what a person has shown in the place of the steps from `from` up to `to`.
    pub fn splice(&mut self, from: usize, to: usize, recording: &Recording) {
        let (shown, count) = (recording.recipe(), self.recipe.steps.len());
        let is_new = |own: &Parameter| self.recipe.parameters.iter().all(|it| it.name != own.name);
        self.recipe.parameters.extend(shown.parameters.iter().filter(|own| is_new(own)).cloned().collect::<Vec<_>>());
        self.recipe.steps.splice(from.min(count)..to.max(from).min(count), shown.steps);
        let records = recording.records().iter().map(|(kind, name)| Variable::new(kind, name, true, true));
        // A chore that starts on its record's own page names that only in its address.
        let (parts, is_unnamed) = (recording.address_parts(), recording.records().is_empty() && count == 0);
        // A form's own name, as in /contact, is no record's.
        let is_unnamed = is_unnamed
            && self
                .recipe
                .url
                .trim_end_matches('/')
                .splitn(4, '/')
                .nth(3)
                .is_some_and(|path| path.contains(['/', '?', '#']));
        let parts = parts
            .iter()
            .enumerate()
            .filter(|_| count == 0)
            .map(|(at, (kind, part))| Variable::new(kind, part, is_unnamed && at + 1 == parts.len(), true));
        let value = |(noun, value): (&str, &str)| {
            let mut own = Variable::new(noun, value, true, false);
            own.parameter.file = recording.files().any(|name| name == value);
            own
        };
        self.doubts.extend(recording.doubts().cloned());
        self.find_variables(records.chain(recording.values().map(value)).chain(parts).collect(), true);
    }

    /// From a saved recipe. `values` are those of a run, which count in the place of its examples.
    pub fn of_recipe(mut recipe: Recipe, values: &[(String, String)]) -> Self {
        let (secrets, plain): (Vec<_>, Vec<_>) = recipe.parameters.into_iter().partition(|own| own.secret);
        recipe.parameters = secrets;
        let variable = |parameter: Parameter| {
            let given = values.iter().find(|(name, _)| *name == parameter.name).map(|(_, value)| value);
            let value = given.or(parameter.example.as_ref()).cloned().unwrap_or_default();
            Variable { name: parameter.name.clone(), value, varies: true, is_record: false, parameter }
        };
        let (mut own, kept): (_, Vec<Variable>) = (Self::of(recipe), plain.into_iter().map(variable).collect());
        // A value that happens to equal an example stays as it is.
        own.variables = kept.iter().map(|it| Variable { value: String::new(), ..it.clone() }).collect();
        own.find_variables(Vec::new(), false);
        own.variables.iter_mut().for_each(|it| {
            kept.iter().filter(|old| old.name == it.name).for_each(|old| it.value.clone_from(&old.value))
        });
        own
    }

    /// From a run that began at `url`. `steps` are those that it was given. Words are saved as the steps that
    /// they came to, so that the recipe needs no planner.
    pub fn of_run(url: &str, steps: Option<Vec<Value>>, run: &Proven) -> Self {
        let mut recipe = Recipe::default();
        (recipe.url, recipe.steps) =
            (url.into(), steps.filter(|own| !has_words(own)).unwrap_or_else(|| run.ran.clone()));
        let mut named = recipe.clone();
        let mut secret = |label: &str| {
            let name = named.name_for(label);
            named.parameters.push(Parameter::new(&name, None));
            format!("{{{{{name}}}}}")
        };
        texts_of(&mut recipe, |text, member, key| {
            if matches!(member, "set" | "add") && (is_sensitive(key, text) || text.contains(MASK)) {
                *text = secret(key);
            } else if member == "say" {
                while text.contains(MASK) {
                    *text = text.replacen(MASK, &secret("secret"), 1);
                }
            }
        });
        recipe.parameters = named.parameters;
        let label = |own: &Value| {
            Some(Variable::new(own["action"].as_str().filter(|it| !it.is_empty())?, own["text"].as_str()?, true, false))
        };
        let records =
            run.writes.iter().filter_map(|own| Some(Variable::new(&kind_in(url), own["record"].as_str()?, true, true)));
        let mut own = Self::of(recipe);
        own.find_variables(Vec::new(), true);
        own.find_variables(records.chain(run.steps.iter().filter_map(label)).collect(), true);
        own
    }

    /// Makes a value a parameter, or fixes it.
    pub fn vary(&mut self, name: &str, varies: bool) -> Result<(), Error> {
        let Some(own) = self.variables.iter_mut().find(|own| own.name == name && own.varies != varies) else {
            return Ok(());
        };
        match varies {
            true => own.enter(&mut self.recipe),
            false if own.value.is_empty() => refuse!("{name} has no example to stand in its place"),
            false => replace_mark(&mut self.recipe, &own.mark(), &literal(&own.value)),
        }
        own.varies = varies;
        Ok(())
    }

    /// Calls a parameter by other words.
    pub fn rename(&mut self, name: &str, words: &str) -> Result<(), Error> {
        let mut others = self.recipe("");
        others.parameters = self
            .variables
            .iter()
            .map(|own| Parameter::new(&own.name, None))
            .chain(self.recipe.parameters.clone())
            .filter(|own| own.name != name)
            .collect();
        let new = Recipe::default().name_for(words);
        if !words.contains(|c: char| c.is_ascii_alphanumeric()) || others.name_for(words) != new {
            refuse!("a parameter needs a name that no other has");
        }
        let Some(own) = self.variables.iter_mut().find(|own| own.name == name) else {
            refuse!("there is no parameter {name}")
        };
        let old = own.mark();
        own.name = new;
        replace_mark(&mut self.recipe, &old, &own.mark());
        Ok(())
    }

    /// Its steps.
    pub fn steps(&self) -> &[Value] {
        &self.recipe.steps
    }

    /// The places of those that may not find their control.
    pub fn doubts(&self) -> Vec<usize> {
        let mut plain = self.recipe.clone();
        self.variables.iter().for_each(|own| replace_mark(&mut plain, &own.mark(), &own.value));
        (0..plain.steps.len()).filter(|at| self.doubts.contains(&plain.steps[*at])).collect()
    }

    /// Takes a step out.
    pub fn remove(&mut self, step: usize) {
        if step < self.recipe.steps.len() {
            self.recipe.steps.remove(step);
            self.drop_unused();
        }
    }

    /// Has a step change places with the one after it.
    pub fn swap(&mut self, step: usize) {
        if step < self.recipe.steps.len().saturating_sub(1) {
            self.recipe.steps.swap(step, step + 1);
        }
    }

    /// Adds a step of this kind at the end.
    pub fn add(&mut self, kind: &str) -> Result<(), Error> {
        self.recipe.steps.push(blank(kind)?);
        Ok(())
    }

    /// Gives a step other texts, if it can run with those.
    pub fn edit(&mut self, step: usize, texts: Vec<String>) -> Result<(), Error> {
        let mut tried = self.clone();
        let Some(own) = tried.recipe.steps.get_mut(step) else { refuse!("there is no step {}", step + 1) };
        *own = with_texts(own, texts);
        tried.find_variables(Vec::new(), false);
        Recipe::from_json(&tried.recipe("Trial").to_json())?;
        *self = tried;
        Ok(())
    }

    /// The recipe as it now stands, unchecked.
    pub fn recipe(&self, name: &str) -> Recipe {
        let former = |first: &Option<String>, old: &String, new: &str| {
            first.clone().or(Some(old.clone())).filter(|own| !own.is_empty() && own != new)
        };
        let parameter = |Variable { name, value, parameter, .. }: &Variable| {
            let mut own = parameter.clone();
            own.first_name = former(&own.first_name, &own.name, name);
            own.example = own.example.or(Some(value.clone()).filter(|_| parameter.name.is_empty()));
            own.name.clone_from(name);
            own
        };
        let mut recipe = self.recipe.clone();
        recipe.parameters.splice(..0, self.variables.iter().filter(|own| own.varies).map(parameter));
        (recipe.first_name, recipe.name) = (former(&recipe.first_name, &recipe.name, name.trim()), name.into());
        recipe
    }
}

/// The steps of a run, with each parameter in the place of its value. `None` unless each value stands in them, and can
/// be told from the others.
pub fn with_parameters(mut recipe: Recipe, ran: Vec<Value>, values: &[(String, String)]) -> Option<Recipe> {
    let variable = |own: &Parameter| {
        let (name, value) = values.iter().find(|(name, _)| *name == own.name)?;
        let is_alone = values.iter().filter(|(_, other)| other == value).count() == 1;
        (is_alone && !value.is_empty()).then(|| Variable::new(name, value, true, false))
    };
    let variables: Vec<Variable> =
        recipe.parameters.iter().filter(|own| !own.secret).map(variable).collect::<Option<_>>()?;
    recipe.steps = ran;
    variables.iter().for_each(|own| own.enter(&mut recipe));
    let is_whole =
        variables.iter().all(|own| has_mark(&recipe, &own.name)) && !json!(recipe.steps).to_string().contains(MASK);
    Recipe::from_json(&recipe.to_json()).ok().filter(|_| is_whole)
}
