//! The calls of the `foxpaw` commands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Format, Scope, Upload};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revoke {
    /// A loan's id or site. Without it, every loan.
    pub which: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SignIn {
    pub goal: String,
    pub url: Option<String>,
}

/// Where a command starts, and on what terms.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    pub url: String,
    /// Borrow the user's login with this scope. Without it, the container is clean.
    pub scope: Option<Scope>,
    pub minutes: Option<u32>,
    pub reason: Option<String>,
    pub sign_in: Option<SignIn>,
    pub secrets: Option<BTreeMap<String, String>>,
    pub allow_hosts: Option<Vec<String>>,
    pub locale: Option<String>,
    /// In seconds.
    pub timeout: Option<u32>,
}

/// A verified run is to come back as a recipe's file, in its result's `recipe`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Keep {
    pub name: String,
    /// The file of the recipe that it runs, whose parameters are to stay, and their values.
    pub recipe: Option<String>,
    pub values: BTreeMap<String, String>,
}

/// The client has a model, and answers each line that holds a `prompt`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelTerms {
    pub max_calls: Option<u32>,
    pub max_tokens: Option<u32>,
    /// The values of a recipe's parameters.
    pub given: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Errand {
    #[serde(flatten)]
    pub start: Start,
    pub goal: Option<String>,
    /// A plan.
    pub steps: Option<Value>,
    pub files: Option<Vec<Upload>>,
    /// The client takes files, so `download` steps may run.
    pub saves: Option<bool>,
    /// Give the last table that is read in this format.
    pub export: Option<Format>,
    pub keep: Option<Keep>,
    pub model: Option<ModelTerms>,
}

/// The client's own journal, for a profile that will not last.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct KeptJournal {
    pub key: String,
    pub entries: Vec<Value>,
    /// By a file's headers, the field that each of its columns went to.
    pub mappings: Option<BTreeMap<String, BTreeMap<String, String>>>,
}

/// The rows that may be entered again. Those that were sent never are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Retry {
    Failed,
    Rejected,
    Doubt,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SheetErrand {
    #[serde(flatten)]
    pub start: Start,
    pub name: String,
    pub base64: String,
    /// How to read the file, as the extension's `Reading`.
    pub reading: Value,
    /// Where its columns go, as the extension's `Terms`.
    pub terms: Value,
    pub journal: Option<KeptJournal>,
    pub retry: Vec<Retry>,
    pub forget: bool,
    pub model: Option<ModelTerms>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OfRecipe {
    pub name: String,
}
