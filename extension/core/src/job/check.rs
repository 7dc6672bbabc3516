//! Cuts a job into legs, and refuses it, by its step, if a reference cannot hold.

use std::collections::HashMap;

use foxpaw_core::{MAX_STEPS, Recipe};
use serde_json::{Map, Value, json};
use url::Url;

use super::leg::{Gift, Leg, Marked, stand_in};
use super::reference::{Reference, Seat, references, references_in, whole};
use super::values::check_format;
use super::{Each, File, Flow, Job, JobSite, Part, Reach, USUAL_MOST, Walk, dates, host_of};
use crate::{Error, refuse};

const MOST_SITES: usize = 4;
const SCOPES: [&str; 4] = ["read", "fill", "submit", "pay"];

#[derive(Clone, PartialEq)]
enum Kind {
    Given { is_secret: bool },
    Row,
    Gift(Gift),
}

/// What a name stands for, and the site that it comes from.
type Names = HashMap<String, (Kind, String)>;

struct Compiler<'a> {
    file: &'a File,
    reach: Reach,
    sentences: Vec<String>,
    names: Names,
    /// The site that the last `visit` has led to.
    site: Option<String>,
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn has(step: &Value, kinds: &[&str]) -> bool {
    kinds.iter().any(|kind| step.get(kind).is_some())
}

fn only(step: &Map<String, Value>, known: &[&str]) -> Result<(), Error> {
    match step.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => refuse!("\"{name}\" is none of its members: {}", known.join(", ")),
        None => Ok(()),
    }
}

fn origin_of(address: &str) -> Result<String, Error> {
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https") && !url.authority().contains(['{', '@']);
    match Url::parse(address) {
        Ok(url) if is_web(&url) => Ok(url.origin().ascii_serialization()),
        _ => refuse!("it needs a whole web address, with no reference in its host"),
    }
}

