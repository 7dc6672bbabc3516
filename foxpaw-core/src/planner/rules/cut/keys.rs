//! Which field a run of words names.

use super::Setting;
use crate::page::{Control, Role};
use crate::plan::Sort;
use crate::planner::rules::clause::{Word, folded};
use crate::planner::rules::target::narrowed;
use crate::prelude::*;
use crate::resolve::matching::field::{Field, Shape};
use crate::resolve::{is_sort, nth_of};
use crate::words::{
    Concept, EMPTY, FIELD_NOTE, Meaning, NAME_FIELD, Reason, TEXT, TITLE, content, fold, fold_identifier, has_kin,
    has_kind, has_phrase, key,
};

#[derive(Clone)]
pub struct Key {
    pub field: usize,
    pub worth: f32,
    pub rival: Option<Reason>,
}

pub struct Keys<'a, 'b> {
    pub fields: &'b [Field<'a>],
    /// The words of each field's label.
    labels: Vec<Vec<String>>,
    nouns: &'b [String],
}

impl<'a, 'b> Keys<'a, 'b> {
    pub fn of(fields: &'b [Field<'a>], setting: &Setting<'b>) -> Self {
        let label = |field: &Field| {
            let title = if field.shape == Shape::Choice { field.title() } else { &field.first().label };
            let title = if field.shape == Shape::DateParts && !field.first().group.is_empty() {
                &field.first().group
            } else {
                title
            };
            let mut words = content(title);
            words.retain(|word| !FIELD_NOTE.has(word));
            words
        };
        Self { fields, labels: fields.iter().map(label).collect(), nouns: setting.nouns }
    }

    pub fn control(&self, field: usize) -> &'a Control {
        self.fields[field].first()
    }

    /// The one field that passes `test`.
    pub fn only(&self, test: impl Fn(&Field) -> bool) -> Option<usize> {
        let mut all = (0..self.fields.len()).filter(|at| test(&self.fields[*at]));
        all.next().filter(|_| all.next().is_none())
    }

    pub fn text_area(&self) -> Option<usize> {
        self.only(|field| field.first().is_text_area())
    }

    /// The field for a record's name.
    pub fn title(&self, name: &str) -> Option<usize> {
        let rank = |at: usize| {
            let (control, label) = (self.control(at), &self.labels[at]);
            let own: Vec<&String> = label.iter().filter(|word| !has_kind(self.nouns, word)).collect();
            let is_login = self.fields[at].concept() == Some(Concept::Username) && !name.contains(' ');
            let reasons = [
                own.is_empty() && !label.is_empty(),
                is_login && has_kind(self.nouns, "user"),
                matches!(&own[..], [only] if TITLE.has(only)) && own.len() < label.len(),
                matches!(&own[..], [only] if NAME_FIELD.has(only)),
                matches!(&own[..], [only] if TITLE.has(only)) || TITLE.has(&fold(&control.name)),
                self.fields[at].concept() == Some(Concept::Name) || is_login,
            ];
            reasons.iter().position(|holds| *holds).filter(|_| {
                control.is_typeable() && !control.secret && !control.is_text_area() && control.role != Role::Spinbutton
            })
        };
        let ranked = (0..self.fields.len()).filter_map(|at| Some((rank(at)?, at)));
        ranked.min().map(|(_, at)| at).or_else(|| {
            // A form's one text field may go by any label. One that stands alone in a page may well be a filter.
            let lone = self.only(|field| field.first().is_typeable() && !field.first().is_text_area());
            lone.filter(|at| {
                self.control(*at).role == Role::Textbox
                    && (self.control(*at).form.is_some() || self.control(*at).dialog)
            })
        })
    }

    /// "The second text box", "the dropdown", "the field labelled Van".
    fn by_kind(&self, words: &[Word], toggles: bool) -> Option<usize> {
        let (nth, sort, name) = narrowed(words);
        let (sort, is_box) = (sort?, toggles && words.iter().any(|own| own.folded == "box"));
        let said = fold(&name.iter().map(|word| word.raw).collect::<Vec<_>>().join(" "));
        let (wanted, meaning) = (content(&said), Meaning::of(&said));
        let suits = |at: &usize| self.suits(*at, toggles) && (is_sort(self.control(*at), sort) || is_box);
        let worth = |at: usize| {
            if name.is_empty() {
                Some(1.0)
            } else {
                self.worth(at, &said, &wanted, &meaning).filter(|_| !wanted.is_empty())
            }
        };
        let ranked: Vec<(usize, f32)> =
            (0..self.fields.len()).filter(suits).filter_map(|at| Some((at, worth(at)?))).collect();
        let top = ranked.iter().map(|(_, own)| *own).fold(0.0, f32::max);
        let all: Vec<usize> = ranked.into_iter().filter(|(_, own)| top - own < key::TIE).map(|(at, _)| at).collect();
        nth.map_or(all.first().copied().filter(|_| all.len() == 1), |nth| nth_of(&all, nth))
    }

    fn suits(&self, at: usize, toggles: bool) -> bool {
        let field = &self.fields[at];
        (field.shape == Shape::Toggle || (toggles && field.controls.len() == 1 && field.first().role == Role::Checkbox))
            == toggles
    }

    /// A box or a radio button by its kind and its place, which may be one of a group.
    pub fn placed(&self, words: &[Word]) -> Option<&'a Control> {
        let (nth, Some(sort @ (Sort::Checkbox | Sort::Radio)), name) = narrowed(words) else { return None };
        let said = fold(&name.iter().map(|word| word.raw).collect::<Vec<_>>().join(" "));
        let controls = self.fields.iter().flat_map(|field| field.controls.iter().copied());
        let all: Vec<&Control> =
            controls.filter(|own| is_sort(own, sort) && (name.is_empty() || fold(&own.label) == said)).collect();
        nth.map_or(all.first().copied().filter(|_| all.len() == 1), |nth| nth_of(&all, nth))
    }

    fn worth(&self, at: usize, said: &str, wanted: &[String], meaning: &Meaning) -> Option<f32> {
        let (field, label, control) = (&self.fields[at], &self.labels[at], self.control(at));
        let inside = wanted.iter().filter(|word| has_kin(label, word)).count();
        let around = || [content(&control.group), content(&control.section)].concat();
        let worth = if inside > 0
            && (inside == wanted.len() || wanted.iter().all(|w| has_kin(label, w) || has_kin(&around(), w)))
        {
            let own = label.iter().filter(|word| has_kin(wanted, word) || !has_kind(self.nouns, word)).count();
            let is_verbatim = has_phrase(&fold(field.title()), said);
            let share = if inside >= own { key::LABEL } else { key::PART + key::SHARE * inside as f32 / own as f32 };
            share + key::VERBATIM * f32::from(is_verbatim) + if control.guessed { key::GUESSED } else { 0.0 }
        } else if meaning.rest.is_empty()
            && !meaning.generic
            && meaning.concepts.len() == 1
            && field.concept() == meaning.concepts.first().copied()
        {
            key::CONCEPT
        } else if content(&fold_identifier(&control.name)) == wanted {
            key::IDENTIFIER
        } else {
            (wanted.iter().all(|word| TEXT.has(word)) && self.text_area() == Some(at)).then_some(key::TEXT)?
        };
        Some(worth)
    }

    /// The box, or else the other field, that `words` name best.
    pub fn named(&self, words: &[Word], toggles: bool) -> Option<Key> {
        let first = words.first().filter(|first| !first.is_in(EMPTY) && !words.iter().any(Word::is_stop))?;
        let said = match words {
            [only] if only.quoted => fold(only.raw),
            _ if words.iter().any(|word| word.quoted) => String::new(),
            _ if first.folded.is_empty() => return None,
            _ => folded(words).join(" "),
        };
        let (wanted, meaning) = (content(&said), Meaning::of(&said));
        let suits = |at: &usize| self.suits(*at, toggles) && self.fields[*at].repeats.is_none();
        let ranked: Vec<(usize, f32)> = (0..self.fields.len())
            .filter(|at| !wanted.is_empty() && suits(at))
            .filter_map(|at| Some((at, self.worth(at, &said, &wanted, &meaning)?)))
            .collect();
        let Some((field, worth)) = ranked.iter().copied().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Some(Key { field: self.by_kind(words, toggles)?, worth: key::POSITION, rival: None });
        };
        let rival =
            ranked.iter().find(|(at, own)| self.control(*at).id != self.control(field).id && worth - own < key::TIE);
        let rival =
            rival.map(|(at, _)| Reason::Alike(self.fields[field].title().into(), self.fields[*at].title().into()));
        Some(Key { field, worth, rival })
    }
}
