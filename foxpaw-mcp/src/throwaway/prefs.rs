//! The preferences of a throwaway profile.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use crate::sideload;

/// Firefox's own services, which would call home, and what it shows to a new user.
const QUIET: &[(&str, &str)] = &[
    ("app.normandy.enabled", "false"),
    ("app.update.disabledForTesting", "true"),
    ("browser.aboutwelcome.enabled", "false"),
    ("browser.backup.enabled", "false"),
    ("browser.discovery.enabled", "false"),
    ("browser.ml.enable", "false"),
    ("browser.newtab.preload", "false"),
    ("browser.newtabpage.activity-stream.testing.shouldInitializeFeeds", "false"),
    ("browser.newtabpage.enabled", "false"),
    ("browser.pagethumbnails.capturing_disabled", "true"),
    ("browser.preonboarding.enabled", "false"),
    ("browser.region.network.url", ""),
    ("browser.safebrowsing.blockedURIs.enabled", "false"),
    ("browser.safebrowsing.downloads.enabled", "false"),
    ("browser.safebrowsing.malware.enabled", "false"),
    ("browser.safebrowsing.phishing.enabled", "false"),
    ("browser.search.update", "false"),
    ("browser.shell.checkDefaultBrowser", "false"),
    ("browser.startup.blankWindow", "false"),
    ("browser.startup.homepage_override.mstone", "ignore"),
    ("browser.startup.page", "0"),
    ("browser.topsites.contile.enabled", "false"),
    ("browser.translations.enable", "false"),
    ("datareporting.healthreport.uploadEnabled", "false"),
    ("datareporting.policy.dataSubmissionEnabled", "false"),
    ("datareporting.usage.uploadEnabled", "false"),
    ("dom.push.connection.enabled", "false"),
    ("extensions.getAddons.cache.enabled", "false"),
    ("extensions.installDistroAddons", "false"),
    ("extensions.systemAddon.update.enabled", "false"),
    ("extensions.update.enabled", "false"),
    ("geo.provider.network.url", ""),
    ("media.gmp-manager.updateEnabled", "false"),
    ("network.captive-portal-service.enabled", "false"),
    ("network.connectivity-service.enabled", "false"),
    ("nimbus.rollouts.enabled", "false"),
    ("security.certerrors.mitm.priming.enabled", "false"),
    ("services.settings.server", "data:,#remote-settings-dummy/v1"),
    ("telemetry.fog.test.localhost_port", "-1"),
    ("termsofuse.bypassNotification", "true"),
];

/// Nobody is there to click, to give a window the focus, or to answer Firefox.
const UNATTENDED: &[(&str, &str)] = &[
    ("browser.http.blank_page_with_error_response.enabled", "true"),
    ("browser.tabs.remote.unloadDelayMs", "0"),
    ("browser.tabs.unloadOnLowMemory", "false"),
    ("dom.disable_open_during_load", "false"),
    ("dom.ipc.processPriorityManager.enabled", "false"),
    ("dom.navigation.navigationRateLimit.count", "0"),
    ("extensions.formautofill.addresses.enabled", "false"),
    ("extensions.formautofill.creditCards.enabled", "false"),
    ("focusmanager.testmode", "true"),
    ("network.manage-offline-status", "false"),
    ("signon.autofillForms", "false"),
    ("signon.rememberSignons", "false"),
    ("threads.lower_mainthread_priority_in_background.enabled", "false"),
    ("widget.windows.window_occlusion_tracking.enabled", "false"),
];

/// Firefox would send a POST again if its connection closed before the answer. That also rules out the three other
/// features, each of which falls back by starting a request again.
const SENT_ONCE: &[(&str, &str)] = &[
    ("network.http.request.max-attempts", "1"),
    ("network.dns.use_https_rr_as_altsvc", "false"),
    ("network.http.http3.enable", "false"),
    ("security.tls.enable_0rtt_data", "false"),
];

/// Makes the profile's folder. Those of `more` come last, and so win.
pub fn write_profile(profile: &Path, more: &[(String, String)]) -> Result<()> {
    let own = [QUIET, UNATTENDED, SENT_ONCE, sideload::PREFS].concat();
    let all = own.into_iter().chain(more.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    let line = |(name, text): (&str, &str)| {
        let typed = serde_json::from_str(text).ok().filter(|value: &Value| value.is_boolean() || value.is_i64());
        format!("user_pref({}, {});\n", json!(name), typed.unwrap_or_else(|| text.into()))
    };
    fs::create_dir(profile)?;
    Ok(fs::write(profile.join("user.js"), all.map(line).collect::<String>())?)
}
