// What the rest of a sheet would write, and where each of its rows stands.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Outlook, RowCounts, RowReport } from "../../background/base/core.ts";
import { call } from "../base/background.ts";
import { Values } from "../base/parts.tsx";
import { wordsOf } from "../base/sentences.tsx";
import { WORDS } from "./troubles.tsx";

const PAGE = 50;

export function FirstRows({ outlook }: { outlook: Outlook }): VNode {
  return (
    <>
      <p class="strong">
        {outlook.new.toLocaleString()} new · {outlook.changed.toLocaleString()} changed ·{" "}
        {outlook.same.toLocaleString()} the same
      </p>
      {outlook.first.map(([line, fields]) => (
        <div key={line}>
          <h3>Row {line}</h3>
          <Values fields={fields.map(([label, value]) => ({ label: wordsOf(label), value }))} />
        </div>
      ))}
    </>
  );
}

export function AllRows({ tally, total }: { tally: RowCounts; total: number }): VNode {
  const [from, setFrom] = useState<number>();
  const [rows, setRows] = useState<RowReport[]>([]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new tally means that a row may have changed
  useEffect(() => void (from !== undefined && call("sheetRows", from, PAGE).then(setRows)), [from, tally]);
  return (
    <details class="card" onToggle={({ currentTarget }) => setFrom(currentTarget.open ? 0 : undefined)}>
      <summary>Each row</summary>
      <ul class="rows">
        {rows.map(({ index, line, title, status, day }) => (
          <li key={index}>
            <p>
              <strong>Row {line}</strong> {title}
              <small class="line">
                {WORDS[status]}
                {day && (status === "sent" || status === "earlier" ? ` on ${day}` : `; last sent on ${day}`)}
              </small>
            </p>
          </li>
        ))}
      </ul>
      {from !== undefined && total > PAGE && (
        <div class="buttons small">
          <button type="button" disabled={from === 0} onClick={() => setFrom(from - PAGE)}>
            Earlier rows
          </button>
          <button type="button" disabled={from + PAGE >= total} onClick={() => setFrom(from + PAGE)}>
            Later rows
          </button>
        </div>
      )}
    </details>
  );
}
