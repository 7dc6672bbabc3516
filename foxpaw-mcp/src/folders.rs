//! Files into and out of the browser, within the folders that the user has named.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use foxpaw_bridge::{File as Download, Upload};
use schemars::JsonSchema;
use serde::Serialize;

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
pub fn upload(path: &Path, name: &Path) -> Result<Upload> {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let name = name.file_name().unwrap_or_default().to_string_lossy();
    Ok(Upload { name: name.into(), r#type: Some(kind.essence_str().into()), base64: encoded(path, MAX_UPLOAD_MB)? })
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    pub path: PathBuf,
    pub bytes: usize,
    pub r#type: String,
}

/// The files that one call has saved.
pub struct Savings<'a> {
    pub folder: Option<&'a Folder>,
    pub files: Vec<Saved>,
    /// Why the last one that could not be saved was not.
    pub fault: Option<String>,
}

impl<'a> Savings<'a> {
    pub fn in_folder(folder: Option<&'a Folder>) -> Self {
        Self { folder, files: Vec::new(), fault: None }
    }

    /// Gives the name that the file got.
    pub fn save(&mut self, file: &Download) -> Option<String> {
        let saved = self.folder?.save(file, None).inspect_err(|error| self.fault = Some(format!("{error:#}"))).ok()?;
        self.files.push(saved);
        Some(self.files.last()?.path.file_name()?.to_string_lossy().into())
    }

    /// Adds them to the call's result.
    pub fn tell(self, result: &mut serde_json::Value) {
        if !self.files.is_empty() {
            result["files"] = serde_json::json!(self.files);
        }
        if let Some(fault) = self.fault {
            result["message"] = fault.into();
        }
    }
}

/// A folder that the user has named, with its links resolved.
pub struct Folder(PathBuf);

impl Folder {
    pub fn named(path: &Path) -> Result<Self> {
        let real = fs::canonicalize(path).ok().filter(|real| real.is_dir());
        real.map(Self).with_context(|| format!("{} is not a folder", path.display()))
    }

    /// A file outside the folder gets the same answer as one that does not exist.
    pub fn upload(&self, name: &str) -> Result<Upload> {
        let real = fs::canonicalize(self.0.join(name)).ok().filter(|real| real.starts_with(&self.0) && real.is_file());
        upload(&real.with_context(|| format!("there is no file \"{name}\" in the uploads folder"))?, Path::new(name))
    }

    /// Saves under the name that is asked for, the server's or the address's. It never overwrites.
    pub fn save(&self, download: &Download, wanted: Option<String>) -> Result<Saved> {
        let from_url = || {
            let last = url::Url::parse(&download.url).ok()?.path_segments()?.next_back()?.to_owned();
            Some(percent_encoding::percent_decode_str(&last).decode_utf8_lossy().into_owned())
        };
        let given =
            wanted.or_else(|| content_disposition::parse_content_disposition(&download.disposition).filename_full());
        self.write(&given.or_else(from_url).unwrap_or_default(), &STANDARD.decode(&download.base64)?, &download.r#type)
    }

    /// Saves under a plain form of `name`, numbered if that is taken.
    pub fn write(&self, name: &str, bytes: &[u8], kind: &str) -> Result<Saved> {
        let ((stem, ending), mut copy) = (safe_name(name), 0);
        let (path, mut file) = loop {
            copy += 1;
            let path =
                self.0.join(if copy == 1 { format!("{stem}{ending}") } else { format!("{stem} ({copy}){ending}") });
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => break (path, made.context("could not write to the downloads folder")?),
            }
        };
        file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(&path)).context("could not save the file")?;
        Ok(Saved { path, bytes: bytes.len(), r#type: kind.into() })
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
            let download = Download { url, r#type: kind, disposition: disposition.into(), base64: "YQ==".into() };
            let path = folder.save(&download, None).unwrap().path;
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
        assert_eq!(folder.upload("cv.pdf").unwrap().r#type.unwrap(), "application/pdf");
        for name in ["../in-secret.txt", outside.to_str().unwrap(), "link.txt", "."] {
            assert!(folder.upload(name).is_err(), "{name}");
        }
    }
}
