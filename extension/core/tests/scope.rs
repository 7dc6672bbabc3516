//! What a single action needs of a loan, and what the user is shown of it.

use extension_core::scope::{AgentAct, Ruling, below, rule, shortfall};
use foxlend_core::Scope;
use foxpaw_core::Snapshot;
use serde_json::{Value, json};

/// A page of these controls, numbered from 0.
fn page(mut controls: Value) -> Snapshot {
    for (node, control) in controls.as_array_mut().unwrap().iter_mut().enumerate() {
        control["node"] = node.into();
    }
    let report = json!({ "frame": { "url": "https://a.test/list" }, "controls": controls });
    Snapshot::assemble(vec![serde_json::from_value(report).unwrap()]).unwrap()
}

/// Rules on an action on the last of `controls`.
fn ruling(controls: Value, op: &str, value: &str) -> Ruling {
    let page = page(controls);
    let asked: AgentAct =
        serde_json::from_value(json!({ "ref": page.controls.last().unwrap().id, "op": op, "value": value })).unwrap();
    rule(&page, asked, false).unwrap()
}

fn button(label: &str) -> Value {
    json!({ "role": "button", "tag": "button", "label": label })
}

fn send(label: &str, posts: bool) -> Value {
    json!({ "role": "button", "tag": "button", "label": label, "submit": true, "form": 1, "posts": posts })
}

fn field(label: &str, value: &str) -> Value {
    json!({ "tag": "input", "label": label, "value": value, "form": 1, "maxLength": value.len() })
}

#[test]
fn each_action_needs_the_least_scope_that_covers_it() {
    let search = json!({ "role": "searchbox", "tag": "input", "label": "Search", "form": 1 });
    let link = |label: &str, href: &str| json!({ "role": "link", "tag": "a", "label": label, "href": href });
    let cases = [
        (json!([link("Invoices", "/invoices")]), "click", Scope::Read),
        (json!([search]), "type", Scope::Read),
        (json!([search, send("Search", false)]), "click", Scope::Read),
        (json!([search, send("Search", true)]), "click", Scope::Read),
        (json!([send("Export CSV", true)]), "click", Scope::Read),
        (json!([field("Nickname", "")]), "type", Scope::Fill),
        (json!([button("Change")]), "click", Scope::Fill),
        (json!([button("Close")]), "click", Scope::Fill),
        (json!([search, send("Save this search", true)]), "click", Scope::Submit),
        (json!([link("Delete", "/7/delete")]), "click", Scope::Submit),
        (json!([button("Archive")]), "click", Scope::Submit),
        (json!([field("Nickname", "")]), "key", Scope::Submit),
        (json!([send("Pay now", true)]), "click", Scope::Pay),
    ];
    for (controls, op, needs) in cases {
        let ruling = ruling(controls.clone(), op, "s");
        assert_eq!(ruling.needs, needs, "{op} {controls}");
        assert_eq!(ruling.press.is_some(), matches!(needs, Scope::Submit | Scope::Pay), "{op} {controls}");
    }
}

#[test]
fn a_link_that_is_not_approved_may_not_post() {
    let ruling = ruling(json!([{ "role": "link", "tag": "a", "label": "Favourites", "href": "starred" }]), "click", "");
    assert_eq!((ruling.link.as_deref(), ruling.request.hold), (Some("https://a.test/starred"), true));
}

#[test]
fn a_card_in_four_boxes_pays_and_shows_no_digit_of_its_start() {
    let boxes = ["4012", "8888", "8888", "1881"].map(|digits| field("Part", digits));
    let Ruling { needs, press, .. } = ruling(boxes.into_iter().chain([send("Continue", true)]).collect(), "click", "");
    assert_eq!(needs, Scope::Pay);
    assert!(press.unwrap().fields.iter().all(|field| !field.value.contains("4012") && !field.value.contains("8888")));
}

#[test]
fn an_approval_shows_the_account_and_never_the_password() {
    let password = json!({ "tag": "input", "label": "Password", "value": "hunter2", "secret": true, "form": 1 });
    let controls = json!([field("IBAN", "DE89370400440532013000"), password, send("Send", true)]);
    let shown: Vec<_> = ruling(controls, "click", "").press.unwrap().fields.into_iter().map(|own| own.value).collect();
    assert_eq!(shown, ["DE89370400440532013000", "•••"]);
}

#[test]
fn a_scope_includes_those_below_it_and_says_what_it_lacks() {
    assert_eq!(below(Scope::Submit).collect::<Vec<_>>(), [Scope::Read, Scope::Fill]);
    assert_eq!(shortfall(Scope::Pay, Scope::Fill), None);
    assert_eq!(
        shortfall(Scope::Fill, Scope::Submit).unwrap(),
        "a fill loan cannot send anything: that needs the scope submit"
    );
}
