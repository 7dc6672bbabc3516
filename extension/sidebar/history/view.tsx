// The history: each run with its changes, which can be undone.

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { KeptWrite } from "../../background/base/core.ts";
import type { ListedRun, HistoryView as Listing } from "../../background/history/listing.ts";
import { call } from "../base/background.ts";
import { counted, dayOf, Problem, useAction } from "../base/parts.tsx";
import { Changes, Checks } from "../base/proof.tsx";
import { Sentences } from "../base/sentences.tsx";
import type { World } from "../base/world.ts";

const PAGE = 20;

const FATES: Record<KeptWrite["delivery"], string> = {
  sent: "sent",
  unsent: "not sent",
  rejected: "turned down",
  unknown: "may have been sent",
};

function Write({
  write,
  lasting,
  onUndo,
}: {
  write: KeptWrite;
  lasting: string | undefined;
  onUndo(): unknown;
}): VNode {
  const { action, record, delivery, proof, edit, undoing } = write;
  const { doing, problem, isBusy } = useAction();
  const [outcome, isUndone] = undoing ?? [];
  return (
    <li>
      <p>
        <strong>{action}</strong>
        {record && ` for “${record}”`} <small>{proof ? "verified" : FATES[delivery]}</small>
      </p>
      {edit && <Changes changes={edit.changes} />}
      <div role="status">{outcome && <p class={isUndone ? "note good" : "note warn"}>{outcome}</p>}</div>
      {lasting && !isUndone && <p class="quiet">It cannot be undone: {lasting}.</p>}
      {!lasting && (
        <div class="buttons small">
          <button
            type="button"
            disabled={isBusy}
            aria-label={`Undo ${action}${record ? ` for ${record}` : ""}`}
            onClick={doing(onUndo)}
          >
            Undo
          </button>
        </div>
      )}
      {problem}
    </li>
  );
}

function Run({ run, tabId }: { run: ListedRun; tabId: number | undefined }): VNode {
  const {
    id,
    at = 0,
    title,
    by,
    url = "",
    verified,
    plan = [],
    checks = [],
    receipts = [],
    writes = [],
    lasting,
  } = run;
  const [isOpen, setOpen] = useState(false);
  const facts = [dayOf(at), URL.parse(url)?.host, by && `by “${by}”`, counted(writes.length, "write")];
  return (
    <details class="card" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <strong>{title || "A run"}</strong>{" "}
        <span class={verified ? "pass" : "fail"}>{verified ? "verified" : "not verified"}</span>
        <small class="line">{facts.filter(Boolean).join(" · ")}</small>
      </summary>
      {isOpen && (
        <>
          <ul class="rows">
            {[...writes.entries()].map(([place, write]) => (
              <Write key={place} write={write} lasting={lasting[place]} onUndo={() => call("undo", id, place, tabId)} />
            ))}
          </ul>
          <details>
            <summary>Steps and proof</summary>
            <Sentences all={plan} />
            <Checks checks={checks} />
            {[...receipts.entries()].map(([place, { method, url, sent, status }]) => (
              <p key={place} class="quiet">
                {method} {url}: {sent ? (status ?? "no answer") : "blocked"}
              </p>
            ))}
          </details>
        </>
      )}
    </details>
  );
}

export function HistoryView({ world: { front, historyRevision }, isShown }: { world: World; isShown: boolean }): VNode {
  const [listing, setListing] = useState<Listing>();
  const [most, setMost] = useState(PAGE);
  const [trouble, setTrouble] = useState<string>();
  const [isClearing, setClearing] = useState(false);
  const { doing, problem } = useAction();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision means that the history has changed
  useEffect(() => {
    if (isShown) call("history", most).then(setListing, (error: Error) => setTrouble(error.message));
  }, [historyRevision, isShown, most]);
  const { runs = [], count = 0, unreadable = 0, keptDays, mostRuns } = listing ?? {};
  return (
    <>
      <Problem text={trouble ?? (unreadable > 0 ? `${counted(unreadable, "run")} could not be read.` : undefined)} />
      {listing && count === 0 && (
        <p class="empty">Each run, sheet and job will be listed here, with what it changed.</p>
      )}
      {runs.map((run) => (
        <Run key={run.id[1]} run={run} tabId={front?.id} />
      ))}
      {count > 0 && (
        <div class="buttons">
          {count > most && (
            <button type="button" onClick={() => setMost(most + PAGE)}>
              Earlier runs
            </button>
          )}
          <button type="button" onClick={() => setClearing(!isClearing)}>
            {isClearing ? "Keep the history" : "Clear the history"}
          </button>
          {isClearing && (
            <button type="button" onClick={doing(() => call("clearHistory").then(() => setClearing(false)))}>
              Clear it for good
            </button>
          )}
        </div>
      )}
      {problem}
      {listing && (
        <p class="quiet">
          The last {mostRuns} runs stay on this device for {keptDays} days, with secrets masked.
        </p>
      )}
    </>
  );
}
