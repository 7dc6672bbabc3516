//! What a loan's scope lets a run or a single action do. Here each scope includes the ones below it.

use foxlend_core::Scope;
use foxpaw_core::{ActRequest, Control, Op, Role, Snapshot, commits, risky};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use url::Url;

use crate::{Error, refuse};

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
pub struct Deed {
    /// The control's id.
    pub r#ref: String,
    /// What to do.
    #[tsify(type = "string")]
    pub op: Op,
    /// What to type, choose or press.
    #[serde(default)]
    pub value: Option<String>,
}

/// How a [`Deed`] may be done.
#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Ruling {
    /// Load this address, so that no handler of the link runs.
    Follow { url: String },
    /// Carry the request out, once any press has been approved.
    Act {
        #[tsify(type = "import('foxpaw').ActRequest")]
        request: ActRequest,
        press: Option<Press>,
    },
}

fn rank(scope: Scope) -> (u8, &'static str, &'static str) {
    match scope {
        Scope::Read => (0, "read", "read"),
        Scope::Fill => (1, "fill", "fill in or press anything"),
        Scope::Submit => (2, "submit", "send anything"),
        Scope::Pay => (3, "pay", "pay"),
    }
}

/// Refuses what needs more than the loan has. Without a loan, nothing is out of scope.
pub fn require(held: Option<Scope>, needed: Scope) -> Result<(), Error> {
    let ((level, _, verb), held) = (rank(needed), held.map(rank));
    match held {
        Some((own, name, _)) if own < level => {
            refuse!("a {name} loan cannot {verb}: that needs the scope {}", rank(needed).1)
        }
        _ => Ok(()),
    }
}

impl Press {
    /// The scope that it needs. A form with a card in it pays, whatever its button says.
    pub fn scope(&self) -> Scope {
        let has_card = self.fields.iter().any(|field| field.value.starts_with("•••• "));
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

/// Rules on one action.
pub fn rule(held: Option<Scope>, page: &Snapshot, deed: Deed) -> Result<Ruling, Error> {
    let control = control_of(page, &deed.r#ref)?;
    let op = if deed.op == Op::Key && deed.value.as_deref() == Some("Enter") { Op::Enter } else { deed.op };
    let mut request = ActRequest::new(op, deed.value);
    let sends = match op {
        Op::Scroll => return Ok(Ruling::Act { request, press: None }),
        Op::Enter => true,
        Op::Key => !MOVING_KEYS.contains(&request.value.as_deref().unwrap_or("")),
        _ => commits(control),
    };
    if sends {
        let press = press_of(page, control, &request);
        require(held, press.scope())?;
        return Ok(Ruling::Act { request, press: Some(press) });
    }
    let only_looks = op == Op::Click
        && page.pressed_by(control, op).is_some()
        && !matches!(control.role, Role::Option | Role::Gridcell);
    require(held, if only_looks { Scope::Read } else { Scope::Fill })?;
    let leaves = control.href.as_deref().is_some_and(|href| !href.starts_with('#')) && control.expanded.is_none();
    if let Some(url) = target_of(page, control).filter(|_| only_looks && leaves && held == Some(Scope::Read)) {
        return Ok(Ruling::Follow { url });
    }
    request.hold = true;
    Ok(Ruling::Act { request, press: None })
}

fn press_of(page: &Snapshot, control: &Control, request: &ActRequest) -> Press {
    let button = page.pressed_by(control, request.op);
    let label = match (button, request.op) {
        (_, Op::Key) => format!("the key {} in {}", request.value.as_deref().unwrap_or(""), control.label),
        (Some(button), _) if button.near.is_empty() => button.label.clone(),
        (Some(button), _) => format!("{} ({})", button.label, button.near),
        (None, _) => format!("Enter in {}", control.label),
    };
    let fields = page.controls.iter().filter(|other| other.goes_with(control)).filter_map(Control::entry);
    Press {
        record: None,
        label,
        risk: button.and_then(|button| risky(&button.label)).map(String::from),
        url: page.url.clone(),
        destination: control.action.clone().or_else(|| target_of(page, control)),
        fields: fields.map(|field| FieldValue { label: field.label, value: field.value }).collect(),
    }
}
