// What the tests of agents at a person's Firefox share: an agent that connects, and a person who answers it.

import type { TestContext } from "node:test";
import { until } from "../scripts/firefox.ts";
import { type Agent, startAgent } from "./agent.ts";
import type { Desk } from "./desk.ts";

/** The reference of the first control with this label, in a tool's result. */
export const refOf = ({ page }: { page?: unknown }, label: string): string | undefined =>
  new RegExp(`\\[(\\S+)\\] \\w+ "${label}"`).exec(String(page))?.[1];

/** An agent that goes when the test ends. */
export async function connect(t: TestContext, { home }: Desk, args: string[], name?: string): Promise<Agent> {
  const agent = await startAgent(home, args, name);
  t.after(() => agent.client.close());
  return agent;
}

/** Clicks each of `buttons` while `call` waits for it, and lets its card go, so that no click is spent on that. */
export async function answer<Result>(desk: Desk, buttons: string[], call: Promise<Result>): Promise<Result> {
  const firstCard = (): Promise<string | null | undefined> =>
    desk.inside.evaluate(() => document.querySelector(".question h2")?.id);
  async function clicking(): Promise<void> {
    for (const button of buttons) {
      const card = await until("a card", firstCard);
      await desk.click(button);
      await until("the card to go", async () => (await firstCard()) !== card);
    }
  }
  await Promise.all([call.catch(() => undefined), clicking()]);
  return call;
}
