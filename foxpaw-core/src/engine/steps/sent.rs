//! What follows a send: the form's next page, its review, its refusal, or its end.

use super::set::fill;
use super::submit::send_by;
use crate::engine::{Action, Done, InHand, Left, Run, Stop, Waiting, glance, prove};
use crate::page::{APPEAR_MS, ActRequest, Control, SILENCE_MS, Snapshot, is_blank};
use crate::plan::Consent;
use crate::policy::{Asked, Warrant, asks_more};
use crate::prelude::*;
use crate::proof::{
    Aftermath, Carried, Change, Departure, Freshness, Outcome, Reading, Weight, is_doubled, made_record, review,
};
use crate::resolve::{Proof, creation, goes_on};

/// How long a new page that says nothing either way gets to say no.
const LINGER_MS: f64 = 1000.0;
/// The most pages that one form may have.
const MOST_PAGES: usize = 40;
pub const SENT: &str = "the run sent the form it filled";

#[derive(Clone, Default)]
pub struct Sent {
    pub departure: Departure,
    form: String,
    /// The check of the step that asked for it.
    check: Option<usize>,
    consent: Consent,
    /// What it is to change in its own record, and in the others that it has fields for.
    change: Change,
    others: Vec<Change>,
    /// What the form's fields held, by which its request is known.
    texts: Vec<String>,
    /// Its button says "Add", "Create" or the like.
    makes: bool,
    /// Its button may do something short of sending, as "Add a line" does.
    may_be_aside: bool,
    /// How many fields its page had.
    fields: usize,
}

fn count_fields(page: &Snapshot) -> usize {
    page.controls.iter().filter(|own| !own.is_pressable()).count()
}

impl Sent {
    pub fn new(run: &Run, action: &Action, check: Option<usize>, earlier: Option<&Change>) -> Self {
        let (page, button) = (&*run.browser.page, &action.intent.control);
        let (unsent, mut others) = (run.draft.unsent(page), Change::of_form(run.scene(), button));
        let (first, own) = (unsent.first().copied().unwrap_or(button), others.pop().unwrap_or_default());
        let is_sender = run.scene().sender().is_some_and(|own| own.id == button.id);
        let sends = button.submit || (is_sender && (button.says(SEND) || goes_on(&button.label)));
        let fields = page.form(first).filter(|own| own.is_typeable() && !own.secret);
        let departure = Departure::new(page, button, &unsent);
        let change = earlier.filter(|earlier| unsent.is_empty() || earlier.press.is_some()).cloned().unwrap_or(own);
        Self {
            change: Some(change).filter(|_| !departure.is_search).unwrap_or_default(),
            form: page.form_of(first),
            consent: action.intent.consent.clone(),
            texts: fields.map(|own| own.value.clone()).collect(),
            makes: run.draft.creates || creation::starts(button),
            may_be_aside: action.intent.warrant == Warrant::Asked && !sends && earlier.is_none(),
            fields: count_fields(page),
            departure,
            others,
            check,
        }
    }

    /// A send that an earlier run made, to be judged afresh now that a person has stepped in.
    pub fn resumed(run: &mut Run, departure: Departure) -> Self {
        run.forms.mark_sent("");
        Self { departure: departure.resumed(), ..Self::default() }
    }

    pub fn leads_on(&self) -> bool {
        self.departure.is_step() || self.departure.is_search || self.may_be_aside
    }

    /// Closes the draft with what came of its send.
    pub fn conclude(&self, run: &mut Run, proof: Proof, task: Option<Reason>) {
        run.checks.close(core::mem::take(&mut run.draft), &task.map_or(proof.clone(), Err));
        run.checks.prove(self.check, self.button());
        (run.checks.sending, run.forms.pending_send) = (Some(proof), None);
    }

    fn button(&self) -> &str {
        if self.departure.button.is_empty() { "Enter" } else { &self.departure.button }
    }

