//! "Put two blue mugs in the cart": the item's button, its variant and its quantity.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use super::decide::{ActEffect, Next};
use crate::concept::Meaning;
use crate::matching::{self, Wanted, setting};
use crate::placement::{Placement, Want};
use crate::text::{fold, has_phrase};
use crate::vocabulary::goals::CART;
use crate::{Control, Kind, Requirement, Role, RunState, Snapshot, Verb};

/// Without a quantity field, the button is pressed once per item.
const MOST_PRESSES: u32 = 10;

fn words_in(text: &str) -> Vec<String> {
    Meaning::of(&fold(text)).words
}

fn adds_to_cart(control: &Control) -> bool {
    let label = fold(&control.label);
    control.role == Role::Button
        && !control.disabled
        && (label == "add" || (has_phrase(&label, "add") && CART.occur_in(&label)))
}

impl RunState {
    pub(super) fn place_item(&mut self, page: &Snapshot, at: usize) {
        let (part, free) = (&self.requirements[at], self.free(page));
        let (Some(Verb::Add(quantity)), item) = (part.verb, words_in(&part.key)) else { return };
        let buttons: Vec<&Control> = page.controls.iter().filter(|control| adds_to_cart(control)).collect();
        let plan = |button: &&Control| {
            let beside: Vec<&Control> = free
                .iter()
                .copied()
                .filter(|c| {
                    !c.is_pressable()
                        && (buttons.len() == 1 || (c.form_key() == button.form_key() && c.row == button.row))
                })
                .collect();
            let own = if buttons.len() == 1 { page.headings.join(" ") } else { String::new() };
            let named = words_in(&format!("{} {} {own} {}", button.label, button.section, button.context));
            named.contains(item.last()?).then_some(())?;
            let mut placements = Vec::new();
            for word in &item {
                let variant = setting::find(&Requirement { key: word.clone(), ..Default::default() }, &beside);
                match variant.filter(|_| Some(word) != item.last()) {
                    Some(variant) => {
                        placements.push(Placement::new(page, variant.control, vec![at], variant.want, false))
                    }
                    None => named.contains(word).then_some(())?,
                }
            }
            let count = Requirement {
                key: "quantity".into(),
                kind: Kind::Value,
                value: Some(quantity.to_string()),
                ..Default::default()
            };
            let counted = matching::plan(
                page,
                &beside,
                &Wanted { parts: vec![(at, &count)], form: None, one_form: false, tasks: Vec::new() },
            );
            let presses = if counted.placements.is_empty() { quantity } else { 1 };
            ((1..=MOST_PRESSES).contains(&presses) && counted.reasons.is_empty()).then_some(())?;
            placements.extend(counted.placements);
            placements.extend((0..presses).map(|_| Placement::new(page, button, vec![at], Want::Press, false)));
            Some(placements)
        };
        let mut plans: Vec<_> = buttons.iter().filter_map(plan).collect();
        match plans.pop() {
            Some(_) if !plans.is_empty() => {
                _ = self.reasons.insert(at, format!("{} items on the page fit alike", plans.len() + 1))
            }
            Some(placements) => self.adopt(page, placements),
            None => {}
        }
    }

    /// Follows the link that names an item most fully.
    pub(super) fn towards_item(&self, page: &Snapshot, at: usize) -> Option<Next> {
        let item =
            matches!(self.requirements[at].verb, Some(Verb::Add(_))).then(|| words_in(&self.requirements[at].key))?;
        let rank = |link: &Control| {
            let named = words_in(&link.label);
            named
                .contains(item.last()?)
                .then(|| (item.iter().filter(|word| named.contains(word)).count(), usize::MAX - named.len()))
        };
        let links = self.ways(page).into_iter().filter(|way| way.role == Role::Link);
        let (_, link) = links.filter_map(|link| Some((rank(link)?, link))).max_by_key(|(rank, _)| *rank)?;
        Some(self.click(page, link, Some(at), ActEffect::Done).into())
    }
}
