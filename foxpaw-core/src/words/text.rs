//! Words, compared without case, accents or punctuation.

use crate::prelude::*;

/// Lower-case words with single spaces between them.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut push = |c: char| match c {
        '\u{300}'..='\u{36f}' | '\'' | '’' => {}
        'ß' => folded.push_str("ss"),
        _ if c.is_ascii_alphanumeric() => folded.push(c.to_ascii_lowercase()),
        _ if c.is_alphanumeric() => folded.extend(c.to_lowercase()),
        _ if !folded.is_empty() && !folded.ends_with(' ') => folded.push(' '),
        _ => {}
    };
    if text.is_ascii() {
        text.bytes().for_each(|byte| push(char::from(byte)));
    } else {
        icu_normalizer::DecomposingNormalizerBorrowed::new_nfd().normalize(text).chars().for_each(&mut push);
    }
    folded.truncate(folded.trim_end().len());
    folded
}

/// [`fold`], in which "A+" is not "A-", "C#" is not "C", and "-40" is not "40".
pub fn fold_signed(text: &str) -> String {
    if !text.contains(['+', '-', '−', '#']) {
        return fold(text);
    }
    let (mut spelled, mut all, mut is_after_word) = (String::new(), text.chars().peekable(), false);
    while let Some(c) = all.next() {
        let ends_word = is_after_word && all.peek().is_none_or(|next| !next.is_alphanumeric());
        let signs_figure =
            !is_after_word && all.peek().is_some_and(|next| next.is_ascii_digit() || "$€£".contains(*next));
        match c {
            '+' if ends_word => spelled.push_str("plus"),
            '#' if ends_word => spelled.push_str("sharp"),
            '-' | '−' if ends_word || signs_figure => spelled.push_str("minus"),
            _ => spelled.push(c),
        }
        is_after_word = spelled.ends_with(char::is_alphanumeric);
    }
    fold(&spelled)
}

/// [`fold`] for an attribute, in which `billingZip2` is three words.
pub fn fold_identifier(name: &str) -> String {
    let mut spaced = String::with_capacity(name.len() + 8);
    let mut previous = ' ';
    for c in name.chars() {
        if (previous.is_lowercase() && c.is_uppercase()) || previous.is_ascii_digit() != c.is_ascii_digit() {
            spaced.push(' ');
        }
        spaced.push(c);
        previous = c;
    }
    fold(&spaced)
}

pub fn words(folded: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    folded.split(' ').filter(|word| !word.is_empty())
}

/// Letters and digits alone: what is left of a value once a mask has had its way.
pub fn squash(text: &str) -> String {
    fold(text).replace(' ', "")
}

pub fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub fn some(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

/// Whether it has a letter or a figure.
pub fn is_worded(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

pub fn singular(word: &str) -> &str {
    match word.strip_suffix('s') {
        Some(stem) if ["sse", "xe", "che", "she"].iter().any(|end| stem.ends_with(end)) => &stem[..stem.len() - 1],
        Some(stem) if stem.len() > 2 && !stem.ends_with('s') => stem,
        _ => word,
    }
}

/// Whether `phrase` stands in `text` as whole words. Both are folded.
pub fn has_phrase(text: &str, phrase: &str) -> bool {
    let is_edge = |side: Option<char>| side.is_none_or(|c| c == ' ');
    let whole =
        |at: usize| is_edge(text[..at].chars().next_back()) && is_edge(text[at + phrase.len()..].chars().next());
    !phrase.is_empty() && text.match_indices(phrase).any(|(at, _)| whole(at))
}

/// Whether `value` occurs in `label` as consecutive whole words.
pub fn names_value(label: &str, value: &str) -> bool {
    has_phrase(&fold(label), &fold(value))
}

/// [`names_value`], but tolerating slips of spelling and up to 8 words in between.
pub fn nearly_names(label: &str, value: &str) -> bool {
    names_in_order(label, value, |seen, wanted| {
        let slips = match wanted.chars().count() {
            _ if has_digit(seen) || has_digit(wanted) => 0,
            0..=3 => 0,
            4..=6 => 1,
            _ => 2,
        };
        seen == wanted || (seen.len().abs_diff(wanted.len()) <= 4 * slips && edits(seen, wanted) <= slips)
    })
}

pub fn names_in_order(label: &str, value: &str, same: impl Fn(&str, &str) -> bool) -> bool {
    let (label, value) = (fold(label), fold(value));
    let (seen, wanted): (Vec<_>, Vec<_>) = (words(&label).collect(), words(&value).collect());
    let from = |start: usize| {
        let mut rest = seen.iter().skip(start).take(wanted.len() + 8);
        wanted.iter().all(|word| rest.any(|other| same(other, word)))
    };
    !wanted.is_empty() && (0..seen.len()).any(from)
}

/// Edit distance, in which a swap of neighbours is one edit. (`strsim` needs `std`.)
fn edits(a: &str, b: &str) -> usize {
    let (a, b): (Vec<_>, Vec<_>) = (a.chars().collect(), b.chars().collect());
    let mut rows: Vec<Vec<usize>> = (0..=a.len()).map(|i| (i..=i + b.len()).collect()).collect();
    for (i, j) in (1..=a.len()).flat_map(|i| (1..=b.len()).map(move |j| (i, j))) {
        let plain =
            (rows[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1])).min(rows[i - 1][j] + 1).min(rows[i][j - 1] + 1);
        let swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
        rows[i][j] = if swapped { plain.min(rows[i - 2][j - 2] + 1) } else { plain };
    }
    rows[a.len()][b.len()]
}

/// FNV-1a. It only tells lines apart.
pub fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The first `most` characters.
pub fn cut(text: &str, most: usize) -> &str {
    text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end])
}

/// A list of folded phrases, with bars between them.
#[derive(Clone, Copy)]
pub struct Phrases(pub &'static str);

impl Phrases {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.split('|').map(str::trim)
    }

    pub fn has(self, folded: &str) -> bool {
        self.0.contains(folded) && self.iter().any(|phrase| phrase == folded)
    }

    pub fn occur_in(self, folded: &str) -> bool {
        // Most texts share no word with the list, which is far quicker to find out.
        let may_occur = |word: &str| self.0.contains(word);
        (folded.len() > 200 || words(folded).any(may_occur))
            && self.iter().any(|phrase| folded.contains(phrase) && has_phrase(folded, phrase))
    }

    /// Where in `folded` the first of them starts.
    pub fn find_in(self, folded: &str) -> Option<usize> {
        let mut starts = [0].into_iter().chain(folded.match_indices(' ').map(|(at, _)| at + 1));
        self.occur_in(folded).then(|| starts.find(|at| self.opens(&folded[*at..])))?
    }

    /// The number of words in the longest phrase that `folded` starts with.
    pub fn opening(self, folded: &str) -> Option<usize> {
        let opens =
            |phrase: &&str| folded.strip_prefix(phrase).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '));
        self.iter().filter(opens).map(|phrase| words(phrase).count()).max()
    }

    pub fn opens(self, folded: &str) -> bool {
        self.opening(folded).is_some()
    }
}
