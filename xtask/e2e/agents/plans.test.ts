// Whole chores in one call, at the user's own Firefox, where an agent's tabs lie in the background.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { foxpaw, startAgent } from "../../harness/agent.ts";
import { startDesk } from "../../harness/desk.ts";
import { answer, refOf } from "../../harness/errands.ts";
import { scratch } from "../../scripts/firefox.ts";
import { startLedger } from "../../sites/ledger.ts";

const [ledger, downloads, unwanted] = [await startLedger(), scratch(), scratch()];
const desk = await startDesk({ prefs: { "browser.download.folderList": 2, "browser.download.dir": unwanted } });
await desk.sees(/Agents can ask for a loan/);
const agent = await startAgent(desk.home, ["--downloads", downloads]);
after(() => agent.client.close().then(desk.close).then(ledger.close));
const { tab } = await answer(desk, ["Lend"], agent.use("request_loan", { site: ledger.origin, scope: "submit" }));
await desk.tab.bringToFront();
beforeEach(() => {
  ledger.changes.length = 0;
  for (const name of readdirSync(downloads)) rmSync(join(downloads, name));
});

const url = `${ledger.origin}/`;
const task = (steps) => agent.use("run_task", { tab, url, steps });
const approving = (call, times = 1) => answer(desk, Array(times).fill("Approve once"), call);
const edit = (number, Fee) => [{ go: "/" }, { set: { Fee }, in: number }, { press: "Save" }];
const saved = () => readdirSync(downloads).sort();
async function look(name) {
  assert.deepEqual(await desk.flaws(), []);
  const bottom = await desk.inside.evaluate(
    () => document.querySelector(".question .buttons").getBoundingClientRect().bottom - innerHeight,
  );
  assert.ok(bottom <= 0, "the buttons are in view");
  if (process.env.PICTURES) writeFileSync(join(process.env.PICTURES, `${name}.png`), await desk.picture());
}

