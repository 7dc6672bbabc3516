// A run that is bound by its tab's loan, and that waits for an approval before it pays, sends or deletes.

import type { Scope } from "foxgate";
import {
  type GoalInput,
  highlight,
  type PlanInput,
  type RunOptions,
  type RunResult,
  runTask,
  type Supervisor,
} from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import { type Press, scopeOfPress } from "../base/core.ts";
import { withoutReuse } from "./connections.ts";

export interface BoundOptions extends Omit<RunOptions, "approve" | "supervisor"> {
  boundsOf: BoundsOf;
  /** The agent that runs it, if it is not the user. */
  by?: string | undefined;
  /** Asked about each press that the scope allows. */
  approve(press: Press): Promise<boolean>;
}

const busy = new Set<number>();

/** Two things at once in one tab would each spoil the other's proof. */
export async function exclusively<Result>(tabId: number, work: () => Promise<Result>): Promise<Result> {
  if (busy.has(tabId)) throw new Error("something else is running in that tab: wait for it to end");
  busy.add(tabId);
  return withoutReuse(tabId, work).finally(() => busy.delete(tabId));
}

export async function runBound(
  tabId: number,
  goal: GoalInput | PlanInput,
  { boundsOf, approve, by, ...options }: BoundOptions,
): Promise<RunResult> {
  const bounds = await boundsOf(tabId);
  const { signal = new AbortController().signal } = options;
  let refusal: string | undefined;
  async function may(needed: Scope, reason: string): Promise<boolean> {
    refusal = await bounds.shortfall(needed, { by, reason, signal });
    return !refusal;
  }
  const supervisor: Supervisor = {
    async attempt({ step, action, edits, approved, follows }) {
      if (!(await may(edits ? "fill" : "read", `A run is about to use “${action}”.`))) return false;
      const way = await bounds.begin({ number: step, action, approved: approved || (edits && bounds.trustsEdits) });
      return follows && way.follows ? "follow" : true;
    },
    hear: (last) => bounds.hear(last, signal),
  };
  const result = await runTask(tabId, goal, {
    ...options,
    supervisor,
    approveAll: options.approveAll || bounds.isHeld,
    allowHosts: [...(options.allowHosts ?? []), ...bounds.hosts],
    async approve(press) {
      if (!(await may(scopeOfPress(press), `A run is about to press “${press.label}”.`))) return false;
      const isApproved = await approve(press);
      if (!isApproved) bounds.denied(press.label);
      return isApproved;
    },
  }).finally(bounds.end);
  return refusal ? { ...result, blockedReason: refusal } : result;
}

/** Takes a preview's marks off a page, if it still has them. */
export const unmark = (tabId: number): Promise<void> => highlight(tabId, []).catch(() => undefined);
