// How long `foxpaw run --headless` takes to its first action, beside a Firefox that only opens the same page.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { foxpaw } from "../harness/agent.ts";
import { scratch } from "../scripts/firefox.ts";
import { deadPort, html, serve } from "../sites/server.ts";
import { interleaved, type Row } from "./measure.ts";

const PAGE = `<label>City <input oninput="fetch('/typed')"></label><script>onload = () => fetch("/loaded")</script>`;

/** The throwaway profile's own preferences, which turn Firefox's services off. */
const quietPrefs = (): string[][] =>
  [...readFileSync("foxpaw-mcp/src/throwaway/prefs.rs", "utf8").matchAll(/^ {4}\("([\w.-]+)", "(.*)"\),$/gm)].map(
    (found) => found.slice(1),
  );

export async function start(): Promise<Row[]> {
  console.error("==> Timing a start");
  let awaited = { path: "", ...Promise.withResolvers<number>() };
  const site = await serve(({ path }) => {
    if (path === awaited.path) awaited.resolve(performance.now());
    return html("Page", PAGE);
  });
  const [url, dead] = [`http://127.0.0.1:${site.port}/`, await deadPort()];
  const loopback = [
    ["network.dns.forceResolve", "127.0.0.1"],
    ["network.socket.forcePort", `80=${dead};443=${dead}`],
  ];
  async function timeTo(path: string, ending: Promise<unknown>): Promise<number> {
    const began = performance.now();
    awaited = { path, ...Promise.withResolvers() };
    ending.then(() => awaited.reject(new Error(`Firefox ended before ${path}`)));
    return (await awaited.promise) - began;
  }
  async function ours(): Promise<number> {
    const prefs = loopback.flatMap((pair) => ["--pref", pair.join("=")]);
    const running = foxpaw(scratch(), [
      "run",
      "--headless",
      ...prefs,
      "--url",
      url,
      "--goal",
      "city: Oslo, do not submit",
    ]);
    return timeTo("/typed", running).finally(() => running);
  }
  async function bare(): Promise<number> {
    const profile = scratch();
    const spelled = (text = ""): string => (/^(true|false|-?\d+)$/.test(text) ? text : JSON.stringify(text));
    const lines = [...quietPrefs(), ...loopback].map(([name, value]) => `user_pref("${name}", ${spelled(value)});`);
    writeFileSync(join(profile, "user.js"), lines.join("\n"));
    const env = { ...process.env, HOME: profile, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" };
    const args = ["--headless", "--no-remote", "--profile", profile, url];
    const firefox = spawn(process.env.FIREFOX ?? "firefox", args, { env, stdio: "ignore" });
    const ending = once(firefox, "exit");
    return timeTo("/loaded", ending).finally(() => firefox.kill("SIGKILL") && ending);
  }
  const [time = 0, baseline] = await interleaved(9, [ours, bare]).finally(site.close);
  const what = "`foxpaw run --headless` to its first action, beside a bare Firefox to a loaded page";
  return [{ what, ours: time, baseline, unit: "ms", target: "1.2" }];
}
