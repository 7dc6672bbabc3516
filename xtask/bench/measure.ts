// Timing side by side, and memory.

import { setTimeout as sleep } from "node:timers/promises";
import { internals } from "../harness/hands.ts";
import type { Firefox } from "../scripts/firefox.ts";

export interface Row {
  what: string;
  ours: number;
  baseline?: number | undefined;
  unit: string;
  target: string;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** The median of each contender's times. They take turns, so that a slow spell falls on all alike. */
export async function interleaved(rounds: number, contenders: (() => Promise<number>)[]): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let round = -1; round < rounds; round++) {
    for (let turn = 0; turn < contenders.length; turn++) {
      const at = (turn + round + 1) % contenders.length;
      const time = await contenders[at]?.();
      // The first round only warms up.
      if (round >= 0 && time !== undefined) times[at]?.push(time);
    }
  }
  return times.map(median);
}

export function printRows(rows: Row[]): void {
  const figure = (value: number | undefined, unit: string): string =>
    value === undefined ? "" : `${Number(value.toPrecision(3))} ${unit}`;
  console.log("| Measure | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|");
  for (const { what, ours, baseline, unit, target } of rows) {
    console.log(
      `| ${what} | ${figure(ours, unit)} | ${figure(baseline, unit)} | ${baseline ? (ours / baseline).toFixed(3) : ""} | ${target} |`,
    );
  }
}

/** The private memory of Firefox's extension process in MB, once its garbage has been collected. */
export async function extensionMemory(firefox: Firefox): Promise<number> {
  const page = await internals(firefox);
  for (let round = 0; round < 3; round++) {
    await page.evaluate('Services.obs.notifyObservers(null, "child-mmu-request")');
    await sleep(1000);
  }
  const bytes = await page.evaluate(
    'ChromeUtils.requestProcInfo().then(({ children }) => children.find(({ type }) => type === "extension").memory)',
  );
  await page.close();
  return Number(bytes) / 1e6;
}

/** The private memory of all of Firefox's processes in MB, as it stands. */
export async function firefoxMemory(firefox: Firefox): Promise<number> {
  const page = await internals(firefox);
  const bytes = await page.evaluate(
    "ChromeUtils.requestProcInfo().then((own) => [own, ...own.children].reduce((sum, { memory }) => sum + memory, 0))",
  );
  await page.close();
  return Number(bytes) / 1e6;
}
