// A job from the sidebar, an agent and a model, in loans of the user's own logins, against the books' own record.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { savingTo, startDesk } from "../../harness/desk.ts";
import { answer, connect } from "../../harness/errands.ts";
import { show, worded } from "../../harness/person.ts";
import { command, scratch, until } from "../../scripts/firefox.ts";
import { invoiceJob, startTrade } from "../../sites/trade.ts";

const [trade, downloads] = [await startTrade(), scratch()];
const prefs = { ...savingTo(downloads), "pdfjs.disabled": true };
const desk = await startDesk({ dark: Boolean(process.env.DARK), prefs });
after(() => desk.close().then(trade.close));
for (const origin of [trade.supplier, trade.books]) await desk.tab.goto(`${origin}/enter`);
const job = invoiceJob(trade);

async function look(name) {
  assert.deepEqual(await desk.flaws(), []);
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, `job-${name}.png`), await desk.picture());
}

const run = (name = job.name) => answer(desk, ["Approve the job"], command(desk, "runJob", name, {}));

test("the approval names each site's scope and what crosses, and each invoice then arrives with its file", async () => {
  await desk.click("Recipes");
  await desk.pickFile("Import a recipe's file", "job.json", JSON.stringify(job));
  await desk.click("Add the recipe");
  await desk.click("Run Enter invoices");
  const card = await desk.sees(/Approve the job/);
  assert.match(
    card,
    /supplier.test:\d+ is only read[\s\S]*where Date is Last month[\s\S]*books.test:\d+ is written to \(scope: submit\)/,
  );
  assert.match(card, /From supplier.test:\d+ to books.test:\d+: Date, Number, Total, the file pdf\./);
  assert.deepEqual(await command(desk, "loans"), []);
  await look("approval");
  await desk.click("Approve the job");
  await desk.sees(/Verified. Rows: 3 done/, 60_000);
  assert.deepEqual(trade.bills, trade.due());
  assert.deepEqual(readdirSync(join(downloads, "foxpaw")), ["INV-1002.pdf", "INV-1003.pdf", "INV-1004.pdf"]);
  assert.deepEqual(await command(desk, "loans"), []);
  const { runs } = await command(desk, "history", 5);
  assert.deepEqual(
    runs.map(({ title, verified, writes }) => [title, verified, writes.length]),
    [[job.name, true, 3]],
  );
});

test("a row that has changed is reported and makes no second record, unless only a column that is not used has", async () => {
  const before = structuredClone(trade.bills);
  trade.invoices[1].status = "Paid";
  trade.invoices[2].total += 10;
  const { verified, rows, earlier } = await run();
  assert.deepEqual(
    [verified, rows.map(({ key, fate }) => [key, fate]), earlier, trade.bills],
    [false, [["INV-1003", "changed"]], 2, before],
  );
  await desk.sees(/it has changed since it was done on/);
  await look("changed");
  await desk.click("INV-1003: I have dealt with it");
  await desk.sees(/The next run goes by that/);
  trade.bills[1].amount = trade.due()[1].amount;
  assert.equal((await run()).summary, "Rows: 3 with nothing to do.");
});

test("an expired login says so, and nothing is written", async (t) => {
  t.after(() => trade.expired.clear());
  trade.issue(1);
  trade.expired.add("books.test");
  const { needs, summary, delivery } = await run();
  assert.deepEqual([needs, delivery, trade.bills.length], ["sign-in", "unsent", 3]);
  assert.match(summary, /the login to books.test:\d+ has expired, so nothing was written/);
});

