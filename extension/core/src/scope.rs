//! What a loan's scope lets a run or a single action do. Here each scope includes the ones below it.

use foxlend_core::{Scope, scope_includes};
use foxpaw_core::{
    ActRequest, Control, Op, PlannedWrite, Reach, Role, SelectOption, Selection, Snapshot, reach, risky, selection,
};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use url::Url;

use crate::Error;

/// Keys that only move the focus or a selection. Any other may be a page's shortcut for sending or deleting.
const MOVING_KEYS: [&str; 10] =
    ["Escape", "Tab", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", "End", "PageUp", "PageDown"];

/// A press that waits for an approval. It has the shape of foxpaw's own.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Press {
    /// The button's label.
    pub label: String,
    /// What it risks besides sending.
    pub risk: Option<String>,
    /// The page.
    pub url: String,
    /// Where the form goes.
    pub destination: Option<String>,
    /// The record that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional)]
    pub record: Option<String>,
    /// What has been filled in, with secrets masked.
    pub fields: Vec<FieldValue>,
    /// Whether the form holds a payment card.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[tsify(optional)]
    pub card: bool,
    /// The rows of a list that it acts on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "import('foxpaw').Selection")]
    pub selection: Option<Selection>,
    /// Every write of a plan that a yes covers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional, type = "import('foxpaw').PlannedWrite[]")]
    pub writes: Vec<PlannedWrite>,
    /// The fields that a run has changed, where it has been given values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[tsify(optional, type = "import('foxpaw').ChangedField[]")]
    pub changes: Option<Vec<foxpaw_core::ChangedField>>,
}

/// One field of a [`Press`].
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct FieldValue {
    /// Its label.
    pub label: String,
    /// Its value.
    pub value: String,
}

/// What an agent asks to do to one control.
#[derive(Deserialize, Tsify)]
pub struct AgentAct {
    /// The control's id.
    pub r#ref: String,
    /// What to do.
    #[tsify(type = "string")]
    pub op: Op,
    /// What to type, choose or press.
    #[serde(default)]
    pub value: Option<String>,
}

/// How a [`AgentAct`] may be done.
#[derive(Serialize, Tsify)]
pub struct Ruling {
    /// The scope that it needs.
    #[tsify(type = "import('foxgate').Scope")]
    pub needs: Scope,
    /// What the page is to do.
    #[tsify(type = "import('foxpaw').ActRequest")]
    pub request: ActRequest,
    /// What the user must approve first.
    pub press: Option<Press>,
    /// For a plain link, the address that can be loaded in its place, so that no handler of the link runs.
    pub link: Option<String>,
}

/// Every scope, the least first.
const SCOPES: [Scope; 4] = [Scope::Read, Scope::Fill, Scope::Submit, Scope::Pay];

/// A scope's name, the same wherever it is shown.
pub fn name_of(scope: Scope) -> &'static str {
    ["read", "fill", "submit", "pay"][scope as usize]
}

/// The scopes that `held` includes besides itself. A foxgate grant covers one scope only, so each needs its own.
pub fn below(held: Scope) -> impl Iterator<Item = Scope> {
    SCOPES.into_iter().take(held as usize)
}

/// Why a loan may not do what needs `needed`, if it may not.
pub fn shortfall(held: Scope, needed: Scope) -> Option<String> {
    let verb = ["read", "fill in or change anything", "send anything", "pay"][needed as usize];
    let why = || format!("a {} loan cannot {verb}: that needs the scope {}", name_of(held), name_of(needed));
    (!scope_includes(held, needed)).then(why)
}

impl Press {
    /// The scope that it needs. A form with a card in it pays, whatever its button says.
    pub fn scope(&self) -> Scope {
        let has_card = self.card || self.fields.iter().any(|field| field.value.starts_with("•••• "));
        if self.risk.as_deref() == Some("spend money") || has_card { Scope::Pay } else { Scope::Submit }
    }
}

/// The control with this id, of the reading that the agent was last given.
pub fn control_of<'a>(page: &'a Snapshot, id: &str) -> Result<&'a Control, Error> {
    let found = page.controls.iter().find(|control| control.id == id);
    found.ok_or_else(|| Error("the last snapshot has no control with that ref: take a new one".into()))
}

