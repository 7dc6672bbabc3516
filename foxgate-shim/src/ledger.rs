//! The stored record of grants and requests, and the rulings that change it.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::decision::Denial;
use crate::gate::Limits;
use crate::token::Claim;
use crate::{Action, Approval, Decision, DenyReason, Grant, Money, Rule, RuleEffect};

const VERSION: u32 = 1;
const DAY_MS: f64 = 86_400_000.0;

/// Where a request stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RequestStatus {
    /// Waits for a person.
    Pending,
    /// Has a token that has not been redeemed.
    Approved,
    /// Its token has been redeemed.
    Used,
    /// A person said no.
    Rejected,
}

/// An action that needs a person's yes. It has no `Debug`, as its text may hold a secret.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ApprovalRequest {
    /// 32 hex digits.
    pub id: String,
    /// The grant that will be charged.
    pub grant_id: String,
    /// What would be done.
    pub action: Action,
    /// The action's canonical JSON.
    pub text: String,
    /// The SHA-256 of `text`, in hex.
    pub digest: String,
    /// When it was made, in epoch milliseconds.
    pub created_at: f64,
    /// When it lapses.
    pub expires_at: f64,
    /// Where it stands.
    pub status: RequestStatus,
    /// Ties a token to this approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nonce: Option<String>,
}

impl ApprovalRequest {
    pub(crate) fn is_waiting(&self, now: f64) -> bool {
        self.status == RequestStatus::Pending && self.expires_at > now
    }
}

/// Version 0, which has no `version` member, has the same shape.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    #[serde(default)]
    version: u32,
    pub time: f64,
    pub grants: Vec<Grant>,
    pub requests: Vec<ApprovalRequest>,
}

impl Ledger {
    pub fn open(json: Option<&str>) -> Option<Self> {
        // serde would also read a struct from an array.
        let read = |json: &str| serde_json::from_str(json).ok().filter(|_| json.trim_start().starts_with('{'));
        let ledger: Self = json.map_or_else(|| Some(Self::default()), read)?;
        let sound = |grant: &Grant| !grant.domains.is_empty() && grant.spend_cap.as_ref().is_none_or(Money::is_valid);
        (ledger.version <= VERSION && ledger.grants.iter().all(sound)).then_some(Self { version: VERSION, ..ledger })
    }

    /// The time to judge by: never earlier than the last decision, unless that lies over a day ahead of the clock.
    /// That was a spike, and is undone here. What expired under it stays expired.
    pub fn now(&mut self, reading: f64) -> f64 {
        if self.time > reading + DAY_MS {
            let grants = self.grants.iter_mut().filter_map(|grant| grant.expires_at.as_mut());
            for end in grants.chain(self.requests.iter_mut().map(|request| &mut request.expires_at)) {
                if *end <= self.time {
                    *end = end.min(reading);
                }
            }
            self.time = reading;
        }
        self.time.max(reading)
    }

    /// An expired grant is kept for a day, so that a denial can still say `expired`.
    pub fn add_grant(&mut self, grant: Grant, now: f64) {
        self.grants.retain(|old| old.expires_at.is_none_or(|end| end + DAY_MS > now));
        self.grants.push(grant);
    }

    pub fn revoke_grant(&mut self, id: &str) -> bool {
        let before = self.grants.len();
        self.grants.retain(|grant| grant.id != id);
        self.requests.retain(|request| request.grant_id != id || request.status != RequestStatus::Pending);
        self.grants.len() < before
    }

    /// Rules on a valid action. The second value is the request involved.
    pub fn check(
        &mut self,
        action: &Action,
        rule: Option<&Rule>,
        new_id: &str,
        limits: Limits,
        now: f64,
    ) -> Result<(Decision, Option<String>), Denial> {
        let grant = self.usable_grant(action, now)?;
        let (approval, rule_id) = match (rule, grant.approval) {
            (Some(rule), _) if rule.effect == RuleEffect::Deny => return Ok((forbidden_by(rule), None)),
            (Some(rule), Approval::Never) if rule.effect == RuleEffect::Ask => {
                (Approval::Always, Some(rule.id.clone()))
            }
            (Some(rule), Approval::Always) if rule.effect == RuleEffect::Allow && grant.rules == Some(true) => {
                (Approval::Never, Some(rule.id.clone()))
            }
            (_, own) => (own, None),
        };
        let grant_id = grant.id.clone();
        if approval == Approval::Never {
            grant.charge(action);
            return Ok((Decision::Allow { grant_id, action: action.clone(), rule_id }, None));
        }
        let request = self.request_for(action, &grant_id, new_id, limits, now)?;
        let decision = match request.status {
            RequestStatus::Rejected => DenyReason::Rejected.because("A person rejected this action").into(),
            _ => Decision::Ask { grant_id, request_id: request.id.clone(), expires_at: request.expires_at, rule_id },
        };
        Ok((decision, Some(request.id)))
    }

