//! From a plan as it is written to typed steps.

use core::cell::Cell;

use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::Value;

use super::{MAX_NESTING, MAX_PLAN_BYTES, MAX_SECONDS, MAX_STEPS};
use crate::plan::written as json;
use crate::plan::{
    Claim, Command, Condition, Consent, Limits, Mode, Part, Pressing, Reading, Relation, Requirement, Row, Rows, Step,
    Target, Test, Unplanned, Verb, Wait, chord, only_moves,
};
use crate::prelude::*;

#[rustfmt::skip]
const KINDS: [&str; 19] = ["go", "open", "create", "set", "add", "remove", "press", "submit", "key", "hover", "back", "wait",
    "move", "read", "download", "expect", "if", "each", "say"];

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

type Commands = Result<Vec<Command>, String>;

/// Reads an object. Serde's own message may quote a value, so only what it expected is kept.
pub fn parsed<T: DeserializeOwned>(object: &Value, kind: &str) -> Result<T, String> {
    let last = Cell::new(kind);
    let members = object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value));
    T::deserialize(MapDeserializer::new(members.inspect(|(name, _)| last.set(name))))
        .map_err(|error| complaint(&error, kind, last.get()))
}

/// `member` is the one that was being read.
fn complaint(error: &serde_json::Error, kind: &str, member: &str) -> String {
    let said = error.to_string().replace('`', "\"");
    let (fault, wanted) = said.rsplit_once(", expected ").unwrap_or((&said, &said));
    match (fault.strip_prefix("missing field "), fault.strip_prefix("unknown field ")) {
        (Some(missing), _) => format!("\"{kind}\" needs {missing}"),
        (_, Some(name)) => format!("\"{}\" does not belong here, only {wanted}", cut(name.trim_matches('"'), 40)),
        _ => format!("\"{member}\" must be {wanted}"),
    }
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

/// The tests that must all hold.
fn tests(written: json::Test) -> Result<Vec<Test>, String> {
    let json::Comparisons { not, above, below, contains, at_least, at_most } = match written {
        json::Test::Is(value) => return Ok(vec![Test::is(&plain(value))]),
        json::Test::Empty(()) => return Ok(vec![Test::is("")]),
        json::Test::Any(all) => {
            let mut all = all.into_iter().map(plain);
            let first = all.next().ok_or("a list of values may not be empty")?;
            return Ok(vec![Test { others: all.collect(), ..Test::is(&first) }]);
        }
        json::Test::Compared(own) => *own,
    };
    let compared = [
        (above, Relation::Above, false),
        (at_least, Relation::Below, true),
        (below, Relation::Below, false),
        (at_most, Relation::Above, true),
        (contains, Relation::Contains, false),
    ];
    let test = |(value, relation, is_negated): (Option<json::Plain>, _, _)| {
        Some(Test { relation, is_negated, ..Test::is(&plain(value?)) })
    };
    let mut all: Vec<Test> = compared.into_iter().filter_map(test).collect();
    if let Some(inner) = not {
        let inner = tests(inner)?.into_iter().exactly_one().map_err(|_| "\"not\" takes one value or comparison")?;
        all.push(Test { is_negated: !inner.is_negated, ..inner });
    }
    if all.is_empty() { Err("a comparison may not be empty".into()) } else { Ok(all) }
}

fn cells(written: BTreeMap<String, json::Test>) -> Result<Row, String> {
    let mut row = Row::default();
    for (column, own) in written {
        row.cells.extend(tests(own)?.into_iter().map(|test| (column.clone(), test)));
    }
    Ok(row)
}

fn row(written: json::Row) -> Result<Row, String> {
    match written {
        json::Row::Name(name) => Ok(Row::named(&name.0)),
        json::Row::Cells(own) => cells(own),
    }
}

fn target(written: json::Target) -> Result<Target, String> {
    let json::Narrowed { name, role: sort, nth, row: record, r#in } = match written {
        json::Target::Name(name) => return Ok(Target::named(&name.0)),
        json::Target::Ref(own) => {
            return Ok(Target { reference: Some(own.r#ref.0.trim_matches(['[', ']']).into()), ..Target::default() });
        }
        json::Target::Narrowed(own) => *own,
    };
    match (nth, &name, sort, &record) {
        (Some(0 | ..=-2), ..) => Err("\"nth\" must be a whole number from 1, or -1".into()),
        (_, None, None, None) => Err("a target needs a name, a role or a row".into()),
        _ => {
            let (row, within) = (record.map(row).transpose()?, text(r#in));
            Ok(Target { sort, nth, row, within, ..Target::named(&text(name).unwrap_or_default()) })
        }
    }
}

fn condition(written: json::Condition, record: Option<json::Row>) -> Result<Condition, String> {
    let (row, whole) = (record.map(row).transpose()?, |relation, value: String, is_negated| {
        vec![(String::new(), Test { relation, is_negated, ..Test::is(&value) })]
    });
    let tests = match written {
        json::Condition::Exists(_) if row.is_none() => {
            return Err("true and false say whether a record is there, so they need \"in\"".into());
        }
        json::Condition::Exists(exists) => whole(Relation::Exists, String::new(), !exists),
        json::Condition::Text(text) => whole(Relation::Contains, text.0, false),
        json::Condition::Labels(own) if own.is_empty() => return Err("a condition needs a label".into()),
        json::Condition::Labels(own) => cells(own)?.cells,
    };
    let claims: Vec<Claim> = tests.into_iter().map(|(of, test)| Claim { of, row: row.clone(), test }).collect();
    let record = row.map(|row| format!(", for \"{}\"", row.text())).unwrap_or_default();
    Ok(Condition { text: claims.iter().map(Claim::sentence).join(" and ") + &record, claims, ..Condition::default() })
}

fn part(json::Assignment { field, value, was, first, replaces }: json::Assignment, mode: Mode) -> Result<Part, String> {
    let field = target(field)?;
    let key = if field.name.is_empty() { "the field" } else { &field.name };
    let asked = match value {
        json::Given::One(value) => Requirement::given(key, plain(value)),
        json::Given::Several(all) => Requirement::given(key, all.into_iter().map(plain).join("\n")),
        json::Given::Nothing(()) => Requirement::blank(key),
    };
    let mode = if first.is_some() && mode == Mode::Add { Mode::Prepend } else { mode };
    Ok(Part {
        asked,
        mode,
        was,
        replaces: replaces
            .map(|own| (mode == Mode::Add).then_some(own.0).ok_or("\"replaces\" belongs in an \"add\""))
            .transpose()?,
        field: Some(field).filter(|own| !own.is_plain()),
        is_unordered: false,
        is_strict: true,
    })
}

fn values(written: json::Values, mode: Mode, record: Option<json::Row>, form: Option<json::Text>) -> Commands {
    let entry = |(key, value)| json::Assignment {
        field: json::Target::Name(json::Text(key)),
        value,
        was: None,
        first: None,
        replaces: None,
    };
    let is_object = matches!(written, json::Values::ByLabel(_));
    let all = match written {
        json::Values::ByLabel(own) => own.into_iter().map(entry).collect(),
        json::Values::Listed(own) => own,
    };
    let mut parts = all.into_iter().map(|own| part(own, mode)).collect::<Result<Vec<Part>, String>>()?;
    parts.first().ok_or("it needs a field and its value")?;
    parts.iter_mut().skip(1).for_each(|own| own.is_unordered = is_object);
    let record = record.map(row).transpose()?;
    let named = |key: String| Requirement::setting(&format!("the form \"{key}\""), &key, Some(Verb::Task));
    parts.extend(text(form).map(|key| named(key).into()));
    // A field that is given with its record is set in that.
    let (mut commands, mut last) = (Vec::new(), None);
    for mut part in parts {
        let own = part.field.as_mut().and_then(|field| field.row.take()).or(record.clone()).or(last.clone());
        part.field.take_if(|field| field.is_plain());
        match commands.last_mut() {
            Some(Command::Set(earlier)) if own == last => earlier.push(part),
            _ => commands.extend(own.clone().map(Command::Find).into_iter().chain([Command::Set(vec![part])])),
        }
        last = own;
    }
    Ok(commands)
}

fn press(own: json::Press, downloads: bool) -> Result<Command, String> {
    let consent = match own.confirm {
        None => Consent::Boxes,
        Some(json::TextOrTrue::True(_)) => Consent::Plain,
        Some(json::TextOrTrue::Text(words)) => Consent::Quoted(words.0),
    };
    let mut target = target(own.press)?;
    if let Some(record) = own.r#in {
        let is_free = target.row.replace(row(record)?).is_none() && target.reference.is_none();
        is_free.then_some(()).ok_or("its target has a row or a ref already, so it takes no \"in\"")?;
    }
    Ok(Command::Press(Pressing { target, consent, answer: text(own.answer), downloads, key: None }))
}

fn key(json::Key { key, on }: json::Key) -> Result<Command, String> {
    let key = chord(&key.0).ok_or("\"key\" must be one key, such as Enter, Escape, ArrowDown or Control+s")?;
    let target = on.map(target).transpose()?.unwrap_or_default();
    Ok(match only_moves(&key) {
        true => Command::Touch(target, Some(key)),
        false => Command::Press(Pressing { target, key: Some(key), ..Pressing::default() }),
    })
}

fn wait(json::Wait { wait, r#in, seconds, reload }: json::Wait) -> Result<Command, String> {
    let seconds = Some(seconds.unwrap_or(30)).filter(|own| (1..=MAX_SECONDS).contains(own));
    let seconds = seconds.ok_or(format!("\"seconds\" must be from 1 to {MAX_SECONDS}"))?;
    Ok(Command::Expect(Condition { wait: Some(Wait { seconds, reloads: reload.is_some() }), ..condition(wait, r#in)? }))
}

fn commands(kind: &str, step: &Value) -> Commands {
    Ok(vec![match kind {
        "set" => return parsed(step, kind).and_then(|it: json::Set| values(it.set, Mode::Replace, it.r#in, it.form)),
        "add" => return parsed(step, kind).and_then(|own: json::Add| values(own.add, Mode::Add, own.r#in, None)),
        "remove" => {
            return parsed(step, kind).and_then(|it: json::Remove| values(it.remove, Mode::Remove, it.r#in, None));
        }
        "go" => Command::Go(parsed::<json::Go>(step, kind)?.go.0),
        "open" => Command::Open(target(parsed::<json::Open>(step, kind)?.open)?),
        "create" => Command::Create(parsed::<json::Create>(step, kind)?.create.0),
        "press" => press(parsed(step, kind)?, false)?,
        "download" => parsed(step, kind).and_then(|json::Download { download, r#in, confirm }| {
            press(json::Press { press: download, r#in, confirm, answer: None }, true)
        })?,
        "submit" => parsed(step, kind).map(|_: json::Submit| Command::Submit)?,
        "key" => key(parsed(step, kind)?)?,
        "hover" => Command::Touch(target(parsed::<json::Hover>(step, kind)?.hover)?, None),
        "back" => parsed(step, kind).map(|_: json::Back| Command::Back)?,
        "wait" => wait(parsed(step, kind)?)?,
        "move" => parsed(step, kind).map(|own: json::Move| Command::Move(own.r#move.0, own.to.0))?,
        "expect" => Command::Expect(parsed(step, kind).and_then(|own: json::Expect| condition(own.expect, own.r#in))?),
        _ => {
            let own: json::Read = parsed(step, kind)?;
            let list = if let json::TextOrTrue::Text(name) = own.read { name.0 } else { String::new() };
            let (filter, name) = (cells(own.r#where.unwrap_or_default())?, text(own.r#as).unwrap_or_default());
            Command::Read(Reading { list, filter, name, pages: own.pages.is_some() })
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
                let except = own.except.into_iter().flatten().map(row).collect::<Result<_, _>>()?;
                let rows = Rows { fit: row(own.each)?, except, named: Vec::new() };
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

/// A plan's steps, and what holds for them all.
pub fn read<Words: Unplanned>(json: &str, frame: Framer<Words>) -> Result<(Vec<Step<Words>>, Limits), PlanError> {
    if json.len() > MAX_PLAN_BYTES {
        return Err(format!("it is larger than {MAX_PLAN_BYTES} bytes").into());
    }
    let (steps, never, on_page) = match json::json_of(json) {
        Ok(Value::Array(steps)) => (steps, None, None),
        Ok(whole @ Value::Object(_)) => {
            parsed(&whole, "it").map(|own: json::Whole| (own.steps, own.never, own.on_page))?
        }
        Ok(_) => Default::default(),
        Err(problem) => return Err(format!("it {problem}").into()),
    };
    let never = never.into_iter().flatten().map(|name| name.0).collect();
    Ok((read_steps(&steps, frame)?, Limits { never, on_page: on_page.is_some(), ..Limits::default() }))
}
