//! Reads a crate's items from its source, for the TypeScript types and the snapshot of the public API.

use anyhow::{Context, Result};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Item, Lit, Meta, Token};

use crate::build::files_under;
use crate::process::root;

/// The top-level items of each file under the crate's `src`.
pub fn items(folder: &str) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for path in
        files_under(&root().join(folder).join("src")).into_iter().filter(|own| own.extension() == Some("rs".as_ref()))
    {
        let file = syn::parse_file(&std::fs::read_to_string(&path)?).with_context(|| path.display().to_string())?;
        items.extend(file.items);
    }
    Ok(items)
}

fn text_of(meta: &Meta) -> String {
    match meta.require_name_value().map(|pair| &pair.value) {
        Ok(Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. })) => text.value(),
        _ => String::new(),
    }
}

/// The value of `key` in `#[list(…)]`; empty for a bare key.
pub fn setting(attrs: &[Attribute], list: &str, key: &str) -> Option<String> {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident(list));
    let mut settings =
        lists.filter_map(|attr| attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()).flatten();
    settings.find(|meta| meta.path().is_ident(key)).map(|meta| text_of(&meta))
}

/// The doc comment, on one line.
pub fn doc(attrs: &[Attribute]) -> String {
    attrs
        .iter()
        .filter(|attr| attr.path().is_ident("doc"))
        .map(|attr| text_of(&attr.meta))
        .collect::<String>()
        .trim()
        .into()
}
