//! Decides which control serves which part of the goal.
//!
//! Controls are grouped into `field`s, parts are cut or joined into `slot`s to suit them, each pair gets a `fit`,
//! and the best `assignment` over the whole form wins.

mod address;
mod assignment;
pub(crate) mod field;
mod fit;
pub(crate) mod polarity;
pub(crate) mod setting;
mod slot;
pub(crate) mod want;

use hashbrown::HashMap;

use self::field::{Field, Shape};
use self::slot::Slot;
use super::Placement;
use crate::page::{Control, Snapshot};
use crate::plan::Requirement;
use crate::prelude::*;
use crate::words::{Arrange, Concept, FLOOR, Reason, fold, form, has_phrase, weights};

const CANDIDATES_KEPT: usize = 12;

pub type FormKey = (i64, Option<u32>);

/// What to match on a page.
pub struct Wanted<'a> {
    /// The parts, each with its place in the goal.
    pub parts: Vec<(usize, &'a Requirement)>,
    /// The form that has been filled so far.
    pub form: Option<FormKey>,
    /// Whether one form must take every value, because it will be sent.
    pub one_form: bool,
    /// The task's own words, such as "sign up", folded.
    pub tasks: Vec<String>,
}

#[derive(Default)]
pub struct Matched {
    pub placements: Vec<Placement>,
    /// Why a part has no place, where there is more to say than "nothing fits".
    pub reasons: Vec<(usize, Reason)>,
    /// Two forms fit alike.
    pub torn: bool,
}

type Candidates = Vec<(usize, f32)>;

/// Places values and dates on `controls`.
pub fn plan(page: &Snapshot, controls: &[&Control], wanted: &Wanted) -> Matched {
    let fields = field::group(controls);
    let slots = slot::cut(&wanted.parts, &fields);
    let index = fit::Index::of(&fields);
    let mut fits: Vec<Candidates> = slots.iter().map(|slot| index.candidates(slot)).collect();
    let mut plan = Matched::default();
    match best_form(page, &fields, &fits, wanted) {
        Some(form) => fits.iter_mut().for_each(|fits| prefer(form, fits, &fields, wanted.one_form)),
        None => plan.torn = fits.iter().any(|fits| !fits.is_empty()),
    }
    for fits in &mut fits {
        fits.arrange_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        fits.truncate(CANDIDATES_KEPT);
    }
    let chosen = assignment::best(&fits, fields.len());
    for (at, slot) in slots.iter().enumerate() {
        let Some(own) = chosen[at] else { continue };
        let outcome = match rival(at, own, &fits, &chosen, &slots) {
            Some(other) => Err(Reason::Alike(fields[own].title().into(), fields[other].title().into())),
            None => place(page, slot, own, &fields, &chosen),
        };
        match outcome {
            Ok(placements) => plan.placements.extend(placements),
            Err(reason) => plan.reasons.extend(slot.parts.iter().map(|part| (*part, reason.clone()))),
        }
    }
    // A part that was cut into several slots is placed whole, or not at all.
    let unplaced = slots.iter().zip(&chosen).filter(|(_, own)| own.is_none()).flat_map(|(slot, _)| slot.parts.clone());
    let failed: Vec<usize> = unplaced.chain(plan.reasons.iter().map(|(part, _)| *part)).collect();
    plan.placements.retain(|placement| !placement.parts.iter().any(|part| failed.contains(part)));
    plan
}

/// Places one part on a control that has been chosen for it.
pub fn plan_on(
    page: &Snapshot,
    controls: &[&Control],
    part: (usize, &Requirement),
    id: &str,
) -> Result<Vec<Placement>, Reason> {
    let fields = field::group(controls);
    let own = fields.iter().position(|field| field.controls.iter().any(|control| control.id == id));
    place(page, &Slot::whole(part), own.ok_or(Reason::HoldsNoValue)?, &fields, &[])
}

/// The best control for one part by itself, and its fit.
pub fn best_control<'a>(controls: &[&'a Control], part: &Requirement) -> Option<(&'a Control, f32)> {
    let (fields, slot) = (field::group(controls), Slot::whole((0, part)));
    let mut fits = fit::Index::of(&fields).candidates(&slot);
    fits.arrange_by(|a, b| b.1.total_cmp(&a.1));
    let (own, fit) =
        *fits.first().filter(|best| fits.get(1).is_none_or(|second| best.1 - second.1 >= weights::fit::TIE))?;
    let placed = want::wants(&slot, &fields[own]).ok().and_then(|wants| Some(wants.first()?.0));
    Some((placed.unwrap_or(fields[own].first()), fit.min(1.0)))
}

