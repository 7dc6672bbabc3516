//! What must hold for any plan on any list, whatever the site answers.

mod site;

use foxpaw_core::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use site::{Answer, Plot, Site, VERBS};

const NAMES: [&str; 7] = ["Lot 104", "Lot 1041", "Lot 10", "Ash", "Ash Grove", "Birch", "Elm"];
const VALUES: [&str; 2] = ["75", "Ida Voss"];

/// A button, and the name of a plot.
type Chore = (&'static str, &'static str);

prop_compose! {
    /// Names repeat, so a list has namesakes on one page and across pages.
    fn plots()(all in prop::collection::vec((select(&NAMES[..]), select(&["Due", "Paid"][..]), 0..8), 2..9)) -> Vec<Plot> {
        let plot = |(id, (name, status, lock))| Plot { id, name, status, fields: ["10".into(), "Sam Orr".into()], is_locked: lock == 0 };
        all.into_iter().enumerate().map(plot).collect()
    }
}

fn sites() -> impl Strategy<Value = Site> {
    use Answer::*;
    let answers = select(&[Takes, Takes, Refuses, RefusesWith200, Fails, Ignores, HalfSaves, Stale, Lost][..]);
    (plots(), any::<bool>(), prop::collection::vec(answers, 0..3))
        .prop_map(|(plots, resorts, answers)| Site::new(plots, resorts, answers))
}

fn honest_sites() -> impl Strategy<Value = Site> {
    (plots(), any::<bool>()).prop_map(|(plots, resorts)| Site::new(plots, resorts, Vec::new()))
}

fn chore() -> impl Strategy<Value = Chore> {
    (select(&[VERBS[0], VERBS[1], "Save"][..]), select(&NAMES[..]))
}

/// A chore's steps, for the record `row` or else the one in focus.
fn steps(verb: &str, row: Option<&str>) -> Vec<Value> {
    let values = json!({ "Fee": VALUES[0], "Keeper": VALUES[1] });
    match verb {
        "Save" => vec![json!({ "set": values, "in": row }), json!({ "press": verb })],
        _ => vec![json!({ "press": { "name": verb, "row": row } })],
    }
}

fn goal(chores: &[Chore], as_words: bool) -> Value {
    let said = |(verb, name): &Chore| match *verb {
        "Save" => format!("Set the fee of \"{name}\" to {} and the keeper to \"{}\"", VALUES[0], VALUES[1]),
        _ => format!("{verb} \"{name}\""),
    };
    let words = chores.iter().map(said).collect::<Vec<_>>().join(", then ");
    if as_words { words.into() } else { chores.iter().flat_map(|(verb, name)| steps(verb, Some(name))).collect() }
}

fn is_done(site: &Site, verb: &str, id: usize) -> bool {
    match site.plots.iter().find(|plot| plot.id == id) {
        Some(plot) => (verb == "Archive" && plot.status == "Archived") || (verb == "Save" && plot.fields == VALUES),
        None => verb == "Delete",
    }
}

