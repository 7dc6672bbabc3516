//! What follows a press that sends no values: a question, something that it has opened, or a write.

use crate::engine::{Action, Done, Left, MOST_QUESTIONS, Made, Run, Tried, Waiting, glance, prove, write};
use crate::page::{APPEAR_MS, ActRequest, Control, SILENCE_MS, Snapshot, is_gate};
use crate::plan::Consent;
use crate::policy::{Asked, Warrant, asks_more, commits, is_plain_link, verb_of};
use crate::proof::{Aftermath, Before, Change, Departure, Freshness, Reading, Weight, agreement, armed, removes};
use crate::resolve::{Record, for_action};
use alloc::rc::Rc;

use crate::prelude::*;

pub struct Pressed {
    check: usize,
    /// The step's own press, and the page that the last one was made on.
    action: Action,
    before: Rc<Snapshot>,
    departure: Departure,
    change: Change,
    /// How many of the page's questions have been agreed to.
    agreed: usize,
    /// The button that says yes to the one that is open.
    asked_by: Option<Control>,
}

impl Pressed {
    /// Makes the press and reads its answer.
    pub async fn make(run: &mut Run, action: Action, change: Change, check: usize) -> Tried {
        let (before, departure) = (run.page(), Departure::new(&run.page(), &action.intent.control, &[]));
        if write(run, action.clone(), &departure).await? == Made::Again {
            return Ok(None);
        }
        Self { check, action, before, departure, change, agreed: 0, asked_by: None }.answer(run, false).await.map(Some)
    }

    fn control(&self) -> &Control {
        &self.action.intent.control
    }

    /// Whether it has brought up a question that has no fields.
    pub fn only_asks(&self, run: &Run) -> bool {
        let (page, new) = (&run.browser.page, self.departure.new_controls(&run.browser.page));
        let has_fields = |button: &Control| new.iter().any(|own| own.is_field() && page.are_together(button, own));
        self.asked_by.as_ref().is_some_and(|button| !has_fields(button))
    }

    /// It has only brought something up.
    fn withdraw(&self, run: &mut Run) {
        if run.in_hand.take().is_some() {
            // An address that plainly acts has done so, unless its page asks first.
            let has_acted = self.asked_by.is_none() && self.control().address().and_then(verb_of).is_some();
            run.ledger.demote(run.has_posted() || has_acted, Weight::Incidental);
        }
    }

    /// Gives the change that its question is about.
    pub fn pass(self, run: &mut Run) -> Option<Change> {
        self.withdraw(run);
        run.checks.prove(self.check, self.control().label.clone());
        let is_its_own = self.only_asks(run) || removes(&self.control().label);
        Some(self.change).filter(|_| self.asked_by.is_some() && is_its_own)
    }

    /// Agrees to the page's own question, if that asks for no more than the step did.
    async fn agree(&mut self, run: &mut Run, button: &Control, question: &str, quoted: String) -> Done {
        let (page, intent) = (run.page(), &self.action.intent);
        let (words, record) = (&intent.words, &intent.record);
        let asked =
            Asked { button: &intent.control.label, words, record, limits: &run.terms.limits, consent: &intent.consent };
        let is_blank =
            |own: &Control| own.is_typeable() && own.value.is_empty() && own.required && page.are_together(button, own);
        if !question.is_empty() && asks_more(question, &asked) {
            return Err(Reason::AsksMore(quoted).into());
        } else if page.controls.iter().any(is_blank) || self.agreed + 1 >= MOST_QUESTIONS {
            return Err(Reason::WaitsFor(button.label.clone()).into());
        }
        let mut action = Action { agrees: true, ..self.action.clone() };
        (action.intent.control, action.intent.request) = (button.clone(), ActRequest::default());
        (action.intent.words, action.intent.warrant) = (format!("{words} {}", intent.control.label), Warrant::Asked);
        let mut departure = Departure::new(&page, button, &[]);
        departure.button.clone_from(&intent.control.label);
        let seen = run.browser.seen.clone();
        match write(run, action, &departure).await? {
            Made::Again => run.browser.seen = seen,
            _ => (self.before, self.departure, self.agreed) = (page, departure, self.agreed + 1),
        }
        Ok(())
    }

    /// Settles a write on the evidence.
    async fn judge(mut self, run: &mut Run, seen: &Aftermath<'_>, has_changed: bool) -> Done<Left> {
        let (label, page) = (self.control().label.clone(), run.page());
        let has_gone = run.has_posted() || (self.departure.has_loaded(&page) && self.control().posts);
        // With no record and no word, the page itself may show it, as "Follow" turns into "Following".
        let is_unknown = has_gone && !self.change.is_told && !self.change.can_be_found();
        if let Some(name) = self.before.headings.first().filter(|_| is_unknown) {
            let record = Record::of_page(&self.before, name);
            (self.change.press, self.change.record) =
                (Some(Before::new(&self.before, &record, self.control())), Some(record));
        }
        let (freshness, doubt) = (seen.freshness(&run.browser.seen.posts), Reason::NoSignOf(label.clone()));
        let is_for_record =
            run.focus.as_ref().is_some_and(|own| own.is_strict) && self.action.intent.consent != Consent::Boxes;
        let is_removal = removes(&label) && self.change.can_be_found();
        self.change.part = Some(run.checks.part(self.check));
        let ruling = prove(run, self.change, freshness, false, doubt.clone()).await?;
        let left = Left { away: ruling.left, ..Left::new(seen, None) };
        let evidence = match ruling.proof {
            Ok(()) if ruling.is_read_back && is_removal => format!("{label}: the record is gone"),
            Ok(()) if ruling.is_read_back => format!("{label}: the record shows the change"),
            Ok(()) => label,
            Err(reason) if reason != doubt => return Err(reason.into()),
            // A press that only works on the page has done its work once that has changed.
            Err(_) if !has_gone && has_changed && !is_for_record => label,
            Err(_) => {
                let reason = if has_gone || has_changed { doubt } else { Reason::Unchanged(label) };
                return Ok(Left { waiting: Some(Waiting::Unconfirmed(self.check, reason, None)), ..left });
            }
        };
        run.checks.prove(self.check, evidence);
        Ok(left)
    }

