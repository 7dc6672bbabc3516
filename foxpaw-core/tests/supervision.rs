//! A run under a supervisor: the wire's receipts have the last word on what was sent.

use foxpaw_core::*;
use serde_json::{Value, json};

/// Fills a form in and sends it. The page says `answer`, and the supervisor has `receipt` of the press.
fn run(goal: &str, answer: &str, receipt: Value) -> RunResult {
    answered(goal, answer, receipt, json!([]))
}

/// The same, where the page's own hooks have seen these requests.
fn answered(goal: &str, answer: &str, receipt: Value, requests: Value) -> RunResult {
    let (mut note, mut step, mut pressed_at) = (String::new(), 0, None);
    let state = RunState::new(goal, Goal::parse(goal, Date::default(), Order::MonthFirst).unwrap(), Date::default());
    let mut options = RunOptions::default();
    options.supervised = true;
    run_task(state, options).run(|effect| match effect {
        Effect::Read => {
            let form = json!({ "url": "https://a.test/", "text": "A note", "controls": [
                { "id": "0:1", "node": 1, "tag": "input", "label": "Note", "value": note, "form": 1, "guard": "a" },
                { "id": "0:2", "node": 2, "tag": "input", "label": "Card number", "value": "4012888888881881", "guard": "b" },
                { "id": "0:3", "node": 3, "role": "button", "tag": "button", "label": "Send", "submit": true, "form": 1 },
            ] });
            let next = json!({ "url": "https://a.test/done", "text": answer, "headings": [answer] });
            Reply::Page(serde_json::from_value(if pressed_at.is_some() { next } else { form }).unwrap())
        }
        Effect::Attempt(attempt) => {
            step = attempt.step;
            Reply::Approved(true)
        }
        Effect::Perform(batch) => {
            match &batch.actions[0].request {
                ActRequest { op: Op::Click, .. } => pressed_at = Some(step),
                request => note = request.value.clone().unwrap(),
            }
                        let results = json!([{ "ok": true, "submitted": pressed_at.is_some() }]);
            let activity = json!({ "requests": if pressed_at.is_some() { requests.clone() } else { json!([]) } });
            Reply::Observed(serde_json::from_value(json!({ "results": results, "activity": activity })).unwrap())
}
        Effect::Hear { .. } => {
            let mut own = json!({ "method": "POST", "url": "https://a.test/send", "sent": true, "reason": "approved", "step": pressed_at });
            receipt.as_object().unwrap().iter().for_each(|(name, value)| own[name] = value.clone());
            let receipts: Vec<Value> = pressed_at.map(|_| own).into_iter().collect();
            Reply::Heard(serde_json::from_value(json!({ "receipts": receipts, "socket": receipt["socket"] == true })).unwrap())
        }
        _ => Reply::Done,
    })
}

#[test]
fn receipts_decide_delivery_whatever_the_page_says() {
    let cases = [
        (json!({ "status": 200 }), true, Delivery::Sent),
        (json!({ "status": 422 }), false, Delivery::Rejected),
        (json!({ "status": 500 }), false, Delivery::Unknown),
        (json!({ "sent": false, "reason": "denied" }), false, Delivery::Unsent),
        (json!({ "sent": false, "reason": "denied", "socket": true }), false, Delivery::Unknown),
    ];
    for (receipt, verified, delivery) in cases {
        let result = run("note: Hello", "Thank you", receipt.clone());
        assert_eq!((result.verified, result.delivery, result.receipts.len()), (verified, delivery, 1), "{receipt}");
    }
}

#[test]
fn a_good_status_does_not_outweigh_the_sites_refusal() {
    let result = run("note: Hello", "Error: the note is invalid", json!({ "status": 200 }));
    assert_eq!((result.verified, result.delivery), (false, Delivery::Rejected));
}

#[test]
fn a_sign_in_page_or_errors_are_a_refusal_whatever_the_status_and_the_thanks() {
    let errors = |data: Value| json!({ "errors": [{ "message": "No such note" }], "data": data }).to_string();
    let cases = [
        (json!({ "landed": "https://a.test/users/sign_in" }), false, Delivery::Rejected),
        (json!({ "landed": "https://a.test/notes/4" }), true, Delivery::Sent),
        (json!({ "answer": errors(json!({ "add": null })) }), false, Delivery::Rejected),
        (json!({ "answer": r#"{"data":{"add":{"userErrors":[{"message":"No"}]}}}"# }), false, Delivery::Rejected),
        (json!({ "answer": errors(json!({ "add": { "id": 4 } })) }), false, Delivery::Sent),
        (json!({ "answer": r#"{"data":{"add":{"errors":[]}}}"# }), true, Delivery::Sent),
        (json!({ "answer": errors(Value::Null), "body": r#"{"query":"{ notes }"}"# }), true, Delivery::Sent),
    ];
    for (facts, verified, delivery) in cases {
        let mut request = json!({ "url": "https://a.test/send", "status": 200, "failed": false, "body": "mutation" });
        facts.as_object().unwrap().iter().for_each(|(name, value)| request[name] = value.clone());
        let result = answered("note: Hello", "Thank you", json!({ "status": 200 }), json!([request]));
        assert_eq!((result.verified, result.delivery), (verified, delivery), "{facts}");
    }
    let result = run("note: Hello", "Sign in", json!({ "status": 302, "location": "https://id.test/login" }));
    assert_eq!((result.delivery, result.needs), (Delivery::Rejected, Some(Handover::SignIn)));
}

#[test]
fn what_a_snapshot_masks_does_not_come_out_as_evidence() {
    let result = run("note: Hello", "Error: the card 4012888888881881 is invalid", json!({ "status": 200 }));
    let told = serde_json::to_string(&result).unwrap();
    assert!(told.contains("the card") && !told.contains("4012888888881881"), "{told}");
}
