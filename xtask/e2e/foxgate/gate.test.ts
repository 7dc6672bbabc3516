// The foxgate package, in Node. G-numbers are the situations of its contract.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import * as foxgate from "../../../target/npm/foxgate/index.js";

const { canonicalJson, createFoxgate, memoryStore } = foxgate;
const publicSuffix = { getDomain: (host) => (host.includes(".") ? host.split(".").slice(-2).join(".") : null) };
const tools = {
  look: "read",
  send: "submit",
  buy: { scope: "pay", amount: ({ cents }) => ({ value: cents, currency: "EUR" }) },
};
const look = { tool: "look", args: {}, domain: "shop.test", scope: "read" };
const send = { tool: "send", args: { a: 1, b: 2 }, domain: "shop.test", scope: "submit" };
const buy = (cents) => ({ tool: "buy", args: { cents }, domain: "shop.test", scope: "pay" });
const outcome = (decision) => decision.reason ?? decision.decision;

function setUp(options = {}) {
  const [clock, store] = [{ now: 1000 }, options.store ?? memoryStore()];
  const { gate, host } = createFoxgate({ tools, publicSuffix, now: () => clock.now, store, ...options });
  return {
    clock,
    store,
    gate,
    host,
    grant: (scope, more) => host.addGrant({ scope, domains: ["shop.test"], ...more }),
    check: (action) => gate.check(action).then(outcome),
    redeem: (token, action) => gate.redeem(token, action).then(outcome),
    token: async (action = send) => host.approve((await gate.check(action)).requestId),
  };
}

test("canonical JSON", () => {
  const twice = {};
  assert.equal(
    canonicalJson({ 9: -0, 10: 1e21, "\uffff": "\ud800\n", "😀": [twice, twice] }),
    '{"10":1e+21,"9":0,"😀":[{},{}],"\uffff":"\\ud800\\n"}',
  );
  const [cycle, nest] = [{}, (depth) => (depth ? [nest(depth - 1)] : 0)];
  Object.assign(cycle, { a: cycle, b: cycle });
  for (const bad of [undefined, Array(1), Number.NaN, 1n, () => 1, new Date(), { [Symbol()]: 1 }, cycle, nest(33)]) {
    assert.throws(() => canonicalJson(bad), { name: "FoxgateError", code: "not-json" });
  }
  assert.equal(canonicalJson(nest(32)).length, 65);
  assert.equal(canonicalJson("x".repeat(65_534)).length, 65_536);
  for (const size of [65_535, 1e7]) assert.throws(() => canonicalJson("x".repeat(size)), { code: "too-large" });
});

test("hosts and patterns", () => {
  assert.deepEqual(["Shop.Test.", "bücher.test", "0x7f.1"].map(foxgate.normalizeHost), [
    "shop.test",
    "xn--bcher-kva.test",
    "127.0.0.1",
  ]);
  for (const bad of ["", "a b", "a..b", "a:80", "[::1]", 7])
    assert.throws(() => foxgate.normalizeHost(bad), { code: "bad-domain" });
  for (const bad of ["*.com", "*.1.2.3.4"])
    assert.throws(() => foxgate.parsePattern(bad, publicSuffix), { code: "bad-domain" });
  const pattern = foxgate.parsePattern("*.Shop.test", publicSuffix);
  assert.deepEqual(
    ["a.b.shop.test", "shop.test", "myshop.test"].map((host) => foxgate.matchesPattern(host, pattern)),
    [true, false, false],
  );
});

test("bad options and grants are refused", async () => {
  for (const [options, code] of [
    [undefined, "bad-tools"],
    [{ tools: { buy: "pay" } }, "bad-tools"],
    [{ tools, key: {} }, "bad-key"],
    [{ tools, tokenTtlMs: Number.NaN }, "bad-option"],
  ]) {
    assert.throws(() => createFoxgate(options), { code });
  }
  for (const bad of [
    { extra: 1 },
    { domains: [] },
    { expiresAt: 1000 },
    { maxUses: 0.5 },
    { spendCap: { value: 1, currency: "eur" } },
  ]) {
    await assert.rejects(setUp().grant("read", bad), { code: "bad-grant" });
  }
});

