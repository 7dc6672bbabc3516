//! The four operations that make a decision. Each reads the ledger, decides, tells the hook, and only then saves.

use alloc::string::String;

use super::{Gate, GateBuilder, Operation};
use crate::decision::Denial;
use crate::effect::{World, failure};
use crate::ledger::Ledger;
use crate::token::{self, Claim};
use crate::{
    Action, ApprovalRequest, Decision, DecisionEvent, DenyReason, Effect, Error, ErrorCode, EventKind, Input, Reply,
    RequestStatus, Rule, Shelf,
};

/// A decision, and the ledger as it will be once that is saved.
struct Draft {
    ledger: Ledger,
    event: DecisionEvent,
}

enum Question {
    Check,
    Redeem(Option<Claim>),
}

impl Gate {
    /// Rules on `{ tool, args, domain, scope, amount? }`.
    pub fn check(&self, action: impl Into<Input>) -> Operation<Decision> {
        let action = action.into();
        self.operation(async move |gate, world| gate.answer(world, &Question::Check, &action).await)
    }

    /// Uses a token up, and allows the action if it is the approved one.
    pub fn redeem(&self, token: &str, action: impl Into<Input>) -> Operation<Decision> {
        let (token, action) = (String::from(token), action.into());
        self.operation(async move |gate, world| {
            gate.answer(world, &Question::Redeem(genuine_claim(world, &token).await), &action).await
        })
    }

    /// Approves a pending request, and gives the token that redeems it.
    pub fn approve(&self, request_id: &str) -> Operation<Result<String, Error>> {
        let id = String::from(request_id);
        self.operation(async move |gate, world| {
            let (nonce, mut body) = (world.new_id().await?, String::new());
            let approve = |request: &mut ApprovalRequest, now: f64| {
                request.status = RequestStatus::Approved;
                request.nonce = Some(nonce.clone());
                request.expires_at = now + gate.limits.token_ttl_ms;
                let (rid, dig) = (request.id.clone(), request.digest.clone());
                body = Claim { v: 1, rid, nonce: nonce.clone(), exp: request.expires_at, dig }.body();
                Decision::Allow { grant_id: request.grant_id.clone(), action: request.action.clone(), rule_id: None }
            };
            let ledger = settle_request(world, EventKind::Approve, &id, approve).await?;
            match world.0.ask(Effect::Sign(body.clone())).await {
                Reply::Mac(mac) => world.save(Shelf::Ledger, &ledger).await.map(|()| token::join(&body, &mac)),
                other => Err(failure(ErrorCode::BadKey, "The token could not be signed", other)),
            }
        })
    }

    /// Rejects a pending request. The same action is denied until the request lapses.
    pub fn reject(&self, request_id: &str) -> Operation<Result<(), Error>> {
        let id = String::from(request_id);
        self.operation(async move |_, world| {
            let reject = |request: &mut ApprovalRequest, _| {
                request.status = RequestStatus::Rejected;
                DenyReason::Rejected.because("A person rejected this action").into()
            };
            world.save(Shelf::Ledger, &settle_request(world, EventKind::Reject, &id, reject).await?).await
        })
    }
}

async fn genuine_claim(world: &World, token: &str) -> Option<Claim> {
    let (body, mac) = token::split(token)?;
    let genuine = matches!(world.0.ask(Effect::Verify(body.into(), mac)).await, Reply::Genuine(true));
    genuine.then(|| Claim::from_body(body))?
}

/// Drafts, and tells the hook. If the ledger may have changed under the hook, drafts again; an allow that the hook
/// has not seen then counts as the hook's failure.
async fn audited<E>(
    world: &World,
    mut draft: impl AsyncFnMut() -> Result<Draft, E>,
    hook_failed: impl Fn(Reply) -> E,
) -> Result<Draft, E> {
    let first = draft().await?;
    match world.0.ask(Effect::Hook(first.event.clone().into())).await {
        Reply::Done => Ok(first),
        Reply::Overtaken => {
            let second = draft().await?;
            let decision = &second.event.decision;
            let unseen = matches!(decision, Decision::Allow { .. }) && *decision != first.event.decision;
            if unseen { Err(hook_failed(Reply::Overtaken)) } else { Ok(second) }
        }
        other => Err(hook_failed(other)),
    }
}

async fn settle_request(
    world: &World,
    kind: EventKind,
    id: &str,
    mut settle: impl FnMut(&mut ApprovalRequest, f64) -> Decision,
) -> Result<Ledger, Error> {
    let draft = async || {
        let mut ledger = world.ledger().await?;
        let at = world.now(&mut ledger).await?;
        ledger.time = at;
        let request = ledger.requests.iter_mut().find(|request| request.id == id && request.is_waiting(at));
        let request = request.ok_or_else(|| ErrorCode::NotFound.because("No such request is pending"))?;
        let (decision, action) = (settle(request, at), Some(request.action.clone()));
        Ok(Draft { event: DecisionEvent { kind, at, decision, action, request_id: Some(id.into()) }, ledger })
    };
    let hook_failed = |reply| failure(ErrorCode::HookFailed, "onDecision failed, so nothing was saved", reply);
    Ok(audited(world, draft, hook_failed).await?.ledger)
}

fn storage_error(error: Error) -> Denial {
    DenyReason::StorageError.because(error.message)
}

impl GateBuilder {
    async fn answer(&self, world: &World, question: &Question, input: &Input) -> Decision {
        let saved = async {
            let new_id = world.new_id().await.map_err(storage_error)?;
            let hook_failed = |_| DenyReason::HookFailed.because("onDecision failed, so nothing was saved");
            let draft = audited(world, async || self.draft(world, question, input, &new_id).await, hook_failed).await?;
            world.save(Shelf::Ledger, &draft.ledger).await.map_err(storage_error)?;
            Ok::<_, Denial>(draft.event.decision)
        };
        saved.await.unwrap_or_else(Decision::from)
    }

    async fn draft(&self, world: &World, question: &Question, input: &Input, new_id: &str) -> Result<Draft, Denial> {
        let mut ledger = world.ledger().await.map_err(storage_error)?;
        let at = world.now(&mut ledger).await.map_err(|error| DenyReason::ClockError.because(error.message))?;
        let rules = world.rules(at, self.suffixes.as_deref()).await.map_err(storage_error)?;
        ledger.time = at;
        let (mut action, mut request_id) = (None, None);
        let mut validate = || Action::validate(input, &self.tools).inspect(|valid| action = Some(valid.clone()));
        let mut decide = || match question {
            Question::Check => {
                let (decision, action);
                action = validate()?;
                (decision, request_id) =
                    ledger.check(&action, Rule::governing(&rules, &action), new_id, self.limits, at)?;
                Ok(decision)
            }
            Question::Redeem(None) => Err(DenyReason::BadToken.because("This gate did not issue the token")),
            Question::Redeem(Some(claim)) => {
                request_id = Some(claim.rid.clone());
                let grant_id = ledger.spend(claim, at)?;
                let action = validate()?;
                if action.digest() != claim.dig {
                    return Err(DenyReason::ActionChanged.because("The action is not the one that was approved"));
                }
                ledger.redeem(grant_id, &action, Rule::governing(&rules, &action), at)
            }
        };
        let decision = decide().unwrap_or_else(Decision::from);
        let kind = if matches!(question, Question::Check) { EventKind::Check } else { EventKind::Redeem };
        Ok(Draft { ledger, event: DecisionEvent { kind, at, decision, action, request_id } })
    }
}
