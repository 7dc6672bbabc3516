//! Snapshots of the library crates' public API. A line that goes or changes is a break; a new line is a new promise.

use std::collections::BTreeSet;

use quote::{ToTokens, quote};
use syn::{Attribute, ImplItem, Item, UseTree, Visibility};

use crate::process::root;
use crate::source;

fn is_public(vis: &Visibility) -> bool {
    matches!(vis, Visibility::Public(_))
}

fn names_in(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => names_in(&path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(names_in).collect(),
        other => vec![other.to_token_stream().to_string()],
    }
}

fn name_of(item: &Item) -> Option<String> {
    let (vis, ident) = match item {
        Item::Const(own) => (&own.vis, &own.ident),
        Item::Enum(own) => (&own.vis, &own.ident),
        Item::Fn(own) => (&own.vis, &own.sig.ident),
        Item::Struct(own) => (&own.vis, &own.ident),
        Item::Trait(own) => (&own.vis, &own.ident),
        Item::Type(own) => (&own.vis, &own.ident),
        _ => return None,
    };
    is_public(vis).then(|| ident.to_string())
}

/// What `lib.rs` and its public modules declare or re-export.
fn exported(folder: &str, file: &str) -> BTreeSet<String> {
    let text = std::fs::read_to_string(root().join(folder).join(format!("src/{file}.rs"))).unwrap();
    let names = |item: &Item| match item {
        Item::Use(own) if is_public(&own.vis) => names_in(&own.tree),
        Item::Mod(own) if is_public(&own.vis) => exported(folder, &own.ident.to_string()).into_iter().collect(),
        other => name_of(other).into_iter().collect(),
    };
    syn::parse_file(&text).unwrap().items.iter().flat_map(names).collect()
}

/// The attributes that callers depend on.
fn promises(attrs: &[Attribute]) -> impl ToTokens {
    let kept =
        attrs.iter().filter(|attr| ["derive", "serde", "non_exhaustive"].iter().any(|name| attr.path().is_ident(name)));
    quote!(#(#kept)*)
}

fn lines_of(item: &Item, exported: &BTreeSet<String>) -> Vec<impl ToString> {
    let is_exported =
        |name: String| name.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| exported.contains(word));
    match item {
        Item::Impl(own) if is_exported(own.self_ty.to_token_stream().to_string()) => {
            let owner = &own.self_ty;
            let member = |member: &ImplItem| match member {
                ImplItem::Fn(syn::ImplItemFn { vis, sig, .. }) if is_public(vis) => Some(quote!(#owner: #sig)),
                ImplItem::Const(syn::ImplItemConst { vis, ident, ty, .. }) if is_public(vis) => {
                    Some(quote!(#owner: const #ident: #ty))
                }
                _ => None,
            };
            let implemented = own.trait_.as_ref().map(|(name, _)| quote!(#owner: impl #name));
            own.items.iter().filter_map(member).chain(implemented).collect()
        }
        _ if !name_of(item).is_some_and(is_exported) => Vec::new(),
        Item::Struct(syn::ItemStruct { attrs, ident, generics, fields, .. }) => {
            let (own, is_closed) =
                (promises(attrs), fields.iter().any(|field| !is_public(&field.vis)).then(|| quote!({ .. })));
            let member = |syn::Field { attrs, ident: name, ty, .. }: &syn::Field| {
                let own = promises(attrs);
                quote!(#ident: #name: #ty #own)
            };
            let members = fields.iter().filter(|field| is_public(&field.vis)).map(member);
            members.chain([quote!(#ident #generics: struct #is_closed #own)]).collect()
        }
        Item::Enum(syn::ItemEnum { attrs, ident, generics, variants, .. }) => {
            let own = promises(attrs);
            let variant = |syn::Variant { ident: name, fields, .. }: &syn::Variant| {
                let fields =
                    fields.iter().map(|syn::Field { ident, colon_token, ty, .. }| quote!(#ident #colon_token #ty));
                quote!(#ident: #name(#(#fields),*))
            };
            variants.iter().map(variant).chain([quote!(#ident #generics: enum #own)]).collect()
        }
        Item::Trait(syn::ItemTrait { ident, items, .. }) => {
            let method = |member: &syn::TraitItem| match member {
                syn::TraitItem::Fn(syn::TraitItemFn { sig, semi_token, .. }) => quote!(#ident: #sig #semi_token),
                other => quote!(#ident: #other),
            };
            items.iter().map(method).collect()
        }
        Item::Fn(syn::ItemFn { sig, .. }) => vec![quote!(#sig)],
        Item::Const(syn::ItemConst { ident, ty, .. }) => vec![quote!(const #ident: #ty)],
        Item::Type(syn::ItemType { ident, generics, ty, .. }) => vec![quote!(type #ident #generics = #ty)],
        _ => Vec::new(),
    }
}

#[test]
fn the_public_api_is_as_promised() {
    for name in ["foxgate-shim", "foxlend-core", "foxpaw-core"] {
        let exported = exported(name, "lib");
        let items = source::items(name).unwrap();
        let lines = items.iter().flat_map(|item| lines_of(item, &exported)).map(|line| line.to_string());
        let lines: BTreeSet<String> = lines.chain(exported.iter().map(|name| format!("use {name}"))).collect();
        insta::assert_snapshot!(name, lines.into_iter().collect::<Vec<_>>().join("\n"));
    }
}
