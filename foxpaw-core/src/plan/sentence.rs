//! A plan as it was understood, in plain sentences.

use super::{Claim, Command, Limits, Mode, Part, Pressing, Relation, Row, Rows, Step, Target, Test, Verb, key_name};
use crate::prelude::*;

/// What is left for a planner.
pub trait Unplanned: Clone {
    fn sentence(&self) -> String;
    /// What its checks would be called.
    fn parts(&self) -> Vec<String>;
}

impl Test {
    fn values(&self) -> String {
        [&self.value].into_iter().chain(&self.others).map(|own| if own.is_empty() { "empty" } else { own }).join(" or ")
    }

    /// Such as "not above", or nothing for a plain "is".
    fn words(&self) -> String {
        let relation = match self.relation {
            Relation::Is | Relation::Exists => "",
            Relation::Contains => "containing ",
            Relation::Above => "above ",
            Relation::Below => "below ",
        };
        format!("{}{relation}", if self.is_negated { "not " } else { "" })
    }
}

impl Row {
    pub fn text(&self) -> String {
        self.cells.iter().map(|(_, test)| test.words() + &test.values()).join(", ")
    }
}

impl Claim {
    pub fn sentence(&self) -> String {
        let (of, test) = (if self.of.is_empty() { "the text" } else { &self.of }, &self.test);
        match test.relation {
            Relation::Exists => format!("the record is {}there", test.words()),
            Relation::Contains if !test.is_negated => format!("{of} contains \"{}\"", test.value),
            _ => format!("{of} is {}\"{}\"", test.words(), test.values()),
        }
    }
}

impl Target {
    pub fn text(&self) -> String {
        let place = self.nth.map(|nth| if nth < 0 { ", the last".into() } else { format!(", number {nth}") });
        let row = self.row.as_ref().map(|row| format!(" in the record \"{}\"", row.text()));
        let within =
            self.within.as_ref().map(|name| format!(" in \"{}\"", if name.is_empty() { "the dialog" } else { name }));
        let name = self.reference.as_ref().unwrap_or(&self.name);
        format!("\"{}\"{}", name.replace('"', ""), [place, row, within].into_iter().flatten().collect::<String>())
    }
}

impl Part {
    pub fn sentence(&self) -> String {
        self.under(&self.asked.key)
    }

    /// With its field's name as the plan spells it.
    pub fn as_written(&self) -> String {
        let key = self.asked.text.split_once(": ").map_or(&*self.asked.key, |(key, _)| key);
        match self.asked.value.as_deref() {
            Some(side @ ("true" | "false")) if self.mode == Mode::Replace => {
                format!("turn \"{key}\" {}", if side == "true" { "on" } else { "off" })
            }
            _ => self.under(key),
        }
    }

    fn under(&self, key: &str) -> String {
        match (self.asked.spelled(), self.mode, self.asked.verb) {
            (Some(value), Mode::Replace, _) => format!("set \"{key}\" to \"{value}\""),
            (Some(value), ..) if let Some(old) = &self.replaces => {
                format!("put \"{value}\" for \"{old}\" in \"{key}\"")
            }
            (Some(value), Mode::Remove, _) => format!("take \"{value}\" out of \"{key}\""),
            (Some(value), ..) => format!("add \"{value}\" to \"{key}\""),
            (.., Some(Verb::Off)) => format!("turn \"{key}\" off"),
            (.., Some(Verb::Blank)) => format!("empty \"{key}\""),
            _ => self.asked.text.clone(),
        }
    }
}

impl Command {
    pub fn sentence(&self) -> String {
        match self {
            Self::Go(url) => format!("go to {url}"),
            Self::Open(target) => format!("open {}", target.text().trim_start_matches("\"\" in ")),
            Self::Create(kind) => format!("start a new {kind}"),
            Self::Find(row) => format!("find the record \"{}\"", row.text()),
            Self::Set(parts) => parts.iter().map(Part::sentence).join(", "),
            Self::Press(Pressing { target, key: Some(key), .. }) | Self::Touch(target, Some(key)) => {
                let place = if target.is_empty() { String::new() } else { format!(" in {}", target.text()) };
                format!("press {}{place}", key_name(key))
            }
            Self::Touch(target, None) => format!("hover over {}", target.text()),
            Self::Back => "go back".into(),
            Self::Press(own) => format!("{} {}", if own.downloads { "download" } else { "press" }, own.target.text()),
            Self::Submit => "send the form".into(),
            Self::Close => "send what that fills in".into(),
            Self::Move(what, to) => format!("move \"{what}\" to \"{to}\""),
            Self::Read(reading) if reading.list.is_empty() => "read the page's list".into(),
            Self::Read(reading) => format!("read \"{}\"", reading.list),
            Self::Expect(own) => {
                format!("{} {}", if own.wait.is_some() { "wait until" } else { "expect that" }, own.text)
            }
        }
    }
}

fn joined<Words: Unplanned>(steps: &[Step<Words>]) -> String {
    if steps.is_empty() { "do nothing".into() } else { steps.iter().map(Step::sentence).join("; ") }
}

impl<Words: Unplanned> Step<Words> {
    pub fn sentence(&self) -> String {
        match self {
            Self::Do(_, command) => command.sentence(),
            Self::Say(words) => words.sentence(),
            Self::If(_, test, yes, no) => format!("if {}: {}; otherwise {}", test.text, joined(yes), joined(no)),
            Self::Each(_, Rows { fit, except, .. }, body) => {
                let except: String = except.iter().map(|own| format!(", except \"{}\"", own.text())).collect();
                format!("for each record that fits \"{}\"{except}: {}", fit.text(), joined(body))
            }
        }
    }

    /// What its checks would be called.
    pub fn parts(&self) -> Vec<String> {
        match self {
            Self::Do(_, Command::Set(parts)) => parts.iter().map(|part| part.asked.text.clone()).collect(),
            Self::Do(text, _) | Self::If(text, ..) | Self::Each(text, ..) => Vec::from_iter(some(text)),
            Self::Say(words) => words.parts(),
        }
    }

    /// The same, once its targets have been given their names.
    pub fn retitled(mut self) -> Self {
        match &mut self {
            Self::Do(_, Command::Set(parts)) => parts.iter_mut().for_each(Part::take_name),
            Self::If(_, _, then, otherwise) => {
                then.iter_mut().chain(otherwise).for_each(|own| *own = own.clone().retitled())
            }
            Self::Each(_, _, body) => body.iter_mut().for_each(|own| *own = own.clone().retitled()),
            _ => {}
        }
        self.titled()
    }

    /// With its own sentence as the name of its check.
    pub fn titled(mut self) -> Self {
        let sentence = self.sentence();
        if let Self::Do(text, _) | Self::If(text, ..) | Self::Each(text, ..) = &mut self {
            *text = sentence;
        }
        self
    }
}

impl Limits {
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let never = self.never.iter().map(|name| format!("never press {name}"));
        let untouched = self.untouched.iter().map(|name| format!("never change {name}"));
        never.chain(untouched).chain(self.holds.then(|| "send no form".into()))
    }
}
