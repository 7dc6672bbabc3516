//! What came of a send, judged from what changed on the page. Whatever was there before proves nothing.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::concept::Concept;
use crate::placement::Want;
use crate::state::form_key;
use crate::text::{cut, fold, has_phrase};
use crate::vocabulary::pages::{COMPLAINT, FAILURE, NOT_YET, PENDING, REVIEW, SEARCH, STEP, SUCCESS, SUPPOSING};
use crate::wall::{concept_in, wall};
use crate::{Act, ActEffect, Activity, Control, Handover, RunState, Snapshot, problem_of, site_of};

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

/// A sentence, folded, without the goal's own values: a message that says "sorry" is not the page's apology.
fn own_words(line: &str, values: &[String]) -> String {
    values
        .iter()
        .filter(|value| value.contains(' ') || value.len() > 3)
        .fold(fold(line), |line, value| if has_phrase(&line, value) { line.replace(value.as_str(), "") } else { line })
}

fn is_failure(folded: &str) -> bool {
    (FAILURE.occur_in(folded) || COMPLAINT.occur_in(folded)) && !SUPPOSING.occur_in(folded)
}

fn is_success(folded: &str) -> bool {
    let is_future = NOT_YET.occur_in(folded);
    SUCCESS.occur_in(folded)
        && !is_failure(folded)
        && !PENDING.occur_in(folded)
        && (!is_future || folded.contains("thank"))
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
        let present: hashbrown::HashSet<u32> =
            page.controls.iter().filter(|control| !control.is_pressable()).map(field_name).collect();
        !self.fields.is_empty() && self.fields.iter().all(|field| present.contains(field))
    }

    fn new_among<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut old = hashbrown::HashMap::<u32, usize>::new();
        self.lines.iter().for_each(|line| *old.entry(*line).or_default() += 1);
        lines
            .filter(|line| old.get_mut(&hash(line)).filter(|left| **left > 0).map(|left| *left -= 1).is_none())
            .collect()
    }

    /// The first sign of failure, quoted.
    pub fn trouble(&self, page: &Snapshot, values: &[String]) -> Option<String> {
        let says = |line: &str| format!("the page says \"{}\"", cut(line, 200));
        let passing =
            self.activity.added.iter().filter(|_| !self.is_search).chain(&self.activity.alerts).map(String::as_str);
        let is_label = |line: &str| page.controls.iter().any(|control| control.label == line);
        // Search results, prose far down a new page, or a link may use such words in passing.
        let is_thanked = self.has_left(page) && !self.form_remains(page) && self.says_success(page, values);
        let is_message = |line: &&str| {
            let words = own_words(line, values);
            let is_small_print = is_thanked
                && !FAILURE.occur_in(&words)
                && !SUCCESS.occur_in(&words)
                && self.is_after_thanks(page, line);
            line.len() < 300 && is_failure(&words) && !is_label(line) && !is_small_print
        };
        let reach = if self.is_search {
            4
        } else if self.has_left(page) && !self.form_remains(page) {
            25
        } else {
            usize::MAX
        };
        let failure =
            self.new_among(page.lines()).into_iter().take(reach).chain(self.new_among(passing)).find(is_message);
        let alerts = self.new_among(page.errors.iter().map(String::as_str));
        let alert = alerts.into_iter().find(|alert| {
            !is_success(&fold(alert))
                && !PENDING.occur_in(&fold(alert))
                && **alert != page.title
                && !page.headings.iter().any(|h| h == alert)
        });
        let status =
            [0, self.frame_id].iter().filter_map(|frame| page.frame(*frame)?.status).find(|status| *status >= 400);
        let quoted = failure.or(alert).map(says);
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

    fn is_after_thanks(&self, page: &Snapshot, line: &str) -> bool {
        self.new_among(page.lines())
            .into_iter()
            .take_while(|earlier| *earlier != line)
            .any(|earlier| is_success(&fold(earlier)))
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
        let is_label = |line: &str| page.controls.iter().any(|control| control.label == line && !control.disabled);
        self.new_among(page.lines()).into_iter().any(|line| is_success(&own_words(line, values)) && !is_label(line))
    }

    /// The first thing that the page says anew, to quote where it is no clear sign.
    pub fn remark<'a>(&self, page: &'a Snapshot) -> Option<&'a str> {
        self.new_among(page.lines())
            .into_iter()
            .find(|line| line.contains(char::is_alphabetic))
            .map(|line| cut(line, 200))
    }

    pub fn asks_review(&self, page: &Snapshot) -> bool {
        self.new_among(page.lines()).into_iter().take(12).any(|line| line.len() < 120 && REVIEW.occur_in(&fold(line)))
    }

    pub fn judge(&self, page: &Snapshot, values: &[String]) -> Outcome {
        let (remains, success) = (self.form_remains(page), self.says_success(page, values));
        let new = self.new_among(page.lines());
        let handover = wall(page).filter(|need| match need {
            Handover::SignIn => {
                // "Account created" above a sign-in form is a success; "Welcome back" is not.
                let confirms = |line: &&str| !has_phrase(&fold(line), "welcome") && is_success(&fold(line));
                !(self.had_password || success && new.iter().any(confirms))
            }
            _ => !remains || page.captcha,
        });
        if let Some(need) = handover {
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
        let is_waiting = self.activity.busy || (new.len() <= 3 && new.iter().any(|line| PENDING.occur_in(&fold(line))));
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
            self.has_left(page) || (!new.is_empty() && !is_mute)
        };
        let moved_on = if self.fields.is_empty() { self.has_left(page) } else { moved_on };
        let is_enough = !self.needs_word || self.had_password || self.is_step();
        if !is_waiting && (success || (moved_on && is_enough)) { Outcome::Sent } else { Outcome::Silent }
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
                || matches!(departure.judge(after, &self.folded_values()), Outcome::Sent | Outcome::NeedsPerson(_))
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
