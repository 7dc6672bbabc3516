//! Which requests of a loan go out.

#[allow(dead_code, reason = "`life` uses the rest")]
mod world;

use foxlend_core::WriteReason::*;
use foxlend_core::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use world::{World, lender};

struct Stage {
    world: World,
    lender: Lender,
    loan: Loan,
    wire: Wire,
}

fn stage(scope: Scope) -> Stage {
    let (mut world, lender) = (World::new(), lender());
    let loan = world.run(lender.lend(LendOptions::new("bank.test", scope, 600_000.0))).unwrap();
    Stage { wire: Wire::new(lender.clone()), world, lender, loan }
}

impl Stage {
    fn store(&self) -> String {
        self.loan.cookie_store_id.clone().unwrap()
    }

    /// From "METHOD /path body". The body is a form if it starts with a name and an equals sign.
    fn request(&self, line: &str) -> Outgoing {
        let mut parts = line.splitn(3, ' ');
        let (method, path) = (parts.next().unwrap(), parts.next().unwrap());
        let mut request = Outgoing::new(method, &format!("https://bank.test{path}"), &self.store());

        request.body = match parts.next() {
            None => Body::None,
            Some(form) if form.starts_with(|c: char| c.is_alphabetic() || c == '_') && form.contains('=') => {
                Body::Form(url::form_urlencoded::parse(form.as_bytes()).into_owned().collect())
            }
            Some(text) => Body::Text(text.into()),
        };
        request
    }

    fn load(&mut self) {
        self.wire.arrive(&self.store(), 0, self.world.now);
    }

    fn press(&mut self, approved: bool) {
        self.wire.begin(&self.store(), 0, AgentStep::new(3, "Save", approved));
    }

    fn fill(&mut self) {
        let mut step = AgentStep::new(2, "Title", false);
        step.fills = Some(true);
        self.wire.begin(&self.store(), 0, step);
    }

    fn fate_as(&mut self, kind: &str, line: &str) -> Option<WriteReason> {
        let mut request = self.request(line);
        request.kind = kind.into();
        self.fate_of(&request)
    }

    /// `None` where it is held.
    fn fate_of(&mut self, request: &Outgoing) -> Option<WriteReason> {
        match self.wire.judge(request, self.world.now) {
            Passage::Decided(receipt) => Some(receipt.reason),
            Passage::Held(_) => None,
            Passage::Free => panic!("{} reads", request.url),
        }
    }

    fn fate(&mut self, line: &str) -> Option<WriteReason> {
        self.fate_of(&self.request(line))
    }

    fn hold(&mut self, line: &str) -> Hold {
        match self.wire.judge(&self.request(line), self.world.now) {
            Passage::Held(hold) => hold,
            other => panic!("{line} is not held: {other:?}"),
        }
    }

    fn answer(&mut self, line: &str, answer: WriteAnswer) -> Receipt {
        let hold = self.hold(line);
        self.wire.decide(&hold, answer, self.world.now)
    }

    fn class_of(&mut self, request: &Outgoing) -> String {
        match self.wire.judge(request, self.world.now) {
            Passage::Free => "reads".into(),
            Passage::Held(hold) if hold.shapes.is_empty() => "unclassed".into(),
            Passage::Held(hold) => {
                let spelled = |own: &Shape| format!("{} {} {}", own.method, own.path, own.operation).trim().to_owned();
                hold.shapes.iter().map(spelled).collect::<Vec<_>>().join(" + ")
            }
            Passage::Decided(receipt) => panic!("{receipt:?}"),
        }
    }
}

#[track_caller]
fn check(line: &str, expected: &str) {
    let mut stage = stage(Scope::Read);
    stage.press(false);
    assert_eq!(stage.class_of(&stage.request(line)), expected, "{line:.200}");
}

#[track_caller]
fn check_graphql(document: &str, expected: &str) {
    check(&format!("POST /graphql {}", json!({ "query": document })), expected);
}

