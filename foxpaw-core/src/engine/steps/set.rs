//! Gives values their places, and brings each control to its value.

use crate::engine::{
    Action, BUSY_MS, Done, Effect, Made, Reply, Reveal, Run, Stop, Work, act, act_all, posts_back, prove, widgets,
    write,
};
use crate::page::{APPEAR_MS, Control, Role, SPINNER_MS, is_gate, wall};
use crate::plan::{Kind, Part};
use crate::policy::{Leeway, Warrant, is_filter};
use crate::prelude::*;
use crate::proof::{Aftermath, Carried, Change, Departure, Weight};
use crate::resolve::{Draft, Missing, PINNED, Placement, Readiness, Want, edits_in_place, is_anothers};

/// How long a blank form on a page for editing gets to bring its record.
const RECORD_MS: f64 = 2500.0;

#[derive(Default)]
struct Filling {
    reveal: Reveal,
    /// The page that the caller's chooser was last asked about, and the entries that it was asked.
    asked: (u32, Vec<usize>),
    /// The ids of the buttons that were there before anything was typed, or that have been pressed since.
    known_buttons: Option<Vec<String>>,
    /// The options that showed when a list was last scrolled, and how often it has been.
    scrolled: (u32, u32),
}

/// Waits for the form to hold its record, and says whether it had to.
async fn await_record(run: &mut Run) -> Done<bool> {
    let page = run.page();
    let (is_busy, is_untouched) = (run.draft.unsent(&page).iter().any(|own| own.busy), run.draft.form.is_none());
    let (ms, reason) = match if is_untouched && !is_busy { run.scene().readiness() } else { Readiness::Ready } {
        _ if is_busy => (BUSY_MS, Some(Reason::Loading)),
        Readiness::Unready(reason) => (if run.browser.clock.fetching { BUSY_MS } else { SPINNER_MS }, Some(reason)),
        Readiness::Doubtful => (RECORD_MS, None),
        Readiness::Ready => (0.0, None),
    };
    if run.browser.wait(ms).await? {
        return Ok(true);
    }
    reason.filter(|_| !run.is_dry()).map_or(Ok(()), Err)?;
    if is_untouched {
        run.draft.home = run.scene().edits_record().then(|| page.url.clone());
        run.draft.note_contents(&page);
    }
    Ok(false)
}

/// Hands over before a value meant for the page behind a sign-in is typed into the sign-in itself.
fn at_sign_in(run: &Run) -> Result<(), Reason> {
    let (page, draft) = (&*run.browser.page, &run.draft);
    let unsent = draft.unsent(page);
    let is_locked = |c: &Control| c.secret && c.value.is_empty() && unsent.iter().any(|own| own.is_beside(c));
    let is_unbegun = !run.terms.limits.holds && !run.is_dry() && draft.form.is_none() && !draft.missing().is_empty();
    let is_in_the_way = || page.controls.iter().any(is_locked) || (is_gate(page) && !draft.signs_in());
    let is_walled = is_unbegun && !unsent.iter().any(|control| control.secret) && is_in_the_way();
    is_walled.then(|| wall(page)).flatten().map_or(Ok(()), |need| Err(Reason::Needs(need)))
}

/// Changes a control that has no button, and so may save itself. Says whether it could be tried.
async fn change(run: &mut Run, mut action: Action, at: usize) -> Done<bool> {
    let (before, draft, control) = (run.page(), &run.draft, action.intent.control.clone());
    let placement = draft.placements[at].clone();
    // A value that is missing may be one that this change brings up. A setting that fits nothing is not.
    let is_doubtful = |own: &usize| {
        let is_setting = draft.entries[*own].part.asked.kind == Kind::Setting;
        draft.reasons.contains_key(own) || Some(own) < placement.parts.first() || is_setting
    };
    if control.mixed && placement.want == Want::On(false) && control.form.is_none() {
        return Err(Reason::HalfTicked(control.title().into()).into());
    } else if draft.missing().iter().any(is_doubtful) {
        return Ok(false);
    }
    let mut change = Change { part: action.part.clone(), ..Change::of_value(run.scene(), &placement) };
    let unchanged = change.values.iter_mut().filter(|own| own.texts == [own.was.clone()]);
    unchanged.for_each(|own| own.texts = vec![placement.shown(&control)]);
    let mut departure = Departure::new(&before, &control, &[]);
    (departure.button, action.intent.record) = (control.label.clone(), run.record_text());
    action.intent.leeway = Some(Leeway::Posts).filter(|_| !control.is_typeable());
    if write(run, action, &departure).await? != Made::Done || run.in_hand.take().is_none() {
        return Ok(true);
    }
    let (page, secrets) = (run.page(), run.browser.secrets.clone());
    departure.activity = run.browser.seen.answer();
    let (seen, has_posted) = (Aftermath::new(&departure, &page, &[], &secrets), run.has_posted());
    // A button to save with may appear along with the change.
    let has_button = run.scene().sender().is_some_and(Control::is_pressable);
    let outcome = match seen.trouble() {
        Some(reason) => {
            seen.enter_failure(&mut run.ledger, &reason);
            Err(reason)
        }
        None if let Some(reason) = seen.unsaved().filter(|_| !has_button && !control.is_typeable()) => Err(reason),
        None if has_button || !has_posted => {
            let may_have_saved = has_posted || (!has_button && control.form.is_none() && !control.is_typeable());
            run.ledger.demote(may_have_saved, Weight::Incidental);
            return Ok(true);
        }
        None => {
            let own = &mut run.draft.placements[at];
            (own.proof, own.sealed) = (Some(format!("{}: {}", control.title(), own.value(Some(&control)))), true);
            (change.is_told, change.home, run.draft.form) = (seen.says_success(), Some(before.url.clone()), None);
            Carried::by(&run.browser.seen.bodies).judge(&mut change.values, &[]);
            let (freshness, doubt) =
                (seen.freshness(&run.browser.seen.posts), Reason::NoSignOf(control.title().into()));
            prove(run, change, freshness, true, doubt).await?.proof
        }
    };
    outcome.map(|()| true).map_err(|reason| {
        run.draft.placements.get_mut(at).into_iter().for_each(|own| own.lose(reason.clone()));
        Stop::Ended
    })
}

