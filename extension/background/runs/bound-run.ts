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
import { type ModelOptions, runWithModel } from "foxpaw/model";
import type { BoundsOf } from "../base/bounds.ts";
import { type Press, scopeOfPress } from "../base/core.ts";

export interface BoundOptions extends Omit<RunOptions, "approve" | "supervisor"> {
  boundsOf: BoundsOf;
  /** The model that may take over. */
  planner?: ModelOptions | undefined;
  /** The agent that runs it, if it is not the user. */
  by?: string | undefined;
  /** Asked about each press that the scope allows. A yes also lets its form's `drafts` through. */
  approve(press: Press, drafts: string[]): Promise<boolean>;
}

const busy = new Set<number>();

/** Two things at once in one tab would each spoil the other's proof. */
export async function exclusively<Result>(tabId: number, work: () => Promise<Result>): Promise<Result> {
  if (busy.has(tabId)) throw new Error("something else is running in that tab: wait for it to end");
  busy.add(tabId);
  return work().finally(() => busy.delete(tabId));
}

export async function runBound(
  tabId: number,
  goal: GoalInput | PlanInput,
  { boundsOf, approve, by, planner, ...options }: BoundOptions,
): Promise<RunResult> {
  const bounds = await boundsOf(tabId);
  const { signal = new AbortController().signal } = options;
  let refusal: string | undefined;
  async function may(needed: Scope, reason: string): Promise<boolean> {
    refusal = await bounds.shortfall(needed, { by, reason, signal });
    return !refusal;
  }
  const supervisor: Supervisor = {
    async attempt({ step, action, edits, approved, follows, fills }) {
      if (!(await may(edits ? "fill" : "read", `A run is about to use “${action}”.`))) return false;
      const way = await bounds.begin({
        number: step,
        action,
        fills,
        approved: approved || (edits && bounds.trustsEdits),
      });
      if (way.changed) return "changed";

      return follows && way.follows ? "follow" : true;
    },
    hear: (last) => bounds.hear(last, signal),
  };
  const run: typeof runTask = planner ? (tab, own, terms) => runWithModel(tab, own, { ...terms, ...planner }) : runTask;
  const result = await run(tabId, goal, {
    ...options,
    supervisor,
    approveAll: options.approveAll || bounds.isHeld,
    allowHosts: [...(options.allowHosts ?? []), ...bounds.hosts],
    async approve(press) {
      if (!(await may(scopeOfPress(press), `A run is about to press “${press.label}”.`))) return false;
      const isApproved = await approve(press, bounds.drafts());
      if (!isApproved) bounds.denied(press.label);
      return isApproved;
    },
  }).finally(bounds.end);
  return refusal ? { ...result, blockedReason: refusal } : result;
}

/** Takes a preview's marks off a page, if it still has them. */
export const unmark = (tabId: number): Promise<void> => highlight(tabId, []).catch(() => undefined);
