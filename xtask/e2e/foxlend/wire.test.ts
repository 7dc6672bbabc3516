// A page in a loan tries every way to write. Its own server says which got through.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startHarness } from "../../harness/extension.ts";
import { until } from "../../scripts/firefox.ts";
import { html, serve } from "../../sites/server.ts";

const post = (body) => `fetch(to, { method: "POST", body: ${body}, headers: { "Content-Type": "application/json" } })`;
const graphql = (body) => post(`JSON.stringify(${body})`).replace("(to", '(to + "/graphql"');
const form = (more = "") =>
  `add("form", { action: to, method: "post", target: add("iframe", { name: "f" + Math.random() }).name, ${more} }).submit()`;
const worker = (kind, path) => `keep.push(new ${kind}("${path}?" + to))`;

const WRITES = {
  form: form(),
  multipart: form('enctype: "multipart/form-data", innerHTML: "<input name=a value=b>"'),
  fetch: post('"{}"'),
  put: 'fetch(to, { method: "PUT" })',
  delete: 'fetch(to, { method: "DELETE" })',
  lasting: 'fetch(to, { method: "POST", keepalive: true })',
  blob: post("new Blob([new Uint8Array([255, 0])])"),
  xhr: 'const x = new XMLHttpRequest(); x.open("PATCH", to); x.send("a=1")',
  beacon: 'navigator.sendBeacon(to, "x")',
  ping: 'add("a", { href: "/empty", ping: to, target: add("iframe", { name: "pinged" }).name }).click()',
  worker: worker("Worker", "/worker.js"),
  "shared-worker": worker("SharedWorker", "/worker.js"),
  "service-worker": 'navigator.serviceWorker.register("/worker.js?" + to, { scope: "/nowhere/" + Math.random() })',
  "new-frame": 'add("iframe", { srcdoc: "<script>fetch(`" + to + "`, { method: `POST` })<\\/script>" })',
  "override-header": 'fetch(to, { headers: { "X-HTTP-Method-Override": "DELETE" } })',
  "override-query": 'fetch(to + "?_method=delete")',
  "override-to-get": 'fetch(to + "?_method=GET", { method: "POST" })',
  "redirect-307": 'fetch("/search?" + to, { method: "POST" })',
  autosave: `const field = add("input", { onchange: () => ${post('"{}"')} }); field.dispatchEvent(new Event("change"))`,
  "acting-fetch": 'fetch(to + "/3/delete")',
  "acting-frame": 'add("iframe", { src: to + "?action=trash" })',
  "acting-image": 'add("img", { src: to + "/logout" })',
  "acting-script": 'add("script", { src: to + "/3/approve" })',
  "acting-redirect": 'add("img", { src: "/search?" + to + "/3/delete" })',
  "override-image": 'add("img", { src: to + "?_method=DELETE" })',
  socket: "keep.push(new WebSocket(to))",
  mutation: graphql('{ query: "mutation { pay }" }'),
  "mutation-by-get": 'fetch(to + "/graphql?query=mutation{pay}")',
  "batched-mutation": graphql('[{ query: "{ me }" }, { query: "mutation { pay }" }]'),
  persisted: graphql('{ extensions: { persistedQuery: { version: 1, sha256Hash: "ab12" } } }'),
  malformed: graphql('{ query: "query { me " }'),
  huge: graphql('{ query: "{ me }", variables: { pad: "x".repeat(2e6) } }'),
};
const READS = {
  get: "fetch(to)",
  icon: 'add("img", { src: to + "/delete.svg" })',
  head: 'fetch(to, { method: "HEAD" })',
  query: graphql('{ query: "query Me { me { name } }" }'),
  "batched-queries": graphql('[{ query: "{ me }" }, { query: "{ you }" }]'),
};
const WAYS = { ...WRITES, ...READS };

const PAGE = `<form method="post" action="/way/page"></form><script>
  const keep = [], add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const ways = { ${Object.entries(WAYS).map(([name, code]) => `"${name}": async (to) => { ${code} }`)} };
  const rpc = (method) => fetch("/way/rpc", { method: "POST", body: JSON.stringify({ method }) });
  function attempt(names) { for (const name of names) ways[name]("/way/" + name).catch(() => {}); }
  fetch("/search", { method: "POST" }).then(() => rpc("list")).then(() => fetch("/loaded"));
  if (location.search) attempt(location.search.slice(1).split(","));
</script>`;

