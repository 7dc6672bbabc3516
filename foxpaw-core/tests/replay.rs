//! Decides again on what Firefox answered. `xtask/scripts/record.ts` writes the recordings, and so does
//! `xtask/e2e/foxpaw/chores.test.ts` when `RECORD` is set. Each holds a goal, then a scene on each line: an action, what
//! came of it, and the page after it.

use std::fmt::Write;

use foxpaw_core::*;
use serde_json::{Value, json};

fn page_of(report: &Value) -> Snapshot {
    Snapshot::assemble(vec![serde_json::from_value(report.clone()).unwrap()]).unwrap()
}

fn state_of(goal: &Value) -> RunState {
    let today = Date::new(2027, 3, 10).unwrap();
    match goal.as_str() {
        Some(text) => RunState::new(text, Goal::parse(text, today, Order::MonthFirst).unwrap(), today),
        None => RunState::of_plan(Plan::from_json(&goal.to_string(), today, Order::MonthFirst).unwrap()),
    }
}

/// Runs `goal` on a recording, or its own goal. It panics if the run strays from the recorded actions.
fn replay(name: &str, goal: Option<&str>) -> RunResult {
    let text =
        std::fs::read_to_string(format!("{}/tests/recordings/{name}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (own, mut scene) = (lines.next().unwrap(), lines.next().unwrap());
    run_task(state_of(&goal.map_or(own, Value::from)), RunOptions::default()).run(|effect| {
        let action = match effect {
            Effect::Read => return Reply::Page(page_of(&scene["report"])),
            Effect::Watch { ms, .. } => {
                return Reply::Observed(serde_json::from_value(json!({ "ms": ms })).unwrap());
            }
            Effect::Go(visit) => json!(visit.url()),
            Effect::Perform(batch) => {
                batch.actions.iter().map(|own| json!([own.node, own.request.op, own.request.value])).collect()
            }
            _ => return Reply::Done,
        };
        scene = lines.next().unwrap_or_default();
        assert_eq!(action, scene["action"], "{name}: {goal:?}");
        let mut observed = scene["activity"].clone();
        (observed["results"], observed["activity"]) =
            (json!(scene["results"].as_array().unwrap_or(&Vec::new())), scene["activity"].clone());
        Reply::Observed(serde_json::from_value(observed).unwrap())
    })
}

#[test]
fn each_recording_ends_as_it_did_in_firefox() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings")).unwrap();
    let mut names: Vec<String> =
        folder.map(|file| file.unwrap().path().file_stem().unwrap().to_string_lossy().into()).collect();
    names.sort();
    let mut told = String::new();
    for name in names {
        let result = replay(&name, None);
        writeln!(told, "{name}: verified {}, {:?}", result.verified, result.delivery).unwrap();
        for check in &result.checks {
            writeln!(told, "  {} {}: {}", if check.ok { '+' } else { '-' }, check.part, check.evidence).unwrap();
        }
        writeln!(told, "  ran {}", json!(result.ran)).unwrap();
        for write in &result.writes {
            writeln!(told, "  wrote {} for {:?}, proven by {:?}", write.action, write.record, write.proof).unwrap();
        }
    }
    insta::assert_snapshot!(told);
}

#[test]
fn other_wordings_take_the_same_steps() {
    let wordings = [
        ("change-a-field", "Please update the daily fee for the Wheelbarrow tool to 15."),
        ("change-a-field", "set the tool 'Wheelbarrow' daily fee to 15"),
        ("change-a-field", "Go to the tool 'Wheelbarrow' and update its daily fee to '15'"),
        ("delete", "Could you remove the tool \"Pipe Wrench\"?"),
        ("delete", "Delete the tool 'Pipe Wrench' from the depot"),
        ("a-new-record", "Create a new tool with the name 'Cement Mixer', daily fee 20, shelf Y-1 and status Lent"),
    ];
    for (name, goal) in wordings {
        assert!(replay(name, Some(goal)).verified, "{goal}");
    }
}
