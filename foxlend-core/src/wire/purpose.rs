//! What a request that may write is for, going by its path and its operation.

use alloc::vec::Vec;

use super::address::decoded;
use super::vocabulary::{Word, is_draft, is_needless, is_session, is_vague, parts, reads, words, writes};
use super::{Outgoing, Shape};

/// What a request is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// It filters, searches, counts, or refreshes a token.
    Read,
    /// It is a statistic, a keep-alive or an image, which no page waits for.
    Needless,
    /// It previews or autosaves a form.
    Draft,
    /// It opens a WebSocket.
    Socket,
    /// Its method or its name says that it writes.
    Write,
    /// Nothing says.
    Unknown,
}

fn has(all: &[Word], table: fn(&str) -> bool) -> bool {
    all.iter().any(|word| table(word.text()))
}

fn of_shape(Shape { method, path, operation, keys, .. }: &Shape) -> Purpose {
    let last = path.rsplit('/').find(|segment| !matches!(*segment, "" | "*")).map(decoded).unwrap_or_default();
    let is_named =
        |(field, _): &(&str, &str)| !parts(field).last().is_some_and(|own| is_vague(Word::of(&[own]).text()));
    let values = operation.split(", ").filter_map(|part| part.split_once('=')).filter(is_named);
    // A request is what it ends in: `/search/save` saves.
    let own: Vec<Word> = words(&last).chain(values.flat_map(|(_, value)| words(value))).collect();
    let all: Vec<Word> = words(path).chain(words(operation)).collect();
    let is_write = has(&all, writes) || all.iter().any(|word| word.force().is_some());
    let is_refresh = (has(&own, |word| word == "refresh") && has(&all, is_session))
        || (has(&own, is_session) && keys.iter().flatten().any(|key| words(key).any(|word| word.text() == "refresh")));
    let is_change = matches!(&**method, "PUT" | "PATCH");
    match () {
        () if method != "POST" && !is_change => Purpose::Write,
        () if has(&own, is_needless) && !is_write => Purpose::Needless,
        () if all.iter().any(|word| word.force().is_some() && word.text() != "save") => Purpose::Write,
        () if is_change || has(&all, is_draft) || has(&own, |word| word == "save") => Purpose::Draft,
        () if is_write => Purpose::Write,
        () if has(&own, reads) || is_refresh => Purpose::Read,
        () => Purpose::Unknown,
    }
}

/// A batch has a purpose only if all of its calls share it.
pub fn of(request: &Outgoing, method: &str, shapes: &[Shape]) -> Purpose {
    let mut all = shapes.iter().map(of_shape);
    let bare = || of_shape(&Shape::of(request, method, "".into(), Vec::new()));
    let named = match all.next() {
        Some(first) if all.all(|other| other == first) => first,
        Some(_) => Purpose::Unknown,
        // What cannot be classed is no read, whatever it is called.
        None => Some(bare()).filter(|own| *own != Purpose::Read).unwrap_or(Purpose::Unknown),
    };
    match &*request.kind {
        "websocket" => Purpose::Socket,
        "beacon" | "ping" | "csp_report" | "image" | "imageset" | "media" | "font" | "speculative" => Purpose::Needless,
        // Only a script reads by POST, or keeps a draft. A form that sends itself may be an unsubscribe link.
        "main_frame" | "sub_frame" if named != Purpose::Write => Purpose::Unknown,
        _ => named,
    }
}