test("validation", async () => {
  const actions = [
    look,
    { ...look, tool: "constructor", domain: "/" },
    { ...look, extra: 1 },
    { ...look, scope: "fill" },
    { ...buy(5), amount: { value: 4, currency: "EUR" } },
    buy(-1),
    null,
  ];
  assert.deepEqual(await Promise.all(actions.map(setUp().check)), [
    "no-grant",
    "unknown-tool",
    "bad-action",
    "wrong-scope",
    "wrong-amount",
    "bad-action",
    "bad-action",
  ]);
});

test("limits, and the order of grants", async () => {
  const { grant, check, gate } = setUp();
  await grant("pay", { approval: "never", spendCap: { value: 10, currency: "EUR" } });
  assert.deepEqual((await gate.check(buy(4))).action.amount, { value: 4, currency: "EUR" });
  assert.deepEqual([await check(buy(7)), await check(buy(6))], ["spend-cap", "allow"]);
  await grant("read", { maxUses: 1 });
  assert.deepEqual(await Promise.all([check(look), check(look)]), ["allow", "used-up"]);
  await grant("read", { approval: "always" });
  await grant("read");
  assert.equal(await check(look), "ask");
});

test("approvals are good once, for one action", async () => {
  const { grant, check, redeem, token, gate, host, clock } = setUp({ maxPending: 1 });
  await grant("submit");
  const { requestId } = await gate.check(send);
  assert.deepEqual(
    [(await gate.check(send)).requestId, await check({ ...send, args: {} })],
    [requestId, "too-many-requests"],
  );
  const [{ text, digest }] = await host.pending();
  assert.deepEqual([text, digest], [canonicalJson(send), createHash("sha256").update(text).digest("hex")]);
  const first = await host.approve(requestId);
  await assert.rejects(host.approve(requestId), { code: "not-found" });
  assert.deepEqual(
    await Promise.all([redeem(first, { ...send, args: { b: 2, a: 1 }, domain: "SHOP.test" }), redeem(first, send)]),
    ["allow", "token-used"],
  );
  const second = await token();
  assert.deepEqual(
    [await redeem(`${second}x`, send), await redeem(second, { ...send, args: {} }), await redeem(second, send)],
    ["bad-token", "action-changed", "token-used"],
  );
  await host.reject((await gate.check(send)).requestId);
  assert.equal(await check(send), "rejected");
  clock.now += 600_000;
  assert.equal(await check(send), "ask");
});

test("a token needs its grant, its record and its key", async () => {
  const key = await crypto.subtle.generateKey({ name: "HMAC", hash: "SHA-256" }, false, ["sign", "verify"]);
  const { grant, token, store, host, redeem } = setUp({ key });
  const { id } = await grant("submit");
  const first = await token();
  assert.deepEqual(
    [
      await setUp({ store }).redeem(first, send),
      await setUp({ key }).redeem(first, send),
      await setUp({ store, key }).redeem(first, send),
    ],
    ["bad-token", "bad-token", "allow"],
  );
  const second = await token();
  await host.revokeGrant(id);
  assert.equal(await redeem(second, send), "no-grant");
});

test("a rewind revives nothing, and a spike is not kept", async () => {
  const { grant, check, clock, host } = setUp();
  await grant("read", { expiresAt: 2000 });
  for (const now of [2000, 1500, 1e15, 1500]) {
    clock.now = now;
    assert.equal(await check(look), "expired");
  }
  await grant("read", { expiresAt: 5000 });
  assert.equal(await check(look), "allow");
  clock.now = 1e9;
  await grant("read");
  assert.equal((await host.grants()).length, 1, "long-expired grants are pruned");
  clock.now = Number.NaN;
  assert.equal(await check(look), "clock-error");
});

