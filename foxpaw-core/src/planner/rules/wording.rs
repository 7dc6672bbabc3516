//! What a clause's words may mean on a page, short of placing them.

use super::chore::RecordReading;
use super::clause::{Word, spelled, words_of};
use super::description::is_here;
use super::{Clause, Wording, chore, description};
use crate::page::{Control, Role, Snapshot};
use crate::plan::{Kind, Verb};
use crate::prelude::*;
use crate::resolve::{Focus, Many, Missing, creation, for_action, is_anothers, ways};

/// Whether it opens with a verb that sending a form fulfils, such as "register".
pub fn names_task(clause: &Clause) -> bool {
    clause.parts.iter().any(|part| part.asked.verb == Some(Verb::Task))
}

/// Whether a clause could be carried out here or on a later page: it has a value, a known verb, or the page's words.
pub fn is_plausible(page: &Snapshot, clause: &Clause) -> bool {
    let (verb, own) = (chore::verb_of(&clause.text), content(&clause.text));
    let fits = |label: &[String]| has_kin(label, &verb) || own.iter().all(|word| has_kin(label, word));
    let labels = page.controls.iter().flat_map(|own| own.options().iter().map(|it| &it.label).chain([&own.label]));
    let is_known = |verbs: &Phrases| verbs.has(&verb) || verbs.opens(&fold(&clause.text));
    clause.wording != Wording::Prose
        || clause.parts.iter().all(|part| part.asked.kind != Kind::Setting || part.asked.verb.is_some())
        || [ACTION, GIVING, PUTTING, TEXT, TURN_ON, TURN_OFF].iter().any(is_known)
        || chore::creation(&clause.text).is_some()
        || labels.into_iter().any(|label| fits(&content(label)))
}

/// Whether "do not …" speaks of something to press, and not of a box to leave off.
pub fn forbids_a_press(page: &Snapshot, clause: &Clause) -> bool {
    let folded = fold(&clause.text);
    let rest: Vec<&str> = folded.split(' ').skip(NOT.opening(&folded).unwrap_or(0)).collect();
    let (verb, pool) = (rest.first().copied().unwrap_or(""), page.all());
    let is_button = |words: &str| for_action(page, &pool, words, &page.topic()).map_or(true, |found| found.is_some());
    let has_fields = page.controls.iter().any(|own| !own.is_pressable() && !own.is_search());
    ACTION.has(verb) || is_button(&rest.join(" ")) || is_button(verb) || !has_fields
}

/// Whether it is about the same record as the clause before it.
pub fn goes_on_with_it(clause: &Clause) -> bool {
    let has_pronoun = words_of(&clause.text).iter().any(|word| word.is_in(PRONOUN));
    clause.wording == Wording::Keyed || has_pronoun || !chore::stands_alone(&clause.text)
}

/// Whether a reading's record is written as a name is, so that it is worth looking for.
pub fn names_record(reading: &RecordReading, is_task: bool) -> bool {
    let words = words_of(&reading.record);
    let is_address = |word: &Word| word.raw.contains('@');
    let is_whole = content(&reading.rest).len() <= 2;
    // "Retire the user tomas" has a verb that only a button can explain.
    let verb = chore::verb_of(&reading.rest);
    let is_own_verb = !is_task && ![GIVING, TURN_ON, TURN_OFF, TAKING].iter().any(|verbs| verbs.has(&verb));
    let is_kind_and_name =
        matches!(&words[..], [the, _, _] if the.folded == "the") && content(&reading.rest).len() == 1;
    let is_marked = words.iter().any(|word| word.is_in(ABOUT) || word.is_marked());
    let is_named =
        is_marked || reading.owns || (is_kind_and_name && is_own_verb) || chore::every(&reading.record).is_some();
    let has_verb =
        words_of(&reading.rest).first().is_some_and(|own| [GIVING, ACTION, TEXT].iter().any(|it| own.is_in(*it)));
    let is_chore = if is_task { is_whole && !words.iter().any(is_address) } else { is_whole || has_verb };
    !reading.trails && is_named && is_chore
}

/// The reading that says "every", with its description. One that fits rows of this page comes first.
pub fn every<'a>(page: &Snapshot, readings: &'a [RecordReading]) -> Option<(&'a RecordReading, String)> {
    let all = || readings.iter().filter_map(|reading| Some((reading, chore::every(&reading.record)?)));
    let is_marked = |text: &str| words_of(text).iter().all(Word::is_marked);
    let is_a_name =
        all().any(|(own, _)| is_marked(&own.record) && description::find(page, &own.record, Many::One).len() == 1);
    let fitting = all().find(|(_, rows)| !description::find(page, rows, Many::All).is_empty());
    fitting.or_else(|| all().next()).filter(|_| !is_a_name)
}

