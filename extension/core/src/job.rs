//! A job: steps on several sites, with values that flow between them. It is cut into legs, each of which is a plan for
//! one site, and so is run and proven like any other.

mod check;
mod dates;
mod doubt;
mod journal;
mod leg;
mod reference;
mod report;
mod rows;
mod run;
pub mod schedule;
mod showing;
mod values;
mod watch;
mod writing;

use foxpaw_core::{MAX_PLAN_BYTES, Parameter, Recipe};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

pub use self::journal::JobEntry;
pub use self::leg::Errand;
use self::leg::Leg;
pub use self::report::{Fate, JobReport, RowFate};
pub use self::run::{JobEffect, JobReply, JobSetup, Settling, run};
pub use self::showing::{JobDraft, JobRecording};
pub use self::writing::write;
use crate::{Error, refuse};

const VERSION: u64 = 1;
const USUAL_MOST: usize = 100;

/// An operation on a job. Its caller answers each effect.
pub type Operation<Output> = foxpaw_core::machine::Step<JobEffect, JobReply, Output>;
type Port = foxpaw_core::machine::Port<JobEffect, JobReply>;

/// How to read `04/06/2027`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Dates {
    DayFirst,
    MonthFirst,
}

/// How to read `1,234`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Decimal {
    Point,
    Comma,
}

/// A job's file.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    job: u64,
    name: String,
    most: Option<usize>,
    dates: Option<Dates>,
    decimal: Option<Decimal>,
    parameters: Vec<Parameter>,
    steps: Vec<Value>,
}

/// The rows that an `each` or a `watch` goes through.
#[derive(Clone)]
struct Walk {
    place: String,
    table: String,
    /// The columns that tell one row from the others.
    key: Vec<String>,
}

#[derive(Clone)]
struct Each {
    walk: Walk,
    /// What its legs call the row.
    row: String,
    legs: Vec<Leg>,
    /// The page that lists what its rows make.
    list: Option<String>,
}

#[derive(Clone)]
enum Part {
    Leg(Leg),
    Each(Each),
    Watch(Walk),
}

/// One site of a job, as its approval names it.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct JobSite {
    /// Its scheme, host and port.
    pub origin: String,
    /// Its first page.
    pub url: String,
    /// The least scope that its steps need.
    #[tsify(type = "import('foxgate').Scope")]
    pub scope: &'static str,
    /// The sentences of its steps that read lists.
    pub reads: Vec<String>,
    /// The sentences of its steps that press or send.
    pub writes: Vec<String>,
}

/// What goes from one site to another. Nothing else does.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Flow {
    /// The origin that it is read on.
    pub from: String,
    /// The one that it is entered on.
    pub to: String,
    /// The columns, fields and files.
    pub values: Vec<String>,
}

/// What a person approves of a job.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct Reach {
    /// In the order of their first visits.
    pub sites: Vec<JobSite>,
    /// What crosses between them.
    pub flows: Vec<Flow>,
    /// The most writes of one run that need no further approval.
    pub most: usize,
}

/// A job whose references have all been checked.
#[derive(Clone)]
pub struct Job {
    file: File,
    parts: Vec<Part>,
    /// What it may do.
    pub reach: Reach,
    /// A sentence for each step.
    pub sentences: Vec<String>,
}

impl Job {
    /// Whether a file claims to be a job, and no recipe.
    pub fn is_meant(json: &str) -> bool {
        json.len() <= MAX_PLAN_BYTES && parsed(json).is_ok_and(|file| file.get("job").is_some())
    }

    /// Reads and checks a job's file. A recipe's is a job on one site.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        if !Self::is_meant(json) {
            let Recipe { name, url, parameters, steps, .. } = Recipe::from_json(json)?;
            let steps = [json!({ "visit": url })].into_iter().chain(steps).collect();
            return check::compile(File { job: VERSION, name, parameters, steps, ..File::default() });
        }
        let file = parsed(json).map_err(|error| Error(error.to_string()))?;
        match file["job"].as_u64() {
            Some(VERSION) => {}
            Some(later @ 2..) => refuse!("the job is of version {later}, and this foxpaw reads {VERSION}: update it"),
            _ => refuse!("it is no job: that starts with \"job\": 1"),
        }
        match serde_path_to_error::deserialize::<_, File>(file) {
            Ok(file) => check::compile(File { name: file.name.trim().into(), ..file }),
            Err(error) => refuse!("the job's {error}"),
        }
    }

    /// What people call it. Its journal goes by that.
    pub fn name(&self) -> &str {
        &self.file.name
    }

    /// What varies from run to run.
    pub fn parameters(&self) -> &[Parameter] {
        &self.file.parameters
    }

    fn legs(&self) -> impl Iterator<Item = &Leg> {
        self.parts.iter().flat_map(|part| match part {
            Part::Leg(leg) => std::slice::from_ref(leg),
            Part::Each(each) => &each.legs,
            Part::Watch(_) => &[],
        })
    }
}

fn parsed(json: &str) -> serde_json::Result<Value> {
    serde_json::from_str(json.trim_start_matches('\u{feff}'))
}

/// A job's file, with a line for each step.
fn file_of(name: &str, parameters: &[Parameter], steps: &[Value]) -> String {
    let line = |step: &Value| match step["do"].as_array() {
        Some(inner) if step["key"].is_string() || step["key"].is_array() => {
            let head = json!({ "each": step["each"], "as": step["as"], "key": step["key"] }).to_string();
            let inner: Vec<String> = inner.iter().map(Value::to_string).collect();
            format!("{},\"do\":[\n      {}\n    ]}}", head.trim_end_matches('}'), inner.join(",\n      "))
        }
        _ => step.to_string(),
    };
    let (name, parameters, steps) =
        (json!(name), json!(parameters), steps.iter().map(line).collect::<Vec<_>>().join(",\n    "));
    format!(
        "{{\n  \"job\": {VERSION},\n  \"name\": {name},\n  \"parameters\": {parameters},\n  \"steps\": [\n    {steps}\n  ]\n}}\n"
    )
}

/// An origin without its scheme.
fn host_of(origin: &str) -> &str {
    origin.split_once("://").map_or(origin, |(_, host)| host)
}
