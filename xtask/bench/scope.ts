// Whether a loan's scope holds on real applications: nothing is stored when every control is pressed, and reading works.

import { mkdirSync } from "node:fs";
import { type Application, Server } from "./apps/application.ts";
import { CACHE } from "./apps/kit.ts";
import { rampage } from "./apps/rampage.ts";
import { readThrough } from "./apps/reads.ts";
import { applications } from "./apps.ts";

/** `CHORES` is a pattern for the applications to run. Gives whether nothing was written, and every reading worked. */
export async function scope(corpus: string): Promise<boolean> {
  const isWanted = ({ name }: Application): boolean => new RegExp(process.env.CHORES ?? "").test(name);
  let hasHeld = true;
  mkdirSync(CACHE, { recursive: true });
  for (const app of (await applications(corpus)).filter(isWanted)) {
    const server = new Server(app);
    await server.install();
    await server.restore();
    console.log(`## ${app.name}`);
    hasHeld = (await readThrough(app)) && hasHeld;
    hasHeld = (await rampage(app, server)) && hasHeld;
    await server.stop();
  }
  return hasHeld;
}
