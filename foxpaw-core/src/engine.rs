//! Carries typed steps out, one at a time. It never sees a sentence, and does not know who wrote a step.
//!
//! No step looks at the next one. One whose answer depends on what follows, such as a press that brings up a question,
//! gives that back as waiting. The next step then takes it up, or it is settled first.

pub(crate) mod act;
pub(crate) mod action;
pub(crate) mod approval;
pub(crate) mod browser;
mod confirm;
mod edit;
pub(crate) mod effect;
mod list;
pub(crate) mod log;
pub(crate) mod reveal;
pub(crate) mod run;
pub(crate) mod search;
pub(crate) mod single;
pub(crate) mod steps;
pub(crate) mod supervision;
mod widgets;

pub use self::steps::read::Table;

use self::steps::{Left, Tried, Waiting, drag, each, expect, find, open, press, read, set, submit, touch, wait};
pub use self::{
    act::*, action::*, approval::*, browser::*, confirm::*, effect::*, list::*, log::*, reveal::*, run::*, search::*,
    supervision::*, widgets::*,
};
use crate::plan::{Command, Condition, Rows};
use crate::prelude::*;
use crate::resolve::{PINNED, Record, stays};

/// The attempts that the default limit grants each step.
const ATTEMPTS: usize = 6;

pub struct Engine {
    pub run: Run,
    pub left: Left,
    pub tables: Vec<Table>,
    /// The pages that steps have begun on, for `back`.
    pub trail: Vec<String>,
}

impl Engine {
    /// Settles what waits, as nothing is going to take it up.
    pub async fn settle(&mut self) -> Done {
        while let Some(waiting) = self.left.waiting.take() {
            let left = Box::pin(waiting.settle(&mut self.run)).await?;
            self.left = Left { away: left.away.or(self.left.away.take()), ..left };
        }
        Ok(())
    }

    /// Brings back the page that the last write led to, if reading it back has left that.
    pub async fn come_back(&mut self) -> Done {
        if let Some(address) = self.left.away.take() {
            self.run.go(&address).await?;
        }
        Ok(self.run.may_go_on()?)
    }

    /// Gets ready for a step that has yet to be planned. What a press has brought up stays for it, unless it `leaves`.
    pub async fn move_on(&mut self, leaves: bool) -> Done {
        let goes_on = |own: &Waiting| leaves && own.is_taken_up_by(&Command::Set(Vec::new()), &self.run);
        let is_passed = |own: &mut Waiting| own.leads_on() || goes_on(own);
        match self.left.waiting.take_if(is_passed) {
            Some(waiting) => _ = waiting.pass(&mut self.run),
            None if !leaves && matches!(self.left.waiting, Some(Waiting::Press(_))) => {}
            None => self.settle().await?,
        }
        self.come_back().await
    }

    /// Opens a step's check. One with no text has none.
    fn begin(&mut self, text: &str) -> usize {
        self.run.gate.step += 1;
        self.run.log.allow(ATTEMPTS);
        if text.is_empty() { usize::MAX } else { self.run.checks.open(text) }
    }

    /// The values that have been filled in stay with their record, as another comes into focus.
    fn pin(&mut self) -> Done {
        self.run.draft.placements.iter_mut().for_each(|own| own.tries = PINNED);
        self.run.draft.absence().map_or(Ok(()), |reason| Err(self.run.checks.withhold(reason).into()))
    }

    pub async fn take(&mut self, text: &str, command: &Command) -> Done {
        let outcome = self.carry_out(text, command).await;
        if let Some(outer) =
            self.run.focus.as_mut().filter(|_| !matches!(command, Command::Find(_))).and_then(|own| own.outer.take())
        {
            self.run.focus = outer.map(|own| *own);
        }
        outcome
    }

