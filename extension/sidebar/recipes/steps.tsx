// The steps of a recipe under review, each of which can be changed, moved or recorded again.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DraftView } from "../../background/recipes/drafting.ts";
import { call } from "../base/background.ts";
import { Choice, Line, pageOf, useAction } from "../base/parts.tsx";
import { Sentence } from "../base/sentences.tsx";
import type { Front } from "../base/world.ts";

const KINDS = [
  ["set", "Set a field"],
  ["press", "Press a button"],
  ["open", "Open a link, a tab or a record"],
  ["create", "Start a new record"],
  ["submit", "Send the form"],
  ["download", "Download a file"],
  ["expect", "Expect a text"],
] as const;

interface EditorProps {
  draft: DraftView;
  at: number;
  front: Front | undefined;
  /** Gives the place of the step to edit next, if any. */
  onMove(to: number | undefined): void;
}

function Editor({ draft, at, front, onMove }: EditorProps): VNode {
  const [edits, setEdits] = useState(new Map<number, string>());
  const { doing, problem } = useAction();
  const texts = (draft.texts[at] ?? []).map((own, place) => ({ ...own, text: edits.get(place) ?? own.text }));
  const apply = doing(() =>
    call(
      "editStep",
      at,
      texts.map(({ text }) => text),
    ).then(() => onMove(undefined)),
  );
  const button = (words: string, work: () => Promise<unknown>, to?: number): VNode => (
    <button type="button" onClick={doing(() => work().then(() => onMove(to)))}>
      {words}
    </button>
  );
  return (
    <fieldset
      class="editor"
      aria-label={`Step ${at + 1}`}
      onKeyDown={(event) => event.key === "Enter" && event.target instanceof HTMLInputElement && apply(event)}
    >
      {[...texts.entries()].map(([place, { label, text }]) => (
        <Line key={place} label={label} value={text} onEdit={(own) => setEdits(new Map(edits).set(place, own))} />
      ))}
      <div class="buttons small">
        <button type="button" class="primary" onClick={apply}>
          Apply
        </button>
        {at > 0 && button("Move up", () => call("swapSteps", at - 1), at - 1)}
        {at + 1 < draft.sentences.length && button("Move down", () => call("swapSteps", at), at + 1)}
        {button("Remove", () => call("removeStep", at))}
        {button("Record from here", async () => call("recordFrom", at, pageOf(front).id))}
      </div>
      <p class="quiet">Write {"{{name}}"} for a parameter. To record, go to this step's page first.</p>
      {problem}
    </fieldset>
  );
}

export function Steps({ draft, front }: { draft: DraftView; front: Front | undefined }): VNode {
  const [edited, setEdited] = useState<number>();
  const [kind, setKind] = useState<string>("set");
  const { doing, problem } = useAction();
  const count = draft.sentences.length;
  function move(to: number | undefined): void {
    setEdited(to);
    (
      document.getElementById(`step-${to ?? Math.min(edited ?? 0, count - 2)}`) ?? document.getElementById("step-0")
    )?.focus();
  }
  return (
    <section class="card" aria-label="Steps">
      <h2>Steps on {URL.parse(draft.url)?.host}</h2>
      {count === 0 && <p class="quiet">Nothing was recorded.</p>}
      <ol class="rows">
        {[...draft.sentences.entries()].map(([at, text]) => (
          <li key={at} class="step small">
            <p>
              <Sentence text={text || "A new step"} />
            </p>
            <button
              type="button"
              id={`step-${at}`}
              aria-label={`Edit step ${at + 1}`}
              aria-expanded={edited === at}
              onClick={() => setEdited(edited === at ? undefined : at)}
            >
              Edit
            </button>
            {draft.doubts.includes(at) && (
              <p class="note warn">
                This does not tell the control that you used from the others. Edit it, or record it again.
              </p>
            )}
            {edited === at && <Editor key={text} draft={draft} at={at} front={front} onMove={move} />}
          </li>
        ))}
      </ol>
      <details>
        <summary>Add a step</summary>
        <Choice label="Kind of step" value={kind} options={KINDS} onPick={setKind} />
        <div class="buttons small">
          <button type="button" onClick={doing(() => call("addStep", kind).then(() => setEdited(count)))}>
            Add it
          </button>
        </div>
      </details>
      {problem}
    </section>
  );
}
