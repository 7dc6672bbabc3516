// A run that is bound by its tab's loan, and that waits for an approval before it pays, sends or deletes.

import type { Loan } from "foxlend";
import { type GoalInput, highlight, type PlanInput, type RunOptions, type RunResult, runTask } from "foxpaw";
import { messageOf, type Press, requireFill, requirePress } from "./core.ts";

/** The loan that a tab is in, if any. */
export type LoanOf = (tabId: number) => Promise<Loan | undefined>;

export interface BoundOptions extends Omit<RunOptions, "approve"> {
  loanOf: LoanOf;
  /** Asked about each press that the scope allows. */
  approve(press: Press): Promise<boolean>;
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
  { loanOf, approve, ...options }: BoundOptions,
): Promise<RunResult> {
  const loan = await loanOf(tabId);
  requireFill(loan?.scope);
  let refusal: string | undefined;
  const result = await runTask(tabId, goal, {
    ...options,
    approveAll: options.approveAll || loan?.scope === "fill",
    allowHosts: [...(options.allowHosts ?? []), ...(loan?.allow ?? []).map((entry) => entry.replace(/:\d+$/, ""))],
    approve(press) {
      try {
        requirePress(loan?.scope, press);
      } catch (error) {
        refusal = messageOf(error);
        return false;
      }
      return approve(press);
    },
  });
  return refusal ? { ...result, blockedReason: refusal } : result;
}

/** Takes a preview's marks off a page, if it still has them. */
export const unmark = (tabId: number): Promise<void> => highlight(tabId, []).catch(() => undefined);
