//! Gives each part of the goal its place on the page, by rule or through the caller's chooser.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use hashbrown::HashSet;

use crate::concept::{Concept, Meaning};
use crate::effect::{Halt, World};
use crate::matching::{self, Wanted, setting};
use crate::order::Arrange;
use crate::placement::{Placement, Want};
use crate::site::is_allowed;
use crate::state::{control_key, form_key};
use crate::text::{fold, hash};
use crate::{Chooser, Control, Effect, FLOOR, Kind, Reply, Requirement, RunState, Snapshot, Verb, allowed_by, site_of};

impl RunState {
    /// The controls that no part has taken.
    pub(super) fn free<'a>(&self, page: &'a Snapshot) -> Vec<&'a Control> {
        let is_here = |placement: &&Placement| placement.document == page.document(placement.frame_id);
        let taken: HashSet<&str> =
            self.placements.iter().filter(is_here).map(|placement| placement.control_id.as_str()).collect();
        page.controls.iter().filter(|control| !taken.contains(control.id.as_str())).collect()
    }

    /// The parts to place now. What follows "open the message" belongs to the page that this opens.
    pub(super) fn due_parts(&self) -> Vec<usize> {
        let is_done =
            |at: usize| self.placements_of(at).any(|placement| placement.want == Want::Press && placement.tries > 0);
        let leads_on =
            |at: &usize| matches!(self.requirements[*at].verb, Some(Verb::Open | Verb::Add(_))) && !is_done(*at);
        let barrier = (0..self.requirements.len()).find(leads_on).unwrap_or(usize::MAX);
        self.unplaced().into_iter().filter(|at| *at <= barrier).collect()
    }

    pub(crate) async fn place(&mut self, page: &Snapshot, world: &World) -> Result<(), Halt> {
        match self.chooser {
            Chooser::Rules => self.place_by_rule(page),
            Chooser::Caller => self.place_by_caller(page, world).await?,
        }
        self.place_blanks(page);
        self.placements.arrange_by_key(|placement| placement.parts.first().copied());
        Ok(())
    }

    /// Blanks take what the values have left of the forms that are being filled.
    fn place_blanks(&mut self, page: &Snapshot) {
        let is_due = |(at, part): &(usize, &Requirement)| {
            part.verb == Some(Verb::Blank) && self.placements_of(*at).next().is_none()
        };
        let parts: Vec<_> = self.requirements.iter().enumerate().filter(is_due).collect();
        if parts.is_empty() {
            return;
        }
        let form = self.placements.iter().find_map(|placement| placement.locate(page)).map(Control::form_key);
        let mut free = self.free(page);
        free.retain(|control| !control.disabled && !control.read_only);
        let plan = matching::plan(page, &free, &Wanted { parts, form, one_form: true, tasks: self.tasks() });
        self.placements.extend(plan.placements);
    }

    pub(crate) fn place_by_rule(&mut self, page: &Snapshot) {
        let (due, mut values) = (self.due_parts(), Vec::new());
        for at in due.iter().copied() {
            let part = self.requirements[at].clone();
            if part.kind != Kind::Setting {
                values.push((at, part));
            } else if matches!(part.verb, Some(Verb::Add(_))) {
                self.place_item(page, at);
            } else if let Some(named) = setting::find(&part, &self.free(page)) {
                self.adopt(page, vec![Placement::new(page, named.control, vec![at], named.want, false)]);
            } else {
                values.extend(setting::as_value(&part, &self.free(page)).map(|part| (at, part)));
            }
        }
        if values.is_empty() {
            return;
        }
        let wanted = Wanted {
            parts: values.iter().map(|(at, part)| (*at, part)).collect(),
            form: self
                .form
                .as_ref()
                .and_then(|form| page.controls.iter().find(|c| form_key(page, c) == *form))
                .map(Control::form_key),
            one_form: self.submit,
            tasks: self.tasks(),
        };
        let plan = matching::plan(page, &self.free(page), &wanted);
        if plan.torn && self.submit {
            self.reasons.extend(values.iter().map(|(at, _)| (*at, "two forms on the page fit the goal alike".into())));
            return;
        }
        self.reasons.retain(|at, _| !values.iter().any(|(value, _)| value == at));
        self.reasons.extend(plan.reasons);
        self.adopt(page, plan.placements);
    }

    /// The folded words by which the goal names its task or its button.
    pub(super) fn tasks(&self) -> Vec<String> {
        self.requirements
            .iter()
            .filter(|part| matches!(part.verb, Some(Verb::Task | Verb::Press)))
            .map(|part| fold(&part.key))
            .collect()
    }

    /// Takes placements on, but for those that safety forbids.
    pub(super) fn adopt(&mut self, page: &Snapshot, mut placements: Vec<Placement>) {
        let mut barred = Vec::new();
        for placement in &placements {
            let url = page.frame_url(placement.frame_id);
            let is_foreign = || {
                site_of(url).is_some_and(|site| Some(site) != site_of(&page.url)) && !is_allowed(url, &self.allow_hosts)
            };
            let why = if placement.sensitive && is_foreign() {
                format!(
                    "\"{}\" is in a frame of {}, which allowHosts does not name",
                    placement.label,
                    site_of(url).unwrap_or_default()
                )
            } else if placement.want == Want::Press && !allowed_by(&placement.label, &self.goal) {
                format!("this presses \"{}\", which the goal does not ask for", placement.label)
            } else {
                continue;
            };
            barred.extend(placement.parts.iter().map(|part| (*part, why.clone())));
        }
        placements.retain(|placement| !barred.iter().any(|(part, _)| placement.parts.contains(part)));
        self.reasons.extend(barred);
        self.placements.append(&mut placements);
    }

    async fn place_by_caller(&mut self, page: &Snapshot, world: &World) -> Result<(), Halt> {
        let shape = hash(&page.controls.iter().map(|control| control_key(page, control)).collect::<String>());
        if self.asked.0 != shape {
            self.asked = (shape, Vec::new());
        }
        for at in self.due_parts() {
            if self.asked.1.contains(&at) {
                continue;
            }
            self.asked.1.push(at);
            let (part, free) = (self.requirements[at].clone(), self.free(page));
            let offered = self.offer(page, &part, &free);
            let controls = offered.iter().map(|control| (*control).clone()).collect();
            let choice = match world.ask(Effect::Choose { requirement: part.clone(), controls }).await {
                Reply::Choice(choice) => choice.filter(|choice| choice.score >= FLOOR),
                other => return Err(other.into()),
            };
            let Some(control) =
                choice.and_then(|choice| offered.into_iter().find(|control| control.id == choice.control_id))
            else {
                continue;
            };
            let placed = match part.kind {
                Kind::Setting => Ok(setting::want_of(&part, control)
                    .map(|want| Placement::new(page, control, vec![at], want, false))
                    .into_iter()
                    .collect()),
                _ => matching::plan_on(page, &free, (at, &part), &control.id),
            };
            match placed {
                Ok(placements) => self.adopt(page, placements),
                Err(reason) => _ = self.reasons.insert(at, reason),
            }
        }
        Ok(())
    }

    /// The controls that a chooser may pick from: whatever it says, dates go to date fields and only passwords to
    /// password fields.
    fn offer<'a>(&self, page: &Snapshot, part: &Requirement, free: &[&'a Control]) -> Vec<&'a Control> {
        let key = Meaning::of(&fold(&part.key));
        let (is_password, has_dates) =
            (key.names(Concept::Password) || key.names(Concept::Pin), free.iter().any(|control| control.is_date()));
        let suits = |control: &&Control| match part.kind {
            _ if control.disabled || self.refused.contains(&control_key(page, control)) => false,
            Kind::Setting => !control.is_field() || control.options.is_some(),
            Kind::Date => control.is_date() || (!has_dates && control.is_field() && !control.secret),
            Kind::Value => {
                (control.is_field() || control.is_toggle()) && !control.is_date() && (is_password || !control.secret)
            }
        };
        free.iter().copied().filter(suits).collect()
    }
}
