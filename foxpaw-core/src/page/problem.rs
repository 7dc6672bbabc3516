//! Pages that are of no use: captchas, blank pages and error pages.

use super::{Control, Snapshot};
use crate::words::{ERROR_PAGE, ERROR_PAGE_FILLER, fold, words};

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
    } else if is_blank(page) {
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

pub fn is_blank(page: &Snapshot) -> bool {
    page.controls.is_empty() && page.lines().next().is_none()
}
