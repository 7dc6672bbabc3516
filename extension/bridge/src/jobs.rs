//! The calls about jobs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::KeptJournal;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Settle {
    Done,
    Again,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct RunJob {
    /// The rows that a job of this name has done are never done again.
    pub name: String,
    /// Steps as for run_task, and: {visit: url}, first and first in each do; {read, where?, as: "rows"}; {copy: label, as};
    /// {download, in?, as}; {each: "{{rows}}", as: "row", key: column, do: []}; {watch: "{{rows}}", key: column}.
    /// A value or a record may be "{{row.Column}}", "{{name}}" of a copy or a file, or "{{today}}", with a format as in
    /// "{{row.Date | yyyy-mm-dd}}" or "{{row.Total | 0.00}}". In where, "{{last month}}" is any of its days.
    pub steps: Vec<Map<String, Value>>,
    /// The most writes: 100 by default.
    pub most: Option<u32>,
    /// day-first or month-first, where a date could be either.
    pub dates: Option<String>,
    /// point or comma, likewise.
    pub decimal: Option<String>,
    /// Once you have looked: the rows in doubt or changed are done, or those in doubt are to be sent again.
    pub settle: Option<Settle>,
    /// In seconds.
    pub timeout: Option<u32>,
    #[schemars(skip)]
    pub saves: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JobErrand {
    /// A job's file.
    pub file: String,
    pub values: Map<String, Value>,
    pub settle: Option<Settle>,
    /// The client takes files.
    pub saves: Option<bool>,
    /// In seconds.
    pub timeout: Option<u32>,
    pub journal: Option<KeptJournal>,
}

/// The client's model is to write a job, which comes back as a file.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobWish {
    pub name: String,
    pub goal: String,
    /// The first page of each site.
    pub urls: Vec<String>,
}
