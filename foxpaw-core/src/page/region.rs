//! The page as a tree, and what it is about.

use super::{Control, Role, Snapshot};
use crate::prelude::*;

/// What a region is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RegionKind {
    /// A dialog or a drawer.
    Dialog,
    /// A menu, or a list of options.
    Menu,
    /// Navigation, tabs or a tree.
    Navigation,
    /// A form.
    Form,
    /// A table or a grid.
    Table,
    /// One of its rows, or a term with its definition.
    Row,
    /// A list item, or one of several like cards.
    Item,
    /// Any other part that has a name.
    #[default]
    Panel,
}

/// A part of a page.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Region {
    /// What it is.
    pub kind: RegionKind,
    /// Its frame.
    pub frame_id: i64,
    /// Its number in its document.
    pub node: u32,
    /// The region that it lies in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// Its label or heading.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// A row's cells, or the lines of a card or a dialog. A line feed parts the pieces of one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<String>,
    /// A table's headers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    /// A dialog that keeps the rest of the page from being used.
    #[serde(skip_serializing_if = "is_false")]
    pub modal: bool,
    /// A record has more than its cells hold.
    #[serde(skip_serializing_if = "is_false")]
    pub(crate) cut: bool,
    /// How far down a record lies in what scrolls it, in pixels.
    #[serde(skip_serializing)]
    pub(crate) top: i32,
    /// A row's `aria-rowindex`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) index: Option<u32>,
    /// The column of each cell or header, where a grid does not draw all from the first.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "places")]
    pub(crate) places: Vec<usize>,
    /// On a list's last record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scroll: Option<Scroll>,
    /// How many records and how many columns a table says that it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) total: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) width: Option<usize>,
    /// How far a table is scrolled sideways, if it draws only the columns that are in view.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pan: Option<u32>,
    /// The guard of a row that can be clicked as a whole.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) opens: String,
}

/// How a list can be scrolled.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Scroll {
    pub is_at_top: bool,
    pub is_at_end: bool,
    /// It keeps room for rows that it does not draw.
    pub is_hollow: bool,
    /// It scrolls in a box of its own.
    pub is_boxed: bool,
}

/// A page may number its columns as it likes, and each number takes room in a row that is read.
fn places<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Vec<usize>, D::Error> {
    const LAST: f64 = 1000.0;
    Ok(Vec::<f64>::deserialize(source)?.into_iter().map(|place| place.min(LAST) as usize).collect())
}

impl Region {
    pub(crate) fn is_record(&self) -> bool {
        matches!(self.kind, RegionKind::Row | RegionKind::Item)
    }

    /// The first line of each cell.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().filter_map(|cell| cell.lines().next())
    }

    /// Every line of each cell.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().flat_map(|cell| cell.lines())
    }

    /// As something to click or to scroll by.
    pub(crate) fn as_link(&self) -> Control {
        let (frame_id, node) = (self.frame_id, self.node);
        Control { frame_id, node, id: format!("{frame_id}:{node}"), role: Role::Link, ..Control::default() }
    }

    /// The first line of its first cell that says anything.
    pub(crate) fn title(&self) -> &str {
        self.lines().find(|line| is_worded(line)).unwrap_or(&self.name)
    }

    /// Enough of it for a person to tell it from its neighbours.
    pub(crate) fn summary(&self) -> String {
        cut(&self.lines().take(3).join(", "), 100).into()
    }
}

impl Snapshot {
    /// A region and those that it lies in, innermost first.
    pub(crate) fn around(&self, mut next: Option<usize>) -> impl Iterator<Item = (usize, &Region)> + Clone {
        core::iter::from_fn(move || {
            let at = next?;
            let region = self.regions.get(at)?;
            next = region.parent.filter(|parent| *parent < at);
            Some((at, region))
        })
    }

    pub(crate) fn lies_in(&self, control: &Control, region: usize) -> bool {
        self.around(control.region).any(|(at, _)| at == region)
    }

    pub(crate) fn lies_in_a(&self, control: &Control, kind: RegionKind) -> bool {
        self.around(control.region).any(|(_, region)| region.kind == kind)
    }

    pub(crate) fn dialog_of(&self, control: &Control) -> Option<usize> {
        self.around(control.region).find(|(_, region)| region.kind == RegionKind::Dialog).map(|(at, _)| at)
    }

