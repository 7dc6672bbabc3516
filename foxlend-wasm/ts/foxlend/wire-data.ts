// What the wire takes and gives.

import type { AgentStep, Receipt as CoreReceipt, Shape, WriteRule } from "../../generated/data.ts";
import type { Scope } from "../foxgate/data.ts";
import type { Listenable } from "./emitter.ts";

export type { AgentStep, Shape, WriteReason, WriteRule } from "../../generated/data.ts";

/** One request that may write. It holds no query and no body. */
export interface Receipt extends CoreReceipt {
  /** One that is sent is announced a second time, under the same id, when its status has come. */
  id: string;
  /** The address that its answer redirects to, without the query. */
  location?: string;
}

/** A request that waits for the user. With no `shapes` it cannot be classed, and "always" means "once". */
export interface HeldWrite extends Omit<CoreReceipt, "sent" | "reason" | "status"> {
  shapes: Shape[];
}

/** What the user says to a held request. */
export type WriteAnswer = "once" | "always" | "no";

/**
 * Asks the user about `write`, and the `others` that were held with it. A list answers each in that order, and those
 * that are left unanswered are asked about next. `signal` aborts after two minutes, or when the loan ends or the page
 * gives one of the requests up.
 */
export type AskAboutWrite = (
  write: HeldWrite,
  signal: AbortSignal,
  others: HeldWrite[],
) => Promise<WriteAnswer | WriteAnswer[]>;

/** Holds loans to their scope by what they send. */
export interface Wire {
  /**
   * Call it before each thing that an agent does in a tab. `postsOnLoad` says that this site reads by POST, so that
   * loading a link's address will raise fewer questions than a click on it. `released` says that an approved step has
   * let its form's drafts through, so the page may have changed.
   */
  begin(tabId: number, step: AgentStep): Promise<{ postsOnLoad: boolean; released: boolean }>;
  /**
   * Waits until a tab's held requests are blocked or answered, and up to `othersMs` for the answers to its other
   * writes. Says whether it had to wait.
   */
  settle(tabId: number, othersMs?: number): Promise<boolean>;
  /** The previews and autosaves that wait for an approved step, and whether the page may have a WebSocket open. */
  state(tabId: number): { drafts: HeldWrite[]; hasSocket: boolean };
  /** Call it when the agent has finished. Drafts that still wait are blocked, and its last approval runs out 2 s later. */
  end(tabId: number): void;
  /** Holds a container that is no loan's to a scope, with no fence, until this is called with none. */
  confine(cookieStoreId: string, scope: Scope | undefined): void;
  /**
   * Keeps Firefox from repeating the writes of a tab, or of a container, that is held to no scope. Gives the function
   * that ends that.
   */
  sendOnce(place: number | string): () => void;
  /** What the user has allowed with "always". */
  rules(): Promise<WriteRule[]>;
  removeRule(id: number): Promise<boolean>;
  readonly onReceipt: Listenable<Receipt>;
}
