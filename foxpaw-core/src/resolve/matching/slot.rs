//! Slots: the goal's values, cut or joined to suit the fields that the page has.

use super::address;
use super::field::Field;
use crate::plan::{Requirement, Verb};
use crate::prelude::*;
use crate::words::Concept::*;

/// One value for one field.
#[derive(Clone)]
pub struct Slot {
    /// The parts of the goal that it serves.
    pub parts: Vec<usize>,
    pub key: Meaning,
    /// The key, folded.
    pub folded: String,
    pub value: String,
    pub date: Option<Date>,
    pub sensitive: bool,
    /// The field must be emptied.
    pub blank: bool,
}

impl Slot {
    pub fn whole((index, part): (usize, &Requirement)) -> Self {
        let value =
            part.value.as_ref().or(part.written.as_ref()).cloned().or(part.date.map(String::from)).unwrap_or_default();
        let folded = fold(&part.key);
        let mut key = Meaning::of(&folded);
        for concept in &mut key.concepts {
            *concept = match *concept {
                GivenOrName | FamilyOrName => Name,
                Origin if part.date.is_some() => Start,
                Destination if part.date.is_some() => End,
                other => other,
            };
        }
        // In "contact with ida@example.org", the value says what the key does not.
        if key.concepts.is_empty() && key.rest.iter().all(|word| is_mild(word)) && part.date.is_none() {
            key.concepts.extend(is_email(&value).then_some(Email).or(is_phone(&value).then_some(Phone)));
        }
        let (sensitive, blank) = (part.is_sensitive(), part.verb == Some(Verb::Blank));
        Self { parts: vec![index], key, folded, value, date: part.date, sensitive, blank }
    }

    pub fn concept(&self) -> Option<Concept> {
        self.key.concepts.last().copied()
    }

    fn piece(&self, concept: Concept, value: &str) -> Self {
        let (concepts, words) = (vec![concept], vec![format!("{concept:?}")]);
        let key = Meaning { concepts, generic: false, words, rest: self.key.rest.clone() };
        Self { key, value: value.into(), date: None, ..self.clone() }
    }

    fn pieces(&self, has: &impl Fn(Concept) -> bool) -> Option<Vec<Self>> {
        let pieces: Vec<(Concept, String)> = match self.concept()? {
            Name if self.blank && !has(Name) && has(Given) && has(Family) => {
                return Some([Given, Family].map(|concept| self.piece(concept, "")).into());
            }
            Name if !has(Name) && has(Given) && has(Family) => {
                let names: Vec<&str> = self.value.split_whitespace().collect();
                let particle = (1..names.len()).find(|at| PARTICLE.has(names[*at]));
                let family = particle.or(names.len().checked_sub(1)).filter(|at| *at > 0)?;
                let given = if has(Middle) { 1 } else { family };
                let pieces = [(Given, 0..given), (Middle, given..family), (Family, family..names.len())];
                pieces.map(|(concept, span)| (concept, names[span].join(" "))).into()
            }
            Expiry if !has(Expiry) && has(ExpiryMonth) => {
                let (a, b) =
                    self.value.split_once(['/', '-', ' ', '.']).map(|(a, b)| (a.trim(), b.trim_matches([' ', '/'])))?;
                let (month, year) = if a.len() == 4 && is_number(a) { (b, a) } else { (a, b) };
                vec![(ExpiryMonth, month.into()), (ExpiryYear, year.into())]
            }
            Street => address::pieces(&self.value, has),
            _ => return None,
        };
        let pieces = pieces.iter().filter(|own| !own.1.is_empty()).map(|own| self.piece(own.0, &own.1)).collect_vec();
        (pieces.len() > 1).then_some(pieces)
    }
}

/// Each whole, its parts in order, and what goes between them.
const JOINS: [(Concept, &[Concept], &str); 3] = [
    (Name, &[Given, Middle, Family], " "),
    (Expiry, &[ExpiryMonth, ExpiryYear], "/"),
    (Street, &[Street, Street2, City, State, PostalCode, Country], ", "),
];

pub fn cut(parts: &[(usize, &Requirement)], fields: &[Field]) -> Vec<Slot> {
    let present: HashSet<Concept> = fields.iter().filter_map(Field::concept).collect();
    let mut slots: Vec<Slot> = parts.iter().map(|part| Slot::whole(*part)).collect();
    let given: Vec<Concept> = slots.iter().filter_map(Slot::concept).collect();
    let is_free = |own: Concept| matches!(own, Name | Expiry | Street) || !given.contains(&own);
    let is_open = |own: Concept| present.contains(&own) && is_free(own);
    slots = slots.into_iter().flat_map(|slot| slot.pieces(&is_open).unwrap_or_else(|| vec![slot])).collect();
    for (whole, members, between) in JOINS {
        // An address is joined only for a box that is made for several lines.
        let takes_all =
            |field: &Field| field.concept() == Some(whole) && (whole != Street || field.first().tag == "textarea");
        let homeless = |concept: &&Concept| **concept == whole || !present.contains(*concept);
        let place = |concept: &Concept| slots.iter().position(|slot| slot.concept() == Some(*concept));
        let found = members.iter().filter(homeless).filter_map(place).collect_vec();
        if found.len() > 1 && (whole == Street || !given.contains(&whole)) && fields.iter().any(takes_all) {
            let mut joined = slots[found[0]].piece(whole, &found.iter().map(|at| &slots[*at].value).join(between));
            joined.parts = found.iter().flat_map(|at| slots[*at].parts.clone()).collect();
            let others = slots.into_iter().enumerate().filter(|(at, _)| !found.contains(at));
            slots = others.map(|(_, slot)| slot).chain([joined]).collect();
        }
    }
    // Equal fits are settled by position, which must not depend on the goal's order.
    slots.arrange_by(|a, b| a.folded.cmp(&b.folded));
    slots
}
