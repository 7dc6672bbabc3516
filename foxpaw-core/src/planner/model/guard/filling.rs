//! Whether what goes into a field is a value of a change, in that change's record.

use super::{Claim, IntentGuard, NextAction};
use crate::page::{Control, Role};
use crate::plan::{Mode, Requirement};
use crate::planner::model::Kind;
use crate::planner::model::item::{Given, Input, names};
use crate::policy::is_filter;
use crate::prelude::*;
use crate::resolve::{Placement, Scene, is_anothers, selector};

/// Whether a control only picks the rows, or the action, of a list's own button. That is judged as it is pressed.
pub fn only_selects(scene: Scene, control: &Control) -> bool {
    let page = scene.page;
    let is_box = |row: usize| selector(page, row).is_some_and(|own| own.id == control.id);
    let mut later = page.controls.iter().skip_while(|own| own.id != control.id).skip(1).take(1);
    let is_action = control.options.is_some() && later.any(|own| own.role == Role::Button && own.is_called(RUN_ACTION));
    page.record_of(control).is_some_and(|row| is_box(row) && is_anothers(page, control))
        || (is_action && page.rows().any(|row| selector(page, row).is_some_and(|own| own.is_beside(control))))
}

impl IntentGuard {
    fn spellings(&self, given: &Given, scene: Scene) -> Vec<String> {
        let mut own = Requirement { value: Some(given.value.clone()), ..Requirement::default() };
        own.take_secrets(&scene.terms.secrets);
        let copies = self.copies.iter().filter(|(name, _)| *name == given.from).map(|(_, text)| text.clone());
        if given.from.is_empty() { own.value.into_iter().collect() } else { copies.collect() }
    }

    /// Which of a change's items a field is given, or how that misfits. `None` is a record's name.
    fn item_of(&self, at: usize, scene: Scene, input: &Input) -> Result<Option<usize>, (Option<usize>, Misfit)> {
        let (wish, control, text) = (&self.intent.wishes[at], input.control, input.text());
        let is_it = |own: &Given| self.spellings(own, scene).iter().any(|value| own.is(value, input));
        let equal = wish.values.iter().positions(is_it).collect_vec();
        let named = equal.iter().copied().find(|item| wish.values[*item].is_for(control));
        let shown = if input.placement.sensitive { MASK.into() } else { text.clone() };
        let misfit = Misfit::Value(control.title().into(), shown.clone());
        let Some(item) = named.or(equal.first().copied()) else {
            let state = wish.states.iter().position(|own| own.is(input)).map(|state| wish.values.len() + state);
            let confirms = wish.kind == Kind::Delete && (wish.record.first() == Some(&text) || fold(&text) == "delete");
            let is_unchanged = control.is_typeable() && text == input.placement.was && !text.is_empty();
            // A new record's form may ask which record it is added to.
            let is_parent = wish.kind == Kind::Create && wish.record.iter().any(|name| input.picks(name));
            return if state.is_some() || confirms || is_unchanged || is_parent {
                Ok(state)
            } else {
                Err((None, misfit))
            };
        };
        let given = &wish.values[item];
        let is_anothers = wish.values.iter().any(|other| other.is_for(control));
        let is_loose = (wish.kind != Kind::Change || self.is_repair) && !is_anothers;
        // A choice says by itself what it is for, and an editor may have no label.
        let is_plain =
            !control.is_typeable() || control.label.is_empty() || (control.guessed && control.is_text_area());
        // Words that join a text are for a form's one long text, whatever that is called.
        let texts = scene.page.controls.iter().filter(|own| own.is_text_area() && own.is_beside(control));
        let is_plain = is_plain || (input.part.mode != Mode::Replace && control.is_text_area() && texts.count() < 2);
        let is_secret = input.part.asked.secret;
        let fits = named.is_some() || if is_secret { control.secret } else { is_loose || is_plain };
        match () {
            () if !fits => Err((Some(item), Misfit::Field(control.title().into(), shown))),
            () if given.is_written && given.from.is_empty() => Err((Some(item), misfit)),
            () => Ok(Some(item)),
        }
    }

