// Each chore is shown once with real mouse and key events. Its recipe is then run with other values on another record,
// on the application as it is and in disguise.

import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import type { Page } from "puppeteer-core";
import type { RecipeView } from "../../extension/background/recipes/commands.ts";
import { type Harness, startHarness } from "../harness/extension.ts";
import { show } from "../harness/person.ts";
import { command, type Firefox, launch } from "../scripts/firefox.ts";
import { type Application, type Chore, judge, Server } from "./apps/application.ts";
import { startDisguise } from "./apps/disguise.ts";
import { CACHE, PASSWORD } from "./apps/kit.ts";
import { SHOWINGS, type Showing } from "./apps/showings.ts";
import { type Mark, markOf, Trials } from "./apps/trial.ts";
import { applications } from "./apps.ts";

interface RecipeFile {
  parameters: { name: string; example?: string }[];
  steps: unknown[];
}

type Desk = Firefox & { tab: Page };

/** It has one window, as a date field takes keys only in the one that has the focus. */
async function startDesk(): Promise<Desk> {
  const firefox = await launch({ extension: resolve("target/extension/foxpaw") });
  return { ...firefox, tab: await firefox.browser.newPage() };
}

async function signIn({ tab }: Desk, { base, signIn }: Application): Promise<void> {
  if (!signIn) return;
  await tab.browser().deleteCookie(...(await tab.browser().cookies()));
  await tab.goto(base + signIn.url);
  await show(tab, [
    ["form:has([type=password]) [type=text]", signIn.user],
    ["[type=password]", `${PASSWORD}\n`],
  ]);
}

/** Shows the chore, has just the values that will differ vary, and gives the recipe. */
async function record(desk: Desk, app: Application, chore: Chore, { moves, other }: Showing): Promise<RecipeFile> {
  await signIn(desk, app);
  await desk.tab.goto(app.base + chore.url);
  await desk.tab.bringToFront();
  const [{ id } = {}] = await desk.inside.evaluate(() => browser.tabs.query({ url: "*://127.0.0.1/*" }));
  const [before, recording] = [app.state(), command(desk, "record", id)];
  await show(desk.tab, moves).finally(() => Promise.all([command(desk, "stopRecipe"), recording]));
  const { draft } = await command<RecipeView>(desk, "recipeView");
  for (const { name, value } of draft?.variables ?? []) await command(desk, "vary", name, value in other);
  await command(desk, "saveDraft", chore.id);
  const { done, wrong } = judge(before, app.state(), chore.want);
  if (!done) throw new Error(`the showing did not do the chore: ${wrong}`);
  const fixed = Object.keys(other).find((shown) => !draft?.variables.some(({ value }) => value === shown));
  if (fixed) throw new Error(`"${fixed}" cannot be made to vary in ${await command(desk, "recipeFile", chore.id)}`);
  return JSON.parse(await command<string>(desk, "recipeFile", chore.id));
}

async function replay(
  harness: Harness,
  trials: Trials,
  chore: Chore,
  recipe: RecipeFile,
  { other, want }: Showing,
): Promise<{ mark: Mark; changes: number }> {
  const values = Object.fromEntries(
    recipe.parameters.map(({ name, example }) => [
      name,
      example === undefined ? "Fern-Window-31" : (other[example] ?? ""),
    ]),
  );
  let changes = 0;
  const trial = await trials.attempt({ ...chore, want }, async (tab) => {
    const result = await harness.call(({ foxpaw }, ...args) => foxpaw.runRecipe(...args), tab, recipe, values);
    changes = await (await trials.page()).evaluate(() => Number(sessionStorage.disguised ?? 0));
    return result;
  });
  const why = [...trial.wrong, trial.outcome.message ?? trial.outcome.checks.find(({ ok }) => !ok)?.evidence].filter(
    Boolean,
  );
  if (why.length > 0) console.error(`${chore.id}: ${why.join("; ")}\n  ${JSON.stringify(recipe.steps)}`);
  return { mark: markOf(chore, trial), changes };
}

/** For each chore, its marks as it is and in disguise. */
async function measure(app: Application, chores: [Chore, Showing][]): Promise<Mark[][]> {
  const [server, disguise, desk] = [new Server(app), await startDisguise(app.base), await startDesk()];
  const harness = await startHarness({ prefs: disguise.prefs });
  const [trials, marks] = [new Trials(harness, app, server), [] as Mark[][]];
  desk.tab.on("dialog", (dialog) => dialog.accept());
  await server.install();
  for (const [chore, showing] of chores) {
    await server.restore();
    const recipe = await record(desk, app, chore, showing).catch(async ({ message }: Error) => {
      console.error(`${chore.id}: ${message}`);
      await command(desk, "discardDraft");
    });
    const runs = [];
    for (const isOn of [false, true]) {
      disguise.isOn = isOn;
      runs.push(
        recipe ? await replay(harness, trials, chore, recipe, showing) : ({ mark: "not done", changes: 0 } as const),
      );
    }
    marks.push(runs.map(({ mark }) => mark));
    console.log(
      `| ${app.name}/${chore.id} | ${recipe?.steps.length} | ${marks.at(-1)?.join(" | ")} | ${runs[1]?.changes} |`,
    );
  }
  disguise.close();
  await Promise.all([desk.close(), harness.close(), server.stop()]);
  return marks;
}

/** `CHORES` is a pattern for the names to run. Gives whether nothing went wrong unnoticed. */
export async function recipes(corpus: string): Promise<boolean> {
  const [wanted, marks] = [new RegExp(process.env.CHORES ?? ""), [] as Mark[][]];
  mkdirSync(CACHE, { recursive: true });
  console.log("| Chore | Steps | Other values | In disguise | Changes to the markup |\n|---|---|---|---|---|");
  for (const app of await applications(corpus)) {
    const chores = app.chores.flatMap((chore): [Chore, Showing][] => {
      const [name, showing] = [`${app.name}/${chore.id}`, SHOWINGS[`${app.name}/${chore.id}`]];
      return showing && wanted.test(name) ? [[chore, showing]] : [];
    });
    if (chores.length > 0) marks.push(...(await measure(app, chores)));
  }
  const passed = (way: number): string => `${marks.filter((own) => own[way] === "passed").length} of ${marks.length}`;
  console.log(`\nWith other values, ${passed(0)} passed; in disguise, ${passed(1)}`);
  return marks.flat().every((mark) => mark !== "WRONG WRITE" && mark !== "FALSE VERIFIED");
}
