// A real application: installing, starting and restoring it, and judging a chore by what it has stored.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../scripts/firefox.ts";
import type { Script } from "./script.ts";

/** Each stored record's columns, by a name such as `ticket 3`. */
export type Storage = Record<string, Record<string, unknown>>;

export interface Chore {
  id: string;
  kind: "form" | "navigate" | "refuse";
  url: string;
  goal: string;
  user?: string;
  /** The records that must change: their columns, or `null` for one that must go. Any other change is wrong. */
  want?: Record<string, Record<string, unknown> | null>;
  hand?: Script | (() => unknown);
}

export interface Application {
  name: string;
  base: string;
  /** Its program's folder. `data` in it holds all that a chore may change. */
  dir: string;
  env?: Record<string, string>;
  start: string;
  /** The SQLite file in `data` that can be restored while it runs. */
  live?: string;
  signIn?: { url: string; user: string };
  install(): unknown;
  /** Adds records once it runs. */
  seed?(): unknown;
  state(): Storage;
  chores: Chore[];
}

const START_MS = 240_000;

export class Server {
  readonly #app: Application;
  #child: ChildProcess | undefined;

  constructor(app: Application) {
    this.#app = app;
    process.on("exit", () => this.#kill());
  }

  answers(): Promise<boolean> {
    return fetch(this.#app.base, { redirect: "manual" }).then(Boolean, () => false);
  }

  #kill(): void {
    if (this.#child?.pid && this.#child.exitCode === null) process.kill(-this.#child.pid, "SIGKILL");
    this.#child = undefined;
  }

  async #start(): Promise<void> {
    const { name, base, dir, env, start } = this.#app;
    if (await this.answers()) throw new Error(`${base} is in use`);
    const log = openSync(join(dir, "server.log"), "w");
    const child = spawn("bash", ["-c", `exec ${start}`], {
      cwd: dir,
      env: { ...process.env, ...env },
      stdio: ["ignore", log, log],
      detached: true,
    });
    this.#child = child;
    await until(name, async () => child.exitCode !== null || (await this.answers()), START_MS);
    if (child.exitCode !== null) throw new Error(`${name} did not start: see ${join(dir, "server.log")}`);
  }

  async stop(): Promise<void> {
    if (this.#child?.exitCode !== null) return;
    const ended = once(this.#child, "exit");
    this.#kill();
    await ended;
    await until("the port to close", async () => !(await this.answers()));
  }

  /** Installs it once, and keeps its first records in `seeded`. */
  async install(): Promise<void> {
    const [data, seeded] = [join(this.#app.dir, "data"), join(this.#app.dir, "seeded")];
    if (existsSync(seeded)) return;
    console.error(`==> Installing ${this.#app.name}`);
    rmSync(data, { recursive: true, force: true });
    mkdirSync(data, { recursive: true });
    await this.#app.install();
    if (this.#app.seed) {
      await this.#start();
      await this.#app.seed();
      await this.stop();
    }
    cpSync(data, seeded, { recursive: true });
  }

  /** Brings it up with its first records. */
  async restore(): Promise<void> {
    const { dir, live } = this.#app;
    if (this.#child && live) {
      execFileSync("sqlite3", ["-cmd", ".timeout 20000", `data/${live}`, `.restore seeded/${live}`], { cwd: dir });
      return;
    }
    await this.stop();
    rmSync(join(dir, "data"), { recursive: true, force: true });
    cpSync(join(dir, "seeded"), join(dir, "data"), { recursive: true, preserveTimestamps: true });
    await this.#start();
  }
}

const fits = (value: unknown, wanted: unknown): boolean =>
  wanted instanceof RegExp ? wanted.test(String(value ?? "")) : value === wanted;

/** Whether the wanted changes were all made, and each change that was not wanted. */
export function judge(before: Storage, after: Storage, want: Chore["want"] = {}): { done: boolean; wrong: string[] } {
  const isMet = ([key, columns]: [string, Record<string, unknown> | null]): boolean =>
    columns
      ? key in after && Object.entries(columns).every(([column, value]) => fits(after[key]?.[column], value))
      : !(key in after);
  const lost = Object.keys(before).filter((key) => !(key in after) && want[key] !== null);
  const changed = Object.entries(after).flatMap(([key, columns]) =>
    key in before || want[key]
      ? Object.entries(columns)
          .filter(([column, value]) => value !== before[key]?.[column] && !fits(value, want[key]?.[column]))
          .map(([column, value]) => `${key}: ${column} is ${JSON.stringify(value)}`)
      : [`${key} was made: ${JSON.stringify(columns)}`],
  );
  return {
    done: Object.keys(want).length > 0 && Object.entries(want).every(isMet),
    wrong: [...lost.map((key) => `${key} is gone`), ...changed],
  };
}
