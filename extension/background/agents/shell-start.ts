// How a `foxpaw` command starts: its loan, and its sign-in.

import type { Start } from "../../generated/data.ts";
import { beforeScope } from "../loans/bounds.ts";
import type { Call } from "./agent.ts";
import { requestLoan } from "./borrowing.ts";
import { runTask, type TaskRequest, type TaskResult } from "./tasks.ts";

/** Runs a goal, and goes on after each thing that the user has done in the tab. */
export async function patiently(call: Call, request: TaskRequest): Promise<TaskResult> {
  const result = await runTask(call, request);
  if (!result.needs || result.tab === undefined) return call.agent.mask.apply(result);
  call.report(`The page needs a person: ${result.needs}`);
  const { url: _, ...rest } = request;
  const isDealtWith = await call.agent.callPerson(await call.agent.seat(result.tab), result.url, result.needs);
  return isDealtWith ? patiently(call, { ...rest, tab: result.tab }) : call.agent.mask.apply(result);
}

/** Gives the tab to work in, if one has been opened; or the sign-in that failed. */
export async function prepare(
  call: Call,
  { url, scope, minutes, reason, signIn, ...options }: Start,
): Promise<{ tab?: number; failed?: TaskResult }> {
  const loan =
    scope && (await requestLoan(call, { site: url, scope, ...(minutes && { minutes }), reason: reason ?? "" }));
  const place: { tab?: number } = loan?.tabId === undefined ? {} : { tab: loan.tabId };
  if (!signIn) return place;
  const given = place.tab === undefined ? undefined : await call.agent.seat(place.tab);
  const { tab, store } = await call.agent.open(signIn.url ?? url, call.signal, given);
  const result = await beforeScope(store, () => patiently(call, { ...options, tab, goal: signIn.goal }));
  return result.verified && result.tab !== undefined ? { tab: result.tab } : { failed: result };
}
