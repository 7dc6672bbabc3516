// The foxlend package in Node: its pure functions, and a stand-in browser that injects the faults which Firefox
// will not produce on demand. L-numbers are the situations of its contract.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createFoxgate } from "../../../target/npm/foxgate/index.js";
import {
  createFoxlend,
  emitter,
  judge,
  loanPatterns,
  planCopy,
  withDefaultRule,
} from "../../../target/npm/foxlend/index.js";

const SUFFIXES = ["co.uk", "github.io", "s3.cloud.test"];
const suffixOf = (host) => SUFFIXES.find((suffix) => host === suffix || host.endsWith(`.${suffix}`));
const publicSuffix = withDefaultRule({
  getKnownSuffix: suffixOf,
  getDomain: (host) =>
    suffixOf(host) &&
    host !== suffixOf(host) &&
    host
      .split(".")
      .slice(-suffixOf(host).split(".").length - 1)
      .join("."),
});
const cookie = (domain, more) => ({
  name: "sid",
  value: "planted-value",
  domain,
  path: "/",
  secure: true,
  httpOnly: true,
  hostOnly: false,
  session: true,
  ...more,
});
const fail = (message) => () => Promise.reject(new Error(message));

function setUp(options = {}, stored = {}) {
  const listeners = {};
  const event = (name) => ({ addListener: (listener) => Object.assign(listeners, { [name]: listener }) });
  const [containers, clock, none] = [new Map(), { now: 1e6 }, async () => []];
  const setting = (state) => ({
    get: async () => state,
    set: async ({ value }) => Boolean(Object.assign(state, { value })),
    clear: async () => Object.assign(state, { value: true }),
  });
  const browser = {
    storage: {
      local: { get: async () => structuredClone(stored), set: async (items) => Object.assign(stored, items) },
    },
    alarms: { create: none, clear: none, onAlarm: event("alarm") },
    cookies: {
      getAll: async ({ storeId }) => (storeId === "firefox-default" ? [cookie(".shop.test")] : []),
      set: none,
    },
    contextualIdentities: {
      create: async (made) =>
        containers.set(`c${clock.now++}`, { ...made, cookieStoreId: `c${clock.now - 1}` }).get(`c${clock.now - 1}`),
      get: async (id) => containers.get(id) ?? fail("Invalid contextual identity")(),
      query: async () => [...containers.values()],
      remove: async (id) => containers.delete(id),
    },
    browsingData: { remove: none },
    tabs: { create: async () => ({ id: 1 }), query: none, hide: fail("no tabHide") },
    runtime: { onStartup: event("startup") },
    permissions: { contains: async () => true, onRemoved: event("removed") },
    webRequest: { onBeforeRequest: event("request") },
    proxy: { onRequest: event("proxy") },
    privacy: {
      network: { networkPredictionEnabled: setting({ value: true }), peerConnectionEnabled: setting({ value: true }) },
    },
  };
  const { host } = createFoxgate({ tools: { read: "read" }, publicSuffix, now: () => 1 });
  const lender = createFoxlend({ browser, host, publicSuffix, now: () => clock.read?.() ?? clock.now, ...options });
  const blocked = [];
  lender.onBlocked.addListener(({ reason }) => blocked.push(reason));
  return {
    browser,
    lender,
    host,
    containers,
    clock,
    listeners,
    lend: (terms) => lender.lend({ domain: "shop.test", scope: "read", ttlMs: 60_000, ...terms }),
    reasonFor: async ({ cookieStoreId }, url = "https://shop.test/", more = {}) =>
      (await listeners.request({ url, type: "image", cookieStoreId, ...more }))?.cancel ? blocked.pop() : "pass",
  };
}

