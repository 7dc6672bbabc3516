// A chore shown once with real mouse and key events, and then run in every way, against the depot's own record.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { foxpaw } from "../../harness/agent.ts";
import { startDesk } from "../../harness/desk.ts";
import { answer, connect } from "../../harness/errands.ts";
import { show, worded } from "../../harness/person.ts";
import { command, scratch, until } from "../../scripts/firefox.ts";
import { depot } from "../../sites/depot.ts";
import { html, serve } from "../../sites/server.ts";

const { routes, changes } = depot();
const page = { button: "Save" };
routes["/key"] = () =>
  html(
    "Key",
    '<form method="post" action="/"><label>Door <input name="door"></label> <label>Password <input type="password" name="p"></label> <label>Once again <input type="password" name="p2"></label> <label>Number <input name="n"></label> <button>Send</button></form>',
  );
const site = await serve(async (visit, response) =>
  (await routes[visit.path]?.(visit, response))?.replace("<button>Save<", `<button>${page.button}<`),
);
const [origin, folder] = [`http://127.0.0.1:${site.port}`, scratch()];
const desk = await startDesk({ dark: Boolean(process.env.DARK) });
after(() => desk.close().then(site.close));
beforeEach(() => changes.splice(0));

const fileOf = (name) => command(desk, "recipeFile", name);
async function look(name) {
  assert.deepEqual(await desk.flaws(), []);
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, `recipe-${name}.png`), await desk.picture());
}