impl Compiler<'_> {
    fn define(&mut self, name: &Value, kind: Kind, site: &str) -> Result<String, Error> {
        let is_free = |own: &&str| {
            is_name(own) && !self.names.contains_key(*own) && dates::span(own, Default::default()).is_none()
        };
        let Some(name) = name.as_str().filter(is_free) else {
            refuse!("\"as\" needs a name of letters, digits and underscores that nothing else has")
        };
        self.names.insert(name.into(), (kind, site.into()));
        Ok(name.into())
    }

    /// Checks a reference that stands on `site`, and notes what it carries there.
    fn refer(
        &mut self,
        Reference { written, name, column, format }: &Reference,
        seat: Seat,
        site: &str,
    ) -> Result<(), Error> {
        format.as_deref().map(check_format).transpose()?;
        let Some((kind, from)) = self.names.get(name) else {
            return match dates::span(name, Default::default()).filter(|_| column.is_none()) {
                Some((first, last)) if first == last || format.is_some() || seat == Seat::Test => Ok(()),
                Some(_) => refuse!(
                    "{written} is many days: compare a column with it, give it a format, or write {{{{start of {name}}}}}"
                ),
                None => refuse!(
                    "{written} is no parameter, no date, and nothing that an earlier step has named with \"as\""
                ),
            };
        };
        let what = match (kind, column.as_deref()) {
            (Kind::Given { is_secret: true }, _) if seat != Seat::Value || *written != format!("{{{{{name}}}}}") => {
                refuse!("the secret {name} may only be a field's value, as it is")
            }
            (Kind::Given { .. }, None) => return Ok(()),
            _ if seat == Seat::Order => refuse!(
                "{written} comes from a page, so it may be a value or name a record, and never a field, a button or an address"
            ),
            (Kind::Row | Kind::Gift(Gift::Rows), Some(column)) => column.into(),
            (Kind::Row | Kind::Gift(Gift::Rows), None) => {
                refuse!("{written} needs a column, as in {{{{{name}.Total}}}}")
            }
            (Kind::Gift(Gift::Field(label)), None) => label.clone(),
            (Kind::Gift(Gift::File), None) => format!("the file {name}"),
            (Kind::Gift(Gift::Record), None) => format!("the name of {name}"),
            (Kind::Gift(Gift::Record), Some("address")) => format!("the address of {name}"),
            _ => refuse!("{name} has no columns"),
        };
        let flows = &mut self.reach.flows;
        match flows.iter_mut().find(|own| own.from == *from && own.to == site) {
            _ if from == site => {}
            Some(flow) => flow.values.extend(Some(what).filter(|own| !flow.values.contains(own))),
            None => flows.push(Flow { from: from.clone(), to: site.into(), values: vec![what] }),
        }
        Ok(())
    }

    /// The site of an address, which may also be that of a record that has been made.
    fn visit(&mut self, address: &str) -> Result<String, Error> {
        if let Some((Kind::Gift(Gift::Record), site)) = whole(address).and_then(|own| self.names.get(&own.name)) {
            return Ok(site.clone());
        }
        let origin = origin_of(address)?;
        references(address).iter().try_for_each(|own| self.refer(own, Seat::Order, &origin))?;
        if self.reach.sites.iter().all(|own| own.origin != origin) {
            // A loan opens on this page, before any reference has a value.
            let url = if references(address).is_empty() { address.into() } else { format!("{origin}/") };
            self.reach.sites.push(JobSite {
                origin: origin.clone(),
                url,
                scope: "read",
                reads: Vec::new(),
                writes: Vec::new(),
            });
        }
        if self.reach.sites.len() > MOST_SITES {
            refuse!("a job may visit at most {MOST_SITES} sites");
        }
        Ok(origin)
    }

    /// Some steps as a recipe, once that has taken them.
    fn checked(&self, site: &str, steps: &[Value]) -> Result<Marked, Error> {
        let mut marked = Marked::of(site, steps, &self.file.parameters, &|_| None);
        marked.recipe.name = "Job".into();
        match Recipe::from_json(&marked.recipe.to_json()) {
            Ok(_) => Ok(marked),
            Err(error) => {
                let text = marked.unmarked(&error.to_string());
                refuse!(
                    "{}",
                    text.split_once(": ").filter(|(place, _)| place.contains("step")).map_or(&*text, |(_, why)| why)
                )
            }
        }
    }

    /// Adds an ordinary step to its leg.
    fn take(&mut self, step: &Value, leg: &mut Leg) -> Result<(), Error> {
        let mut plain = step.clone();
        let name = plain
            .as_object_mut()
            .and_then(|own| own.remove("as"))
            .filter(|own| !has(step, &["read"]) || own.as_str().is_some_and(is_name));
        for (reference, seat) in references_in(std::slice::from_ref(&plain)) {
            self.refer(&reference, seat, &leg.site)?;
            leg.files.extend(
                self.names
                    .get(&reference.name)
                    .filter(|(kind, _)| *kind == Kind::Gift(Gift::File))
                    .map(|_| reference.name),
            );
        }
        let sentence = match step["copy"].as_str() {
            Some(label) if name.is_some() && step.as_object().is_some_and(|own| own.len() == 2) => {
                format!("copy \"{label}\"")
            }
            _ if has(step, &["copy"]) => refuse!("it needs a label to \"copy\", a name in \"as\", and nothing else"),
            _ => {
                let marked = self.checked(&leg.site, std::slice::from_ref(&plain))?;
                leg.steps.push(plain);
                marked.unmarked(&marked.recipe.sentences().concat())
            }
        };
        let test = |(column, own): (&String, &Value)| {
            format!("{column} is {}", own.as_str().map_or(own.to_string(), String::from))
        };
        let only = step["where"]
            .as_object()
            .map(|all| format!(", where {}", all.iter().map(test).collect::<Vec<_>>().join(" and ")));
        let sentence = sentence + &only.unwrap_or_default();
        let site = self.reach.sites.iter_mut().find(|own| own.origin == leg.site && has(step, &["read"]));
        site.into_iter().for_each(|own| own.reads.push(sentence.clone()));
        let Some(name) = name else {
            self.sentences.push(sentence);
            return Ok(());
        };
        let gift = match step["copy"].as_str() {
            Some(label) => Gift::Field(label.into()),
            None if has(step, &["read"]) => Gift::Rows,
            None if has(step, &["download"]) => Gift::File,
            None if has(step, &["press", "submit"]) => Gift::Record,
            None => refuse!("only read, copy, download, press and submit give something to name with \"as\""),
        };
        // Values that wait in a form are proven with its send, so no leg may end between the two.
        if leg
            .steps
            .iter()
            .rfind(|own| has(own, &["set", "add", "remove", "press", "submit", "key", "open", "go"]))
            .is_some_and(|own| has(own, &["set", "add", "remove"]))
        {
            refuse!("it comes between a form's values and its send: put it before them");
        }
        let name = self.define(&name, Kind::Gift(gift.clone()), &leg.site.clone())?;
        self.sentences.push(format!("{sentence}, as {{{{{name}}}}}"));
        leg.gives = Some((name, gift));
        Ok(())
    }

    fn close(&mut self, mut leg: Leg) -> Result<Part, Error> {
        let steps = if leg.steps.is_empty() { stand_in().into() } else { leg.steps.clone() };
        let mut marked = self.checked(&leg.site, &steps).map_err(|error| Error(format!("{}: {error}", leg.place)))?;
        marked.recipe.url = leg.url.clone().unwrap_or_default();
        let recipe = &marked.recipe;
        let acts = acts_of(&marked);
        leg.writes =
            recipe.writes().iter().filter(|own| !own.starts_with("download")).map(|own| marked.unmarked(own)).collect();
        // A field may save itself, with no press.
        leg.writes.extend(acts.clone().filter(|_| leg.writes.is_empty() && recipe.scope() != "read"));
        leg.secrets = recipe.parameters.iter().filter(|own| own.secret).map(|own| own.name.clone()).collect();
        leg.is_final = !leg.writes.is_empty() && !recipe.only_changes();
        if let Some(site) = self.reach.sites.iter_mut().find(|own| own.origin == leg.site) {
            site.scope = SCOPES.into_iter().rfind(|own| [site.scope, recipe.scope()].contains(own)).unwrap_or("read");
            site.writes.extend(acts.filter(|_| !leg.writes.is_empty()));
        }
        Ok(Part::Leg(leg))
    }

    fn walk(&self, step: &Value, kind: &str, place: &str) -> Result<(Walk, String), Error> {
        let table = step[kind].as_str().and_then(whole).map(|own| own.name).unwrap_or_default();
        let Some((Kind::Gift(Gift::Rows), site)) = self.names.get(&table) else {
            refuse!("\"{kind}\" needs the rows that an earlier read has named with \"as\", as in {{{{invoices}}}}")
        };
        let key = serde_json::from_value::<Vec<String>>(if step["key"].is_array() {
            step["key"].clone()
        } else {
            json!([step["key"]])
        });
        match key.ok().filter(|own| !own.is_empty()) {
            Some(key) => Ok((Walk { place: place.into(), table, key }, site.clone())),
            None => refuse!("\"key\" must name the column, or the columns, that tell one row from the others"),
        }
    }

    /// The head of an `each` over rows.
    fn each(&mut self, step: &Value, place: &str) -> Result<Each, Error> {
        step.as_object().map(|own| only(own, &["each", "as", "key", "list", "do"])).transpose()?;
        let (walk, site) = self.walk(step, "each", place)?;
        let row = self.define(&step["as"], Kind::Row, &site)?;
        let list = step["list"].as_str().map(|own| self.visit(own).map(|_| own.to_owned())).transpose()?;
        if !step["do"][0]["visit"].is_string() {
            refuse!("\"do\" must start with a \"visit\", so that each row starts on the same page");
        }
        self.sentences.push(format!(
            "for each {{{{{row}}}}} of {{{{{}}}}} whose {} is new:",
            walk.table,
            walk.key.join(" and ")
        ));
        Ok(Each { walk, row, list, legs: Vec::new() })
    }

    fn parts(&mut self, steps: &[Value], outer: Option<&str>) -> Result<Vec<Part>, Error> {
        let (mut parts, mut leg) = (Vec::new(), None::<Leg>);
        for (at, step) in steps.iter().enumerate() {
            let place = outer.map_or(format!("step {}", at + 1), |own| format!("{own}.{}", at + 1));
            let placed = |error: Error| Error(format!("{place}: {error}"));
            let table = step["each"]
                .as_str()
                .and_then(whole)
                .filter(|own| own.column.is_none())
                .and_then(|own| self.names.get(&own.name));
            let is_walk = has(step, &["each"])
                && (has(step, &["key", "as"]) || table.is_some_and(|(kind, _)| *kind == Kind::Gift(Gift::Rows)));
            // What the site says to a send is evidence for it, so that stays in its leg.
            let ends = |own: &mut Leg| match &own.gives {
                Some((name, Gift::Record)) => {
                    !has(step, &["expect"])
                        || references_in(std::slice::from_ref(step)).iter().any(|(it, _)| it.name == *name)
                }
                gift => gift.is_some() || is_walk || has(step, &["visit", "watch"]),
            };
            parts.extend(leg.take_if(ends).map(|own| self.close(own)).transpose()?);
            if (is_walk || has(step, &["watch"])) && outer.is_some() {
                return Err(placed(Error("rows that were read cannot be gone through inside another each".into())));
            } else if is_walk {
                let names = self.names.clone();
                let each = self.each(step, &place).map_err(placed)?;
                let inner = self.parts(step["do"].as_array().map_or(&[], Vec::as_slice), Some(&place))?;
                let legs = inner.into_iter().filter_map(|own| if let Part::Leg(leg) = own { Some(leg) } else { None });
                let mut each = Each { legs: legs.collect(), ..each };
                note_returns(&mut each, &mut parts);
                parts.push(Part::Each(each));
                (self.names, self.site) = (names, None);
            } else if has(step, &["watch"]) {
                step.as_object().map(|own| only(own, &["watch", "key"])).transpose().map_err(placed)?;
                let (walk, _) = self.walk(step, "watch", &place).map_err(placed)?;
                self.sentences.push(format!(
                    "tell which of {{{{{}}}}} came, went or changed, by their {}",
                    walk.table,
                    walk.key.join(" and ")
                ));
                parts.push(Part::Watch(walk));
            } else if let Some(address) = step.get("visit") {
                step.as_object().map(|own| only(own, &["visit"])).transpose().map_err(placed)?;
                let address = address.as_str().unwrap_or_default().trim();
                let site = self.visit(address).map_err(placed)?;
                self.sentences.push(format!("visit {}", host_of(address)));
                self.site = Some(site.clone());
                leg = Some(Leg { place, site, url: Some(address.into()), ..Leg::default() });
            } else {
                let site = self
                    .site
                    .clone()
                    .ok_or_else(|| placed(Error("a \"visit\" must first say which page it is on".into())))?;
                self.take(step, leg.get_or_insert_with(|| Leg { place: place.clone(), site, ..Leg::default() }))
                    .map_err(placed)?;
            }
        }
        parts.extend(leg.map(|own| self.close(own)).transpose()?);
        Ok(parts)
    }
}

