//! From a plan as it is written to typed steps.

use alloc::collections::BTreeMap;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{MAX_NESTING, MAX_PLAN_BYTES, MAX_STEPS};
use crate::plan::written as json;
use crate::plan::{
    Claim, Command, Condition, Consent, Kind, Mode, Part, Pressing, Reading, Relation, Requirement, Row, Rows, Step,
    Target, Test, Unplanned, Verb,
};
use crate::prelude::*;
use crate::words::cut;

#[rustfmt::skip]
const KINDS: [&str; 15] = ["go", "open", "create", "set", "add", "remove", "press", "submit", "move", "read", "download", "expect", "if", "each", "say"];

/// Why a plan is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {problem}", .step.as_ref().map_or("the plan".into(), |step| format!("step {step}")))]
#[non_exhaustive]
pub struct PlanError {
    /// The step's number from 1, such as `3`, or `3.do.2` for one inside another.
    pub step: Option<String>,
    /// What is wrong with it.
    pub problem: String,
}

impl From<String> for PlanError {
    fn from(problem: String) -> Self {
        Self { step: None, problem }
    }
}

/// What a `say` step comes to before there is a page, or why it cannot be run.
type Framer<'a, Words> = &'a mut dyn FnMut(&str) -> Result<Vec<Step<Words>>, String>;

/// Serde's own message may quote a value, so only what it expected is kept.
fn parsed<T: DeserializeOwned>(value: &Value, kind: &str) -> Result<T, String> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let (path, said) = (error.path().to_string(), error.inner().to_string().replace('`', "\""));
        let wanted = said.rsplit(", expected ").next().unwrap_or_default();
        match said.strip_prefix("missing field ") {
            Some(member) => format!("\"{kind}\" needs {member}"),
            None if said.starts_with("unknown field") => {
                format!("\"{}\" does not belong here, only {wanted}", cut(&path, 40))
            }
            None => format!("\"{}\" must be {wanted}", path.split(['.', '[']).next().unwrap_or(kind)),
        }
    })
}

fn plain(value: json::Plain) -> String {
    match value {
        json::Plain::Text(text) => text,
        json::Plain::Number(number) => number.to_string(),
        json::Plain::Truth(truth) => truth.to_string(),
    }
}

fn text(value: Option<json::Text>) -> Option<String> {
    value.map(|own| own.0)
}

fn test(written: json::Test) -> Test {
    let (relation, value) = match written {
        json::Test::Not { not } => {
            let inner = test(*not);
            return Test { is_negated: !inner.is_negated, ..inner };
        }
        json::Test::Is(value) => (Relation::Is, value),
        json::Test::Above { above } => (Relation::Above, above),
        json::Test::Below { below } => (Relation::Below, below),
        json::Test::Contains { contains } => (Relation::Contains, contains),
    };
    Test { relation, value: plain(value), is_negated: false }
}

fn cells(written: BTreeMap<String, json::Test>) -> Row {
    Row { cells: written.into_iter().map(|(column, own)| (column, test(own))).collect() }
}

fn row(written: json::Row) -> Row {
    match written {
        json::Row::Name(name) => Row::named(&name.0),
        json::Row::Cells(own) => cells(own),
    }
}

