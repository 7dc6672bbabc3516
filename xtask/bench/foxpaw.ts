// foxpaw beside a Puppeteer script that knows every selector, and a snapshot beside a bare read.

import { type Pages, startPages } from "../harness/pages.ts";
import { until } from "../scripts/firefox.ts";
import { interleaved, type Row } from "./measure.ts";

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const form = (fields: number): string =>
  `<form method="post" action="/done">${range(fields)
    .map((n) => `<p><label for="f${n}">Item ${n}</label> <input id="f${n}" name="f${n}"></p>`)
    .join("")}<button>Send</button></form>`;
const goal = (fields: number): string =>
  range(fields)
    .map((n) => `item ${n}: value ${n}`)
    .join(", ");

const RESTLESS = `<p id="clock"></p><p id="ball">●</p><script>
  (function tick() { clock.textContent = new Date().toISOString(); setTimeout(tick, 1000); })();
  setInterval(() => { clock.title = Date.now(); }, 50);
  (function draw(time) { ball.style.translate = (time / 10) % 100 + "px"; requestAnimationFrame(draw); })(0);
</script>`;

/** Lets the work of loading a page die down before the clock starts. */
const rest = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 200));

function byGoal(pages: Pages, fields: number, extra = ""): () => Promise<number> {
  return async () => {
    await pages.show(form(fields) + extra).then(rest);
    const { verified, totalMs } = await pages.run(goal(fields), { maxSteps: 200 });
    if (!verified || Object.keys(pages.posts()[0] ?? {}).length !== fields)
      throw new Error("a timed run did not verify");
    return totalMs;
  };
}

async function runs(pages: Pages, fields: number, rounds: number, target: string): Promise<Row> {
  const page = await until("the tab", async () =>
    (await pages.browser.pages()).find((page) => page.url().startsWith(pages.origin)),
  );
  const byScript = async (): Promise<number> => {
    await pages.show(form(fields)).then(rest);
    const start = performance.now();
    for (const n of range(fields)) await page.locator(`#f${n}`).fill(`value ${n}`);
    await Promise.all([page.waitForNavigation(), page.locator("button").click()]);
    return performance.now() - start;
  };
  const [ours = 0, baseline] = await interleaved(rounds, [byGoal(pages, fields), byScript]);
  return { what: `${fields} fields, goal to verified, beside Puppeteer`, ours, baseline, unit: "ms", target };
}

async function snapshots(pages: Pages, controls: number): Promise<Row> {
  await pages.show(form(controls - 1));
  const timed = (bare: boolean) => (): Promise<number> =>
    pages.call(
      async ({ browser, foxpaw }, tabId, bare) => {
        const func = (): unknown => {
          // `control.labels` would search the whole document for each control.
          const labels = new Map<string, Element>();
          for (const label of document.querySelectorAll("label")) labels.set(label.htmlFor, label);
          const all = [...document.querySelectorAll<HTMLInputElement>("input,button")].map((control) => {
            const { x, y, width, height } = control.getBoundingClientRect();
            return {
              label: (labels.get(control.id) ?? control).textContent,
              value: control.value,
              visible: control.checkVisibility(),
              box: { x, y, width, height },
            };
          });
          // One string crosses processes several times as fast as many objects.
          return JSON.stringify(all);
        };
        const start = performance.now();
        await (bare
          ? browser.scripting.executeScript({ target: { tabId }, func: func as () => void })
          : foxpaw.snapshot(tabId));
        return performance.now() - start;
      },
      pages.tab,
      bare,
    );
  const [ours = 0, baseline] = await interleaved(controls > 1000 ? 7 : 21, [timed(false), timed(true)]);
  return { what: `Snapshot of ${controls} controls, beside a bare read`, ours, baseline, unit: "ms", target: "2" };
}

async function matching(pages: Pages): Promise<Row> {
  await pages.show(form(2000));
  const timed = (): Promise<number> =>
    pages.call(
      async ({ foxpaw }, tab, goal) => {
        const page = await foxpaw.snapshot(tab);
        const start = performance.now();
        const { fields } = await foxpaw.preview(page, goal);
        return fields.length === 200 ? performance.now() - start : Number.NaN;
      },
      pages.tab,
      goal(200),
    );
  const [ours = 0] = await interleaved(7, [timed]);
  return { what: "`preview` of 200 values on 2,000 controls", ours, unit: "ms", target: "50 ms" };
}

export async function foxpaw(): Promise<Row[]> {
  console.error("==> Timing foxpaw");
  const pages = await startPages();
  try {
    const rows = [await runs(pages, 10, 9, "0.1"), await runs(pages, 100, 3, "0.03")];
    const [ours = 0, baseline] = await interleaved(9, [byGoal(pages, 10, RESTLESS), byGoal(pages, 10)]);
    rows.push({
      what: "10 fields with a clock and an animation, beside a still page",
      ours,
      baseline,
      unit: "ms",
      target: "1",
    });
    return [...rows, await snapshots(pages, 1000), await snapshots(pages, 10_000), await matching(pages)];
  } finally {
    await pages.close();
  }
}
