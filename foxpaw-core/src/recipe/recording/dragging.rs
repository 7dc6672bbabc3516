//! A card that a person has dragged to another column.

use serde_json::{Value, json};

use crate::page::Snapshot;
use crate::prelude::*;
use crate::resolve::{card, column};

#[derive(Clone)]
pub struct Drag {
    pub title: String,
    from: Option<String>,
}

/// The name by which a `move` step finds the column that a card lies in.
fn lane_of(page: &Snapshot, title: &str) -> Option<String> {
    let own = card(page, title).ok()??;
    let names = page.around(own.region).map(|(at, region)| (at, some(&region.name).unwrap_or(region.title().into())));
    let uncounted =
        |name: String| String::from(name.trim_end_matches(|c: char| c.is_ascii_digit() || " ()".contains(c)));
    names
        .map(|(at, name)| (at, uncounted(name)))
        .find(|(at, name)| name != title && column(page, name) == Some(*at))
        .map(|own| own.1)
}

impl Drag {
    /// What a press on these nodes would drag, if it turns out to be a drag.
    pub fn of(page: &Snapshot, nodes: &[u32]) -> Option<Self> {
        let title = |node: &u32| {
            let control = page.controls.iter().find(|own| own.node == *node);
            let record = page.records().find(|(_, own)| own.node == *node).map(|(_, own)| own);
            let titles = [
                record.or(control.and_then(|own| page.row_of(own))).map(|own| own.title()),
                control.map(|own| &*own.label),
            ];
            titles.into_iter().flatten().find(|title| matches!(card(page, title), Ok(Some(_)))).map(String::from)
        };
        nodes.iter().find_map(title).map(|title| Self { from: lane_of(page, &title), title })
    }

    /// Its step, once the page shows the card elsewhere.
    pub fn step(&self, page: &Snapshot) -> Option<Value> {
        let lane = lane_of(page, &self.title).filter(|lane| Some(lane) != self.from.as_ref())?;
        Some(json!({ "move": self.title, "to": lane }))
    }
}
