// A model behind an HTTP endpoint. The core makes each request and reads its response.

import { json } from "../core.ts";
import { modelCore } from "./core.ts";
import type { Model, ModelReply, Prompt } from "./run.ts";

/** Where a model is reached. */
export interface EndpointOptions {
  /** An OpenAI-compatible base such as `http://localhost:11434/v1`, or `https://api.anthropic.com`. */
  url: string;
  /** The model's name there. */
  model: string;
  key?: string | undefined;
}

/** A model, and where its prompts go. */
export interface Endpoint {
  ask: Model;
  host: string;
  /** Whether it is on this computer. */
  isLoopback: boolean;
  /** Sends a small prompt, and rejects with what is wrong, if anything is. */
  test(signal?: AbortSignal): Promise<void>;
}

type Heard = { reply: ModelReply } | { again: number } | { failed: string };

function sleep(ms: number, signal: AbortSignal | undefined): Promise<unknown> {
  const due = AbortSignal.any([AbortSignal.timeout(ms), ...(signal ? [signal] : [])]);
  return new Promise((resolve) => (due.aborted ? resolve(0) : due.addEventListener("abort", resolve)));
}

/** Throws if the address, the name or the key cannot be right. */
export function endpoint({ url, model, key = "" }: EndpointOptions): Endpoint {
  const { Endpoint, trial_prompt } = modelCore();
  const own = new Endpoint(url, model, key);
  async function send(prompt: string, signal: AbortSignal | undefined): Promise<Heard> {
    const { url, headers, body } = JSON.parse(own.post(prompt));
    const late = AbortSignal.timeout(Endpoint.timeout() * 1000);
    const init = { method: "POST", headers, body, credentials: "omit", redirect: "error" } as const;
    try {
      const response = await fetch(url, { ...init, signal: AbortSignal.any([late, ...(signal ? [signal] : [])]) });
      const [wait, text] = [response.headers.get("retry-after") ?? "", await response.text()];
      return JSON.parse(own.hear(prompt, response.status, wait, text, Date.now()));
    } catch {
      const why = late.aborted ? `did not answer in ${Endpoint.timeout()} s` : "could not be reached";
      return { failed: `${own.host()} ${why}` };
    }
  }
  async function ask(prompt: Prompt, signal?: AbortSignal): Promise<ModelReply> {
    for (;;) {
      const heard = await send(json(prompt), signal);
      if ("reply" in heard) return heard.reply;
      if ("failed" in heard) throw new Error(`the model failed: ${heard.failed}`);
      await sleep(heard.again, signal);
    }
  }
  async function test(signal?: AbortSignal): Promise<void> {
    const { text } = await ask(JSON.parse(trial_prompt()), signal);
    if (!text.includes('"ready"')) throw new Error("the model answers, but not in the JSON that it was asked for");
  }
  return { ask, test, host: own.host(), isLoopback: own.is_loopback() };
}
