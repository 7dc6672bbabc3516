//! A recipe: a saved plan with parameters, as one JSON file. `recording` makes one from what a person does.

mod copying;
mod recording;
mod values;

use serde_json::Value;
use url::Url;

pub use self::copying::{Source, day_in, figure_in, value_beside};
pub use self::recording::{Gesture, GestureKind, Recording, Typed};
use crate::plan::written::{self, MAX_PLAN_BYTES, PlanError, read_steps};
use crate::plan::{Command, Limits, Mode, Part, Step};
use crate::planner::rules::Words;
use crate::planner::rules::frame::said;
use crate::planner::rules::literal::Pressed;
use crate::prelude::*;

/// A file that has none of the members of version 2 is written as version 1.
const VERSION: u64 = 2;
const NAME_CHARS: usize = 100;

/// A value that is given for each run, and that stands in the steps as `{{name}}`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Parameter {
    /// Letters, digits and underscores.
    pub name: String,
    /// The value that it had when the recipe was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
    /// It is a password or a card: never stored, parsed or reported.
    #[serde(skip_serializing_if = "is_false")]
    pub secret: bool,
    /// It is the name of a file to upload.
    #[serde(skip_serializing_if = "is_false")]
    pub file: bool,
    /// What it was called before it was first renamed, by which a sheet's journal still knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_name: Option<String>,
}

