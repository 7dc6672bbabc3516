//! A first reading of a clause, with no page to go by. The first pattern that fits decides.

use chrono::{Datelike, Months};

use super::clause::{Word, after, folded, literal, opening, skip, spelled};
use crate::plan::{Kind, Requirement, Verb};
use crate::prelude::*;

pub struct Reader<'a> {
    pub parts: Vec<Requirement>,
    /// A clause has forbidden sending the form.
    pub holds: bool,
    pub source: &'a str,
    pub today: Date,
    pub order: Order,
}

fn trim_end<'a, 'b>(words: &'a [Word<'b>], phrases: Phrases) -> &'a [Word<'b>] {
    &words[..words.iter().rposition(|word| !word.is_in(phrases)).map_or(words.len().min(1), |last| last + 1)]
}

fn around<'a, 'b>(words: &'a [Word<'b>], at: Option<usize>) -> Option<(&'a [Word<'b>], &'a [Word<'b>])> {
    let (before, rest) = words.split_at_checked(at?)?;
    Some((before, rest.get(1..)?)).filter(|(before, rest)| !before.is_empty() && !rest.is_empty())
}

/// The words before and after the last of `links`.
fn split<'a, 'b>(words: &'a [Word<'b>], links: Phrases) -> Option<(&'a [Word<'b>], &'a [Word<'b>])> {
    around(words, words.iter().rposition(|word| word.is_in(links)))
}

fn is_capitalised(words: &[Word]) -> bool {
    let is_so = |word: &Word| word.quoted || word.raw.starts_with(char::is_uppercase);
    words.first().is_some_and(is_so) && words.last().is_some_and(is_so)
}

