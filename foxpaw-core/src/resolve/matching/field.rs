//! Fields: the controls that together take one value, and what they ask for.

use crate::page::{Control, Role};
use crate::prelude::*;
use crate::words::Concept::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// One control that holds a value.
    Single,
    /// One checkbox or switch.
    Toggle,
    /// Radio buttons or checkboxes under one question.
    Choice,
    /// Short boxes that share one value.
    Boxes,
    /// A day, a month and a year.
    DateParts,
}

pub struct Field<'a> {
    pub controls: Vec<&'a Control>,
    pub shape: Shape,
    /// What its label says; failing that its placeholder, the text beside it, or its name.
    pub label: Meaning,
    /// The words of its label, placeholder and name.
    pub words: Vec<String>,
    /// Those and the words of its section, folded.
    pub setting: String,
    /// The evidence for each concept. About 1 is one plain statement.
    pub evidence: Vec<(Concept, f32)>,
    /// The earlier field that it asks for again.
    pub repeats: Option<usize>,
    /// The concepts of its controls, for [`Shape::DateParts`].
    pub parts: Vec<Concept>,
}

impl<'a> Field<'a> {
    fn of(controls: Vec<&'a Control>, shape: Shape) -> Self {
        let first = controls[0];
        let own = if shape == Shape::Single || shape == Shape::Toggle { "" } else { &first.group };
        let label = match shape {
            Shape::Choice if own.is_empty() => fold(&first.section),
            Shape::Choice => fold(own),
            _ => fold(&format!("{own} {}", first.label)),
        };
        let (placeholder, hint) = (fold(&first.placeholder), fold(&first.hint));
        let (name, id) = (fold_identifier(&first.name), fold_identifier(&first.dom_id));
        let is_example = is_email(&first.placeholder);
        let own_placeholder = if placeholder == label || is_example { "" } else { &placeholder };
        let sources = [
            // Text that merely stands beside a field may belong to its neighbour.
            (Meaning::of(&label), if first.guessed { clue::GUESSED_LABEL } else { 1.0 }),
            (Meaning::of(own_placeholder), clue::PLACEHOLDER),
            (Meaning::of(&hint), if label.is_empty() || label == placeholder { clue::LONE_HINT } else { clue::HINT }),
            (Meaning::of_identifier(&name), clue::NAME),
            (if id == name { Meaning::default() } else { Meaning::of_identifier(&id) }, clue::ID),
        ];
        // Sites mark any password as new, to keep browsers from filling it.
        let around =
            [&*first.section, &first.group, first.autofill.trim_end_matches("new-password")].map(fold).join(" ");
        let setting = format!("{label} {placeholder} {hint} {name} {id} {around}");
        let label = sources.iter().map(|own| &own.0).find(|own| !own.words.is_empty()).cloned().unwrap_or_default();
        let words = sources.iter().take(4).flat_map(|(meaning, _)| meaning.words.clone()).collect();
        let (evidence, parts) = Default::default();
        let mut field = Self { controls, shape, label, words, setting, evidence, repeats: None, parts };
        for (at, (meaning, weight)) in sources.iter().enumerate() {
            // "Project name" is not a name, and a long sentence that mentions a phone is not a phone field.
            let is_other = |word: &String| meaning.rest.contains(word) && !is_mild(word) && !is_number(word);
            let before = meaning.words.iter().take_while(|word| meaning.rest.contains(word)).last();
            let generality = if at < 3 && before.is_some_and(is_other) { clue::NARROWED } else { clue::GENERAL };
            let length = if meaning.rest.len() > 5 { clue::SENTENCE } else { 1.0 };
            let weight = weight * if meaning.generic { generality } else { 1.0 } * length;
            // An identifier names its form first and its field last; a label names its subject first.
            let concepts: Vec<_> =
                if at < 3 { meaning.concepts.clone() } else { meaning.concepts.iter().rev().copied().collect() };
            for (rank, concept) in concepts.into_iter().enumerate() {
                field.note(concept, weight * if rank == 0 { 1.0 } else { clue::LATER });
            }
        }
        field.note_markup(is_example);
        field
    }

