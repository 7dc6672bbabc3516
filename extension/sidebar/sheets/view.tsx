// The Sheet view: try a row, enter the rest, and deal with those that did not go through.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RowCounts, RowStatus } from "../../background/base/core.ts";
import type { SheetView as Progress } from "../../background/sheets/commands.ts";
import { call } from "../base/background.ts";
import { counted, Problem, saveFile, Tick, useAction } from "../base/parts.tsx";
import type { Front, World } from "../base/world.ts";
import { Mapping } from "./mapping.tsx";
import { AllRows } from "./outlook.tsx";
import { Earlier, Troubles, WORDS } from "./troubles.tsx";

const saveResults = async (name: string): Promise<void> =>
  saveFile(`${name.replace(/\.\w+$/, "")}-results.csv`, (await call("exportSheet")) ?? "");

function Ending({ tally: { sent, skipped, unchanged, earlier } }: { tally: RowCounts }): VNode {
  if (unchanged + earlier === 0)
    return <p class="note good">Every row {skipped > 0 && "that was not skipped "}has been sent and verified.</p>;
  const parts = [
    `Sent and verified now: ${counted(sent, "row")}.`,
    unchanged > 0 && `Already so on the site: ${counted(unchanged, "row")}.`,
    earlier > 0 && `Sent before, and not again: ${counted(earlier, "row")}.`,
  ];
  return <p class={earlier > 0 ? "note warn" : "note good"}>{parts.filter(Boolean).join(" ")}</p>;
}

function Rows({ sheet, tally, front }: { sheet: Progress; tally: RowCounts; front: Front | undefined }): VNode {
  const { name, url, recipe, troubles: rows = [], running, stage = "trial", note } = sheet;
  const { troubles = [], earlier = [] } = Object.groupBy(rows, ({ status }) =>
    status === "earlier" ? status : "troubles",
  );
  const { doing, problem } = useAction();
  const [forgets, setForgets] = useState(false);
  const total = Object.values(tally).reduce((sum, count) => sum + count, 0);
  const counts = (Object.keys(WORDS) as RowStatus[]).filter((status) => tally[status] > 0 || status === "sent");
  const next = { trial: "Try one row", tried: `Send the other ${counted(tally.pending, "row")}`, approved: "Resume" }[
    stage
  ];
  return (
    <>
      <section class="card" aria-label="Progress">
        <h2>{name}</h2>
        <p class="quiet">
          {recipe ? `Each row runs “${recipe}” on ${new URL(url).host}` : `Into ${url.split(/[?#]/)[0]}`}
        </p>
        <progress aria-label="Rows done" max={total} value={total - tally.pending} />
        <p aria-live={running ? "off" : "polite"}>
          {counts.map((status) => `${tally[status].toLocaleString()} ${WORDS[status]}`).join(" · ")}
        </p>
        <div role="status">
          {note && <p class="note warn">{note}</p>}
          {!running && tally.pending + tally.doubt + tally.failed + tally.rejected === 0 && <Ending tally={tally} />}
        </div>
        <div class="buttons">
          {(running || tally.pending > 0) && (
            <button
              type="button"
              class="primary"
              onClick={doing(() => (running ? call("pauseSheet") : call("enterRows", front?.id)))}
            >
              {running ? "Pause" : next}
            </button>
          )}
          <button type="button" onClick={doing(() => saveResults(name))}>
            Export results
          </button>
        </div>
        {problem}
      </section>
      {troubles.length > 0 && <Troubles rows={troubles} tally={tally} running={running} />}
      {tally.earlier > 0 && <Earlier rows={earlier} count={tally.earlier} />}
      <AllRows tally={tally} total={total} />
      <Tick on={forgets} onFlip={setForgets}>
        On closing, forget what was sent to this form, so that the same rows can go again
      </Tick>
      <div class="buttons">
        <button type="button" disabled={running} onClick={doing(() => call("closeSheet", forgets))}>
          Close this sheet
        </button>
      </div>
    </>
  );
}

export function SheetView({ world: { sheet, sheetError, front, recipes } }: { world: World }): VNode {
  if (sheet?.tally) return <Rows sheet={sheet} tally={sheet.tally} front={front} />;
  return (
    <>
      <Problem text={sheetError ?? sheet?.note} />
      {sheet && !sheet.note && (
        <p class="note warn">
          {sheet.name} holds secrets, so it was not stored. Open {sheet.url} and pick it again: rows that were sent are
          recognised.
        </p>
      )}
      <Mapping
        front={front}
        recipes={recipes?.recipes.flatMap((own) => ("fault" in own || own.job ? [] : [own])) ?? []}
      />
    </>
  );
}