    /// Whether a button goes with a field: they share a form, or a dialog, whose buttons often stand outside its form.
    pub(crate) fn are_together(&self, button: &Control, field: &Control) -> bool {
        let dialog = self.dialog_of(button);
        dialog == self.dialog_of(field) && (dialog.is_some() || button.is_beside(field))
    }

    pub(crate) fn controls_in(&self, region: usize) -> impl Iterator<Item = &Control> {
        self.controls.iter().filter(move |control| self.lies_in(control, region))
    }

    /// The row or card that a control belongs to. A dialog belongs to none, wherever it lies.
    pub(crate) fn record_of(&self, control: &Control) -> Option<usize> {
        let mut inner = self.around(control.region).take_while(|(_, region)| region.kind != RegionKind::Dialog);
        inner.find(|(_, region)| region.is_record()).map(|(at, _)| at)
    }

    pub(crate) fn row_of(&self, control: &Control) -> Option<&Region> {
        self.regions.get(self.record_of(control)?)
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = (usize, &Region)> {
        self.regions.iter().enumerate().filter(|(_, region)| region.is_record())
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = usize> {
        self.records().map(|(at, _)| at)
    }

    pub(crate) fn columns_of(&self, row: &Region) -> &[String] {
        row.parent.and_then(|table| self.regions.get(table)).map_or(&[], |table| &table.columns)
    }

    /// Whether it is the user's own picture or address, behind which applications keep their account's pages.
    pub(crate) fn is_account_menu(&self, control: &Control) -> bool {
        let is_named = control.hints_at(ACCOUNT_MENU);
        let is_address = control.label.split(' ').next().is_some_and(is_email);
        control.role == Role::Button && !control.submit && self.record_of(control).is_none() && (is_named || is_address)
    }

    /// The dialog that is on top.
    pub(crate) fn dialog(&self) -> Option<usize> {
        let mut dialogs = self.regions.iter().enumerate().rev().filter(|(_, own)| own.kind == RegionKind::Dialog);
        dialogs.find(|(at, _)| self.controls_in(*at).next().is_some()).map(|(at, _)| at)
    }

    /// The dialog on top, if it has fields and keeps the page behind it from being used.
    pub(crate) fn modal(&self) -> Option<usize> {
        self.dialog().filter(|at| self.regions[*at].modal && self.controls_in(*at).any(Control::is_field))
    }

    /// Whether a dialog has its words, and has yet to show its controls.
    pub(crate) fn is_fading(&self) -> bool {
        let mut dialogs = self.regions.iter().enumerate().filter(|(_, own)| own.kind == RegionKind::Dialog);
        self.is_scripted() && (self.controls.is_empty() || dialogs.any(|(at, _)| self.controls_in(at).next().is_none()))
    }

    /// The words by which the page says what it is about: its title, first headings and address.
    pub(crate) fn topic(&self) -> Vec<String> {
        let is_query = |part: &&str| part.split_once('=').is_some_and(|(name, _)| QUERY.has(name));
        let path = path_of(&self.url).split(['?', '&']).filter(|part| !is_query(part)).join(" ");
        let headings = self.headings.iter().take(3).join(" ");
        let dialog = self.dialog().and_then(|at| self.regions.get(at)).map_or("", |dialog| &dialog.name);
        content(&format!("{} {headings} {dialog} {path}", self.title))
    }

    /// What the site calls itself: its front page's title, or the last part of another's, unless that heads the page.
    pub(crate) fn site_name(&self) -> &str {
        let last = [" | ", " - ", " – ", " · "].iter().find_map(|mark| self.title.rsplit_once(mark));
        let is_front = path_of(&self.url).chars().next().is_none_or(|first| first == '?');
        let is_apart = |name: &&str| self.headings.iter().all(|heading| !heading.contains(name));
        if is_front { &self.title } else { last.map(|(_, name)| name).filter(is_apart).unwrap_or("") }
    }

    /// What to call it in a report.
    pub(crate) fn caption(&self) -> &str {
        cut([&self.title].into_iter().chain(&self.headings).find(|text| !text.is_empty()).unwrap_or(&self.url), 60)
    }
}
