//! A loan always ends, whatever fails and wherever the lender is killed.

mod world;

use foxlend_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use world::{PLANTED, World, lender};

#[derive(Clone, Debug)]
enum Action {
    Lend { ttl_ms: f64 },
    Revoke(usize),
    Amend(usize, Change),
    RingAlarms,
    MoveClock(f64),
    Restart,
    UserDeletesContainer(usize),
    Sweep,
}

/// What goes wrong at the n-th effect of an operation.
#[derive(Clone, Copy, Debug)]
enum Mishap {
    None,
    Fails(usize),
    /// The effect takes place, but reports a failure.
    FailsLate(usize),
    AllFailFrom(usize),
    KilledAfter(usize),
}

fn action() -> impl Strategy<Value = Action> {
    let change = prop_oneof![Just(Change::Allow("cdn.test".into())), Just(Change::Extend(90_000.0))];
    prop_oneof![
        4 => prop_oneof![Just(10_000.0), Just(60_000.0)].prop_map(|ttl_ms| Action::Lend { ttl_ms }),
        2 => (0..4usize).prop_map(Action::Revoke),
        2 => (0..4usize, change).prop_map(|(n, change)| Action::Amend(n, change)),
        1 => Just(Action::RingAlarms),
        2 => (-40..40i32).prop_map(|seconds| Action::MoveClock(f64::from(seconds) * 1000.0)),
        1 => Just(Action::Restart),
        1 => (0..4usize).prop_map(Action::UserDeletesContainer),
        1 => Just(Action::Sweep),
    ]
}

fn mishap() -> impl Strategy<Value = Mishap> {
    let kinds = [|_| Mishap::None, Mishap::Fails, Mishap::FailsLate, Mishap::AllFailFrom, Mishap::KilledAfter];
    (0..kinds.len(), 0..22usize).prop_map(move |(kind, at)| kinds[kind](at))
}

struct Trial {
    world: World,
    lender: Lender,
}

impl Trial {
    fn drive<T>(&mut self, mut step: Operation<T>, mishap: Mishap) {
        for n in 0.. {
            let Step::Effect(effect, paused) = step else { return };
            let broken = Reply::Failed(Fault::new("injected"));
            step = paused.resume(match mishap {
                Mishap::Fails(at) if n == at => broken,
                Mishap::AllFailFrom(at) if n >= at => broken,
                _ => match (self.world.perform(effect), mishap) {
                    (_, Mishap::FailsLate(at)) if n == at => broken,
                    (_, Mishap::KilledAfter(at)) if n == at => return self.lender = lender(),
                    (reply, _) => reply,
                },
            });
        }
    }

    fn loans(&mut self) -> Vec<Loan> {
        self.world.run(self.lender.loans()).unwrap()
    }

    fn take(&mut self, action: Action, mishap: Mishap) {
        let loans = self.loans();
        let id = |n: usize| loans.get(n).map_or("none", |loan| &loan.id);
        match action {
            Action::Lend { ttl_ms } => {
                self.drive(self.lender.lend(LendOptions::new("bank.test", Scope::Read, ttl_ms)), mishap)
            }
            Action::Revoke(n) => self.drive(self.lender.revoke(id(n)), mishap),
            Action::Amend(n, change) => self.drive(self.lender.amend(id(n), change), mishap),
            Action::Sweep => self.drive(self.lender.sweep(), mishap),
            Action::MoveClock(by) => self.world.now += by,
            Action::Restart => (self.lender, self.world.alarms) = (lender(), Default::default()),
            Action::RingAlarms => {
                let now = self.world.now;
                for (name, _) in self.world.alarms.extract_if(.., |_, when| *when <= now).collect::<Vec<_>>() {
                    self.drive(self.lender.alarm(&name), mishap);
                }
            }
            Action::UserDeletesContainer(n) => {
                let store = loans.get(n).and_then(|loan| loan.cookie_store_id.clone()).unwrap_or_default();
                self.world.perform(Effect::ClearSiteData(store.clone()));
                self.world.perform(Effect::RemoveContainer(store));
            }
        }
    }

    /// At any moment, a container that holds a copied cookie is fenced.
    fn check_fenced(&mut self) {
        self.loans();
        for cookie in self.world.cookies.iter().skip(2) {
            let verdict = self.lender.judge(&Request::new("https://evil.test/", &cookie.store_id), self.world.now);
            assert!(matches!(verdict, Verdict::Block(_)), "{} is not fenced", cookie.store_id);
        }
    }

