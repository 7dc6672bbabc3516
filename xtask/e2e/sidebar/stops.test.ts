// What a person does when a run stops, with a recipe that is not quite right, and with a change that they regret.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { foxpaw } from "../../harness/agent.ts";
import { savingTo, startDesk } from "../../harness/desk.ts";
import { show, worded } from "../../harness/person.ts";
import { command, scratch, until } from "../../scripts/firefox.ts";
import { depot } from "../../sites/depot.ts";
import { serve } from "../../sites/server.ts";
import { startTrade } from "../../sites/trade.ts";

const { routes, changes } = depot();
const page = { label: "Daily fee" };
const site = await serve(async (visit, response) =>
  (await routes[visit.path]?.(visit, response))?.replace("Daily fee", page.label),
);
const [origin, downloads, trade] = [`http://127.0.0.1:${site.port}`, scratch(), await startTrade({ isOpen: true })];
const prefs = { ...savingTo(downloads), "pdfjs.disabled": true };
const desk = await startDesk({ dark: Boolean(process.env.DARK), prefs });
after(() => desk.close().then(site.close).then(trade.close));
beforeEach(() => changes.splice(0));

const recipe = {
  recipe: 1,
  name: "Fee",
  url: `${origin}/tools`,
  parameters: [
    { name: "record", example: "Pipe Wrench" },
    { name: "daily_fee", example: "41" },
  ],
  steps: [{ open: "{{record}}" }, { set: { "Daily fee": "{{daily_fee}}" } }, { press: "Save" }],
};
const saved = async (name) =>
  JSON.parse(await until("the recipe", () => command(desk, "recipeFile", name).catch(() => undefined)));

async function look(name) {
  assert.deepEqual(await desk.flaws(), []);
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, `stop-${name}.png`), await desk.picture());
}

async function say(goal) {
  await desk.tab.goto(`${origin}/tools`);
  await desk.click("Run");
  await desk.type("What should be done?", goal);
  await desk.run();
}

test("a name that is nearly right is one sentence and a button, and the approval shows old and new", async () => {
  await say("Set the daily fee of Wheelbarow to 15");
  const stop = await desk.sees(/Not verified: there is no “Wheelbarow”\./);
  assert.equal(stop.split("Wheelbarow").length, 2);
  await look("record");
  await desk.click("Use Wheelbarrow");
  await desk.sees(/For “Wheelbarrow”\s+Daily fee\s+From 9\s+To 15/);
  await look("approval");
  await desk.click("Approve once");
  await desk.sees(/^Verified/m);
  assert.deepEqual(changes, ["Wheelbarrow: fee=15"]);
});

test("undo sets a field back only while the record still shows what was written", async () => {
  const setFee = (fee) =>
    fetch(`${origin}/tool?id=8`, { method: "POST", body: `fee=${fee}` }).then(() => changes.splice(0));
  await desk.click("History");
  await desk.click('Set the daily fee of "Wheelbarrow" to 15');
  await setFee(16);
  await desk.click("Undo Save for Wheelbarrow");
  await desk.sees(/Not undone: /);
  assert.deepEqual(changes, []);
  await look("history");
  await setFee(15);
  await desk.click("Undo Save for Wheelbarrow");
  await desk.sees(/From 15\s+To 9/);
  await desk.click("Approve once");
  await desk.sees(/Undone\./);
  assert.deepEqual(changes, ["Wheelbarrow: fee=9"]);
});

test("a new record cannot be undone, and the history can be cleared", async () => {
  await say('Add a tool called "Crowbar"');
  await desk.click("Approve once");
  await desk.sees(/^Verified/m);
  await desk.click("History");
  await desk.click('Add a tool called "Crowbar"');
  await desk.sees(/It cannot be undone: it made or sent something new/);
  await desk.click("Clear the history");
  await desk.click("Clear it for good");
  await desk.sees(/will be listed here/);
});

test("a step that no longer fits is shown, the run goes on, and the recipe keeps the repair", async () => {
  await command(desk, "importRecipe", JSON.stringify(recipe));
  page.label = "Tariff";
  await desk.click("Recipes");
  await desk.type("Record", "Sander");
  await desk.type("Daily fee", "$21");
  await desk.click("Run Fee");
  await desk.sees(/no field fits “Daily fee”[\s\S]*Use Tariff/);
  await look("field");
  await desk.click("Show me how");
  await show(desk.tab, [["[name=fee]", "21"]]);
  await desk.click("Done: go on");
  await desk.click("Approve once");
  await desk.click("Keep the repair");
  await desk.sees(/The recipe is repaired/);
  assert.deepEqual(
    [changes, (await saved("Fee")).steps],
    [["Sander: fee=21"], recipe.steps.with(1, { set: { Tariff: "{{daily_fee}}" } })],
  );
});

