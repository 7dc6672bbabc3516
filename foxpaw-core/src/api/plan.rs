//! A plan that a caller has written.

use crate::plan::written::{PlanError, read};
use crate::planner::rules::frame::{Agenda, said};
use crate::prelude::*;

/// Steps that have been checked, and can be run.
#[derive(Clone)]
pub struct Plan {
    pub(super) json: String,
    pub(super) calendar: Calendar,
    pub(super) secrets: Vec<(String, String)>,
}

pub(super) fn agenda_of(json: &str, calendar: Calendar) -> Result<Agenda, PlanError> {
    let mut agenda = Agenda::default();
    let (steps, mut limits) = read(json, &mut |text| said(text, calendar, &mut agenda.limits))?;
    agenda.limits.never.append(&mut limits.never);
    agenda.limits.on_page = limits.on_page;
    Ok(Agenda { steps, ..agenda })
}

impl Plan {
    /// Reads `{ "steps": […] }`, or the list alone, as [`crate::plan_schema`] describes it. `today` and `order` are
    /// for the dates in its words.
    pub fn from_json(json: &str, today: Date, order: Order) -> Result<Self, PlanError> {
        let calendar = Calendar { today, order };
        agenda_of(json, calendar).map(|_| Self { json: json.into(), calendar, secrets: Vec::new() })
    }

    /// Puts each secret in place of its `{{NAME}}` in the values. A secret is never parsed, and never reported.
    pub fn with_secrets(self, secrets: &[(String, String)]) -> Self {
        Self { secrets: secrets.into(), ..self }
    }
}
