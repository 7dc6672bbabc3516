// The core's run, on a real tab.

import type { Job } from "../generated/core.js";
import { ask, ruleChooser } from "./choosers.ts";
import { core, json } from "./core.ts";
import { type Answer, drive, type Effect, type ModelEffect, messageOf, setupOf } from "./job.ts";
import type { PlanInput } from "./plan-data.ts";
import type { GoalInput, RunOptions, RunResult } from "./run-data.ts";
import { RUN_TEXT, scriptingApi, Tab } from "./tab.ts";
import { groupTab, type TabGroupStatus } from "./tab-group.ts";

type Outcome = Omit<RunResult, "chooser" | "totalMs">;

/** Who plans where the rules give up. */
export interface Planner {
  begin(setup: string, resume: string, abilities: string): Job;
  answer(effect: ModelEffect): Promise<unknown>;
}

const ABORTED: Answer = { reply: "aborted" };

async function pursue(
  tabId: number,
  goal: GoalInput | PlanInput,
  options: RunOptions,
  group: TabGroupStatus | null,
  onTouch: () => void,
  planner: Planner | undefined,
): Promise<Outcome> {
  const {
    chooser = ruleChooser(),
    signal,
    read,
    approve,
    approveAll,
    approvePlan,
    onStep,
    onMilestone,

    supervisor,
    downloader,
  } = options;
  const tab = new Tab(tabId, options.browser, options.files);
  const world = async (effect: Effect): Promise<Answer> => {
    if (effect.kind === "prompt" || effect.kind === "intent" || effect.kind === "misfit")
      return { reply: await planner?.answer(effect) };
    if (effect.kind === "choose") return { reply: await ask(chooser, effect.of) };
    if (effect.kind === "approve") return { reply: { approved: (await approve?.(effect.of)) === true } };
    if (effect.kind === "milestone") return Promise.resolve(onMilestone?.(effect.of)).then(() => ({ reply: "done" }));
    if (effect.kind === "hear") return { reply: { heard: await supervisor?.hear(effect.of.last) } };
    if (effect.kind === "download") {
      if (effect.of === "expect") return Promise.resolve(downloader?.expect()).then(() => ({ reply: "done" }));
      return {
        reply: { saved: await (effect.of === "collect" ? downloader?.collect() : downloader?.fetch(effect.of.link)) },
      };
    }
    if (effect.kind === "attempt") {
      const leave = await supervisor?.attempt(effect.of);
      return { reply: leave === "follow" || leave === "changed" ? leave : { approved: leave === true } };
    }
    if (effect.kind === "read" && read) {
      const page = await tab.patiently(
        () => read(tabId, scriptingApi(options.browser)),
        ({ url }) => url === "about:blank",
        signal,
      );
      return { reply: { page } };
    }
    if (effect.kind === "perform" || effect.kind === "go") onTouch();
    if (effect.kind !== "steps") return tab.answer(effect, read ? 0 : RUN_TEXT, signal);
    for (const step of effect.of) await onStep?.(step);
    await group?.title(`foxpaw · step ${effect.of.at(-1)?.step}`);
    return { reply: "done" };
  };
  const done = new AbortController();
  const aborted = new Promise<Answer>((resolve) =>
    signal?.addEventListener("abort", () => resolve(ABORTED), { signal: done.signal }),
  );
  const isOn = {
    approve,
    supervisor,
    downloader,
    onMilestone,
    approveAll: approveAll === true,
    approvePlan: approvePlan === true,
  };
  const abilities = Object.entries(isOn).flatMap(([name, own]) => (own ? [name] : []));
  const job = (planner?.begin ?? core().Job.run)(
    await setupOf(goal, chooser, options),
    json(options.resume),
    abilities.join(" "),
  );
  // An action under way is seen through, so that its step is on record; any wait is cut short.
  const abortable = (effect: Effect): Promise<Answer> => {
    if (effect.kind === "milestone" || (effect.kind === "hear" && effect.of.last)) return world(effect);
    if (signal?.aborted && effect.kind !== "steps") return Promise.resolve(ABORTED);
    return effect.kind === "perform" ? world(effect) : Promise.race([world(effect), aborted]);
  };
  return drive<Outcome>(job, abortable).finally(() => done.abort());
}

export async function run(
  tabId: number,
  goal: GoalInput | PlanInput,
  options: RunOptions,
  planner?: Planner,
): Promise<RunResult> {
  const start = performance.now();
  const group = options.group ? await groupTab(tabId, options.browser) : null;
  // The core's ledger is lost if it traps, so from the first action on nothing can be said to be unsent.
  let delivery: Outcome["delivery"] = "unsent";
  const onTouch = (): void => {
    delivery = "unknown";
  };
  const outcome = await pursue(tabId, goal, options, group, onTouch, planner).catch(
    // The goal's secrets are not known until it has been read, so none of it is repeated.
    (error): Outcome => ({
      goal: "",
      url: "",
      status: "error",
      message: messageOf(error),
      verified: false,
      delivery,

      writes: [],
      plan: [],
      ran: [],
      checks: [],
      steps: [],
      refusals: [],
      unmatched: [],
    }),
  );
  const [word, color] =
    outcome.status !== "done"
      ? [outcome.status, "red"]
      : outcome.verified
        ? ["done", "green"]
        : ["not verified", "yellow"];
  await group?.title(`foxpaw · ${word}`, color).catch(() => undefined);
  return { ...outcome, chooser: options.chooser?.name ?? "rule", totalMs: Math.round(performance.now() - start) };
}
