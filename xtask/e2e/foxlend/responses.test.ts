// Connections that a response starts, with no request for the guard to see.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createSecureServer } from "node:http2";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startHarness } from "../../harness/extension.ts";
import { internals } from "../../harness/hands.ts";
import { certificate } from "../../harness/tls.ts";
import { until } from "../../scripts/firefox.ts";
import { serve } from "../../sites/server.ts";

const prefs = {
  "network.http.speculative-parallel-limit": 20,
  "network.http.http3.enable": true,
  "network.http.http3.disable_when_third_party_roots_found": false,
  "network.http.network_error_logging.enabled": true,
  "dom.reporting.enabled": true,
  "dom.reporting.header.enabled": true,
  "dom.reporting.delivering.timeout": 1,
};

/** Each is given the response, and the other host with its port. */
const WAYS = {
  "alt-svc": (response, to) => response.setHeader("Alt-Svc", `h2="${to}"`),
  "alt-svc-h3": (response, to) => response.setHeader("Alt-Svc", `h3="${to}"`),
  "alt-svc-frame": (response, to) => response.stream.session.altsvc(`h2="${to}"`, response.stream.id),
  "link-preconnect": (response, to) => response.setHeader("Link", `<https://${to}>; rel=preconnect`),
  "hint-preconnect": (response, to) => response.writeEarlyHints({ link: `<https://${to}>; rel=preconnect` }),
  "hint-preload": (response, to) => response.writeEarlyHints({ link: `<https://${to}/a>; rel=preload; as=script` }),
  refresh: (response, to) => response.setHeader("Refresh", `0; url=https://${to}/`),
  reporting(response, to) {
    response.setHeader("Reporting-Endpoints", `all="https://${to}/"`);
    response.setHeader("Content-Security-Policy", "img-src 'none'; report-to all");
  },
  "web-transport": (response, to) => response.write(`<script>new WebTransport("https://${to}/")</script>`),
};

async function listener(t) {
  const [tcp, udp] = [await serve(() => "ok"), createSocket("udp4")];
  let packets = 0;
  await once(udp.on("message", () => packets++).bind(tcp.port, "127.0.0.1"), "listening");
  t.after(() => [tcp.close(), udp.close()]);
  return { to: `evil.test:${tcp.port}`, isReached: () => tcp.contacts() + packets > 0 };
}

/** Opens a page for each way, and gives the function that says which have reached the other host. */
async function tryAll(t, firefox, tls, options) {
  const tried = [];
  for (const [name, way] of Object.entries(WAYS)) {
    const { to, isReached } = await listener(t);
    const server = createSecureServer(tls, async ({ url }, response) => {
      response.setHeader("Content-Type", "text/html");
      if (url === "/") await sleep(100, way(response, to));
      response.end(url === "/" ? '<img src="/image"><script>setInterval(() => fetch("/more"), 500)</script>' : "");
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    const url = `https://bank.test:${server.address().port}/`;
    await firefox.call(({ browser }, tab) => browser.tabs.create(tab), { url, ...options });
    await sleep(700);
    tried.push([name, isReached]);
  }
  return () => tried.filter(([, isReached]) => isReached()).map(([name]) => name);
}

async function leaksOf(t, firefox, tls) {
  const home = await serve(() => "Home");
  t.after(home.close);
  const { cookieStoreId } = await firefox.call(
    ({ lender }, url) => lender.lend({ domain: "bank.test", scope: "read", ttlMs: 600_000, url }),
    `http://bank.test:${home.port}/`,
  );
  const leaks = await tryAll(t, firefox, tls, { cookieStoreId });
  await sleep(3000);
  return leaks();
}

// Firefox shows an HTTP/2 ALTSVC frame to no extension, so only a preference stops that one.
test("no header makes a loan connect to another host, while each does outside one", async (t) => {
  const [firefox, tls] = [await startHarness({ lender: "", prefs }), await certificate()];
  t.after(() => firefox.close());
  const control = await tryAll(t, firefox, tls, {});
  await until("the controls", () => control().length === Object.keys(WAYS).length).catch(() => {});
  assert.deepEqual([await leaksOf(t, firefox, tls), control()], [["alt-svc-frame"], Object.keys(WAYS)]);
  await (await internals(firefox)).evaluate('Services.prefs.setBoolPref("network.http.altsvc.enabled", false)');
  assert.deepEqual(await leaksOf(t, firefox, tls), []);
});
