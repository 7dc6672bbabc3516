//! Holds a container to its scope by what it sends, whatever its buttons are called.

mod graphql;
mod operation;
mod outgoing;
mod receipt;
mod rules;
mod shape;
mod tab;

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

pub use self::outgoing::{Body, MAX_BODY_BYTES, Outgoing};
pub use self::receipt::{Receipt, WriteReason};
use self::rules::Rules;
pub use self::rules::WriteRule;
pub use self::shape::Shape;
pub use self::tab::AgentStep;
use self::tab::Tabs;
use crate::{Error, Lender, Scope};

/// How long a request may wait for an answer, in milliseconds.
pub const MAX_HOLD_MS: f64 = 120_000.0;
/// How many shapes of each kind are remembered for a container.
const MOST_SHAPES: usize = 1000;

/// Whether a loan of the scope `held` may do what needs `needed`: each scope includes those before it.
pub fn scope_includes(held: Scope, needed: Scope) -> bool {
    held as u8 >= needed as u8
}

/// What becomes of a request that the fence has let through.
#[derive(Debug)]
pub enum Passage {
    /// It reads, or its container is held to no scope.
    Free,
    /// It may write. The receipt says whether it goes.
    Decided(Receipt),
    /// It may write, and waits for [`Wire::decide`].
    Held(Hold),
}

/// A request that waits for the user.
#[derive(Debug)]
#[non_exhaustive]
pub struct Hold {
    /// Its receipt, should nobody be there to ask.
    pub receipt: Receipt,
    /// Its shape, or one for each operation of a batch. With none it cannot be classed, so no rule can cover it.
    pub shapes: Vec<Shape>,
    store: String,
}

/// What the user says to a held request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WriteAnswer {
    /// Let this one through.
    Once,
    /// Let it through, and make a rule for its shape on this site.
    Always,
    /// Block it.
    No,
    /// There is nobody to ask.
    Nobody,
    /// No answer has come in time.
    Silence,
}

/// What a container is held to.
struct Bounds {
    loan_id: String,
    site: String,
    scope: Scope,
}

/// What is known of one container's pages.
#[derive(Default)]
struct Watch {
    tabs: Tabs,
    /// What its pages have sent by themselves as they loaded.
    own: HashSet<Shape>,
    /// What has been blocked. An application may keep such a write, and send it again as it next loads.
    blocked: HashSet<Shape>,
    /// What the user has refused since the last step or page, so that a page that tries again asks no second time.
    denied: HashSet<Shape>,
}

fn remember(set: &mut HashSet<Shape>, shapes: &[Shape]) {
    set.extend(shapes.iter().take(MOST_SHAPES.saturating_sub(set.len())).cloned());
}

/// Decides which of a loan's writes go out. It does no I/O: tell it of visits and steps, and keep its rules.
///
/// ```
/// use foxlend_core::{Config, Lender, Outgoing, Passage, Scope, Wire, WriteAnswer};
///
/// let mut wire = Wire::new(Lender::new(Config::default(), |_: &str| None));
/// wire.confine("firefox-container-9", Some(Scope::Read));
/// let request = |method| Outgoing::new(method, "https://bank.test/payees/17", "firefox-container-9");
/// assert!(matches!(wire.judge(&request("GET"), 0.0), Passage::Free));
/// let Passage::Held(hold) = wire.judge(&request("DELETE"), 0.0) else { panic!("a write is held") };
/// assert_eq!(hold.shapes[0].path, "/payees/*");
/// assert!(!wire.decide(&hold, WriteAnswer::No, 1.0).sent);
/// ```
pub struct Wire {
    lender: Lender,
    confined: HashMap<String, Scope>,
    watches: HashMap<String, Watch>,
    rules: Rules,
}

impl Wire {
    /// Watches the loans of `lender`.
    pub fn new(lender: Lender) -> Self {
        Self { lender, confined: HashMap::new(), watches: HashMap::new(), rules: Rules::default() }
    }

