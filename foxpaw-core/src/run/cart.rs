//! Puts an item in a shop's cart: its variant and its quantity, then its button.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::answer::Answer;
use super::desk::{APPEAR_MS, Scene};
use super::phase::{Turn, Turned};
use super::widget::{self, Work};
use crate::page::action::ActRequest;
use crate::page::control::{Control, Role};
use crate::page::wall::wall;
use crate::plan::part::{Clause, Requirement, Verb};
use crate::policy::gate::Warrant;
use crate::resolve::draft::Draft;
use crate::resolve::item;
use crate::words::reason::Reason;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cart {
    item: Requirement,
    check: usize,
    /// How often its button has been pressed, and is to be.
    pressed: u32,
    presses: Option<u32>,
    links: u8,
}

impl Cart {
    pub fn new(item: Requirement, check: usize) -> Self {
        Self { item, check, pressed: 0, presses: None, links: 0 }
    }

    fn look_further(&mut self, scene: &mut Scene) -> Turned {
        let look = |link: &Control| Action::click(link, Warrant::Look).serving(&self.item.text);
        let links = scene.page.controls.iter().filter(|link| link.role == Role::Link && scene.allows(&look(link)));
        let Some(link) = item::link(links, &self.item.key).filter(|_| self.links < 2).map(look) else {
            scene.await_calm(APPEAR_MS)?;
            scene.desk.tally.claims.get_mut(self.check).into_iter().for_each(|claim| claim.is_unmatched = true);
            return Err(wall(scene.page).map_or(Reason::NoControl, Reason::Needs).into());
        };
        self.links += 1;
        Ok(link.into())
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let (page, today) = (scene.page, scene.desk.terms.calendar.today);
        if self.presses.is_some_and(|presses| self.pressed >= presses) {
            (scene.desk.is_shopping, scene.desk.draft) = (true, Draft::default());
            return Ok(Turn::DONE);
        }
        scene.await_load()?;
        let quantity = if let Some(Verb::Add(quantity)) = self.item.verb { quantity } else { 1 };
        let Some(item) = item::find(page, &self.item.key, quantity)? else {
            scene.desk.tally.claims.get_mut(self.check).into_iter().for_each(|claim| claim.proof = None);
            return self.look_further(scene);
        };
        let draft = &mut scene.desk.draft;
        if self.presses.replace(item.presses).is_none() {
            draft.take(Clause::keyed(self.item.clone().into()), 0, &[]);
            draft.placements = item.placements;
        }
        draft.read_back(page, today);
        match (0..draft.placements.len())
            .find_map(|at| widget::work_for(page, draft, at))
            .filter(|_| !scene.desk.terms.is_dry)
        {
            Some(Work::Plain(action)) => return Ok((*action).into()),
            Some(Work::Widget(widget)) => return Ok(Turn::push(widget)),
            None => {}
        }
        let failure = core::mem::take(draft).failure().filter(|_| !scene.desk.terms.is_dry);
        failure.map_or(Ok(()), Err)?;
        (self.pressed, scene.desk.gate.step) = (self.pressed + 1, scene.desk.gate.step + 1);
        scene.desk.tally.claims.get_mut(self.check).into_iter().for_each(|claim| claim.proof = None);
        let mut action = Action::new(item.button, ActRequest::default(), Warrant::Asked).serving(&self.item.text);
        action.intent.words.clone_from(&self.item.text);
        let answer = Answer::to_press(page, scene.desk, &action, self.check, false).one_of_several();
        Ok(Turn::write(action, answer))
    }
}