test("terms are checked, in order", async () => {
  const { lend, containers } = setUp();
  const bad = [
    [{ scope: "all", ttlMs: 0 }, "bad-scope"],
    [{ ttlMs: 86_400_001, domain: "" }, "bad-ttl"],
    ...["co.uk", "localhost", "a.test:80"].map((domain) => [{ domain, allow: [7] }, "bad-domain"]),
    [{ allow: ["*.com"], url: "x" }, "bad-allow"],
    [{ allow: ["https://a.test/"] }, "bad-allow"],
    [{ url: "https://evil.test/" }, "bad-url"],
  ];
  for (const [terms, code] of bad) await assert.rejects(lend(terms), { name: "FoxlendError", code });
  assert.equal(containers.size, 0);
  const loan = await lend({ domain: "WWW.Shop.test.", allow: ["CDN.test:8443", "shop.test"], hidden: true });
  assert.deepEqual(
    [loan.domain, loan.patterns, loan.hidden],
    ["www.shop.test", ["shop.test", "*.shop.test", "cdn.test:8443"], false],
  );
});

test("a pattern stops at a public suffix and at its port", () => {
  const verdict = (host, url) => {
    const patterns = loanPatterns({ host, match: "site", allow: ["api.test:8443"], publicSuffix });
    return (
      judge(
        { url, type: "image", cookieStoreId: "c" },
        [{ id: "l", cookieStoreId: "c", patterns, expiresAt: 9, state: "active" }],
        1,
        publicSuffix,
      ).reason ?? "pass"
    );
  };
  const cases = {
    "https://a.cloud.test./": "pass",
    "https://x.s3.cloud.test/": "not-allowed",
    "wss://mycloud.test/": "not-allowed",
    "https://api.test:8443/": "pass",
    "https://api.test/": "not-allowed",
    "data:,x": "pass",
    "http://[::1]/": "bad-url",
  };
  for (const [url, reason] of Object.entries(cases)) assert.equal(verdict("cloud.test", url), reason, url);
  assert.equal(verdict("a.github.io", "https://b.github.io/"), "not-allowed");
});

test("the cookie plan", () => {
  const partition = (topLevelSite) => ({ partitionKey: { topLevelSite } });
  const cookies = [
    cookie(".shop.test", { firstPartyDomain: "", session: false, expirationDate: 5.5 }),
    cookie("other.test"),
    cookie("a.shop.test", { hostOnly: true }),
    cookie("shop.test", partition("https://news.test")),
    cookie("ads.test", partition("https://shop.test")),
    cookie("shop.test", { firstPartyDomain: "news.test" }),
    cookie("shop.test", { session: false, expirationDate: 1 }),
  ];
  const { set, skipped } = planCopy(cookies, {
    host: "www.shop.test",
    match: "host",
    patterns: ["www.shop.test"],
    storeId: "c",
    endsAt: 9000,
    now: 1000,
    publicSuffix,
  });
  assert.deepEqual(set, [
    {
      url: "https://shop.test/",
      name: "sid",
      value: "planted-value",
      domain: ".shop.test",
      path: "/",
      secure: true,
      httpOnly: true,
      expirationDate: 5.5,
      storeId: "c",
      firstPartyDomain: "",
    },
  ]);
  assert.deepEqual(
    skipped.map(({ reason }) => reason),
    ["other-partition", "not-allowed", "other-partition", "expired"],
  );
});

test("a refused cookie is reported without its value", async () => {
  const { browser, lend } = setUp();
  browser.cookies.set = (details) => fail(`Permission denied to set cookie ${JSON.stringify(details)}`)();
  const { copied, skipped } = await lend();
  assert.deepEqual([copied, skipped[0].reason], [0, "set-failed"]);
  assert.match(skipped[0].message, /Permission denied.*"value":•••/);
});

test("a failed step leaves nothing behind", async () => {
  const { browser, lend, lender, host, containers } = setUp();
  browser.tabs.create = fail("no tab");
  await assert.rejects(lend(), (error) => error.code === "lend-failed" && error.cause.message === "no tab");
  assert.deepEqual(
    [
      await lender.listLoans(),
      await host.grants(),
      containers.size,
      (await browser.privacy.network.peerConnectionEnabled.get()).value,
    ],
    [[], [], 0, true],
  );
  const [strict, lax] = [setUp(), setUp({ stopPrediction: false, stopWebRtc: false })];
  for (const { browser } of [strict, lax]) browser.privacy = undefined;
  await assert.rejects(strict.lend(), { code: "setting-failed" });
  assert.equal((await lax.lend()).state, "active");
});

