//! From typed steps back to a plan that can be run again.

use serde_json::{Map, Value, json};

use crate::plan::{
    Command, Condition, Consent, Mode, Part, Pressing, Relation, Row, Rows, Step, Target, Test, Unplanned, Verb,
};
use crate::prelude::*;

/// An object of those members that have a value.
fn object(step: Value) -> Value {
    step.as_object().into_iter().flatten().filter(|(_, own)| !own.is_null()).map(|(a, b)| (a, b.clone())).collect()
}

fn test(own: &Test) -> Value {
    let value = match own.relation {
        Relation::Is if !own.others.is_empty() => {
            [&own.value].into_iter().chain(&own.others).map(|it| json!(it)).collect()
        }
        Relation::Is | Relation::Exists => json!(own.value),
        Relation::Above if own.is_negated => return json!({ "atMost": own.value }),
        Relation::Below if own.is_negated => return json!({ "atLeast": own.value }),
        Relation::Contains => json!({ "contains": own.value }),
        Relation::Above => json!({ "above": own.value }),
        Relation::Below => json!({ "below": own.value }),
    };
    if own.is_negated { json!({ "not": value }) } else { value }
}

/// Each name with its tests. Several for one name are comparisons, and so make one object.
fn tests<'a>(all: impl Iterator<Item = (&'a String, &'a Test)>) -> Map<String, Value> {
    let mut named = Map::new();
    for (name, own) in all {
        match (named.get_mut(name), test(own)) {
            (Some(Value::Object(known)), Value::Object(more)) if more.keys().all(|key| !known.contains_key(key)) => {
                known.extend(more)
            }
            (_, own) => _ = named.insert(name.clone(), own),
        }
    }
    named
}

fn row(own: &Row) -> Value {
    let cells = || tests(own.cells.iter().map(|(column, own)| (column, own))).into();
    if *own == Row::named(own.name()) { own.name().into() } else { cells() }
}

pub fn target(own: &Target, record: Option<&Row>) -> Value {
    if let Some(id) = &own.reference {
        return json!({ "ref": id });
    } else if (Target { key: None, ..own.clone() }).is_plain() && record.is_none() {
        return own.name.as_str().into();
    }
    let (row, within) = (own.row.as_ref().or(record).map(row), own.within.as_deref().and_then(some));
    object(json!({ "name": some(&own.name), "role": own.sort, "nth": own.nth, "row": row, "in": within }))
}

fn value(part: &Part) -> Value {
    match (part.asked.spelled(), part.asked.verb) {
        (Some(value), _) => value.into(),
        (_, Some(Verb::Blank)) => Value::Null,
        (_, verb) => (verb != Some(Verb::Off)).into(),
    }
}

fn values(parts: &[&Part]) -> Value {
    let by_label: Map<String, Value> = parts.iter().map(|part| (part.asked.key.clone(), value(part))).collect();
    let is_plain = |part: &&Part| {
        part.field.is_none() && part.was.is_none() && part.replaces.is_none() && part.mode != Mode::Prepend
    };
    let listed = |part: &&Part| {
        let field = part.field.as_ref().map_or_else(|| json!(part.asked.key), |own| target(own, None));
        let mut own = object(
            json!({ "field": field, "was": part.was, "replaces": part.replaces, "first": (part.mode == Mode::Prepend).then_some(true) }),
        );
        own["value"] = value(part);
        own
    };
    let fits = by_label.len() == parts.len() && parts.iter().all(is_plain);
    if fits { by_label.into() } else { parts.iter().map(listed).collect() }
}

fn settings(parts: &[Part], record: Option<&Row>) -> Vec<Value> {
    let (names, parts): (Vec<&Part>, Vec<&Part>) = parts.iter().partition(|part| part.asked.verb == Some(Verb::Task));
    let kind = |part: &Part| match part.mode {
        Mode::Replace => "set",
        Mode::Remove => "remove",
        Mode::Add | Mode::Prepend => "add",
    };
    let step = |(at, run): (usize, &[&Part])| {
        let form = names.first().filter(|_| at == 0 && kind(run[0]) == "set").and_then(|own| some(&own.asked.key));
        object(json!({ kind(run[0]): values(run), "in": record.filter(|_| at == 0).map(row), "form": form }))
    };
    parts.chunk_by(|a, b| kind(a) == kind(b)).enumerate().map(step).collect()
}

