//! Decides which control serves which part of the goal.
//!
//! Controls are grouped into `field`s, parts are cut or joined into `slot`s to suit them, each pair gets a `fit`,
//! and the best `assignment` over the whole form wins.

mod address;
mod assignment;
pub(crate) mod field;
mod fit;
mod polarity;
pub(crate) mod setting;
mod slot;
mod want;

use self::slot::Slot;
pub(crate) use self::{field::*, fit::takes_dates, polarity::is_inverted, want::option_for};
use super::Placement;
use crate::page::{Control, Snapshot};
use crate::plan::Requirement;
use crate::prelude::*;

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
type Placed = Result<Vec<Placement>, Reason>;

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
pub fn plan_on(page: &Snapshot, controls: &[&Control], part: (usize, &Requirement), id: &str) -> Placed {
    let fields = field::group(controls);
    let own = fields.iter().position(|field| field.controls.iter().any(|control| control.id == id));
    place(page, &Slot::whole(part), own.ok_or(Reason::HoldsNoValue)?, &fields, &[])
}

/// The best control for one part by itself, and its fit.
pub fn best_control<'a>(controls: &[&'a Control], part: &Requirement) -> Option<(&'a Control, f32)> {
    let (fields, slot) = (field::group(controls), Slot::whole((0, part)));
    let (own, fit) = winner(fit::Index::of(&fields).candidates(&slot), weights::fit::TIE)?;
    let placed = want::wants(&slot, &fields[own]).ok().and_then(|wants| Some(wants.first()?.0));
    Some((placed.unwrap_or(fields[own].first()), fit.min(1.0)))
}

fn place(page: &Snapshot, slot: &Slot, own: usize, fields: &[Field], chosen: &[Option<usize>]) -> Placed {
    let is_twin = |at: &usize| fields[*at].repeats == Some(own) && !chosen.contains(&Some(*at));
    let mut placements = Vec::new();
    for field in [own].into_iter().chain((own + 1..fields.len().min(own + 5)).filter(is_twin)).map(|at| &fields[at]) {
        for (control, want) in want::wants(slot, field)? {
            let (parts, sensitive) = (slot.parts.clone(), slot.sensitive || control.secret);
            placements.push(Placement { parts, sensitive, ..Placement::new(page, control, 0, want) });
        }
    }
    Ok(placements)
}

/// Another field that would serve as well: a free one, or one whose own slot could swap with this.
fn rival(at: usize, own: usize, fits: &[Candidates], chosen: &[Option<usize>], slots: &[Slot]) -> Option<usize> {
    let fit =
        |slot: usize, field: usize| fits[slot].iter().find(|(other, _)| *other == field).map_or(0.0, |(_, fit)| *fit);
    let ties = |field: usize, score: f32| match chosen.iter().position(|other| *other == Some(field)) {
        None => (score - fit(at, own)).abs() < weights::fit::TIE,
        // The same key twice means the first such field, then the second.
        Some(other) if slots[other].key.words == slots[at].key.words => false,
        Some(other) => (score + fit(other, own) - fit(at, own) - fit(other, field)).abs() < weights::fit::TIE,
    };
    fits[at].iter().find(|(field, score)| *field != own && ties(*field, *score)).map(|(field, _)| *field)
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
        let own = fields.iter().filter(|field| field.first().form_key() == form);
        let mut asking = own.filter(|field| field.shape != Shape::Toggle && field.repeats.is_none());
        let empty = asking.clone().count().saturating_sub(taken).min(5);
        let is_task = |text: String| wanted.tasks.iter().any(|task| has_phrase(&text, task) || has_phrase(task, &text));
        let mut named = page.controls.iter().filter(|c| c.form_key() == form && (c.submit || c.is_field()));
        let names_task =
            !wanted.tasks.is_empty() && named.any(|c| is_task(fold(if c.submit { &c.label } else { &c.section })));
        let is_search = asking.all(|field| field.strength(Concept::Search) > 0.0);
        let off = form::EMPTY * empty as f32 + form::SEARCH * f32::from(is_search);
        (form, total - off + form::TASK * f32::from(names_task))
    };
    winner(totals.into_iter().map(score).collect(), form::TIE).map(|(form, _)| form)
}
