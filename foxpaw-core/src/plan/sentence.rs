//! A plan as it was understood, in plain sentences.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::part::{Clause, Mode, Part, Verb, Wording};
use super::target::Target;
use super::{Limits, PlanStep, StepKind};

impl Target {
    pub fn text(&self) -> String {
        let place = self.nth.map(|nth| if nth < 0 { ", the last".into() } else { format!(", number {nth}") });
        let row = self.row.as_ref().map(|row| format!(" in the record \"{}\"", row.text()));
        let within =
            self.within.as_ref().map(|name| format!(" in \"{}\"", if name.is_empty() { "the dialog" } else { name }));
        let name = if self.name.is_empty() { &self.said } else { &self.name };
        format!("\"{}\"{}", name.replace('"', ""), [place, row, within].into_iter().flatten().collect::<String>())
    }
}

impl Part {
    pub fn sentence(&self) -> String {
        let (key, value) = (&self.asked.key, self.asked.value.clone().or(self.asked.date.map(String::from)));
        match (value, self.mode, self.asked.verb) {
            (Some(value), Mode::Replace, _) => format!("set \"{key}\" to \"{value}\""),
            (Some(value), Mode::Remove, _) => format!("take \"{value}\" out of \"{key}\""),
            (Some(value), ..) => format!("add \"{value}\" to \"{key}\""),
            (.., Some(Verb::Off)) => format!("turn \"{key}\" off"),
            (.., Some(Verb::Blank)) => format!("empty \"{key}\""),
            _ => self.asked.text.clone(),
        }
    }
}

fn clause_sentence(clause: &Clause) -> String {
    if clause.wording == Wording::Keyed {
        clause.parts.iter().map(Part::sentence).collect::<Vec<_>>().join(", ")
    } else {
        clause.text.clone()
    }
}

fn joined(steps: &[PlanStep]) -> String {
    if steps.is_empty() {
        "do nothing".into()
    } else {
        steps.iter().map(PlanStep::sentence).collect::<Vec<_>>().join("; ")
    }
}

impl PlanStep {
    pub fn sentence(&self) -> String {
        match &self.kind {
            StepKind::Go(url) => format!("go to {url}"),
            StepKind::Open(target) => format!("open {}", target.text()),
            StepKind::Create(kind) => format!("start a new {kind}"),
            StepKind::Say(clauses) => clauses.iter().map(clause_sentence).collect::<Vec<_>>().join(", "),
            StepKind::Within(record) => format!("find the record \"{}\"", record.text()),
            StepKind::Press(pressing) if pressing.downloads => format!("download {}", pressing.target.text()),
            StepKind::Press(pressing) => format!("press {}", pressing.target.text()),
            StepKind::Submit => "send the form".into(),
            StepKind::Close => "send what that fills in".into(),
            StepKind::Move(what, to) => format!("move \"{what}\" to \"{to}\""),
            StepKind::Cart(item) => format!("put \"{}\" in the cart", item.key),
            StepKind::Read(reading) if reading.list.is_empty() => "read the page's list".into(),
            StepKind::Read(reading) => format!("read \"{}\"", reading.list),
            StepKind::Expect(condition) => format!("expect that {}", condition.text),
            StepKind::If(condition, then, otherwise) => {
                format!("if {}: {}; otherwise {}", condition.text, joined(then), joined(otherwise))
            }
            StepKind::Each(each) => {
                let except: String = each.except.iter().map(|own| format!(", except \"{}\"", own.text())).collect();
                format!("for each record that fits \"{}\"{except}: {}", each.rows.text(), joined(&each.body))
            }
        }
    }
}

impl Limits {
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let never = self.never.iter().map(|name| format!("never press {name}"));
        let untouched = self.untouched.iter().map(|name| format!("never change {name}"));
        never.chain(untouched).chain(self.holds.then(|| "send no form".into()))
    }
}