    /// The items that some placements carry for a change, and each way in which they misfit it.
    pub(super) fn items_of<'a>(
        &self,
        at: usize,
        scene: Scene,
        all: impl Iterator<Item = &'a Placement>,
    ) -> (Vec<usize>, Vec<Misfit>) {
        let (mut items, mut misfits, mut fields) = (Vec::new(), Vec::new(), Vec::<(usize, Vec<usize>)>::new());
        for placement in all {
            let gone = Control { label: placement.label.clone(), tag: "input".into(), ..Control::default() };
            let control = placement.locate(scene.page).or(placement.tucked_away(scene.page)).unwrap_or(&gone);
            let parts = placement.parts.iter().filter_map(|own| scene.draft.entries.get(*own)).map(|own| &own.part);
            for part in parts.filter(|_| !only_selects(scene, control)) {
                let input = Input { control, placement, part, calendar: scene.terms.calendar };
                let (item, misfit) =
                    self.item_of(at, scene, &input).map_or_else(|(item, why)| (item, Some(why)), |item| (item, None));
                // One value goes to one field, unless the form asks for it twice.
                let is_spread = |(own, parts): &(usize, Vec<usize>)| Some(*own) == item && *parts != placement.parts;
                let is_twin =
                    item.and_then(|own| self.intent.wishes[at].values.get(own)).is_some_and(|own| own.is_for(control));
                let again = (fields.iter().any(is_spread) && !is_twin)
                    .then(|| Misfit::Field(control.title().into(), input.text()));
                misfits.extend(misfit.or(again));
                items.extend(item);
                fields.extend(item.map(|own| (own, placement.parts.clone())));
            }
        }
        (items, misfits)
    }

    /// The values of a change that its form holds without having been given them, and the first that it only has room for.
    pub(super) fn beside(&self, at: usize, scene: Scene, button: &Control, items: &mut Vec<usize>) -> Option<Misfit> {
        let (wish, page) = (&self.intent.wishes[at], scene.page);
        let fields = || page.controls.iter().filter(|own| own.is_field() && !own.is_search() && own.goes_with(button));
        let mut lacking = None;
        for (item, given) in wish.values.iter().enumerate().filter(|(item, _)| !items.contains(item)).collect_vec() {
            let is_own = |own: &&Control| given.is_for(own) && !self.typed.contains(&page.key_of(own));
            let is_held =
                fields().filter(is_own).any(|own| !given.value.is_empty() && fold(&own.face()) == fold(&given.value));
            // A wiki's new page gets its name from its address.
            let is_heading =
                wish.kind == Kind::Create && page.headings.iter().take(3).any(|own| names(own, &given.value));
            let is_free = |own: &&Control| scene.draft.placements.iter().all(|it| it.control_id != own.id);
            if is_held || is_heading {
                items.push(item);
            } else if matches!(wish.kind, Kind::Send | Kind::Pay)
                || fields().filter(is_free).any(|own| given.is_for(own) && !own.disabled)
            {
                lacking = lacking.or(Some(Misfit::Lacks(given.sentence())));
            }
        }
        lacking
    }

    pub(super) fn fill(&mut self, action: &NextAction, placement: &Placement) -> Result<(), Misfit> {
        let scene = action.scene;
        let control = placement.locate(scene.page).unwrap_or(&action.act.control);
        let text = placement.parts.iter().filter_map(|at| scene.draft.asked(*at)?.spelled()).join(" ");
        // A form that is sent by GET, and is given only a record's name, looks that record up.
        let is_name = self.intent.wishes.iter().any(|wish| wish.record.contains(&text))
            && control.form.is_some()
            && !control.posts;
        let is_lookup = (is_filter(scene.page, control) || is_name && !action.is_entered && !scene.page.is_scripted())
            && !placement.sensitive;
        let searched = is_lookup.then(|| self.search(&text, control, scene.terms.calendar));
        if (only_selects(scene, control) && !action.is_entered) || matches!(searched, Some(Ok(()))) {
            return Ok(());
        }
        let label = String::from(control.title());
        let found = self.best(Misfit::Button(label.clone()), |at| {
            let (items, mut misfits) = self.items_of(at, scene, [placement].into_iter());
            let is_pending = self.pending.iter().find(|own| own.wish == at).map(|own| own.record.clone());
            let record = self.record_for(at, scene, control).or_else(|misfit| is_pending.ok_or(misfit));
            let record = record.map_err(|misfit| misfits.insert(0, misfit)).unwrap_or_default();
            let is_done = |item: &usize| self.claims_of(at, &record).any(|own| own.items.contains(item));
            misfits.extend(items.iter().any(is_done).then(|| Misfit::Again(label.clone())));
            ((record, items), misfits)
        });
        // A search is for no record, so its text is what misfits.
        let found = found.map_err(|other| searched.and_then(Result::err).unwrap_or(other))?;
        self.typed.push(scene.page.key_of(control));
        if let Some((wish, (record, items))) = found.filter(|_| action.is_entered) {
            self.claims.push(Claim { wish, entry: action.ledger.writes().count(), record, label, items, is_act: true });
        }
        Ok(())
    }
}
