//! Puts each frame's bare facts together into a snapshot, and reads their words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;

use crate::date::format_in;
use crate::order::Arrange;
use crate::text::{fold, fold_identifier, has_phrase, words};
use crate::vocabulary::pages::{CALENDAR, CAPTCHA_WIDGET, CHALLENGE, ERROR_PAGE, ERROR_PAGE_FILLER};
use crate::{Control, FrameState, Role, Snapshot};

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

    cut: bool,
}

impl Snapshot {
    /// Joins the frames' reports. `None` without the top frame.
    pub fn assemble(mut reports: Vec<FrameReport>) -> Option<Self> {
        reports.arrange_by_key(|report| report.frame.frame_id);
        reports.first().filter(|top| top.frame.frame_id == 0)?;

        let mut page = Self::default();
        for mut report in reports {
            let frame_id = report.frame.frame_id;
            report.controls.iter_mut().for_each(|control| complete(control, frame_id));
            page.captcha |= has_captcha(&report);
            page.cut |= report.cut;
            page.controls.append(&mut report.controls);
            page.errors.append(&mut report.errors);
            if frame_id == 0 {
                (page.url, page.title, page.text) = (report.frame.url.clone(), report.title, report.text);
                (page.headings, page.more) = (report.headings, report.more);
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

/// The page script leaves a raw `data-format` in `date_format`, and a bare node in `popup_for`.
fn complete(control: &mut Control, frame_id: i64) {
    (control.frame_id, control.id) = (frame_id, format!("{frame_id}:{}", control.node));
    control.popup_for = control.popup_for.take().map(|node| format!("{frame_id}:{node}"));
    let declared = control.date_format.take().unwrap_or_default();
    if control.kind == "date" {
        control.date_format = Some("YYYY-MM-DD".into());
    } else if matches!(control.role, Role::Textbox | Role::Combobox) && control.options.is_none() {
        let texts = [&declared, &control.placeholder, &control.label, &control.hint];
        control.date_format =
            texts.into_iter().filter(|text| text.contains(['/', '.', '-'])).find_map(|text| format_in(text));
        let opens_panel = matches!(&*control.popup, "dialog" | "grid");
        if control.read_only || opens_panel {
            let named = fold_identifier(&format!(
                "{} {} {} {}",
                control.label, control.placeholder, control.name, control.dom_id
            ));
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
        CAPTCHA_WIDGET.iter().any(|part| embed.contains(part))
            && !embed.contains("invisible")
            && !embed.contains("badge")
    };
    let is_challenge = |line: &str| line.len() < 120 && CHALLENGE.occur_in(&fold(line));
    report.embeds.iter().any(is_widget)
        || (report.controls.len() < 40 && report.text.len() < 1500 && report.text.lines().any(is_challenge))
}

/// Whether a title says "error" and nothing else, as "Error handling in Rust" does not.
fn announces_error(title: &str) -> bool {
    let is_code = |word: &str| {
        word.len() == 3
            && word.parse::<u16>().is_ok_and(|code| (400..430).contains(&code) || (500..512).contains(&code))
    };
    title.split(['|', '–', '—', '·', ':']).flat_map(|part| part.split(" - ")).map(fold).any(|part| {
        (ERROR_PAGE.occur_in(&part) || words(&part).any(is_code))
            && words(&part).all(|word| is_code(word) || ERROR_PAGE_FILLER.has(word))
    })
}

/// What makes a page useless, if anything: `captcha`, `empty page` or `error page`.
pub fn problem_of(page: &Snapshot) -> Option<&'static str> {
    let is_bare = page.controls.is_empty() && page.text.len() < 120;
    let status = page.frame(0).and_then(|frame| frame.status).unwrap_or(0);
    let has_fields = page.controls.iter().any(Control::is_field);
    let is_titled = (status == 0 || !has_fields)
        && [&page.title].into_iter().chain(page.headings.first()).any(|title| announces_error(title));
    if page.captcha {
        Some("captcha")
    } else if page.controls.is_empty() && page.lines().next().is_none() {
        Some("empty page")
    } else if status >= 400
        || is_titled
        || (is_bare && (announces_error(&page.text) || ERROR_PAGE.occur_in(&fold(&page.text))))
    {
        Some("error page")
    } else {
        None
    }
}
