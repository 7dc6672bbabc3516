// What a write changes, and what proves it.

import type { ChangedField, Check } from "foxpaw";
import type { VNode } from "preact";

export function Changes({ changes }: { changes: ChangedField[] }): VNode {
  return (
    <dl class="changes">
      {[...changes.entries()].map(([place, { label, was, value }]) => (
        <div key={place}>
          <dt>{label || "A field with no label"}</dt>
          {was && (
            <dd>
              <small>From</small> <del>{was}</del>
            </dd>
          )}
          <dd>
            {was && <small>To</small>} <strong>{value || <em>empty</em>}</strong>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Checks({ checks }: { checks: Check[] }): VNode {
  return (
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
  );
}
