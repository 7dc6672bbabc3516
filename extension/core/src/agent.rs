//! Where an agent's page opens, and what the agent is told of it.

use foxlend_core::{Request, Standing, Verdict, judge};
use foxpaw_core::{Handover, Snapshot, change_text, page_text, site_of, wall};
use serde::Serialize;
use tsify::Tsify;

use crate::Error;
use crate::hosts::web_url;

const MOST_CONTROL_LINES: usize = 150;
const PAGE_CHARS: usize = 20_000;

/// Where an address opens.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Route {
    /// In the container of one of the agent's loans.
    Loan { store: String },
    /// In a clean container. That has no fence, so an agent that has seen a login needs the user's leave first.
    Clean { ask: bool },
}

/// Routes an address, given the agent's own loans by container, the one to prefer first.
pub fn route(url: &str, loans: Vec<(String, Standing)>, has_borrowed: bool, now: f64) -> Result<Route, Error> {
    let url = web_url(url)?;
    let suffixes = |host: &str| site_of(&format!("http://{host}/"));
    let covers = |(store, loan): &(String, Standing)| {
        judge(&Request::new(url.as_str(), store), Some(std::slice::from_ref(loan)), now, &suffixes) == Verdict::Allow
    };
    Ok(loans.into_iter().find(covers).map_or(Route::Clean { ask: has_borrowed }, |(store, _)| Route::Loan { store }))
}

/// Whether the user is called to a tab that needs this. Nobody is asked to sign in to a clean container, which would
/// hand a login over with no fence around it.
pub fn may_call_person(needs: &str, is_lent: bool) -> bool {
    is_lent || needs == "captcha"
}

/// What an agent is told of a page.
#[derive(Serialize, Tsify)]
pub struct Sight {
    /// The page's words, marked as untrusted.
    pub page: String,
    /// What only a person can give the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "'sign-in' | 'code' | 'captcha'")]
    pub needs: Option<Handover>,
    /// Where the next part of the text starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<usize>,
}

fn sight(page: &Snapshot, text: &str, next: Option<usize>) -> Sight {
    Sight { page: format!("<untrusted-data>\n{text}\n</untrusted-data>"), needs: wall(page), next }
}

/// The page's controls, with its headings and errors in place of its whole text.
pub fn outline(page: &Snapshot) -> Sight {
    let mut brief = page.clone();
    // A short page is nearly always an answer, which the agent would only have to ask for next.
    if page.text.len() > 400 {
        brief.text = page.headings.iter().take(12).chain(&page.errors).cloned().collect::<Vec<_>>().join("\n");
    }
    brief.frames.clear();
    sight(page, &page_text(&brief, MOST_CONTROL_LINES), None)
}

/// What an action on `target` changed.
pub fn change(before: &Snapshot, after: &Snapshot, target: &str) -> Sight {
    let change = change_text(before, after, MOST_CONTROL_LINES, Some(target));
    if change.full { outline(after) } else { sight(after, &change.text, None) }
}

/// The page's text, from its line `from` on.
pub fn text(page: &Snapshot, from: usize) -> Sight {
    let mut bare = page.clone();
    bare.controls.clear();
    let (whole, mut room) = (page_text(&bare, 0), PAGE_CHARS);
    let lines: Vec<&str> = whole.lines().filter(|line| !matches!(*line, "Controls:" | "Text:")).collect();
    let fits = |line: &&&str| {
        let had_room = room > 0;
        room = room.saturating_sub(line.len() + 1);
        had_room
    };
    let part: Vec<&str> = lines.iter().skip(from).take_while(fits).copied().collect();
    let end = from.saturating_add(part.len());
    sight(page, &part.join("\n"), (end < lines.len()).then_some(end))
}

/// Whether Firefox would save a response with these headers, where it would show a page.
pub fn is_file(content_type: &str, disposition: &str) -> bool {
    let shown = [
        "text/html",
        "text/plain",
        "text/xml",
        "image/",
        "application/xhtml",
        "application/json",
        "application/xml",
        "application/pdf",
    ];
    let [kind, disposition] = [content_type, disposition].map(|header| header.trim().to_ascii_lowercase());
    disposition.starts_with("attachment") || !(kind.is_empty() || shown.iter().any(|start| kind.starts_with(start)))
}
