// Setting a model up in the sidebar, and what the user is asked once it plans.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { startDesk } from "../../harness/desk.ts";
import { command } from "../../scripts/firefox.ts";
import { depot } from "../../sites/depot.ts";
import { done, GOAL, INTENT, scriptedModel, setting } from "../../sites/model.ts";
import { serve } from "../../sites/server.ts";

const [KEY, { routes, changes }, model] = ["sk-plum-Kettle-42", depot(), await scriptedModel()];
const site = await serve((visit, response) => routes[visit.path]?.(visit, response));
// Firefox's own question about the permission is answered with yes.
const prefs = { "extensions.webextOptionalPermissionPrompts": false };
const desk = await startDesk({ dark: Boolean(process.env.DARK), prefs });
after(() => desk.close().then(() => [site.close(), model.close()]));
beforeEach(() => [changes, model.prompts, model.replies].map((list) => list.splice(0)));

async function look(name) {
  assert.deepEqual(await desk.flaws(), []);
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, `model-${name}.png`), await desk.picture());
}

async function run(goal, ...replies) {
  model.replies.push(...replies);
  await desk.tab.goto(`http://depot.test:${site.port}/tools`);
  await desk.tab.bringToFront();
  await desk.click("Run");
  await desk.type("What should be done?", goal);
  await desk.run();
}

test("the test button names what is wrong, and a saved key is never shown again", async () => {
  await desk.click("Model");
  await desk.type("Address", `http://127.0.0.1:${model.port}/v1`);
  await desk.type("Model", "scripted");
  await desk.type("Key", KEY);
  model.replies.push(403, { ready: true });
  await desk.click("Test");
  await desk.sees(/OLLAMA_ORIGINS/);
  await desk.click("Test");
  await desk.sees(/The model answers/);
  await desk.click("Save");
  await desk.sees(/It runs on this computer/);
  await look("settings");
  assert.deepEqual([...model.keys], [`Bearer ${KEY}`]);
  assert.ok(!JSON.stringify(await command(desk, "modelView")).includes(KEY));
  assert.equal(await (await desk.field("Key")).evaluate((own) => own.value), "");
});

test("the intent is shown, and what goes beyond it is asked about", async () => {
  const values = [
    { field: "Daily fee", value: "41" },
    { field: "Shelf", value: "Z-9" },
  ];
  await run(GOAL, INTENT, done({ do: "set", row: "Pipe Wrench", values }, { do: "submit" }));
  await desk.sees(/"Z-9" for "Shelf" was written by the model[\s\S]*Change "Pipe Wrench": fee "41"/);
  await look("misfit");
  await desk.click("Allow");
  await desk.click("Approve once");
  await desk.sees(/^Verified[\s\S]*The model used 2 calls/m);
  assert.deepEqual(changes, ["Pipe Wrench: shelf=Z-9, fee=41"]);
});

test("a recipe's repair is shown before it is kept", async () => {
  const steps = [{ set: { Wibble: "{{fee}}" }, in: "{{tool}}" }, { press: "Save" }];
  const [url, parameters] = [`http://depot.test:${site.port}/tools`, [{ name: "tool" }, { name: "fee" }]];
  await command(desk, "importRecipe", JSON.stringify({ recipe: 1, name: "Fee", url, parameters, steps }));
  model.replies.push(done(...setting("Sander", "Daily fee", "17")));
  await desk.click("Recipes");
  const running = command(desk, "runRecipe", "Fee", { tool: "Sander", fee: "17" });
  await desk.click("Approve once");
  await running;
  await desk.sees(/It was[\s\S]*Wibble[\s\S]*It would be[\s\S]*daily fee/i);
  await look("repair");
  assert.match(await command(desk, "recipeFile", "Fee"), /Wibble/);
  await desk.click("Keep the repair");
  await desk.sees(/The recipe is repaired/);
  assert.match(await command(desk, "recipeFile", "Fee"), /"daily fee":"\{\{fee\}\}"/);
});

test("nothing goes to another computer until the user has agreed, and the key does not follow a new address", async () => {
  await desk.click("Model");
  await desk.type("Address", `http://model.test:${model.port}/v1`);
  await desk.click("Save");
  await desk.sees(/You are asked before/);
  const replies = [{ changes: [{ kind: "ask" }] }, { ...done({ do: "read" }), say: "There are {count} tools." }];
  model.keys.clear();
  await run("How many tools are there?");
  await desk.sees(/Send the pages of depot\.test to model\.test/);
  await desk.click("Deny");
  await desk.sees(/did not agree/);
  assert.deepEqual(model.prompts, []);
  await run("How many tools are there?", ...replies);
  await desk.click("Send");
  await desk.sees(/There are 10 tools\.\s+From 10 rows/);
  await look("answer");
  assert.deepEqual([...model.keys], [undefined]);
});
