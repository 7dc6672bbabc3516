//! Any goal is parsed and planned on a form without a panic, and a password in it is never shown.
#![no_main]

use foxpaw_core::{Date, Goal, Order, Reply, RunState, preview};
use serde_json::json;

const FIELDS: [(&str, &str); 8] = [
    ("First name", "text"),
    ("Last name", "text"),
    ("Address", "text"),
    ("City", "text"),
    ("Departure", "date"),
    ("Time", "time"),
    ("Expiry MM/YY", "text"),
    ("Password", "password"),
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let today = Date::new(2027, 3, 10).unwrap();
    let Ok(goal) =
        Goal::parse(text, today, if text.len().is_multiple_of(2) { Order::DayFirst } else { Order::MonthFirst })
    else {
        return;
    };
    let control = |(node, (label, kind)): (usize, (&str, &str))| {
        let format = (kind == "date").then_some("YYYY-MM-DD");
        json!({ "id": format!("0:{node}"), "tag": "input", "label": label, "type": kind, "form": 1, "secret": kind == "password", "dateFormat": format })
    };
    let controls: Vec<_> = FIELDS.into_iter().enumerate().map(control).collect();
    let page = serde_json::from_value(json!({ "url": "https://a.test/", "controls": controls })).unwrap();
    let plan = preview(RunState::new(text, goal, today), page).run(|_| Reply::Done).unwrap();
    assert!(plan.fields.iter().all(|field| field.label != "Password" || field.value.starts_with("•••")));
});
