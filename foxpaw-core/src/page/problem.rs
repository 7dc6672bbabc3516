//! Pages that are of no use: captchas, blank pages and error pages.

use super::{Control, Snapshot};
use crate::prelude::*;

/// Whether a title says "error" and nothing else, as "Error handling in Rust" does not.
fn announces_error(title: &str) -> bool {
    let is_code = |word: &str| word.len() == 3 && matches!(word.parse(), Ok(400..430_u16 | 500..512));
    let is_bare = |part: &str| words(part).all(|word| is_code(word) || ERROR_PAGE_FILLER.has(word));
    let mut parts = title.split(['|', '–', '—', '·', ':']).flat_map(|part| part.split(" - ")).map(fold);
    parts.any(|part| (ERROR_PAGE.occur_in(&part) || words(&part).any(is_code)) && is_bare(&part))
}

/// What makes a page useless, if anything: `captcha`, `empty page` or `error page`.
pub fn problem_of(page: &Snapshot) -> Option<&'static str> {
    let is_bare = page.controls.is_empty() && page.text.len() < 120;
    let status = page.status();
    let says_error = |text: &str| announces_error(text) || ERROR_PAGE.occur_in(&fold(text));
    let has_fields = page.controls.iter().any(Control::is_field);
    let is_titled = (status == 0 || !has_fields)
        && [&page.title].into_iter().chain(page.headings.first()).any(|title| announces_error(title));
    let is_error = || status >= 400 || is_titled || (is_bare && says_error(&page.text));
    page.captcha.then_some("captcha").or(is_blank(page).then_some("empty page")).or(is_error().then_some("error page"))
}

pub fn is_blank(page: &Snapshot) -> bool {
    page.controls.is_empty() && page.lines().next().is_none()
}
