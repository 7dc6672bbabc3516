//! Canonical JSON: one spelling for each value, so that an approval can be tied to a digest.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Error, ErrorCode, Input};

/// JSON text with sorted keys and no white space. Its `Debug` hides the text, which may hold a secret.
#[derive(Clone, Serialize, Deserialize)]
pub struct Canonical(Box<RawValue>);

impl Canonical {
    /// The longest text, in UTF-8 bytes.
    pub const MAX_BYTES: usize = 65_536;
    /// The deepest value; the root is at depth 0.
    pub const MAX_DEPTH: usize = 32;

    /// Spells `value`, or says why it has no canonical form.
    pub fn of(value: &Input) -> Result<Self, Error> {
        Self::at_depth(value, 0)
    }

    pub(crate) fn at_depth(value: &Input, depth: usize) -> Result<Self, Error> {
        let mut text = String::new();
        write(value, depth, Order::Sorted, &mut text)?;
        if text.len() > Self::MAX_BYTES {
            return Err(too_large());
        }
        RawValue::from_string(text).map(Self).map_err(|_| not_json())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        self.0.get()
    }
}

impl PartialEq for Canonical {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl core::fmt::Debug for Canonical {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("Canonical(•••)")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Sorted,
    AsGiven,
}

fn not_json() -> Error {
    ErrorCode::NotJson
        .because("Only null, booleans, finite numbers, strings, arrays and plain objects, 32 deep at most")
}

fn too_large() -> Error {
    ErrorCode::TooLarge.because("The JSON text is over 65,536 bytes")
}

pub(crate) fn write(value: &Input, depth: usize, order: Order, out: &mut String) -> Result<(), Error> {
    match value {
        _ if depth > Canonical::MAX_DEPTH => return Err(not_json()),
        Input::Null => out.push_str("null"),
        Input::Bool(flag) => out.push_str(if *flag { "true" } else { "false" }),
        Input::Number(number) if number.is_finite() => out.push_str(ryu_js::Buffer::new().format(*number)),
        Input::Text(units) => write_text(units, out),
        Input::List(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write(item, depth + 1, order, out)?;
            }
            out.push(']');
        }
        Input::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            if order == Order::Sorted {
                members.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            }
            out.push('{');
            for (index, (key, member)) in members.into_iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write_text(key, out);
                out.push(':');
                write(member, depth + 1, order, out)?;
            }
            out.push('}');
        }
        Input::Oversized => return Err(too_large()),
        Input::Number(_) | Input::Missing | Input::Foreign => return Err(not_json()),
    }
    Ok(())
}

/// As `JSON.stringify` spells a string. serde_json cannot hold a lone surrogate.
fn write_text(units: &[u16], out: &mut String) {
    out.push('"');
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok('"') => out.push_str("\\\""),
            Ok('\\') => out.push_str("\\\\"),
            Ok('\u{8}') => out.push_str("\\b"),
            Ok('\u{c}') => out.push_str("\\f"),
            Ok('\n') => out.push_str("\\n"),
            Ok('\r') => out.push_str("\\r"),
            Ok('\t') => out.push_str("\\t"),
            Ok(c) if c < ' ' => out.push_str(&format!("\\u{:04x}", u32::from(c))),
            Ok(c) => out.push(c),
            Err(lone) => out.push_str(&format!("\\u{:04x}", lone.unpaired_surrogate())),
        }
    }
    out.push('"');
}
