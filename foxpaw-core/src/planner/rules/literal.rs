//! "Click …" and "open …": from the words for a control or a record to a target.

use super::chore::{name_and_kind, verb_of};
use super::clause::{Word, after, literal, opening, skip, spelled, words_of};
use super::trial::Trial;
use super::{Clause, Words, after_form, description, target};
use crate::page::{Control, Snapshot};
use crate::plan::{Command, Consent, Pressing, Row, Sort, Step, Target};
use crate::planner::{Proposal, Proposed};
use crate::policy::commits;
use crate::prelude::*;
use crate::resolve::{Found, Scene, Search, destination, exactly, for_action, named, one_of, stays, target_for};

fn takes_values(words: &[Word]) -> bool {
    let (_, sort, _) = target::narrowed(skip(words, ARTICLE));
    matches!(sort, Some(Sort::TextField | Sort::TextArea | Sort::Dropdown | Sort::Slider))
}

/// "In the second box, type Ana" and "click the second box and type Ana", as one clause.
pub fn joined(source: &str, first: &[Word], second: &[Word]) -> Option<String> {
    let (first, second) = (skip(first, COURTESY), skip(second, COURTESY));
    let field =
        [WHERE, PRESS, OPEN].into_iter().find_map(|verbs| after(first, verbs)).filter(|own| takes_values(own))?;
    let has_no_field = !second.iter().any(|word| word.is_colon() || word.is_in(Phrases("in|into|to|as|from")));
    (opening(second, PUTTING).is_some() && has_no_field)
        .then(|| format!("{} in {}", spelled(source, second), spelled(source, field)))
}

/// The same with no comma: "From the second dropdown choose High".
pub fn fronted(source: &str, words: &[Word]) -> Option<String> {
    opening(skip(words, COURTESY), WHERE)?;
    (2..words.len()).find_map(|at| joined(source, &words[..at], &words[at..]))
}

/// "Click Holiday in the dropdown" chooses it.
pub fn as_choice(source: &str, words: &[Word]) -> Option<String> {
    let rest = after(words, PRESS)?;
    let at = rest.iter().rposition(|word| word.is_in(Phrases("in|from"))).filter(|at| *at > 0)?;
    let is_list =
        target::narrowed(skip(&rest[at + 1..], ARTICLE)).1 == Some(Sort::Dropdown) && rest.last()?.folded != "list";
    is_list.then(|| format!("select {}", spelled(source, rest)))
}

/// What to search by for one of these records. A later one is worth it only if it is written as a name is.
pub fn search_for<'a>(records: impl Iterator<Item = &'a String>) -> Search {
    let is_worth = |(at, (name, _)): &(usize, (String, _))| *at == 0 || words_of(name).iter().any(Word::is_marked);
    let readings = records.map(|own| name_and_kind(own)).enumerate().filter(is_worth);
    let (mut names, kinds): (Vec<String>, Vec<Vec<String>>) = readings.take(2).map(|(_, own)| own).unzip();
    names.retain(|name| !name.is_empty());
    names.dedup();
    Search { names, kinds: kinds.into_iter().find(|own| !own.is_empty()).unwrap_or_default(), ..Search::default() }
}

/// A description, as a report quotes it.
pub fn unquoted(text: &str) -> String {
    text.replace(['"', '“', '”'], "")
}

#[derive(Clone)]
pub struct Pressed {
    pub text: String,
    /// All of the words for the control, which may be its name, whatever they seem to say.
    said: String,
    pub step: Pressing,
    /// The values after it are not said to come later, so they go first if it sends their form.
    pub may_wait: bool,
}

impl Pressed {
    pub fn new<'a>(text: &str, source: &'a str, words: &[Word<'a>]) -> Self {
        let step = Pressing { target: target::parse(source, words), ..Pressing::default() };
        Self { text: text.into(), said: literal(source, skip(words, ARTICLE)).into(), step, may_wait: false }
    }

    pub fn named(text: &str, name: &str) -> Self {
        let step = Pressing { target: Target::named(name), ..Pressing::default() };
        Self { text: text.into(), said: name.into(), step, may_wait: true }
    }

