// What the `foxpaw` commands do. They are bound like any agent, except that `loans` and `revoke` see every loan:
// they are the user's own, `foxpaw mcp` does not offer them, and neither opens anything.

import { type PlanInput, preview, type RunResult, settle, snapshot } from "foxpaw";
import type { Errand, Keep } from "../../generated/data.ts";
import { json, RecipeDraft, repairRecipe } from "../base/core.ts";
import { wipeAutofill } from "../loans/autofill.ts";
import { lender, loanViews } from "../loans/lender.ts";
import { recipeFile } from "../recipes/store.ts";
import { JOB_COMMANDS } from "./jobs.ts";
import type { Handlers, ShellMethod } from "./messages.ts";
import { previewSheet, sheet } from "./shell-sheet.ts";
import { patiently, prepare } from "./shell-start.ts";
import { loanSummary } from "./tools.ts";

function fileOf({ url, steps }: Errand, { name, recipe, values }: Keep, result: RunResult): string | undefined {
  if (recipe) return result.model ? repairRecipe(recipe, json(values), json(result.ran)) : recipe;
  const draft = RecipeDraft.ofRun(url, steps ? json(steps) : undefined, json(result));
  try {
    return draft.file(name);
  } catch {
    return undefined;
  } finally {
    draft.free();
  }
}

export const SHELL: Handlers<ShellMethod> = {
  loans: async () => ({ loans: (await loanViews()).map((loan) => ({ ...loanSummary(loan), holder: loan.holder })) }),

  async revoke(_, { which }) {
    const loans = (await lender.listLoans()).filter(
      ({ id, site }) => which === undefined || which === id || which === site,
    );
    await Promise.all(loans.map((loan) => lender.revoke(loan)));
    return { loans: loans.map(loanSummary) };
  },

  async run(call, request) {
    const { goal: _goal, steps: _steps, export: _export, model: _model, keep, ...start } = request;
    const { failed, ...place } = await prepare(call, start);
    if (failed) return { ...failed, stage: "sign-in" };
    const { url, keep: _keep, ...rest } = request;
    // A new loan's tab shows the page already, and an address may be good for one visit only.
    const result = await patiently(call, { ...rest, ...place, ...(!(request.scope && !request.signIn) && { url }) });
    return keep && result.verified ? { ...result, recipe: fileOf(request, keep, result) } : result;
  },

  async preview(call, { goal = "", steps, model: _, ...start }) {
    const { failed, tab } = await prepare(call, start);
    if (failed) return { ...failed, stage: "sign-in" };
    const given = tab === undefined ? undefined : await call.agent.seat(tab);
    const seat = given && !start.signIn ? given : await call.agent.open(start.url, call.signal, given);
    await settle(seat.tab);
    await wipeAutofill(seat.tab);
    const { locale, allowHosts, secrets } = start;
    return call.agent.mask.apply(
      await preview(await snapshot(seat.tab), (steps as PlanInput | undefined) ?? goal, {
        locale,
        allowHosts,
        secrets,
      }),
    );
  },

  ...JOB_COMMANDS,
  sheet,
  preview_sheet: previewSheet,
  recipe: async (_, { name }) => ({ file: await recipeFile(name) }),
};
