// What the npm packages cost an extension: bytes, the time to start, and memory over long use.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildExtension } from "../harness/extension.ts";
import { startPages } from "../harness/pages.ts";
import { extensionMemory, interleaved, type Row } from "./measure.ts";

const PACKAGES = [
  { name: "foxgate", call: "normalizeHost", limit: "" },
  { name: "foxlend", call: "hostOf", limit: "300 kB" },
  { name: "foxpaw", call: "parseGoal", limit: "600 kB" },
];
const FORM = `<label>City <input></label><label>Email <input type="email"></label>`;

export async function packages(): Promise<Row[]> {
  console.error("==> Measuring the packages");
  const extension = await buildExtension({ lender: "" });
  for (const { name } of PACKAGES) cpSync(`target/npm/${name}/index.js`, join(extension, `${name}.js`));
  const pages = await startPages({ extension });
  const rows: Row[] = PACKAGES.map(({ name, limit }) => ({
    what: `\`${name}\`, gzipped`,
    ours: gzipSync(readFileSync(`target/npm/${name}/index.js`)).length / 1000,
    unit: "kB",
    target: limit,
  }));

  /** The query makes each import a new module, with a wasm of its own to compile. */
  const starting = (name: string, call: string) => async (): Promise<number> =>
    (await pages.inside.evaluate(`(async (start) => {
      (await import("./${name}.js?" + start)).${call}("a.test");
      return performance.now() - start;
    })(performance.now())`)) as number;

  async function overLongUse(what: string, hundred: () => Promise<unknown>): Promise<Row> {
    await hundred();
    const baseline = await extensionMemory(pages);
    for (let round = 1; round < 10; round++) await hundred();
    return {
      what: `Extension memory after 1,000 ${what}, beside after 100`,
      ours: await extensionMemory(pages),
      baseline,
      unit: "MB",
      target: "flat",
    };
  }
  const runs = (): Promise<unknown> =>
    pages.call(async ({ foxpaw }, tab) => {
      for (let n = 0; n < 100; n++) {
        const { verified } = await foxpaw.runTask(tab, `city: Town ${n}, email: a${n}@example.com, do not submit`);
        if (!verified) throw new Error("a run was not verified");
      }
    }, pages.tab);
  const loans = (): Promise<unknown> =>
    pages.call(async ({ lender, events }, url) => {
      for (let n = 0; n < 100; n++)
        await lender.revoke(await lender.lend({ domain: "app.test", scope: "read", ttlMs: 60_000, url }));
      events.length = 0;
    }, pages.origin);

  try {
    await pages.show(FORM);
    const memory = [await overLongUse("runs", runs), await overLongUse("loans", loans)];
    const [gate = 0, lend = 0, paw = 0] = await interleaved(
      15,
      PACKAGES.map(({ name, call }) => starting(name, call)),
    );
    rows.push(
      { what: "`foxgate`, import to first call", ours: gate, unit: "ms", target: "30 ms" },
      { what: "`foxlend`, import to first call", ours: lend, unit: "ms", target: "30 ms" },
      { what: "`foxpaw`, import to first call, beside `foxlend`", ours: paw, baseline: lend, unit: "ms", target: "2" },
    );
    return [...rows, ...memory];
  } finally {
    await pages.close();
  }
}
