// An agent's use of recipes. It may list and run the user's, and keeps one of its own only with the user's approval.

import { bindRecipe } from "foxpaw";
import { describeRecipe, json, RecipeDraft, route } from "../base/core.ts";
import { ask } from "../base/questions.ts";
import { settings } from "../base/settings.ts";
import { keepRecipe, recipeFile, recipes, understood } from "../recipes/store.ts";
import { requestLoan } from "./borrowing.ts";
import { jobFor, textsOf } from "./jobs.ts";
import type { Handlers } from "./messages.ts";
import { SentCall } from "./sent-calls.ts";
import { heldBack, runTask, taskOf } from "./tasks.ts";

export const RECIPE_TOOLS: Handlers<"list_recipes" | "run_recipe" | "save_recipe"> = {
  /** An example or a step may hold the user's own data, so neither is told before a loan. */
  list_recipes: async () => ({
    recipes: (await recipes()).flatMap((own) =>
      "fault" in own
        ? []
        : [
            {
              name: own.name,
              site: new URL(own.url).host,
              scope: own.scope,
              parameters: own.parameters.map(({ name }) => name),
            },
          ],
    ),
  }),

  async run_recipe(call, { recipe, values = {}, saves, timeout, again }) {
    const [{ agent }, file] = [call, await recipeFile(recipe)];
    if (describeRecipe(file).job) return jobFor(call, { file, values, saves, timeout });
    const [{ url, steps, secrets }, { scope }] = [
      bindRecipe(file, understood(file, textsOf(values))),
      describeRecipe(file),
    ];
    const objection = again ? undefined : await new SentCall(call, url, taskOf({ steps })).objection();
    if (objection) return heldBack(objection);
    const way = route(url, json((await agent.loans()).map((loan) => [loan.cookieStoreId, loan])), true, Date.now());
    const loan =
      way.kind === "loan"
        ? undefined
        : await requestLoan(call, { site: url, scope, reason: `To run the recipe “${recipe}”` });
    const result = await runTask(
      call,
      { ...(loan ? { tab: loan.tabId } : { url }), steps, secrets, saves, timeout, again, title: recipe },
      url,
    );
    if (!loan || result.needs) return result;
    await agent.end(loan.cookieStoreId ?? "");
    return { ...result, tab: undefined };
  },

  async save_recipe({ agent, signal, report }, { tab, name, parameters }) {
    if (settings.throwaway) throw new Error("this is a throwaway Firefox, which keeps nothing");
    const { proven } = agent.memory((await agent.seat(tab)).tab);
    if (!proven) throw new Error("the last run_task in that tab was not verified, so there is nothing to save");
    const draft = RecipeDraft.ofRun(
      proven.url,
      proven.steps ? json(proven.steps) : undefined,
      json(await agent.mask.apply(proven.result)),
    );
    try {
      for (const own of draft.variables()) draft.vary(own.name, parameters?.includes(own.value) ?? own.varies);
      const file = draft.file(name);
      const recipe = describeRecipe(file);
      report("Waiting for the user to approve the recipe", { waits: true });
      if (!(await ask({ kind: "recipe", url: recipe.url, recipe, by: agent.name }, signal)))
        throw new Error("the user did not approve the recipe");
      await keepRecipe(file);
      return {
        name: recipe.name,
        site: new URL(recipe.url).host,
        scope: recipe.scope,
        parameters: recipe.parameters.map((own) => own.name),
      };
    } finally {
      draft.free();
    }
  },
};
