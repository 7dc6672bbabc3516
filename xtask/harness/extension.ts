// A test extension, made as an outside author would make one: it installs the packages, and bundles them with
// plain esbuild under the settings that are hardest on page scripts.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import type * as Foxgate from "foxgate";
import type * as Foxlend from "foxlend";
import type * as Foxpaw from "foxpaw";
import { manifestOf } from "../../extension/manifest.ts";
import { type Firefox, type LaunchOptions, launch, scratch } from "../scripts/firefox.ts";
import { deadPort } from "../sites/server.ts";

/** The globals of the test extension's background page. */
export interface Background {
  browser: typeof browser;
  foxpaw: typeof Foxpaw;
  foxlend: typeof Foxlend;
  lender: Foxlend.Foxlend;
  host: Foxgate.Host;
  /** A timer of the background page, which Firefox does not slow down as it does a hidden tab's. */
  pause(ms: number): Promise<void>;
  /** A listener that does nothing. */
  ignore(): undefined;
  /** What the lender has announced since the page last woke. */
  events: Record<string, unknown>[];
}

export interface HarnessOptions extends LaunchOptions {
  /** Source text of more options for `createFoxlend`; without it there is no lender. */
  lender?: string;
  /** Install the tarballs in dist/, in place of linking target/npm. */
  tarballs?: boolean;
}

export interface Harness extends Firefox {
  /** Runs a function against the background page, waking it if need be. */
  call<Args extends unknown[], Result>(
    work: (background: Background, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>>;
  /** Opens a tab, and gives its id once it has loaded. */
  open(url: string, options?: { cookieStoreId?: string; active?: boolean }): Promise<number>;
}

const source = (lender: string | undefined, port: number): string => `
  import * as foxgate from "foxgate";
  import * as foxlend from "foxlend";
  import * as foxpaw from "foxpaw";
  Object.assign(globalThis, { foxlend, foxpaw, events: [], ignore() {}, pause: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) });
  if (${lender !== undefined}) {
    const publicSuffix = foxlend.withDefaultRule(browser.publicSuffix);
    const { host } = foxgate.createFoxgate({ tools: { read: "read" }, store: foxgate.storageAreaStore(browser.storage.local), publicSuffix });
    const lender = foxlend.createFoxlend({ browser, host, deadProxy: { host: "127.0.0.1", port: ${port} }, ${lender} });
    for (const name of ["onBlocked", "onRevoked", "onRotated"]) lender[name].addListener((event) => events.push({ on: name, ...event }));
    Object.assign(globalThis, { host, lender });
  }`;

export async function buildExtension({ lender, tarballs }: HarnessOptions): Promise<string> {
  const project = scratch();
  const folder = join(project, "extension");
  mkdirSync(folder);
  writeFileSync(join(project, "package.json"), "{}");
  writeFileSync(join(project, "main.js"), source(lender, await deadPort()));
  if (tarballs) {
    const files = readdirSync("dist/npm")
      .map((name) => resolve("dist/npm", name))
      .filter(existsSync);
    execFileSync("npm", ["install", "--offline", "--loglevel=error", ...files], { cwd: project });
  }
  const settings = {
    bundle: true,
    minify: true,
    keepNames: true,
    target: "es2015",
    nodePaths: tarballs ? [] : [resolve("target/npm")],
  };
  await build({
    entryPoints: [join(project, "main.js")],
    outfile: join(folder, "background.js"),
    logLevel: "error",
    ...settings,
  });
  const {
    sidebar_action: _,
    action: __,
    permissions,
    ...manifest
  } = manifestOf("foxlend", "1.0") as Record<string, unknown> & { permissions: string[] };
  writeFileSync(
    join(folder, "manifest.json"),
    JSON.stringify({ ...manifest, permissions: [...permissions, "tabHide", "tabGroups"] }),
  );
  writeFileSync(join(folder, "sidebar.html"), "<!doctype html><title>Harness</title>");
  return folder;
}

export async function startHarness(options: HarnessOptions = {}): Promise<Harness> {
  const firefox = await launch({
    loopback: true,
    ...options,
    extension: options.extension ?? (await buildExtension(options)),
  });
  const harness: Harness = {
    ...firefox,
    async call(work, ...args) {
      const call = `browser.runtime.getBackgroundPage().then((page) => (${work})(page, ...${JSON.stringify(args)}))`;
      const { value, error } = JSON.parse(
        (await harness.inside.evaluate(
          `${call}.then((value) => ({ value }), (e) => ({ error: { message: e.message, code: e.code } })).then(JSON.stringify)`,
        )) as string,
      );
      if (error) throw Object.assign(new Error(error.message), error);
      return value;
    },
    open: (url, more = {}) =>
      harness.call(
        async ({ browser, pause }, url, more) => {
          const { id = -1 } = await browser.tabs.create({ url, ...more });
          for (
            let tab = await browser.tabs.get(id);
            tab.status !== "complete" || tab.url === "about:blank";
            tab = await browser.tabs.get(id)
          ) {
            await pause(10);
          }
          return id;
        },
        url,
        more,
      ),
  };
  return harness;
}
