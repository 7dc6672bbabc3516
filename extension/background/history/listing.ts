// The history as the sidebar lists it.

import { historyLimits, type KeptRun, messageOf, type RunRecord } from "../base/core.ts";
import { keptIds, type RunId, withRecord } from "./store.ts";

export interface ListedRun extends KeptRun {
  id: RunId;
  /** For each write, why it cannot be undone, if it cannot. */
  lasting: (string | undefined)[];
}

export interface HistoryView {
  runs: ListedRun[];
  /** How many there are in all. */
  count: number;
  /** Those among `runs` that cannot be read are left out, and left as they are. */
  unreadable: number;
  keptDays: number;
  mostRuns: number;
}

function whyLasting(record: RunRecord, write: number): string | undefined {
  try {
    return void record.undo(write);
  } catch (error) {
    return messageOf(error);
  }
}

/** The latest `most` runs. */
export async function history(most: number): Promise<HistoryView> {
  const [ids, [keptDays = 0, mostRuns = 0]] = [await keptIds(), historyLimits()];
  const listed = (id: RunId): Promise<ListedRun[]> =>
    withRecord(id, (record) => {
      const run = record.run();
      return [{ ...run, id, lasting: (run.writes ?? []).map((_, at) => whyLasting(record, at)) }];
    }).catch(() => []);
  const shown = ids.slice(0, most);
  const runs = (await Promise.all(shown.map(listed))).flat();
  return { runs, count: ids.length, unreadable: shown.length - runs.length, keptDays, mostRuns };
}
