//! What must hold for any plan on any list, whatever the site answers.

use foxpaw_core::*;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const NAMES: [&str; 6] = ["Lot 104", "Lot 1041", "Lot 10", "Ash", "Ash Grove", "Birch"];
const VERBS: [&str; 3] = ["Archive", "Publish", "Delete"];

/// How the site answers a press.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Takes,
    Refuses,
    Fails,
    /// The page had changed, so nothing was pressed.
    Stale,
    /// It is taken, and the browser never says so.
    Lost,
}

type Chore = (&'static str, &'static str);

struct Site {
    rows: Vec<&'static str>,
    answers: Vec<Answer>,
    notice: String,
    /// Each press that has reached it, and its answer.
    presses: Vec<(Chore, Answer)>,
}

impl Site {
    fn page(&self) -> Snapshot {
        let button = |node: usize| json!({ "id": format!("0:{node}"), "node": node, "role": "button", "tag": "button", "label": VERBS[node % 3], "region": node / 3 + 1, "cell": 1 });
        let rows = self.rows.iter().map(|name| json!({ "kind": "row", "parent": 0, "cells": [name, VERBS.join(" ")] }));
        let regions: Vec<Value> =
            [json!({ "kind": "table", "columns": ["Name", "Actions"] })].into_iter().chain(rows).collect();
        let (controls, text): (Vec<Value>, _) =
            ((0..3 * self.rows.len()).map(button).collect(), format!("{}\n{}", self.rows.join("\n"), self.notice));
        serde_json::from_value(json!({ "url": "https://a.test/", "title": "Plots", "text": text, "controls": controls, "regions": regions })).unwrap()
    }

    fn press(&mut self, node: usize) -> Reply {
        let answer = self.answers.pop().unwrap_or(Answer::Takes);
        if answer == Answer::Stale {
            return Reply::performed(vec![ActResult::refused(Refusal::Stale, "it has changed")]);
        }
        let (verb, name) = (VERBS[node % 3], self.rows[node / 3]);
        self.presses.push(((verb, name), answer));
        let (status, notice) = match answer {
            Answer::Refuses => (422, "That is not allowed"),
            Answer::Fails => (500, "Something went wrong"),
            _ => (200, "Saved"),
        };
        if status == 200 && verb == "Delete" {
            self.rows.retain(|own| *own != name);
        }
        if answer == Answer::Lost {
            return Reply::performed(Vec::new());
        }
        self.notice = format!("{}\n{notice}", self.notice);
        let activity = json!({ "requests": [{ "url": "https://a.test/act", "status": status }] });
        let observed = json!({ "results": [{ "ok": true }], "activity": activity, "posts": ["https://a.test/act"] });
        Reply::Observed(serde_json::from_value(observed).unwrap())
    }

    fn run(&mut self, state: RunState) -> RunResult {
        run_task(state, RunOptions::default()).run(|effect| match effect {
            Effect::Read => Reply::Page(self.page()),
            Effect::Perform(batch) if batch.actions[0].request.op == Op::Click => {
                self.press(batch.actions[0].node as usize)
            }
            Effect::Perform(_) => Reply::performed(vec![ActResult::done()]),
            _ => Reply::Done,
        })
    }
}

fn words(text: &str) -> RunState {
    RunState::new(text, Goal::parse(text, Date::default(), Order::MonthFirst).unwrap(), Date::default())
}

fn state_of(chores: &[Chore], as_words: bool) -> RunState {
    if as_words {
        return words(
            &chores.iter().map(|(verb, name)| format!("{verb} \"{name}\"")).collect::<Vec<_>>().join(", then "),
        );
    }
    let steps: Value = chores.iter().map(|(verb, name)| json!({ "press": { "name": verb, "row": name } })).collect();
    RunState::of_plan(Plan::from_json(&steps.to_string(), Date::default(), Order::MonthFirst).unwrap())
}

