// The sidebar's Sheet view. The job lives here and in the store, so closing the sidebar or Firefox loses nothing.

import { sameSite, snapshot } from "foxpaw";
import type { BoundsOf } from "../base/bounds.ts";
import {
  describeRecipe,
  json,
  type Mapping,
  messageOf,
  type Outline,
  type Reading,
  type RowCounts,
  type RowReport,
  type RowStatus,
  type Stage,
  Table,
} from "../base/core.ts";
import { load, openTab } from "../base/navigation.ts";
import { changed, holdAwake } from "../base/serve.ts";
import { plannerFor } from "../model/planner.ts";
import { recipeFile } from "../recipes/store.ts";
import { exclusively } from "../runs/bound-run.ts";
import { SheetJob } from "./job.ts";
import {
  forgetJournal,
  headersOf,
  journalOf,
  keepMapping,
  keepSheet,
  keepTrust,
  keptMapping,
  keptSheet,
  type Remembered,
  type Sheet,
} from "./store.ts";

/** A file beside the form that it is meant for. */
export interface Draft extends Mapping {
  outline: Outline;
  url: string;
  /** The file of the recipe that each row is to run. */
  recipe: string | undefined;
  /** Where the columns of such a file went the last time. */
  remembered: Remembered | undefined;
}

export interface SheetView {
  name: string;
  url: string;
  /** Absent where the file must be picked again. */
  tally?: RowCounts;
  troubles?: RowReport[];
  /** The name of the recipe that each row runs. */
  recipe?: string | undefined;
  running?: boolean;
  stage?: Stage;
  note?: string | undefined;
}

const TROUBLES_SHOWN = 50;

/** With a recipe's name, the columns go to its parameters, and not to the page in `tabId`. */
async function draft(tabId: number, bytes: Uint8Array, reading: Reading, recipeName?: string): Promise<Draft> {
  const [recipe, page] = recipeName ? [await recipeFile(recipeName), undefined] : [undefined, await snapshot(tabId)];
  const table = new Table(bytes, reading);
  try {
    const [outline, url] = [table.outline(), page?.url ?? describeRecipe(recipe ?? "").url];
    const mapping = recipe ? table.mappingFor(recipe) : table.mapping(json(page));
    return { outline, url, recipe, ...mapping, remembered: await keptMapping(url, headersOf(outline)) };
  } finally {
    table.free();
  }
}

