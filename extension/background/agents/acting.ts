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
import { SentCall } from "./sent-calls.ts";
import { lastPage, read, show } from "./sight.ts";
import { Traffic } from "./traffic.ts";

interface Extras {
  files?: Upload[] | undefined;
  /** Press even though an equal press may have gone through. */
  again?: boolean | undefined;
  /** Called once the action is allowed, and once it has been done. The second takes the place of waiting for the page. */
  around?: { before(): Promise<void>; after(): Promise<void> };
}

interface Scene extends Extras {
  call: Call;
  seat: Seat;
  bounds: Bounds;
  /** Set once a press that may write is on record. */
  sent?: SentCall;
}

/** How long the requests and timers that an action has started are waited for. */
const WORK_MS = 30_000;

async function permit(scene: Scene, { needs, press }: Ruling): Promise<void> {
  const { call, seat, bounds, again } = scene;
  const why = await bounds.shortfall(needs);
  if (why) throw new Error(seat.loan ? `${why}. Ask for it with request_loan, naming the loan` : why);
  if (!press) return;
  const sent = new SentCall(call, press.url, [press.label, press.record, press.fields, press.selection?.names]);
  const objection = again ? undefined : await sent.objection();
  if (objection) throw new Error(objection);
  if (!(await approved(call, seat.tab, press))) {
    bounds.denied(press.label);
    throw new Error("the user did not approve that press");
  }
  scene.sent = sent;
  await sent.begin();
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
  const [traffic, scene]: [Traffic, Scene] = [new Traffic(seat.tab), { call, seat, bounds, ...extras }];
  try {
    const result = await perform(scene, page, asked, false);
    await bounds.hear(false, signal);
    if ((await browser.tabs.get(seat.tab)).status === "loading")
      await arrival(seat.tab, page.url, signal).catch(() => undefined);
    const { receipts: heard } = await bounds.hear(true, signal);
    const receipts = bounds.isHeld ? [...heard] : traffic.writes();
    const posts = receipts.filter((own) => own.sent && own.reason !== "site" && !("idle" in own));
    const hasPosted = posts.length > 0;
    await scene.sent?.end(!hasPosted ? "unsent" : posts.every(({ status }) => status) ? "sent" : "unknown");
    const sight = await show(agent, seat, (now) =>
      result ? change(json(page), now, asked.ref, hasPosted) : outline(now, {}),
    );
    const isBlocked = heard.some(
      ({ sent, idle, step, type }) => !sent && step !== undefined && (!idle || type === "beacon"),
    );
    const refusal = isBlocked ? "blocked" : result?.reason;
    return { ok: !isBlocked && (result?.ok ?? true), refusal, ...(receipts.length > 0 && { receipts }), ...sight };
  } finally {
    traffic.end();
    bounds.end();
  }
}
