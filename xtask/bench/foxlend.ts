// The guard's verdict, its cost to a page load, and the time to lend and revoke.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type * as Bindings from "../../foxlend-wasm/generated/core.js";
import { type Harness, startHarness } from "../harness/extension.ts";
import { scratch, until } from "../scripts/firefox.ts";
import { html, serve } from "../sites/server.ts";
import { interleaved, median, type Row } from "./measure.ts";

const verdictRow = (where: string, size: number, ours: number, baseline: number | undefined): Row => ({
  what: `Verdict, ${where}, ${size} loans and patterns, beside \`Url::parse\``,
  ours,
  baseline,
  unit: "ns",
  target: "2",
});

function native(): Row[] {
  const lines = execFileSync("cargo", ["bench", "--quiet", "--package", "foxlend-core", "--bench", "guard"], {
    encoding: "utf8",
  });
  return lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map(({ size, ours, baseline }) => verdictRow("native", size, ours, baseline));
}

async function throughWasm(size: number): Promise<Row> {
  const outfile = join(scratch(), "core.mjs");
  await build({ entryPoints: ["foxlend-wasm/generated/core.js"], outfile, bundle: true, format: "esm" });
  const core: typeof Bindings = await import(outfile);
  core.initSync({ module: readFileSync("foxlend-wasm/generated/core_bg.wasm") });
  const urls = readFileSync("foxlend-core/benches/urls.txt", "utf8").trim().split("\n");
  const [sample] = JSON.parse(readFileSync("foxlend-core/tests/records/version-0.json", "utf8")).loans;
  const loans = Array.from({ length: size }, (_, n) => ({ ...sample, cookieStoreId: `firefox-container-${n}` }));
  loans[0].patterns = ["shop.test", "*.shop.test", ...loans.slice(1).map((_, n) => `*.host${n}.test`)];
  const publicSuffix = { getDomain: (host: string) => host.split(".").slice(-2).join(".") };
  const lender = new core.LenderCore({
    storageKey: "loans",
    publicSuffix,
    browser: { storage: { local: { get: async () => ({ loans: { loans } }) } } },
  });
  await lender.loans();
  const timed = (work: (url: string) => unknown) => async (): Promise<number> => {
    const start = performance.now();
    for (let round = 0; round < 3000; round++) for (const url of urls) work(url);
    return ((performance.now() - start) * 1e6) / (3000 * urls.length);
  };
  const [ours = 0, baseline] = await interleaved(11, [
    timed((url) => lender.judge(url, "firefox-container-0", "script", "GET", 1e12)),
    timed(core.parses_as_url),
  ]);
  return verdictRow("wasm in Node", size, ours, baseline);
}

async function pageLoads(fenced: Harness, origin: string, loaded: Map<string, number>): Promise<Row[]> {
  const plain = await startHarness();
  let count = 0;
  const load = (harness: Harness, tab: number) => async (): Promise<number> => {
    const run = String(++count);
    await harness.call(
      ({ browser }, tab, url) => browser.tabs.update(tab, { url, active: true }),
      tab,
      `${origin}/heavy?run=${run}`,
    );
    return until("the page to load", () => loaded.get(run));
  };
  try {
    const [bare, own] = [load(plain, await plain.open(origin)), load(fenced, await fenced.open(origin))];
    // Before any loan, as the guard goes on listening for a minute after one.
    const [idleBaseline, idle = 0] = await interleaved(31, [bare, own]);
    const { id, tabId = -1 } = await fenced.call(
      ({ lender }, url) => lender.lend({ domain: "shop.test", scope: "read", ttlMs: 600_000, url }),
      origin,
    );
    // What Firefox itself charges for asking an extension at the fence's three points.
    const listen = (isOn: boolean): Promise<void> =>
      plain.call(({ browser: { webRequest, proxy }, ignore }, isOn) => {
        const all = { urls: ["<all_urls>"] };
        for (const event of [webRequest.onBeforeRequest, webRequest.onHeadersReceived, proxy.onRequest])
          event.removeListener(ignore);
        if (!isOn) return;
        webRequest.onBeforeRequest.addListener(ignore, all, ["blocking"]);
        webRequest.onHeadersReceived.addListener(ignore, all, ["blocking", "responseHeaders"]);
        proxy.onRequest.addListener(ignore, all);
      }, isOn);
    const heard = (): Promise<number> =>
      listen(true)
        .then(bare)
        .finally(() => listen(false));
    const [baseline, beside = 0, inside = 0, floor = 0] = await interleaved(31, [
      bare,
      own,
      load(fenced, tabId),
      heard,
    ]);
    await fenced.call(({ lender }, id) => lender.revoke(id), id);
    return [
      {
        what: "200-request page, own tab, no loan, beside no lender",
        ours: idle,
        baseline: idleBaseline,
        unit: "ms",
        target: "1.05",
      },
      { what: "200-request page, own tab during a loan", ours: beside, baseline, unit: "ms", target: "1.1" },
      { what: "200-request page with three listeners that do nothing", ours: floor, baseline, unit: "ms", target: "" },
      {
        what: "200-request page in a loan, beside the user's own tab",
        ours: inside,
        baseline: beside,
        unit: "ms",
        target: "1.1",
      },
      { what: "200-request page in a loan, beside no lender", ours: inside, baseline, unit: "ms", target: "1.1" },
    ];
  } finally {
    await plain.close();
  }
}

