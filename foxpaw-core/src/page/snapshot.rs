//! One reading of a page.

use url::Url;

use super::{Control, Op, Region, Section};
use crate::prelude::*;

/// A link that is in the document but not shown, as those of a menu that opens under the pointer are.
#[derive(Clone, Default, Deserialize)]
pub struct Tucked {
    pub label: String,
    pub href: String,
}

/// One frame of a page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct FrameState {
    /// 0 for the top frame.
    pub frame_id: i64,
    /// Its address.
    pub url: String,
    /// What its links are relative to, where that is not its address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// Changes when its document, its address or one of its fields does.
    pub key: String,
    /// Firefox's id for its document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document_id: Option<String>,
    /// The HTTP status of its document, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// Its document came by exactly one redirect, within its own origin.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) redirected: bool,
    /// Whether its document has scripts, and so may change by itself.
    #[serde(skip_serializing_if = "is_false")]
    pub scripted: bool,
    /// The visible text of a frame other than the top one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// Its document has yet to finish loading.
    #[serde(skip_serializing)]
    pub(crate) loading: bool,
    /// It shows a spinner, or something that is marked as busy.
    #[serde(skip_serializing)]
    pub(crate) spinning: bool,
    /// Its tab is in the background.
    #[serde(skip_serializing)]
    pub(crate) hidden: bool,
    /// The address before it in its tab's history.
    #[serde(skip_serializing)]
    pub(crate) before: Option<String>,
}

/// One reading of a page.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Snapshot {
    /// The top frame's address.
    pub url: String,
    /// Its title.
    pub title: String,
    /// Its visible text, a line per block.
    pub text: String,
    /// Its visible `h1` and `h2` texts.
    pub headings: Vec<String>,
    /// Whether content lies below the viewport.
    pub more: bool,
    /// The controls of all frames, in page order.
    pub controls: Vec<Control>,
    /// The frames that could be read.
    pub frames: Vec<FrameState>,
    /// Whether a captcha stands in the way.
    pub captcha: bool,
    /// Visible alerts, and fields marked invalid.
    pub errors: Vec<String>,
    /// Whether there are more than 20,000 controls, so that the rest are left out.
    #[serde(skip_serializing_if = "is_false")]
    pub cut: bool,
    /// Its tables, rows, cards, dialogs, panels and navigation, each after the one that it lies in.
    pub regions: Vec<Region>,
    #[serde(skip)]
    pub(crate) tucked: Vec<Tucked>,
    #[serde(skip)]
    pub(crate) sections: Vec<Section>,
}

impl Snapshot {
    pub(crate) fn control(&self, id: &str) -> Option<&Control> {
        self.controls.iter().find(|control| control.id == id)
    }

    pub(crate) fn all(&self) -> Vec<&Control> {
        self.controls.iter().collect()
    }

    pub(crate) fn has_label(&self, text: &str) -> bool {
        self.controls.iter().any(|own| own.label == text)
    }

    /// What can be pressed now.
    pub(crate) fn usable(&self) -> impl Iterator<Item = &Control> + Clone {
        self.controls.iter().filter(|own| own.is_pressable() && !own.disabled)
    }

    /// The controls of the form that `control` is in.
    pub(crate) fn form(&self, control: &Control) -> impl Iterator<Item = &Control> + Clone {
        let key = control.form_key();
        self.controls.iter().filter(move |own| own.form_key() == key)
    }

    /// The HTTP status of its top document, or 0.
    pub(crate) fn status(&self) -> u16 {
        self.frame(0).and_then(|frame| frame.status).unwrap_or(0)
    }

    /// Where a link leads.
    pub(crate) fn address_of(&self, link: &Control) -> Option<String> {
        self.resolve(link.frame_id, link.address()?)
    }

    /// Whether two links lead to one page, however each spells its address.
    pub(crate) fn lead_alike(&self, one: &Control, other: &Control) -> bool {
        let bare = |link| Some(self.address_of(link)?.replace("/?", "?").trim_end_matches(['/', '?']).to_string());
        one.address().is_some()
            && (one.address() == other.address() || bare(one).is_some_and(|own| Some(own) == bare(other)))
    }

    pub(crate) fn is_at(&self, link: &Control) -> bool {
        self.address_of(link).is_some_and(|url| url == self.url)
    }

    /// The button or link that an action on `control` presses. Enter in a field presses its form's first submit button.
    pub fn pressed_by<'a>(&'a self, control: &'a Control, op: Op) -> Option<&'a Control> {
        let default = || self.form(control).find(|own| op == Op::Enter && own.submit);
        Some(control).filter(|control| control.is_pressable()).or_else(default)
    }

    pub(crate) fn frame(&self, frame_id: i64) -> Option<&FrameState> {
        self.frames.iter().find(|frame| frame.frame_id == frame_id)
    }

    /// Whether it may change by itself.
    pub(crate) fn is_scripted(&self) -> bool {
        self.frames.iter().any(|frame| frame.scripted)
    }

    /// How its dates are to be compared with those of `own`. A day past the twelfth shows which figure comes first.
    pub(crate) fn calendars(&self, own: Calendar) -> Calendars {
        let order_of = |word: &str| {
            let figures: Vec<u32> = word.splitn(4, '/').map_while(|part| part.parse().ok()).collect();
            match figures[..] {
                [13..=31, 1..=12, _] => Some(Order::DayFirst),
                [1..=12, 13..=31, _] => Some(Order::MonthFirst),
                _ => None,
            }
        };
        let order = self.text.split_whitespace().filter(|word| word.contains('/')).find_map(order_of);
        Calendars { wanted: own, shown: Calendar { order: order.unwrap_or(own.order), ..own } }
    }

    pub(crate) fn frame_url(&self, frame_id: i64) -> &str {
        self.frame(frame_id).map_or(&self.url, |frame| &frame.url)
    }

    /// Names a frame's document. Control ids start afresh in each.
    pub(crate) fn document(&self, frame_id: i64) -> &str {
        self.frame(frame_id).and_then(|frame| frame.document_id.as_deref()).unwrap_or_else(|| self.frame_url(frame_id))
    }

    /// Names a control across readings.
    pub(crate) fn key_of(&self, control: &Control) -> String {
        format!("{} {}", self.document(control.frame_id), control.id)
    }

    /// Names a control's form across readings.
    pub(crate) fn form_of(&self, control: &Control) -> String {
        format!("{} {}/{}", self.document(control.frame_id), control.frame_id, control.form.map_or(-1, i64::from))
    }

    /// An address that is written in a frame, made whole.
    pub(crate) fn resolve(&self, frame_id: i64, href: &str) -> Option<String> {
        let base = self.frame(frame_id).and_then(|frame| frame.base.as_deref()).unwrap_or(self.frame_url(frame_id));
        let url = Url::parse(base).ok()?.join(href).ok()?;
        matches!(url.scheme(), "http" | "https").then(|| url.into())
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        let texts = [&self.text].into_iter().chain(self.frames.iter().map(|frame| &frame.text));
        texts.flat_map(|text| text.lines()).map(str::trim).filter(|line| !line.is_empty())
    }
}
