//! Tries clauses on the page as values for its fields: as first read if all of a clause fits, else as the page cuts it.

use super::chore::Creation;
use super::clause::{Word, words_of};
use super::cut::{Piece, Setting};
use super::target::{position, sort_at_end};
use super::{Clause, Wording, cut, task};
use crate::page::Control;
use crate::plan::{Part, Requirement, Sort, Target, Verb};
use crate::prelude::*;
use crate::resolve::{Draft, Grounds, Placement, Scene, Want, creation, target_for};
use core::ops::Range;

#[derive(Clone, Default)]
pub struct Line {
    pub parts: Vec<Part>,
    /// Why it must not be written, though it is for this form.
    pub doubt: Option<Reason>,
    text: String,
    /// The control that the cut has found for each part.
    controls: Vec<Option<String>>,
    is_settled: bool,
}

pub struct Trial<'a> {
    scene: Scene<'a>,
    grounds: Grounds<'a>,
    /// The run's draft, with the clauses placed.
    pub draft: Draft,
    pub lines: Vec<Line>,
    /// The line of each entry; none for those that the run had before.
    owners: Vec<Option<usize>>,
    missing: Vec<usize>,
}

/// What names just this field in a `set`.
pub fn field_target(scene: Scene, control: &Control) -> Target {
    target_for(scene.page, &scene.grounds().fields(), control)
}

/// Whether a name with no quotes runs on into a clause, as "Gym that is not shared" does.
pub fn runs_on(words: &[Word]) -> bool {
    words.iter().skip(1).any(|word| word.is_in(CLAUSE) && !word.is_marked())
}

impl<'a> Trial<'a> {
    /// `nouns` are the words for the kind of the record in focus.
    pub fn new(scene: Scene<'a>, clauses: &[Clause], nouns: &[String], creates: Option<&Creation>) -> Self {
        let line = |own: &Clause| {
            let is_settled = own.wording == Wording::Keyed;
            Line { parts: own.parts.clone(), text: own.text.clone(), is_settled, ..Line::default() }
        };
        let (draft, lines) = (scene.draft.clone(), clauses.iter().map(line).collect());
        let mut trial = Self { scene, grounds: scene.grounds(), draft, lines, owners: Vec::new(), missing: Vec::new() };
        let (topic, kind) = (scene.page.topic(), creates.map(|own| creation::kind(scene.page, &own.nouns)));
        let (calendar, nouns) = (scene.terms.calendar, kind.as_deref().unwrap_or(nouns));
        let setting = Setting { calendar, nouns, topic: &topic, creates: creates.is_some(), has_other_forms: false };
        // "Add a product called …" is no value for a field "Add", so only the page can cut that clause.
        if let Some((first, Creation { rest, .. })) = trial.lines.first_mut().zip(creates) {
            (first.text, first.parts) = (rest.clone(), vec![Requirement::setting(rest, rest, None).into()]);
            trial.cut((0..clauses.len()).collect(), &setting);
        }
        trial.place();
        trial.account();
        let open: Vec<usize> = (0..clauses.len()).filter(|at| trial.is_open(*at)).collect();
        if trial.cut(open, &setting) {
            trial.place();
        }
        if trial.name_fields() {
            trial.place();
        }
        trial
    }

    fn place(&mut self) {
        (self.draft, self.owners) = (self.scene.draft.clone(), vec![None; self.scene.draft.entries.len()]);
        for (at, part) in
            self.lines.iter().enumerate().flat_map(|(at, line)| line.parts.iter().map(move |part| (at, part)))
        {
            self.draft.take(part.clone(), 0, &self.scene.terms.secrets);
            self.owners.push(Some(at));
        }
        self.draft.place(&self.grounds);
        self.missing = self.draft.missing();
    }

    fn entries(&self, line: usize) -> Range<usize> {
        self.owners.partition_point(|own| *own < Some(line))..self.owners.partition_point(|own| *own <= Some(line))
    }

    fn lacks(&self, line: usize) -> impl Iterator<Item = usize> {
        self.entries(line).filter(|at| self.missing.contains(at))
    }

    fn placements(&self, line: usize) -> impl Iterator<Item = &Placement> {
        let entries = self.entries(line);
        self.draft.placements.iter().filter(move |own| own.parts.iter().any(|at| entries.contains(at)))
    }

    /// Whether each part of a line has a place, or a reason for having none.
    pub fn fits(&self, line: usize) -> bool {
        self.lines[line].doubt.is_some() || self.lacks(line).all(|at| self.draft.reasons.contains_key(&at))
    }

