//! Reads a plan from JSON. A fault names its step, and quotes no value, as one may be a secret.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Map, Value};

use super::condition::{Claim, Condition, Test};
use super::part::{Clause, Mode, Part, Requirement};
use super::prose::{self, Calendar};
use super::schema::{COMPARISONS, MAX_NESTING, MAX_STEPS, Member, STEPS, Shape, TARGET, roles};
use super::target::{Sort, Subject, Target};
use super::{Agenda, Each, PlanStep, Pressing, Reading, StepKind};
use crate::words::date::{Date, Order};
use crate::words::text::cut;

/// The longest plan, in bytes of JSON.
pub const MAX_PLAN_BYTES: usize = 262_144;

/// Steps that have been checked, and can be run.
#[derive(Clone)]
pub struct Plan {
    pub(crate) agenda: Agenda,
    pub(crate) calendar: Calendar,
    pub(crate) secrets: Vec<(String, String)>,
}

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

fn fault(step: &str, problem: String) -> PlanError {
    PlanError { step: (!step.is_empty()).then(|| step.into()), problem }
}

impl Plan {
    /// Reads `{ "steps": […] }`, or the list alone, as [`crate::plan_schema`] describes it. `today` and `order` are
    /// for the dates in its words.
    pub fn from_json(json: &str, today: Date, order: Order) -> Result<Self, PlanError> {
        if json.len() > MAX_PLAN_BYTES {
            return Err(fault("", format!("it is larger than {MAX_PLAN_BYTES} bytes")));
        }
        let value: Value = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .map_err(|error| fault("", format!("it is not JSON: {error}")))?;
        let mut reader = Written { agenda: Agenda::default(), calendar: Calendar { today, order }, count: 0 };
        reader.agenda.limits.is_literal = true;
        for (name, own) in value.as_object().into_iter().flatten() {
            match (name.as_str(), own.as_array().and_then(|names| names.iter().map(text).collect::<Option<Vec<_>>>())) {
                ("never", Some(names)) => reader.agenda.limits.never = names,
                ("never", None) => return Err(fault("", "\"never\" must be a list of names".into())),
                ("steps" | "$schema", _) => {}
                _ => return Err(fault("", format!("it has \"steps\" and \"never\", but no \"{}\"", cut(name, 40)))),
            }
        }
        let list = value.get("steps").unwrap_or(&value).as_array().filter(|steps| !steps.is_empty());
        let steps =
            reader.steps(list.ok_or_else(|| fault("", "it needs a list of one or more steps".into()))?, "", 1)?;
        Ok(Self { agenda: Agenda { steps, ..reader.agenda }, calendar: reader.calendar, secrets: Vec::new() })
    }

    /// Puts each secret in place of its `{{NAME}}` in the values. A secret is never parsed, and never reported.
    pub fn with_secrets(self, secrets: &[(String, String)]) -> Self {
        Self { secrets: secrets.into(), ..self }
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.trim().is_empty()).map(String::from)
}

fn plain(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or_else(|| (value.is_number() || value.is_boolean()).then(|| value.to_string()))
}

fn pairs<T>(value: &Value, read: fn(&Value) -> Option<T>) -> Option<Vec<(String, T)>> {
    value.as_object()?.iter().map(|(name, own)| Some((name.clone(), read(own)?))).collect()
}

fn row(value: &Value) -> Option<Subject> {
    let by_cells = || Some(Subject { cells: pairs(value, plain)?, ..Subject::default() });
    text(value).map(|name| Subject::named(&name)).or_else(by_cells)
}

fn field_value(value: &Value) -> Option<String> {
    plain(value).or_else(|| Some(value.as_array()?.iter().map(plain).collect::<Option<Vec<_>>>()?.join("\n")))
}

fn comparison(value: &Value) -> Option<(Test, bool, String)> {
    let Some(object) = value.as_object() else { return Some((Test::Is, false, plain(value)?)) };
    let (name, own) = object.iter().next().filter(|_| object.len() == 1)?;
    let at = COMPARISONS.iter().position(|known| known == name)?;
    Some(([Test::Is, Test::Above, Test::Below, Test::Contains][at], at == 0, plain(own)?))
}

