//! Finds the frame of a goal: its questions, conditions, prohibitions, presses and things to open. Whatever else a
//! clause says is left for the page to settle.

use super::clause::{Word, after, find, opening, skip, spelled, words_of};
use super::literal::{Opening, Pressed};
use super::parts::Reader;
use super::{Cart, Clause, Say, Wording, Words, clause, condition, literal, question};
use crate::plan::{Command, Limits, Mode, Part, Requirement, Step, Verb};
use crate::prelude::*;

/// How many conditions may lie inside each other.
const DEEPEST: usize = 3;

/// What a run is to do.
#[derive(Clone, Default)]
pub struct Agenda {
    pub steps: Vec<Step<Words>>,
    pub limits: Limits,
    /// Why none of it may be begun.
    pub fault: Option<Reason>,
}

pub fn parse(text: &str, calendar: Calendar) -> Agenda {
    let mut agenda = Agenda::default();
    agenda.limits.risks = asked_risks(text);
    agenda.steps = Framer::new(text, calendar, &mut agenda, 0).steps();
    agenda
}

/// The steps of a plan's `say`, whose prohibitions hold for all of that plan. They send the form that they fill,
/// unless they say not to.
pub fn said(text: &str, calendar: Calendar, limits: &mut Limits) -> Result<Vec<Step<Words>>, String> {
    let (mut own, mut secrets) = (parse(text, calendar), Secrets::default());
    passwords_in(text).into_iter().for_each(|value| secrets.add(value));
    own.fault.map_or(Ok(()), |reason| Err(secrets.scrub(&format!("{reason}"))))?;
    limits.never.append(&mut own.limits.never);
    limits.untouched.append(&mut own.limits.untouched);
    limits.risks.append(&mut own.limits.risks);
    Ok(own.steps.into_iter().chain((!own.limits.holds).then(|| Step::Do(String::new(), Command::Close))).collect())
}

/// One clause by itself, such as what is left of a chore once its record has been found.
pub fn clause_of(text: &str, calendar: Calendar) -> Clause {
    let (words, mut reader) = (words_of(text), Reader::new(text, calendar.today, calendar.order));
    reader.clause(&words);
    prose_clause(text, &words, reader.parts)
}

fn prose_clause(source: &str, words: &[Word], parts: Vec<Requirement>) -> Clause {
    let verb = skip(words, COURTESY);
    let part = |mut asked: Requirement| {
        // "change the status from Open to Closed"
        let was = asked.key.split_once(" from ").filter(|_| opening(verb, CHANGE).is_some() && asked.value.is_some());
        let was = was.map(|(key, was)| (String::from(key), String::from(was.trim_matches(['"', '\'', '“', '”']))));
        let was = was.map(|(key, was)| (asked.key = key, was).1);
        let mode = if opening(verb, APPENDING).is_some() { Mode::Add } else { Mode::Replace };
        Part { mode, was, ..asked.into() }
    };
    let parts = parts.into_iter().map(part).collect();
    Clause { text: spelled(source, words).into(), wording: Wording::Prose, parts }
}

/// The values that follow a word such as "password", whether or not the clause around them is understood.
pub fn passwords_in(text: &str) -> Vec<&str> {
    let words = words_of(text);
    let is_link = |word: &&Word| word.is_colon() || word.is_in(PASSWORD_LINK);
    let mut found = Vec::new();
    for at in (0..words.len()).filter(|at| words[*at].is_in(PASSWORD)) {
        let clause = || words[at + 1..].iter().take(12).take_while(|word| !word.is_stop());
        // In "the password of Ana to …" it is the value after "to".
        let named = clause().next().filter(|word| word.is_in(Phrases("of|for")));
        let mut rest = clause().skip_while(|word| named.is_some() && word.folded != "to");
        found
            .extend(rest.find(|word| !is_link(word)).filter(|word| word.is_marked() || named.is_some()).map(|w| w.raw));
    }
    found.retain(|value| !value.contains("{{"));
    found
}

struct Framer<'a, 'b> {
    source: &'a str,
    calendar: Calendar,
    reader: Reader<'a>,
    agenda: &'b mut Agenda,
    depth: usize,
    steps: Vec<Step<Words>>,
}

impl<'a, 'b> Framer<'a, 'b> {
    fn new(source: &'a str, calendar: Calendar, agenda: &'b mut Agenda, depth: usize) -> Self {
        let reader = Reader::new(source, calendar.today, calendar.order);
        Self { source, calendar, reader, agenda, depth, steps: Vec::new() }
    }

