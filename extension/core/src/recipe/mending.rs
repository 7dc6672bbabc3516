//! A recipe whose step no longer fits its page.

use foxpaw_core::{Control, Recipe};
use serde_json::Value;

use crate::{Error, refuse};

/// The step that names the control or the field of a check that has failed, and that name.
pub fn lost_in(recipe: &Recipe, part: &str) -> Option<(usize, String)> {
    let name_in = |step: &Value| {
        let (verb, target) =
            ["press", "open", "download"].into_iter().find_map(|verb| Some((verb, step.get(verb)?))).unzip();
        let name = target.and_then(|own| own.as_str().or(own["name"].as_str()));
        let mut keys =
            ["set", "add", "remove"].into_iter().filter_map(|verb| step[verb].as_object()).flat_map(|own| own.keys());
        let is_target = |name: &&str| part.starts_with(&format!("{} \"{name}\"", verb.unwrap_or_default()));
        name.filter(is_target)
            .map(String::from)
            .or_else(|| keys.find(|key| part.starts_with(&format!("{key}:"))).cloned())
    };
    recipe.steps.iter().enumerate().find_map(|(at, step)| Some((at, name_in(step)?)))
}

/// Has the step of a failed check name `control` from now on.
pub fn mend(recipe: &mut Recipe, part: &str, control: &Control) -> Result<(), Error> {
    let Some((at, old)) = lost_in(recipe, part) else { refuse!("no step of the recipe names that control") };
    let label = control.label.trim_end_matches([':', '*', ' ']);
    if label.is_empty() {
        refuse!("that control has no name by which a run could find it");
    }
    for (verb, own) in recipe.steps[at].as_object_mut().into_iter().flatten() {
        match (&**verb, own) {
            ("press" | "open" | "download", own) if own.is_string() => *own = label.into(),
            ("press" | "open" | "download", own) => own["name"] = label.into(),
            ("set" | "add" | "remove", Value::Object(values)) => {
                let value = values.remove(&old);
                values.extend(value.map(|value| (label.into(), value)));
            }
            _ => {}
        }
    }
    Ok(())
}

fn fills(step: &Value) -> bool {
    ["set", "add", "remove"].iter().any(|kind| step.get(kind).is_some())
}

/// Whether a step leaves a form's values waiting.
fn stays(step: &Value) -> bool {
    fills(step) || step.get("expect").is_some()
}

/// Where the steps end that a person has `shown` for `steps[at]`. If they have sent its form too, so has that.
pub fn stands_up_to(steps: &[Value], at: usize, shown: &[Value]) -> usize {
    let has_sent = shown.iter().rfind(|step| !stays(step)).is_some_and(|step| step.get("open").is_none())
        && !shown.last().is_some_and(fills);
    let rest = steps.get(at + 1..).unwrap_or_default();
    let send = rest
        .iter()
        .position(|step| !stays(step))
        .filter(|own| rest[*own].get("submit").or(rest[*own].get("press")).is_some());
    let end = at + 1 + send.filter(|_| has_sent && steps.get(at).is_some_and(fills)).map_or(0, |own| own + 1);
    // What the site said to the person is no longer there to be expected.
    end + steps.iter().skip(end).take_while(|step| has_sent && step.get("expect").is_some()).count()
}

/// The steps that are left of a run which stopped at `steps[at]`, once a person has `shown` that. Values that still wait
/// in their form are set again, so that they are proven with its send.
pub fn going_on(steps: &[Value], at: usize, shown: &[Value]) -> Vec<Value> {
    let (before, rest) =
        (steps.get(..at).unwrap_or(steps), steps.get(stands_up_to(steps, at, shown)..).unwrap_or_default());
    let is_over = |step: &Value| !stays(step);
    let all: Vec<&Value> = before.iter().chain(shown).collect();
    let waiting = all[all.iter().rposition(|step| is_over(step)).map_or(0, |own| own + 1)..].iter().copied();
    waiting.filter(|step| step.get("set").is_some() && !rest.is_empty()).chain(rest).cloned().collect()
}