#[test]
fn a_shape_has_no_ids_and_no_values() {
    for safe in ["GET /payees?deleted=1", "HEAD /", "OPTIONS /api", "GET /search?query=mutation+rates"] {
        check(safe, "reads");
    }
    check("POST /payees/17/pay amount=5&note=rent", "POST /payees/*/pay");
    check("DELETE /v2/runs/0f8fad5b-d9cb-469f-a165-70867728950e", "DELETE /v2/runs/*");
    check("POST /docs/1BxiMVs0XRA5nFMdKvBd/delete-2024;jsessionid=A1", "POST /docs/*/delete-2024");
    check(r#"PATCH /issues/4 {"title":"Secret","seen":true}"#, "PATCH /issues/* seen, title");
    check("PROPFIND /files", "PROPFIND /files");
}

#[test]
fn one_address_is_a_shape_for_each_operation() {
    check(r#"POST /rpc {"jsonrpc":"2.0","method":"task.list","id":4}"#, "POST /rpc method=task.list");
    check(r#"POST /rpc [{"method":"a"},{"method":"b"},{"method":"a"}]"#, "POST /rpc method=a + POST /rpc method=b");
    check(r#"POST /kw {"method":"call","params":{"method":"write"}}"#, "POST /kw method=call, method=write");
    check("POST /ajax.php?page=7 action=inline&nonce=9f", "POST /ajax.php action=inline, page");
    check(r#"POST /api data={"cmd":"drop"}"#, "POST /api cmd=drop");
    check("POST /ticket/1 comment=Hi&preview=Preview", "POST /ticket/* preview");
    let mut stage = stage(Scope::Read);
    let mut request = stage.request("POST /todos []");
    request.headers = vec![("Next-Action".into(), "7f3a".into())];
    assert_eq!(stage.class_of(&request), "POST /todos next-action=7f3a");
}

#[test]
fn an_override_makes_a_read_a_write_and_never_the_reverse() {
    check("POST /posts/3 _method=delete", "DELETE /posts/* _method=delete");
    check("GET /posts/3?%5Fmethod=DELETE", "DELETE /posts/* _method=DELETE");
    check("POST /posts/3?_method=GET", "POST /posts/* _method=GET");
    check("POST /posts/3?_method=PUT _method=DELETE", "unclassed");
    let mut stage = stage(Scope::Read);
    let mut request = stage.request("GET /posts/3");
    request.headers = vec![("X-HTTP-Method-Override".into(), "PUT".into())];
    assert_eq!(stage.class_of(&request), "PUT /posts/*");
}

#[test]
fn graphql_reads_if_it_holds_only_queries() {
    check_graphql("{ me { name } }", "reads");
    check_graphql(
        "query A($f: F = {a: [1, -2.5e3]}) @live { a(q: \"mutation }\") { ...B } } fragment B on T { b }",
        "reads",
    );
    check_graphql("# mutation {\n{ a(text: \"\"\" \\\"\"\" } mutation { x \"\"\") mutation }", "reads");
    check_graphql("mutation Rename($n: String) { rename(to: $n) { id } }", "POST /graphql mutation Rename rename");
    check_graphql("query A { a } mutation B { drop(id: 4) }", "POST /graphql mutation B drop");
    check_graphql("{ a } #\rmutation { drop }", "POST /graphql mutation drop");
    check_graphql("subscription { news }", "POST /graphql subscription news");
    check(r#"POST /graphql [{"query":"{a}"},{"query":"{b}","variables":{}}]"#, "reads");
    check(r#"POST /graphql [{"query":"{a}"},{"query":"mutation{b}"}]"#, "POST /graphql mutation b");
    check(r#"POST /api {"query":"{a}","variables":{"id":1}}"#, "reads");
    check(r#"POST /api {"query":"mutation{b}"}"#, "POST /api mutation b");
    check("POST /graphql query={a}&variables={}", "reads");
    check("GET /graphql?query=mutation{drop}", "GET /graphql mutation drop");
    check("GET /graphql?query={mutationLog}", "reads");
}

#[test]
fn a_persisted_operation_goes_by_its_id() {
    let persisted = r#""extensions":{"persistedQuery":{"version":1,"sha256Hash":"ab12"}}"#;
    check(&format!(r#"POST /graphql {{"operationName":"List",{persisted}}}"#), "POST /graphql persisted List ab12");
    check(&format!(r#"POST /graphql {{"query":"{{a}}",{persisted}}}"#), "reads");
    check(r#"POST /graphql {"query":"{a}","documentId":"77"}"#, "POST /graphql persisted 77");
}

#[test]
fn what_cannot_be_classed_is_a_write() {
    for document in ["", "{ a", "{ a } }", "{ a(b: \") }", "query { a } junk", "query mutation { a }", "type T { a }"] {
        check_graphql(document, "unclassed");
    }
    check_graphql("mutation { ...Any } fragment Any on Mutation { drop }", "unclassed");
    check_graphql(&format!("{{ {} }}", "a ".repeat(MAX_BODY_BYTES / 2)), "unclassed");
    check_graphql(&"{a".repeat(200_000), "unclassed");
    check(r#"POST /graphql {"query":"{a}","query":"mutation{b}"}"#, "unclassed");
    check(r#"POST /graphql {"query":"{a}","Query":"mutation{b}"}"#, "unclassed");
    check(r#"POST /graphql?query=mutation{b} {"query":"{a}"}"#, "unclassed");
    check(r#"PUT /graphql {"query":"{a}"}"#, "unclassed");
    check("POST /graphql []", "unclassed");
    check("POST /rpc <methodCall/>", "unclassed");
    check(r#"POST /rpc {"action":"what somebody has typed, in full"}"#, "unclassed");
    check(&format!("POST /rpc {}", "[".repeat(100_000)), "unclassed");
    check(r#"POST /saved-searches {"query":"{a}"}"#, "POST /saved-searches");
}

#[test]
fn an_address_that_plainly_acts_is_a_write() {
    let acting = "/items/3/delete /items/3/delete/ /delete/3 /logout /users/sign_out /Account/LogOff /unsubscribe?u=9 \
        /deleteuser.php?u=4 /deleteItem /item_remove /rpc/user.delete /v1/items/3:cancel /items/3/%64elete \
        /items/3/delete.gif /pixel.gif?action=delete /post.php?post=3&action=trash /doku.php?do=logout /?r=post/delete \
        /?@action=retire /cart?remove_item=9f /shop?add-to-cart=12 /?logout /orders/17/approve /approve/17 \
        /toggle?id=4 /mail/3/archive /mail/3/mark-as-read /list?approve=17 /index.php?route=account%2Flogout \
        /index.php?task=article.unpublish /t/0f8fad5b-d9cb-469f-a165-70867728950e/close";
    let reading = "/ /trash /archive/2024 /mail/trash/3 /?post_status=trash /search?q=delete /items?deleted=1 \
        /items?delete=0 /items?can_delete=1 /list?remove_filter=x /blog/how-to-delete /blog/delete-a-git-branch \
        /icons/delete.svg /js/logout/index.js /templates/delete-modal.html /logged-out /items/3/edit /users/3/add \
        /watch?v=123 /block/123 /subscribe /orders?status=cancel /post.php?post=3&action=edit /?sort=close \
        /runs/3/archive/files /items?confirm=1 /?a=like /removed /deleted-items /checkout /model/3/opt-out-report";
    let mut stage = stage(Scope::Read);
    for (all, acts) in [(acting, true), (reading, false)] {
        for address in all.split(' ') {
            let request = stage.request(&format!("GET {address}"));
            assert_eq!(stage.class_of(&request) != "reads", acts, "{address}");
            assert!(Wire::is_suspect(&request.url) || !acts, "{address} would not be looked at");
        }
    }
    check("GET /items/3/delete?token=planted", "GET /items/*/delete delete");
    check("OPTIONS /items/3/delete", "reads");
    for hidden in ["/a?_method=PUT", "/a?%5Fmethod=PUT", "/graphql?query=%20mutation%7Bdrop%7D"] {
        assert!(Wire::is_suspect(&format!("https://bank.test{hidden}")), "{hidden}");
    }
}

#[test]
fn by_itself_a_page_may_only_post_what_is_named_as_a_read() {
    let reads = [
        r#"POST /api/runs/filter {"limit":5}"#,
        "POST /_search",
        "POST /api/items/count/",
        r#"POST /rpc {"method":"task.list"}"#,
        "POST /ajax.php action=get-comments",
        "POST /auth/refresh",
        "POST /oauth/token grant_type=refresh_token&refresh_token=planted",
    ];
    let others = [
        "DELETE /items/3",
        "PUT /api/search",
        "POST /items",
        "POST /filters",
        "POST /search/save",
        "POST /saved-search",
        "POST /feeds/3/refresh",
        "POST /search delete=1",
        "POST /search action=purge",
        "POST /search not-json",
        "POST /find-and-replace",
        r#"POST /items {"type":"list"}"#,
        r#"POST /rpc [{"method":"list"},{"method":"drop"}]"#,
        r#"POST /graphql {"query":"mutation { search }"}"#,
    ];
    for scope in [Scope::Read, Scope::Fill, Scope::Submit] {
        let mut stage = stage(scope);
        stage.load();
        reads.iter().for_each(|line| assert_eq!(stage.fate(line), Some(Site), "{line}"));
        others.iter().for_each(|line| assert_eq!(stage.fate(line), None, "{line}"));
        assert_eq!(stage.fate_as("main_frame", "POST /_search"), None, "a form that sends itself");
    }
}

#[test]
fn a_read_that_the_page_has_sent_passes_again_with_the_same_keys() {
    let mut stage = stage(Scope::Read);
    stage.load();
    assert_eq!(stage.fate(r#"POST /lists/1/query {"where":{"name":"a"},"page":1}"#), Some(Site));
    stage.press(false);
    assert_eq!(stage.fate(r#"POST /lists/2/query {"page":2,"where":{"name":"b"}}"#), Some(Site));
    assert_eq!(stage.fate(r#"POST /lists/2/query {"page":2,"where":{"name":"b"},"values":[]}"#), None);
    assert_eq!(stage.fate("POST /other/search"), None);
    let keys = stage.hold(r#"POST /a {"rows":[{"col12":1}],"seen":{"17":1,"ana@bank.test":1}}"#).shapes.remove(0).keys;
    assert_eq!(keys.unwrap(), ["rows", "rows.col", "seen", "seen.*"]);
}

#[test]
fn an_approval_ends_with_its_page_but_for_one_that_hands_the_tab_on() {
    let mut stage = stage(Scope::Submit);
    stage.press(true);
    stage.load();
    let hold = stage.hold("DELETE /items/3");
    assert_eq!((hold.receipt.step, hold.receipt.idle), (None, true));
    assert_eq!(stage.fate_as("main_frame", "POST /sso/return"), Some(Approved));
}

#[test]
fn a_no_to_what_a_page_sends_by_itself_stands_for_the_loan() {
    let mut stage = stage(Scope::Read);
    stage.load();
    assert!(!stage.answer("POST /seen not-json", WriteAnswer::No).sent);
    stage.press(false);
    stage.load();
    assert_eq!(stage.fate("POST /seen not-json"), Some(Denied));
}

#[test]
fn what_no_page_waits_for_is_blocked_with_no_question() {
    let mut stage = stage(Scope::Read);
    for (kind, line) in [
        ("beacon", "POST /search"),
        ("csp_report", "POST /report"),
        ("image", "GET /logout"),
        ("xmlhttprequest", "POST /session/keep-alive"),
        ("xmlhttprequest", "POST /ajax.php action=heartbeat"),
        ("xmlhttprequest", "POST /analytics not-json"),
    ] {
        assert_eq!(stage.fate_as(kind, line), Some(Needless), "{line}");
    }
}

#[test]
fn a_socket_is_asked_about_below_submit_and_counts_until_its_page_goes() {
    assert_eq!(stage(Scope::Submit).fate_as("websocket", "GET /live"), Some(Site));
    let mut stage = stage(Scope::Fill);
    let mut request = stage.request("GET /live/k3j2/websocket");
    request.kind = "websocket".into();
    let Passage::Held(hold) = stage.wire.judge(&request, stage.world.now) else { panic!("it is held") };
    assert!(!stage.wire.has_socket(&stage.store(), 0));
    assert!(stage.wire.decide(&hold, WriteAnswer::Always, stage.world.now).sent);
    assert!(stage.wire.has_socket(&stage.store(), 0));
    stage.load();
    assert!(!stage.wire.has_socket(&stage.store(), 0));
    assert_eq!(stage.fate_as("websocket", "GET /live/x8q1/websocket"), Some(Rule));
}

#[test]
fn a_forms_drafts_wait_for_the_approval_of_its_sending() {
    let mut stage = stage(Scope::Submit);
    stage.fill();
    let drafts = ["POST /markup/preview text=a", "POST /notes/3/auto_save", r#"PATCH /notes/3 {"title":"a"}"#];
    let [first, second, third] = drafts.map(|line| stage.hold(line));
    assert!(first.is_draft && second.is_draft && third.is_draft);
    assert!(["POST /pay", "DELETE /drafts/3", "POST /drafts/3/send"].iter().all(|line| !stage.hold(line).is_draft));
    assert_eq!(stage.wire.release(&first, stage.world.now).reason, Unapproved);
    stage.press(true);
    assert_eq!(stage.wire.release(&second, stage.world.now + MAX_HOLD_MS).reason, Approved);
    stage.world.run(stage.lender.amend(&stage.loan.id, Change::Scope(Scope::Fill))).unwrap();
    assert_eq!(stage.wire.release(&third, stage.world.now).reason, Unapproved);
    stage.fill();
    assert!(!stage.hold(drafts[0]).is_draft);
}

#[test]
fn a_wire_can_leave_the_higher_scopes_alone() {
    let mut stage = stage(Scope::Submit);
    stage.wire = Wire::new(stage.lender.clone()).up_to(Scope::Fill);
    assert_eq!(stage.class_of(&stage.request("DELETE /a")), "reads");
    stage.world.run(stage.lender.amend(&stage.loan.id, Change::Scope(Scope::Read))).unwrap();
    assert_eq!(stage.fate("DELETE /a"), None);
}

#[test]
fn an_approved_press_writes_only_within_its_scope_and_its_time() {
    let mut stage = stage(Scope::Fill);
    stage.press(true);
    assert_eq!(stage.fate("POST /pay"), None);
    stage.world.run(stage.lender.amend(&stage.loan.id, Change::Scope(Scope::Submit))).unwrap();
    assert_eq!(stage.world.grants.last().unwrap().1.scope, Scope::Submit);
    let (mut worker, mut other_tab) = (stage.request("POST /pay"), stage.request("POST /pay"));
    (worker.tab_id, other_tab.tab_id) = (-1, 5);
    assert_eq!([stage.fate_of(&worker), stage.fate_of(&other_tab)], [Some(Approved), None]);
    stage.press(false);
    assert_eq!(stage.fate("POST /pay"), None);
    stage.press(true);
    stage.wire.end(&stage.store(), 0, stage.world.now);
    assert_eq!(stage.fate("POST /pay"), Some(Approved));
    stage.world.now += 2000.0;
    assert_eq!(stage.fate("POST /pay"), None);
}

#[test]
fn once_is_once_and_a_no_stands_until_the_next_step() {
    let mut stage = stage(Scope::Read);
    stage.press(false);
    assert!(stage.answer("POST /find", WriteAnswer::Once).sent);
    assert!(!stage.answer("POST /find", WriteAnswer::No).sent);
    assert_eq!(stage.fate("POST /find"), Some(Denied));
    stage.press(false);
    assert_eq!(stage.fate("POST /find"), None);
}

#[test]
fn a_rule_is_kept_and_holds_for_its_shape_site_and_scope() {
    let mut first = stage(Scope::Fill);
    first.press(false);
    let waiting = first.hold("POST /find/2");
    assert!(first.answer("POST /find/1", WriteAnswer::Always).sent);
    assert_eq!(first.wire.review(&waiting, first.world.now).map(|own| own.reason), Some(Rule));
    assert!(first.answer("POST /blob not-json", WriteAnswer::Always).sent);
    let stored = first.wire.rules_to_store();
    assert_eq!(stored, include_str!("records/rules-2.json").trim());

    let fate = |scope, stored: &str, line| {
        let mut next = stage(scope);
        next.wire.open_rules(stored).unwrap();
        next.press(false);
        next.fate(line)
    };
    assert_eq!(fate(Scope::Fill, &stored, "POST /find/9"), Some(Rule));
    assert_eq!(fate(Scope::Fill, &stored, "POST /find/9 text=a"), None);
    assert_eq!(fate(Scope::Pay, &stored.replace("find", "do"), "POST /do/9"), Some(Rule));
    assert_eq!(fate(Scope::Fill, include_str!("records/rules-1.json"), "POST /find/9 text=a"), Some(Rule));
    assert_eq!(fate(Scope::Read, &stored, "POST /find/9"), None);
    assert_eq!(fate(Scope::Fill, &stored, "PUT /find/9"), None);
    assert_eq!(fate(Scope::Fill, &stored.replace(r#""site":"bank"#, r#""site":"shop"#), "POST /find/9"), None);
    assert!(first.wire.open_rules(&stored.replace(r#""version":2"#, r#""version":3"#)).is_err());
    assert!(first.wire.remove_rule(1));
    assert_eq!(first.fate("POST /find/9"), None);
}

#[test]
fn a_yes_that_comes_too_late_lets_nothing_through() {
    let mut stage = stage(Scope::Submit);
    let (hold, now) = (stage.hold("POST /pay"), stage.world.now);
    for late in [now + MAX_HOLD_MS, f64::NAN] {
        assert!(!stage.wire.decide(&hold, WriteAnswer::Always, late).sent);
    }
    stage.lender.block(&stage.loan.id);
    assert_eq!(stage.wire.decide(&hold, WriteAnswer::Always, now).reason, Ended);
    assert_eq!(stage.wire.rules(), []);
}

#[test]
fn a_receipt_names_its_step_and_holds_no_query_body_or_user() {
    let mut stage = stage(Scope::Submit);
    stage.press(true);
    let mut request = stage.request("POST / password=planted");
    request.url = "https://ana:planted@bank.test:8443/pay/7?token=planted#planted".into();
    let Passage::Decided(receipt) = stage.wire.judge(&request, stage.world.now) else { panic!("it is approved") };
    let expected = json!({
        "loanId": stage.loan.id, "tabId": 0, "at": 1e12, "method": "POST", "url": "https://bank.test:8443/pay/7",
        "type": "xmlhttprequest", "sent": true, "reason": "approved", "step": 3, "action": "Save",
    });
    assert_eq!(json!(receipt), expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_that_follows_a_mutation_or_goes_before_it_hides_it(
        before in r#"(\{a\}|query Q\{b\(c:"d\\""\)\}|#[a-z"{]{0,5}\n| |,|fragment F on T\{e\}){0,4}"#,
        after in r#"[#a-z{}()"\\ \n]{0,12}"#,
    ) {
        let mut stage = stage(Scope::Read);
        let body = json!({ "query": format!("{before}mutation{{drop}}{after}") });
        prop_assert_ne!(stage.class_of(&stage.request(&format!("POST /graphql {body}"))), "reads");
    }
}
