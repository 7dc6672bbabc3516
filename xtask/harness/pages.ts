// One Firefox and one server, for running goals on pages that a test or a benchmark supplies.

import type { GoalInput, PlanInput, RunOptions, RunResult } from "foxpaw";
import { type Handler, html, type Site, serve, type Visit } from "../sites/server.ts";
import { type Harness, type HarnessOptions, startHarness } from "./extension.ts";

/** A page's body, or a handler, by path. `/` is the first page, and `/done` thanks the visitor unless it is given. */
export type Routes = Record<string, string | Handler>;

export interface Pages extends Harness {
  site: Site;
  origin: string;
  tab: number;
  /** Serves `routes`, and loads `/` in the tab. */
  show(routes: Routes | string): Promise<void>;
  run(goal: GoalInput | PlanInput, options?: RunOptions): Promise<RunResult>;
  /** The form posts that the server has received since `show`. */
  posts(): Record<string, string>[];
}

const fieldsOf = ({ body }: Visit): Record<string, string> => {
  const form = new URLSearchParams(body);
  return body.startsWith("{")
    ? JSON.parse(body)
    : Object.fromEntries([...form.keys()].map((key) => [key, form.getAll(key).join("|")]));
};

export async function startPages(options: HarnessOptions = {}): Promise<Pages> {
  let routes: Routes = {};
  const site = await serve((visit, response) => {
    const route = routes[visit.path] ?? (visit.path === "/done" ? "<h1>Thank you</h1>" : undefined);
    if (route === undefined) response.statusCode = 404;
    return typeof route === "function"
      ? route(visit, response)
      : route?.startsWith("<!doctype")
        ? route
        : html("Page", route ?? "");
  });
  const [harness, origin] = [await startHarness(options), `http://app.test:${site.port}`];
  const tab = await harness.open(`${origin}/done`);
  let loads = 0;
  return {
    ...harness,
    site,
    origin,
    tab,
    async show(given) {
      routes = typeof given === "string" ? { "/": given } : given;
      await harness.call(
        async ({ browser, pause }, tab, url) => {
          await browser.tabs.update(tab, { url, loadReplace: true });
          for (
            let now = await browser.tabs.get(tab);
            now.status !== "complete" || now.url !== url;
            now = await browser.tabs.get(tab)
          ) {
            await pause(5);
          }
        },
        tab,
        `${origin}/?${++loads}`,
      );
      site.visits.length = 0;
    },
    run: (goal, more = {}) =>
      harness.call(({ foxpaw }, tab, goal, more) => foxpaw.runTask(tab, goal, more), tab, goal, more),
    posts: () => site.visits.filter(({ method }) => method === "POST").map(fieldsOf),
    async close() {
      await harness.close();
      site.close();
    },
  };
}
