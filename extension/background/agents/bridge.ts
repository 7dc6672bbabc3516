// The native host's port. The host carries lines of JSON between its clients and this page, and says which client
// each came from; nothing in a line is trusted.

import type { Addressed, FromClient, FromHost, Introduction, Line } from "../../generated/data.ts";
import { messageOf, ready } from "../base/core.ts";
import { changed } from "../base/serve.ts";
import { settings } from "../base/settings.ts";
import { endLeftovers } from "../loans/containers.ts";
import { Agent, type Call } from "./agent.ts";
import { openPort } from "./head-start.ts";
import type { Handlers } from "./messages.ts";
import { SHELL } from "./shell.ts";
import { TOOLS } from "./tools.ts";

interface Pending {
  stopper: AbortController;
  stored?: (name: string) => void;
  answered?: (reply: unknown, error: string | undefined) => void;
}

interface Client {
  agent: Agent;
  parts: string[];
  calls: Map<number, Pending>;
}

const METHODS: Handlers = { ...TOOLS, ...SHELL };
const RECONNECT_MS = 1000;

const clients = new Map<number, Client>();
let port: browser.runtime.Port | undefined;
let isReady = false;

/** Whether agents can connect, and the names of those that have. */
export const bridge = (): { ready: boolean; agents: string[] } => ({
  ready: isReady,
  agents: [...clients.values()].map(({ agent }) => agent.name),
});

async function perform({ agent, calls }: Client, line: string, say: (line: Line) => void): Promise<void> {
  const message: FromClient = JSON.parse(line);
  if ("cancel" in message) return calls.get(message.cancel)?.stopper.abort();
  if ("stored" in message) return calls.get(message.stored)?.stored?.(String(message.name ?? ""));
  if ("answered" in message) return calls.get(message.answered)?.answered?.(message.reply, message.error);
  const { id, method, params } = message;
  const own: Pending = { stopper: new AbortController() };
  const hand = (what: Pick<Line, "store" | "file">): Promise<string> =>
    new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error(`the ${what.file ? "file" : "journal"} could not be written`));
      if (agent.gone.aborted) return fail();
      agent.gone.addEventListener("abort", fail);
      own.stored = (name) => {
        agent.gone.removeEventListener("abort", fail);
        what.file && !name ? fail() : resolve(name);
      };
      say({ id, ...what });
    });
  const call: Call = {
    agent,
    signal: AbortSignal.any([own.stopper.signal, agent.gone]),
    report: (progress, facts) => say({ id, progress, ...facts }),
    store: async (store) => void (await hand({ store })),
    save: (file) => hand({ file }),
    prompt: (prompt) =>
      new Promise((resolve, reject) => {
        own.answered = (reply, error) =>
          reply ? resolve(reply as never) : reject(new Error(`the model failed: ${error}`));
        say({ id, prompt });
      }),
  };
  calls.set(id, own);
  try {
    await ready;
    if (!Object.hasOwn(METHODS, method)) throw new Error("this foxlend has no such method: update the extension");
    say({ id, result: await METHODS[method](call, params as never) });
  } catch (error) {
    say({ id, error: await agent.mask.apply(messageOf(error)) });
  } finally {
    calls.delete(id);
  }
}

async function dismiss(id: number): Promise<void> {
  const client = clients.get(id);
  clients.delete(id);
  changed();
  await client?.agent.leave();
}

function hear(message: FromHost, from: browser.runtime.Port): unknown {
  if ("ready" in message) {
    isReady = true;
    return changed();
  }
  const { client: id } = message;
  if ("gone" in message) return dismiss(id);
  const client = clients.get(id) ?? { agent: new Agent(), parts: [], calls: new Map() };
  clients.set(id, client).get(id)?.parts.push(message.part);
  if (!message.last) return undefined;
  const say = (message: Line): unknown =>
    port === from && from.postMessage({ client: id, message } satisfies Addressed);
  return perform(client, client.parts.splice(0).join(""), say).catch(() =>
    say({ error: "the message is not a JSON request" }),
  );
}

/** Tells this profile's socket from another's. */
async function profileId(): Promise<string> {
  const { profile = crypto.randomUUID().slice(0, 13) } = await browser.storage.local.get("profile");
  await browser.storage.local.set({ profile });
  return profile;
}

/** A throwaway Firefox gets the extension before its window has loaded, and until then no tab can be opened. */
async function windowShown(): Promise<void> {
  while (settings.throwaway && (await browser.tabs.query({})).length === 0)
    await new Promise((resolve) => setTimeout(resolve, 10));
}

/** Starts the native host, if it is installed and not yet running. An open port also keeps this page loaded. */
export function connect(): void {
  if (port) return;
  const own = openPort();
  port = own;
  own.onMessage.addListener((message) => hear(message as FromHost, own));
  own.onDisconnect.addListener(() => {
    if (isReady) setTimeout(connect, RECONNECT_MS);
    [port, isReady] = [undefined, false];
    for (const id of [...clients.keys()]) dismiss(id);
    changed();
    // The command that made this profile has been killed, and closing the last window ends Firefox.
    if (settings.throwaway)
      browser.windows.getAll().then((all) => all.map(({ id = -1 }) => browser.windows.remove(id)));
  });
  Promise.all([profileId(), leftoversEnded, windowShown()]).then(
    ([profile]) => port === own && own.postMessage({ profile } satisfies Introduction),
  );
}

const leftoversEnded = endLeftovers();
