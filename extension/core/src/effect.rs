//! What an approval would do, in the few words that lead its card. It may overstate, and never understates.

use foxpaw_core::{PlannedWrite, Selection};

use crate::scope::Press;

fn counted(count: usize, noun: &str) -> String {
    let one = || noun.strip_suffix("ies").map_or_else(|| noun.trim_end_matches('s').into(), |stem| format!("{stem}y"));
    format!("{count} {}", if count == 1 { one() } else { noun.into() })
}

fn of_selection(Selection { action, count, or_more, noun, .. }: &Selection) -> String {
    format!("{action}: {}{}", if *or_more { "at least " } else { "" }, counted(*count, noun))
}

/// One phrase for each kind of write, such as "Mark paid: 3 invoices". None for a single, plain press.
pub fn effects_of(press: &Press) -> Vec<String> {
    let of_many = press.selection.as_ref().filter(|own| own.count > 1 || own.or_more || press.writes.is_empty());
    let writes = press.writes.get(usize::from(of_many.is_some())..).unwrap_or_default();
    let is_first = |(at, write): &(usize, &PlannedWrite)| writes[..*at].iter().all(|own| own.action != write.action);
    let phrase = |(_, write): (usize, &PlannedWrite)| {
        let alike = || writes.iter().filter(|own| own.action == write.action);
        let most = if alike().any(|own| own.conditional) { "up to " } else { "" };
        format!("{}: {most}{}", write.action, counted(alike().count(), &write.noun))
    };
    of_many.map(of_selection).into_iter().chain(writes.iter().enumerate().filter(is_first).map(phrase)).collect()
}
