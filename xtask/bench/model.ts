// Proves the protocol against a real llama.cpp server, from the extension and from the command line. The model is far
// too small to plan, so what counts is that its replies keep to the schemas, and that it writes nothing.

import { spawn } from "node:child_process";
import { foxpaw } from "../harness/agent.ts";
import { startDesk } from "../harness/desk.ts";
import { command, scratch, until } from "../scripts/firefox.ts";
import { depot } from "../sites/depot.ts";
import { GOAL } from "../sites/model.ts";
import { serve } from "../sites/server.ts";

/** `file` is a GGUF model, and `llama-server` must be on the PATH. */
export async function model(file: string): Promise<boolean> {
  const [{ routes, changes }, spare] = [depot(), await serve(() => "")];
  const [site, url] = [
    await serve((visit, response) => routes[visit.path]?.(visit, response)),
    `http://127.0.0.1:${spare.port}`,
  ];
  spare.close();
  const flags = ["--model", file, "--port", String(spare.port), "--ctx-size", "8192", "--api-key", "trial-key"];
  const server = spawn("llama-server", flags, { stdio: "ignore" });
  const desk = await startDesk({ edition: "foxpaw" });
  try {
    await until(
      "llama-server",
      () =>
        fetch(`${url}/health`).then(
          ({ ok }) => ok,
          () => false,
        ),
      60_000,
    );
    const test = (key: string): Promise<string> =>
      command(desk, "testModel", { url, model: "small", key }).then(
        () => "it answers",
        (error: Error) => error.message,
      );
    const [right, wrong] = [await test("trial-key"), await test("another")];
    const args = ["run", "--headless", "--json", "--url", `http://127.0.0.1:${site.port}/tools`, "--goal", GOAL];
    const { stdout } = await foxpaw(
      scratch(),
      [...args, "--model-url", url, "--model", "small", "--model-tokens", "4000"],
      { FOXPAW_MODEL_KEY: "trial-key" },
    );
    const { model: used, status, verified, blockedReason, message } = JSON.parse(stdout);
    console.log({ right, wrong, used, status, verified, why: blockedReason ?? message, changes });
    const isAsked = changes.join() === (verified ? "Pipe Wrench: fee=41" : "");
    return right === "it answers" && /401/.test(wrong) && used?.replyTokens > 0 && status !== "error" && isAsked;
  } finally {
    server.kill();
    await desk.close().then(site.close);
  }
}
