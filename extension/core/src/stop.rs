//! What a person is told when a run stops: one sentence, and the ways on that can be offered.

use foxpaw_core::{Cause, Check, Delivery, Obstacle, Recording};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

const MOST_WAYS: usize = 8;

/// What is read of a run's result.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stopped {
    status: String,
    delivery: Delivery,
    checks: Vec<Check>,
    message: Option<String>,
    blocked_reason: Option<String>,
    problem: Option<String>,
    cause: Option<Cause>,
    #[serde(default)]
    targets: Vec<Value>,
}

/// The run again, with something else in the place of the words at fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Way {
    /// What its button says.
    pub label: String,
    /// Those words.
    pub name: String,
    /// Other words, or a record's cells under their columns, as JSON.
    pub instead: String,
}

/// Why a run is not verified.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Stop {
    /// With no capital and no full stop.
    pub sentence: String,
    /// What the page has, or where the run has looked.
    pub detail: Option<String>,
    /// None once anything may have been written.
    pub ways: Vec<Way>,
    /// Whether a person could show the step that has failed.
    pub can_show: bool,
}

fn way(name: &str, instead: Value) -> Way {
    let cells = instead.as_object().map(|all| all.values().filter_map(Value::as_str).collect::<Vec<_>>().join(", "));
    let label = format!("Use {}", cells.as_deref().or(instead.as_str()).unwrap_or_default());
    Way { label, name: name.into(), instead: instead.to_string() }
}

impl Stopped {
    /// The goal to go on with, once a person has shown the field, the record or the way that it has missed. There is none
    /// if they may have made its write too.
    pub fn goal_after(self, goal: &str, recording: &Recording) -> Option<String> {
        let shown = Some(recording.recipe()).filter(|own| !recording.may_have_written() && !own.steps.is_empty())?;
        let Cause { obstacle, name, .. } = self.cause?;
        let field = shown.steps.iter().rev().find_map(|step| step["set"].as_object()?.keys().next_back());
        let way = match (obstacle, name.split_once(": "), field, recording.records().last()) {
            (Obstacle::Control, Some((key, _)), Some(field), _) => Some(way(key, json!(field))),
            (Obstacle::Record, .., Some((_, record))) => Some(way(&name, json!(record))),
            _ => None,
        };
        Some(way.and_then(|own| own.reword(goal)).unwrap_or(goal.into()))
    }

    /// What to say of it.
    pub fn stop(self) -> Stop {
        let failed = self.checks.into_iter().find(|check| !check.ok).map(|check| check.evidence);
        let stopped = (self.status == "stopped").then(|| "you stopped it".into());
        let said = self
            .message
            .or(self.blocked_reason)
            .or(stopped)
            .or(self.problem)
            .or(failed)
            .unwrap_or("nothing was done".into());
        let Some(Cause { obstacle, name, others, looked, .. }) = self.cause else {
            return Stop { sentence: said, detail: None, ways: Vec::new(), can_show: false };
        };
        let listed = |lead: &str, all: &[String]| (!all.is_empty()).then(|| format!("{lead} {}.", all.join(", ")));
        let named = |name: &str| others.iter().map(|own| way(name, json!(own))).collect();
        let pressed = name.strip_prefix("press \"").and_then(|own| own.split('"').next());
        let (sentence, detail, ways): (String, _, Vec<Way>) = match (obstacle, pressed, name.split_once(": ")) {
            (Obstacle::Record, ..) => (format!("there is no “{name}”"), listed("It looked at", &looked), named(&name)),
            (Obstacle::Tie, ..) => {
                let rows = self.targets.iter().filter_map(|own| own.get("row")).filter(|own| own.is_object());
                let ways: Vec<Way> = rows.map(|own| way(&name, own.clone())).collect();
                (format!("“{name}” fits more than one"), listed("They are", &others).filter(|_| ways.is_empty()), ways)
            }
            (Obstacle::Option, ..) => (said, None, named(&name)),
            (Obstacle::Refusal, ..) => (format!("the site says “{name}”"), None, Vec::new()),
            (_, Some(button), _) => (format!("the page has no “{button}” to press"), None, Vec::new()),
            (_, _, Some((field, _))) => (
                format!("no field fits “{field}”"),
                listed("The fields are", &others).filter(|_| others.len() > MOST_WAYS),
                named(field),
            ),
            _ if others.is_empty() => (format!("nothing on the page fits “{name}”"), None, Vec::new()),
            _ => (format!("“{name}” fits none of the fields: {}", others.join(", ")), None, Vec::new()),
        };
        let is_unsent = self.delivery == Delivery::Unsent;
        let ways = ways.into_iter().filter(|_| is_unsent).take(MOST_WAYS).collect();
        Stop { sentence, detail, ways, can_show: is_unsent && obstacle != Obstacle::Refusal }
    }
}

impl Way {
    fn value(&self) -> Value {
        serde_json::from_str(&self.instead).unwrap_or_default()
    }

    /// A goal in words, taken this way. `None` if it does not have the words at fault.
    pub fn reword(&self, goal: &str) -> Option<String> {
        let at = goal.to_ascii_lowercase().find(&self.name.to_ascii_lowercase())?;
        let (before, after) = (&goal[..at], &goal[at + self.name.len()..]);
        let is_key = after.starts_with(':');
        let (before, after) =
            before.strip_suffix(['"', '“']).zip(after.strip_prefix(['"', '”'])).unwrap_or((before, after));
        let words = match self.value() {
            Value::String(text) if is_key => text,
            Value::String(text) => format!("\"{text}\""),
            cells => {
                let others = cells
                    .as_object()?
                    .iter()
                    .filter_map(|(column, cell)| Some((column, cell.as_str()?)))
                    .filter(|(_, cell)| !cell.eq_ignore_ascii_case(&self.name));
                let others: Vec<String> = others.map(|(column, cell)| format!("{column} is \"{cell}\"")).collect();
                format!("\"{}\" whose {}", self.name, others.join(" and "))
            }
        };
        Some([before, &words, after].concat())
    }

    /// Likewise, steps.
    pub fn restep(&self, steps: &mut Value) {
        match steps {
            Value::String(text) if *text == self.name && self.value().is_string() => *steps = self.value(),
            Value::Array(all) => all.iter_mut().for_each(|own| self.restep(own)),
            Value::Object(members) => {
                if let Some(field) = self.value().as_str().filter(|_| members.contains_key(&self.name)) {
                    let value = members.remove(&self.name).unwrap_or_default();
                    members.insert(field.into(), value);
                }
                for (member, own) in members {
                    match &**member {
                        "in" | "row" if *own == self.name => *own = self.value(),
                        "open" if *own == self.name && self.value().is_object() => {
                            *own = json!({ "row": self.value() })
                        }
                        _ => self.restep(own),
                    }
                }
            }
            _ => {}
        }
    }
}