impl Parameter {
    /// With no example, it is a secret.
    pub fn new(name: &str, example: Option<&str>) -> Self {
        Self { name: name.into(), example: example.map(String::from), secret: example.is_none(), ..Self::default() }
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
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Recipe {
    /// What people call it.
    pub name: String,
    /// What it was called before it was first renamed, by which a sheet's journal still knows it.
    pub first_name: Option<String>,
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

type Checked<T> = Result<T, RecipeError>;

fn refuse<T>(why: impl Into<String>) -> Checked<T> {
    Err(RecipeError(why.into()))
}

/// Puts something in place of each `{{name}}`, in one pass, so that a value is never looked into.
fn filled(text: &str, value_of: &mut dyn FnMut(&str) -> Result<String, RecipeError>) -> Result<String, RecipeError> {
    let written = |piece| match piece {
        Piece::Text(text) => Ok(String::from(text)),
        Piece::Name(name) => value_of(name),
        Piece::Literal(text) => Ok(["{{", text, "}}"].concat()),
    };
    pieces(text).into_iter().map(written).collect()
}

/// Each text of some steps, with the name of the member that holds it.
fn fill_in(value: &mut Value, member: &str, value_of: &dyn Fn(&str, &str) -> Checked<String>) -> Checked<()> {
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
    let is_said = matches!(step, Step::Say(Words::Press(_) | Words::Cart(_)));
    let sends = matches!(step, Step::Do(_, Command::Submit | Command::Close | Command::Move(..)));
    is_said || sends || matches!(step, Step::Do(_, Command::Press(own)) if !own.downloads)
}

impl Recipe {
    /// Reads and checks a recipe's file.
    pub fn from_json(json: &str) -> Result<Self, RecipeError> {
        if json.len() > MAX_PLAN_BYTES {
            return refuse(format!("the recipe is larger than {MAX_PLAN_BYTES} bytes"));
        }
        let mut file = written::json_of(json).or_else(|problem| refuse(format!("the recipe {problem}")))?;
        match file.as_object_mut().and_then(|own| own.remove("recipe")?.as_u64()) {
            Some(1..=VERSION) => {
                file.as_object_mut().into_iter().for_each(|own| own.retain(|_, member| !member.is_null()))
            }
            Some(at @ 3..) => {
                refuse(format!("the recipe is of version {at}, and this foxpaw reads {VERSION}: update it"))?
            }
            _ => refuse("it is no recipe: that starts with \"recipe\": 1")?,
        }
        let recipe: Self = written::parsed(&file, "the recipe").map_err(RecipeError)?;
        let recipe = Self { name: recipe.name.trim().into(), url: recipe.url.trim().into(), ..recipe };
        recipe.check().map(|()| recipe)
    }

    fn check(&self) -> Result<(), RecipeError> {
        if self.name.is_empty() || self.name.chars().count() > NAME_CHARS {
            return refuse(format!("the recipe needs a name of at most {NAME_CHARS} characters"));
        }
        let is_bare = |url: &Url| url.username().is_empty() && url.password().is_none();
        let is_web = |url: &Url| matches!(url.scheme(), "http" | "https") && is_bare(url);
        if !Url::parse(&self.url).is_ok_and(|url| is_web(&url) && !url.authority().contains('{')) {
            return refuse("the recipe's \"url\" must be a whole web address, with no parameter in its host");
        }
        for (at, Parameter { name, example, secret, .. }) in self.parameters.iter().enumerate() {
            match () {
                () if !is_name(name) => refuse("each parameter needs a \"name\" of letters, digits and underscores"),
                () if *secret && example.is_some() => refuse(format!("{name} is a secret, so it may have no example")),
                () if self.parameters[..at].iter().any(|own| own.name == *name) => {
                    refuse(format!("two parameters are called {name}"))
                }
                () => Ok(()),
            }?;
        }
        self.bind(&self.parameters.iter().map(|own| (own.name.clone(), "1".into())).collect_vec()).map(drop)
    }

    /// Its file, with a line for each parameter and each step.
    pub fn to_json(&self) -> String {
        let lines =
            |all: Vec<String>| some(&all.join(",\n    ")).map_or("[]".into(), |all| format!("[\n    {all}\n  ]"));
        let parameters = lines(self.parameters.iter().filter_map(|own| serde_json::to_string(own).ok()).collect());
        let steps = lines(self.steps.iter().map(Value::to_string).collect());
        let (name, url) = (Value::from(&*self.name), Value::from(&*self.url));
        let is_later =
            self.first_name.is_some() || self.parameters.iter().any(|own| own.file || own.first_name.is_some());
        let version = if is_later { VERSION } else { 1 };
        let first = self
            .first_name
            .as_deref()
            .map(|own| format!("\n  \"firstName\": {},", Value::from(own)))
            .unwrap_or_default();
        format!(
            "{{\n  \"recipe\": {version},\n  \"name\": {name},{first}\n  \"url\": {url},\n  \"parameters\": {parameters},\n  \"steps\": {steps}\n}}\n"
        )
    }

    /// Gives each parameter its value. A value stays a value: it can add no step, and lead to no other site.
    pub fn bind(&self, values: &[(String, String)]) -> Result<BoundRecipe, RecipeError> {
        let names = || self.parameters.iter().map(|own| own.name.as_str()).join(", ");
        if let Some((name, _)) = values.iter().find(|(name, _)| self.parameters.iter().all(|own| own.name != *name)) {
            return refuse(format!("the recipe has no parameter {}; it has: {}", cut(name, 40), names()));
        }
        let given = |name: &str| match values.iter().rfind(|(own, _)| own == name) {
            Some((_, value)) => Ok(value),
            None => refuse(format!("give a value for {name}")),
        };
        let secret = |own: &Parameter| Ok((own.name.clone(), given(&own.name)?.clone()));
        let secrets = self.parameters.iter().filter(|own| own.secret).map(secret);
        let secrets: Vec<(String, String)> = secrets.collect::<Checked<_>>()?;
        let value_of = |name: &str, member: &str| {
            let Some(parameter) = self.parameters.iter().find(|own| own.name == name) else {
                return refuse(format!("{{{{{name}}}}} is none of the recipe's parameters: {LITERAL}"));
            };
            let value = given(name)?;
            match member {
                "set" | "add" | "say" if parameter.secret => Ok(format!("{{{{{name}}}}}")),
                _ if parameter.secret => refuse(format!("the secret {name} may only be a field's value")),
                _ if secrets.iter().any(|(own, _)| value.contains(&format!("{{{{{own}}}}}"))) => {
                    refuse(format!("the value of {name} names a secret"))
                }
                "set" => Ok(literal(value)),
                _ if value.trim().is_empty() => refuse(format!("{name} may not be empty")),
                "go" if value.trim_matches('.').is_empty() => refuse(format!("{name} is no part of an address")),
                "go" => Ok(url::form_urlencoded::byte_serialize(value.as_bytes()).join("").replace('+', "%20")),
                "say" if value.contains(['"', '“', '”', '\n']) => {
                    refuse(format!("{name} may hold no quotation mark or line break"))
                }
                "say" => Ok(format!("\"{}\"", literal(value))),
                "add" => Ok(literal(value)),
                _ => Ok(value.clone()),
            }
        };
        let mut steps = Value::from(self.steps.clone());
        fill_in(&mut steps, "", &value_of)?;
        let mut typed =
            parsed(steps.as_array().map_or(&[], Vec::as_slice)).or_else(|error| refuse(error.to_string()))?;
        if typed.iter_mut().flat_map(Step::targets).any(|own| own.reference.is_some()) {
            return refuse("a ref holds for one page only, so a recipe must name its controls");
        }
        let (url, steps) = (filled(&self.url, &mut |name| value_of(name, "go"))?, steps.to_string());
        Ok(BoundRecipe { url, steps, secrets })
    }

    fn sentence(step: &Value) -> String {
        let all = parsed(core::slice::from_ref(step)).unwrap_or_default();
        let said = |own: &Step<Words>| match own {
            Step::Do(_, Command::Set(parts)) => parts.iter().map(Part::as_written).join(", "),
            _ => own.sentence(),
        };
        match &all[..] {
            _ if let Some(words) = step["say"].as_str() => words.into(),
            [Step::Do(_, Command::Find(row)), own] => format!("{} in the record \"{}\"", said(own), row.text()),
            _ => all.iter().map(said).join(", and "),
        }
    }

    /// Which of some steps a check of their run is about.
    pub fn step_of(steps: &[Value], part: &str) -> Option<usize> {
        let parts = |step: &Value| {
            parsed(core::slice::from_ref(step)).unwrap_or_default().iter().flat_map(Step::parts).collect_vec()
        };
        steps.iter().position(|step| parts(step).iter().any(|own| own == part))
    }

    /// A sentence for each step.
    pub fn sentences(&self) -> Vec<String> {
        self.steps.iter().map(Self::sentence).collect()
    }

    fn does(step: &Value, is_it: fn(&Step<Words>) -> bool) -> bool {
        parsed(core::slice::from_ref(step)).unwrap_or_default().iter().any(|own| Words::any(own, &mut |own| is_it(own)))
    }

    /// The sentences of the steps that press or send something.
    pub fn writes(&self) -> Vec<String> {
        let presses = |step: &Step<Words>| commits(step) || matches!(step, Step::Do(_, Command::Press(_)));
        self.steps.iter().filter(|step| Self::does(step, presses)).map(Self::sentence).collect()
    }

    /// Whether it only gives values to the fields of a record that is there, so that running it twice does no more than
    /// running it once.
    pub fn only_changes(&self) -> bool {
        let makes = |name: &str| [STARTS, ADDS].iter().any(|words| words.occur_in(&fold(name)));
        let (mut has_record, mut has_set) = (!names_in(&self.url).is_empty(), false);
        let is_change = |step: &Step<Words>| match step {
            Step::Do(_, Command::Open(own)) if makes(&own.name) && names_in(&own.name).is_empty() => false,
            Step::Do(text, command @ (Command::Find(_) | Command::Open(_) | Command::Go(_))) => {
                has_record |= matches!(command, Command::Find(_)) || !names_in(text).is_empty();
                !matches!(command, Command::Go(address) if address.split(['/', '?', '=']).any(|own| STARTS.has(own)))
            }
            Step::Do(_, Command::Set(parts)) => {
                has_set = true;
                has_record && parts.iter().all(|own| own.mode == Mode::Replace)
            }
            Step::Do(_, Command::Press(own)) => {
                has_record |= own.target.row.is_some();
                STORES.opens(&fold(&own.target.name))
                    && !makes(&own.target.name)
                    && !has_phrase(&fold(&own.target.name), "as")
            }
            Step::Do(_, Command::Submit | Command::Expect(_) | Command::Read(_) | Command::Touch(_, None)) => true,
            _ => false,
        };
        parsed(&self.steps).is_ok_and(|steps| steps.iter().all(is_change)) && has_set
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
            () if any(|step| {
                !Words::values_of(step).is_empty() || matches!(step, Step::Do(_, Command::Touch(_, Some(_))))
            }) =>
            {
                "fill"
            }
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
