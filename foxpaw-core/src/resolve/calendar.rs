//! The days that a calendar shows, and the buttons that turn its pages.

use crate::page::{Control, Snapshot};
use crate::prelude::*;

/// The two ends of a range, and what stands between them.
pub fn halves(text: &str) -> Option<(&str, &'static str, &str)> {
    let joints = [" – ", " - ", " — ", " ~ ", " to ", " until ", " through ", " till "];
    joints.into_iter().find_map(|joint| text.split_once(joint).map(|(first, last)| (first.trim(), joint, last.trim())))
}

/// The last month and year that a calendar's caption names.
pub fn caption(text: &str) -> Option<(i32, u32)> {
    let folded = fold_identifier(text);
    let all: Vec<&str> = words(&folded).collect();
    let beside = |at: usize| [-1, -2, 1].iter().find_map(|by| month(all.get(at.checked_add_signed(*by)?)?));
    (0..all.len()).find_map(|at| Some((year_number(all[at])?, beside(at)?)))
}

/// Each day that a calendar shows.
pub fn days(page: &Snapshot, today: Date) -> Vec<(Date, &Control)> {
    let cells = page.controls.iter().filter(|control| control.is_pressable() && control.label.len() < 80);
    let (mut days, mut shown, mut previous) = (Vec::new(), None, 0);
    for cell in cells {
        let is_whole = |text: &&String| text.len() > 7 && words(&fold(text)).any(|word| year_number(word).is_some());
        let dated =
            [&cell.label, &cell.hint].into_iter().filter(is_whole).find_map(|text| read_date(text, None, today));
        let (Some(day), None) = (day_number(&cell.label), dated) else {
            days.extend(dated.map(|date| (date, cell)));
            continue;
        };
        // Bare numbers start with the end of the month before, and end with the start of the next.
        let in_dialog = || cell.dialog.then(|| page.lines().find_map(caption))?;
        let own = caption(&cell.context).or_else(|| caption(&cell.section)).or_else(in_dialog);
        match shown {
            Some((month, _)) if Some(month) == own && day < previous => shown = Some((month, false)),
            Some((month, _)) if Some(month) == own => {}
            _ => shown = own.filter(|_| day == 1 || day < 20).map(|month| (month, true)),
        }
        let date = shown.filter(|(_, inside)| *inside).and_then(|((year, month), _)| Date::new(year, month, day));
        days.extend(date.map(|date| (date, cell)));
        previous = day;
    }
    days
}

pub fn pager(page: &Snapshot, later: bool) -> Option<&Control> {
    let (names, arrows) = if later { (LATER, "›>→»▶❯") } else { (EARLIER, "‹<←«◀❮") };
    let rank = |control: &Control| {
        let named = fold_identifier(&format!("{} {}", control.label, control.hint));
        let by_arrow = arrows.chars().position(|arrow| control.label.chars().eq([arrow]));
        let by_name = names.occur_in(&named).then_some(if control.dialog { 1 } else { 9 });
        let by_name = by_name.map(|rank| if has_phrase(&named, "month") { 0 } else { rank });
        by_name.or(by_arrow.map(|at| at + 2)).filter(|_| !has_phrase(&named, "year") && !control.submit)
    };
    top(page.usable(), |own| rank(own).map(core::cmp::Reverse)).first().copied()
}
