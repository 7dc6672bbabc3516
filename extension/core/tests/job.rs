//! Jobs against two small sites that keep what they are sent, with a crash at any effect.

use std::collections::BTreeMap;

use extension_core::job::schedule::{Every, When};
use extension_core::job::{Errand, Fate, Job, JobEffect, JobEntry, JobReply, JobReport, JobSetup, Settling, run};
use foxpaw_core::machine::Step;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const SUPPLIER: &str = "https://supplier.test/invoices";
const BOOKS: &str = "https://books.test/bills";

fn job(inner: Value) -> Value {
    let mut body = vec![json!({ "visit": BOOKS })];
    body.extend(inner.as_array().unwrap().iter().cloned());
    let each = json!({ "each": "{{all}}", "as": "row", "key": "Number", "do": body });
    json!({ "job": 1, "name": "Bills", "steps": [{ "visit": SUPPLIER }, { "read": true, "as": "all" }, each] })
}

fn entering(values: Value) -> Value {
    job(json!([{ "create": "bill" }, { "set": values }, { "submit": true }]))
}

#[derive(Default)]
struct World {
    invoices: Vec<[String; 2]>,
    bills: Vec<Value>,
    journal: BTreeMap<String, JobEntry>,
    errands: Vec<Errand>,
    /// The books' first page is no list of bills.
    hides_bills: bool,
    /// How many things may yet happen before the crash.
    fuel: Option<usize>,
}

impl World {
    fn with(cells: &[&str]) -> Self {
        let invoices = cells.iter().enumerate().map(|(at, cell)| [format!("INV-{at}"), cell.to_string()]).collect();
        Self { invoices, ..Self::default() }
    }

    fn burn(&mut self) -> Option<()> {
        self.fuel = match self.fuel {
            Some(left) => Some(left.checked_sub(1)?),
            None => None,
        };
        Some(())
    }

    fn take(&mut self, errand: Errand) -> Option<JobReply> {
        let plan: Value = serde_json::from_str(errand.steps.as_deref().unwrap_or("[]")).unwrap();
        let steps = plan.get("steps").unwrap_or(&plan).as_array().unwrap().clone();
        let mut result =
            json!({ "verified": true, "status": "done", "delivery": "unsent", "checks": [], "url": errand.url });
        let mut reply = JobReply::default();
        for step in &steps {
            if step["read"] == true {
                result["data"] =
                    json!([{ "name": "", "columns": ["Number", "Cell"], "rows": self.invoices, "complete": true }]);
                let pages = (0..self.invoices.len()).filter(|_| step["pages"] == true);
                result["data"][0]["pages"] = pages.map(|at| format!("{SUPPLIER}?page={at}")).collect();
            } else if let Some(is_there) = step["expect"].as_bool() {
                let found = !self.hides_bills && self.bills.iter().any(|own| own["Reference"] == step["in"]);
                result["verified"] = (found == is_there).into();
            } else if step["set"].is_object() {
                self.journal.extend(errand.doubt.clone().map(|own| (own.row.clone(), own)));
                self.burn()?;
                self.bills.push(step["set"].clone());
                self.burn()?;
                (reply.spent, result["delivery"]) = (1, "sent".into());
            }
        }
        self.errands.push(errand);
        Some(JobReply { result: Some(result).filter(|_| !steps.is_empty()), ..reply })
    }

    fn settle(&mut self, job: &Value, settle: Option<Settling>) -> Option<JobReport> {
        let setup = JobSetup {
            today: "2027-03-10".into(),
            key: "k".into(),
            entries: self.journal.values().cloned().collect(),
            settle,
            ..JobSetup::default()
        };
        let mut step = run(Job::from_json(&job.to_string()).unwrap(), setup).unwrap();
        loop {
            let (effect, paused) = match step {
                Step::Done(report) => return Some(report),
                Step::Effect(effect, paused) => (effect, paused),
            };
            self.burn()?;
            step = paused.resume(match effect {
                JobEffect::Run(errand) => self.take(*errand)?,
                JobEffect::Store(entry) => self
                    .journal
                    .insert(entry.row.clone(), entry)
                    .map_or_else(JobReply::default, |_| JobReply::default()),
                _ => JobReply::default(),
            });
        }
    }

    fn run(&mut self, job: &Value) -> JobReport {
        self.fuel = None;
        self.settle(job, None).unwrap()
    }
}

/// What each of these cells is entered as, or why its row fails.
fn entered(cells: &[&str], value: &str) -> Vec<String> {
    let mut world = World::with(cells);
    let report = world.run(&entering(json!({ "Value": value })));
    let mut bills = world.bills.iter().map(|own| own["Value"].as_str().unwrap().to_owned());
    report.rows.into_iter().map(|row| if row.fate == Fate::Done { bills.next().unwrap() } else { row.note }).collect()
}

