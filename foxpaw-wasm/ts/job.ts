// Steps one of the core's operations to its end.

import type { Job } from "../generated/core.js";
import type { Prompt } from "../generated/data.ts";
import { modeOf, spansIn } from "./choosers.ts";
import { isoDay, json } from "./core.ts";
import type { Batch } from "./page/protocol.ts";
import type { Control } from "./page-data.ts";
import type { PlanInput } from "./plan-data.ts";
import type {
  Attempt,
  Chooser,
  GoalInput,
  GoalValue,
  Milestone,
  Press,
  Requirement,
  RunOptions,
  StepRecord,
} from "./run-data.ts";

export type ModelEffect =
  { kind: "prompt"; of: Prompt } | { kind: "intent"; of: string[] } | { kind: "misfit"; of: string };

export type Effect =
  | ModelEffect
  | { kind: "read" }
  | { kind: "perform"; of: Batch & { frameId: number } }
  | { kind: "watch"; of: { frameId: number; ms: number } }
  | { kind: "go"; of: string }
  | { kind: "choose"; of: { requirement: Requirement; controls: Control[] } }
  | { kind: "approve"; of: Press }
  | { kind: "milestone"; of: Milestone }
  | { kind: "attempt"; of: Attempt }
  | { kind: "download"; of: "expect" | "collect" | { link: string } }
  | { kind: "hear"; of: { last: boolean } }
  | { kind: "steps"; of: StepRecord[] };

/** The core's `Reply`, and the frames' reports where the page has been read. */
export interface Answer {
  reply: unknown;
  reports?: string | undefined;
}

export const messageOf = (error: unknown): string => String((error as Error | undefined)?.message ?? error);

export async function drive<Result>(job: Job, world: (effect: Effect) => Promise<Answer>): Promise<Result> {
  for (let effect = job.effect(); effect !== undefined; effect = job.effect()) {
    try {
      const { reply, reports } = await world(JSON.parse(effect));
      job.resume(json(reply), reports);
    } catch (error) {
      job.resume(json({ failed: messageOf(error) }));
    }
  }
  return JSON.parse(job.finish());
}

export async function driveOrThrow<Result>(job: Job, world: (effect: Effect) => Promise<Answer>): Promise<Result> {
  const outcome = await drive<{ Ok: Result } | { Err: string }>(job, world);
  if ("Err" in outcome) throw new Error(outcome.Err);
  return outcome.Ok;
}

export function goalOf(goal: GoalInput): {
  text: string;
  values?: [string, string][];
  submit?: boolean;
  blank?: readonly string[];
} {
  if (typeof goal === "string") return { text: goal };
  if (typeof goal !== "object" || goal === null) throw new TypeError("the goal must be text, or an object of values");
  const isWrapped = typeof goal.values === "object" && !Array.isArray(goal.values);
  const {
    values,
    text = "",
    submit = true,
    blank = [],
  } = (isWrapped ? goal : { values: goal }) as Extract<GoalInput, { values: object }>;
  const spell = (value: GoalValue): string => (Array.isArray(value) ? value.join("\n") : String(value));
  return {
    text,
    submit,
    blank,
    values: Object.entries(values)
      .filter(([, value]) => value != null)
      .map(([key, value]) => [key, spell(value)]),
  };
}

/** A field may well be called "steps", but its values are no objects. */
function isPlan(goal: GoalInput | PlanInput): goal is PlanInput {
  const steps = (goal as { steps?: unknown } | null)?.steps;
  return (
    Array.isArray(goal) ||
    (Array.isArray(steps) && (steps.length === 0 || steps.some((step) => typeof step === "object")))
  );
}

/** The core's `Setup`. */
export async function setupOf(
  goal: GoalInput | PlanInput,
  chooser: Chooser,
  { today, locale, maxSteps, allowHosts, secrets = {} }: RunOptions,
): Promise<string> {
  const given = isPlan(goal) ? { text: "", plan: json(goal) } : goalOf(goal);
  const most = maxSteps === undefined ? undefined : Math.min(maxSteps, 1e9);
  return json({
    ...given,
    today: isoDay(today),
    locale,
    maxSteps: most,
    allowHosts,
    secrets: Object.entries(secrets),
    chooser: modeOf(chooser),
    spans: "plan" in given ? [] : await spansIn(given.text, chooser),
  });
}
