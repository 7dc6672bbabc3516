//! Steps that follow each other on one site, and the plan that they come to once their references have values.

use foxpaw_core::{Order, Parameter, Recipe, names_value, risky};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use super::dates;
use super::journal::JobEntry;
use super::reference::{Reference, Seat, each_text, references, references_in, whole};
use super::values::{Held, Values};
use crate::scope::Press;
use crate::{Error, refuse};

/// The labels of the fields that name a record, the likeliest first.
const NAMING: [&str; 6] = ["name", "title", "subject", "summary", "reference", "number"];

/// What a leg's last step leaves for later ones.
#[derive(Clone, Debug, PartialEq)]
pub enum Gift {
    Rows,
    File,
    /// What the page shows beside this label.
    Field(String),
    /// What it has sent.
    Record,
}

#[derive(Clone, Default)]
pub struct Leg {
    /// Its first step, as an error names it.
    pub place: String,
    pub site: String,
    /// The page to load first. Without one, it goes on where the site's last leg has ended.
    pub url: Option<String>,
    pub steps: Vec<Value>,
    pub gives: Option<(String, Gift)>,
    /// The names of the files that it uploads.
    pub files: Vec<String>,
    /// The secrets that it types.
    pub secrets: Vec<String>,
    /// The sentences of its steps that press or send.
    pub writes: Vec<String>,
    /// It may write, and doing it twice could do more than doing it once.
    pub is_final: bool,
    /// It looks for this row in the list that the row was read from, after so many steps that lead there.
    pub returns_to: Option<(String, usize)>,
}

/// A plan to run in one site's tab.
#[derive(Clone, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Errand {
    /// The origin.
    pub site: String,
    /// The page to load first.
    pub url: Option<String>,
    /// As JSON. With none, the page is only loaded.
    pub steps: Option<String>,
    /// What stands for each `{{name}}` in them.
    pub secrets: Vec<(String, String)>,
    /// The files of this row that it uploads.
    pub files: Vec<String>,
    /// How its dates are spelled.
    pub locale: Option<String>,
    /// The reply is to hold the page that it ends on.
    pub looks: bool,
    /// Its file is for a later step.
    pub keeps_file: bool,
    /// The tab is to get a new process first.
    pub refreshes: bool,
    /// To be on disk before each press.
    pub doubt: Option<JobEntry>,
    /// How many writes the job's approval still covers.
    pub allowance: usize,
    /// The risks that its steps name.
    pub risks: Vec<String>,
    /// Whether it has a step that presses or sends. Any other press only brings a file.
    pub writes: bool,
}

impl Errand {
    /// How many writes a press counts for.
    pub fn cost_of(&self, press: &Press) -> usize {
        press.selection.as_ref().map_or(usize::from(self.writes), |own| own.count.max(1))
    }

    /// Whether the job's approval covers a press, after `spent` writes of this errand.
    pub fn covers(&self, press: &Press, spent: usize) -> bool {
        let is_named = press.risk.as_ref().is_none_or(|risk| self.risks.contains(risk));
        let is_bounded = press.selection.as_ref().is_none_or(|own| !own.or_more);
        let is_asked = self.writes || self.steps.as_ref().is_some_and(|steps| steps.contains("\"download\":"));
        is_asked && is_named && is_bounded && spent + self.cost_of(press) <= self.allowance
    }
}

/// Some steps as a recipe, with a parameter in the place of each reference.
pub struct Marked {
    pub recipe: Recipe,
    pub references: Vec<Reference>,
}

impl Marked {
    /// `days` gives the days that a reference to a span stands for, where a column is compared with that.
    pub fn of(url: &str, steps: &[Value], secrets: &[Parameter], days: &dyn Fn(&Reference) -> Option<Value>) -> Self {
        let (mut recipe, mut all) = (Recipe::default(), Vec::<Reference>::new());
        let mut mark = |text: &str| {
            let is_secret = |own: &Reference| secrets.iter().any(|it| it.secret && it.name == own.name);
            references(text).into_iter().filter(|own| !is_secret(own)).fold(text.to_owned(), |text, own| {
                let at = all.iter().position(|it| *it == own).unwrap_or(all.len());
                let marked = text.replace(&own.written, &format!("{{{{job_value_{at}}}}}"));
                all.extend((at == all.len()).then_some(own));
                marked
            })
        };
        (recipe.url, recipe.steps) = (mark(url), steps.to_vec());
        for step in &mut recipe.steps {
            _ = each_text(step, &mut |text, seat| {
                let own = text.as_str().unwrap_or_default();
                *text = whole(own)
                    .filter(|_| seat == Seat::Test)
                    .and_then(|it| days(&it))
                    .unwrap_or_else(|| mark(own).into());
                Ok(())
            });
        }
        let used = references_in(steps);
        recipe.parameters = (0..all.len()).map(|at| Parameter::new(&format!("job_value_{at}"), Some(""))).collect();
        recipe
            .parameters
            .extend(secrets.iter().filter(|own| own.secret && used.iter().any(|(it, _)| it.name == own.name)).cloned());
        Self { recipe, references: all }
    }

    /// A text of the recipe's, with the references as they were written.
    pub fn unmarked(&self, text: &str) -> String {
        let all = self.references.iter().enumerate().rev();
        all.fold(text.to_owned(), |text, (at, own)| {
            text.replace(&format!("job_value_{at}"), own.written.trim_matches(['{', '}']))
        })
    }
}