async function lending(harness: Harness, origin: string): Promise<Row[]> {
  const rounds = await harness.call(async ({ browser, lender, pause }, url) => {
    const timed = async (work: () => Promise<unknown>): Promise<number> => {
      await pause(1000);
      const start = performance.now();
      await work();
      return performance.now() - start;
    };
    // Firefox keeps 180 cookies per site and partition, so half of them are partitioned.
    const fill = (storeId: string): Promise<unknown> =>
      Promise.all(
        Array.from({ length: 300 }, (_, n) => {
          const partition = n % 2 ? { partitionKey: { topLevelSite: "https://shop.test" } } : {};
          return browser.cookies.set({
            storeId,
            url: "https://shop.test/",
            name: `c${n}`,
            value: "v".repeat(40),
            secure: true,
            ...partition,
          });
        }),
      );
    await fill("firefox-default");
    const times = [];
    for (let round = 0; round < 7; round++) {
      const lend = await timed(() => lender.lend({ domain: "shop.test", scope: "read", ttlMs: 60_000, url }));
      const [loan] = await lender.listLoans();
      if (loan?.copied !== 300) throw new Error("a timed loan did not get every cookie");
      const revoke = await timed(() => lender.revoke(loan));
      const { cookieStoreId } = await browser.contextualIdentities.create({
        name: "Bare",
        color: "blue",
        icon: "cart",
      });
      times.push({ lend, revoke, bare: await timed(() => fill(cookieStoreId)) });
      await browser.contextualIdentities.remove(cookieStoreId);
    }
    return times;
  }, origin);
  const [lend = 0, revoke = 0, baseline] = (["lend", "revoke", "bare"] as const).map((name) =>
    median(rounds.map((round) => round[name])),
  );
  return [
    {
      what: "Lend of 300 cookies, beside 300 bare `cookies.set` calls",
      ours: lend,
      baseline,
      unit: "ms",
      target: "250 ms",
    },
    { what: "Revoke of that loan", ours: revoke, unit: "ms", target: "250 ms" },
  ];
}

export async function foxlend(): Promise<Row[]> {
  console.error("==> Timing foxlend");
  const rows = [...native(), await throughWasm(1), await throughWasm(1000)];
  const loaded = new Map<string, number>();
  const site = await serve(({ path, query }, response) => {
    const run = query.get("run") ?? "";
    if (path === "/loaded") loaded.set(run, Number(query.get("ms")));
    if (path === "/script") response.setHeader("Content-Type", "text/javascript");
    if (path !== "/heavy") return ";";
    const scripts = Array.from({ length: 200 }, (_, n) => `<script async src="/script?n=${n}&run=${run}"></script>`);
    return html(
      "Heavy",
      `${scripts.join("")}<script>onload = () => fetch("/loaded?run=${run}&ms=" + performance.now())</script>`,
    );
  });
  const [harness, origin] = [await startHarness({ lender: "enforceScope: true" }), `http://shop.test:${site.port}`];
  try {
    return [...rows, ...(await pageLoads(harness, origin, loaded)), ...(await lending(harness, origin))];
  } finally {
    await harness.close();
    site.close();
  }
}
