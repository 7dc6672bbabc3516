//! The days that a calendar shows, and the buttons that turn its pages.

use crate::page::{Control, Snapshot};
use crate::prelude::*;
use crate::words::{
    Date, EARLIER, LATER, Phrases, day_number, fold, fold_identifier, has_phrase, month, read_date, words, year_number,
};

/// The two ends of a range, and what stands between them.
pub fn halves(text: &str) -> Option<(&str, &'static str, &str)> {
    let joints = [" – ", " - ", " — ", " ~ ", " to ", " until ", " through ", " till "];
    joints.into_iter().find_map(|joint| text.split_once(joint).map(|(first, last)| (first.trim(), joint, last.trim())))
}

/// The last month and year that a calendar's caption names.
pub fn caption(text: &str) -> Option<(i32, u32)> {
    let folded = fold_identifier(text);
    let all: Vec<&str> = words(&folded).collect();
    let beside = |at: usize| {
        [at.checked_sub(1), at.checked_sub(2), Some(at + 1)]
            .into_iter()
            .flatten()
            .find_map(|near| month(all.get(near)?))
    };
    (0..all.len()).find_map(|at| Some((year_number(all[at])?, beside(at)?)))
}

/// Each day that a calendar shows.
pub fn days(page: &Snapshot, today: Date) -> Vec<(Date, &Control)> {
    let cells = page.controls.iter().filter(|control| control.is_pressable() && control.label.len() < 80);
    let (mut days, mut shown, mut previous) = (Vec::new(), None, 0);
    for cell in cells {
        let spelled = [&cell.label, &cell.hint]
            .into_iter()
            .filter(|text| text.contains(|c: char| c.is_ascii_digit()) && text.len() > 7);
        let dated = spelled
            .filter(|text| words(&fold(text)).any(|word| year_number(word).is_some()))
            .find_map(|text| read_date(text, None, today));
        let (Some(day), None) = (day_number(&cell.label), dated) else {
            days.extend(dated.map(|date| (date, cell)));
            continue;
        };
        // Bare numbers start with the end of the month before, and end with the start of the next.
        let own = caption(&cell.context)
            .or_else(|| caption(&cell.section))
            .or_else(|| page.lines().find_map(caption).filter(|_| cell.dialog));
        match shown {
            Some((month, _)) if Some(month) == own && day < previous => shown = Some((month, false)),
            Some((month, _)) if Some(month) == own => {}
            _ => shown = own.filter(|_| day == 1 || day < 20).map(|month| (month, true)),
        }
        days.extend(
            shown
                .filter(|(_, inside)| *inside)
                .and_then(|((year, month), _)| Date::new(year, month, day))
                .map(|date| (date, cell)),
        );
        previous = day;
    }
    days
}

pub fn pager(page: &Snapshot, later: bool) -> Option<&Control> {
    let (names, arrows): (Phrases, &[&str]) = if later {
        (LATER, &["›", ">", "→", "»", "▶", "❯"])
    } else {
        (EARLIER, &["‹", "<", "←", "«", "◀", "❮"])
    };
    let rank = |control: &Control| {
        let named = fold_identifier(&format!("{} {}", control.label, control.hint));
        let by_arrow = arrows.iter().position(|arrow| *arrow == control.label);
        let by_name = names.occur_in(&named).then(|| {
            if has_phrase(&named, "month") {
                0
            } else if control.dialog {
                1
            } else {
                9
            }
        });
        by_name.or(by_arrow.map(|at| at + 2)).filter(|_| !has_phrase(&named, "year") && !control.submit)
    };
    page.controls
        .iter()
        .filter(|control| control.is_pressable() && !control.disabled)
        .filter_map(|c| Some((rank(c)?, c)))
        .min_by_key(|(rank, _)| *rank)
        .map(|(_, c)| c)
}