/// Drives the next widget, or makes the plain fills that can go in one round trip. Says whether any were left.
async fn work(run: &mut Run) -> Done<bool> {
    let page = run.page();
    let mut due = (0..run.draft.placements.len()).filter_map(|at| widgets::work_for(&page, &run.draft, at));
    let first = match due.next() {
        None => return Ok(false),
        Some(Work::Widget(widget)) => return widget.drive(run).await.map(|()| true),
        Some(Work::Plain(first)) => *first,
    };
    let (control, sender) = (&first.intent.control, run.scene().sender());
    let has_no_button = sender.is_none_or(|own| !own.is_pressable() && own.form.is_none());
    if let Some(at) = first.placement.filter(|_| has_no_button && !run.terms.limits.holds && !is_filter(&page, control))
    {
        return change(run, first, at).await;
    }
    let (frame, plain) =
        (control.frame_id, due.map_while(|work| if let Work::Plain(own) = work { Some(*own) } else { None }));
    let mut batch =
        [first].into_iter().chain(plain.take_while(|own| own.intent.control.frame_id == frame)).collect_vec();
    // What a list sets off may come late, and must not be taken for a later field's doing.
    batch.truncate(batch.iter().position(|own| posts_back(run, own)).map_or(usize::MAX, |at| at + 1));
    act_all(run, batch).await.map(|_| true)
}

impl Filling {
    async fn ask_caller(&mut self, run: &mut Run) -> Done {
        let page = run.page();
        let shape = hash(&page.controls.iter().map(|control| page.key_of(control)).collect::<String>());
        if self.asked.0 != shape {
            self.asked = (shape, Vec::new());
        }
        while let Some(entry) = run.draft.missing().into_iter().find(|at| !self.asked.1.contains(at)) {
            self.asked.1.push(entry);
            let requirement = run.draft.entries[entry].part.asked.clone();
            let controls =
                run.placing(|draft, grounds| draft.offer(grounds, &requirement).into_iter().cloned().collect());
            match run.browser.world.ask(Effect::Choose { requirement, controls }).await {
                Reply::Choice(Some(choice)) if choice.score >= FLOOR => {
                    run.placing(|draft, grounds| draft.place_on(grounds, entry, &choice.control_id))
                }
                Reply::Choice(_) => {}
                other => return Err(other.into()),
            }
        }
        run.placing(Draft::finish_placing);
        Ok(())
    }

    /// Dates that are typed into a picker count only once the button that it brings up has been pressed.
    fn applying(&mut self, run: &Run) -> Option<Action> {
        let controls = &run.browser.page.controls;
        let buttons = controls.iter().filter(|own| widgets::applies(own) || (own.disabled && own.is_pressable()));
        let known = self.known_buttons.get_or_insert_with(|| buttons.map(|own| own.id.clone()).collect());
        let typed = run.draft.placements.iter().rfind(|own| own.tries > 0 && !own.sealed && own.holds_date())?;
        let mut later = controls.iter().skip_while(|own| own.id != typed.control_id);
        let button = later.find(|own| widgets::applies(own) && !known.contains(&own.id))?;
        known.push(button.id.clone());
        Some(Action::held(button, Warrant::Edit))
    }

