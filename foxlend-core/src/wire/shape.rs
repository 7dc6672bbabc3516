//! Whether a request may write, and which others are of its kind.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use url::form_urlencoded;

use super::operation::{self, Pairs};
use super::{Body, Outgoing, graphql};

/// Where a request may name the method that the server is to take it for.
const OVERRIDES: [&str; 5] = ["_method", "_httpmethod", "x-http-method-override", "x-http-method", "x-method-override"];
/// A longer path or operation is data, and not a name.
const MOST_CHARS: usize = 500;

/// A kind of request. It holds no id, and no value but the names of operations.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// The method, or the one that is named as an override.
    pub method: String,
    /// The host, with its port where that is not the usual one.
    pub host: String,
    /// The path, with `*` for each id.
    pub path: String,
    /// What the body, the query or a header says is to be done. It may be empty.
    pub operation: String,
}

fn only_reads(method: &str) -> bool {
    ["GET", "HEAD", "OPTIONS"].iter().any(|safe| safe.eq_ignore_ascii_case(method))
}

/// A number, a UUID, a hash or a long token. A slug stays, as it could as well be a verb.
fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    let is_hex = segment.len() >= 8 && segment.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_token = segment.len() >= 16 && digits >= 3 && segment.bytes().all(|byte| byte.is_ascii_alphanumeric());
    digits > 0 && (digits == segment.len() || is_hex || is_token)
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
    let query: Vec<_> = form_urlencoded::parse(request.address().1.as_bytes()).into_owned().collect();
    let (method, (_, host, path)) = (method_of(request, &query), request.place());
    let operations = match only_reads(&method) {
        true => Some(graphql::mutations_in_query(path, &query)?),
        false if method == "OVERRIDDEN" => None,
        false => match operation::named_by(request, &method, &query) {
            Some(operations) if operations.is_empty() => return None,
            named => named,
        },
    };
    let path = path.split('/').map(|segment| if is_id(segment) { "*" } else { segment }).collect::<Vec<_>>().join("/");
    let operations = operations.filter(|all| all.iter().chain([&path]).all(|text| text.len() <= MOST_CHARS));
    let shape = |operation| Shape { method: method.clone(), host: host.into(), path: path.clone(), operation };
    let shapes = operations.into_iter().flatten().map(shape).collect();
    Some((method, shapes))
}
