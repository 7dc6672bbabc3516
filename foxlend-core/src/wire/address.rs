//! Whether an address plainly acts, as `/items/3/delete`, `/logout` and `?action=trash` do.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use url::form_urlencoded;

use super::operation::Pairs;
use super::vocabulary::{Force, Word, is_asset, names_action, only_shows, opens_suspect, parts, words};

/// A name with more words is a title, such as `how-to-delete-a-branch`.
const MOST_WORDS: usize = 3;
/// The first slash from here on starts the path, with `http` too, as a host has at least one letter.
const SCHEME: usize = "https://".len();

/// A number, a UUID, a hash or a long token. A slug is none, as it could as well be a verb.
pub fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    let is_hex = segment.len() >= 8 && segment.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_token = segment.len() >= 16 && digits >= 3 && segment.bytes().all(|byte| byte.is_ascii_alphanumeric());
    digits > 0 && (digits == segment.len() || is_hex || is_token)
}

/// A segment of a path, as the server reads it.
pub fn decoded(segment: &str) -> Cow<'_, str> {
    form_urlencoded::parse(segment.as_bytes()).next().map_or(Cow::Borrowed(""), |(name, _)| name)
}

/// Whether a GET of this URL is worth a closer look. Nearly none is, so this allocates and parses nothing.
pub fn is_suspect(url: &str) -> bool {
    let bytes = url.as_bytes();
    let path = bytes.iter().skip(SCHEME).position(|byte| *byte == b'/').map_or(bytes.len(), |at| at + SCHEME);
    // Where the last escape ends. Its digits may be letters, which would run into the next word.
    let mut escaped = 0;
    (path + 1..bytes.len()).any(|at| match (bytes[at - 1], bytes[at]) {
        (b'%', b'4'..=b'7') => true,
        (b'a'..=b'z', b'a'..=b'z') if at != escaped => false,
        (b'%', _) => {
            escaped = at + 2;
            false
        }
        (_, byte) => byte.is_ascii_alphabetic() && url.get(at..).is_some_and(opens_suspect),
    })
}

/// The verb that a short name opens or ends with.
fn verb_of(name: &str) -> Option<(Word, Force)> {
    let all: Vec<Word> = words(name).take(MOST_WORDS + 1).collect();
    let is_name = all.len() <= MOST_WORDS && !all.iter().any(|word| only_shows(word.text()));
    // Of three, the last is a verb only as the end of a phrase: `user_sign_out`, and not `how-to-delete`.
    let last =
        all.last().filter(|last| all.len() < MOST_WORDS || parts(name).last().map(str::len) < Some(last.text().len()));
    let verbs = [all.first(), last].into_iter().flatten().filter_map(|word| Some((*word, word.force()?)));
    verbs.filter(|_| is_name).reduce(|one, other| if other.1 > one.1 { other } else { one })
}

fn names_record(query: &Pairs) -> bool {
    let is_named = |name: &str| parts(name).last().is_some_and(|last| matches!(Word::of(&[last]).text(), "id" | "ids"));
    query.iter().any(|(name, value)| is_named(name) && !value.is_empty())
}

fn verb_in_path(path: &str, query: &Pairs) -> Option<Word> {
    let segments: Vec<Cow<str>> = path.split(['/', ':', ';']).filter(|own| !own.is_empty()).map(decoded).collect();
    let ending = segments.last()?.rsplit_once('.').map(|(_, ending)| Word::of(&[ending]));
    let is_file = ending.is_some_and(|ending| is_asset(ending.text()));
    segments.iter().enumerate().find_map(|(at, segment)| {
        let is_last = at + 1 == segments.len();
        let name = segment.rsplit_once('.').filter(|_| is_last).map_or(&**segment, |(name, _)| name);
        // `/rpc/user.delete` has no ending.
        let (verb, force) = verb_of(name).or_else(|| verb_of(segment))?;
        let follows_id = at > 0 && is_id(&segments[at - 1]);
        let has_id = follows_id || segments.get(at + 1).map_or_else(|| names_record(query), |next| is_id(next));
        let is_bare = parts(name).count() == 1;
        let acts = match force {
            // An icon is often named for its button.
            _ if is_file => force == Force::Always && is_last && follows_id && is_bare,
            Force::Always => true,
            Force::WithId => has_id,
            Force::AfterId => follows_id && is_last && is_bare,
        };
        acts.then_some(verb)
    })
}

fn verb_in_query(query: &Pairs) -> Option<Word> {
    query.iter().find_map(|(name, value)| {
        if parts(name).last().is_some_and(|last| names_action(Word::of(&[last]).text())) {
            // A route, as in `r=post/delete`, ends in its action. A field of one letter may hold anything.
            let verb = verb_of(value.rsplit('/').next().unwrap_or_default());
            return verb.filter(|(_, force)| name.len() > 1 || *force == Force::Always).map(|(verb, _)| verb);
        }
        let (verb, force) = verb_of(name)?;
        let is_off = matches!(Word::of(&[value]).text(), "0" | "false" | "no" | "off");
        let is_bare = parts(name).count() == 1;
        let has_id = is_bare && (names_record(query) || (is_id(value) && value != "1"));
        (!is_off && (force == Force::Always || (force == Force::WithId && has_id))).then_some(verb)
    })
}

/// The verb by which an address acts.
pub fn verb_in(path: &str, query: &Pairs) -> Option<String> {
    verb_in_path(path, query).or_else(|| verb_in_query(query)).map(|verb| verb.text().into())
}