fn fits(shape: Shape, value: &Value) -> bool {
    let has_members = value.as_object().is_some_and(|object| !object.is_empty());
    match shape {
        Shape::Text => text(value).is_some(),
        Shape::Yes => *value == true,
        Shape::Position => value.as_i64().is_some_and(|nth| nth == -1 || nth > 0),
        Shape::Role => roles().any(|role| *value == role),
        Shape::Target => text(value).is_some() || ["name", "role", "row"].iter().any(|own| value.get(own).is_some()),
        Shape::Row => row(value).is_some(),
        Shape::Rows => value.as_array().is_some_and(|rows| rows.iter().all(|own| row(own).is_some())),
        Shape::Cells => pairs(value, plain).is_some(),
        Shape::Values => has_members && pairs(value, field_value).is_some(),
        Shape::Condition => {
            text(value).is_some() || value.is_boolean() || (has_members && pairs(value, comparison).is_some())
        }
        Shape::List => text(value).is_some() || *value == true,
        Shape::Steps => value.is_array(),
    }
}

fn check(object: &Map<String, Value>, members: &[Member]) -> Result<(), String> {
    for (name, value) in object {
        let Some((_, shape, _)) = members.iter().find(|(own, ..)| own == name) else {
            let names: Vec<&str> = members.iter().map(|(name, ..)| *name).collect();
            return Err(format!("\"{}\" does not belong here, only {}", cut(name, 40), names.join(", ")));
        };
        if !fits(*shape, value) {
            return Err(format!("\"{name}\" must be {}", shape.wanted()));
        }
        if let (Shape::Target, Some(target)) = (shape, value.as_object()) {
            check(target, &TARGET)?;
        }
    }
    Ok(())
}

fn target(value: &Value) -> Target {
    let name = text(value).or_else(|| text(&value["name"])).unwrap_or_default();
    Target {
        said: if value.is_string() { name.clone() } else { String::new() },
        sort: value["role"].as_str().and_then(Sort::named),
        nth: value["nth"].as_i64().map(|nth| nth.min(1 << 20) as i32),
        row: row(&value["row"]),
        within: text(&value["in"]),
        name,
    }
}

fn condition(value: &Value, row: Option<Subject>) -> Condition {
    let claim = |(of, (test, is_negated, value))| Claim { of, row: row.clone(), test, value, is_negated };
    let claims: Vec<Claim> = match value {
        Value::Bool(exists) => [claim((String::new(), (Test::Exists, !exists, String::new())))].into(),
        Value::String(text) => [claim((String::new(), (Test::Contains, false, text.clone())))].into(),
        _ => pairs(value, comparison).unwrap_or_default().into_iter().map(claim).collect(),
    };
    let record = row.as_ref().map(Subject::text);
    let said = |claim: &Claim| {
        let (of, not) =
            (if claim.of.is_empty() { "the text" } else { &claim.of }, if claim.is_negated { " not" } else { "" });
        let verb = match claim.test {
            Test::Exists => return format!("the record is{not} there"),
            Test::Is => "is",
            Test::Contains => "contains",
            Test::Above => "is above",
            Test::Below => "is below",
        };
        format!("{of} {verb}{not} \"{}\"", claim.value)
    };
    let text = claims.iter().map(said).collect::<Vec<_>>().join(" and ");
    Condition { text: record.map_or(text.clone(), |record| format!("{text}, for \"{record}\"")), claims, any: false }
}

struct Written {
    agenda: Agenda,
    calendar: Calendar,
    count: usize,
}

impl Written {
    fn steps(&mut self, list: &[Value], outer: &str, depth: usize) -> Result<Vec<PlanStep>, PlanError> {
        let mut steps = Vec::new();
        for (value, number) in list.iter().zip(1..) {
            let place = format!("{outer}{number}");
            self.count += 1;
            let kind = match () {
                () if self.count > MAX_STEPS => Err(format!("a plan may have at most {MAX_STEPS} steps")),
                () if depth > MAX_NESTING => Err(format!("steps may lie at most {MAX_NESTING} deep")),
                () => kind_of(value),
            };
            for kind in self.step(kind.map_err(|problem| fault(&place, problem))?, value, &place, depth)? {
                let mut step = PlanStep { text: String::new(), kind };
                step.text = step.sentence();
                steps.push(step);
            }
        }
        Ok(steps)
    }

