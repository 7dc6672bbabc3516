// `runTask`: the core's run, on a real tab.

import { ask, ruleChooser } from "./choosers.ts";
import { core, json } from "./core.ts";
import { type Answer, drive, type Effect, messageOf, setupOf } from "./job.ts";
import type { PlanInput } from "./plan-data.ts";
import type { GoalInput, RunOptions, RunResult } from "./run-data.ts";
import { RUN_TEXT, scriptingApi, Tab } from "./tab.ts";
import { groupTab, type TabGroupStatus } from "./tab-group.ts";

type Outcome = Omit<RunResult, "chooser" | "totalMs">;

const ABORTED: Answer = { reply: "aborted" };

async function pursue(
  tabId: number,
  goal: GoalInput | PlanInput,
  options: RunOptions,
  group: TabGroupStatus | null,
): Promise<Outcome> {
  const {
    chooser = ruleChooser(),
    signal,
    read,
    approve,
    approveAll,
    approvePlan,
    onStep,
    supervisor,
    downloader,
  } = options;
  const tab = new Tab(tabId, options.browser, options.files);
  const world = async (effect: Effect): Promise<Answer> => {
    if (effect.kind === "choose") return { reply: await ask(chooser, effect.of) };
    if (effect.kind === "approve") return { reply: { approved: (await approve?.(effect.of)) === true } };
    if (effect.kind === "hear") return { reply: { heard: await supervisor?.hear(effect.of.last) } };
    if (effect.kind === "download") {
      if (effect.of === "expect") return Promise.resolve(downloader?.expect()).then(() => ({ reply: "done" }));
      return {
        reply: { saved: await (effect.of === "collect" ? downloader?.collect() : downloader?.fetch(effect.of.link)) },
      };
    }
    if (effect.kind === "attempt") {
      const leave = await supervisor?.attempt(effect.of);
      return { reply: leave === "follow" ? leave : { approved: leave === true } };
    }
    if (effect.kind === "read" && read) {
      const page = await tab.patiently(
        () => read(tabId, scriptingApi(options.browser)),
        ({ url }) => url === "about:blank",
        signal,
      );
      return { reply: { page } };
    }
    if (effect.kind !== "steps") return tab.answer(effect, read ? 0 : RUN_TEXT, signal);
    for (const step of effect.of) await onStep?.(step);
    await group?.title(`foxpaw · step ${effect.of.at(-1)?.step}`);
    return { reply: "done" };
  };
  const done = new AbortController();
  const aborted = new Promise<Answer>((resolve) =>
    signal?.addEventListener("abort", () => resolve(ABORTED), { signal: done.signal }),
  );
  const isOn = { approve, supervisor, downloader, approveAll: approveAll === true, approvePlan: approvePlan === true };
  const abilities = Object.entries(isOn).flatMap(([name, own]) => (own ? [name] : []));
  const job = core().Job.run(await setupOf(goal, chooser, options), json(options.resume), abilities.join(" "));
  // An action under way is seen through, so that its step is on record; any wait is cut short.
  const abortable = (effect: Effect): Promise<Answer> => {
    if (effect.kind === "hear" && effect.of.last) return world(effect);
    if (signal?.aborted && effect.kind !== "steps") return Promise.resolve(ABORTED);
    return effect.kind === "perform" ? world(effect) : Promise.race([world(effect), aborted]);
  };
  return drive<Outcome>(job, abortable).finally(() => done.abort());
}

/** Carries a goal or a plan out in a tab, and proves the result. It never rejects. */
export async function runTask(
  tabId: number,
  goal: GoalInput | PlanInput,
  options: RunOptions = {},
): Promise<RunResult> {
  const start = performance.now();
  const group = options.group ? await groupTab(tabId, options.browser) : null;
  const outcome = await pursue(tabId, goal, options, group).catch(
    // The goal's secrets are not known until it has been read, so none of it is repeated.
    (error): Outcome => ({
      goal: "",
      url: "",
      status: "error",
      message: messageOf(error),
      verified: false,
      delivery: "unsent",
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
  await group?.title(`foxpaw · ${word}`, color);
  return { ...outcome, chooser: options.chooser?.name ?? "rule", totalMs: Math.round(performance.now() - start) };
}
