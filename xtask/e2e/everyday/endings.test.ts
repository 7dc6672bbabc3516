// What becomes of the sidebar's state when the background page sleeps, and of a loan when Firefox closes or crashes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { foxpaw } from "../../harness/agent.ts";
import { profileIn, startEveryday } from "../../harness/everyday.ts";
import { scratch, until } from "../../scripts/firefox.ts";
import { html, serve } from "../../sites/server.ts";

const FORM = '<form method="post" action="/done"><label>City <input name="city"></label><button>Save</button></form>';
const site = await serve(({ path }, response) => {
  response.setHeader("Set-Cookie", "session=ana; Max-Age=3600");
  return html("Page", path === "/done" ? "<h1>Thank you</h1>" : FORM);
});
const [home, url] = [scratch(), `http://app.test:${site.port}/`];
// A running native host would keep the background page awake.
let firefox = await startEveryday(home, { hasHost: false });
after(() => firefox.crash().then(site.close));

const onDisk = (name) => readFileSync(join(profileIn(home), name), "utf8");
const doctor = async () => (await foxpaw(home, ["doctor"])).stdout;
const containers = async () =>
  (await firefox.call("contextualIdentities.query", {}))
    .map(({ name }) => name)
    .filter((name) => name.startsWith("Agent"));
const hasWebRtc = async () => (await firefox.call("privacy.network.peerConnectionEnabled.get", {})).value;

async function showForm() {
  const { id } = await firefox.call("tabs.create", { url });
  await until("the form", () =>
    firefox.call("tabs.get", id).then((tab) => tab.url === url && tab.status === "complete"),
  );
}

async function lend() {
  await showForm();
  await firefox.click("Loans");
  await firefox.sees(/temporary add-on, so it goes when Firefox closes/);
  await firefox.click("Lend this site");
  await firefox.sees(/1 live loan/);
}

test("a run's result and its goal are still there after the background page has slept", async () => {
  await showForm();
  await firefox.click("Run");
  await firefox.typeGoal("city: Oslo");
  await firefox.sees(/Goal: city: Oslo/);
  await firefox.click("Run");
  await firefox.click("Approve once");
  await firefox.sees(/Verified/);
  const page = async () => (await firefox.call("runtime.getContexts", { contextTypes: ["BACKGROUND"] }))[0]?.contextId;
  const first = await page();
  // Each question to the sidebar is a request, which counts as browsing and keeps the page up.
  await until("the background page's sleep", async () => (await sleep(35_000).then(page)) !== first, 120_000);
  await firefox.reopenSidebar();
  await firefox.sees(/Verified[\s\S]*Goal: city: Oslo/);
  await firefox.click("Save as a recipe");
  await firefox.sees(/What varies from run to run\s+City Oslo/);
  await firefox.command("discardDraft");
});

test("a container that a temporary add-on leaves at exit is found by doctor, and fenced or removed by the next foxlend", async () => {
  await lend();
  await firefox.call("contextualIdentities.create", { name: "Agent · 007", color: "purple", icon: "briefcase" });
  // As a foxlend leaves it whose records were removed with it.
  await firefox.call("contextualIdentities.create", { name: "Agent · old.test", color: "purple", icon: "fingerprint" });
  await firefox.quit();
  assert.match(await doctor(), /✗ the container “Agent · app.test” in .*everyday.default may still be signed in/);
  firefox = await startEveryday(home);
  await until("the clean-up", async () => (await containers()).join() === "Agent · app.test,Agent · 007");
  await firefox.click("Revoke");
  await until("WebRTC", hasWebRtc);
});

test("after a crash doctor finds WebRTC off, and the next foxlend gives it back", async () => {
  await lend();
  await firefox.sees(/Agents can ask/);
  await until("Firefox's own saving", () =>
    [
      ["prefs.js", '"media.peerconnection.enabled", false'],
      ["containers.json", "Agent · app.test"],
      ["extension-settings.json", '"value":false'],
    ].every(([name, text]) => onDisk(name).includes(text)),
  );
  assert.doesNotMatch(await doctor(), /✗/, "a live loan is no leftover");
  await firefox.crash();
  assert.match(
    await doctor(),
    /✗ the container “Agent · app.test”[\s\S]*✗ WebRTC, which video calls use, is still off/,
  );
  firefox = await startEveryday(home);
  for (const { id } of await firefox.command("loans")) await firefox.command("revoke", id);
  await until("WebRTC", hasWebRtc);
  await until("the clean-up", async () => !(await containers()).includes("Agent · app.test"));
});
