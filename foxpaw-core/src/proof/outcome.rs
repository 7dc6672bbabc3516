//! What came of a press, judged from what is new on the page.

mod labels;
mod message;
mod trouble;

use self::labels::Labels;
use self::message::{Pressed, is_pending};
use super::{Delivery, Departure, Freshness, Ledger, review};
use crate::page::{Control, Snapshot, is_gate, problem_of, wall};
use crate::prelude::*;

/// A page with no more new lines than this, besides its links and buttons, is a message as a whole.
const TERSE: usize = 5;
const QUOTED_CHARS: usize = 200;

pub enum Outcome {
    /// The page says so, or has moved on.
    Sent,
    /// The page says no, in these words.
    Rejected(Reason),
    NeedsPerson(Handover),
    /// The page has moved on, but to something that is no answer.
    Unsettled(Reason),
    /// The page shows no sign either way.
    Silent,
}

/// A page after a press.
pub struct Aftermath<'a> {
    pub departure: &'a Departure,
    secrets: &'a Secrets,
    pub page: &'a Snapshot,
    pressed: Pressed,
    has_left: bool,
    form_remains: bool,
    /// The lines that were not there before.
    pub new: Vec<&'a str>,
    /// Those of them that are not the labels of controls.
    pub news: Vec<&'a str>,
    /// Where among those the page first says yes.
    thanks: Option<usize>,
}

impl<'a> Aftermath<'a> {
    /// `page`, as the answer to a press that sent `values`, which are folded.
    pub fn new(departure: &'a Departure, page: &'a Snapshot, values: &[String], secrets: &'a Secrets) -> Self {
        let pressed = Pressed { button: fold(&departure.button), values: values.into() };
        let (labels, new) = (Labels::of(page), departure.new_among(page.lines()));
        let news: Vec<&str> = new.iter().copied().filter(|line| !labels.make_up(line)).collect();
        let (has_left, form_remains) = (departure.has_left(page), departure.form_remains(page));
        // Where nothing is seen to have happened, a clock that has ticked or a chat box's greeting is no answer.
        let is_idle = departure.activity.requests.is_empty() && !has_left && form_remains;
        let is_chatter = |line: &str| departure.has_only_ticked(line) || (line.ends_with('?') && is_greeting(line));
        // Nor is anything done by the words of a dialog that has come up with nothing sent, and can still be backed out of.
        let backs_out = |own: &&Control| own.dialog && own.is_called(CALLING_OFF);
        let only_asks = departure.activity.requests.iter().all(|own| own.body.is_none())
            && !has_left
            && departure.new_controls(page).iter().any(backs_out);
        let thanks = news
            .iter()
            .position(|line| pressed.is_success(line) && !(is_idle && is_chatter(line)))
            .filter(|_| !only_asks);
        Self { departure, secrets, page, pressed, has_left, form_remains, new, news, thanks }
    }
}

fn is_greeting(line: &str) -> bool {
    has_phrase(&fold(line), "welcome")
}

