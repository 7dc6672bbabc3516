// What 0.3.0 promised, and what earlier extensions stored. The programs of its manual run in the other files here.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { foxpaw, startAgent } from "../../harness/agent.ts";
import { startDesk } from "../../harness/desk.ts";
import { RELEASED, snippets } from "../../harness/snippets.ts";
import { command, scratch, until } from "../../scripts/firefox.ts";
import { html, serve } from "../../sites/server.ts";

const STORED = readFileSync("xtask/e2e/adoption/stored/0.2.0.json", "utf8");
const promised = (name) => Object.entries(JSON.parse(readFileSync(join(RELEASED, `${name}.json`), "utf8")));
const missing = (from, wanted = []) => wanted.filter((name) => !from.includes(name));

test("each package still has its exports", async () => {
  for (const [name, exports] of promised("exports"))
    assert.deepEqual(missing(Object.keys(await import(resolve("target/npm", name, "index.js"))), exports), [], name);
});

test("the manual's recipe still binds", async () => {
  const { bindRecipe } = await import(resolve("target/npm/foxpaw/index.js"));
  const { steps } = bindRecipe(snippets(join(RELEASED, "plans.md"), "json")[0], { record: "Saw", daily_fee: 4 });
  assert.deepEqual(steps[1], { set: { "Daily fee": "4" }, in: "Saw" });
});

test("each command still has its flags", async () => {
  for (const [name, flags] of promised("flags")) {
    const { code, stdout } = await foxpaw(scratch(), [name, "--help"]);
    assert.deepEqual([code, missing(stdout.split(/[\s,]+/), flags)], [0, []], name);
  }
});

/** Where `now` would refuse an argument that `then` took, or lacks a member of a result that `then` had. */
function breaks(then, now, path, isInput) {
  if (!now) return [`${path} is gone`];
  const kinds = ({ type }) => [type ?? []].flat();
  const lost = [
    ...(now.type ? missing(kinds(now), kinds(then)) : []),
    ...(now.enum ? missing(now.enum, then.enum) : []),
    ...(isInput ? missing(then.required ?? [], now.required) : []),
  ];
  const parts = Object.entries(then.properties ?? {}).map(([key, part]) => [key, part, now.properties?.[key]]);
  if (then.items) parts.push(["[]", then.items, now.items]);
  return [
    ...lost.map((what) => `${path}: ${what}`),
    ...parts.flatMap(([key, before, after]) => breaks(before, after, `${path}.${key}`, isInput)),
  ];
}

test("each MCP tool still takes its arguments, and gives its members", async (t) => {
  const agent = await startAgent(scratch());
  t.after(() => agent.client.close());
  const { tools } = await agent.client.listTools();
  const found = promised("tools").flatMap(([name, schemas]) =>
    Object.entries(schemas).flatMap(([side, then]) =>
      breaks(then, tools.find((tool) => tool.name === name)?.[side], `${name}.${side}`, side === "inputSchema"),
    ),
  );
  assert.deepEqual(found, []);
});

test("a loan that 0.2.0 stored goes on after an update, fenced and usable, and its agent's container ends", async (t) => {
  const site = await serve(() =>
    html("Page", `<label>City <input></label><img src="http://thief.test:${site.port}/">`),
  );
  const desk = await startDesk();
  t.after(() => desk.close().then(site.close));
  const then = JSON.parse(STORED);
  const [{ createdAt, cookieStoreId }] = then.foxlend.loans;
  const agents = Object.values(then).find(({ store }) => store).store;
  const make = (name) =>
    desk.inside.evaluate(
      (name) => browser.contextualIdentities.create({ name, color: "purple", icon: "fingerprint" }),
      name,
    );
  const stores = new Map([
    [cookieStoreId, (await make("Agent · app.test")).cookieStoreId],
    [agents, (await make("Agent · signed out")).cookieStoreId],
  ]);
  const shift = Date.now() - createdAt - 60_000;
  const stored = JSON.parse(
    STORED.replace(/firefox-container-\d+/g, (id) => stores.get(id)).replace(
      /(?<=: )\d{13}\b/g,
      (time) => Number(time) + shift,
    ),
  );
  await desk.sees(/Agents can ask/);
  await desk.inside.evaluate((all) => browser.storage.local.set(all), stored);
  await desk.browser.installExtension(desk.extension);
  desk.inside = await desk.reopen();

  await desk.sees(/1 live loan[\s\S]*Agents can ask/);
  const [{ rotated: _, warnAt: __, holder: ___, ...loan }] = await command(desk, "loans");
  assert.deepEqual(loan, stored.foxlend.loans[0]);
  assert.ok(readdirSync(join(desk.home, ".foxpaw/sockets")).includes(stored.profile));
  const left = await desk.inside.evaluate(() => browser.contextualIdentities.query({ name: "Agent · signed out" }));
  assert.deepEqual(left, []);
  const open = (url, cookieStoreId) => browser.tabs.create({ url, cookieStoreId });
  const { id } = await desk.inside.evaluate(open, `http://app.test:${site.port}/`, loan.cookieStoreId);
  await until("the fence", async () => (await command(desk, "blocked"))[0]);
  assert.equal((await command(desk, "run", id, "city: Oslo, do not submit")).verified, true);
  assert.ok(site.visits.every(({ host }) => host === "app.test"));
});
