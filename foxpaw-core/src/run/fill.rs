//! Gives the draft's parts their places, and brings each control to its value.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::answer::Answer;
use super::desk::{APPEAR_MS, Scene};
use super::phase::{Turn, Turned};
use super::reveal::Reveal;
use super::widget::{self, Work};
use crate::page::action::Op;
use crate::page::control::{Control, Role};
use crate::page::wall::{is_gate, wall};
use crate::plan::StepKind;
use crate::plan::part::{Kind, Wording};
use crate::policy::gate::Warrant;
use crate::resolve::draft::Draft;
use crate::resolve::matching::FLOOR;
use crate::resolve::placement::{Placement, Want};
use crate::resolve::way::Seek;
use crate::words::reason::Reason;
use crate::words::stem::{content, has_kin};
use crate::words::text::hash;

/// How long a form that is marked as busy gets to bring its record.
const BUSY_MS: f64 = 30_000.0;
/// How long an empty form on a page for editing gets to bring its record.
const RECORD_MS: f64 = 2500.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fill {
    reveal: Reveal,
    /// The page that the caller's chooser was last asked about, and the entries that it was asked.
    asked: (u32, Vec<usize>),
    has_waited: bool,
    /// The ids of the buttons that were there before anything was typed, or that have been pressed since.
    known_buttons: Option<Vec<String>>,
    /// The options that showed when a list was last scrolled, and how often it has been.
    scrolled: (u32, u32),
}

impl Fill {
    fn ask_caller(&mut self, scene: &mut Scene) -> Result<(), Turn> {
        let page = scene.page;
        if let Some((choice, entry)) =
            scene.desk.choice.take().zip(self.asked.1.last()).filter(|(choice, _)| choice.score >= FLOOR)
        {
            scene.drafting(|draft, grounds| draft.place_on(grounds, *entry, &choice.control_id));
        }
        let shape = hash(&page.controls.iter().map(|control| page.key_of(control)).collect::<String>());
        if self.asked.0 != shape {
            self.asked = (shape, Vec::new());
        }
        let draft = &scene.desk.draft;
        let due = draft.missing().into_iter().find(|at| !self.asked.1.contains(at));
        let Some((entry, part)) = due.and_then(|at| Some((at, draft.asked(at)?.clone()))) else {
            scene.drafting(Draft::finish_placing);
            return Ok(());
        };
        self.asked.1.push(entry);
        let controls = scene.drafting(|draft, grounds| draft.offer(grounds, &part).into_iter().cloned().collect());
        Err(Turn::Choose(part.into(), controls))
    }

    /// A form is not touched before its record has loaded: what is typed would be lost, or the rest saved blank.
    fn await_record(&mut self, scene: &mut Scene) -> Result<(), Turn> {
        let (page, draft) = (scene.page, &scene.desk.draft);
        let (fields, is_untouched) = (draft.unsent(page), draft.form.is_none());
        if fields.iter().any(|field| field.busy) && !scene.desk.terms.is_dry {
            scene.wait(BUSY_MS)?;
            return Err(Reason::Loading.into());
        }
        let Some(first) = fields.first().filter(|_| is_untouched) else { return Ok(()) };
        let mut own =
            page.controls.iter().filter(|c| c.is_typeable() && !c.is_search() && c.form_key() == first.form_key());
        let is_empty = own.clone().nth(1).is_some() && own.all(|field| field.value.is_empty());
        let edits = draft.creates.is_none()
            && !self.has_waited
            && is_empty
            && scene.is_scripted()
            && has_kin(&page.topic(), "edit");
        scene.wait(if edits { RECORD_MS } else { 0.0 })?;
        self.has_waited = true;
        if !is_empty
            && draft.creates.is_none()
            && page.controls.iter().any(|c| c.is_typeable() && !c.value.is_empty() && c.form_key() == first.form_key())
        {
            scene.desk.draft.home = Some(page.url.clone());
        }
        scene.drafting(|draft, grounds| draft.note_contents(grounds.page));
        Ok(())
    }

    /// Hands over before a value meant for the page behind a sign-in is typed into the sign-in itself.
    fn at_sign_in(scene: &Scene) -> Result<(), Turn> {
        let (page, desk) = (scene.page, &*scene.desk);
        let unsent = desk.draft.unsent(page);
        let is_locked =
            |c: &Control| c.secret && c.value.is_empty() && unsent.iter().any(|own| own.form_key() == c.form_key());
        let is_walled = !desk.gate.limits.holds
            && !desk.terms.is_dry
            && desk.draft.form.is_none()
            && !desk.draft.missing().is_empty()
            && !unsent.iter().any(|control| control.secret)
            && (page.controls.iter().any(is_locked) || (is_gate(page) && !desk.draft.signs_in()));
        is_walled.then(|| wall(page)).flatten().map_or(Ok(()), |need| Err(Reason::Needs(need).into()))
    }

    /// With no form to send, a switch or a field saves itself, so its change is a write.
    fn saves_itself(scene: &Scene) -> bool {
        let is_pressed_next = scene.next_step().is_some_and(|next| matches!(next.kind, StepKind::Press(_)));
        let draft = &scene.desk.draft;
        let is_loose = draft.unsent(scene.page).iter().all(|control| control.form.is_none());
        !scene.desk.gate.limits.holds && (is_loose || !is_pressed_next) && draft.sender(scene.page, "").is_none()
    }

