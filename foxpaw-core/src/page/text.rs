//! The lines that a page is told in: its head, its controls and its text. Page content cannot forge one.
//!
//! Here they are listed flat, or as what has changed. `outline` sets the same lines under their regions.

use super::{Control, Role, Snapshot};
use crate::prelude::*;

const MOST_NEW_CHARS: usize = 1200;

/// A value, and the field that it goes to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlannedField {
    /// The field's label.
    pub label: String,
    /// The value, masked if it is sensitive.
    pub value: String,
}

/// The answer of [`change_text`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Whether `text` is the whole page.
    pub full: bool,
    /// The text.
    pub text: String,
}

/// A page's text on one line. Callers wrap it in `<untrusted-data>`, so it cannot close that tag.
pub fn inert(text: &str) -> String {
    let one_line: String =
        text.chars().map(|c| if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') { ' ' } else { c }).collect();
    let is_ours = |name: &str| name.eq_ignore_ascii_case("untrusted");
    let opens_tag = |rest: &str| rest.trim_start_matches(['/', ' ']).get(..9).is_some_and(is_ours);
    one_line.char_indices().map(|(at, c)| if c == '<' && opens_tag(&one_line[at + 1..]) { '‹' } else { c }).collect()
}

pub(super) fn quoted(text: &str) -> String {
    format!("{}", serde_json::Value::from(inert(text)))
}

pub(crate) fn is_hidden_value(control: &Control) -> bool {
    let name = fold_identifier(&format!("{} {}", control.label, control.name));
    let mut concepts = Meaning::of(&name).concepts.into_iter().chain(Concept::of_autocomplete(&control.autofill));
    let is_key =
        control.is_typeable() && !control.guessed && SECRET_KEY.occur_in(&name) && !control.value.contains(' ');
    is_key || control.secret || control.piece || is_card_number(&control.value) || concepts.any(Concept::is_sensitive)
}

impl Control {
    /// Its line in [`page_text`], with a secret masked.
    pub fn line(&self) -> String {
        line(self)
    }

    /// Whether it holds the number of an account. That is kept from an agent, but is what a person has to check.
    pub fn holds_account(&self) -> bool {
        !self.secret && !self.piece && !self.value.is_empty() && self.asks_for(Concept::BankAccount)
    }

    /// The field as a person would be shown it before a send, with a password or a card masked. `None` if it holds
    /// nothing.
    pub fn entry(&self) -> Option<PlannedField> {
        let is_masked = || self.options.is_none() && is_hidden_value(self) && !self.holds_account();
        let value = match self.is_on() && self.is_toggle() && self.role != Role::Tab {
            true => "checked".into(),
            _ if !self.is_field() => return None,
            _ if !self.value.is_empty() && is_masked() => masked(&self.value),
            _ => self.face(),
        };
        (!value.is_empty()).then(|| PlannedField { label: self.title().into(), value })
    }
}

/// Whether a picture of the page would show a password, as after a "Show" button.
pub fn shows_password(page: &Snapshot) -> bool {
    let mut shown =
        page.controls.iter().filter(|own| own.is_field() && own.kind != "password" && !own.value.is_empty());
    shown.any(|own| own.secret || own.asks_for(Concept::Password))
}

fn line(control: &Control) -> String {
    let role = String::from(serde_json::json!(control.role).as_str().unwrap_or_default());
    let mut line = format!("[{}] {role} {}", inert(&control.id), quoted(&control.label));
    if control.is_field()
        && control.label == control.placeholder
        && !control.hint.is_empty()
        && !control.label.is_empty()
    {
        line += &format!(" for={}", quoted(&control.hint));
    }
    if !control.near.is_empty() {
        line += &format!(" near={}", quoted(&control.near));
    }
    if control.is_field() && !control.value.is_empty() {
        line += &format!(" value={}", quoted(if is_hidden_value(control) { MASK } else { &control.value }));
    }
    if let Some(options) = &control.options {
        let more = if options.len() > 30 { format!(" and {} more", options.len() - 30) } else { String::new() };
        line += &format!(" options=[{}]{more}", options.iter().take(30).map(|option| quoted(&option.label)).join(","));
    }
    let flags = [
        (control.required, "required"),
        (control.disabled, "disabled"),
        (control.is_on(), "checked"),
        (control.mixed, "half checked"),
        (control.expanded == Some(true), "expanded"),
        (control.expanded == Some(false), "collapsed"),
        (control.submit, "sends the form"),
    ];
    let flags: Vec<_> = flags.iter().filter(|(holds, _)| *holds).map(|(_, name)| *name).collect();
    if flags.is_empty() { line } else { format!("{line} ({})", flags.join(", ")) }
}

/// A line for each control, as `spell` has it. Five or more short links in a row that `may_share` one do.
pub(super) fn control_lines<'a>(
    controls: &'a [&'a Control],
    may_share: &dyn Fn(&Control) -> bool,
    spell: &dyn Fn(&Control) -> String,
) -> Vec<(&'a [&'a Control], String)> {
    let is_short = |c: &Control| c.label.chars().count() <= 24 && c.near.is_empty();
    let is_menu = |c: &Control| c.role == Role::Link && is_short(c) && !c.disabled && may_share(c);
    let named = |link: &&Control| format!("{}={}", quoted(&link.label), inert(&link.id));
    let print = |run: &[&Control]| match run {
        [only] => spell(only),
        links => format!("({} links: {})", links.len(), links.iter().map(named).join(", ")),
    };
    let runs = controls.chunk_by(|a, b| is_menu(a) && is_menu(b));
    runs.flat_map(|run| run.chunks(if run.len() >= 5 { 40 } else { 1 })).map(|run| (run, print(run))).collect()
}

