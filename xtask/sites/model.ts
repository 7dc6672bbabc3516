// A model's endpoint, in OpenAI's protocol, whose replies a test has written down.

import { type Site, serve } from "./server.ts";

export interface ScriptedModel extends Site {
  /** What is still to be said: a reply, or an HTTP status. After that, the model says that all is done. */
  replies: (object | number)[];
  /** The text of each prompt, and the key that came with it. */
  prompts: string[];
  keys: Set<string | undefined>;
}

export async function scriptedModel(): Promise<ScriptedModel> {
  const [replies, prompts, keys] = [[] as ScriptedModel["replies"], [] as string[], new Set<string | undefined>()];
  const site = await serve(({ body }, response) => {
    const reply = replies.shift() ?? { steps: [], status: "done" };
    keys.add(response.req.headers.authorization);
    if (typeof reply === "number") return void response.writeHead(reply, { "retry-after": "0" }).end();
    prompts.push(JSON.parse(body).messages.at(-1).content);
    return JSON.stringify({ choices: [{ message: { content: JSON.stringify(reply) }, finish_reason: "stop" }] });
  });
  return { ...site, replies, prompts, keys };
}

export const GOAL = "From now on the Pipe Wrench goes out for 41 a day, so see to that";

/** What a model makes of `GOAL` for the depot. */
export const INTENT = {
  changes: [
    { kind: "change", record: ["Pipe Wrench"], values: [{ says: "41", value: "41", field: ["fee", "price"] }] },
  ],
};

export const done = (...steps: object[]): object => ({ steps, status: "done" });

export const setting = (row: string, field: string, value: string, button = "Save"): object[] => [
  { do: "set", row, values: [{ field, value }] },
  { do: "press", target: button },
];