async function record(path, moves) {
  await desk.tab.goto(origin + path);
  await desk.tab.bringToFront();
  await desk.click("Recipes");
  await desk.click("Record a chore");
  await show(desk.tab, moves);
  await look("recording");
  await desk.click("Stop recording");
  await desk.sees(/The recipe's name/);
}

async function save(name) {
  await desk.type("The recipe's name", name);
  await desk.hands.press("Enter");
  await desk.sees(/Record a chore/);
  return JSON.parse(await fileOf(name));
}

async function run(record, fee) {
  await desk.type("Tool", record);
  await desk.type("Daily fee", fee);
  await desk.hands.press("Enter");
}

test("a showing becomes the shortest plan, which is reviewed and tried without a write", async () => {
  await record("/", [
    worded("Tools"),
    worded("Next"),
    worded("Pipe Wrench"),
    ["[name=fee]", "3"],
    "[name=shelf]",
    ["[name=fee]", "41"],
    "form button",
  ]);
  assert.deepEqual(changes.splice(0), ["Pipe Wrench: fee=41"]);
  await desk.click("Try without writing");
  await desk.sees(/Daily fee[\s\S]*Discard[\s\S]*Daily fee/);
  await look("review");
  const { steps, parameters } = await save("Set a fee");
  assert.deepEqual(steps, [
    { open: "Tools" },
    { open: "{{tool}}" },
    { set: { "Daily fee": "{{daily_fee}}" } },
    { press: "Save" },
    { expect: "The tool was saved" },
  ]);
  assert.deepEqual(parameters.map(({ example }) => example).sort(), ["41", "Pipe Wrench"]);
  assert.deepEqual(changes, []);
});

test("it runs from the sidebar with other values on another record, once approved", async () => {
  await run("Sander", "9");
  await desk.click("Approve once");
  await desk.sees(/^Verified/m);
  await look("run");
  assert.deepEqual(changes, ["Sander: fee=9"]);
});

test("a renamed button stops the run, and pointing at it mends the recipe without pressing it", async () => {
  const file = await fileOf("Set a fee");
  page.button = "Hand in";
  await run("Tile Cutter", "8");
  await desk.sees(/the page has no “Save” to press/);
  await look("lost");
  await desk.click("Point at the new one");
  await show(desk.tab, ["form button"]);
  await desk.sees(/The recipe is mended/);
  assert.deepEqual(changes, []);
  await desk.click("Run Set a fee");
  await desk.click("Approve once");
  await desk.sees(/^Verified/m);
  assert.deepEqual(changes, ["Tile Cutter: fee=8"]);
  page.button = "Save";
  await command(desk, "dropRecipe", "Set a fee");
  writeFileSync(join(folder, "fee.json"), file);
});

test("an imported recipe shows its site and its writes first, and a later one is refused", async () => {
  const file = readFileSync(join(folder, "fee.json"), "utf8");
  await desk.pickFile("Import a recipe's file", "fee.json", file.replace('"recipe": 1', '"recipe": 3'));
  await desk.sees(/is of version 3/);
  await desk.pickFile("Import a recipe's file", "fee.json", file);
  await desk.sees(/It works on 127.0.0.1:\d+, and needs the scope submit[\s\S]*Press "Save"/);
  await look("import");
  await desk.click("Add the recipe");
  assert.equal(await until("the recipe", () => fileOf("Set a fee").catch(() => undefined)), file);
});

test("the command line runs a recipe's file, and a sheet runs it for each row", async () => {
  const [recipe, rows] = [join(folder, "fee.json"), join(folder, "fees.csv")];
  const lacking = await foxpaw(desk.home, ["run", recipe, "--headless", "--set", "tool=Sander"]);
  assert.deepEqual([lacking.code, /give a value for daily_fee/.test(lacking.stderr)], [2, true]);
  const one = await foxpaw(desk.home, [
    "run",
    recipe,
    "--headless",

    "--set",
    "tool=Sander",
    "--set",
    "daily_fee=5",
  ]);
  assert.equal(one.code, 0, one.stdout + one.stderr);
  writeFileSync(rows, "Tool,Daily fee\nHand Saw,20\nNo Such Tool,21\nWheelbarrow,22\n");
  const all = await foxpaw(desk.home, ["sheet", rows, "--recipe", recipe, "--headless"]);
  assert.match(all.stdout, /2 sent.*1 failed/, all.stderr);
  assert.deepEqual(changes, ["Sander: fee=5", "Hand Saw: fee=20", "Wheelbarrow: fee=22"]);
});

test("an agent runs a recipe on just the loan that it needs, and keeps its own run only if the user agrees", async (t) => {
  const agent = await connect(t, desk, []);
  const values = { tool: "Ladder 104", daily_fee: "30" };
  const ran = await answer(desk, ["Lend", "Approve once"], agent.use("run_recipe", { recipe: "Set a fee", values }));
  assert.deepEqual([ran.verified, changes, await command(desk, "loans")], [true, ["Ladder 104: fee=30"], []]);
  const { tab } = await answer(desk, ["Lend"], agent.use("request_loan", { site: origin, scope: "submit" }));
  const steps = [{ set: { Shelf: "T-1" }, in: "Sander" }, { press: "Save" }];
  await answer(desk, ["Approve once"], agent.use("run_task", { tab, url: `${origin}/tools`, steps }));
  await answer(desk, ["Save"], agent.use("save_recipe", { tab, name: "Move a tool" }));
  const { recipes } = await agent.use("list_recipes", {});
  assert.deepEqual(
    recipes.map(({ name, parameters }) => `${name}: ${parameters.sort()}`),
    ["Move a tool: shelf,tool", "Set a fee: daily_fee,tool"],
  );
});

test("a password and a card become secrets that are not stored", async () => {
  await record("/key", [
    ["[name=door]", "Back"],
    ["[name=p]", "Tulip-77"],
    ["[name=p2]", "Tulip-77"],
    ["[name=n]", "4242 4242 4242 4242"],
    "button",
  ]);
  const recipe = await save("Key");
  assert.doesNotMatch(JSON.stringify(recipe), /Tulip|4242/);
  assert.deepEqual(recipe.parameters, [
    { name: "door", example: "Back" },
    { name: "password", secret: true },
    { name: "number", secret: true },
  ]);
});

test("ticking a row and choosing an action is one press for that record", async () => {
  await record("/tools", ["[name=id][value='3']", ["[name=status]", "Retire"], worded("Go", "button")]);
  const { steps } = await save("Retire");
  assert.deepEqual(steps[0], { press: { name: "Retire selected tools", row: "{{tool}}" } });
});

test("leaving the site ends the recording", async () => {
  await desk.click("Record a chore");
  await desk.sees(/Recording/);
  await desk.tab.goto(`http://other.test:${site.port}/`);
  await desk.sees(/Nothing was recorded/);
});