    /// Holds a container that is no loan's to a scope, with no fence. `None` forgets any container, a loan's too.
    pub fn confine(&mut self, store: &str, scope: Option<Scope>) {
        match scope {
            Some(scope) => _ = self.confined.insert(store.into(), scope),
            None => _ = (self.confined.remove(store), self.watches.remove(store)),
        }
    }

    /// Whether a container is a loan's, or confined.
    pub fn watches(&self, store: &str) -> bool {
        self.confined.contains_key(store) || self.lender.read_loan(store, |_| ()).is_some()
    }

    /// Whether it watches any container.
    pub fn is_needed(&self) -> bool {
        !self.confined.is_empty() || self.lender.may_have_loans()
    }

    /// `None` once a loan has ended. A confined container goes by its own id.
    fn bounds(&self, store: &str, now: f64) -> Option<Bounds> {
        let of_loan = self.lender.read_loan(store, |loan| {
            let bounds = Bounds { loan_id: loan.id.clone(), site: loan.site.as_str().into(), scope: loan.scope };
            loan.is_live(now).then_some(bounds)
        });
        let confined = |scope: &Scope| Bounds { loan_id: store.into(), site: String::new(), scope: *scope };
        of_loan.unwrap_or_else(|| self.confined.get(store).map(confined))
    }

    fn watch(&mut self, store: &str) -> Option<&mut Watch> {
        self.watches(store).then(|| self.watches.entry_ref(store).or_default())
    }

    /// A tab has asked for the page at `url`, or with `has_arrived`, has been answered.
    pub fn visit(&mut self, store: &str, tab: i64, url: &str, has_arrived: bool, now: f64) {
        if let Some(watch) = self.watch(store) {
            watch.tabs.visit(tab, url, has_arrived, now);
            watch.denied.clear();
        }
    }

    /// Whether a tab's page is loading, and has not been touched.
    pub fn is_loading(&self, store: &str, tab: i64, now: f64) -> bool {
        self.watches.get(store).is_some_and(|watch| watch.tabs.is_loading(tab, now))
    }

    /// Whether a container's pages have sent anything that may write as they loaded.
    pub fn posts_on_load(&self, store: &str) -> bool {
        self.watches.get(store).is_some_and(|watch| !watch.own.is_empty())
    }

    /// The agent is about to act in a tab that shows these documents. Nothing that they send from now on is the
    /// site's own doing, unless its shape is known to be.
    pub fn begin(&mut self, store: &str, tab: i64, step: AgentStep, documents: Vec<String>) {
        if let Some(watch) = self.watch(store) {
            watch.tabs.begin(tab, step, documents);
            watch.denied.clear();
        }
    }

    /// The agent has stopped acting in a tab, so its last approval is about to run out.
    pub fn end(&mut self, store: &str, tab: i64, now: f64) {
        self.watch(store).into_iter().for_each(|watch| watch.tabs.end(tab, now));
    }

    /// Rules on a request. No address is parsed for one that plainly reads.
    pub fn judge(&mut self, request: &Outgoing, now: f64) -> Passage {
        let store = &*request.cookie_store_id;
        let Some((method, shapes)) = self.watches(store).then(|| shape::of_write(request)).flatten() else {
            return Passage::Free;
        };
        let bounds = self.bounds(store, now);
        let watch = self.watches.entry_ref(store).or_default();
        let step = watch.tabs.step(request.tab_id, now);
        let receipt = Receipt::new(request, bounds.as_ref().map_or("retired", |own| &own.loan_id), method, step, now);
        let Some(bounds) = bounds else { return Passage::Decided(receipt.because(WriteReason::Ended)) };
        let is_approved = step.is_some_and(|step| step.approved) && scope_includes(bounds.scope, Scope::Submit);
        let is_replay = watch.blocked.len() >= MOST_SHAPES || shapes.iter().any(|own| watch.blocked.contains(own));
        if watch.tabs.sends_by_itself(request, now) && !is_replay {
            // A form that sends itself, as a sign-on page's does, says nothing of what its address is for.
            remember(&mut watch.own, if request.is_navigation() { &[] } else { &shapes });
            return Passage::Decided(receipt.because(WriteReason::Site));
        }
        let hold = Hold { receipt, shapes, store: store.into() };
        match self.review(&hold, now) {
            Some(receipt) if receipt.reason == WriteReason::Site => Passage::Decided(receipt),
            _ if is_approved => Passage::Decided(hold.receipt.because(WriteReason::Approved)),
            Some(receipt) => Passage::Decided(receipt),
            // Firefox sends these by itself, and no page waits for them.
            None if request.kind == "csp_report" => Passage::Decided(hold.receipt),
            None => Passage::Held(hold),
        }
    }

