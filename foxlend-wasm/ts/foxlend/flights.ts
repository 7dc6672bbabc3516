// The requests that may write, from their ruling until their answer.

import type { Receipt as CoreReceipt } from "../../generated/data.ts";
import { emitter } from "./emitter.ts";
import type { HeldWrite, Receipt } from "./wire-data.ts";

export interface Flight {
  store: string;
  tabId: number;
  /** Set if it was held. */
  write?: HeldWrite;
  /** Ends its wait, while it is a draft that waits for an approval. */
  release?: (() => void) | undefined;
  receipt?: Receipt;
  /** Aborted when it has landed. */
  over: AbortController;
}

export class Flights {
  readonly receipts = emitter<Receipt>();
  readonly #all = new Map<string, Flight>();
  #count = 0;

  start(requestId: string, store: string, tabId: number): Flight {
    const flight = { store, tabId, over: new AbortController() };
    this.land(requestId);
    this.#all.set(requestId, flight);
    return flight;
  }

  /** Announces its ruling, and says whether it goes. */
  conclude(requestId: string, flight: Flight, receipt: CoreReceipt): boolean {
    flight.receipt = { ...receipt, id: `${receipt.at}-${++this.#count}` };
    this.receipts.emit(flight.receipt);
    if (!receipt.sent) this.land(requestId);
    return receipt.sent;
  }

  /** Gives the flight that has landed, if there was one. */
  land(requestId: string, answer?: Pick<Receipt, "status" | "location">): Flight | undefined {
    const flight = this.#all.get(requestId);
    this.#all.delete(requestId);
    if (flight?.receipt && answer) this.receipts.emit({ ...flight.receipt, ...answer });
    flight?.release?.();
    flight?.over.abort();
    return flight;
  }

  /** Blocks what a container still has waiting. */
  drop(store: string): void {
    for (const [requestId, flight] of this.#all) if (flight.store === store) this.land(requestId);
  }

  /** Oldest first. A worker with no tab may be working for any tab of its container. */
  of(tabId: number, store: string): Flight[] {
    return [...this.#all.values()].filter((own) => own.tabId === tabId || (own.tabId < 0 && own.store === store));
  }
}
