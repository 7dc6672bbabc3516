// Whole logins, over HTTPS, judged by what the site receives.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startHarness } from "../../harness/extension.ts";
import { certificate } from "../../harness/tls.ts";
import { until } from "../../scripts/firefox.ts";
import { html, redirect, serve } from "../../sites/server.ts";

const COOKIES = [
  "plain=1",
  "secure=2; Secure",
  "hidden=3; HttpOnly",
  "strict=4; SameSite=Strict",
  "__Host-id=5; Secure; Path=/",
  "part=6; Secure; Partitioned; SameSite=None",
  "wide=7; Domain=bank.test; Max-Age=99999",
];
const DATABASE = `const database = await new Promise((resolve) => { const r = indexedDB.open("app", 3);
  r.onupgradeneeded = () => r.result.createObjectStore("auth", { keyPath: "id" }).createIndex("by", "when"); r.onsuccess = () => resolve(r.result) });
  const store = (mode) => database.transaction("auth", mode).objectStore("auth");`;
const STORE = `<script type="module">${DATABASE} localStorage.token = "L"; sessionStorage.token = "S";
  const key = await crypto.subtle.generateKey({ name: "HMAC", hash: "SHA-256" }, false, ["sign"]); store("readwrite").put({ id: 2, key });
  store("readwrite").put({ id: 1, when: new Date(5), bytes: new Uint8Array([7]), map: new Map([["k", "v"]]) }).onsuccess = () => fetch("/stored")</script>`;
const REPORT = `<script type="module">${DATABASE} store().get(1).onsuccess = ({ target: { result: r } }) => fetch("/report", { method: "POST",
  body: JSON.stringify([localStorage.token, sessionStorage.token, r?.when.getTime(), r?.bytes[0], r?.map.get("k"), store().indexNames[0]]) })</script>`;

const handler = ({ path, query }, response) => {
  if (path === "/login") response.setHeader("Set-Cookie", COOKIES);
  if (path === "/rotate") response.setHeader("Set-Cookie", ["hidden=rotated; HttpOnly", "late=1; Max-Age=9999999"]);
  if (path === "/hop") return redirect(response, query.get("to"));
  if (path === "/worker.js") response.setHeader("Content-Type", "text/javascript");
  // Like many apps, it answers any path with a page that signs out whoever has no token.
  return (
    { "/store": html("App", STORE), "/app": html("App", REPORT), "/worker.js": "" }[path] ??
    html("App", path === "/robots.txt" ? '<script>fetch("/signed-out")</script>' : "Hello")
  );
};
const [bank, dev, otherDev] = [await serve(handler, await certificate()), await serve(handler), await serve(handler)];
const firefox = await startHarness({ lender: "" });
after(() => firefox.close().then(() => [bank, dev, otherDev].map((site) => site.close())));

const at = (path, host = "www.bank.test") => `https://${host}:${bank.port}${path}`;
const visit = (path, site = bank) => until(path, () => site.visits.findLast((seen) => seen.path === path));
const names = ({ cookie }) => cookie.split("; ").sort();
const EVERY = COOKIES.map((cookie) => cookie.split(";")[0]).sort();
const jar = (storeId) =>
  firefox.call(({ browser }, storeId) => browser.cookies.getAll({ storeId, partitionKey: {} }), storeId);
const events = (name) => firefox.call(({ events }, name) => events.filter(({ on }) => on === name), name);

async function lend(t, terms) {
  bank.visits.length = 0;
  const loan = await firefox.call(
    ({ lender }, terms) => lender.lend({ domain: "www.bank.test", scope: "submit", ttlMs: 600_000, ...terms }),
    terms,
  );
  t.after(() => firefox.call(({ lender }, id) => lender.revoke(id), loan.id));
  return loan;
}

await firefox.open(at("/login"));
const ownCookies = await jar("firefox-default");

test("every kind of cookie reaches the site from the loan, and ends with it", async (t) => {
  const loan = await lend(t, { url: at("/account"), hidden: true });
  assert.deepEqual(names(await visit("/account")), EVERY);
  assert.deepEqual([loan.copied, loan.skipped, loan.hidden], [COOKIES.length, [], true]);
  const copies = await jar(loan.cookieStoreId);
  assert.ok(copies.every(({ expirationDate }) => expirationDate <= Math.ceil(loan.expiresAt / 1000)));
  const flags = (cookies) =>
    cookies
      .map(({ name, secure, httpOnly, sameSite, hostOnly, partitionKey }) =>
        JSON.stringify([name, secure, httpOnly, sameSite, hostOnly, partitionKey]),
      )
      .sort();
  assert.deepEqual(flags(copies), flags(ownCookies));
  assert.equal(
    (await firefox.call(({ browser }, id) => browser.contextualIdentities.get(id), loan.cookieStoreId)).name,
    "Agent · bank.test",
  );
});

