//! Drags a card to a column, and reads back where it lies.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::answer::{Answer, SILENCE_MS};
use super::desk::{APPEAR_MS, Scene};
use super::phase::{Turn, Turned};
use crate::page::action::Op;
use crate::page::control::Control;
use crate::page::snapshot::Snapshot;
use crate::plan::prose::clause::{literal, skip, words_of};
use crate::policy::gate::Warrant;
use crate::proof::ledger::{Delivery, Evidence};
use crate::resolve::control::{Found, one_of};
use crate::words::reason::Reason;
use crate::words::stem::content;
use crate::words::text::Phrases;
use crate::words::vocabulary::chores::{COURTESY, DRAG};

const KINDS: Phrases = Phrases("card|item|task|column|lane|list|stage|section");

#[derive(Clone, Serialize, Deserialize)]
pub struct Drag {
    what: String,
    to: String,
    check: usize,
    is_dropped: bool,
}

fn is_called(text: &str, name: &str) -> bool {
    let bare = |text: &str| content(text).into_iter().filter(|word| !KINDS.has(word)).collect::<Vec<_>>();
    // A column's heading may count its cards.
    let uncounted = || bare(text.trim_end_matches(|c: char| c.is_ascii_digit() || " ()".contains(c)));
    !bare(name).is_empty() && (bare(text) == bare(name) || uncounted() == bare(name))
}

fn card<'a>(page: &'a Snapshot, name: &str) -> Found<'a> {
    let title = |control: &Control| {
        page.record_of(control)
            .and_then(|at| page.regions.get(at))
            .is_some_and(|own| own.node == control.node && is_called(own.title(), name))
    };
    one_of(
        page,
        page.controls.iter().filter(|own| own.draggable && (is_called(&own.label, name) || title(own))).collect(),
        name,
    )
}

impl Drag {
    pub fn new(what: String, to: String, check: usize) -> Self {
        Self { what, to, check, is_dropped: false }
    }

    /// The phase for a check, if the words say to move something that this page lets be dragged.
    pub fn of_words(page: &Snapshot, text: &str) -> Option<impl FnOnce(usize) -> Self + use<>> {
        let all = words_of(text);
        let (_, words) = skip(&all, COURTESY).split_first().filter(|(verb, _)| verb.is_in(DRAG))?;
        let to = words.iter().rposition(|word| word.is_in(Phrases("to|onto|into")))?;
        let from = words[..to].iter().position(|word| word.folded == "from").unwrap_or(to);
        let (what, to) = (String::from(literal(text, &words[..from])), String::from(literal(text, &words[to + 1..])));
        card(page, &what).map_or(true, |found| found.is_some()).then_some(move |check| Self::new(what, to, check))
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let page = scene.page;
        scene.await_load()?;
        let names =
            || page.regions.iter().map(|own| own.name.clone()).filter(|name| !name.is_empty()).take(6).collect();
        let is_place = |region: &crate::page::region::Region| {
            is_called(&region.name, &self.to) || is_called(region.title(), &self.to)
        };
        let (Some(card), Some(place)) = (card(page, &self.what)?, page.regions.iter().position(is_place)) else {
            scene.await_calm(APPEAR_MS)?;
            let name = if card(page, &self.what)?.is_some() { &self.to } else { &self.what };
            return Err(Reason::NotFound(name.clone(), names(), Vec::new()).into());
        };
        if page.lies_in(card, place) {
            if self.is_dropped {
                scene.desk.ledger.settle(Delivery::Sent, Some(Evidence::Record));
            }
            scene.desk.tally.prove(self.check, format!("\"{}\" is in \"{}\"", self.what, self.to));
            return Ok(Turn::DONE);
        }
        if core::mem::replace(&mut self.is_dropped, true) {
            scene.wait(SILENCE_MS)?;
            scene.desk.tally.claims.get_mut(self.check).into_iter().for_each(|claim| claim.proof = None);
            scene.desk.ledger.refute();
            return Err(Reason::NotKept(format!("\"{}\" is not in \"{}\"", self.what, self.to)).into());
        }
        let mut action = Action::with(card, Op::Drag, &page.regions[place].node.to_string(), Warrant::Asked);
        action.intent.words = format!("move {} to {}", self.what, self.to);
        let answer = Answer::to_drop(page, &action);
        Ok(Turn::write(action, answer))
    }
}
