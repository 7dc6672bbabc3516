//! Reads the caller's JSON, and writes ours.

use foxpaw_core::{Chooser, Date, Goal, Order, Plan, RunState, Snapshot};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsError;

pub type Thrown<T> = Result<T, JsError>;

/// The error leaves serde's own message out, as that may quote a secret.
pub fn read<T: DeserializeOwned>(json: &str, what: &str) -> Thrown<T> {
    serde_json::from_str(json).map_err(|_| JsError::new(&format!("{what} has the wrong shape")))
}

pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn date(iso: &str) -> Thrown<Date> {
    Date::try_from(iso.to_owned()).map_err(JsError::new)
}

pub fn assemble(reports: &str) -> Thrown<Snapshot> {
    Snapshot::assemble(read(reports, "the page's report")?).ok_or_else(|| JsError::new("the page could not be read"))
}

/// A goal, and the options that shape its run.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    text: String,
    /// Steps as JSON, in place of a goal.
    plan: Option<String>,
    values: Option<Vec<(String, String)>>,
    #[serde(default)]
    blank: Vec<String>,
    #[serde(default)]
    secrets: Vec<(String, String)>,
    submit: Option<bool>,
    today: Date,
    locale: Option<String>,
    max_steps: Option<f64>,
    #[serde(default)]
    allow_hosts: Vec<String>,
    #[serde(default)]
    chooser: Chooser,
    #[serde(default)]
    spans: Vec<(String, String)>,
}

impl Setup {
    fn order(&self) -> Order {
        Order::of_locale(self.locale.as_deref().unwrap_or(""))
    }

    pub fn goal(&self) -> Thrown<Goal> {
        let mut goal = Goal::parse(&self.text, self.today, self.order())?;
        let given = Goal::of_values(self.values.clone().unwrap_or_default(), self.submit.unwrap_or(true))?;
        goal.requirements.splice(..0, given.requirements);
        goal.submit &= given.submit;
        Ok(goal.with_blanks(self.blank.iter().map(String::as_str))?.with_secrets(&self.secrets)?)
    }

    pub fn state(json: &str) -> Thrown<RunState> {
        let setup: Self = read(json, "the goal or an option")?;
        let mut state = match &setup.plan {
            Some(json) => {
                RunState::of_plan(Plan::from_json(json, setup.today, setup.order())?.with_secrets(&setup.secrets))
            }
            None => RunState::new(&setup.text, setup.goal()?, setup.today),
        };
        state.adopt_spans(setup.spans.iter().map(|(label, span)| (label.as_str(), span.as_str())));
        if let Some(most) = setup.max_steps {
            state.limit_steps(most as usize);
        }
        (state.allow_hosts, state.chooser) = (setup.allow_hosts, setup.chooser);
        Ok(state)
    }
}
