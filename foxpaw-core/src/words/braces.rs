//! `{{NAME}}` stands for a secret or a parameter, and `{{{{NAME}}}}` for the text `{{NAME}}` itself.

use crate::prelude::*;

pub const LITERAL: &str = "to type the braces themselves, write them twice, as in {{{{NAME}}}}";

pub enum Piece<'a> {
    Text(&'a str),
    Name(&'a str),
    /// A name with its braces, which have been written twice.
    Literal(&'a str),
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Cuts a text at each name in braces.
pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut all, mut from) = (Vec::new(), 0);
    for (end, _) in text.match_indices("}}") {
        let start = text.get(from..end).and_then(|own| own.rfind("{{")).map(|at| from + at);
        let Some(start) = start.filter(|start| is_name(&text[start + 2..end])) else { continue };
        let is_literal = text[from..start].ends_with("{{") && text[end + 2..].starts_with("}}");
        let (margin, piece) = if is_literal {
            (2, Piece::Literal(&text[start..end + 2]))
        } else {
            (0, Piece::Name(&text[start + 2..end]))
        };
        all.extend([Piece::Text(&text[from..start - margin]), piece]);
        from = end + 2 + margin;
    }
    all.into_iter().chain([Piece::Text(&text[from..])]).collect()
}

/// The names that stand in a text as `{{NAME}}`.
pub fn names_in(text: &str) -> Vec<&str> {
    pieces(text).into_iter().filter_map(|piece| if let Piece::Name(name) = piece { Some(name) } else { None }).collect()
}

/// A value that is to be typed just as it is, even where it holds a `{{NAME}}`.
pub fn literal(text: &str) -> String {
    let written = |piece| match piece {
        Piece::Text(text) => String::from(text),
        Piece::Name(name) => ["{{{{", name, "}}}}"].concat(),
        Piece::Literal(text) => ["{{{{", text, "}}}}"].concat(),
    };
    pieces(text).into_iter().map(written).collect()
}