    pub fn fields(&self, line: usize) -> Vec<&'a Control> {
        self.placements(line).filter_map(|own| own.locate(self.scene.page)).collect()
    }

    pub fn has_place(&self) -> bool {
        self.draft.placements.len() > self.scene.draft.placements.len()
    }

    /// Whether something has no place for a better reason than that nothing fits.
    pub fn has_reason(&self) -> bool {
        !self.draft.reasons.is_empty() || self.lines.iter().any(|line| line.doubt.is_some())
    }

    fn account(&mut self) {
        let free = self.draft.free(&self.grounds);
        let own = |line: usize| {
            let parts = self.lines[line].parts.iter().zip(self.entries(line));
            let parts = parts.map(|(part, at)| (part, self.missing.contains(&at))).collect_vec();
            Some((line, task::accounted(self.scene, &free, &parts)?))
        };
        let changed: Vec<(usize, Vec<Part>)> = (0..self.lines.len()).filter_map(own).collect();
        if !changed.is_empty() {
            changed.into_iter().for_each(|(line, parts)| self.lines[line].parts = parts);
            self.place();
        }
    }

    /// Whether its first reading lacks a place, names a kind of control, or has a name that runs on. If it has misread
    /// the words, it stands only as a doubt.
    fn is_open(&mut self, at: usize) -> bool {
        if self.lines[at].is_settled {
            return false;
        }
        let (line, words) = (&self.lines[at], words_of(&self.lines[at].text));
        let names_kind =
            |from: usize| (from + 1..=words.len().min(from + 4)).any(|end| sort_at_end(&words[from..end]).is_some());
        let is_position = |word: &Word| position(word).is_some() && !self.placements_say(line, &word.folded);
        let is_placed = |(at, word): (usize, &Word)| is_position(word) && names_kind(at + 1);
        let is_name = |own: &Placement| {
            let is_line = own.locate(self.scene.page).is_some_and(|field| !field.is_text_area() && !field.is_search());
            matches!(&own.want, Want::Text(text) if is_line && runs_on(&words_of(text)) && !words.iter().any(|word| word.quoted && word.raw == text))
        };
        let is_doubtful = words.iter().enumerate().any(is_placed) || self.placements(at).any(is_name);
        let is_misread = is_doubtful && self.placements(at).next().is_some();
        let is_kind = |word: &Word| word.folded != "field" && Sort::named(&word.folded).is_some();
        let is_open = is_misread || words.iter().any(is_kind) || self.lacks(at).next().is_some();
        self.lines[at].doubt = is_misread.then(|| Reason::NotUnderstood(self.lines[at].text.clone()));
        is_open
    }

    /// "The first name field" has no position in it.
    fn placements_say(&self, line: &Line, word: &str) -> bool {
        let labels = self.draft.placements.iter().map(|own| fold(&own.label));
        labels.filter(|label| label.starts_with(word)).any(|label| fold(&line.text).contains(&label))
    }

    /// Cuts these lines over the page's labels, and says whether any could be.
    fn cut(&mut self, mut open: Vec<usize>, setting: &Setting) -> bool {
        open.retain(|at| !self.lines[*at].is_settled);
        if open.is_empty() {
            return false;
        }
        let (page, owner) = (self.scene.page, |own: &Placement| *self.owners.get(*own.parts.first()?)?);
        let mut others = self.draft.clone();
        others.placements.retain(|own| owner(own).is_none_or(|line| !open.contains(&line)));
        let form = others.unsent(page).into_iter().find(|own| own.form.is_some() && self.grounds.one_form);
        let mut free = others.free(&self.grounds);
        free.retain(|own| !own.is_search() && form.is_none_or(|form| own.form.is_none() || own.is_beside(form)));
        let unsent = self.draft.placements.iter().filter(|own| !own.sealed);
        let mut taken = unsent.map(|own| (own.control_id.clone(), owner(own))).collect_vec();
        let texts: Vec<&str> = open.iter().map(|at| self.lines[*at].text.as_str()).collect();
        let mut has_cut = false;
        for (at, pieces) in open.iter().zip(cut::best(&texts, &free, setting)) {
            let is_taken = |piece: &Piece| taken.iter().any(|(id, line)| *id == piece.control.id && *line != Some(*at));
            let is_cut =
                |own: &Vec<Piece>| (!own.is_empty() || (setting.creates && *at == 0)) && !own.iter().any(is_taken);
            let Some(pieces) = pieces.filter(is_cut) else { continue };
            taken.retain(|(_, line)| *line != Some(*at));
            taken.extend(pieces.iter().map(|piece| (piece.control.id.clone(), Some(*at))));
            self.lines[*at].take(pieces);
            has_cut = true;
        }
        has_cut
    }

    /// Names the field of each piece that matching would not give its control, and says whether there was one.
    fn name_fields(&mut self) -> bool {
        let mut strays = Vec::new();
        for (line, own) in self.lines.iter().enumerate() {
            for ((place, id), entry) in own.controls.iter().enumerate().zip(self.entries(line)) {
                let Some(control) = id.as_ref().and_then(|id| self.scene.page.control(id)) else { continue };
                let is_grouped = own.parts[place].asked.value.is_some() && !control.name.is_empty();
                let is_its =
                    |it: &Control| it.id == control.id || (is_grouped && it.name == control.name && it.is_toggle());
                let placed = self.draft.placements.iter().filter(|it| it.parts.contains(&entry));
                let mut fields = placed.filter_map(|it| it.locate(self.scene.page));
                strays.extend((!fields.any(is_its)).then(|| (line, place, field_target(self.scene, control))));
            }
        }
        let has_any = !strays.is_empty();
        strays.into_iter().for_each(|(line, place, target)| self.lines[line].parts[place].field = Some(target));
        has_any
    }
}

impl Line {
    fn take(&mut self, pieces: Vec<Piece>) {
        self.parts.retain(|part| part.asked.verb == Some(Verb::Task));
        (self.controls, self.doubt, self.is_settled) = (vec![None; self.parts.len()], None, true);
        let is_whole = pieces.len() == 1;
        for Piece { mut part, control, rival } in pieces {
            if is_whole {
                part.asked.text.clone_from(&self.text);
            }
            // A person's name may go over several fields.
            let says = fold(&part.asked.text);
            let is_told = says.contains("name ") || words_of(&says).iter().any(|word| position(word).is_some());
            let is_name = control.is_field() && control.asks_for(Concept::Given) && !is_told;
            if is_name {
                part.asked.key = "name".into();
            }
            self.controls.push((!is_name).then(|| control.id.clone()));
            self.parts.push(part);
            self.doubt = self.doubt.take().or(rival);
        }
    }
}
