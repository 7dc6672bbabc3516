// The steps of a run, for callers who write the loop themselves. The state stays theirs, as plain data.

import { ask, modeOf, ruleChooser } from "./choosers.ts";
import { core, isoDay, json } from "./core.ts";
import { type Answer, driveOrThrow, type Effect, setupOf } from "./job.ts";
import type { ActResult, Snapshot } from "./page-data.ts";
import type { PlanInput } from "./plan-data.ts";
import type { Chooser, FormPlan, GoalInput, Next, PreviewOptions, RunOptions, RunState, Verdict } from "./run-data.ts";

const SETS = ["refused", "filled", "tried", "sentForms"] as const;

type Stored = Record<(typeof SETS)[number], string[]> & { taken: Record<string, number> };

function stored(state: RunState, chooser?: Chooser): string {
  const sets = Object.fromEntries(SETS.map((name) => [name, [...state[name]]]));
  const mode = chooser && { chooser: modeOf(chooser) };
  return json({ ...state, ...sets, ...mode, taken: Object.fromEntries(state.taken), today: isoDay(state.today) });
}

function revived(plain: Stored, today: Date): RunState {
  const sets = Object.fromEntries(SETS.map((name) => [name, new Set(plain[name])]));
  return { ...plain, ...sets, taken: new Map(Object.entries(plain.taken)), today } as unknown as RunState;
}

const choosing =
  (chooser: Chooser) =>
  async (effect: Effect): Promise<Answer> => ({
    reply: effect.kind === "choose" ? await ask(chooser, effect.of) : "done",
  });

/** Reads a goal into a fresh state. */
export async function start(
  goal: GoalInput | PlanInput,
  chooser: Chooser,
  today: Date = new Date(),
  options: Pick<RunOptions, "maxSteps" | "allowHosts" | "locale"> = {},
): Promise<RunState> {
  return revived(JSON.parse(core().start(await setupOf(goal, chooser, { ...options, today }))), today);
}

/** Says what to do next on `page`. It may update `state`, and never touches the tab. */
export async function decide(state: RunState, page: Snapshot, chooser: Chooser): Promise<Next> {
  const [later, next] = await driveOrThrow<[Stored, Next]>(
    core().Job.decide(stored(state, chooser), json(page)),
    choosing(chooser),
  );
  Object.assign(state, revived(later, state.today));
  return next.kind === "act"
    ? { ...next, control: page.controls.find(({ id }) => id === next.control.id) ?? next.control }
    : next;
}

/** Logs an action and what came of it. `page` is the one that it was decided on. */
export function record(state: RunState, next: Next, result: ActResult, page: Snapshot): void {
  if (next.kind !== "act") return;
  Object.assign(
    state,
    revived(JSON.parse(core().record(stored(state), json(next), json(result), json(page))), state.today),
  );
}

/** Settles a send that fired no submit event. */
export function confirmSend(state: RunState, before: Snapshot, after: Snapshot): void {
  Object.assign(state, revived(JSON.parse(core().confirm_send(stored(state), json(before), json(after))), state.today));
}

/** Judges a run. After a send, values are read in `sentFrom`, the page just before it. */
export function verify(page: Snapshot, state: RunState, sentFrom?: Snapshot): Verdict {
  return JSON.parse(core().verify(json(page), stored(state), sentFrom && json(sentFrom)));
}

/** Shows what would go where, without touching the page. */
export async function preview(
  page: Snapshot,
  goal: GoalInput | PlanInput,
  options: PreviewOptions = {},
): Promise<FormPlan> {
  const { chooser = ruleChooser() } = options;
  return driveOrThrow(core().Job.preview(await setupOf(goal, chooser, options), json(page)), choosing(chooser));
}
