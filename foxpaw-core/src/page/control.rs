//! Something on a page that a person could use.

use crate::prelude::*;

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
    /// The label of its `optgroup`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) group: String,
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
    /// It is half ticked: neither on nor off.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) mixed: bool,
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
    #[serde(skip_serializing_if = "is_false")]
    pub guessed: bool,
    /// It takes several choices or files.
    #[serde(skip_serializing_if = "is_false")]
    pub multiple: bool,
    /// It has the focus.
    #[serde(skip_serializing_if = "is_false")]
    pub focused: bool,
    /// It shows or hides a child list.
    #[serde(skip_serializing_if = "is_false")]
    pub list: bool,
    /// The innermost region that it lies in, by its place in the snapshot's `regions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<usize>,
    /// Its place among its row's cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    /// It can be dragged.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) draggable: bool,
    /// A link that a script makes act.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) scripted: bool,
    /// A hidden input stands beside it, as one that takes the id of a suggestion does.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) twinned: bool,
    /// That input's name, and a hash of its value if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) twin: Option<(String, String)>,
    /// A script, and not the markup, has given it its value.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) loaded: bool,
    /// The classes of the box that draws its border, if it has none of its own.
    #[serde(rename = "box", skip_serializing_if = "String::is_empty")]
    pub(crate) wrapper: String,
    /// Its form's method is POST.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) posts: bool,
    /// A script has taken it over since it was given its value, and so does not know of that.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) unheard: bool,
    /// It lies in something that is marked as busy.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) busy: bool,
    /// It is one of the boxes that a card's number is spread over.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) piece: bool,
}

impl Control {
    pub(crate) fn options(&self) -> &[SelectOption] {
        self.options.as_deref().unwrap_or_default()
    }

    pub(crate) fn chosen(&self) -> impl Iterator<Item = &SelectOption> {
        self.options().iter().filter(|option| option.selected)
    }

    /// Its chosen options, or its value, or else what it displays around an empty input.
    pub(crate) fn face(&self) -> String {
        match &self.options {
            Some(_) => self.chosen().map(|option| &option.label).join(", "),
            None => if self.value.is_empty() { &self.shown } else { &self.value }.clone(),
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.checked == Some(true)
    }

    pub(crate) fn says(&self, phrases: Phrases) -> bool {
        phrases.occur_in(&fold(&self.label))
    }

    pub(crate) fn opens_with(&self, phrases: Phrases) -> bool {
        phrases.opens(&fold(&self.label))
    }

    pub(crate) fn is_called(&self, phrases: Phrases) -> bool {
        phrases.has(&fold(&self.label))
    }

    /// Whether its label is one of these marks.
    pub(crate) fn shows(&self, marks: Phrases) -> bool {
        marks.has(self.label.trim())
    }

    /// Whether its label or its classes say so.
    pub(crate) fn hints_at(&self, phrases: Phrases) -> bool {
        phrases.occur_in(&fold_identifier(&format!("{} {}", self.label, self.hint)))
    }

    pub(crate) fn is_saving_icon(&self) -> bool {
        self.guessed && self.role == Role::Button && SAVING_ICON.has(&self.label)
    }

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

    /// Whether it takes several lines of text.
    pub(crate) fn is_text_area(&self) -> bool {
        self.role == Role::Textbox && self.tag != "input"
    }

    pub(crate) fn asks_for(&self, concept: Concept) -> bool {
        let named = Meaning::of(&fold_identifier(&format!("{} {}", self.label, self.name)));
        Concept::of_autocomplete(&self.autofill) == Some(concept) || (named.names(concept) && !named.generic)
    }

    /// Whether it is a box to search or filter by.
    pub(crate) fn is_search(&self) -> bool {
        let says_so = |text: &String| SEARCH.opens(&fold(text));
        let is_named = || self.name == "q" || [&self.label, &self.placeholder, &self.name].into_iter().any(says_so);
        self.is_typeable() && !self.is_text_area() && !self.multiple && (self.role == Role::Searchbox || is_named())
    }

    /// Whether it is a list of how many rows a page may show.
    pub(crate) fn is_page_size(&self) -> bool {
        let is_size =
            |label: &str| words(&fold(&label.replace(',', ""))).all(|word| is_number(word) || SIZE_WORD.has(word));
        let named =
            || fold_identifier(&[&self.label, &self.name, &self.dom_id, &self.hint, &self.face()].iter().join(" "));
        let has_sizes =
            has_digit(&self.face()) && is_size(&self.face()) && self.options().iter().all(|own| is_size(&own.label));
        self.role == Role::Combobox && has_sizes && PAGE_SIZE.occur_in(&named())
    }

    /// The address that following it loads, as written.
    pub(crate) fn address(&self) -> Option<&str> {
        let href = self.href.as_deref()?.trim();
        let is_route = href.starts_with("#/") || href.starts_with("#!");
        let stays = href.is_empty() || (href.starts_with('#') && !is_route);
        (!stays && !href.to_ascii_lowercase().starts_with("javascript:")).then_some(href)
    }

    /// Whether it opens a menu or a section that is shut.
    pub(crate) fn unfolds(&self) -> bool {
        self.expanded.map_or(!matches!(&*self.popup, "" | "false"), |is_open| !is_open)
    }

    /// Whether it is the tab that is chosen, or the heading of a section that is unfolded.
    pub(crate) fn is_open_section(&self) -> bool {
        (self.role == Role::Tab && self.is_on())
            || (self.expanded == Some(true) && self.role == Role::Button && self.popup.is_empty())
    }

    /// Its frame and form. Controls outside any form share one key per frame.
    pub(crate) fn form_key(&self) -> (i64, Option<u32>) {
        (self.frame_id, self.form)
    }

    pub(crate) fn is_beside(&self, other: &Self) -> bool {
        self.form_key() == other.form_key()
    }

    /// Whether a press of `button` may send it. Hosted card fields lie in a frame of their own.
    pub fn goes_with(&self, button: &Self) -> bool {
        button.form.is_none() || self.form == button.form || self.frame_id != button.frame_id
    }

    /// The best name to show a person.
    pub(crate) fn title(&self) -> &str {
        let texts = [&self.label, &self.group, &self.hint, &self.name];
        texts.into_iter().find(|text| !text.is_empty()).map_or(&self.id, |text| without_colon(text))
    }
}

/// A label, to be followed by a colon of our own.
pub(crate) fn without_colon(label: &str) -> &str {
    Some(label.trim_end_matches([':', '：', ' ', '\u{a0}'])).filter(|bare| !bare.is_empty()).unwrap_or(label)
}
