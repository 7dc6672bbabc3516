// The sites of a job, each in a loan of its own, and the plans that are run there. A job is bound like any agent.

import { type Attachment, type Downloader, type RunResult, settle } from "foxpaw";
import type { File } from "../../generated/data.ts";
import {
  costOf,
  type Errand,
  fileName,
  type JobEffect,
  type JobEntry,
  type JobSite,
  type JobWork,
  jobCovers,
  json,
  messageOf,
  type Press,
} from "../base/core.ts";
import { arrival, refresh } from "../base/navigation.ts";
import { askAboutPress, type Terms } from "../base/questions.ts";
import { settings } from "../base/settings.ts";
import { boundsOf } from "../loans/bounds.ts";
import { lend } from "../loans/lender.ts";
import { survey } from "../loans/survey.ts";
import { exclusively, runBound } from "../runs/bound-run.ts";
import { Agent, type Seat } from "./agent.ts";
import { Files } from "./files.ts";
import { readDrawn } from "./sight.ts";

/** What the user has agreed to lend of each site besides its cookies, by its origin. */
export type Borrowings = Record<string, Pick<Terms, "assets" | "storage">>;

/** Rust's `JobReply` to a run. */
export interface Ran {
  result?: RunResult | undefined;
  page?: unknown;
  files: string[];
  spent: number;
  denied: boolean;
  failed?: string;
}

export interface Keeper {
  /** Resolves once the entry is on disk. */
  store(entry: JobEntry): Promise<unknown>;
  /** Saves a file for the user, if there is a place for that. */
  save: ((file: File) => Promise<string>) | undefined;
}

/** The loans end with the job. This only bounds one that hangs. */
const LOAN_MINUTES = 240;

export class JobSites {
  readonly agent = new Agent();
  readonly #signal: AbortSignal;
  readonly #seats = new Map<string, Seat>();
  /** The files that later steps upload, by their names. Those of a row go with it. */
  readonly #files = [new Map<string, Attachment>()];

  constructor(name: string, signal: AbortSignal) {
    [this.agent.name, this.#signal] = [name, signal];
  }

  /** A throwaway Firefox has no login to lend, so there each site gets a clean container. */
  async borrow(sites: JobSite[], borrowings: Borrowings): Promise<void> {
    for (const { origin, url, scope } of settings.throwaway ? [] : sites) {
      const { target, from } = await survey(url);
      const terms = { scope, minutes: LOAN_MINUTES, allow: [], assets: [], storage: false, ...borrowings[origin] };
      const loan = await lend(target, from, terms);
      await this.agent.borrow(loan);
      await arrival(loan.tabId ?? -1, loan.url, this.#signal).catch(() => undefined);
      this.#seats.set(origin, await this.agent.seat(loan.tabId ?? -1));
    }
  }

  tabs(): number[] {
    return [...this.#seats.values()].map(({ tab }) => tab);
  }

  beginRow(): void {
    this.#files[1] = new Map();
  }

  #downloader(caught: Files, { keepsFile }: Errand, { save }: Keeper, names: string[]): Downloader | undefined {
    const take = async (file: File): Promise<string> => {
      const given = fileName(file.url, file.disposition);
      const isTaken = (own: string): boolean => this.#files.some((all) => all.has(own));
      let name = given;
      for (let copy = 2; isTaken(name); copy++) name = given.replace(/(\.[^.]*)?$/, ` (${copy})$1`);
      await save?.(file);
      if (keepsFile)
        this.#files
          .at(-1)
          ?.set(name, { name, type: file.type.split(";")[0] ?? "", data: Uint8Array.fromBase64(file.base64) });
      names.push(name);
      return name;
    };
    if (!save && !keepsFile) return undefined;
    return {
      fetch: (url) => caught.at(url).then(take),
      expect: () => caught.expect(),
      collect: () => caught.collect().then(take),
    };
  }

  async #plan(errand: Errand, seat: Seat, keeper: Keeper, ran: Ran): Promise<RunResult> {
    const [{ agent }, signal, tabId] = [this, this.#signal, seat.tab];
    async function approve(press: Press, drafts: string[]): Promise<boolean> {
      const isCovered = jobCovers(json(errand), press, ran.spent);
      // With nobody to ask, what the job's approval does not cover is not done.
      ran.denied =
        !isCovered &&
        (Boolean(settings.throwaway) || !(await askAboutPress(press, { tabId, signal, drafts, by: agent.name })));
      if (ran.denied) return false;
      if (errand.doubt) await keeper.store(errand.doubt);
      ran.spent += costOf(json(errand), press);
      return true;
    }
    const caught = new Files({ agent, signal }, seat);
    const options = {
      boundsOf,
      signal,
      approve,
      approveAll: true,
      by: agent.name,
      locale: errand.locale ?? undefined,
      secrets: Object.fromEntries(errand.secrets),
      files: errand.files.flatMap((name) => this.#files.flatMap((all) => all.get(name) ?? [])),
      downloader: this.#downloader(caught, errand, keeper, ran.files),
    };
    const running = (): Promise<RunResult> =>
      runBound(tabId, JSON.parse(errand.steps ?? "[]"), options).finally(() => caught.end().catch(() => undefined));
    return agent.mask.apply(await exclusively(tabId, running));
  }

  /** It never rejects, as Rust must hear of each press that was approved. */
  async run(errand: Errand, keeper: Keeper): Promise<Ran> {
    const [{ site, url }, signal, ran] = [errand, this.#signal, { files: [], spent: 0, denied: false } as Ran];
    try {
      signal.throwIfAborted();
      const last = this.#seats.get(site);
      if (last && url && errand.refreshes) await refresh(last.tab, url, signal);
      const seat = url ? await this.agent.open(url, signal, last) : last;
      if (!seat) throw new Error("no page of that site is open");
      this.#seats.set(site, seat);
      if (errand.steps) ran.result = await this.#plan(errand, seat, keeper, ran);
      if (errand.looks) ran.page = await this.agent.mask.apply(await settle(seat.tab).then(() => readDrawn(seat)));
    } catch (error) {
      ran.failed = signal.aborted ? "it was stopped" : await this.agent.mask.apply(messageOf(error));
    }
    return ran;
  }

  end(): Promise<void> {
    return this.agent.leave();
  }
}

/** Has Rust's operation ask for each of its effects, and gives its outcome. */
export async function drive<Outcome>(work: JobWork, world: (effect: JobEffect) => Promise<object>): Promise<Outcome> {
  try {
    for (let effect = work.effect(); effect !== undefined; effect = work.effect())
      work.resume(json(await world(JSON.parse(effect)).catch((error) => ({ failed: messageOf(error) }))));
    return JSON.parse(work.outcome());
  } finally {
    work.free();
  }
}