fn place(
    page: &Snapshot,
    slot: &Slot,
    own: usize,
    fields: &[Field],
    chosen: &[Option<usize>],
) -> Result<Vec<Placement>, Reason> {
    let is_twin = |at: &usize| fields[*at].repeats == Some(own) && !chosen.contains(&Some(*at));
    let mut placements = Vec::new();
    for field in [own].into_iter().chain((own + 1..fields.len().min(own + 5)).filter(is_twin)).map(|at| &fields[at]) {
        let wants = want::wants(slot, field)?.into_iter();
        placements.extend(
            wants.map(|(control, want)| Placement::new(page, control, slot.parts.clone(), want, slot.sensitive)),
        );
    }
    Ok(placements)
}

/// Another field that would serve as well: a free one, or one whose own slot could swap with this.
fn rival(at: usize, own: usize, fits: &[Candidates], chosen: &[Option<usize>], slots: &[Slot]) -> Option<usize> {
    let fit =
        |slot: usize, field: usize| fits[slot].iter().find(|(other, _)| *other == field).map_or(0.0, |(_, fit)| *fit);
    let ties = |(field, score): &&(usize, f32)| {
        *field != own
            && match chosen.iter().position(|other| *other == Some(*field)) {
                None => (score - fit(at, own)).abs() < weights::fit::TIE,
                Some(other) => {
                    let swapped = score + fit(other, own) - fit(at, own) - fit(other, *field);
                    // The same key twice means the first such field, then the second.
                    swapped.abs() < weights::fit::TIE && slots[other].key.words != slots[at].key.words
                }
            }
    };
    fits[at].iter().find(ties).map(|(field, _)| *field)
}

fn prefer(form: FormKey, fits: &mut Candidates, fields: &[Field], only: bool) {
    let is_inside = |field: usize| fields[field].first().form_key() == form;
    // Hosted card fields and portalled widgets lie outside the form that they belong to.
    let is_loose = |field: usize| fields[field].first().form.is_none() || fields[field].first().frame_id != form.0;
    fits.retain(|(field, _)| !only || is_inside(*field) || is_loose(*field));
    fits.iter_mut().filter(|(field, _)| is_inside(*field)).for_each(|(_, fit)| *fit += form::INSIDE);
}

/// The form that takes most of the goal, leaves the fewest fields empty, and is named by the task.
fn best_form(page: &Snapshot, fields: &[Field], fits: &[Candidates], wanted: &Wanted) -> Option<FormKey> {
    if wanted.form.is_some() {
        return wanted.form;
    }
    let mut totals = HashMap::<FormKey, (f32, usize)>::new();
    for fits in fits {
        let mut best = HashMap::<FormKey, f32>::new();
        for (field, fit) in fits {
            let top = best.entry(fields[*field].first().form_key()).or_default();
            *top = top.max(*fit);
        }
        for (form, fit) in best {
            let total = totals.entry(form).or_default();
            *total = (total.0 + FLOOR + fit, total.1 + 1);
        }
    }
    let score = |(form, (total, taken)): (FormKey, (f32, usize))| {
        let asks = |field: &&Field| {
            field.first().form_key() == form && field.shape != Shape::Toggle && field.repeats.is_none()
        };
        let empty = fields.iter().filter(asks).count().saturating_sub(taken).min(5);
        let names_task = |c: &Control| {
            c.form_key() == form && (c.submit || c.is_field()) && {
                let named = fold(if c.submit { &c.label } else { &c.section });
                wanted.tasks.iter().any(|task| has_phrase(&named, task) || has_phrase(task, &named))
            }
        };
        let is_search = fields.iter().filter(asks).all(|field| field.strength(Concept::Search) > 0.0);
        (
            form,
            total - form::EMPTY * empty as f32 - if is_search { form::SEARCH } else { 0.0 }
                + if !wanted.tasks.is_empty() && page.controls.iter().any(names_task) { form::TASK } else { 0.0 },
        )
    };
    let mut scored: Vec<_> = totals.into_iter().map(score).collect();
    scored.arrange_by(|a, b| b.1.total_cmp(&a.1));
    scored
        .first()
        .filter(|best| scored.get(1).is_none_or(|second| best.1 - second.1 > form::TIE))
        .map(|(form, _)| *form)
}
