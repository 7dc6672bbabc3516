//! Whether a press that may write is a change that was asked for: by its words, its record, its values and its count.

use super::filling::only_selects;
use super::{Claim, IntentGuard, NextAction};
use crate::page::{Control, Op};
use crate::planner::model::item::names;
use crate::planner::model::{Kind, Wish};
use crate::policy::is_filter;
use crate::prelude::*;
use crate::resolve::{Placement, goes_on, selection};

/// The values that have been filled in for a record, and have not gone.
fn filled<'a>(action: &'a NextAction) -> impl Iterator<Item = &'a Placement> + Clone {
    let page = action.scene.page;
    let is_aside = move |own: &Control| {
        only_selects(action.scene, own) || (is_filter(page, own) && !own.is_beside(&action.act.control))
    };
    action.scene.draft.placements.iter().filter(move |own| !own.sealed && !own.locate(page).is_some_and(is_aside))
}

/// Whether a press is to deliver values that are no search's.
pub fn sends(action: &NextAction) -> bool {
    let is_value = |own: &Placement| own.locate(action.scene.page).is_some_and(|it| !is_filter(action.scene.page, it));
    action.act.control.submit && filled(action).any(is_value)
}

/// How a button's label stands to a change.
#[derive(PartialEq)]
enum Says {
    /// It has the change's own verb.
    It,
    /// It only stores, agrees or goes on.
    Nothing,
    /// It only brings a form or a menu up.
    Opens,
    Other,
}

fn says(label: &str, wish: &Wish) -> Says {
    let (folded, all) = (fold(label), content(label));
    let own = content(&wish.words.iter().chain(wish.states.iter().flat_map(|own| &own.on)).join(" "));
    let by_kind = |word: &str| match wish.kind {
        Kind::Delete => REMOVAL.has(word) || risky(word) == Some("delete data"),
        Kind::Pay => risky(word) == Some("spend money"),
        Kind::Create => STARTS.has(word) || PUBLISHING.has(word),
        Kind::Send => SEND_OFF.has(word),
        _ => false,
    };
    let is_own = |word: &String| by_kind(word) || has_kin(&own, word);
    let is_act = |word: &&String| [ACTION, ACTS, LABEL_MORE].iter().any(|verbs| verbs.has(word)) && !NEUTRAL.has(word);
    let is_record = |word: &String| wish.record.iter().any(|name| content(name).contains(word));
    let is_risked = match risky(label) {
        Some("delete data") => {
            wish.kind == Kind::Delete
                || wish.values.iter().any(|own| own.how == crate::planner::model::item::How::Remove)
        }
        Some("spend money") => wish.kind == Kind::Pay,
        Some(_) => wish.words.iter().any(|word| names(label, word)),
        None => true,
    };
    match () {
        () if !is_risked
            || !all.iter().filter(is_act).all(|word| is_own(word) || is_record(word) || risky(word).is_some()) =>
        {
            Says::Other
        }
        () if all.iter().any(|word| is_own(word) && !NEUTRAL.has(word)) || risky(label).is_some() => Says::It,
        () if [OPENS_FORM, STARTS, MENU].iter().any(|words| words.opens(&folded)) => Says::Opens,
        () if all.is_empty() || [NEUTRAL, AGREE].iter().any(|words| words.opens(&folded)) || goes_on(label) => {
            Says::Nothing
        }
        () => Says::Other,
    }
}