fn refusal(job: Value) -> String {
    Job::from_json(&job.to_string()).err().unwrap().0
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]

    #[test]
    fn each_record_arrives_once_wherever_runs_crash(crashes in prop::collection::vec(0..24usize, 0..3)) {
        let (mut world, job) = (World::with(&["a", "b", "c", "d"]), entering(json!({ "Reference": "{{row.Number}}" })));
        for fuel in crashes {
            world.fuel = Some(fuel);
            world.settle(&job, None);
        }
        prop_assert!(world.run(&job).verified);
        let mut references: Vec<&str> = world.bills.iter().map(|own| own["Reference"].as_str().unwrap()).collect();
        references.sort_unstable();
        prop_assert_eq!(references, ["INV-0", "INV-1", "INV-2", "INV-3"]);
    }
}

#[test]
fn a_row_in_doubt_stays_so_where_no_list_shows_the_others() {
    let (mut world, job) = (World::with(&["a", "b"]), entering(json!({ "Reference": "{{row.Number}}" })));
    (world.hides_bills, world.fuel) = (true, Some(7));
    assert!(world.settle(&job, None).is_none() && world.bills.len() == 1);
    let report = world.run(&job);
    assert_eq!((report.verified, &*report.summary, world.bills.len()), (false, "Rows: 1 done, 1 in doubt.", 2));
    assert!(world.settle(&job, Some(Settling::Done)).unwrap().verified && world.run(&job).verified);
    assert_eq!(world.bills.len(), 2);
    assert!(!json!(world.journal).to_string().contains("INV"));
}

#[test]
fn rows_with_one_key_are_not_entered() {
    let mut world = World::with(&["a", "b", "c"]);
    world.invoices[2][0] = "INV-0".into();
    assert_eq!(world.run(&entering(json!({ "Value": "{{row.Cell}}" }))).summary, "Rows: 1 done, 2 failed.");
    assert_eq!(world.bills, [json!({ "Value": "b" })]);
}

#[test]
fn a_column_that_is_not_there_stops_the_job_before_any_write() {
    let mut world = World::with(&["a"]);
    let report = world.run(&entering(json!({ "Value": "{{row.Sum}}" })));
    assert_eq!(report.summary, "It stopped: step 3: the rows have no column \"Sum\", but: Number, Cell.");
    assert!(world.bills.is_empty());
}

#[test]
fn dates_and_numbers_are_formatted_and_never_guessed() {
    assert_eq!(
        entered(&["4 June 2027", "2027-11-30 14:05"], "{{row.Cell | dd.mm.yyyy}}"),
        ["04.06.2027", "30.11.2027"]
    );
    assert_eq!(
        entered(&["04/06/2027", "25/06/2027"], "{{row.Cell | mmmm d, yyyy}}"),
        ["June 4, 2027", "June 25, 2027"]
    );
    assert_eq!(
        entered(&["£1,200.50", "(3.00)", "1,200", ""], "{{row.Cell | 0.00}}"),
        ["1200.50", "-3.00", "1200.00", ""]
    );
    assert_eq!(entered(&["1.200 €", "7,5 €"], "{{row.Cell | 0,00}}"), ["1200,00", "7,50"]);
    assert_eq!(
        entered(&["x"], "{{last month | mmm yyyy}}, {{end of last month}}, {{start of this week}}"),
        ["Feb 2027, 2027-02-28, 2027-03-08"]
    );
    for (cell, value, why) in [
        ("04/06/2027", "{{row.Cell}}", "day or the month comes first"),
        ("1,200", "{{row.Cell | number}}", "what the mark"),
        ("June 4", "{{row.Cell | yyyy}}", "is no date with a year"),
        ("3 of 10", "{{row.Cell | 0}}", "is no number"),
    ] {
        assert!(entered(&[cell], value)[0].contains(why), "{cell}");
    }
}

