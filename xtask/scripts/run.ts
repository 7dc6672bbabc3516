// `cargo xtask run`: foxpaw on a page of the user's choice, or just Firefox with the extension loaded.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { RunResult } from "foxpaw";
import { command, hasDisplay, launch, main } from "./firefox.ts";
import { printRun } from "./print.ts";

const { url, goal, json, headless } = parseArgs({
  options: {
    url: { type: "string" },
    goal: { type: "string" },
    json: { type: "boolean" },
    headless: { type: "boolean" },
  },
}).values;

await main(async () => {
  if (!url && (headless || !hasDisplay))
    throw new Error("there is no window to show Firefox in: pass --url and --goal");
  console.error("==> Starting Firefox");
  const firefox = await launch({
    extension: resolve(`target/extension/${url ? "foxpaw" : "foxlend"}`),
    headless: headless || !hasDisplay,
  });
  if (!url) {
    console.error("The toolbar button opens the sidebar. Close Firefox to end.");
    await firefox.inside.close();
    return new Promise((done) => firefox.browser.process()?.once("exit", () => done(true)));
  }
  try {
    const page = await firefox.browser.newPage();
    await page.goto(url, { waitUntil: "domcontentloaded" }).catch((error: Error) => {
      throw new Error(
        `could not open ${new URL(url).origin}: ${/NS_\w+|\w+Failure|timeout/i.exec(error.message)?.[0] ?? "the page did not load"}`,
      );
    });
    const [tab] = await firefox.inside.evaluate(() => browser.tabs.query({ active: true, lastFocusedWindow: true }));
    const result = await command<RunResult>(firefox, "run", tab?.id, goal);
    json ? console.log(JSON.stringify(result, null, 2)) : printRun(result);
    return result.verified;
  } finally {
    await firefox.close();
  }
});
