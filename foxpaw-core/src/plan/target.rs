//! What a step is aimed at. Never a selector.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::words::text::Phrases;

/// A kind of control, as people name it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Sort {
    Button,
    Link,
    Tab,
    Checkbox,
    Radio,
    Dropdown,
    TextArea,
    TextField,
}

/// Each kind, and its names. The first is its name in a written plan.
pub const SORTS: [(Sort, Phrases); 8] = [
    (Sort::Button, Phrases("button|icon")),
    (Sort::Link, Phrases("link")),
    (Sort::Tab, Phrases("tab")),
    (Sort::Checkbox, Phrases("checkbox|check box|tick box|switch|toggle")),
    (Sort::Radio, Phrases("radio|radio button")),
    (Sort::Dropdown, Phrases("dropdown|drop down|dropdown list|select box|list|combobox")),
    (Sort::TextArea, Phrases("textarea|text area|editor")),
    (Sort::TextField, Phrases("field|text field|textbox|text box|input|input field|input box|box")),
];

impl Sort {
    pub fn named(folded: &str) -> Option<Self> {
        SORTS.iter().find(|(_, names)| names.has(folded)).map(|(sort, _)| *sort)
    }
}

/// A control.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub sort: Option<Sort>,
    /// Its place among those that fit, from 1; -1 is the last.
    pub nth: Option<i32>,
    pub row: Option<Subject>,
    /// The dialog, section or menu that it is in; empty for any dialog.
    pub within: Option<String>,
    /// All of the words that these were read from. A control that is called just that comes first.
    pub said: String,
}

/// A record, or several: by words, or by cells under their columns.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub words: String,
    /// An empty column stands for any.
    pub cells: Vec<(String, String)>,
}

impl Subject {
    pub fn described(words: &str) -> Self {
        Self { words: words.into(), cells: Vec::new() }
    }

    /// The record that has a cell of just this text.
    pub fn named(name: &str) -> Self {
        Self { words: String::new(), cells: [(String::new(), name.into())].into() }
    }

    pub fn text(&self) -> String {
        let cells = self.cells.iter().map(|(_, value)| value.as_str());
        if self.words.is_empty() {
            cells.collect::<Vec<_>>().join(", ")
        } else {
            self.words.replace(['"', '“', '”'], "")
        }
    }
}