/// What a plan takes for no steps at all.
pub fn stand_in() -> [Value; 1] {
    [json!({ "expect": "…" })]
}

impl Leg {
    /// A leg that only looks, on the same site.
    pub fn looking(&self, url: &str, steps: Vec<Value>) -> Self {
        Self { place: self.place.clone(), site: self.site.clone(), url: Some(url.into()), steps, ..Self::default() }
    }

    /// The value that names the record which it makes: its only one, or that of a field such as "Name".
    pub fn naming_value(&self) -> Option<&str> {
        let all: Vec<(&String, &Value)> =
            self.steps.iter().filter_map(|step| step["set"].as_object()).flatten().collect();
        let called = |word: &&str| all.iter().find(|(label, _)| names_value(label, word));
        NAMING.iter().find_map(called).or(all.first().filter(|_| all.len() == 1))?.1.as_str()
    }

    /// Notes whether it starts as `reading` did, and then names its `row` by its `key`.
    pub fn note_return(&mut self, reading: &Self, row: &str, key: &[String]) {
        let way = &reading.steps[..reading.steps.len().saturating_sub(1)];
        let is_same =
            self.url == reading.url && self.steps.starts_with(way) && way.iter().all(|step| step.get("open").is_some());
        let record = self.steps.get(way.len()).and_then(|step| {
            let target = ["open", "press", "download"].iter().find_map(|kind| step.get(kind));
            step["in"].as_str().or(target.and_then(|own| own["row"].as_str())).or(step["open"].as_str()).and_then(whole)
        });
        let is_keyed =
            record.is_some_and(|own| own.name == row && own.format.is_none() && own.column.as_slice() == key);
        self.returns_to = (is_same && is_keyed && self.url.is_some()).then(|| (row.into(), way.len()));
    }

    /// Its plan. To look for each row from a list's first page would take time by the square of the rows, so one that
    /// returns to its row starts on that row's own page.
    pub fn bind(&self, values: &Values, parameters: &[Parameter]) -> Result<Errand, Error> {
        let placed = |(row, way): &(String, usize)| match values.held.get(row) {
            Some(Held::Row(table, at)) => {
                Some((table.pages.get(*at).filter(|url| way == &0 || table.pages.iter().any(|own| own != *url))?, *way))
            }
            _ => None,
        };
        let Some((url, way)) = self.returns_to.as_ref().and_then(placed) else {
            return self.bind_all(values, parameters);
        };
        let errand = Self { steps: self.steps[way..].into(), ..self.clone() }.bind_all(values, parameters)?;
        let steps = errand.steps.map(|own| format!("{{\"steps\":{own},\"onPage\":true}}"));
        Ok(Errand { url: Some(url.clone()), steps, ..errand })
    }

    /// A value stays a value, as it does in a recipe.
    fn bind_all(&self, values: &Values, parameters: &[Parameter]) -> Result<Errand, Error> {
        let record = self.url.as_deref().and_then(whole).and_then(|own| values.held.get(&own.name));
        let made = if let Some(Held::Record { url, .. }) = record { Some(url.clone()) } else { None };
        let days = |own: &Reference| {
            let (first, last) = dates::span(&own.name, values.today)
                .filter(|_| own.format.is_none() && !values.held.contains_key(&own.name))?;
            Some(json!({ "atLeast": first.to_string(), "atMost": last.to_string() }))
        };
        let url = self.url.as_deref().filter(|_| made.is_none()).unwrap_or(&self.site);
        let marked = Marked::of(
            url,
            &if self.steps.is_empty() { stand_in().into() } else { self.steps.clone() },
            parameters,
            &days,
        );
        let (mut given, mut order) = (Vec::new(), values.order());
        for (at, parameter) in marked.recipe.parameters.iter().enumerate() {
            let secret = Reference { written: String::new(), name: parameter.name.clone(), column: None, format: None };
            let copied = values.copy(marked.references.get(at).unwrap_or(&secret))?;
            if order.zip(copied.order).is_some_and(|(one, other)| one != other) {
                refuse!("some of its dates have the day first, and some the month: give each a format");
            }
            order = order.or(copied.order);
            given.push((parameter.name.clone(), copied.text));
        }
        let bound = marked.recipe.bind(&given).map_err(|error| Error(marked.unmarked(&error.to_string())))?;
        let file =
            |name: &String| if let Some(Held::Text(own)) = values.held.get(name) { Some(own.clone()) } else { None };
        Ok(Errand {
            site: self.site.clone(),
            url: self.url.as_ref().map(|_| made.unwrap_or(bound.url)),
            steps: Some(bound.steps).filter(|_| !self.steps.is_empty()),
            secrets: bound.secrets,
            files: self.files.iter().filter_map(file).collect(),
            locale: order.map(|own| if own == Order::DayFirst { "en-GB" } else { "en-US" }.into()),
            looks: matches!(self.gives, Some((_, Gift::Field(_)))),
            keeps_file: matches!(self.gives, Some((_, Gift::File))),
            risks: self.writes.iter().filter_map(|own| risky(own)).map(String::from).collect(),
            writes: !self.writes.is_empty(),
            ..Errand::default()
        })
    }
}
