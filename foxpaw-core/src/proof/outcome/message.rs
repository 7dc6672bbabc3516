//! What one line of a page says about a press: yes, no, or not yet.

use crate::prelude::*;

/// A longer line is prose, of which only the first sentence is read.
const LONGEST: usize = 300;
/// How many words a "not" reaches over.
const REACH: usize = 5;

/// What the words are an answer to.
#[derive(Default)]
pub struct Pressed {
    /// The button's label, folded.
    pub button: String,
    /// The goal's values, folded: a message that says "sorry" is not the page's apology.
    pub values: Vec<String>,
}

fn sentences(line: &str) -> impl Iterator<Item = &str> {
    line.split_inclusive(". ").flat_map(|part| part.split_inclusive(['!', '?']))
}

fn is_negation(word: &str) -> bool {
    NEGATION.has(word) || word.strip_suffix("nt").is_some_and(|verb| CONTRACTED.has(verb))
}

/// The words around a "no" or a "not", up to the word of success that it undoes.
fn denial(sentence: &str) -> Option<String> {
    let all: Vec<&str> = words(sentence).collect();
    let from = |at: usize| {
        let reach = all.get(at..).filter(|_| is_negation(all[at]) || NONE.has(all[at]))?;
        let end = reach.iter().take(REACH + 1).position(|word| SUCCESS.has(word) && !word.starts_with("thank"))?;
        Some(all[at.saturating_sub(1)..at + end].join(" "))
    };
    (0..all.len()).find_map(from)
}

/// Whether a line says that something is still under way.
pub fn is_pending(line: &str) -> bool {
    let folded = fold(line);
    let trails_off = line.ends_with('…') || line.ends_with("...");
    PENDING.occur_in(&folded) || (trails_off && words(&folded).next().is_some_and(|verb| verb.ends_with("ing")))
}

impl Pressed {
    fn own_words(&self, text: &str) -> String {
        let telling = self.values.iter().filter(|value| value.contains(' ') || value.len() > 3);
        let without =
            |text: String, value: &String| if has_phrase(&text, value) { text.replace(value, "") } else { text };
        self.with_verb_done(telling.fold(fold(text).replace("no thank", ""), without))
    }

    /// After "Block", "has been blocked" is good news; and after "Unlist", so is "is no longer listed".
    fn with_verb_done(&self, folded: String) -> String {
        let Some(verb) = words(&self.button).next().filter(|verb| !SUCCESS.has(verb)) else { return folded };
        let all: Vec<&str> = words(&folded).collect();
        let is_done = |at: usize| {
            let is_told = at > 0 && (at + 1 == all.len() || Phrases("was|were|been|is|now").has(all[at - 1]));
            is_told && all[at].ends_with("ed") && is_kin(all[at], verb) && !SUCCESS.has(all[at])
        };
        let undoes = REMOVAL.has(verb) || verb.starts_with("un") || UNDOING.has(verb);
        match folded.split_once("no longer").filter(|_| undoes) {
            Some((before, _)) => [before, "done"].concat(),
            None => (0..all.len()).map(|at| if is_done(at) { "done" } else { all[at] }).join(" "),
        }
    }

    /// What its sentences state, as opposed to asking or supposing it.
    fn statements(&self, line: &str) -> Vec<String> {
        let read = sentences(line).take(if line.len() < LONGEST { usize::MAX } else { 1 });
        let stated = read.filter(|sentence| !sentence.ends_with('?') && sentence.len() < LONGEST);
        let until_supposed = |sentence: &str| {
            let mut folded = self.own_words(sentence);
            folded.truncate(SUPPOSING.find_in(&folded).unwrap_or(folded.len()));
            folded
        };
        stated.map(until_supposed).collect()
    }

    /// Whether it says something, such as "Draft saved" or "Cancelled", that is good news only after its own button.
    fn is_beside_the_point(&self, folded: &str) -> bool {
        ASKED_FOR.iter().any(|(said, button)| said.occur_in(folded) && !button.occur_in(&self.button))
    }

    /// Whether it says no in a way that undoes even a thank-you.
    pub fn is_failure(&self, line: &str) -> bool {
        let has_stem = |own: &str| !own.is_ascii() && FAILURE_STEMS.iter().any(|stem| own.contains(&fold(stem)));
        let fails =
            |own: &String| FAILURE.occur_in(own) || has_stem(own) || denial(own).is_some_and(|it| PAST.occur_in(&it));
        self.statements(line).iter().any(fails)
    }

