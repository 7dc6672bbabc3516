//! What was done with a loan: its pages, writes, downloads and refusals, in plain words. No query and no body is kept.

use foxlend_core::Scope;
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use url::Url;

use crate::scope::name_of;
use crate::spreadsheet::csv_of;
use crate::{Error, refuse};

/// How long a record is kept after its loan's end.
pub const KEPT_DAYS: u32 = 7;
const MOST_LINES: usize = 2000;
const TEXT_CHARS: usize = 200;
const VERSION: u32 = 1;

/// Something that has happened in a loan.
#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Happening {
    /// A tab shows this page. It is told again when the title changes.
    Page { url: String, title: String },
    /// foxlend's receipt. One that was sent is told again, under the same id, with its status.
    Write {
        id: String,
        method: String,
        url: String,
        sent: bool,
        reason: String,
        #[serde(default)]
        status: Option<u16>,
        #[serde(default)]
        action: Option<String>,
    },
    /// An agent has fetched a file.
    Download { url: String, bytes: u32 },
    /// A page was kept from saving a file into the user's own folder.
    Unsaved { name: String },
    /// The fence has stopped a request.
    Fenced { url: String },
    /// The user has not approved a press.
    Denied { label: String },
    /// The scope did not cover something.
    Short { why: String },
    /// The user has changed the scope.
    Scope {
        #[tsify(type = "import('foxgate').Scope")]
        scope: Scope,
    },
}

/// What a line is about, the least worth keeping first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    /// What a page sent by itself.
    Site,
    /// A page that was shown.
    Page,
    /// Something that was stopped.
    Refusal,
    /// A file that was fetched.
    Download,
    /// A change of scope.
    Scope,
    /// A request that may write, and was let through.
    Write,
}

/// One line of a [`LoanRecord`].
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct Line {
    /// When it first happened, in epoch milliseconds.
    pub at: f64,
    /// What it is about.
    pub topic: Topic,
    /// What happened.
    pub words: String,
    /// Where.
    pub detail: String,
    /// How often.
    pub count: u32,
    /// The id of its latest receipt.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[tsify(optional)]
    receipt: String,
}

/// One loan's activity, as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LoanRecord {
    version: u32,
    /// The loan's id.
    pub id: String,
    /// Its site.
    pub site: String,
    /// The agent that held it.
    #[serde(default)]
    pub holder: Option<String>,
    /// When it began.
    pub started_at: f64,
    /// When it ended, or is due to.
    pub ends_at: f64,
    /// Oldest first.
    pub lines: Vec<Line>,
    /// How many lines have made room for later ones.
    pub dropped: u32,
}

fn short(text: &str) -> String {
    // Marks of direction could reorder the words around a page's own.
    let is_shown = |c: &char| !c.is_control() && !matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().filter(is_shown).take(TEXT_CHARS).collect()
}

/// A host and a path. Some servers put the session after a semicolon.
fn place(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return String::new() };
    short(url[url::Position::BeforeHost..url::Position::AfterPath].split(';').next().unwrap_or_default())
}

/// Firefox gives a page with no title its address for one, query and all.
fn is_untitled(url: &str, title: &str) -> bool {
    let host =
        place(url).split('/').next().map(|host| format!("{}/", host.trim_start_matches("www."))).unwrap_or_default();
    title.is_empty() || title.contains(&host)
}

/// Why a write went or did not, in the user's words.
fn cause(reason: &str) -> &'static str {
    match reason {
        "approved" => "you approved the press",
        "allowed" => "you allowed it",
        "rule" => "one of your rules allows it",
        "denied" => "you said no",
        "timeout" => "no answer came in time",
        "needless" => "the page does not need it",
        "unapproved" => "its form's sending was not approved",
        "ended" => "the loan had ended",
        _ => "nobody could be asked",
    }
}

