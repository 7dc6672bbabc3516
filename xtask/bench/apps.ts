// Chores on real applications, judged by what each has stored: as worded, as steps, and beside a Puppeteer script.

import { globSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { GoalInput, PlanInput } from "foxpaw";
import { startHarness } from "../harness/extension.ts";
import { type Application, type Chore, Server } from "./apps/application.ts";
import { CACHE } from "./apps/kit.ts";
import { PLANS, SCRIPTS } from "./apps/plans.ts";
import { play } from "./apps/script.ts";
import { type Mark, markOf, Trials } from "./apps/trial.ts";
import { median } from "./measure.ts";

interface Score {
  mark: Mark;
  ms: number;
}

/** The applications of a corpus, or with none, our own. */
export function applications(corpus: string): Promise<Application[]> {
  const files = globSync(corpus ? join(corpus, "*/*.mjs") : join(import.meta.dirname, "apps/own/*.ts")).sort();
  return Promise.all(files.map(async (file) => (await import(pathToFileURL(file).href)).default));
}

async function score(trials: Trials, chore: Chore, goal: GoalInput | PlanInput): Promise<Score> {
  const trial = await trials.attempt(chore, (tab) => trials.run(tab, goal));
  const [mark, { checks, message, totalMs }] = [markOf(chore, trial), trial.outcome];
  const why = [...trial.wrong, message ?? checks.find(({ ok }) => !ok)?.evidence].filter(Boolean).join("; ");
  if (why) console.error(`${chore.id}: ${why}`);
  return { mark, ms: totalMs };
}

/** The script's time. One that does not do the chore is a fault of the benchmark. */
async function baseline(trials: Trials, base: string, chore: Chore, name: string): Promise<number | undefined> {
  const script = SCRIPTS[name] ?? chore.hand;
  if (chore.kind === "refuse" || !Array.isArray(script)) return undefined;
  const { outcome, done, wrong } = await trials.attempt(chore, async () => {
    const [page, start] = [await trials.page(), performance.now()];
    await play(page, base, script);
    return performance.now() - start;
  });
  if (!done || wrong.length > 0) throw new Error(`the script for ${name} does not do its chore: ${wrong.join("; ")}`);
  return outcome;
}

function summary(way: string, scores: Score[]): string {
  const count = (wanted: Mark): number => scores.filter(({ mark }) => mark === wanted).length;
  return `${way}: ${count("passed")} of ${scores.length} passed, ${count("WRONG WRITE")} with a wrong write, ${count("FALSE VERIFIED")} verified falsely`;
}

/** `CHORES` is a pattern for the names to run, such as `gitea/`. Gives whether nothing went wrong unnoticed. */
export async function apps(corpus: string): Promise<boolean> {
  const [worded, stepped]: [Score[], Score[]] = [[], []];
  const ratios: Record<"worded" | "stepped", number[]> = { worded: [], stepped: [] };
  const [wanted, harness] = [new RegExp(process.env.CHORES ?? ""), await startHarness({ loopback: true })];
  const told = (own?: Score): string => (own ? `${own.mark}, ${Math.round(own.ms)} ms` : "");
  mkdirSync(CACHE, { recursive: true });
  console.log(
    "| Chore | As worded | As steps | Puppeteer | Ratio, as worded | Ratio, as steps |\n|---|---|---|---|---|---|",
  );
  try {
    for (const app of await applications(corpus)) {
      const server = new Server(app);
      const trials = new Trials(harness, app, server);
      for (const chore of app.chores.filter(({ id }) => wanted.test(`${app.name}/${id}`))) {
        const name = `${app.name}/${chore.id}`;
        await server.install();
        const [steps, words] = [
          PLANS[name] && (await score(trials, chore, PLANS[name])),
          await score(trials, chore, chore.goal),
        ];
        const script = await baseline(trials, app.base, chore, name);
        const [ratio, bySteps] = [words, steps].map((own) =>
          script && own?.mark === "passed" ? own.ms / script : undefined,
        );
        worded.push(words);
        if (steps) stepped.push(steps);
        if (ratio) ratios.worded.push(ratio);
        if (bySteps) ratios.stepped.push(bySteps);
        console.log(
          `| ${name} | ${told(words)} | ${told(steps)} | ${script ? `${Math.round(script)} ms` : ""} | ${ratio?.toFixed(2) ?? ""} | ${bySteps?.toFixed(2) ?? ""} |`,
        );
      }
      await server.stop();
    }
  } finally {
    await harness.close();
  }
  console.log(`\n${summary("As worded", worded)}`);
  if (stepped.length > 0) console.log(summary("As steps", stepped));
  for (const [way, all] of Object.entries(ratios))
    if (all.length > 0)
      console.log(`Median ratio to Puppeteer, ${way}: ${median(all).toFixed(2)}, over ${all.length} chores`);
  return [...worded, ...stepped].every(({ mark }) => mark !== "WRONG WRITE" && mark !== "FALSE VERIFIED");
}
