//! Standing rules: a person's "always allow", "always ask" or "never" for a site.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Action, Error, ErrorCode, Host, Input, Scope, Suffixes, Tool, is_under, parse_site};

pub(crate) const MAX_RULES: usize = 500;

/// What a rule does. A later variant outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuleEffect {
    /// Skips the approval, on a grant that accepts rules.
    Allow,
    /// Asks, even where the grant would not.
    Ask,
    /// Forbids.
    Deny,
}

/// A rule for one site and everything under it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Rule {
    /// 32 hex digits.
    pub id: String,
    /// A registrable domain.
    pub site: String,
    /// `read` or `submit`.
    pub scope: Scope,
    /// What it does.
    pub effect: RuleEffect,
    /// The one tool that it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// When it ends, in epoch milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<f64>,
    /// When it was made.
    pub created_at: f64,
}

impl Rule {
    pub(crate) fn read(
        input: &Input,
        id: String,
        now: f64,
        tools: &BTreeMap<String, Tool>,
        suffixes: Option<&dyn Suffixes>,
    ) -> Result<Self, Error> {
        let bad = |message: &str| ErrorCode::BadRule.because(message);
        if !input.is_object_of(&["site", "scope", "effect", "tool", "expiresAt"]) {
            return Err(bad("A rule is a plain object of site, scope, effect, tool and expiresAt"));
        }
        let site = parse_site(&input.get("site").text().unwrap_or_default(), suffixes).map_err(|e| bad(&e.message))?;
        let scope = input.get("scope").word().filter(|scope| matches!(scope, Scope::Read | Scope::Submit));
        let scope = scope.ok_or_else(|| bad("scope must be read or submit"))?;
        let registered = |name: &String| tools.get(name).is_some_and(|tool| tool.scope == scope);
        let tool = input.get("tool").optional(|v| v.text().filter(registered));
        let expires_at = input.get("expiresAt").optional(|v| v.finite().filter(|at| *at > now));
        Ok(Self {
            id,
            site: site.as_str().into(),
            scope,
            effect: input.get("effect").word().ok_or_else(|| bad("effect must be allow, ask or deny"))?,
            tool: tool.ok_or_else(|| bad("tool must be registered with the rule's scope"))?,
            expires_at: expires_at.ok_or_else(|| bad("expiresAt must be a time later than now"))?,
            created_at: now,
        })
    }

    /// Reads the stored rules. One entry that we would not have written makes the whole list untrusted.
    pub(crate) fn open_all(json: &str, suffixes: Option<&dyn Suffixes>) -> Option<Vec<Self>> {
        let rules: Vec<Self> = serde_json::from_str(json).ok()?;
        let mut ids = BTreeSet::new();
        let mut sound = |rule: &Self| {
            let site = if suffixes.is_some() { parse_site(&rule.site, suffixes) } else { Host::parse(&rule.site) };
            ids.insert(rule.id.clone())
                && rule.id.len() == 32
                && rule.id.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
                && matches!(rule.scope, Scope::Read | Scope::Submit)
                && rule.tool.as_deref() != Some("")
                && site.is_ok_and(|host| host.as_str() == rule.site && !host.is_ipv4())
        };
        (rules.len() <= MAX_RULES && rules.iter().all(&mut sound)).then_some(rules)
    }

    /// The highest-ranking of the live `rules` that apply; the oldest among equals.
    pub(crate) fn governing<'a>(rules: &'a [Self], action: &Action) -> Option<&'a Self> {
        let domain = action.domain.as_str();
        let applies = |rule: &&Self| {
            rule.scope == action.scope
                && rule.tool.as_ref().is_none_or(|tool| *tool == action.tool)
                && (domain == rule.site || is_under(domain, &rule.site))
        };
        rules.iter().rev().filter(applies).max_by_key(|rule| rule.effect)
    }
}
