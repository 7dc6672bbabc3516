// One action of an agent's on one control. Rust rules on it, the gate and the user allow it, and the wire holds it.

import { type ActResult, act, type Control, type Snapshot, settle } from "foxpaw";
import type { Page, Upload } from "../../generated/data.ts";
import type { Bounds } from "../base/bounds.ts";
import { type AgentAct, change, json, outline, type Ruling, rule } from "../base/core.ts";
import { arrival } from "../base/navigation.ts";
import { wipeAutofill } from "../loans/autofill.ts";
import { boundsOf } from "../loans/bounds.ts";
import type { Call, Seat } from "./agent.ts";
import { approved, attachments } from "./approving.ts";
import { lastPage, read, show } from "./sight.ts";
import { Traffic } from "./traffic.ts";

interface Extras {
  files?: Upload[] | undefined;
  /** Called once the action is allowed, and once it has been done. The second takes the place of waiting for the page. */
  around?: { before(): Promise<void>; after(): Promise<void> };
}

interface Scene extends Extras {
  call: Call;
  seat: Seat;
  bounds: Bounds;
}

/** How long the requests and timers that an action has started are waited for. */
const WORK_MS = 30_000;

async function permit({ call, seat, bounds }: Scene, { needs, press }: Ruling): Promise<void> {
  const why = await bounds.shortfall(needs);
  if (why) throw new Error(seat.loan ? `${why}. Ask for it with request_loan, naming the loan` : why);
  if (!press || (await approved(call, seat.tab, press))) return;
  bounds.denied(press.label);
  throw new Error("the user did not approve that press");
}

/** Gives nothing where a link's address was loaded. */
async function perform(
  scene: Scene,
  page: Snapshot,
  asked: AgentAct,
  isCommand: boolean,
): Promise<ActResult | undefined> {
  const { call, seat, bounds, files, around } = scene;
  const ruling = rule(json(page), asked, isCommand);
  const control = page.controls.find(({ id }) => id === asked.ref) as Control;
  await permit(scene, ruling);
  const isApproved = Boolean(ruling.press) || (ruling.needs !== "read" && bounds.trustsEdits);
  const { follows } = await bounds.begin({ number: 1, action: control.label, approved: isApproved });
  await wipeAutofill(seat.tab);
  if (ruling.link && follows) return void (await call.agent.open(ruling.link, call.signal, seat));
  await around?.before();
  const request = around ? { ...ruling.request, hold: false } : ruling.request;
  const result = await act(seat.tab, control, request, page, undefined, attachments(files));
  const isMenu = asked.op === "select" && !control.options && result.reason === "submit";
  if (isMenu && !isCommand) return perform(scene, await read(seat), asked, true);
  const mayStart = ruling.press || control.href || !request.hold || asked.op === "click";
  if (around && result.ok) await around.after();
  else if (mayStart) await settle(seat.tab, { frameId: control.frameId, workMs: WORK_MS });
  return result;
}

export async function doAct(call: Call, seat: Seat, asked: AgentAct, extras: Extras): Promise<Page> {
  const { agent, signal } = call;
  const [page, bounds] = [lastPage(agent, seat), await boundsOf(seat.tab)];
  const traffic = new Traffic(seat.tab);
  try {
    const result = await perform({ call, seat, bounds, ...extras }, page, asked, false);
    await bounds.hear(false, signal);
    if ((await browser.tabs.get(seat.tab)).status === "loading")
      await arrival(seat.tab, page.url, signal).catch(() => undefined);
    // What a page sends by itself is left out.
    const heard = (await bounds.hear(true, signal)).receipts.filter(({ reason }) => reason !== "site");
    const receipts = bounds.isHeld ? heard : traffic.writes();
    const hasPosted = receipts.some(({ sent }) => sent);
    const sight = await show(agent, seat, (now) =>
      result ? change(json(page), now, asked.ref, hasPosted) : outline(now, {}),
    );
    const isBlocked = heard.some(({ sent, type }) => !sent && type !== "ping" && type !== "csp_report");
    const refusal = isBlocked ? "blocked" : result?.reason;
    return { ok: !isBlocked && (result?.ok ?? true), refusal, ...(receipts.length > 0 && { receipts }), ...sight };
  } finally {
    traffic.end();
    bounds.end();
  }
}
