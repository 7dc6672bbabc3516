//! A recipe under review: which of its values vary, which steps stay, and mending a step whose control is gone.

use foxpaw_core::{Control, Parameter, Recipe, RecipeError, Recording};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use crate::sheet::is_sensitive;
use crate::{Error, refuse};

const MASK: &str = "•••";

impl From<RecipeError> for Error {
    fn from(error: RecipeError) -> Self {
        Self(error.to_string())
    }
}

/// A value of a recipe that may vary.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Variable {
    /// Its parameter's name.
    pub name: String,
    /// As it was.
    pub value: String,
    /// Whether it is to be a parameter.
    pub varies: bool,
}

/// What a person is shown of a recipe.
#[derive(Serialize, Tsify)]
pub struct Summary {
    /// Its name.
    pub name: String,
    /// Its first page.
    pub url: String,
    /// The least scope of a loan for it.
    #[tsify(type = "import('foxgate').Scope")]
    pub scope: &'static str,
    /// What it asks for.
    #[tsify(type = "{ name: string; example?: string; secret?: boolean }[]")]
    pub parameters: Vec<Parameter>,
    /// A sentence for each step.
    pub sentences: Vec<String>,
    /// Those of the steps that press or send.
    pub writes: Vec<String>,
}

impl Summary {
    /// Describes it.
    pub fn of(recipe: &Recipe) -> Self {
        let (name, url, parameters) = (recipe.name.clone(), recipe.url.clone(), recipe.parameters.clone());
        Self { name, url, scope: recipe.scope(), parameters, sentences: recipe.sentences(), writes: recipe.writes() }
    }
}

/// What is read of a verified run.
#[derive(Deserialize)]
pub struct Proven {
    /// Its typed steps, with secrets masked.
    ran: Vec<Value>,
    steps: Vec<Value>,
    writes: Vec<Value>,
}

/// Calls `visit` with each text in some steps, the member of the step that holds it, and its own key.
fn each_text(value: &mut Value, member: &str, key: &str, visit: &mut dyn FnMut(&mut String, &str, &str)) {
    match value {
        Value::String(text) => visit(text, member, key),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, member, key, visit)),
        // In a list of values, each names its field beside it.
        Value::Object(members)
            if matches!(member, "set" | "add" | "remove")
                && members.contains_key("field")
                && members.contains_key("value") =>
        {
            let field = members["field"].as_str().or(members["field"]["name"].as_str()).unwrap_or("value").to_owned();
            each_text(&mut members["value"], member, &field, visit);
        }
        Value::Object(members) => members.iter_mut().for_each(|(name, own)| {
            each_text(own, if matches!(member, "" | "do" | "then" | "else") { name } else { member }, name, visit)
        }),
        _ => {}
    }
}

fn has_words(steps: &[Value]) -> bool {
    let inner = |step: &Value| {
        ["do", "then", "else"].iter().any(|own| step[own].as_array().is_some_and(|steps| has_words(steps)))
    };
    steps.iter().any(|step| step.get("say").is_some() || inner(step))
}

fn texts_of(recipe: &mut Recipe, mut visit: impl FnMut(&mut String, &str, &str)) {
    recipe.steps.iter_mut().for_each(|step| each_text(step, "", "", &mut visit));
}

/// `text` with `new` wherever `old` stands in it as a whole. `joins` are the other characters that make a word go on.
fn replaced(text: &str, old: &str, new: &str, joins: &str) -> String {
    let goes_on = |next: Option<char>| next.is_some_and(|own| own.is_alphanumeric() || joins.contains(own));
    let (mut whole, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old) {
        if !goes_on(text[..at].chars().next_back()) && !goes_on(text[at + old.len()..].chars().next()) {
            whole.extend([&text[done..at], new]);
            done = at + old.len();
        }
    }
    whole + &text[done..]
}

/// A recipe that has not been saved.
pub struct Draft {
    /// With its values as they were. Only its secrets are parameters.
    recipe: Recipe,
    /// The values that may vary.
    pub variables: Vec<Variable>,
}

impl Draft {
    /// `known` are values that are likely to vary, each with what it is, and whether to suggest so.
    fn new(mut recipe: Recipe, known: Vec<(String, String, bool)>) -> Self {
        let (mut found, mut links) = (Vec::new(), Vec::new());
        texts_of(&mut recipe, |text, member, key| match (member, key) {
            ("set" | "add" | "remove", _) => found.push((key.to_owned(), text.clone(), true)),
            ("in" | "each", _) | (_, "row") => found.push(("record".into(), text.clone(), true)),
            ("open", "open") => links.push(("link".into(), text.clone(), false)),
            _ => {}
        });
        let (mut named, mut variables) = (recipe.clone(), Vec::<Variable>::new());
        for (label, value, varies) in found.into_iter().chain(known).chain(links) {
            let is_secret = recipe.parameters.iter().any(|own| value == format!("{{{{{}}}}}", own.name));
            if !is_secret && !value.trim().is_empty() && variables.iter().all(|own| own.value != value) {
                let name = named.name_for(&label);
                named.parameters.push(Parameter::new(&name, Some(&value)));
                variables.push(Variable { name, value, varies });
            }
        }
        variables.sort_by_key(|own| !own.name.starts_with("record"));
        let mut draft = Self { recipe, variables };
        draft.drop_unused();
        draft
    }

