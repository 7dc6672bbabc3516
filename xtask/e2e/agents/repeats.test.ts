// A client at the official SDK's defaults, a slow site, and two sides of the bridge that differ in age.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { foxpaw, startAgent } from "../../harness/agent.ts";
import { startDesk } from "../../harness/desk.ts";
import { scratch } from "../../scripts/firefox.ts";
import { startLedger } from "../../sites/ledger.ts";
import { html, serve } from "../../sites/server.ts";

const FORM = '<form method="post"><label>Name <input name="name"></label><button>Add</button></form>';

test("a slow form is stored once however often it is asked for, and so is one whose connection drops", async (t) => {
  const stored = [];
  const site = await serve(async ({ method, path, body }, response) => {
    if (method === "POST") stored.push(body);
    if (path === "/slow") await sleep(21_000);
    if (path === "/drop" && method === "POST") return void response.socket.destroy();
    return html("Members", method === "POST" ? "<h1>Thanks, the member was added</h1>" : FORM);
  });
  const agent = await startAgent(scratch(), ["--headless"]);
  t.after(() => agent.client.close().then(site.close));
  const add = (path, more) =>
    agent.use("run_task", { url: `http://club.test:${site.port}${path}`, goal: "name: Ana", ...more });

  const first = await add("/slow");
  assert.deepEqual([first.status, first.verified, /still running/.test(first.message)], ["running", false, true]);
  assert.equal((await add("/slow")).verified, true);
  assert.match((await add("/slow", { timeout: 90 })).repeated, /earlier, equal call/);
  assert.equal(stored.length, 1);

  const dropped = await add("/drop");
  assert.deepEqual([dropped.delivery, stored.length], ["unknown", 2]);
  assert.match(dropped.message, /connection was dropped/);
  assert.match((await add("/drop")).blockedReason, /held back.*connection was dropped.*again: true/);
  assert.equal(stored.length, 2);
  await add("/drop", { again: true });
  assert.equal(stored.length, 3);
});

test("an extension of another protocol is asked nothing, and the error says which to load", async (t) => {
  const home = scratch();
  const answers = { hello: { version: "0.2.0", hostAccess: true } };
  const asked = [];
  mkdirSync(join(home, ".foxpaw/sockets"), { recursive: true });
  const old = createServer((socket) =>
    createInterface(socket.on("error", () => {})).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      asked.push(method);
      socket.write(`${JSON.stringify({ id, result: answers[method] })}\n`);
    }),
  ).listen(join(home, ".foxpaw/sockets/old"));
  await once(old, "listening");
  const agent = await startAgent(home);
  t.after(() => agent.client.close().then(() => old.close()));
  await assert.rejects(agent.use("list_loans"), /foxlend in Firefox does not go with foxpaw.*foxpaw install/);
  assert.deepEqual(new Set(asked), new Set(["hello"]));
  assert.match((await foxpaw(home, ["doctor"])).stdout, /✗ profile old: foxlend in Firefox does not go with/);
});

test("a script on the socket must speak its protocol, and cannot have sent rows retried", async (t) => {
  const [desk, ledger] = [await startDesk(), await startLedger()];
  await desk.sees(/Agents can ask for a loan/);
  const folder = join(desk.home, ".foxpaw/sockets");
  const socket = connect(join(folder, readdirSync(folder)[0]));
  t.after(() => [socket.destroy(), ledger.close()] && desk.close());
  const lines = createInterface(socket)[Symbol.asyncIterator]();
  async function call(method, params) {
    socket.write(`${JSON.stringify({ id: 1, method, params })}\n`);
    for (;;) {
      const { progress, result, error } = JSON.parse((await lines.next()).value);
      if (!progress) return result ?? error;
    }
  }
  assert.match(await call("hello", { name: "Old", protocol: 1 }), /speaks protocol 2, and this client does not/);
  assert.equal((await call("hello", { name: "My script", protocol: 2 })).hostAccess, true);
  const { tab } = await call("open", { url: ledger.origin });
  const file = await call("download", { tab, url: `${ledger.origin}/file` });
  assert.deepEqual(
    [Object.keys(file).sort(), atob(file.base64)],
    [["base64", "disposition", "type", "url"], "made by GET"],
  );
  const failed = await call("run_task", { tab, goal: "planet: Mars" });
  assert.deepEqual([failed.verified, typeof failed.page], [false, "string"]);
  const sheet = { url: ledger.origin, name: "a.csv", base64: btoa("Name\nAna"), reading: {}, terms: {}, forget: false };
  assert.match(await call("sheet", { ...sheet, retry: ["sent"] }), /rows that were sent cannot be tried again/);
});
