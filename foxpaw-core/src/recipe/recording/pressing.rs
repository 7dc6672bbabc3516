//! The step that would repeat a click, or Enter in a field.

use serde_json::{Value, json};

use super::value::{Edit, Held};
use super::{Click, Item, Recording, naming};
use crate::page::{ActRequest, Control, RegionKind, Role, Snapshot};
use crate::policy::{Reach, commits, is_plain_link, only_looks, reach, says_act};
use crate::prelude::*;
use crate::proof::good_news;
use crate::resolve::{is_menu, is_page_number, loads_more, selection, turns_page, without_query};

impl Recording {
    pub(super) fn enter(&mut self, page: &Snapshot, field: &Control) -> Click {
        if field.is_search() {
            return Click { steps: [json!({ "submit": true })].into(), seeks: true, ..Click::default() };
        }
        // In a list of suggestions, or of tags, Enter only picks.
        if field.role == Role::Combobox || field.autocomplete || field.form.is_none() {
            return Click::default();
        }
        Click { old_news: Some(good_news(page)), ..Click::firm(json!({ "submit": true }), None) }
    }

    /// A click that has hit no control opens its row, if rows open.
    pub(super) fn press_beside(&mut self, page: &Snapshot, nodes: &[u32]) -> Click {
        let row = page.records().find(|(_, own)| nodes.contains(&own.node) && !own.opens.is_empty());
        let Some(record) = row.and_then(|(at, _)| self.record_at(page, at, None)) else { return Click::default() };
        Click::firm(json!({ "open": { "row": record } }), Some(record))
    }

    pub(super) fn record_at(&mut self, page: &Snapshot, row: usize, label: Option<&str>) -> Option<Value> {
        let record = naming::record(page, row, label)?;
        self.records.extend(record.as_str().map(|name| (naming::kind_of(page, row, name), name.into())));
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
        let is_idle = |item: &Item| is_selecting(item) || item.edit().is_some_and(|own| own.seeks);
        self.items[start..].iter().all(is_idle).then_some(())?;
        let rows = chosen.boxes.iter().map(|id| self.record_at(page, page.record_of(page.control(id)?)?, None));
        let records: Vec<Value> = rows.collect::<Option<_>>()?;
        let kept: Vec<Item> = self.items.drain(start..).filter(|item| !is_selecting(item)).collect();
        self.items.extend(kept);
        let steps = records.iter().map(|row| json!({ "press": { "name": chosen.action, "row": row } })).collect();
        let (record, old_news) = (records.first().cloned(), Some(good_news(page)));
        Some(Click { steps, is_firm: true, record, old_news, ..Click::default() })
    }

    /// The record whose menu the last click opened. Its item alone is the step.
    fn menu_owner(&mut self, item: &Control) -> Option<Value> {
        let is_item = item.dialog || item.role == Role::Menuitem;
        let record = self.items.last()?.click().filter(|own| own.opens_menu && is_item)?.record.clone()?;
        self.items.pop();
        Some(record)
    }

    pub(super) fn press(&mut self, page: &Snapshot, control: &Control) -> Click {
        let list =
            control.popup_for.as_deref().and_then(|id| page.control(id)).filter(|own| own.role == Role::Combobox);
        if let Some(list) = list {
            // It may show the choice only once it has closed, which the next press may not wait for.
            if control.role == Role::Link {
                let opened = self.items.iter().rev().find_map(Item::click).map_or(0, |own| own.at);
                self.explain(Edit::new(page, list, Held::of(list), Held::Text(control.label.clone())), opened);
            }
            return Click::default();
        } else if !control.is_pressable()
            || control.kind == "file"
            || (control.is_toggle() && control.role == Role::Button)
        {
            return Click::default();
        } else if let Some(click) = self.press_for_rows(page, control) {
            return click;
        }
        let (label, request) = (fold(&control.label), ActRequest::default());
        let (is_link, looks) = (is_plain_link(page, control), only_looks(page, control, &request));
        let row = page.record_of(control).filter(|_| !control.dialog || page.dialog_of(control).is_some());
        let is_its_name = |at: &usize| is_link && page.regions[*at].pieces().any(|line| naming::spells(line, control));
        let is_known_so = |at: &usize| naming::record(page, *at, Some(&control.label)) == Some(json!(control.label));
        if let Some(at) = row.filter(is_its_name).filter(is_known_so) {
            let is_data =
                |cell: &String| !cell.is_empty() && !page.controls_in(at).any(|own| naming::spells(cell, own));
            let record =
                page.regions[at].cells.iter().any(is_data).then(|| self.record_at(page, at, Some(&control.label)));
            self.link = Some((naming::kind_of(page, at, &control.label), control.label.clone()))
                .filter(|_| naming::is_listed(page, at));
            return Click::firm(json!({ "open": control.label }), record.flatten());
        }
        // A list of bare links has no rows, but the page that one leads to may be headed by its name.
        let is_among_others =
            page.controls.iter().filter(|own| own.region == control.region && own.role == Role::Link).count() > 2;
        if is_link
            && is_among_others
            && !page.lies_in_a(control, RegionKind::Navigation)
            && content(&control.label).last().is_some_and(|word| singular(word) == word)
        {
            self.link = Some(("name".into(), control.label.clone()));
        }
        let opens_menu = control.unfolds() || is_menu(control);
        let record = self.menu_owner(control).or_else(|| self.record_at(page, naming::row_of(page, control)?, None));
        let turns = turns_page(control) || loads_more(control) || is_page_number(page, control);
        let searches = control.submit && reach(page, control, &request) == Reach::Reads && !says_act(&control.label);
        let sends = control.submit || says_act(&control.label) || SEND.opens(&label);
        let (target, is_found) = naming::target(page, control, record.as_ref());
        let is_file = control
            .address()
            .is_some_and(|own| FILE_TYPES.has(&fold(without_query(own).rsplit('.').next().unwrap_or_default())));
        let kind = if is_file {
            "download"
        } else if looks && record.is_none() && !control.submit {
            "open"
        } else {
            "press"
        };
        // Another record's page may have other forms, and so another count of such buttons.
        let is_filled = self.items.last().is_some_and(|own| own.edit().is_some_and(|edit| !edit.seeks));
        let is_only_sender = control.submit && page.form(control).filter(|own| own.submit).count() == 1;
        let is_by_place = kind == "press" && record.is_none() && !target["nth"].is_null();
        let step = if is_by_place && is_filled && is_only_sender {
            json!({ "submit": true })
        } else {
            json!({ kind: target })
        };
        let is_nameless = words(&label).next().is_none() && target.is_string() && !is_found;
        let is_banner = DISMISS.has(&label) && self.items.is_empty();
        Click {
            steps: [step].into_iter().filter(|_| !is_nameless && !is_banner).collect(),
            at: 0,
            is_firm: control.address().is_some() || control.submit || record.is_some(),
            seeks: (turns && looks) || searches,
            old_news: (!looks && !searches && (sends || commits(control))).then(|| good_news(page)),
            answer: None,
            is_doubtful: !is_found,
            opens_menu,
            record,
        }
    }
}