    /// From what a person has shown.
    pub fn recorded(recording: &Recording) -> Self {
        let records = recording.records().iter().map(|name| ("record".into(), name.clone(), true));
        let parts = recording.address_parts().iter().map(|part| ("address part".into(), part.clone(), false));
        Self::new(recording.recipe(), records.chain(parts).collect())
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
        let pair = |own: &Value| Some((own["action"].as_str()?.into(), own["text"].as_str()?.into(), true));
        let records = run.writes.iter().filter_map(|own| Some(("record".into(), own["record"].as_str()?.into(), true)));
        Self::new(recipe, run.steps.iter().filter_map(pair).chain(records).collect())
    }

    /// Has `variables` take the place of their values.
    fn with(&self, variables: &[&Variable]) -> Recipe {
        let (mut recipe, mut longest_first) = (self.recipe.clone(), variables.to_vec());
        longest_first.sort_by_key(|own| std::cmp::Reverse(own.value.len()));
        for Variable { name, value, .. } in longest_first {
            let mark = format!("{{{{{name}}}}}");
            texts_of(&mut recipe, |text, member, key| match member {
                _ if key == "role" && matches!(member, "press" | "open" | "download") => {}
                _ if text == value => text.clone_from(&mark),
                "say" => *text = replaced(&text.replace(&format!("\"{value}\""), &mark), value, &mark, "_{}@"),
                // A button may name its record, as "Delete Oak Bench" does.
                "press" | "expect" | "confirm" if value.len() > 2 && name.starts_with("record") => {
                    *text = replaced(text, value, &mark, "_{}-")
                }
                _ => {}
            });
            let path = recipe.url.match_indices('/').nth(2).map_or(recipe.url.len(), |(at, _)| at);
            if name.starts_with("address") || name.starts_with("record") {
                recipe.url =
                    format!("{}{}", &recipe.url[..path], replaced(&recipe.url[path..], value, &mark, "_{}-.%"));
            }
        }
        recipe.parameters.splice(..0, variables.iter().map(|own| Parameter::new(&own.name, Some(&own.value))));
        recipe
    }

    fn drop_unused(&mut self) {
        let is_used = |recipe: &Recipe, name: &str| {
            format!("{}{}", recipe.url, json!(recipe.steps)).contains(&format!("{{{{{name}}}}}"))
        };
        self.variables = self.variables.iter().filter(|own| is_used(&self.with(&[own]), &own.name)).cloned().collect();
        self.recipe.parameters =
            self.recipe.parameters.iter().filter(|own| is_used(&self.recipe, &own.name)).cloned().collect();
    }

    /// Takes a step out.
    pub fn remove(&mut self, step: usize) {
        if step < self.recipe.steps.len() {
            self.recipe.steps.remove(step);
            self.drop_unused();
        }
    }

    /// The recipe as it now stands, unchecked.
    pub fn recipe(&self, name: &str) -> Recipe {
        let mut recipe = self.with(&self.variables.iter().filter(|own| own.varies).collect::<Vec<_>>());
        recipe.name = name.into();
        recipe
    }
}

/// The step that names the control or the field of a check that has failed, and that name.
pub fn lost_in(recipe: &Recipe, part: &str) -> Option<(usize, String)> {
    let name_in = |step: &Value| {
        let (verb, target) =
            ["press", "open", "download"].into_iter().find_map(|verb| Some((verb, step.get(verb)?))).unzip();
        let name = target.and_then(|own| own.as_str().or(own["name"].as_str()));
        let mut keys =
            ["set", "add", "remove"].into_iter().filter_map(|verb| step[verb].as_object()).flat_map(|own| own.keys());
        let is_target = |name: &&str| part.starts_with(&format!("{} \"{name}\"", verb.unwrap_or_default()));
        name.filter(is_target)
            .map(String::from)
            .or_else(|| keys.find(|key| part.starts_with(&format!("{key}:"))).cloned())
    };
    recipe.steps.iter().enumerate().find_map(|(at, step)| Some((at, name_in(step)?)))
}

/// Has the step of a failed check name `control` from now on.
pub fn mend(recipe: &mut Recipe, part: &str, control: &Control) -> Result<(), Error> {
    let Some((at, old)) = lost_in(recipe, part) else { refuse!("no step of the recipe names that control") };
    let label = control.label.trim_end_matches([':', '*', ' ']);
    if label.is_empty() {
        refuse!("that control has no name by which a run could find it");
    }
    for (verb, own) in recipe.steps[at].as_object_mut().into_iter().flatten() {
        match (&**verb, own) {
            ("press" | "open" | "download", own) if own.is_string() => *own = label.into(),
            ("press" | "open" | "download", own) => own["name"] = label.into(),
            ("set" | "add" | "remove", Value::Object(values)) => {
                let value = values.remove(&old);
                values.extend(value.map(|value| (label.into(), value)));
            }
            _ => {}
        }
    }
    Ok(())
}
