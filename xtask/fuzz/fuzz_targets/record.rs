//! Any stored record is used or refused without a panic, and one that is refused lets no container through.
#![no_main]

use foxgate_shim::{Effect as GateEffect, Gate, Reply as GateReply, Scope, Shelf, Tool};
use foxlend_core::{Config, Effect, Lender, Reply, Request, Verdict};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let browser = |effect| match effect {
        Effect::LoadRecord => Reply::Record(Some(text.into())),
        Effect::Now => Reply::Time(1e12),
        Effect::HasHostAccess | Effect::SwitchOff(_) => Reply::Yes(true),
        Effect::GetContainer(_) => Reply::Containers(Vec::new()),
        Effect::ListTabs(_) => Reply::Tabs(Vec::new()),
        _ => Reply::Done,
    };
    let lender = Lender::new(Config::default(), |host: &str| Some(host.to_owned()));
    let is_readable = lender.loans().run(browser).is_ok();
    let verdict = lender.judge(&Request::new("https://a.test/", "firefox-container-9"), 1e12);
    assert!(is_readable || matches!(verdict, Verdict::Block(_)));
    _ = lender.sweep().run(browser);

    let gate = Gate::builder([("send", Tool::new(Scope::Submit))]).build().unwrap();
    let action = serde_json::json!({ "tool": "send", "args": {}, "domain": "a.test", "scope": "submit" });
    gate.check(action).run(|effect| match effect {
        GateEffect::Load(shelf) => {
            GateReply::Loaded(((shelf == Shelf::Ledger) != text.starts_with('[')).then(|| text.into()))
        }
        GateEffect::Now => GateReply::Time(1000.0),
        GateEffect::Random => GateReply::Random([1; 16]),
        _ => GateReply::Done,
    });
});
