//! Presses the one control that a step names, or that a chore's verb does.

use super::bulk::Bulk;
use crate::words::text::has_phrase;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::answer::Answer;
use super::desk::{APPEAR_MS, Scene};
use super::find::{Find, Sought};
use super::phase::{Phase, Turn, Turned};
use super::reveal::Reveal;
use super::send::{self, send_by, unmet};
use crate::page::action::{ActRequest, Op};
use crate::page::control::{Control, Role};
use crate::page::wall::wall;
use crate::plan::target::Target;
use crate::plan::{self, StepKind};
use crate::policy::gate::Warrant;
use crate::policy::press::commits;
use crate::resolve::control::{Found, exactly, for_action, named, one_of};
use crate::resolve::draft::Draft;
use crate::resolve::focus::is_anothers;
use crate::resolve::way::{Seek, is_menu};
use crate::words::reason::Reason;
use crate::words::stem::content;
use crate::words::text::fold;
use crate::words::vocabulary::pages::SEND;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pressing {
    step: plan::Pressing,
    /// Its words are a verb for the record in focus, and not a control's name.
    is_chore: bool,
    check: usize,
    has_sought: bool,
    #[serde(default)]
    awaits_file: bool,
    reveal: Reveal,
}

impl Pressing {
    pub fn named(step: plan::Pressing, check: usize) -> Self {
        Self { step, check, ..Self::default() }
    }

    pub fn chore(words: &str, check: usize) -> Self {
        let target = Target { name: words.into(), ..Target::default() };
        Self { is_chore: true, ..Self::named(plan::Pressing { target, ..plan::Pressing::default() }, check) }
    }

