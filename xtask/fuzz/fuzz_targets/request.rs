//! No body makes the wire panic, and under a read loan none but a GraphQL query or a named read is let through.
#![no_main]

use foxlend_core::{Body, Config, Lender, Outgoing, Passage, Scope, Wire, WriteReason};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut wire = Wire::new(Lender::new(Config::default(), |_: &str| None));
    wire.confine("firefox-container-9", Some(Scope::Read));
    let (address, body) = text.split_once('\n').unwrap_or(("graphql", text));
    let mut request = Outgoing::new("POST", &format!("https://a.test/{address}"), "firefox-container-9");
    request.body = Body::Text(body.into());
    match wire.judge(&request, 0.0) {
        Passage::Free => assert!(body.contains('{')),
        Passage::Decided(receipt) => assert!(!receipt.sent || receipt.reason == WriteReason::Site),
        Passage::Held(_) => {}
    }
});
