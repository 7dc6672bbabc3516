// The size of an agent's snapshot, beside Playwright's aria snapshot of the same pages. Playwright cannot drive a
// stock Firefox, so its side needs Chromium: the one that `CHROMIUM` names, or Debian's.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { startAgent } from "../harness/agent.ts";
import { scratch } from "../scripts/firefox.ts";
import { html, serve } from "../sites/server.ts";
import { median, type Row } from "./measure.ts";

export async function snapshots(corpus: string): Promise<Row[]> {
  const cases: { file: string }[] = JSON.parse(readFileSync(join(corpus, "cases.json"), "utf8"));
  const site = await serve(({ query }, response) => {
    const { file } = cases[Number(query.get("case") ?? -1)] ?? {};
    response.setHeader("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'");
    return file && html("Page", readFileSync(join(corpus, file), "utf8"));
  });
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  const theirs = await chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  const [page, agent] = [await theirs.newPage(), await startAgent(scratch(), ["--headless"])];
  const sizes: { ours: number; plain: number; withRefs: number }[] = [];
  try {
    let tab: unknown;
    for (const at of cases.keys()) {
      const url = `http://127.0.0.1:${site.port}/?case=${at}`;
      const [ours] = await Promise.all([agent.use("open", { url, tab }), page.goto(url)]);
      tab = ours.tab;
      const [plain, withRefs] = [await page.ariaSnapshot(), await page.ariaSnapshot({ mode: "ai" })];
      sizes.push({ ours: String(ours.page).length, plain: plain.length, withRefs: withRefs.length });
    }
  } finally {
    await Promise.all([agent.client.close(), theirs.close()]);
    site.close();
  }
  const mean = (values: number[]): number => values.reduce((sum, size) => sum + size, 0) / values.length;
  const baselines = [
    ["withRefs", "with references"],
    ["plain", "without references"],
  ] as const;
  return baselines.flatMap(([key, words]) =>
    Object.entries({ mean, median }).map(([name, average]) => ({
      what: `Snapshot, ${name} of ${sizes.length} pages, beside Playwright's ${words}`,
      ours: average(sizes.map(({ ours }) => ours)),
      baseline: average(sizes.map((size) => size[key])),
      unit: "characters",
      target: "0.5",
    })),
  );
}
