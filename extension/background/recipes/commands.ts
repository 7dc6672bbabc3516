// The sidebar's Recipes view.

import { describeRecipe } from "../base/core.ts";
import { type DraftView, draftCommands, draftView } from "./drafting.ts";
import { type Means, type RecipeRun, recipeRun, runningCommands } from "./running.ts";
import { dropRecipe, keepRecipe, type Listed, recipeFile, recipes } from "./store.ts";

export interface RecipeView {
  recipes: Listed[];
  draft: DraftView | undefined;
  run: RecipeRun | undefined;
}

export const recipeCommands = (means: Means) => ({
  ...draftCommands,
  ...runningCommands(means),
  recipeFile,
  dropRecipe,
  describeRecipe,
  importRecipe: (file: string): Promise<void> => keepRecipe(file),
  recipeView: async (): Promise<RecipeView> => ({
    recipes: await recipes(),
    draft: draftView(),
    run: await recipeRun.get(),
  }),
});
