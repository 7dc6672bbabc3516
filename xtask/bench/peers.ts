// An agent's jobs on Django's admin, beside Playwright MCP. That needs Chromium: the one that `CHROMIUM` names, or
// Debian's.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { startAgent } from "../harness/agent.ts";
import { startDesk } from "../harness/desk.ts";
import { oblige } from "../harness/obliging.ts";
import { scratch } from "../scripts/firefox.ts";
import { Server } from "./apps/application.ts";
import { CACHE, PASSWORD, shell } from "./apps/kit.ts";
import { signIn } from "./apps/reads.ts";
import { median, type Row } from "./measure.ts";
import { invoices } from "./peers/invoices.ts";
import { type Call, JOBS, type Job, LIST } from "./peers/jobs.ts";

const PLAYWRIGHT_MCP = "@playwright/mcp@0.0.86";
const ROUNDS = 3;

interface Cost {
  ms: number;
  /** The text of all answers, and of the last. */
  characters: number;
  last: string;
}

async function startPlaywright(): Promise<Client> {
  const dir = join(CACHE, "playwright-mcp");
  const program = join(dir, "node_modules/@playwright/mcp/cli.js");
  mkdirSync(dir, { recursive: true });
  if (!existsSync(program)) shell(dir, `npm install --prefix . ${PLAYWRIGHT_MCP}`);
  const flags = [
    "--headless",
    "--isolated",
    "--no-sandbox",
    "--executable-path",
    process.env.CHROMIUM ?? "/usr/bin/chromium",
  ];
  const client = new Client({ name: "Benchmark", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [program, ...flags], cwd: scratch() }),
  );
  const code = `async (page) => { await page.goto('${invoices.base}/admin/'); await page.getByLabel('Username').fill('ana');
    await page.getByLabel('Password').fill('${PASSWORD}'); await page.keyboard.press('Enter'); await page.getByText('Log out').waitFor(); }`;
  await perform(client, [["browser_run_code_unsafe", { code }]]);
  return client;
}

async function perform(client: Client, calls: Call[]): Promise<Cost> {
  const [start, told] = [performance.now(), [] as string[]];
  for (const [name, args] of calls) {
    const { content } = (await client.callTool({ name, arguments: args })) as CallToolResult;
    told.push(content.map((part) => (part.type === "text" ? part.text : "")).join(""));
  }
  if (process.env.SHOW) console.error(told.join("\n").slice(-Number(process.env.SHOW)));
  return { ms: performance.now() - start, characters: told.join("").length, last: told.at(-1) ?? "" };
}

export async function peers(): Promise<Row[]> {
  const [server, folder] = [new Server(invoices), scratch()];
  await server.install();
  await server.restore();
  const [desk, theirs] = [await startDesk(), await startPlaywright()];
  const asked = await oblige(desk);
  await desk.sees(/Agents can ask/);
  const agent = await startAgent(desk.home, ["--downloads", folder]);
  async function measure(job: Job, client: Client, calls: Call[]): Promise<Cost> {
    shell(invoices.dir, `sqlite3 data/app.db "update billing_invoice set amount = amount + 100 where amount < 100"`);
    for (const name of readdirSync(folder)) rmSync(join(folder, name));
    const cost = await perform(client, calls);
    const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    if (!job.isDone(cost.last, files)) throw new Error(`"${job.name}" was not done: ${cost.last}`);
    return cost;
  }
  try {
    await signIn(desk, invoices);
    const { tab } = await agent.use("request_loan", { site: LIST, scope: "submit" });
    const rows: Row[] = [];
    for (const job of JOBS) {
      const [calls, others] = [job.ours.map(([name, args]): Call => [name, { tab, ...args }]), job.theirs(folder)];
      const rounds: [Cost, Cost][] = [];
      await asked();
      for (let round = 0; round < ROUNDS; round++)
        rounds.push([await measure(job, agent.client, calls), await measure(job, theirs, others)]);
      const both = (of: (cost: Cost) => number): Pick<Row, "ours" | "baseline"> => ({
        ours: median(rounds.map(([own]) => of(own))),
        baseline: median(rounds.map(([, other]) => of(other))),
      });
      const isReading = job === JOBS[0];
      rows.push(
        { what: `${job.name}: calls`, ours: calls.length, baseline: others.length, unit: "", target: "2 calls" },
        { what: `${job.name}: approvals`, ours: (await asked()).length / ROUNDS, unit: "", target: "1 approval" },
        { what: `${job.name}: time`, ...both(({ ms }) => ms), unit: "ms", target: "0.5" },
        {
          what: `${job.name}: answers`,
          ...both(({ characters }) => characters),
          unit: "characters",
          target: isReading ? "" : "0.25",
        },
      );
      const { last = "" } = rounds[0]?.[0] ?? {};
      const csv = last.split("\n").slice(2, -1).join("\n");
      if (isReading)
        rows.push({
          what: `${job.name}: beside their CSV`,
          ours: last.length,
          baseline: csv.length,
          unit: "characters",
          target: "1.2",
        });
    }
    return rows;
  } finally {
    await Promise.all([agent.client.close(), theirs.close()]);
    await desk.close();
    await server.stop();
  }
}
