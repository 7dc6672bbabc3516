//! A recipe: a saved plan with parameters, as one JSON file. `recording` makes one from what a person does.

pub(crate) mod recording;

use serde::Serialize;
use serde_json::Value;
use url::Url;

use crate::plan::written::{MAX_PLAN_BYTES, PlanError, read_steps};
use crate::plan::{Command, Limits, Part, Step};
use crate::planner::rules::Words;
use crate::planner::rules::frame::said;
use crate::planner::rules::literal::Pressed;
use crate::prelude::*;
use crate::words::{Calendar, cut, fold_identifier, has_phrase, risky};

const VERSION: u64 = 1;
const NAME_CHARS: usize = 100;

/// A value that is given for each run, and that stands in the steps as `{{name}}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Letters, digits and underscores.
    pub name: String,
    /// The value that it had when the recipe was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
    /// It is a password or a card: never stored, parsed or reported.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub secret: bool,
}

impl Parameter {
    /// With no example, it is a secret.
    pub fn new(name: &str, example: Option<&str>) -> Self {
        Self { name: name.into(), example: example.map(String::from), secret: example.is_none() }
    }
}

/// A saved plan with parameters.
///
/// ```
/// let recipe = foxpaw_core::Recipe::from_json(r#"{
///   "recipe": 1, "name": "Set a price", "url": "https://shop.test/products",
///   "parameters": [{ "name": "product" }, { "name": "price" }],
///   "steps": [{ "set": { "Price": "{{price}}" }, "in": "{{product}}" }, { "press": "Save" }]
/// }"#)?;
/// let errand = recipe.bind(&[("product".into(), "Oak Bench".into()), ("price".into(), "149".into())])?;
/// assert!(errand.steps.contains("Oak Bench"));
/// assert_eq!(recipe.writes(), ["press \"Save\""]);
/// # Ok::<(), foxpaw_core::RecipeError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Recipe {
    /// What people call it.
    pub name: String,
    /// The page that it starts on. It keeps to that site.
    pub url: String,
    /// What varies.
    pub parameters: Vec<Parameter>,
    /// Its steps, as in a [`crate::Plan`].
    pub steps: Vec<Value>,
}

/// A recipe with its values, ready for [`crate::Plan::from_json`] and [`crate::Plan::with_secrets`]. It has no `Debug`, as it holds
/// secrets.
#[derive(Serialize)]
#[non_exhaustive]
pub struct BoundRecipe {
    /// The page to load first.
    pub url: String,
    /// The steps, as JSON.
    pub steps: String,
    /// What stands for each `{{name}}` that is left in them.
    pub secrets: Vec<(String, String)>,
}

/// Why a recipe, or the values for it, are refused. It quotes no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RecipeError(String);

fn refuse<T>(why: impl Into<String>) -> Result<T, RecipeError> {
    Err(RecipeError(why.into()))
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Puts something in place of each `{{name}}`, in one pass, so that a value is never looked into.
fn filled(text: &str, value_of: &mut dyn FnMut(&str) -> Result<String, RecipeError>) -> Result<String, RecipeError> {
    let mut pieces = text.split("{{");
    let mut whole = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_once("}}").filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => whole.extend([&value_of(name)?, rest]),
            None => whole.extend(["{{", piece]),
        }
    }
    Ok(whole)
}

/// Each text of some steps, with the name of the member that holds it.
fn fill_in(
    value: &mut Value,
    member: &str,
    value_of: &dyn Fn(&str, &str) -> Result<String, RecipeError>,
) -> Result<(), RecipeError> {
    match value {
        Value::String(text) => *text = filled(text, &mut |name| value_of(name, member))?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill_in(item, member, value_of))?,
        // A field may well be called "go" or "say".
        Value::Object(members) => members.iter_mut().try_for_each(|(name, own)| {
            fill_in(own, if matches!(member, "" | "do" | "then" | "else") { name } else { member }, value_of)
        })?,
        _ => {}
    }
    Ok(())
}

fn parsed(steps: &[Value]) -> Result<Vec<Step<Words>>, PlanError> {
    read_steps(steps, &mut |text| said(text, Calendar::default(), &mut Limits::default()))
}

/// Whether a step presses or sends something, other than to save a file.
fn commits(step: &Step<Words>) -> bool {
    match step {
        Step::Do(_, Command::Press(own)) => !own.downloads,
        _ => matches!(
            step,
            Step::Do(_, Command::Submit | Command::Close | Command::Move(..))
                | Step::Say(Words::Press(_) | Words::Cart(_))
        ),
    }
}

