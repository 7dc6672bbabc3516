// The commands that both extensions have.

import { answer, questions } from "./base/questions.ts";
import { modelCommands } from "./model/settings.ts";
import { recipeCommands } from "./recipes/commands.ts";
import type { Means } from "./recipes/running.ts";
import { runCommands } from "./runs/commands.ts";
import { sheetCommands } from "./sheets/commands.ts";

export const commonCommands = (means: Means) => ({
  questions,
  answer,
  ...modelCommands,
  ...runCommands(means.boundsOf),
  ...sheetCommands(means.boundsOf),
  ...recipeCommands(means),
});