    async fn carry_out(&mut self, text: &str, command: &Command) -> Done {
        let began = self.run.browser.now;
        if let Command::Expect(condition) = command
            && condition.wait.is_some()
            && self.left.waiting.is_some()
        {
            self.come_back().await?;
            wait::in_hand(&mut self.run, condition, began, &mut self.left).await?;
        }
        if let Command::Expect(condition) = command
            && let Some(shown) = expect::at_once(&mut self.run, condition, &mut self.left)
        {
            let check = self.begin(text);
            self.run.checks.prove(check, shown);
            return Ok(());
        }
        let waiting = self.left.waiting.take_if(|own| own.is_taken_up_by(command, &self.run));
        let earlier = waiting.and_then(|own| own.pass(&mut self.run));
        self.settle().await?;
        match command {
            Command::Close if self.run.draft.is_empty() => return Ok(()),
            Command::Go(_) => self.left.away = None,
            _ => {}
        }
        self.come_back().await?;
        match command {
            Command::Open(target) if stays(self.run.scene(), target) => {}
            Command::Go(_) | Command::Open(_) | Command::Create(_) | Command::Back => {
                submit::leave(&mut self.run).await?
            }
            Command::Find(_) if self.run.draft.is_empty() => self.run.draft.creates = false,
            Command::Find(_) => self.pin()?,
            Command::Press(own) if own.target.row.is_some() => self.pin()?,
            _ => {}
        }
        if self.trail.last() != Some(&self.run.browser.page.url) {
            self.trail.push(self.run.browser.page.url.clone());
        }
        let check = self.begin(if matches!(command, Command::Set(_) | Command::Close) { "" } else { text });
        let (run, nothing) = (&mut self.run, |()| Left::default());
        run.approvals.plan.iter_mut().for_each(|plan| plan.next.follow(command));
        self.left = match command {
            Command::Go(address) => open::go(run, address, check).await?,
            Command::Open(target) => open::open(run, target, check).await?,
            Command::Create(kind) => open::create(run, kind, check).await?,
            Command::Find(row) => find::find_place(run, row, check).await.map(nothing)?,
            Command::Set(parts) => set::set(run, parts).await.map(nothing)?,
            Command::Press(pressing) => press::press(run, pressing, check, earlier).await?,
            Command::Submit => submit::submit(run, Some(check), earlier).await?,
            Command::Close => submit::submit(run, None, None).await?,
            Command::Move(what, to) => drag::drag(run, what, to, check).await.map(nothing)?,
            Command::Read(reading) => read::read(run, reading, check, &mut self.tables).await.map(nothing)?,
            Command::Touch(target, key) => touch::touch(run, target, key.as_deref(), check).await.map(nothing)?,
            Command::Back => open::back(run, &mut self.trail, check).await?,
            Command::Expect(own) if own.wait.is_some() => wait::wait(run, own, began, check).await.map(nothing)?,
            Command::Expect(condition) => expect::expect(run, condition, check).await.map(nothing)?,
        };
        Ok(())
    }

    /// Whether the condition of an `if` holds.
    pub async fn choose(&mut self, text: &str, condition: &Condition) -> Done<bool> {
        self.move_on(false).await?;
        let check = self.begin(text);
        let (is_so, shown) = expect::judge(&mut self.run, condition).await?;
        self.run.checks.prove(check, if is_so { shown } else { ["not so", &shown].join(": ") });
        Ok(is_so)
    }

    /// The records of an `each`, which are fixed before its first write.
    pub async fn members(&mut self, text: &str, rows: &Rows) -> Done<Vec<Record>> {
        self.move_on(true).await?;
        submit::leave(&mut self.run).await?;
        let check = self.begin(text);
        each::members(&mut self.run, rows, check).await
    }

    /// Brings one of those into focus.
    pub async fn visit(&mut self, member: &Record) -> Done {
        self.left = Left::default();
        self.pin()?;
        self.begin("");
        each::visit(&mut self.run, member).await
    }

    /// Ends a run whose steps have all been taken.
    pub async fn finish(&mut self) -> Done {
        self.settle().await?;
        let run = &mut self.run;
        if !run.draft.is_empty() && !run.is_dry() {
            submit::go_through(run).await?;
        }
        let is_filling = run.draft.has_form_to_send(&run.browser.page);
        if run.may_go_on().is_ok() && !is_filling {
            confirm::read_all_back(run).await?;
        }
        Ok(run.may_go_on()?)
    }
}