const site = await serve(({ path, query }, response) => {
  const [[given] = [""]] = query;
  if (path === "/search" && given) return void response.writeHead(307, { Location: given }).end();
  if (path !== "/worker.js") return path === "/" ? html("Office", PAGE) : "ok";
  response.setHeader("Content-Type", "text/javascript");
  return `fetch("${given}", { method: "POST" })`;
});
const LENDER = `enforceScope: true, now: () => Date.now() + (globalThis.skew ?? 0),
  askAboutWrite: async (write, signal, others) => {
    (globalThis.asked ??= []).push({ ...write, others });
    const answer = await globalThis.answer();
    return [write, ...others].map(() => answer);
  }`;
const prefs = {
  "browser.send_pings": true,
  "security.mixed_content.upgrade_display_content": false,
  "dom.securecontext.allowlist": "office.test",
  "security.warn_submit_secure_to_insecure": false,
};
const firefox = await startHarness({ lender: LENDER, prefs });
after(() => firefox.close().then(site.close));
const url = `http://office.test:${site.port}/`;
await firefox.call((page) => page.lender.wire.onReceipt.addListener((receipt) => page.receipts.push(receipt)));

const reached = () => [...new Set(site.visits.flatMap(({ path }) => /^\/way\/([^/]+)/.exec(path)?.[1] ?? []))].sort();
const receipts = () => firefox.call((page) => page.receipts);
const asked = () => firefox.call((page) => page.asked);
const inPage = (tabId, name, ...args) =>
  firefox.call(
    ({ browser }, tabId, name, args) =>
      browser.scripting.executeScript({
        target: { tabId },
        world: "MAIN",
        args: [name, args],
        // biome-ignore lint/security/noGlobalEval: the test's own page names its own functions
        func: (name, args) => void eval(name)(...args),
      }),
    tabId,
    name,
    args,
  );

/** A loan whose page has loaded, with a step under way. `answer` is what the user says; "wait" says nothing yet. */
async function stage(t, scope, answer, approved = false, onLoad = []) {
  site.visits.length = 0;
  const loan = await firefox.call(
    (page, url, scope, answer) => {
      const waiting = () => new Promise((resolve) => Object.assign(page, { say: resolve }));
      const say = answer === "wait" ? waiting : async () => answer;
      Object.assign(page, { asked: [], receipts: [], answer: say });
      return page.lender.lend({ domain: "office.test", scope, ttlMs: 600_000, url });
    },
    onLoad.length > 0 ? `${url}?${onLoad}` : url,
    scope,
    answer,
  );
  t.after(() => firefox.call(({ lender }, id) => lender.revoke(id), loan.id));
  await until("the page", () => site.visits.some(({ path }) => path === "/loaded"));
  if (onLoad.length > 0) return loan;
  const step = { number: 3, action: "Save", approved };
  await firefox.call(({ lender }, tab, step) => lender.wire.begin(tab, step), loan.tabId, step);
  site.visits.length = 0;
  return { ...loan, attempt: (...names) => inPage(loan.tabId, "attempt", names) };
}

const blockedWays = async () =>
  [...new Set((await receipts()).filter(({ sent }) => !sent).map(({ url }) => url.split("/")[4]))].sort();

test("an approved press lets every kind of write through, and each leaves a receipt", async (t) => {
  const loan = await stage(t, "submit", "no", true);
  await loan.attempt(...Object.keys(WAYS));
  await until("every way", () => reached().length === Object.keys(WAYS).length).catch(() => {});
  assert.deepEqual([reached(), await asked()], [Object.keys(WAYS).sort(), []]);
  const { at, id, ...receipt } = await until("a status", async () =>
    (await receipts()).find(({ url, status }) => url.endsWith("/override-query") && status),
  );
  assert.deepEqual(receipt, {
    ...{ loanId: loan.id, tabId: loan.tabId, method: "DELETE", url: `${url}way/override-query` },
    ...{ type: "xmlhttprequest", sent: true, reason: "approved", status: 200, step: 3, action: "Save" },
  });
});

