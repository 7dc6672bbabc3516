//! Turns what a person does into steps. It goes by what the page shows before and after each gesture, and not by the
//! events: whatever it took to give a field its value is one `set`.

mod distil;
mod naming;
mod value;

use alloc::collections::BTreeMap;
use serde::Deserialize;
use serde_json::{Value, json};

use self::value::{Edit, Held};
use super::Recipe;
use crate::page::{ActRequest, Control, RegionKind, Role, Snapshot};
use crate::policy::reach::reach;
use crate::policy::{Reach, commits, is_plain_link, only_looks, says_act};
use crate::prelude::*;
use crate::proof::{good_news, messages};
use crate::resolve::selection::selection;
use crate::resolve::{is_page_number, loads_more, turns_page};
use crate::words::{DISMISS, SEND, fold, words};

/// What a person has done.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GestureKind {
    /// Nothing yet: the page has loaded or changed, or the focus has moved.
    Look,
    /// A click, or its key.
    Press,
    /// Enter in a field.
    Enter,
}

/// A field that a person has typed or chosen in. The texts are whole, and absent for a password.
#[derive(Deserialize)]
#[non_exhaustive]
pub struct Typed {
    /// The field's node.
    pub node: u32,
    /// What it held at first.
    pub before: Option<String>,
    /// What it holds now.
    pub value: Option<String>,
}

/// One gesture, and its frame as it was just before.
#[derive(Deserialize)]
#[non_exhaustive]
pub struct Gesture {
    /// What it is.
    pub kind: GestureKind,
    /// The nodes that it has hit, innermost first.
    #[serde(default)]
    pub nodes: Vec<u32>,
    /// What has been typed since the last one.
    #[serde(default)]
    pub typed: Vec<Typed>,
    /// The frame.
    pub page: Snapshot,
}

/// A press, as the steps that would repeat it.
#[derive(Clone, Default)]
struct Click {
    /// None for one that only goes into a field.
    steps: Vec<Value>,
    /// Which gesture it was.
    at: usize,
    /// It sends, leaves the page or picks a record, so it is no part of working a widget.
    is_firm: bool,
    /// It only searches or turns a page, which a run does by itself to find a record.
    seeks: bool,
    /// The record that it is for.
    record: Option<Value>,
    /// It only opens a menu.
    opens_menu: bool,
    /// It may write, and this is what the page was saying then.
    old_news: Option<Vec<String>>,
    /// What the page said to it.
    answer: Option<String>,
}

#[derive(Clone)]
enum Item {
    Edit(Edit),
    Click(Click),
}

/// A chore that is being shown. It holds no password and no card.
#[derive(Default)]
pub struct Recording {
    url: String,
    items: Vec<Item>,
    /// What each field last held, and the gesture at which it was first seen.
    fields: BTreeMap<String, (Held, usize)>,
    count: usize,
    /// What each list was called when it was first seen, as its label takes in its options while it is open; and
    /// what each switch was last called.
    labels: BTreeMap<String, String>,
    /// The names of the records that it has touched.
    records: Vec<String>,
    /// The parts of the first address that seem to name a record.
    address_parts: Vec<String>,
}

/// The field of an open list or calendar, which only serves to pick from that.
fn is_in_popup(page: &Snapshot, control: &Control) -> bool {
    page.lies_in_a(control, RegionKind::Menu) && control.is_typeable() || control.is_search()
}

impl Recording {
    /// Takes the next gesture.
    pub fn note(&mut self, Gesture { kind, nodes, typed, page }: &Gesture) {
        self.count += 1;
        if self.url.is_empty() {
            self.url.clone_from(&page.url);
        }
        // A page that draws itself shows its record only after a while.
        if self.url == page.url && self.items.is_empty() {
            self.address_parts = naming::address_parts(page);
        }
        let page = &self.with_first_labels(page);
        self.note_values(page, typed);
        self.note_answer(page);
        let by_node = |node: &u32| page.controls.iter().find(|own| own.node == *node);
        let click = match (kind, nodes.iter().find_map(by_node)) {
            (GestureKind::Look, _) => return,
            (GestureKind::Enter, Some(field)) => self.enter(page, field),
            (_, Some(control)) => self.press(page, control),
            (_, None) => self.press_beside(page, nodes),
        };
        self.drop_refused(page, &click);
        self.items.push(Item::Click(Click { at: self.count, ..click }));
    }

