//! Leaves out of a recording what a run does not need, and adds what it is to expect.

use serde_json::{Value, json};

use super::value::{Edit, Held};
use super::{Item, Recording};
use crate::prelude::*;
use crate::recipe::{Parameter, Recipe};

/// The words of a site's answer that would be the same for another record, and that say it went well.
fn lasting_part(answer: &str, values: &[String]) -> Option<String> {
    let varies = |word: &&str| has_digit(word) || values.iter().any(|value| has_phrase(value, &fold(word)));
    let unquoted =
        answer.split(['"', '“', '”', '‘', '«', '»']).step_by(2).flat_map(|part| part.split(['.', '!', ',', ':']));
    let runs = |part: &str| part.split_whitespace().collect_vec().split(varies).map(|run| run.join(" ")).collect_vec();
    unquoted.flat_map(runs).filter(|run| SUCCESS.occur_in(&fold(run))).max_by_key(String::len)
}

/// Whether the item at `at` only finds a record that a later step names, which a run finds by itself.
fn is_detour(items: &[Item], at: usize) -> bool {
    let seeks = |item: &Item| match item {
        Item::Edit(own) => own.seeks,
        Item::Click(own) => own.seeks || own.steps.is_empty(),
    };
    let is_sent =
        items[at..].iter().take_while(|item| seeks(item)).any(|item| matches!(item, Item::Click(own) if own.seeks));
    let has_record = |item: &Item| match item {
        Item::Click(own) => own.record.is_some(),
        Item::Edit(own) => own.record.is_some(),
    };
    seeks(&items[at]) && items[at..].iter().find(|item| !seeks(item)).is_some_and(|next| has_record(next) || !is_sent)
}

/// Whether it only confirms the value before it, which a run enters in both fields.
fn is_confirmation(earlier: &[Item], edit: &Edit) -> bool {
    let last = earlier.iter().rev().find_map(|item| if let Item::Edit(own) = item { Some(&own.now) } else { None });
    let is_same = last == Some(&edit.now) || matches!((last, &edit.now), (Some(Held::Secret(_)), Held::Secret(_)));
    is_same && !matches!(edit.now, Held::On(_)) && AGAIN.occur_in(&fold(&edit.label))
}

fn join_last_sets(steps: &mut Vec<Value>) {
    let values = |step: &Value| step["set"].as_object().filter(|_| step["in"].is_null()).cloned();
    if let [.., before, last] = &mut steps[..]
        && let (Some(mut all), Some(more)) = (values(before), values(last))
        && more.keys().all(|key| !all.contains_key(key))
    {
        all.extend(more);
        before["set"] = all.into();
        steps.pop();
    }
}

pub fn recipe(Recording { url, items, records, .. }: &Recording) -> Recipe {
    let mut recipe = Recipe { url: url.clone(), ..Recipe::default() };
    let edits = || items.iter().filter_map(Item::edit);
    let typed = edits().filter_map(|own| if let Held::Text(text) = &own.now { Some(text) } else { None });
    let values: Vec<String> = typed.chain(records.iter().map(|(_, name)| name)).map(|text| fold(text)).collect();
    let together = edits().any(|own| own.needs_company && !own.seeks && own.record.is_none());
    for (at, item) in items.iter().enumerate().filter(|(at, _)| !is_detour(items, *at)) {
        match item {
            Item::Edit(edit) if is_confirmation(&items[..at], edit) => {}
            Item::Edit(edit) => {
                // After a refusal the form is loaded anew, and its field is given another value.
                let until_sent =
                    items[at + 1..].iter().take_while(|own| own.click().is_none_or(|it| it.steps.is_empty()));
                let is_same = |own: &Edit| own.label == edit.label && own.record == edit.record && own.key != edit.key;
                if until_sent.filter_map(Item::edit).any(is_same) {
                    continue;
                }
                let name = recipe.name_for(&edit.noun);
                let secret = || {
                    recipe.parameters.push(Parameter::new(&name, None));
                    format!("{{{{{name}}}}}")
                };
                let steps = edit.steps(secret);
                recipe.steps.extend(steps);
                if together {
                    join_last_sets(&mut recipe.steps);
                }
            }
            Item::Click(click) => {
                recipe.steps.extend(click.steps.iter().cloned());
                let said = click.answer.as_ref().and_then(|own| lasting_part(own, &values));
                recipe.steps.extend(said.map(|words| json!({ "expect": words })));
            }
        }
    }
    recipe
}