    /// `is_last` says that no step goes on from what it has brought up.
    pub async fn answer(mut self, run: &mut Run, is_last: bool) -> Done<Left> {
        let (secrets, control) = (run.browser.secrets.clone(), self.control().clone());
        let (label, has_consent) = (fold(&control.label), self.action.intent.consent != Consent::Boxes);
        loop {
            self.departure.activity = run.browser.seen.answer();
            let (page, departure) = (run.page(), self.departure.clone());
            let (seen, new) = (Aftermath::new(&departure, &page, &[], &secrets), departure.new_controls(&page));
            if page.is_fading() && run.browser.wait(APPEAR_MS).await? {
                continue;
            }
            let (has_posted, is_first) = (run.has_posted(), self.agreed == 0);
            let only_shows = is_first && !has_posted && (!commits(&control) || is_plain_link(&page, &control));
            // Once the write has gone, a dialog is about something else, such as a tour of the page that it led to.
            let has_gone = has_posted && (!is_first || (departure.has_left(&page) && page.dialog().is_some()));
            let is_open = !has_gone && (!seen.says_success() || page.dialog().is_some() && !has_posted);
            let relabelled = armed(&page, &self.before, &control).filter(|_| is_first && !has_posted);
            let question = agreement(&page, &new, &seen.news, &departure.button).filter(|_| is_open);
            let question = question.or(relabelled.map(|own| (own, String::new())));
            // A page that has been opened may say anything; only its status and its alerts are the site's own word.
            let is_opened = question.is_some() || only_shows || (!has_posted && new.iter().any(|own| own.is_field()));
            let has_alert = !page.errors.is_empty() && question.is_none();
            let is_own_word = |why: &Reason| !is_opened || !matches!(why, Reason::Says(_)) || has_alert;
            if let Some(why) = seen.trouble().filter(is_own_word) {
                if only_shows {
                    self.withdraw(run)
                } else {
                    seen.enter_failure(&mut run.ledger, &why)
                }
                return Err(why.into());
            }
            let is_meant = SIGN_IN.occur_in(&label) || LEAVE.occur_in(&label);
            let is_walled = departure.has_left(&page) && is_gate(&page) && !is_meant;
            if is_walled && is_last {
                if only_shows {
                    self.withdraw(run)
                } else {
                    seen.enter_wall(&mut run.ledger)
                }
                return Err(Reason::Needs(Handover::SignIn).into());
            }
            self.asked_by = question.as_ref().map(|(button, _)| (*button).clone());
            if let Some((button, text)) = question {
                let spare = content(&self.action.intent.record);
                let says_the_same = || matches!(for_action(&page, &[button], &control.label, &spare), Ok(Some(_)));
                let only_asks = self.only_asks(run);
                self.withdraw(run);
                if has_consent && (only_asks || is_last) && (!text.is_empty() || says_the_same()) {
                    self.agree(run, button, &text, seen.quote(&text.replace('\n', " "))).await?;
                    continue;
                } else if is_last && only_asks && (!only_shows || text.is_empty() || text.contains('?')) {
                    return Err(Reason::WaitsFor(button.label.clone()).into());
                }
            }
            self.change.is_told = seen.is_told() || (LEAVE.occur_in(&label) && departure.has_left(&page));
            let reading = glance(run, &mut self.change.clone(), Freshness::InPlace);
            let is_done = seen.says_success() || ((has_posted || control.submit) && reading == Reading::Shown);
            let has_brought = is_first && !is_done && new.iter().any(|own| own.is_field() || own.dialog);
            let opens = has_brought && (!has_posted || !is_last || new.iter().any(|own| own.is_field() && own.dialog));
            if only_shows || opens || is_walled || self.asked_by.is_some() {
                if !is_last {
                    return Ok(Left::new(&seen, Some(Waiting::Press(self.into()))));
                } else if has_consent && run.focus.is_some() && (opens || removes(&label)) {
                    if run.browser.calm(APPEAR_MS).await? {
                        continue;
                    }
                    self.withdraw(run);
                    return Err(Reason::DialogWaits(seen.remark().unwrap_or_default()).into());
                }
                self.pass(run);
                return Ok(Left::new(&seen, None));
            }
            let is_alike =
                |(a, b): (&Control, &Control)| (&a.guard, a.checked, a.expanded) == (&b.guard, b.checked, b.expanded);
            let (now, was) = (&page.controls, &self.before.controls);
            let is_same = page.text == self.before.text && now.len() == was.len() && now.iter().zip(was).all(is_alike);
            let has_changed = departure.has_left(&page) || !is_same || !departure.activity.alerts.is_empty();
            let patience = match reading {
                Reading::Shown => 0.0,
                _ if !page.is_scripted() => 0.0,
                Reading::Nothing if self.change.is_told => 0.0,
                _ if self.change.is_told || (has_posted && self.change.can_be_found()) => APPEAR_MS,
                _ if has_posted || reading != Reading::Nothing || (has_consent && !has_changed) => SILENCE_MS,
                _ if has_changed && !has_consent => 0.0,
                _ => APPEAR_MS,
            };
            if !run.browser.wait(patience).await? {
                return self.judge(run, &seen, has_changed).await;
            }
        }
    }
}
