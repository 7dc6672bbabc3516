//! Writes TypeScript types for the data that the cores serialise and for the bridge's messages, with their doc comments.
//!
//! It reads the source, as the cores are `no_std` and the crates that derive such types need `std`.

use anyhow::{Context, Result, bail};
use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase};
use syn::ext::IdentExt;
use syn::{Attribute, Fields, GenericArgument, Item, ItemEnum, PathArguments, Type, Visibility};

use crate::process::root;
use crate::source::{self, doc, setting};

struct Package {
    /// The folder that gets `generated/data.ts`.
    folder: &'static str,
    crates: &'static [&'static str],
    /// Each type to export, as `Name` or as `RustName=Name`. Any other enum is written out where it is used.
    exports: &'static str,
}

/// The bridge leaves out every member that has no value.
const BRIDGE: &str = "extension/bridge";

const PACKAGES: [Package; 4] = [
    Package {
        folder: "extension",
        crates: &[BRIDGE],
        exports: "Call Answer FromClient Numbered Line FromHost Introduction Addressed Nothing Hello RequestLoan OfLoan \
                  OfTab Upload Task Open Look Act ReadPage Download Revoke SignIn Start Keep ModelTerms Errand KeptJournal SheetErrand \
                  Format Greeting Loan Loans Tab Tabs Page Receipt Check Outcome Export Picture File Failure \
                  Downloaded BlockedHost Blocked RunRecipe RunJob JobErrand JobWish \
                  SaveRecipe OfRecipe RecipeFacts Recipes RecipeFile",
    },
    Package {
        folder: "foxlend-wasm/gate",
        crates: &["foxgate-shim"],
        exports: "Scope Money Action Grant Rule ApprovalRequest DenyReason Decision DecisionEvent VisibleAction",
    },
    Package {
        folder: "foxlend-wasm",
        crates: &["foxlend-core", "foxgate-shim"],
        exports: "Loan LoanState SkippedCookie StorageReport Reason=BlockReason ErrorCode=FoxlendErrorCode \
                  Receipt WriteReason Shape WriteRule AgentStep",
    },
    Package {
        folder: "foxpaw-wasm",
        crates: &["foxpaw-core"],
        exports: "SelectOption Control FrameState Region Snapshot Write Receipt Attempt Table Op=Operation ActRequest Refusal ActResult Requirement Goal \
                  Choice StepRecord RefusalRecord Check Verdict PlannedField PlannedWrite ChangedField Selection Press FormPlan Change \
            Cause Edit Prompt ModelReply ModelUse Answer RunResult=RunOutcome",
    },
];

