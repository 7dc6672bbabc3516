//! A site's "no" that comes with a good status: a redirect to its sign-in page, or a GraphQL answer with errors.

use serde_json::Value;

use crate::page::Request;
use crate::prelude::*;

pub fn is_sign_in(address: &str) -> bool {
    SIGN_IN_ADDRESS.occur_in(&fold_identifier(address.splitn(4, '/').nth(3).unwrap_or_default()))
}

fn first_error(holder: &Value) -> Option<String> {
    let first = ["errors", "userErrors"].iter().find_map(|name| holder.get(name)?.get(0))?;
    Some(first.as_str().or(first["message"].as_str()).map_or_else(|| first.to_string(), String::from))
}

/// The first error of an answer, and whether none of the work was done.
fn error_in(answer: &Value) -> Option<(String, bool)> {
    if let Value::Array(calls) = answer {
        return calls.iter().find_map(error_in).map(|(error, is_whole)| (error, is_whole && calls.len() == 1));
    }
    // A mutation's own result may hold its errors, too.
    let results = || answer["data"].as_object().into_iter().flat_map(|data| data.values());
    let error = first_error(answer).or_else(|| results().find_map(first_error))?;
    Some((error, results().all(|own| own.is_null() || first_error(own).is_some())))
}

/// Why a press's requests were refused, and whether nothing of them can have been stored.
pub fn refusal_in(requests: &[Request], may_sign_out: bool) -> Option<(Reason, bool)> {
    let is_query = |body: &String| body.contains("\"query\"") && !body.contains("mutation");
    let writes = requests.iter().filter(|own| own.body.as_ref().is_some_and(|body| !is_query(body))).collect_vec();
    writes.iter().enumerate().find_map(|(at, own)| {
        // A request that is repeated, as after a token refresh, is judged by its last answer.
        let is_same = |other: &&Request| (&other.url, &other.body) == (&own.url, &own.body);
        let is_walled = own.landed.as_deref().is_some_and(is_sign_in) && !is_sign_in(&own.url) && !may_sign_out;
        let (reason, is_whole) = match () {
            () if writes[at + 1..].iter().any(is_same) => return None,
            () if is_walled => (Reason::ToSignIn, true),
            () => error_in(&serde_json::from_str(own.answer.as_ref()?).ok()?)
                .map(|(text, all)| (Reason::Errors(text), all))?,
        };
        Some((reason, is_whole && writes.iter().all(is_same)))
    })
}
