// Puts held requests to the user, one at a time for each loan, and keeps the rules that come of it.

import type { WireCore } from "../../generated/core.js";
import type { Receipt, WriteRule } from "../../generated/data.ts";
import type { AskAboutWrite, HeldWrite } from "./wire-data.ts";

/** A page must not be able to queue questions without end. */
const MOST_HELD = 50;

export class Holds {
  readonly #rust: WireCore;
  readonly #now: () => number;
  readonly #ask: AskAboutWrite | undefined;
  readonly #save: () => Promise<unknown>;
  /** It rejects if the stored rules cannot be read, and then they are never written over. */
  readonly #opened: Promise<void>;
  readonly #queues = new Map<string, { last: Promise<unknown>; length: number }>();

  constructor(rust: WireCore, now: () => number, ask: AskAboutWrite | undefined, storage: object, key: string) {
    const area = storage as browser.storage.StorageArea;
    [this.#rust, this.#now, this.#ask] = [rust, now, ask];
    this.#opened = area.get(key).then((kept) => rust.open_rules(kept[key]));
    this.#opened.catch(() => undefined);
    this.#save = () => this.#opened.then(() => area.set({ [key]: JSON.parse(rust.rules_to_store()) }));
  }

  async #answer(write: HeldWrite, signal: AbortSignal): Promise<string> {
    if (!this.#ask) return "nobody";
    if (signal.aborted) return "silence";
    const silence = new Promise<string>((resolve) => signal.addEventListener("abort", () => resolve("silence")));
    return Promise.race([silence, this.#ask(write, signal)]);
  }

  /** Gives the receipt of a held request. `dropped` aborts once nobody waits for the request. */
  async decide(hold: number, write: HeldWrite, dropped: AbortSignal): Promise<Receipt> {
    const queue = this.#queues.get(write.loanId) ?? { last: this.#opened.catch(() => undefined), length: 0 };
    if (queue.length >= MOST_HELD) return this.#rust.decide(hold, "nobody", this.#now());
    const signal = AbortSignal.any([dropped, AbortSignal.timeout(this.#rust.max_hold_ms())]);
    const turn = queue.last.then(async (): Promise<Receipt> => {
      const known: Receipt | undefined = this.#rust.review(hold, this.#now());
      if (known) return known;
      const answer = await this.#answer(write, signal).catch(() => "nobody");
      const receipt: Receipt = this.#rust.decide(hold, answer, this.#now());
      // A rule that cannot be stored holds until the page is unloaded.
      if (answer === "always") this.#save().catch(() => undefined);
      return receipt;
    });
    queue.last = turn.catch(() => undefined);
    queue.length++;
    this.#queues.set(write.loanId, queue);
    return turn.finally(() => --queue.length || this.#queues.delete(write.loanId));
  }

  async rules(): Promise<WriteRule[]> {
    await this.#opened;
    return this.#rust.rules();
  }

  async removeRule(id: number): Promise<boolean> {
    await this.#opened;
    const wasThere = this.#rust.remove_rule(id);
    await this.#save();
    return wasThere;
  }
}
