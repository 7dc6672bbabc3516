// `runTask`: a run with no model.

import type { PlanInput } from "./plan-data.ts";
import type { GoalInput, RunOptions, RunResult } from "./run-data.ts";
import { run } from "./running.ts";

/** Carries a goal or a plan out in a tab, and proves the result. It never rejects. */
export function runTask(tabId: number, goal: GoalInput | PlanInput, options: RunOptions = {}): Promise<RunResult> {
  return run(tabId, goal, options);
}
