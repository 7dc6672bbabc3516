//! When two spellings are the same value. Only a field's own formatting may differ.

use once_cell::race::OnceBox;

use crate::prelude::*;

pub fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.') && !text.contains(' '))
}

pub fn is_phone(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || " +-().".contains(c)) && (7..=15).contains(&digits(text).len())
}

/// A value that names several choices: "Red, Green and Blue".
pub fn items(value: &str) -> Vec<&str> {
    let items = value.split([',', ';', '+', '\n']).flat_map(|part| part.split(" and "));
    items.map(str::trim).filter(|item| !item.is_empty()).collect()
}

/// A bare number, such as `-12.5`. Parsing it would bring 14 kB of tables into the wasm.
pub fn is_figure(text: &str) -> bool {
    is_number(&text.strip_prefix(['-', '+']).unwrap_or(text).replacen('.', "", 1))
}

/// An amount as digits with a point, so that `1,200.50`, `€1.200,5` and `1200.5` are one.
pub fn amount(text: &str) -> Option<String> {
    let bare: String = text.chars().filter(|c| !c.is_whitespace() && !"$€£¥%'".contains(*c)).collect();
    let (sign, figure) = bare.strip_prefix('-').map_or(("", &*bare), |rest| ("-", rest));
    figure.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',').then_some(())?;
    let is_decimal = |whole: &str, part: &str| part.len() != 3 || whole == "0" || figure.matches(['.', ',']).eq(["."]);
    let (whole, part) = figure.rsplit_once(['.', ',']).filter(|own| is_decimal(own.0, own.1)).unwrap_or((figure, ""));
    let grouped = whole.split(['.', ',']).skip(1).all(|group| group.len() == 3);
    (grouped && !digits(figure).is_empty()).then(|| format!("{sign}{}.{}", digits(whole), part.trim_end_matches('0')))
}

/// A phone field may add or drop the country's code, and the 0 that goes with it.
fn adds_code(long: &str, short: &str) -> bool {
    let code = digits(long).strip_suffix(digits(short).trim_start_matches('0')).map(str::len);
    long.starts_with('+') && !short.starts_with('+') && digits(short).len() >= 7 && matches!(code, Some(..=3))
}

/// Whether a field that was given `typed` and now shows `shown` kept the value.
pub fn kept(typed: &str, shown: &str) -> bool {
    let spaced = |text: &str| text.to_lowercase().split_whitespace().join(" ");
    let is_masked_number = |text: &str| !digits(text).is_empty() && !text.contains(char::is_alphabetic);
    // A mask adds its own marks to a long number. "3-5" as "35", or "-5 kg" as "5 kg", is another value.
    let runs = |text: &str| text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    let is_merged = digits(typed).len() < 4 && amount(typed).is_none() && runs(shown) < runs(typed);
    if spaced(typed) == spaced(shown) {
        true
    } else if is_merged || (typed.starts_with('-') && !shown.contains(['-', '('])) {
        false
    } else if is_masked_number(typed) && is_masked_number(shown) {
        let is_same = digits(typed) == digits(shown) && typed.starts_with('-') == shown.starts_with('-');
        let is_same = is_same || adds_code(shown, typed) || adds_code(typed, shown);
        amount(typed).zip(amount(shown)).map_or(is_same, |(a, b)| a == b)
    } else {
        // A code, such as a postcode or an IBAN, may be grouped. Other text must keep its punctuation and accents.
        let ungrouped =
            |text: &str| (text.to_lowercase().replace([' ', '-'], ""), text.ends_with('-'), text.starts_with('-'));
        !digits(typed).is_empty() && !typed.contains('@') && ungrouped(typed) == ungrouped(shown)
    }
}

/// The ISO code that a country's or a state's name stands for. A code may stand for several states.
fn regions(name: &str) -> &'static [&'static str] {
    static CODES: OnceBox<HashMap<String, Vec<&'static str>>> = OnceBox::new();
    let table = CODES.get_or_init(|| {
        let countries = include_str!(concat!(env!("OUT_DIR"), "/countries.txt")).lines().chain(COUNTRY_ALIASES.lines());
        let states = include_str!(concat!(env!("OUT_DIR"), "/states.txt")).lines();
        let mut table = HashMap::<_, Vec<_>>::new();
        for (line, code_at) in countries.map(|line| (line, 0)).chain(states.map(|line| (line, 1))) {
            line.split('|')
                .for_each(|name| table.entry(squash(name)).or_default().extend(line.split('|').nth(code_at)));
        }
        Box::new(table)
    });
    table.get(&squash(name)).map_or(&[], Vec::as_slice)
}

pub fn is_country(name: &str) -> bool {
    name.len() > 2 && regions(name).iter().any(|code| code.len() == 2) || name == "UK"
}

pub fn is_state(name: &str) -> bool {
    regions(name).iter().any(|code| code.len() > 2)
}

/// Whether two texts name one number, month, time, country or state.
pub fn equivalent(a: &str, b: &str) -> bool {
    let number = |text: &str| {
        count(&fold(text)).filter(|_| !text.starts_with('-') && !text.ends_with('+')).or_else(|| month(&fold(text)))
    };
    let same_year = |long: &str, short: &str| short.len() == 2 && long.strip_prefix("20") == Some(short);
    let is_one_place = || !regions(a).is_empty() && regions(b).iter().any(|code| regions(a).contains(code));
    (number(a).is_some() && number(a) == number(b))
        || (is_number(a) && (same_year(a, b) || same_year(b, a)))
        || (time_of(a).is_some() && time_of(a) == time_of(b))
        || (!is_number(a) && !is_number(b) && is_one_place())
}

/// How well a choice's label says `value`, from 1 up. "Express (2 days)" says "Express"; "Extra large" does not say
/// "large". `topic` holds the words of the field and the key, which a label may repeat: "2 adults", "Team plan".
pub fn says(label: &str, value: &str, topic: &[String]) -> Option<u8> {
    let own = |text: &str| -> Vec<String> {
        let is_own = |word: &&str| !is_filler(word) && !topic.iter().any(|other| other == singular(word));
        words(&fold_signed(text)).filter(is_own).map(|word| singular(word).into()).collect()
    };
    let parts = label.split(['(', ')', '–', '—', ',', '·', '|', '$', '€', '£']).flat_map(|part| part.split(" - "));
    let parts = || parts.clone().flat_map(|part| part.split(": ")).map(str::trim);
    let signed = fold_signed(value);
    let same = |text: &str| {
        let own = fold_signed(text);
        own == signed || (digits(text).is_empty() && own.replace(' ', "") == signed.replace(' ', ""))
    };
    let same_own = |text: &str| !own(value).is_empty() && own(text) == own(value);
    match () {
        () if label.trim().eq_ignore_ascii_case(value.trim()) => Some(6),
        () if fold(value).is_empty() => None,
        () if same(label) => Some(5),
        () if same_own(label) => Some(4),
        () if equivalent(value, label) => Some(3),
        () if parts().next().is_some_and(|head| same(head) || same_own(head) || equivalent(value, head)) => Some(2),
        () => parts().any(|part| same(part) && !is_number(part)).then_some(1),
    }
}

/// The one best of `all`; none if two that do not stand for the same rank alike.
pub fn best<T>(all: &[T], key: fn(&T) -> &str, rank: impl Fn(&T) -> Option<u8>) -> Option<&T> {
    let tied = top(all, |item| rank(item));
    tied.first().copied().filter(|first| tied.iter().all(|other| key(other) == key(first)))
}