test("a failed revoke stays blocked until a sweep ends it", async () => {
  const { browser, lend, lender, reasonFor } = setUp();
  const [loan, other, { remove }] = [await lend(), await lend(), browser.contextualIdentities];
  browser.contextualIdentities.remove = fail("busy");
  const revoking = lender.revoke(loan);
  assert.equal(await reasonFor(loan), "revoking");
  await assert.rejects(revoking, { code: "revoke-failed" });
  Object.assign(browser.contextualIdentities, { remove });
  await lender.sweep();
  assert.deepEqual(
    [await lender.revoke(loan), await reasonFor(loan), await reasonFor(other)],
    [false, "revoking", "pass"],
  );
  assert.equal((await browser.privacy.network.peerConnectionEnabled.get()).value, false);
});

test("the end, by the clock or the alarm, and a throwing clock", async () => {
  const { lend, lender, clock, listeners, reasonFor } = setUp();
  const loan = await lend();
  await listeners.alarm({ name: "other" });
  clock.read = () => assert.fail();
  assert.deepEqual([await reasonFor(loan), await reasonFor({ cookieStoreId: "work" })], ["error", "pass"]);
  clock.read = () => loan.expiresAt;
  assert.equal(await reasonFor(loan), "expired");
  await listeners.alarm({ name: `foxlend:${loan.id}` });
  assert.deepEqual(await lender.listLoans(), []);
});

test("before the record is read, and when it cannot be", async () => {
  const stored = {};
  const loan = await setUp({}, stored).lend();
  const woken = setUp({ deadProxy: { host: "127.0.0.1", port: 1234 } }, stored);
  const answer = woken.listeners.proxy({
    url: "https://evil.test/",
    type: "speculative",
    cookieStoreId: loan.cookieStoreId,
  });
  assert.deepEqual(await answer, [{ type: "socks", host: "127.0.0.1", port: 1234, proxyDNS: true }, null]);
  const broken = setUp({}, { foxlend: { loans: 7 } });
  assert.deepEqual(
    [await broken.reasonFor({ cookieStoreId: "work" }), await broken.reasonFor({ cookieStoreId: "firefox-default" })],
    ["no-state", "pass"],
  );
  await assert.rejects(broken.lend(), { code: "storage-error" });
});

test("an allowed name that resolves to a private address is blocked", async () => {
  const { browser, lend, reasonFor } = setUp();
  const addresses = {
    "shop.test": "203.0.113.9",
    "router.shop.test": "192.168.1.1",
    "six.shop.test": "::ffff:127.0.0.1",
    "intra.test": "10.0.0.2",
    "wiki.intra.test": "10.0.0.3",
  };
  browser.dns = { resolve: async (name) => ({ addresses: [addresses[name]] }) };
  const [shop, intranet] = [await lend(), await lend({ domain: "intra.test" })];
  assert.deepEqual(
    [
      await reasonFor(shop),
      await reasonFor(shop, "http://router.shop.test/"),
      await reasonFor(shop, "http://six.shop.test/"),
      await reasonFor(shop, "http://unknown.shop.test/"),
      await reasonFor(shop, "http://router.shop.test/", { proxyInfo: { type: "socks" } }),
      await reasonFor(intranet, "http://wiki.intra.test/"),
    ],
    ["pass", "private-address", "private-address", "error", "pass", "pass"],
  );
});

test("a listener that throws does not stop the others", () => {
  const [{ event, emit }, seen] = [emitter(), []];
  const note = (value) => seen.push(value);
  for (const listener of [() => assert.fail(), note, note]) event.addListener(listener);
  emit(1);
  assert.deepEqual(seen, [1]);
});
