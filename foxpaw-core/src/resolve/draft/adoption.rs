//! Fits a placement to what its control holds already, and turns down one that safety forbids.

use crate::page::{Control, Edge, Snapshot};
use crate::plan::{Mode, Part};
use crate::prelude::*;
use crate::resolve::{Draft, Grounds, Placement, Want, chosen_list};

fn joined(control: &Control, text: &str, edge: Edge) -> Want {
    let is_list = fold(&control.label).ends_with('s');
    let between = if control.is_text_area() { "\n" } else { [" ", ", "][usize::from(is_list)] };
    Want::Joined(if edge == Edge::End { format!("{between}{text}") } else { format!("{text}{between}") }, edge)
}

fn adapted(page: &Snapshot, control: &Control, want: &Want, mode: Mode) -> Option<Want> {
    let chosen = || control.chosen().map(|own| own.value.clone());
    let others = |values: &[String]| chosen().filter(|own| !values.contains(own)).collect_vec();
    Some(match (want, mode) {
        (Want::Options(values), _) if control.multiple && chosen_list(control, page.controls.iter()).is_some() => {
            let labels = control.options().iter().filter(|option| values.contains(&option.value));
            Want::Moved(labels.map(|option| option.label.clone()).collect(), mode != Mode::Remove)
        }
        (_, Mode::Replace) => want.clone(),
        (Want::Options(values), Mode::Remove) if control.multiple => Want::Options(others(values)),
        (Want::Options(values), _) if control.multiple => Want::Options([others(values), values.clone()].concat()),
        (Want::On(true), Mode::Remove) => Want::On(false),
        (_, Mode::Remove) => return None,
        (Want::Text(text), _) if !control.value.is_empty() && !control.secret => {
            joined(control, text, if mode == Mode::Prepend { Edge::Start } else { Edge::End })
        }
        _ => want.clone(),
    })
}

fn fit(grounds: &Grounds, placement: &mut Placement, part: &Part) -> Result<(), Reason> {
    let (page, url) = (grounds.page, grounds.page.frame_url(placement.frame_id));
    let is_foreign =
        || site_of(url).is_some_and(|site| Some(site) != site_of(&page.url)) && !is_allowed(url, grounds.allow_hosts);
    if placement.sensitive && is_foreign() {
        return Err(Reason::ForeignFrame(placement.label.clone(), site_of(url).unwrap_or_default()));
    }
    let Some(control) = placement.locate(page) else { return Ok(()) };
    if part.replaces.is_some() {
        let text = part.asked.value.clone().filter(|_| control.is_typeable() && !control.secret);
        let text = text.ok_or_else(|| Reason::NotSo(format!("{} holds no text", control.title())))?;
        (placement.want, placement.replaces) = (Want::Joined(text, Edge::End), part.replaces.clone());
        return Ok(());
    }
    let is_held = |value: &String| kept(value, &placement.was) || says(&placement.was, value, &[]).is_some();
    let is_other = part.was.as_ref().is_some_and(|was| !is_held(was));
    if is_other && !part.asked.value.as_ref().is_some_and(is_held) && !placement.sensitive {
        return Err(Reason::NotSo(format!("{}: {}", control.title(), placement.was)));
    }
    placement.want = adapted(page, control, &placement.want, part.mode)
        .ok_or_else(|| Reason::NotUnderstood(part.asked.text.clone()))?;
    Ok(())
}

pub fn adopt(draft: &mut Draft, grounds: &Grounds, mut placements: Vec<Placement>) {
    let mut barred = Vec::new();
    for placement in &mut placements {
        let Some(entry) = placement.parts.first().and_then(|at| draft.entries.get(*at)) else { continue };
        if let Err(reason) = fit(grounds, placement, &entry.part) {
            barred.extend(placement.parts.iter().map(|part| (*part, reason.clone())));
        }
    }
    placements.retain(|placement| !barred.iter().any(|(part, _)| placement.parts.contains(part)));
    draft.reasons.retain(|at, _| !placements.iter().any(|placement| placement.parts.contains(at)));
    draft.reasons.extend(barred);
    draft.placements.append(&mut placements);
}

impl Draft {
    /// A choice that a two-list chooser's first list lacks may be in its second.
    pub fn place_chosen(&mut self, grounds: &Grounds) {
        let page = grounds.page;
        for at in self.missing() {
            let Some(Reason::NoOption(title, value)) = self.reasons.get(&at) else { continue };
            let list = page.controls.iter().find(|control| control.multiple && control.title() == title);
            let chosen = list.and_then(|list| chosen_list(list, page.controls.iter()));
            let Some((list, chosen)) = list.zip(chosen) else { continue };
            let options = || list.options().iter().chain(chosen.options()).map(|option| &option.label);
            let label = |item: &str| options().find(|label| says(label, item, &[]) >= Some(4)).cloned();
            if let Some(names) = items(value).into_iter().map(label).collect::<Option<Vec<String>>>() {
                let want = Want::Moved(names, self.entries[at].part.mode != Mode::Remove);
                self.placements.push(Placement::new(page, list, at, want));
                self.reasons.remove(&at);
            }
        }
    }
}
