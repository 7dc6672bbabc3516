// snapshot, act and settle by themselves, from the packed tarball.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";

const pages = await startPages({ tarballs: true });
after(() => pages.close());

const snapshot = () => pages.call(({ foxpaw }, tab) => foxpaw.snapshot(tab), pages.tab);
const act = (page, label, request) =>
  pages.call(
    ({ foxpaw }, tab, control, request, page) => foxpaw.act(tab, control, request, page),
    pages.tab,
    page.controls.find((control) => control.label === label),
    request,
    page,
  );
const inPage = async (code) =>
  (await pages.browser.pages()).find((page) => page.url().startsWith(pages.origin)).evaluate(code);

test("a snapshot lists what a person could use, by its accessible name", async () => {
  await pages.show(`<form action="/go" aria-label="Trip"><span id="a">Leaving</span><span id="b">on</span><input aria-labelledby="a b" placeholder="TT.MM.JJJJ" required>
    <input type="password" value="secret" title="PIN" disabled><button><img alt="Search" width="20" height="20"></button></form>
    <input aria-label="no" hidden><input aria-label="no" style="opacity:0"><div aria-hidden="true"><input aria-label="no"></div><div inert><a href="#">no</a></div>
    <input aria-label="no" style="position:absolute;clip:rect(0 0 0 0)"><input aria-label="no" style="position:absolute;top:-900px"><input aria-label="no" style="width:1px;padding:0;border:0">
    <span style="cursor:pointer">More</span><p role="alert">Mind the gap</p><a href="/x" style="display:block;margin-top:3000px">Below</a>`);
  const page = await snapshot();
  assert.deepEqual(
    page.controls.map(({ role, label, value, section, offscreen }) => [role, label, value, section, offscreen]),
    [
      ["textbox", "Leaving on", "", "Trip", false],
      ["textbox", "PIN", "•••", "Trip", false],
      ["button", "Search", "", "Trip", false],
      ["button", "More", "", "", false],
      ["link", "Below", "", "", true],
    ],
  );
  const [date, pin, button] = page.controls;
  assert.deepEqual(
    [date.dateFormat, date.required, pin.disabled, pin.secret, button.submit, button.action],
    ["DD.MM.YYYY", true, true, true, true, `${pages.origin}/go`],
  );
  assert.deepEqual([page.more, page.errors, typeof page.frames[0].documentId], [true, ["Mind the gap"], "string"]);
  assert.deepEqual(await snapshot(), page);
  assert.equal(await inPage('"__foxpaw" in window'), false);
});

test("past 20,000 controls the snapshot says that it is cut", async () => {
  await pages.show("<button>Go</button> ".repeat(20_010));
  assert.deepEqual(
    await pages.call(
      ({ foxpaw }, tab) => foxpaw.snapshot(tab).then(({ controls, cut }) => [controls.length, cut]),
      pages.tab,
    ),
    [20_000, true],
  );
});

const PAGE = `<form id="f" method="post" action="/done"><label>City <input id="c"></label><label>Note <input id="n"></label>
  <label>Size <select id="s"><option>S<option>M<option disabled>L</select></label><button id="send">Send</button></form>
  <ul><li><span id="row">Mug</span> <button>Pick</button></li></ul><p id="aside">Hello</p>`;
const TYPE = ["City", { op: "type", value: "Oslo" }];
const CASES = {
  "unrelated text changes": ['aside.textContent = "Bye"', ...TYPE, undefined],
  "another field changes": ['n.value = "x"', ...TYPE, "stale"],
  "its label changes": ['c.parentNode.firstChild.data = "IBAN"', ...TYPE, "stale"],
  "its row changes": ['row.textContent = "Car"', "Pick", { op: "click" }, "stale"],
  "the address changes": ['history.pushState(0, "", "/other")', ...TYPE, "stale"],
  "it is replaced": ["c.replaceWith(c.cloneNode())", ...TYPE, "gone"],
  "it is hidden": ["c.hidden = true", ...TYPE, "hidden"],
  "it is disabled": ["c.disabled = true", ...TYPE, "disabled"],
  "it is read-only": ["c.readOnly = true", ...TYPE, "readonly"],
  "it is covered": ['aside.style = "position:fixed;inset:0;margin:0"', ...TYPE, "covered"],
  "it drops the text": ['c.oninput = () => { c.value = "" }', ...TYPE, "unsupported"],
  "the option is disabled": ["", "Size", { op: "select", value: "L" }, "unsupported"],
  "text is aimed at a button": ["", "Pick", { op: "type", value: "x" }, "unsupported"],
  "a choice would send the form": ["s.onchange = () => f.submit()", "Size", { op: "select", value: "M" }, "submit"],
  "typing would send it a moment later": [
    "c.oninput = () => setTimeout(() => f.requestSubmit(), 300)",
    ...TYPE,
    "submit",
  ],
  "Enter would press an invisible button": ["send.hidden = true", "City", { op: "enter" }, "hidden"],
  "the target shifts in the send": [
    'send.onclick = () => { f.action = "/other" }',
    "Send",
    { op: "click" },
    "destination",
  ],
};
for (const [name, [change, label, request, reason]] of Object.entries(CASES)) {
  test(`when ${name}: ${reason ?? "ok"}`, async () => {
    await pages.show(PAGE);
    const page = await snapshot();
    await inPage(`void (() => { ${change} })()`);
    const result = await act(page, label, request);
    assert.deepEqual(
      [result.ok, result.reason, pages.posts()],
      [reason === undefined, reason, []],
      JSON.stringify(result),
    );
  });
}