    /// The text between two clauses.
    fn gap(&self, before: &[Word], after: &[Word]) -> &'a str {
        let span = before.last().zip(after.first()).map(|(last, first)| last.span.end..first.span.start);
        span.and_then(|span| self.source.get(span)).unwrap_or("")
    }

    fn steps(mut self) -> Vec<Step<Words>> {
        let (source, clauses) = (self.source, clause::split(self.source, self.calendar.today));
        let ends_sentence = |a: &[Word], b: &[Word]| {
            self.gap(a, b).contains(['.', ';', '\n', '?', '!', '|']) && opening(b, OTHERWISE).is_none()
        };
        let sentences: Vec<&[Vec<Word>]> = clauses.chunk_by(|a, b| !ends_sentence(a, b)).collect();
        if self.depth == 0 {
            if question::is_asked(source, &sentences) {
                self.agenda.fault = Some(Reason::Question);
            }
            self.agenda.limits.only_searches = question::only_searches(&clauses);
        }
        for sentence in sentences {
            let mut at = self.conditional(sentence).map_or(0, |()| sentence.len());
            while let Some(clause) = sentence.get(at) {
                let joined = sentence.get(at + 1).and_then(|next| literal::joined(source, clause, next));
                let gap = at.checked_sub(1).map(|before| self.gap(&sentence[before], clause));
                at += 1 + usize::from(joined.is_some());
                match joined.or_else(|| literal::fronted(source, clause)) {
                    Some(text) => self.say(clause_of(&text, self.calendar)),
                    None => self.clause(clause, gap),
                }
            }
        }
        self.agenda.limits.holds |= self.reader.holds;
        self.steps
    }

    fn inner(&mut self, words: &[Word]) -> Vec<Step<Words>> {
        Framer::new(spelled(self.source, words), self.calendar, self.agenda, self.depth + 1).steps()
    }

    /// "If …, …", "… only if …" and "… unless …", each with an "otherwise" if need be.
    fn conditional(&mut self, sentence: &[Vec<Word<'a>>]) -> Option<()> {
        let is_conditional = |clause: &Vec<Word>| {
            let key = &clause[..clause.iter().position(Word::is_colon).unwrap_or(clause.len())];
            find(key, IF).is_some() || find(clause, ONLY_IF).is_some()
        };
        sentence.iter().any(is_conditional).then_some(())?;
        let span = sentence.first()?.first()?.span.start..sentence.last()?.last()?.span.end;
        let mut all = words_of(self.source.get(span.clone())?);
        all.iter_mut().for_each(|word| word.span = word.span.start + span.start..word.span.end + span.start);
        let words = skip(&all, COURTESY);
        let (main, otherwise) =
            find(words, OTHERWISE).map_or((words, &[][..]), |(at, length)| (&words[..at], &words[at + length..]));
        let (at, length) = find(main, IF)?;
        let (test, body) = if at > 0 {
            (&main[at + length..], &main[..at])
        } else {
            let rest = &main[length..];
            let is_verb = |at: &usize| [PRESS, CHANGE, ACTION].iter().any(|verbs| rest[*at].is_in(*verbs));
            let end = rest.iter().position(|word| word.is_stop() || word.folded == "then");
            rest.split_at(end.or_else(|| (3..rest.len()).find(is_verb)).unwrap_or(rest.len()))
        };
        let text = String::from(spelled(self.source, words));
        match condition::parse(self.source, test).filter(|_| !body.is_empty() && self.depth < DEEPEST) {
            Some(condition) => {
                let (own, other) = (self.inner(body), self.inner(otherwise));
                let (then, other) = if main[at].folded == "unless" { (other, own) } else { (own, other) };
                self.steps.push(Words::Step(Step::If(text, condition, then, other).into()).into());
            }
            None => _ = self.agenda.fault.get_or_insert(Reason::NotUnderstood(text)),
        }
        Some(())
    }

    /// `gap` is the text between it and the clause before it in its sentence.
    fn clause(&mut self, whole: &[Word<'a>], gap: Option<&str>) {
        let whole = self.reader.without_hold(whole);
        let (start, words) = (self.reader.parts.len(), skip(whole, COURTESY));
        self.reader.clause(if whole.iter().any(Word::is_colon) { whole } else { words });
        let (parts, text) = (self.reader.parts[start..].to_vec(), String::from(spelled(self.source, words)));
        let is_later = gap.is_none_or(|gap| has_phrase(&fold(gap), "then"));
        if let Some(Step::Say(Words::Press(before))) = self.steps.last_mut() {
            before.may_wait = !is_later;
        }
        let is_keyed =
            whole.iter().any(Word::is_colon) && parts.iter().any(|part| part.value.is_some() || part.date.is_some());
        let only = if let [only] = &parts[..] { only.verb } else { None };
        // "Open an issue" makes one.
        let opened = after(words, OPEN).filter(|rest| opening(rest, Phrases("a|an|every|each")).is_none());
        let kind = match only {
            _ if parts.is_empty() || words.iter().all(|word| word.is_in(COURTESY)) => return,
            _ if is_keyed || parts.iter().any(|part| part.key.starts_with("current p")) => {
                return parts.into_iter().for_each(|part| self.say(Clause::keyed(part.into())));
            }
            _ if let Some(wording) = forbid(self.source, words, &mut self.agenda.limits) => {
                return self.say(Clause { wording, ..prose_clause(self.source, words, parts) });
            }
            Some(Verb::Press) if let Some(own) = literal::as_choice(self.source, words) => {
                return self.say(clause_of(&own, self.calendar));
            }
            Some(Verb::Press) => Words::Press(Pressed::new(&text, self.source, after(words, PRESS).unwrap_or(words))),

            Some(Verb::Open) if let Some(rest) = opened => match rest {
                [only] if only.raw.starts_with('/') || only.raw.contains("://") => {
                    Words::Step(Step::Do(text, Command::Go(only.raw.into())).into())
                }
                _ => Words::Open(Opening::new(&text, self.source, rest)),
            },
            Some(Verb::Add(_)) => Words::Cart(Cart::new(parts[0].clone())),
            _ => return self.prose(words, parts, gap.filter(|_| !is_later)),
        };
        self.steps.push(kind.into());
    }

    /// A name after "and" or a comma may go on with the clause before it, as in "Salt and Pepper".
    fn prose(&mut self, words: &[Word<'a>], parts: Vec<Requirement>, gap: Option<&str>) {
        let mut clause = prose_clause(self.source, words, parts);
        let is_bare = clause.parts.iter().all(|part| part.asked.verb.is_none()) && !clause::is_instruction(words);
        let is_bare = is_bare && !words[0].is_in(ACTION);
        let is_name = is_bare && (words.len() == 1 || words.iter().all(Word::is_marked));
        let goes_on = is_name || opening(words, EXCEPT).or(opening(words, NAMING)).is_some();
        if let (Some(gap), Some(Step::Say(Words::Clauses(Say { clauses, .. })))) = (gap, self.steps.last_mut())
            && let Some(before) = clauses.last_mut().filter(|before| before.wording == Wording::Prose)
            && (goes_on || (is_bare && find(&words_of(&before.text), EXCEPT).is_some()))
        {
            before.text = format!("{}{gap}{}", before.text, clause.text);

            return before.parts.append(&mut clause.parts);
        }
        self.say(clause);
    }

    fn say(&mut self, clause: Clause) {
        match self.steps.last_mut() {
            Some(Step::Say(Words::Clauses(say))) => say.clauses.push(clause),
            _ => {
                let is_shopping = self.steps.iter().any(|own| matches!(own, Step::Say(Words::Cart(_))));
                self.steps.push(Words::Clauses(Say::new([clause].into(), is_shopping)).into());
            }
        }
    }
}

/// Notes what a clause such as "do not click …" or "leave … as it is" forbids.
fn forbid(source: &str, words: &[Word], limits: &mut Limits) -> Option<Wording> {
    if let Some(rest) = after(words, LEAVING) {
        let (at, _) = find(rest, UNTOUCHED).filter(|(at, length)| at + length == rest.len())?;
        limits.untouched.push(spelled(source, &rest[..at]).into());
        return Some(Wording::Prohibition);
    }
    let rest = after(words, NOT).or_else(|| after(words, AVOIDING))?;
    let (list, name, wording) = match (after(rest, PRESS), after(rest, TOUCHING)) {
        (Some(name), _) => (&mut limits.never, name, Wording::Prohibition),
        (_, Some(name)) => (&mut limits.untouched, name, Wording::Prohibition),
        _ => (&mut limits.never, rest, Wording::Negation),
    };
    list.push(spelled(source, name).into());
    Some(wording)
}
