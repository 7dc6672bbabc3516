//! What a label or a key is about, whatever its language or wording.

use once_cell::race::OnceBox;

use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[rustfmt::skip]
pub enum Concept {
    Email, Username, Nickname, Password, Pin, Given, Family, Middle, Name, Honorific, Company, JobTitle,
    /// Spanish "nombre" and its like: the given name beside a family name, else the whole name.
    GivenOrName,
    /// French "nom": the family name beside a given name, else the whole name.
    FamilyOrName,
    Phone, DialCode, Extension, Fax, Street, Street2, Street3, HouseNumber, City, State, PostalCode, Country,
    CardNumber, CardName, CardCode, CardType, Expiry, ExpiryMonth, ExpiryYear, Birthday, Day, Month, Year,
    Gender, Website, Message, Subject, Search, Coupon, OneTimeCode, Captcha, Quantity, Amount, Payee, BankAccount,
    NationalId, Origin, Destination, Start, End, People, Children, Newsletter, Terms, RoundTrip, OneWay, File,
}

impl Concept {
    /// Whether a value of this kind must stay out of every result.
    pub fn is_sensitive(self) -> bool {
        use Concept::*;
        matches!(self, Password | Pin | CardNumber | CardCode | BankAccount | NationalId)
    }

    pub fn of_autocomplete(attribute: &str) -> Option<Self> {
        attribute.split(' ').find_map(|token| tables().tokens.get(token).copied())
    }
}

#[derive(Clone, Copy)]
struct Entry {
    concept: Concept,
    generic: bool,
}

struct Tables {
    /// Keyed without spaces, so that "first name" also names `firstname`.
    names: HashMap<String, Entry>,
    tokens: HashMap<&'static str, Concept>,
    filler: HashSet<&'static str>,
    mild: HashSet<&'static str>,
}

fn tables() -> &'static Tables {
    static TABLES: OnceBox<Tables> = OnceBox::new();
    TABLES.get_or_init(|| {
        let (mut names, mut tokens) = (HashMap::new(), HashMap::new());
        for (concept, autocomplete, phrases) in NAMES {
            tokens.extend(autocomplete.split('|').filter(|token| !token.is_empty()).map(|token| (token, *concept)));
            let entry = |name: &str| (squash(name), Entry { concept: *concept, generic: name.starts_with('?') });
            names.extend(phrases.split('|').map(entry));
        }
        Box::new(Tables { names, tokens, filler: FILLER.iter().collect(), mild: MILD.iter().collect() })
    })
}

pub fn is_filler(word: &str) -> bool {
    tables().filler.contains(word)
}

pub fn is_mild(word: &str) -> bool {
    tables().mild.contains(word)
}

/// A text's meaning.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    /// The concepts that it names, in order.
    pub concepts: Vec<Concept>,
    /// Whether only generic words name them.
    pub generic: bool,
    /// Its meaningful words, in the singular.
    pub words: Vec<String>,
    /// Those of them that name no concept.
    pub rest: Vec<String>,
}

const LONGEST_NAME: usize = 6;

/// The longest name at the start of `words`, and its length in words.
fn name_at(words: &[&str]) -> Option<(Entry, usize)> {
    let (mut joined, mut found) = (String::new(), None);
    for (count, word) in words.iter().take(LONGEST_NAME).enumerate() {
        joined.push_str(word);
        let entry = tables().names.get(joined.as_str()).or_else(|| tables().names.get(singular(&joined)));
        found = entry.map(|entry| (*entry, count + 1)).or(found);
    }
    found
}

/// The concept that `words` open with, and how many words name it.
pub fn opening_concept(words: &[&str]) -> Option<(Concept, usize)> {
    name_at(words).map(|(entry, count)| (entry.concept, count))
}

/// The longest name inside a word: `txtbillingzipcode`, or a script that has no spaces.
fn name_inside(word: &str) -> Option<Entry> {
    if word.len() < 5 {
        return None;
    }
    let starts: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).take(32).collect();
    let shortest = if word.chars().any(|c| c >= '\u{1100}') { 2 } else { 5 };
    let of_length =
        |length: usize| starts.windows(length + 1).find_map(|span| tables().names.get(&word[span[0]..span[length]]));
    (shortest..starts.len().min(18)).rev().find_map(of_length).copied()
}

impl Meaning {
    /// Reads folded prose.
    pub fn of(folded: &str) -> Self {
        Self::read(folded, !folded.is_ascii())
    }

    /// Reads a folded attribute, whose words may run together.
    pub fn of_identifier(folded: &str) -> Self {
        Self::read(folded, true)
    }

    fn read(folded: &str, look_inside: bool) -> Self {
        if folded.is_empty() {
            return Self::default();
        }
        let all: Vec<&str> = words(folded).take(24).collect();
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(rest) = all.get(at..).filter(|rest| !rest.is_empty()) {
            // "mail address 2" is not the longest way to read "email address 2", so a longer name one word on wins.
            let is_longest = |count: usize| name_at(&rest[count - 1..]).is_none_or(|(_, next)| next <= count);
            let name =
                name_at(rest).filter(|(own, count)| *count == 1 || own.concept == Concept::Email || is_longest(*count));
            found.extend(name.map(|(entry, count)| (entry, at..at + count)));
            at += name.map_or(1, |(_, count)| count);
        }
        if look_inside && found.iter().all(|(entry, _)| entry.generic) {
            let unread = all.iter().enumerate().filter(|(at, _)| !found.iter().any(|(_, span)| span.contains(at)));
            found.extend(unread.filter_map(|(at, word)| Some((name_inside(word)?, at..at + 1))).collect_vec());
        }
        // "Passenger name" asks for a name, not for a number of passengers.
        if found.last().is_some_and(|(entry, _)| entry.concept == Concept::Name) {
            found.retain(|(entry, _)| !matches!(entry.concept, Concept::People | Concept::Children));
        }
        let generic = found.iter().all(|(entry, _)| entry.generic);
        let has_name = found.iter().any(|(entry, _)| entry.concept == Concept::Name);
        // "Email or login" offers both; "login email" is an email.
        let offers_choice = all.contains(&"or") || all.contains(&"или");
        found.retain(|(entry, _)| generic || !entry.generic || (offers_choice && entry.concept == Concept::Username));
        if generic && has_name && found.len() > 1 {
            found.retain(|(entry, _)| matches!(entry.concept, Concept::Name | Concept::Payee));
        }
        let meaningful = || all.iter().enumerate().filter(|(_, word)| !is_filler(word));
        let is_named = |at: &usize| found.iter().any(|(_, span)| span.contains(at));
        let concepts = found.iter().map(|(entry, _)| entry.concept).dedup().collect_vec();
        Self {
            words: meaningful().map(|(_, word)| singular(word).into()).collect(),
            rest: meaningful().filter(|(at, _)| !is_named(at)).map(|(_, word)| singular(word).into()).collect(),
            generic: generic && !concepts.is_empty(),
            concepts,
        }
    }

    pub fn names(&self, concept: Concept) -> bool {
        self.concepts.contains(&concept)
    }
}