    /// The next action or widget, and the plain fills that can go in the same round trip.
    fn work(scene: &mut Scene) -> Result<(), Turn> {
        let (page, draft) = (scene.page, &scene.desk.draft);
        let mut due = (0..draft.placements.len()).filter_map(|at| widget::work_for(page, draft, at));
        let mut batch: Vec<Action> = match due.next() {
            None => return Ok(()),
            Some(Work::Widget(widget)) => return Err(Turn::push(widget)),
            Some(Work::Plain(first)) => [*first].into(),
        };
        if Self::saves_itself(scene) {
            let placed = batch[0].placement.and_then(|at| draft.placements.get(at)?.parts.first().copied());
            // A value that is missing may be one that this change brings up. Words that fit nothing are not.
            let is_doubtful = |at: &usize| {
                let entry = &draft.entries[*at];
                draft.reasons.contains_key(at)
                    || Some(*at) < placed
                    || (entry.part.asked.kind == Kind::Setting && draft.lines[entry.line].wording != Wording::Keyed)
            };
            if draft.missing().iter().any(is_doubtful) {
                return Ok(());
            }
            batch[0].intent.record = scene.desk.record_text(page);
            let answer = Answer::to_change(page, &batch[0]);
            return Err(Turn::Write(batch, answer.into()));
        }
        let frame = batch[0].intent.control.frame_id;
        let plain = due.map_while(|work| if let Work::Plain(action) = work { Some(*action) } else { None });
        batch.extend(plain.take_while(|action| action.intent.control.frame_id == frame));
        Err(Turn::Do(batch))
    }

    /// Dates that are typed into a picker count only once the button that it brings up has been pressed.
    fn apply_dates(&mut self, scene: &Scene) -> Result<(), Turn> {
        let (page, draft, Some(known)) = (scene.page, &scene.desk.draft, &mut self.known_buttons) else {
            return Ok(());
        };
        let is_dated = |own: &&Placement| own.tries > 0 && !own.sealed && own.holds_date();
        let Some(typed) = draft.placements.iter().rfind(is_dated) else { return Ok(()) };
        let mut later = page.controls.iter().skip_while(|own| own.id != typed.control_id);
        let Some(button) = later.find(|own| widget::applies(own) && !known.contains(&own.id)) else { return Ok(()) };
        known.push(button.id.clone());
        Err(Action::held(button, Warrant::Edit).into())
    }

    /// A list that stands open may draw only the options that are in view.
    fn scroll_list(&mut self, scene: &mut Scene) -> Result<(), Turn> {
        let (page, reasons) = (scene.page, &scene.desk.draft.reasons);
        let is_lacking = |option: &&Control| {
            option.role == Role::Option
                && reasons.values().any(|why| matches!(why, Reason::NoOption(list, _) if *list == option.group))
        };
        let options: Vec<&Control> = page.controls.iter().filter(is_lacking).collect();
        let shown = hash(&options.iter().map(|option| option.label.as_str()).collect::<String>());
        let Some(last) = options.last().filter(|_| shown != self.scrolled.0 && self.scrolled.1 < widget::MOST_SCROLLS)
        else {
            return Ok(());
        };
        self.scrolled = (shown, self.scrolled.1 + 1);
        scene.desk.log.allow(1);
        Err(Action::with(last, Op::Scroll, "page", Warrant::Look).into())
    }

    pub fn turn(&mut self, scene: &mut Scene) -> Turned {
        let (page, today) = (scene.page, scene.desk.terms.calendar.today);
        scene.await_load()?;
        if scene.desk.draft.placements.iter().all(|own| own.tries == 0) {
            scene.desk.draft.listed = page.records().count();
        }
        scene.desk.draft.read_back(page, today);
        if scene.desk.terms.asks_caller {
            self.ask_caller(scene)?;
        } else {
            scene.drafting(Draft::place);
        }
        self.await_record(scene)?;
        scene.desk.draft.read_back(page, today);
        Self::at_sign_in(scene)?;
        if scene.desk.terms.is_dry {
            let unproven = scene.desk.draft.placements.iter_mut().filter(|own| own.proof.is_none());
            unproven.for_each(|own| own.proof = Some(String::new()));
        } else {
            let buttons = || {
                page.controls
                    .iter()
                    .filter(|own| widget::applies(own) || (own.disabled && own.is_pressable()))
                    .map(|own| own.id.clone())
                    .collect()
            };
            self.known_buttons.get_or_insert_with(buttons);
            self.apply_dates(scene)?;
            Self::work(scene)?;
            self.scroll_list(scene)?;
        }
        let draft = &scene.desk.draft;
        let missing = draft.missing();
        let absent = missing.iter().find(|at| !draft.reasons.contains_key(at)).and_then(|at| draft.asked(*at)).cloned();
        let is_filling = !draft.unsent(page).is_empty();
        let awaits_options =
            draft.placements.iter().any(|own| matches!(own.want, Want::Options(_) | Want::Pick(_)) && own.tries > 0);
        if let Some(part) = &absent {
            let (tasks, focus) = (draft.tasks(), scene.desk.focus.clone());
            let seek = Seek {
                words: content(&part.key),
                tasks: &tasks,
                focus: focus.as_ref(),
                is_action: false,
                is_filling,
                is_shopping: scene.desk.is_shopping,
            };
            self.reveal.next(scene, &seek, &part.text)?;
        }
        let may_come = if scene.desk.log.history.is_empty() {
            absent.is_some() && !is_filling
        } else {
            (absent.is_some() || (awaits_options && !missing.is_empty())) && !scene.desk.gate.limits.holds
        };
        if may_come {
            scene.await_calm(0.0)?;
            scene.wait(APPEAR_MS)?;
        }
        if absent.is_some() && !is_filling {
            self.reveal.go_back(scene)?;
        }
        Ok(Turn::DONE)
    }
}
