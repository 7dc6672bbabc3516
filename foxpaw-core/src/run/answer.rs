//! Reads the page's answer to a write, and says whether the run may go on.

mod pressed;
mod sent;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use self::pressed::Pressed;
pub use self::sent::SENT;
use self::sent::Sent;
use super::action::Action;
use super::desk::{Desk, Scene};
use super::phase::{Turn, Turned};
use crate::page::snapshot::Snapshot;
use crate::proof::departure::Departure;
use crate::proof::ledger::{Delivery, Evidence};
use crate::proof::outcome::{Aftermath, Outcome};
use crate::resolve::placement::Want;

/// How long a page that shows no sign of a write gets to show one.
pub const SILENCE_MS: f64 = 3000.0;
/// How many of its new lines are kept for an `expect` step.
const ANSWER_LINES: usize = 60;

#[derive(Clone, Serialize, Deserialize)]
enum Subject {
    /// A form was sent.
    Form(Sent),
    /// Something else was pressed.
    Press(Box<Pressed>),
    /// The placement of a switch or a field that saves itself.
    Change(Option<usize>),
    /// Something was dropped. Its own phase reads back where it lies.
    Drop,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    departure: Departure,
    subject: Subject,
}

impl Answer {
    pub fn to_send(page: &Snapshot, desk: &Desk, action: &Action, check: Option<usize>) -> Self {
        let departure = Departure::new(page, &action.intent.control, &desk.draft.unsent(page));
        Self { departure, subject: Subject::Form(Sent::new(page, desk, action, check)) }
    }

    pub fn to_press(page: &Snapshot, desk: &Desk, action: &Action, check: usize, is_chore: bool) -> Self {
        let departure = Departure::new(page, &action.intent.control, &[]);
        Self { departure, subject: Subject::Press(Pressed::new(page, desk, action, check, is_chore).into()) }
    }

    pub fn to_change(page: &Snapshot, action: &Action) -> Self {
        let mut departure = Departure::new(page, &action.intent.control, &[]);
        departure.button.clone_from(&action.intent.control.label);
        Self { departure, subject: Subject::Change(action.placement) }
    }

    pub fn to_drop(page: &Snapshot, action: &Action) -> Self {
        Self { departure: Departure::new(page, &action.intent.control, &[]), subject: Subject::Drop }
    }

    /// A send that an earlier run made, to be judged afresh now that a person has stepped in.
    pub fn resumed(departure: Departure) -> Self {
        Self { departure: departure.resumed(), subject: Subject::Form(Sent::resumed()) }
    }

    /// The page that its form was sent from.
    pub fn sent_from(&self) -> Option<&Departure> {
        matches!(self.subject, Subject::Form(_)).then_some(&self.departure)
    }

    /// Whether the phase that made the write has no more to do.
    pub fn replaces_phase(&self) -> bool {
        !matches!(&self.subject, Subject::Change(_) | Subject::Drop)
            && !matches!(&self.subject, Subject::Press(press) if press.is_one_of_several)
    }

    pub fn one_of_several(mut self) -> Self {
        if let Subject::Press(press) = &mut self.subject {
            press.is_one_of_several = true;
        }
        self
    }

    /// The page has taken the action.
    pub fn depart(&mut self, is_submitted: bool, desk: &mut Desk) {
        if let Subject::Form(sent) = &mut self.subject {
            sent.depart(is_submitted, desk);
        }
    }

    /// Its question was declined, so nothing has gone.
    pub fn recall(&self, desk: &mut Desk) {
        if let Subject::Form(sent) = &self.subject {
            sent.recall(desk);
        }
    }

    pub fn confirm(&mut self, page: &Snapshot, desk: &mut Desk) {
        if let Subject::Form(sent) = &mut self.subject {
            let (values, secrets) = (desk.draft.values(), desk.secrets.clone());
            sent.confirm(&Aftermath::new(&self.departure, page, &values, &secrets), page, desk);
        }
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        self.departure.activity = scene.desk.seen.activity.clone();
        // A page may ask whether a name is taken before it writes, and "not found" is then good news.
        let posts = &scene.desk.seen.posts;
        self.departure
            .activity
            .requests
            .retain(|own| own.status != 404 || posts.is_empty() || posts.contains(&own.url));
        let (values, secrets): (Vec<String>, _) = (scene.desk.draft.values(), scene.desk.secrets.clone());
        let seen = Aftermath::new(&self.departure, scene.page, &values, &secrets);
        let passing = self.departure.activity.added.iter().map(String::as_str);
        scene.desk.answer = seen.news.iter().copied().take(ANSWER_LINES).chain(passing).map(String::from).collect();
        match &mut self.subject {
            Subject::Form(sent) => sent.turn(scene, &seen),
            Subject::Press(press) => press.turn(scene, &seen),
            Subject::Change(placement) => changed(scene, &seen, *placement),
            Subject::Drop => Ok(seen.trouble().map_or(Turn::DONE, Turn::Fail)),
        }
    }

    /// The worst HTTP status that it met.
    pub fn status(&self, page: &Snapshot, desk: &Desk) -> Option<u16> {
        Aftermath::new(&self.departure, page, &[], &desk.secrets).answers().0
    }
}

/// A change that the page answers with an error has failed, whatever its control shows.
fn changed(scene: &mut Scene, seen: &Aftermath, placement: Option<usize>) -> Turned {
    let (page, desk) = (scene.page, &mut *scene.desk);
    let has_posted = desk.seen.has_posted(page);
    // A button to save with may appear along with the change.
    let has_sender = desk.draft.sender(page, "").is_some();
    let trouble = seen.trouble();
    let own = placement.and_then(|at| desk.draft.placements.get_mut(at));
    let is_switch = own.as_ref().is_some_and(|own| matches!(own.want, Want::On(_) | Want::Options(_)));
    match trouble.clone().or_else(|| seen.unsaved().filter(|_| !has_sender)) {
        Some(reason) => {
            desk.ledger.settle(trouble.map_or(Delivery::Unknown, |_| seen.delivery_of(&reason)), None);
            own.into_iter().for_each(|own| own.lose(reason.clone()));
            desk.draft.read_back(page, desk.terms.calendar.today);
            return Ok(Turn::End);
        }
        None if has_sender || !(has_posted || is_switch) => {
            desk.ledger.demote(has_posted, crate::proof::ledger::Weight::Incidental)
        }
        None if matches!(seen.judge(), Outcome::Sent) => desk.ledger.settle(Delivery::Sent, Some(Evidence::Message)),
        None => desk.ledger.settle(if has_posted { Delivery::Sent } else { Delivery::Unknown }, None),
    }
    Ok(Turn::DONE)
}
