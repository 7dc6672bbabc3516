//! From the flat steps that a model writes to those of a plan. It gets no step that an agent does not have.

use serde_json::{Map, Value, json};

use super::{Clause, Comparison, ModelReply, object_in};
use crate::plan::Step;
use crate::plan::written::read_steps;
use crate::planner::rules::Words;
use crate::prelude::*;

const MOST_STEPS: usize = 60;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    #[default]
    More,
    Impossible,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pair {
    field: String,
    value: Value,
    replaces: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Flat {
    r#do: String,
    target: String,
    row: String,
    r#where: Vec<Clause>,
    values: Vec<Pair>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    steps: Vec<Flat>,
    status: Status,
    say: String,
}

/// One reply.
pub struct Turn {
    pub steps: Vec<Step<Words>>,
    pub status: Status,
    pub say: String,
    /// What it asks to be shown of the page.
    pub sought: Option<String>,
}

fn target(name: &str) -> Value {
    let id = name.trim().trim_matches(['[', ']']);
    if id.split_once(':').is_some_and(|(frame, node)| is_number(frame) && is_number(node)) {
        json!({ "ref": id })
    } else {
        json!(name)
    }
}

impl Flat {
    fn conditions(&self) -> Result<Map<String, Value>, String> {
        let mut all = Map::new();
        for Clause { column, test, value } in &self.r#where {
            let name = ["", "not", "contains", "above", "below"][*test as usize];
            match all.entry(column.clone()).or_insert(json!({})) {
                own if *test == Comparison::Is && *own == json!({}) => *own = json!(value),
                Value::Object(own) if *test != Comparison::Is && !own.contains_key(name) => {
                    _ = own.insert(name.into(), json!(value))
                }
                _ => return Err(format!("the column \"{column}\" is tested twice in one way")),
            }
        }
        Ok(all)
    }

    fn record(&self) -> Result<Value, String> {
        let mut all = self.conditions()?;
        if all.is_empty() {
            return Ok(json!(some(&self.row)));
        }
        all.extend(some(&self.row).map(|name| (String::new(), json!(name))));
        Ok(all.into())
    }

    fn step(&self) -> Result<Value, String> {
        let (kind, name, row) = (self.r#do.as_str(), self.target.as_str(), self.record()?);
        let is_ref = target(name).is_object();
        let pair = |own: &Pair| {
            let mut pair = json!({ "field": target(&own.field), "value": if own.value == "" { &Value::Null } else { &own.value } });
            some(&own.replaces).into_iter().for_each(|old| pair["replaces"] = old.into());
            pair
        };
        let kind = if kind == "set" && self.values.iter().all(|own| !own.replaces.is_empty()) { "add" } else { kind };
        let mut step = match kind {
            "open" if row.is_null() || is_ref => json!({ "open": target(name) }),
            "open" if name.is_empty() => json!({ "open": { "row": row } }),
            "open" => json!({ "open": { "name": name, "row": row } }),
            "set" | "add" | "remove" => json!({ kind: self.values.iter().map(pair).collect_vec(), "in": row }),
            "press" | "confirm" => {
                json!({ "press": target(name), "in": (!is_ref).then_some(row), "confirm": (kind == "confirm").then_some(true) })
            }
            "create" | "go" => json!({ kind: name }),
            "submit" | "back" => json!({ kind: true }),
            "enter" => json!({ "key": "Enter" }),
            "move" => json!({ "move": self.row, "to": name }),
            "read" => json!({ "read": some(name).map_or(json!(true), Value::from), "where": self.conditions()? }),
            _ => return Err(format!("\"{}\" is no step", cut(kind, 40))),
        };
        step.as_object_mut().into_iter().for_each(|own| own.retain(|_, member| !member.is_null()));
        Ok(step)
    }
}

impl Turn {
    /// Reads a model's reply, or says what is wrong with it. `may_go` says which addresses it may load.
    pub fn read(reply: &ModelReply, may_go: &dyn Fn(&str) -> bool) -> Result<Self, String> {
        let Written { steps: flat, status, say } = object_in(reply)?;
        (flat.len() <= MOST_STEPS).then_some(()).ok_or(format!("it has more than {MOST_STEPS} steps"))?;
        let (mut steps, mut sought, mut is_inside) = (Vec::<Value>::new(), None, false);
        for own in flat.iter().filter(|_| status != Status::Impossible) {
            match &*own.r#do {
                "look" => sought = Some(own.target.clone()),
                "end" => is_inside = false,
                "each" if is_inside => return Err("one each may not lie in another".into()),
                "each" => {
                    steps.push(json!({ "each": own.conditions()?, "do": [] }));
                    is_inside = true;
                }
                "go" | "back" | "move" if is_inside => return Err(format!("{} may not lie in an each", own.r#do)),
                "go" if !may_go(&own.target) => {
                    return Err("go takes only an address that the user gave, or that you have been at".into());
                }
                _ => match steps.last_mut().and_then(|last| last.get_mut("do")?.as_array_mut()).filter(|_| is_inside) {
                    Some(inner) => inner.push(own.step()?),
                    None => steps.push(own.step()?),
                },
            }
        }
        let no_words = &mut |_: &str| Err("words are no step".into());
        let steps = if steps.is_empty() {
            Vec::new()
        } else {
            read_steps(&steps, no_words).map_err(|error| error.to_string())?
        };
        let is_idle = steps.is_empty() && status == Status::More && sought.is_none();
        if is_idle { Err("it has no step".into()) } else { Ok(Self { steps, status, say, sought }) }
    }
}
