// A job's last run: what came of it, and the rows that need a person.

import type { VNode } from "preact";
import type { JobReport } from "../../background/base/core.ts";
import { call } from "../base/background.ts";
import { counted, useAction } from "../base/parts.tsx";

const ROWS_SHOWN = 100;

export function Report({
  name,
  report: { verified, summary, rows, data },
}: {
  name: string;
  report: JobReport;
}): VNode {
  const { doing, problem } = useAction();
  const { done = [], others = [] } = Object.groupBy(rows.entries(), ([, { fate }]) =>
    fate === "done" ? fate : "others",
  );
  return (
    <>
      <h2 class={verified ? "note good" : "note warn"}>
        {verified ? "Verified" : "Not verified"}
        <span class="plain">. {summary}</span>
      </h2>
      <ul class="rows">
        {others.slice(0, ROWS_SHOWN).map(([at, { key, note, answers }]) => (
          <li key={at}>
            <p>
              <strong>{key || "A row"}</strong>: {note}.
            </p>
            {answers.length > 0 && (
              <div class="buttons small">
                {answers.map(([words], answer) => (
                  <button
                    key={words}
                    type="button"
                    aria-label={`${key}: ${words}`}
                    onClick={doing(() => call("answerRow", name, at, answer))}
                  >
                    {words}
                  </button>
                ))}
              </div>
            )}
          </li>
        ))}
      </ul>
      {others.length > ROWS_SHOWN && (
        <p class="quiet">The history has {counted(others.length - ROWS_SHOWN, "more row")}.</p>
      )}
      {done.length > 0 && (
        <details>
          <summary>{counted(done.length, "row")} done</summary>
          <p class="quiet">{done.map(([, { key }]) => key).join(", ")}</p>
        </details>
      )}
      {[...data.entries()].map(([place, table]) => (
        <details key={place}>
          <summary>{counted(table.rows.length, "row")} read</summary>
          <ol>
            {[...table.rows.slice(0, ROWS_SHOWN).entries()].map(([at, row]) => (
              <li key={at}>{row.filter(Boolean).join(" · ")}</li>
            ))}
          </ol>
        </details>
      ))}
      {problem}
    </>
  );
}
