//! The ways in which the words from one place on may be read: as a value and its field, a box, an option, or nothing.

use core::ops::Range;

use super::keys::{Key, Keys};
use super::{Piece, Setting};
use crate::page::{Control, Role};
use crate::plan::{Kind, Mode, Part, Requirement, Verb};
use crate::planner::rules::clause::{Word, literal, skip, spelled};
use crate::planner::rules::parts::Reader;
use crate::planner::rules::target::position;
use crate::planner::rules::trial::runs_on;
use crate::prelude::*;
use crate::resolve::matching::field::{Field, Shape};
use crate::resolve::matching::polarity::is_inverted;
use crate::resolve::matching::want::option_for;
use crate::resolve::nth_of;
use crate::words::vocabulary::*;
use crate::words::{
    ADJUSTING, APPENDING, CHOICE, CLAUSE, CLEARING, COMMENTING, Concept, ENTER, FIELD_NOUN, FIELDS, KEY_LINK, MARKING,
    NO, OWN_STATE, PUTTING, Phrases, SAYING, STATE, TYPING, VALUE, YES, amount, content, fold, fold_signed, has_kin,
    has_kind, has_phrase, is_email, is_kin, is_number, items, key, reading, says,
};

const LONGEST_KEY: usize = 8;
pub struct Segment<'a> {
    pub end: usize,
    pub score: f32,
    pub piece: Option<Piece<'a>>,
}

pub struct Phrase<'a, 'b> {
    text: &'b str,
    words: &'b [Word<'b>],
    keys: Keys<'a, 'b>,
    setting: &'b Setting<'b>,
    /// Its first word, past any courtesy.
    verb: usize,
}

fn is_list(control: &Control) -> bool {
    control.multiple
        || control.role == Role::Checkbox
        || content(&control.label)
            .last()
            .is_some_and(|word| word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us"))
}

/// Whether a list offers the value. `None` if it shows no options.
fn offers(field: &Field, value: &str) -> Option<bool> {
    let has = |value: &str| match &field.first().options {
        Some(options) => Some(option_for(options, value, &[]).is_some()),
        None => (field.shape == Shape::Choice)
            .then(|| field.controls.iter().any(|own| says(&own.label, value, &[]).is_some())),
    };
    Some(has(value)? || (is_list(field.first()) && items(value).into_iter().all(|item| has(item) == Some(true))))
}

/// "The second option". A list's prompt is none.
fn nth_choice<'a>(field: &Field<'a>, words: &[Word]) -> Option<&'a str> {
    let [place, _] = words.get(..).filter(|own| own.last().is_some_and(|last| last.is_in(CHOICE)))? else {
        return None;
    };
    let options =
        field.first().options.iter().flatten().filter(|own| !own.value.is_empty()).map(|own| own.label.as_str());
    let choices = field.controls.iter().filter(|_| field.shape == Shape::Choice).map(|own| own.label.as_str());
    nth_of(&options.chain(choices).collect::<Vec<_>>(), position(place)?)
}

impl<'a, 'b> Phrase<'a, 'b> {
    pub fn new(text: &'b str, words: &'b [Word<'b>], keys: Keys<'a, 'b>, setting: &'b Setting<'b>) -> Self {
        Self { text, words, keys, setting, verb: words.len() - skip(words, COURTESY).len() }
    }

    fn is(&self, at: usize, phrases: Phrases) -> bool {
        self.words.get(at).is_some_and(|word| word.is_in(phrases))
    }

    fn is_noun(&self, at: usize) -> bool {
        self.words.get(at).is_some_and(|word| !word.folded.is_empty() && has_kind(self.setting.nouns, &word.folded))
    }

    /// A pronoun, or either word of "this issue" on an issue's page.
    fn is_itself(&self, at: usize) -> bool {
        let is_topic =
            || self.words.get(at).is_some_and(|word| !word.quoted && has_kind(self.setting.topic, &word.folded));
        self.is(at, PRONOUN) || (at > 0 && self.is(at - 1, Phrases("this")) && is_topic())
    }

    fn is_idle(&self, at: usize) -> bool {
        let (word, is_placing) = (&self.words[at], self.is(self.verb, ADDING) || self.is(self.verb, ENTER));
        at < self.verb
            || word.is_stop()
            || word.is_colon()
            || word.is_in(EMPTY)
            || word.is_in(GIVING)
            || word.is_in(FIELDS)
            || (at == self.verb && word.is_in(PUTTING))
            || word.is_in(Phrases("which|thats"))
            || self.is_noun(at)
            || self.is_itself(at)
            || (is_placing && (word.is_in(START) || word.is_in(END)))
    }

    fn ends(&self, start: usize, longest: usize) -> Range<usize> {
        start + 1..(start + longest).min(self.words.len()) + 1
    }

    pub fn segments(&self, start: usize) -> Vec<Segment<'a>> {
        let mut all = Vec::new();
        let idle = |end| Segment { end, score: 0.0, piece: None };
        // "Take her off …" and "raise the price to 5" have verbs that only the rest can explain.
        let is_explained = start == self.verb
            && !self.is(start, ACTION)
            && !self.is(start, SWITCH_OFF)
            && !self.is(start, TAKING)
            && !self.words[start].quoted
            && self.is(start + 1, DETERMINER)
            && self.words.iter().any(|word| word.folded == "to")
            && ADJUSTING.has(&self.words[start].folded);
        all.extend((self.is_idle(start) || is_explained).then(|| idle(start + 1)));
        all.extend(self.names_page(start).then(|| Segment { score: reading::UNLIKELY, ..idle(self.words.len()) }));
        self.keyed(start, &mut all);
        self.reversed(start, &mut all);
        self.switches(start, &mut all);
        self.options(start, &mut all);
        self.bare(start, &mut all);
        self.taken_out(start, &mut all);
        all
    }

