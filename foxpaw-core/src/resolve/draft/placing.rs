//! Gives each value of a draft its place: the field that it names, or else the one that matching finds.

use super::adoption::adopt;
use crate::page::{Control, Snapshot};
use crate::plan::{Kind, Part, Requirement, Sort, Target, Verb};
use crate::prelude::*;
use crate::resolve::{Draft, Placement, Wanted, matching, named, setting};

/// What a draft is placed on.
pub struct Grounds<'a> {
    pub page: &'a Snapshot,
    /// The controls that it may use.
    pub pool: Vec<&'a Control>,
    pub calendar: Calendar,
    pub allow_hosts: &'a [String],
    /// One form must take every value, because it will be sent.
    pub one_form: bool,
}

impl<'a> Grounds<'a> {
    pub fn fields(&self) -> Vec<&'a Control> {
        self.pool.iter().copied().filter(|own| !own.is_pressable() || own.is_toggle()).collect()
    }
}

impl Draft {
    /// The controls that no part has taken.
    pub fn free<'a>(&self, grounds: &Grounds<'a>) -> Vec<&'a Control> {
        let is_here = |own: &&Placement| own.document == grounds.page.document(own.frame_id);
        let taken: HashSet<&str> = self.placements.iter().filter(is_here).map(|own| own.control_id.as_str()).collect();
        grounds.pool.iter().copied().filter(|control| !taken.contains(control.id.as_str())).collect()
    }

    pub fn place(&mut self, grounds: &Grounds) {
        self.place_named(grounds);
        self.place_by_matching(grounds);
        self.place_labelled(grounds);
        self.place_switched(grounds);
        self.place_chosen(grounds);
        self.place_fieldless(grounds);
        self.finish_placing(grounds);
    }

    /// Blanks take what the values have left of the form that is being filled.
    pub fn finish_placing(&mut self, grounds: &Grounds) {
        let is_due = |at: usize, part: &Requirement| part.verb == Some(Verb::Blank) && self.proof(at).is_none();
        let parts = self.entries.iter().map(|own| &own.part.asked).enumerate();
        let parts = parts.filter(|(at, part)| is_due(*at, part)).collect_vec();
        if !parts.is_empty() {
            let form = self.placements.iter().find_map(|own| own.locate(grounds.page)).map(Control::form_key);
            let mut free = self.free(grounds);
            free.retain(|control| !control.disabled && !control.read_only);
            let matched =
                matching::plan(grounds.page, &free, &Wanted { parts, form, one_form: true, tasks: self.tasks() });
            self.placements.extend(matched.placements);
        }
        let entries = &self.entries;
        let start = |at: usize| at - entries[..=at].iter().rev().take_while(|own| own.part.is_unordered).count();
        let is_loose =
            |at: usize| entries[at].part.is_unordered || entries.get(at + 1).is_some_and(|own| own.part.is_unordered);
        self.placements.arrange_by_key(|own| {
            own.parts.first().map(|at| (start(*at), if is_loose(*at) { own.position } else { 0 }))
        });
    }

    /// The values whose field is given by its kind or its place.
    fn place_named(&mut self, grounds: &Grounds) {
        for at in 0..self.entries.len() {
            let is_free = || self.placements.iter().all(|own| !own.parts.contains(&at));
            let Some(target) = self.entries[at].part.field.as_ref().filter(|_| is_free()) else { continue };
            // The record that a ref's field was in is not looked for again.
            let fields = if target.row.is_some() { Vec::new() } else { grounds.fields() };
            let sorts =
                target.sort.map_or(vec![Some(Sort::TextField), Some(Sort::Dropdown), None], |sort| vec![Some(sort)]);
            let mut found =
                sorts.into_iter().map(|sort| named(grounds.page, &fields, &Target { sort, ..target.clone() }));
            match found.find(|own| !matches!(own, Ok(None))).unwrap_or(Ok(None)) {
                Ok(Some(control)) => self.put(grounds, at, control),
                Ok(None) => {}
                Err(reason) => _ = self.reasons.insert(at, reason),
            }
        }
    }

    /// A label that is the very key names its field, though it be a word that matching passes over, such as "Text".
    fn place_labelled(&mut self, grounds: &Grounds) {
        for at in self.missing().into_iter().filter(|at| !self.reasons.contains_key(at)).collect_vec() {
            let Part { asked, field: None, .. } = &self.entries[at].part else { continue };
            let is_it = |own: &&Control| {
                own.is_field() && !own.disabled && asked.kind != Kind::Setting && fold(&own.label) == asked.key
            };
            let is_beside =
                |own: &Control| !grounds.one_form || self.unsent(grounds.page).iter().all(|other| other.is_beside(own));
            if let Some(control) =
                self.offer(grounds, asked).into_iter().filter(is_it).exactly_one().ok().filter(|own| is_beside(own))
            {
                self.put(grounds, at, control);
            }
        }
    }

    /// `true` for what no field is called may choose the option of that name.
    fn place_switched(&mut self, grounds: &Grounds) {
        for at in self.missing() {
            let Part { asked, field: None, .. } = &self.entries[at].part else { continue };
            if let Some(named) = as_setting(asked).and_then(|own| setting::find(&own, &self.free(grounds))) {
                adopt(self, grounds, vec![Placement::new(grounds.page, named.control, at, named.want)]);
            }
        }
    }

    fn place_by_matching(&mut self, grounds: &Grounds) {
        let (page, mut values) = (grounds.page, Vec::new());
        for at in self.missing().into_iter().filter(|at| self.entries[*at].part.field.is_none()).collect_vec() {
            let part = self.entries[at].part.asked.clone();
            if part.kind != Kind::Setting {
                values.push((at, part));
            } else if let Some(named) = setting::find(&part, &self.free(grounds)) {
                adopt(self, grounds, vec![Placement::new(page, named.control, at, named.want)]);
            }
        }
        if values.is_empty() {
            return;
        }
        let begun = self.form.as_ref().and_then(|form| page.controls.iter().find(|c| page.form_of(c) == *form));
        let has_named = self.entries.iter().any(|entry| entry.part.field.is_some());
        let named = || self.unsent(page).into_iter().find(|own| own.form.is_some() && has_named);
        let (parts, form) = (values.iter().map(|(at, part)| (*at, part)).collect(), begun.or_else(named));
        let wanted =
            Wanted { parts, form: form.map(Control::form_key), one_form: grounds.one_form, tasks: self.tasks() };
        let matched = matching::plan(page, &self.free(grounds), &wanted);
        if matched.torn && grounds.one_form {
            return self.reasons.extend(values.iter().map(|(at, _)| (*at, Reason::TwoForms)));
        }
        self.reasons.retain(|at, _| !values.iter().any(|(value, _)| value == at));
        self.reasons.extend(matched.reasons);
        let (mut placements, free) = (matched.placements, self.free(grounds));
        let taken: HashSet<String> = placements.iter().map(|own| own.control_id.clone()).collect();
        placements.retain(|own| {
            let (Some(control), &[at]) = (own.locate(page), &own.parts[..]) else { return true };
            let is_twin = |other: &&Control| {
                let is_alike = (&other.label, other.guessed) == (&control.label, false) && other.is_beside(control);
                is_alike && other.is_field() && !other.disabled && !other.read_only && !taken.contains(&other.id)
            };
            let Part { asked, is_strict, .. } = &self.entries[at].part;
            let is_tie = *is_strict && fold(&control.label) == asked.key && free.iter().any(is_twin);
            self.reasons.extend(is_tie.then(|| (at, Reason::Alike(control.title().into(), control.title().into()))));
            !is_tie
        });
        adopt(self, grounds, placements);
    }

    fn put(&mut self, grounds: &Grounds, entry: usize, control: &Control) {
        let Some(part) = self.asked(entry) else { return };
        let switch = as_setting(part).filter(|_| control.is_toggle());
        let place = |want| Placement::new(grounds.page, control, entry, want);
        let placed = match switch.or_else(|| (part.kind == Kind::Setting).then(|| part.clone())) {
            Some(own) => Ok(setting::want_of(&own, control).map(place).into_iter().collect()),
            None => matching::plan_on(grounds.page, &self.free(grounds), (entry, part), &control.id),
        };
        match placed {
            Ok(placements) => adopt(self, grounds, placements),
            Err(reason) => _ = self.reasons.insert(entry, reason),
        }
    }

    /// The controls that a chooser may pick from: whatever it says, it presses nothing, dates go to date fields, and
    /// only passwords go to password fields.
    pub fn offer<'a>(&self, grounds: &Grounds<'a>, part: &Requirement) -> Vec<&'a Control> {
        let (key, free) = (Meaning::of(&fold(&part.key)), self.free(grounds));
        let (is_password, has_dates) =
            (key.names(Concept::Password) || key.names(Concept::Pin), free.iter().any(|control| control.is_date()));
        let suits = |control: &&Control| match part.kind {
            _ if control.disabled => false,
            Kind::Setting => control.is_toggle() || control.options.is_some(),
            Kind::Date => control.is_date() || (!has_dates && control.is_field() && !control.secret),
            Kind::Value if control.is_date() || (control.secret && !is_password) => false,
            Kind::Value => control.is_field() || control.is_toggle(),
        };
        free.into_iter().filter(suits).collect()
    }

    /// Places an entry on the control that a chooser picked, if that was on offer.
    pub fn place_on(&mut self, grounds: &Grounds, entry: usize, id: &str) {
        let offered = self.asked(entry).map(|part| self.offer(grounds, part)).unwrap_or_default();
        offered.into_iter().filter(|control| control.id == id).for_each(|control| self.put(grounds, entry, control));
    }
}

/// `true` and `false`, as something to switch.
fn as_setting(part: &Requirement) -> Option<Requirement> {
    let is_on: bool = part.value.as_ref()?.parse().ok()?;
    Some(Requirement { kind: Kind::Setting, value: None, verb: (!is_on).then_some(Verb::Off), ..part.clone() })
}
