//! Makes a job of what a person does on several sites. A value that is copied on one and pasted on another flows.

use foxpaw_core::{Gesture, GestureKind, Order, Parameter, Recipe, Recording, Source, day_in, figure_in};
use serde_json::{Value, json};

use super::journal::{JobEntry, Journal};
use super::reference::{Seat, each_text, texts_in};
use super::{Job, file_of, host_of};
use crate::recipe::replaced;
use crate::{Error, refuse};

struct Copy {
    /// How many steps its site had by then.
    after: usize,
    text: String,
    source: Source,
}

struct Site {
    origin: String,
    recording: Recording,
    copies: Vec<Copy>,
}

/// What has been shown so far. Each site's steps stay together, however often the person goes to and fro.
#[derive(Default)]
pub struct JobRecording {
    sites: Vec<Site>,
}

/// A job that has been shown, and is not saved yet.
#[derive(Clone)]
pub struct JobDraft {
    steps: Vec<Value>,
    secrets: Vec<Parameter>,
    /// The key of the row that the person has done.
    done: Option<String>,
    /// The columns of its rows that hold dates.
    pub date_columns: Vec<String>,
}

/// A text that was shown, and the reference that stands for it.
type Known = (String, String);

fn reference_for(text: &str, known: &[Known]) -> Option<String> {
    let formatted = |(shown, reference): &Known| {
        let is_day = text.len() == 10
            && [Order::DayFirst, Order::MonthFirst]
                .iter()
                .any(|order| day_in(shown, *order).is_some_and(|day| String::from(day) == text));
        let is_figure = text.parse::<f64>().is_ok_and(|own| figure_in(shown) == Some(own));
        let format = if is_day { Some("yyyy-mm-dd") } else { is_figure.then_some("number") };
        Some(format!("{{{{{reference} | {}}}}}", format?))
    };
    let same =
        known.iter().find(|(shown, _)| shown == text.trim()).map(|(_, reference)| format!("{{{{{reference}}}}}"));
    same.or_else(|| known.iter().find_map(formatted))
}

/// `pasted` may stand within a longer value, and `known` only as a whole one.
fn with_references(mut step: Value, known: &[Known], pasted: &[Known]) -> Value {
    _ = each_text(&mut step, &mut |text, seat| {
        let own = text.as_str().unwrap_or_default();
        let within = || {
            pasted
                .iter()
                .filter(|(shown, _)| shown.len() > 2 && !own.contains("{{"))
                .fold(own.to_owned(), |own, (shown, reference)| {
                    replaced(&own, shown, &format!("{{{{{reference}}}}}"), "_{}-.")
                })
        };
        if seat != Seat::Order {
            *text = reference_for(own, pasted).or_else(|| reference_for(own, known)).unwrap_or_else(within).into();
        }
        Ok(())
    });
    step
}

impl JobRecording {
    /// Takes the next gesture.
    pub fn note(&mut self, gesture: &Gesture) {
        let Some(origin) = url::Url::parse(&gesture.page.url).ok().filter(|url| url.scheme().starts_with("http"))
        else {
            return;
        };
        let origin = origin.origin().ascii_serialization();
        let at = self.sites.iter().position(|own| own.origin == origin).unwrap_or(self.sites.len());
        if at == self.sites.len() {
            self.sites.push(Site { origin, recording: Recording::default(), copies: Vec::new() });
        }
        let Site { recording, copies, .. } = &mut self.sites[at];
        recording.note(gesture);
        let text = gesture.text.trim();
        if gesture.kind == GestureKind::Copy
            && !text.is_empty()
            && let Some(source) = Source::of(&gesture.page, text, &gesture.nodes)
        {
            copies.push(Copy { after: recording.recipe().steps.len(), text: text.into(), source });
        }
    }

    /// The sites that anything was done on: first those that were copied from.
    fn shown(&self) -> Vec<(&Site, Recipe)> {
        let mut all: Vec<_> = self.sites.iter().map(|own| (own, own.recording.recipe())).collect();
        all.retain(|(own, recipe)| !own.copies.is_empty() || !recipe.steps.is_empty());
        all.sort_by_key(|(own, _)| own.copies.is_empty());
        all
    }

    /// A sentence for each step and each copy so far.
    pub fn sentences(&self) -> Vec<String> {
        let of_site = |(own, recipe): (&Site, Recipe)| {
            let mut all = recipe.sentences();
            own.copies
                .iter()
                .rev()
                .for_each(|copy| all.insert(copy.after.min(all.len()), format!("copy \"{}\"", copy.text)));
            [format!("visit {}", host_of(&own.origin))].into_iter().chain(all)
        };
        self.shown().into_iter().flat_map(of_site).collect()
    }

