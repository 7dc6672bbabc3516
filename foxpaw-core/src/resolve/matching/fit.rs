//! How well one field suits one slot, from 0 to about 1.

use crate::page::Role;
use crate::resolve::halves;

use super::field::{Field, Shape};
use super::slot::Slot;
use super::want::wants;
use crate::prelude::*;
use crate::words::Concept::*;

/// Finds the few fields worth scoring, so that the work does not grow as slots times fields.
pub struct Index<'a, 'b> {
    fields: &'a [Field<'b>],
    by_word: HashMap<&'a str, Vec<usize>>,
    by_concept: HashMap<Concept, Vec<usize>>,
    /// Fields that a value may pick by itself: dates and lists of choices.
    special: Vec<usize>,
    has_dates: bool,
    has_one_password: bool,
}

pub fn takes_dates(field: &Field) -> bool {
    let own = field.first();
    field.shape == Shape::DateParts || own.is_date() || matches!(&*own.kind, "datetime-local" | "month")
}

fn lists_choices(field: &Field) -> bool {
    field.shape == Shape::Choice || field.first().options.is_some()
}

/// Other concepts whose field will do, and how well.
fn stand_ins(slot: &Slot, concept: Concept) -> &'static [(Concept, f32)] {
    let others = STAND_INS.iter().find(|(own, _)| *own == concept).map_or(&[][..], |(_, others)| others);
    if concept == Username && is_email(&slot.value) { EMAIL_AS_LOGIN } else { others }
}

impl<'a, 'b> Index<'a, 'b> {
    pub fn of(fields: &'a [Field<'b>]) -> Self {
        let (mut by_word, mut by_concept) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (at, field) in fields.iter().enumerate() {
            field.words.iter().for_each(|word| by_word.entry(word.as_str()).or_default().push(at));
            field.evidence.iter().for_each(|(concept, _)| by_concept.entry(*concept).or_default().push(at));
        }
        let special = (0..fields.len()).filter(|at| takes_dates(&fields[*at]) || lists_choices(&fields[*at])).collect();
        let has_one_password =
            fields.iter().filter(|field| field.first().secret && field.repeats.is_none()).count() == 1;
        Self { fields, by_word, by_concept, special, has_one_password, has_dates: fields.iter().any(takes_dates) }
    }

    /// Each field that fits at least [`FLOOR`].
    pub fn candidates(&self, slot: &Slot) -> Vec<(usize, f32)> {
        let score = |mut near: Vec<usize>| -> Vec<(usize, f32)> {
            near.arrange_by_key(|at| *at);
            near.dedup();
            near.into_iter().map(|at| (at, self.fit(slot, &self.fields[at]))).filter(|(_, fit)| *fit >= FLOOR).collect()
        };
        let mut lists: Vec<&Vec<usize>> =
            slot.key.words.iter().filter_map(|word| self.by_word.get(word.as_str())).collect();
        let concepts =
            slot.key.concepts.iter().flat_map(|c| stand_ins(slot, *c).iter().map(|(other, _)| *other).chain([*c]));
        lists.extend(concepts.filter_map(|concept| self.by_concept.get(&concept)));
        // On a huge page, a word that half the fields share says nothing beside a rare one.
        let rarest = lists.iter().map(|list| list.len()).min().unwrap_or(0);
        let named = score(lists.into_iter().filter(|list| list.len() <= rarest.max(40)).flatten().copied().collect());
        if named.is_empty() { score(self.special.iter().copied().take(60).collect()) } else { named }
    }

    fn fit(&self, slot: &Slot, field: &Field) -> f32 {
        if !self.is_possible(slot, field) || is_contrary(slot, field, self.has_one_password) {
            return 0.0;
        }
        let named = by_concept(slot, field).max(by_words(slot, field));
        if named < FLOOR {
            return by_value(slot, field);
        }
        let own = field.first();
        let has_choice = if lists_choices(field) { Some(wants(slot, field).is_ok()) } else { None };
        let is_short = own.max_length.is_some_and(|most| most < slot.value.chars().count());
        let nudges = [
            (has_choice == Some(true), fit::OFFERS),
            (has_choice == Some(false), fit::LACKS),
            (own.required, fit::REQUIRED),
            (own.disabled || (own.read_only && !own.picker && own.role != Role::Combobox), fit::SHUT),
            (SHIPPING.occur_in(&field.setting), fit::SHIPPING),
            (BILLING.occur_in(&field.setting) && !BILLING.occur_in(&slot.folded), fit::SPARE),
            (SPARE.occur_in(&field.setting) && !SPARE.occur_in(&slot.folded), fit::SPARE),
            (own.secret && CURRENT.occur_in(&field.setting) && !CURRENT.occur_in(&slot.folded), fit::CURRENT),
            (is_short && field.shape == Shape::Single, -fit::SHORT),
        ];
        (named + nudges.iter().filter(|(applies, _)| *applies).map(|(_, by)| by).sum::<f32>()).max(FLOOR)
    }

    fn is_possible(&self, slot: &Slot, field: &Field) -> bool {
        let own = field.first();
        let is_masked_kind = slot.key.concepts.iter().any(|c| c.is_sensitive() || *c == OneTimeCode);
        let is_password = slot.key.names(Password) || slot.key.names(Pin);
        let answer = fold(&slot.value);
        match field.shape {
            Shape::Toggle => slot.blank || YES.has(&answer) || NO.has(&answer),
            _ if own.secret => is_password || (is_masked_kind && field.concept() == slot.concept()),
            // A password in a field that does not ask for one would be sent, and shown, as plain text.
            _ if slot.key.names(Password) => {
                field.concept() == Some(Password)
                    && field.label.rest.iter().all(|word| is_mild(word) || AGAIN.has(word))
            }
            _ if own.kind == "email" && !is_email(&slot.value) => slot.key.names(Email) || slot.key.names(Username),
            _ if slot.date.is_some() => {
                takes_dates(field) || !self.has_dates || by_words(slot, field) > fit::NEARLY_EXACT
            }
            _ if !takes_dates(field) || slot.value.is_empty() => true,
            _ => own.kind == "month" || (own.kind != "date" && halves(&slot.value).is_some()),
        }
    }
}

