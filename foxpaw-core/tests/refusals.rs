//! What is refused before a page is touched, and which recipes only change a record.

use foxpaw_core::*;
use serde_json::{Value, json};

/// What is typed into a page with one field, and why the run has stopped.
fn typed(state: RunState) -> (Vec<String>, Option<String>) {
    let mut all: Vec<String> = Vec::new();
    let result = run_task(state, RunOptions::default()).run(|effect| match effect {
        Effect::Read => {
            let field = json!({ "id": "0:1", "node": 1, "tag": "input", "label": "Note", "value": all.concat() });
            Reply::Page(
                serde_json::from_value(json!({ "url": "https://a.test/", "text": "A", "controls": [field] })).unwrap(),
            )
        }
        Effect::Perform(batch) => {
            all.extend(batch.actions[0].request.value.clone());
            Reply::performed(vec![serde_json::from_value(json!({ "ok": true })).unwrap()])
        }
        _ => Reply::Done,
    });
    (all, result.blocked_reason)
}

fn plan(steps: &str) -> Result<Plan, PlanError> {
    Plan::from_json(steps, Date::default(), Order::default())
}

fn ways(value: &str) -> [RunState; 4] {
    let (secrets, today) = ([("KEY".into(), "{{OTHER}}".into())], Date::default());
    let words = format!("note: \"{value}\"");
    let of_steps = |step: Value| RunState::of_plan(plan(&json!([step]).to_string()).unwrap().with_secrets(&secrets));
    let of_goal = |text: &str, goal: Result<Goal, Error>| {
        RunState::new(text, goal.unwrap().with_secrets(&secrets).unwrap(), today)
    };
    [
        of_steps(json!({ "set": { "Note": value } })),
        of_steps(json!({ "say": words })),
        of_goal(&words, Goal::parse(&words, today, Order::default())),
        of_goal("", Goal::of_values([("Note".into(), value.into())], false)),
    ]
}

#[test]
fn an_unknown_name_in_braces_is_refused_and_doubled_braces_are_typed() {
    for state in ways("Dear {{NAME}}") {
        let (all, reason) = typed(state);
        assert!(all.is_empty() && reason.as_ref().is_some_and(|own| own.contains("{{{{NAME}}}}")), "{reason:?}");
    }
    for (value, expected) in
        [("a {{{{KEY}}}} b", "a {{KEY}} b"), ("{{KEY}} {{{{X}}}}", "{{OTHER}} {{X}}"), ("{{ a }}", "{{ a }}")]
    {
        ways(value).into_iter().for_each(|state| assert_eq!(typed(state).0, [expected]));
    }
    for text in ["{{A}}", "{{{A}}}", "{{{{A}}}}", "{{{{A}}", "{{A}}}}{{B}}"] {
        assert_eq!(typed(ways(&literal(text))[0].clone()).0, [text]);
    }
}

fn recipe(steps: Value) -> Result<Recipe, RecipeError> {
    let parameters = json!([{ "name": "who" }, { "name": "text" }]);
    Recipe::from_json(
        &json!({ "recipe": 1, "name": "R", "url": "https://a.test/", "parameters": parameters, "steps": steps })
            .to_string(),
    )
}

#[test]
fn a_recipes_value_stays_text_and_its_unknown_name_is_refused() {
    assert!(recipe(json!([{ "set": { "Note": "{{other}}" } }])).unwrap_err().to_string().contains("{{{{NAME}}}}"));
    let own = recipe(json!([{ "set": { "Note": "{{{{x}}}} {{text}}" } }])).unwrap();
    let bound = own.bind(&[("who".into(), "a".into()), ("text".into(), "{{y}}".into())]).unwrap();
    assert_eq!(typed(RunState::of_plan(plan(&bound.steps).unwrap())).0, ["{{x}} {{y}}"]);
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    for steps in [r#"[{ "set": { "Fee": "5", "Fee": "50" } }]"#, r#"[{ "press": "Save", "press": "Delete" }]"#] {
        assert!(plan(steps).err().unwrap().to_string().contains("twice"), "{steps}");
        let file = format!(r#"{{ "recipe": 1, "name": "R", "url": "https://a.test/", "steps": {steps} }}"#);
        assert!(Recipe::from_json(&file).unwrap_err().to_string().contains("twice"));
    }
}

#[test]
fn a_recipe_only_changes_if_it_sets_a_named_records_fields_and_saves() {
    let (set, save) = (json!({ "set": { "Email": "{{text}}" } }), json!({ "press": "Save changes" }));
    let cases = [
        (json!([{ "set": { "Email": "{{text}}" }, "in": "{{who}}" }, save]), true),
        (json!([{ "open": "Users" }, { "open": "{{who}}" }, { "press": "Edit" }, set, { "submit": true }]), true),
        (json!([{ "go": "/users/{{who}}" }, set, save]), true),
        (json!([set, save]), false),
        (json!([{ "create": "user" }, set, save]), false),
        (json!([{ "open": "{{who}}" }, { "open": "New message" }, set, save]), false),
        (json!([{ "open": "{{who}}" }, set, { "press": "Send" }]), false),
        (json!([{ "open": "{{who}}" }, set, { "press": "Save as copy" }]), false),
        (json!([{ "add": { "Notes": "{{text}}" }, "in": "{{who}}" }, save]), false),
        (json!([{ "press": { "name": "Remind", "row": "{{who}}" } }]), false),
    ];
    for (steps, is_change) in cases {
        assert_eq!(recipe(steps.clone()).unwrap().only_changes(), is_change, "{steps}");
    }
}
