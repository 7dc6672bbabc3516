//! A sheet whose rows have been sent before, or have stopped halfway.

use extension_core::scope::Press;
use extension_core::sheet::*;
use extension_core::spreadsheet::csv_of;
use serde_json::{Value, json};

const DAY: f64 = 86_400_000.0;

fn change() -> Value {
    json!([{ "set": { "Email": "{{email}}" }, "in": "{{name}}" }, { "press": "Save" }])
}

fn invite() -> Value {
    json!([{ "set": { "Name": "{{name}}", "Email": "{{email}}" } }, { "press": "Add" }, { "press": { "name": "Invite", "row": "{{name}}" } }])
}

/// Opens a sheet of one row on the given day.
fn open(steps: Value, email: &str, day: u8, journal: &[Entry]) -> Batch {
    let parameters = json!([{ "name": "name" }, { "name": "email" }]);
    let recipe =
        json!({ "recipe": 1, "name": "R", "url": "https://club.test/", "parameters": parameters, "steps": steps });
    let terms = Terms { recipe: Some(recipe.to_string()), since: Some(f64::from(day) * DAY), ..Terms::default() };
    let table = Table::read(format!("Name,Email\nAna Ruiz,{email}\n").as_bytes(), &Reading::default()).unwrap();
    let mut batch = Batch::new(table, terms, "key", journal.into()).unwrap();
    batch.begin(0);
    batch
}

fn on(day: u8) -> Moment {
    Moment { at: f64::from(day) * DAY + 1.0, day: format!("2027-03-{day:02}") }
}

fn press(label: &str, changes: Value) -> Press {
    serde_json::from_value(json!({ "label": label, "url": "https://club.test/", "fields": [], "changes": changes }))
        .unwrap()
}

fn sent(batch: &mut Batch, day: u8) -> Entry {
    batch.sending(0, press("Save", json!([])));
    let outcome = json!({ "verified": true, "status": "done", "delivery": "sent", "checks": [], "writes": [] });
    batch.record(0, serde_json::from_value(outcome).unwrap(), on(day)).entry
}

#[test]
fn a_record_is_changed_to_a_value_that_it_has_had_before() {
    let mut journal = Vec::new();
    for (day, was, email) in [(1, "old@x.test", "a@x.test"), (8, "a@x.test", "b@x.test"), (15, "b@x.test", "a@x.test")]
    {
        let mut batch = open(change(), email, day, &journal);
        assert!(batch.task().is_some(), "day {day}");
        assert!(
            batch
                .spare(0, &press("Save", json!([{ "label": "Email", "was": was, "value": email }])), on(day))
                .is_none()
        );
        journal.push(sent(&mut batch, day));
        assert_eq!(batch.tally(), RowCounts { sent: 1, ..RowCounts::default() });
    }
    let mut again = open(change(), "a@x.test", 22, &journal);
    assert!(again.spare(0, &press("Save", json!([])), on(22)).is_some());
    assert_eq!(again.tally(), RowCounts { unchanged: 1, ..RowCounts::default() });
}

#[test]
fn what_makes_something_is_not_sent_again_and_says_when_it_was() {
    let journal = [sent(&mut open(invite(), "a@x.test", 1, &[]), 1)];
    let made = open(invite(), "a@x.test", 8, &journal);
    // A box on a record that is empty each time takes comments, whatever its button is called.
    let mut comment = open(change(), "a@x.test", 8, &journal);
    assert!(comment.spare(0, &press("Save", json!([{ "label": "Email", "was": "", "value": "a" }])), on(8)).is_some());
    for batch in [made, comment] {
        assert_eq!(batch.tally(), RowCounts { earlier: 1, ..RowCounts::default() });
        assert_eq!(batch.troubles(1)[0].reason, "sent on 2027-03-01, not sent again");
        assert!(batch.export().contains(r#""sent before","sent on 2027-03-01, not sent again""#));
    }
}

#[test]
fn a_row_that_is_cut_off_between_two_writes_names_the_first_and_does_not_repeat_it() {
    for resume in [json!({ "goal": 1 }), Value::Null] {
        let mut batch = open(invite(), "a@x.test", 1, &[]);
        batch.sending(0, press("Add", Value::Null));
        let write = json!({ "action": "Add", "url": "https://club.test/", "delivery": "sent" });
        let milestone =
            json!({ "writes": [write], "url": "https://club.test/4", "resume": resume, "isReadBack": true });
        let entry = batch.reach(0, serde_json::from_value(milestone).unwrap()).unwrap();
        let mut next = open(invite(), "a@x.test", 2, &[entry]);
        assert!(next.troubles(1)[0].reason.contains(r#""Add" was made"#));
        next.settle(RowStatus::Doubt, None, false, on(2)).unwrap();
        let from = next.task().map(|task| task.made.unwrap().url);
        assert_eq!(from.as_deref(), (!resume.is_null()).then_some("https://club.test/4"));
    }
}

#[test]
fn what_is_exported_is_read_back_whole_and_typed_as_it_is() {
    let cells = ["-5", "+1 555 0100", "=A1", "@ana", "'=A1", "'tis", "Dear {{name}}"];
    let names = ["-a", "b", "c", "d", "e", "f", "g"];
    let table =
        Table::read(csv_of([names, cells]).as_bytes(), &Reading { header_row: Some(1), ..Reading::default() }).unwrap();
    assert_eq!(table.values().next().unwrap(), cells);
    let goal = Batch::new(table, Terms::default(), "", Vec::new()).unwrap().task().unwrap().goal;
    assert_eq!((&*goal.values[0].0, &*goal.values[6].1), ("-a", "Dear {{{{name}}}}"));
}