    pub(super) fn plan(&mut self, scene: Scene, next: Option<&[Clause]>) -> Proposed {
        let (page, all, mut step) = (scene.page, scene.page.all(), self.step.clone());
        let is_name = |name: &str| !matches!(exactly(page, &all, name), Ok(None));
        let is_whole = all.iter().any(|own| !own.is_field() && fold(&own.label) == fold(&self.said));
        if is_whole || (step.target.nth.is_none() && step.target.sort.is_none() && is_name(&self.said)) {
            step.target = Target::named(&self.said);
        } else if let Some(text) = step.target.row.as_ref().map(|row| String::from(row.name())) {
            let (search, name) = (search_for([&text].into_iter()), Some(unquoted(&text)));
            let row = description::one(page, &text, scene.terms.calendar)?;
            let is_here = Box::new(move |scene: Scene| Ok(description::is_here(scene.page, &text)));
            step.target.row = Some(row.ok_or(Proposal::Search(search, name, is_here))?);
        }
        let sends = |own: &&Control| own.submit || own.opens_with(SEND);
        if let Some(clauses) = next.filter(|_| core::mem::take(&mut self.may_wait))
            && let Some(button) = named(page, &all, &step.target).ok().flatten().filter(sends)
        {
            let draft = Trial::new(scene, clauses, &[], None).draft;
            if draft.missing().is_empty() && draft.unsent(page).iter().all(|field| field.goes_with(button)) {
                return Ok(Proposal::Yield);
            }
        }
        Ok(Proposal::Steps(vec![Step::Do(self.text.clone(), Command::Press(step))]))
    }
}

#[derive(Clone)]
pub struct Opening {
    pub text: String,
    /// Its words as they are written, which may describe a record, and as a name.
    pub name: String,
    said: String,
    /// What they come to as a control's kind or place.
    target: Target,
}

/// "The message from Ana about lunch" is the link whose row has those words.
fn by_description<'a>(page: &'a Snapshot, said: &str) -> Found<'a> {
    let (vague, wanted): (Vec<String>, Vec<String>) = content(said).into_iter().partition(|word| VAGUE.has(word));
    let fits = |link: &&Control| {
        let (own, around) = (content(&link.label), content(&link.context));
        wanted.iter().any(|word| has_kin(&own, word))
            && wanted.iter().all(|word| has_kin(&own, word) || has_kin(&around, word))
    };
    let is_described = vague.iter().any(|word| !PLACE_NOUN.has(word));
    let links = page.controls.iter().filter(|link| is_described && link.is_pressable() && !link.submit);
    one_of(page, links.filter(fits).collect(), said)
}

impl Opening {
    pub fn new<'a>(text: &str, source: &'a str, words: &[Word<'a>]) -> Self {
        let (name, said) = (spelled(source, words).into(), literal(source, skip(words, ARTICLE)).into());
        Self { text: text.into(), name, said, target: target::parse(source, words) }
    }

    pub fn named(text: &str, name: &str) -> Self {
        Self { text: text.into(), name: name.into(), said: name.into(), target: Target::default() }
    }

    fn command(&self, scene: Scene) -> Result<Option<Command>, Reason> {
        let (page, plain, calendar) = (scene.page, Target::named(&self.said), scene.terms.calendar);
        let all: Vec<&Control> = page.controls.iter().filter(|own| own.is_pressable()).collect();
        let row = |row: Row| Target { row: Some(row), ..Target::default() };
        let is_placed = self.target.sort.is_some() && self.target.row.is_none();
        let says_it = |own: &Control| fold(&own.label).starts_with(&verb_of(&self.text));
        let target = match () {
            () if !matches!(exactly(page, &all, &self.said), Ok(None)) => plain,
            () if let Some(own) = description::one(page, &self.name, calendar)? => row(own),
            () if is_placed && named(page, &all, &self.target)?.is_some() => self.target.clone(),
            () if destination::find(page, &plain, calendar)?.is_some() => plain,
            () if let Some(link) = by_description(page, &self.said)? => target_for(page, &all, link),
            // "Open the valve" may name a button that does it.
            () => match for_action(page, &all, &self.text, &page.topic())? {
                Some(own) if commits(own) && own.address().is_none() && says_it(own) => {
                    let (target, consent) = (target_for(page, &scene.pool(), own), Consent::Plain);
                    return Ok(Some(Command::Press(Pressing { target, consent, ..Pressing::default() })));
                }
                Some(own) => target_for(page, &all, own),
                None => return Ok(None),
            },
        };
        Ok(Some(Command::Open(target)))
    }

    pub(super) fn plan(&self, scene: Scene) -> Proposed {
        let command = self.command(scene);
        if !matches!(&command, Ok(Some(Command::Open(target))) if stays(scene, target)) {
            after_form(scene, || Words::Open(self.clone()))?;
        }
        let own = self.clone();
        let is_here = Box::new(move |scene: Scene| Ok(own.command(scene)?.is_some()));
        let search = || Proposal::Search(search_for([&self.name].into_iter()), Some(unquoted(&self.name)), is_here);
        Ok(command?.map_or_else(search, |command| Proposal::Steps(vec![Step::Do(self.text.clone(), command)])))
    }
}
