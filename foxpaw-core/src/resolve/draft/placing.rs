//! Gives each part of a draft its place: as first read if all of its clause fits, else as the page cuts that clause.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use super::Draft;
use super::adoption::adopt;
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::plan::part::{Kind, Requirement, Verb, Wording};
use crate::plan::prose::Calendar;
use crate::resolve::cut::{self, Piece, Setting};
use crate::resolve::matching::{self, Wanted, setting};
use crate::resolve::placement::Placement;
use crate::words::concept::{Concept, Meaning};
use crate::words::order::Arrange;
use crate::words::reason::Reason;
use crate::words::text::fold;

/// What a draft is placed on.
pub struct Grounds<'a> {
    pub page: &'a Snapshot,
    /// The controls that it may use.
    pub pool: Vec<&'a Control>,
    pub calendar: Calendar,
    pub secrets: &'a [(String, String)],
    pub allow_hosts: &'a [String],
    /// The words for the record's kind, if it is known.
    pub nouns: Vec<String>,
    /// One form must take every value, because it will be sent.
    pub one_form: bool,
}

impl Draft {
    /// The controls that no part has taken.
    pub fn free<'a>(&self, grounds: &Grounds<'a>) -> Vec<&'a Control> {
        let is_here = |own: &&Placement| own.document == grounds.page.document(own.frame_id);
        let taken: HashSet<&str> = self.placements.iter().filter(is_here).map(|own| own.control_id.as_str()).collect();
        grounds.pool.iter().copied().filter(|control| !taken.contains(control.id.as_str())).collect()
    }

    pub fn place(&mut self, grounds: &Grounds) {
        if self.creates.is_some() {
            self.cut(grounds);
        }
        self.place_as_read(grounds);
        self.cut(grounds);
        self.place_chosen(grounds);
        self.place_fieldless(grounds);
        self.finish_placing(grounds);
    }

    /// Blanks take what the values have left of the form that is being filled.
    pub fn finish_placing(&mut self, grounds: &Grounds) {
        let is_due = |at: usize, part: &Requirement| part.verb == Some(Verb::Blank) && self.proof(at).is_none();
        let parts: Vec<_> = self
            .live()
            .into_iter()
            .map(|(at, own)| (at, &own.part.asked))
            .filter(|(at, part)| is_due(*at, part))
            .collect();
        if !parts.is_empty() {
            let form = self.placements.iter().find_map(|own| own.locate(grounds.page)).map(Control::form_key);
            let mut free = self.free(grounds);
            free.retain(|control| !control.disabled && !control.read_only);
            let matched =
                matching::plan(grounds.page, &free, &Wanted { parts, form, one_form: true, tasks: self.tasks() });
            self.placements.extend(matched.placements);
        }
        let entries = &self.entries;
        self.placements
            .arrange_by_key(|own| own.parts.first().map(|at| (entries.get(*at).map(|entry| entry.line), *at)));
    }

    fn place_as_read(&mut self, grounds: &Grounds) {
        let (page, mut values) = (grounds.page, Vec::new());
        for at in self.missing() {
            let part = self.entries[at].part.asked.clone();
            if part.kind != Kind::Setting {
                values.push((at, part));
            } else if let Some(named) = setting::find(&part, &self.free(grounds)) {
                adopt(self, grounds, vec![Placement::new(page, named.control, vec![at], named.want, false)]);
            }
        }
        if values.is_empty() {
            return;
        }
        let begun = self.form.as_ref().and_then(|form| page.controls.iter().find(|c| page.form_of(c) == *form));
        let wanted = Wanted {
            parts: values.iter().map(|(at, part)| (*at, part)).collect(),
            form: begun
                .or_else(|| self.unsent(page).into_iter().find(|_| self.creates.is_some()))
                .map(Control::form_key),
            one_form: grounds.one_form,
            tasks: self.tasks(),
        };
        let matched = matching::plan(page, &self.free(grounds), &wanted);
        if matched.torn && grounds.one_form {
            return self.reasons.extend(values.iter().map(|(at, _)| (*at, Reason::TwoForms)));
        }
        self.reasons.retain(|at, _| !values.iter().any(|(value, _)| value == at));
        self.reasons.extend(matched.reasons);
        adopt(self, grounds, matched.placements);
    }

    /// Cuts each line of prose that has a part with no place, and that nothing has been typed for.
    pub fn cut(&mut self, grounds: &Grounds) {
        let (missing, page) = (self.missing(), grounds.page);
        let line_of = |own: &Placement| own.parts.first().and_then(|at| self.entries.get(*at)).map(|entry| entry.line);
        let is_open = |line: &usize| {
            self.lines[*line].wording != Wording::Keyed
                && missing.iter().any(|at| self.entries[*at].line == *line)
                && self.placements.iter().all(|own| line_of(own) != Some(*line) || (own.tries == 0 && !own.sealed))
        };
        let open: Vec<usize> = (0..self.lines.len()).filter(is_open).collect();
        if open.is_empty() {
            return;
        }
        let (theirs, others): (Vec<&Placement>, Vec<&Placement>) =
            self.placements.iter().partition(|own| line_of(own).is_some_and(|line| open.contains(&line)));
        let form = others
            .iter()
            .filter(|own| !own.sealed)
            .filter_map(|own| own.locate(page))
            .find(|c| c.form.is_some() && grounds.one_form)
            .map(Control::form_key);
        let mut free = self.free(grounds);
        free.extend(theirs.iter().filter_map(|own| own.locate(page)));
        free.retain(|c| !c.is_search() && (form.is_none() || c.form.is_none() || Some(c.form_key()) == form));
        free.arrange_by_key(|control| page.controls.element_offset(control));
        let (topic, texts) =
            (page.topic(), open.iter().map(|line| self.lines[*line].text.as_str()).collect::<Vec<_>>());
        let setting = Setting {
            calendar: grounds.calendar,
            nouns: self.creates.as_deref().unwrap_or(&grounds.nouns),
            topic: &topic,
            creates: self.creates.is_some(),
            has_other_forms: false,
        };
        for (line, pieces) in open.iter().zip(cut::best(&texts, &free, &setting)) {
            let is_taken = |piece: &Piece| {
                self.placements.iter().any(|own| {
                    !own.sealed
                        && own.control_id == piece.control.id
                        && own.parts.iter().any(|at| self.entries[*at].line != *line)
                })
            };
            if let Some(pieces) = pieces.filter(|pieces| {
                (!pieces.is_empty() || (self.creates.is_some() && *line == 0)) && !pieces.iter().any(is_taken)
            }) {
                self.recut(grounds, *line, pieces, &free);
            }
        }
    }

    fn recut(&mut self, grounds: &Grounds, line: usize, pieces: Vec<Piece>, free: &[&Control]) {
        let entries = &mut self.entries;
        self.placements.retain(|own| own.parts.iter().all(|at| entries[*at].line != line));
        entries
            .iter_mut()
            .filter(|entry| entry.line == line && entry.part.asked.verb != Some(Verb::Task))
            .for_each(|entry| entry.is_dropped = true);
        let is_whole = pieces.len() == 1;
        for Piece { mut part, control, want, rival } in pieces {
            if is_whole {
                part.asked.text.clone_from(&self.lines[line].text);
            }
            let at = self.enter(part, line, grounds.secrets);
            let placed = match (rival, want) {
                (Some(reason), _) => Err(reason),
                (_, Some(want)) => Ok(vec![Placement::new(grounds.page, control, vec![at], want, false)]),
                // A person's name may go over several fields.
                _ if control.asks_for(Concept::Given)
                    && !self.entries[at].part.asked.text.to_lowercase().contains("name ") =>
                {
                    self.entries[at].part.asked.key = "name".into();
                    continue;
                }
                _ => matching::plan_on(grounds.page, free, (at, &self.entries[at].part.asked), &control.id),
            };
            self.settle(grounds, at, placed);
        }
    }

    fn settle(&mut self, grounds: &Grounds, entry: usize, placed: Result<Vec<Placement>, Reason>) {
        match placed {
            Ok(placements) => adopt(self, grounds, placements),
            Err(reason) => _ = self.reasons.insert(entry, reason),
        }
    }

    /// The controls that a chooser may pick from: whatever it says, it presses nothing, dates go to date fields, and
    /// only passwords go to password fields.
    pub fn offer<'a>(&self, grounds: &Grounds<'a>, part: &Requirement) -> Vec<&'a Control> {
        let (key, free) = (Meaning::of(&fold(&part.key)), self.free(grounds));
        let (is_password, has_dates) =
            (key.names(Concept::Password) || key.names(Concept::Pin), free.iter().any(|control| control.is_date()));
        let suits = |control: &&Control| match part.kind {
            _ if control.disabled => false,
            Kind::Setting => control.is_toggle() || control.options.is_some(),
            Kind::Date => control.is_date() || (!has_dates && control.is_field() && !control.secret),
            Kind::Value => {
                (control.is_field() || control.is_toggle()) && !control.is_date() && (is_password || !control.secret)
            }
        };
        free.into_iter().filter(suits).collect()
    }

    /// Places an entry on the control that a chooser picked, if that was on offer.
    pub fn place_on(&mut self, grounds: &Grounds, entry: usize, id: &str) {
        let Some(part) = self.asked(entry).cloned() else { return };
        let Some(control) = self.offer(grounds, &part).into_iter().find(|control| control.id == id) else { return };
        let placed = match part.kind {
            Kind::Setting => Ok(setting::want_of(&part, control)
                .map(|want| Placement::new(grounds.page, control, vec![entry], want, false))
                .into_iter()
                .collect()),
            _ => matching::plan_on(grounds.page, &self.free(grounds), (entry, &part), id),
        };
        self.settle(grounds, entry, placed);
    }
}