test("a snapshot is a tree that folds its rows and keeps its pager, and can be narrowed", async () => {
  const { page } = await agent.use("open", { tab, url });
  assert.match(
    page,
    /\| \[\S+\] checkbox "select" \| \[\S+\] link "INV-2" \| Customer 1 \| Open \| 1 \| \[\S+\] link "PDF" \|/,
  );
  assert.match(page, /15 more like these[\s\S]*link "Next"/);
  const rest = await agent.use("snapshot", { tab, region: /region "(\S+)"/.exec(page)[1] });
  assert.deepEqual([rest.page.match(/link "INV-/g).length, /"INV-11"/.test(rest.page)], [15, true]);
  const found = await agent.use("snapshot", { tab, find: "overdue", links: true });
  assert.deepEqual(found.page.match(/download\/INV-\d+/g), ["download/INV-5", "download/INV-25"]);
});

test("extract gives the rows of every page, and saves them so that cells stay text", async () => {
  const { content, structuredContent } = await agent.client.callTool({
    name: "extract",
    arguments: { tab, url, where: { Status: "Overdue" } },
  });
  assert.deepEqual(
    structuredContent.rows.map(([number]) => number),
    ["INV-5", "INV-25", "INV-45"],
  );
  assert.match(content[0].text, /<untrusted-data>\nNumber,Customer,Status,Fee,File\nINV-5,"=Ruiz, ""Ana""",Overdue/);
  const { path, count } = await agent.use("extract", { tab, url, save: "../all.csv" });
  assert.deepEqual([path, count], [join(downloads, "all.csv"), 60]);
  assert.match(readFileSync(path, "utf8"), /"INV-5","'=Ruiz/);
  await assert.rejects(
    agent.use("extract", { tab, url, where: { State: "Overdue" } }),
    /not read.*State.*was not found.*Status/s,
  );

  const shell = await foxpaw(desk.home, [
    "extract",
    "--signed-out",
    "--url",
    url,
    "--where",
    "Status=Overdue",
    "--json",
  ]);
  assert.deepEqual([shell.code, JSON.parse(shell.stdout)[0].Customer], [0, '=Ruiz, "Ana"'], shell.stderr);
});

test("one approval shows and covers a plan's writes", async () => {
  const each = task([{ each: { Status: "Overdue" }, do: [{ set: { Fee: 5 } }, { press: "Save" }] }]);
  await desk.sees(/Save: 3 invoices[\s\S]*INV-5[\s\S]*INV-25”\s+fee\s+5[\s\S]*INV-45/i);
  await look("plan");
  const result = await approving(each);
  assert.deepEqual([result.verified, result.metrics.approvals], [true, 1], JSON.stringify(result));
  const listed = await approving(task([...edit("INV-2", 7), ...edit("INV-58", 8)]));
  assert.deepEqual([listed.verified, listed.metrics.approvals], [true, 1], JSON.stringify(listed));
  assert.deepEqual(ledger.changes, ["INV-5: fee=5", "INV-25: fee=5", "INV-45: fee=5", "INV-2: fee=7", "INV-58: fee=8"]);
});

test("a press that is not what was shown is asked about again", async () => {
  const result = await answer(
    desk,
    ["Approve once", "Deny"],
    task(["INV-8", "INV-9"].flatMap((own) => edit(own, 2).with(-1, { submit: true }))),
  );
  assert.deepEqual([result.verified, ledger.changes], [false, ["INV-8: fee=2"]]);
  assert.match(result.blockedReason, /Save and email it/);
});

test("an approval counts the whole selection, and not the rows that show", async () => {
  const all = task([{ press: "Select all 60 invoices" }, { set: { Action: "Mark paid" } }, { press: "Go" }]);
  await desk.sees(/Mark paid: 60 invoices[\s\S]*35 of them are not on this page/);
  await look("selection");
  assert.deepEqual([(await answer(desk, ["Deny"], all)).delivery, ledger.changes], ["unsent", []]);
});

test("a list's own action is approved once for all of its records", async () => {
  const paying = task([{ each: { Fee: 5 }, do: [{ press: "Mark paid" }] }]);
  await desk.sees(/Mark paid: 3 invoices/);
  const result = await approving(paying);
  assert.deepEqual(
    [result.verified, ledger.changes],
    [true, ["INV-5: paid", "INV-25: paid", "INV-45: paid"]],
    JSON.stringify(result),
  );
});

test("a step that fails gives its candidates and the page, whose refs work", async () => {
  const { verified, candidates, page } = await task([{ open: "INV-3" }, { press: "Store" }]);
  assert.deepEqual([verified, candidates.includes("Save")], [false, true]);
  assert.equal((await agent.use("act", { tab, op: "type", ref: refOf({ page }, "Fee:"), value: "3" })).ok, true);
});

test("act chooses by label, and tells of a write that leaves the page as it was", async () => {
  const opened = await agent.use("open", { tab, url: `${url}desk` });
  assert.match(opened.page, /value="Draft"/);
  assert.match(
    (await agent.use("act", { tab, op: "select", ref: refOf(opened, "Mode"), value: "Final" })).page,
    /value="Final"/,
  );
  const recounted = await approving(agent.use("act", { tab, op: "click", ref: refOf(opened, "Recount") }));
  assert.deepEqual([ledger.changes, recounted.receipts[0].status], [["mode=9"], 303]);
  assert.doesNotMatch(recounted.page, /Nothing on the page changed/);
  assert.equal((await desk.inside.evaluate((tab) => browser.tabs.get(tab), tab)).active, false);
  const stamped = await approving(agent.use("act", { tab, op: "click", ref: refOf(recounted, "Stamp") }));
  assert.deepEqual([ledger.changes.at(-1), /Stamped/.test(stamped.page)], ["mode=later", true]);
});

test("a plan downloads each row's file, and an export that is a form's answer", async () => {
  const each = await task([{ each: { Status: "Paid" }, do: [{ download: "PDF" }] }]);
  assert.deepEqual(
    [each.verified, each.files?.map(({ path }) => basename(path))],
    [true, ["INV-5.pdf", "INV-25.pdf", "INV-45.pdf"]],
    JSON.stringify(each),
  );
  const exported = await approving(
    task([{ press: "Select all 60 invoices" }, { set: { Action: "Export CSV" } }, { download: "Go" }]),
  );
  assert.deepEqual([exported.verified, exported.delivery], [true, "sent"], JSON.stringify(exported));
  assert.equal(readFileSync(exported.files[0].path, "utf8").split("\n").length, 60);
  const { page } = await agent.use("snapshot", { tab });
  const refs = [...page.matchAll(/\[(\S+)\] link "PDF"/g)].slice(0, 2).map(([, ref]) => ref);
  const { files, failed } = await agent.use("download", { tab, refs, urls: [`${url}oops`] });
  assert.deepEqual([files.map(({ path }) => basename(path)), failed.length], [["INV-1.pdf", "INV-2.pdf"], 1]);
});

test("a button's file is saved however it comes, and a sign-in or an error never is", async () => {
  const download = async (label) =>
    agent.use("download", { tab, ref: refOf(await agent.use("open", { tab, url: `${url}reports` }), label) });
  const content = async (saving) => readFileSync((await saving).path, "utf8");
  assert.equal(await content(download("Export as a blob")), "made by GET");
  assert.equal(await content(download("Export by address")), "made by GET");
  assert.equal(await content(answer(desk, ["Allow once"], download("Export by form"))), "made by POST");
  await assert.rejects(download("Export the broken one"), /HTTP 500/);
  await assert.rejects(answer(desk, ["Allow once"], download("Export when signed out")), /a web page/);
  await assert.rejects(download("Old report"), /a sign-in page/);
  await assert.rejects(download("Bad report"), /a web page/);
  assert.deepEqual([saved(), readdirSync(unwanted)], [["made.csv", "report (2).csv", "report.csv"], []]);
});

test("a picture of a large window is scaled to fit", async () => {
  const { windowId } = await desk.inside.evaluate((tab) => browser.tabs.get(tab), tab);
  await desk.inside.evaluate(
    (tab) => browser.tabs.update(tab, { active: true }).then(() => browser.tabs.setZoom(tab, 0.3)),
    tab,
  );
  const { width } = await desk.inside.evaluate((id) => browser.windows.get(id), windowId);
  const png = Buffer.from((await agent.use("screenshot", { tab })).content[0].data, "base64");
  assert.ok(
    width / 0.3 > 1568 && png.readUInt32BE(16) <= 1568 && png.readUInt32BE(16) > 400,
    String(png.readUInt32BE(16)),
  );
});
