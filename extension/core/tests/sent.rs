//! What an agent that has been restarted is told of its earlier writes.

use extension_core::sent::{Ending, SentCalls};
use foxpaw_core::Delivery;

const CALL: &str = r#"["https://bank.test/pay","amount: 42.50"]"#;
const HOUR: f64 = 3_600_000.0;

#[test]
fn a_write_that_was_cut_off_is_stored_without_its_values_and_held_back_for_a_day() {
    let mut calls = SentCalls::open(None, "key").unwrap();
    calls.begin(CALL, 0.0);
    assert_eq!(serde_json::to_string(&calls).unwrap(), include_str!("records/agent-writes-1.json").trim());
    let calls = SentCalls::open(Some(include_str!("records/agent-writes-1.json")), "other").unwrap();
    assert!(calls.objection_to(CALL, HOUR).unwrap().contains("may have gone through 60 min ago"));
    assert_eq!([calls.objection_to(CALL, 24.0 * HOUR), calls.objection_to("another", HOUR)], [None, None]);
    assert!(SentCalls::open(Some(r#"{"version":2,"key":"","calls":{}}"#), "").is_err());
}

#[test]
fn a_call_is_kept_only_while_its_agent_may_not_know_its_fate() {
    let cases = [
        (Delivery::Sent, 500.0, true, [false, false]),
        (Delivery::Sent, 30_000.0, true, [true, false]),
        (Delivery::Sent, 500.0, false, [true, true]),
        (Delivery::Unknown, 500.0, true, [true, true]),
        (Delivery::Rejected, 30_000.0, false, [false, false]),
        (Delivery::Unsent, 30_000.0, false, [false, false]),
    ];
    for (delivery, ms, is_heard, held) in cases {
        let mut calls = SentCalls::open(None, "key").unwrap();
        calls.begin(CALL, 0.0);
        calls.end(CALL, Ending { delivery, ms, is_heard }, 0.0);
        assert_eq!([1000.0, HOUR].map(|now| calls.objection_to(CALL, now).is_some()), held, "{delivery:?} {ms}");
    }
}
