//! The words by which an address, or the name of an operation, says what a request does.

/// The longest word of any table.
const LONGEST: usize = 16;

/// How sure a verb in an address is to act.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Force {
    /// It is also a thing or a folder, so it acts only after an id: `/mail/3/archive`, and not `/archive/2024`.
    AfterId,
    /// It acts on a record whose id is at hand.
    WithId,
    /// It acts wherever it stands.
    Always,
}

/// Each row is a function that knows its words. They are in lower case, and a `match` finds them with no search.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident: $($word:literal)*;)*) => {
        $($(#[$doc])* pub fn $name(word: &str) -> bool {
                        matches!(word, $($word)|*)
        })*

        /// The same words, as lists.
        #[allow(non_upper_case_globals, dead_code, reason = "each has its function's name, and few are needed")]
        mod lists {
            $(pub const $name: &[&str] = &[$($word),*];)*
        }

    };
}

tables! {
    always_acts: "delete" "del" "destroy" "remove" "erase" "purge" "wipe" "truncate" "logout" "logoff" "signout"
        "signoff" "unsubscribe" "deactivate" "revoke" "uninstall" "addtocart" "addtobasket" "abmelden" "loeschen"
        "deconnexion" "supprimer" "eliminar" "borrar";
    acts_with_id: "approve" "reject" "accept" "decline" "cancel" "confirm" "publish" "unpublish" "enable" "disable"
        "activate" "toggle" "subscribe" "unstar" "unfollow" "unwatch" "unlike" "upvote" "downvote" "unban" "unblock"
        "unlock" "unpin" "untrash" "unarchive" "unassign" "reopen" "revert" "rollback" "restore" "resend" "suspend"
        "dismiss" "discard" "retire" "terminate" "mark" "markread" "vote" "impersonate";
    acts_after_id: "archive" "trash" "close" "star" "like" "follow" "ban" "block" "lock" "pin" "spam" "send" "pay"
        "refund" "clear" "flush" "reset" "restart" "stop" "pause" "kill" "complete" "resolve" "save" "drop" "hide";
    /// Beside a verb, these make it the name of something that is shown.
    only_shows: "filter" "filters" "sort" "column" "icon" "button" "btn" "modal" "dialog" "form" "template" "preview"
        "confirmation" "page" "help" "can" "is" "has" "allow" "show" "no" "not" "check" "status" "url" "uri" "link";
        /// Words by which a query may turn a GET into something else, and those that open a phrase that acts.
    misleads: "method" "httpmethod" "mutation" "sign" "log" "add";
    /// Fields of a query whose value says what to do.
    names_action: "action" "act" "doaction" "op" "operation" "do" "cmd" "command" "task" "func" "function" "method"
        "mode" "route" "r" "a";
    /// Endings of files that no program stands behind.
    is_asset: "png" "jpg" "jpeg" "gif" "svg" "ico" "webp" "avif" "css" "js" "mjs" "map" "woff" "woff2" "ttf" "otf"
        "mp3" "mp4" "webm" "ogg" "wav" "wasm" "pdf";
    /// In the singular: a POST to `/filters` or `/searches` makes one.
    reads: "filter" "search" "count" "query" "list" "find" "lookup" "get" "fetch" "suggest" "autocomplete" "typeahead"
        "paginate" "history" "aggregate" "validate" "exists";
    /// A refresh reads if it is of one of these.
    is_session: "token" "auth" "oauth" "session" "jwt";
    /// Besides the verbs that act, what makes a name no read's.
    writes: "create" "add" "new" "insert" "update" "edit" "set" "put" "patch" "write" "store" "saved" "replace"
        "import" "upload" "move" "rename" "merge" "assign" "execute" "exec" "mutate" "mutation" "upsert" "record";
    /// What a page sends for the site's sake, and works without.
    is_needless: "heartbeat" "keepalive" "ping" "beacon" "telemetry" "analytics" "metrics" "rum" "collect" "track"
        "tracking" "pageview" "presence";
    is_draft: "preview" "autosave" "draft" "drafts" "render" "markup" "markdown";
    /// Fields whose value is a kind of record, as often as it is an operation.
    is_vague: "type" "kind" "event" "mode";
}

