//! Holds a container to its scope by what it sends, whatever its buttons are called.

mod address;
mod graphql;
mod keys;
mod operation;
mod outgoing;
mod purpose;
mod receipt;
mod rules;
mod shape;
mod tab;
mod vocabulary;

use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::{HashMap, HashSet};

pub use self::outgoing::{Body, MAX_BODY_BYTES, Outgoing};
use self::purpose::Purpose;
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
    /// It is a preview or an autosave of a form that is being filled. Ask nobody, and [`Wire::release`] it.
    pub is_draft: bool,
    /// What a no holds for: its shapes, or with none, its method and its path.
    kinds: Vec<Shape>,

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
    /// The reads that its pages have sent by themselves.
    own: HashSet<Shape>,
    /// What the user has refused since the last step, so that a page that tries again asks no second time.
    denied: HashSet<Shape>,
    /// What the user has refused a page by itself. Each page of the site may send it.
    unwanted: HashSet<Shape>,
}

fn remember(set: &mut HashSet<Shape>, shapes: &[Shape]) {
    set.extend(shapes.iter().take(MOST_SHAPES.saturating_sub(set.len())).cloned());
}

/// Decides which of a loan's writes go out. It does no I/O: tell it of pages and steps, and keep its rules.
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
    /// The highest scope whose loans are held to it.
    most: Scope,
}

impl Wire {
    /// Watches the loans of `lender`.
    pub fn new(lender: Lender) -> Self {
        Self { lender, confined: HashMap::new(), watches: HashMap::new(), rules: Rules::default(), most: Scope::Pay }
    }

    /// Leaves alone the loans with a higher scope than `most`, for a caller that does not announce its steps.
    pub fn up_to(self, most: Scope) -> Self {
        Self { most, ..self }
    }

    /// Holds a container that is no loan's to a scope, with no fence. `None` forgets any container, a loan's too.
    pub fn confine(&mut self, store: &str, scope: Option<Scope>) {
        match scope {
            Some(scope) => _ = self.confined.insert(store.into(), scope),
            None => _ = (self.confined.remove(store), self.watches.remove(store)),
        }
    }

    /// Whether a container is confined, or is that of a loan which is held to its scope.
    pub fn watches(&self, store: &str) -> bool {
        self.confined.contains_key(store)
            || self.lender.read_loan(store, |loan| scope_includes(self.most, loan.scope)) == Some(true)
    }

