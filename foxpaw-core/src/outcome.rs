//! What came of a send, judged from what changed on the page. Whatever was there before proves nothing.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::concept::Concept;
use crate::labels::Labels;
use crate::message::{Pressed, is_pending};
use crate::placement::Want;
use crate::state::form_key;
use crate::text::{cut, fold, has_phrase};
use crate::vocabulary::messages::{PENDING, SUCCESS};
use crate::vocabulary::pages::{SEARCH, SIGN_IN, STEP};
use crate::wall::{concept_in, is_gate, wall};
use crate::{Act, ActEffect, Activity, Control, Handover, RunState, Snapshot, problem_of, review, site_of};

/// A page with no more new lines than this, besides its links and buttons, is a message as a whole.
const TERSE: usize = 5;

/// What a page looked like when something on it was pressed. It holds no values.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Departure {
    /// The form, if the press was a send.
    pub form: Option<String>,
    pub button: String,
    /// The parts that a plain press, or a change that saves itself, served.
    pub parts: Vec<usize>,
    frame_id: i64,
    /// Hashes of the top document and the frame's, and of their addresses.
    documents: [u32; 2],
    urls: [u32; 2],
    /// Hashes of each line and error, with repeats.
    lines: Vec<u32>,
    /// Hashes of the names of the form's fields.
    fields: Vec<u32>,
    /// Hashes of their labels, as some sites make the names up afresh for each page.
    labels: Vec<u32>,
    /// Hashes of the lines with figures in them, without those.
    counters: Vec<u32>,
    had_password: bool,
    is_search: bool,
    /// A person has used the tab since, so a page that has merely moved on proves nothing.
    needs_word: bool,
    pub activity: Activity,
}

pub enum Outcome {
    /// The page says so, or has moved on.
    Sent,
    /// The page says no, in these words.
    Rejected(String),
    NeedsPerson(Handover),
    /// The page has moved on, but to something that is no answer.
    Unsettled(String),
    /// The page shows no sign either way.
    Silent,
}

/// FNV-1a. It only tells lines apart.
pub fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn field_name(control: &Control) -> u32 {
    hash(if control.name.is_empty() { &control.label } else { &control.name })
}

fn without_figures(line: &str) -> u32 {
    hash(&line.replace(|c: char| c.is_ascii_digit(), ""))
}

fn says(line: &str) -> String {
    format!("the page says \"{}\"", cut(line, 200))
}

impl Departure {
    pub fn is_step(&self) -> bool {
        STEP.opening(&fold(&self.button)).is_some() || has_phrase(&fold(&self.button), "continue")
    }

    /// The same, for judging afresh once a person has stepped in.
    pub fn resumed(self) -> Self {
        Self { activity: Activity::default(), needs_word: true, ..self }
    }

    fn marks(page: &Snapshot, frame_id: i64) -> ([u32; 2], [u32; 2]) {
        ([0, frame_id].map(|frame| hash(page.document(frame))), [&page.url, page.frame_url(frame_id)].map(hash))
    }

    /// Whether a new document or address has come.
    pub fn has_left(&self, page: &Snapshot) -> bool {
        Self::marks(page, self.frame_id) != (self.documents, self.urls)
    }

    pub fn has_changed(&self, page: &Snapshot) -> bool {
        self.has_left(page) || !self.new_among(page.lines()).is_empty()
    }

    fn form_remains(&self, page: &Snapshot) -> bool {
        let has_all = |wanted: &[u32], key: fn(&Control) -> u32| {
            let present: hashbrown::HashSet<u32> =
                page.controls.iter().filter(|c| !c.is_pressable()).map(key).collect();
            wanted.iter().all(|field| present.contains(field))
        };
        (!self.fields.is_empty() && has_all(&self.fields, field_name))
            || (self.labels.len() > 1 && has_all(&self.labels, |control| hash(control.title())))
    }

