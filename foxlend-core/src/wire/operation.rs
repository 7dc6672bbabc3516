//! The operation that a request names, by which one address that both reads and writes is several shapes.
//!
//! The tables only ever split a shape in two, so a word that is wrongly in one costs a question, and never a write.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::Value;

use super::{Body, MAX_BODY_BYTES, Outgoing, graphql};

pub type Pairs = [(String, String)];

/// Fields whose value says what is to be done, without their case and punctuation.
const NAMING_FIELDS: &str = "action op operation operationname method methodname cmd command call do task mode verb \
    fn func function procedure intent type kind event eventtarget route controller handler rpc act sha256hash";
/// Fields that do so by being there, as the button that sent a form does.
const VERB_FIELDS: &str = "save submit preview delete del remove destroy add create new insert update edit apply \
    search export import send publish approve reject cancel confirm clone copy move drop truncate reset commit dryrun";
const NAMING_HEADERS: [&str; 5] =
    ["soapaction", "x-amz-target", "next-action", "x-action", "x-october-request-handler"];
/// A path with such an ending leads to a whole program, which goes by the names in the query.
const PROGRAMS: [&str; 7] = [".php", ".cgi", ".aspx", ".asp", ".jsp", ".pl", ".do"];
const NAME_CHARS: usize = 120;
const MOST_CALLS: usize = 50;
/// How deep in a JSON body an operation may be named, as in `{ "params": { "method": "write" } }`.
const LEVELS: u8 = 3;

/// The parts of one call's name.
#[derive(Clone, Default)]
struct Naming(BTreeSet<String>);

fn bare(field: &str) -> String {
    let last = field.rsplit(['[', '.', '$', ':']).find(|part| part.contains(char::is_alphabetic)).unwrap_or(field);
    last.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

fn is_in(table: &str, word: &str) -> bool {
    table.split(' ').any(|own| own == word)
}

impl Naming {
    /// Text that is no name would put what somebody typed into a shape, so then the request cannot be classed.
    fn name(&mut self, field: &str, value: &str) -> Option<()> {
        let is_name = |text: &str| {
            text.len() <= NAME_CHARS && text.chars().all(|c| c.is_alphanumeric() || "_-.:/\\$#@[] ".contains(c))
        };
        let part = if value.is_empty() { field.into() } else { format!("{field}={value}") };
        (is_name(field) && is_name(value) && value.split(' ').count() <= 4).then(|| _ = self.0.insert(part))
    }

    /// `value` is absent for a list or an object.
    fn field(&mut self, field: &str, value: Option<&str>, takes_every_name: bool) -> Option<()> {
        match (bare(field), value) {
            (own, Some(value)) if is_in(NAMING_FIELDS, &own) => self.name(field, value),
            (own, _) if takes_every_name || is_in(VERB_FIELDS, &own) => self.name(field, ""),
            _ => Some(()),
        }
    }

    fn pairs(&mut self, pairs: &Pairs, takes_every_name: bool) -> Option<()> {
        for (field, value) in pairs {
            // JSON that is sent under a form's content type comes as a name, cut at its first equals sign.
            (!field.starts_with(['{', '['])).then_some(())?;
            self.field(field, Some(value), takes_every_name)?;
            if let Some(inner) = value.starts_with(['{', '[']).then(|| serde_json::from_str(value).ok()).flatten() {
                self.json(&inner, LEVELS - 1, false)?;
            }
        }
        Some(())
    }

    fn json(&mut self, value: &Value, levels: u8, takes_every_name: bool) -> Option<()> {
        match value {
            _ if levels == 0 => Some(()),
            Value::Array(items) => items.iter().try_for_each(|item| self.json(item, levels, takes_every_name)),
            Value::Object(members) => members.iter().try_for_each(|(field, member)| {
                let text = (member.is_number() || member.is_boolean()).then(|| format!("{member}"));
                self.field(field, member.as_str().or(text.as_deref()), takes_every_name)?;
                self.json(member, levels - 1, false)
            }),
            _ => Some(()),
        }
    }

    fn spelled(self) -> String {
        self.0.into_iter().collect::<Vec<_>>().join(", ")
    }
}

/// The name of each call in a request that may write: none if all only read, and `None` if it cannot be classed.
pub fn named_by(request: &Outgoing, method: &str, query: &Pairs) -> Option<Vec<String>> {
    let (path, mut outer) = (request.place().2, Naming::default());
    outer.pairs(query, path == "/" || PROGRAMS.iter().any(|ending| path.ends_with(ending)))?;
    for (name, value) in &request.headers {
        let name = name.to_ascii_lowercase();
        if NAMING_HEADERS.contains(&&*name) {
            outer.name(&name, value.trim_matches('"'))?;
        }
    }
    let size = match &request.body {
        Body::None => 0,
        Body::Form(pairs) => pairs.iter().map(|(field, value)| field.len() + value.len()).sum(),
        Body::Text(text) => text.len(),
        Body::Unread => return None,
    };
    (size <= MAX_BODY_BYTES).then_some(())?;
    // A change to a record is named by the fields that it sets: marking it as seen is not renaming it.
    let takes_every_name = method != "POST";
    let one = |read: &dyn Fn(&mut Naming) -> Option<()>| {
        let mut naming = outer.clone();
        read(&mut naming).map(|()| naming.spelled())
    };
    let names: BTreeSet<String> = match (graphql::writes_in(request, method, query), &request.body) {
        (Some(writes), _) => writes?.into_iter().collect(),
        (None, Body::Form(pairs)) => [one(&|naming| naming.pairs(pairs, takes_every_name))?].into(),
        (None, Body::Text(text)) if !text.is_empty() => {
            let call = |call: &Value| one(&|naming| naming.json(call, LEVELS, takes_every_name));
            match serde_json::from_str(text).ok()? {
                Value::Array(calls) if !calls.is_empty() => calls.iter().map(call).collect::<Option<_>>()?,
                only => [call(&only)?].into(),
            }
        }
        _ => [outer.spelled()].into(),
    };
    (names.len() <= MOST_CALLS).then(|| names.into_iter().collect())
}
