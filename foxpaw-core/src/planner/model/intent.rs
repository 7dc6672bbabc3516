//! The changes that a user has asked for. It is read from their words alone, and nothing changes it afterwards.

use super::item::{Given, State};
use super::marks::{is_said, marks_of, mentions};
use super::{ModelReply, object_in};
use crate::plan::{Relation, Test};
use crate::prelude::*;

const MOST_CHANGES: usize = 30;

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Create,
    Change,
    Delete,
    Send,
    Pay,
    #[default]
    Other,
    Open,
    Ask,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comparison {
    #[default]
    #[serde(alias = "")]
    Is,
    Not,
    Contains,
    Above,
    Below,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Clause {
    pub column: String,
    pub test: Comparison,
    pub value: String,
}

impl Clause {
    /// Whether a step's test is this one, or names its value as the page does.
    pub(super) fn is(&self, test: &Test) -> bool {
        let (wanted, own) = (content(&self.value), content(&test.value));
        let is_kin = wanted.len() == own.len() && wanted.iter().zip(&own).all(|(a, b)| is_kin(a, b));
        let is_alike = matches!(
            (self.test, test.relation),
            (Comparison::Is | Comparison::Not, Relation::Is)
                | (Comparison::Contains, Relation::Contains)
                | (Comparison::Above, Relation::Above)
                | (Comparison::Below, Relation::Below)
        );
        is_kin && is_alike && test.is_negated == (self.test == Comparison::Not)
    }

    fn sentence(&self) -> String {
        format!("{}\"{}\"", ["", "not ", "with ", "above ", "below "][self.test as usize], self.value)
    }
}

/// One change, or something to open or to answer.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Wish {
    pub kind: Kind,
    /// Its record's name, and then what tells that from a namesake.
    pub record: Vec<String>,
    pub every: bool,
    #[serde(rename = "where")]
    pub clauses: Vec<Clause>,
    pub most: usize,
    pub values: Vec<Given>,
    pub states: Vec<State>,
    /// What its buttons may be called.
    pub words: Vec<String>,
}

impl Wish {
    pub fn writes(&self) -> bool {
        !matches!(self.kind, Kind::Open | Kind::Ask)
    }

    pub fn sentence(&self) -> String {
        let names = self.record.iter().map(|name| format!("\"{name}\"")).join(", ");
        let word = self.words.first().map_or("act on", String::as_str);
        let limit = if self.most > 0 { format!(", at most {}", self.most) } else { String::new() };
        let clauses =
            some(&self.clauses.iter().map(Clause::sentence).join(" and ")).map(|own| format!(" that is {own}"));
        let what = match some(&names) {
            _ if self.every => format!("every record{}{limit}", clauses.unwrap_or_default()),
            Some(names) => names,
            None => String::new(),
        };
        let with = |link: &str| some(&what).map(|own| format!(" {link} {own}")).unwrap_or_default();
        let head = match self.kind {
            Kind::Ask => return "Answer the question, and change nothing".into(),
            Kind::Open if what.is_empty() => format!("Open \"{word}\", and change nothing"),
            Kind::Open => format!("Open {what}, and change nothing"),
            Kind::Create => format!("Create one record{}", with("under")),
            Kind::Change if what.is_empty() => "Change this page, or a setting".into(),
            Kind::Change => format!("Change {what}"),
            Kind::Delete => format!("Delete {what}"),
            Kind::Send => format!("Send once{}", with("for")),
            Kind::Pay => format!("Pay once{}", with("for")),
            Kind::Other => format!("Do \"{word}\"{}", with("for")),
        };
        let items = self.values.iter().map(Given::sentence).chain(self.states.iter().map(|own| own.says.clone()));
        [Some(head), some(&items.collect_vec().join("; "))].into_iter().flatten().join(": ")
    }

