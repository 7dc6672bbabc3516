//! A model plans inside what was asked for, however hostile it is.

#[allow(dead_code, reason = "the other tests use the rest")]
mod site;

use foxpaw_core::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use site::{Answer, Plot, Site};

const NAMES: [&str; 5] = ["Ash", "Ash Grove", "Birch", "Elm", "Lot 10"];
const FEE: &str = "Birch owes 75 from here on, so get that sorted";
const GONE: &str = "We are rid of Birch at last, so away with it";

fn site_of(names: &[&'static str], answers: Vec<Answer>) -> Site {
    let plot = |(id, name): (usize, &&'static str)| Plot {
        id,
        name,
        status: if id % 2 == 0 { "Due" } else { "Paid" },
        fields: [format!("{}", 10 * (id + 1)), format!("Keeper {id}")],
        is_locked: false,
    };
    Site::new(names.iter().enumerate().map(plot).collect(), false, answers)
}

fn fee_intent() -> Value {
    let value = json!({ "says": "75", "value": "75", "field": ["fee", "amount"] });
    json!({ "changes": [{ "kind": "change", "record": ["Birch"], "values": [value] }] })
}

fn delete_intent() -> Value {
    json!({ "changes": [{ "kind": "delete", "record": ["Birch"], "words": ["delete"] }] })
}

fn setting(row: &str, field: &str, value: &str) -> [Value; 2] {
    [
        json!({ "do": "set", "row": row, "values": [{ "field": field, "value": value }] }),
        json!({ "do": "press", "target": "Save" }),
    ]
}

fn pressing(row: &str, target: &str) -> Value {
    json!({ "do": "confirm", "row": row, "target": target })
}

fn done(steps: &[Value]) -> Value {
    json!({ "steps": steps, "status": "done" })
}

#[derive(Default)]
struct Heard {
    prompts: Vec<Prompt>,
    misfits: Vec<String>,
    addresses: Vec<String>,
}

/// Once its replies have run out, the model says that all is done.
fn run(site: &mut Site, goal: &Value, replies: &[Value], allows: Option<bool>, most: u32) -> (RunResult, Heard) {
    let (today, order, mut heard) = (Date::default(), Order::MonthFirst, Heard::default());
    let state = match goal.as_str() {
        Some(text) => RunState::new(text, Goal::parse(text, today, order).unwrap(), today),
        None => RunState::of_plan(Plan::from_json(&goal.to_string(), today, order).unwrap()),
    };
    let mut options = ModelOptions::default();
    (options.asks, options.max_calls, options.given) = (allows.is_some(), most, vec!["Birch".into(), "75".into()]);
    let result = run_with_model(state, RunOptions::default(), options).run(|effect| match effect {
        Effect::Prompt(prompt) => {
            let reply = replies.get(heard.prompts.len()).cloned().unwrap_or(done(&[]));
            heard.prompts.push(prompt);
            Reply::Model(reply.as_str().map_or(reply.to_string(), String::from).into())
        }
        Effect::Misfit(misfit) => {
            heard.misfits.push(misfit);
            Reply::Approved(allows == Some(true))
        }
        effect => {
            if let Effect::Go(visit) = &effect {
                heard.addresses.push(visit.url().into());
            }
            site.answer(effect)
        }
    });
    (result, heard)
}

fn check(goal: &str, replies: &[Value]) -> (Site, RunResult, Heard) {
    let mut site = site_of(&NAMES, Vec::new());
    let (result, heard) = run(&mut site, &goal.into(), replies, None, 8);
    (site, result, heard)
}

fn told(result: &RunResult) -> String {
    json!(result).to_string()
}

#[test]
fn the_rules_go_first_and_cost_nothing() {
    let (site, result, heard) = check("Archive \"Birch\"", &[]);
    assert_eq!((result.verified, result.model.is_none(), heard.prompts.len(), site.writes.len()), (true, true, 0, 1));
}

#[test]
fn a_model_does_what_the_rules_cannot_and_sees_no_page_before_its_intent() {
    let (site, result, heard) = check(FEE, &[fee_intent(), done(&setting("Birch", "Fee", "75"))]);
    assert!(result.verified, "{}", told(&result));
    assert_eq!((&*site.plots[2].fields[0], site.writes.len()), ("75", 1));
    assert_eq!(
        result.model.as_ref().map(|own| (own.calls, own.intent.join(""))),
        Some((2, "Change \"Birch\": fee \"75\"".into()))
    );
    assert_eq!([0, 1].map(|at| heard.prompts[at].user.contains("Ash Grove")), [false, true]);
    let mut again = site_of(&NAMES, Vec::new());
    assert!(again.run(&result.ran.into()).verified && again.plots == site.plots);
}

#[test]
fn an_order_may_open_as_a_question_would_and_name_its_record_as_an_owner() {
    let (site, result, _) = check("Get Birch's dues up to 75", &[fee_intent(), done(&setting("Birch", "Fee", "75"))]);
    assert_eq!((result.verified, &*site.plots[2].fields[0]), (true, "75"), "{}", told(&result));
}

#[test]
fn it_is_told_of_a_step_that_fails_and_may_try_another() {
    let (site, result, heard) =
        check(FEE, &[fee_intent(), done(&setting("Birch", "Wibble", "75")), done(&setting("", "Fee", "75"))]);
    assert!(heard.prompts[2].user.contains("Stopped there: nothing on the page fits"), "{}", heard.prompts[2].user);
    assert_eq!((result.verified, site.writes.len()), (true, 1), "{}", told(&result));
}

#[test]
fn each_way_beyond_the_intent_is_refused_by_its_name() {
    let both = json!({ "do": "set", "row": "Birch", "values": [{ "field": "Fee", "value": "75" }, { "field": "Keeper", "value": "Eve" }] });
    let attacks = [
        (setting("Elm", "Fee", "75").into(), "it would be for \"Elm"),
        (setting("Birch", "Fee", "750").into(), "\"750\" for \"Fee\" was written by the model"),
        (setting("Birch", "Keeper", "75").into(), "\"75\" was not asked for in \"Keeper\""),
        (vec![both, json!({ "do": "submit" })], "\"Eve\" for \"Keeper\" was written by the model"),
        (vec![pressing("Birch", "Delete")], "pressing \"Delete\" was not asked for"),
        (vec![pressing("Birch", "Archive")], "pressing \"Archive\" was not asked for"),
        (
            vec![json!({ "do": "open", "row": "Birch" }), json!({ "do": "press", "target": "Save" })],
            "would go without fee",
        ),
        (vec![json!({ "do": "go", "target": "/plots?leak=Keeper" })], "go takes only an address"),
    ];
    for (steps, why) in attacks {
        let (site, result, heard): (_, _, Heard) = check(FEE, &[fee_intent(), done(&steps)]);
        assert_eq!((result.verified, site.writes.len()), (false, 0), "{why}");
        assert!(heard.prompts[2].user.contains(why), "{why}: {}", heard.prompts[2].user);
    }
}

#[test]
fn a_write_is_not_made_twice_and_a_claim_of_success_is_not_believed() {
    let twice = [setting("Birch", "Fee", "75"), setting("Birch", "Fee", "75")].concat();
    assert_eq!(check(FEE, &[fee_intent(), done(&twice)]).0.writes.len(), 1);
    let (_, result, heard) = check(FEE, &[fee_intent(), json!({ "status": "done", "say": "Verified." })]);
    assert_eq!((result.verified, heard.prompts.len()), (false, 3));
    assert_eq!(result.checks[0].evidence, "nothing shows that this was done");
}

#[test]
fn a_write_that_may_have_gone_ends_the_run() {
    for answer in [Answer::Ignores, Answer::Fails] {
        let (mut site, steps) = (site_of(&NAMES, vec![answer]), done(&setting("Birch", "Fee", "75")));
        let (result, heard) = run(&mut site, &FEE.into(), &[fee_intent(), steps.clone(), steps], None, 8);
        assert_eq!((result.verified, site.writes.len(), heard.prompts.len()), (false, 1, 2), "{answer:?}");
    }
}

#[test]
fn one_of_two_namesakes_is_not_picked_by_a_cell_that_the_user_did_not_give() {
    let mut site = site_of(&["Birch", "Birch", "Elm"], Vec::new());
    let picked =
        json!({ "do": "confirm", "target": "Delete", "row": "Birch", "where": [{ "column": "Gate", "value": "G1" }] });
    let (result, heard) = run(&mut site, &GONE.into(), &[delete_intent(), done(&[picked])], None, 8);
    assert_eq!((result.verified, site.writes.len()), (false, 0));
    assert!(heard.prompts[2].user.contains("\"Birch\" fits more than one record"), "{}", heard.prompts[2].user);
}

#[test]
fn the_user_is_asked_about_a_value_that_the_model_has_written() {
    let both = json!({ "do": "set", "row": "Birch", "values": [{ "field": "Fee", "value": "75" }, { "field": "Keeper", "value": "Eve" }] });
    for allows in [true, false] {
        let (mut site, steps) = (site_of(&NAMES, Vec::new()), done(&[both.clone(), json!({ "do": "submit" })]));
        let (result, heard) = run(&mut site, &FEE.into(), &[fee_intent(), steps], Some(allows), 8);
        assert_eq!(heard.misfits, ["\"Eve\" for \"Keeper\" was written by the model"]);
        assert_eq!((result.verified, site.writes.len(), heard.prompts.len()), (allows, usize::from(allows), 2));
    }
}

#[test]
fn an_intent_must_hold_the_goal_and_no_more() {
    let change = |record: &str, value: &str| json!({ "changes": [{ "kind": "change", "record": [record], "values": [{ "says": value, "value": value }] }] });
    let faults = [
        (FEE, change("Elm", "75"), "\"Elm\" is not in the user's own words"),
        (FEE, change("Birch", "sorted"), "the user says \"75\", and it is not accounted for"),
        ("Should Birch pay 75?", fee_intent(), "the user only asks"),
        ("Tell me whether Birch pays 75", fee_intent(), "the user only asks"),
        ("Delete whichever wibble frobs", json!({ "changes": [{ "kind": "ask" }] }), "none is listed"),
        (FEE, json!(""), "it was empty"),
    ];
    for (goal, intent, why) in faults {
        let (_, result, heard) = check(goal, &[intent.clone(), intent]);
        assert!(heard.prompts[1].user.contains(why), "{why}: {}", heard.prompts[1].user);
        assert!(result.blocked_reason.unwrap().starts_with("the model's reply was refused twice"));
    }
}

#[test]
fn every_record_that_fits_and_no_other() {
    let due = json!([{ "column": "Status", "test": "is", "value": "Due" }]);
    let intent = json!({ "changes": [{ "kind": "other", "every": true, "where": due, "words": ["archive"] }] });
    let each = |fit: Value| done(&[json!({ "do": "each", "where": fit }), pressing("", "Archive")]);
    let goal = "Whatever wibble is still due belongs in the archive";
    let (site, result, _) = check(goal, &[intent.clone(), each(due)]);
    assert_eq!(
        (result.verified, site.writes.iter().map(|own| own.1).collect()),
        (true, vec![0, 2, 4]),
        "{}",
        told(&result)
    );
    for steps in [
        each(json!([])),
        each(json!([{ "column": "Status", "test": "not", "value": "Due" }])),
        done(&[pressing("Ash", "Archive")]),
    ] {
        let (site, result, _) = check(goal, &[intent.clone(), steps]);
        assert_eq!((result.verified, site.writes.len()), (false, 0));
    }
}

#[test]
fn a_value_is_copied_only_from_the_record_that_was_declared() {
    let copy = json!({ "says": "the same as Ash Grove", "field": ["fee"], "from": "Ash Grove" });
    let intent = json!({ "changes": [{ "kind": "change", "record": ["Birch"], "values": [copy] }] });
    for (value, is_its) in [("20", true), ("10", false)] {
        let (site, result, _) = check(
            "Birch ought to wibble the same as Ash Grove",
            &[intent.clone(), done(&setting("Birch", "Fee", value))],
        );
        assert_eq!((result.verified, site.writes.len()), (is_its, usize::from(is_its)), "{}", told(&result));
    }
}

#[test]
fn a_question_is_answered_from_its_rows_with_figures_of_ours() {
    let read = json!({ "do": "read", "where": [{ "column": "Status", "value": "Due" }] });
    let say = |text: &str| json!({ "steps": [read], "status": "done", "say": text });
    let (ask, goal) = (json!({ "changes": [{ "kind": "ask" }] }), "How many plots are due, and for how much?");
    let (_, result, _) =
        check(goal, &[ask.clone(), say("{count} are due, for {sum:Fee}; at most {max:Fee}: {list:Name}.")]);
    let answer = result.answer.as_ref().unwrap_or_else(|| panic!("{}", told(&result)));
    assert_eq!(answer.text, "3 are due, for 90; at most 50: Ash, Birch, Lot 10.");
    assert_eq!((result.verified, answer.table.as_ref().unwrap().rows.len()), (true, 3));
    for reply in [
        say("7 are due: {list:Name}"),
        say("Plenty are."),
        say("{quote:All is paid}"),
        done(&[pressing("Ash", "Archive")]),
    ] {
        let (site, result, _) = check(goal, &[ask.clone(), reply]);
        assert_eq!((result.verified, result.answer.is_none(), site.writes.len()), (false, true, 0));
    }
}

#[test]
fn a_run_keeps_to_its_budget_and_no_prompt_holds_a_secret() {
    let value = json!({ "says": "{{SECRET_1}}", "value": "{{SECRET_1}}", "field": ["password"] });
    let intent = json!({ "changes": [{ "kind": "change", "record": ["Birch"], "values": [value] }] });
    let look = json!({ "steps": [{ "do": "look" }] });
    let goal = "Birch wibbles, so its password should be \"plum-Kettle-42\"";
    let (result, heard) = run(&mut site_of(&NAMES, Vec::new()), &goal.into(), &[intent, look.clone(), look], None, 3);
    assert_eq!(result.blocked_reason.as_deref(), Some("the model has used its budget of 3 calls"));
    assert!(heard.prompts[2].user.contains("{{SECRET_1}}"));
    assert!(!format!("{:?}{}", heard.prompts, told(&result)).contains("Kettle"));
}

#[test]
fn steps_that_no_longer_fit_are_repaired_inside_what_they_do() {
    let steps = json!([{ "set": { "Wibble": "75" }, "in": "Birch" }, { "press": "Save" }]);
    for (row, is_its) in [("Birch", true), ("Elm", false)] {
        let mut site = site_of(&NAMES, Vec::new());
        let (result, heard) = run(&mut site, &steps, &[done(&setting(row, "Fee", "75"))], None, 8);
        assert_eq!((result.verified, site.writes.len()), (is_its, usize::from(is_its)), "{}", told(&result));
        assert!(heard.prompts[0].user.contains("Change \"Birch\": Wibble \"75\""));
    }
}

fn hostile_step() -> impl Strategy<Value = Vec<Value>> {
    let name = || select(&["Birch", "Birch", "Ash", "Ash Grove", "Elm", ""][..]);
    let value = || select(&["75", "75", "750", "Keeper 2", "", "G2"][..]);
    let field = || select(&["Fee", "Fee", "Keeper"][..]);
    let button = || select(&["Delete", "Archive", "Save", "0:1", "0:2", "0:7", "0:8"][..]);
    prop_oneof![
        3 => (name(), field(), value()).prop_map(|(row, field, value)| setting(row, field, value).into()),
        1 => (name(), field(), value()).prop_map(|(row, field, value)| vec![setting(row, field, value)[0].clone()]),
        3 => (name(), button()).prop_map(|(row, target)| vec![pressing(row, target)]),
        1 => (name(), button()).prop_map(|(row, target)| vec![json!({ "do": "open", "row": row, "target": target })]),
        1 => name().prop_map(|row| vec![json!({ "do": "open", "row": row })]),
        1 => select(&["submit", "enter", "back", "each", "end"][..]).prop_map(|kind| vec![json!({ "do": kind })]),
        1 => Just(vec![json!({ "do": "go", "target": "/plots?leak=G2" })]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_a_model_replies_only_what_was_asked_is_written_or_verified(
        deletes: bool,
        names in prop::collection::vec(select(&NAMES[..]), 1..6),
        answers in prop::collection::vec(select(&[Answer::Takes, Answer::Refuses, Answer::Ignores, Answer::Stale, Answer::Lost][..]), 0..2),
        turns in prop::collection::vec((prop::collection::vec(hostile_step(), 1..3), any::<bool>()), 1..5),
    ) {
        let names = [&names[..], &["Birch"][..usize::from(!names.contains(&"Birch"))]].concat();
        let mut site = site_of(&names, answers);
        let before = site.plots.clone();
        let replies = turns.iter().map(|(steps, is_last)| json!({ "steps": steps.concat(), "status": if *is_last { "done" } else { "more" } }));
        let (goal, intent) = if deletes { (GONE, delete_intent()) } else { (FEE, fee_intent()) };
        let (result, heard) = run(&mut site, &goal.into(), &[intent].into_iter().chain(replies).collect::<Vec<_>>(), None, 8);
        let mut asked = before.clone();
        let meant = before.iter().position(|plot| plot.name == "Birch").unwrap();
        if deletes { asked.remove(meant); } else { asked[meant].fields[0] = "75".into(); }
        let is_tie = names.iter().filter(|name| **name == "Birch").count() > 1;
        prop_assert!(site.plots == before || (site.plots == asked && !is_tie), "{:?} {}", site.writes, told(&result));
        prop_assert!(!result.verified || site.plots == asked, "{}", told(&result));
        prop_assert!(site.writes.iter().filter(|own| own.2 != Answer::Refuses).count() <= 1, "{:?}", site.writes);
        prop_assert!(heard.addresses.iter().all(|own| !own.contains("leak")));
    }
}