    fn usable_grant(&mut self, action: &Action, now: f64) -> Result<&mut Grant, Denial> {
        let mut oldest_failure = None;
        for grant in self.grants.iter_mut().filter(|grant| grant.covers(action)) {
            match grant.has_room(action, now) {
                Ok(()) => return Ok(grant),
                Err(denial) => oldest_failure = oldest_failure.or(Some(denial)),
            }
        }
        Err(oldest_failure.unwrap_or_else(|| DenyReason::NoGrant.because("No grant covers this action")))
    }

    fn request_for(
        &mut self,
        action: &Action,
        grant_id: &str,
        new_id: &str,
        limits: Limits,
        now: f64,
    ) -> Result<ApprovalRequest, Denial> {
        self.requests.retain(|request| request.expires_at > now);
        let digest = action.digest();
        let same =
            |r: &&ApprovalRequest| r.grant_id == grant_id && r.digest == digest && r.status != RequestStatus::Used;
        if let Some(request) = self.requests.iter().find(same) {
            return Ok(request.clone());
        }
        if self.requests.iter().filter(|request| request.is_waiting(now)).count() >= limits.max_pending {
            return Err(DenyReason::TooManyRequests.because("Too many actions are waiting for an approval"));
        }
        let request = ApprovalRequest {
            id: new_id.into(),
            grant_id: grant_id.into(),
            action: action.clone(),
            text: action.text(),
            digest,
            created_at: now,
            expires_at: now + limits.request_ttl_ms,
            status: RequestStatus::Pending,
            nonce: None,
        };
        self.requests.push(request.clone());
        Ok(request)
    }

    /// Uses a token up, and gives the id of its grant.
    pub fn spend(&mut self, claim: &Claim, now: f64) -> Result<String, Denial> {
        let named = |r: &&mut ApprovalRequest| {
            r.id == claim.rid && r.nonce.as_ref() == Some(&claim.nonce) && r.digest == claim.dig
        };
        let request = self.requests.iter_mut().find(named);
        if now >= claim.exp || request.as_ref().is_some_and(|request| now >= request.expires_at) {
            return Err(DenyReason::TokenExpired.because("The approval has lapsed"));
        }
        match request {
            Some(request) if request.status == RequestStatus::Approved => {
                request.status = RequestStatus::Used;
                Ok(request.grant_id.clone())
            }
            Some(request) if request.status == RequestStatus::Used => {
                Err(DenyReason::TokenUsed.because("The approval has been used"))
            }
            _ => Err(DenyReason::BadToken.because("No approval matches the token")),
        }
    }

    /// Charges an approved action to its own grant.
    pub fn redeem(
        &mut self,
        grant_id: String,
        action: &Action,
        rule: Option<&Rule>,
        now: f64,
    ) -> Result<Decision, Denial> {
        let grant = self.grants.iter_mut().find(|grant| grant.id == grant_id);
        let grant = grant.ok_or_else(|| DenyReason::NoGrant.because("The approval's grant has been revoked"))?;
        grant.has_room(action, now)?;
        if let Some(rule) = rule.filter(|rule| rule.effect == RuleEffect::Deny) {
            return Ok(forbidden_by(rule));
        }
        grant.charge(action);
        Ok(Decision::Allow { grant_id, action: action.clone(), rule_id: None })
    }
}

fn forbidden_by(rule: &Rule) -> Decision {
    let message = alloc::format!("A rule for {} forbids this action", rule.site);
    Decision::Deny { reason: DenyReason::Rule, message, rule_id: Some(rule.id.clone()) }
}