    fn check(&mut self, goal: &str, calendar: Calendar) -> Result<(), String> {
        self.record.retain(|name| is_worded(name));
        let says = self.values.iter().map(|own| &own.says).chain(self.states.iter().map(|own| &own.says));
        let sources = self.values.iter().map(|own| &own.from).filter(|own| !own.is_empty());
        let figures = self.clauses.iter().map(|own| &own.value).filter(|own| has_digit(own));
        let figures = figures.filter(|own| calendar.whole_date(own).is_none());
        let mut quoted = self.record.iter().chain(says).chain(sources).chain(figures);
        if let Some(text) = quoted.find(|own| !is_said(own, goal, calendar)) {
            return Err(format!("\"{text}\" is not in the user's own words"));
        }
        self.values.iter_mut().for_each(|own| own.settle(goal, calendar));
        let is_bare = self.values.is_empty() && self.states.is_empty();
        match self.kind {
            Kind::Change if is_bare => Err("a change needs a value or a state".into()),
            Kind::Other if is_bare && self.words.is_empty() => Err("other needs words".into()),
            Kind::Delete if self.record.is_empty() && !self.every => Err("a delete needs its record".into()),
            Kind::Open if self.record.is_empty() && self.words.is_empty() => Err("open needs a record or words".into()),
            _ if self.every && !self.record.is_empty() => Err("with every, give where and no record".into()),
            _ => Ok(()),
        }
    }

    /// The texts that must stand in it whole, and those that tell of the user's words more loosely.
    fn texts(&self) -> (Vec<&String>, Vec<&String>) {
        let whole = self.record.iter().chain(self.values.iter().flat_map(|own| [&own.value, &own.from]));
        let whole =
            whole.chain(self.clauses.iter().map(|own| &own.value)).chain(self.states.iter().map(|own| &own.says));
        let labels = self.values.iter().flat_map(|own| &own.field).chain(&self.words);
        (whole.chain(labels).collect(), self.values.iter().map(|own| &own.says).collect())
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Intent {
    #[serde(rename = "changes")]
    pub wishes: Vec<Wish>,
    /// The user's words that ask for nothing.
    pub aside: Vec<String>,
    pub refusal: String,
}

impl Intent {
    /// Reads a model's reply, or says what is wrong with it. A question may ask for no change.
    pub fn read(reply: &ModelReply, goal: &str, calendar: Calendar, is_question: bool) -> Result<Self, String> {
        let mut intent: Self = object_in(reply)?;
        let writes = intent.wishes.iter().any(Wish::writes);
        let opening = words(&fold(goal)).skip_while(|word| COURTESY.has(word)).join(" ");
        let is_question = is_question && (!MAY_ORDER.opens(&opening) || TELL_ME.opens(&opening));
        let orders = [ACTION, CHANGE, SEND_OFF].iter().any(|verbs| verbs.opens(&opening));
        match intent.wishes.len() {
            _ if !intent.refusal.trim().is_empty() => return Ok(intent),
            0 => return Err("it lists nothing, and gives no refusal".into()),
            count if count > MOST_CHANGES => return Err(format!("it lists more than {MOST_CHANGES} changes")),
            _ if is_question && writes => return Err("the user only asks, so only ask and open may be listed".into()),
            _ if orders && !writes => return Err("the user asks for a change, and none is listed".into()),
            _ => {}
        }
        intent.wishes.iter_mut().try_for_each(|wish| wish.check(goal, calendar))?;
        intent.aside.retain(|own| contains(goal, own));
        let (whole, loose): (Vec<_>, Vec<_>) = intent.wishes.iter().map(Wish::texts).unzip();
        let (whole, loose) = (whole.concat(), [loose.concat(), intent.aside.iter().collect()].concat());
        let counts = intent.wishes.iter().map(|wish| wish.most.to_string()).collect_vec();
        let is_asked = intent.wishes.iter().any(|wish| wish.kind == Kind::Ask);
        for mark in marks_of(goal).iter().filter(|_| !is_asked) {
            let is_in = |all: &[&String]| all.iter().any(|own| mentions(own, &mark.text));
            if !is_in(&whole) && (mark.is_quoted || !(is_in(&loose) || counts.contains(&mark.text))) {
                let place =
                    if mark.is_quoted { "no record or value holds it whole" } else { "it is not accounted for" };
                return Err(format!("the user says \"{}\", and {place}", mark.text));
            }
        }
        Ok(intent)
    }

    pub fn sentences(&self) -> Vec<String> {
        let aside = some(&self.aside.join("\", \"")).map(|own| format!("Nothing is written for \"{own}\""));
        self.wishes.iter().map(Wish::sentence).chain(aside).collect()
    }
}
