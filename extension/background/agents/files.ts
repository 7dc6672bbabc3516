// Brings an agent the files of links and buttons. Each is judged, and noted in its loan's activity.

import type { Download, Downloaded, Failure, File } from "../../generated/data.ts";
import { json, linkOf, messageOf } from "../base/core.ts";
import { noteIn } from "../loans/activity.ts";
import { exclusively } from "../runs/bound-run.ts";
import { doAct } from "./acting.ts";
import type { Call, Seat } from "./agent.ts";
import { Catcher } from "./catcher.ts";
import { type Caught, fetchFile, judged } from "./download.ts";
import { lastPage } from "./sight.ts";

const MOST_FILES = 200;

export class Files {
  readonly #call: Pick<Call, "agent" | "signal">;
  readonly #seat: Seat;
  #catcher: Catcher | undefined;

  constructor(call: Pick<Call, "agent" | "signal">, seat: Seat) {
    [this.#call, this.#seat] = [call, seat];
  }

  readonly #fetch = async (url: string): Promise<Caught> => {
    const { agent, signal } = this.#call;
    const store = await agent.containerFor(url, signal, this.#seat);
    return agent.loading(store, () => fetchFile(url, store, signal));
  };

  async #noted(file: File): Promise<File> {
    await noteIn(this.#seat.store, { kind: "download", url: file.url, bytes: Math.floor(file.base64.length * 0.75) });
    return file;
  }

  async at(url: string, name?: string): Promise<File> {
    return this.#noted(await judged(await this.#fetch(url), url, name));
  }

  /** The next press is to bring a file. */
  async expect(): Promise<void> {
    await this.end();
    this.#catcher = new Catcher(this.#seat.tab);
    await this.#catcher.set();
  }

  async collect(): Promise<File> {
    const caught = await this.#catcher?.collect(this.#fetch, this.#call.signal).finally(() => this.end());
    if (!caught) throw new Error("no file was expected");
    return this.#noted(await judged(caught));
  }

  async end(): Promise<void> {
    const catcher = this.#catcher;
    this.#catcher = undefined;
    await catcher?.end();
  }
}

/** A button is pressed as `act` presses it: within the scope, and with the user's approval if it may write. */
async function byButton(call: Call, seat: Seat, files: Files, ref: string): Promise<File> {
  let file: Promise<File> | undefined;
  const around = {
    before: () => files.expect(),
    async after() {
      file = files.collect();
      await file.catch(() => undefined);
    },
  };
  const { refusal } = await doAct(call, seat, { ref, op: "click" }, { around }).finally(() => files.end());
  if (file && refusal !== "blocked") return file;
  throw new Error(`the press was refused (${refusal})`);
}

export async function download(
  call: Call,
  { tab, ref, url, refs = [], urls = [], name }: Download,
): Promise<Downloaded> {
  const seat = await call.agent.seat(tab);
  const files = new Files(call, seat);
  const addressOf = (ref: string): string | undefined => linkOf(json(lastPage(call.agent, seat)), ref);
  if (url !== undefined || ref !== undefined) {
    const address = url ?? addressOf(ref ?? "");
    const file = address ? files.at(address, name) : exclusively(tab, () => byButton(call, seat, files, ref ?? ""));
    return file.catch((error) => Promise.reject(new Error(`the download failed: ${messageOf(error)}`)));
  }
  if (refs.length + urls.length > MOST_FILES) throw new Error(`ask for at most ${MOST_FILES} files at once`);
  const [wanted, failed] = [
    [...refs.map((own) => [own, addressOf(own)]), ...urls.map((own) => [own, own])],
    [] as Failure[],
  ];
  for (const [at, [of = "", address]] of wanted.entries()) {
    call.report(`File ${at + 1} of ${wanted.length}`);
    const file = address
      ? files.at(address)
      : Promise.reject(new Error("it is no link: ask for a button's file by itself"));
    await file.then(call.save).catch((error) => failed.push({ of, error: messageOf(error) }));
  }
  return { failed };
}