fn the_only(site: &Site, name: &str) -> Option<Plot> {
    let mut all = site.plots.iter().filter(|plot| plot.name == name);
    all.next().filter(|_| all.next().is_none()).cloned()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_write_is_for_its_steps_one_record_and_verified_only_if_it_is_stored(before in sites(), mut chores in prop::collection::vec(chore(), 1..4), as_words: bool) {
        chores.sort_by_key(|(_, name)| *name);
        chores.dedup_by_key(|(_, name)| *name);
        let mut site = before.clone();
        let result = site.run(&goal(&chores, as_words));
        let meant: Vec<_> = chores.iter().map_while(|(verb, name)| Some((*verb, the_only(&before, name)?.id))).collect();
        let made: Vec<_> = site.writes.iter().map(|(verb, id, _)| (*verb, *id)).collect();
        prop_assert!(meant.starts_with(&made), "{made:?}");
        let failure = site.writes.iter().position(|(.., own)| matches!(own, Answer::Refuses | Answer::RefusesWith200 | Answer::Fails));
        prop_assert!(failure.is_none_or(|at| at + 1 == made.len()));
        prop_assert_eq!((result.delivery == Delivery::Unsent, result.writes.len()), (made.is_empty(), made.len()));
        prop_assert!(!result.verified || (made.len() == chores.len() && made.iter().all(|(verb, id)| is_done(&site, verb, *id))), "{:?}", result.checks);
    }

    #[test]
    fn an_honest_site_verifies_a_chore_and_its_steps_run_again(before in honest_sites(), (verb, name) in chore(), as_words: bool) {
        let (mut site, mut again) = (before.clone(), before.clone());
        let result = site.run(&goal(&[(verb, name)], as_words));
        prop_assert_eq!(result.verified, the_only(&before, name).is_some_and(|plot| verb == "Save" || !plot.is_locked), "{:?}", result.checks);
        if result.verified {
            prop_assert!(result.ran.iter().all(|step| step.get("say").is_none()) && again.run(&result.ran.into()).verified);
            prop_assert_eq!(again.writes, site.writes);
        }
    }

    #[test]
    fn each_keeps_to_the_records_that_fitted_and_names_those_that_it_cannot_do(before in prop_oneof![sites(), honest_sites()], (verb, _) in chore()) {
        let mut site = before.clone();
        let result = site.run(&json!([{ "each": { "Status": "Due" }, "do": steps(verb, None) }]));
        let due = || before.plots.iter().filter(|plot| plot.status == "Due");
        let (locked, open): (Vec<&Plot>, Vec<&Plot>) = due().partition(|plot| plot.is_locked && verb != "Save");
        let (meant, made): (Vec<_>, Vec<_>) = (open.iter().map(|plot| plot.id).collect(), site.writes.iter().map(|(_, id, _)| *id).collect());
        prop_assert!(meant.starts_with(&made), "{made:?}");
        prop_assert!(!result.verified || due().all(|plot| is_done(&site, verb, plot.id)), "{:?}", result.checks);
        if before.answers.is_empty() {
            prop_assert_eq!((made, result.verified), (meant, locked.is_empty()), "{:?}", result.checks);
            let is_named = |plot: &&Plot| result.checks.iter().any(|check| !check.ok && check.evidence.contains(plot.name));
            prop_assert!(locked.iter().all(is_named), "{:?}", result.checks);
        }
    }

    #[test]
    fn questions_and_prohibitions_write_nothing(
        mut site in sites(),
        (verb, name) in (select(&VERBS[..]), select(&NAMES[..])),
        frame in select(vec!["Should I {}?", "Can I {}", "What happens if I {}?", "Do not {}", "Never {}", "{}, then wibble the frob"]),
    ) {
        let result = site.run(&frame.replace("{}", &format!("{verb} {name}")).into());
        prop_assert_eq!((site.writes, result.delivery), (Vec::new(), Delivery::Unsent));
    }
}

#[test]
fn a_bad_plan_is_refused_by_its_step() {
    let nest = |inner, _| json!([{ "each": "Ash", "do": inner }]);
    let faults = [
        (json!([]), "the plan: it needs a list of one or more steps"),
        (json!([{ "open": "A" }, { "open": "A", "press": "B" }]), "step 2: a step is an object with exactly one of"),
        (json!([{ "if": "A", "then": [{ "set": "B" }] }]), "step 1.then.1: \"set\" must be an object"),
        (json!([{ "move": "A" }]), "step 1: \"move\" needs \"to\""),
        (json!([{ "say": "Is it paid?" }]), "step 1: the goal is a question"),
        (json!(vec![json!({ "submit": true }); MAX_STEPS + 1]), "step 501: a plan may have at most 500 steps"),
        (json!([{ "go": "x".repeat(MAX_PLAN_BYTES) }]), "the plan: it is larger than"),
        (
            (0..MAX_NESTING).fold(json!([{ "press": "Save" }]), nest),
            "step 1.do.1.do.1.do.1.do.1: steps may lie at most 4 deep",
        ),
    ];
    for (plan, fault) in faults {
        let error = Plan::from_json(&plan.to_string(), Date::default(), Order::MonthFirst).err().unwrap().to_string();
        assert!(error.starts_with(fault), "{error}");
    }
}