    /// "… in the website repository", on that repository's own page.
    fn names_page(&self, start: usize) -> bool {
        let rest: Vec<&Word> = self.words[start..].iter().filter(|word| !word.is_in(EMPTY)).collect();
        let is_topic = |word: &&Word| content(word.raw).iter().all(|own| has_kind(self.setting.topic, own));
        let named = rest.iter().take_while(|word| is_topic(word)).count();
        self.is(start, Phrases("in|on|to|for|of"))
            && named > 0
            && rest.len() <= named + 1
            && rest[named..].iter().all(|word| !word.is_marked())
    }

    /// Whether a value with no quotes may take just these words. It takes no "with" or "and" unless it is all of
    /// "set … to …", or reads as a title; else words that were not understood would be written as text.
    fn may_span(&self, span: &Range<usize>, control: &Control, is_told: bool) -> bool {
        let words = &self.words[span.clone()];
        if let [only] = words
            && only.quoted
        {
            return true;
        }
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let is_whole = is_told && span.end == self.words.len();
        let is_joint = |word: &Word| word.is_stop() || word.folded == "and";
        let is_titled = |at: usize| words[..at].iter().any(Word::is_marked) && last.is_marked() && first.is_marked();
        let may_stay = |(at, word): (usize, &Word)| match () {
            () if word.quoted => false,
            () if is_joint(word) => is_titled(at) || is_list(control),
            () if word.is_in(PREPOSITION) => {
                is_whole || (word.is_in(Phrases("of|in|on|at")) && is_titled(at)) || word.is_marked()
            }
            () => true,
        };
        let next = self.words.get(span.end);
        let is_cut_cleanly = next.is_none_or(|next| {
            let is_key = || {
                self.ends(span.end, 3).any(|end| {
                    self.keys.named(&self.words[span.end..end], false).is_some_and(|key| key.worth > reading::WHOLE_KEY)
                })
            };
            is_joint(next)
                || next.is_in(PREPOSITION)
                || (next.is_in(CLAUSE) && !next.is_marked() && !control.is_text_area())
                || (is_key()
                    && (!next.is_marked()
                        || next.raw.chars().all(char::is_uppercase)
                        || !last.raw.starts_with(char::is_uppercase)))
        });
        let is_edge = |word: &Word| is_joint(word) || (word.is_in(EMPTY) && !word.is_marked());
        (control.is_text_area() || !runs_on(words))
            && (is_whole || !is_edge(first))
            && !is_edge(last)
            && is_cut_cleanly
            && words.iter().enumerate().all(may_stay)
    }

