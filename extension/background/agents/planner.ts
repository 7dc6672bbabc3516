// The model of a `foxpaw` command. The command calls it, so its key never comes here.

import type { ModelOptions } from "foxpaw/model";
import type { ModelTerms } from "../../generated/data.ts";
import { settings } from "../base/settings.ts";
import { allowing } from "../model/planner.ts";
import type { Call } from "./agent.ts";

export function plannerOf({ agent, signal, report, prompt }: Call, tabId: number, terms: ModelTerms): ModelOptions {
  return {
    ...terms,
    model: async (own) => prompt({ ...own, user: await agent.mask.apply(own.user) }),
    onIntent: (sentences) => sentences.map((sentence) => report(`Understood: ${sentence}`)),
    allow: settings.throwaway ? undefined : allowing({ tabId, signal, by: agent.name }),
  };
}