    fn with_first_labels(&mut self, page: &Snapshot) -> Snapshot {
        let mut steady = page.clone();
        for list in steady.controls.iter_mut().filter(|own| own.role == Role::Combobox && !own.is_typeable()) {
            list.label.clone_from(self.labels.entry(page.key_of(list)).or_insert_with(|| list.label.clone()));
            if list.value == list.label {
                list.value.clear();
            }
        }
        steady
    }

    /// The items since the last firm click.
    fn open_items(&self) -> usize {
        self.items.iter().rposition(|item| matches!(item, Item::Click(own) if own.is_firm)).map_or(0, |at| at + 1)
    }

    fn enter_edit(&mut self, edit: Edit) {
        let start = self.open_items();
        let same = self.items[start..].iter_mut().find_map(|item| match item {
            Item::Edit(own) if own.key == edit.key => Some(own),
            _ => None,
        });
        match same {
            Some(own) => *own = Edit { was: own.was.clone(), label: own.label.clone(), ..edit },
            None => self.items.push(Item::Edit(edit)),
        }
    }

    fn note_values(&mut self, page: &Snapshot, typed: &[Typed]) {
        let (mut direct, mut other) = (Vec::new(), Vec::new());
        for control in
            page.controls.iter().filter(|own| !own.is_pressable() || own.is_toggle() && own.role == Role::Button)
        {
            let (key, now) = (page.key_of(control), Held::of(control));
            let (was, since) = self.fields.get(&key).cloned().unwrap_or((now.clone(), self.count));
            let old_name =
                control.is_toggle().then(|| self.labels.insert(key.clone(), control.label.clone())).flatten();
            match typed.iter().find(|own| own.node == control.node) {
                _ if let Some(name) = old_name.filter(|name| *name != control.label && was != now) => {
                    self.note_command(page, control, name);
                }
                Some(typed) => direct.extend(Edit::typed(page, control, was, typed)),
                None if was != now => other.push((control, was, since)),
                None => {}
            }
            self.fields.insert(key, (now, since));
        }
        // What typing or choosing has changed elsewhere, a run changes in the same way.
        other.retain(|(control, ..)| {
            !is_in_popup(page, control) && (control.role != Role::Radio || control.checked == Some(true))
        });
        let is_caused = direct.iter().any(|edit: &Edit| !edit.seeks);
        direct.into_iter().for_each(|edit| self.enter_edit(edit));
        if let Some((edit, since)) = Edit::worked(page, &other).filter(|_| !is_caused) {
            self.explain(edit, since);
        }
    }

    /// A switch whose name has changed with its state, as from "Pause" to "Resume", is a command and no value.
    fn note_command(&mut self, page: &Snapshot, switch: &Control, name: String) {
        let record = naming::row_of(page, switch).and_then(|row| self.record_at(page, row, None));
        if let Some(Item::Click(click)) =
            self.items.last_mut().filter(|item| matches!(item, Item::Click(own) if own.steps.is_empty()))
        {
            let target = record.as_ref().map_or(json!(name), |row| json!({ "name": name, "row": row }));
            *click = Click { steps: [json!({ "press": target })].into(), is_firm: true, record, ..click.clone() };
        }
    }

