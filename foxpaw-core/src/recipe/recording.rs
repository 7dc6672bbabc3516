//! Turns what a person does into steps. It goes by what the page shows before and after each gesture, and not by the
//! events: whatever it took to give a field its value is one `set`.

mod distil;
mod dragging;
pub(super) mod naming;
mod pressing;
mod value;

use super::Recipe;
use crate::page::{Control, RegionKind, Role, Snapshot};
use crate::proof::{good_news, messages};
use crate::resolve::is_page_of;
use serde_json::{Value, json};

use self::dragging::Drag;
use self::value::{Edit, Held};
use crate::prelude::*;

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
    /// The last press has been a drag, which has now ended.
    Drop,
    /// The last press has brought a file.
    Download,
    /// A text has been copied.
    Copy,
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
    /// What has been copied.
    #[serde(default)]
    pub text: String,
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
    /// Its step would not find the control that was pressed.
    is_doubtful: bool,
    /// What the page said to it.
    answer: Option<String>,
}

impl Click {
    /// One that ends the work on a widget.
    fn firm(step: Value, record: Option<Value>) -> Self {
        Self { steps: vec![step], is_firm: true, record, ..Self::default() }
    }
}

#[derive(Clone)]
enum Item {
    Edit(Edit),
    Click(Click),
}

impl Item {
    fn edit(&self) -> Option<&Edit> {
        if let Self::Edit(own) = self { Some(own) } else { None }
    }

    fn click(&self) -> Option<&Click> {
        if let Self::Click(own) = self { Some(own) } else { None }
    }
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
    /// The names of the records that it has touched, each after what the page calls such records.
    records: Vec<(String, String)>,
    /// The name and the kind of the last link that was followed, which is a record if its page is headed so.
    link: Option<(String, String)>,
    /// What the last press would drag, and whether it has been dropped.
    drag: Option<(Drag, bool)>,
    /// The parts of the first address that seem to name a record.
    address_parts: Vec<(String, String)>,
}

/// The field of an open list or calendar, which only serves to pick from that.
fn is_in_popup(page: &Snapshot, control: &Control) -> bool {
    page.lies_in_a(control, RegionKind::Menu) && control.is_typeable() || control.is_search()
}

fn is_cell_of_opening_row(page: &Snapshot, control: &Control) -> bool {
    let is_bare = control.role == Role::Button && matches!(&*control.tag, "td" | "div" | "span");
    is_bare
        && page.row_of(control).is_some_and(|row| !row.opens.is_empty() && row.pieces().any(|own| own == control.label))
}

impl Recording {
    /// Takes the next gesture.
    pub fn note(&mut self, Gesture { kind, nodes, typed, page, .. }: &Gesture) {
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
        self.note_arrival(page);
        let by_node = |node: &u32| page.controls.iter().find(|own| own.node == *node);
        let click = match (kind, nodes.iter().find_map(by_node)) {
            (GestureKind::Look, _) => return,
            // Marking a cell's text is a click on its row, which has not opened.
            (GestureKind::Copy, _) => {
                let is_in_list = page.records().any(|(_, own)| nodes.contains(&own.node) && !own.opens.is_empty());
                let opens_row = |own: &Click| own.steps.iter().any(|step| !step["open"]["row"].is_null());
                while self.items.pop_if(|last| is_in_list && last.click().is_some_and(opens_row)).is_some() {}
                return;
            }
            (GestureKind::Drop, _) => return self.drag.iter_mut().for_each(|(_, is_dropped)| *is_dropped = true),
            (GestureKind::Download, _) => return self.note_download(),
            (GestureKind::Enter, Some(field)) => self.enter(page, field),
            // Under a real pointer, each cell of a row that opens may look like a button.
            (_, Some(cell)) if is_cell_of_opening_row(page, cell) => self.press_beside(page, nodes),
            (_, Some(control)) => self.press(page, control),
            (_, None) => self.press_beside(page, nodes),
        };
        self.drag = Drag::of(page, nodes).map(|own| (own, false));
        self.drop_refused(page, &click);
        self.items.push(Item::Click(Click { at: self.count, ..click }));
    }

