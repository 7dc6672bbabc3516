//! Whether a request may write, and which others are of its kind.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use url::form_urlencoded;

use super::address::{self, is_id};
use super::operation::{self, Pairs};
use super::{Body, Outgoing, graphql, keys};

/// Where a request may name the method that the server is to take it for.
const OVERRIDES: [&str; 5] = ["_method", "_httpmethod", "x-http-method-override", "x-http-method", "x-method-override"];
/// A longer path or operation is data, and not a name.
const MOST_CHARS: usize = 500;
const SOCKET: &str = "WEBSOCKET";

/// A kind of request. It holds no id, and no value but the names of operations.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// The method, or the one that is named as an override; `WEBSOCKET` for a socket.
    pub method: String,
    /// The host, with its port where that is not the usual one.
    pub host: String,
    /// The path, with `*` for each id.
    pub path: String,
    /// What the body, the query or a header says is to be done. It may be empty.
    pub operation: String,
    /// The names in its body, in order, with `*` for each id. A rule that has none stored covers any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<Vec<String>>,
}

impl Shape {
    pub(super) fn of(request: &Outgoing, method: &str, operation: String, keys: Vec<String>) -> Self {
        let (_, host, path) = request.place();
        let path =
            path.split('/').map(|segment| if is_id(segment) { "*" } else { segment }).collect::<Vec<_>>().join("/");
        Self { method: method.into(), host: host.into(), path, operation, keys: Some(keys) }
    }

    pub(super) fn covers(&self, other: &Self) -> bool {
        (&self.method, &self.host, &self.path) == (&other.method, &other.host, &other.path)
            && self.operation == other.operation
            && (self.keys.is_none() || self.keys == other.keys)
    }
}

fn only_reads(method: &str) -> bool {
    ["GET", "HEAD", "OPTIONS"].iter().any(|safe| safe.eq_ignore_ascii_case(method))
}

/// An override never makes a write a read, as a server may ignore it.
fn method_of(request: &Outgoing, query: &Pairs) -> String {
    let form = if let Body::Form(pairs) = &request.body { &pairs[..] } else { &[] };
    let is_override = |name: &str| OVERRIDES.iter().any(|own| own.eq_ignore_ascii_case(name));
    let named = request.headers.iter().chain(query).chain(form).filter(|(name, _)| is_override(name));
    let mut methods: Vec<String> = named.map(|(_, method)| method.trim().to_ascii_uppercase()).collect();
    methods.retain(|method| !method.is_empty() && !only_reads(method));
    methods.dedup();
    match &methods[..] {
        [] => request.method.to_ascii_uppercase(),
        [only] if only.len() <= 12 && only.bytes().all(|byte| byte.is_ascii_uppercase()) => only.clone(),
        _ => "OVERRIDDEN".into(),
    }
}

/// `None` for a request that reads. Otherwise its method and its shapes, of which it has none if it cannot be classed.
pub fn of_write(request: &Outgoing) -> Option<(String, Vec<Shape>)> {
    if request.kind == "websocket" {
        // Its frames may do anything, so its path says nothing.
        let shape = Shape { path: "/*".into(), ..Shape::of(request, SOCKET, String::new(), Vec::new()) };
        return Some((SOCKET.into(), [shape].into()));
    }
    let query: Vec<_> = form_urlencoded::parse(request.address().1.as_bytes()).into_owned().collect();
    let (method, (_, _, path)) = (method_of(request, &query), request.place());
    let acting = || address::verb_in(path, &query).map(|verb| [verb].into());
    let operations = match only_reads(&method) {
        // It asks leave for the request that follows, which is judged in its turn.
        true if method == "OPTIONS" => Some(graphql::mutations_in_query(path, &query)?),
        true => Some(graphql::mutations_in_query(path, &query).or_else(acting)?),
        false if method == "OVERRIDDEN" => None,
        false => match operation::named_by(request, &method, &query) {
            Some(operations) if operations.is_empty() => Some(acting()?),
            named => named,
        },
    };
    let operations =
        operations.filter(|all| path.len() <= MOST_CHARS && all.iter().all(|text| text.len() <= MOST_CHARS));
    let shapes = operations.zip(keys::of(&request.body)).into_iter().flat_map(|(operations, keys)| {
        let method = &method;
        operations.into_iter().map(move |operation| Shape::of(request, method, operation, keys.clone()))
    });
    let shapes = shapes.collect();
    Some((method, shapes))
}
