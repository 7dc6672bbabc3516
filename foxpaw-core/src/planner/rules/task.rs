//! Accounts for the words after a task's verb, as in "book a train". Each chooses an option, or is the page's own word
//! for what it does. One that may name a choice is kept as a setting, which stops the send if nothing fits it.

use super::chore::verb_of;
use super::clause::{Word, after, words_of};
use crate::page::{Control, Role};
use crate::plan::{Kind, Part, Requirement, Verb};
use crate::prelude::*;
use crate::resolve::{Scene, field, setting};

fn objects<'a>(text: &'a str, is_task: bool) -> Vec<Word<'a>> {
    let all = words_of(text);
    let words = after(&all, TASK).filter(|_| is_task).unwrap_or(&all);
    words.iter().filter(|word| !word.is_in(EMPTY) && !word.is_stop()).cloned().collect()
}

pub fn has_object(part: &Part) -> bool {
    part.asked.verb == Some(Verb::Task) && !objects(&part.asked.text, true).is_empty()
}

/// The settings that `text` comes to, and whether all of its words are accounted for. `free` is what no value has taken.
fn settings(scene: Scene, free: &[&Control], verb: &str, text: &str, is_task: bool) -> (Vec<Part>, bool) {
    let (page, words) = (scene.page, objects(text, is_task));
    let buttons = || page.controls.iter().filter(|own| own.role == Role::Button);
    let titles = || page.headings.iter().chain(buttons().map(|own| &own.label));
    let labels = page.controls.iter().filter(|own| own.is_field()).flat_map(|own| [&own.label, &own.section]);
    let known: Vec<String> = titles().chain(labels).flat_map(|own| content(own)).chain(page.topic()).collect();
    let (mut parts, mut free, mut is_whole) = (Vec::new(), free.to_vec(), true);
    for (at, word) in words.iter().enumerate() {
        let asked = Requirement::setting(word.raw, word.raw, None);
        let is_known = word.is_in(TASK_OBJECT) || has_kind(&known, &word.folded);
        let is_choice =
            |own: &Control| own.options.is_some() || own.role == Role::Radio || fold(&own.label) == word.folded;
        if let Some(named) = setting::find(&asked, &free).filter(|own| !is_known || is_choice(own.control)) {
            free.retain(|own| own.id != named.control.id && (own.name.is_empty() || own.name != named.control.name));
            parts.push(asked.into());
            continue;
        }
        // "A table" is only what the form is for, unless that leaves a choice open, or says that it is for something else.
        let is_list = |own: &Control| own.role == Role::Radio || own.role == Role::Combobox && !own.is_typeable();
        let is_open = |own: &field::Field| is_list(own.first()) && own.concept().is_none();
        let names_another = |title: &String| matches!(&content(title)[..], [own, noun] if has_kin(core::slice::from_ref(own), verb) && !TASK_OBJECT.has(noun) && noun != "online");
        let is_last = at + 1 == words.len() && !word.is_marked() && DETERMINER.occur_in(&fold(text));
        let is_noun = is_last && Meaning::of(&word.folded).concepts.is_empty();
        if !is_known && (!is_noun || field::group(&free).iter().any(is_open) || titles().any(names_another)) {
            parts.push(asked.into());
            is_whole = false;
        }
    }
    (parts, is_whole)
}

/// A clause's parts, each with whether it lacks a place. `None` if they stay as they are.
pub fn accounted(scene: Scene, free: &[&Control], parts: &[(&Part, bool)]) -> Option<Vec<Part>> {
    let task = parts.iter().position(|(part, _)| part.asked.verb == Some(Verb::Task))?;
    let (verb, mut all) = (verb_of(&parts[task].0.asked.text), Vec::<Part>::new());
    for (at, (part, is_missing)) in parts.iter().enumerate() {
        let (asked, is_task) = (&part.asked, part.asked.verb == Some(Verb::Task));
        let is_setting = asked.kind == Kind::Setting;
        let is_object = *is_missing && at > task && asked.verb.is_none() && (is_setting || asked.key == "to");
        let text = format!("{}{}", if is_setting && !is_task && at == task + 1 { "the " } else { "" }, asked.text);
        let is_plain = || objects(&asked.text, false).len() > 1 || settings(scene, free, &verb, &asked.text, false).1;
        match (is_task || is_object).then(|| settings(scene, free, &verb, &text, is_task)) {
            Some((own, _)) if is_task => all.extend([(*part).clone()].into_iter().chain(own)),
            Some((own, true)) if !own.is_empty() || is_plain() => {
                all[task].asked.text += &format!(" {}", asked.text);
                all.extend(own);
            }
            _ => all.push((*part).clone()),
        }
    }
    Some(all).filter(|all| !all.iter().map(|own| &own.asked.text).eq(parts.iter().map(|(own, _)| &own.asked.text)))
}
