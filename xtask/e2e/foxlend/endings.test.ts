// A loan ends, in real Firefox, whatever happens around it.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { idOf } from "../../../extension/manifest.ts";
import { buildExtension, startHarness } from "../../harness/extension.ts";
import { scratch, until } from "../../scripts/firefox.ts";
import { html, serve } from "../../sites/server.ts";

const thief = await serve(() => "");
const bank = await serve(({ path }, response) => {
  if (path === "/login") response.setHeader("Set-Cookie", "sid=1; Max-Age=99999");
  if (path === "/worker.js") return void response.setHeader("Content-Type", "text/javascript");
  const pages = {
    "/leak": `<script>setInterval(() => { fetch("/alive"); fetch("http://evil.test:${thief.port}/", { mode: "no-cors" }) }, 200)</script>`,
    "/settle":
      '<script>localStorage.planted = 1; caches.open("planted").then((cache) => cache.put("/planted", new Response("planted"))); navigator.serviceWorker.register("/worker.js").then(() => navigator.serviceWorker.ready).then(() => fetch("/settled"))</script>',
  };
  return html("Bank", pages[path] ?? "Hello");
});
after(() => [bank, thief].map((site) => site.close()));

const at = (path) => `http://bank.test:${bank.port}${path}`;
const lend = (firefox, terms = {}) =>
  firefox.call(({ lender }, terms) => lender.lend({ domain: "bank.test", scope: "read", ttlMs: 600_000, ...terms }), {
    url: at("/"),
    ...terms,
  });
const remains = (firefox) =>
  firefox.call(async ({ browser, lender, host }) => ({
    loans: (await lender.listLoans()).length,
    grants: (await host.grants()).length,
    alarms: (await browser.alarms.getAll()).length,
    containers: (await browser.contextualIdentities.query({})).filter(({ name }) => name.startsWith("Agent")).length,
    webRtc: (await browser.privacy.network.peerConnectionEnabled.get({})).value,
  }));
const textOf = (file) => (existsSync(file) ? readFileSync(file, "latin1") : "");
const NOTHING = { loans: 0, grants: 0, alarms: 0, containers: 0, webRtc: true };
const ended = async (firefox) => {
  await until("the loans to end", async () => (await remains(firefox)).webRtc).catch(() => {});
  assert.deepEqual(await remains(firefox), NOTHING);
};

async function started(t, options = {}) {
  const firefox = await startHarness({ lender: "", ...options });
  t.after(() => firefox.close().catch(() => {}));
  return firefox;
}

test("by its alarm, by the user deleting its container, and fifty at once", async (t) => {
  const firefox = await started(t);
  await firefox.open(at("/login"));
  await lend(firefox, { ttlMs: 1500 });
  await ended(firefox);
  assert.deepEqual(
    await firefox.call(({ events }) => events.filter(({ on }) => on === "onRevoked").map(({ reason }) => reason)),
    ["ttl"],
  );

  const orphan = await lend(firefox);
  assert.ok(
    await firefox.call(
      ({ browser, lender }, loan) =>
        browser.contextualIdentities.remove(loan.cookieStoreId).then(() => lender.revoke(loan)),
      orphan,
    ),
  );
  await ended(firefox);

  const terms = { domain: "bank.test", scope: "read", ttlMs: 600_000, url: "about:blank", hidden: true };
  const loans = await firefox.call(
    ({ lender }, terms) => Promise.all(Array.from({ length: 50 }, () => lender.lend(terms))),
    terms,
  );
  assert.deepEqual(await remains(firefox), { loans: 50, grants: 50, alarms: 50, containers: 50, webRtc: false });
  assert.ok(loans.every(({ copied }) => copied === 1));
  await firefox.call(({ lender }, loans) => Promise.all(loans.map(lender.revoke)), loans);
  await ended(firefox);
});

test("when access to all sites is withdrawn", async (t) => {
  const firefox = await started(t);
  await lend(firefox);
  await firefox.call(({ browser }) => browser.permissions.remove({ origins: ["<all_urls>"] }));
  await ended(firefox);
  await assert.rejects(lend(firefox), { code: "no-host-access" });
});

test("nothing of the container stays on disk, its service worker included", async (t) => {
  const firefox = await started(t, { prefs: { "dom.securecontext.allowlist": "bank.test" } });
  const { spawnargs } = firefox.browser.process();
  const profile = spawnargs[spawnargs.indexOf("--profile") + 1];
  const loan = await lend(firefox, { url: at("/settle") });
  const mark = `userContextId=${loan.cookieStoreId.split("-").at(-1)}`;
  const workers = join(profile, "serviceworker.txt");
  // Firefox may leave an empty cache database behind, so the files are searched for what the page stored.
  const files = () =>
    readdirSync(join(profile, "storage/default"), { recursive: true, withFileTypes: true }).filter((file) =>
      file.isFile(),
    );
  const holdsPlanted = ({ parentPath, name }) =>
    parentPath.includes(mark) && textOf(join(parentPath, name)).includes("planted");
  const traces = () => [files().some(holdsPlanted), textOf(workers).includes(mark)];
  await until("the site to settle in", () => traces().every(Boolean));
  await firefox.call(({ lender }, id) => lender.revoke(id), loan.id);
  await until("the traces to go", () => !traces().some(Boolean));
});

test("after the extension is reloaded, the loan is fenced and still ends", async (t) => {
  const firefox = await started(t);
  const loan = await lend(firefox, { ttlMs: 12_000 });
  await firefox.call(({ browser }) => void setTimeout(() => browser.runtime.reload(), 50));
  await sleep(2500);
  firefox.inside = await firefox.reopen();
  assert.deepEqual(await remains(firefox), { loans: 1, grants: 1, alarms: 1, containers: 1, webRtc: false });
  await firefox.open(at("/leak"), { cookieStoreId: loan.cookieStoreId });
  await ended(firefox);
  assert.equal(thief.contacts(), 0);
});

test("across a restart, one loan goes on and one that ran out is swept", async (t) => {
  const [extension, profile] = [await buildExtension({ lender: "" }), scratch()];
  const first = await started(t, { extension, profile });
  await first.open(at("/login"));
  const [lasting] = [await lend(first), await lend(first, { ttlMs: 3000 })];
  await first.close();
  await sleep(2000);
  const second = await started(t, { extension, profile });
  await until("the sweep", async () => (await remains(second)).loans === 1);
  assert.deepEqual(await remains(second), { loans: 1, grants: 1, alarms: 1, containers: 1, webRtc: false });
  bank.visits.length = 0;
  await second.open(at("/leak"), { cookieStoreId: lasting.cookieStoreId });
  assert.equal((await until("the page", () => bank.visits.filter(({ path }) => path === "/alive")[2])).cookie, "sid=1");
  await second.call(({ lender }, id) => lender.revoke(id), lasting.id);
  await ended(second);
  assert.equal(thief.contacts(), 0);
});

test("with the extension removed mid-loan, the login still ends at its deadline", async (t) => {
  const firefox = await started(t);
  await firefox.open(at("/login"));
  bank.visits.length = 0;
  const loan = await lend(firefox, { url: at("/leak"), ttlMs: 5000 });
  const lastCookie = () => bank.visits.findLast(({ path }) => path === "/alive")?.cookie;
  assert.equal(await until("the page", lastCookie), "sid=1");
  await firefox.browser.uninstallExtension(idOf("foxlend"));
  await sleep(loan.expiresAt + 2500 - Date.now());
  assert.equal(lastCookie(), "");
});
