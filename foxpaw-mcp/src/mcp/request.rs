//! Turns a tool's arguments into a call of the extension. Whatever needs no browser is checked here.

use anyhow::{Context, Result, anyhow, ensure};
use foxpaw_bridge::{Call, Format, Task};
use rmcp::model::{JsonObject, Tool};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::jobs::Key;
use super::tools::Extract;
use crate::cli::web_url;
use crate::extract::{format_of, reading};
use crate::folders::Folder;

const NO_FOLDER: &str = "the user has named no folder for downloads (foxpaw mcp --downloads)";

/// The folders that the user has named.
pub struct Folders {
    pub uploads: Option<Folder>,
    pub downloads: Option<Folder>,
}

pub struct Request {
    pub tool: String,
    pub call: Call,
    pub key: Key,
    pub again: bool,
    /// The name to save its one file under.
    pub file_name: Option<String>,
}

impl Request {
    /// Whether its author wrote the steps, and so needs not be told them.
    pub fn is_plan(&self) -> bool {
        matches!(&self.call, Call::RunTask(Task { steps: Some(_), .. }) | Call::RunRecipe(_) | Call::RunJob(_))
    }
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    let told = |error: serde_path_to_error::Error<_>| anyhow!("{}", error.to_string().trim_start_matches("params."));
    serde_path_to_error::deserialize(value).map_err(told).context("bad arguments")
}

fn key_of(tool: &str, arguments: &JsonObject) -> Key {
    let (mut own, is_task) = (arguments.clone(), matches!(tool, "run_task" | "extract"));
    own.retain(|name, _| !(matches!(&**name, "again" | "timeout") || is_task && matches!(&**name, "url" | "tab")));
    let place = |name| arguments.get(name).filter(|_| is_task);
    let (url, tab) = (place("url").and_then(Value::as_str).map(String::from), place("tab").and_then(Value::as_u64));
    Key { task: format!("{tool} {}", Value::from(own)), url, tab }
}

impl Folders {
    /// Puts files in place of their names.
    fn attach(&self, params: &mut Value) -> Result<()> {
        let is_attach = params["op"] == "attach";
        let names: Option<Vec<String>> =
            typed(if is_attach { json!([params["value"]]) } else { params["files"].take() })?;
        let upload = |name: &String| {
            self.uploads
                .as_ref()
                .context("the user has named no folder for uploads (foxpaw mcp --uploads)")?
                .upload(name)
        };
        let files = names.iter().flatten().map(upload).collect::<Result<Vec<_>>>()?;
        if let Some(first) = files.first() {
            if is_attach {
                params["value"] = first.name.clone().into();
            }
            params["files"] = json!(files);
        }
        Ok(())
    }

    fn extraction(
        &self,
        Extract { url, tab, list, r#where, steps, save, timeout, again, from: _ }: Extract,
    ) -> Result<Task> {
        let has_ending = |name: &String| [".csv", ".json"].iter().any(|end| name.to_lowercase().ends_with(end));
        ensure!(save.as_ref().is_none_or(has_ending), "save: the name must end in .csv or .json");
        ensure!(save.is_none() || self.downloads.is_some(), NO_FOLDER);
        let steps = Some(steps.into_iter().flatten().chain([reading(list, r#where.unwrap_or_default())]).collect());
        let export = Some(save.as_deref().map_or(Format::Text, format_of));
        Ok(Task { url, tab, steps, timeout, again, export, ..Task::default() })
    }

    fn check(&self, call: &mut Call) -> Result<()> {
        match call {
            Call::RunTask(task) => {
                ensure!(task.url.is_some() || task.tab.is_some(), "give the url to start on, or one of your tabs");
                ensure!(task.goal.is_some() != task.steps.is_some(), "give either a goal or steps");
                ensure!(task.goal.as_ref().is_none_or(|goal| !goal.trim().is_empty()), "the goal is empty");
                task.saves = Some(self.downloads.is_some());
                task.steps.as_ref().map_or(Ok(()), |steps| crate::plan::check(&json!(steps).to_string()))
            }
            Call::RunRecipe(own) => {
                own.saves = Some(self.downloads.is_some());
                Ok(())
            }
            Call::RunJob(own) => {
                own.saves = Some(self.downloads.is_some());
                Ok(())
            }
            Call::Download(own) => {
                ensure!(self.downloads.is_some(), NO_FOLDER);
                let lists = || own.refs.iter().chain(&own.urls).flatten();
                let ways = [own.url.is_some(), own.r#ref.is_some(), lists().next().is_some()];
                ensure!(
                    ways.iter().filter(|is_given| **is_given).count() == 1,
                    "give either a ref, a url, or refs and urls"
                );
                own.urls
                    .iter()
                    .flatten()
                    .try_for_each(|url| web_url(url).map(drop).map_err(|why| anyhow!("urls: {why}")))
            }
            _ => Ok(()),
        }
    }

    /// An argument that the tool's schema does not have is passed over, so an agent can set none of the bridge's own.
    pub fn request(&self, tool: &Tool, mut arguments: JsonObject) -> Result<Request> {
        let known = tool.input_schema.get("properties");
        arguments.retain(|name, value| !value.is_null() && known.is_some_and(|known| known.get(name).is_some()));
        let (key, mut params) = (key_of(&tool.name, &arguments), Value::from(arguments));
        let (again, file_name) =
            (params["again"] == true, params["name"].as_str().or(params["save"].as_str()).map(String::from));
        if let Some(url) = params["url"].as_str() {
            web_url(url).map_err(|why| anyhow!("url: {why}"))?;
        }
        self.attach(&mut params)?;
        let mut call = match &*tool.name {
            "extract" => Call::RunTask(self.extraction(typed(params)?)?),
            method => typed(json!({ "method": method, "params": params }))?,
        };
        self.check(&mut call)?;
        Ok(Request { tool: tool.name.to_string(), call, key, again, file_name })
    }
}
