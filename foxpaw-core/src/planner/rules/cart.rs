//! "Put two blue mugs in the cart": the item's button, its variant and its quantity.

use super::trial::{Trial, field_target};
use super::{Clause, Words, after_form};
use crate::page::{APPEAR_MS, Control, Role, wall};
use crate::plan::{Command, Part, Pressing, Requirement, Step, Verb};
use crate::planner::{Proposal, Proposed, calm};
use crate::policy::is_plain_link;
use crate::prelude::*;
use crate::resolve::{MOST_CANDIDATES, Scene, Wanted, goes_on, matching, setting, target_for};

/// Without a quantity field, the button is pressed once per item.
const MOST_PRESSES: u32 = 10;

/// How many links may lead to an item, or from the cart to the checkout.
const MOST_LINKS: u8 = 3;

struct Item<'a> {
    button: &'a Control,
    presses: u32,
    /// Its variant and quantity.
    parts: Vec<Part>,
}

#[derive(Clone)]
pub struct Cart {
    pub item: Requirement,
    /// The item is in it, and what is left is to find the form for the next values.
    pub is_filled: bool,
    links: u8,
}

fn words_in(text: &str) -> Vec<String> {
    Meaning::of(&fold(text)).words
}

fn adds_to_cart(control: &Control) -> bool {
    let adds = fold(&control.label) == "add" || (names_value(&control.label, "add") && control.says(CART));
    control.role == Role::Button && !control.disabled && adds
}

fn find<'a>(scene: Scene<'a>, name: &str, quantity: u32) -> Result<Option<Item<'a>>, Reason> {
    let page = scene.page;
    let part = |asked, control| Part { asked, field: Some(field_target(scene, control)), ..Part::default() };
    let item = words_in(name);
    let buttons: Vec<&Control> = page.controls.iter().filter(|control| adds_to_cart(control)).collect();
    let plan = |button: &&'a Control| {
        let is_beside = |c: &&Control| buttons.len() == 1 || (c.is_beside(button) && c.row == button.row);
        let beside: Vec<&Control> = page.controls.iter().filter(|c| !c.is_pressable()).filter(is_beside).collect();
        let own = if buttons.len() == 1 { page.headings.join(" ") } else { String::new() };
        let named = words_in(&format!("{} {} {own} {}", button.label, button.section, button.context));
        named.contains(item.last()?).then_some(())?;
        let mut parts = Vec::new();
        for word in &item {
            let asked = Requirement::setting(word, word, None);
            match setting::find(&asked, &beside).filter(|_| Some(word) != item.last()) {
                Some(list) if list.control.options.is_some() => {
                    parts.push(part(Requirement::given(list.control.title(), word.clone()), list.control))
                }
                Some(own) => parts.push(part(asked, own.control)),
                None => named.contains(word).then_some(())?,
            }
        }
        let count = Requirement::given("quantity", quantity.to_string());
        let wanted = Wanted { parts: vec![(0, &count)], form: None, one_form: false, tasks: Vec::new() };
        let counted = matching::plan(page, &beside, &wanted);
        let presses = if counted.placements.is_empty() { quantity } else { 1 };
        ((1..=MOST_PRESSES).contains(&presses) && counted.reasons.is_empty()).then_some(())?;
        parts.extend(counted.placements.iter().filter_map(|own| Some(part(count.clone(), own.locate(page)?))));
        Some(Item { button, presses, parts })
    };
    let mut items: Vec<Item> = buttons.iter().filter_map(plan).collect();
    if items.len() > 1 {
        let names = items.iter().take(MOST_CANDIDATES).map(|item| item.button.near.clone());
        return Err(Reason::Several(name.into(), names.collect()));
    }
    Ok(items.pop())
}

/// The link that names an item most fully.
fn link<'a>(links: impl Iterator<Item = &'a Control>, name: &str) -> Option<&'a Control> {
    let item = words_in(name);
    let rank = |link: &Control| {
        let named = words_in(&link.label);
        let shared = item.iter().filter(|word| named.contains(word)).count();
        named.contains(item.last()?).then(|| (shared, usize::MAX - named.len()))
    };
    links.filter_map(|link| Some((rank(link)?, link))).max_by_key(|(rank, _)| *rank).map(|(_, link)| link)
}

impl Cart {
    pub fn new(item: Requirement) -> Self {
        Self { item, is_filled: false, links: 0 }
    }

    /// Takes `way`, and then looks again.
    fn by(&self, scene: Scene, way: &Control) -> Proposal {
        let target = target_for(scene.page, &scene.pool(), way);
        let press = Command::Press(Pressing { target: target.clone(), ..Pressing::default() });
        let command = if is_plain_link(scene.page, way) { Command::Open(target) } else { press };
        let again = Words::Cart(Self { links: self.links + 1, ..self.clone() });
        Proposal::Steps(vec![Step::Do(String::new(), command), again.into()])
    }

    fn check_out(&self, scene: Scene, next: Option<&[Clause]>) -> Proposal {
        let is_in_cart = scene.page.headings.iter().any(|heading| CART.occur_in(&fold(heading)));
        let rank = |way: &Control| {
            let (label, is_link) = (fold(&way.label), is_plain_link(scene.page, way));
            let is_open =
                way.is_pressable() && !way.disabled && !has_phrase(&label, "add") && !has_phrase(&label, "shopping");
            let goes_on =
                (goes_on(&label) && scene.terms.limits.allows(&label)) || (is_link && CHECKOUT.occur_in(&label));
            [goes_on, is_link && !is_in_cart && CART.occur_in(&label)].iter().position(|holds| *holds && is_open)
        };
        let is_due = next.is_some_and(|own| self.links < MOST_LINKS && !Trial::new(scene, own, &[], None).has_place());
        let way = scene.page.controls.iter().filter_map(|way| Some((rank(way)?, way))).min_by_key(|(rank, _)| *rank);
        way.filter(|_| is_due).map_or(Proposal::Steps(Vec::new()), |(_, way)| self.by(scene, way))
    }

    pub(super) fn plan(&self, scene: Scene, next: Option<&[Clause]>) -> Proposed {
        if self.is_filled {
            return Ok(self.check_out(scene, next));
        }
        after_form(scene, || Words::Cart(self.clone()))?;
        let (page, quantity) = (scene.page, if let Some(Verb::Add(quantity)) = self.item.verb { quantity } else { 1 });
        let Some(Item { button, presses, parts }) = find(scene, &self.item.key, quantity)? else {
            let links = page.controls.iter().filter(|own| self.links < MOST_LINKS && is_plain_link(page, own));
            let way = link(links, &self.item.key).map(|way| self.by(scene, way));
            let absent = wall(page).map_or(Reason::NoControl, Reason::Needs);
            return way.map_or_else(|| calm(scene, APPEAR_MS).and(Err(absent.into())), Ok);
        };
        let press = Command::Press(Pressing { target: target_for(page, &scene.pool(), button), ..Pressing::default() });
        let mut steps: Vec<_> =
            (!parts.is_empty()).then(|| Step::Do(String::new(), Command::Set(parts))).into_iter().collect();
        steps.extend((0..presses).map(|_| Step::Do(self.item.text.clone(), press.clone())));
        steps.push(Words::Cart(Self { is_filled: true, links: 0, ..self.clone() }).into());
        Ok(Proposal::Steps(steps))
    }
}
