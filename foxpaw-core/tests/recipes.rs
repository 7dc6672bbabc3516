//! A recipe's file, its values, and recording one from what Firefox told of a person's gestures.

use foxpaw_core::{Recipe, Recording};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const FILE: &str = include_str!("records/recipe-1.json");

fn values(house: &str, door: &str) -> Vec<(String, String)> {
    [("house", house), ("door", door), ("code", "Tulip-77")].map(|(name, value)| (name.into(), value.into())).into()
}

#[test]
fn version_1_opens_whole() {
    let recipe = Recipe::from_json(&format!("\u{feff}{}", FILE.replace('\n', "\r\n"))).unwrap();
    let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(parsed(&recipe.to_json()), parsed(FILE));
    assert_eq!((recipe.scope(), recipe.writes()), ("submit", vec!["press \"Save\"".into()]));
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    for (was, now, cause) in [
        ("\"recipe\": 1", "\"recipe\": 3", "of version 3"),
        ("\"recipe\": 1,", "", "it is no recipe"),
        ("]\n}", "", "not JSON"),
        ("rent.test", "{{house}}.test", "no parameter in its host"),
        ("https://", "javascript://", "a whole web address"),
        ("{{door}}", "{{gate}}", "{{gate}} is none of"),
        ("{{door}}", "{{code}}", "may only be a field's value"),
        ("\"name\":\"door\"", "\"name\":\"house\"", "two parameters"),
        ("\"press\"", "\"push\"", "step 2"),
        ("\"name\":\"door\"", "\"name\":7", "\"parameters\" must be a string"),
        ("\"url\"", "\"scope\": \"pay\", \"url\"", "\"scope\" does not belong here"),
    ] {
        let error = Recipe::from_json(&FILE.replace(was, now)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn bad_values_are_refused_by_name() {
    let refusal =
        |values: &[(String, String)]| Recipe::from_json(FILE).unwrap().bind(values).err().unwrap().to_string();
    assert_eq!(refusal(&values("7", "Back")[1..]), "give a value for house");
    assert_eq!(refusal(&values("..", "Back")), "house is no part of an address");
    assert_eq!(refusal(&values("7", " ")), "door may not be empty");
    assert_eq!(refusal(&values("7", "{{code}}")), "the value of door names a secret");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn a_value_stays_a_value(value in r#"[a-z]["\\/?#@{}\[\],: a-z.]{0,20}"#) {
        let bound = Recipe::from_json(FILE).unwrap().bind(&values(&value, &value)).unwrap();
        let steps: Value = serde_json::from_str(&bound.steps).unwrap();
        prop_assert_eq!(&steps[0], &json!({ "in": value, "set": { "Code": "{{code}}" } }));
        let part = bound.url.strip_prefix("https://rent.test/houses/").and_then(|rest| rest.strip_suffix("/doors"));
        prop_assert!(part.is_some_and(|part| !part.contains(['/', '?', '#', '\\'])));
    }
}

fn recording_of(name: &str) -> Recording {
    let lines = std::fs::read_to_string(format!("tests/gestures/{name}.jsonl")).unwrap();
    let mut recording = Recording::default();
    lines.lines().for_each(|line| recording.note(&serde_json::from_str(line).unwrap()));
    recording
}

fn recorded(name: &str) -> Value {
    recording_of(name).recipe().steps.into()
}

#[test]
fn a_search_for_a_record_is_no_step() {
    let steps = json!([{ "open": "Hand Saw XL" }, { "press": "Delete" }, { "press": "Yes, delete it" }, { "expect": "The tool was deleted" }]);
    assert_eq!(recorded("search-and-delete"), steps);
}

#[test]
fn clicks_in_a_picker_are_one_value_and_a_password_is_a_secret() {
    let steps = json!([{ "set": { "Due": "2027-03-03" } }, { "set": { "PIN": "{{pin}}" } }, { "press": "Book" }, { "expect": "Welcome" }]);
    assert_eq!(recorded("date-picker"), steps);
}

#[test]
fn a_frame_is_recorded_like_a_page() {
    let steps = json!([{ "set": { "Name": "Rake" } }, { "set": { "Status": "Lent" } }, { "press": "Save" }, { "expect": "The tool was added" }]);
    assert_eq!(recorded("in-a-frame"), steps);
}

#[test]
fn a_switch_that_is_renamed_is_pressed_and_a_table_that_lays_a_form_out_has_no_records() {
    assert_eq!(recorded("switch-and-table"), json!([{ "press": "Pause" }, { "set": { "Size": "4" } }]));
}

#[test]
fn a_field_with_a_namesake_is_set_together_with_its_form() {
    assert_eq!(recorded("namesakes"), json!([{ "set": { "User": "ivo", "Team": "Red" } }]));
}

#[test]
fn a_row_whose_box_has_no_label_goes_by_its_name() {
    assert_eq!(recorded("opening-row"), json!([{ "open": { "row": "Gazebo" } }]));
}

#[test]
fn a_section_in_a_plain_list_of_links_is_no_record() {
    assert_eq!(recorded("section"), json!([{ "open": "customer" }]));
    assert_eq!(recording_of("section").records(), []);
}

#[test]
fn a_forms_only_button_is_not_kept_by_its_place_among_namesakes() {
    assert_eq!(recorded("two-forms")[1], json!({ "submit": true }));
}
