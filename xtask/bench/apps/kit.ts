// What our own applications share: where they live, installing them, and reading their SQLite files.

import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Storage } from "./application.ts";

/** Every application's, the corpus's too. */
export const PASSWORD = "plum-Kettle-42";
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "foxpaw-apps");

export function placeOf(name: string, port: number): { name: string; base: string; dir: string } {
  return { name, base: `http://127.0.0.1:${port}`, dir: join(CACHE, name) };
}

export function shell(cwd: string, script: string, env: Record<string, string> = {}): string {
  return execFileSync("bash", ["-ec", script], {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1e8,
  });
}

/** Installs Python packages into `env` in `dir`. */
export function python(dir: string, packages: string): void {
  shell(
    dir,
    `python3 -m venv env && env/bin/pip install -q uv && env/bin/uv pip install --native-tls -q -p env ${packages}`,
  );
}

export function debian(packages: string): void {
  shell(CACHE, `apt-get install -y --no-install-recommends ${packages}`, { DEBIAN_FRONTEND: "noninteractive" });
}

/** Each query's rows, named by its kind and the row's `key`. */
export function stored(file: string, queries: Record<string, string>): Storage {
  const database = new DatabaseSync(file, { timeout: 20_000 });
  const storage: Storage = {};
  for (const [kind, query] of Object.entries(queries)) {
    for (const { key, ...columns } of database.prepare(query).all()) {
      const name = `${kind} ${key}`;
      storage[name in storage ? `${name}, twice` : name] = columns;
    }
  }
  database.close();
  return storage;
}

/** Sends JSON, and gives the answer. */
export async function send<Answer>(
  url: string,
  body: unknown,
  headers: Record<string, string> = {},
  method = "POST",
): Promise<Answer> {
  const response = await fetch(url, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text.slice(0, 200)}`);
  return JSON.parse(text || "null");
}
