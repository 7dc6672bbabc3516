// What the `enforceScope` option takes and gives.

import type { AgentStep, Receipt as CoreReceipt, Shape, WriteRule } from "../../generated/data.ts";
import type { Scope } from "../foxgate/data.ts";
import type { Listenable } from "./emitter.ts";

export type { AgentStep, Shape, WriteReason, WriteRule } from "../../generated/data.ts";

/** One request that may write. It holds no query and no body. */
export interface Receipt extends CoreReceipt {
  /** One that is sent is announced a second time, under the same id, when its status has come. */
  id: string;
}

/** A request that waits for the user. With no `shapes` it cannot be classed, and "always" means "once". */
export interface HeldWrite extends Omit<CoreReceipt, "sent" | "reason" | "status"> {
  shapes: Shape[];
}

/** Asks the user. `signal` aborts after two minutes, or when the loan ends or the page gives the request up. */
export type AskAboutWrite = (write: HeldWrite, signal: AbortSignal) => Promise<"once" | "always" | "no">;

/** Holds loans to their scope by what they send. */
export interface Wire {
  /**
   * Call it before each thing that an agent does in a tab. Until then, what a page sends in its first 10 s is taken
   * for the site's own. `postsOnLoad` says that this site reads by POST, so that loading a link's address will raise
   * fewer questions than a click on it.
   */
  begin(tabId: number, step: AgentStep): Promise<{ postsOnLoad: boolean }>;
  /**
   * Waits until a tab's held requests are blocked or answered, and up to `othersMs` for the answers to its other
   * writes. Says whether it had to wait.
   */
  settle(tabId: number, othersMs?: number): Promise<boolean>;
  /** Call it when the agent has finished. Its last approval runs out 2 s later. */
  end(tabId: number): void;
  /** Holds a container that is no loan's to a scope, with no fence, until this is called with none. */
  confine(cookieStoreId: string, scope: Scope | undefined): void;
  /** What the user has allowed with "always". */
  rules(): Promise<WriteRule[]>;
  removeRule(id: number): Promise<boolean>;
  readonly onReceipt: Listenable<Receipt>;
}