export function sheetCommands(boundsOf: BoundsOf) {
  let job: SheetJob | undefined;
  /** A sheet that is on record, but whose file is not. */
  let absent: Sheet | undefined;
  let note: string | undefined;
  let headers = "";
  let stopper: AbortController | undefined;
  let restored: Promise<void> | undefined;

  async function open(sheet: Sheet): Promise<SheetJob> {
    const journal = await journalOf(sheet.terms.url);
    job?.close();
    job = undefined;
    const table = new Table(sheet.bytes ?? new Uint8Array(), sheet.reading);
    headers = headersOf(table.outline());
    job = new SheetJob(sheet, table, journal);
    await job.write([]);
    [absent, note] = [undefined, undefined];
    return job;
  }

  function restore(): Promise<void> {
    restored ??= keptSheet().then(async ({ sheet, trust }) => {
      absent = sheet;
      if (sheet?.bytes)
        await open(sheet).then(
          ({ batch }) => Object.assign(batch, { trust }),
          (error) => {
            note = messageOf(error);
          },
        );
    });
    return restored;
  }

  /** Runs a command that changes the job, and refuses it while another does. */
  const idle =
    <Args extends unknown[]>(command: (signal: AbortSignal, ...args: Args) => Promise<unknown>) =>
    async (...args: Args): Promise<void> => {
      await restore();
      if (stopper) throw new Error("Pause the sheet first.");
      stopper = new AbortController();
      changed();
      await command(stopper.signal, ...args).finally(() => {
        stopper = undefined;
        // Neither secrets nor the reason for a pause are stored.
        const hasSecrets = job?.batch.holdsSecrets() || Object.keys(job?.sheet.secrets ?? {}).length > 0;
        holdAwake("sheet", Boolean(hasSecrets || note));
        changed();
      });
    };

  /** The tab in front if it is on the form's site and in the sheet's container, else a new one. */
  async function tabFor({ terms, store }: Sheet, offered: number | undefined, signal: AbortSignal): Promise<number> {
    const tab = offered === undefined ? undefined : await browser.tabs.get(offered).catch(() => undefined);
    const isRight = tab?.url && tab.cookieStoreId === store && sameSite(terms.url, tab.url);
    return isRight && tab.id !== undefined ? tab.id : openTab(terms.url, store, true, signal);
  }

  return {
    draft,
    pauseSheet: (): void => stopper?.abort(),
    sheetRows: (from: number, most: number): RowReport[] => job?.batch.rows(from, most) ?? [],
    exportSheet: (): string | undefined => job?.batch.export(),

    async sheetView(): Promise<SheetView | undefined> {
      await restore();
      if (!job) return absent && { name: absent.name, url: absent.terms.url, note };
      const { sheet, batch } = job;
      const progress = { tally: batch.tally(), troubles: batch.troubles(TROUBLES_SHOWN), running: Boolean(stopper) };
      return {
        name: sheet.name,
        url: sheet.terms.url,
        recipe: sheet.terms.recipe ? describeRecipe(sheet.terms.recipe).name : undefined,
        ...progress,
        stage: batch.stage(),
        note,
      };
    },

    openSheet: idle(async (_, tabId: number, given: Sheet) => {
      const sheet = {
        ...given,
        terms: { ...given.terms, since: Date.now() },
        store: (await browser.tabs.get(tabId)).cookieStoreId,
      };
      const { batch } = await open(sheet);
      await keepSheet(batch.holdsSecrets() ? { ...sheet, bytes: undefined } : sheet);
      await keepMapping(sheet.terms.url, headers, sheet.terms);
    }),

    closeSheet: idle(async (_, forget: boolean) => {
      const url = (job?.sheet ?? absent)?.terms.url;
      job?.close();
      [job, absent, note] = [undefined, undefined, undefined];
      await keepSheet(undefined);
      if (forget && url) await forgetJournal(url);
    }),

    settleRows: idle(async (_, from: RowStatus, only: number[] | undefined, wasSent: boolean) =>
      job?.write((only ?? [undefined]).flatMap((index) => job?.batch.settle(from, index, wasSent) ?? [])),
    ),

    skipRows: idle(async (_, rows: number[]) => job?.write(rows.flatMap((index) => job?.batch.skip(index) ?? []))),

    correctRow: idle(async (_, { index, line }: RowReport, cells: [string, string][]) => {
      const [own, { sheet }] = [job, await keptSheet()];
      if (!own || !sheet) return;
      const entry = own.batch.correct(index, json(cells));
      const added = cells.map(([column, text]): [number, string, string] => [line, column, text]);
      await keepSheet({
        ...sheet,
        terms: { ...sheet.terms, corrections: [...(sheet.terms.corrections ?? []), ...added] },
      });
      await Promise.all([keepTrust(own.batch.trust), own.write([entry])]);
    }),

    /** Tries rows until one has been verified; or, once one has, asks for the rest and enters them. */
    enterRows: idle(async (signal, offered: number | undefined) => {
      const own = job;
      const isTrial = own?.batch.stage() === "trial";
      note = undefined;
      if (!own || !(isTrial || (await own.approveRest({ signal })))) return;
      await keepTrust(own.batch.trust);
      const tabId = await tabFor(own.sheet, offered, signal);
      const place = { tabId, boundsOf, signal, onRow: changed, planner: await plannerFor({ tabId, signal }) };
      // A recipe opens its own pages, and its parameters are known without one.
      if (isTrial && !own.sheet.terms.recipe)
        await exclusively(tabId, () => load(tabId, own.sheet.terms.url, signal).then(() => own.check(place)));
      note = await own.work(place, () => own.batch.stage() === "tried");
      await keepTrust(own.batch.trust);
    }),
  };
}