impl Condition {
    /// The step `kind` that tests it, where a plan can say that.
    pub fn listed(&self, kind: &str) -> Option<Value> {
        let (first, count) = (self.claims.first()?, self.claims.len());
        let labels = tests(self.claims.iter().map(|own| (&own.of, &own.test)));
        let listed: usize = labels.values().map(|own| own.as_object().map_or(1, Map::len)).sum();
        let is_alike =
            self.claims.iter().all(|own| own.row == first.row && (count == 1 || own.test.relation != Relation::Exists));
        let is_text = count == 1 && first.of.is_empty();
        let written: Value = match first.test.relation {
            _ if !is_alike || listed < count || (self.any && count > 1) => return None,
            Relation::Exists => (!first.test.is_negated).into(),
            Relation::Contains if is_text && !first.test.is_negated => json!(first.test.value),
            _ => labels.into(),
        };
        let (seconds, reload) = (self.wait.map(|own| own.seconds), self.wait.filter(|own| own.reloads).map(|_| true));
        let kind = if self.wait.is_some() { "wait" } else { kind };
        Some(object(json!({ kind: written, "in": first.row.as_ref().map(row), "seconds": seconds, "reload": reload })))
    }
}

impl Rows {
    pub fn listed(&self, body: Vec<Value>) -> Vec<Value> {
        let except = (!self.except.is_empty()).then(|| self.except.iter().map(row).collect_vec());
        let step = |own| object(json!({ "each": row(own), "except": except, "do": body }));
        self.named.iter().chain(self.named.is_empty().then_some(&self.fit)).map(step).collect()
    }
}

impl Command {
    /// As steps of a plan. `record` is what a `Find` just before it has found.
    pub fn listed(&self, record: Option<&Row>) -> Vec<Value> {
        vec![match self {
            Self::Find(_) | Self::Close => return Vec::new(),
            Self::Set(parts) => return settings(parts, record),
            Self::Expect(condition) => return condition.listed("expect").into_iter().collect(),
            Self::Go(url) => json!({ "go": url }),
            Self::Open(own) => json!({ "open": target(own, None) }),
            Self::Create(kind) => json!({ "create": kind }),
            Self::Submit => json!({ "submit": true }),
            Self::Move(what, to) => json!({ "move": what, "to": to }),
            Self::Press(Pressing { target: own, key: Some(key), .. }) | Self::Touch(own, Some(key)) => object(
                json!({ "key": key.replace(' ', "Space"), "on": (!own.is_empty()).then(|| target(own, record)) }),
            ),
            Self::Touch(own, None) => json!({ "hover": target(own, None) }),
            Self::Back => json!({ "back": true }),
            Self::Press(own) => {
                let confirm = match &own.consent {
                    Consent::Boxes => None,
                    Consent::Plain => Some(true.into()),
                    Consent::Quoted(words) => Some(json!(words)),
                };
                let kind = if own.downloads { "download" } else { "press" };
                object(json!({ kind: target(&own.target, record), "confirm": confirm, "answer": own.answer }))
            }
            Self::Read(own) => {
                let filter = (!own.filter.cells.is_empty()).then(|| row(&own.filter));
                let list = some(&own.list).map_or(json!(true), Value::from);
                object(json!({ "read": list, "where": filter, "as": some(&own.name) }))
            }
        }]
    }
}

impl<Words: Unplanned> Step<Words> {
    /// Steps that have not been run. Their words have not been planned, and so stay words.
    pub fn listed(steps: &[Self]) -> Vec<Value> {
        let own = |(at, step): (usize, &Self)| match step {
            Self::Do(_, own) if let Some(Self::Do(_, Command::Find(row))) = steps[..at].last() => own.listed(Some(row)),
            Self::Do(_, own) => own.listed(None),
            Self::Say(words) => vec![json!({ "say": words.sentence() })],
            Self::Each(_, rows, body) => rows.listed(Self::listed(body)),
            Self::If(text, test, yes, no) => vec![branching(text, test, [Self::listed(yes), Self::listed(no)])],
        };
        steps.iter().enumerate().flat_map(own).collect()
    }
}

/// An `if` step. One whose condition only words can say stays as the `text` of those.
pub fn branching(text: &str, condition: &Condition, [then, otherwise]: [Vec<Value>; 2]) -> Value {
    let Some(Value::Object(mut step)) = condition.listed("if") else { return json!({ "say": text }) };
    step.insert("then".into(), then.into());
    step.extend((!otherwise.is_empty()).then(|| ("else".into(), otherwise.into())));
    step.into()
}