    fn new_among<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut old = hashbrown::HashMap::<u32, usize>::new();
        self.lines.iter().for_each(|line| *old.entry(*line).or_default() += 1);
        lines
            .filter(|line| old.get_mut(&hash(line)).filter(|left| **left > 0).map(|left| *left -= 1).is_none())
            .collect()
    }

    /// The page's new lines, without the labels of what can be used.
    fn news<'a>(&self, page: &'a Snapshot) -> Vec<&'a str> {
        let (labels, mut news) = (Labels::of(page), self.new_among(page.lines()));
        news.retain(|line| !labels.make_up(line));
        news
    }

    /// The first new line or alert that says no.
    fn objection<'a>(&'a self, page: &'a Snapshot, values: &[String]) -> Option<&'a str> {
        let button = fold(&self.button);
        let (pressed, mut news) = (Pressed { button: &button, values }, self.news(page));
        news.retain(|line| !page.controls.iter().any(|control| control.disabled && control.label == *line));
        let is_new_page = self.has_left(page) && !self.form_remains(page);
        let is_heading = |line: &str| page.headings.iter().any(|heading| heading == line);
        // Search results, prose far down a new page, or the small print under its thanks may use such words in passing.
        let reach = match () {
            () if self.is_search => 4,
            () if is_new_page => 25,
            () => usize::MAX,
        };
        let thanks = news.iter().position(|line| is_new_page && pressed.is_success(line)).unwrap_or(usize::MAX);
        let main = news.iter().position(|line| !self.is_search && is_heading(line));
        let says_no = |at: usize, line: &str| {
            pressed.is_failure(line) || (pressed.is_complaint(line) && (at <= thanks || SUCCESS.occur_in(&fold(line))))
        };
        let written =
            news.iter().enumerate().find(|(at, line)| (*at < reach || Some(*at) == main) && says_no(*at, line));
        let passing = self.activity.added.iter().filter(|_| !self.is_search).chain(&self.activity.alerts);
        let is_label = |line: &str| page.controls.iter().any(|control| control.label == line);
        let passing = self
            .new_among(passing.map(String::as_str))
            .into_iter()
            .find(|line| !is_label(line) && says_no(news.iter().position(|own| own == line).unwrap_or(0), line));
        let alert = self.new_among(page.errors.iter().map(String::as_str)).into_iter().find(|alert| {
            !(pressed.is_success(alert) || PENDING.occur_in(&fold(alert)) || **alert == page.title || is_heading(alert))
        });
        written.map(|(_, line)| *line).or(passing).or(alert)
    }

    /// The first sign of failure, quoted.
    pub fn trouble(&self, page: &Snapshot, values: &[String]) -> Option<String> {
        let quoted = self.objection(page, values).map(says);
        let status =
            [0, self.frame_id].iter().filter_map(|frame| page.frame(*frame)?.status).find(|status| *status >= 400);
        let with_quote = |fact: String| quoted.as_ref().map_or(fact.clone(), |quoted| format!("{fact}, and {quoted}"));
        let invalid = self.activity.invalid.first().map(|message| format!("the browser says \"{message}\""));
        invalid
            .or(status
                .map(|status| format!("the server answered HTTP {status}"))
                .or_else(|| self.failed_request(page))
                .map(with_quote))
            .or(quoted)
    }

    /// The worst HTTP status that the press met, and whether a request of the page's own site got no answer.
    pub fn answers(&self, page: &Snapshot) -> (Option<u16>, bool) {
        let site = site_of(page.frame_url(self.frame_id));
        let mut own = self.activity.requests.iter().filter(|request| site_of(&request.url) == site);
        let documents = [0, self.frame_id].into_iter().filter_map(|frame| page.frame(frame)?.status);
        (documents.chain(own.clone().map(|request| request.status)).max(), own.any(|request| request.failed))
    }

    /// Whether the page has only moved on, to a document whose scripts may have more to say.
    pub fn is_tentative(&self, page: &Snapshot, values: &[String]) -> bool {
        let is_scripted = page.frame(self.frame_id).is_some_and(|frame| frame.scripted);
        is_scripted && self.has_left(page) && !self.is_search && !self.is_step() && !self.says_success(page, values)
    }

    /// Another site's failure, such as a blocked tracker's, counts only if this site was not asked at all.
    fn failed_request(&self, page: &Snapshot) -> Option<String> {
        let (requests, site) = (&self.activity.requests, site_of(page.frame_url(self.frame_id)));
        let is_own = |url: &str| site_of(url) == site;
        let counts =
            |url: &str| is_own(url) || !(self.has_left(page) || requests.iter().any(|request| is_own(&request.url)));
        // A request that is repeated, as after a token refresh, is judged by its last answer.
        let is_last = |at: usize| !requests[at + 1..].iter().any(|later| later.url == requests[at].url);
        let failed = (0..requests.len())
            .filter(|at| is_last(*at))
            .map(|at| &requests[at])
            .find(|r| (r.failed || r.status >= 400) && counts(&r.url))?;
        Some(if failed.failed {
            format!("a request to {} got no answer", failed.url)
        } else {
            format!("{} answered HTTP {}", failed.url, failed.status)
        })
    }

    pub fn says_success(&self, page: &Snapshot, values: &[String]) -> bool {
        let button = fold(&self.button);
        // Where nothing is seen to have happened, a clock that has ticked or a chat box's greeting is no answer.
        let is_idle = self.activity.requests.is_empty() && !self.has_left(page) && self.form_remains(page);
        let is_chatter = |line: &str| {
            self.counters.contains(&without_figures(line))
                || (line.ends_with('?') && has_phrase(&fold(line), "welcome"))
        };
        let pressed = Pressed { button: &button, values };
        self.news(page).into_iter().any(|line| pressed.is_success(line) && !(is_idle && is_chatter(line)))
    }

    /// The first thing that the page says anew, to quote where it is no clear sign.
    pub fn remark<'a>(&self, page: &'a Snapshot) -> Option<&'a str> {
        self.new_among(page.lines())
            .into_iter()
            .find(|line| line.contains(char::is_alphabetic))
            .map(|line| cut(line, 200))
    }

    pub fn asks_review(&self, page: &Snapshot, values: &[String]) -> bool {
        let (button, news) = (fold(&self.button), self.news(page));
        let is_held = self.activity.requests.is_empty() && !self.has_left(page) && !self.says_success(page, values);
        review::is_asked(page, &news, Pressed { button: &button, values })
            || (is_held && review::is_asked_back(page, &news, &button))
    }

    /// Why a page that has moved on proves nothing yet, if it does not.
    fn doubt(&self, page: &Snapshot, values: &[String], is_thanked: bool) -> Option<String> {
        let (button, news) = (fold(&self.button), self.news(page));
        let waiting = |own: &&Control| {
            if own.submit && !is_thanked { review::may_confirm(page, own) } else { review::confirms(page, own) }
        };
        if let Some(waiting) = page.controls.iter().find(waiting).filter(|_| self.asks_review(page, values)) {
            return Some(format!("the page waits for a press of \"{}\"", waiting.label));
        }
        if is_thanked || self.is_search {
            return None;
        }
        // A modal dialog hides the form from a snapshot, so the form may only seem to have gone.
        let choices = page.controls.iter().filter(|control| control.is_pressable()).count();
        if !self.has_left(page) && choices > 1 && page.controls.iter().all(|control| control.dialog) {
            return Some(format!("a dialog waits for an answer, and {}", says(news.first().unwrap_or(&""))));
        }
        let signs_in = SIGN_IN.opening(&button).is_some();
        if signs_in && is_gate(page) {
            return Some(Handover::SignIn.reason().into());
        }
        // What a site shows on signing in is its front page, whatever that says.
        let is_message =
            |line: &str| (news.len() <= TERSE && !signs_in) || page.headings.first().is_some_and(|h| h == line);
        let pressed = Pressed { button: &button, values };
        news.iter().find(|line| is_message(line) && pressed.is_doubt(line)).map(|line| says(line))
    }

    /// What a person must supply before the form's fate is known.
    fn handover(&self, page: &Snapshot, values: &[String]) -> Option<Handover> {
        let button = fold(&self.button);
        // "Account created" above a sign-in form is a success; "Welcome back" is not.
        let confirms =
            |line: &str| !has_phrase(&fold(line), "welcome") && Pressed { button: &button, values }.is_success(line);
        wall(page).filter(|need| match need {
            // A form that stays, on a page that was for signing in all along, has an answer of its own.
            Handover::SignIn if self.form_remains(page) && !page.controls.iter().any(|c| c.secret) => false,
            Handover::SignIn => !(self.had_password || self.news(page).into_iter().any(confirms)),
            _ => !self.form_remains(page) || page.captcha,
        })
    }

    pub fn judge(&self, page: &Snapshot, values: &[String]) -> Outcome {
        let (remains, success) = (self.form_remains(page), self.says_success(page, values));
        let new = self.new_among(page.lines());
        if let Some(need) = self.handover(page, values) {
            return Outcome::NeedsPerson(need);
        }
        if let Some(reason) = self.trouble(page, values) {
            return Outcome::Rejected(reason);
        }
        if let Some(problem) = problem_of(page).filter(|_| !self.activity.busy) {
            return Outcome::Rejected(format!(
                "the form led to an {problem}{}",
                page.lines().next().map(|line| format!(": \"{}\"", cut(line, 200))).unwrap_or_default()
            ));
        }
        let is_waiting = self.activity.busy
            || (new.len() <= 3 && new.iter().any(|line| is_pending(line)) && !(success && new.len() == 1));
        // A posted comment shows up while its box is emptied. An error may quote a value too, but leaves it in its field.
        let is_emptied = || {
            page.controls
                .iter()
                .filter(|c| c.is_typeable() && self.fields.contains(&field_name(c)))
                .all(|c| c.value.is_empty())
        };
        let echoes = || {
            is_emptied()
                && new.iter().any(|line| values.iter().any(|value| value.len() > 2 && has_phrase(&fold(line), value)))
        };
        let moved_on = if remains {
            (self.is_search && !new.is_empty()) || (!self.has_left(page) && echoes())
        } else {
            // Unknown words in the form's place may as well be a refusal, where nothing shows that anything left the page.
            let is_mute = self.activity.requests.is_empty() && !self.is_search && !self.is_step() && !echoes();
            let has_loaded = Self::marks(page, self.frame_id).0 != self.documents;
            has_loaded || (self.has_left(page) && (self.had_password || !is_mute)) || (!new.is_empty() && !is_mute)
        };
        let moved_on = if self.fields.is_empty() { self.has_left(page) } else { moved_on };
        let is_enough = !self.needs_word || self.had_password || self.is_step();
        if is_waiting || !(success || (moved_on && is_enough)) {
            return Outcome::Silent;
        }
        self.doubt(page, values, success).map_or(Outcome::Sent, Outcome::Unsettled)
    }
}