/// "Work phone" for a home phone, or a confirmation for the value itself.
fn is_contrary(slot: &Slot, field: &Field, has_one_password: bool) -> bool {
    // With one password on the page, only what a person can read tells an old one from a new one.
    let label = (has_one_password && field.first().secret).then(|| fold(&field.first().label));
    let setting = label.as_ref().unwrap_or(&field.setting);
    let differs = |sides: &&[Phrases]| {
        let asked = sides.iter().find(|side| side.occur_in(&slot.folded));
        asked.is_some_and(|own| !own.occur_in(setting) && sides.iter().any(|side| side.occur_in(setting)))
    };
    let numbers = |words: &[String]| words.iter().filter(|word| is_number(word)).cloned().collect_vec();
    let is_about_another = |words: &[String]| words.iter().any(|word| THIRD_PARTY.has(word));
    let (asked, offered) = (numbers(&slot.key.rest), numbers(&field.label.rest));
    (!asked.is_empty() && !offered.is_empty() && !asked.iter().all(|number| offered.contains(number)))
        || (!slot.key.rest.is_empty() && CONTRASTS.iter().any(differs))
        || (is_about_another(&field.label.words) && !is_about_another(&slot.key.words))
        || (field.repeats.is_some() && !AGAIN.occur_in(&slot.folded))
}

fn is_in_setting(field: &Field, word: &str) -> bool {
    field.words.iter().any(|own| own == word) || words(&field.setting).any(|own| singular(own) == word)
}

fn share(words: &[String], test: impl Fn(&str) -> bool) -> f32 {
    if words.is_empty() { 0.0 } else { words.iter().filter(|word| test(word)).count() as f32 / words.len() as f32 }
}

