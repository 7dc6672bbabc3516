// Jobs from a shell, in a throwaway Firefox that is killed at the worst moments, against the books' own record.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { foxpaw, LOOPBACK } from "../../harness/agent.ts";
import { scratch } from "../../scripts/firefox.ts";
import { serve } from "../../sites/server.ts";
import { invoiceJob, JOB_IN_WORDS, startTrade } from "../../sites/trade.ts";

async function setUp(t) {
  const [trade, home] = [await startTrade({ isOpen: true, count: 2 }), scratch()];
  t.after(trade.close);
  function run(job, ...more) {
    if (job) writeFileSync(join(home, "job.json"), JSON.stringify(job));
    return foxpaw(home, ["run", "job.json", "--headless", ...LOOPBACK, ...more]);
  }
  return { trade, home, run };
}

test("each record arrives once, whether a run is killed just before the site stores it or just after", async (t) => {
  const { trade, run } = await setUp(t);
  const first = await run(invoiceJob(trade));
  assert.match(first.stdout, /Verified. Rows: 2 done/, first.stderr);
  for (const [hook, fate] of [
    ["after", "1 done, 1 found on the site"],
    ["before", "2 done"],
  ]) {
    trade.issue(2);
    const killed = run();
    trade.hooks[hook] = () => killed.child.kill("SIGKILL") && killed.then(() => false);
    await killed;
    delete trade.hooks[hook];
    const again = await run();
    assert.match(again.stdout, new RegExp(`Verified. Rows: ${fate}, \\d with nothing to do`), again.stderr);
    assert.deepEqual(
      trade.bills.toSorted((a, b) => a.reference.localeCompare(b.reference)),
      trade.due(),
    );
  }
});

test("a field is copied, the record just made is found, and a page's text stays text", async (t) => {
  const { trade, run } = await setUp(t);
  trade.invoices[0].status = '{{today}}"},{"press":"Bills"}';
  const steps = [
    { visit: `${trade.supplier}/account` },
    { copy: "Credit limit", as: "limit" },
    { visit: `${trade.supplier}/` },
    { read: true, where: { Number: "{{number}}" }, as: "one" },
    { visit: `${trade.books}/new` },
    { set: { Reference: "{{one.Status}}", Date: "{{end of last year}}", Amount: "{{limit | number}}" } },
    { press: "Save", as: "bill" },
    { expect: { Amount: "{{limit | 0.00}}" }, in: "{{bill}}" },
  ];
  const { code, stdout, stderr } = await run(
    { job: 1, name: "Copy", parameters: [{ name: "number" }], steps },
    "--set",
    "number=INV-1001",
  );
  assert.equal(code, 0, stdout + stderr);
  assert.deepEqual(trade.bills, [
    { reference: trade.invoices[0].status, day: `${new Date().getFullYear() - 1}-12-31`, amount: "5000.00", file: "" },
  ]);
});

test("a model writes a job from words, and a copy that it has not declared is sent back", async (t) => {
  const { trade, home } = await setUp(t);
  const [{ steps }, [from, to]] = [invoiceJob(trade), [trade.supplier, trade.books].map((own) => new URL(own).host)];
  const greedy = JSON.stringify(steps).replace('"Reference":', '"Note":"{{invoice.Status}}","Reference":');
  const replies = [
    { copies: ["number", "date", "total", "file"].map((what) => ({ from, to, what })), writes: [to] },
    { site: to, open: ["Add bill"] },
    { job: greedy },
    { job: JSON.stringify(steps) },
  ];
  const model = await serve(() =>
    JSON.stringify({ choices: [{ message: { content: JSON.stringify(replies.shift()) }, finish_reason: "stop" }] }),
  );
  t.after(model.close);
  const places = [
    "--url",
    `${trade.supplier}/`,
    "--url",
    `${trade.books}/`,
    "--out",
    "job.json",
    "--headless",
    ...LOOPBACK,
  ];
  const { code, stderr } = await foxpaw(home, [
    "write-job",
    "--goal",
    JOB_IN_WORDS,
    ...places,
    "--model-url",
    `http://127.0.0.1:${model.port}/v1`,
    "--model",
    "m",
  ]);
  assert.equal(code, 0, stderr);
  const prompts = model.visits.map(({ body }) => body);
  assert.deepEqual(
    prompts.map((own) => own.includes("INV-1001")),
    [false, true, true, true],
  );
  assert.match(prompts[2], /Attachment/);
  assert.match(prompts[3], /only 4 such copies were declared/);
  assert.deepEqual([JSON.parse(readFileSync(join(home, "job.json"), "utf8")).steps, trade.bills], [steps, []]);
});
