// A recipe before it is saved: its name, its steps, and which of its values vary.

import type { FormPlan } from "foxpaw";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Variable } from "../../background/base/core.ts";
import type { DraftView } from "../../background/recipes/drafting.ts";
import { call } from "../base/background.ts";
import { Line, Tick, useAction } from "../base/parts.tsx";
import { wordsOf } from "../base/sentences.tsx";
import type { Front } from "../base/world.ts";
import { Preview } from "../runs/result.tsx";
import { Steps } from "./steps.tsx";

function Varying({ variable: { name, value, varies } }: { variable: Variable }): VNode {
  const [words, setWords] = useState<string>();
  const { doing, problem } = useAction();
  const rename = doing(() => call("renameParameter", name, words ?? "").then(() => setWords(undefined)));
  return (
    <fieldset
      aria-label={wordsOf(name)}
      onKeyDown={(event) => event.key === "Enter" && words !== undefined && rename(event)}
    >
      <div class="spread small">
        <Tick on={varies} onFlip={(on) => doing(() => call("vary", name, on))()}>
          {wordsOf(name).toLowerCase() === value.toLowerCase() ? "The link" : wordsOf(name)} <small>{value}</small>
        </Tick>
        {varies && (
          <button
            type="button"
            aria-label={`Rename ${wordsOf(name)}`}
            onClick={words === undefined ? () => setWords(wordsOf(name)) : rename}
          >
            Rename
          </button>
        )}
      </div>
      {words !== undefined && <Line label="Its new name" value={words} onEdit={setWords} />}
      {problem}
    </fieldset>
  );
}

export function Review({ draft, front }: { draft: DraftView; front: Front | undefined }): VNode {
  const [name, setName] = useState(draft.replaces ?? "");
  const [trial, setTrial] = useState<FormPlan>();
  const { doing, problem, isBusy } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.querySelector("input")?.focus(), []);
  const secrets = draft.parameters.filter(({ secret }) => secret).map((own) => wordsOf(own.name));
  return (
    <form class="stack" ref={form} onSubmit={doing(() => call("saveDraft", name))}>
      <Line label="The recipe's name" value={name} hint="Change a price" onEdit={setName} />
      <Steps draft={draft} front={front} />
      {draft.variables.length > 0 && (
        <fieldset>
          <legend>What varies from run to run</legend>
          {draft.variables.map((own) => (
            <Varying key={own.name} variable={own} />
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