#[test]
fn a_span_in_a_condition_is_all_of_its_days() {
    let mut world = World::default();
    world.run(&json!({ "job": 1, "name": "J", "steps": [{ "visit": SUPPLIER }, { "read": true, "where": { "Date": "{{last quarter}}" } }] }));
    assert_eq!(
        world.errands[1].steps.as_deref(),
        Some(r#"[{"read":true,"where":{"Date":{"atLeast":"2026-10-01","atMost":"2026-12-31"}}}]"#)
    );
}

#[test]
fn a_pages_text_never_names_a_secret_or_a_reference() {
    assert_eq!(entered(&["{{row.Number}} {{today}}"], "{{row.Cell}}"), ["{{row.Number}} {{{{today}}}}"]);
    let mut job = entering(json!({ "Value": "{{row.Cell}}", "Password": "{{key}}" }));
    job["parameters"] = json!([{ "name": "key", "secret": true }]);
    let setup = JobSetup {
        today: "2027-03-10".into(),
        values: [("key".into(), "hunter2".into())].into(),
        ..JobSetup::default()
    };
    let mut world = World::with(&["{{key}}"]);
    let report = run(Job::from_json(&job.to_string()).unwrap(), setup).unwrap().run(|effect| match effect {
        JobEffect::Run(errand) => world.take(*errand).unwrap(),
        _ => JobReply::default(),
    });
    assert_eq!((&*report.rows[0].note, world.bills.len()), ("the value of row.Cell names a secret", 0));
}

#[test]
fn a_bad_job_is_refused_by_its_step() {
    for (step, why) in [
        (json!({ "press": "{{row.Cell}}" }), "step 3.2: {{row.Cell}} comes from a page"),
        (json!({ "go": "/bills/{{row.Number}}" }), "step 3.2: {{row.Number}} comes from a page"),
        (json!({ "visit": "https://a.test/?q={{row.Cell}}" }), "step 3.2: {{row.Cell}} comes from a page"),
        (json!({ "say": "type {{row.Cell}}" }), "step 3.2: {{row.Cell}} comes from a page"),
        (json!({ "set": { "{{row.Cell}}": "x" } }), "step 3.2: {{row.Cell}} comes from a page"),
        (json!({ "set": [{ "field": "{{row.Cell}}", "value": "x" }] }), "step 3.2: {{row.Cell}} comes from a page"),
        (json!({ "set": { "A": "{{bill.Cell}}" } }), "step 3.2: {{bill.Cell}} is no parameter"),
        (json!({ "set": { "A": "{{row}}" } }), "step 3.2: {{row}} needs a column"),
        (json!({ "set": { "A": "{{last month}}" } }), "step 3.2: {{last month}} is many days"),
        (json!({ "set": { "A": "{{row.Cell | upper}}" } }), "step 3.2: \"upper\" is no format"),
        (json!({ "copy": "Total", "as": "row" }), "step 3.2: \"as\" needs a name"),
        (json!({ "jump": "x" }), "step 3.2: "),
    ] {
        let said = refusal(job(json!([step])));
        assert!(said.starts_with(why), "{said}");
    }
    assert!(
        refusal(job(json!([{ "set": { "A": "b" } }, { "copy": "Total", "as": "total" }])))
            .starts_with("step 3.3: it comes between")
    );
    assert!(refusal(json!({ "job": 2 })).contains("of version 2"));
    assert!(
        refusal(json!({ "job": 1, "name": "J", "steps": [{ "submit": true }] })).starts_with("step 1: a \"visit\"")
    );
}

#[test]
fn a_press_is_covered_only_within_the_most_and_with_a_risk_that_a_step_names() {
    let mut world = World::with(&["a", "b"]);
    let mut job = entering(json!({ "Value": "{{row.Cell}}" }));
    job["most"] = 1.into();
    world.run(&job);
    let press = |label: &str| {
        serde_json::from_value(json!({ "label": label, "risk": foxpaw_core::risky(label), "url": BOOKS, "destination": null, "fields": [] })).unwrap()
    };
    let covered = |label| world.errands.iter().map(|own| own.covers(&press(label), 0)).collect::<Vec<_>>();
    assert_eq!((covered("Save"), covered("Delete all")), (vec![false, false, false, true, false], vec![false; 5]));
}

#[test]
fn a_schedule_keeps_to_the_clock_and_to_short_months() {
    let after = |every, day, last| When { every, day, time: "09:30".into() }.after(last).unwrap();
    assert_eq!(after(Every::Month, 1, "2027-01-01T09:30"), "2027-02-01T09:30");
    assert_eq!(after(Every::Month, 31, "2027-01-31T09:31"), "2027-02-28T09:30");
    assert_eq!(after(Every::Weekday, 1, "2027-03-12T10:00"), "2027-03-15T09:30");
    assert_eq!(after(Every::Week, 7, "2027-03-10T00:00"), "2027-03-14T09:30");
    assert_eq!(
        [after(Every::Hour, 1, "2027-03-10T23:45"), after(Every::Day, 1, "2027-03-10T09:29")],
        ["2027-03-11T00:30", "2027-03-10T09:30"]
    );
    assert!(When { every: Every::Month, day: 32, time: "09:30".into() }.sentence().is_err());
}

#[test]
fn a_row_is_looked_for_on_the_page_where_it_was_read() {
    let each = json!({ "each": "{{all}}", "as": "row", "key": "Number", "do": [{ "visit": SUPPLIER }, { "download": "PDF", "in": "{{row.Number}}" }] });
    let mut world = World::with(&["a", "b"]);
    world.run(&json!({ "job": 1, "name": "J", "steps": [{ "visit": SUPPLIER }, { "read": true, "as": "all" }, each] }));
    let Errand { url, steps, .. } = world.errands.pop().unwrap();
    assert_eq!(
        (url.unwrap(), &*steps.unwrap()),
        (format!("{SUPPLIER}?page=1"), r#"{"steps":[{"download":"PDF","in":"INV-1"}],"onPage":true}"#)
    );
}