    fn check_after_sweep(&mut self) {
        self.world.run(self.lender.sweep()).unwrap();
        let (loans, world, start) = (self.loans(), &self.world, World::new());
        assert_eq!(world.containers[0], start.containers[0]);
        assert_eq!(
            (&world.cookies[..2], &world.grants[0], &world.tabs[0]),
            (&start.cookies[..], &start.grants[0], &start.tabs[0])
        );
        let owner = |store: &str| loans.iter().find(|loan| loan.cookie_store_id.as_deref() == Some(store));
        assert!(world.containers[1..].iter().all(|container| owner(&container.cookie_store_id).is_some()));
        assert!(world.tabs[1..].iter().all(|tab| owner(&tab.1).is_some()));
        for (id, terms) in &world.grants[1..] {
            let unrecorded = |loan: &Loan| loan.grant_id.is_none() && Some(loan.expires_at) == terms.expires_at;
            assert!(
                loans.iter().any(|loan| loan.grant_id.as_ref() == Some(id) || unrecorded(loan)),
                "stray grant {id}"
            );
        }
        for cookie in &world.cookies[2..] {
            assert!(cookie.expiration_date.unwrap() <= owner(&cookie.store_id).unwrap().expires_at / 1000.0);
        }
        for loan in &loans {
            assert!(loan.state == LoanState::Active && loan.expires_at > world.now);
            assert_eq!(world.alarms.get(&format!("foxlend:{}", loan.id)), Some(&loan.expires_at));
        }
        assert_eq!(world.off.len(), if loans.is_empty() { 0 } else { 2 });
        assert!(!world.log.concat().contains(PLANTED));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_sweep_accounts_for_everything_whatever_went_wrong(
        script in prop::collection::vec((action(), mishap()), 1..14),
        restart_first: bool,
    ) {
        let mut trial = Trial { world: World::new(), lender: lender() };
        for (action, mishap) in script {
            trial.take(action, mishap);
            trial.check_fenced();
        }
        if restart_first {
            trial.take(Action::Restart, Mishap::None);
        }
        trial.check_after_sweep();
        trial.world.now += 1e6;
        trial.check_after_sweep();
        prop_assert_eq!((trial.world.containers.len(), trial.world.grants.len(), trial.loans().len()), (1, 1, 0));
    }
}

fn lent() -> (World, Lender, Loan) {
    let (mut world, lender) = (World::new(), lender());
    let loan = world.run(lender.lend(LendOptions::new("www.bank.test", Scope::Fill, 60_000.0))).unwrap();
    (world, lender, loan)
}

fn reason(lender: &Lender, loan: &Loan, now: f64) -> Option<Reason> {
    match lender.judge(&Request::new("https://bank.test/", loan.cookie_store_id.as_ref().unwrap()), now) {
        Verdict::Block(blocked) => Some(blocked.reason),
        _ => None,
    }
}

#[test]
fn a_loan_takes_these_steps_in_this_order() {
    let (mut world, lender, loan) = lent();
    world.run(lender.revoke(&loan.id)).unwrap();
    let names: Vec<_> = world.log.iter().map(|line| line.split([' ', '(']).next().unwrap()).collect();
    insta::assert_snapshot!(names.join("\n"));
}

#[test]
fn revoke_blocks_before_any_cleanup() {
    let (world, lender, loan) = lent();
    assert_eq!(reason(&lender, &loan, world.now), None);
    let _unanswered = lender.revoke(&loan.id);
    assert_eq!(reason(&lender, &loan, world.now), Some(Reason::Revoking));
}

#[test]
fn a_bad_clock_never_extends_a_loan() {
    let (mut world, running, loan) = lent();
    assert_eq!(reason(&running, &loan, f64::NAN), Some(Reason::Error));
    assert_eq!(reason(&running, &loan, world.now - 1000.0), None, "time sync is absorbed");
    assert_eq!(reason(&running, &loan, world.now - 30_000.0), Some(Reason::Expired));
    assert_eq!(reason(&running, &loan, world.now), Some(Reason::Expired));

    world.now -= 30_000.0;
    let restarted = lender();
    world.run(restarted.sweep()).unwrap();
    assert_eq!(world.run(restarted.loans()).unwrap(), []);
}

#[test]
fn a_container_that_inherits_our_id_is_left_alone() {
    let (mut world, lender, loan) = lent();
    (world.containers[1].name, world.containers[1].color) = ("Work".into(), "blue".into());
    assert!(world.run(lender.revoke(&loan.id)).unwrap());
    assert_eq!((world.containers.len(), world.tabs.len(), reason(&lender, &loan, world.now)), (2, 2, None));
}

#[test]
fn records_of_every_format_version_open_whole() {
    for stored in [include_str!("records/version-0.json"), include_str!("records/version-1.json")] {
        let mut world = World { record: Some(stored.into()), ..World::new() };
        let loans = world.run(lender().loans()).unwrap();
        let expected = &serde_json::from_str::<serde_json::Value>(stored).unwrap()["loans"];
        assert_eq!(serde_json::to_value(loans).unwrap().to_string().replace(".0,", ","), expected.to_string());
    }
}

#[test]
fn a_malformed_or_later_record_is_kept_and_blocks_every_container() {
    for stored in ["[]", "7", r#"{"loans":{}}"#, r#"{"loans":[{"id":"a"}]}"#, r#"{"version":2,"loans":[]}"#] {
        let (mut world, lender) = (World { record: Some(stored.into()), ..World::new() }, lender());
        assert_eq!(world.run(lender.sweep()).unwrap_err().code, ErrorCode::StorageError);
        assert_eq!(world.record.as_deref(), Some(stored));
        assert!(matches!(lender.judge(&Request::new("https://a.test/", "theirs"), 0.0), Verdict::Block(_)));
        assert_eq!(lender.judge(&Request::new("https://a.test/", "firefox-default"), 0.0), Verdict::Unfenced);
    }
}