prop_compose! {
    fn sites()(
        rows in subsequence(NAMES.to_vec(), 2..=6).prop_shuffle(),
        answers in prop::collection::vec(select(vec![Answer::Takes, Answer::Takes, Answer::Refuses, Answer::Fails, Answer::Stale, Answer::Lost]), 0..4),
    ) -> (Vec<&'static str>, Vec<Answer>) {
        (rows, answers)
    }
}

fn chores() -> impl Strategy<Value = Vec<Chore>> {
    prop::collection::vec((select(VERBS.to_vec()), select(NAMES.to_vec())), 1..5)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_write_is_its_steps_once_and_none_follows_a_failure((rows, answers) in sites(), chores in chores(), as_words: bool) {
        let mut site = Site { rows, answers, notice: String::new(), presses: Vec::new() };
        let result = site.run(state_of(&chores, as_words));
        let (made, answers): (Vec<Chore>, Vec<Answer>) = site.presses.into_iter().unzip();
        prop_assert!(chores.starts_with(&made), "{made:?}");
        let failure = answers.iter().position(|answer| matches!(answer, Answer::Refuses | Answer::Fails));
        prop_assert!(failure.is_none_or(|at| at + 1 == answers.len()));
        prop_assert_eq!(result.delivery == Delivery::Unsent, made.is_empty());
        prop_assert_eq!(result.writes.len(), made.len());
        prop_assert!(!result.verified || (made == chores && failure.is_none()));
    }

    #[test]
    fn a_site_that_takes_everything_verifies_what_it_has_records_for((rows, _) in sites(), verb in select(VERBS.to_vec()), name in select(NAMES.to_vec()), as_words: bool) {
        let mut site = Site { rows: rows.clone(), answers: Vec::new(), notice: String::new(), presses: Vec::new() };
        prop_assert_eq!(site.run(state_of(&[(verb, name)], as_words)).verified, rows.contains(&name));
    }

    #[test]
    fn questions_and_prohibitions_write_nothing(
        (rows, answers) in sites(),
        chores in chores(),
        frame in select(vec!["Should I {}?", "Can I {}", "What happens if I {}?", "Do not {}", "Never {}", "{}, then wibble the frob"]),
    ) {
        let (mut site, (verb, name)) = (Site { rows, answers, notice: String::new(), presses: Vec::new() }, chores[0]);
        let result = site.run(words(&frame.replace("{}", &format!("{verb} {name}"))));
        prop_assert_eq!((site.presses, result.delivery), (Vec::new(), Delivery::Unsent));
    }
}

#[test]
fn a_bad_plan_is_refused_by_its_step() {
    let nested =
        (0..MAX_NESTING).fold(json!([{ "press": "Save" }]), |inner, _| json!([{ "each": "Ash", "do": inner }]));
    let faults = [
        (json!([]), "the plan: it needs a list of one or more steps"),
        (json!([{ "open": "A" }, { "open": "A", "press": "B" }]), "step 2: a step is an object with exactly one of"),
        (json!([{ "if": "A", "then": [{ "set": "B" }] }]), "step 1.then.1: \"set\" must be an object"),
        (json!([{ "move": "A" }]), "step 1: \"move\" needs \"to\""),
        (json!([{ "say": "Is it paid?" }]), "step 1: the goal is a question"),
        (json!(vec![json!({ "submit": true }); MAX_STEPS + 1]), "step 501: a plan may have at most 500 steps"),
        (json!([{ "go": "x".repeat(MAX_PLAN_BYTES) }]), "the plan: it is larger than"),
        (nested, "step 1.do.1.do.1.do.1.do.1: steps may lie at most 4 deep"),
    ];
    for (plan, fault) in faults {
        let error = Plan::from_json(&plan.to_string(), Date::default(), Order::MonthFirst).err().unwrap().to_string();
        assert!(error.starts_with(fault), "{error}");
    }
}
