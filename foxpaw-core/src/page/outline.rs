//! A page as a tree of short lines for an agent: a table as a table, and each row with its own controls.
//!
//! Long runs of like records are folded, and what is left out can always be asked for.

use super::text::{control_lines, head, inert, prose, quoted};
use super::tree::{Node, Tree};
use super::{Control, Region, RegionKind, Role, Snapshot};
use crate::prelude::*;

/// A short page is nearly always an answer, which the agent would only have to ask for next.
const SHORT_TEXT: usize = 400;
const CARD_CHARS: usize = 200;
const CELL_CHARS: usize = 300;
const MOST_HEADINGS: usize = 12;
/// How many lines of navigation and of submit buttons are kept from behind the cut.
const MOST_KEPT: usize = 20;

/// What an agent asks to see.
#[derive(Default)]
pub struct Narrowing<'a> {
    /// A region's reference or name.
    pub region: Option<&'a str>,
    /// Text that a line must hold.
    pub find: Option<&'a str>,
    /// The line to go on from.
    pub from: usize,
    /// Whether to give links' addresses.
    pub links: bool,
}

/// How much is shown at once.
#[derive(Clone, Copy)]
struct Room {
    lines: usize,
    /// A run of more records than `.0` shows its first `.1`.
    fold: (usize, usize),
}

const WHOLE: Room = Room { lines: 150, fold: (15, 10) };
const BRIEF: Room = Room { lines: 50, fold: (4, 3) };
const UNFOLDED: Room = Room { lines: 150, fold: (usize::MAX, 0) };

struct Line {
    depth: usize,
    text: String,
    /// It is a way on, so it is shown even if it lies behind the cut.
    is_way: bool,
}

struct Writer<'a> {
    page: &'a Snapshot,
    tree: Tree,
    room: Room,
    links: bool,
    /// A record with one of these titles is never folded away.
    sought: &'a [String],
    lines: Vec<Line>,
}

/// A cell's text, which cannot pass for two cells or for a control.
fn cell_text(cell: &str) -> String {
    let shown = cut(cell, CELL_CHARS);
    inert(&[shown, if shown == cell { "" } else { "…" }].concat().replace('\n', " / "))
        .replace('|', "¦")
        .replace('[', "［")
}

fn holds(text: &str, wanted: &str) -> bool {
    text.to_lowercase().contains(&wanted.to_lowercase())
}

