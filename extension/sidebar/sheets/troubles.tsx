// The rows of a sheet that did not go through, and what a person can do about each.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RowCounts, RowReport, RowStatus } from "../../background/base/core.ts";
import { call } from "../base/background.ts";
import { counted, Line, useAction } from "../base/parts.tsx";

export const WORDS: Record<RowStatus, string> = {
  sent: "sent",

  pending: "to go",
  doubt: "in doubt",
  rejected: "rejected",
  failed: "failed",
  skipped: "skipped",
  unchanged: "unchanged",
  earlier: "sent before",
};

function Correction({ row, running }: { row: RowReport; running: boolean | undefined }): VNode {
  const [edits, setEdits] = useState<Map<string, string>>();
  const { doing, problem } = useAction();
  const button = (words: string, onClick: () => unknown): VNode => (
    <button type="button" disabled={running} aria-label={`Row ${row.line}: ${words}`} onClick={onClick}>
      {words}
    </button>
  );
  const retry = doing(() => call("correctRow", row, [...(edits ?? [])]).then(() => setEdits(undefined)));
  return (
    <form class="stack" onSubmit={retry}>
      {edits &&
        row.cells.map(([column, text]) => (
          <Line
            key={column}
            label={column}
            value={edits.get(column) ?? text}
            onEdit={(own) => setEdits(new Map(edits).set(column, own))}
          />
        ))}
      <div class="buttons small">
        {edits && (
          <button type="submit" class="primary" disabled={running} aria-label={`Row ${row.line}: Retry`}>
            Retry
          </button>
        )}
        {button(edits ? "Cancel" : "Correct", () => setEdits(edits ? undefined : new Map()))}
        {button(
          "Skip",
          doing(() => call("skipRows", [row.index])),
        )}
      </div>
      {problem}
    </form>
  );
}

/** One decision for rows that have stopped for the same reason. */
function Alike({ rows, running }: { rows: RowReport[]; running: boolean | undefined }): VNode {
  const { doing, problem } = useAction();
  const [{ status, reason }, all, count] = [rows[0] as RowReport, rows.map(({ index }) => index), rows.length];
  const button = (words: string, work: () => unknown): VNode => (
    <button type="button" disabled={running} onClick={doing(work)}>
      {words}
    </button>
  );
  return (
    <>
      <p>
        <strong>
          {counted(count, "row")}, {WORDS[status]}
        </strong>
      </p>
      <p class="quiet">{reason}</p>
      <div class="buttons small">
        {status === "doubt" && button(`All ${count} were sent`, () => call("settleRows", status, all, true))}
        {button(
          status === "doubt"
            ? `None was: send all ${count}`
            : `${status === "skipped" ? "Send" : "Retry"} all ${count}`,
          () => call("settleRows", status, all, false),
        )}
        {(status === "failed" || status === "rejected") && button(`Skip all ${count}`, () => call("skipRows", all))}
      </div>
      {problem}
    </>
  );
}

export function Troubles({
  rows,
  tally,
  running,
}: {
  rows: RowReport[];
  tally: RowCounts;
  running: boolean | undefined;
}): VNode {
  const { doing, problem } = useAction();
  const settling = (words: string, from: RowStatus, row: RowReport | undefined, wasSent: boolean): VNode => (
    <button
      type="button"
      disabled={running}
      aria-label={row ? `Row ${row.line}: ${words}` : words}
      onClick={doing(() => call("settleRows", from, row && [row.index], wasSent))}
    >
      {words}
    </button>
  );
  const unlisted = tally.doubt + tally.rejected + tally.failed + tally.skipped - rows.length;
  return (
    <section class="card" aria-label="Rows that need you">
      <h2>Rows that need you</h2>
      <ul class="rows">
        {[...Map.groupBy(rows, ({ status, reason }) => status + reason)]
          .filter(([, alike]) => alike.length > 1)
          .map(([key, alike]) => (
            <li key={key}>
              <Alike rows={alike} running={running} />
            </li>
          ))}
        {rows.map((row) => (
          <li key={row.index}>
            <p>
              <strong>
                Row {row.line}, {WORDS[row.status]}
              </strong>{" "}
              <small>{row.title}</small>
            </p>
            <p class="quiet">{row.reason}</p>
            {(row.status === "failed" || row.status === "rejected") && <Correction row={row} running={running} />}
            {row.status === "skipped" && (
              <div class="buttons small">{settling("Send it anyway", "skipped", row, false)}</div>
            )}
            {row.status === "doubt" && (
              <div class="buttons small">
                {settling("It was sent", "doubt", row, true)}
                {settling("It was not: send it", "doubt", row, false)}
              </div>
            )}
          </li>
        ))}
      </ul>
      {unlisted > 0 && <p class="quiet">The exported results have {counted(unlisted, "more row")}.</p>}
      <div class="buttons small">
        {tally.failed > 0 && settling("Retry the failed", "failed", undefined, false)}
        {tally.rejected > 0 && settling("Retry the rejected", "rejected", undefined, false)}
        {tally.doubt > 5 && settling("None in doubt was sent: send them all", "doubt", undefined, false)}
      </div>
      {problem}
    </section>
  );
}

/** The rows that an earlier sheet has sent. */
export function Earlier({ rows, count }: { rows: RowReport[]; count: number }): VNode {
  return (
    <details class="card">
      <summary>{counted(count, "row")} not sent again</summary>
      <ul class="rows">
        {rows.map(({ index, line, title, reason }) => (
          <li key={index}>
            <p>
              <strong>Row {line}</strong> <small>{title}</small>
            </p>
            <p class="quiet">{reason}</p>
          </li>
        ))}
      </ul>
      {count > rows.length && <p class="quiet">The exported results have all of them.</p>}
    </details>
  );
}
