//! A form's journal in a file, for a profile that will not last: a line with the key, then a line for each entry.
//! The entries are the extension's own, and know a row by digests.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use url::Url;

use crate::socket;

pub struct Journal(File);

/// Forms whose names come out alike only share a file: each row's digest covers its form's whole address.
pub fn usual_path(form: &Url) -> Result<PathBuf> {
    path_for(&format!("{}{}", form.authority(), form.path()))
}

/// Likewise, for a job: each digest covers its whole name.
pub fn path_for(name: &str) -> Result<PathBuf> {
    let folder = socket::home()?.join("journals");
    socket::make_private(&folder)?;
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    Ok(folder.join(format!("{name:.150}.jsonl")))
}

impl Journal {
    /// Locks the file, and gives `{ key, entries }`.
    pub fn open(path: &Path) -> Result<(Self, Value)> {
        let shown = path.display();
        let opened = OpenOptions::new().read(true).append(true).create(true).open(path);
        let mut file = opened.with_context(|| format!("could not open the journal {shown}"))?;
        file.try_lock().ok().with_context(|| {
            format!("another foxpaw is entering rows into this form, or running this job ({shown})")
        })?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        // A line that a crash cut short was never confirmed, so nothing was sent on the strength of it.
        let whole = bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1);
        let lines =
            serde_json::Deserializer::from_slice(&bytes[..whole]).into_iter().collect::<Result<Vec<Value>, _>>();
        let mut lines =
            lines.ok().with_context(|| format!("{shown} is not a journal, or is damaged, so no row is sent"))?;
        let head = if bytes.is_empty() {
            json!({ "journal": 1, "key": uuid::Uuid::new_v4().to_string() })
        } else {
            lines.drain(..lines.len().min(1)).next().unwrap_or_default()
        };
        ensure!(head["journal"] == 1 && head["key"].is_string(), "{shown} is not a journal that this foxpaw can read");
        if whole < bytes.len() {
            file.set_len(whole as u64)?;
        }
        let mut journal = Self(file);
        if bytes.is_empty() {
            journal.write(std::slice::from_ref(&head))?;
        }
        Ok((journal, json!({ "key": head["key"], "entries": lines })))
    }

    /// Returns once the entries are on disk.
    pub fn write(&mut self, entries: &[Value]) -> Result<()> {
        let lines: String = entries.iter().map(|entry| format!("{entry}\n")).collect();
        self.0.write_all(lines.as_bytes()).and_then(|()| self.0.sync_data()).context("could not write the journal")
    }
}

type Fields = BTreeMap<String, String>;

/// Where the columns of earlier files went, by their headers. It is kept beside the journal.
pub struct Mappings {
    path: PathBuf,
    pub all: BTreeMap<String, Fields>,
}

impl Mappings {
    pub fn beside(journal: &Path) -> Result<Self> {
        let path = journal.with_added_extension("mappings");
        let all = match std::fs::read(&path) {
            Ok(bytes) => {
                serde_json::from_slice(&bytes).with_context(|| format!("{} is damaged: remove it", path.display()))?
            }
            Err(_) => BTreeMap::new(),
        };
        Ok(Self { path, all })
    }

    pub fn add(mut self, new: BTreeMap<String, Fields>) -> Result<()> {
        let before = self.all.clone();
        self.all.extend(new.into_iter().filter(|(_, fields)| !fields.is_empty()));
        if self.all == before {
            return Ok(());
        }
        std::fs::write(&self.path, json!(self.all).to_string())
            .with_context(|| format!("could not write {}", self.path.display()))
    }
}

#[test]
fn version_1_opens_after_a_crash_and_another_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    std::fs::write(&path, "{\"journal\":1,\"key\":\"k\"}\n{\"row\":\"a\"}\n{\"row\":\"b").unwrap();
    let (mut journal, _) = Journal::open(&path).unwrap();
    assert!(Journal::open(&path).is_err(), "it is locked");
    journal.write(&[json!({ "row": "c" })]).unwrap();
    drop(journal);
    assert_eq!(Journal::open(&path).unwrap().1, json!({ "key": "k", "entries": [{ "row": "a" }, { "row": "c" }] }));
    for other in ["Name,City", "{\"journal\":2,\"key\":\"k\"}\n"] {
        std::fs::write(&path, other).unwrap();
        assert!(Journal::open(&path).is_err());
        assert_eq!(std::fs::read_to_string(&path).unwrap(), other);
    }
}
