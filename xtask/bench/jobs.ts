// Jobs. With no corpus: time and memory at ten times the rows. With one: a job between two of its applications, which
// is run twice, killed in the middle of a third run, and run again, and is judged by their databases.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { JobReport } from "../../extension/background/base/core.ts";
import { foxpaw } from "../harness/agent.ts";
import { savingTo, startDesk } from "../harness/desk.ts";
import { answer } from "../harness/errands.ts";
import { command, scratch, until } from "../scripts/firefox.ts";
import { invoiceJob, startTrade } from "../sites/trade.ts";
import { type Application, Server } from "./apps/application.ts";
import { PASSWORD, shell } from "./apps/kit.ts";
import { applications } from "./apps.ts";
import { firefoxMemory, printRows } from "./measure.ts";

const FEW = Number(process.env.JOB_ROWS ?? 30);

/** Memory is taken as the last row is stored, while the job's tabs are still open. */
async function measure(count: number): Promise<{ seconds: number; memory: number }> {
  const trade = await startTrade({ count });
  const desk = await startDesk({
    prefs: savingTo(scratch()),
  });
  const own = { seconds: 0, memory: 0 };
  try {
    for (const origin of [trade.supplier, trade.books]) await desk.tab.goto(`${origin}/enter`);
    await command(desk, "importRecipe", JSON.stringify({ ...invoiceJob(trade), most: count }));
    const start = performance.now();
    trade.hooks.after = async () => {
      if (trade.bills.length < count) return;
      own.seconds = (performance.now() - start) / 1000;
      own.memory = await firefoxMemory(desk);
    };
    // The answer to one call would not be waited for so long.
    await desk.inside.evaluate(
      () => void browser.runtime.sendMessage({ name: "runJob", args: ["Enter invoices", {}] }),
    );
    await answer(desk, ["Approve the job"], Promise.resolve());
    const ended = async (): Promise<JobReport | undefined> =>
      (await command<{ reports: Record<string, JobReport> }>(desk, "jobView")).reports["Enter invoices"];
    await until("the rows", () => own.memory > 0, 10_000 * count);
    const { verified, summary } = await until("the report", ended);
    if (!verified || !isDeepStrictEqual(trade.bills, trade.due())) throw new Error(summary);
    return own;
  } finally {
    await desk.close();
    trade.close();
  }
}

const signingIn = ({ base, signIn }: Application): object[] => [
  { visit: base + signIn?.url },
  { set: { Username: signIn?.user, Password: "{{password}}" } },
  { submit: true },
];

/** Each new product of the shop gets an issue. */
const productJob = (shop: Application, tracker: Application): object => ({
  job: 1,
  name: "Photograph new products",
  parameters: [{ name: "password", secret: true }],
  steps: [
    ...signingIn(shop),
    ...signingIn(tracker),
    { visit: `${shop.base}/admin/shop/product/` },
    { read: true, where: { Category: "Furniture" }, as: "products" },
    {
      each: "{{products}}",
      as: "product",
      key: "SKU",
      do: [
        { visit: `${tracker.base}/ana/website/issues` },
        { create: "issue" },
        { set: { Title: "Photograph {{product.SKU}}", Comment: "{{product.Name}} at {{product.Price | 0.00}}" } },
        { submit: true },
      ],
    },
  ],
});

async function between(corpus: string): Promise<boolean> {
  const all = await applications(corpus);
  const [shop, tracker] = ["django", "gitea"].map((name) => all.find((own) => own.name === name));
  if (!shop || !tracker) throw new Error("the corpus needs django and gitea");
  const [servers, home] = [[new Server(shop), new Server(tracker)], scratch()];
  for (const server of servers) await server.install().then(() => server.restore());
  writeFileSync(join(home, "job.json"), JSON.stringify(productJob(shop, tracker)));
  const run = (): ReturnType<typeof foxpaw> =>
    foxpaw(home, ["run", "job.json", "--headless", "--set", "password={{PASSWORD}}"], { PASSWORD });
  // The judge's own reading would fold two equal issues into one.
  const query = (app: Application, sql: string): string[] =>
    shell(app.dir, `sqlite3 -cmd '.timeout 20000' data/app.db "${sql}"`).split("\n").filter(Boolean).sort();
  const issues = (): string[] =>
    query(tracker, "select name || ': ' || content from issue where name like 'Photograph%'");
  const wanted = (): string[] =>
    query(
      shop,
      "select 'Photograph ' || sku || ': ' || name || ' at ' || printf('%.2f', price) from shop_product where category = 'Furniture'",
    );
  let isExact = true;
  async function whole(name: string): Promise<void> {
    const [start, { code, stdout, stderr }] = [performance.now(), await run()];
    const isSo = code === 0 && isDeepStrictEqual(issues(), wanted());
    isExact &&= isSo;
    console.log(
      `${name}, ${Math.round((performance.now() - start) / 1000)} s: ${stdout.trim().split("\n").at(-1)} ${isSo ? "Each record is there once." : `WRONG: ${stdout}${stderr}${issues()}`}`,
    );
  }
  await whole("The first run");
  await whole("The second");
  const rows = [1, 2, 3].map((at) => `('Chair ${at}', 'NEW-${at}', 'Furniture', ${at}9.5, 0)`);
  query(shop, `insert into shop_product (name, sku, category, price, featured) values ${rows}`);
  const [before, killed] = [issues().length, run()];
  await until("a new issue", () => issues().length > before, 120_000);
  killed.child.kill("SIGKILL");
  await killed;
  console.log(`The third was killed with ${issues().length - before} of its 3 rows stored.`);
  await whole("The fourth");
  for (const server of servers) await server.stop();
  return isExact;
}

export async function jobs(corpus: string): Promise<boolean> {
  if (corpus) return between(corpus);
  const [few, many] = [await measure(FEW), await measure(10 * FEW)];
  const what = `${10 * FEW} rows of a job, beside ${FEW}`;
  printRows([
    { what, ours: many.seconds, baseline: few.seconds, unit: "s", target: "10" },
    { what: `All of Firefox after ${what}`, ours: many.memory, baseline: few.memory, unit: "MB", target: "1.3" },
  ]);
  return true;
}
