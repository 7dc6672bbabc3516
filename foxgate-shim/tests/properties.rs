//! What must hold for any input. The contract's situations are tested through the npm package.

use foxgate_shim::{Canonical, Host, Input};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![Just(Value::Null), any::<i32>().prop_map(Value::from), "(?s).{0,6}".prop_map(Value::from)];
    leaf.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((".{0,3}", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn canonical_text_reads_back_as_the_same_value(value in json()) {
        let text = Canonical::of(&Input::from(value.clone())).unwrap();
        prop_assert_eq!(serde_json::from_str::<Value>(text.as_str()).unwrap(), value);
    }

    #[test]
    fn a_normalised_host_normalises_to_itself(text in "[a-cA-C0-9xü。＊.-]{1,12}") {
        if let Ok(host) = Host::parse(&text) {
            prop_assert_eq!(Host::parse(host.as_str()).unwrap(), host);
        }
    }
}