    fn note_markup(&mut self, shows_email: bool) {
        let first = self.first();
        let typed = match &*first.kind {
            _ if first.secret => Some((Password, clue::MASKED)),
            "email" => Some((Email, clue::EMAIL_TYPE)),
            // Sites use it for any field of digits.
            "tel" => Some((Phone, clue::LOOSE_TYPE)),
            "search" => Some((Search, clue::SEARCH_TYPE)),
            "url" => Some((Website, clue::TELLING)),
            "file" => Some((File, clue::TELLING)),
            _ if shows_email => Some((Email, clue::TELLING)),
            _ if first.tag == "textarea" || first.is_text_area() => Some((Message, clue::LOOSE_TYPE)),
            _ => None,
        };
        let options = first.options.as_deref().unwrap_or_default();
        let count = |test: &dyn Fn(&str) -> bool| options.iter().take(40).filter(|option| test(&option.label)).count();
        let listed = match options.len() {
            12 | 13 if count(&|label| month(&fold(label)).is_some()) >= 11 => Some((Month, clue::DATE_OPTIONS)),
            5.. if count(&|label| year_number(label).is_some()) >= 4 => Some((Year, clue::DATE_OPTIONS)),
            31 | 32 if count(&is_number) >= 31 => Some((Day, clue::DATE_OPTIONS)),
            30.. if count(&|label| label.contains('+')) > 20 => Some((DialCode, clue::CERTAIN)),
            30.. if count(&is_country) > 20 => Some((Country, clue::TELLING)),
            _ => None,
        };
        // Sites mark any field `new-password` to keep browsers from filling it.
        let declared = Concept::of_autocomplete(&first.autofill).filter(|concept| *concept != Password || first.secret);
        let declared = declared.map(|concept| (concept, clue::DECLARED));
        for (concept, weight) in [typed, listed, declared].into_iter().flatten() {
            self.note(concept, weight);
        }
    }

    fn note(&mut self, concept: Concept, weight: f32) {
        match self.evidence.iter_mut().find(|(known, _)| *known == concept) {
            Some((_, total)) => *total += weight,
            None => self.evidence.push((concept, weight)),
        }
    }

    fn recast(&mut self, from: Concept, to: Concept) {
        if let Some(at) = self.evidence.iter().position(|(known, _)| *known == from) {
            let (_, weight) = self.evidence.remove(at);
            self.note(to, weight);
        }
    }

    pub fn first(&self) -> &'a Control {
        self.controls[0]
    }

    pub fn title(&self) -> &str {
        let first = self.first();
        if self.controls.len() > 1 && !first.group.is_empty() { &first.group } else { first.title() }
    }

    pub fn weight(&self, concept: Concept) -> f32 {
        self.evidence.iter().find(|(known, _)| *known == concept).map_or(0.0, |(_, weight)| *weight)
    }

    /// What it most likely asks for.
    pub fn concept(&self) -> Option<Concept> {
        let (concept, weight) = self.evidence.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (*weight >= clue::LEAST).then_some(*concept)
    }

    /// From 0 to 1: how far it asks for `concept` rather than for something else.
    pub fn strength(&self, concept: Concept) -> f32 {
        let (own, top) = (self.weight(concept), self.concept().map_or(1.0, |top| self.weight(top)));
        let certainty = clue::BASE_SHARE + clue::CLUE_SHARE * own.min(clue::CERTAIN) / clue::CERTAIN;
        if own < clue::LEAST { 0.0 } else { own / top * certainty }
    }

    fn asks_again(&self) -> bool {
        let Control { label, placeholder, hint, name, .. } = self.first();
        AGAIN.occur_in(&[fold(label), fold(placeholder), fold(hint), fold_identifier(name)].join(" "))
    }
}

fn is_box(control: &Control) -> bool {
    control.is_typeable() && control.max_length.is_some_and(|most| (1..=4).contains(&most))
}

/// How many of the leading controls are boxes for one value: the later ones name nothing else.
fn run_of_boxes(controls: &[&Control]) -> usize {
    let Some(head) = controls.first().filter(|control| is_box(control)) else { return 0 };
    let unnumbered = |control: &Control| fold(&control.label).replace(|c: char| c.is_ascii_digit(), "");
    let concept = |control: &Control| Field::of(vec![control], Shape::Single).concept();
    let kind = |control: &Control| concept(control).map(|own| if own == DialCode { Phone } else { own });
    let goes_on = |next: &&&Control| {
        let is_grouped = !head.group.is_empty() && next.group == head.group;
        let is_alike = next.label.is_empty() || unnumbered(next) == unnumbered(head) || is_grouped;
        is_box(next) && next.form == head.form && kind(next).map_or(is_alike, |own| Some(own) == kind(head))
    };
    1 + controls[1..].iter().take(15).take_while(goes_on).count()
}