    /// The words of `span` as the value of a field, if it can take them, and what that is worth.
    fn value(&self, whole: Range<usize>, span: Range<usize>, key: &Key, is_told: bool) -> Option<Segment<'a>> {
        let (field, words) = (&self.keys.fields[key.field], &self.words[span.clone()]);
        let (control, value) = (field.first(), literal(self.text, words));
        let placed = nth_choice(field, words).filter(|_| offers(field, value) == Some(false));
        let value = placed.unwrap_or(value);
        let mut reader = Reader::new(self.text, self.setting.calendar.today, self.setting.calendar.order);
        let is_dated = control.is_date()
            || field.shape == Shape::DateParts
            || matches!(&*control.kind, "datetime-local" | "month");
        reader.value(words, if is_dated { "date" } else { field.title() }.into(), words);
        let mut asked = reader.parts.pop()?;
        let is_offered = offers(field, value) == Some(true);
        let is_whole_date = asked.date.is_some() && (is_dated || value.contains(|c: char| c.is_ascii_digit()));
        let suits = match &*control.kind {
            _ if is_dated => is_whole_date,
            "number" => amount(value).is_some(),
            "email" => is_email(value) || value.contains("{{"),
            _ => is_offered || is_whole_date || self.may_span(&span, control, is_told),
        };
        suits.then_some(())?;
        if !is_whole_date {
            let value = if control.kind == "number" { value.trim_matches(['$', '€', '£', '%']) } else { value };
            (asked.kind, asked.date, asked.written, asked.value) = (Kind::Value, None, None, Some(value.into()));
        }
        (asked.text, asked.key) = (spelled(self.text, &self.words[whole.clone()]).into(), field.title().into());
        let piece = Piece {
            part: Part { asked, mode: self.mode(control), ..Part::default() },
            control,
            rival: key.rival.clone(),
        };
        Some(Segment {
            end: whole.end,
            score: key.worth + if is_offered { reading::OFFERED } else { 0.0 },
            piece: Some(piece),
        })
    }

    fn mode(&self, control: &Control) -> Mode {
        let says = |phrases| self.words.iter().any(|word| word.is_in(phrases));
        let adds = self.is(self.verb, ADDING) && !self.setting.creates;
        let is_text = self.is(self.verb, APPENDING) && (control.is_text_area() || says(Phrases("to")));
        match () {
            () if adds && says(START) => Mode::Prepend,
            () if adds && (says(END) || is_text || is_list(control)) => Mode::Add,
            () => Mode::Replace,
        }
    }

    /// "price 89.50", "a limit of 5", "assign it to marta".
    fn keyed(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        for end in self.ends(start, LONGEST_KEY) {
            let Some(key) = self.keys.named(&self.words[start..end], false) else { continue };
            let (field, label) = (&self.keys.fields[key.field], fold(self.keys.fields[key.field].title()));
            let last = &self.words[end - 1];
            if last.is_in(EMPTY) && !has_phrase(&label, &last.folded) {
                continue;
            }
            let is_link = |at: &usize| {
                self.is(*at, VALUE_LINK)
                    || (end == self.verb + 1 && self.is_itself(*at))
                    || self.words[*at].is_colon()
                    || self.is(*at, FIELD_NOUN)
                    || (end > self.verb + 1 && self.is(*at, PUTTING))
            };
            let most = (end..self.words.len()).take(4).take_while(is_link).count();
            for from in (end..=end + most).filter(|from| *from < self.words.len()) {
                let (links, is_quoted) = (&self.words[end..from], self.words[from].quoted);
                let has = |phrases| links.iter().any(|word| word.is_in(phrases));
                let is_told = (self.is(self.verb, CHANGE) || self.is(self.verb, PUTTING)) && has(Phrases("to|with"));
                let is_free = field.first().is_typeable()
                    && !field.first().is_date()
                    && !is_quoted
                    && !is_number(&self.words[from].folded);
                // "Reply to Ana" and "the name of Oak Shelf" give no value.
                let is_about = has(Phrases("on|at|the|a|an")) || (self.is(self.verb, CHANGE) && has(Phrases("of")));
                if is_free
                    && ((is_about && !is_told && field.first().role != Role::Combobox)
                        || (start == self.verb && field.first().is_text_area()))
                {
                    continue;
                }
                let values =
                    self.ends(from, usize::MAX - from).filter_map(|to| self.value(start..to, from..to, &key, is_told));
                let gain = reading::WORD * (end - start) as f32 + reading::LINK * links.len() as f32;
                all.extend(values.map(|segment| Segment { score: segment.score + gain, ..segment }));
            }
        }
    }

    /// "the Editors group", "42 in stock", `"gannet" into the second field`.
    fn reversed(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        let first = &self.words[start];
        if (start == self.verb && !self.setting.creates && !first.quoted && !is_number(&first.folded))
            || first.is_in(EMPTY)
        {
            return;
        }
        for to in self.ends(start, 8) {
            let is_link = |at: &usize| self.is(*at, KEY_LINK);
            let links = (to..self.words.len()).take(6).take_while(is_link).count();
            for end in self.ends(to + links, LONGEST_KEY) {
                let Some(key) = self.keys.named(&self.words[to + links..end], false) else { continue };
                let (field, value) = (&self.keys.fields[key.field], literal(self.text, &self.words[start..to]));
                let is_member = links == 0
                    && to == start + 1
                    && start > 1
                    && self.is(start - 2, Phrases("in|to|from"))
                    && is_list(field.first());
                let is_typed = links > 0 && start > 0 && (self.is(start - 1, ENTER) || self.is(start - 1, PUTTING));
                let is_plain = self.words[start..to].iter().all(|word| !word.is_in(PREPOSITION) && !word.is_stop());
                let is_choice = nth_choice(field, &self.words[start..to]).is_some()
                    || offers(field, value).unwrap_or(field.first().role == Role::Combobox && first.is_marked());
                let is_marked = self.words[start..to].iter().all(Word::is_marked)
                    && (links > 0 || first.quoted || is_number(&first.folded) || is_list(field.first()));
                if !self.words[end - 1].is_in(EMPTY)
                    && (is_choice || (is_plain && (is_member || is_typed || is_marked)))
                {
                    // Its key ends it, so the usual test of its end does not apply.
                    let alone =
                        Phrase { words: &self.words[..to], keys: Keys::of(self.keys.fields, self.setting), ..*self };
                    let Some(mut segment) = alone.value(start..to, start..to, &key, false) else { continue };
                    if let Some(piece) = &mut segment.piece {
                        piece.part.asked.text = spelled(self.text, &self.words[start..end]).into();
                        piece.part.mode = self.mode(piece.control);
                    }
                    let gain = reading::WORD * (end - to - links) as f32 + reading::REVERSED;
                    all.push(Segment { end, score: segment.score + gain, ..segment });
                }
            }
        }
    }

    /// "remove her from the Editors group", "clear the description".
    fn taken_out(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        if !self.is(start, TAKING) {
            return;
        }
        let is_idle = |at: &usize| self.is(*at, EMPTY) || self.is(*at, Phrases("from|off|out"));
        let from = start + 1 + (start + 1..self.words.len()).take_while(is_idle).count();
        let mut found = Vec::new();
        if from < self.words.len() {
            self.keyed(from, &mut found);
            self.reversed(from, &mut found);
        }
        found.retain(|segment| {
            segment.piece.as_ref().is_some_and(|piece| piece.control.multiple || piece.control.role == Role::Checkbox)
        });
        found.iter_mut().filter_map(|segment| segment.piece.as_mut()).for_each(|piece| piece.part.mode = Mode::Remove);
        all.append(&mut found);
        for end in self
            .ends(from, LONGEST_KEY)
            .filter(|end| *end == self.words.len() && !self.words[from].is_marked() || self.is(start, CLEARING))
        {
            let Some(Key { field, worth, rival }) =
                self.keys.named(&self.words[from..end], false).filter(|key| key.worth > reading::SURE_KEY)
            else {
                continue;
            };
            let (text, key) =
                (spelled(self.text, &self.words[start..end]).into(), self.keys.fields[field].title().into());
            let asked = Requirement { text, key, kind: Kind::Value, verb: Some(Verb::Blank), ..Requirement::default() };
            all.push(Segment {
                end,
                score: worth,
                piece: Some(Piece { part: asked.into(), control: self.keys.control(field), rival }),
            });
        }
    }

    fn switch(&self, whole: Range<usize>, control: &'a Control, key: Key, is_on: bool, gain: f32) -> Segment<'a> {
        let text = spelled(self.text, &self.words[whole.clone()]).into();
        let asked = Requirement {
            text,
            key: control.label.clone(),
            verb: (!is_on).then_some(Verb::Off),
            ..Requirement::default()
        };
        Segment {
            end: whole.end,
            score: key.worth + gain,
            piece: Some(Piece { part: asked.into(), control, rival: key.rival }),
        }
    }

    /// "private", "switch the lights off", "don't notify her", "inactive".
    fn switches(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        let sign = |at: usize| match () {
            () if self.is(at, SWITCH_OFF) || (at == start && self.is(at, TAKING)) => Some(false),
            () => self.is(at, SWITCH_ON).then_some(true),
        };
        let opens_do_not = self.is(start, Phrases("do")) && self.is(start + 1, Phrases("not"));
        let before = if opens_do_not { Some(false) } else { sign(start) };
        let signed = start + 1 + usize::from(opens_do_not);
        let past_idle = |from: usize| {
            from + (from..self.words.len()).take_while(|at| self.is_idle(*at) && !self.words[*at].is_stop()).count()
        };
        let starts = [(start, None)]
            .into_iter()
            .chain((signed..=past_idle(signed)).filter(|_| before.is_some()).map(|from| (from, before)));
        for (from, before) in starts {
            for end in self.ends(from, LONGEST_KEY).filter(|end| !self.words[end - 1].is_in(EMPTY)) {
                let words = &self.words[from..end];
                let named = self.keys.named(words, true).filter(|_| !(from..end).all(|at| self.is_idle(at)));
                let placed =
                    self.keys.placed(words).map(|own| (own, Key { field: 0, worth: key::POSITION, rival: None }));
                let Some((control, key)) = placed.or(named.map(|key| (self.keys.control(key.field), key))) else {
                    continue;
                };
                let (label, said) = (&control.label, spelled(self.text, words));
                let is_by_kind = !content(label).iter().any(|own| has_kin(&content(said), own))
                    && words.iter().any(|own| position(own).is_some() || own.folded.ends_with("box"));
                let turns = !is_by_kind && is_inverted(label, said);
                // "Comments" is not what "Disable comments" switches on.
                let is_unsaid =
                    |word: &String| (SWITCH_OFF.has(word) || word == "hide") && !has_phrase(&fold(said), word);
                if !turns && !is_by_kind && content(label).first().is_some_and(is_unsaid) {
                    continue;
                }
                let signs = (end..self.words.len()).take(3).take_while(|at| *at == end || self.is_idle(at - 1));
                let after = signs.filter_map(|at| Some((at + 1, sign(at)?))).next().filter(|_| before.is_none());
                for (last, is_on) in [(end, before.unwrap_or(true))].into_iter().chain(after) {
                    let gain = reading::WORD * (end - from) as f32 + reading::LINK * (last - end) as f32;
                    all.push(self.switch(start..last, control, key.clone(), is_on != turns, gain));
                }
            }
        }
        let word = &self.words[start].folded;
        let opposite = if word == "public" {
            Some("private")
        } else {
            ["un", "in", "de", "dis"].iter().find_map(|prefix| word.strip_prefix(prefix)).filter(|rest| rest.len() > 3)
        };
        let is_box = |field: &Field| field.shape == Shape::Toggle;
        let denied = opposite.and_then(|word| {
            self.keys.only(|field| {
                is_box(field) && content(&field.first().label).iter().take(3).any(|own| is_kin(own, word))
            })
        });
        // A record's own switch needs no name: "disable it".
        let is_state = self.is(start, OWN_STATE) && self.words[start + 1..].iter().all(|word| word.is_in(PRONOUN));
        let lone = || {
            self.keys.only(|field| field.first().role == Role::Switch).filter(|_| self.keys.fields.iter().all(is_box))
        };
        let own = is_state
            .then(|| self.keys.only(|field| is_box(field) && ACTIVE.has(&fold(&field.first().label))).or_else(lone))
            .flatten();
        for (field, is_on) in [denied.map(|field| (field, false)), own.zip(sign(start))].into_iter().flatten() {
            all.push(self.switch(
                start..start + 1,
                self.keys.control(field),
                Key { field, worth: reading::BARE, rival: None },
                is_on,
                0.0,
            ));
        }
    }

    /// An option of just one list, named with no key: "mark it as paid", "close it".
    fn options(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        for end in self.ends(start, 5).filter(|end| !(start..*end).all(|at| self.is_idle(at))) {
            let said = literal(self.text, &self.words[start..end]);
            let folded = fold(said);
            let label = |field: &Field| {
                let choices = field.controls.iter().filter(|_| field.shape == Shape::Choice).map(|own| &own.label);
                let mut labels = field.first().options.iter().flatten().map(|option| &option.label).chain(choices);
                let placed = nth_choice(field, &self.words[start..end]);
                labels
                    .find(|label| {
                        // A radio button's label may go on to explain it.
                        let is_explained = field.shape == Shape::Choice
                            && end > start + 1
                            && fold(label).starts_with(&format!("{folded} "));
                        (fold(label) == folded && fold_signed(label) == fold_signed(said))
                            || placed == Some(label)
                            || is_explained
                            || (start == self.verb && end == start + 1 && is_kin(&fold(label), &folded))
                    })
                    .cloned()
            };
            let is_telling = !is_number(&folded) && !YES.has(&folded) && !NO.has(&folded) && !folded.is_empty();
            let Some(field) = self.keys.only(|field| is_telling && label(field).is_some()) else { continue };
            let (own, control) = (&self.keys.fields[field], self.keys.control(field));
            let asked = Requirement {
                text: said.into(),
                key: own.title().into(),
                kind: Kind::Value,
                value: label(own),
                ..Requirement::default()
            };
            let part =
                Part { asked, mode: if control.multiple { Mode::Add } else { Mode::Replace }, ..Part::default() };
            all.push(Segment { end, score: reading::BARE, piece: Some(Piece { part, control, rival: None }) });
        }
    }

    /// Values whose field goes without saying: a name, a text, an email address.
    fn bare(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        let (word, creates) = (&self.words[start], self.setting.creates);
        let mut offer = |from: usize, is_told: bool, gain: f32, field: &dyn Fn(&str) -> Option<usize>| {
            for end in self.ends(from, usize::MAX - from) {
                let key = field(literal(self.text, &self.words[from..end])).map(|field| Key {
                    field,
                    worth: reading::BARE + gain,
                    rival: None,
                });
                all.extend(key.and_then(|key| self.value(start..end, from..end, &key, is_told)));
            }
        };
        let labelled =
            |names: Phrases| self.keys.only(|field| field.first().is_field() && names.has(&fold(field.title())));
        let title = |name: &str| {
            self.keys.title(name).or_else(|| self.keys.only(|field| field.concept() == Some(Concept::Given)))
        };
        let to = (start + 1..self.words.len())
            .take(3)
            .find(|at| !self.is_itself(*at))
            .filter(|at| self.is(*at, Phrases("to|as")) && start == self.verb);
        if word.is_in(NAMING) {
            offer(start + 1, false, reading::NAMED, &title);
        } else if creates
            && start > 0
            && !self.is_idle(start)
            && !word.is_in(PREPOSITION)
            && (self.is_noun(start - 1) || (word.quoted && start > 1 && self.is_noun(start - 2)))
        {
            let is_text = word.quoted && self.setting.nouns.iter().any(|noun| TEXT.has(noun));
            offer(start, false, reading::AFTER_NOUN, &|name| {
                self.keys.text_area().filter(|_| is_text).or_else(|| title(name))
            });
        } else if let Some(to) = to
            && word.folded == "rename"
        {
            offer(to + 1, true, reading::NAMED, &title);
        } else if let Some(to) = to
            && self.is(start + 1, PRONOUN)
            && (word.is_in(CHANGE) || word.is_in(MARKING))
        {
            let lone = || {
                labelled(VALUE)
                    .or_else(|| self.keys.only(|_| !self.setting.has_other_forms))
                    .filter(|_| word.is_in(CHANGE))
            };
            offer(to + 1, true, reading::UNLIKELY, &|_| lone().or_else(|| labelled(STATE)));
        }
        if word.quoted || (word.is_in(SAYING) && self.words.get(start + 1).is_some_and(|next| next.quoted)) {
            let is_written =
                start > 0 && !creates && (self.is(self.verb, GIVING) || self.is(self.verb, TEXT)) || !word.quoted;
            let lone = || self.keys.only(|field| field.first().is_typeable()).filter(|_| self.is(self.verb, ENTER));
            offer(start + usize::from(!word.quoted), false, reading::LONE_TEXT, &|_| {
                self.keys.text_area().or_else(lone).filter(|_| is_written)
            });
        } else if start == self.verb + 1
            && self.is(self.verb, TYPING)
            && start + 1 == self.words.len()
            && !is_email(word.raw)
        {
            offer(start, false, reading::LONE_TEXT, &|_| self.keys.only(|field| field.first().is_typeable()));
        } else if is_email(word.raw) {
            offer(start, false, 0.0, &|_| {
                self.keys.only(|field| field.concept() == Some(Concept::Email) && field.repeats.is_none())
            });
        }
        // "Comment", as a verb, names the text area whatever that is called.
        if start == self.verb && word.is_in(COMMENTING) && self.words.iter().any(|own| own.quoted) {
            all.push(Segment { end: start + 1, score: 0.0, piece: None });
        }
    }
}
