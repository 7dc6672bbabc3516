//! State machines written as straight-line code.
//!
//! An operation is an `async` block that the compiler turns into states. Its only way to wait is to ask for an
//! effect, so it needs no executor: the caller answers each effect, or drops the machine as a crash would.
//! `foxgate-shim` has the same module; this crate depends on none of ours.

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::cell::Cell;
use core::future::poll_fn;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

/// Where an operation stands.
#[must_use = "an operation does nothing until its effects are answered"]
pub enum Step<Effect, Reply, Output> {
    /// Carry this effect out, then resume with what happened.
    Effect(Effect, Paused<Effect, Reply, Output>),
    /// The operation has ended.
    Done(Output),
}

/// An operation that waits for the reply to an effect.
pub struct Paused<Effect, Reply, Output> {
    body: Pin<Box<dyn Future<Output = Output>>>,
    port: Port<Effect, Reply>,
}

/// An operation's own end of the exchange.
pub struct Port<Effect, Reply>(Rc<(Slot<Effect>, Slot<Reply>)>);

type Slot<T> = Cell<Option<T>>;

impl<E, R, O> Step<E, R, O> {
    /// Begins an operation, whose `body` may await nothing but its port.
    pub fn start<F: Future<Output = O> + 'static>(body: impl FnOnce(Port<E, R>) -> F) -> Self {
        let port = Port(Rc::new((Cell::new(None), Cell::new(None))));
        Paused { body: Box::pin(body(Port(port.0.clone()))), port }.advance()
    }

    /// Runs to the end, answering each effect with `world`.
    pub fn run(mut self, mut world: impl FnMut(E) -> R) -> O {
        loop {
            match self {
                Self::Effect(effect, paused) => self = paused.resume(world(effect)),
                Self::Done(output) => return output,
            }
        }
    }

    /// [`Self::run`], for a world that takes its time.
    pub async fn run_async(mut self, mut world: impl AsyncFnMut(E) -> R) -> O {
        loop {
            match self {
                Self::Effect(effect, paused) => self = paused.resume(world(effect).await),
                Self::Done(output) => return output,
            }
        }
    }
}

impl<E, R, O> Paused<E, R, O> {
    /// Goes on to the next effect, or to the end.
    pub fn resume(self, reply: R) -> Step<E, R, O> {
        self.port.0.1.set(Some(reply));
        self.advance()
    }

    fn advance(mut self) -> Step<E, R, O> {
        match self.body.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => Step::Done(output),
            Poll::Pending => Step::Effect(self.port.0.0.take().expect("an operation awaits only its port"), self),
        }
    }
}

impl<E, R> Port<E, R> {
    /// Hands an effect to the caller and waits for the reply.
    pub async fn ask(&self, effect: E) -> R {
        self.0.0.set(Some(effect));
        poll_fn(|_| self.0.1.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}
