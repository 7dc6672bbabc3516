// A sheet of 10,000 rows through the sidebar. `ROWS_ENTERED` says how many are sent.

import { startDesk } from "../harness/desk.ts";
import { until } from "../scripts/firefox.ts";
import { html, serve } from "../sites/server.ts";
import { extensionMemory, firefoxMemory, type Row } from "./measure.ts";

const ROWS = 10_000;
const [EARLY, ENTERED] = [300, Number(process.env.ROWS_ENTERED ?? 3000)];
const FORM = `<form method="post" action="/done"><label>Name <input name="name"></label>
  <label>Email <input name="email"></label><label>City <input name="city"></label><button>Save</button></form>`;

export async function sheet(): Promise<Row[]> {
  const received = new Set<string>();
  let posts = 0;
  const site = await serve(({ method, body }) => {
    site.visits.length = 0;
    if (method !== "POST") return html("Form", FORM);
    received.add(body);
    if (++posts % 100 === 0) console.error(`==> Row ${posts} of ${ENTERED}`);
    return html("Saved", "<h1>Thank you</h1>");
  });
  const desk = await startDesk({ edition: "foxpaw" });
  const rows = Array.from({ length: ROWS }, (_, n) => `Person ${n},p${n}@example.com,Town ${n % 50}`);
  async function pauseAfter(count: number): Promise<void> {
    for (let seen = posts; posts < Math.min(count, ROWS - 50); seen = posts) {
      await until("a row", () => posts > seen, 60_000).catch(async () => {
        throw new Error(`the sheet stopped: ${(await desk.sees(/./)).replaceAll("\n", " ")}`);
      });
    }
    await desk.click("Pause");
    await desk.sees(/Paused/);
  }
  try {
    await desk.tab.goto(`http://app.test:${site.port}/`);
    await desk.click("Sheet");
    await desk.pickFile("A CSV, TSV or XLSX file", "rows.csv", ["Name,Email,City", ...rows].join("\n"));
    for (const button of ["Confirm", "Try one row", "Approve once", "Send the other…", "Approve all"])
      await desk.click(button);
    await pauseAfter(EARLY);
    const whole = await firefoxMemory(desk);
    const [baseline, early, start] = [await extensionMemory(desk), posts, performance.now()];
    await desk.click("Resume");
    await pauseAfter(ENTERED);
    const time = (performance.now() - start) / (posts - early);
    if (received.size !== posts) throw new Error(`the site got ${posts} posts of ${received.size} rows`);
    const when = `after ${ENTERED} of a sheet's ${ROWS} rows, beside after ${EARLY}`;
    return [
      { what: "A sheet's row of three fields, from loading the form to verified", ours: time, unit: "ms", target: "" },
      { what: `All of Firefox ${when}`, ours: await firefoxMemory(desk), baseline: whole, unit: "MB", target: "1.3" },
      {
        what: `The extension's memory ${when}`,
        ours: await extensionMemory(desk),
        baseline,
        unit: "MB",
        target: "flat",
      },
    ];
  } finally {
    await desk.close();
    site.close();
  }
}
