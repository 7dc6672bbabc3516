//! Reviewing a recipe that comes from a verified run.

use extension_core::recipe::{Draft, lost_in};
use serde_json::{Value, json};

fn draft(steps: Option<Value>, ran: Value, typed: Value) -> Draft {
    let run = serde_json::from_value(json!({ "ran": ran, "steps": typed, "writes": [] })).unwrap();
    Draft::of_run("https://shop.test/", steps.map(|own| serde_json::from_value(own).unwrap()), &run)
}

fn priced() -> Draft {
    let steps = json!([{ "set": { "Price": "12" }, "in": "Oak" }, { "set": { "Password": "Tulip-77" } }, { "press": "Save Oakland" }]);
    draft(Some(steps), json!([]), json!([]))
}

#[test]
fn values_vary_as_wholes_and_a_password_is_not_kept() {
    let steps = json!([{ "set": { "Price": "{{price}}" }, "in": "{{name}}" }, { "set": { "Password": "{{password}}" } }, { "press": "Save Oakland" }]);
    let recipe = priced().recipe("Price");
    assert!(!recipe.to_json().contains("Tulip"));
    assert_eq!(json!(recipe.steps), steps);
}

#[test]
fn a_removed_step_takes_its_parameters_along() {
    let mut draft = priced();
    draft.remove(0);
    assert_eq!(json!(draft.recipe("Price").parameters), json!([{ "name": "password", "secret": true }]));
}

#[test]
fn words_are_saved_as_the_steps_that_ran() {
    let second = json!({ "role": "field", "nth": 2 });
    let ran = json!([{ "set": { "Name": "Ana", "Pin": "•••" } }, { "set": [{ "field": second, "value": "K7" }] }, { "submit": true }]);
    let saved = json!([{ "set": { "Name": "{{name}}", "Pin": "{{pin}}" } }, { "set": [{ "field": second, "value": "{{value}}" }] }, { "submit": true }]);
    for given in [None, Some(json!([{ "say": "name: Ana" }]))] {
        assert_eq!(json!(draft(given, ran.clone(), json!([])).recipe("Join").steps), saved);
    }
}

#[test]
fn a_failed_check_leads_to_its_step() {
    let recipe = priced().recipe("Price");
    assert_eq!(lost_in(&recipe, "press \"Save Oakland\""), Some((2, "Save Oakland".into())));
    assert_eq!(lost_in(&recipe, "Price: 14"), Some((0, "Price".into())));
    assert_eq!(lost_in(&recipe, "press \"Save\""), None);
}

#[test]
fn braces_that_a_person_has_typed_are_typed_again() {
    let mut recording = foxpaw_core::Recording::default();
    let lines = std::fs::read_to_string("../../foxpaw-core/tests/gestures/two-forms.jsonl").unwrap();
    lines
        .replace("\"Oil\"", "\"Dear {{user}}\"")
        .lines()
        .for_each(|line| recording.note(&serde_json::from_str(line).unwrap()));
    let mut draft = Draft::recorded(&recording);
    let typed = |draft: &Draft| {
        let recipe = foxpaw_core::Recipe::from_json(&draft.recipe("Note").to_json()).unwrap();
        let examples = recipe.parameters.iter().map(|own| (own.name.clone(), own.example.clone().unwrap()));
        recipe.bind(&examples.collect::<Vec<_>>()).unwrap().steps
    };
    let name = draft.variables.iter().find(|own| own.value == "Dear {{user}}" && own.varies).unwrap().name.clone();
    assert!(typed(&draft).contains("\"Dear {{{{user}}}}\""), "{}", typed(&draft));
    draft.vary(&name, false).unwrap();
    assert!(typed(&draft).contains("\"Dear {{{{user}}}}\""), "{}", typed(&draft));
}