test("when the hook fails, nothing is saved", async () => {
  let failing = "approve";
  const { grant, token, redeem, host } = setUp({ onDecision: ({ kind }) => assert.notEqual(kind, failing) });
  await grant("submit");
  await assert.rejects(token(), { code: "hook-failed" });
  assert.equal((await host.pending()).length, 1);
  failing = "redeem";
  const good = await token();
  assert.equal(await redeem(good, send), "hook-failed");
  failing = "";
  assert.equal(await redeem(good, send), "allow");
});

test("a hook may call its own gate, and an action is frozen when it is queued", async () => {
  const { grant, check, host, gate } = setUp({
    onDecision: async ({ action, decision }) => action.args.revoke && host.revokeGrant(decision.grantId),
  });
  await grant("read");
  const action = { ...look, args: { n: 1 } };
  const queued = gate.check(action);
  action.args.n = 2;
  assert.deepEqual((await queued).action.args, { n: 1 });
  assert.equal(await check({ ...look, args: { revoke: true } }), "no-grant");
});

test("a malformed record is kept, and an unversioned one opens", async () => {
  const grant = {
    id: "a".repeat(32),
    scope: "read",
    domains: ["shop.test"],
    createdAt: 1,
    approval: "never",
    uses: 3,
    spent: 0,
  };
  for (const [record, expected] of [
    [[], "storage-error"],
    [{ time: 1, grants: [{ ...grant, uses: "3" }], requests: [] }, "storage-error"],
    [{ time: 1, grants: [grant], requests: [] }, "allow"],
  ]) {
    const { store, check } = setUp();
    await store.set("foxgate", record);
    assert.equal(await check(look), expected);
    assert.deepEqual(
      await store.get("foxgate"),
      expected === "allow" ? { version: 1, time: 1000, grants: [{ ...grant, uses: 4 }], requests: [] } : record,
    );
  }
  const broken = new Error("disk");
  await assert.rejects(
    setUp({ store: { get: () => Promise.reject(broken) } }).host.grants(),
    (error) => error === broken,
  );
});

test("rules", async () => {
  const { grant, gate, host, check, clock, store } = setUp();
  const rule = (effect, more) => host.addRule({ site: "Shop.test", scope: "submit", effect, ...more });
  const strict = await grant("submit");
  const allow = await rule("allow");
  assert.equal(await check(send), "ask");
  await host.revokeGrant(strict.id);
  await grant("submit", { rules: true });
  assert.deepEqual([await check(send), (await gate.check(send)).ruleId], ["allow", allow.id]);
  await rule("ask");
  await rule("deny", { tool: "send", expiresAt: 2000 });
  assert.equal(await check(send), "rule");
  clock.now = 2000;
  assert.deepEqual(
    [await check(send), (await store.get("foxgate-rules")).length, await host.removeRule(allow.id)],
    ["ask", 2, true],
  );
  for (const bad of [{ site: "www.shop.test" }, { scope: "pay" }, { tool: "look" }])
    await assert.rejects(rule("deny", bad), { code: "bad-rule" });
  await store.set("foxgate-rules", [allow, allow]);
  assert.equal(await check(send), "storage-error");
});

test("an action as a person sees it", () => {
  const action = {
    ...send,
    tool: "send_form",
    args: { form: "Pay", fields: { to: "a\u202eb", note: "" }, n: [1] },
    amount: { value: 5, currency: "EUR" },
  };
  assert.deepEqual(foxgate.visibleAction(action), {
    site: "shop.test",
    what: "Send form Pay.",
    rows: [
      ["to", "a⟨U+202E⟩b"],
      ["note", '""'],
      ["n", "[1]"],
    ],
    scope: 'Scope: submit. Amount: {"value":5,"currency":"EUR"}.',
  });
});