    fn step(&mut self, kind: &str, step: &Value, place: &str, depth: usize) -> Result<Vec<StepKind>, PlanError> {
        let (own, record) = (&step[kind], row(&step["in"]));
        self.agenda.limits.downloads |= kind == "download";
        let mut inner = |name: &str| {
            self.steps(step[name].as_array().map_or(&[], Vec::as_slice), &format!("{place}.{name}."), depth + 1)
        };
        let said = |name: &str| text(&step[name]).unwrap_or_default();
        let step = match kind {
            "go" => StepKind::Go(said(kind)),
            "open" => StepKind::Open(target(own)),
            "create" => StepKind::Create(said(kind)),
            "press" | "download" => StepKind::Press(Pressing {
                downloads: kind == "download",
                target: target(own),
                confirm: text(&step["confirm"]),
                answer: text(&step["answer"]),
                may_wait: false,
            }),
            "submit" => StepKind::Submit,
            "move" => StepKind::Move(said(kind), said("to")),
            "read" => {
                let filter = pairs(&step["where"], plain).unwrap_or_default();
                StepKind::Read(Reading { list: said(kind), filter, name: said("as") })
            }
            "expect" | "if" if own.is_boolean() && record.is_none() => {
                return Err(fault(place, "true and false say whether a record is there, so they need \"in\"".into()));
            }
            "expect" => StepKind::Expect(condition(own, record)),
            "if" => StepKind::If(condition(own, record), inner("then")?, inner("else")?),
            "each" => {
                let except = step["except"].as_array().into_iter().flatten().filter_map(row).collect();
                StepKind::Each(Each { rows: row(own).unwrap_or_default(), except, body: inner("do")? })
            }
            "say" => return self.words(&said(kind), place),
            _ => return Ok(record.map(StepKind::Within).into_iter().chain([values(kind, own)]).collect()),
        };
        Ok([step].into())
    }

    /// Words send the form that they fill, unless they say not to.
    fn words(&mut self, text: &str, place: &str) -> Result<Vec<StepKind>, PlanError> {
        let Agenda { steps, mut limits, fault: reason } = prose::parse(text, self.calendar);
        if let Some(reason) = reason {
            let mut secrets = crate::words::secret::Secrets::default();
            prose::passwords_in(text).into_iter().for_each(|value| secrets.add(value));
            return Err(fault(place, secrets.scrub(&reason.to_string())));
        }
        self.agenda.limits.never.append(&mut limits.never);
        self.agenda.limits.untouched.append(&mut limits.untouched);
        let closing = if limits.holds { None } else { Some(StepKind::Close) };
        Ok(steps.into_iter().map(|step| step.kind).chain(closing).collect())
    }
}

fn values(kind: &str, values: &Value) -> StepKind {
    let mode = match kind {
        "add" => Mode::Add,
        "remove" => Mode::Remove,
        _ => Mode::Replace,
    };
    let clause = |(key, value): (String, String)| {
        Clause::keyed(Part { asked: Requirement::given(&key, value), mode, was: None })
    };
    StepKind::Say(pairs(values, field_value).unwrap_or_default().into_iter().map(clause).collect())
}

fn kind_of(step: &Value) -> Result<&'static str, String> {
    let mut kinds = STEPS.iter().filter(|((name, ..), ..)| step.get(name).is_some());
    let (Some(object), Some((own, needs, may)), None) = (step.as_object(), kinds.next(), kinds.next()) else {
        let names: Vec<&str> = STEPS.iter().map(|((name, ..), ..)| *name).collect();
        return Err(format!("a step is an object with exactly one of {}", names.join(", ")));
    };
    check(object, &[&[*own], *needs, *may].concat())?;
    match needs.iter().find(|(name, ..)| !object.contains_key(*name)) {
        Some((name, shape, _)) => Err(format!("\"{}\" needs \"{name}\", which is {}", own.0, shape.wanted())),
        None => Ok(own.0),
    }
}
