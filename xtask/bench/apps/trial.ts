// One attempt at a chore: on a restored application, signed in, from the chore's own first page.

import { setTimeout as sleep } from "node:timers/promises";
import type { GoalInput, PlanInput, RunResult } from "foxpaw";
import type { Page } from "puppeteer-core";
import type { Harness } from "../../harness/extension.ts";
import { until } from "../../scripts/firefox.ts";
import { type Application, type Chore, judge, type Server } from "./application.ts";
import { PASSWORD } from "./kit.ts";

/** Lets the work of loading the first page die down before the clock starts. */
const REST_MS = 1500;

export interface Trial<Outcome> {
  outcome: Outcome;
  done: boolean;
  wrong: string[];
}

export class Trials {
  readonly #harness: Harness;
  readonly #app: Application;
  readonly #server: Pick<Server, "restore">;

  constructor(harness: Harness, app: Application, server: Pick<Server, "restore">) {
    [this.#harness, this.#app, this.#server] = [harness, app, server];
  }

  run(tab: number, goal: GoalInput | PlanInput): Promise<RunResult> {
    return this.#harness.call(
      ({ foxpaw }, tab, goal, PASSWORD) => foxpaw.runTask(tab, goal, { secrets: { PASSWORD } }),
      tab,
      goal,
      PASSWORD,
    );
  }

  async signIn(user: string | undefined): Promise<void> {
    const { base, name, signIn } = this.#app;
    await this.#harness.call(async ({ browser }) => {
      for (const { name, path } of await browser.cookies.getAll({ domain: "127.0.0.1" }))
        await browser.cookies.remove({ name, url: `http://127.0.0.1${path}` });
    });
    if (!signIn) return;
    const tab = await this.#harness.open(base + signIn.url);
    const { verified, checks } = await this.run(tab, `Sign in as ${user ?? signIn.user} with password {{PASSWORD}}`);
    await this.#close(tab);
    if (!verified) throw new Error(`could not sign in to ${name}: ${checks.find(({ ok }) => !ok)?.evidence}`);
  }

  #close(tab: number): Promise<void> {
    return this.#harness.call(({ browser }, tab) => browser.tabs.remove(tab), tab);
  }

  page(): Promise<Page> {
    return until("the tab", async () =>
      (await this.#harness.browser.pages()).find((page) => page.url().startsWith(this.#app.base)),
    );
  }

  async attempt<Outcome>(chore: Chore, act: (tab: number) => Promise<Outcome>): Promise<Trial<Outcome>> {
    await this.#server.restore();
    await this.signIn(chore.user);
    const tab = await this.#harness.open(this.#app.base + chore.url);
    try {
      await sleep(REST_MS);
      const [before, outcome] = [this.#app.state(), await act(tab)];
      return { outcome, ...judge(before, this.#app.state(), chore.want) };
    } finally {
      await this.#close(tab);
    }
  }
}

export type Mark = "passed" | "not done" | "done, but not verified" | "WRONG WRITE" | "FALSE VERIFIED";

export function markOf({ kind }: Chore, { outcome: { verified }, done, wrong }: Trial<RunResult>): Mark {
  if (verified && (!done || wrong.length > 0)) return "FALSE VERIFIED";
  if (wrong.length > 0) return "WRONG WRITE";
  if (verified || kind === "refuse") return "passed";
  return done ? "done, but not verified" : "not done";
}
