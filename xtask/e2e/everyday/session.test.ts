// A day's use of a Firefox with default preferences and no automation attached.

import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startAgent } from "../../harness/agent.ts";
import { refOf } from "../../harness/errands.ts";
import { startEveryday } from "../../harness/everyday.ts";
import { scratch, until } from "../../scripts/firefox.ts";
import { html, redirect, serve } from "../../sites/server.ts";

const FORM = '<form method="post" action="/done"><label>City <input name="city"></label><button>Save</button></form>';
const site = await serve(({ path, query }, response) => {
  if (path === "/login") response.setHeader("Set-Cookie", `session=${query.get("as")}; Max-Age=3600`);
  if (path === "/away") return redirect(response, query.get("to"));
  const pages = {
    "/done": "<h1>Thank you</h1>",
    "/facts": `<script>fetch("/told?" + navigator.webdriver + "," + Boolean(open("/popup")))</script>`,
    "/framed": `<h1>Address</h1><iframe src="${at("/form", "frames.test")}"></iframe>`,
    "/links": '<a href="/form" target="_blank">Moving house</a>',
    "/leaky": `<img src="${at("/pixel", "thief.test")}"><iframe src="${at("/frame", "thief.test")}"></iframe>`,
    "/opener": `<script>location = ${JSON.stringify(query.get("to"))}</script>`,
  };
  return html("Page", pages[path] ?? FORM);
});
const at = (path, host = "app.test") => `http://${host}:${site.port}${path}`;
const seen = (path) => site.visits.filter((visit) => visit.path === path);
const visit = (path) => until(path, () => seen(path).at(-1));

const home = scratch();
// Firefox ties sites to containers only once this is on.
const firefox = await startEveryday(home, { prefs: { "privacy.containers.switchDuringNavigation.enabled": true } });
after(() => firefox.crash().then(site.close));
beforeEach(() => void site.visits.splice(0));
const [own] = await firefox.call("tabs.query", {});

async function show(url, tabId = own.id) {
  await firefox.call("tabs.update", tabId, { url, active: true });
  await until(url, () => firefox.call("tabs.get", tabId).then((tab) => tab.url === url && tab.status === "complete"));
}
await show(at("/login?as=ana"));

async function borrowing(t, request) {
  const agent = await startAgent(home);
  t.after(() =>
    agent.client.close().then(() => until("the loan's end", async () => !(await firefox.command("loans"))[0])),
  );
  const asking = agent.use("request_loan", { site: at("/form"), scope: "submit", ...request });
  await firefox.click("Lend");
  return { agent, ...(await asking) };
}

test("this Firefox blocks pop-ups, and shows a page no automation", async () => {
  await show(at("/facts"));
  assert.equal([...(await visit("/told")).query.keys()].join(), "false,false");
});

test("an agent fills a form in another site's frame, and one behind a link to a new tab", async (t) => {
  const { agent, tab } = await borrowing(t, { hosts: ["frames.test"] });
  for (const [path, goal] of [
    ["/framed", "city: Oslo"],
    ["/links", "open Moving house, then set city to Bergen and save"],
  ]) {
    const running = agent.use("run_task", { tab, url: at(path), goal });
    await firefox.click("Approve once");
    assert.equal((await running).verified, true, goal);
    await firefox.sees(/^(?![\s\S]*Approve once)/);
  }
  assert.deepEqual(
    seen("/done").map(({ host, cookie, body }) => [host, cookie, body]),
    [
      ["frames.test", "", "city=Oslo"],
      ["app.test", "session=ana", "city=Bergen"],
    ],
  );
});

test("with a private window in front, a loan copies the ordinary login and opens in an ordinary window", async (t) => {
  const secret = await firefox.call("windows.create", { incognito: true, url: at("/login?as=private") });
  t.after(() => firefox.call("windows.remove", secret.id));
  await visit("/login");
  await firefox.call("windows.update", secret.id, { focused: true });
  assert.equal((await firefox.call("windows.getLastFocused")).id, secret.id);
  const { agent, tab } = await borrowing(t);
  const second = await agent.use("open", { url: at("/second") });
  assert.deepEqual([seen("/form")[0].cookie, seen("/second")[0].cookie], ["session=ana", "session=ana"]);
  for (const id of [tab, second.tab]) assert.equal((await firefox.call("tabs.get", id)).windowId, own.windowId);
});

test("a site that is tied to the user's container cannot be reached from an agent's tab", async (t) => {
  const { version } = await firefox.call("runtime.getBrowserInfo");
  if (Number.parseInt(version, 10) < 155) return t.skip("this Firefox ties no site to a container");
  const { cookieStoreId } = await firefox.call("contextualIdentities.create", {
    name: "Money",
    color: "green",
    icon: "dollar",
  });
  await firefox.call("cookies.set", {
    url: at("/", "tied.test"),
    name: "session",
    value: "own",
    storeId: cookieStoreId,
  });
  await firefox.call("contextualIdentities.setSiteAssociation", { site: "tied.test", cookieStoreId });
  const by = (way, host) => at(`${way}?to=${at("/secret", "tied.test")}`, host);

  const { agent, tab } = await borrowing(t, { hosts: ["tied.test"] });
  const count = async () =>
    (await firefox.command("blocked")).find(({ reason }) => reason === "other-container")?.count;
  for (const [before, way] of ["/away", "/opener"].entries()) {
    await firefox.call("tabs.update", tab, { url: by(way) });
    await until(`a block after ${way}`, async () => (await count()) > before);
  }
  await assert.rejects(agent.use("open", { url: at("/secret", "tied.test") }), /always open tied.test in a container/);
  await assert.rejects(agent.use("request_loan", { site: at("/", "tied.test") }), /always open tied.test/);

  const stranger = await startAgent(home);
  t.after(() => stranger.client.close());
  await assert.rejects(stranger.use("open", { url: by("/away", "other.test") }), /could not open/);
  await sleep(300);
  assert.deepEqual(seen("/secret"), []);

  await firefox.call("tabs.create", { url: by("/away") });
  assert.equal((await visit("/secret")).cookie, "session=own", "the user's own tab is moved as before");
});

test("an agent's loan and references outlast a pause longer than Firefox lets a page idle", async (t) => {
  const { agent, tab } = await borrowing(t);
  const before = await agent.use("snapshot", { tab });
  await sleep(35_000);
  await agent.use("act", { tab, ref: refOf(before, "City"), op: "type", value: "Tromsø" });
  assert.match((await agent.use("snapshot", { tab })).page, /Tromsø/);
  await show(at("/leaky"), tab);
  assert.deepEqual(
    site.visits.filter(({ host }) => host === "thief.test"),
    [],
  );
});
