//! What a client may ask of the extension.

use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Errand, JobErrand, JobWish, OfRecipe, Revoke, RunJob, SheetErrand};

/// A method, and its arguments.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "method", content = "params", rename_all = "snake_case")]
pub enum Call {
    Hello(Hello),
    RequestLoan(RequestLoan),
    ReturnLoan(OfLoan),
    ListLoans(Nothing),
    RunTask(Task),
    Open(Open),
    Tabs(Nothing),
    Snapshot(Look),
    Act(Act),
    ReadPage(ReadPage),
    Screenshot(OfTab),
    Download(Download),
    Blocked(Nothing),
    ListRecipes(Nothing),
    RunRecipe(RunRecipe),
    SaveRecipe(SaveRecipe),
    RunJob(RunJob),
    Job(Box<JobErrand>),
    WriteJob(JobWish),
    Recipe(OfRecipe),
    Loans(Nothing),
    Revoke(Revoke),
    Run(Box<Errand>),
    Preview(Box<Errand>),
    Sheet(Box<SheetErrand>),
    /// What that would write. It opens no page.
    PreviewSheet(Box<SheetErrand>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Read,
    Fill,
    Submit,
    Pay,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Click,
    Type,
    Select,
    Check,
    Uncheck,
    Date,
    Enter,
    Scroll,
    Attach,
    Key,
    Hover,
}

/// How rows are spelled: for a file; or with `text`, left as lists for the client to tell its model.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Csv,
    Json,
    Text,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Nothing {}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hello {
    /// What the user is shown.
    pub name: String,
    /// A server that outlives a restart of Firefox says whether its agent has seen a login.
    pub has_borrowed: Option<bool>,
    pub protocol: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequestLoan {
    /// A host such as example.com, or the address of the first page to open.
    pub site: Option<String>,
    /// In place of `site`: one of your loans, to get a higher `scope`, or more `hosts` and `assetHosts`.
    pub loan: Option<String>,
    /// Why you need it, in a sentence for the user.
    pub reason: Option<String>,
    /// read (the default) follows links, searches and downloads; fill also types; submit also sends; pay also pays.
    pub scope: Option<Scope>,
    /// 15 by default.
    #[schemars(range(min = 1, max = 1440))]
    pub minutes: Option<NonZeroU16>,
    /// Other hosts to reach, such as a sign-on host: host, *.host or host:port.
    pub hosts: Option<Vec<String>>,
    /// Hosts that may only serve images, styles, fonts and scripts, such as a CDN.
    pub asset_hosts: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OfLoan {
    /// The loan's id.
    pub loan: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OfTab {
    /// One of your tabs.
    pub tab: u32,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Upload {
    pub name: String,
    pub r#type: Option<String>,
    pub base64: String,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    /// The page to start on. Leave it out to go on in `tab` as it stands.
    pub url: Option<String>,
    /// What to do, as prose or as "field: value" parts. Add "do not submit" to only fill in.
    pub goal: Option<String>,
    /// In place of `goal`, steps in order, each one of: {go: url}, {open: T}, {create: kind}, {set|add|remove:
    /// {label: value}, in?: R}, {press: T, in?: R, confirm?: true}, {submit: true}, {download: T}, {move: name, to},
    /// {key: "Enter", on?: T}, {hover: T}, {back: true}, {read: list|true, where?: {column: V}, as?}, {expect|wait:
    /// {label: V}|text, in?: R}, {if: …, then: [], else?: []}, {each: R, except?: list of R, do: []}, {say: words}.
    /// T is a label, {ref} of the tab's last snapshot, or {name, role, nth, row: R, in: section}. R is a record, found on
    /// any page of its list: a cell's text, or {column: V}; or a section of the form. V is a value, a list of those that
    /// will do, or {not, above, below, atLeast, atMost, contains}. set also takes [{field: T, value}], and opens a
    /// record's form by itself. confirm agrees to the site's "Are you sure?". Only press, submit, key and say send a form.
    pub steps: Option<Vec<Map<String, Value>>>,
    /// One of your tabs. Without it, a new one opens.
    pub tab: Option<u32>,
    /// How the goal's dates are spelled: en-GB reads 04/06/2027 as 4 June. en-US by default.
    pub locale: Option<String>,
    /// Other hosts that the form may go or send to, or exact addresses. It does not widen a loan.
    pub allow_hosts: Option<Vec<String>>,
    /// Files that the goal names, as paths within the uploads folder.
    #[schemars(with = "Option<Vec<String>>")]
    pub files: Option<Vec<Upload>>,
    /// In seconds: 600 by default.
    pub timeout: Option<NonZeroU16>,
    /// Do it even though an equal call may have written already.
    pub again: Option<bool>,
    /// The client takes files, so `download` steps may run.
    #[schemars(skip)]
    pub saves: Option<bool>,
    /// Give the last table that is read in this format.
    #[schemars(skip)]
    pub export: Option<Format>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Open {
    /// An http or https address.
    pub url: String,
    /// One of your tabs. Without it, a new one opens.
    pub tab: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Look {
    /// One of your tabs.
    pub tab: u32,
    /// Only this table, form, dialog or section, unfolded: its ref or its name. A row's ref goes on from that row.
    pub region: Option<String>,
    /// Only the rows and controls that hold this text.
    pub find: Option<String>,
    /// The `next` of the part before.
    pub from: Option<u32>,
    /// Give each link's address.
    pub links: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Act {
    /// One of your tabs.
    pub tab: u32,
    /// A control of the last snapshot, such as 0:12.
    pub r#ref: String,
    /// What to do.
    pub op: Op,
    /// The text, option's label, ISO date, key name or pixels; for attach, a path within the uploads folder.
    pub value: Option<String>,
    /// Do it even though an equal call may have written already.
    pub again: Option<bool>,
    #[schemars(skip)]
    pub files: Option<Vec<Upload>>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadPage {
    /// One of your tabs.
    pub tab: u32,
    /// The `next` of the part before.
    pub from: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Download {
    /// The tab whose login to use.
    pub tab: u32,
    /// A link or a button of the last snapshot.
    pub r#ref: Option<String>,
    /// Or the file's address.
    pub url: Option<String>,
    /// Or several links.
    pub refs: Option<Vec<String>>,
    /// Or several addresses.
    pub urls: Option<Vec<String>>,
    /// The name to save one file under; by default the site's.
    pub name: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct RunRecipe {
    /// Its name.
    pub recipe: String,
    /// A value for each of its parameters.
    pub values: Option<Map<String, Value>>,
    /// In seconds: 600 by default.
    pub timeout: Option<NonZeroU16>,
    /// Do it even though an equal call may have written already.
    pub again: Option<bool>,
    #[schemars(skip)]
    pub saves: Option<bool>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct SaveRecipe {
    /// The tab of the run.
    pub tab: u32,
    /// A few words for what it does.
    pub name: String,
    /// The values of that run that are to vary; by default all of them.
    pub parameters: Option<Vec<String>>,
}
