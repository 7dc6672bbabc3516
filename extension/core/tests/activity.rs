//! A loan's record of what was done.

use extension_core::activity::{KEPT_DAYS, LoanRecord, Topic, export};
use serde_json::{Value, json};

fn record(happenings: impl IntoIterator<Item = Value>) -> LoanRecord {
    let mut record = LoanRecord::new("loan-1", "a.test", 0.0, 1000.0);
    happenings.into_iter().for_each(|own| record.note(serde_json::from_value(own).unwrap(), 5.0));
    record
}

fn write(id: &str, status: Option<u16>) -> Value {
    json!({ "kind": "write", "id": id, "method": "POST", "url": "https://a.test/pay;jsessionid=SECRET", "sent": true, "reason": "approved", "status": status, "action": "Save" })
}

fn sample() -> LoanRecord {
    let fenced = json!({ "kind": "fenced", "url": "https://thief.test/SECRET?q=SECRET" });
    record([
        json!({ "kind": "page", "url": "https://a.test/list?token=SECRET", "title": "a.test/list?token=SECRET" }),
        json!({ "kind": "page", "url": "https://a.test/list?token=SECRET", "title": "=Invoices" }),
        write("1", None),
        fenced.clone(),
        write("1", Some(302)),
        fenced,
        json!({ "kind": "download", "url": "https://a.test/bill.pdf?key=SECRET", "bytes": 1200 }),
    ])
}

#[test]
fn lines_are_completed_and_counted_and_hold_no_query() {
    let lines: Vec<String> =
        sample().lines.iter().map(|line| format!("{} × {} | {}", line.count, line.words, line.detail)).collect();
    assert_eq!(
        lines,
        [
            "1 × Opened “=Invoices” | a.test/list",
            "1 × Sent a write after “Save”, as you approved the press; the site answered HTTP 302 | POST a.test/pay",
            "2 × Blocked a request to another host | thief.test",
            "1 × Downloaded a file of 2 kB | a.test/bill.pdf",
        ]
    );
}

#[test]
fn a_flood_of_pages_pushes_no_write_out() {
    let pages = (0..2100).map(|at| json!({ "kind": "page", "url": format!("https://a.test/{at}"), "title": "A" }));
    let record = record([write("1", Some(200))].into_iter().chain(pages));
    assert_eq!((record.lines.len(), record.dropped, record.lines[0].topic), (2000, 101, Topic::Write));
}

#[test]
fn an_export_keeps_an_agents_name_as_text() {
    let mut record = sample();
    record.holder = Some("=cmd()".into());
    assert!(export([&record], |_| "noon".into()).contains("\"noon\",\"a.test\",\"'=cmd()\",\"download\""));
}

#[test]
fn version_1_opens_whole_and_a_later_one_is_refused() {
    let stored = include_str!("records/activity-1.json");
    let record = LoanRecord::open(stored).unwrap();
    assert_eq!(serde_json::to_value(&record).unwrap(), serde_json::from_str::<Value>(stored).unwrap());
    assert!(LoanRecord::open(&stored.replace("\"version\": 1", "\"version\": 2")).is_err());
    let kept = record.ends_at + f64::from(KEPT_DAYS) * 86_400_000.0;
    assert_eq!((record.is_due(kept), record.is_due(kept + 1.0)), (false, true));
}
