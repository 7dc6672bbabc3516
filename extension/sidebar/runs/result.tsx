// What a run would do, and what came of one.

import type { FormPlan, RunResult } from "foxpaw";
import type { VNode } from "preact";
import { Values } from "../base/parts.tsx";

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

export function Result({ result }: { result: RunResult }): VNode {
  const { verified, status, checks, message, blockedReason, problem, delivery, advice, plan } = result;
  const reason = message ?? blockedReason ?? problem ?? (status === "stopped" ? "you stopped it" : undefined);
  return (
    <>
      <h2 class={verified ? "note good" : "note bad"}>
        {verified ? "Verified" : `Not verified${reason ? `: ${reason}` : ""}`}
      </h2>
      {delivery === "unknown" && (
        <p class="note warn">The form may have gone through. Check on the site before you run it again.</p>
      )}
      <ul class="rows">
        {[...checks.entries()].map(([place, { ok, part, evidence }]) => (
          <li key={place} class="check">
            <span role="img" class={ok ? "pass" : "fail"} aria-label={ok ? "Proven" : "Not proven"}>
              {ok ? "✓" : "✗"}
            </span>
            <div>
              {part}
              <p class="quiet">{evidence}</p>
            </div>
          </li>
        ))}
      </ul>
      {advice && <p class="note">{advice}</p>}
      <Understood sentences={plan ?? []} />
    </>
  );
}