/// Has the read of an `each` tell each row's page, if any of its legs goes back there.
fn note_returns(each: &mut Each, earlier: &mut [Part]) {
    for part in earlier {
        if let Part::Leg(reading) = part
            && reading.gives.as_ref().is_some_and(|(name, _)| *name == each.walk.table)
        {
            each.legs.iter_mut().for_each(|leg| leg.note_return(reading, &each.row, &each.walk.key));
            let is_needed = each.legs.iter().any(|leg| leg.returns_to.is_some());
            reading.steps.last_mut().filter(|_| is_needed).into_iter().for_each(|step| step["pages"] = true.into());
        }
    }
}

/// The steps that do more than look, in one sentence.
fn acts_of(marked: &Marked) -> Option<String> {
    let all = marked.recipe.steps.iter().zip(marked.recipe.sentences());
    all.filter(|(step, _)| !has(step, &["open", "go", "read", "expect", "wait", "download"]))
        .map(|(_, own)| marked.unmarked(&own))
        .reduce(|all, own| format!("{all}; {own}"))
}

pub fn compile(file: File) -> Result<Job, Error> {
    // A recipe has the same rules for its name and its parameters.
    let mut head = Recipe::default();
    (head.name, head.url, head.steps) = (file.name.clone(), "https://a.example/".into(), stand_in().into());
    head.parameters.clone_from(&file.parameters);
    Recipe::from_json(&head.to_json()).map_err(|error| Error(error.to_string().replace("recipe", "job")))?;
    let count: usize = file.steps.iter().map(|step| 1 + step["do"].as_array().map_or(0, Vec::len)).sum();
    if !(1..=MAX_STEPS + 1).contains(&count) {
        refuse!("a job needs at least one step, and at most {MAX_STEPS}");
    }
    let names =
        file.parameters.iter().map(|own| (own.name.clone(), (Kind::Given { is_secret: own.secret }, String::new())));
    let reach = Reach { most: file.most.unwrap_or(USUAL_MOST), ..Reach::default() };
    let mut compiler = Compiler { file: &file, reach, sentences: Vec::new(), names: names.collect(), site: None };
    let parts = compiler.parts(&file.steps, None)?;
    let Compiler { mut reach, sentences, .. } = compiler;
    reach.flows.iter_mut().for_each(|flow| flow.values.sort());
    Ok(Job { file, parts, reach, sentences })
}
