//! What a goal would do on a page, without touching it.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::effect::Halt;
use crate::machine::Step;
use crate::placement::{Placement, Want};
use crate::secret::{Secrets, masked};
use crate::{Operation, RunState, Snapshot};

/// A value, and the field that it goes to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlannedField {
    /// The field's label.
    pub label: String,
    /// The value, masked if it is sensitive.
    pub value: String,
}

/// The answer of [`preview`].
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FormPlan {
    /// Whether the form would be sent.
    pub sends: bool,
    /// Where to.
    pub destination: Option<String>,
    /// By which button.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub button: Option<String>,
    /// What would go where, in the goal's order.
    pub fields: Vec<PlannedField>,
    /// The control behind each of `fields`.
    pub control_ids: Vec<String>,
    /// The parts of the goal that each of `fields` serves, by their place in it.
    pub parts: Vec<Vec<usize>>,
    /// The parts that no control of this page fits.
    pub unmatched: Vec<String>,
    /// Why it would not be sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked: Option<String>,
}

fn values(state: &RunState) -> impl Iterator<Item = &Placement> {
    state.placements.iter().filter(|placement| placement.want != Want::Press)
}

pub(crate) fn planned_fields(state: &RunState, page: &Snapshot) -> Vec<PlannedField> {
    let field = |placement: &Placement| {
        let control = placement.locate(page);
        let value = match &placement.want {
            Want::Text(text) | Want::Pick(text) if placement.sensitive => masked(text),
            Want::Text(text) | Want::Pick(text) => text.clone(),
            Want::Picks { names, .. } if placement.sensitive => masked(&names.concat()),
            Want::Picks { names, .. } => names.join(", "),
            Want::Date(date) => {
                date.format(control.and_then(|control| control.date_format.as_deref()).unwrap_or("YYYY-MM-DD"))
            }
            Want::Options(chosen) | Want::Files(chosen) => {
                let options = control.and_then(|control| control.options.as_deref()).unwrap_or_default();
                let label = |value: &String| {
                    options
                        .iter()
                        .find(|option| option.value == *value)
                        .map_or(value.clone(), |option| option.label.clone())
                };
                chosen.iter().map(label).collect::<Vec<_>>().join(", ")
            }
            Want::On(false) => "unchecked".into(),
            Want::On(true) | Want::Press => "checked".into(),
        };
        PlannedField { label: control.map_or(placement.label.as_str(), |control| control.title()).into(), value }
    };
    values(state).map(field).collect()
}

/// Plans a fresh run on `page`. It fails only if the caller's chooser does.
pub fn preview(mut state: RunState, page: Snapshot) -> Operation<Result<FormPlan, String>> {
    Step::start(|world| async move {
        state.place(&page, &world).await.map_err(Halt::message)?;
        state
            .placements
            .iter_mut()
            .filter(|placement| placement.want != Want::Press)
            .for_each(|placement| placement.proof = Some(String::new()));
        let sender = state.sender(&page).filter(|_| state.submit);
        // Filling the form is what usually enables its button.
        let objection =
            sender.and_then(|sender| state.objection(&page, &crate::Control { disabled: false, ..sender.clone() }));
        let torn = state.reasons.values().find(|_| state.submit && state.placements.is_empty()).cloned();
        let (blocked, secrets) = (page.captcha.then(|| "captcha".into()).or(objection).or(torn), Secrets::of(&state));
        let sends = sender.is_some() && blocked.is_none();
        Ok(FormPlan {
            sends,
            destination: sender.filter(|_| sends).and_then(|sender| sender.action.clone()),
            button: sender.filter(|sender| sender.is_pressable()).map(|sender| sender.label.clone()),
            fields: planned_fields(&state, &page),
            control_ids: values(&state).map(|placement| placement.control_id.clone()).collect(),
            parts: values(&state).map(|placement| placement.parts.clone()).collect(),
            unmatched: state.unplaced().into_iter().map(|at| secrets.scrub(&state.requirements[at].text)).collect(),
            blocked: blocked.map(|reason| secrets.scrub(&reason)),
        })
    })
}