    /// What the last press has turned out to be, now that the page shows what came of it.
    fn note_arrival(&mut self, page: &Snapshot) {
        let has_table = page.records().any(|(_, row)| !page.columns_of(row).is_empty());
        // A section's link stays where it was, beside the list that it has brought up.
        let stays = |name: &str| page.controls.iter().any(|own| own.address().is_some() && own.label == name);
        let arrived = self.link.take_if(|(_, name)| is_page_of(page, name));
        self.records.extend(arrived.filter(|(kind, name)| !(kind == "name" && has_table && stays(name))));
        let dropped = self.drag.as_ref().filter(|(_, is_dropped)| *is_dropped);
        if let Some((step, title)) = dropped.and_then(|(own, _)| Some((own.step(page)?, own.title.clone()))) {
            self.items.pop_if(|last| last.click().is_some());
            self.items.push(Item::Click(Click { at: self.count, ..Click::firm(step, Some(json!(title))) }));
            self.records.push(("card".into(), title));
            self.drag = None;
        }
    }

    fn note_download(&mut self) {
        let Some(Item::Click(click)) =
            self.items.iter_mut().rfind(|own| own.click().is_some_and(|it| !it.steps.is_empty()))
        else {
            return;
        };
        if let Some(target) = click.steps.last().and_then(|own| own.get("press").or(own.get("open"))).cloned() {
            (click.steps, click.is_firm, click.seeks, click.old_news) =
                (vec![json!({ "download": target })], true, false, None);
        }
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
        for control in page
            .controls
            .iter()
            .filter(|own| !own.is_pressable() || own.kind == "file" || own.is_toggle() && own.role == Role::Button)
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
                None if was != now && control.kind != "file" => other.push((control, was, since)),
                None => {}
            }
            self.fields.insert(key, (now, since));
        }
        // What typing or choosing has changed elsewhere, a run changes in the same way.
        other.retain(|(own, ..)| !is_in_popup(page, own) && (own.role != Role::Radio || own.is_on()));
        let is_caused = direct.iter().any(|edit: &Edit| !edit.seeks);
        direct.into_iter().for_each(|edit| self.enter_edit(edit));
        if let Some((edit, since)) = Edit::worked(page, &other).filter(|_| !is_caused) {
            self.explain(edit, since);
        }
    }

    /// A switch whose name has changed with its state, as from "Pause" to "Resume", is a command and no value.
    fn note_command(&mut self, page: &Snapshot, switch: &Control, name: String) {
        let record = naming::row_of(page, switch).and_then(|row| self.record_at(page, row, None));
        if let Some(Item::Click(click)) = self.items.last_mut()
            && click.steps.is_empty()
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

    /// The records that were touched, which are likely to vary: what the page calls such a one, and its name.
    pub fn records(&self) -> &[(String, String)] {
        &self.records
    }

    /// Likewise, the parts of the first address that seem to name a record.
    pub fn address_parts(&self) -> &[(String, String)] {
        &self.address_parts
    }

    /// Whether anything was pressed that may write.
    pub fn may_have_written(&self) -> bool {
        self.items.iter().filter_map(Item::click).any(|own| own.old_news.is_some())
    }

    /// The names of the files that were uploaded.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.items
            .iter()
            .filter_map(Item::edit)
            .filter_map(|own| if let Held::File(name) = &own.now { Some(&**name) } else { None })
    }

    /// What to call the value of each field, and that value.
    pub fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        self.items.iter().filter_map(Item::edit).filter_map(|own| match &own.now {
            Held::Text(text) | Held::File(text) => Some((&*own.noun, &**text)),
            _ => None,
        })
    }

    /// The steps that did not find, on the page as it was, the control that was used.
    pub fn doubts(&self) -> impl Iterator<Item = &Value> {
        self.items.iter().filter_map(Item::click).filter(|own| own.is_doubtful).flat_map(|own| &own.steps)
    }

    /// The shortest plan for what has been shown so far. It has no name yet, and only its secrets as parameters.
    pub fn recipe(&self) -> Recipe {
        distil::recipe(self)
    }
}