test("an action never lands on a new document, and puts the page's functions back", async () => {
  await pages.show(PAGE);
  const old = await snapshot();
  await pages.show(PAGE);
  const page = await snapshot();
  assert.equal((await act(old, ...TYPE)).reason, "navigated");
  await inPage("window.own = fetch; 0");
  assert.deepEqual(await act(page, ...TYPE), { ok: true, value: "Oslo" });
  assert.ok(await inPage("new Promise((resolve) => setTimeout(() => resolve(own === fetch), 1500))"));
});

test("select takes a field's suggestion, and date drives a calendar of bare numbers", async () => {
  await pages.show(`<label>From <input id="q" role="combobox"></label><ul id="list" role="listbox"></ul><label>Date <input id="d" readonly></label><div id="cal" role="dialog"></div><script>
    q.oninput = () => { list.innerHTML = '<li role="option" onclick="q.value = this.textContent; this.remove()">Oslo Gardermoen (OSL)</li>' };
    let month = 7; const day = (n, m) => '<button onclick="d.value = \\'2031-' + (m + 1) + '-' + n + '\\'; cal.replaceChildren()">' + n + "</button>";
    const draw = d.onclick = () => { cal.innerHTML = '<button onclick="month--; draw()">‹</button><b>' + new Date(2031, month).toLocaleString("fr", { month: "long", year: "numeric" }) +
      '</b><button onclick="month++; draw()">›</button><div>' + day(29, month - 1) + Array.from({ length: 30 }, (_, n) => day(n + 1, month)).join("") + day(1, month + 1) + "</div>" }</script>`);
  assert.deepEqual(await act(await snapshot(), "From", { op: "select", value: "Oslo (OSL)" }), {
    ok: true,
    value: "Oslo Gardermoen (OSL)",
  });
  assert.deepEqual(await act(await snapshot(), "Date", { op: "date", value: "2031-06-29" }), {
    ok: true,
    value: "2031-6-29",
  });
});

test("a hand-written loop reaches the same verdict", async () => {
  await pages.show(PAGE);
  const verdict = await pages.call(async ({ foxpaw: paw }, tab) => {
    const chooser = paw.ruleChooser();
    const state = await paw.start("city: Oslo, size: M", chooser);
    let [page, sentFrom] = [await paw.snapshot(tab), undefined];
    for (
      let next = await paw.decide(state, page, chooser);
      next.kind === "act";
      next = await paw.decide(state, page, chooser)
    ) {
      paw.record(state, next, await paw.act(tab, next.control, next.request, page), page);
      await paw.settle(tab);
      const before = page;
      page = await paw.snapshot(tab);
      if (next.effect !== "send") continue;
      sentFrom = before;
      paw.confirmSend(state, before, page);
    }
    return paw.verify(page, state, sentFrom);
  }, pages.tab);
  assert.deepEqual(
    verdict.checks.map(({ evidence }) => evidence),
    ["City: Oslo", "Size: M", "the run sent the form it filled"],
  );
  assert.ok(verdict.verified);
});

test("limits, fences and the tab group", async () => {
  await pages.show(PAGE);
  assert.equal(
    (await pages.run("city: Oslo, note: x", { maxSteps: 1, group: true })).blockedReason,
    "step limit reached",
  );
  const group = await pages.call(
    async ({ browser }, tab) => browser.tabGroups.get((await browser.tabs.get(tab)).groupId),
    pages.tab,
  );
  assert.deepEqual([group.title, group.color], ["foxpaw · blocked", "red"]);

  await pages.show(`<a href="http://other.test:${pages.site.port}/done">Away</a>`);
  assert.equal((await pages.run('click "Away", city: Oslo')).blockedReason, "the page moved to another site");

  await pages.show(PAGE);
  const narrowed = await pages.call(({ foxpaw }, tab) => {
    const read = (id) =>
      foxpaw
        .snapshot(id)
        .then((page) => ({ ...page, controls: page.controls.filter(({ label }) => label !== "Note") }));
    return foxpaw.runTask(tab, "city: Oslo, note: x", { read });
  }, pages.tab);
  assert.deepEqual([narrowed.unmatched, narrowed.status, pages.posts()], [["note: x"], "blocked", []]);
});

test("a caller's chooser may be synchronous, and one that fails ends the run with a reason", async () => {
  await pages.show(PAGE);
  const results = await pages.call(async ({ foxpaw }, tab) => {
    const run = (choose) =>
      foxpaw.runTask(tab, "anything: Oslo, do not submit", { chooser: { name: "mine", extract: () => ({}), choose } });
    const picked = await run((_, controls) => ({ controlId: controls[1].id, score: 1 }));
    return [
      picked,
      await run(() => Promise.reject(new Error("no model"))),
      await run(() => "nonsense"),
      await run(() => ({ controlId: "9:9", score: 1 })),
    ];
  }, pages.tab);
  assert.deepEqual(
    results.map(({ status, verified }) => [status, verified]),
    [
      ["done", true],
      ["error", false],
      ["error", false],
      ["done", false],
    ],
  );
  assert.deepEqual([results[0].checks[0].evidence, results[1].message], ["Note: Oslo", "no model"]);
});
