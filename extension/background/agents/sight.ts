// Reads an agent's tab, and remembers the reading that its refs belong to.

import { type Snapshot, settle, snapshot } from "foxpaw";
import { json, type Sight } from "../base/core.ts";
import { pause } from "../base/navigation.ts";
import { wipeAutofill } from "../loans/autofill.ts";
import type { Agent, Seat } from "./agent.ts";

const READ_TRIES = 40;
const DRAWING_MS = 3000;

/** A tab cannot be read while its document is being replaced. */
export async function read({ tab }: Seat, options?: { maxText: number }): Promise<Snapshot> {
  for (let tries = 1; ; tries++) {
    try {
      const page = await snapshot(tab, undefined, options);
      if (!(await wipeAutofill(tab))) return page;
      if (tries >= READ_TRIES) throw new Error("Firefox keeps filling a login in");
    } catch {
      if (tries >= READ_TRIES || (tries > 3 && (await browser.tabs.get(tab)).status !== "loading")) {
        throw new Error("the tab shows no web page that can be read: see `blocked`, or `open` another address");
      }
      await pause(100);
    }
  }
}

/** An application that draws itself by script is blank for a moment after it has loaded. */
export async function readDrawn(seat: Seat): Promise<Snapshot> {
  const isBlank = ({ controls, text }: Snapshot): boolean => controls.length === 0 && text === "";
  const first = await read(seat);
  if (!isBlank(first)) return first;
  for (const end = Date.now() + DRAWING_MS; Date.now() < end && isBlank(await read(seat)); ) await pause(100);
  await settle(seat.tab);
  return read(seat);
}

export async function show(
  agent: Agent,
  seat: Seat,
  sightOf: (page: string) => Sight,
  reading: (seat: Seat) => Promise<Snapshot> = read,
): Promise<Sight & { tab: number }> {
  const page = await reading(seat);
  agent.memory(seat.tab).page = page;
  const sight = sightOf(json(page));
  agent.callPerson(seat, page.url, sight.needs);
  return { tab: seat.tab, ...sight };
}

export function lastPage(agent: Agent, { tab }: Seat): Snapshot {
  const { page } = agent.memory(tab);
  if (!page) throw new Error("take a snapshot of the tab first");
  return page;
}
