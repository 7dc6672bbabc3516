// Keeps an agent's call from being sent twice, across restarts of the agent and of Firefox. Rust holds the record.

import type { RunResult } from "foxpaw";
import { json, SentCalls } from "../base/core.ts";
import type { Call } from "./agent.ts";

const KEY = "agent-writes";

let opened: Promise<SentCalls> | undefined;

function record(): Promise<SentCalls> {
  opened ??= browser.storage.local
    .get(KEY)
    .then(({ [KEY]: stored }) => new SentCalls(stored && json(stored), crypto.randomUUID()));
  return opened;
}

const store = (calls: SentCalls): Promise<void> => browser.storage.local.set({ [KEY]: JSON.parse(calls.stored()) });

/** One call, which is known by the page that it starts on and by what it does there. */
export class SentCall {
  readonly #call: Call;
  readonly #name: string;
  readonly #start = performance.now();
  #hasBegun = false;

  constructor(call: Call, url: string, task: unknown) {
    [this.#call, this.#name] = [call, json([URL.parse(url)?.href ?? url, task])];
  }

  /** Why it is held back, if it is. */
  async objection(): Promise<string | undefined> {
    return (await record()).objectionTo(this.#name, Date.now());
  }

  /** Resolves once it is on record that the call may write. */
  async begin(): Promise<void> {
    if (this.#hasBegun) return;
    const calls = await record();
    calls.begin(this.#name, Date.now());
    await store(calls);
    this.#hasBegun = true;
  }

  async end(delivery: RunResult["delivery"]): Promise<void> {
    if (!this.#hasBegun && delivery === "unsent") return;
    const [calls, ms] = [await record(), performance.now() - this.#start];
    calls.end(this.#name, json({ delivery, ms, isHeard: !this.#call.signal.aborted }), Date.now());
    // If this fails, the call stays on record as one that may have gone through.
    await store(calls).catch(() => undefined);
  }
}
