// A `read` step over long lists, beside a Puppeteer script that knows the selectors: its time, and Firefox's memory.

import { type Pages, type Routes, startPages } from "../harness/pages.ts";
import { until } from "../scripts/firefox.ts";
import { html } from "../sites/server.ts";
import { firefoxMemory, interleaved, type Row } from "./measure.ts";

const [ROWS, PAGE_ROWS, ROUNDS] = [10_000, 100, 3];

function table(from: number, to: number): string {
  const row = (at: number): string => `<tr><td>Part ${at}<td>Bin ${at % 37}<td>${at % 11}`;
  const rows = Array.from({ length: to - from }, (_, at) => row(from + at));
  return `<h1>Parts</h1><table><thead><tr><th>Name<th>Bin<th>Stock<tbody>${rows.join("")}</table>`;
}

const LISTS: Record<string, (count: number) => Routes> = {
  [`in pages of ${PAGE_ROWS}`]: (count) => ({
    "/": ({ query }) => {
      const from = Number(query.get("from"));
      const next = from + PAGE_ROWS < count ? `<a href="/?from=${from + PAGE_ROWS}">Next</a>` : "";
      return html("Parts", table(from, from + PAGE_ROWS) + next);
    },
  }),
  "on one page": (count) => ({ "/": table(0, count) }),
};

async function byStep(pages: Pages, routes: Routes): Promise<number> {
  await pages.show(routes);
  const { data, totalMs, checks } = await pages.run([{ read: true }]);
  const names = new Set(data?.[0]?.rows.map(([name]) => name));
  if (!data?.[0]?.complete || names.size !== ROWS || data[0].rows.length !== ROWS)
    throw new Error(`read ${names.size} of ${ROWS} rows: ${checks.at(-1)?.evidence}`);
  return totalMs;
}

async function byScript(pages: Pages, routes: Routes): Promise<number> {
  await pages.show(routes);
  const page = await until("the tab", async () =>
    (await pages.browser.pages()).find((own) => own.url().startsWith(pages.origin)),
  );
  const [start, rows] = [performance.now(), [] as string[][]];
  for (let isLast = false; !isLast; ) {
    const cells = (all: HTMLTableRowElement[]): string[][] =>
      all.map((row) => Array.from(row.cells, (cell) => cell.textContent));
    rows.push(...((await page.$$eval("tbody tr", cells as never)) as string[][]));
    const next = await page.$("a");
    if (next) await Promise.all([page.waitForNavigation(), next.click()]);
    isLast = !next;
  }
  if (rows.length !== ROWS) throw new Error(`the script read ${rows.length} of ${ROWS} rows`);
  return performance.now() - start;
}

/** What Firefox's memory grows by, in a browser that has done nothing else. */
async function growth(read: typeof byStep, routes: Routes): Promise<number> {
  const pages = await startPages();
  try {
    const before = await firefoxMemory(pages);
    await read(pages, routes);
    return (await firefoxMemory(pages)) - before;
  } finally {
    await pages.close();
  }
}

export async function reading(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [shape, list] of Object.entries(LISTS)) {
    const [pages, routes] = [await startPages(), list(ROWS)];
    const rounds = interleaved(Number(process.env.ROUNDS ?? ROUNDS), [
      () => byStep(pages, routes),
      () => byScript(pages, routes),
    ]);
    const [ours = 0, baseline] = await rounds.finally(() => pages.close());
    rows.push({ what: `${ROWS} rows ${shape}, beside Puppeteer`, ours, baseline, unit: "ms", target: "1.2" });
    const grown = { ours: await growth(byStep, routes), baseline: await growth(byScript, routes) };
    rows.push({ what: "What Firefox's memory grows by", ...grown, unit: "MB", target: "" });
  }
  return rows;
}
