// Rings the page script's timers in a background tab, where Firefox would run them only once a second.

import type { Call, Response } from "./page/protocol.ts";

/** A call that is answered sooner has waited for no timer. */
const PROMPT_MS = 12;

type Send = (frameId: number, call: Call) => Promise<Response | null | undefined>;

export class Alarms {
  readonly #send: Send;
  /** The frames whose alarms are being listened for. */
  readonly #heard = new Set<number>();

  constructor(send: Send) {
    this.#send = (frameId, call) => send(frameId, call).catch(() => undefined);
  }

  /** Says whether the frame has a script that needs no alarm. */
  async #listen(frameId: number): Promise<boolean> {
    for (;;) {
      const response = await this.#send(frameId, { op: "alarm" });
      if (response?.alarm === undefined) return Boolean(response);
      setTimeout(() => this.#send(frameId, { op: "ring" }), response.alarm + 1);
    }
  }

  /** Listens for as long as `call` takes, and from then on until the frame has no more use for it. */
  during<Result>(frameId: number, call: Promise<Result>): Promise<Result> {
    const timer = setInterval(async () => {
      if (this.#heard.has(frameId)) return;
      this.#heard.add(frameId);
      if (await this.#listen(frameId)) clearInterval(timer);
      this.#heard.delete(frameId);
    }, PROMPT_MS);
    // A call to a document that has gone may never be answered.
    const limit = setTimeout(() => clearInterval(timer), 5000);
    return call.finally(() => [clearInterval(timer), clearTimeout(limit)]);
  }
}