impl RunState {
    pub(crate) fn folded_values(&self) -> Vec<String> {
        self.requirements.iter().filter_map(|part| part.value.as_deref().map(fold)).collect()
    }

    /// Notes the page that a press leaves behind, and seals what has been proven on it.
    pub(crate) fn depart(&mut self, act: &Act, page: &Snapshot, submitted: bool) {
        self.placements.iter_mut().for_each(|placement| placement.sealed = placement.proof.is_some());
        let form =
            (act.effect == ActEffect::Send).then(|| act.form.clone().unwrap_or_else(|| form_key(page, &act.control)));
        let filled =
            || self.placements.iter().filter(|p| p.want != Want::Press).filter_map(|placement| placement.locate(page));
        let (documents, urls) = Departure::marks(page, act.control.frame_id);
        let button = if act.control.is_pressable() { act.control.label.clone() } else { String::new() };
        let searching = format!("{} {}", fold(&button), fold(&act.control.section));
        let departure = Departure {
            is_search: SEARCH.occur_in(&searching)
                || filled()
                    .any(|control| control.role == crate::Role::Searchbox || concept_in(control, Concept::Search)),
            had_password: filled().any(|control| control.secret),
            fields: filled().map(field_name).collect(),
            labels: filled().map(|control| hash(control.title())).collect(),
            counters: page
                .lines()
                .filter(|line| line.contains(|c: char| c.is_ascii_digit()))
                .map(without_figures)
                .collect(),
            lines: page
                .lines()
                .chain(page.errors.iter().map(String::as_str).filter(|error| !page.lines().any(|line| line == *error)))
                .map(hash)
                .collect(),
            frame_id: act.control.frame_id,
            parts: act.index.into_iter().collect(),
            form: form.clone(),
            activity: Activity::default(),
            needs_word: false,
            button,
            documents,
            urls,
        };
        self.departure = Some(departure);
        if let Some(form) = form {
            self.tried.insert(form.clone());
            self.pending_send = Some(form);
            if submitted {
                self.mark_sent();
            }
        }
    }

    pub(crate) fn mark_sent(&mut self) {
        self.sent_forms.extend(self.pending_send.take());
        self.sent = true;
    }

    /// Settles a send that fired no submit event, from the pages before and after it.
    pub fn confirm_send(&mut self, before: &Snapshot, after: &Snapshot) {
        let reacted = |departure: &Departure| {
            !departure.activity.requests.is_empty()
                || matches!(
                    departure.judge(after, &self.folded_values()),
                    Outcome::Sent | Outcome::Unsettled(_) | Outcome::NeedsPerson(_)
                )
        };
        let went = before.url != after.url
            || before.document(0) != after.document(0)
            || self.departure.as_ref().is_some_and(reacted);
        if self.pending_send.is_some() && went {
            self.mark_sent();
        }
        self.pending_send = None;
    }
}