    /// A list that stands open may draw only the options that are in view.
    fn scrolling(&mut self, run: &mut Run) -> Option<Action> {
        let (page, reasons) = (run.page(), &run.draft.reasons);
        let is_lacking =
            |group: &str| reasons.values().any(|why| matches!(why, Reason::NoOption(list, _) if list == group));
        let options: Vec<&Control> =
            page.controls.iter().filter(|own| own.role == Role::Option && is_lacking(&own.group)).collect();
        let shown = hash(&options.iter().map(|option| option.label.as_str()).collect::<String>());
        let last = options.last().filter(|_| shown != self.scrolled.0 && self.scrolled.1 < widgets::MOST_SCROLLS)?;
        self.scrolled = (shown, self.scrolled.1 + 1);
        run.log.allow(1);
        Some(Action::scroll(last))
    }

    /// Opens, or waits for, what may bring a missing field. Says whether anything may have.
    async fn look_further(&mut self, run: &mut Run) -> Done<bool> {
        let (draft, missing) = (&run.draft, run.draft.missing());
        let entry = missing.iter().copied().find(|at| !draft.reasons.contains_key(at));
        let absent = entry.and_then(|at| draft.asked(at)).cloned();
        let is_filling = !draft.unsent(&run.browser.page).is_empty();
        let brings_options = |own: &Placement| matches!(own.want, Want::Options(_) | Want::Pick(_)) && own.tries > 0;
        let is_awaited = absent.is_some() || (!missing.is_empty() && draft.placements.iter().any(brings_options));
        let is_first = run.log.history.is_empty();
        let may_come = if is_first { absent.is_some() && !is_filling } else { !run.terms.limits.holds && is_awaited };
        if let Some(part) = &absent {
            let missing = Missing { words: content(&part.key), tasks: draft.tasks(), is_filling, ..Missing::default() };
            let before = run.page();
            if self.reveal.next(run, &missing, &part.text).await? {
                // The one field that a value has turned into is its own, whatever that is called.
                let is_opened = self
                    .reveal
                    .last
                    .as_ref()
                    .is_some_and(|way| edits_in_place(&before, way, &missing, run.focus.as_ref()));
                let page = run.page();
                let new = page.controls.iter().filter(|own| own.is_field() && before.control(&own.id).is_none());
                if let Some((field, at)) =
                    new.exactly_one().ok().filter(|_| is_opened && page.document(0) == before.document(0)).zip(entry)
                {
                    run.placing(|draft, grounds| draft.place_on(grounds, at, &field.id));
                    let has_button =
                        run.scene().sender().is_some_and(|own| own.is_pressable() && before.control(&own.id).is_none());
                    run.draft
                        .placements
                        .iter_mut()
                        .filter(|own| own.control_id == field.id)
                        .for_each(|own| own.is_fleeting = has_button);
                }
                return Ok(true);
            }
        }
        Ok((may_come && (run.browser.calm(0.0).await? || run.browser.wait(APPEAR_MS).await?))
            || (absent.is_some() && !is_filling && self.reveal.go_back(run).await?))
    }
}

/// Brings the page into line with the draft, as far as it has fields for that.
pub async fn fill(run: &mut Run) -> Done {
    let mut filling = Filling::default();
    loop {
        let page = run.browser.loaded().await?;
        if run.draft.placements.iter().all(|own| own.tries == 0) {
            run.draft.listed = page.records().count();
        }
        // A list that has been sorted again may use the same field for another record.
        if let Some(row) = run.focus.as_ref().filter(|own| own.is_strict).and_then(|own| own.row(&page)) {
            let is_elsewhere = |field: &Control| !page.lies_in(field, row) && is_anothers(&page, field);
            let stays =
                |own: &Placement| own.sealed || own.tries == PINNED || !own.locate(&page).is_some_and(is_elsewhere);
            run.draft.placements.retain(stays);
        }
        run.read_draft();
        match run.terms.asks_caller {
            true => filling.ask_caller(run).await?,
            false => run.placing(Draft::place),
        }
        if await_record(run).await? {
            continue;
        }
        run.read_draft();
        at_sign_in(run)?;
        if run.is_dry() {
            run.draft.placements.iter_mut().for_each(|own| _ = own.proof.get_or_insert_default());
        } else if let Some(action) = filling.applying(run) {
            act(run, action).await?;
            continue;
        } else if work(run).await? {
            continue;
        } else if let Some(action) = filling.scrolling(run) {
            act(run, action).await?;
            continue;
        }
        if !filling.look_further(run).await? {
            return Ok(());
        }
    }
}

pub async fn set(run: &mut Run, parts: &[Part]) -> Done {
    run.enter(parts);
    fill(run).await?;
    // Values that have saved themselves leave no form to send.
    let draft = &run.draft;
    let is_saved = !draft.placements.is_empty() && draft.placements.iter().all(|own| own.sealed);
    if is_saved && draft.missing().is_empty() && run.checks.settled.is_empty() {
        run.checks.close(core::mem::take(&mut run.draft), &Ok("it has saved itself".into()));
    }
    Ok(())
}
