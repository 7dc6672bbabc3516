// What a run would do, and what came of one.

import type { Answer, FormPlan, RunResult } from "foxpaw";
import type { VNode } from "preact";
import type { Stop } from "../../background/base/core.ts";
import { counted, Values } from "../base/parts.tsx";
import { Checks } from "../base/proof.tsx";
import { Ways, type WaysOn } from "./stop.tsx";

function Understood({ sentences }: { sentences: string[] }): VNode {
  return (
    <details>
      <summary>Understood as</summary>
      <ol>
        {[...sentences.entries()].map(([place, sentence]) => (
          <li key={place}>{sentence}</li>
        ))}
      </ol>
    </details>
  );
}

function nextOf({ sends, button, record, opens, blocked }: FormPlan): string {
  if (sends) return `Then “${button ?? "Enter"}” is pressed${record ? ` for “${record}”` : ""}, once you approve.`;
  if (opens) return `“${opens}” is opened first. What lies behind it cannot be previewed from here.`;
  return `Nothing would be sent${blocked ? `: ${blocked}` : ""}.`;
}

export function Preview({ plan }: { plan: FormPlan }): VNode {
  const { fields, unmatched, advice } = plan;
  return (
    <section class="card" aria-label="Preview">
      <h2>What would go where</h2>
      <Values fields={fields} numbered />
      {unmatched.map((part) => (
        <p key={part} class="note warn">
          Nothing on this page fits “{part}”.
        </p>
      ))}
      <p class="quiet">{nextOf(plan)}</p>
      {advice && <p class="note">{advice}</p>}
      <Understood sentences={plan.plan ?? []} />
    </section>
  );
}

function Answered({ answer: { text, table } }: { answer: Answer }): VNode {
  return (
    <>
      <p class="strong">{text}</p>
      {table && (
        <details>
          <summary>From {counted(table.rows.length, "row")}</summary>
          <ol>
            {[...table.rows.entries()].map(([place, row]) => (
              <li key={place}>{row.filter(Boolean).join(" · ")}</li>
            ))}
          </ol>
        </details>
      )}
    </>
  );
}

interface ResultProps extends WaysOn {
  result: RunResult;
  stop: Stop | undefined;
}

export function Result({ result, stop, ...ways }: ResultProps): VNode {
  const { checks, delivery, advice, plan, answer, model } = result;
  return (
    <>
      <h2 class={stop ? "note warn" : "note good"}>
        {stop ? "Not verified" : "Verified"}
        {stop && <span class="plain">: {stop.sentence.replace(/\.?$/, ".")}</span>}
      </h2>
      {answer && <Answered answer={answer} />}
      {delivery === "unknown" && (
        <p class="note warn">The form may have gone through. Check on the site before you run it again.</p>
      )}
      {stop && <Ways stop={stop} {...ways} />}
      {advice && !stop?.canShow && <p class="quiet">{advice}</p>}
      {stop ? (
        <details>
          <summary>What it did, and where it looked</summary>
          {advice && stop.canShow && <p class="quiet">{advice}</p>}
          {stop.detail && <p class="quiet">{stop.detail}</p>}
          <Checks checks={checks} />
        </details>
      ) : (
        <Checks checks={checks} />
      )}
      <Understood sentences={plan ?? []} />
      {model && (
        <p class="quiet">
          The model used {counted(model.calls, "call")} and {counted(model.promptTokens + model.replyTokens, "token")}.
        </p>
      )}
    </>
  );
}
