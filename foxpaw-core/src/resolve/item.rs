//! "Put two blue mugs in the cart": the item's button, its variant and its quantity.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use super::matching::{self, Wanted, setting};
use super::placement::Placement;
use super::record::MOST_CANDIDATES;
use crate::page::control::{Control, Role};
use crate::page::snapshot::Snapshot;
use crate::plan::part::Requirement;
use crate::words::concept::Meaning;
use crate::words::reason::Reason;
use crate::words::text::{fold, has_phrase};
use crate::words::vocabulary::goals::CART;

/// Without a quantity field, the button is pressed once per item.
const MOST_PRESSES: u32 = 10;

pub struct Item<'a> {
    pub button: &'a Control,
    pub presses: u32,
    /// Its variant and quantity, as serving part 0.
    pub placements: Vec<Placement>,
}

fn words_in(text: &str) -> Vec<String> {
    Meaning::of(&fold(text)).words
}

fn adds_to_cart(control: &Control) -> bool {
    let label = fold(&control.label);
    control.role == Role::Button
        && !control.disabled
        && (label == "add" || (has_phrase(&label, "add") && CART.occur_in(&label)))
}

pub fn find<'a>(page: &'a Snapshot, name: &str, quantity: u32) -> Result<Option<Item<'a>>, Reason> {
    let item = words_in(name);
    let buttons: Vec<&Control> = page.controls.iter().filter(|control| adds_to_cart(control)).collect();
    let plan = |button: &&'a Control| {
        let is_beside = |c: &&Control| buttons.len() == 1 || (c.form_key() == button.form_key() && c.row == button.row);
        let beside: Vec<&Control> = page.controls.iter().filter(|c| !c.is_pressable()).filter(is_beside).collect();
        let own = if buttons.len() == 1 { page.headings.join(" ") } else { String::new() };
        let named = words_in(&format!("{} {} {own} {}", button.label, button.section, button.context));
        named.contains(item.last()?).then_some(())?;
        let mut placements = Vec::new();
        for word in &item {
            let variant = setting::find(&Requirement { key: word.clone(), ..Default::default() }, &beside);
            match variant.filter(|_| Some(word) != item.last()) {
                Some(variant) => placements.push(Placement::new(page, variant.control, vec![0], variant.want, false)),
                None => named.contains(word).then_some(())?,
            }
        }
        let count = Requirement::given("quantity", quantity.to_string());
        let wanted = Wanted { parts: vec![(0, &count)], form: None, one_form: false, tasks: Vec::new() };
        let counted = matching::plan(page, &beside, &wanted);
        let presses = if counted.placements.is_empty() { quantity } else { 1 };
        ((1..=MOST_PRESSES).contains(&presses) && counted.reasons.is_empty()).then_some(())?;
        placements.extend(counted.placements);
        Some(Item { button, presses, placements })
    };
    let mut items: Vec<Item> = buttons.iter().filter_map(plan).collect();
    if items.len() > 1 {
        let names = items.iter().take(MOST_CANDIDATES).map(|item| item.button.near.clone());
        return Err(Reason::Several(name.into(), names.collect()));
    }
    Ok(items.pop())
}

/// The link that names an item most fully.
pub fn link<'a>(links: impl Iterator<Item = &'a Control>, name: &str) -> Option<&'a Control> {
    let item = words_in(name);
    let rank = |link: &Control| {
        let named = words_in(&link.label);
        let shared = item.iter().filter(|word| named.contains(word)).count();
        named.contains(item.last()?).then(|| (shared, usize::MAX - named.len()))
    };
    links.filter_map(|link| Some((rank(link)?, link))).max_by_key(|(rank, _)| *rank).map(|(_, link)| link)
}
