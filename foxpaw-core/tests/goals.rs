//! Goals, dates and the small predicates. Today is Wednesday 2027-03-10.

use foxpaw_core::*;

fn today() -> Date {
    Date::new(2027, 3, 10).unwrap()
}

/// A goal's parts, as `key=value`, `key@date` or `verb key`.
fn parts(goal: &str) -> String {
    let goal = Goal::parse(goal, today(), Order::MonthFirst).unwrap();
    let spell = |part: &Requirement| match (&part.value, part.date, part.verb) {
        (Some(value), ..) => format!("{}={value}", part.key),
        (_, Some(date), _) => format!("{}@{}", part.key, String::from(date)),
        (.., Some(verb)) => format!("{verb:?} {}", part.key),
        _ => format!("On {}", part.key),
    };
    goal.requirements.iter().map(spell).chain((!goal.submit).then(|| "no send".into())).collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn check(goal: &str, expected: &str) {
    assert_eq!(parts(goal), expected, "{goal}");
}

#[test]
fn each_pattern_of_the_goal_language() {
    check("change the delivery speed to Express", "delivery speed=Express");
    check("put \"Knock, then wait\" into the note box", "note=Knock, then wait");
    check("city: Oslo; floor = 4", "city=Oslo | floor=4");
    check("nickname is \"Red Kite\"", "nickname=Red Kite");
    check("pickup May 9, 2027", "pickup@2027-05-09");
    check("contact with ida@example.org", "contact=ida@example.org");
    check("from Lyon to Turin on 4 June 2027", "from=Lyon | to=Turin | on@2027-06-04");
    check("deliver tomorrow", "deliver tomorrow@2027-03-11");
    check("tick the gift wrap box", "On gift wrap");
    check("coupon: FIG20, but do not submit", "coupon=FIG20 | no send");
    check("room: Junior 2, depart: 2026-12-03", "room=Junior 2 | depart@2026-12-03");
}

#[test]
fn a_list_reads_the_same_with_any_usual_separator_or_quotes() {
    let lists = [
        "name: Ana Ruiz, city: Oslo",
        "name=Ana Ruiz;city=Oslo",
        "name:Ana Ruiz,city:Oslo.",
        "\u{feff}- name: Ana Ruiz\r\n- city: Oslo\r\n\r\n",
        "name: 'Ana Ruiz' | city: “Oslo”",
        "name: Ana Ruiz and city: Oslo",
        "\"name\": \"Ana Ruiz\", \"city\": \"Oslo\"",
    ];
    lists.iter().for_each(|list| check(list, "name=Ana Ruiz | city=Oslo"));
}

#[test]
fn a_value_keeps_its_own_punctuation() {
    check("site: https://a.example/?q=1, at: 10:30", "site=https://a.example/?q=1 | at=10:30");
    check("at: 10:30, sum: 1,200.50", "at=10:30 | sum=1,200.50");
    check("company: Smith and Sons Ltd, city: St. Louis", "company=Smith and Sons Ltd | city=St. Louis");
    check("password: a:b=c!, name: Ann O'Neil", "password=a:b=c! | name=Ann O'Neil");
    check("address: 12 Elm Street, Leeds LS1 4AP, don't submit", "address=12 Elm Street, Leeds LS1 4AP | no send");
}

#[test]
fn prose() {
    let goals = [
        "Register for the Team plan as Ana Ruiz, email ana@example.com, password \"x y, z\", country Portugal. Don't sign me up for news.",
        "Find a return flight from Oslo to Rome, leaving 3 March and back on the 9th, for 2 adults.",
        "Put two blue mugs in the cart and ship to Ana Ruiz, 12 Elm Street, Leeds LS1 4AP.",
        "Open the message about the invoice and reply \"Paid today\".",
        "Book a table for 4 on Friday at 7pm under Ana Ruiz, phone 555 014 2233.",
        "Sign in as ana with password hunter2! and then click \"Export\"",
        "Sign up with the name Ana Ruiz, email ana@example.com and password \"pw\". Accept the terms and conditions, and submit.",
        "Send a message to support as Ana Ruiz (ana@example.com) with the subject \"Mug\" saying \"It broke.\"",
        "Sign up Ana Ruiz, ana@example.com, size M",
        "Transfer $25 to Bob with reference \"Lunch\"",
        "Fill in the contact form with name: Ana, subject: Help; don't send me offers",
        "My name is Ana Ruiz and my email is ana@example.com. Choose Express for delivery. Frobnicate the widget.",
    ];
    insta::assert_snapshot!(goals.map(|goal| format!("{goal}\n  {}\n", parts(goal))).concat());
}

#[test]
fn a_locale_decides_a_slash_date_and_a_huge_goal_is_refused() {
    let date = |locale| Goal::parse("on: 04/06/2027", today(), Order::of_locale(locale)).unwrap().requirements[0].date;
    assert_eq!([date("en-US"), date("en-GB")], [Date::new(2027, 4, 6), Date::new(2027, 6, 4)]);
    for goal in ["x".repeat(MAX_GOAL_BYTES + 1), "a: 1, ".repeat(MAX_PARTS + 1)] {
        assert_eq!(Goal::parse(&goal, today(), Order::MonthFirst).err(), Some(Error::GoalTooLarge));
    }
}

#[test]
fn dates() {
    let cases = [
        ("2027-7-4", "2027-07-04"),
        ("04/06/2027", "2027-04-06"),
        ("1er août 2027", "2027-08-01"),
        ("14. März 2028", "2028-03-14"),
        ("5 de enero de 2028", "2028-01-05"),
        ("Aug. 21st", "2027-08-21"),
        ("Feb 2", "2028-02-02"),
        ("tonight", "2027-03-10"),
        ("day after tomorrow", "2027-03-12"),
        ("in three weeks", "2027-03-31"),
        ("this Wednesday", "2027-03-10"),
        ("next Wednesday", "2027-03-17"),
        ("coming Friday", "2027-03-12"),
        ("second Monday of next month", "2027-04-12"),
        ("last Sunday in May", "2027-05-30"),
        ("31 April 2027", ""),
        ("fifth Friday of this month", ""),
        ("Mon", ""),
    ];
    for (text, expected) in cases {
        assert_eq!(resolve_date(text, today()).map(String::from).unwrap_or_default(), expected, "{text}");
    }
    assert_eq!(read_date("04/06/2027", Some("DD/MM/YYYY"), today()), Date::new(2027, 6, 4));
    assert_eq!(read_date("tomorrow", None, today()), None);
}

#[test]
fn naming() {
    assert!(names_value("São Paulo (GRU)", "sao paulo") && !names_value("Newport", "new") && !names_value("a", ""));
    assert!(nearly_names("Lisbno Portela Airport", "Lisbon Airport") && nearly_names("Kopenhagn", "Copenhagen"));
    assert!(!nearly_names("Gate B12", "gate b13") && !nearly_names("Rio", "Ria"));
    assert!(!nearly_names("Airport Lisbon", "Lisbon Airport"));
}

#[test]
fn sites() {
    let sites =
        ["https://a.b.Example.co.uk", "https://x.github.io", "http://127.0.0.1:80", "http://localhost", "about:blank"]
            .map(site_of);
    assert_eq!(sites.map(Option::unwrap_or_default), ["example.co.uk", "x.github.io", "127.0.0.1", "localhost", ""]);
    let stays = |url| same_site("https://a.shop.test/", url, &["*.pay.test".into()]);
    assert!(stays("https://shop.test") && stays("https://x.pay.test"));
    assert!(!stays("https://mypay.test") && !stays("about:blank"));
}

#[test]
fn a_risky_press_needs_a_verb_of_the_goals_own() {
    let risks = ["Place your order", "Payment", "Remove", "Close my account", "Log out", "Save"].map(risky);
    let expected = ["spend money", "spend money", "delete data", "end an account", "end the session", ""];
    assert_eq!(risks.map(Option::unwrap_or_default), expected);
    assert!(allowed_by("Pay now", "city: Oslo, then pay") && allowed_by("Save", ""));
    for goal in ["note: \"pay\"", "note: pay later", "mail pay@a.test", "do not pay", "order number: 7", "a payment"] {
        assert!(!allowed_by("Pay now", goal), "{goal}");
    }
}
