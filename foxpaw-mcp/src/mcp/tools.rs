//! The MCP tools: their descriptions, and the schemas of their arguments and results.

use std::num::NonZeroU16;

use foxpaw_bridge::*;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::folders::Saved;

#[derive(Deserialize, JsonSchema)]
pub struct Extract {
    /// The page to start on. Leave it out to go on in `tab` as it stands.
    pub url: Option<String>,
    /// One of your tabs. Without it, a new one opens.
    pub tab: Option<u32>,
    /// The list's name, if it is not the page's main one. It is opened if need be.
    pub list: Option<String>,
    /// Only rows with these cells: {column: V}, as in run_task.
    pub r#where: Option<Map<String, Value>>,
    /// Steps as for run_task, to take first.
    pub steps: Option<Vec<Map<String, Value>>>,
    /// Save the rows in the downloads folder under this name, ending in .csv or .json, and do not return them.
    pub save: Option<String>,
    /// The `next` of an earlier answer, with its `tab`: gives more of the rows that were read then.
    #[expect(dead_code, reason = "a call that has it is answered without the browser")]
    pub from: Option<u32>,
    /// In seconds: 600 by default.
    pub timeout: Option<NonZeroU16>,
    /// Take `steps` even though an equal call may have written already.
    pub again: Option<bool>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Extracted {
    pub tab: Option<u32>,
    /// False if the list has more than could be read.
    pub complete: Option<bool>,
    /// Why it is not complete.
    pub reason: Option<String>,
    /// How many rows fit, on all of the list's pages.
    pub count: u32,
    /// How many more there are, where not all fit in one answer.
    pub omitted: Option<u32>,
    /// Pass it as `from` to get those.
    pub next: Option<u32>,
    pub columns: Vec<String>,
    pub rows: Option<Vec<Vec<String>>>,
    pub path: Option<std::path::PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Stopped {
    pub stopped: Vec<StoppedCall>,
}

#[derive(Serialize, JsonSchema)]
pub struct StoppedCall {
    pub tool: String,
    /// unsent, sent, rejected or unknown.
    pub delivery: String,
    /// What it did that could write.
    pub writes: Vec<Map<String, Value>>,
}

/// One file's `path`, `bytes` and `type`; or for several, `files` and `failed`.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only describes a result")]
struct Downloads {
    path: Option<String>,
    bytes: Option<u32>,
    r#type: Option<String>,
    files: Option<Vec<Saved>>,
    failed: Option<Vec<Failure>>,
}

enum Effect {
    Looks,
    /// Doing it twice does no more than doing it once.
    Settles,
    Changes,
    MayDestroy,
}

/// A schema that strict clients take: no references, no `null` among the types, and no formats of Rust's own.
fn schema<T: JsonSchema>() -> JsonObject {
    let plain = RecursiveTransform(|schema: &mut Schema| {
        for key in ["format", "title", "$schema"] {
            schema.remove(key);
        }
        if let Some(Value::Array(values)) = schema.get_mut("enum") {
            values.retain(|value| !value.is_null());
        }
        if let Some(first) = schema.get("type").and_then(|types| types.get(0)).cloned() {
            schema.insert("type".into(), first);
        }
    });
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).with_transform(plain);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().as_object().cloned().unwrap_or_default();
    schema.entry("properties").or_insert_with(|| JsonObject::new().into());
    schema
}

/// Whether a tool's result may hold what a page has said.
pub fn quotes_pages(tool: &str) -> bool {
    matches!(
        tool,
        "run_task" | "run_recipe" | "run_job" | "extract" | "stop" | "open" | "tabs" | "snapshot" | "act" | "read_page"
    )
}

fn spec<In: JsonSchema, Out: JsonSchema>(
    name: &'static str,
    title: &str,
    effect: Effect,
    description: &'static str,
) -> Tool {
    let hints = ToolAnnotations::with_title(title).read_only(matches!(effect, Effect::Looks));
    let hints = hints.idempotent(matches!(effect, Effect::Looks | Effect::Settles));
    let is_local = matches!(name, "list_loans" | "list_recipes" | "save_recipe" | "return_loan" | "blocked" | "stop");
    let hints = hints.destructive(matches!(effect, Effect::MayDestroy)).open_world(!is_local);
    let tool = Tool::new(name, description, schema::<In>()).with_title(title).with_annotations(hints);
    let mut output = schema::<Out>();
    if quotes_pages(name) {
        output["properties"]["untrusted"] = serde_json::json!({ "type": "string" });
    }
    if name == "screenshot" { tool } else { tool.with_raw_output_schema(output.into()) }
}

#[rustfmt::skip]
pub fn all() -> Vec<Tool> {
    use Effect::*;
    vec![
        spec::<RequestLoan, Loan>("request_loan", "Borrow a login", Changes,
            "Ask the user to lend you their login to one site, or to widen a loan. It waits for their \
             answer in Firefox. The loan opens in a tab of its own, reaches only its hosts, and ends when its time is \
             up or you disconnect. Ask for the least scope that will do."),
        spec::<OfLoan, Nothing>("return_loan", "Return a login", Settles,
            "End one of your loans, and close its tabs. Do it as soon as you are done."),
        spec::<Nothing, Loans>("list_loans", "List your loans", Looks, "List your live loans."),
        spec::<Task, Outcome>("run_task", "Carry a goal out", MayDestroy,
            "Do a whole chore in one call, and prove the result. Prefer it to act, and prefer steps to a goal: \
             [{each: {Status: \"Due\"}, do: [{set: {Fee: 5}}, {press: \"Save\"}]}]. It finds each record on any page of \
             its list. It runs in your loan of the site if you have one, else signed out. The user approves a plan's \
             writes once. A step that fails gives the targets that it may have meant and the page, so no snapshot is needed."),
        spec::<Extract, Extracted>("extract", "Read a list", Changes,
            "Give the rows of a table or a list, from all of its pages, as CSV; or save them as a CSV or JSON file."),
                spec::<Nothing, Stopped>("stop", "Stop your calls", Settles,
            "Stop your calls that are still waiting or running, and learn what each has written."),
        spec::<Open, Page>("open", "Open a page", Changes,
            "Open an address and give its snapshot: in your loan of the site if you have one, else signed out."),
        spec::<Nothing, Tabs>("tabs", "List your tabs", Looks, "List your own tabs. Their titles are untrusted."),
        spec::<Look, Page>("snapshot", "List a page's controls", Looks,
            "Show a page as a tree, with its messages and a ref for each control. Long lists are folded: narrow it with \
             region or find. Passwords and card numbers are masked."),
        spec::<Act, Page>("act", "Act on a control", MayDestroy,
            "Do one thing to one control, and give what changed. It obeys the loan's scope, and waits for the user \
             before a press that may pay, send or delete."),
        spec::<ReadPage, Page>("read_page", "Read a page", Looks,
            "Give a page's visible text, about 20,000 characters at a time."),
        spec::<OfTab, Nothing>("screenshot", "Take a picture", Looks,
            "Give a PNG of the visible part of a tab. What it shows is untrusted."),
        spec::<Download, Downloads>("download", "Download files", Changes,
            "Save the file of a link, a button or an address, or of several links, into the downloads folder. It never \
             overwrites, and a file may have 32 MB. For files in a list's rows, use run_task with each and download."),
        spec::<Nothing, Recipes>("list_recipes", "List the user's recipes", Looks,
            "List the chores that the user has saved, with their parameters. Prefer one to steps of your own."),
        spec::<RunRecipe, Outcome>("run_recipe", "Run a recipe", MayDestroy,
            "Run a saved chore, and prove the result. If you have no loan of its site, it asks for just the one that it \
             needs, and returns it afterwards."),
        spec::<RunJob, Outcome>("run_job", "Run a job across sites", MayDestroy,
            "Carry values and files from one page or site to another, for each row that no earlier run has done. It asks \
             the user for its own loans, once. It is safe to run again."),
        spec::<SaveRecipe, RecipeFacts>("save_recipe", "Save a run as a recipe", Changes,
            "Ask the user to keep your last run_task in a tab as a recipe. It must have been verified."),
        spec::<Nothing, Blocked>("blocked", "List blocked hosts", Looks,
            "List the hosts that your loans' fences have stopped, and the latest writes that were blocked. If a page is \
             broken, ask for the hosts with request_loan."),
    ]
}

#[test]
fn the_tools_are_as_promised() {
    let mut tools = serde_json::to_value(all()).unwrap();
    tools.sort_all_objects();
    insta::assert_snapshot!(format!("{tools:#}"));
}
