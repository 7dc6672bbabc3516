//! Which field a run of words names.

use super::Setting;
use crate::page::{Control, Role};
use crate::plan::Sort;
use crate::planner::rules::clause::{Word, folded};
use crate::planner::rules::target::narrowed;
use crate::prelude::*;
use crate::resolve::{Field, Shape, is_sort, nth_of};

#[derive(Clone)]
pub struct Key {
    pub field: usize,
    pub worth: f32,
    pub rival: Option<Reason>,
}

impl Key {
    pub fn new(field: usize, worth: f32) -> Self {
        Self { field, worth, rival: None }
    }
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
            let title = match field.shape {
                Shape::Choice => field.title(),
                Shape::DateParts if !field.first().group.is_empty() => &field.first().group,
                _ => &field.first().label,
            };
            content(title).into_iter().filter(|word| !FIELD_NOTE.has(word)).collect()
        };
        Self { fields, labels: fields.iter().map(label).collect(), nouns: setting.nouns }
    }

    pub fn control(&self, field: usize) -> &'a Control {
        self.fields[field].first()
    }

    /// The one field that passes `test`.
    pub fn only(&self, test: impl Fn(&Field) -> bool) -> Option<usize> {
        self.fields.iter().positions(test).exactly_one().ok()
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
            let is_line = control.is_typeable() && !control.is_text_area() && control.role != Role::Spinbutton;
            reasons.iter().position(|holds| *holds).filter(|_| is_line && !control.secret)
        };
        let ranked = (0..self.fields.len()).filter_map(|at| Some((rank(at)?, at)));
        // A form's one text field may go by any label. One that stands alone in a page may well be a filter.
        let lone = || self.only(|field| field.first().is_typeable() && !field.first().is_text_area());
        let is_in_form = |own: &Control| own.role == Role::Textbox && (own.form.is_some() || own.dialog);
        ranked.min().map(|(_, at)| at).or_else(|| lone().filter(|at| is_in_form(self.control(*at))))
    }

    /// "The second text box", "the dropdown", "the field labelled Van".
    fn by_kind(&self, words: &[Word], toggles: bool) -> Option<usize> {
        let (nth, sort, name) = narrowed(words);
        let (sort, is_box) = (sort?, toggles && words.iter().any(|own| own.folded == "box"));
        let said = fold(&name.iter().map(|word| word.raw).join(" "));
        let (wanted, meaning) = (content(&said), Meaning::of(&said));
        let suits = |at: &usize| self.suits(*at, toggles) && (is_sort(self.control(*at), sort) || is_box);
        let named = |at: usize| self.worth(at, &said, &wanted, &meaning).filter(|_| !wanted.is_empty());
        let worth = |at: usize| if name.is_empty() { Some(1.0) } else { named(at) };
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
        let said = fold(&name.iter().map(|word| word.raw).join(" "));
        let controls = self.fields.iter().flat_map(|field| field.controls.iter().copied());
        let all: Vec<&Control> =
            controls.filter(|own| is_sort(own, sort) && (name.is_empty() || fold(&own.label) == said)).collect();
        nth.map_or(all.first().copied().filter(|_| all.len() == 1), |nth| nth_of(&all, nth))
    }

    fn worth(&self, at: usize, said: &str, wanted: &[String], meaning: &Meaning) -> Option<f32> {
        let (field, label, control) = (&self.fields[at], &self.labels[at], self.control(at));
        let inside = wanted.iter().filter(|word| has_kin(label, word)).count();
        let around = || [content(&control.group), content(&control.section)].concat();
        let is_concept = meaning.rest.is_empty() && !meaning.generic && meaning.concepts.len() == 1;
        if inside > 0 && wanted.iter().all(|word| has_kin(label, word) || has_kin(&around(), word)) {
            let own = label.iter().filter(|word| has_kin(wanted, word) || !has_kind(self.nouns, word)).count();
            let is_verbatim = has_phrase(&fold(field.title()), said);
            let share = if inside >= own { key::LABEL } else { key::PART + key::SHARE * inside as f32 / own as f32 };
            Some(share + key::VERBATIM * f32::from(is_verbatim) + key::GUESSED * f32::from(control.guessed))
        } else if is_concept && field.concept() == meaning.concepts.first().copied() {
            Some(key::CONCEPT)
        } else if content(&fold_identifier(&control.name)) == wanted {
            Some(key::IDENTIFIER)
        } else {
            (wanted.iter().all(|word| TEXT.has(word)) && self.text_area() == Some(at)).then_some(key::TEXT)
        }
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
        let fields = (0..self.fields.len()).filter(|at| !wanted.is_empty() && suits(at));
        let ranked = fields.filter_map(|at| Some((at, self.worth(at, &said, &wanted, &meaning)?))).collect_vec();
        let Some((field, worth)) = ranked.iter().copied().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Some(Key::new(self.by_kind(words, toggles)?, key::POSITION));
        };
        let rival =
            ranked.iter().find(|(at, own)| self.control(*at).id != self.control(field).id && worth - own < key::TIE);
        let rival =
            rival.map(|(at, _)| Reason::Alike(self.fields[field].title().into(), self.fields[*at].title().into()));
        Some(Key { field, worth, rival })
    }
}