test("a recipe and its parameter are renamed, and a step is added and moved", async () => {
  await desk.click("Edit Fee");
  await desk.click("Rename Record");
  await desk.type("Its new name", "Tool name");
  await desk.hands.press("Enter");
  await desk.click("Add a step");
  await desk.click("Add it");
  await desk.type("Field", "Status");
  await desk.type("Value", "Lent");
  await look("editing");
  await desk.hands.press("Enter");
  await desk.sees(/Set "Status" to "Lent"/);
  await desk.click("Edit step 4");
  await desk.click("Move up");
  await desk.type("The recipe's name", "Lend");
  await desk.hands.press("Enter");
  const { steps, parameters, firstName } = await saved("Lend");
  assert.deepEqual(steps, [
    { open: "{{tool_name}}" },
    { set: { Tariff: "{{daily_fee}}" } },
    { set: { Status: "Lent" } },
    { press: "Save" },
  ]);
  assert.deepEqual(
    [firstName, parameters[0]],
    ["Fee", { name: "tool_name", example: "Pipe Wrench", firstName: "record" }],
  );
  await assert.rejects(command(desk, "recipeFile", "Fee"), /there is no recipe/);
});

test("a sheet's columns find their parameters, and what it would write is shown before the rest is approved", async () => {
  const rows = "Article,New daily fee,Remark\nHand Saw,20,a\nPipe Wrench,21,b\nTile Cutter,22,c\n";
  writeFileSync(join(desk.home, "fees.csv"), rows);
  const dry = await foxpaw(desk.home, ["sheet", "fees.csv", "--recipe", "Lend", "--skip", "Remark", "--dry-run"]);
  assert.match(
    dry.stdout,
    /Row 2: tool_name ← "Hand Saw", daily_fee ← "20"[\s\S]*0 new, 3 changed, 0 the same/,
    dry.stderr,
  );
  await desk.click("Sheet");
  await desk.choose("Each row goes to", "Lend");
  await desk.pickFile("A CSV, TSV or XLSX file", "fees.csv", rows);
  await desk.sees(/No parameter fits, so it is left out/);
  await look("columns");
  await desk.click("Confirm");
  await desk.click("Try one row");
  await desk.click("Approve once");
  await desk.click("Send the other 2 rows");
  await desk.sees(/0 new · 2 changed · 0 the same\s+Row 3\s+Tool name\s+Pipe Wrench/);
  await desk.click("Each row");
  await desk.sees(/Each row runs “Lend”[\s\S]*Hand Saw\s+sent on \d{4}-\d\d-\d\d/);
  await look("outlook");
  await desk.click("Approve all");
  await desk.sees(/Every row has been sent and verified/);
  assert.equal(changes.length, 3);
});

test("a download and an upload are recorded, and repeated with another record and another file", async () => {
  async function record(url, name, act) {
    await desk.tab.bringToFront();
    // Puppeteer waits for ever for a navigation that follows one which became a download.
    await desk.tab.evaluate((url) => location.assign(url), url);
    await until("the page", () => desk.tab.evaluate((url) => location.href === url, url).catch(() => false));
    await desk.click("Recipes");
    await desk.click("Record a chore");
    await act();
    await desk.click("Stop recording");
    await desk.type("The recipe's name", name);
    await desk.hands.press("Enter");
    return saved(name);
  }
  const fetching = await record(`${trade.supplier}/`, "Fetch", () => show(desk.tab, ["tbody tr:nth-child(2) a"]));
  assert.deepEqual(fetching.steps, [{ download: { name: "PDF", row: "{{number}}" } }]);
  const { verified } = await command(desk, "runRecipe", "Fetch", { number: "INV-1004" });
  assert.deepEqual([verified, readdirSync(join(downloads, "foxpaw"))], [true, ["INV-1004.pdf"]]);

  await record(`${trade.books}/`, "Bill", async () => {
    await show(desk.tab, [worded("Add bill"), ["[name=reference]", "A-1"]]);
    await (await desk.tab.$("[name=file]")).uploadFile(join(downloads, "foxpaw/INV-1004.pdf"));
    await show(desk.tab, ["form button"]);
  });
  await desk.type("Find a recipe", "bill books");
  await desk.type("Reference", "B-2");
  await desk.pickFile("Attachment", "B-2.pdf", "%PDF-1.4 B-2");
  await desk.click("Run Bill");
  await desk.click("Approve once");
  await desk.sees(/^Verified/m);
  assert.deepEqual(
    trade.bills.map(({ reference, file }) => [reference, file]),
    [
      ["A-1", "%PDF-1.4 INV-1004"],
      ["B-2", "%PDF-1.4 B-2"],
    ],
  );
});