    /// The form goes on, so this was not its last send. Gives what that is to change, if only a press is left.
    pub fn pass(self, run: &mut Run) -> Option<Change> {
        let (page, secrets, departure) = (run.page(), run.browser.secrets.clone(), &self.departure);
        let (seen, has_posted) = (Aftermath::new(departure, &page, &[], &secrets), run.has_posted());
        // A "Continue" may have been the last step, unless the page that it led to has more of the form.
        let has_fields = page.controls.iter().any(|own| !own.is_pressable() && !own.is_search());
        let is_review = seen.asks_review() || (!has_fields && Self::finisher(run, &page, &seen).is_some());
        let is_aside = departure.is_search || self.may_be_aside || SIGN_IN.opens(&fold(&departure.button));
        if is_aside || is_review || (departure.is_step() && has_fields && !seen.says_success()) {
            run.ledger.demote(has_posted, Weight::Aside);
        } else if seen.is_told() && (!departure.is_step() || run.draft.missing().is_empty()) {
            _ = Change::told(&run.ledger).settle(&mut run.ledger, false, Reason::NoSign(None));
        }
        (!departure.is_search && (is_review || self.leads_on())).then(|| run.forms.sent.remove(&self.form));
        run.gate.step += usize::from(departure.has_changed(&page));
        (run.in_hand, run.forms.pending_send) = (None, None);
        run.checks.prove(self.check, self.button());
        if self.may_be_aside && departure.form_remains(&page) {
            run.draft.placements.iter_mut().for_each(|own| own.sealed &= own.locate(&page).is_none());
        } else if run.draft.missing().is_empty() && !is_review {
            self.conclude(run, Ok(SENT.into()), None);
        } else {
            (run.draft.form, run.checks.sending) = (None, Some(Err(Reason::NotSent)));
        }
        Some(self.change).filter(|_| is_review)
    }

