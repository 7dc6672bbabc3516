// The two built-in choosers, and how the core's questions reach any other.

import { core, isoDay, json } from "./core.ts";
import type { Control } from "./page-data.ts";
import type { Choice, Chooser, MindLike, Requirement } from "./run-data.ts";

const chooseByRule: Chooser["choose"] = async (requirement, controls) =>
  JSON.parse(core().choose_by_rule(json(requirement), json(controls)));
const extractByRule: Chooser["extract"] = async (goal, labels) =>
  JSON.parse(core().extract_by_rule(goal, labels, isoDay()));

/** Matches by labels, names, types and sections. It needs no model and no network. */
export function ruleChooser(): Chooser {
  return { name: "rule", choose: chooseByRule, extract: extractByRule };
}

/** Our own rules see the whole form at once, inside the core. */
export const modeOf = (chooser: Chooser): "rules" | "caller" => (chooser.choose === chooseByRule ? "rules" : "caller");

/** Matches with a model. */
export function glinerChooser(mind: MindLike): Chooser {
  for (const method of ["extract", "classify"] as const) {
    if (typeof mind?.[method] !== "function") throw new TypeError(`glinerChooser needs a mind with ${method}()`);
  }
  const undescribed = (labels: string[]): Record<string, undefined> =>
    Object.fromEntries(labels.map((label) => [label, undefined]));
  return {
    name: "gliner",
    async choose(requirement, controls) {
      const labels = core().labels_for_model(json(controls));
      if (labels.length === 0) return null;
      const [scores = {}] = (await mind.classify([requirement.text], "referenced", undescribed(labels))).scores;
      const choices = labels.map(
        (label, index): Choice => ({ controlId: controls[index]?.id ?? "", score: scores[label] ?? 0 }),
      );
      return choices.reduce((best, choice) => (choice.score > best.score ? choice : best));
    },
    async extract(goal, labels) {
      const found = Object.entries((await mind.extract(goal, undescribed(labels))).entities);
      return Object.fromEntries(
        found.filter(([, spans]) => spans.length > 0).map(([label, spans]) => [label, spans.map(({ text }) => text)]),
      );
    },
  };
}

export async function spansIn(goal: string, chooser: Chooser): Promise<[label: string, span: string][]> {
  if (chooser.extract === extractByRule) return [];
  const found = await chooser.extract(goal, ["person", "location", "organization", "email", "phone", "number"]);
  return Object.entries(found ?? {}).flatMap(([label, spans]) => spans.map((span): [string, string] => [label, span]));
}

export async function ask(
  chooser: Chooser,
  question: { requirement: Requirement; controls: Control[] },
): Promise<{ choice: Choice | null }> {
  return { choice: (await chooser.choose(question.requirement, question.controls)) ?? null };
}