fn parameter_of(value: &Value) -> Result<Parameter, RecipeError> {
    let Some(name) = value["name"].as_str().filter(|name| is_name(name)) else {
        return refuse("each parameter needs a \"name\" of letters, digits and underscores");
    };
    let fits = |(member, own): (&String, &Value)| match &**member {
        "name" | "example" => own.is_string(),
        "secret" => own.is_boolean(),
        _ => false,
    };
    let (example, secret) = (value["example"].as_str().map(String::from), value["secret"] == true);
    if !value.as_object().into_iter().flatten().all(fits) || (secret && example.is_some()) {
        return refuse(format!("the parameter {name} may have either a text as its \"example\", or \"secret\": true"));
    }
    Ok(Parameter { name: name.into(), example, secret })
}

impl Recipe {
    /// Reads and checks a recipe's file.
    pub fn from_json(json: &str) -> Result<Self, RecipeError> {
        if json.len() > MAX_PLAN_BYTES {
            return refuse(format!("the recipe is larger than {MAX_PLAN_BYTES} bytes"));
        }
        let file: Value = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .or_else(|error| refuse(format!("the recipe is not JSON: {error}")))?;
        match file["recipe"].as_u64() {
            Some(VERSION) => {}
            Some(later @ 2..) => {
                return refuse(format!("the recipe is of version {later}, and this foxpaw reads {VERSION}: update it"));
            }
            _ => return refuse("it is no recipe: that starts with \"recipe\": 1"),
        }
        let is_known = |name: &&String| ["recipe", "name", "url", "parameters", "steps"].contains(&name.as_str());
        if let Some(other) = file.as_object().into_iter().flat_map(|own| own.keys()).find(|name| !is_known(name)) {
            return refuse(format!("a recipe has no \"{}\"", cut(other, 40)));
        }
        if !file["parameters"].is_null() && !file["parameters"].is_array() {
            return refuse("\"parameters\" must be a list");
        }
        let text = |name: &str| String::from(file[name].as_str().unwrap_or_default().trim());
        let parameters =
            file["parameters"].as_array().into_iter().flatten().map(parameter_of).collect::<Result<_, _>>()?;
        let steps = file["steps"].as_array().cloned().unwrap_or_default();
        let recipe = Self { name: text("name"), url: text("url"), parameters, steps };
        recipe.check().map(|()| recipe)
    }

    fn check(&self) -> Result<(), RecipeError> {
        if self.name.is_empty() || self.name.chars().count() > NAME_CHARS {
            return refuse(format!("the recipe needs a name of at most {NAME_CHARS} characters"));
        }
        let is_web = |url: &Url| {
            matches!(url.scheme(), "http" | "https") && url.username().is_empty() && url.password().is_none()
        };
        if !Url::parse(&self.url).is_ok_and(|url| is_web(&url) && !url.authority().contains('{')) {
            return refuse("the recipe's \"url\" must be a whole web address, with no parameter in its host");
        }
        let is_repeat =
            |(at, own): &(usize, &Parameter)| self.parameters[..*at].iter().any(|other| other.name == own.name);
        if let Some((_, twice)) = self.parameters.iter().enumerate().find(is_repeat) {
            return refuse(format!("two parameters are called {}", twice.name));
        }
        self.bind(&self.parameters.iter().map(|own| (own.name.clone(), "1".into())).collect::<Vec<_>>()).map(drop)
    }

    /// Its file, with a line for each parameter and each step.
    pub fn to_json(&self) -> String {
        let lines = |all: Vec<String>| {
            if all.is_empty() { "[]".into() } else { format!("[\n    {}\n  ]", all.join(",\n    ")) }
        };
        let parameters = lines(self.parameters.iter().filter_map(|own| serde_json::to_string(own).ok()).collect());
        let steps = lines(self.steps.iter().map(Value::to_string).collect());
        let (name, url) = (Value::from(&*self.name), Value::from(&*self.url));
        format!(
            "{{\n  \"recipe\": {VERSION},\n  \"name\": {name},\n  \"url\": {url},\n  \"parameters\": {parameters},\n  \"steps\": {steps}\n}}\n"
        )
    }

