//! What each released format version stored opens whole.

use foxgate_shim::{Decision, Effect, Gate, Reply, Scope, Shelf, Tool};
use serde_json::{Value, json};

#[test]
fn version_1_is_used_and_saved_with_nothing_lost() {
    let (stored, mut saved) = (include_str!("records/version-1.json"), String::new());
    let gate = Gate::builder([("send", Tool::new(Scope::Submit))]).build().unwrap();
    let action = json!({ "tool": "send", "args": { "qty": 2 }, "domain": "a.test", "scope": "submit" });
    let decision = gate.check(action).run(|effect| match effect {
        Effect::Load(shelf) => Reply::Loaded((shelf == Shelf::Ledger).then(|| stored.into())),
        Effect::Save(_, json) => {
            saved = json;
            Reply::Done
        }
        Effect::Now => Reply::Time(1000.0),
        Effect::Random => Reply::Random([1; 16]),
        _ => Reply::Done,
    });
    assert!(matches!(decision, Decision::Ask { request_id, .. } if request_id == "r1"));
    // JavaScript, which stores the record, does not tell 1000 from 1000.0.
    let read = |json: &str| serde_json::from_str::<Value>(&json.replace(".0,", ",")).unwrap();
    assert_eq!(read(&saved), read(stored));
}