impl Happening {
    fn line(self, at: f64) -> Line {
        let line = |topic, words, detail| Line { at, topic, words, detail, count: 1, receipt: String::new() };
        match self {
            Self::Page { url, title } if is_untitled(&url, &title) => {
                line(Topic::Page, "Opened a page".into(), place(&url))
            }
            Self::Page { url, title } => line(Topic::Page, format!("Opened “{}”", short(&title)), place(&url)),
            Self::Write { id, method, url, sent, reason, status, action } => {
                let after = action.map(|action| format!(" after “{}”", short(&action))).unwrap_or_default();
                let answer = match status {
                    Some(status @ 400..) => format!("the site refused it with HTTP {status}"),
                    Some(status) => format!("the site answered HTTP {status}"),
                    None => "no answer was seen".into(),
                };
                let (topic, words) = match sent {
                    true if reason == "site" => (Topic::Site, "The site sent a request of its own".into()),
                    true => (Topic::Write, format!("Sent a write{after}, as {}; {answer}", cause(&reason))),
                    false => (Topic::Refusal, format!("Blocked a write{after}, as {}", cause(&reason))),
                };
                Line { receipt: id, ..line(topic, words, format!("{} {}", short(&method), place(&url))) }
            }
            Self::Download { url, bytes } => {
                line(Topic::Download, format!("Downloaded a file of {} kB", bytes.div_ceil(1000)), place(&url))
            }
            Self::Unsaved { name } => line(Topic::Refusal, "Kept a page from saving a file".into(), short(&name)),
            Self::Fenced { url } => {
                let host = place(&url).split('/').next().unwrap_or_default().into();
                line(Topic::Refusal, "Blocked a request to another host".into(), host)
            }
            Self::Denied { label } => {
                line(Topic::Refusal, format!("Did not press “{}”, as you did not approve", short(&label)), "".into())
            }
            Self::Short { why } => line(Topic::Refusal, format!("Stopped, as {}", short(&why)), "".into()),
            Self::Scope { scope } => line(Topic::Scope, format!("You set the scope to {}", name_of(scope)), "".into()),
        }
    }
}

impl LoanRecord {
    /// An empty one.
    pub fn new(id: &str, site: &str, started_at: f64, ends_at: f64) -> Self {
        let (id, site) = (id.into(), site.into());
        Self { version: VERSION, id, site, holder: None, started_at, ends_at, lines: Vec::new(), dropped: 0 }
    }

    /// Reads a stored one.
    pub fn open(json: &str) -> Result<Self, Error> {
        match serde_json::from_str::<Self>(json) {
            Ok(record) if record.version == VERSION => Ok(record),
            _ => refuse!("an activity record is damaged, or from a later version"),
        }
    }

    /// Whether it has been kept for long enough.
    pub fn is_due(&self, now: f64) -> bool {
        now > self.ends_at + f64::from(KEPT_DAYS) * 86_400_000.0
    }

    /// Adds a line, or counts or completes one that it has.
    pub fn note(&mut self, happening: Happening, at: f64) {
        let has_status = matches!(happening, Happening::Write { status: Some(_), .. });
        let new = happening.line(at);
        let is_like = |old: &Line| (old.topic, &old.words, &old.detail) == (new.topic, &new.words, &new.detail);
        let known = match new.topic {
            Topic::Site if has_status => return,
            Topic::Site | Topic::Refusal => self.lines.iter().rposition(is_like),
            Topic::Write => self.lines.iter().rposition(|old| old.receipt == new.receipt),
            Topic::Page => {
                let last = self.lines.iter().rposition(|old| old.topic >= Topic::Download || old.topic == Topic::Page);
                last.filter(|&at| self.lines[at].topic == Topic::Page && self.lines[at].detail == new.detail)
            }
            Topic::Download | Topic::Scope => None,
        };
        match known.map(|at| &mut self.lines[at]) {
            Some(old) if matches!(new.topic, Topic::Write | Topic::Page) => old.words = new.words,
            Some(old) => old.count = old.count.saturating_add(1),
            None => self.lines.push(new),
        }
        // A page that floods the record must not be able to push a write out of it.
        if let Some((least, _)) = self.lines.iter().enumerate().min_by_key(|(_, line)| line.topic)
            && self.lines.len() > MOST_LINES
        {
            self.lines.remove(least);
            self.dropped = self.dropped.saturating_add(1);
        }
    }
}

/// The records as CSV. `time` spells an instant.
pub fn export<'a>(records: impl IntoIterator<Item = &'a LoanRecord>, time: impl Fn(f64) -> String) -> String {
    let header = ["Time", "Site", "Agent", "Kind", "What", "Where", "Times"].map(String::from);
    let rows = records.into_iter().flat_map(|record| record.lines.iter().map(move |line| (record, line)));
    csv_of([header].into_iter().chain(rows.map(|(record, line)| {
        let (holder, kind) = (record.holder.clone().unwrap_or_default(), format!("{:?}", line.topic).to_lowercase());
        let Line { at, words, detail, count, .. } = line.clone();
        [time(at), record.site.clone(), holder, kind, words, detail, count.to_string()]
    })))
}