/// At most `most` of those lines. Submit buttons, then fields, survive a cut; `target` always does.
fn listed(controls: &[&Control], most: usize, target: Option<&str>) -> Vec<String> {
    let mut entries: Vec<_> =
        control_lines(controls, &|own| Some(&*own.id) != target, &line).into_iter().enumerate().collect();
    entries.arrange_by_key(|(_, (run, _))| (Some(&*run[0].id) != target, !run[0].submit, run[0].is_pressable()));
    let left_out: usize = entries.drain(most.min(entries.len())..).map(|(_, (run, _))| run.len()).sum();
    entries.arrange_by_key(|(at, _)| *at);
    let cut = (left_out > 0).then(|| format!("... {left_out} more controls"));
    entries.into_iter().map(|(_, (_, text))| text).chain(cut).collect()
}

pub(super) fn head(page: &Snapshot, said: &[String]) -> Vec<String> {
    let own = [format!("Title: {}", quoted(&page.title)), format!("Address: {}", inert(&page.url))];
    own.into_iter().chain(said.iter().map(|text| format!("Message: {}", quoted(text)))).collect()
}

pub(super) fn prose(line: &str) -> String {
    format!("| {}", inert(line))
}

fn whole(page: &Snapshot, most: usize, target: Option<&str>) -> String {
    let (controls, text) = (listed(&page.all(), most, target), page.lines().map(prose).collect());
    [head(page, &[]), vec!["Controls:".into()], controls, vec!["Text:".into()], text].concat().join("\n")
}

/// The page, with at most `max_controls` lines of controls.
pub fn page_text(page: &Snapshot, max_controls: usize) -> String {
    whole(page, max_controls, None)
}

/// What changed between two readings, or the whole page if that is most of it.
pub fn change_text(before: &Snapshot, after: &Snapshot, max_controls: usize, target: Option<&str>) -> Change {
    let old: HashMap<&str, String> = before.controls.iter().map(|control| (&*control.id, line(control))).collect();
    let (kept, old_text): (HashSet<&str>, HashSet<&str>) =
        (after.controls.iter().map(|c| &*c.id).collect(), before.lines().collect());
    let others = || after.controls.iter().filter(|control| Some(&*control.id) != target);
    let changed: Vec<_> =
        others().filter(|control| old.get(&*control.id).is_some_and(|was| *was != line(control))).collect();
    let new: Vec<_> = others().filter(|control| !old.contains_key(&*control.id)).collect();
    let gone: Vec<_> = before.controls.iter().filter(|control| !kept.contains(&*control.id)).collect();
    let text: Vec<_> = after.lines().filter(|text| !old_text.contains(text)).collect();
    let (new_chars, all_chars) =
        (text.iter().map(|text| text.chars().count()).sum::<usize>(), after.text.chars().count());
    let is_mostly_new = 2 * new.len().max(gone.len()) > after.controls.len().max(before.controls.len()).max(3)
        || (2 * new_chars > all_chars && new_chars > 80);
    if before.url != after.url || before.document(0) != after.document(0) || is_mostly_new || new_chars > MOST_NEW_CHARS
    {
        return Change { full: true, text: whole(after, max_controls, target) };
    }
    let acted = target.and_then(|id| after.control(id));
    let mut lines = vec![format!("The page did not navigate: {}", inert(&after.url))];
    lines.extend((before.title != after.title).then(|| format!("The title is now {}.", quoted(&after.title))));
    lines.extend((after.captcha && !before.captcha).then(|| "A captcha has appeared.".into()));
    let is_target_same = acted.is_none_or(|control| old.get(&*control.id) == Some(&line(control)));
    let is_same = is_target_same && changed.is_empty() && new.is_empty() && gone.is_empty() && text.is_empty();
    lines.extend((lines.len() == 1 && is_same).then(|| "Nothing on the page changed.".into()));
    let acted = Vec::from_iter(acted);
    for (heading, controls) in [("Acted on:", acted), ("Changed:", changed), ("New:", new), ("Gone:", gone)] {
        lines.extend((!controls.is_empty()).then(|| heading.into()));
        lines.extend(listed(&controls, max_controls.max(1), target));
    }
    lines.extend((!text.is_empty()).then(|| "New text:".into()));
    lines.extend(text.into_iter().map(prose));
    Change { full: false, text: lines.join("\n") }
}