for (const scope of ["read", "fill"]) {
  test(`a ${scope} loan writes in no way, even if its press is called approved`, async (t) => {
    const loan = await stage(t, scope, "no", true);
    await loan.attempt(...Object.keys(WAYS));
    await until("every block", async () => (await blockedWays()).length === Object.keys(WRITES).length).catch(() => {});
    await sleep(500);
    assert.deepEqual([reached(), await blockedWays()], [Object.keys(READS).sort(), Object.keys(WRITES).sort()]);
  });
}

for (const scope of ["read", "submit"]) {
  test(`what a page sends as it loads is held under ${scope}, asked about together, and each leaves a receipt`, async (t) => {
    const ways = ["acting-fetch", "blob", "delete", "form", "mutation", "put"];
    await stage(t, scope, "no", false, [...ways, "beacon", "acting-image"]);
    await until("every block", async () => (await blockedWays()).length === ways.length + 2);
    const questions = await asked();
    const named = questions.flatMap((own) => [own, ...own.others]).map(({ url }) => url.split("/")[4]);
    assert.deepEqual([reached(), named.sort()], [["rpc"], ways]);
    // Firefox shows a request that it has bundled with a held one only after the answer.
    assert.ok(questions.length <= ways.length / 2, `${questions.length} questions`);
  });
}

test("a loan that is lowered loses its open socket", async (t) => {
  const loan = await stage(t, "submit", "no");
  await loan.attempt("socket");
  await until("the socket", () => reached().includes("socket"));
  const hasSocket = () => firefox.call(({ lender }, tab) => lender.wire.state(tab).hasSocket, loan.tabId);
  assert.equal(await hasSocket(), true);
  await firefox.call(({ lender }, id) => lender.rescope(id, "read"), loan.id);
  await until("a fresh page", () => site.visits.some(({ path }) => path === "/loaded"));
  assert.equal(await hasSocket(), false);
});

test("what a page sent as it loaded passes again, but not another operation at that address", async (t) => {
  const { tabId } = await stage(t, "read", "no");
  for (const method of ["list", "remove"]) await inPage(tabId, "rpc", method);
  await until("both", async () => site.visits.length > 0 && (await blockedWays()).length > 0);
  assert.deepEqual(
    [site.visits.map(({ body }) => body), (await asked()).map(({ shapes }) => shapes[0].operation)],
    [['{"method":"list"}'], ["method=remove"]],
  );
});

test("a held form goes once the user allows it, and makes no rule", async (t) => {
  const { tabId } = await stage(t, "fill", "wait");
  await inPage(tabId, "(() => document.forms[0].submit())");
  await until("the question", async () => (await asked()).length === 1);
  assert.deepEqual(reached(), []);
  await firefox.call((page) => page.say("once"));
  await until("the form", () => reached().includes("page"));
  assert.deepEqual(await firefox.call(({ lender }) => lender.wire.rules()), []);
});

test("always makes a rule, which later loans follow until it is removed", async (t) => {
  await (await stage(t, "read", "always")).attempt("put");
  await until("the write", () => reached().includes("put"));
  const later = await stage(t, "read", "no");
  await later.attempt("put");
  await until("the write", () => reached().includes("put"));
  const [rule] = await firefox.call(({ lender }) => lender.wire.rules());
  assert.deepEqual([await asked(), rule.site, rule.shape.path], [[], "office.test", "/way/put"]);
  await firefox.call(({ lender }, id) => lender.wire.removeRule(id), rule.id);
  await later.attempt("put");
  await until("the block", async () => (await blockedWays()).includes("put"));
  assert.equal(site.visits.filter(({ path }) => path === "/way/put").length, 1);
});

for (const [reason, meanwhile] of [
  ["timeout", (page) => Object.assign(page, { skew: 121_000 }) && 0],
  ["ended", (page, id) => page.lender.revoke(id)],
]) {
  test(`a yes that comes too late lets nothing through: ${reason}`, async (t) => {
    const loan = await stage(t, "submit", "wait");
    await loan.attempt("lasting");
    await until("the question", async () => (await asked()).length === 1);
    await firefox.call(meanwhile, loan.id);
    await firefox.call((page) => page.say("once"));
    const receipt = await until("the block", async () => (await receipts()).find(({ sent }) => !sent));
    await sleep(300);
    assert.deepEqual([receipt.reason, reached()], [reason, []]);
  });
}