    /// Gives each parameter its value. A value stays a value: it can add no step, and lead to no other site.
    pub fn bind(&self, values: &[(String, String)]) -> Result<BoundRecipe, RecipeError> {
        let names = || self.parameters.iter().map(|own| own.name.as_str()).collect::<Vec<_>>().join(", ");
        if let Some((name, _)) = values.iter().find(|(name, _)| self.parameters.iter().all(|own| own.name != *name)) {
            return refuse(format!("the recipe has no parameter {}; it has: {}", cut(name, 40), names()));
        }
        let given = |name: &str| match values.iter().rfind(|(own, _)| own == name) {
            Some((_, value)) => Ok(value),
            None => refuse(format!("give a value for {name}")),
        };
        let secrets = self
            .parameters
            .iter()
            .filter(|own| own.secret)
            .map(|own| Ok((own.name.clone(), given(&own.name)?.clone())));
        let secrets: Vec<(String, String)> = secrets.collect::<Result<_, _>>()?;
        let value_of = |name: &str, member: &str| {
            let Some(parameter) = self.parameters.iter().find(|own| own.name == name) else {
                return refuse(format!("{{{{{name}}}}} is none of the recipe's parameters"));
            };
            let value = given(name)?;
            match member {
                "set" | "add" | "say" if parameter.secret => Ok(format!("{{{{{name}}}}}")),
                _ if parameter.secret => refuse(format!("the secret {name} may only be a field's value")),
                _ if secrets.iter().any(|(own, _)| value.contains(&format!("{{{{{own}}}}}"))) => {
                    refuse(format!("the value of {name} names a secret"))
                }
                "set" => Ok(value.clone()),
                _ if value.trim().is_empty() => refuse(format!("{name} may not be empty")),
                "go" if value.trim_matches('.').is_empty() => refuse(format!("{name} is no part of an address")),
                "go" => {
                    Ok(url::form_urlencoded::byte_serialize(value.as_bytes()).collect::<String>().replace('+', "%20"))
                }
                "say" if value.contains(['"', '“', '”', '\n']) => {
                    refuse(format!("{name} may hold no quotation mark or line break"))
                }
                "say" => Ok(format!("\"{value}\"")),
                _ => Ok(value.clone()),
            }
        };
        let mut steps = Value::from(self.steps.clone());
        fill_in(&mut steps, "", &value_of)?;
        parsed(steps.as_array().map_or(&[], Vec::as_slice)).or_else(|error| refuse(error.to_string()))?;
        let (url, steps) = (filled(&self.url, &mut |name| value_of(name, "go"))?, steps.to_string());
        Ok(BoundRecipe { url, steps, secrets })
    }

    fn sentence(step: &Value) -> String {
        let all = parsed(core::slice::from_ref(step)).unwrap_or_default();
        let said = |own: &Step<Words>| match own {
            Step::Do(_, Command::Set(parts)) => parts.iter().map(Part::as_written).collect::<Vec<_>>().join(", "),
            _ => own.sentence(),
        };
        match &all[..] {
            _ if let Some(words) = step["say"].as_str() => words.into(),
            [Step::Do(_, Command::Find(row)), own] => format!("{} in the record \"{}\"", said(own), row.text()),
            _ => all.iter().map(said).collect::<Vec<_>>().join(", and "),
        }
    }

    /// A sentence for each step.
    pub fn sentences(&self) -> Vec<String> {
        self.steps.iter().map(Self::sentence).collect()
    }

    fn does(step: &Value, is_it: fn(&Step<Words>) -> bool) -> bool {
        let (all, mut is_found) = (parsed(core::slice::from_ref(step)).unwrap_or_default(), false);
        all.iter().for_each(|own| Words::walk(own, &mut |step| is_found |= is_it(step)));
        is_found
    }

    /// The sentences of the steps that press or send something.
    pub fn writes(&self) -> Vec<String> {
        let presses = |step: &Step<Words>| commits(step) || matches!(step, Step::Do(_, Command::Press(_)));
        self.steps.iter().filter(|step| Self::does(step, presses)).map(Self::sentence).collect()
    }

    /// The least scope that a loan needs for it: `read`, `fill`, `submit` or `pay`.
    pub fn scope(&self) -> &'static str {
        let any = |is_it| self.steps.iter().any(|step| Self::does(step, is_it));
        let is_card = |own: &Parameter| own.secret && has_phrase(&fold_identifier(&own.name), "card");
        let pays = |step: &Step<Words>| match step {
            Step::Do(_, Command::Press(own)) | Step::Say(Words::Press(Pressed { step: own, .. })) => {
                risky(&own.target.name) == Some("spend money")
            }
            _ => false,
        };
        let says_pay = self.steps.iter().any(|step| step["say"].as_str().and_then(risky) == Some("spend money"));
        match () {
            () if any(pays) || says_pay || self.parameters.iter().any(is_card) => "pay",
            () if any(commits) => "submit",
            () if any(|step| !Words::values_of(step).is_empty()) => "fill",
            () => "read",
        }
    }

    /// A parameter's name for a label, which no other has.
    pub fn name_for(&self, label: &str) -> String {
        let folded = fold_identifier(label);
        let words: Vec<&str> = folded.split(' ').filter(|word| is_name(word)).take(3).collect();
        let stem = if words.is_empty() { "value".into() } else { words.join("_") };
        let names = (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}_{nth}") });
        names.into_iter().find(|name| self.parameters.iter().all(|own| own.name != *name)).unwrap_or_default()
    }
}
