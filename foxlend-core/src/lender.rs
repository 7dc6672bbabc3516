//! The lender: the state that its operations share, and their typed way of asking for effects.

mod amend;
mod cookie_watch;
mod lend;
mod lookup;
mod revoke;
mod sweep;

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use foxgate_shim::machine::Port;
use hashbrown::HashSet;

pub use self::amend::Change;
use self::cookie_watch::SeenValues;
use self::lookup::ClearedNames;
pub use self::lookup::is_private;
use crate::book::Book;
use crate::{
    Effect, Error, ErrorCode, Fault, Loan, LoanState, Reason, Reply, Request, Setting, Step, Suffixes, Verdict,
};

/// A lender's operation under way. Run those that change loans one at a time, in call order.
pub type Operation<T> = Step<Effect, Reply, T>;

/// A lender's limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The longest loan, in milliseconds: a day by default.
    pub max_ttl_ms: f64,
    /// The settings that are off while any loan lives: both by default.
    pub governed: Vec<Setting>,
}

impl Default for Config {
    fn default() -> Self {
        Self { max_ttl_ms: 86_400_000.0, governed: alloc::vec![Setting::Prediction, Setting::WebRtc] }
    }
}

struct Shared {
    config: Config,
    suffixes: Box<dyn Suffixes>,
    /// `None` until the record has been read.
    book: RefCell<Option<Book>>,
    /// Loans that were revoked before the record had been read.
    doomed: RefCell<HashSet<String>>,
    seen: RefCell<SeenValues>,
    cleared: RefCell<ClearedNames>,
}

/// Makes loans, judges their requests, and ends them.
#[derive(Clone)]
pub struct Lender(Rc<Shared>);

impl Lender {
    /// A lender that has not read its record yet. Start with a [`Lender::sweep`].
    pub fn new(config: Config, suffixes: impl Suffixes + 'static) -> Self {
        let (book, doomed, seen, cleared) = Default::default();
        Self(Rc::new(Shared { config, suffixes: Box::new(suffixes), book, doomed, seen, cleared }))
    }

    /// Whether the record has been read. Until then every container is blocked; [`Lender::loans`] reads it.
    pub fn is_ready(&self) -> bool {
        self.0.book.borrow().is_some()
    }

    /// The verdict on a request at the time `now`.
    pub fn judge<'a>(&self, request: &Request<'a>, now: f64) -> Verdict<'a> {
        match self.0.book.borrow_mut().as_mut() {
            _ if request.is_users_own() => Verdict::Unfenced,
            Some(book) => book.judge(request, now, &*self.0.suffixes),
            None => Verdict::without_loan("unknown", Reason::NoState, request),
        }
    }

    /// Whether there is a loan, or the record that would say so has not been read.
    pub fn may_have_loans(&self) -> bool {
        self.0.book.borrow().as_ref().is_none_or(|book| !book.loans().is_empty())
    }

    /// Reads the loan that has a container.
    pub(crate) fn read_loan<T>(&self, store: &str, read: impl FnOnce(&Loan) -> T) -> Option<T> {
        self.0.book.borrow().as_ref()?.loan_in(store).map(read)
    }

    /// Whether the clock was seen going back since the last call, so that a sweep is due.
    pub fn saw_rewind(&self) -> bool {
        self.0.book.borrow_mut().as_mut().is_some_and(|book| core::mem::take(&mut book.rewound))
    }

    /// Every loan, in every state. It need not wait for its turn.
    pub fn loans(&self) -> Operation<Result<Vec<Loan>, Error>> {
        self.operation(async |work| Ok(work.book(|book| book.loans().to_vec())))
    }

    /// Blocks a loan's container at once. Call it when [`Lender::revoke`] has to wait for its turn.
    pub fn block(&self, id: &str) {
        match self.0.book.borrow_mut().as_mut() {
            Some(book) => _ = book.update(id, |loan| loan.state = LoanState::Revoking),
            None => _ = self.0.doomed.borrow_mut().insert(id.into()),
        }
    }

    /// An operation that starts once the record has been read.
    fn operation<T>(&self, body: impl AsyncFnOnce(&Work) -> Result<T, Error> + 'static) -> Operation<Result<T, Error>> {
        let lender = self.clone();
        Step::start(|port| async move {
            let work = Work { lender, port };
            work.open_book().await?;
            body(&work).await
        })
    }
}

/// One operation's view of the lender and the browser.
struct Work {
    lender: Lender,
    port: Port<Effect, Reply>,
}

/// Asks for an effect, and takes the reply of the named kind. Any other reply is a [`Fault`].
macro_rules! ask {
    ($work:expr, $effect:expr => $reply:ident) => {
        match $work.port.ask($effect).await {
            crate::Reply::$reply(value) => Ok(value),
            other => Err(crate::lender::fault_in(other)),
        }
    };
}
use ask;

fn fault_in(reply: Reply) -> Fault {
    if let Reply::Failed(fault) = reply { fault } else { Fault::new("the browser gave an unexpected answer") }
}

impl Work {
    fn suffixes(&self) -> &dyn Suffixes {
        &*self.lender.0.suffixes
    }

    async fn perform(&self, effect: Effect) -> Result<(), Fault> {
        if let Reply::Failed(fault) = self.port.ask(effect).await { Err(fault) } else { Ok(()) }
    }

    async fn open_book(&self) -> Result<(), Error> {
        if self.lender.is_ready() {
            return Ok(());
        }
        let json = ask!(self, Effect::LoadRecord => Record);
        let json = json.map_err(|fault| ErrorCode::StorageError.caused_by("The loans could not be read", fault))?;
        let malformed = "The stored loans are malformed or from a later version, and were left as they are";
        let book = Book::open(json.as_deref()).ok_or_else(|| ErrorCode::StorageError.because(malformed))?;
        // Another operation may have read it meanwhile, and changed it since.
        self.lender.0.book.borrow_mut().get_or_insert(book);
        self.lender.0.doomed.take().iter().for_each(|id| self.lender.block(id));
        Ok(())
    }

    fn book<T>(&self, read: impl FnOnce(&mut Book) -> T) -> T {
        read(self.lender.0.book.borrow_mut().as_mut().expect("an operation starts by opening the book"))
    }

    fn loan(&self, id: &str) -> Option<Loan> {
        self.book(|book| book.loan(id).cloned())
    }

    async fn save(&self) -> Result<(), Fault> {
        self.perform(Effect::SaveRecord(self.book(|book| book.to_json()))).await
    }

    /// Changes a loan for the guard at once, then in storage.
    async fn store(&self, id: &str, change: impl FnOnce(&mut Loan)) -> Result<Loan, Fault> {
        let loan = self.book(|book| book.update(id, change).cloned()).ok_or_else(|| Fault::new("the loan is gone"))?;
        self.save().await.map(|()| loan)
    }

    /// The clock's reading, and the time to judge by.
    async fn now(&self) -> Result<(f64, f64), Fault> {
        let reading = Some(ask!(self, Effect::Now => Time)?).filter(|reading| reading.is_finite());
        let reading = reading.ok_or_else(|| Fault::new("the clock gave no finite time"))?;
        Ok((reading, self.book(|book| book.observe(reading))))
    }
}
