// Firefox as it is installed: default preferences, so site isolation and the pop-up blocker are on, and no WebDriver.
// The extension is loaded as about:debugging does it, and that connection is closed at once.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { idOf } from "../../extension/manifest.ts";
import { scratch, until, withDeadProxy } from "../scripts/firefox.ts";
import { deadPort, serve } from "../sites/server.ts";
import { FOXPAW } from "./desk.ts";
import type { Order } from "./everyday.page.ts";

export interface Everyday {
  /** Calls a WebExtension API from the sidebar, such as `tabs.query`. */
  call<Answer>(path: string, ...args: unknown[]): Promise<Answer>;
  /** Calls one of the background page's handlers. */
  command<Answer>(name: string, ...args: unknown[]): Promise<Answer>;
  click(name: string): Promise<unknown>;
  typeGoal(text: string): Promise<unknown>;
  sees(pattern: RegExp): Promise<string>;
  reopenSidebar(): Promise<unknown>;
  /** Closes every window, as a person does. */
  quit(): Promise<unknown>;
  crash(): Promise<unknown>;
}

/** None of these changes what a page or an extension may do. They keep Firefox on loopback, and skip its welcome. */
const prefsFor = (dead: number): Record<string, unknown> => ({
  "network.dns.forceResolve": "127.0.0.1",
  "network.socket.forcePort": `80=${dead};443=${dead}`,
  "browser.preonboarding.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "datareporting.policy.dataSubmissionPolicyBypassNotification": true,
  "termsofuse.bypassNotification": true,
  "devtools.chrome.enabled": true,
  "devtools.debugger.prompt-connection": false,
  "devtools.debugger.remote-enabled": true,
});

export const profileIn = (home: string): string => join(home, ".mozilla/firefox/everyday.default");

/** Speaks just enough of the DevTools protocol, whose packets are a length, a colon and JSON. */
async function install(path: string, extension: string): Promise<void> {
  const socket = await until(
    "Firefox's debugger",
    () => {
      const own = connect(path);
      return once(own, "connect").then(
        () => own,
        () => undefined,
      );
    },
    90_000,
  );
  let heard = "";
  socket.on("data", (bytes) => {
    heard += bytes;
  });
  async function ask(packet: object | undefined, answer: RegExp): Promise<string> {
    const text = JSON.stringify(packet);
    if (text) socket.write(`${Buffer.byteLength(text)}:${text}`);
    const found = await until(String(answer), () => answer.exec(heard), 90_000).catch(() => undefined);
    if (!found) throw new Error(`Firefox's debugger said: ${heard}`);
    return found[1] ?? "";
  }
  await ask(undefined, /"applicationType"/);
  const to = await ask({ to: "root", type: "getRoot" }, /"addonsActor":"([^"]+)"/);
  await ask({ to, type: "installTemporaryAddon", addonPath: extension }, /"addon":/);
  socket.destroy();
}

async function withOrders(port: number, dead: number): Promise<string> {
  const folder = withDeadProxy(resolve("target/extension/foxlend"), dead);
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  manifest.sidebar_action.open_at_install = true;
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  appendFileSync(join(folder, "sidebar.html"), '<script src="orders.js"></script>');
  const define = { ORDERS: JSON.stringify(`http://127.0.0.1:${port}/`) };
  await build({
    entryPoints: ["xtask/harness/everyday.page.ts"],
    outfile: join(folder, "orders.js"),
    bundle: true,
    define,
  });
  return folder;
}

export interface EverydayOptions {
  /** Those that the user has changed. */
  prefs?: Record<string, unknown>;
  /** Whether `foxpaw install` is run first. */
  hasHost?: boolean;
}

/** `home` may hold the profile of an earlier start. */
export async function startEveryday(home: string, { prefs, hasHost = true }: EverydayOptions = {}): Promise<Everyday> {
  type Reply = { value?: unknown; error?: string };
  let [order, reply] = [Promise.withResolvers<Order>(), Promise.withResolvers<Reply>()];
  const orders = await serve(async ({ body }) => {
    order = Promise.withResolvers();
    reply.resolve(JSON.parse(body));
    return JSON.stringify(await order.promise);
  });
  const [profile, socket, dead] = [profileIn(home), join(scratch(), "debugger"), await deadPort()];
  mkdirSync(profile, { recursive: true });
  const lines = Object.entries({ ...prefsFor(dead), ...prefs }).map(
    (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`,
  );
  writeFileSync(join(profile, "user.js"), lines.join("\n"));
  // What "Run in Private Windows" stores.
  const allowed = { [idOf("foxlend")]: { permissions: ["internal:privateBrowsingAllowed"], origins: [] } };
  writeFileSync(join(profile, "extension-preferences.json"), JSON.stringify(allowed));
  if (hasHost) execFileSync(FOXPAW, ["install"], { env: { HOME: home }, stdio: "ignore" });

  const args = ["--headless", "--no-remote", "--profile", profile, "--start-debugger-server", socket];
  const firefox = spawn(process.env.FIREFOX ?? "firefox", args, {
    env: { ...process.env, HOME: home },
    stdio: "ignore",
  });
  const ended = once(firefox, "exit").finally(orders.close);
  const crash = (): Promise<unknown> => (firefox.kill("SIGKILL") ? ended : Promise.resolve());
  process.once("exit", crash);
  const answered = (): Promise<Reply> =>
    Promise.race([reply.promise, ended.then(() => ({ error: "Firefox has ended" }))]);
  await install(socket, await withOrders(orders.port, dead)).then(answered, (error) =>
    crash().then(() => Promise.reject(error)),
  );

  let last: Promise<unknown> = Promise.resolve();
  function tell<Answer>(next: Order): Promise<Answer> {
    const telling = last.then(async () => {
      reply = Promise.withResolvers();
      order.resolve(next);
      const { value, error } = await answered();
      if (error !== undefined) throw new Error(error);
      return value as Answer;
    });
    last = telling.catch(() => undefined);
    return telling;
  }
  const call = <Answer>(path: string, ...args: unknown[]): Promise<Answer> => tell({ op: "call", path, args });
  const text = (): Promise<string> => tell({ op: "read" });
  return {
    call,
    crash,
    command: (name, ...args) => call("runtime.sendMessage", { name, args }),
    click: (name) => until(`"${name}"`, () => tell({ op: "click", name })),
    typeGoal: (text) => tell({ op: "type", text }),
    reopenSidebar: () => tell({ op: "reopen" }),
    sees: (pattern) =>
      until("the text", () => text().then((all) => (pattern.test(all) ? all : undefined))).catch(async () => {
        throw new Error(`the sidebar does not show ${pattern}, but:\n${await text()}`);
      }),
    async quit() {
      for (const { id } of (await call<{ id: number }[]>("windows.getAll")).reverse())
        await call("windows.remove", id).catch(() => undefined);
      return ended;
    },
  };
}
