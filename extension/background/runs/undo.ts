// Sets the fields of one write back, as a run like any other.

import type { BoundsOf } from "../base/bounds.ts";
import { json, type Press, stopOf } from "../base/core.ts";
import { askAboutPress } from "../base/questions.ts";
import { Logbook, type RunId, storeRecord, withRecord } from "../history/store.ts";
import { exclusively, runBound } from "./bound-run.ts";
import { tabAt } from "./own-tab.ts";

export const undo = (boundsOf: BoundsOf, id: RunId, write: number, offered: number | undefined): Promise<void> =>
  withRecord(id, async (record) => {
    const [{ url, steps }, { signal }] = [record.undo(write), new AbortController()];
    const tabId = await tabAt(url, offered, signal);
    let objection: string | undefined;
    async function approve(press: Press, drafts: string[]): Promise<boolean> {
      objection = record.objectionTo(write, press);
      return !objection && askAboutPress(press, { tabId, signal, drafts });
    }
    const options = { boundsOf, signal, approve, approveAll: true };
    const result = await exclusively(tabId, () => runBound(tabId, JSON.parse(steps), options));
    const why = objection ?? stopOf(json(result)).sentence;
    const failure = result.delivery === "unsent" ? `Not undone: ${why}.` : `It may not be undone: ${why}.`;
    // Another of its writes may have been undone meanwhile.
    await withRecord(id, (latest) => {
      latest.noteUndoing(write, result.verified ? "Undone." : failure, result.verified);
      return storeRecord(id, latest.text());
    });
    if (result.delivery !== "unsent") await new Logbook({ title: `Undo: ${record.run().title}` }).add(result, tabId);
  });
