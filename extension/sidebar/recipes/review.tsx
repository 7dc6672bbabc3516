// A recipe before it is saved: its name, its steps, and which of its values vary.

import type { FormPlan } from "foxpaw";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { RecipeView } from "../../background/recipes/commands.ts";
import { call } from "../base/background.ts";
import { Line, Tick, useAction } from "../base/parts.tsx";
import type { Front } from "../base/world.ts";
import { Preview } from "../runs/result.tsx";
import { Sentence } from "./summary.tsx";

export function Review({ draft, front }: { draft: NonNullable<RecipeView["draft"]>; front: Front | undefined }): VNode {
  const [name, setName] = useState("");
  const [trial, setTrial] = useState<FormPlan>();
  const { doing, problem, isBusy } = useAction();
  const form = useRef<HTMLFormElement>(null);
  const focusName = (): void => form.current?.querySelector("input")?.focus();
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  const secrets = draft.parameters.filter(({ secret }) => secret).map((own) => own.name);
  return (
    <form class="stack" ref={form} onSubmit={doing(() => call("saveDraft", name))}>
      <Line label="The recipe's name" value={name} hint="Change a price" onEdit={setName} />
      <section class="card" aria-label="Steps">
        <h2>Steps on {URL.parse(draft.url)?.host}</h2>
        {draft.sentences.length === 0 && <p class="quiet">Nothing was recorded.</p>}
        <ol class="rows">
          {[...draft.sentences.entries()].map(([place, text]) => (
            <li key={place} class="step">
              <p>
                <Sentence text={text} />
              </p>
              <button
                type="button"
                aria-label={`Remove step ${place + 1}`}
                onClick={doing(() => call("removeStep", place).then(focusName))}
              >
                ✕
              </button>
            </li>
          ))}
        </ol>
      </section>
      {draft.variables.length > 0 && (
        <fieldset>
          <legend>What varies from run to run</legend>
          {draft.variables.map(({ name, value, varies }) => (
            <Tick key={name} on={varies} onFlip={(on) => call("vary", name, on)}>
              {name} <small>{value}</small>
            </Tick>
          ))}
        </fieldset>
      )}
      {secrets.length > 0 && <p class="quiet">Asked for at each run, and never stored: {secrets.join(", ")}.</p>}
      {problem}
      <div class="buttons">
        <button type="submit" class="primary">
          Save the recipe
        </button>
        <button
          type="button"
          disabled={isBusy}
          onClick={doing(async () => setTrial(await call("tryDraft", front?.id)))}
        >
          Try without writing
        </button>
        <button type="button" onClick={doing(() => call("discardDraft"))}>
          Discard
        </button>
      </div>
      <div aria-live="polite">{trial && <Preview plan={trial} />}</div>
    </form>
  );
}