/// Where a link leads, if that is a web address.
pub fn target_of(page: &Snapshot, link: &Control) -> Option<String> {
    let frame = page.frames.iter().find(|frame| frame.frame_id == link.frame_id)?;
    let url = Url::parse(frame.base.as_ref().unwrap_or(&frame.url)).ok()?.join(link.href.as_ref()?).ok()?;
    matches!(url.scheme(), "http" | "https").then(|| url.into())
}

/// The value behind the label that a snapshot lists. The value itself will do too.
fn option_named(options: &[SelectOption], wanted: &str) -> Result<String, Error> {
    let is_like = |own: &&SelectOption| own.label.to_lowercase() == wanted.trim().to_lowercase();
    let labelled: Vec<&SelectOption> = options.iter().filter(|own| own.label == wanted).collect();
    if labelled.iter().any(|own| own.value != labelled[0].value) {
        return Err(Error("several of its options have that label, so none is chosen".into()));
    }
    let valued = || options.iter().find(|own| own.value == wanted);
    let found = labelled.first().copied().or_else(valued).or_else(|| options.iter().find(is_like));
    Ok(found.map_or(wanted, |own| &own.value).into())
}

/// Rules on one action. `is_command` says that a choice from a list has turned out to be a command, and no value.
pub fn rule(page: &Snapshot, asked: AgentAct, is_command: bool) -> Result<Ruling, Error> {
    let control = control_of(page, &asked.r#ref)?;
    let op = if asked.op == Op::Key && asked.value.as_deref() == Some("Enter") { Op::Enter } else { asked.op };
    let value = match (&control.options, asked.value) {
        (Some(options), Some(wanted)) if op == Op::Select => Some(option_named(options, &wanted)?),
        (_, value) => value,
    };
    let mut request = ActRequest::new(op, value);
    let is_shortcut = op == Op::Key && !MOVING_KEYS.contains(&request.value.as_deref().unwrap_or(""));
    let reach = match reach(page, control, &request) {
        _ if is_shortcut || is_command => Reach::Commits,
        Reach::Commits if op == Op::Key => Reach::Edits,
        reach => reach,
    };
    let press = press_of(page, control, &request);
    let sends = op == Op::Enter || (op == Op::Click && control.submit);
    if reach == Reach::Commits || (sends && press.scope() == Scope::Pay) {
        return Ok(Ruling { needs: press.scope(), request, press: Some(press), link: None });
    }
    let leaves = control.href.as_deref().is_some_and(|href| !href.starts_with('#')) && control.expanded.is_none();
    let link = target_of(page, control).filter(|_| reach == Reach::Reads && op == Op::Click && leaves);
    request.hold = !(sends && reach == Reach::Reads);
    Ok(Ruling { needs: if reach == Reach::Reads { Scope::Read } else { Scope::Fill }, request, press: None, link })
}

fn press_of(page: &Snapshot, control: &Control, request: &ActRequest) -> Press {
    let button = page.pressed_by(control, request.op);
    let value = request.value.as_deref().unwrap_or("");
    let is_pick = request.op == Op::Select && control.role != Role::Option;
    let label = match (button, request.op) {
        (_, Op::Key) => format!("the key {value} in {}", control.label),
        _ if is_pick => format!("{value} in {}", control.label),
        (Some(button), _) if button.near.is_empty() => button.label.clone(),
        (Some(button), _) => format!("{} ({})", button.label, button.near),
        (None, _) => format!("Enter in {}", control.label),
    };
    let selection = selection(page, button.unwrap_or(control));
    let is_row = |other: &Control| selection.as_ref().is_some_and(|own| own.boxes.contains(&other.id));
    let form = || page.controls.iter().filter(|other| other.goes_with(control) && !is_row(other));
    let shown = |own: &Control| {
        let field = own.entry()?;
        Some(FieldValue {
            label: field.label,
            value: if own.holds_account() { own.value.clone() } else { field.value },
        })
    };
    Press {
        record: None,
        label,
        risk: if is_pick { risky(value) } else { button.and_then(|button| risky(&button.label)) }.map(String::from),
        url: page.url.clone(),
        destination: control.action.clone().or_else(|| target_of(page, control)),
        fields: form().filter_map(shown).collect(),
        card: form().any(Control::holds_card),
        selection,
        writes: Vec::new(),
        changes: None,
    }
}
