// The commands that both extensions have.

import { answer, questions } from "./questions.ts";
import { runCommands } from "./run-commands.ts";
import type { LoanOf } from "./runs.ts";
import { sheetCommands } from "./sheet-commands.ts";

export const commonCommands = (loanOf: LoanOf) => ({
  questions,
  answer,
  ...runCommands(loanOf),
  ...sheetCommands(loanOf),
});
