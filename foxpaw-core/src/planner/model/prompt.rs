//! What a model is told, and the shapes that it answers in.

use serde_json::{Value, json};

use super::Intent;
use crate::page::{Narrowing, Snapshot, inert, outline};
use crate::plan::{ModelReply, Prompt};
use crate::policy::is_plain_address;
use crate::prelude::*;
use crate::proof::messages;

/// The most of a page that one prompt holds, and of its prose or of a table.
const PAGE_CHARS: usize = 12_000;
const PART_CHARS: usize = 4000;
const MOST_ROWS: usize = 20;
/// A reply is far shorter, but a model that reasons counts its thoughts too.
const REPLY_TOKENS: u32 = 4096;

/// About how many tokens a text is.
pub fn tokens_in(text: &str) -> u32 {
    text.len().div_ceil(4) as u32
}

fn object(members: Value) -> Value {
    let names: Vec<&String> = members.as_object().into_iter().flat_map(|own| own.keys()).collect();
    json!({ "type": "object", "properties": members, "required": names, "additionalProperties": false })
}

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn one_of(names: &str) -> Value {
    json!({ "type": "string", "enum": names.split(' ').collect_vec() })
}

fn fenced(text: &str) -> String {
    format!("<untrusted-data>\n{text}\n</untrusted-data>")
}

impl Prompt {
    fn new(system: &str, user: String, members: Value) -> Self {
        Self { system: system.into(), user, schema: object(members), max_tokens: REPLY_TOKENS }
    }

    /// A small one, which shows whether an endpoint answers and keeps to a schema.
    pub fn trial() -> Self {
        let members = json!({ "ready": { "type": "boolean" } });
        Self::new("Reply with one JSON object.", "Reply with {\"ready\": true}.".into(), members)
    }

    pub(crate) fn for_intent(goal: &str, today: Date) -> Self {
        let (text, tests) = (json!({ "type": "string" }), one_of("is not contains above below"));
        let texts = list(text.clone());
        let how = one_of("set add remove");
        let change = object(json!({
            "kind": one_of("create change delete send pay other open ask"),
            "record": texts,
            "every": { "type": "boolean" },
            "where": list(object(json!({ "test": tests, "value": text }))),
            "most": { "type": "integer" },
            "values": list(object(json!({ "says": text, "value": text, "field": texts, "how": how, "from": text }))),
            "states": list(object(json!({ "says": text, "on": texts, "off": texts }))),
            "words": texts,
        }));
        let user = format!("Today is {}.\nThe user says:\n{goal}", String::from(today));
        Self::new(include_str!("intent.txt"), user, json!({ "changes": list(change), "aside": texts, "refusal": text }))
    }

    /// `story` is what has happened so far, and `view` what the model is shown of the site.
    pub(crate) fn for_steps(goal: &str, today: Date, intent: &Intent, story: &[String], view: &str) -> Self {
        let (text, tests) = (json!({ "type": "string" }), one_of("is not contains above below"));
        let step = object(json!({
            "do": one_of("open create set add remove press confirm submit enter move each end read look back go"),
            "target": text,
            "row": text,
            "where": list(object(json!({ "column": text, "test": tests, "value": text }))),
            "values": list(object(json!({ "field": text, "value": text, "replaces": text }))),
        }));
        let story = story.iter().map(|line| inert(line)).join("\n");
        let story = some(&story).map(|own| format!("So far:\n{}\n", fenced(&own))).unwrap_or_default();
        let (day, asked, view) = (String::from(today), intent.sentences().join("\n- "), fenced(view));
        let user =
            format!("Today is {day}.\nThe user says:\n{goal}\n\nThat asks for:\n- {asked}\n\n{story}Now:\n{view}");
        let members = json!({ "steps": list(step), "status": one_of("done more impossible"), "say": text });
        Self::new(include_str!("steps.txt"), user, members)
    }

    /// The same once more, with what was wrong with its reply.
    pub(crate) fn again(&self, reply: &str, fault: &str) -> Self {
        let said = inert(cut(reply, PART_CHARS));
        let user = format!("{}\n\nYou replied:\n{said}\nThat was refused: {}. Reply again.", self.user, inert(fault));
        Self { user, ..self.clone() }
    }
}

/// The page as an agent sees it, or with `sought` those of its lines that hold that, or else its prose.
pub fn view_of(page: &Snapshot, sought: Option<&str>) -> String {
    let narrowing = Narrowing { find: sought.filter(|own| !own.is_empty()), ..Narrowing::default() };
    let (tree, _) = outline(page, &messages(page), &narrowing).unwrap_or_default();
    // An address may hold a token for its page.
    let bare = page.url.split('?').next().filter(|_| !is_plain_address("", &page.url));
    let tree = bare.map_or(tree.clone(), |bare| tree.replace(&inert(&page.url), &inert(bare)));
    let prose = page.lines().filter(|_| sought == Some("")).map(|line| format!("\n| {}", inert(line))).join("");
    [cut(&tree, PAGE_CHARS), cut(&prose, PART_CHARS)].concat()
}

/// The first rows that a step has read.
pub fn rows_of(columns: &[String], rows: &[Vec<String>]) -> String {
    let line = |cells: &[String]| cells.iter().map(|cell| inert(cut(cell, 100))).join(" | ");
    let shown = [columns].into_iter().chain(rows.iter().take(MOST_ROWS).map(Vec::as_slice)).map(line).join("\n");
    format!("Rows read: {}\n{}\n\n", rows.len(), cut(&shown, PART_CHARS))
}

/// The object in a reply. A model with no schema to keep to may put thoughts or a fence around it.
pub fn object_in<T: serde::de::DeserializeOwned>(reply: &ModelReply) -> Result<T, String> {
    let text = reply.text.rsplit("</think>").next().unwrap_or_default();
    match text.find('{').zip(text.rfind('}')).and_then(|(from, to)| text.get(from..=to)) {
        _ if reply.cut => Err("it was cut off at its limit of tokens, so keep it shorter".into()),
        _ if text.trim().is_empty() => Err("it was empty".into()),
        Some(json) => serde_json::from_str(json).map_err(|error| cut(&error.to_string(), 200).into()),
        None => Err("it held no JSON object".into()),
    }
}
