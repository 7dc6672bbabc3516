//! A pattern that parses reads back as itself, and covers no host of another site.
#![no_main]

use foxgate_shim::{Host, Pattern};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let suffixes = |host: &str| foxlend_core::domain_by_default_rule(host, || false).map(String::from);
    let site = Host::parse("a.test").unwrap();
    _ = foxlend_core::loan_patterns(&site, foxlend_core::Match::Site, &[text.into()], &suffixes);
    let Ok(pattern) = Pattern::parse(text, Some(&suffixes)) else { return };
    let (spelled, host) = (String::from(pattern.clone()), pattern.host().as_str());
    assert_eq!(Pattern::parse(&spelled, Some(&suffixes)).ok().as_ref(), Some(&pattern));
    assert!(!pattern.matches(&format!("x{host}")) && !pattern.matches(&format!("{host}.elsewhere")));
});