    /// A field has changed with no typing. If clicks have done that, it takes their place.
    fn explain(&mut self, edit: Edit, since: usize) {
        let is_working = |item: &Item| match item {
            Item::Click(own) => !own.is_firm && own.at >= since,
            Item::Edit(own) => own.seeks || own.key == edit.key || (edit.is_transfer() && own.is_choice()),
        };
        let start = self.items.iter().rposition(|item| !is_working(item)).map_or(0, |at| at + 1);
        if self.items[start..].iter().any(|item| matches!(item, Item::Click(_))) {
            let is_own = |item: &Item| matches!(item, Item::Edit(own) if own.key == edit.key && own.is_transfer() == edit.is_transfer());
            let kept: Vec<Item> = self.items.drain(start..).filter(is_own).collect();
            self.items.extend(kept);
            self.enter_edit(edit);
        }
    }

    fn note_answer(&mut self, page: &Snapshot) {
        let last = self.items.iter_mut().rev().find_map(|item| match item {
            Item::Click(own) if !own.steps.is_empty() => Some(own),
            _ => None,
        });
        if let Some(Click { old_news: Some(old), answer: answer @ None, .. }) = last {
            *answer = good_news(page).into_iter().find(|line| !old.contains(line));
        }
    }

    /// A send that the site has turned down, and that is now made again, is no step.
    fn drop_refused(&mut self, page: &Snapshot, click: &Click) {
        let Some(at) = self.open_items().checked_sub(1) else { return };
        let is_same = matches!(&self.items[at], Item::Click(own) if own.steps == click.steps && own.answer.is_none());
        if is_same && click.old_news.is_some() && messages(page).len() > good_news(page).len() {
            self.items.remove(at);
        }
    }

    fn enter(&mut self, page: &Snapshot, field: &Control) -> Click {
        if field.is_search() {
            return Click { steps: [json!({ "submit": true })].into(), seeks: true, ..Click::default() };
        }
        // In a list of suggestions, or of tags, Enter only picks.
        if field.role == Role::Combobox || field.autocomplete || field.form.is_none() {
            return Click::default();
        }
        Click {
            steps: [json!({ "submit": true })].into(),
            is_firm: true,
            old_news: Some(good_news(page)),
            ..Click::default()
        }
    }

    /// A click that has hit no control opens its row, if rows open.
    fn press_beside(&mut self, page: &Snapshot, nodes: &[u32]) -> Click {
        let row = page.records().find(|(_, own)| nodes.contains(&own.node) && !own.opens.is_empty());
        let Some(record) = row.and_then(|(at, _)| self.record_at(page, at, None)) else { return Click::default() };
        Click {
            steps: [json!({ "open": { "row": record } })].into(),
            is_firm: true,
            record: Some(record),
            ..Click::default()
        }
    }

    fn record_at(&mut self, page: &Snapshot, row: usize, label: Option<&str>) -> Option<Value> {
        let record = naming::record(page, row, label)?;
        self.records.extend(record.as_str().map(String::from));
        Some(record)
    }

    /// Takes back the ticks and the chosen action, and gives a press for each row in their place.
    fn press_for_rows(&mut self, page: &Snapshot, button: &Control) -> Option<Click> {
        let chosen =
            selection(page, button).filter(|own| own.count == own.names.len() && !own.or_more && commits(button))?;
        let start = self.open_items();
        let is_selecting = |item: &Item| match item {
            Item::Edit(own) => matches!(own.now, Held::On(_)) || own.now == Held::Text(chosen.action.clone()),
            Item::Click(own) => own.steps.is_empty(),
        };
        self.items[start..]
            .iter()
            .all(|item| is_selecting(item) || matches!(item, Item::Edit(own) if own.seeks))
            .then_some(())?;
        let rows = chosen.boxes.iter().map(|id| self.record_at(page, page.record_of(page.control(id)?)?, None));
        let records: Vec<Value> = rows.collect::<Option<_>>()?;
        let kept: Vec<Item> = self.items.drain(start..).filter(|item| !is_selecting(item)).collect();
        self.items.extend(kept);
        let steps = records.iter().map(|row| json!({ "press": { "name": chosen.action, "row": row } })).collect();
        Some(Click {
            steps,
            is_firm: true,
            record: records.first().cloned(),
            old_news: Some(good_news(page)),
            ..Click::default()
        })
    }

