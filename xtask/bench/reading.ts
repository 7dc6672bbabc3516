// A `read` step over long lists, to see that its time and its memory grow in line with the rows.

import { type Pages, type Routes, startPages } from "../harness/pages.ts";
import { html } from "../sites/server.ts";
import { extensionMemory, type Row } from "./measure.ts";

const [FEW, MANY, PAGE_ROWS] = [1000, 10_000, 100];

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

async function read(pages: Pages, routes: Routes, count: number): Promise<[ms: number, megabytes: number]> {
  await pages.show(routes);
  const { data, totalMs, checks } = await pages.run([{ read: true }]);
  const names = new Set(data?.[0]?.rows.map(([name]) => name));
  if (!data?.[0]?.complete || names.size !== count || data[0].rows.length !== count)
    throw new Error(`read ${names.size} of ${count} rows: ${checks.at(-1)?.evidence}`);
  return [totalMs, await extensionMemory(pages)];
}

export async function reading(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [shape, list] of Object.entries(LISTS)) {
    const pages = await startPages();
    try {
      await read(pages, list(FEW), FEW);
      const [few, many] = [await read(pages, list(FEW), FEW), await read(pages, list(MANY), MANY)];
      const what = `${MANY} rows ${shape}, beside ${FEW}`;
      rows.push({ what, ours: many[0], baseline: few[0], unit: "ms", target: "10" });
      rows.push({ what: "Extension memory after those", ours: many[1], baseline: few[1], unit: "MB", target: "10" });
    } finally {
      await pages.close();
    }
  }
  return rows;
}