impl Writer<'_> {
    fn push(&mut self, depth: usize, text: String, is_way: bool) {
        self.lines.push(Line { depth, text, is_way });
    }

    fn control(&self, control: &Control) -> String {
        let address =
            control.href.as_ref().filter(|_| self.links).and_then(|own| self.page.resolve(control.frame_id, own));
        address.map_or_else(|| control.line(), |address| format!("{} -> {}", control.line(), inert(&address)))
    }

    /// Its row says which record it is for, so its label need not.
    fn control_in(&self, record: &Region, control: &Control) -> String {
        let mut own = control.clone();
        own.near.clear();
        let names_row =
            record.cells.iter().any(|cell| cell.len() > 2 && own.label.contains(cell) && own.label != *cell);
        if own.role == Role::Checkbox && names_row && own.cell == Some(0) {
            own.label = "select".into();
        }
        self.control(&own)
    }

    fn row(&self, record: &Region, controls: &[&Control]) -> String {
        let cell = |at: usize| {
            let is_here = |own: &&&Control| own.cell.filter(|cell| *cell < record.cells.len()).unwrap_or(0) == at;
            let own: Vec<&&Control> = controls.iter().filter(is_here).collect();
            let text = record.cells.get(at).map_or("", String::as_str);
            let rest = own.iter().fold(text.to_string(), |rest, control| rest.replacen(&control.label, "", 1));
            let is_told = !own.is_empty() && !rest.contains(char::is_alphanumeric);
            let has_list = own.iter().any(|control| control.options.is_some());
            let words = Some(cell_text(text)).filter(|_| !is_told && !has_list);
            words.into_iter().chain(own.iter().map(|own| self.control_in(record, own))).join(" ")
        };
        format!("| {} |", (0..record.cells.len().max(1)).map(cell).join(" | "))
    }

    fn card(&self, record: &Region, controls: &[&Control]) -> String {
        let words = record.lines().filter(|line| controls.iter().all(|own| own.label != *line)).join(" · ");
        let words = Some(cut(&cell_text(&words), CARD_CHARS).to_string()).filter(|words| !words.is_empty());
        format!("- {}", words.into_iter().chain(controls.iter().map(|own| self.control_in(record, own))).join(" "))
    }

    fn region(&mut self, at: usize, depth: usize, is_way: bool) {
        let (page, children) = (self.page, self.tree.children(Some(at)).to_vec());
        let region = &page.regions[at];
        let controls: Vec<&Control> = children.iter().filter_map(|node| page.controls.get(node.control()?)).collect();
        let inner: Vec<Node> = children.iter().copied().filter(|node| node.control().is_none()).collect();
        // What looks like one of several cards may be a whole column of the page.
        let is_small = controls.len() <= 8;
        let (line, rest) = match region.kind {
            RegionKind::Row if is_small || !self.page.regions[region.parent.unwrap_or(at)].columns.is_empty() => {
                (self.row(region, &controls), inner)
            }
            RegionKind::Item if is_small && inner.is_empty() => (self.card(region, &controls), inner),
            _ if children.is_empty() && region.kind != RegionKind::Dialog => return,
            RegionKind::Row | RegionKind::Item => return self.nodes(&children, depth, is_way),
            kind => {
                let kind = serde_json::json!(kind).as_str().map(String::from).unwrap_or_default();
                let name = Some(format!(" {}", quoted(&region.name))).filter(|_| !region.name.is_empty());
                let rows = inner.iter().filter(|node| node.region().is_some_and(|at| page.regions[at].is_record()));
                let count = Some(format!(" ({} rows)", rows.count())).filter(|_| region.kind == RegionKind::Table);
                let details: String = [name, count].into_iter().flatten().collect();
                (format!("{kind} {}{details}", region.as_link().id), children)
            }
        };
        let is_way = is_way || region.kind == RegionKind::Navigation;
        self.push(depth, line, is_way);
        if !region.columns.is_empty() {
            let heads: Vec<String> = region.columns.iter().map(|head| cell_text(head)).collect();
            self.push(depth + 1, format!("| {} |", heads.join(" | ")), false);
        }
        if region.kind == RegionKind::Dialog {
            self.push(depth + 1, self.card(region, &[]), false);
        }
        self.nodes(&rest, depth + 1, is_way);
    }

    fn records(&mut self, run: &[Node], depth: usize, is_way: bool) {
        let (page, (longest, first)) = (self.page, self.room.fold);
        let title = |at: usize| page.regions[at].lines().find(|line| !line.is_empty());
        let is_sought = |at: usize| self.sought.iter().any(|own| Some(&**own) == title(at));
        let all = run.iter().filter_map(|node| node.region()).enumerate();
        let (shown, folded): (Vec<_>, Vec<_>) =
            all.partition(|(place, at)| run.len() <= longest || *place < first || is_sought(*at));
        shown.into_iter().for_each(|(_, at)| self.region(at, depth, is_way));
        if let Some((_, at)) = folded.first() {
            let next = page.regions[*at].as_link().id;
            self.push(depth, format!("… {} more like these: snapshot with region \"{next}\"", folded.len()), false);
        }
    }

    fn nodes(&mut self, nodes: &[Node], depth: usize, is_way: bool) {
        let page = self.page;
        let is_record = |node: &Node| node.region().is_some_and(|at| page.regions[at].is_record());
        for run in nodes.chunk_by(|a, b| (is_record(a) && is_record(b)) || a.control().and(b.control()).is_some()) {
            let controls: Vec<&Control> = run.iter().filter_map(|node| page.controls.get(node.control()?)).collect();
            match run[0] {
                first if is_record(&first) => self.records(run, depth, is_way),
                Node::Region(at) => self.region(at, depth, is_way),
                Node::Control(_) => {
                    for (own, text) in control_lines(&controls, &|_| !self.links, &|own| self.control(own)) {
                        self.push(depth, text, is_way || own[0].submit || own[0].role == Role::Link);
                    }
                }
            }
        }
    }

    /// The lines that hold `wanted`, each under the lines that it lies in and its table's header.
    fn keep_only(&mut self, wanted: &str) {
        let mut is_kept = vec![false; self.lines.len()];
        let mut outer: Vec<usize> = Vec::new();
        for (at, line) in self.lines.iter().enumerate() {
            outer.truncate(outer.partition_point(|own| self.lines[*own].depth < line.depth));
            if holds(&line.text, wanted) {
                let headers = outer.iter().filter(|own| self.lines[**own].text.starts_with("table")).map(|own| own + 1);
                outer.iter().copied().chain(headers).chain([at]).for_each(|own| is_kept[own] = true);
            }
            outer.push(at);
        }
        let mut marks = is_kept.into_iter();
        self.lines.retain(|_| marks.next().unwrap_or(false));
    }

    /// One part of the lines, and where the next starts.
    fn part(&self, from: usize) -> (Vec<String>, Option<usize>) {
        let spelled = |line: &Line| format!("{}{}", " ".repeat(line.depth), line.text);
        let mut part: Vec<String> = self.lines.iter().skip(from).take(self.room.lines).map(spelled).collect();
        let end = from.saturating_add(self.room.lines);
        let Some(rest) = self.lines.get(end..).filter(|rest| !rest.is_empty()) else { return (part, None) };
        part.push(format!("… {} more lines", rest.len()));
        let ways: Vec<&Line> = rest.iter().filter(|line| line.is_way && from == 0).collect();
        part.extend(ways[ways.len().saturating_sub(MOST_KEPT)..].iter().map(|line| line.text.clone()));
        (part, Some(end))
    }
}