/// The list that a two-list chooser moves its choices to: "Chosen groups", right after "Available groups".
pub fn chosen_list<'a>(list: &Control, controls: impl Iterator<Item = &'a Control>) -> Option<&'a Control> {
    let is_chosen =
        |control: &Control| CHOSEN.occur_in(&fold_identifier(&format!("{} {}", control.label, control.dom_id)));
    let mut lists = controls.filter(|c| c.multiple && c.options.is_some()).skip_while(|c| c.id != list.id);
    lists.nth(1).filter(|next| next.form == list.form && is_chosen(next) && !is_chosen(list))
}

pub fn group<'a>(controls: &[&'a Control]) -> Vec<Field<'a>> {
    let is_trap =
        |control: &Control| TRAP.occur_in(&fold(&format!("{} {} {}", control.label, control.hint, control.name)));
    let takes_value = |own: &&Control| own.is_field() || (own.is_toggle() && own.popup_for.is_none());
    let mut usable = controls.iter().copied().filter(takes_value).filter(|own| !is_trap(own)).collect_vec();
    let lists: Vec<&Control> = usable.iter().copied().filter(|c| c.multiple && c.options.is_some()).collect();
    // Of a two-list chooser, the list to choose from is the field.
    let chosen = lists.iter().filter_map(|list| chosen_list(list, lists.iter().copied())).collect_vec();
    usable.retain(|control| chosen.iter().all(|own| own.id != control.id));
    let (mut fields, mut at) = (Vec::new(), 0);
    while let Some(head) = usable.get(at) {
        let is_sibling = |other: &&&Control| {
            let is_named = head.role == Role::Radio && !head.name.is_empty();
            let same_question = if is_named { other.name == head.name } else { other.group == head.group };
            other.role == head.role && other.form == head.form && same_question
        };
        let (count, shape) = match (head.is_field(), head.role) {
            (true, _) if let count @ 2.. = run_of_boxes(&usable[at..]) => (count, Shape::Boxes),
            (true, _) => (1, Shape::Single),
            (_, Role::Checkbox | Role::Switch) if head.group.is_empty() => (1, Shape::Toggle),
            _ => (usable[at..].iter().take_while(is_sibling).count(), Shape::Choice),
        };
        let members = &usable[at..at + count];
        fields.push(Field::of(members.to_vec(), shape));
        if shape == Shape::Choice && head.role != Role::Radio {
            fields.extend(members.iter().map(|member| Field::of(vec![member], Shape::Toggle)));
        }
        at += count;
    }
    join_dates(&mut fields);
    read_neighbours(&mut fields);
    fields
}

fn join_dates(fields: &mut Vec<Field>) {
    let part = |field: &Field| {
        let parts = [Day, Month, Year].into_iter().filter(|own| field.weight(*own) >= clue::LEAST);
        parts.max_by(|a, b| field.weight(*a).total_cmp(&field.weight(*b)))
    };
    let mut at = 0;
    while at + 3 <= fields.len() {
        let parts: Vec<Concept> =
            fields[at..at + 3].iter().map_while(|field| part(field).filter(|_| field.shape == Shape::Single)).collect();
        if [Day, Month, Year].iter().all(|concept| parts.contains(concept)) {
            let controls: Vec<_> = fields.drain(at..at + 3).map(|field| field.first()).collect();
            let mut joined = Field::of(controls, Shape::DateParts);
            let is_birthday = Meaning::of(&joined.setting).names(Birthday) || joined.setting.contains("birth");
            if is_birthday || joined.first().autofill.starts_with("bday") {
                joined.note(Birthday, 1.0);
            }
            joined.evidence.retain(|(concept, _)| !parts.contains(concept));
            fields.insert(at, Field { parts, ..joined });
        }
        at += 1;
    }
}

