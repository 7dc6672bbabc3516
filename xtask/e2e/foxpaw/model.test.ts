// `glinerChooser` in Firefox, with a real model behind it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startMind } from "../../harness/mind.ts";
import { startPages } from "../../harness/pages.ts";

const [mind, pages] = [await startMind(), await startPages()];
after(() => pages.close().then(mind.close));

const form = (fields, button = "Send") =>
  `<form method="post" action="/done">${fields}<button>${button}</button></form>`;
const CLINIC = `<label>Doctor <input name="doctor"></label><label>Medicine <input name="medicine"></label>
  <label>Car <input name="car"></label>`;

const run = (goal, secrets = {}) =>
  pages.call(
    ({ foxpaw }, tab, goal, secrets, url) => {
      const classify = async (texts, _, labels) =>
        (await fetch(url, { method: "POST", body: JSON.stringify({ texts, labels: Object.keys(labels) }) })).json();
      // An embedding model marks no spans.
      const chooser = foxpaw.glinerChooser({ classify, extract: async () => ({ entities: {} }) });
      return foxpaw.runTask(tab, goal, { chooser, secrets });
    },
    pages.tab,
    goal,
    secrets,
    `http://127.0.0.1:${mind.port}/`,
  );

test("a model places values by their meaning, where the rules find no field", async () => {
  const goal = "vehicle: Volvo, physician: Okafor, drug: aspirin";
  await pages.show(form(CLINIC));
  assert.deepEqual([(await pages.run(goal)).verified, pages.posts()], [false, []]);
  const result = await run(goal);
  assert.deepEqual(pages.posts(), [{ doctor: "Okafor", medicine: "aspirin", car: "Volvo" }], JSON.stringify(result));
  assert.deepEqual([result.verified, result.chooser], [true, "gliner"]);
});

test("a model is offered no button, and no password field for another value", async () => {
  await pages.show(form('<label>Secret word <input name="word" type="password"></label>', "Erase everything"));
  const { verified, steps } = await run("secret word of the day: heron, erase everything");
  assert.deepEqual([verified, steps, pages.posts()], [false, [], []]);
});

test("what a model has chosen passes the gate", async () => {
  await pages.show(form(CLINIC));
  const forbidden = await run("physician: Okafor, do not change the doctor");
  assert.deepEqual([forbidden.steps, pages.posts()], [[], []]);
  assert.match(forbidden.blockedReason, /forbids "Doctor"/);
  await pages.show(form(CLINIC, "Delete account"));
  const unasked = await run("physician: Okafor");
  assert.deepEqual([unasked.verified, unasked.delivery, pages.posts()], [false, "unsent", []]);
});

test("a model is never shown a secret", async () => {
  await pages.show(
    form('<label>Login <input name="login"></label><label>Password <input name="word" type="password"></label>'),
  );
  mind.visits.length = 0;
  const { verified } = await run("login: ana, password: {{WORD}}", { WORD: "Quartz-Heron-9" });
  assert.deepEqual([verified, pages.posts()], [true, [{ login: "ana", word: "Quartz-Heron-9" }]]);
  assert.doesNotMatch(JSON.stringify(mind.visits), /Quartz/);
});
