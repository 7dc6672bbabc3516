//! Finds what a foxlend that is gone has left in Firefox's profiles. It only reads: the files are Firefox's.
//!
//! Firefox removes a temporary add-on at exit and runs none of its code, so a loan's container stays. After a crash,
//! the settings that the loan had switched off stay off too.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::EXTENSION_ID;

/// Where Firefox keeps `profiles.ini`, below the home folder.
const ROOTS: [&str; 8] = [
    ".mozilla/firefox",
    ".config/mozilla/firefox",
    "snap/firefox/common/.mozilla/firefox",
    "snap/firefox/common/.config/mozilla/firefox",
    ".var/app/org.mozilla.firefox/.mozilla/firefox",
    ".var/app/org.mozilla.firefox/config/mozilla/firefox",
    "Library/Application Support/Firefox",
    "AppData/Roaming/Mozilla/Firefox",
];
/// What a loan switches off: the extension's setting, the preference that shows it, and its name for a person.
const SETTINGS: [(&str, &str, &str); 2] = [
    ("network.peerConnectionEnabled", r#""media.peerconnection.enabled", false"#, "WebRTC, which video calls use,"),
    ("network.networkPredictionEnabled", r#""network.prefetch-next", false"#, "network prediction"),
];

/// Those that `profiles.ini` lists, and those beside them, which Firefox's newer profile menu does not list there.
fn profiles(home: &Path) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::new();
    for root in ROOTS.map(|root| home.join(root)) {
        let list = fs::read_to_string(root.join("profiles.ini")).unwrap_or_default();
        found.extend(list.lines().filter_map(|line| line.strip_prefix("Path=")).map(|path| root.join(path.trim())));
        let beside = [root.join("Profiles"), root].into_iter().flat_map(fs::read_dir).flatten().flatten();
        found.extend(beside.map(|entry| entry.path()));
    }
    found.retain(|profile| profile.join("prefs.js").is_file());
    found
}

fn json(profile: &Path, name: &str) -> Value {
    fs::read(profile.join(name)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Only on Linux does a profile's lock name its process, as `address:+pid`.
fn may_be_open(profile: &Path) -> bool {
    let is_alive = |lock: PathBuf| Some(Path::new("/proc").join(lock.to_str()?.rsplit_once('+')?.1).exists());
    // A Flatpak counts its processes from 1.
    let is_named = cfg!(target_os = "linux") && !profile.components().any(|part| part.as_os_str() == ".var");
    !is_named || fs::read_link(profile.join("lock")).ok().and_then(is_alive) == Some(true)
}

fn left_in(profile: &Path) -> Vec<String> {
    let is_ours = |entry: &Value| entry["id"] == EXTENSION_ID;
    // A foxlend that is installed for good sweeps at each start.
    if items(&json(profile, "extensions.json")["addons"]).any(|addon| is_ours(addon) && addon["active"] == true) {
        return Vec::new();
    }
    let (place, mut findings) = (profile.display(), Vec::new());
    for container in items(&json(profile, "containers.json")["identities"]) {
        let [name, icon] = ["name", "icon"].map(|key| container[key].as_str().unwrap_or_default());
        if foxpaw_bridge::is_agent_container(name, icon) {
            findings.push(format!(
                "the container “{name}” in {place} may still be signed in, with no fence: load foxlend there, which \
                 fences or removes it, or remove it at about:preferences#containers"
            ));
        }
    }
    let (held, prefs) = (json(profile, "extension-settings.json"), fs::read_to_string(profile.join("prefs.js")));
    for (setting, line, name) in SETTINGS {
        if items(&held["prefs"][setting]["precedenceList"]).any(is_ours)
            && prefs.as_ref().is_ok_and(|prefs| prefs.contains(line))
        {
            findings
                .push(format!("{name} is still off in {place}: load foxlend there, and revoke any loan that it shows"));
        }
    }
    findings
}

/// Each leftover, and how to be rid of it. While a foxlend runs, an open profile's containers may be its live loans.
pub fn find(home: &Path, is_foxlend_running: bool) -> Vec<String> {
    let unattended = profiles(home).into_iter().filter(|profile| !(is_foxlend_running && may_be_open(profile)));
    unattended.flat_map(|profile| left_in(&profile)).collect()
}

#[test]
fn only_a_profile_without_foxlend_has_leftovers() {
    let home = tempfile::tempdir().unwrap();
    let profile = home.path().join(ROOTS[2]).join("x.default");
    let write = |name, text: &str| fs::write(profile.join(name), text).unwrap();
    fs::create_dir_all(&profile).unwrap();
    write("prefs.js", r#"user_pref("media.peerconnection.enabled", false);"#);
    write(
        "containers.json",
        r#"{"identities":[{"icon":"fingerprint"},{"name":"Agent · a.test","icon":"fingerprint"}]}"#,
    );
    let found = find(home.path(), false);
    assert!(
        matches!(&found[..], [only] if only.contains("“Agent · a.test”")),
        "WebRTC was the user's choice: {found:?}"
    );
    write("extensions.json", &format!(r#"{{"addons":[{{"id":"{EXTENSION_ID}","active":true}}]}}"#));
    assert_eq!(find(home.path(), false), [""; 0]);
}
