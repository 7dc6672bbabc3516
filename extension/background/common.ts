// The commands that both extensions have.

import type { BoundsOf } from "./bounds.ts";
import { answer, questions } from "./questions.ts";
import { recipeCommands } from "./recipes/commands.ts";
import { runCommands } from "./run-commands.ts";
import { sheetCommands } from "./sheet-commands.ts";

export const commonCommands = (boundsOf: BoundsOf) => ({
  questions,
  answer,
  ...runCommands(boundsOf),
  ...sheetCommands(boundsOf),
  ...recipeCommands(boundsOf),
});
