// Runs a recipe: a saved plan with parameters.

import { core, json } from "./core.ts";
import type { Step } from "./plan-data.ts";
import { runTask } from "./run.ts";
import type { RunOptions, RunResult } from "./run-data.ts";

/** A recipe's file, as its text or parsed. */
export type RecipeInput = string | object;

export type RecipeValues = Readonly<Record<string, string | number | boolean>>;

/** A recipe with its values. `secrets` is for a run's options. */
export interface BoundRecipe {
  url: string;
  steps: Step[];
  secrets: Record<string, string>;
}

/** Gives a recipe's parameters their values. It throws, with the cause, for a bad recipe or a missing value. */
export function bindRecipe(recipe: RecipeInput, values: RecipeValues = {}): BoundRecipe {
  const given = json(Object.entries(values).map(([name, value]) => [name, String(value)]));
  const { url, steps, secrets } = JSON.parse(
    core().bind_recipe(typeof recipe === "string" ? recipe : json(recipe), given),
  );
  return { url, steps: JSON.parse(steps), secrets: Object.fromEntries(secrets) };
}

/** Runs a recipe from its first page, in a tab that is on its site. It rejects only where `bindRecipe` throws. */
export async function runRecipe(
  tabId: number,
  recipe: RecipeInput,
  values?: RecipeValues,
  options: RunOptions = {},
): Promise<RunResult> {
  const { url, steps, secrets } = bindRecipe(recipe, values);
  return runTask(tabId, [{ go: url }, ...steps], { ...options, secrets });
}