test("a schedule that was missed runs once, and a write beyond its most waits for the user", async () => {
  trade.issue(1);
  await command(desk, "dropRecipe", job.name);
  await command(desk, "importRecipe", JSON.stringify({ ...job, most: 1 }));
  await desk.click("Run it at set times");
  await desk.click("Schedule Enter invoices");
  await desk.sees(/It is to run on day 1 of each month at 09:00[\s\S]*After 1 write in one run/);
  await desk.click("Approve the schedule");
  await desk.sees(/Runs on day 1 of each month at 09:00/);
  await look("scheduled");
  await desk.inside.evaluate(async () => {
    const { "foxpaw-schedules": own } = await browser.storage.local.get("foxpaw-schedules");
    own.all[0].last = "2020-01-01T00:00";
    await browser.storage.local.set({ "foxpaw-schedules": own });
    browser.alarms.create("schedules", { when: Date.now() });
  });
  await desk.sees(/Asked by “the job Enter invoices”[\s\S]*INV-1007/, 60_000);
  assert.equal(trade.bills.length, 4);
  await assert.rejects(command(desk, "runJob", job.name, {}), /is running already/);
  await desk.click("Approve once");
  await desk.sees(/Rows: 2 done, 3 with nothing to do/);
  assert.deepEqual(trade.bills, trade.due());
  const [{ runs }, { schedules }] = [await command(desk, "history", 9), await command(desk, "jobView")];
  assert.equal(runs.filter(({ by }) => by === "its schedule").length, 1);
  assert.ok(new Date(schedules[0].next) > new Date());
  await desk.click("End the schedule of Enter invoices");
});

test("an agent's watch tells which rows came, went or changed, and a bad reference is refused by its step", async (t) => {
  const agent = await connect(t, desk, []);
  const steps = [{ visit: `${trade.supplier}/` }, { read: true, as: "all" }, { watch: "{{all}}", key: "Number" }];
  const watch = () => answer(desk, ["Approve the job"], agent.use("run_job", { name: "Watch", steps }));
  assert.deepEqual((await watch()).rows, []);
  trade.invoices.shift();
  trade.invoices[1].status = "Disputed";
  trade.invoices.push({ number: "CR-7", day: "2020-02-03", total: 5, status: "Open" });
  const { verified, rows } = await watch();
  assert.deepEqual(
    [verified, rows.map(({ key, note }) => `${key}: ${note}`)],
    [
      true,
      [
        'INV-1003: Status is now "Disputed"',
        "CR-7: it is new: CR-7, 3 Feb 2020, £5.00, Open, PDF",
        "INV-1001: it has gone",
      ],
    ],
  );
  await assert.rejects(
    agent.use("run_job", { name: "Bad", steps: [...steps, { press: "{{all.Status}}" }] }),
    /step 4: \{\{all.Status\}\} comes from a page/,
  );
  assert.deepEqual((await agent.use("tabs")).tabs, []);
});

test("a value that is copied on one site and pasted on another flows", async () => {
  const { tab } = desk;
  const withControl = (key) =>
    tab.keyboard
      .down("Control")
      .then(() => tab.keyboard.press(key))
      .then(() => tab.keyboard.up("Control"));
  async function copy(column) {
    await tab.goto(`${trade.supplier}/`);
    await show(tab, []);
    await tab.$eval(`tbody tr:nth-child(2) td:nth-child(${column})`, (cell) => getSelection().selectAllChildren(cell));
    await withControl("c");
  }
  await tab.bringToFront();
  await tab.goto(`${trade.supplier}/`);
  await desk.click("Record a job");
  await copy(1);
  await desk.sees(/Copy "INV-1003"/);
  await tab.goto(`${trade.books}/`);
  await show(tab, [worded("Add bill"), "[name=reference]"]);
  await withControl("v");
  await show(tab, [["[name=amount]", String(trade.invoices[1].total)], "form button"]);
  await desk.click("Stop recording");
  await desk.type("The job's name", "Shown");
  await desk.choose("Which rows", '["Date","last month"]');
  await look("shown");
  await desk.click("Save the job");
  const { steps } = JSON.parse(
    await until("the job", () => command(desk, "recipeFile", "Shown").catch(() => undefined)),
  );
  assert.deepEqual(
    steps[2].do.filter(({ set }) => set),
    [{ set: { Reference: "{{row.Number}}" } }, { set: { Amount: "{{row.Total | number}}" } }],
  );
  trade.bills.splice(0, trade.bills.length - 1);
  assert.equal((await run("Shown")).summary, "Rows: 4 done, 1 with nothing to do.");
  assert.deepEqual(
    trade.bills.toSorted((a, b) => a.reference.localeCompare(b.reference)),
    trade.due().map((own) => ({ ...own, day: "", file: "" })),
  );
});
