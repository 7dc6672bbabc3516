// A sheet of 10,000 rows through the sidebar, to its end.

import { startDesk } from "../harness/desk.ts";
import { html, serve } from "../sites/server.ts";
import { extensionMemory, type Row } from "./measure.ts";

const ROWS = 10_000;
const FORM = `<form method="post" action="/done"><label>Name <input name="name"></label>
  <label>Email <input name="email"></label><label>City <input name="city"></label><button>Save</button></form>`;

export async function sheet(): Promise<Row[]> {
  const received = new Set<string>();
  let posts = 0;
  const site = await serve(({ method, body }) => {
    site.visits.length = 0;
    if (method !== "POST") return html("Form", FORM);
    received.add(body);
    if (++posts % 500 === 0) console.error(`==> Row ${posts} of ${ROWS}`);
    return html("Saved", "<h1>Thank you</h1>");
  });
  const desk = await startDesk({ edition: "foxpaw" });
  const rows = Array.from({ length: ROWS }, (_, n) => `Person ${n},p${n}@example.com,Town ${n % 50}`);
  try {
    await desk.tab.goto(`http://app.test:${site.port}/`);
    await desk.click("Sheet");
    await desk.pickFile("A CSV, TSV or XLSX file", "rows.csv", ["Name,Email,City", ...rows].join("\n"));
    for (const button of ["Confirm", "Try one row", "Approve once", "Send the other…", "Approve all"])
      await desk.click(button);
    await desk.sees(/^[5-9]\d\d sent/m, 1e6);
    await desk.click("Pause");
    await desk.sees(/Paused/);
    const [baseline, early, start] = [await extensionMemory(desk), posts, performance.now()];
    await desk.click("Resume");
    while (
      await desk.inside.evaluate(
        () => new Promise((done) => setTimeout(() => done(!document.querySelector("#Sheet .note")), 2000)),
      )
    );
    await desk.sees(/Every row has been sent/);
    if (posts !== ROWS || received.size !== ROWS)
      throw new Error(`the site got ${posts} posts of ${received.size} rows`);
    return [
      {
        what: "A row of three fields, form to verified",
        ours: (performance.now() - start) / (ROWS - early),
        unit: "ms",
        target: "",
      },
      {
        what: "Extension memory after 10,000 rows, beside after 500",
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
