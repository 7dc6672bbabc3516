//! A page as the run sees it.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Not;

use serde::{Deserialize, Serialize};

use crate::Op;

/// What kind of control it is, as ARIA names it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the variants are ARIA's roles")]
#[non_exhaustive]
#[rustfmt::skip]
pub enum Role {
    Button, Link, Checkbox, Radio, Switch, Tab, Menuitem, Menuitemradio, Option, Gridcell, Combobox,
    #[default]
    Textbox,
    Searchbox, Spinbutton, Slider,
}

/// One choice of a select.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the fields are the option element's")]
pub struct SelectOption {
    pub value: String,
    pub label: String,
    pub selected: bool,
}

/// Something on the page that a person could use.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Control {
    /// Its frame; 0 is the top one.
    pub frame_id: i64,
    /// Its number in its document.
    pub node: u32,
    /// `frameId:node`, constant for the element's lifetime.
    pub id: String,
    /// What kind of control it is.
    pub role: Role,
    /// Its element's name.
    pub tag: String,
    /// An input's type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its accessible name; failing that, the text beside it.
    pub label: String,
    /// The `name` attribute.
    pub name: String,
    /// The `placeholder` attribute.
    pub placeholder: String,
    /// The name of the closest named form, fieldset, dialog or landmark.
    pub section: String,
    /// At most 500 characters. A password reads `•••`.
    pub value: String,
    /// It cannot be used.
    pub disabled: bool,
    /// It cannot be typed into.
    pub read_only: bool,
    /// The form needs it.
    pub required: bool,
    /// It lies outside the viewport.
    pub offscreen: bool,
    /// It sends its form.
    pub submit: bool,
    /// Within a dialog, listbox, menu or grid.
    pub dialog: bool,
    /// A text field with suggestions.
    pub autocomplete: bool,
    /// A text field with a calendar.
    pub picker: bool,
    /// It is, or has been, a password field.
    pub secret: bool,
    /// Equal across reads if nothing about it changed.
    pub guard: String,
    /// A select's choices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<SelectOption>>,
    /// Whether it is on, if it can be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// Whether what it opens is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    /// Shared by one form's controls in a frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<u32>,
    /// On a suggestion, the `id` of its field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub popup_for: Option<String>,
    /// Such as `DD.MM.YYYY`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_format: Option<String>,
    /// Where it, or Enter in it, sends to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The `action` that was first seen, once that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_action: Option<String>,
    /// A link's `href` attribute.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    /// The `maxlength` attribute.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    /// Whether it still holds exactly what foxpaw last typed. This is how a password is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intact: Option<bool>,
    /// A hash of its row's text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub row: String,
    /// A little of its card's text, where other controls have the same name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub near: String,
    /// The text of its row or card; for a calendar's day, the caption.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub context: String,
    /// The question that a radio button, a checkbox or one of several boxes answers.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// Text beside it, where that is not its label.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// The `id` attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dom_id: String,
    /// The `autocomplete` attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub autofill: String,
    /// The `aria-haspopup` attribute.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub popup: String,
    /// What a list widget displays around its empty input.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub shown: String,
    /// It has no accessible name, so `label` is the text beside it.
    #[serde(skip_serializing_if = "<&bool>::not")]
    pub guessed: bool,
    /// It takes several choices or files.
    #[serde(skip_serializing_if = "<&bool>::not")]
    pub multiple: bool,
    /// It has the focus.
    #[serde(skip_serializing_if = "<&bool>::not")]
    pub focused: bool,
    /// It shows or hides a child list.
    #[serde(skip_serializing_if = "<&bool>::not")]
    pub list: bool,
}

impl Control {
    /// Whether it holds a value, as opposed to a state or nothing.
    pub(crate) fn is_field(&self) -> bool {
        matches!(self.role, Role::Textbox | Role::Searchbox | Role::Spinbutton | Role::Combobox | Role::Slider)
            || self.kind == "file"
    }

    pub(crate) fn is_typeable(&self) -> bool {
        let is_text = matches!(self.role, Role::Textbox | Role::Searchbox | Role::Spinbutton) || self.tag == "input";
        self.is_field() && is_text && !self.read_only && self.options.is_none() && self.kind != "file"
    }

    pub(crate) fn is_toggle(&self) -> bool {
        matches!(self.role, Role::Checkbox | Role::Radio | Role::Switch) || (self.checked.is_some() && !self.is_field())
    }

    pub(crate) fn is_pressable(&self) -> bool {
        !self.is_field() && !matches!(self.role, Role::Checkbox | Role::Radio | Role::Switch)
    }

    pub(crate) fn is_date(&self) -> bool {
        self.date_format.is_some() || self.picker
    }

    /// Its frame and form. Controls outside any form share one key per frame.
    pub(crate) fn form_key(&self) -> (i64, Option<u32>) {
        (self.frame_id, self.form)
    }

    /// Whether a press of `button` may send it. Hosted card fields lie in a frame of their own.
    pub fn goes_with(&self, button: &Self) -> bool {
        button.form.is_none() || self.form == button.form || self.frame_id != button.frame_id
    }

    /// The best name to show a person.
    pub(crate) fn title(&self) -> &str {
        [&self.label, &self.group, &self.hint, &self.name]
            .into_iter()
            .find(|text| !text.is_empty())
            .map_or(&self.id, |text| text)
    }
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
    /// Whether its document has scripts, and so may change by itself.
    #[serde(skip_serializing_if = "<&bool>::not")]
    pub scripted: bool,
    /// The visible text of a frame other than the top one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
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
    #[serde(skip_serializing_if = "<&bool>::not")]
    pub cut: bool,
}

impl Snapshot {
    pub(crate) fn control(&self, id: &str) -> Option<&Control> {
        self.controls.iter().find(|control| control.id == id)
    }

    /// The button or link that an action on `control` presses. Enter in a field presses its form's first submit button.
    pub fn pressed_by<'a>(&'a self, control: &'a Control, op: Op) -> Option<&'a Control> {
        let default =
            || self.controls.iter().find(|c| op == Op::Enter && c.submit && c.form_key() == control.form_key());
        Some(control).filter(|control| control.is_pressable()).or_else(default)
    }

    pub(crate) fn frame(&self, frame_id: i64) -> Option<&FrameState> {
        self.frames.iter().find(|frame| frame.frame_id == frame_id)
    }

    pub(crate) fn frame_url(&self, frame_id: i64) -> &str {
        self.frame(frame_id).map_or(&self.url, |frame| &frame.url)
    }

    /// Names a frame's document. Control ids start afresh in each.
    pub(crate) fn document(&self, frame_id: i64) -> &str {
        self.frame(frame_id).and_then(|frame| frame.document_id.as_deref()).unwrap_or_else(|| self.frame_url(frame_id))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        let texts = [&self.text].into_iter().chain(self.frames.iter().map(|frame| &frame.text));
        texts.flat_map(|text| text.lines()).map(str::trim).filter(|line| !line.is_empty())
    }
}