    /// Whether it says no in words that a page of thanks may also use in passing.
    pub fn is_complaint(&self, line: &str) -> bool {
        self.statements(line).iter().any(|sentence| COMPLAINT.occur_in(sentence))
    }

    /// Whether it repeats one of the values.
    pub fn is_quoted_in(&self, line: &str) -> bool {
        let folded = fold(line);
        self.values.iter().any(|value| value.len() > 2 && has_phrase(&folded, value))
    }

    pub fn is_success(&self, line: &str) -> bool {
        let whole = self.own_words(line);
        let affirms = |sentence: &str| {
            let folded = self.own_words(sentence);
            let is_foretold =
                FORETELLING.find_in(&folded).zip(SUCCESS.find_in(&folded)).is_some_and(|(will, done)| will < done);
            let is_unmet = is_foretold || NOT_YET.occur_in(&folded) || ORDER.opens(&folded) || sentence.ends_with('?');
            SUCCESS.occur_in(&folded) && (!is_unmet || folded.contains("thank"))
        };
        SUCCESS.occur_in(&whole)
            && sentences(line).any(affirms)
            && !(PENDING.occur_in(&whole) || STALE.occur_in(&whole) || self.is_beside_the_point(&whole))
            && !(self.is_failure(line) || self.is_complaint(line))
            && self.statements(line).iter().all(|sentence| denial(sentence).is_none())
    }

    /// Whether it keeps a page that says nothing else from counting as a yes.
    pub fn is_doubt(&self, line: &str) -> bool {
        let denies = |own: &str| words(own).any(is_negation) && !ADVICE.opens(own) && !PROMISE.occur_in(own);
        let is_unsettled = |own: &str| UNSETTLED.occur_in(own) || self.is_beside_the_point(own);
        let doubts = |own: &String| is_unsettled(own) || denies(own) || denial(own).is_some();
        self.statements(line).iter().any(doubts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(button: &str, expected: &str, lines: &[&str]) {
        let pressed = Pressed { button: button.into(), values: ["thanks all done".into()].into() };
        for line in lines {
            let read = match () {
                () if pressed.is_success(line) => "yes",
                () if pressed.is_failure(line) || pressed.is_complaint(line) => "no",
                () if pressed.is_doubt(line) => "doubt",
                () => "nothing",
            };
            assert_eq!(read, expected, "{line}");
        }
    }

    #[test]
    fn a_word_of_success_counts_only_where_it_is_stated() {
        check("send", "yes", &["Message sent. We will be in touch.", "Thanks! Not received it?", "No problem, thanks"]);
        check("send", "no", &["No changes were saved.", "It hasn’t been sent", "It was never submitted"]);
        check("send", "doubt", &["0 records updated", "Your changes won't be saved", "Your profile isn't complete"]);
        check("send", "nothing", &["Please complete all fields", "Have you paid?", "Last saved 3 days ago"]);
        check("delete", "nothing", &["This will delete the saved query.", "You are about to drop a completed job."]);
        check("send", "nothing", &["Almost done!", "No, thanks", "You wrote: Thanks, all done"]);
    }

    #[test]
    fn some_news_is_good_only_after_its_own_button() {
        check("send", "doubt", &["Draft saved", "You are signed out", "Booking cancelled"]);
        check("save draft", "yes", &["Draft saved"]);
        check("block user", "yes", &["The account has been blocked", "User blocked"]);
        check("block user", "no", &["The account could not be blocked", "That account is already blocked"]);
        check("send", "no", &["The account has been blocked", "The lot is no longer listed"]);
        check("unlist", "yes", &["The lot is no longer listed"]);
        check("log out", "yes", &["You are signed out"]);
        check("cancel booking", "yes", &["Booking cancelled successfully"]);
    }

    #[test]
    fn a_failure_is_read_in_other_scripts_and_at_the_head_of_prose() {
        let prose = format!("We could not take it. {}", "There are many reasons for this. ".repeat(12));
        check("send", "no", &["Si è verificato un errore", "Произошла ошибка", "エラーが発生しました"]);
        check("send", "no", &["오류 발생", &prose]);
        check("send", "nothing", &["Errors: 0"]);
    }

    #[test]
    fn only_what_follows_an_if_is_supposed() {
        check("send", "no", &["Your card was declined. If this persists, call us.", "The report could not be saved"]);
        check("send", "nothing", &["Call us if it has not been delivered.", "Didn't get it?", "We can't wait!"]);
    }
}