/// The reading that lists several records, where no one record is called all of that.
pub fn several<'a>(page: &Snapshot, readings: &'a [RecordReading]) -> Option<(&'a RecordReading, Vec<String>)> {
    let is_here = |text: &String| is_here(page, text);
    let names = |reading: &'a RecordReading| {
        let (text, words) = (&reading.record, words_of(&reading.record));
        let names = words.split(|word| word.is_stop() || word.folded == "and").filter(|name| !name.is_empty());
        let names: Vec<String> = names.map(|name| spelled(text, name).into()).collect();
        (names.len() > 1 && names.iter().any(is_here) && !is_here(&reading.record)).then_some((reading, names))
    };
    readings.iter().find_map(names)
}

/// Whether a form is for a new record, and not one that holds a record already.
pub fn is_blank_form(page: &Snapshot, field: &Control) -> bool {
    let topic = page.topic();
    field.value.is_empty() && !field.is_search() || NEW_PAGE.iter().any(|verb| has_kin(&topic, verb))
}

/// The words for the field in "change the site title to …", which may be among the site's settings.
pub fn setting_words(clause: &Clause) -> Option<Vec<String>> {
    let verb = chore::verb_of(&clause.text);
    let is_change = CHANGE.has(&verb) || SWITCHING.has(&verb);
    Some(content(&clause.parts.first()?.asked.key)).filter(|words| is_change && !words.is_empty())
}

/// Whether something on this very page may bring the clause's field up.
pub fn may_unfold(page: &Snapshot, clause: &Clause) -> bool {
    let words = clause.parts.iter().flat_map(|part| content(&part.asked.key)).collect();
    !ways(page, &Missing { words, ..Missing::default() }, None).is_empty()
}

/// Whether the words put something into a record that they name: "add Ana to the Editors group".
pub fn adds_to(readings: &[RecordReading]) -> bool {
    readings.iter().any(|reading| fold(&reading.rest).starts_with("add it to"))
}

/// Whether a clause that seems to give `fields` their values names a record instead: its last words are one, or its
/// verb acts on records and no field explains that verb.
pub fn is_about_a_record(page: &Snapshot, clause: &Clause, fields: &[&Control]) -> bool {
    let (verb, readings) = (chore::verb_of(&clause.text), chore::readings(&clause.text));
    let says_verb = |field: &&Control| {
        let labels = field.options().iter().filter(|_| !field.label.is_empty()).map(|option| &option.label);
        has_kin(&content(field.title()), &verb)
            || labels.into_iter().any(|label| matches!(&content(label)[..], [only] if is_kin(only, &verb)))
    };
    let is_switching =
        SWITCH_ON.has(&verb) || SWITCH_OFF.has(&verb) || GIVING.has(&verb) || TEXT.has(&verb) || verb == "rename";
    let is_row_box = |field: &&Control| field.role == Role::Checkbox && is_anothers(page, field);
    let are_lists = fields.iter().all(|field| is_row_box(field) || field.is_search());
    let is_unexplained = ACTION.has(&verb) && !is_switching && !fields.iter().any(says_verb) && are_lists;
    readings.iter().any(|reading| reading.trails && is_here(page, &reading.record))
        || (is_unexplained && !fields.is_empty())
        || (TAKING.has(&verb) && fields.iter().any(is_row_box))
        || (!names_task(clause) && fields.iter().any(|field| field.is_search()) && chore::stands_alone(&clause.text))
}

/// Whether what is left of a chore is about a record inside `outer`, as one of `inner` describes it.
pub fn lies_within(page: &Snapshot, outer: &Focus, rest: &Clause, inner: &[RecordReading]) -> bool {
    let verb = chore::verb_of(&rest.text);
    let may_be_a_value = GIVING.has(&verb) || TAKING.has(&verb) || !chore::stands_alone(&rest.text);
    inner.iter().any(|reading| is_here(page, &reading.record) || (!may_be_a_value && outer.heads(page)))
}

/// The clause without a closing "from the CRM", which names the application and no record in it.
pub fn without_site<'a>(page: &Snapshot, text: &'a str) -> &'a str {
    let words = words_of(text);
    let at = words.iter().rposition(|word| word.is_in(Phrases("from|in|on"))).filter(|at| *at > 1);
    let Some((own, place)) = at.map(|at| (&words[..at], &words[at + 1..])) else { return text };
    let (site, place_words) = (content(page.site_name()), content(spelled(text, place)));
    let is_named = !place_words.is_empty() && place_words.iter().all(|own| APPLICATION.has(own) || site.contains(own));
    let is_site = is_named && place.first().is_some_and(|first| first.is_in(DETERMINER));
    if is_site { spelled(text, own) } else { text }
}

/// Whether values for a new record would go over those of one that exists, in the form that edits it.
pub fn overwrites(page: &Snapshot, fields: &[&Control]) -> bool {
    let makes = |button: &Control| button.submit && (creation::starts(button) || button.says(ENROL));
    let is_filled = |field: &Control| field.is_typeable() && !field.is_search() && !is_blank_form(page, field);
    fields.iter().any(|field| is_filled(field) && !page.form(field).any(makes))
}
