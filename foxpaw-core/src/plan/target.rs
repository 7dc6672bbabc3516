//! What a step is aimed at. Never a selector.

use schemars::JsonSchema;

use super::Test;
use crate::prelude::*;

/// A kind of control, as people name it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Button,
    Link,
    Tab,
    Checkbox,
    Radio,
    Dropdown,
    Slider,
    TextArea,
    #[serde(rename = "field")]
    TextField,
}

impl Sort {
    pub fn named(folded: &str) -> Option<Self> {
        use Sort::*;
        let all = [Button, Link, Tab, Checkbox, Radio, Dropdown, Slider, TextArea, TextField];
        all.into_iter().zip(SORTS).find(|(_, names)| names.has(folded)).map(|(sort, _)| sort)
    }
}

/// A control.
#[derive(Clone, Default)]
pub struct Target {
    pub name: String,
    pub sort: Option<Sort>,
    /// Its place among those that fit, from 1; -1 is the last.
    pub nth: Option<i32>,
    pub row: Option<Row>,
    /// The dialog, section or menu that it is in; empty for any dialog.
    pub within: Option<String>,
    /// A snapshot's ref, until the run has begun, and then the key of that control.
    pub reference: Option<String>,
    pub key: Option<String>,
}

impl Target {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Whether it is a name and no more.
    pub fn is_plain(&self) -> bool {
        self.sort.is_none()
            && self.nth.is_none()
            && self.row.is_none()
            && self.within.is_none()
            && self.reference.is_none()
            && self.key.is_none()
    }

    /// Whether it names nothing at all.
    pub fn is_empty(&self) -> bool {
        self.name.is_empty() && self.is_plain()
    }
}

/// A record, or several, by cells under their columns. An empty column stands for any.
#[derive(Clone, Default, PartialEq)]
pub struct Row {
    pub cells: Vec<(String, Test)>,
}

impl Row {
    /// The record that has a cell of just this text.
    pub fn named(name: &str) -> Self {
        Self { cells: [(String::new(), Test::is(name))].into() }
    }

    /// What to search for it by.
    pub fn name(&self) -> &str {
        self.cells.iter().find(|(_, test)| *test == Test::is(&test.value)).map_or("", |(_, test)| &test.value)
    }
}
