// One action of an agent's on one control. Rust rules on it, the gate and the user allow it, and the wire holds it.

import { type ActResult, act, type Control, type Receipt, type Snapshot, settle } from "foxpaw";
import type { Bounds } from "../bounds.ts";
import { change, type Deed, json, outline, type Ruling, rule } from "../core.ts";
import { boundsOf } from "../loan-bounds.ts";
import { arrival } from "../navigation.ts";
import type { Call, Seat } from "./agent.ts";
import { wipeAutofill } from "./autofill.ts";
import { lastPage, read, show } from "./sight.ts";
import { approved, attachments, type Upload } from "./tasks.ts";

interface Scene {
  call: Call;
  seat: Seat;
  bounds: Bounds;
  files: Upload[] | undefined;
}

/** A receipt as an agent is told it. What a page sends by itself is left out. */
const told = (receipts: readonly Receipt[]): Receipt[] => receipts.filter(({ reason }) => reason !== "site");

async function permit({ call, seat, bounds }: Scene, { needs, press }: Ruling): Promise<void> {
  const why = await bounds.shortfall(needs);
  if (why) throw new Error(seat.loan ? `${why}. Ask for it with request_loan, naming the loan` : why);
  if (!press || (await approved(call, seat.tab, press))) return;
  bounds.denied(press.label);
  throw new Error("the user did not approve that press");
}

/** Gives nothing where a link's address was loaded. */
async function perform(scene: Scene, page: Snapshot, deed: Deed, isCommand: boolean): Promise<ActResult | undefined> {
  const { call, seat, bounds, files } = scene;
  const ruling = rule(json(page), deed, isCommand);
  const control = page.controls.find(({ id }) => id === deed.ref) as Control;
  await permit(scene, ruling);
  const isApproved = Boolean(ruling.press) || (ruling.needs !== "read" && bounds.trustsEdits);
  const { follows } = await bounds.begin({ number: 1, action: control.label, approved: isApproved });
  await wipeAutofill(seat.tab);
  if (ruling.link && follows) return void (await call.agent.open(ruling.link, call.signal, seat));
  const result = await act(seat.tab, control, ruling.request, page, undefined, attachments(files));
  const isMenu = deed.op === "select" && !control.options && result.reason === "submit";
  if (isMenu && !isCommand) return perform(scene, await read(seat), deed, true);
  if (ruling.press || control.href || !ruling.request.hold) await settle(seat.tab);
  return result;
}

export async function doDeed(call: Call, seat: Seat, deed: Deed, files: Upload[] | undefined): Promise<object> {
  const { agent, signal } = call;
  const [page, bounds] = [lastPage(agent, seat), await boundsOf(seat.tab)];
  try {
    const result = await perform({ call, seat, bounds, files }, page, deed, false);
    await bounds.hear(false, signal);
    if ((await browser.tabs.get(seat.tab)).status === "loading")
      await arrival(seat.tab, page.url, signal).catch(() => undefined);
    const receipts = told((await bounds.hear(true, signal)).receipts);
    const sight = await show(agent, seat, result ? (now) => change(json(page), now, deed.ref) : outline);
    const isBlocked = receipts.some(({ sent, type }) => !sent && type !== "ping" && type !== "csp_report");
    const refusal = isBlocked ? "blocked" : result?.reason;
    return { ok: !isBlocked && (result?.ok ?? true), refusal, ...(receipts.length > 0 && { receipts }), ...sight };
  } finally {
    bounds.end();
  }
}
