// One connected agent, and the tabs that it may reach: those in its own containers, and no others.

import type { Loan } from "foxlend";
import type { Resume, RunResult, Snapshot } from "foxpaw";
import type { ModelReply, Prompt } from "foxpaw/model";
import type { File, Line } from "../../generated/data.ts";
import { json, mayCallPerson, route } from "../base/core.ts";
import { load, openTab } from "../base/navigation.ts";
import { ask } from "../base/questions.ts";
import { changed } from "../base/serve.ts";
import { settings } from "../base/settings.ts";
import { refuseIfAssociated } from "../base/tabs.ts";
import { explained, noteTerms } from "../loans/activity.ts";
import { type Container, hold, makeClean, release } from "../loans/containers.ts";
import { holders, lender } from "../loans/lender.ts";
import { allowSaving, stopSaving } from "../loans/saving.ts";
import { CookieMask } from "./cookie-mask.ts";
import type { SentCall } from "./sent-calls.ts";

/** One request of an agent's. */
export interface Call {
  agent: Agent;
  /** Aborted when it is cancelled, or the agent goes. */
  signal: AbortSignal;
  report(progress: string, facts?: Pick<Line, "waits" | "rows">): void;
  /** Has the client write journal entries to its own disk. */
  store(entries: unknown[]): Promise<void>;
  /** Has the client save a file, and gives the name that it got. */
  save(file: File): Promise<string>;
  /** Has the client put a prompt to its model. */
  prompt(prompt: Prompt): Promise<ModelReply>;
}

/** One of an agent's tabs. */
export interface Seat {
  tab: number;
  store: string;
  loan: Loan | undefined;
}

interface Memory {
  /** The reading that the agent's refs belong to. */
  page?: Snapshot;
  handover?: { goal: string; resume: Resume; sent: SentCall | undefined } | undefined;
  /** The last run, if it was verified, and the page that it began on. */
  proven?: { url: string; steps: unknown; result: RunResult } | undefined;
  /** Withdraws the call for a person. */
  calling?: AbortController | undefined;
}

const CLEAN_KEPT = 4;

export class Agent {
  name = "An agent";
  readonly #leaving = new AbortController();
  readonly gone: AbortSignal = this.#leaving.signal;
  readonly #containers = new Map<string, Container>();
  readonly #memories = new Map<number, Memory>();
  readonly mask = new CookieMask();
  hasBorrowed = false;

