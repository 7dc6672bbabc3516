//! The ways in which the words from one place on may be read: as a value and its field, a box, an option, or nothing.

use super::{Piece, Setting};
use crate::page::{Control, Role};
use crate::plan::{Kind, Mode, Part, Requirement, Verb};
use crate::resolve::{Field, Shape, is_inverted, nth_of, option_for, takes_dates};
use core::ops::Range;

use super::keys::{Key, Keys};
use crate::planner::rules::clause::{Word, literal, skip, spelled};
use crate::planner::rules::parts::Reader;
use crate::planner::rules::target::position;
use crate::planner::rules::trial::runs_on;
use crate::prelude::*;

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

impl<'a> Segment<'a> {
    fn new(end: usize, key: &Key, gain: f32, part: Part, control: &'a Control) -> Self {
        Self { end, score: key.worth + gain, piece: Some(Piece { part, control, rival: key.rival.clone() }) }
    }
}

fn is_list(control: &Control) -> bool {
    let is_plural = |word: &String| word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us");
    control.multiple || control.role == Role::Checkbox || content(&control.label).last().is_some_and(is_plural)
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
    let [place, noun] = words else { return None };
    let options = field.first().options().iter().filter(|own| !own.value.is_empty()).map(|own| own.label.as_str());
    let choices = field.controls.iter().filter(|_| field.shape == Shape::Choice).map(|own| own.label.as_str());
    nth_of(&options.chain(choices).collect_vec(), position(place).filter(|_| noun.is_in(CHOICE))?)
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
        let is_empty = word.is_stop() || word.is_colon() || [EMPTY, GIVING, FIELDS].iter().any(|own| word.is_in(*own));
        let is_verb = at < self.verb || (at == self.verb && word.is_in(PUTTING));
        let is_edge = is_placing && (word.is_in(START) || word.is_in(END));
        is_verb || is_empty || is_edge || word.is_in(Phrases("which|thats")) || self.is_noun(at) || self.is_itself(at)
    }

    fn ends(&self, start: usize, longest: usize) -> Range<usize> {
        start + 1..(start + longest).min(self.words.len()) + 1
    }

    pub fn segments(&self, start: usize) -> Vec<Segment<'a>> {
        let mut all = Vec::new();
        let idle = |end| Segment { end, score: 0.0, piece: None };
        // "Take her off …" and "raise the price to 5" have verbs that only the rest can explain.
        let has_to = self.words.iter().any(|word| word.folded == "to");
        let is_explained = start == self.verb && self.is(start, ADJUSTING) && self.is(start + 1, DETERMINER) && has_to;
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
        let is_whole = rest.len() <= named + 1 && rest[named..].iter().all(|word| !word.is_marked());
        self.is(start, Phrases("in|on|to|for|of")) && named > 0 && is_whole
    }

    /// Whether a value with no quotes may take just these words. It takes no "with" or "and" unless it is all of
    /// "set … to …", or reads as a title; else words that were not understood would be written as text.
    fn may_span(&self, span: &Range<usize>, control: &Control, is_told: bool) -> bool {
        let words = &self.words[span.clone()];
        if matches!(words, [only] if only.quoted) {
            return true;
        }
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let is_whole = is_told && span.end == self.words.len();
        let is_joint = |word: &Word| word.is_stop() || word.folded == "and";
        let is_titled = |at: usize| words[..at].iter().any(Word::is_marked) && last.is_marked() && first.is_marked();
        let may_stay = |(at, word): (usize, &Word)| match () {
            () if word.quoted => false,
            () if is_joint(word) => is_titled(at) || is_list(control),
            () if word.is_in(Phrases("of|in|on|at")) && is_titled(at) => true,
            () => !word.is_in(PREPOSITION) || is_whole || word.is_marked(),
        };
        let key = |end: usize| self.keys.named(&self.words[span.end..end], false);
        let is_key = || self.ends(span.end, 3).filter_map(key).any(|key| key.worth > reading::WHOLE_KEY);
        let is_cut_cleanly = self.words.get(span.end).is_none_or(|next| {
            let opens_clause = next.is_in(CLAUSE) && !next.is_marked() && !control.is_text_area();
            let is_unlike = !next.is_marked()
                || next.raw.chars().all(char::is_uppercase)
                || !last.raw.starts_with(char::is_uppercase);
            is_joint(next) || next.is_in(PREPOSITION) || opens_clause || (is_unlike && is_key())
        });
        let is_edge = |word: &Word| is_joint(word) || (word.is_in(EMPTY) && !word.is_marked());
        let has_ends = (is_whole || !is_edge(first)) && !is_edge(last) && is_cut_cleanly;
        (control.is_text_area() || !runs_on(words)) && has_ends && words.iter().enumerate().all(may_stay)
    }

    /// The words of `span` as the value of a field, if it can take them, and what that is worth.
    fn value(&self, whole: Range<usize>, span: Range<usize>, key: &Key, is_told: bool) -> Option<Segment<'a>> {
        let (field, words) = (&self.keys.fields[key.field], &self.words[span.clone()]);
        let (control, value) = (field.first(), literal(self.text, words));
        let placed = nth_choice(field, words).filter(|_| offers(field, value) == Some(false));
        let value = placed.unwrap_or(value);
        let mut reader = Reader::new(self.text, self.setting.calendar.today, self.setting.calendar.order);
        let is_dated = takes_dates(field);
        reader.value(words, if is_dated { "date" } else { field.title() }.into(), words);
        let mut asked = reader.parts.pop()?;
        let is_offered = offers(field, value) == Some(true);
        let is_whole_date = asked.date.is_some() && (is_dated || has_digit(value));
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
        let part = Part { asked, mode: self.mode(control), ..Part::default() };
        Some(Segment::new(whole.end, key, reading::OFFERED * f32::from(is_offered), part, control))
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
                let is_verbs =
                    (end == self.verb + 1 && self.is_itself(*at)) || (end > self.verb + 1 && self.is(*at, PUTTING));
                self.is(*at, VALUE_LINK) || self.words[*at].is_colon() || self.is(*at, FIELD_NOUN) || is_verbs
            };
            let most = (end..self.words.len()).take(4).take_while(is_link).count();
            for from in (end..=end + most).filter(|from| *from < self.words.len()) {
                let (links, is_quoted) = (&self.words[end..from], self.words[from].quoted);
                let has = |phrases| links.iter().any(|word| word.is_in(phrases));
                let is_told = (self.is(self.verb, CHANGE) || self.is(self.verb, PUTTING)) && has(Phrases("to|with"));
                let (own, is_bare) = (field.first(), !is_quoted && !is_number(&self.words[from].folded));
                // "Reply to Ana" and "the name of Oak Shelf" give no value.
                let is_about = has(Phrases("on|at|the|a|an")) || (self.is(self.verb, CHANGE) && has(Phrases("of")));
                let is_object =
                    (is_about && !is_told && own.role != Role::Combobox) || (start == self.verb && own.is_text_area());
                if own.is_typeable() && !own.is_date() && is_bare && is_object {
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
        let is_verb = start == self.verb && !self.setting.creates && !first.quoted && !is_number(&first.folded);
        if is_verb || first.is_in(EMPTY) {
            return;
        }
        for to in self.ends(start, 8) {
            let is_link = |at: &usize| self.is(*at, KEY_LINK);
            let links = (to..self.words.len()).take(6).take_while(is_link).count();
            for end in self.ends(to + links, LONGEST_KEY) {
                let Some(key) = self.keys.named(&self.words[to + links..end], false) else { continue };
                let (field, value) = (&self.keys.fields[key.field], literal(self.text, &self.words[start..to]));
                let is_placed = start > 1 && self.is(start - 2, Phrases("in|to|from"));
                let is_member = links == 0 && to == start + 1 && is_placed && is_list(field.first());
                let is_typed = links > 0 && start > 0 && (self.is(start - 1, ENTER) || self.is(start - 1, PUTTING));
                let is_plain = self.words[start..to].iter().all(|word| !word.is_in(PREPOSITION) && !word.is_stop());
                let is_choice = nth_choice(field, &self.words[start..to]).is_some()
                    || offers(field, value).unwrap_or(field.first().role == Role::Combobox && first.is_marked());
                let is_marked = self.words[start..to].iter().all(Word::is_marked)
                    && (links > 0 || first.quoted || is_number(&first.folded) || is_list(field.first()));
                let is_value = is_choice || (is_plain && (is_member || is_typed || is_marked));
                if is_value && !self.words[end - 1].is_in(EMPTY) {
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
        let is_list = |piece: &Piece| piece.control.multiple || piece.control.role == Role::Checkbox;
        found.retain(|segment| segment.piece.as_ref().is_some_and(is_list));
        found.iter_mut().filter_map(|segment| segment.piece.as_mut()).for_each(|piece| piece.part.mode = Mode::Remove);
        all.append(&mut found);
        let is_field =
            |end: &usize| *end == self.words.len() && !self.words[from].is_marked() || self.is(start, CLEARING);
        for end in self.ends(from, LONGEST_KEY).filter(is_field) {
            let key = self.keys.named(&self.words[from..end], false).filter(|key| key.worth > reading::SURE_KEY);
            let Some((field, key)) = key.map(|key| (&self.keys.fields[key.field], key)) else { continue };
            let asked =
                Requirement::setting(spelled(self.text, &self.words[start..end]), field.title(), Some(Verb::Blank));
            all.push(Segment::new(end, &key, 0.0, Requirement { kind: Kind::Value, ..asked }.into(), field.first()));
        }
    }

    fn switch(&self, whole: Range<usize>, control: &'a Control, key: &Key, is_on: bool, gain: f32) -> Segment<'a> {
        let (text, verb) = (spelled(self.text, &self.words[whole.clone()]), (!is_on).then_some(Verb::Off));
        Segment::new(whole.end, key, gain, Requirement::setting(text, &control.label, verb).into(), control)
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
        let idle = (signed..self.words.len()).take_while(|at| self.is_idle(*at) && !self.words[*at].is_stop()).count();
        let later = (signed..=signed + idle).filter(|_| before.is_some()).map(|from| (from, before));
        for (from, before) in [(start, None)].into_iter().chain(later) {
            for end in self.ends(from, LONGEST_KEY).filter(|end| !self.words[end - 1].is_in(EMPTY)) {
                let words = &self.words[from..end];
                let named = self.keys.named(words, true).filter(|_| !(from..end).all(|at| self.is_idle(at)));
                let placed = self.keys.placed(words).map(|own| (own, Key::new(0, key::POSITION)));
                let named = named.map(|key| (self.keys.control(key.field), key));
                let Some((control, key)) = placed.or(named) else { continue };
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
                    all.push(self.switch(start..last, control, &key, is_on != turns, gain));
                }
            }
        }
        let word = &self.words[start].folded;
        let bare = ["un", "in", "de", "dis"].iter().find_map(|prefix| word.strip_prefix(prefix));
        let opposite = if word == "public" { Some("private") } else { bare.filter(|rest| rest.len() > 3) };
        let is_box = |field: &Field| field.shape == Shape::Toggle;
        let names = |field: &Field, word| content(&field.first().label).iter().take(3).any(|own| is_kin(own, word));
        let denied = opposite.and_then(|word| self.keys.only(|field| is_box(field) && names(field, word)));
        // A record's own switch needs no name: "disable it".
        let is_state = self.is(start, OWN_STATE) && self.words[start + 1..].iter().all(|word| word.is_in(PRONOUN));
        let lone =
            || self.keys.only(|own| own.first().role == Role::Switch).filter(|_| self.keys.fields.iter().all(is_box));
        let own = is_state.then(|| self.keys.only(|own| is_box(own) && own.first().is_called(ACTIVE)).or_else(lone));
        for (field, is_on) in [denied.zip(Some(false)), own.flatten().zip(sign(start))].into_iter().flatten() {
            let key = Key::new(field, reading::BARE);
            all.push(self.switch(start..start + 1, self.keys.control(field), &key, is_on, 0.0));
        }
    }

    /// An option of just one list, named with no key: "mark it as paid", "close it".
    fn options(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        for end in self.ends(start, 5).filter(|end| !(start..*end).all(|at| self.is_idle(at))) {
            let said = literal(self.text, &self.words[start..end]);
            let folded = fold(said);
            let is_it = |field: &Field, label: &str| {
                // A radio button's label may go on to explain it.
                let is_explained =
                    field.shape == Shape::Choice && end > start + 1 && fold(label).starts_with(&format!("{folded} "));
                let is_verb = start == self.verb && end == start + 1 && is_kin(&fold(label), &folded);
                let is_said = fold(label) == folded && fold_signed(label) == fold_signed(said);
                is_said || is_explained || is_verb || nth_choice(field, &self.words[start..end]) == Some(label)
            };
            let label = |field: &Field| {
                let choices = field.controls.iter().filter(|_| field.shape == Shape::Choice).map(|own| &own.label);
                let options = field.first().options().iter().map(|own| &own.label);
                options.chain(choices).find(|own| is_it(field, own)).cloned()
            };
            let is_telling = !is_number(&folded) && !YES.has(&folded) && !NO.has(&folded) && !folded.is_empty();
            let Some(field) = self.keys.only(|field| is_telling && label(field).is_some()) else { continue };
            let (own, control) = (&self.keys.fields[field], self.keys.control(field));
            let asked =
                Requirement { kind: Kind::Value, value: label(own), ..Requirement::setting(said, own.title(), None) };
            let part =
                Part { asked, mode: if control.multiple { Mode::Add } else { Mode::Replace }, ..Part::default() };
            all.push(Segment::new(end, &Key::new(field, reading::BARE), 0.0, part, control));
        }
    }

    /// Values whose field goes without saying: a name, a text, an email address.
    fn bare(&self, start: usize, all: &mut Vec<Segment<'a>>) {
        let (word, creates) = (&self.words[start], self.setting.creates);
        let mut offer = |from: usize, is_told: bool, gain: f32, field: &dyn Fn(&str) -> Option<usize>| {
            for end in self.ends(from, usize::MAX - from) {
                let key =
                    field(literal(self.text, &self.words[from..end])).map(|own| Key::new(own, reading::BARE + gain));
                all.extend(key.and_then(|key| self.value(start..end, from..end, &key, is_told)));
            }
        };
        let labelled =
            |names: Phrases| self.keys.only(|field| field.first().is_field() && names.has(&fold(field.title())));
        let title =
            |name: &str| self.keys.title(name).or_else(|| self.keys.only(|own| own.concept() == Some(Concept::Given)));
        let to = (start + 1..self.words.len()).take(3).find(|at| !self.is_itself(*at));
        let to = to.filter(|at| self.is(*at, Phrases("to|as")) && start == self.verb);
        let follows_noun = || self.is_noun(start - 1) || (word.quoted && start > 1 && self.is_noun(start - 2));
        let recasts = self.is(start + 1, PRONOUN) && (word.is_in(CHANGE) || word.is_in(MARKING));
        if word.is_in(NAMING) {
            offer(start + 1, false, reading::NAMED, &title);
        } else if creates && start > 0 && !self.is_idle(start) && !word.is_in(PREPOSITION) && follows_noun() {
            let is_text = word.quoted && self.setting.nouns.iter().any(|noun| TEXT.has(noun));
            let area = self.keys.text_area().filter(|_| is_text);
            offer(start, false, reading::AFTER_NOUN, &|name| area.or_else(|| title(name)));
        } else if let Some(to) = to.filter(|_| word.folded == "rename") {
            offer(to + 1, true, reading::NAMED, &title);
        } else if let Some(to) = to.filter(|_| recasts) {
            let lone = || labelled(VALUE).or_else(|| self.keys.only(|_| !self.setting.has_other_forms));
            let field = word.is_in(CHANGE).then(lone).flatten().or_else(|| labelled(STATE));
            offer(to + 1, true, reading::UNLIKELY, &|_| field);
        }
        let is_typed = start == self.verb + 1 && self.is(self.verb, TYPING) && start + 1 == self.words.len();
        if word.quoted || (word.is_in(SAYING) && self.words.get(start + 1).is_some_and(|next| next.quoted)) {
            let is_written =
                start > 0 && !creates && (self.is(self.verb, GIVING) || self.is(self.verb, TEXT)) || !word.quoted;
            let lone = || self.keys.only(|field| field.first().is_typeable()).filter(|_| self.is(self.verb, ENTER));
            let field = self.keys.text_area().or_else(lone).filter(|_| is_written);
            offer(start + usize::from(!word.quoted), false, reading::LONE_TEXT, &|_| field);
        } else if is_email(word.raw) {
            let field = self.keys.only(|field| field.concept() == Some(Concept::Email) && field.repeats.is_none());
            offer(start, false, 0.0, &|_| field);
        } else if is_typed {
            offer(start, false, reading::LONE_TEXT, &|_| self.keys.only(|field| field.first().is_typeable()));
        }
        // "Comment", as a verb, names the text area whatever that is called.
        if start == self.verb && word.is_in(COMMENTING) && self.words.iter().any(|own| own.quoted) {
            all.push(Segment { end: start + 1, score: 0.0, piece: None });
        }
    }
}