fn writer<'a>(page: &'a Snapshot, room: Room, sought: &'a [String]) -> Writer<'a> {
    Writer { page, tree: Tree::of(page), room, links: false, sought, lines: Vec::new() }
}

fn text(page: &Snapshot) -> impl Iterator<Item = String> {
    let lines: Vec<&str> = match page.text.len() > SHORT_TEXT {
        true => page.headings.iter().take(MOST_HEADINGS).map(String::as_str).collect(),
        false => page.text.lines().collect(),
    };
    let title = (!lines.is_empty()).then(|| "Text:".into());
    title.into_iter().chain(lines.into_iter().map(prose))
}

/// The region that is asked for, or a record and those that follow it.
fn nodes_of(writer: &Writer, wanted: &str) -> Option<Vec<Node>> {
    let regions = || writer.page.regions.iter().enumerate();
    let is_kind = |own: &Region| serde_json::json!(own.kind) == wanted && !own.is_record();
    let is_named = |own: &Region| own.name.to_lowercase() == wanted.to_lowercase() || is_kind(own);
    let named = writer.page.regions.iter().positions(is_named).map(Node::Region).collect_vec();
    match regions().find(|(_, own)| own.as_link().id == wanted) {
        Some((at, own)) if own.is_record() => {
            let siblings = writer.tree.children(own.parent).iter().skip_while(|node| **node != Node::Region(at));
            let is_like = |node: &&Node| node.region().is_some_and(|at| writer.page.regions[at].is_record());
            Some(siblings.take_while(is_like).copied().collect())
        }
        Some((at, _)) => Some(vec![Node::Region(at)]),
        None => Some(named).filter(|own| !own.is_empty()),
    }
}

/// The page as a tree, or the part that is asked for, and the line that the next part starts at. `said` are its
/// messages. `None` if it has no such region.
pub fn outline(page: &Snapshot, said: &[String], narrowing: &Narrowing) -> Option<(String, Option<usize>)> {
    let Narrowing { region, find, from, links } = *narrowing;
    let is_whole = region.is_none() && find.is_none();
    let mut writer = Writer { links, ..writer(page, if is_whole { WHOLE } else { UNFOLDED }, &[]) };
    let nodes = region.map_or_else(|| Some(writer.tree.children(None).to_vec()), |own| nodes_of(&writer, own))?;
    writer.nodes(&nodes, 0, false);
    if let Some(wanted) = find {
        writer.keep_only(wanted);
        let is_prose = |line: &&str| holds(line, wanted) && region.is_none() && writer.lines.is_empty();
        let found: Vec<String> = page.text.lines().filter(is_prose).map(prose).collect();
        found.into_iter().for_each(|line| writer.push(0, line, false));
    }
    let (mut part, next) = writer.part(from);
    part.extend((part.is_empty() && !is_whole).then(|| "Nothing on this page fits.".into()));
    let text = text(page).filter(|_| is_whole && from == 0);
    Some((head(page, said).into_iter().chain(part).chain(text).join("\n"), next))
}

/// What a step that has failed could have used: the dialog that is in the way, or else the page with its records
/// folded but for the `candidates`.
pub fn brief(page: &Snapshot, said: &[String], candidates: &[String]) -> String {
    let names: Vec<String> = candidates.iter().filter_map(|own| own.split(", ").next()).map(String::from).collect();
    let mut writer = writer(page, BRIEF, &names);
    let dialog = page.regions.iter().rposition(|own| own.modal);
    let nodes = dialog.map_or_else(|| writer.tree.children(None).to_vec(), |at| vec![Node::Region(at)]);
    writer.nodes(&nodes, 0, false);
    head(page, said).into_iter().chain(writer.part(0).0).join("\n")
}
