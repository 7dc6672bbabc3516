// Starts Firefox on a throwaway profile with an extension, and opens one of that extension's pages.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import puppeteer, { type Browser, type Page } from "puppeteer-core";

const UUID = "0f0e1e0d-0000-4000-8000-000000000001";

export interface LaunchOptions {
  /** The folder of an unpacked extension. */
  extension?: string;
  /** The extension's page to open. */
  page?: string;
  headless?: boolean;
  /** Send every name to 127.0.0.1, and accept any certificate. */
  loopback?: boolean;
  prefs?: Record<string, unknown>;
  /** A profile to keep, in place of a throwaway one. */
  profile?: string;
  /** More environment variables. */
  env?: Record<string, string>;
}

export interface Firefox {
  browser: Browser;
  /** A page of the extension, in which `browser.*` can be called. */
  inside: Page;
  reopen(): Promise<Page>;
  close(): Promise<void>;
}

const scratches: string[] = [];
process.on("exit", () => {
  for (const folder of scratches) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** A folder that is removed when this process ends, however it ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "foxlend-"));
  scratches.push(folder);
  return folder;
}

/** A copy of a built extension whose blocked connections go to `port`. */
export function withDeadProxy(extension: string, port: number): string {
  const folder = scratch();
  cpSync(extension, folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  manifest.browser_specific_settings.deadProxy = { host: "127.0.0.1", port };
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  return folder;
}

export const hasDisplay = process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

export async function until<Value>(
  what: string,
  probe: () => Value | Promise<Value>,
  ms = Number(process.env.PATIENCE_MS ?? 20_000),
): Promise<NonNullable<Value>> {
  for (const start = Date.now(); Date.now() - start < ms; await new Promise((resolve) => setTimeout(resolve, 20))) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`timed out waiting for ${what}`);
}

export async function launch({
  extension,
  page = "sidebar.html",
  headless = true,
  loopback = false,
  prefs,
  profile,
  env,
}: LaunchOptions): Promise<Firefox> {
  const id: string = extension
    ? JSON.parse(readFileSync(join(extension, "manifest.json"), "utf8")).browser_specific_settings.gecko.id
    : "";
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "firefox",
    headless,
    env: { ...process.env, ...env },
    defaultViewport: null,
    acceptInsecureCerts: loopback,
    protocolTimeout: 600_000,
    ...(profile ? { userDataDir: profile } : {}),
    // Without this flag, WebDriver may not enter an extension's page.
    args: ["--remote-allow-system-access"],
    extraPrefsFirefox: {
      "extensions.webextensions.uuids": JSON.stringify({ [id]: UUID }),
      ...(loopback ? { "network.dns.forceResolve": "127.0.0.1", "dom.security.https_first": false } : {}),
      ...prefs,
    },
  });
  const reopen = async (): Promise<Page> => {
    const tab = await browser.newPage();
    // WebDriver reports no load event for an extension's page.
    tab.goto(`moz-extension://${UUID}/${page}`, { timeout: 0 }).catch(() => undefined);
    await until("the extension's page", () =>
      tab.evaluate('location.protocol === "moz-extension:" && document.readyState === "complete"').catch(() => false),
    );
    return tab;
  };
  try {
    if (extension) await browser.installExtension(extension);
    return {
      browser,
      inside: extension ? await reopen() : await browser.newPage(),
      reopen,
      close: () => browser.close(),
    };
  } catch (error) {
    await browser.close();
    throw error;
  }
}

/** Calls one of the background page's handlers, as the sidebar does. */
export function command<Answer>({ inside }: Firefox, name: string, ...args: unknown[]): Promise<Answer> {
  return inside.evaluate((message) => browser.runtime.sendMessage(message), { name, args });
}

/** Runs a program, and turns its failure into one line and exit code 2. */
export async function main(program: () => Promise<boolean>): Promise<void> {
  process.exitCode = await program().then(
    (held) => (held ? 0 : 1),
    (error: Error) => {
      console.error(`error: ${error.message.split("\n")[0]}`);
      return 2;
    },
  );
}
