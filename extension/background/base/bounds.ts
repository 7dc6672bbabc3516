// What holds a run, or one action, in a tab. The foxpaw extension lends nothing, so there nothing does.

import type { Scope } from "foxgate";
import type { AgentStep } from "foxlend";
import type { Supervisor } from "foxpaw";

/** Who wants a higher scope, and for what. */
export interface Plea {
  by?: string | undefined;
  reason: string;
  signal: AbortSignal;
}

export interface Bounds {
  /** The other hosts that may be sent to. */
  hosts: string[];
  /** Whether a scope holds here. */
  isHeld: boolean;
  /** Whether every edit counts as approved, as nobody is there to ask. */
  trustsEdits: boolean;
  /** Why what needs this scope may not be done, if it may not. With a plea, the user is first asked for the scope. */
  shortfall(needed: Scope, plea?: Plea): Promise<string | undefined>;
  /** Announces a step. With `follows`, a plain link's address is loaded in place of a click on it. */
  begin(step: AgentStep): Promise<{ follows: boolean; changed: boolean }>;
  /** The previews and autosaves that wait for a press to be approved. */
  drafts(): string[];
  /** Waits for held requests, and with `last` for the answers to the others. `changed` means: read the page again. */
  hear(last: boolean, signal: AbortSignal | undefined): ReturnType<Supervisor["hear"]>;
  /** Notes a press that the user has not approved. */
  denied(label: string): void;
  end(): void;
}

export type BoundsOf = (tabId: number) => Promise<Bounds>;

export const UNBOUND: Bounds = {
  hosts: [],
  isHeld: false,
  trustsEdits: false,
  shortfall: async () => undefined,
  begin: async () => ({ follows: false, changed: false }),
  drafts: () => [],
  hear: async () => ({ receipts: [], changed: false }),
  denied: () => undefined,
  end: () => undefined,
};