    /// Whether a container is confined, or is any loan's.
    pub fn knows(&self, store: &str) -> bool {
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

    /// A new page has come to a tab.
    pub fn arrive(&mut self, store: &str, tab: i64, now: f64) {
        self.watch(store).into_iter().for_each(|watch| watch.tabs.arrive(tab, now));
    }

    /// Whether a tab's page may have a WebSocket open, whose frames leave no receipt.
    pub fn has_socket(&self, store: &str, tab: i64) -> bool {
        self.watches.get(store).is_some_and(|watch| watch.tabs.has_socket(tab))
    }

    /// Whether a tab's page is loading, and has not been touched.
    pub fn is_loading(&self, store: &str, tab: i64, now: f64) -> bool {
        self.watches.get(store).is_some_and(|watch| watch.tabs.is_loading(tab, now))
    }

    /// Whether a container's pages read by POST.
    pub fn posts_on_load(&self, store: &str) -> bool {
        self.watches.get(store).is_some_and(|watch| !watch.own.is_empty())
    }

    /// The agent is about to act in a tab.
    pub fn begin(&mut self, store: &str, tab: i64, step: AgentStep) {
        if let Some(watch) = self.watch(store) {
            watch.tabs.begin(tab, step);
            watch.denied.clear();
        }
    }

    /// The agent has stopped acting in a tab, so its last approval is about to run out.
    pub fn end(&mut self, store: &str, tab: i64, now: f64) {
        self.watch(store).into_iter().for_each(|watch| watch.tabs.end(tab, now));
    }

    /// Whether a GET of this URL, with Firefox's own headers, needs [`Wire::judge`]. It costs less than parsing the URL.
    pub fn is_suspect(url: &str) -> bool {
        address::is_suspect(url)
    }

    /// Rules on a request.
    pub fn judge(&mut self, request: &Outgoing, now: f64) -> Passage {
        let store = &*request.cookie_store_id;
        let Some((method, shapes)) = self.watches(store).then(|| shape::of_write(request)).flatten() else {
            return Passage::Free;
        };
        let (bounds, purpose) = (self.bounds(store, now), purpose::of(request, &method, &shapes));
        let watch = self.watches.entry_ref(store).or_default();
        let step = watch.tabs.step_behind(request, now).cloned();
        let loan_id = bounds.as_ref().map_or("retired", |own| &own.loan_id);
        let mut receipt = Receipt::new(request, loan_id, method, step.as_ref(), now);
        let Some(bounds) = bounds else { return Passage::Decided(receipt.because(WriteReason::Ended)) };
        let may_submit = scope_includes(bounds.scope, Scope::Submit);
        let is_approved = may_submit && step.as_ref().is_some_and(|step| step.approved);
        let fills = may_submit && step.as_ref().is_some_and(|step| step.fills == Some(true));
        receipt.idle = match purpose {
            // A script may act by an image, as it does to vote.
            Purpose::Needless => step.is_none() || receipt.method != "GET",
            Purpose::Write | Purpose::Draft => step.is_none(),
            _ => false,
        };
        if purpose == Purpose::Read && step.is_none() {
            remember(&mut watch.own, &shapes);
        }
        let bare = || [Shape::of(request, &receipt.method, String::new(), Vec::new())].into();
        let kinds = if shapes.is_empty() { bare() } else { shapes.clone() };
        let hold = Hold { receipt, shapes, kinds, is_draft: fills && purpose == Purpose::Draft, store: store.into() };
        let reason = match self.standing(&hold, now) {
            _ if matches!(purpose, Purpose::Read | Purpose::Socket) && may_submit => WriteReason::Site,
            _ if purpose == Purpose::Read && step.is_none() => WriteReason::Site,
            Some(WriteReason::Site) => WriteReason::Site,
            _ if is_approved => WriteReason::Approved,
            Some(reason) => reason,
            None if purpose == Purpose::Needless => WriteReason::Needless,
            None => return Passage::Held(hold),
        };
        Passage::Decided(self.close(&hold, reason))
    }

    /// Why a held request needs no question, if it does not.
    fn standing(&self, Hold { receipt, shapes, store, is_draft, kinds }: &Hold, now: f64) -> Option<WriteReason> {
        let bounds = self.bounds(store, now).filter(|bounds| bounds.loan_id == receipt.loan_id);
        let (Some(bounds), Some(watch)) = (bounds, self.watches.get(store)) else { return Some(WriteReason::Ended) };
        let all = |holds: &dyn Fn(&Shape) -> bool| !shapes.is_empty() && shapes.iter().all(holds);
        let is_ruled = |shape: &Shape| self.rules.cover(&bounds.site, bounds.scope, shape);
        let denied = if receipt.step.is_some() { &watch.denied } else { &watch.unwanted };
        match () {
            // A draft waits as long as its form's approval does.
            () if !is_draft && !(..MAX_HOLD_MS).contains(&(now - receipt.at)) => Some(WriteReason::Timeout),
            () if all(&|shape| watch.own.contains(shape)) && receipt.kind == "xmlhttprequest" => {
                Some(WriteReason::Site)
            }
            () if all(&is_ruled) => Some(WriteReason::Rule),
            () => kinds.iter().all(|shape| denied.contains(shape)).then_some(WriteReason::Denied),
        }
    }

    fn close(&mut self, hold: &Hold, reason: WriteReason) -> Receipt {
        let receipt = hold.receipt.clone().because(reason);
        if let Some(watch) = self.watches.get_mut(&hold.store).filter(|_| receipt.sent && receipt.kind == "websocket") {
            watch.tabs.note_socket(receipt.tab_id);
        }
        receipt
    }

    /// The receipt of a held request, if it needs no question any more: ask this when its turn comes.
    pub fn review(&mut self, hold: &Hold, now: f64) -> Option<Receipt> {
        self.standing(hold, now).map(|reason| self.close(hold, reason))
    }

    /// Takes the user's answer. A yes that comes after the loan's end, or after [`MAX_HOLD_MS`], lets nothing through.
    pub fn decide(&mut self, hold: &Hold, answer: WriteAnswer, now: f64) -> Receipt {
        let too_late = |reason: &WriteReason| matches!(reason, WriteReason::Ended | WriteReason::Timeout);
        let reason = self.standing(hold, now).filter(too_late).unwrap_or(match answer {
            WriteAnswer::Once | WriteAnswer::Always => WriteReason::Allowed,
            WriteAnswer::No => WriteReason::Denied,
            WriteAnswer::Nobody => WriteReason::Nobody,
            WriteAnswer::Silence => WriteReason::Timeout,
        });
        if let Some((bounds, watch)) = self.bounds(&hold.store, now).zip(self.watches.get_mut(&hold.store)) {
            match reason {
                WriteReason::Allowed if answer == WriteAnswer::Always => {
                    self.rules.add(&bounds.site, bounds.scope, hold.shapes.clone(), now)
                }
                WriteReason::Denied if hold.receipt.step.is_some() => remember(&mut watch.denied, &hold.kinds),
                WriteReason::Denied => remember(&mut watch.unwanted, &hold.kinds),
                _ => {}
            }
        }
        self.close(hold, reason)
    }

    /// Ends a draft's wait. It goes if the step that now stands in its tab is approved.
    pub fn release(&mut self, hold: &Hold, now: f64) -> Receipt {
        let step = self.watches.get(&hold.store).and_then(|watch| watch.tabs.step(hold.receipt.tab_id, now));
        let bounds = self.bounds(&hold.store, now).filter(|bounds| bounds.loan_id == hold.receipt.loan_id);
        let is_approved = hold.is_draft && step.is_some_and(|step| step.approved);
        let reason = match bounds {
            None => WriteReason::Ended,
            Some(bounds) if is_approved && scope_includes(bounds.scope, Scope::Submit) => WriteReason::Approved,
            Some(_) => WriteReason::Unapproved,
        };
        Receipt { idle: reason != WriteReason::Approved, ..self.close(hold, reason) }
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
