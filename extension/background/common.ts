// The commands that both extensions have.

import type { BoundsOf } from "./base/bounds.ts";
import { answer, questions } from "./base/questions.ts";
import { recipeCommands } from "./recipes/commands.ts";
import { runCommands } from "./runs/commands.ts";
import { sheetCommands } from "./sheets/commands.ts";

export const commonCommands = (boundsOf: BoundsOf) => ({
  questions,
  answer,
  ...runCommands(boundsOf),
  ...sheetCommands(boundsOf),
  ...recipeCommands(boundsOf),
});