    /// The receipt of a held request, if it needs no question any more: ask this when its turn comes.
    pub fn review(&self, Hold { receipt, shapes, store }: &Hold, now: f64) -> Option<Receipt> {
        let bounds = self.bounds(store, now).filter(|bounds| bounds.loan_id == receipt.loan_id);
        let (Some(bounds), Some(watch)) = (bounds, self.watches.get(store)) else {
            return Some(receipt.clone().because(WriteReason::Ended));
        };
        let all = |holds: &dyn Fn(&Shape) -> bool| !shapes.is_empty() && shapes.iter().all(holds);
        let is_ruled = |shape: &Shape| self.rules.cover(&bounds.site, bounds.scope, shape);
        let reason = match () {
            () if !(..MAX_HOLD_MS).contains(&(now - receipt.at)) => WriteReason::Timeout,
            () if all(&|shape| watch.own.contains(shape)) => WriteReason::Site,
            () if all(&|shape| watch.own.contains(shape) || is_ruled(shape)) => WriteReason::Rule,
            () if all(&|shape| watch.denied.contains(shape)) => WriteReason::Denied,
            () => return None,
        };
        Some(receipt.clone().because(reason))
    }

    /// Takes the user's answer. A yes that comes after the loan's end, or after [`MAX_HOLD_MS`], lets nothing through.
    pub fn decide(&mut self, hold: &Hold, answer: WriteAnswer, now: f64) -> Receipt {
        let too_late = |reason: &WriteReason| matches!(reason, WriteReason::Ended | WriteReason::Timeout);
        let reason = self.review(hold, now).map(|receipt| receipt.reason).filter(too_late).unwrap_or(match answer {
            WriteAnswer::Once | WriteAnswer::Always => WriteReason::Allowed,
            WriteAnswer::No => WriteReason::Denied,
            WriteAnswer::Nobody => WriteReason::Nobody,
            WriteAnswer::Silence => WriteReason::Timeout,
        });
        let receipt = hold.receipt.clone().because(reason);
        if let Some((bounds, watch)) = self.bounds(&hold.store, now).zip(self.watches.get_mut(&hold.store)) {
            let new: Vec<Shape> = hold.shapes.iter().filter(|shape| !watch.own.contains(*shape)).cloned().collect();
            match (receipt.sent, answer) {
                (true, WriteAnswer::Always) => self.rules.add(&bounds.site, bounds.scope, new, now),
                (true, _) => {}
                (false, _) => remember(&mut watch.blocked, &new),
            }
            remember(&mut watch.denied, if reason == WriteReason::Denied { &hold.shapes } else { &[] });
        }
        receipt
    }

    /// The rules that the user has made, oldest first.
    pub fn rules(&self) -> &[WriteRule] {
        self.rules.all()
    }

    /// Says whether there was a rule with that id.
    pub fn remove_rule(&mut self, id: u32) -> bool {
        self.rules.remove(id)
    }

    /// Takes the stored rules in place of its own. After an error it keeps those, and the stored ones must be left be.
    pub fn open_rules(&mut self, json: &str) -> Result<(), Error> {
        Rules::open(json).map(|rules| self.rules = rules)
    }

    /// The rules as JSON, to be stored after each change.
    pub fn rules_to_store(&self) -> String {
        serde_json::to_string(&self.rules).unwrap_or_default()
    }
}
