// The manifests of the two extensions. foxpaw runs goals; foxlend also lends logins.

export const EDITIONS = ["foxpaw", "foxlend"] as const;
export type Edition = (typeof EDITIONS)[number];

const LENDING = [
  "alarms",
  "cookies",
  "contextualIdentities",
  "browsingData",
  "tabs",
  "webRequest",
  "webRequestBlocking",
  "proxy",
  "privacy",
  "publicSuffix",
  "notifications",
  "nativeMessaging",
  "webRequestFilterResponse",
  "dns",
  "downloads",
];

/**
 * Mozilla counts what goes to a native application as collected. foxlend hands an agent's program the content and the
 * addresses of that agent's tabs, and its host names the sites on loan. foxpaw alone talks to no program.
 */
const HANDED_ON = ["websiteContent", "browsingActivity"];

/** A model that is not on this computer gets those two as well, and its own key. */
const KEY = ["authenticationInfo"];

/** Fixed, because Firefox keys an extension's storage and signature by it. */
export const idOf = (edition: Edition): string => `${edition}@foxlend.example`;

export function manifestOf(edition: Edition, version: string): object {
  const lends = edition === "foxlend";
  return {
    manifest_version: 3,
    name: edition,
    version,
    description: lends
      ? "Lend one site's login to an agent, fence it, and take it back."
      : "Fill and send forms from a goal in plain words, with proof.",
    browser_specific_settings: {
      gecko: {
        id: idOf(edition),
        strict_min_version: "153.0",
        data_collection_permissions: lends
          ? { required: HANDED_ON, optional: KEY }
          : { required: ["none"], optional: [...HANDED_ON, ...KEY] },
      },
    },
    // Without `unlimitedStorage`, Firefox may evict a sheet's journal.
    permissions: ["scripting", "storage", "unlimitedStorage", ...(lends ? LENDING : [])],
    icons: { 96: "icon.svg" },
    host_permissions: ["<all_urls>"],
    content_security_policy: { extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'" },
    background: { scripts: ["background.js"] },
    action: { default_title: `Open ${edition}`, default_icon: "icon.svg", default_area: "navbar" },
    sidebar_action: {
      default_title: edition,
      default_icon: "icon.svg",
      default_panel: "sidebar.html",
      open_at_install: false,
    },
  };
}
