// One saved recipe: the form for its parameters, and its last run.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Summary } from "../../background/base/core.ts";
import type { RecipeRun } from "../../background/recipes/commands.ts";
import { call } from "../base/background.ts";
import { Line, saveFile, useAction } from "../base/parts.tsx";
import type { Front } from "../base/world.ts";
import { Result } from "../runs/result.tsx";
import { Sentences } from "./summary.tsx";

function LastRun({ run: { result, lost, isPointing, note } }: { run: RecipeRun }): VNode {
  const { doing, problem } = useAction();
  return (
    <div class="stack" aria-live="polite">
      {note && <p class="note good">{note}</p>}
      {lost && (
        <p class="note warn">
          {isPointing
            ? `On the page, click what was called “${lost.name}”. It will not be pressed.`
            : `The page has no “${lost.name}” now.`}
        </p>
      )}
      {(lost || !result) && (
        <div class="buttons">
          <button type="button" onClick={doing(() => call(result && !isPointing ? "point" : "stopRecipe"))}>
            {result && !isPointing ? "Point at the new one" : "Stop"}
          </button>
        </div>
      )}
      {result ? <Result result={result} /> : <p>Running…</p>}
      {problem}
    </div>
  );
}

/** Deleting takes a second click. */
export function Keeping({ name }: { name: string }): VNode {
  const [isSure, setSure] = useState(false);
  const { doing, problem } = useAction();
  const save = async (): Promise<void> => saveFile(`${name}.json`, await call("recipeFile", name), "application/json");
  return (
    <>
      <div class="buttons small">
        <button type="button" aria-label={`Export ${name}`} onClick={doing(save)}>
          Export
        </button>
        <button
          type="button"
          aria-label={isSure ? `Delete it for good: ${name}` : `Delete ${name}`}
          onBlur={() => setSure(false)}
          onClick={doing(() => (isSure ? call("dropRecipe", name) : setSure(true)))}
        >
          {isSure ? "Delete it for good" : "Delete"}
        </button>
      </div>
      {problem}
    </>
  );
}

export function RecipeCard({
  recipe,
  run,
  front,
}: {
  recipe: Summary;
  run: RecipeRun | undefined;
  front: Front | undefined;
}): VNode {
  const { name, url, parameters, sentences } = recipe;
  const [values, setValues] = useState(new Map<string, string>());
  const { doing, problem, isBusy } = useAction();
  const given = Object.fromEntries(parameters.map((own) => [own.name, values.get(own.name) ?? ""]));
  const start = doing(() => {
    // An empty value would wipe its field, and the example in its place looks like a value.
    const missing = parameters.find((own) => !values.has(own.name));
    if (missing) throw new Error(`Give a value for ${missing.name}.`);
    return call("runRecipe", name, given, front?.id);
  });
  return (
    <form class="card" aria-label={name} onSubmit={start}>
      <h2>{name}</h2>
      <p class="quiet">On {new URL(url).host}</p>
      {parameters.map((own) => (
        <Line
          key={own.name}
          label={own.name}
          value={given[own.name] ?? ""}
          hint={own.example ?? ""}
          isSecret={own.secret}
          onEdit={(text) => setValues(new Map(values).set(own.name, text))}
        />
      ))}
      <div class="buttons">
        <button type="submit" class="primary" aria-label={`Run ${name}`} disabled={isBusy}>
          Run
        </button>
      </div>
      {problem}
      {run && <LastRun run={run} />}
      <details>
        <summary>Steps and file</summary>
        <Sentences all={sentences} />
        <Keeping name={name} />
      </details>
    </form>
  );
}
