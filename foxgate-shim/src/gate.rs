//! The gate: its configuration, and the host's operations on grants and rules.

mod ruling;

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use crate::effect::World;
use crate::machine::Step;
use crate::rule::MAX_RULES;
use crate::{ApprovalRequest, Effect, Error, ErrorCode, Grant, Input, Reply, Rule, Scope, Shelf, Suffixes, Tool};

/// A gate operation under way.
pub type Operation<T> = Step<Effect, Reply, T>;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub request_ttl_ms: f64,
    pub token_ttl_ms: f64,
    pub max_pending: usize,
}

/// Sets a [`Gate`] up.
pub struct GateBuilder {
    tools: BTreeMap<String, Tool>,
    suffixes: Option<Box<dyn Suffixes>>,
    limits: Limits,
}

/// Rules on actions. It keeps no state of its own: each operation reads the store afresh.
#[derive(Clone)]
pub struct Gate(Rc<GateBuilder>);

impl GateBuilder {
    /// The public suffix list, which wildcard patterns and rules need.
    pub fn suffixes(self, suffixes: impl Suffixes + 'static) -> Self {
        Self { suffixes: Some(Box::new(suffixes)), ..self }
    }

    /// How long a request waits for a person: 10 minutes by default.
    pub fn request_ttl_ms(self, request_ttl_ms: f64) -> Self {
        Self { limits: Limits { request_ttl_ms, ..self.limits }, ..self }
    }

    /// How long a token lasts: 2 minutes by default.
    pub fn token_ttl_ms(self, token_ttl_ms: f64) -> Self {
        Self { limits: Limits { token_ttl_ms, ..self.limits }, ..self }
    }

    /// How many requests may wait at once: 20 by default.
    pub fn max_pending(self, max_pending: usize) -> Self {
        Self { limits: Limits { max_pending, ..self.limits }, ..self }
    }

    /// Checks the configuration.
    pub fn build(self) -> Result<Gate, Error> {
        if self.tools.is_empty() {
            return Err(ErrorCode::BadTools.because("tools must name at least one tool"));
        }
        if let Some((name, _)) = self.tools.iter().find(|(_, tool)| tool.scope == Scope::Pay && tool.price.is_none()) {
            return Err(ErrorCode::BadTools.because(format!("{name} pays, so it needs an amount function")));
        }
        if [self.limits.request_ttl_ms, self.limits.token_ttl_ms].iter().any(|ms| !ms.is_finite() || *ms <= 0.0) {
            return Err(ErrorCode::BadOption.because("requestTtlMs and tokenTtlMs must be finite and over 0"));
        }
        Ok(Gate(Rc::new(self)))
    }
}

impl Gate {
    /// Starts from the tools that an agent may name.
    pub fn builder<Name: Into<String>>(tools: impl IntoIterator<Item = (Name, Tool)>) -> GateBuilder {
        GateBuilder {
            tools: tools.into_iter().map(|(name, tool)| (name.into(), tool)).collect(),
            suffixes: None,
            limits: Limits { request_ttl_ms: 600_000.0, token_ttl_ms: 120_000.0, max_pending: 20 },
        }
    }

    fn operation<T>(&self, body: impl AsyncFnOnce(&GateBuilder, &World) -> T + 'static) -> Operation<T> {
        let config = self.0.clone();
        Step::start(|port| async move { body(&config, &World(port)).await })
    }

    /// Adds a grant: `{ scope, domains, tools?, expiresAt?, maxUses?, approval?, spendCap?, rules? }`.
    pub fn add_grant(&self, input: impl Into<Input>) -> Operation<Result<Grant, Error>> {
        let input = input.into();
        self.operation(async move |gate, world| {
            let mut ledger = world.ledger().await?;
            let now = world.now(&mut ledger).await?;
            let grant = Grant::read(&input, world.new_id().await?, now, gate.suffixes.as_deref())?;
            ledger.add_grant(grant.clone(), now);
            world.save(Shelf::Ledger, &ledger).await.map(|()| grant)
        })
    }

    /// Deletes a grant and its pending requests, and says whether it existed.
    pub fn revoke_grant(&self, id: &str) -> Operation<Result<bool, Error>> {
        let id = String::from(id);
        self.operation(async move |_, world| {
            let mut ledger = world.ledger().await?;
            if !ledger.revoke_grant(&id) {
                return Ok(false);
            }
            world.save(Shelf::Ledger, &ledger).await.map(|()| true)
        })
    }

    /// Every grant, oldest first.
    pub fn grants(&self) -> Operation<Result<Vec<Grant>, Error>> {
        self.operation(async |_, world| Ok(world.ledger().await?.grants))
    }

    /// The requests that wait for a person.
    pub fn pending(&self) -> Operation<Result<Vec<ApprovalRequest>, Error>> {
        self.operation(async |_, world| {
            let mut ledger = world.ledger().await?;
            let now = world.now(&mut ledger).await?;
            ledger.requests.retain(|request| request.is_waiting(now));
            Ok(ledger.requests)
        })
    }

    /// Adds a rule: `{ site, scope, effect, tool?, expiresAt? }`.
    pub fn add_rule(&self, input: impl Into<Input>) -> Operation<Result<Rule, Error>> {
        let input = input.into();
        self.operation(async move |gate, world| {
            let (mut rules, now) = gate.live_rules(world).await?;
            let rule = Rule::read(&input, world.new_id().await?, now, &gate.tools, gate.suffixes.as_deref())?;
            if rules.len() >= MAX_RULES {
                return Err(ErrorCode::BadRule.because("There are 500 rules already; remove one first"));
            }
            rules.push(rule.clone());
            world.save(Shelf::Rules, &rules).await.map(|()| rule)
        })
    }

    /// Deletes a rule, and says whether it existed.
    pub fn remove_rule(&self, id: &str) -> Operation<Result<bool, Error>> {
        let id = String::from(id);
        self.operation(async move |gate, world| {
            let mut rules = world.rules(f64::MIN, gate.suffixes.as_deref()).await?;
            let Some(index) = rules.iter().position(|rule| rule.id == id) else { return Ok(false) };
            rules.remove(index);
            world.save(Shelf::Rules, &rules).await.map(|()| true)
        })
    }

    /// The rules that have not expired.
    pub fn rules(&self) -> Operation<Result<Vec<Rule>, Error>> {
        self.operation(async |gate, world| Ok(gate.live_rules(world).await?.0))
    }
}

impl GateBuilder {
    async fn live_rules(&self, world: &World) -> Result<(Vec<Rule>, f64), Error> {
        let now = world.now(&mut world.ledger().await?).await?;
        Ok((world.rules(now, self.suffixes.as_deref()).await?, now))
    }
}