fn by_concept(slot: &Slot, field: &Field) -> f32 {
    let strength = |concept: &Concept| {
        let offers = field.label.names(*concept) && field.weight(*concept) >= fit::OFFERED_CLUE;
        let second = if offers { fit::SECOND_CONCEPT } else { 0.0 };
        let own = Some(field.strength(*concept)).filter(|own| *own >= fit::OWN_CONCEPT).unwrap_or(second);
        let other = stand_ins(slot, *concept).iter().find(|(other, _)| field.concept() == Some(*other));
        own.max(other.map_or(0.0, |(other, worth)| worth * field.strength(*other)))
    };
    // Every concept of the key must be there: "company phone" is neither the company nor just any phone.
    let is_met =
        |own: &Concept| strength(own) > 0.0 || field.weight(*own) > 0.0 || Meaning::of(&field.setting).names(*own);
    let best = slot.key.concepts.iter().map(strength).fold(0.0, f32::max);
    let is_again = |word: &str| AGAIN.has(word) && field.repeats.is_some();
    let is_implied = |word: &str| is_in_setting(field, word) || is_mild(word) || is_again(word) || slot.date.is_some();
    if best == 0.0 || !slot.key.concepts.iter().all(is_met) || !slot.key.rest.iter().all(|word| is_implied(word)) {
        return 0.0;
    }
    let same_words = share(&slot.key.words, |word| field.label.words.iter().any(|own| own == word));
    let extra = field.label.rest.iter().filter(|word| !slot.key.words.contains(word)).count().min(3) as f32;
    let around = share(&slot.key.rest, |word| is_in_setting(field, word));
    fit::LEAST + fit::CONCEPT * best + fit::SETTING * around + fit::SAME_WORDS * same_words
        - fit::EXTRA_WORD * extra * best
}

fn by_words(slot: &Slot, field: &Field) -> f32 {
    let (key, label) = (&slot.key.words, &field.label.words);
    let precision = share(label, |word| key.iter().any(|own| own == word));
    let in_own = share(key, |word| field.words.iter().any(|own| own == word));
    if in_own == 0.0 {
        return 0.0;
    }
    let is_exact = precision == 1.0 && share(key, |word| label.iter().any(|own| own == word)) == 1.0;
    // "Email address" holds the word "address", but is about something else.
    let is_about_else = field.concept().is_some_and(|own| !slot.key.concepts.is_empty() && !slot.key.names(own));
    let covered = share(key, |word| is_in_setting(field, word));
    let is_implied = share(key, |word| is_in_setting(field, word) || is_mild(word)) == 1.0;
    match () {
        () if is_exact && !is_about_else => fit::EXACT,
        () if is_exact => fit::EXACT_ELSE,
        () if is_about_else || (slot.key.generic && slot.key.rest.is_empty()) => 0.0,
        () if covered == 1.0 => fit::COVERED + fit::IN_OWN * in_own + fit::PRECISE * precision,
        () if is_implied && precision > 0.0 && !key.iter().all(|word| is_mild(word)) => {
            fit::LEAST + fit::IMPLIED * precision * covered
        }
        () => 0.0,
    }
}

/// With no name to go by: the only kind of field that takes a date, or a list that offers this very value.
fn by_value(slot: &Slot, field: &Field) -> f32 {
    if slot.date.is_some() && takes_dates(field) {
        let is_vague = |word: &String| is_mild(word) || WHEN.has(word) || resolve_date(word, Date::default()).is_some();
        return match (slot.concept(), field.concept()) {
            _ if !slot.key.rest.iter().all(is_vague) && !field.label.words.iter().all(|word| is_mild(word)) => 0.0,
            (None, Some(Start)) => fit::FIRST_DATE,
            (None, Some(Birthday | Expiry)) => 0.0,
            (None, _) | (Some(Start), None) => fit::BY_VALUE,
            _ => 0.0,
        };
    }
    let is_free = field.concept().is_none()
        && (slot.concept().is_none() || field.label.words.len() <= 1 || field.first().label.is_empty());
    let is_telling =
        !slot.blank && !is_number(&slot.value) && !YES.has(&fold(&slot.value)) && !NO.has(&fold(&slot.value));
    if lists_choices(field) && is_free && is_telling && wants(slot, field).is_ok() { fit::BY_VALUE } else { 0.0 }
}
