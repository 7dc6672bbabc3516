// Writes that no button makes: addresses that act, sockets and autosaves; and an agent that is restarted.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startDesk } from "../../harness/desk.ts";
import { answer, connect } from "../../harness/errands.ts";
import { command, scratch, until } from "../../scripts/firefox.ts";
import { html, redirect, serve } from "../../sites/server.ts";

const LIST = "<table><tr><th>Name<th>Size<tr><td>Oak<td>1<tr><td>Ash<td>2</table>";
const post = (path, method = "POST") => `fetch("${path}", { method: "${method}", body: "a=b" })`;
const FORM = '<form method="post"><label>Title <input name="title"></label><button>Save</button></form>';
const PAGES = {
  "/": `<h1>Items</h1>${LIST}`,
  "/eager": `${LIST}<script>${post("/items/3", "DELETE")}; ${post("/seen")}; ${post("/keepalive")}</script>`,
  "/live": `<h1>Lamp</h1><button>Archive</button><script>
    const socket = new WebSocket("/socket"), send = WebSocket.prototype.send.bind(socket);
    document.querySelector("button").onclick = () => send("archive")</script>`,
  "/draft": `${FORM}<p id="state"></p><script>let timer; document.forms[0].oninput = () => {
    ${post("/preview")}; clearTimeout(timer);
    timer = setTimeout(() => ${post("/autosave")}.then(() => { state.textContent = "Draft saved." }), 200) }</script>`,
  "/slow": FORM,
};
const site = await serve(async ({ method, path }, response) => {
  if (path === "/hop") return redirect(response, "/logout");
  if (method === "POST" && path === "/slow") await sleep(4000);
  return html(
    "Office",
    method === "POST" ? "<h1>Thanks, it was saved</h1>" : (PAGES[path] ?? "<h1>Done</h1><input type=search>"),
  );
});
const desk = await startDesk();
after(() => desk.close().then(site.close));
await desk.sees(/Agents can ask for a loan/);
beforeEach(() => site.visits.splice(0));

const at = (path) => `http://office.test:${site.port}${path}`;
const writes = () =>
  site.visits
    .filter(({ method, path }) => method !== "GET" || !(path in PAGES || /favicon|hop/.test(path)))
    .map(({ method, path }) => `${method} ${path}`);

async function borrowing(t, scope) {
  const agent = await connect(t, desk, ["--downloads", scratch()]);
  const { tab } = await answer(desk, ["Lend"], agent.use("request_loan", { site: at("/"), scope }));
  return { agent, tab, run: (path, steps, more) => agent.use("run_task", { tab, url: at(path), steps, ...more }) };
}

async function picture(name) {
  assert.deepEqual(await desk.flaws(), []);
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, `${name}.png`), await desk.picture());
}

test("an address that acts is held, whether it is opened, downloaded, gone to or redirected to", async (t) => {
  const { agent, tab, run } = await borrowing(t, "read");
  for (const [tool, path] of [
    ["open", "/items/3/delete"],
    ["download", "/post?action=trash"],
    ["open", "/hop"],
  ])
    await assert.rejects(
      answer(desk, ["Deny"], agent.use(tool, { tab, url: at(path) })),
      /may write, and the user said no/,
    );
  for (const path of ["/items/3/delete", "/hop"]) {
    const { verified, delivery } = await answer(desk, ["Deny"], run("/", [{ go: path }]));
    assert.deepEqual([verified, delivery], [false, "unsent"]);
  }
  assert.deepEqual(writes(), []);
});

test("under submit, going to an address that acts is approved and listed like a press", async (t) => {
  const { run } = await borrowing(t, "submit");
  const result = await answer(desk, ["Approve once"], run("/", [{ go: "/items/3/delete" }]));
  assert.deepEqual([writes(), result.writes.length], [["GET /items/3/delete"], 1]);
  assert.notEqual(result.delivery, "unsent");
});

test("what a page sends as it loads is one question, and the list is read without it", async (t) => {
  const { run } = await borrowing(t, "read");
  const reading = run("/eager", [{ read: true }]);
  await desk.sees(/Let 2 requests that may write[\s\S]*DELETE \/items\/3[\s\S]*POST \/seen/);
  await picture("held-together");
  const { verified, receipts } = await answer(desk, ["Deny"], reading);
  assert.deepEqual([verified, receipts.map(({ reason }) => reason).sort()], [true, ["denied", "denied", "needless"]]);
  assert.deepEqual([(await run("/eager", [{ read: true }])).verified, writes()], [true, []]);
});

test("a socket is asked about under read, and under submit a press over one is not called unsent", async (t) => {
  const reader = await borrowing(t, "read");
  await reader.agent.use("open", { tab: reader.tab, url: at("/live") });
  await desk.sees(/Live connection\s+\/socket/);
  await desk.click("Deny");
  assert.deepEqual(writes(), []);
  const { run } = await borrowing(t, "submit");
  const { delivery } = await answer(desk, ["Approve once"], run("/live", [{ press: "Archive" }]));
  assert.deepEqual([writes(), delivery], [["SOCKET /socket", "FRAME /socket"], "unknown"]);
});

test("a form's previews and autosaves go with its one approval, and not without it", async (t) => {
  const { run } = await borrowing(t, "submit");
  const steps = [{ set: { Title: "Hi" } }, { press: "Save" }];
  const denied = await answer(desk, ["Deny"], run("/draft", steps));
  assert.deepEqual([writes(), denied.delivery, await command(desk, "questions")], [[], "unsent", []]);
  const saving = run("/draft", steps);
  await desk.sees(/Also sends the form's previews and autosaves: POST \/preview, POST \/autosave/);
  await picture("drafts");
  const { verified, delivery, metrics } = await answer(desk, ["Approve once"], saving);
  assert.deepEqual([verified, delivery, metrics.approvals], [true, "sent", 1]);
  assert.deepEqual([...new Set(writes())], ["POST /preview", "POST /autosave", "POST /draft"]);
});

test("an agent that is killed during a write is told of it when it is back", async (t) => {
  const steps = [{ set: { Title: "Planted words" } }, { press: "Save" }];
  const first = await borrowing(t, "submit");
  first.run("/slow", steps).catch(() => {});
  await desk.click("Approve once");
  await until("the write", () => writes().length === 1);
  process.kill(first.agent.pid, "SIGKILL");
  await desk.sees(/Nothing is lent|No loans|Agents can ask/);
  const { run } = await borrowing(t, "submit");
  const { blockedReason, delivery } = await run("/slow", steps);
  assert.match(blockedReason, /held back.*through 0 min ago.*again: true/);
  assert.deepEqual([delivery, writes().length], ["unknown", 1]);
  const kept = await desk.inside.evaluate(() => browser.storage.local.get("agent-writes").then(JSON.stringify));
  assert.doesNotMatch(kept, /Planted|office/);
  assert.equal((await answer(desk, ["Approve once"], run("/slow", steps, { again: true }))).verified, true);
});

test("a clean container reaches a host of the user's network only with their leave", async (t) => {
  // Only the extension's own lookup is misled: Firefox still connects to the test's server.
  await desk.inside.evaluate(async () => {
    const { dns } = (await browser.runtime.getBackgroundPage()).browser;
    dns.resolve = async () => ({ addresses: ["192.168.0.9"] });
  });
  const agent = await connect(t, desk, []);
  await assert.rejects(answer(desk, ["Deny"], agent.use("open", { url: at("/") })), /blocked/);
  assert.deepEqual(site.visits, []);
  assert.match((await answer(desk, ["Allow"], agent.use("open", { url: at("/") }))).page, /Items/);
});
