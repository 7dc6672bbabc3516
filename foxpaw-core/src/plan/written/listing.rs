//! From typed steps back to a plan that can be run again.

use serde_json::{Map, Value, json};

use crate::plan::{Command, Condition, Consent, Mode, Part, Relation, Row, Rows, Step, Target, Test, Unplanned, Verb};
use crate::prelude::*;

/// An object of those members that have a value.
fn object(members: Vec<(&str, Option<Value>)>) -> Value {
    members.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn said(text: &str) -> Option<Value> {
    (!text.is_empty()).then(|| text.into())
}

fn test(own: &Test) -> Value {
    let value = match own.relation {
        Relation::Is | Relation::Exists => json!(own.value),
        Relation::Contains => json!({ "contains": own.value }),
        Relation::Above => json!({ "above": own.value }),
        Relation::Below => json!({ "below": own.value }),
    };
    if own.is_negated { json!({ "not": value }) } else { value }
}

fn row(own: &Row) -> Value {
    let cells = || own.cells.iter().map(|(column, own)| (column.as_str(), test(own))).collect();
    if *own == Row::named(own.name()) { own.name().into() } else { cells() }
}

pub fn target(own: &Target, record: Option<&Row>) -> Value {
    if own.is_plain() && record.is_none() {
        return own.name.as_str().into();
    }
    let (role, nth) = (own.sort.map(|sort| json!(sort)), own.nth.map(Value::from));
    let (row, within) = (own.row.as_ref().or(record).map(row), own.within.as_deref().and_then(said));
    object(vec![("name", said(&own.name)), ("role", role), ("nth", nth), ("row", row), ("in", within)])
}

fn value(part: &Part) -> Value {
    match (part.asked.value.clone().or(part.asked.date.map(String::from)), part.asked.verb) {
        (Some(value), _) => value.into(),
        (_, Some(Verb::Blank)) => Value::Null,
        (_, verb) => (verb != Some(Verb::Off)).into(),
    }
}

fn values(parts: &[&Part]) -> Value {
    let by_label: Map<String, Value> = parts.iter().map(|part| (part.asked.key.clone(), value(part))).collect();
    let is_plain = |part: &&Part| part.field.is_none() && part.was.is_none() && part.mode != Mode::Prepend;
    let listed = |part: &&Part| {
        let field = part.field.as_ref().map_or_else(|| json!(part.asked.key), |own| target(own, None));
        let (was, first) = (part.was.as_deref().map(Value::from), (part.mode == Mode::Prepend).then_some(true.into()));
        object(vec![("field", Some(field)), ("value", Some(value(part))), ("was", was), ("first", first)])
    };
    if by_label.len() == parts.len() && parts.iter().all(is_plain) {
        by_label.into()
    } else {
        parts.iter().map(listed).collect()
    }
}

fn settings(parts: &[Part], record: Option<&Row>) -> Vec<Value> {
    let (names, parts): (Vec<&Part>, Vec<&Part>) = parts.iter().partition(|part| part.asked.verb == Some(Verb::Task));
    let kind = |part: &Part| match part.mode {
        Mode::Replace => "set",
        Mode::Remove => "remove",
        Mode::Add | Mode::Prepend => "add",
    };
    let step = |(at, run): (usize, &[&Part])| {
        let form = names.first().filter(|_| at == 0 && kind(run[0]) == "set").and_then(|own| said(&own.asked.key));
        object(vec![(kind(run[0]), Some(values(run))), ("in", record.filter(|_| at == 0).map(row)), ("form", form)])
    };
    parts.chunk_by(|a, b| kind(a) == kind(b)).enumerate().map(step).collect()
}

impl Condition {
    /// The step `kind` that tests it, where a plan can say that.
    pub fn listed(&self, kind: &str) -> Option<Value> {
        let (first, count) = (self.claims.first()?, self.claims.len());
        let labels: Map<String, Value> = self.claims.iter().map(|own| (own.of.clone(), test(&own.test))).collect();
        let is_alike =
            self.claims.iter().all(|own| own.row == first.row && (count == 1 || own.test.relation != Relation::Exists));
        let written = match first.test.relation {
            _ if !is_alike || labels.len() < count || (self.any && count > 1) => return None,
            Relation::Exists => (!first.test.is_negated).into(),
            Relation::Contains if count == 1 && first.of.is_empty() && !first.test.is_negated => {
                json!(first.test.value)
            }
            _ => labels.into(),
        };
        Some(object(vec![(kind, Some(written)), ("in", first.row.as_ref().map(row))]))
    }
}

impl Rows {
    pub fn listed(&self, body: Vec<Value>) -> Vec<Value> {
        let except = (!self.except.is_empty()).then(|| self.except.iter().map(row).collect());
        let step =
            |own| object(vec![("each", Some(row(own))), ("except", except.clone()), ("do", Some(body.clone().into()))]);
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
            Self::Press(own) => {
                let confirm = match &own.consent {
                    Consent::Boxes => None,
                    Consent::Plain => Some(true.into()),
                    Consent::Quoted(words) => said(words),
                };
                let kind = if own.downloads { "download" } else { "press" };
                object(vec![
                    (kind, Some(target(&own.target, record))),
                    ("confirm", confirm),
                    ("answer", own.answer.as_deref().and_then(said)),
                ])
            }
            Self::Read(own) => {
                let filter = (!own.filter.cells.is_empty()).then(|| row(&own.filter));
                object(vec![
                    ("read", said(&own.list).or(Some(true.into()))),
                    ("where", filter),
                    ("as", said(&own.name)),
                ])
            }
        }]
    }
}

impl<Words: Unplanned> Step<Words> {
    /// Steps that have not been run. Their words have not been planned, and so stay words.
    pub fn listed(steps: &[Self]) -> Vec<Value> {
        let own = |(at, step): (usize, &Self)| match step {
            Self::Do(_, command) => command.listed(match steps[..at].last() {
                Some(Self::Do(_, Command::Find(row))) => Some(row),
                _ => None,
            }),
            Self::Say(words) => vec![json!({ "say": words.sentence() })],
            Self::Each(_, rows, body) => rows.listed(Self::listed(body)),
            Self::If(text, condition, then, otherwise) => {
                vec![branching(text, condition, [Self::listed(then), Self::listed(otherwise)])]
            }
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
