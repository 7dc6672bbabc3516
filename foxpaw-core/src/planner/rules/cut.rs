//! Cuts a clause over the page's own labels and options: "with SKU LMP-204, category Lighting" is two values where
//! the form has those fields. The best cut that accounts for every word wins. With none, nothing is taken.

mod keys;
mod segment;

use self::keys::Keys;
use self::segment::{Phrase, Segment};
use super::chore::MOST_WORDS;
use super::clause::words_of;
use crate::page::Control;
use crate::plan::Part;
use crate::prelude::*;
use crate::resolve::{Field, field};

const MOST_FORMS: usize = 12;

/// A part of a clause, and its control.
#[derive(Clone)]
pub struct Piece<'a> {
    pub part: Part,
    pub control: &'a Control,
    /// Another field that fits as well.
    pub rival: Option<Reason>,
}

/// What is known of a clause's words besides the page's labels.
#[derive(Default)]
pub struct Setting<'a> {
    pub calendar: Calendar,
    /// The words for the kind of record that the form is for.
    pub nouns: &'a [String],
    /// The page's own words for what it is about.
    pub topic: &'a [String],
    /// The record is new, so a name may follow its noun.
    pub creates: bool,
    /// The page has more forms than the one in hand, so a field that is alone in that is not the obvious one.
    pub has_other_forms: bool,
}

type Cut<'a> = Option<(f32, Vec<Piece<'a>>)>;

fn cut<'a>(text: &str, fields: &[Field<'a>], setting: &Setting) -> Cut<'a> {
    let words = words_of(text);
    (words.len() <= MOST_WORDS).then_some(())?;
    let phrase = Phrase::new(text, &words, Keys::of(fields, setting), setting);
    // The best way to read the words from each place on.
    let mut best: Vec<Cut> = vec![None; words.len()];
    best.push(Some((0.0, Vec::new())));
    for start in (0..words.len()).rev() {
        for Segment { end, score, piece } in phrase.segments(start) {
            let Some((later, pieces)) = &best[end] else { continue };
            let is_taken = |piece: &Piece| pieces.iter().any(|other| other.control.id == piece.control.id);
            let is_better = best[start].as_ref().is_none_or(|(top, _)| score + later > *top);
            if is_better && !piece.as_ref().is_some_and(is_taken) {
                best[start] = Some((score + later, piece.into_iter().chain(pieces.iter().cloned()).collect()));
            }
        }
    }
    best.swap_remove(0)
}

/// The cut of each clause over the form that takes most of them. Fields outside any form go with each.
pub fn best<'a>(texts: &[&str], controls: &[&'a Control], setting: &Setting) -> Vec<Option<Vec<Piece<'a>>>> {
    let (fields, mut seen) = (controls.iter().filter(|own| own.form.is_some() && !own.is_pressable()), HashSet::new());
    let forms = fields.map(|own| Some(own.form_key())).filter(|own| seen.insert(*own)).take(MOST_FORMS).collect_vec();
    let mut top: Option<(f32, Vec<Option<Vec<Piece>>>)> = None;
    for form in forms.iter().copied().chain(forms.is_empty().then_some(None)) {
        let own: Vec<&Control> =
            controls.iter().copied().filter(|c| c.form.is_none() || Some(c.form_key()) == form).collect();
        let fields = field::group(&own);
        let setting = &Setting { has_other_forms: forms.len() > 1, ..*setting };
        let cuts: Vec<Cut> = texts.iter().map(|text| cut(text, &fields, setting)).collect();
        let total: f32 = cuts.iter().flatten().map(|(score, _)| reading::CLAUSE + score).sum();
        let cuts: Vec<_> = cuts.into_iter().map(|cut| cut.map(|(_, pieces)| pieces)).collect();
        match &mut top {
            Some((most, kept)) if (total - *most).abs() < reading::TIE => {
                let pairs = kept.iter_mut().flatten().flatten().zip(cuts.iter().flatten().flatten());
                let apart = pairs.filter(|(a, b)| a.control.id != b.control.id);
                apart.for_each(|(own, _)| own.rival = Some(Reason::TwoForms));
            }
            Some((most, _)) if total < *most => {}
            _ => top = Some((total, cuts)),
        }
    }
    top.map(|(_, cuts)| cuts).unwrap_or_default()
}