    /// If a cell was copied, the job is for each row of its list.
    pub fn draft(&self) -> JobDraft {
        let (mut head, mut body, mut known, mut pasted) =
            (Vec::new(), Vec::new(), Vec::<Known>::new(), Vec::<Known>::new());
        let (mut names, mut files, mut date_columns, mut key) = (Recipe::default(), Vec::new(), Vec::new(), None);
        names.parameters = ["row", "rows"].map(|name| Parameter::new(name, Some(""))).into();
        let (mut secrets, mut done) = (Vec::new(), None);
        let mut name_for = |label: &str| {
            let name = names.name_for(label);
            names.parameters.push(Parameter::new(&name, Some("")));
            name
        };
        for (site, recipe) in self.shown() {
            let (visit, mut first) = (json!({ "visit": recipe.url }), 0);
            secrets.extend(
                recipe
                    .parameters
                    .iter()
                    .filter(|own| secrets.iter().all(|it: &Parameter| it.name != own.name))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
            let listed = site.copies.iter().find_map(|copy| {
                if let Source::Row { list, key, cells } = &copy.source {
                    Some((copy.after, list, key, cells))
                } else {
                    None
                }
            });
            if let Some((after, list, column, cells)) = listed.filter(|_| key.is_none()) {
                let is_about_it = |step: &Value| {
                    texts_in(std::slice::from_ref(step))
                        .iter()
                        .any(|(text, seat)| *seat == Seat::Sought && cells.iter().any(|(_, cell)| cell == text))
                };
                first = recipe.steps.iter().position(is_about_it).unwrap_or(after).min(after).min(recipe.steps.len());
                head.append(&mut body);
                head.extend([visit.clone()].into_iter().chain(recipe.steps[..first].iter().cloned()));
                head.push(json!({ "read": list.as_ref().map_or(json!(true), |own| json!(own)), "as": "rows" }));
                let cells = cells.iter().filter(|(name, cell)| !cell.is_empty() && !name.contains(['|', '{', '}']));
                known = cells.clone().map(|(name, cell)| (cell.clone(), format!("row.{name}"))).collect();
                // A cell such as "Paid" or "1" may equal a value by chance.
                known.retain(|(cell, name)| {
                    name[4..] == *column
                        || day_in(cell, Order::DayFirst).or(day_in(cell, Order::MonthFirst)).is_some()
                        || cell.len() > 3 && cell.contains(|c: char| c.is_ascii_digit())
                        || site.copies.iter().any(|own| own.text == *cell)
                });
                pasted
                    .extend(known.iter().filter(|(cell, _)| site.copies.iter().any(|own| own.text == *cell)).cloned());
                date_columns = cells
                    .filter(|(_, cell)| day_in(cell, Order::DayFirst).or(day_in(cell, Order::MonthFirst)).is_some())
                    .map(|(name, _)| name.clone())
                    .collect();
                key = Some(column.clone());
                done = known.iter().find(|(_, name)| name[4..] == *column).map(|(cell, _)| cell.clone());
            }
            let count = recipe.steps.len();
            let labels = |at: usize| {
                site.copies.iter().filter(move |own| own.after.min(count) == at).filter_map(|own| {
                    if let Source::Label(label) = &own.source { Some((label, &own.text)) } else { None }
                })
            };
            if first == recipe.steps.len() && labels(first).next().is_none() {
                continue;
            }
            body.push(visit);
            let uploads: Vec<Known> = site.recording.files().map(String::from).zip(files.clone()).collect();
            for at in 0..=recipe.steps.len() {
                for (label, text) in labels(at) {
                    let name = name_for(label);
                    body.push(json!({ "copy": label, "as": name }));
                    pasted.push((text.clone(), name));
                }
                let Some(step) = recipe.steps.get(at) else { break };
                let mut step = with_references(step.clone(), &[&uploads[..], &known].concat(), &pasted);
                if step.get("download").is_some() {
                    files.push(name_for("file"));
                    step["as"] = json!(files.last());
                }
                body.push(step);
            }
        }
        match key.filter(|_| !body.is_empty()) {
            Some(key) => head.push(json!({ "each": "{{rows}}", "as": "row", "key": key, "do": body })),
            None => head.extend(body),
        }
        let done = done.filter(|_| self.sites.iter().any(|own| own.recording.may_have_written()));
        JobDraft { steps: head, secrets, done, date_columns }
    }
}

impl JobDraft {
    /// The journal's entry for the row that was shown, so that no run does it again. `key` is the journal's secret.
    pub fn entry(&self, name: &str, key: &str, today: String) -> Option<JobEntry> {
        let blank = Journal::open(key, name.trim(), Vec::new()).ok()?.entry(&["each", "0", self.done.as_ref()?]);
        Some(JobEntry { done_on: Some(today), ..blank })
    }

    /// Its file, checked. `only` keeps to the rows whose date in a column lies in a span, such as "last month".
    pub fn file(&self, name: &str, only: Option<(String, String)>) -> Result<String, Error> {
        let mut steps = self.steps.clone();
        if steps.is_empty() {
            refuse!("nothing was recorded");
        }
        if let Some(((column, span), read)) = only.zip(steps.iter_mut().find(|step| step["as"] == "rows")) {
            read["where"] = json!({ column: format!("{{{{{span}}}}}") });
        }
        let file = file_of(name.trim(), &self.secrets, &steps);
        Job::from_json(&file).map(|_| file)
    }
}
