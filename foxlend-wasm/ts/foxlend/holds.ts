// Puts held requests to the user, one question at a time for each loan, and keeps the rules that come of it.

import type { WireCore } from "../../generated/core.js";
import type { Receipt, WriteRule } from "../../generated/data.ts";
import type { AskAboutWrite, HeldWrite } from "./wire-data.ts";

interface Waiting {
  hold: number;
  write: HeldWrite;
  signal: AbortSignal;
  resolve(receipt: Receipt): void;
}

/** A page must not be able to queue questions without end. */
const MOST_HELD = 50;
/** A question waits until no request has come for so long: after a step, and from a page that is loading. */
const [AFTER_STEP_MS, LOADING_MS] = [100, 500];
const MOST_GATHER_MS = 2000;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export class Holds {
  readonly #rust: WireCore;
  readonly #now: () => number;
  readonly #ask: AskAboutWrite | undefined;
  readonly #save: () => Promise<unknown>;
  /** It rejects if the stored rules cannot be read, and then they are never written over. */
  readonly #opened: Promise<void>;
  readonly #queues = new Map<string, Set<Waiting>>();

  constructor(rust: WireCore, now: () => number, ask: AskAboutWrite | undefined, storage: object, key: string) {
    const area = storage as browser.storage.StorageArea;
    [this.#rust, this.#now, this.#ask] = [rust, now, ask];
    this.#opened = area.get(key).then((kept) => rust.open_rules(kept[key]));
    this.#opened.catch(() => undefined);
    this.#save = () => this.#opened.then(() => area.set({ [key]: JSON.parse(rust.rules_to_store()) }));
  }

  /** Takes out of the queue those that need no question any more. */
  #sift(queue: Set<Waiting>): void {
    for (const own of queue) {
      const unasked = !this.#ask ? "nobody" : own.signal.aborted && "silence";
      const receipt: Receipt | undefined =
        this.#rust.review(own.hold, this.#now()) ??
        (unasked ? this.#rust.decide(own.hold, unasked, this.#now()) : undefined);
      if (receipt && queue.delete(own)) own.resolve(receipt);
    }
  }

  async #gather(queue: Set<Waiting>): Promise<void> {
    const end = performance.now() + MOST_GATHER_MS;
    for (let known = 0; known < queue.size && performance.now() < end; this.#sift(queue)) {
      const writes = [...queue].map(({ write }) => write);
      if (writes.some(({ type }) => type === "main_frame")) return;
      known = writes.length;
      await pause(writes.some(({ step }) => step !== undefined) ? AFTER_STEP_MS : LOADING_MS);
    }
  }

  /** If one of them is given up, the question is withdrawn, and the others are asked about anew. */
  async #put(queue: Set<Waiting>, first: Waiting, others: Waiting[]): Promise<void> {
    const all = [first, ...others];
    const signal = AbortSignal.any(all.map((own) => own.signal));
    const silence = new Promise<[]>((resolve) => signal.addEventListener("abort", () => resolve([])));
    const writes = others.map(({ write }) => write);
    const asking = (async () => this.#ask?.(first.write, signal, writes))().catch(() => all.map(() => "nobody"));
    const given = await Promise.race([silence, asking]);
    const answers = signal.aborted ? [] : Array.isArray(given) && given.length > 0 ? given : [given];
    for (const [at, own] of all.slice(0, answers.length).entries()) {
      queue.delete(own);
      own.resolve(this.#rust.decide(own.hold, answers[at], this.#now()));
    }
    // A rule that cannot be stored holds until the page is unloaded.
    if (answers.includes("always")) this.#save().catch(() => undefined);
  }

  async #serve(loanId: string, queue: Set<Waiting>): Promise<void> {
    await this.#opened.catch(() => undefined);
    for (this.#sift(queue); queue.size > 0; this.#sift(queue)) {
      await this.#gather(queue);
      const [first, ...others] = queue;
      if (first) await this.#put(queue, first, others);
    }
    this.#queues.delete(loanId);
  }

  /** Gives the receipt of a held request. `dropped` aborts once nobody waits for the request. */
  async decide(hold: number, write: HeldWrite, dropped: AbortSignal): Promise<Receipt> {
    const known = this.#queues.get(write.loanId);
    if (known && known.size >= MOST_HELD) return this.#rust.decide(hold, "nobody", this.#now());
    // A read that a rule covers does not wait behind a question.
    const ruled: Receipt | undefined = known && this.#rust.review(hold, this.#now());
    if (ruled) return ruled;
    const { promise, resolve, reject } = Promise.withResolvers<Receipt>();
    const signal = AbortSignal.any([dropped, AbortSignal.timeout(this.#rust.max_hold_ms())]);
    const queue = (known ?? new Set<Waiting>()).add({ hold, write, signal, resolve });
    this.#queues.set(write.loanId, queue);
    if (!known) this.#serve(write.loanId, queue).catch(reject);
    return promise;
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
