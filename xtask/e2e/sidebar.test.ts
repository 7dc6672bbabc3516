// The sidebar's own buttons, with the bank's tab in front.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { launch, until, withDeadProxy } from "../scripts/firefox.ts";
import { startBank } from "../sites/bank.ts";
import { deadPort } from "../sites/server.ts";

test("it runs a goal, lends a login whose scope binds the run, and revokes it", async (t) => {
  const bank = await startBank("pw", "thief.test");
  const firefox = await launch({
    extension: withDeadProxy(resolve("target/extension/foxlend"), await deadPort()),
    loopback: true,
  });
  t.after(() => firefox.close().then(bank.close));
  const text = (id) => firefox.inside.evaluate((id) => document.getElementById(id).textContent, id);
  async function press(section, goal = "") {
    await firefox.inside.evaluate(
      (section, goal) => {
        document.getElementById("goal").value = goal;
        document.querySelector(`#${section} button`).click();
      },
      section,
      goal,
    );
    return until("the status", async () => ((await text("status")) === "Working…" ? undefined : text("status")));
  }

  const tab = await firefox.browser.newPage();
  await tab.goto(`http://bank.test:${bank.port}/`);
  assert.equal(await press("run", "Sign in as ana with password pw"), "Verified");
  await tab.goto(`http://bank.test:${bank.port}/pay`);
  assert.equal(await press("lend"), "bank.test is lent. Cookies copied: 1.");
  assert.match(await press("run", "Pay the bill, payee: <b>Bob</b>, amount: 5"), /"Pay now" was not approved/);
  assert.match(await text("checks"), /Payee: <b>Bob<\/b>/);
  assert.deepEqual(bank.payments, []);
  assert.equal(await press("loans"), "bank.test is taken back.");
  await until("the list", async () => (await text("loans")) === "Nothing is lent.");
});
