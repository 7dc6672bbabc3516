//! Whether a GraphQL request holds only queries.
//!
//! Only a document's outline is read: the kind of each definition, and its outermost fields. The parsers that read
//! more need `std`. A query whose insides are malformed is refused by the server, so it writes nothing either.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use logos::{Lexer, Logos};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::operation::Pairs;
use super::{Body, Outgoing};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r\n,\u{feff}]+")]
#[logos(skip(r"#[^\r\n]*", allow_greedy = true))]
enum Token<'a> {
    #[regex("[_A-Za-z][_0-9A-Za-z]*")]
    Name(&'a str),
    #[regex(r"[{(\[]")]
    Open(&'a str),
    #[regex(r"[})\]]")]
    Close(&'a str),
    #[token("...")]
    Spread,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    #[token(r#"""""#, block_string)]
    #[regex(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?|[!$&:=@|]")]
    Other,
}

fn block_string<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> bool {
    let rest = lexer.remainder();
    let end = rest.match_indices(r#"""""#).find(|(at, _)| !rest[..*at].ends_with('\\'));
    // Servers differ on where a run of more quotes ends the string.
    end.filter(|(at, _)| !rest[at + 3..].starts_with('"')).map(|(at, _)| lexer.bump(at + 3)).is_some()
}

/// The name of each definition that is no query, with its outermost fields. `None` if the outline is malformed.
fn writes_of(document: &str) -> Option<Vec<String>> {
    let (mut open, mut names, mut writes, mut has_query) = (Vec::new(), Vec::new(), Vec::new(), false);
    for token in Token::lexer(document) {
        match token.ok()? {
            Token::Open("{") if open.is_empty() && names.is_empty() => (open, names) = (["{"].into(), ["query"].into()),
            Token::Open(bracket) if !names.is_empty() => open.push(bracket),
            Token::Close(bracket) => {
                matches!((open.pop()?, bracket), ("{", "}") | ("(", ")") | ("[", "]")).then_some(())?;
                if open.is_empty() && bracket == "}" {
                    match core::mem::take(&mut names)[..] {
                        ["query", ..] => has_query = true,
                        ["fragment", ..] => {}
                        // A fragment hides which fields are set.
                        ref all @ ["mutation" | "subscription", ..] if !all.contains(&"...") => {
                            writes.push(all.join(" "))
                        }
                        _ => return None,
                    }
                }
            }
            // A lenient server might take this for the start of a definition.
            Token::Name("mutation") if open.is_empty() && !names.is_empty() => return None,
            Token::Name(name) if matches!(open[..], [] | ["{"]) => names.push(name),
            Token::Spread if open == ["{"] => names.push("..."),
            _ if names.is_empty() => return None,
            _ => {}
        }
    }
    (names.is_empty() && (has_query || !writes.is_empty())).then_some(writes)
}

/// A member that is given twice, or is unknown, could mean something else to the server, so either is refused.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Call {
    query: Option<String>,
    operation_name: Option<String>,
    variables: Option<IgnoredAny>,
    extensions: Option<Extensions>,
    #[serde(alias = "documentId", alias = "doc_id", alias = "queryId")]
    id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extensions {
    persisted_query: Option<Persisted>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Persisted {
    sha256_hash: String,
}

impl Call {
    /// What a persisted operation does cannot be seen, so it is a write that goes by its id.
    fn writes(self) -> Option<Vec<String>> {
        let hash = self.extensions.and_then(|own| own.persisted_query).map(|own| own.sha256_hash);
        let Some(id) = self.id.or(hash.filter(|_| self.query.is_none())) else { return writes_of(&self.query?) };
        let name = format!("persisted {} {id}", self.operation_name.unwrap_or_default()).replace("  ", " ");
        let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" _-:".contains(&byte));
        let own = self.query.as_deref().map_or(Some(Vec::new()), writes_of)?;
        is_name.then(|| own.into_iter().chain([name]).collect())
    }
}

fn is_endpoint(path: &str) -> bool {
    let is_named = |part: &str| part.contains("graphql") || part == "gql";
    path.to_ascii_lowercase().split(['/', '.']).any(is_named)
}

fn calls_in(request: &Outgoing) -> Option<Vec<Call>> {
    let is_bare = |(name, value): &(String, String)| {
        name.eq_ignore_ascii_case("content-type") && value.split(';').next() == Some("application/graphql")
    };
    let of = |query: &String| Some([Call { query: Some(query.clone()), ..Call::default() }].into());
    match &request.body {
        Body::Text(text) if request.headers.iter().any(is_bare) => of(text),
        Body::Text(text) if text.trim_start().starts_with('[') => serde_json::from_str(text).ok(),
        Body::Text(text) => serde_json::from_str(text).ok().map(|call| [call].into()),
        Body::Form(pairs) => {
            let mut rest = pairs.iter().filter(|(name, _)| name != "variables" && name != "operationName");
            of(&rest.next().filter(|(name, _)| name == "query" && rest.next().is_none())?.1)
        }
        _ => None,
    }
}

/// `None` if the request is no GraphQL. Otherwise the name of each write in it, unless it cannot be classed.
pub fn writes_in(request: &Outgoing, method: &str, query: &Pairs) -> Option<Option<Vec<String>>> {
    let calls = calls_in(request).filter(|calls| !calls.is_empty());
    // A body that has only a `query` may as well be a search that is being saved.
    let is_call = |call: &Call| {
        let is_persisted = call.extensions.as_ref().is_some_and(|own| own.persisted_query.is_some());
        is_persisted || (call.query.is_some() && (call.operation_name.is_some() || call.variables.is_some()))
    };
    let hides_mutation = |call: &Call| call.query.as_ref().is_some_and(|text| text.contains("mutation"));
    let is_graphql = |calls: &Vec<Call>| calls.iter().any(|call| is_call(call) || hides_mutation(call));
    (is_endpoint(request.place().2) || calls.as_ref().is_some_and(is_graphql)).then_some(())?;
    // Some servers take the address's word over the body's.
    let is_overruled = query.iter().any(|(name, _)| ["query", "extensions", "id", "documentId"].contains(&&**name));
    let calls = calls.filter(|_| method == "POST" && !is_overruled);
    Some(
        calls.and_then(|calls| calls.into_iter().map(Call::writes).collect::<Option<Vec<_>>>()).map(|all| all.concat()),
    )
}

/// The mutations of a GET, which some servers carry out though they should not. `None` if it has none.
pub fn mutations_in_query(path: &str, query: &Pairs) -> Option<Vec<String>> {
    let documents = query.iter().filter(|(name, text)| name == "query" && text.contains("mutation"));
    let mut writes = documents.filter_map(|(_, text)| match writes_of(text) {
        Some(writes) => (!writes.is_empty()).then_some(writes),
        None => is_endpoint(path).then(Vec::new),
    });
    writes.next().map(|first| if writes.next().is_some() { Vec::new() } else { first })
}
