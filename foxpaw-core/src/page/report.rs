//! Puts each frame's bare facts together into a snapshot, and reads their words.

use super::{Control, FrameState, Region, RegionKind, Role, Section, Snapshot, Tucked};
use crate::prelude::*;

const MOST_CONTROLS: usize = 20_000;

/// What the page script reports of one frame.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FrameReport {
    frame: FrameState,
    title: String,
    text: String,
    headings: Vec<String>,
    more: bool,
    controls: Vec<Control>,
    errors: Vec<String>,
    /// The address, title and class of each visible frame or keyed widget.
    embeds: Vec<String>,
    regions: Vec<Region>,
    tucked: Vec<Tucked>,
    sections: Vec<Section>,
    /// Each child frame, and what the page calls it.
    hosted: Vec<(i64, String)>,
    cut: bool,
}

impl Snapshot {
    /// Joins the frames' reports. `None` without the top frame.
    pub fn assemble(mut reports: Vec<FrameReport>) -> Option<Self> {
        reports.arrange_by_key(|report| report.frame.frame_id);
        reports.first().filter(|top| top.frame.frame_id == 0)?;

        let hosted: Vec<_> = reports.iter_mut().flat_map(|report| core::mem::take(&mut report.hosted)).collect();
        let mut page = Self::default();
        for mut report in reports {
            let frame_id = report.frame.frame_id;
            report.controls.iter_mut().for_each(|control| complete(control, frame_id));
            name_cells(&mut report);
            super::card::mark_pieces(&mut report.controls);
            if let ([editor], Some((_, name))) = (&mut report.controls[..], hosted.iter().find(|own| own.0 == frame_id))
                && editor.is_text_area()
                && !name.is_empty()
            {
                editor.hint = core::mem::replace(&mut editor.label, name.clone());
            }
            let shift = |place: &mut Option<usize>| *place = place.map(|at| at + page.regions.len());
            report.controls.iter_mut().for_each(|control| shift(&mut control.region));
            for region in &mut report.regions {
                region.frame_id = frame_id;
                shift(&mut region.parent);
            }
            page.regions.append(&mut report.regions);
            page.captcha |= has_captcha(&report);
            page.cut |= report.cut;
            page.controls.append(&mut report.controls);
            page.errors.append(&mut report.errors);
            if frame_id == 0 {
                (page.url, page.title, page.text) = (report.frame.url.clone(), report.title, report.text);
                (page.headings, page.more, page.tucked) = (report.headings, report.more, report.tucked);
                page.sections = report.sections;
            } else {
                report.frame.text = report.text;
            }
            page.frames.push(report.frame);
        }
        page.cut |= page.controls.len() > MOST_CONTROLS;
        page.controls.truncate(MOST_CONTROLS);
        Some(page)
    }
}

/// In a grid of fields with no names of their own, each goes by its column, and answers for its row.
fn name_cells(FrameReport { controls, regions, .. }: &mut FrameReport) {
    for row in controls.chunk_by_mut(|a, b| a.region == b.region) {
        let record = row.first().and_then(|first| regions.get(first.region?)).filter(|own| own.kind == RegionKind::Row);
        let Some((record, table)) = record.and_then(|own| Some((own, regions.get(own.parent?)?))) else { continue };
        let is_nameless = |control: &Control| !control.is_pressable() && (control.guessed || control.label.is_empty());
        let is_grid = table.columns.len() > 2 || row.iter().filter(|control| is_nameless(control)).count() > 1;
        for control in row.iter_mut().filter(|control| is_grid && is_nameless(control)) {
            let column = control.cell.and_then(|cell| table.columns.get(cell)).filter(|column| !column.is_empty());
            if let Some(column) = column.filter(|_| control.role != Role::Radio) {
                (control.label, control.guessed) = (column.clone(), false);
                control.group = record.title().into();
            }
        }
    }
}

/// The page script leaves a raw `data-format` in `date_format`, and a bare node in `popup_for`.
fn complete(control: &mut Control, frame_id: i64) {
    (control.frame_id, control.id) = (frame_id, format!("{frame_id}:{}", control.node));
    control.popup_for = control.popup_for.take().map(|node| format!("{frame_id}:{node}"));
    // A list that shows its choice beside itself has its own name on its face.
    let is_nameless = control.label.is_empty() || (control.guessed && NOTHING_CHOSEN.opens(&fold(&control.shown)));
    let is_list = control.role == Role::Combobox && control.tag != "input";
    if is_list && is_nameless && !control.shown.is_empty() && !control.value.is_empty() {
        (control.label, control.guessed) = (core::mem::take(&mut control.value), false);
    }
    // Other words beside a switch are only another control's, unless its own say no more than its state.
    if control.is_toggle() && control.tag == "button" && control.role != Role::Button && !control.label.is_empty() {
        let beside = core::mem::take(&mut control.hint);
        if SWITCH_STATE.has(&fold(&control.label)) && !beside.is_empty() {
            (control.label, control.guessed) = (beside, true);
        }
    }
    // "Edit [e]" names its access key.
    if control.is_pressable() && matches!(control.label.as_bytes(), [.., b' ', b'[', _, b']']) {
        control.label.truncate(control.label.len() - 4);
    }
    let declared = control.date_format.take().unwrap_or_default();
    if control.kind == "date" {
        control.date_format = Some("YYYY-MM-DD".into());
    } else if matches!(control.role, Role::Textbox | Role::Combobox) && control.options.is_none() {
        let texts = [&declared, &control.placeholder, &control.label, &control.hint];
        control.date_format =
            texts.into_iter().filter(|text| text.contains(['/', '.', '-'])).find_map(|text| format_in(text));
        let opens_panel = matches!(&*control.popup, "dialog" | "grid");
        if control.read_only || opens_panel {
            let texts = [&control.label, &control.placeholder, &control.name, &control.dom_id];
            let named = fold_identifier(&texts.iter().join(" "));
            let dated = control.date_format.is_some() || has_phrase(&named, "date") || CALENDAR.occur_in(&named);
            control.picker = dated || (opens_panel && control.tag == "input" && !control.autocomplete);
        }
        control.autocomplete &= !control.picker;
    }
}

/// An invisible reCAPTCHA asks nothing of a person.
fn has_captcha(report: &FrameReport) -> bool {
    let is_widget = |embed: &String| {
        let embed = embed.to_ascii_lowercase();
        let is_hidden = embed.contains("invisible") || embed.contains("badge");
        CAPTCHA_WIDGET.iter().any(|part| embed.contains(part)) && !is_hidden
    };
    let is_challenge = |line: &str| line.len() < 120 && CHALLENGE.occur_in(&fold(line));
    report.embeds.iter().any(is_widget)
        || (report.controls.len() < 40 && report.text.len() < 1500 && report.text.lines().any(is_challenge))
}