/// Settles what only the fields around one can tell.
fn read_neighbours(fields: &mut [Field]) {
    for at in 0..fields.len() {
        let (before, rest) = fields.split_at_mut(at);
        let Some((field, after)) = rest.split_first_mut() else { return };
        let form = field.first().form_key();
        let around =
            || before.iter().rev().take(4).chain(after.iter().take(4)).filter(|other| other.first().form_key() == form);
        let is_near =
            |concepts: &[Concept]| around().any(|other| other.concept().is_some_and(|c| concepts.contains(&c)));
        let previous = before.last().filter(|other| other.first().form_key() == form).and_then(Field::concept);
        let (has_given, has_family) = (is_near(&[Given, GivenOrName]), is_near(&[Family, FamilyOrName]));
        field.recast(GivenOrName, if has_family || field.weight(Given) > 0.0 { Given } else { Name });
        field.recast(FamilyOrName, if has_given || field.weight(Family) > 0.0 { Family } else { Name });
        let is_card = |other: &Field| matches!(other.concept(), Some(CardNumber | CardCode | Expiry));
        match (field.concept(), has_given, has_family) {
            (Some(Name), true, false) => field.recast(Name, Family),
            (Some(Name), false, true) => field.recast(Name, Given),
            (Some(Name), ..) if before.last().into_iter().chain(after.first()).any(is_card) => {
                field.recast(Name, CardName)
            }
            _ => {}
        }
        let own = field.first();
        let is_whole_expiry = own.is_typeable() && field.weight(Expiry) > 0.0 && matches!(own.max_length, Some(5..=7));
        if is_whole_expiry {
            [Month, Year, ExpiryMonth, ExpiryYear].into_iter().for_each(|half| field.recast(half, Expiry));
        } else if is_near(&[CardNumber, CardCode, ExpiryMonth]) || field.weight(Expiry) > 0.0 {
            let is_part = field.weight(Month) + field.weight(Year) > 0.0 && !field.label.names(Expiry);
            let is_halved = own.options.is_some() || is_part;
            field.recast(Month, ExpiryMonth);
            field.recast(Year, ExpiryYear);
            field.recast(OneTimeCode, CardCode);
            let is_year = field.weight(ExpiryYear) > field.weight(ExpiryMonth) || previous == Some(ExpiryMonth);
            if is_halved || field.weight(ExpiryMonth) != field.weight(ExpiryYear) && !own.placeholder.contains('/') {
                field.recast(Expiry, if is_year { ExpiryYear } else { ExpiryMonth });
            }
        }
        let is_bare = field.concept().is_none() && own.label.is_empty() && own.hint.is_empty() && own.is_typeable();
        let follows_street = previous == Some(Street) && before.last().is_some_and(|last| last.first().is_typeable());
        if follows_street && (field.concept() == Some(Street) || is_bare) {
            field.recast(Street, Street2);
            field.note(Street2, clue::NEIGHBOUR);
        }
        if field.weight(Street2) >= clue::ID && previous.is_some_and(|c| matches!(c, Street | HouseNumber)) {
            field.recast(Street, Street2);
        }
        // What stands before a lone password is the login's name.
        let precedes_password = after.first().is_some_and(|next| next.first().secret);
        if precedes_password && field.concept().is_none() && own.is_typeable() && previous.is_none() {
            field.note(Username, clue::NEIGHBOUR);
        }
        field.repeats = repeated(field, before, after);
    }
}

fn repeated(field: &Field, before: &[Field], after: &[Field]) -> Option<usize> {
    let own = field.first();
    let is_original = |other: &Field| {
        let is_alike = field.concept().is_some() && other.concept() == field.concept();
        let is_same = if own.secret { other.first().secret } else { is_alike };
        is_same && other.first().is_beside(own) && other.shape == field.shape && field.shape != Shape::Toggle
    };
    let at = (before.len().saturating_sub(3)..before.len()).rev().find(|at| is_original(&before[*at]))?;
    let is_new = |field: &Field| field.concept() == Some(Password) && !CURRENT.occur_in(&field.setting);
    let is_confirmed = after.first().is_some_and(|next| next.first().secret && next.asks_again());
    let is_second_password = own.secret && is_new(field) && is_new(&before[at]) && !is_confirmed;
    (before[at].repeats.is_none() && (field.asks_again() || is_second_password)).then_some(at)
}
