//! A run's checks: one for each part of the goal, and one for the send.

use crate::plan::Verb;
use crate::prelude::*;
use crate::resolve::{Draft, Proof};

/// One claim, and what backs or breaks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// The part of the goal.
    pub part: String,
    /// Whether it is proven.
    pub ok: bool,
    /// What the page showed.
    pub evidence: String,
}

/// Whether a run did what its goal says.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// There is a check, every check passes, and the page has no problem.
    pub verified: bool,
    /// The checks, in the goal's order.
    pub checks: Vec<Check>,
    /// What makes the page useless: `captcha`, `empty page` or `error page`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<&'static str>,
}

#[derive(Clone)]
pub struct Claim {
    /// Its place among the checks.
    order: usize,
    pub part: String,
    pub proof: Option<Proof>,
    /// Nothing on the page fitted it.
    pub is_unmatched: bool,
}

#[derive(Clone, Default)]
pub struct Checks {
    pub claims: Vec<Claim>,
    /// What came of the last send.
    pub sending: Option<Proof>,
    /// The parts that an earlier run of this goal proved.
    pub settled: Vec<(String, String)>,
    /// The page is that of a record that was to be deleted, so "not found" is no problem.
    pub has_seen_gone: bool,
    order: usize,
}

impl Checks {
    pub fn next_order(&mut self) -> usize {
        self.order += 1;
        self.order
    }

    /// Opens a check, which fails unless it is proven.
    pub fn open(&mut self, part: &str) -> usize {
        let order = self.next_order();
        self.claims.push(Claim { order, part: part.into(), proof: None, is_unmatched: false });
        self.claims.len() - 1
    }

    pub fn prove(&mut self, check: impl Into<Option<usize>>, evidence: impl Into<String>) {
        if let Some(claim) = check.into().and_then(|at| self.claims.get_mut(at)) {
            claim.proof = Some(Ok(evidence.into()));
        }
    }

    pub fn fail(&mut self, check: usize, reason: Reason) {
        self.claims.get_mut(check).into_iter().for_each(|claim| claim.proof = Some(Err(reason.clone())));
    }

    /// Nothing on the page fits the check's step.
    pub fn miss(&mut self, check: usize) {
        self.claims.get_mut(check).into_iter().for_each(|claim| claim.is_unmatched = true);
    }

    pub fn part(&self, check: usize) -> String {
        self.claims.get(check).map(|claim| claim.part.clone()).unwrap_or_default()
    }

    /// Notes that a form has not been sent, and gives the reason back.
    pub fn withhold(&mut self, reason: Reason) -> Reason {
        self.sending = Some(Err(Reason::Withheld(reason.clone().into())));
        reason
    }

    /// Gives each part of a draft its check. `task` is the proof of a verb such as "register".
    pub fn close(&mut self, draft: Draft, task: &Proof) {
        for (at, entry) in draft.entries.iter().enumerate() {
            let (asked, own) = (&entry.part.asked, draft.proof(at));
            let needs_place = !matches!(asked.verb, Some(Verb::Task | Verb::Blank));
            let is_unmatched = needs_place && !draft.placements.iter().any(|own| own.parts.contains(&at));
            let proof = own.unwrap_or_else(|| match asked.verb {
                Some(Verb::Blank) => Ok("the form has no such field".into()),
                Some(Verb::Task) => task.clone(),
                _ => Err(Reason::NoControl),
            });
            let order = entry.order;
            self.claims.push(Claim { order, part: asked.text.clone(), proof: Some(proof), is_unmatched });
        }
    }

    /// The checks, in the goal's order. One that is still open fails for `reason`.
    pub fn checks(&self, reason: &Reason, secrets: &Secrets) -> Vec<Check> {
        let mut claims: Vec<&Claim> = self.claims.iter().collect();
        claims.arrange_by_key(|claim| claim.order);
        let proof = |claim: &Claim| claim.proof.clone().unwrap_or_else(|| Err(reason.clone()));
        claims.into_iter().map(|claim| Check::new(&claim.part, proof(claim), secrets)).collect()
    }
}

impl Check {
    pub(crate) fn new(part: &str, proof: Proof, secrets: &Secrets) -> Self {
        let (ok, evidence) = (proof.is_ok(), secrets.scrub(&proof.unwrap_or_else(|why| why.to_string())));
        Self { part: secrets.scrub(part), ok, evidence }
    }
}