const fn start_of(word: &[u8]) -> usize {
    (word[0] as usize & 31) << 10 | (word[1] as usize & 31) << 5 | (word[2] as usize & 31)
}

/// A bit for the first three letters of each word that makes a GET suspect.
static STARTS: [u64; 512] = {
    let tables = [lists::always_acts, lists::acts_with_id, lists::acts_after_id, lists::misleads];
    let (mut bits, mut table) = ([0; 512], 0);
    while table < tables.len() {
        let mut at = 0;
        while at < tables[table].len() {
            let start = start_of(tables[table][at].as_bytes());
            bits[start / 64] |= 1 << (start % 64);
            at += 1;
        }
        table += 1;
    }
    bits
};

/// Whether a text starts with such a word. The first letters rule nearly every other out.
pub fn opens_suspect(text: &str) -> bool {
    let is_near =
        text.as_bytes().get(..3).map(start_of).is_some_and(|start| STARTS[start / 64] >> (start % 64) & 1 == 1);
    let is_suspect = |word: Word| word.force().is_some() || misleads(word.text());
    is_near && parts(text).next().is_some_and(|part| is_suspect(Word::of(&[part])))
}

/// A word in lower case, with no allocation. A longer one than any table has is cut, and so is in none.
#[derive(Clone, Copy)]
pub struct Word([u8; LONGEST], usize);

impl Word {
    /// The parts, run together.
    pub fn of(parts: &[&str]) -> Self {
        let (mut letters, mut length) = ([0; LONGEST], 0);
        for (place, byte) in letters.iter_mut().zip(parts.iter().flat_map(|part| part.bytes())) {
            (*place, length) = (byte.to_ascii_lowercase(), length + 1);
        }
        Self(letters, length)
    }

    pub fn text(&self) -> &str {
        core::str::from_utf8(&self.0[..self.1]).unwrap_or_default()
    }

    pub fn force(&self) -> Option<Force> {
        let word = self.text();
        // As in `deleteuser.php`, and not `deleted`, `remover` or `removes`.
        let opens = |verb| word.strip_prefix(verb).is_some_and(|rest| rest.len() > 2 && !rest.starts_with(['d', 'r']));
        match () {
            () if always_acts(word) || opens("delete") || opens("remove") => Some(Force::Always),
            () if acts_with_id(word) => Some(Force::WithId),
            () => acts_after_id(word).then_some(Force::AfterId),
        }
    }
}

/// The runs of letters, cut also where a capital follows a small one.
pub fn parts(text: &str) -> impl Iterator<Item = &str> + Clone {
    let (bytes, mut at) = (text.as_bytes(), 0);
    core::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphabetic)?;
        let ends = |pair: &[u8]| !(pair[1].is_ascii_lowercase() || pair.iter().all(u8::is_ascii_uppercase));
        at = bytes[start..].windows(2).position(ends).map_or(bytes.len(), |last| start + last + 1);
        Some(&text[start..at])
    })
}

/// Each word. One that ends a phrase is joined to its start, so that `sign_out` gives `sign` and `signout`.
pub fn words(text: &str) -> impl Iterator<Item = Word> {
    let mut before = ["", ""];
    parts(text).map(move |part| {
        let ([first, second], word) = (before, Word::of(&[part]));
        before = [second, part];
        match word.text() {
            "out" | "off" | "alive" => Word::of(&[second, part]),
            "save" if second.eq_ignore_ascii_case("auto") => Word::of(&[second, part]),
            "cart" | "basket" => Word::of(&[first, second, part]),
            _ => word,
        }
    })
}