impl IntentGuard {
    /// What a press would claim of a change for the record of `control`, and each way in which it misfits.
    fn claim(&self, at: usize, action: &NextAction, label: &str, control: &Control) -> (Claim, Vec<Misfit>) {
        let (wish, scene, button) = (&self.intent.wishes[at], action.scene, &action.act.control);
        let (says, pending) = (says(label, wish), self.pending.iter().find(|own| own.wish == at));
        let (mut items, mut misfits) = self.items_of(at, scene, filled(action));
        let has_values = filled(action).next().is_some();
        // A row that is clicked as a whole opens its record, and a tick on a button saves.
        let is_row =
            button.region.and_then(|own| scene.page.regions.get(own)).is_some_and(|own| own.node == button.node);
        let says = match says {
            Says::Other if is_row && !has_values && action.act.request.op == Op::Click => Says::Opens,
            Says::Other if button.is_saving_icon() => Says::Nothing,
            _ => says,
        };
        let is_listed = scene.page.record_of(control).is_some_and(|_| crate::resolve::is_anothers(scene.page, control));
        let pending = pending.filter(|_| !is_listed);
        let record = pending.map_or_else(|| self.record_for(at, scene, control), |own| Ok(own.record.clone()));
        let record = record.map_err(|misfit| misfits.insert(0, misfit)).unwrap_or_default();
        let is_drag = action.act.request.op == Op::Drag;
        let named = if is_drag { &self.lane } else { label };
        items.extend(
            wish.states.iter().positions(|own| own.is_pressed_by(named)).map(|state| wish.values.len() + state),
        );
        // A menu's item, a lane, or the row of a value that is to be taken out, stands for that value.
        let row =
            scene.page.row_of(control).filter(|_| is_listed && risky(label).is_some()).map(|own| own.cells.join(" "));
        items.extend(
            wish.values
                .iter()
                .positions(|own| !has_values && !own.is_written && names(row.as_deref().unwrap_or(named), &own.value)),
        );
        let is_named = says == Says::It || (!has_values && !items.is_empty() && risky(label).is_none());
        let earlier = self.claims_of(at, &record);
        let is_new = |item: &usize| earlier.clone().all(|own| !own.items.contains(item));
        let has_news = items.iter().any(is_new);
        items.extend(pending.iter().flat_map(|own| own.items.clone()));
        let sends_form =
            has_values || (button.submit && scene.page.form(button).any(|own| own.is_typeable() && !own.is_search()));
        let is_first = earlier.clone().all(|own| !own.is_act);
        let is_final = sends_form && !goes_on(label) && is_first && !is_listed;
        let lacking = is_final.then(|| self.beside(at, scene, button, &mut items)).flatten();
        misfits.extend(lacking.filter(|_| wish.kind != Kind::Change || items.is_empty()));
        let is_bare = wish.values.is_empty() && wish.states.is_empty();
        let is_act = if is_bare { is_named } else { !items.is_empty() } || pending.is_some_and(|own| own.is_act);
        let is_worded = match says {
            _ if is_drag => is_act,
            Says::Other => is_named || (self.is_repair && has_values && risky(label).is_none()),
            Says::Nothing => is_act || pending.is_some(),
            Says::It | Says::Opens => true,
        };
        misfits.extend((!is_worded).then(|| Misfit::Button(label.into())));
        let count = wish.values.len() + wish.states.len();
        let is_done = !is_first && (0..count).all(|item| !is_new(&item));
        let is_repeat = !has_news && pending.is_none() && earlier.clone().any(|own| own.label == label);
        let records = self
            .claims
            .iter()
            .filter(|own| own.wish == at && own.is_act && own.record != record)
            .map(|own| &own.record);
        let is_past = wish.every && wish.most > 0 && records.dedup().count() >= wish.most;
        misfits.extend((is_done || is_repeat || is_past).then(|| Misfit::Again(label.into())));
        (
            Claim {
                wish: at,
                entry: action.ledger.writes().count(),
                record: record.clone(),
                label: label.into(),
                items,
                is_act,
            },
            misfits,
        )
    }

    pub(super) fn press(&mut self, action: &NextAction) -> Result<(), Misfit> {
        let (page, control) = (action.scene.page, &action.act.control);
        let pressed = page.pressed_by(control, action.act.request.op).filter(|own| own.is_pressable());
        let ticked = selection(page, control)
            .filter(|own| own.boxes.iter().filter_map(|id| page.control(id)).all(|it| only_selects(action.scene, it)));
        let label = ticked
            .as_ref()
            .map(|own| own.action.clone())
            .or(pressed.map(|own| own.title().into()))
            .unwrap_or("Enter".into());
        if let Some(own) = ticked.as_ref().filter(|own| own.or_more || own.count > own.boxes.len()) {
            let misfit = Misfit::Record(format!("{} {}", own.count, own.noun));
            self.allowed.contains(&misfit).then_some(()).ok_or(misfit)?;
        }
        let boxes = ticked.iter().flat_map(|own| &own.boxes).filter_map(|id| page.control(id));
        let is_answer = control.dialog && !self.pending.is_empty();
        let places = if ticked.is_some() && !is_answer { boxes.collect() } else { vec![control] };
        let mut claims = Vec::new();
        for place in places {
            claims.extend(
                self.best(Misfit::Button(label.clone()), |at| self.claim(at, action, &label, place))?
                    .map(|(_, own)| own),
            );
        }
        // The answer to a question about several rows is for them all.
        let is_waiting = |own: &Claim| claims.iter().all(|it| (it.wish, &it.record) != (own.wish, &own.record));
        let carries_on =
            claims.iter().any(|own| self.pending.iter().any(|it| it.wish == own.wish)) && ticked.is_none() != is_answer;
        let (entry, rest) = (action.ledger.writes().count(), core::mem::take(&mut self.pending));
        let rest = rest
            .into_iter()
            .filter(|own| carries_on && is_waiting(own))
            .map(|own| Claim { entry, label: label.clone(), ..own })
            .collect_vec();
        self.claims.extend(claims.into_iter().chain(rest));
        Ok(())
    }
}
