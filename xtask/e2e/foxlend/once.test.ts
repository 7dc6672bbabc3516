// With no option set: a read loan cannot write, and Firefox does not repeat a write whose connection fails.

import assert from "node:assert/strict";
import { once } from "node:events";
import { constants, createSecureServer } from "node:http2";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startHarness } from "../../harness/extension.ts";
import { certificate } from "../../harness/tls.ts";
import { until } from "../../scripts/firefox.ts";
import { html, serve } from "../../sites/server.ts";

const PAGE = html("Pay", '<form method="post"><input name="amount" value="5"></form>');
const stored = [];
/** Stores each POST, and fails the first of its address with no answer. */
function answer(method, path, fail) {
  if (method === "POST" && stored.push(path) && stored.indexOf(path) === stored.length - 1) return void fail();
  return PAGE;
}
const first = await serve(({ method, path }, response) => answer(method, path, () => response.socket.destroy()));
const second = createSecureServer(await certificate(), (request, response) =>
  request.resume().on("end", () => {
    const reset = () => request.stream.on("error", () => {}).close(constants.NGHTTP2_INTERNAL_ERROR);
    const page = answer(request.method, request.url, reset);
    if (page) response.writeHead(200, { "Content-Type": "text/html" }).end(page);
  }),
).listen(0, "127.0.0.1");
second.on("session", (session) => session.on("error", () => {}).unref());
await once(second.unref(), "listening");
const firefox = await startHarness({ lender: "" });
after(() => firefox.close().then(first.close));

const ORIGINS = {
  "HTTP/1.1": `http://bank.test:${first.port}`,
  "HTTP/1.1 on loopback": `http://127.0.0.1:${first.port}`,
  "HTTP/2": `https://bank.test:${second.address().port}`,
};

/** Gives how often the server has stored it. */
async function send(tabId, way, path) {
  await firefox.call(
    ({ browser }, tabId, way, path) => {
      const func = (way, path) => {
        const form = Object.assign(document.forms[0], { action: path });
        way === "form" ? form.submit() : fetch(path, { method: "POST", body: "amount=5" }).catch(() => {});
      };
      return browser.scripting.executeScript({ target: { tabId }, world: "MAIN", func, args: [way, path] });
    },
    tabId,
    way,
    path,
  );
  await until("the write", () => stored.includes(path), 2000).catch(() => {});
  await sleep(400);
  return stored.filter((own) => own === path).length;
}

async function lent(t, url, scope) {
  const lend = ({ lender }, url, scope) =>
    lender.lend({ domain: new URL(url).host, local: true, url, scope, ttlMs: 60_000 });
  const { id, cookieStoreId } = await firefox.call(lend, url, scope);
  t.after(() => firefox.call(({ lender }, id) => lender.revoke(id), id));
  return firefox.open(url, { cookieStoreId });
}

for (const [at, [protocol, origin]] of Object.entries(ORIGINS).entries()) {
  for (const way of ["form", "fetch"]) {
    test(`a ${way} over ${protocol} goes once in a loan, and twice outside one`, async (t) => {
      assert.equal(await send(await firefox.open(origin), way, `/own-${way}-${at}`), 2);
      assert.equal(await send(await lent(t, origin, "submit"), way, `/lent-${way}-${at}`), 1);
    });
  }
}

test("a tab outside any loan can be given the same", async () => {
  const tabId = await firefox.open(ORIGINS["HTTP/1.1"]);
  await firefox.call(({ lender }, tabId) => void lender.wire.sendOnce(tabId), tabId);
  assert.equal(await send(tabId, "fetch", "/guarded"), 1);
});

test("a read or fill loan cannot write, though its lender has no option for that", async (t) => {
  for (const scope of ["read", "fill"])
    assert.equal(await send(await lent(t, ORIGINS["HTTP/1.1"], scope), "fetch", `/${scope}`), 0);
});