  async #take(container: Container): Promise<string> {
    const { store } = container;
    this.#containers.set(store, container);
    stopSaving(store);
    try {
      await this.mask.follow(store);
      if (this.gone.aborted) throw new Error("the agent has gone");
      return store;
    } catch (error) {
      await this.end(store);
      throw error;
    }
  }

  #clean(): string[] {
    return [...this.#containers.values()].filter(({ loanId }) => !loanId).map(({ store }) => store);
  }

  /** Its clean containers end, as they have no fence and it could carry what it reads into them. */
  async noteBorrowing(): Promise<void> {
    if (settings.throwaway) return;
    this.hasBorrowed = true;
    await Promise.all(this.#clean().map((clean) => this.end(clean)));
  }

  async borrow(loan: Loan): Promise<void> {
    const { id: loanId, cookieStoreId: store = "" } = loan;
    holders.set(loanId, this.name);
    noteTerms(loan);
    await this.noteBorrowing();
    await this.#take(await hold({ store, loanId }));
    changed();
  }

  async end(store: string): Promise<void> {
    const container = this.#containers.get(store);
    this.#containers.delete(store);
    if (!container) return;
    await release(container).finally(() => {
      allowSaving(store);
      this.mask.unfollow(store);
    });
  }

  async leave(): Promise<void> {
    this.#leaving.abort();
    await Promise.allSettled([...this.#containers.keys()].map((store) => this.end(store)));
  }

  async loans(): Promise<Loan[]> {
    const isOwn = ({ id, cookieStoreId = "" }: Loan): boolean => this.#containers.get(cookieStoreId)?.loanId === id;
    return (await lender.listLoans()).filter((loan) => isOwn(loan) && loan.state === "active");
  }

  async loan(id: string): Promise<Loan> {
    const loan = (await this.loans()).find((own) => own.id === id);
    if (!loan) throw new Error("you have no loan with that id: it may have ended");
    return loan;
  }

  async tabs(): Promise<(browser.tabs.Tab & Seat)[]> {
    const [tabs, loans] = await Promise.all([
      browser.tabs.query({ cookieStoreId: [...this.#containers.keys(), "none"] }),
      this.loans(),
    ]);
    return tabs.flatMap((tab) => {
      const seat = this.#seat(tab, loans);
      return seat ? [{ ...tab, ...seat }] : [];
    });
  }

  #seat({ id: tab = -1, cookieStoreId: store = "" }: browser.tabs.Tab, loans: Loan[]): Seat | undefined {
    const [container, loan] = [this.#containers.get(store), loans.find(({ cookieStoreId }) => cookieStoreId === store)];
    return container && container.loanId === loan?.id ? { tab, store, loan } : undefined;
  }

  /** A tab that is not the agent's gets the same answer as one that does not exist. */
  async seat(tabId: number): Promise<Seat> {
    const [tab, loans] = await Promise.all([
      (async () => browser.tabs.get(tabId))().catch(() => undefined),
      this.loans(),
    ]);
    const seat = tab && this.#seat(tab, loans);
    if (seat) return seat;
    this.#memories.delete(tabId);
    throw new Error("you have no tab with that id: it may have been closed, or its loan may have ended");
  }

  memory(tabId: number): Memory {
    if (!this.#memories.has(tabId)) this.#memories.set(tabId, {});
    return this.#memories.get(tabId) ?? {};
  }

  /** The container for an address: `within` or another loan's if one covers it, else a clean one. */
  async containerFor(url: string, signal: AbortSignal, within?: Seat): Promise<string> {
    const loans = within ? [within.loan ?? []].flat() : (await this.loans()).reverse();
    const way = route(url, json(loans.map((loan) => [loan.cookieStoreId, loan])), this.hasBorrowed, Date.now());
    if (way.kind === "loan") return way.store;
    if (within?.loan) throw new Error("that address is outside the loan: ask for its host with request_loan");
    if (way.ask && !(await ask({ kind: "clean", url, by: this.name }, signal))) {
      throw new Error("that address is outside your loans, and the user did not allow it");
    }
    if (within) return within.store;
    await Promise.all(
      this.#clean()
        .slice(0, 1 - CLEAN_KEPT)
        .map((old) => this.end(old)),
    );
    return this.#take(await makeClean());
  }

  /** Loads an address in one of the agent's tabs, or in a new one. */
  async open(url: string, signal: AbortSignal, within?: Seat): Promise<Seat> {
    if (!settings.throwaway) await refuseIfAssociated(url);
    const store = await this.containerFor(url, signal, within);
    if (within) return this.loading(store, () => load(within.tab, url, signal)).then(() => within);

    for (const tab of this.#memories.keys()) await this.seat(tab).catch(() => undefined);
    // A tab that came to the front would take whatever the user was typing.
    return this.seat(await this.loading(store, () => openTab(url, store, Boolean(settings.throwaway), signal)));
  }

  /** Loads something in one of its containers. If the wire blocks that, the error says so. */
  loading<Result>(store: string, work: () => Promise<Result>): Promise<Result> {
    const [since, ids] = [Date.now(), [store, this.#containers.get(store)?.loanId]];
    return work().catch((error) => Promise.reject(explained(error, since, ids)));
  }

  /** Calls the user to a tab, and says whether they have dealt with it. */
  async callPerson({ tab, loan }: Seat, url: string, needs: string | undefined): Promise<boolean> {
    const memory = this.memory(tab);
    if (!needs) memory.calling?.abort();
    if (!needs || memory.calling || !mayCallPerson(needs, Boolean(loan))) return false;
    memory.calling = new AbortController();
    const signal = AbortSignal.any([this.gone, memory.calling.signal]);
    const consent = await ask({ kind: "person", url, needs, tabId: tab, by: this.name }, signal).catch(() => undefined);
    memory.calling = undefined;
    return Boolean(consent);
  }
}