fn is_money(words: &[Word]) -> bool {
    let is_figure = |word: &Word| has_digit(word.raw) && !word.raw.contains(char::is_alphabetic);
    match words {
        [one] => is_figure(one) && one.raw.contains(['$', '€', '£', '.']),
        [figure, unit] => is_figure(figure) && unit.is_in(MONEY_WORD),
        _ => false,
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, today: Date, order: Order) -> Self {
        Self { parts: Vec::new(), holds: false, source, today, order }
    }

    fn text(&self, words: &[Word]) -> String {
        spelled(self.source, words).into()
    }

    fn literal(&self, words: &[Word]) -> String {
        literal(self.source, words).into()
    }

    fn key(&self, words: &[Word]) -> String {
        self.literal(trim_end(skip(words, ARTICLE), CONTROL_NOUN))
    }

    fn push(&mut self, whole: &[Word], key: String, part: Requirement) {
        let mut part = Requirement { text: self.text(whole), key, ..part };
        part.settle_password();
        self.parts.push(part);
    }

    fn setting(&mut self, whole: &[Word], key: &[Word], verb: Option<Verb>) {
        self.push(whole, self.key(key), Requirement { verb, ..Default::default() });
    }

    fn plain(&mut self, whole: &[Word], key: &str, value: String) {
        self.push(whole, key.into(), Requirement { kind: Kind::Value, value: Some(value), ..Default::default() });
    }

    fn dated(&mut self, whole: &[Word], key: String, date: Date, spelled: &[Word]) {
        let written = Some(self.text(spelled));
        self.push(whole, key, Requirement { kind: Kind::Date, date: Some(date), written, ..Default::default() });
    }

    fn calendar(&self, words: &[Word]) -> Option<Found> {
        let raw: Vec<&str> = words.iter().map(|word| if word.quoted { "" } else { word.raw }).collect();
        date::find_calendar(&raw, &folded(words), self.today, self.order)
    }

    /// A keyed value, which is a date if that is all that it says and the key names nothing else.
    pub fn value(&mut self, whole: &[Word], key: String, value: &[Word]) {
        use Concept::*;
        let is_day = |own: &Concept| matches!(own, Birthday | Expiry | Start | End | Day | Origin | Destination);
        let may_be_date = Meaning::of(&fold(&key)).concepts.iter().all(is_day);
        let bare = skip(value, Phrases("on|the"));
        let bare = if bare.len() > 2 && WEEKDAYS.iter().any(|names| bare[0].is_in(*names)) { &bare[1..] } else { bare };
        let found = self.calendar(bare).or_else(|| date::find_relative(&folded(bare), self.today));
        match found.filter(|found| may_be_date && found.words == (0..bare.len())).and_then(|found| found.date) {
            Some(date) => self.dated(whole, key, date, value),
            None => self.plain(whole, &key, self.literal(value)),
        }
    }

    /// Takes "but don't save yet" off the end of a clause.
    pub fn without_hold<'w>(&mut self, words: &'w [Word<'a>]) -> &'w [Word<'a>] {
        let is_keyed = words.iter().any(Word::is_colon);
        let is_object = |own: &Word| {
            own.is_in(TASK_OBJECT) && own.folded != "me" || own.is_in(SAVED_THING) || own.folded == "message"
        };
        let forbids = |at: &usize| {
            let rest = &words[*at..];
            let is_denied = after(rest, NOT).and_then(|rest| after(rest, SAVING));
            let is_said = is_denied.or_else(|| after(rest, UNSENT));
            let submits = rest.iter().take(3).any(|verb| verb.folded.starts_with("submit"));
            is_said.is_some_and(|own| submits || own.iter().all(is_object))
                && (!is_keyed || rest[0].folded == "without")
        };
        let Some(at) = (0..words.len()).find(forbids) else { return words };
        self.holds = true;
        let before = trim_end(&words[..at], POLITE);
        if before.iter().all(|word| word.is_in(POLITE)) { &[] } else { before }
    }

    pub fn clause(&mut self, words: &[Word<'a>]) {
        let words = self.without_hold(words);
        if words.is_empty() || self.new_password(words).is_some() {
            return;
        }
        let is_key = |at: &usize| *at > 0 && self.text(&words[..*at]).chars().count() <= 40;
        let Some(at) = words.iter().position(Word::is_colon).filter(is_key) else {
            return self.sentence(skip(words, POLITE));
        };
        let (key, value) = (skip(&words[..at], Phrases("and|but|also|then")), &words[at + 1..]);
        // "Sign up with email: …" opens with the task, and "Fill in the form: name: …" is all task.
        let (is_task, with) =
            (opening(key, TASK).is_some(), key.iter().position(|own| own.is_in(Phrases("with|using"))));
        if let Some(inner) = value.iter().position(|word| is_task && !word.quoted && word.raw.ends_with(':')) {
            self.sentence(key);
            let key = self.text(&value[..=inner]);
            self.value(value, key.trim_end_matches(':').into(), &value[inner + 1..]);
        } else if let Some((task, key)) = around(key, with.filter(|_| is_task)) {
            self.sentence(task);
            self.value(&words[task.len() + 1..], self.key(key), value);
        } else if opening(key, SHIP) == Some(key.len()) {
            self.shipping(words, value);
        } else {
            self.value(words, self.key(key), value);
        }
    }

    fn sentence(&mut self, words: &[Word]) {
        if let Some(rest) = after(words, SHIP).filter(|rest| !rest.is_empty()) {
            return self.shipping(words, rest);
        } else if self.command(words).is_some() {
            return;
        }
        // "Contact with …" names a field.
        let is_task = opening(words, TASK).is_some() && opening(words, CONTACT_WITH).is_none();
        let (mut start, whole) = (0, [UNSPLIT, NOT, TURN_ON].iter().any(|verbs| opening(words, *verbs).is_some()));
        for at in 1..words.len().saturating_sub(1) {
            let splits = words[at].is_in(SPLITTER) || (is_task && words[at].is_in(TASK_SPLITTER));
            // "back on the 9th" and "leaving from Oslo" are each one part.
            let continues = at == start + 1 && words[start].is_in(SPLITTER);
            if splits && !whole && !continues {
                self.fragment(&words[start..at]);
                start = at;
            }
        }
        self.fragment(&words[start..]);
    }

    /// "change my password from … to …".
    fn new_password(&mut self, words: &[Word]) -> Option<()> {
        let at = words.windows(2).position(|pair| pair[0].is_in(SECRET_NOUN) && pair[1].folded == "from")?;
        let (old, new) = around(&words[at + 2..], words[at + 2..].iter().rposition(|word| word.folded == "to"))?;
        let kind = &words[at].folded;
        self.plain(&words[..at + 2 + old.len()], &format!("current {kind}"), self.literal(old));
        self.plain(&words[at + 2 + old.len()..], &format!("new {kind}"), self.literal(new));
        Some(())
    }

    /// Clauses that open with a verb of their own.
    fn command(&mut self, words: &[Word]) -> Option<()> {
        let rest = |verbs: Phrases| after(words, verbs).filter(|rest| !rest.is_empty());
        let carted = rest(CARTING).filter(|_| words.last().is_some_and(|last| last.is_in(CART)));
        let set = rest(SET).and_then(|rest| around(rest, rest.iter().position(|word| word.folded == "to")));
        let entered = rest(ENTER).filter(|rest| !rest.iter().take(3).any(|word| word.folded == "form"));
        let searched = rest(SEARCHING).filter(|rest| !rest.iter().any(|word| word.is_in(SPLITTER)));
        if let Some((item, _)) = carted.and_then(|rest| split(rest, Phrases("in|into|to"))) {
            let quantity = item.first().and_then(|word| count(&word.folded)).filter(|_| item.len() > 1);
            self.setting(words, &item[usize::from(quantity.is_some())..], Some(Verb::Add(quantity.unwrap_or(1))));
        } else if let Some((key, value)) = set {
            self.value(words, self.key(key), value);
        } else if let Some((value, key)) = entered.and_then(|rest| split(rest, Phrases("in|into|as|for"))) {
            self.value(words, self.key(key), value);
        } else if let Some((value, key)) = rest(CHOOSING).and_then(|rest| split(rest, Phrases("as|for|from"))) {
            self.value(words, self.key(key), skip(value, ARTICLE));
        } else if let Some(rest) = rest(ATTACHING).filter(|rest| rest.iter().any(|word| word.raw.contains('.'))) {
            let (file, key) = split(rest, Phrases("as|to|for|in")).unzip();
            self.plain(words, &key.map_or("file".into(), |key| self.key(key)), self.literal(file.unwrap_or(rest)));
        } else if let Some(rest) = searched {
            self.plain(words, "search", self.literal(rest));
        } else {
            let verbs = [(PRESS, Verb::Press), (TURN_OFF, Verb::Off), (OPEN, Verb::Open), (NOT, Verb::Off)];
            let (rest, verb) = verbs.iter().find_map(|(verbs, verb)| Some((rest(*verbs)?, *verb)))?;
            (opening(words, TASK) <= Some(1)).then_some(())?;
            self.setting(words, if verb == Verb::Off { skip(skip(rest, TURN_ON), DECLINED) } else { rest }, Some(verb));
        }
        Some(())
    }

    /// "ship to Ana Ruiz, 12 Elm Street, Leeds LS1 4AP": the name, if there is one, ends at the first comma.
    fn shipping(&mut self, whole: &[Word], rest: &[Word]) {
        let comma = rest.iter().position(|word| self.source[word.span.end..].starts_with(',')).map_or(0, |at| at + 1);
        let is_named = comma < rest.len() && !has_digit(&self.text(&rest[..comma]));
        let (name, address) = rest.split_at(if is_named { comma } else { 0 });
        if !name.is_empty() {
            self.plain(&whole[..whole.len() - address.len()], "shipping name", self.literal(name));
        }
        self.plain(if name.is_empty() { whole } else { address }, "shipping address", self.literal(address));
    }

    fn fragment(&mut self, words: &[Word]) {
        let mut read = || self.holding_data(words).or_else(|| self.by_preposition(words)).or_else(|| self.named(words));
        let is_object = |rest: &[Word]| rest.iter().all(|word| word.is_in(TASK_OBJECT));
        if words.is_empty() || read().is_some() {
            return;
        }
        // "to support" only says more of the task.
        if after(words, Phrases("to|for")).is_some_and(|rest| !rest.is_empty() && is_object(rest)) {
            return self.setting(words, words, Some(Verb::Task));
        }
        let Some(rest) = after(words, TASK).filter(|_| opening(words, TURN_ON) < opening(words, TASK)) else {
            let switched = after(words, TURN_ON).filter(|rest| !rest.is_empty());
            return self.setting(words, switched.unwrap_or(skip(words, Phrases("for|with|on"))), None);
        };
        let (verb, object) = (&words[..words.len() - rest.len()], skip(rest, TASK_OBJECT));
        let figure = object.iter().position(|word| has_digit(word.raw));
        let is_noun = matches!(object, [only] if !only.is_marked()) && rest.iter().any(|word| word.is_in(ARTICLE));
        let is_name = rest.len() > 1 && rest.iter().all(|word| word.raw.starts_with(char::is_uppercase));
        if is_noun || is_object(rest) || rest.last().is_some_and(|word| word.folded == "form") {
            self.setting(words, words, Some(Verb::Task));
        } else if let Some((payee, sum)) = figure.map(|at| object.split_at(at)).filter(|(_, sum)| is_money(sum)) {
            if !payee.is_empty() {
                self.plain(&words[..words.len() - sum.len()], "payee", self.literal(payee));
            }
            self.plain(words, "amount", sum[0].raw.trim_matches(['$', '€', '£']).into());
        } else if is_name && opening(verb, ENROL).is_some() {
            self.setting(verb, verb, Some(Verb::Task));
            self.plain(rest, "name", self.literal(rest));
        } else {
            self.setting(verb, verb, Some(Verb::Task));
            self.setting(skip(rest, ARTICLE), skip(rest, Phrases("for|me|us")), None);
        }
    }

    /// The key before a value, without the words that link them.
    fn key_before(&self, before: &[Word], otherwise: &str) -> String {
        let key = trim_end(skip(skip(before, Phrases("with|using|for|under")), ENTER), LINK);
        let key = trim_end(key, ARTICLE);
        let is_empty = key.iter().all(|word| word.is_in(KEYLESS));
        if is_empty { otherwise.into() } else { self.key(key) }
    }

    /// Fragments with quoted text, a date, an email address or a phone number.
    fn holding_data(&mut self, words: &[Word]) -> Option<()> {
        let others =
            |span: core::ops::Range<usize>| if span.start == 0 { &words[span.end..] } else { &words[..span.start] };
        // Words after the value that say more than "please" are a part of their own.
        let mut tail = words.len();
        if let Some(at) = words.iter().position(|word| word.quoted) {
            if opening(words, TURN_ON).is_some() && at <= 2 {
                self.setting(words, &words[at..=at], None);
            } else {
                let role = if opening(words, Phrases("as")).is_some() { "name" } else { "message" };
                self.plain(words, &self.key_before(others(at..at + 1), role), words[at].raw.into());
            }
            tail = if at == 0 { tail } else { at + 1 };
        } else if let Some(Found { date: Some(date), words: span }) = self.calendar(words) {
            let key = trim_end(others(span.clone()), Phrases("the|is|on"));
            let key = if key.is_empty() { "date".into() } else { self.key(key) };
            self.dated(words, key, date, &words[span.clone()]);
            tail = if span.start == 0 { tail } else { span.end };
        } else if let Some(at) = words.iter().position(|word| is_email(word.raw)) {
            let address = words[at].raw.trim_matches(['(', ')', '<', '>']);
            // In "as Ana Ruiz (ana@example.com)", the words before the address are a part of their own.
            if at > 0 && address != words[at].raw {
                self.fragment(&words[..at]);
                self.plain(&words[at..=at], "email", address.into());
            } else {
                self.plain(words, &self.key_before(others(at..at + 1), "email"), address.into());
            }
            tail = if at == 0 { tail } else { at + 1 };
        } else if let Some(at) = (0..words.len().min(8)).find(|at| is_phone(&self.text(&words[*at..]))) {
            self.plain(words, &self.key_before(&words[..at], "phone"), self.text(&words[at..]));
        } else {
            let date = self.day_of_month(words)?;
            let (key, day) = words.split_at(words.len() - 2);
            self.dated(words, self.key(trim_end(key, Phrases("on"))), date, day);
        }
        let rest = words.get(tail..).filter(|rest| !rest.iter().all(|word| word.is_in(POLITE) || word.is_in(BOX_NOUN)));
        rest.into_iter().for_each(|rest| self.fragment(rest));
        Some(())
    }

    /// "back on the 9th": the first such day from the date before it on.
    fn day_of_month(&self, words: &[Word]) -> Option<Date> {
        let [_, .., the, last] = words else { return None };
        let day = day_number(&last.folded).filter(|_| the.folded == "the" && !is_number(&last.folded))?;
        let from = self.parts.iter().rev().find_map(|part| part.date).unwrap_or(self.today);
        let ahead = |months: u32| from.0.with_day(1)?.checked_add_months(Months::new(months))?.with_day(day);
        (0..4).filter_map(ahead).map(Date).find(|date| *date >= from)
    }

    /// "from Lyon", "as Ana Ruiz", "for 2 adults", "at 7pm", "deliver tomorrow".
    fn by_preposition(&mut self, words: &[Word]) -> Option<()> {
        let lead = if words.len() > 2 && words[0].is_in(TRAVELLING) { &words[1..] } else { words };
        let (first, rest) = lead.split_first()?;
        let counted = skip(words, Phrases("for|with"));
        let relative = date::find_relative(&folded(words), self.today).filter(|found| found.words.end == words.len());
        let is_object = rest.iter().all(|word| word.is_in(TASK_OBJECT));
        let is_place = !(is_object || rest[0].is_in(ARTICLE) && !is_capitalised(&rest[1..]));
        if first.folded == "at" && date::time_of(&self.text(rest)).is_some() {
            self.plain(words, "time", self.text(rest));
        } else if first.is_in(PLACE) && is_place {
            match relative.filter(|own| own.words.start > 1).and_then(|own| Some((own.date?, own.words.start))) {
                Some((date, at)) => {
                    self.fragment(&words[..at]);
                    self.dated(&words[at..], "date".into(), date, &words[at..]);
                }
                None => self.value(words, first.folded.clone(), rest),
            }
        } else if let Some(Found { date: Some(date), words: span }) = relative {
            self.dated(words, self.key(words), date, &words[span]);
        } else if first.is_in(Phrases("as|under")) && is_capitalised(rest) {
            self.plain(words, "name", self.literal(rest));
        } else if first.folded == "as" && rest.len() == 1 {
            self.plain(words, "username", self.literal(rest));
        } else if let Some(rest) = after(words, Phrases("i am|im")).filter(|rest| is_capitalised(rest)) {
            self.plain(words, "name", self.literal(rest));
        } else if is_money(counted) {
            self.plain(words, "amount", counted[0].raw.trim_matches(['$', '€', '£']).into());
        } else {
            let is_unit = |unit: &[Word]| unit.len() <= 2 && (first.folded == "for" || !unit.is_empty());
            let (number, unit) = counted.split_first().filter(|(_, unit)| is_unit(unit))?;
            let key = if unit.is_empty() { "people".into() } else { self.key(unit) };
            self.plain(words, &key, format!("{}", count(&number.folded)?));
        }
        Some(())
    }

    /// "country Portugal", "my nickname is Kit".
    fn named(&mut self, words: &[Word]) -> Option<()> {
        use Concept::*;
        let own = skip(skip(skip(words, USING), ENTER), ARTICLE);
        if let Some((key, value)) = around(own, own.iter().position(|word| word.folded == "is")) {
            self.value(words, self.key(key), value);
            return Some(());
        }
        let mild = usize::from(own.first().is_some_and(|word| word.is_in(QUALIFIER)));
        let (concept, length) = opening_concept(&folded(&own[mild..]))?;
        let (key, value) = own.split_at(mild + length);
        let is_field = ![Newsletter, Terms, RoundTrip, OneWay, Start, End, Origin, Destination, File, Search, Day]
            .contains(&concept);
        let is_value = value.first().is_some_and(|word| !word.is_in(TASK_OBJECT))
            && opening_concept(&folded(value)).is_none_or(|(c, _)| c != Newsletter);
        let looks_like_data = value.iter().any(|word| word.raw.contains(|c: char| !c.is_lowercase()))
            || matches!(concept, Username | Password | Message);
        (is_field && is_value && looks_like_data).then(|| self.value(words, self.key(key), value))
    }
}
