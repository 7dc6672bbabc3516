//! Where an agent's page opens, and what the agent is told of it.

use foxlend_core::{Request, Standing, Verdict, judge};
use foxpaw_core::{Handover, Snapshot, change_text, messages, page_text, site_of, wall};
use serde::Serialize;
use tsify::Tsify;

use crate::Error;
use crate::hosts::web_url;
use crate::refuse;
use serde::Deserialize;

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

/// Whether a host is an address on the user's own network. This machine is none, as the agent's own program runs on it.
pub fn is_nearby(host: &str) -> bool {
    host.parse::<std::net::IpAddr>().is_ok_and(|own| foxlend_core::is_private(own) && !own.to_canonical().is_loopback())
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

/// What an agent asks to see.
#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Narrowing {
    /// A region's reference or name.
    pub region: Option<String>,
    /// Text that a line must hold.
    pub find: Option<String>,
    /// The line to go on from.
    pub from: Option<usize>,
    /// Whether to give links' addresses.
    pub links: Option<bool>,
}

/// A select shows the label of its choice, as a person sees it, and not the value behind that.
fn labelled(page: &Snapshot) -> Snapshot {
    let mut own = page.clone();
    for select in own.controls.iter_mut().filter(|control| control.options.is_some()) {
        select.value = select.entry().map(|entry| entry.value).unwrap_or_default();
    }
    own
}

/// The page as a tree, or the part of it that is asked for.
pub fn outline(page: &Snapshot, narrowing: &Narrowing) -> Result<Sight, Error> {
    let (region, find) = (narrowing.region.as_deref(), narrowing.find.as_deref());
    let own = foxpaw_core::Narrowing {
        region,
        find,
        from: narrowing.from.unwrap_or(0),
        links: narrowing.links == Some(true),
    };
    match foxpaw_core::outline(&labelled(page), &messages(page), &own) {
        Some((text, next)) => Ok(sight(page, &text, next)),
        None => refuse!("the page has no region with that ref or name: take a whole snapshot"),
    }
}

/// The part of the page that a step which has failed could have used.
pub fn brief(page: &Snapshot, candidates: &[String]) -> Sight {
    sight(page, &foxpaw_core::brief(&labelled(page), &messages(page), candidates), None)
}

/// What an action on `target` changed. A page may look the same after it `has_posted`.
pub fn change(before: &Snapshot, after: &Snapshot, target: &str, has_posted: bool) -> Result<Sight, Error> {
    let change = change_text(&labelled(before), &labelled(after), MOST_CONTROL_LINES, Some(target));
    if change.full {
        return outline(after, &Narrowing::default());
    }
    let sent = "A request that may write was sent: see receipts. The page itself looks the same.";
    let told = |line| if has_posted && line == "Nothing on the page changed." { sent } else { line };
    Ok(sight(after, &change.text.lines().map(told).collect::<Vec<_>>().join("\n"), None))
}

/// The scale for a picture of a view of this size. `last` is the scale and the bytes of one that has been taken, and
/// `None` says that it will do. Clients shrink or refuse what is over 1,568 pixels long, or about 1 MB.
pub fn picture_scale(width: f64, height: f64, last: Option<(f64, usize)>) -> Option<f64> {
    const LONGEST: f64 = 1568.0;
    const MOST_BYTES: f64 = 700_000.0;
    match last {
        None => Some((LONGEST / width.max(height)).min(1.0)),
        Some((scale, bytes)) => (bytes as f64 > MOST_BYTES).then(|| scale * (MOST_BYTES / bytes as f64).sqrt() * 0.95),
    }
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
