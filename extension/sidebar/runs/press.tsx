// What an approval of a press shows: the rows that it acts on, the plan's other writes, and its form's values.

import type { PlannedWrite, Selection } from "foxpaw";
import type { VNode } from "preact";
import type { Press } from "../../background/base/core.ts";
import { counted, Values } from "../base/parts.tsx";
import { Changes } from "../base/proof.tsx";

function Rows({ selection: { count, orMore, names } }: { selection: Selection }): VNode {
  const unseen = count - names.length;
  return (
    <>
      {unseen > 0 && <p class="note warn">{unseen.toLocaleString()} of them are not on this page.</p>}
      {orMore && <p class="note warn">The list goes on, and the selection may too.</p>}
      <p class="quiet">{names.join(", ")}</p>
    </>
  );
}

function Writes({ writes }: { writes: PlannedWrite[] }): VNode {
  return (
    <ol class="writes">
      {[...writes.entries()].map(([place, { action, record, fields, conditional }]) => (
        <li key={place}>
          <strong>{action}</strong>
          {record && ` for “${record}”`}
          {conditional && ", if the plan's condition holds"}
          {fields.length > 0 && <Values fields={fields} />}
        </li>
      ))}
    </ol>
  );
}

export function PressDetails({ press }: { press: Press }): VNode {
  const { risk, record, destination, fields, selection, writes = [], changes = [] } = press;
  const others = fields.filter(
    ({ label, value }) => !changes.some((own) => own.label === label && own.value === value),
  );
  const isFolded = changes.length + writes.length > 0;
  const risks = [...new Set([risk, ...writes.map((write) => write.risk)])].filter(Boolean);
  return (
    <>
      {record && writes.length === 0 && <p>For “{record}”</p>}
      {risks.length > 0 && <p class="note warn">This would {risks.join(", and ")}.</p>}
      {selection && <Rows selection={selection} />}
      {writes.length > 0 && <Writes writes={writes} />}
      {writes.length > 0 && changes.length > 0 && <p class="quiet">The first of them changes:</p>}
      {changes.length > 0 && <Changes changes={changes} />}
      {others.length > 0 && !isFolded && <Values fields={others} />}
      {others.length > 0 && isFolded && (
        <details>
          <summary>The form's {counted(others.length, "other field")}</summary>
          <Values fields={others} />
        </details>
      )}
      {destination && <p class="quiet">Goes to {destination.split(/[?#]/)[0]}</p>}
    </>
  );
}