fn target(written: json::Target) -> Result<Target, String> {
    match written {
        json::Target::Name(name) => Ok(Target::named(&name.0)),
        json::Target::Narrowed(own) if own.nth.is_some_and(|nth| nth == 0 || nth < -1) => {
            Err("\"nth\" must be a whole number from 1, or -1".into())
        }
        json::Target::Narrowed(own) if own.name.is_none() && own.role.is_none() && own.row.is_none() => {
            Err("a target needs a name, a role or a row".into())
        }
        json::Target::Narrowed(own) => Ok(Target {
            name: text(own.name).unwrap_or_default(),
            sort: own.role,
            nth: own.nth,
            row: own.row.map(row),
            within: text(own.r#in),
        }),
    }
}

fn condition(written: json::Condition, record: Option<json::Row>) -> Result<Condition, String> {
    let (row, whole) =
        (record.map(row), |relation, value, is_negated| vec![(String::new(), Test { relation, value, is_negated })]);
    let tests = match written {
        json::Condition::Exists(_) if row.is_none() => {
            return Err("true and false say whether a record is there, so they need \"in\"".into());
        }
        json::Condition::Exists(exists) => whole(Relation::Exists, String::new(), !exists),
        json::Condition::Text(text) => whole(Relation::Contains, text.0, false),
        json::Condition::Labels(own) if own.is_empty() => return Err("a condition needs a label".into()),
        json::Condition::Labels(own) => cells(own).cells,
    };
    let claims: Vec<Claim> = tests.into_iter().map(|(of, test)| Claim { of, row: row.clone(), test }).collect();
    let record = row.map(|row| format!(", for \"{}\"", row.text())).unwrap_or_default();
    Ok(Condition {
        text: claims.iter().map(Claim::sentence).collect::<Vec<_>>().join(" and ") + &record,
        claims,
        any: false,
    })
}

fn part(json::Assignment { field, value, was, first }: json::Assignment, mode: Mode) -> Result<Part, String> {
    let field = target(field)?;
    let key = if field.name.is_empty() { "the field" } else { &field.name };
    let asked = match value {
        json::Given::One(value) => Requirement::given(key, plain(value)),
        json::Given::Several(all) => Requirement::given(key, all.into_iter().map(plain).collect::<Vec<_>>().join("\n")),
        json::Given::Nothing(()) => Requirement::blank(key),
    };
    let mode = if first.is_some() && mode == Mode::Add { Mode::Prepend } else { mode };
    Ok(Part { asked, mode, was, field: Some(field).filter(|own| !own.is_plain()) })
}

fn values(
    written: json::Values,
    mode: Mode,
    record: Option<json::Row>,
    form: Option<json::Text>,
) -> Result<Vec<Command>, String> {
    let entry =
        |(key, value)| json::Assignment { field: json::Target::Name(json::Text(key)), value, was: None, first: None };
    let all = match written {
        json::Values::ByLabel(own) => own.into_iter().map(entry).collect(),
        json::Values::Listed(own) => own,
    };
    let mut parts = all.into_iter().map(|own| part(own, mode)).collect::<Result<Vec<Part>, String>>()?;
    parts.first().ok_or("it needs a field and its value")?;
    let named = |key: String| Requirement {
        text: format!("the form \"{key}\""),
        key,
        kind: Kind::Setting,
        verb: Some(Verb::Task),
        ..Requirement::default()
    };
    parts.extend(text(form).map(|key| named(key).into()));
    Ok(record.map(|own| Command::Find(row(own))).into_iter().chain([Command::Set(parts)]).collect())
}

fn press(own: json::Press, downloads: bool) -> Result<Command, String> {
    let consent = match own.confirm {
        None => Consent::Boxes,
        Some(json::TextOrTrue::True(_)) => Consent::Plain,
        Some(json::TextOrTrue::Text(words)) => Consent::Quoted(words.0),
    };
    Ok(Command::Press(Pressing { target: target(own.press)?, consent, answer: text(own.answer), downloads }))
}

fn commands(kind: &str, step: &Value) -> Result<Vec<Command>, String> {
    Ok(vec![match kind {
        "set" => {
            return parsed(step, kind).and_then(|own: json::Set| values(own.set, Mode::Replace, own.r#in, own.form));
        }
        "add" => return parsed(step, kind).and_then(|own: json::Add| values(own.add, Mode::Add, own.r#in, None)),
        "remove" => {
            return parsed(step, kind).and_then(|own: json::Remove| values(own.remove, Mode::Remove, own.r#in, None));
        }
        "go" => Command::Go(parsed::<json::Go>(step, kind)?.go.0),
        "open" => Command::Open(target(parsed::<json::Open>(step, kind)?.open)?),
        "create" => Command::Create(parsed::<json::Create>(step, kind)?.create.0),
        "press" => press(parsed(step, kind)?, false)?,
        "download" => parsed(step, kind).and_then(|json::Download { download, confirm }| {
            press(json::Press { press: download, confirm, answer: None }, true)
        })?,
        "submit" => parsed(step, kind).map(|_: json::Submit| Command::Submit)?,
        "move" => parsed(step, kind).map(|own: json::Move| Command::Move(own.r#move.0, own.to.0))?,
        "expect" => Command::Expect(parsed(step, kind).and_then(|own: json::Expect| condition(own.expect, own.r#in))?),
        _ => {
            let own: json::Read = parsed(step, kind)?;
            let list = if let json::TextOrTrue::Text(name) = own.read { name.0 } else { String::new() };
            Command::Read(Reading {
                list,
                filter: cells(own.r#where.unwrap_or_default()),
                name: text(own.r#as).unwrap_or_default(),
            })
        }
    }])
}

struct Reader<'a, Words> {
    frame: Framer<'a, Words>,
    count: usize,
}

impl<Words: Unplanned> Reader<'_, Words> {
    fn steps(&mut self, list: &[Value], outer: &str, depth: usize) -> Result<Vec<Step<Words>>, PlanError> {
        let mut steps = Vec::new();
        for (value, number) in list.iter().zip(1..) {
            let place = format!("{outer}{number}");
            let own = self.step(value, &place, depth);
            steps.extend(own.map_err(|error| PlanError { step: error.step.or(Some(place)), ..error })?);
        }
        Ok(steps)
    }

    fn step(&mut self, step: &Value, place: &str, depth: usize) -> Result<Vec<Step<Words>>, PlanError> {
        self.count += 1;
        let mut kinds = KINDS.into_iter().filter(|kind| step.get(kind).is_some());
        let kind = match (kinds.next(), kinds.next()) {
            _ if self.count > MAX_STEPS => Err(format!("a plan may have at most {MAX_STEPS} steps")),
            _ if depth > MAX_NESTING => Err(format!("steps may lie at most {MAX_NESTING} deep")),
            (Some(kind), None) => Ok(kind),
            _ => Err(format!("a step is an object with exactly one of {}", KINDS.join(", "))),
        }?;
        let mut inner = |name: &str, list: &[Value]| self.steps(list, &format!("{place}.{name}."), depth + 1);
        let steps = match kind {
            "say" => return Ok((self.frame)(&parsed::<json::Say>(step, kind)?.say.0)?),
            "if" => {
                let own: json::If = parsed(step, kind)?;
                let (then, otherwise) = (inner("then", &own.then)?, inner("else", &own.r#else.unwrap_or_default())?);
                vec![Step::If(String::new(), condition(own.r#if, own.r#in)?, then, otherwise)]
            }
            "each" => {
                let own: json::Each = parsed(step, kind)?;
                let rows = Rows {
                    fit: row(own.each),
                    except: own.except.into_iter().flatten().map(row).collect(),
                    named: Vec::new(),
                };
                vec![Step::Each(String::new(), rows, inner("do", &own.r#do)?)]
            }
            _ => commands(kind, step)?.into_iter().map(|command| Step::Do(String::new(), command)).collect(),
        };
        Ok(steps.into_iter().map(Step::titled).collect())
    }
}

pub fn read_steps<Words: Unplanned>(list: &[Value], frame: Framer<Words>) -> Result<Vec<Step<Words>>, PlanError> {
    list.first().ok_or(String::from("it needs a list of one or more steps"))?;
    Reader { frame, count: 0 }.steps(list, "", 1)
}

/// A plan's steps, and the controls that none of them may press.
pub fn read<Words: Unplanned>(json: &str, frame: Framer<Words>) -> Result<(Vec<Step<Words>>, Vec<String>), PlanError> {
    if json.len() > MAX_PLAN_BYTES {
        return Err(format!("it is larger than {MAX_PLAN_BYTES} bytes").into());
    }
    let (steps, never) = match serde_json::from_str(json.trim_start_matches('\u{feff}')) {
        Ok(Value::Array(steps)) => (steps, None),
        Ok(whole @ Value::Object(_)) => parsed(&whole, "it").map(|own: json::Whole| (own.steps, own.never))?,
        Ok(_) => Default::default(),
        Err(error) => return Err(format!("it is not JSON: {error}").into()),
    };
    Ok((read_steps(&steps, frame)?, never.into_iter().flatten().map(|name| name.0).collect()))
}