test("tokens in localStorage, sessionStorage and IndexedDB are there for the first page", async (t) => {
  const own = await firefox.open(at("/store"));
  await visit("/stored");
  const loan = await lend(t, { url: at("/app"), storage: true });
  const whole = ["L", "S", 5, 7, "v", "by"];
  assert.deepEqual(JSON.parse((await visit("/report")).body), whole, JSON.stringify(loan.storage));
  assert.match(loan.storage.skipped.join(), /app\/auth that hold a CryptoKey/);
  assert.deepEqual(
    bank.visits.filter(({ path }) => /robots|signed-out/.test(path)).map(({ cookie }) => cookie),
    [""],
  );

  bank.visits.length = 0;
  await firefox.call(({ browser }, own, url) => browser.tabs.update(own, { url }), own, at("/app"));
  assert.deepEqual(JSON.parse((await visit("/report")).body), whole);
});

test("with no tab of the site open, storage is read in an inert one", async (t) => {
  await firefox.call(async ({ browser }) =>
    browser.tabs.remove((await browser.tabs.query({ url: "*://*.bank.test/*" })).map(({ id }) => id)),
  );
  const loan = await lend(t, { url: at("/app"), storage: true });
  assert.deepEqual(JSON.parse((await visit("/report")).body), ["L", null, 5, 7, "v", "by"]);
  assert.match(loan.storage.skipped.join(), /sessionStorage/);
});

test("a sign-on hop needs its host allowed", async (t) => {
  const url = at(`/hop?to=${encodeURIComponent(at(`/hop?to=${at("/back")}`, "sso.test"))}`);
  const blocked = await lend(t, { url });
  await until("the block", async () =>
    (await events("onBlocked")).some(({ loanId, host }) => loanId === blocked.id && host === "sso.test"),
  );
  await lend(t, { url, allow: ["sso.test"] });
  assert.ok(names(await visit("/back")).includes("hidden=3"));
});

test("a rotated token is named, later cookies are capped, and an extension moves the cap", async (t) => {
  const loan = await lend(t, { url: at("/rotate") });
  const ends = async () =>
    (await jar(loan.cookieStoreId)).map(({ expirationDate = Infinity }) => expirationDate * 1000);
  await until(
    "the cap",
    async () => (await ends()).length > COOKIES.length && (await ends()).every((end) => end <= loan.expiresAt + 1000),
  );
  assert.deepEqual(await until("the news", async () => (await events("onRotated"))[0]), {
    on: "onRotated",
    loanId: loan.id,
    name: "hidden",
    domain: "www.bank.test",
  });
  const longer = await firefox.call(({ lender }, id) => lender.extend(id, 1_200_000), loan.id);
  assert.ok((await ends()).every((end) => Math.abs(end - longer.expiresAt) < 1000));
  assert.equal((await events("onRotated")).length, 1);
});

test("a login held in another container", async (t) => {
  const { cookieStoreId } = await firefox.call(({ browser }) =>
    browser.contextualIdentities.create({ name: "Work", color: "blue", icon: "briefcase" }),
  );
  await firefox.open(at("/rotate"), { cookieStoreId });
  await lend(t, { url: at("/account"), from: cookieStoreId });
  assert.deepEqual(names(await visit("/account")), ["hidden=rotated", "late=1"]);
});

test("a dev server on localhost, for its port alone", async (t) => {
  await firefox.open(`http://localhost:${dev.port}/rotate`);
  const loan = await lend(t, { domain: `localhost:${dev.port}`, local: true });
  assert.deepEqual(names(await visit("/", dev)), ["hidden=rotated", "late=1"]);
  await firefox.call(
    ({ browser }, tab, url) => browser.tabs.update(tab, { url }),
    loan.tabId,
    `http://localhost:${otherDev.port}/`,
  );
  await until("the block", async () => (await events("onBlocked")).some(({ loanId }) => loanId === loan.id));
  assert.equal(otherDev.contacts(), 0);
});

test("the user's own cookies are as they were", async () => {
  assert.deepEqual(
    (await jar("firefox-default")).filter(({ domain }) => domain !== "localhost"),
    ownCookies,
  );
});
