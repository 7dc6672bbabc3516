//! Which presses are put to the caller first, and what the caller is shown of them.

mod plan;

use super::edit::changes;
use super::{ActEffect, Action, Browser, Done, Effect, Press, Reply};
use crate::page::{Control, PlannedField, Role};
use crate::policy::{Reach, Warrant, commits, reach, says_act};
use crate::prelude::*;
use crate::resolve::{Scene, Selection, listed_row, selection};

pub use self::plan::PlanApproval;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Approval {
    #[default]
    None,
    /// Those that pay, send or delete.
    Weighty,
    /// Any that may commit. The goal's author is not trusted, so the form's other values are shown too.
    All,
}

impl Approval {
    fn press_for(self, scene: Scene, action: &Action, secrets: &Secrets) -> Option<Press> {
        let (page, intent) = (scene.page, &action.intent);
        let (control, is_all) = (&intent.control, self == Self::All);
        let pressed =
            page.pressed_by(control, intent.request.op).filter(|_| intent.is_press() || control.is_pressable());
        // What is picked from a menu may be a command, and no value.
        let is_command =
            is_all && action.effect == ActEffect::Option && control.role != Role::Option && says_act(&control.label);
        let is_risky = intent.warrant != Warrant::Edit || !intent.is_press() || is_command;
        let risk =
            pressed.and_then(|button| risky(&button.label)).filter(|_| intent.warrant != Warrant::Look && is_risky);
        let sends = action.is_send() || (control.submit && !intent.request.hold && intent.warrant != Warrant::Look);
        let is_press = matches!(intent.warrant, Warrant::Asked | Warrant::Onward | Warrant::Opener);
        let may_commit = is_all && is_press && (commits(control) || control.draggable || control.is_toggle());
        (self != Self::None && (sends || risk.is_some() || may_commit || is_command)).then_some(())?;

        let is_given = |value: &str| scene.terms.secrets.iter().any(|(_, secret)| secret == value);
        let shown = |own: Option<&Control>, field: PlannedField| match own.filter(|own| own.holds_account()) {
            Some(own) if !is_given(&own.value) => PlannedField { value: own.value.clone(), ..field },
            _ => PlannedField { value: secrets.scrub(&field.value), ..field },
        };
        let placed = scene.draft.placements.iter().zip(scene.draft.fields(page));
        let is_placed = |other: &Control| scene.draft.placements.iter().any(|own| own.key() == page.key_of(other));
        let selection = selection(page, control)
            .map(|own| Selection { names: own.names.iter().map(|name| secrets.scrub(name)).collect(), ..own });
        let is_row = |other: &Control| selection.as_ref().is_some_and(|own| own.boxes.contains(&other.id));
        let is_other = |other: &&Control| is_all && other.goes_with(control) && !is_placed(other) && !is_row(other);
        let others = page.controls.iter().filter(is_other).filter_map(|own| Some(shown(Some(own), own.entry()?)));
        let row = listed_row(page, control).map(|row| row.title());
        Some(Press {
            changes: (!scene.draft.placements.is_empty()).then(|| changes(scene, action, secrets, &shown)),
            label: if control.is_pressable() { control.label.clone() } else { "Enter".into() },
            risk,
            url: secrets.scrub(&page.url),
            destination: control.action.as_ref().map(|action| secrets.scrub(action)),
            record: row.or(scene.focus.as_ref().map(|focus| focus.title.as_str())).map(|title| secrets.scrub(title)),
            fields: placed.map(|(own, field)| shown(own.locate(page), field)).chain(others).collect(),
            card: page.controls.iter().any(|other| other.goes_with(control) && other.holds_card()),
            selection,
            writes: Vec::new(),
        })
    }
}

/// How much the caller is asked and told.
#[derive(Default)]
pub struct Approvals {
    pub level: Approval,
    /// Present if one approval may cover several of the plan's writes.
    pub plan: Option<PlanApproval>,
    /// Each attempt is reported.
    pub reports: bool,
    /// So is each write that others follow.
    pub reports_milestones: bool,
    /// A choice from a list must be no command.
    pub only_picks: bool,
    /// The last action was approved, and so is the answer to its own question.
    pub is_approved: bool,
    /// A later step is to send what is being filled in.
    pub sends_later: bool,
    /// A hash of the last press that was asked about, and whether its approval has yet to be used.
    shown: u32,
    pub is_unused: bool,
}

impl Approvals {
    /// Has a press approved, if it needs that. One that `reads` needs it only for a risk.
    pub async fn ask(&mut self, scene: Scene<'_>, action: &Action, reads: bool, browser: &Browser) -> Done {
        let (intent, was_approved) = (&action.intent, core::mem::take(&mut self.is_approved));
        let commits = || reach(scene.page, &intent.control, &intent.request) == Reach::Commits;
        if self.only_picks && action.effect == ActEffect::Option && commits() {
            return Err(Reason::Unapproved(intent.control.label.clone()).into());
        }
        let press = self.level.press_for(scene, action, &browser.secrets);
        let Some(mut press) = press.filter(|press| press.risk.is_some() || press.card || !reads) else { return Ok(()) };
        let before = core::mem::replace(&mut self.shown, hash(&serde_json::to_string(&press).unwrap_or_default()));
        if core::mem::take(&mut self.is_unused) && before == self.shown {
            self.is_approved = true;
            return Ok(());
        } else if let Some(plan) = &mut self.plan {
            self.is_approved = plan.spend(scene, action, &press, was_approved);
            if self.is_approved {
                return Ok(());
            }
            press.writes = plan.renew(scene, action, &press, &browser.secrets);
        }
        let refusal = Reason::Unapproved(press.label.clone());
        match browser.world.ask(Effect::Approve(press)).await {
            Reply::Approved(is_approved) => self.is_approved = is_approved,
            other => return Err(other.into()),
        }
        if self.is_approved { Ok(()) } else { Err(refusal.into()) }
    }
}