    fn locate<'a>(&self, scene: &Scene<'a>) -> Found<'a> {
        let (page, target, focus) = (scene.page, &self.step.target, scene.desk.focus.as_ref());
        let (all, own): (Vec<&Control>, _) = (page.controls.iter().collect(), focus.map(|focus| focus.controls(page)));
        if self.is_chore {
            let words = focus.map_or_else(|| page.topic(), |focus| focus.words(page));
            let in_focus = own.map_or(Ok(None), |own| for_action(page, &own, &target.name, &words))?;
            return in_focus
                .map_or_else(|| for_action(page, &scene.pool(), &target.name, &words), |found| Ok(Some(found)));
        }
        if let Some(own) = own.as_ref().filter(|_| self.has_sought) {
            let menus = || {
                own.iter()
                    .copied()
                    .filter(|control| is_menu(control) && content(&target.name).contains(&"menu".into()))
                    .collect()
            };
            return named(page, own, target)?
                .map_or_else(|| one_of(page, menus(), &target.name), |found| Ok(Some(found)));
        }
        let is_plain = target.row.is_none() && target.nth.is_none() && target.within.is_none() && target.sort.is_none();
        if let Some(found) = exactly(page, &all, &target.said).ok().flatten().filter(|_| !is_plain) {
            return Ok(Some(found));
        }
        if target.row.is_some() {
            return Ok(None);
        }
        let is_strict = focus.is_some_and(|focus| focus.is_strict);
        let in_focus = own
            .and_then(|own| named(page, &own, target).ok()?)
            .filter(|_| is_strict || named(page, &all, target).is_err());
        let others: Vec<&Control> =
            all.into_iter().filter(|control| !is_strict || !is_anothers(page, control)).collect();
        // Of several, the one in the form that is being filled is meant.
        let unsent = scene.desk.draft.unsent(page);
        let beside: Vec<&Control> = others
            .iter()
            .copied()
            .filter(|c| c.form.is_some() && unsent.iter().any(|own| own.form_key() == c.form_key()))
            .collect();
        let or_beside = |several| named(page, &beside, target)?.map(Some).ok_or(several);
        in_focus.map_or_else(|| named(page, &others, target).or_else(or_beside), |found| Ok(Some(found)))
    }

    /// The record's list may offer the action for the rows that are ticked.
    fn by_its_list(&self, scene: &Scene) -> Result<(), Turn> {
        let focus = scene.desk.focus.as_ref().filter(|focus| focus.is_strict && !self.step.downloads);
        let is_of_each = scene.desk.trail.is_of_each();
        let focus = focus.filter(|_| self.is_chore || self.has_sought || is_of_each);
        let bulk = focus.and_then(|focus| Bulk::on(scene.page, focus, &self.step.target.name));
        bulk.map_or(Ok(()), |bulk| Err(Turn::turn_into(bulk(self.check))))
    }

    fn look_further(&mut self, scene: &mut Scene) -> Turned {
        let target = self.step.target.clone();
        if let Some(row) = target.row.filter(|_| !core::mem::replace(&mut self.has_sought, true)) {
            return Ok(Turn::push(Find::new(Sought::Records([row].into()))));
        }
        self.by_its_list(scene)?;
        let focus = scene.desk.focus.clone().filter(|focus| focus.is_strict);
        let is_filling = !scene.desk.draft.unsent(scene.page).is_empty();
        scene.await_calm(APPEAR_MS)?;
        if focus.is_some() || scene.page.controls.iter().all(|control| control.dialog) {
            let seek = Seek {
                words: content(&target.name),
                focus: focus.as_ref(),
                is_action: true,
                is_filling,
                ..Seek::default()
            };
            self.reveal.next(scene, &seek, &target.name)?;
            self.reveal.go_back(scene)?;
        }
        scene.desk.tally.claims.get_mut(self.check).into_iter().for_each(|claim| claim.is_unmatched = true);
        if !is_filling {
            return Err(wall(scene.page).map_or(Reason::NoControl, Reason::Needs).into());
        }
        let text = scene.desk.tally.claims.get(self.check).map(|claim| claim.part.clone()).unwrap_or_default();
        scene.desk.tally.sending = Some(Err(Reason::Withheld(Reason::NothingFits(text.clone()).into())));
        Err(Reason::NothingFits(text).into())
    }

    /// In "click Save, name: Ana" the values go first, if this page has fields for them.
    fn lets_values_pass(&mut self, scene: &mut Scene, control: &Control) -> Result<(), Turn> {
        let sends = control.submit || SEND.opening(&fold(&control.label)).is_some();
        let Some(Phase::Step(next)) = scene.ahead.last().filter(|_| sends && core::mem::take(&mut self.step.may_wait))
        else {
            return Ok(());
        };
        let StepKind::Say(clauses) = &next.step.kind else { return Ok(()) };
        let mut draft = scene.desk.draft.clone();
        clauses.iter().for_each(|clause| draft.take(clause.clone(), 0, &scene.desk.terms.secrets));
        scene.placing(&mut draft, Draft::place);
        let is_here =
            draft.missing().is_empty() && draft.unsent(scene.page).iter().all(|field| field.goes_with(control));
        if is_here { Err(Turn::Push(scene.ahead.pop().into_iter().collect())) } else { Ok(()) }
    }

    fn is_the_send(scene: &Scene, control: &Control) -> bool {
        let unsent = scene.desk.draft.unsent(scene.page);
        let is_last = scene
            .next_step()
            .is_none_or(|next| !matches!(next.kind, StepKind::Say(_) | StepKind::Press(_) | StepKind::Submit));
        let is_button = control.role == Role::Button || (control.role == Role::Link && control.address().is_none());
        let sounds_so = SEND.occur_in(&fold(&control.label)) || crate::resolve::sender::goes_on(&control.label);
        let is_sender = scene.desk.draft.sender(scene.page, "").is_some_and(|sender| sender.id == control.id);
        let ends_form = is_button && commits(control) && (is_last || (sounds_so && is_sender)) && !unsent.is_empty();
        (control.submit && !scene.desk.draft.lines.is_empty()) || ends_form
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        if self.awaits_file {
            return super::download::conclude(scene, self.check);
        }
        scene.await_load()?;
        let page = scene.page;
        let Some(control) = self.locate(scene)? else { return self.look_further(scene) };
        let part = scene.desk.tally.claims.get(self.check).map(|claim| claim.part.clone()).unwrap_or_default();
        if matches!(control.role, Role::Checkbox | Role::Radio) && !self.step.downloads {
            if control.checked == Some(true) {
                scene.desk.tally.prove(self.check, control.title());
                return Ok(Turn::DONE);
            }
            scene.desk.tally.claims.truncate(self.check);
            let order = scene.desk.tally.next_order();
            scene.desk.draft.tick(page, control, &part, order);
            return Ok(Turn::turn_into(super::fill::Fill::default()));
        }
        if has_phrase(&fold(&control.label), "selected") {
            self.by_its_list(scene)?;
        }
        self.lets_values_pass(scene, control)?;
        let value = self.step.answer.clone().or_else(|| scene.desk.reply.clone());
        let request = ActRequest { hold: scene.desk.gate.limits.holds, ..ActRequest::new(Op::Click, value) };
        let mut action = Action::new(control, request, Warrant::Asked).serving(&part);
        let row = page.record_of(control).filter(|_| is_anothers(page, control)).and_then(|at| page.regions.get(at));
        action.intent.record = row.map_or_else(|| scene.desk.record_text(page), |row| row.cells.join(" "));
        (action.intent.words, action.intent.confirm) = (self.step.target.name.clone(), self.step.confirm.clone());
        if !scene.desk.terms.is_dry {
            scene.desk.draft.read_back(page, scene.desk.terms.calendar.today);
        }
        if self.step.downloads {
            let turn = super::download::begin(scene, action);
            self.awaits_file = turn.is_ok();
            return turn;
        }
        if Self::is_the_send(scene, control) {
            return send_by(scene, action, Some(self.check));
        }
        send::withhold_if(scene, |desk| unmet(page, desk, control))?;
        if control.disabled {
            scene.await_calm(APPEAR_MS)?;
        }
        if control.address().is_some() && !scene.desk.terms.is_dry {
            send::close(scene.desk);
        }
        let answer = Answer::to_press(page, scene.desk, &action, self.check, self.is_chore);
        Ok(Turn::write(action, answer))
    }
}
