//! Whether a response is a file, and whether it is the file that was asked for.

use serde::Deserialize;
use tsify::Tsify;

use crate::{Error, refuse};

/// What Firefox shows in a tab. It saves anything else.
const SHOWN: [&str; 8] = [
    "text/html",
    "text/plain",
    "text/xml",
    "image/",
    "application/xhtml",
    "application/json",
    "application/xml",
    "application/pdf",
];
/// A file with such an ending may well hold HTML: many exports "for Excel" are a table in it.
const MARKUP_ENDINGS: [&str; 5] = [".html", ".htm", ".xhtml", ".xls", ".doc"];

/// What is known of something that has come.
#[derive(Deserialize, Tsify)]
pub struct Arrival {
    /// Its Content-Type.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its Content-Disposition.
    pub disposition: String,
    /// The name that it is to be saved under, if the agent gave one.
    #[serde(default)]
    pub name: Option<String>,
    /// It came from another address than the one that was asked for.
    pub redirected: bool,
    /// Its first 64 kB, as text.
    pub head: String,
}

fn is_attachment(disposition: &str) -> bool {
    disposition.trim().to_ascii_lowercase().starts_with("attachment")
}

/// Whether Firefox would save a response with these headers, where it would show a page.
pub fn is_file(content_type: &str, disposition: &str) -> bool {
    let kind = content_type.trim().to_ascii_lowercase();
    is_attachment(disposition) || !(kind.is_empty() || SHOWN.iter().any(|start| kind.starts_with(start)))
}

/// Whether a response to a press is a page, and so no download. A PDF or a text that opens in the tab is one.
pub fn is_page(content_type: &str, disposition: &str) -> bool {
    content_type.to_ascii_lowercase().contains("html") && !is_attachment(disposition)
}

/// Refuses a sign-in page or an error that came in a file's place, whatever its status was.
pub fn check(Arrival { kind, disposition, name, redirected, head }: &Arrival) -> Result<(), Error> {
    let start = head.trim_start_matches('\u{feff}').trim_start().to_ascii_lowercase();
    let is_markup = ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| start.starts_with(tag))
        || is_page(kind, disposition) && start.starts_with('<');
    let is_named =
        |text: &str| MARKUP_ENDINGS.iter().any(|end| text.to_ascii_lowercase().trim_end_matches('"').ends_with(end));
    let is_meant = disposition.split(';').any(is_named) || (name.as_deref().is_some_and(is_named) && !redirected);
    if is_markup && start.replace(['"', '\''], "").contains("type=password") {
        refuse!("the site answered with a sign-in page, and not with the file");
    }
    if (is_markup || is_page(kind, disposition) && !start.starts_with("%pdf")) && !is_meant {
        refuse!("the site answered with a web page, and not with a file. It may be an error, or ask for a sign-in");
    }
    let json = serde_json::from_str::<serde_json::Map<String, serde_json::Value>>(head).unwrap_or_default();
    let says =
        |key: &&str| json.get(*key).is_some_and(|own| !own.is_null() && *own != false && *own != serde_json::json!([]));
    if json.len() <= 5 && ["error", "errors"].iter().any(says) {
        refuse!("the site answered with an error, and not with the file");
    }
    if head.is_empty() && !is_attachment(disposition) {
        refuse!("the site's answer was empty");
    }
    Ok(())
}

/// What to call a file: as its site does, and with no folder.
pub fn name_of(url: &str, disposition: &str) -> String {
    let last = url.split(['?', '#']).next().unwrap_or_default().rsplit('/').next().unwrap_or_default();
    let given = content_disposition::parse_content_disposition(disposition).filename_full();
    let name = given.unwrap_or_else(|| percent_encoding::percent_decode_str(last).decode_utf8_lossy().into_owned());
    let name = sanitize_filename::sanitize_with_options(
        name,
        sanitize_filename::Options { windows: true, ..Default::default() },
    );
    Some(name.trim_start_matches('.')).filter(|own| !own.is_empty()).unwrap_or("download").into()
}
