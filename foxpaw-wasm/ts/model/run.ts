// `runWithModel`: a run in which the caller's model may take over.

import type { ModelReply, Prompt } from "../../generated/data.ts";
import { json } from "../core.ts";
import type { PlanInput } from "../plan-data.ts";
import type { GoalInput, RunOptions, RunResult } from "../run-data.ts";
import { run } from "../running.ts";
import { modelCore } from "./core.ts";

export type { ModelReply, Prompt };

/** Answers one prompt, with the reply's text or with more. A rejection ends the run, with its message. */
export type Model = (prompt: Prompt, signal?: AbortSignal) => Promise<string | ModelReply> | string | ModelReply;

/** What a model may do in a run. */
export interface ModelOptions {
  model: Model;
  /** By default 8. */
  maxCalls?: number | undefined;
  /** Of prompts and replies together. By default 60,000. */
  maxTokens?: number | undefined;
  /** Told what is asked for, before the model has seen a page. `false` stops the run. */
  onIntent?: ((sentences: string[]) => unknown) | undefined;
  /** Asked about what goes beyond that. Only `true` allows it; without this function, it is refused. */
  allow?: ((misfit: string) => boolean | Promise<boolean>) | undefined;
  /** For a recipe's steps: the values of its parameters. */
  given?: readonly string[] | undefined;
}

/** `runTask`, but where the rules give up before they have written, the model plans. It never rejects. */
export function runWithModel(
  tabId: number,
  goal: GoalInput | PlanInput,
  { model, maxCalls, maxTokens, onIntent, allow, given, ...options }: RunOptions & ModelOptions,
): Promise<RunResult> {
  const terms = json({ maxCalls, maxTokens, given, asks: Boolean(allow) });
  return run(tabId, goal, options, {
    begin: (setup, resume, abilities) => modelCore().run_with_model(setup, resume, abilities, terms),
    async answer(effect) {
      if (effect.kind === "intent") return { approved: (await onIntent?.(effect.of)) !== false };
      if (effect.kind === "misfit") return { approved: (await allow?.(effect.of)) === true };
      const reply = await model(effect.of, options.signal);
      return { model: typeof reply === "string" ? { text: reply } : reply };
    },
  });
}