impl Aftermath<'_> {
    pub fn judge(&self) -> Outcome {
        // A form that the browser itself has refused has led nowhere.
        if let Some(need) = self.handover().filter(|_| self.departure.activity.invalid.is_empty()) {
            return Outcome::NeedsPerson(need);
        }
        if let Some(reason) = self.trouble() {
            return Outcome::Rejected(reason);
        }
        let Departure { activity, needs_word, had_password, .. } = self.departure;
        if let Some(problem) = problem_of(self.page).filter(|_| !activity.busy) {
            let quoted = self.page.lines().next().map(|line| self.quote(line));
            return Outcome::Rejected(Reason::LedTo(problem.into(), quoted));
        }
        let is_under_way = |line: &&str| is_pending(line) && !self.pressed.is_success(line);
        let is_waiting = activity.busy || (self.new.len() <= 3 && self.new.iter().any(is_under_way));
        let may_be_mute = !needs_word || *had_password || self.departure.is_step();
        if is_waiting || !(self.says_success() || (may_be_mute && self.has_moved_on())) {
            return Outcome::Silent;
        }
        self.doubt().map_or(Outcome::Sent, Outcome::Unsettled)
    }

    pub fn says_success(&self) -> bool {
        self.thanks.is_some()
    }

    /// Whether the page itself says that the press has done its work. That it has moved on does not say so.
    pub fn is_told(&self) -> bool {
        let departure = self.departure;
        // "Cart (2)", after "Add to cart".
        let (noun, is_carted) = (self.pressed.button.rsplit_once(' '), CART.occur_in(&self.pressed.button));
        let has_noun = |line: &str| noun.is_some_and(|(_, noun)| has_phrase(&fold(line), noun));
        let counts = || self.new.iter().any(|line| departure.has_only_ticked(line) && has_noun(line));
        let is_cart = |line: &&str| self.page.headings.iter().any(|own| own == line) && CART.occur_in(&fold(line));
        let quotes = || self.new.iter().any(|line| self.pressed.is_quoted_in(line));
        self.says_success()
            || ((!departure.activity.requests.is_empty() || is_carted) && counts())
            || (is_carted && departure.has_loaded(self.page) && self.new.iter().any(is_cart))
            || (matches!(self.judge(), Outcome::Sent) && (departure.is_search || departure.had_password || quotes()))
    }

    /// How far the page can be believed: it is a new document, or has asked the site again about what was written.
    pub fn freshness(&self, posts: &[String]) -> Freshness {
        // The method of a request that passed the hooks by is not known.
        let requests = &self.departure.activity.requests;
        let written = posts.first().or(requests.first().map(|own| &own.url));
        let mut later = requests.iter().skip_while(|own| Some(&own.url) != written).skip(1);
        let folder = written.and_then(|own| path_of(own).rsplit_once('/')).map_or("", |(folder, _)| folder);
        let is_about_it =
            |url: &str| written.is_some_and(|own| own.starts_with(url)) || (!folder.is_empty() && url.contains(folder));
        let has_asked = later.any(|own| (200..400).contains(&own.status) && is_about_it(&own.url));
        if self.departure.has_loaded(self.page) || has_asked { Freshness::Answered } else { Freshness::InPlace }
    }

    /// Enters that the site has turned the last write down, or failed at it.
    pub fn enter_failure(&self, ledger: &mut Ledger, failure: &Reason) {
        ledger.settle(ledger.last(), self.delivery_of(failure), None);
    }

    /// The line that says that a change has yet to be saved.
    pub fn unsaved(&self) -> Option<Reason> {
        self.news.iter().find(|line| UNSAVED.occur_in(&fold(line))).map(|line| self.says(line))
    }

    /// Whether the page has only moved on, to a document whose scripts may have more to say.
    pub fn is_tentative(&self) -> bool {
        let is_scripted = self.page.frame(self.departure.frame_id).is_some_and(|frame| frame.scripted);
        is_scripted && self.has_left && !(self.departure.is_search || self.departure.is_step() || self.says_success())
    }

    /// The first thing that the page says anew, to quote where it is no clear sign.
    pub fn remark(&self) -> Option<String> {
        self.new.iter().find(|line| line.contains(char::is_alphabetic)).map(|line| self.quote(line))
    }

    /// Secrets are masked first, as one that has been cut short would not be found.
    pub fn quote(&self, line: &str) -> String {
        cut(&self.secrets.scrub(line), QUOTED_CHARS).into()
    }

    fn says(&self, line: &str) -> Reason {
        Reason::Says(self.quote(line))
    }

    /// Whether a failure is the site's own "no". A server that failed, or never answered, may have done the work first.
    fn delivery_of(&self, failure: &Reason) -> Delivery {
        let ((status, is_unanswered), said) = (self.answers(), fold(failure.quoted()));
        let is_refusal = match status {
            _ if is_unanswered => false,
            Some(status @ 400..) => status < 500,
            _ if let Some((_, is_whole)) = self.refusal() => is_whole,
            // The words of failure on a page that also says yes may be about something else.
            _ if MISHAP.occur_in(&said) || self.says_success() => false,
            _ => problem_of(self.page).is_none() || [REFUSAL, COMPLAINT].iter().any(|words| words.occur_in(&said)),
        };
        if is_refusal { Delivery::Rejected } else { Delivery::Unknown }
    }

    /// Whether the page asks for a check before the last press. A mere "Summary" does so only without thanks.
    pub fn asks_review(&self) -> bool {
        let is_held = self.departure.activity.requests.is_empty() && !self.has_left;
        let is_asked_back = || is_held && review::is_asked_back(self.page, &self.news, &self.pressed.button);
        let is_implied = || review::is_headed(self.page, &self.news) || is_asked_back();
        review::is_asked(&self.news) || (!self.says_success() && is_implied())
    }

    /// What a person must supply before the form's fate is known.
    pub fn handover(&self) -> Option<Handover> {
        // "Account created" above a sign-in form is a success; "Welcome back" is not.
        let confirms = |line: &&str| !is_greeting(line) && self.pressed.is_success(line);
        wall(self.page).filter(|need| match need {
            // A form that stays, on a page that was for signing in all along, has an answer of its own.
            Handover::SignIn if self.form_remains && !self.page.controls.iter().any(|control| control.secret) => false,
            // So has one that stays just as it was.
            Handover::SignIn
                if self.form_remains && !self.has_left && self.departure.new_controls(self.page).is_empty() =>
            {
                false
            }
            // And one with a password among its fields that comes back with an error.
            Handover::SignIn if self.form_remains && !is_gate(self.page) && self.trouble().is_some() => false,
            Handover::SignIn => !(self.departure.had_password || self.news.iter().any(confirms)),
            _ => !self.form_remains || self.page.captcha,
        })
    }

    /// A posted comment shows up while its box is emptied. An error may quote a value too, but leaves it in its field.
    fn echoes(&self) -> bool {
        self.departure.is_emptied(self.page) && self.new.iter().any(|line| self.pressed.is_quoted_in(line))
    }

    fn has_moved_on(&self) -> bool {
        let departure = self.departure;
        if !departure.had_fields() {
            return self.has_left;
        }
        if self.form_remains {
            return (departure.is_search && !self.new.is_empty()) || (!self.has_left && self.echoes());
        }
        // Unknown words in the form's place may as well be a refusal, where nothing shows that anything left the page.
        let has_gone = !departure.activity.requests.is_empty() || departure.is_search || departure.is_step();
        departure.has_loaded(self.page)
            || (self.has_left && departure.had_password)
            || ((self.has_left || !self.new.is_empty()) && (has_gone || self.echoes()))
    }

    /// Why a page that has moved on proves nothing yet, if it does not.
    fn doubt(&self) -> Option<Reason> {
        let (page, is_thanked) = (self.page, self.says_success());
        let is_sending = |own: &Control| own.submit && !is_thanked && review::may_confirm(page, own);
        let waits = |own: &&Control| is_sending(own) || review::confirms(page, own);
        if let Some(waiting) = self.asks_review().then(|| page.controls.iter().find(waits)).flatten() {
            return Some(Reason::WaitsFor(waiting.label.clone()));
        } else if self.departure.is_search {
            return None;
        }
        let says_first = || self.quote(self.news.first().unwrap_or(&""));
        // A modal dialog hides the form from a snapshot, so the form may only seem to have gone.
        let choices = page.controls.iter().filter(|control| control.is_pressable()).count();
        if !is_thanked && !self.has_left && choices > 1 && page.controls.iter().all(|control| control.dialog) {
            return Some(Reason::DialogWaits(says_first()));
        }
        let signs_in = SIGN_IN.opens(&self.pressed.button);
        if signs_in && !is_thanked && is_gate(page) {
            return Some(Reason::Needs(Handover::SignIn));
        }
        // The front page that follows a sign-in is no message, and nor is a record that lists what was entered.
        let is_record = self.news.iter().any(|line| self.pressed.values.contains(&fold(line)));
        let is_terse = self.news.len() <= TERSE && !(signs_in || is_thanked || is_record);
        if is_terse && !self.form_remains && self.departure.part_remains(page) {
            return Some(Reason::AskedAgain(says_first()));
        }
        let is_message = |line: &str| is_terse || page.headings.first().is_some_and(|heading| heading == line);
        let mut unthanked = self.news.iter().take(self.thanks.unwrap_or(usize::MAX));
        unthanked.find(|line| is_message(line) && self.pressed.is_doubt(line)).map(|line| self.says(line))
    }
}

/// What a page has to say of the last thing that was done: its alerts, and its sentences of success or failure.
pub fn messages(page: &Snapshot) -> Vec<String> {
    const MOST: usize = 6;
    let reader = Pressed::default();
    let is_sentence = |line: &&str| line.len() < 240 && line.contains(' ') && line.ends_with(['.', '!']);
    let tells = |line: &&str| reader.is_success(line) || reader.is_failure(line) || reader.is_complaint(line);
    let is_new = |line: &&str| !page.errors.iter().any(|error| error.contains(line));
    let said = page.lines().take(400).filter(is_sentence).filter(is_new).filter(tells).take(MOST).map(String::from);
    page.errors.iter().cloned().chain(said).collect()
}

/// Those of a page's short lines that tell of a success.
pub(crate) fn good_news(page: &Snapshot) -> Vec<String> {
    let reader = Pressed::default();

    let is_told = |line: &&str| line.len() < 240 && (line.ends_with(['.', '!']) || fold(line).contains("success"));
    let told = page.lines().take(400).filter(is_told);
    told.filter(|line| !page.has_label(line) && reader.is_success(line)).map(String::from).collect()
}