/// Members whose promise to callers is not what Rust's type says: narrower, or optional in data that callers build.
const MEMBERS: [(&str, &str); 13] = [
    ("Addressed.message", ": Line"),
    ("Rule.scope", r#": "read" | "submit""#),
    ("StepRecord.operation", r#": "CLICK" | "TYPE_TEXT" | "SELECT" | "CHECK" | "SET_DATE" | "PRESS_ENTER""#),
    ("Snapshot.errors", "?: string[]"),
    ("Snapshot.regions", "?: Region[]"),
    ("FormPlan.plan", "?: string[]"),
    ("RunResult.plan", "?: string[]"),
    ("RunResult.ran", r#"?: import("../ts/plan-data.ts").Step[]"#),
    ("RunResult.targets", r#"?: import("../ts/plan-data.ts").Target[]"#),
    ("RunResult.writes", "?: Write[]"),
    ("FormPlan.parts", "?: number[][]"),
    ("RunResult.delivery", r#"?: "unsent" | "sent" | "rejected" | "unknown""#),
    ("RunResult.resume", "?: { readonly goal: number }"),
];

/// Leaves a file that is up to date alone, so that nothing is bundled again.
pub fn write() -> Result<()> {
    for Package { folder, crates, exports } in PACKAGES {
        let items = crates.iter().map(|name| source::items(name)).collect::<Result<Vec<_>>>()?.concat();
        let exports = exports.split_whitespace().map(|name| name.split_once('=').unwrap_or((name, name))).collect();
        let writer = Writer { items, exports, drops_nulls: crates == [BRIDGE] };
        let text =
            writer.exports.iter().map(|(rust, name)| writer.declaration(rust, name)).collect::<Result<String>>()?;
        let protocol = format!("export const PROTOCOL = {};\n", foxpaw_bridge::PROTOCOL);
        let text = if writer.drops_nulls { text + &protocol } else { text };
        let path = root().join(folder).join("generated/data.ts");
        if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            std::fs::create_dir_all(root().join(folder).join("generated"))?;
            std::fs::write(path, text)?;
        }
    }
    Ok(())
}

struct Writer {
    items: Vec<Item>,
    exports: Vec<(&'static str, &'static str)>,
    drops_nulls: bool,
}

fn comment(attrs: &[Attribute], indent: &str) -> String {
    let text = doc(attrs).replace("[`crate::", "`").replace("[`", "`").replace("`]", "`");
    if text.is_empty() { text } else { format!("{indent}/** {text} */\n") }
}

fn is_flat(field: &syn::Field) -> bool {
    setting(&field.attrs, "serde", "flatten").is_some()
}

fn spelled(name: &syn::Ident, own: &[Attribute], rule: Option<&str>) -> String {
    let name = name.unraw().to_string();
    setting(own, "serde", "rename").unwrap_or_else(|| match rule {
        Some("camelCase") => name.to_lower_camel_case(),
        Some("kebab-case") => name.to_kebab_case(),
        Some("snake_case") => name.to_snake_case(),
        Some(_) => name.to_lowercase(),
        None => name,
    })
}

impl Writer {
    fn item(&self, name: &str) -> Result<&Item> {
        let is_it = |item: &&Item| match item {
            Item::Struct(syn::ItemStruct { ident, vis, .. }) | Item::Enum(ItemEnum { ident, vis, .. }) => {
                ident == name && matches!(vis, Visibility::Public(_))
            }
            _ => false,
        };
        self.items.iter().find(is_it).with_context(|| format!("there is no public type {name}"))
    }

    fn declaration(&self, rust: &str, name: &str) -> Result<String> {
        Ok(match self.item(rust)? {
            Item::Struct(own) => {
                let members = self.members(rust, &own.fields, setting(&own.attrs, "serde", "rename_all").as_deref())?;
                let comment = comment(&own.attrs, "");
                match own.fields.iter().find(|field| is_flat(field)).map(|field| self.type_of(&field.ty)).transpose()? {
                    Some(base) if !base.starts_with("Record") => {
                        format!("{comment}export type {name} = {base} & {{\n{members}}};\n")
                    }
                    _ => format!("{comment}export interface {name} {{\n{members}}}\n"),
                }
            }
            Item::Enum(own) => format!("{}export type {name} = {};\n", comment(&own.attrs, ""), self.union(own)?),
            _ => bail!("{rust} is not data"),
        })
    }

    fn members(&self, owner: &str, fields: &Fields, rule: Option<&str>) -> Result<String> {
        let member = |field: &syn::Field| {
            let name = spelled(field.ident.as_ref().context("a member needs a name")?, &field.attrs, rule);
            let rest = match MEMBERS.iter().find(|(path, _)| *path == format!("{owner}.{name}")) {
                Some((_, rest)) => (*rest).to_owned(),
                None if setting(&field.attrs, "serde", "skip_serializing_if").is_some()
                    || (self.drops_nulls && self.type_of(&field.ty)?.ends_with(" | null")) =>
                {
                    format!("?: {}", self.type_of(&field.ty)?.trim_end_matches(" | null"))
                }
                None => format!(": {}", self.type_of(&field.ty)?),
            };
            Ok(format!("{}  {name}{rest};\n", comment(&field.attrs, "  ")))
        };
        // The fields of an enum's variant have no visibility of their own.
        fields
            .iter()
            .filter(|field| (owner.is_empty() || matches!(field.vis, Visibility::Public(_))) && !is_flat(field))
            .map(member)
            .collect()
    }

    fn union(&self, own: &ItemEnum) -> Result<String> {
        let [rule, member_rule, tag, content, untagged] =
            ["rename_all", "rename_all_fields", "tag", "content", "untagged"]
                .map(|key| setting(&own.attrs, "serde", key));
        let variant = |variant: &syn::Variant| {
            let name = spelled(&variant.ident, &variant.attrs, rule.as_deref());
            Ok(match (&tag, variant.fields.iter().next()) {
                (Some(tag), Some(only)) if let Some(content) = &content => {
                    format!("{{ {tag}: \"{name}\"; {content}: {} }}", self.type_of(&only.ty)?)
                }
                (None, Some(only)) if untagged.is_some() && only.ident.is_none() => self.type_of(&only.ty)?,
                (None, Some(_)) if untagged.is_some() => format!("{{\n{}}}", self.members("", &variant.fields, None)?),
                (Some(tag), _) => format!(
                    "{{\n  {tag}: \"{name}\";\n{}}}",
                    self.members("", &variant.fields, member_rule.as_deref())?
                ),
                (None, Some(only)) => format!("{{ {name}: {} }}", self.type_of(&only.ty)?),
                (None, None) => format!("\"{name}\""),
            })
        };
        Ok(own.variants.iter().map(variant).collect::<Result<Vec<_>>>()?.join(" | "))
    }

    fn type_of(&self, rust: &Type) -> Result<String> {
        let last = match rust {
            Type::Reference(reference) => return self.type_of(&reference.elem),
            Type::Tuple(tuple) => {
                return Ok(format!(
                    "[{}]",
                    tuple.elems.iter().map(|part| self.type_of(part)).collect::<Result<Vec<_>>>()?.join(", ")
                ));
            }
            Type::Path(path) => path.path.segments.last().context("a type needs a name")?,
            _ => bail!("a kind of type has no TypeScript spelling"),
        };
        let inner = || match &last.arguments {
            PathArguments::AngleBracketed(list) if let Some(GenericArgument::Type(inner)) = list.args.last() => {
                self.type_of(inner)
            }
            _ => bail!("{} needs an argument", last.ident),
        };
        let name = last.ident.to_string();
        Ok(match (name.as_str(), self.exports.iter().find(|(rust, _)| *rust == name)) {
            (_, Some((_, exported))) => (*exported).into(),
            ("String" | "str" | "Host" | "Pattern" | "Date", _) => "string".into(),
            ("NonZeroU16" | "u16" | "u32" | "u64" | "usize" | "i64" | "f32" | "f64", _) => "number".into(),
            ("bool", _) => "boolean".into(),
            ("Canonical", _) => "Record<string, unknown>".into(),
            ("Option", _) => format!("{} | null", inner()?),
            ("Vec", _) if inner()?.contains(" | ") && self.drops_nulls => format!("({})[]", inner()?),
            ("Vec", _) => format!("{}[]", inner()?),
            ("Map" | "BTreeMap", _) => format!("Record<string, {}>", inner()?),
            ("Box", _) => inner()?,
            ("Value", _) => "unknown".into(),
            _ if let Item::Enum(own) = self.item(&name)? => self.union(own)?,
            _ => bail!("{name} must be exported too"),
        })
    }
}