    /// The record whose menu the last click opened. Its item alone is the step.
    fn menu_owner(&mut self, item: &Control) -> Option<Value> {
        let Some(Item::Click(Click { opens_menu: true, record: Some(record), .. })) =
            self.items.last().filter(|_| item.dialog || item.role == Role::Menuitem).cloned()
        else {
            return None;
        };
        self.items.pop();
        Some(record)
    }

    fn press(&mut self, page: &Snapshot, control: &Control) -> Click {
        let list =
            control.popup_for.as_deref().and_then(|id| page.control(id)).filter(|own| own.role == Role::Combobox);
        if let Some(list) = list {
            // It may show the choice only once it has closed, which the next press may not wait for.
            if control.role == Role::Link {
                let opened = self
                    .items
                    .iter()
                    .rev()
                    .find_map(|item| if let Item::Click(own) = item { Some(own.at) } else { None });
                self.explain(
                    Edit::new(page, list, Held::of(list), Held::Text(control.label.clone())),
                    opened.unwrap_or(0),
                );
            }
            return Click::default();
        }
        if !control.is_pressable() || (control.is_toggle() && control.role == Role::Button) {
            return Click::default();
        }
        if let Some(click) = self.press_for_rows(page, control) {
            return click;
        }
        let (label, request) = (fold(&control.label), ActRequest::default());
        let (is_link, looks) = (is_plain_link(page, control), only_looks(page, control, &request));
        let row = page.record_of(control).filter(|_| !control.dialog || page.dialog_of(control).is_some());
        let is_its_name = |at: &usize| {
            is_link && page.regions[*at].cells.iter().flat_map(|cell| cell.lines()).any(|line| line == control.label)
        };
        if let Some(at) = row
            .filter(is_its_name)
            .filter(|at| naming::record(page, *at, Some(&control.label)) == Some(json!(control.label)))
        {
            let is_data = page.regions[at]
                .cells
                .iter()
                .any(|cell| !cell.is_empty() && page.controls_in(at).all(|own| own.label != *cell));
            let record = is_data.then(|| self.record_at(page, at, Some(&control.label))).flatten();
            return Click {
                steps: [json!({ "open": control.label })].into(),
                is_firm: true,
                record,
                ..Click::default()
            };
        }
        let opens_menu = control.unfolds() || crate::resolve::way::is_menu(control);
        let record = self.menu_owner(control).or_else(|| self.record_at(page, naming::row_of(page, control)?, None));
        let turns = turns_page(control) || loads_more(control) || is_page_number(page, control);
        let searches = control.submit && reach(page, control, &request) == Reach::Reads && !says_act(&control.label);
        let sends = control.submit || says_act(&control.label) || SEND.opening(&label).is_some();
        let target = naming::target(page, control, record.as_ref());
        let step = if looks && record.is_none() && !control.submit {
            json!({ "open": target })
        } else {
            json!({ "press": target })
        };
        let is_nameless = words(&label).next().is_none() && record.is_none() && !control.submit;
        let is_banner = DISMISS.has(&label) && self.items.is_empty();
        Click {
            steps: [step].into_iter().filter(|_| !is_nameless && !is_banner).collect(),
            at: 0,
            is_firm: control.address().is_some() || control.submit || record.is_some(),
            seeks: (turns && looks) || searches,
            old_news: (!looks && !searches && (sends || commits(control))).then(|| good_news(page)),
            answer: None,
            opens_menu,
            record,
        }
    }

    /// The names of the records that were touched, which are likely to vary.
    pub fn records(&self) -> &[String] {
        &self.records
    }

    /// The parts of the first address that seem to name a record.
    pub fn address_parts(&self) -> &[String] {
        &self.address_parts
    }

    /// The shortest plan for what has been shown so far. It has no name yet, and only its secrets as parameters.
    pub fn recipe(&self) -> Recipe {
        distil::recipe(self)
    }
}