    /// The press that a review page, or a form's last page, waits for.
    fn finisher<'a>(run: &Run, page: &'a Snapshot, seen: &Aftermath) -> Option<&'a Control> {
        let is_new = |button: &&Control| button.label != seen.departure.button || seen.departure.has_changed(page);
        let buttons = page.controls.iter().filter(|button| review::confirms(page, button)).filter(is_new);
        buttons.rev().max_by_key(|button| (button.dialog, button.submit)).filter(|_| run.forms.tried.len() < MOST_PAGES)
    }

    async fn finish(&self, run: &mut Run, seen: &Aftermath<'_>, button: &Control) -> Done<Left> {
        let (words, record, question) = (run.draft.values().join(" "), run.record_text(), seen.news.join("\n"));
        let (limits, consent) = (&run.terms.limits, &self.consent);
        let asked = Asked { button: self.button(), words: &words, record: &record, limits, consent };
        let is_more =
            button.dialog && !self.departure.is_step() && question.contains('?') && asks_more(&question, &asked);
        run.ledger.demote(run.has_posted(), Weight::Aside);
        run.in_hand = None;
        run.forms.sent.remove(&self.form);
        if is_more {
            return Err(run.checks.withhold(Reason::AsksMore(seen.quote(&question))).into());
        }
        loop {
            let button = run.page().control(&button.id).cloned().ok_or(Reason::DidNotSend)?;
            let action = Action::new(&button, ActRequest::default(), Warrant::Send);
            if let Some(mut left) = send_by(run, action, self.check, Some(&self.change)).await? {
                while let Some(waiting) = left.waiting.take_if(|own| matches!(own, Waiting::Form(_))) {
                    left = Box::pin(waiting.settle(run)).await?;
                }
                return Ok(left);
            }
        }
    }

    /// Finds the record that the form has made, and what the request carried.
    fn note(&mut self, run: &Run, seen: &Aftermath) {
        let (page, change) = (&*run.browser.page, &mut self.change);
        let is_onward = self.departure.is_step() || has_phrase(&fold(&self.departure.button), "continue");
        let has_turned =
            is_onward && matches!(seen.judge(), Outcome::Sent) && !self.departure.new_controls(page).is_empty();
        change.is_told = seen.is_told() || has_turned;
        if (change.is_new || !change.can_be_found()) && self.departure.is_emptied(page) {
            change.record = made_record(seen, &change.values, self.makes, run.terms.calendar);
            change.is_new = change.record.is_some();
        }
        if change.values.iter().all(|own| own.is_carried != Some(true) && !own.is_ticked_name()) {
            Carried::by(&run.browser.seen.bodies).judge(&mut change.values, &self.texts);
        }
        if !change.can_be_found() && run.has_posted() {
            change.find_made(seen, run.terms.calendar);
        }
    }

    /// The form has had its last send.
    async fn end(mut self, run: &mut Run, seen: &Aftermath<'_>) -> Done<Left> {
        let (page, departure) = (run.page(), seen.departure);
        let is_made = self.change.is_new || !self.change.can_be_found();
        let failure = match seen.judge() {
            Outcome::Unsettled(why) => Some(Reason::InDoubt(why.into())),
            _ => (is_made && is_doubled(seen, &self.change.values, run.terms.calendar)).then_some(Reason::Doubled),
        };
        if let Some(reason) = failure {
            (reason == Reason::Doubled).then(|| Change::refute(&mut run.ledger));
            self.conclude(run, Err(reason), None);
            return Err(Stop::Ended);
        }
        let is_midway = departure.is_step() && !seen.says_success();
        let goes_on =
            !run.draft.tasks().is_empty() && departure.has_changed(&page) && review::is_further_step(&page, is_midway);
        let (freshness, doubt) = (seen.freshness(&run.browser.seen.posts), Reason::NoSign(seen.remark()));
        let carried = Carried::by(&run.browser.seen.bodies);
        for mut other in core::mem::take(&mut self.others) {
            carried.judge(&mut other.values, &self.texts);
            run.unread.push(Change { entry: run.ledger.last(), is_told: self.change.is_told, ..other });
        }
        let ruling = prove(run, self.change.clone(), freshness, false, doubt.clone()).await?;
        let left = Left { away: ruling.left, ..Left::new(seen, None) };
        let is_unproven = ruling.proof == Err(doubt.clone());
        if is_unproven && !goes_on {
            return Ok(Left { waiting: Some(Waiting::Unconfirmed(usize::MAX, doubt, Some(self.into()))), ..left });
        }
        let goes_on = goes_on.then_some(Reason::GoesOn).filter(|_| ruling.proof.is_ok() || is_unproven);
        let is_over = ruling.proof.is_err() || goes_on.is_some();
        self.conclude(run, ruling.proof.map(|()| SENT.into()), goes_on);
        if is_over { Err(Stop::Ended) } else { Ok(left) }
    }

    /// How long the page gets to say more than it does.
    fn patience(&mut self, run: &Run, seen: &Aftermath, may_lead_on: bool) -> f64 {
        let (page, departure) = (&*run.browser.page, seen.departure);
        let reading = glance(run, &mut self.change.clone(), Freshness::InPlace);
        let has_turned = departure.is_step() && departure.has_changed(page) && !departure.new_controls(page).is_empty();
        let can_load = self.change.can_be_found();
        let can_reload = can_load && !departure.is_step() && (run.has_posted() || departure.has_loaded(page));
        match (seen.judge(), reading) {
            (Outcome::Rejected(_), _) if is_blank(page) => SILENCE_MS,
            // An application that has taken a sign-in may go on showing its form while it loads.
            (Outcome::NeedsPerson(Handover::SignIn), _) if page.is_scripted() && !departure.has_loaded(page) => {
                SILENCE_MS
            }
            (Outcome::Rejected(_) | Outcome::NeedsPerson(_), _) | (_, Reading::Shown) => 0.0,
            (Outcome::Silent, _) if may_lead_on && (has_turned || self.may_be_aside) => 0.0,
            (Outcome::Silent, _) if seen.asks_review() && Self::finisher(run, page, seen).is_some() => 0.0,
            // Where the record can be loaded again, that says more than waiting would.
            (Outcome::Silent, _) if can_reload => APPEAR_MS * f64::from(page.is_scripted()),
            (Outcome::Silent, _) => SILENCE_MS,
            (Outcome::Sent, _) if seen.is_tentative() && !can_load && self.change.is_told => LINGER_MS,
            (Outcome::Sent, _) if seen.is_tentative() && !can_load => SILENCE_MS,
            _ => 0.0,
        }
    }

    /// Whether the form has only asked for a page, which has come with a record's own fields.
    fn has_looked_up(&self, run: &Run) -> bool {
        let (page, departure) = (run.page(), &self.departure);
        let has_come = departure.has_loaded(&page) && count_fields(&page) > self.fields && page.errors.is_empty();
        LOOK_UP.opens(&fold(&departure.button)) && has_come && !run.has_posted()
    }

    /// `is_last` says that no step goes on with the form.
    pub async fn answer(mut self, run: &mut Run, is_last: bool) -> Done<Left> {
        let (values, secrets, has_more) =
            (run.draft.values(), run.browser.secrets.clone(), !run.draft.missing().is_empty());
        loop {
            self.departure.activity = run.browser.seen.answer();
            if !is_last && !has_more && self.has_looked_up(run) {
                self.departure.is_search = true;
                self.pass(run);
                return Ok(Left::default());
            }
            let (page, departure) = (run.page(), self.departure.clone());
            run.in_hand = Some(InHand::Sent(departure.clone()));
            let seen = Aftermath::new(&departure, &page, &values, &secrets);
            let (outcome, is_step, asks_review) = (seen.judge(), departure.is_step(), seen.asks_review());
            let is_silent = matches!(outcome, Outcome::Silent);
            // A box that filters its list as it is typed in has done its work before Enter is pressed.
            let has_fewer = || page.records().count() < run.draft.listed;
            if departure.is_search && departure.button.is_empty() && is_silent && !has_more && has_fewer() {
                run.ledger.demote(run.has_posted(), Weight::Aside);
                run.in_hand = None;
                self.conclude(run, Ok("the list has fewer records than before the search".into()), None);
                return Ok(Left::default());
            }
            self.note(run, &seen);
            if run.browser.wait(self.patience(run, &seen, !is_last)).await? {
                continue;
            }
            // A send may fire no submit event.
            let has_reacted =
                !departure.activity.requests.is_empty() || !(is_silent || matches!(outcome, Outcome::Rejected(_)));
            let is_read = || glance(run, &mut self.change.clone(), Freshness::InPlace) == Reading::Shown;
            let is_shown = || self.change.is_told || (is_read() && departure.has_changed(&page));
            if departure.has_left(&page) || has_reacted || (is_silent && is_shown()) {
                run.forms.mark_sent(&self.form);
            }
            run.forms.pending_send = None;
            let is_held = (asks_review || is_step) && departure.has_changed(&page);
            self.may_be_aside &= !seen.says_success() && !departure.has_left(&page) && departure.form_remains(&page);
            let pauses = match outcome {
                Outcome::NeedsPerson(need) if !is_last && (is_step || need == Handover::Code) => true,
                Outcome::NeedsPerson(need) => {
                    (need == Handover::SignIn).then(|| seen.enter_wall(&mut run.ledger));

                    run.checks.sending = Some(Err(Reason::InDoubt(Reason::Needs(need).into())));
                    run.checks.prove(self.check, self.button());
                    return Err(Reason::Needs(need).into());
                }
                Outcome::Rejected(why) => {
                    seen.enter_failure(&mut run.ledger, &why);
                    self.conclude(run, Err(why), None);
                    let has_gone = run.forms.sent.contains(&self.form) || is_held;
                    return Err(if has_gone { Stop::Ended } else { Reason::DidNotSend.into() });
                }
                _ if self.may_be_aside && !is_last => true,
                _ if !(run.forms.sent.contains(&self.form) || is_held) => {
                    self.conclude(run, Err(Reason::PressDidNotSend(self.button().into(), seen.remark())), None);
                    return Err(Reason::DidNotSend.into());
                }
                _ if has_more => is_step || !is_silent,
                _ => !is_last && (departure.is_search || asks_review || (is_step && !seen.says_success())),
            };
            if pauses && has_more {
                self.pass(run);
                return fill(run).await.map(|()| Left::default());
            } else if pauses {
                self.may_be_aside |= matches!(seen.judge(), Outcome::NeedsPerson(_));
                return Ok(Left::new(&seen, Some(Waiting::Form(self.into()))));
            }
            let awaits_press =
                !run.terms.limits.holds && (asks_review || (is_step && !is_silent && !seen.says_success()));
            return match Self::finisher(run, &page, &seen).filter(|_| awaits_press) {
                Some(button) => self.finish(run, &seen, button).await,
                None => self.end(run, &seen).await,
            };
        }
    }
}
