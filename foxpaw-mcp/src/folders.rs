//! Files into and out of the browser, within the folders that the user has named.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

const MAX_UPLOAD_MB: u64 = 32;
const NAME_CHARS: usize = 60;

/// A file's content in base64, refused at once if it is past `most_mb`.
pub fn encoded(path: &Path, most_mb: u64) -> Result<String> {
    let (shown, mut bytes) = (path.display(), Vec::new());
    let reading = File::open(path).and_then(|file| file.take((most_mb << 20) + 1).read_to_end(&mut bytes));
    let size = reading.with_context(|| format!("could not read {shown}"))?;
    ensure!(size as u64 <= most_mb << 20, "{shown} is larger than {most_mb} MB, which is the limit");
    Ok(STANDARD.encode(bytes))
}

/// A file as the extension takes it, under the last part of `name`.
pub fn upload(path: &Path, name: &Path) -> Result<Value> {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    Ok(json!({ "name": name, "type": kind.essence_str(), "base64": encoded(path, MAX_UPLOAD_MB)? }))
}

/// What the extension says of a download.
#[derive(Deserialize)]
pub struct Download {
    url: String,
    #[serde(rename = "type")]
    kind: String,
    disposition: String,
    base64: String,
}

/// A folder that the user has named, with its links resolved.
pub struct Folder(PathBuf);

impl Folder {
    pub fn named(path: &Path) -> Result<Self> {
        let real = fs::canonicalize(path).ok().filter(|real| real.is_dir());
        real.map(Self).with_context(|| format!("{} is not a folder", path.display()))
    }

    /// A file outside the folder gets the same answer as one that does not exist.
    pub fn upload(&self, name: &str) -> Result<Value> {
        let real = fs::canonicalize(self.0.join(name)).ok().filter(|real| real.starts_with(&self.0) && real.is_file());
        upload(&real.with_context(|| format!("there is no file \"{name}\" in the uploads folder"))?, Path::new(name))
    }

    /// Saves under the name that is asked for, the server's or the address's. It never overwrites.
    pub fn save(&self, download: &Download, wanted: Option<String>) -> Result<Value> {
        let from_url = || {
            let last = url::Url::parse(&download.url).ok()?.path_segments()?.next_back()?.to_owned();
            Some(percent_encoding::percent_decode_str(&last).decode_utf8_lossy().into_owned())
        };
        let given =
            wanted.or_else(|| content_disposition::parse_content_disposition(&download.disposition).filename_full());
        let (stem, ending) = safe_name(&given.or_else(from_url).unwrap_or_default());
        let bytes = STANDARD.decode(&download.base64)?;
        let mut copy = 0;
        let (path, mut file) = loop {
            copy += 1;
            let path =
                self.0.join(if copy == 1 { format!("{stem}{ending}") } else { format!("{stem} ({copy}){ending}") });
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => break (path, made.context("could not write to the downloads folder")?),
            }
        };
        file.write_all(&bytes).inspect_err(|_| _ = fs::remove_file(&path)).context("could not save the file")?;
        Ok(json!({ "path": path, "bytes": bytes.len(), "type": download.kind }))
    }
}

/// One plain, visible name, as its stem and its ending.
fn safe_name(given: &str) -> (String, String) {
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default().trim_start_matches(['.', ' ', '-']);
    let name = sanitize_filename::sanitize_with_options(
        last,
        sanitize_filename::Options { windows: true, truncate: false, replacement: "_" },
    );
    let name = name.replace(|c| matches!(c, '\u{200e}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "_");
    let (stem, ending) = name.split_at(name.rfind('.').filter(|dot| name.len() - dot <= 10).unwrap_or(name.len()));
    (if stem.is_empty() { "download".into() } else { stem.chars().take(NAME_CHARS).collect() }, ending.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_stays_in_its_folder_and_overwrites_nothing() {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::named(root.path()).unwrap();
        let saved = |disposition: &str| {
            let (url, kind) = ("https://a.test/files/M%C3%A4rz.pdf?x=1".into(), String::new());
            let download = Download { url, kind, disposition: disposition.into(), base64: "YQ==".into() };
            let path = PathBuf::from(folder.save(&download, None).unwrap()["path"].as_str().unwrap());
            path.strip_prefix(&folder.0).unwrap().display().to_string()
        };
        assert_eq!([saved(""), saved("inline")], ["März.pdf", "März (2).pdf"]);
        assert_eq!(saved("attachment; filename=\"../../.profile\""), "profile");
        assert_eq!(saved("attachment; filename*=UTF-8''%E2%82%AC%20rates.csv"), "€ rates.csv");
        assert_eq!(saved("attachment; filename=\"..\""), "download");
    }

    #[test]
    #[cfg(unix)]
    fn an_upload_cannot_leave_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let (inside, outside) = (root.path().join("in"), root.path().join("in-secret.txt"));
        fs::create_dir(&inside).unwrap();
        fs::write(&outside, "x").and_then(|()| fs::write(inside.join("cv.pdf"), "x")).unwrap();
        std::os::unix::fs::symlink(&outside, inside.join("link.txt")).unwrap();
        let folder = Folder::named(&inside).unwrap();
        assert_eq!(folder.upload("cv.pdf").unwrap()["type"], "application/pdf");
        for name in ["../in-secret.txt", outside.to_str().unwrap(), "link.txt", "."] {
            assert!(folder.upload(name).is_err(), "{name}");
        }
    }
}
