//! What a person is told of a run that has stopped, and what can be undone of one that has not.

use extension_core::history::KeptRun;
use extension_core::recipe::going_on;
use extension_core::stop::{Stop, Stopped};
use serde_json::{Value, json};

fn stop(obstacle: &str, name: &str, others: &[&str], more: Value) -> Stop {
    let mut result = json!({ "status": "blocked", "delivery": "unsent", "checks": [] });
    result["cause"] = json!({ "obstacle": obstacle, "name": name, "others": others, "looked": ["People"] });
    result.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    serde_json::from_value::<Stopped>(result).unwrap().stop()
}

#[test]
fn a_tie_offers_each_candidate_for_words_and_for_steps() {
    let targets =
        json!([{ "row": { "Name": "Sam Orr", "Team": "North" } }, { "row": { "Name": "Sam Orr", "Team": "South" } }]);
    let Stop { sentence, ways, .. } = stop("tie", "Sam Orr", &[], json!({ "targets": targets }));
    assert_eq!((&*sentence, &*ways[1].label), ("“Sam Orr” fits more than one", "Use Sam Orr, South"));
    assert_eq!(ways[1].reword("Remind sam orr").unwrap(), "Remind \"Sam Orr\" whose Team is \"South\"");
    let mut steps = json!([{ "press": "Remind", "in": "Sam Orr" }]);
    ways[0].restep(&mut steps);
    assert_eq!(steps[0]["in"], targets[0]["row"]);
}

#[test]
fn no_way_on_is_offered_once_anything_may_have_been_written() {
    let own = stop("record", "Karla Diaz", &["Carla Diaz"], json!({ "delivery": "unknown" }));
    assert!(own.ways.is_empty() && !own.can_show);
    assert_eq!(stop("record", "Karla Diaz", &["Carla Diaz"], Value::Null).ways[0].label, "Use Carla Diaz");
}

#[test]
fn a_form_that_the_person_has_sent_is_not_sent_again() {
    let steps = [
        json!({ "set": { "Fee": "4" } }),
        json!({ "press": "Save" }),
        json!({ "expect": "saved" }),
        json!({ "press": "Publish" }),
    ];
    let shown = [json!({ "set": { "Tariff": "4" } }), json!({ "press": "Store" })];
    assert_eq!(going_on(&steps, 0, &shown), steps[3..]);
    assert_eq!(going_on(&steps, 0, &shown[..1]), [&shown[..1], &steps[1..]].concat());
}

#[test]
fn version_1_of_the_history_opens_and_a_secret_is_not_undone() {
    let write = |partial| {
        let edit = json!({ "changes": [{ "label": "Fee", "was": "3", "value": "4", "partial": partial }], "form": "https://a.test/1" });
        json!({ "action": "Save", "url": "https://a.test/1", "delivery": "sent", "proof": "record", "edit": edit })
    };
    let stored =
        json!({ "version": 1, "at": 1.0, "title": "Fee", "verified": true, "writes": [write(false), write(true)] });
    let run = KeptRun::read(&stored.to_string()).unwrap();
    assert_eq!(
        run.writes[0].undo().unwrap().steps,
        r#"[{"set":[{"field":"Fee","value":"3","was":"4"}]},{"press":"Save"}]"#
    );
    assert_eq!(run.writes[1].undo().unwrap_err().0, "not all of what “Fee” held was kept");
    assert!(KeptRun::read(r#"{"version":2}"#).is_err());
}
