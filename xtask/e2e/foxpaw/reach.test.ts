// Forms as the web builds them, judged by what the server receives.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";
import { html } from "../../sites/server.ts";

const pages = await startPages();
after(() => pages.close());

const form = (fields, button = "Send", action = "/done") =>
  `<form id="f" method="post" action="${action}">${fields}<button>${button}</button></form>`;
const input = (label, name, more = "") => `<p><label>${label} <input name="${name}" ${more}></label></p>`;
const options = (labels) => labels.map((label) => `<option>${label}`).join("");
const select = (label, name, labels, more = "") =>
  `<p><label>${label} <select name="${name}" ${more}>${options(labels)}</select></label></p>`;
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);
const MONTHS = "January February March April May June July August September October November December".split(" ");
const CITY = input("City", "city");
const json = (value, ms) => () => new Promise((resolve) => setTimeout(() => resolve(JSON.stringify(value)), ms));

function check(name, routes, goal, posts, more?) {
  test(name, async () => {
    await pages.show(routes);
    const result = await pages.run(goal, more);
    assert.deepEqual(pages.posts(), [posts].flat(), JSON.stringify(result));
    assert.ok(result.verified, JSON.stringify(result));
  });
}

check(
  "every native input",
  form(
    ["date", "time", "month", "color", "number", "range", "url", "tel"]
      .map((type) => input(`Your ${type}`, type, `type="${type}"`))
      .join("") +
      select("Toppings", "top", ["Ham", "Egg", "Kale"], "multiple") +
      input("Gift wrap", "wrap", 'type="checkbox"') +
      input("Newsletter", "news", 'type="checkbox" checked') +
      `<fieldset><legend>Speed</legend>${input("Slow", "speed", 'type="radio" value="s"')}${input("Fast", "speed", 'type="radio" value="f"')}</fieldset><label>Note <textarea name="note"></textarea></label>`,
  ),
  'date: 4 June 2027; time: 7:30 pm; month: 2027-05; color: #ff8800; number: 12; range: 70; url: https://a.example/x?y=1; tel: +44 20 7946 0000; toppings: Ham, Kale; tick gift wrap; no newsletter; speed: fast; note: "Knock, then wait"',
  {
    date: "2027-06-04",
    time: "19:30",
    month: "2027-05",
    color: "#ff8800",
    number: "12",
    range: "70",
    url: "https://a.example/x?y=1",
    tel: "+44 20 7946 0000",
    top: "Ham|Kale",
    wrap: "on",
    speed: "f",
    note: "Knock, then wait",
  },
);
check(
  "values given as an object may hold anything",
  form(input("First name", "first") + input("Agree to the terms", "terms", 'type="checkbox"')),
  { firstName: 'a: "b", and do not submit', terms: true },
  { first: 'a: "b", and do not submit', terms: "on" },
);
check(
  "a rich text editor",
  `${form('<p id="l">Message</p><div id="e" contenteditable aria-labelledby="l"><p>old</p></div><input type="hidden" name="text">')}<script>e.oninput = () => { f.text.value = e.textContent }</script>`,
  "message: Hello there",
  { text: "Hello there" },
);
check(
  "labels that are only nearby, a styled checkbox and honeypots",
  form(`<table><tr><td>Town</td><td><input name="a"></td></tr><tr><td><b>Post code</b></td><td><input name="b"></td></tr></table>
    <input type="checkbox" id="t" name="t" style="opacity:0;position:absolute;width:0"><label for="t">I accept the terms</label>
    <div style="position:absolute;left:-9999px">${input("City", "trap1")}</div><div style="height:0;overflow:hidden">${input("City", "trap2")}</div>${input("City (leave this field blank)", "trap3")}`),
  "city: Oslo, zip: 0150, accept the terms",
  { a: "Oslo", b: "0150", t: "on", trap1: "", trap2: "", trap3: "" },
);
check(
  "labels in a row over their fields",
  form(
    '<table><tr><td>Town</td><td>Post code</td></tr><tr><td><input name="a"></td><td><input name="b"></td></tr></table>',
  ),
  "city: Oslo, zip: 0150",
  { a: "Oslo", b: "0150" },
);
check(
  "one value over several boxes",
  form(`<fieldset><legend>Verification code</legend>${range(1, 4)
    .map((n) => `<input name="c" maxlength="1" aria-label="Digit ${n}">`)
    .join("")}</fieldset>
    <p>Phone <input name="p" maxlength="3"> <input name="p" maxlength="3"> <input name="p" maxlength="4"></p>
    <fieldset><legend>Date of birth</legend>${select("Day", "d", range(1, 31))}${select("Month", "m", MONTHS)}${input("Year", "y", 'maxlength="4"')}</fieldset>`),
  "verification code: 4821, phone: (555) 014-2233, date of birth: 1990-04-17",
  { c: "4|8|2|1", p: "555|014|2233", d: "17", m: "April", y: "1990" },
);
check(
  "selects that depend on each other, by name or code",
  {
    "/": `${form(select("Country", "country", ["", "CA", "US"]) + select("State", "state", [""], "disabled"))}<script>
      f.country.onchange = async () => { for (const s of await (await fetch("/states")).json()) f.state.add(new Option(s)); f.state.disabled = false }</script>`,
    "/states": json(["NY", "OH"], 300),
  },
  "state: Ohio, country: United States",
  { country: "US", state: "OH" },
);
check(
  "debounced suggestions from a slow server",
  {
    "/": `${form('<label>From <input id="q" role="combobox" aria-controls="list"></label><ul id="list" role="listbox"></ul><input type="hidden" name="code">')}<script>
      let timer; q.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => { for (const [code, name] of await (await fetch("/find")).json())
        list.append(Object.assign(document.createElement("li"), { role: "option", textContent: name, onclick() { q.value = name; f.code.value = code; list.replaceChildren() } })) }, 300) }</script>`,
    "/find": json(
      [
        ["OSR", "Ostrava (OSR)"],
        ["OSL", "Oslo Gardermoen (OSL)"],
      ],
      1300,
    ),
  },
  "from: Oslo",
  { code: "OSL" },
);
check(
  "a field that appears later, and a twin",
  `${form(`${input("Business account", "biz", 'type="checkbox"')}<div id="more" hidden>${input("Company", "company")}</div>${input("Password", "p1", 'type="password"')}${input("Confirm password", "p2", 'type="password"')}`)}
    <script>f.biz.onchange = () => setTimeout(() => { more.hidden = false }, 200)</script>`,
  "company: Acme, tick business account, password: s3cret!",
  { biz: "on", company: "Acme", p1: "s3cret!", p2: "s3cret!" },
);
check(
  "a wizard over several pages, with a review",
  {
    "/": form(input("Name", "name"), "Continue", "/two"),
    "/two": form(CITY, "Next", "/review"),
    "/review": `<h1>Check your answers</h1>${form('<input type="hidden" name="ok" value="1">', "Confirm")}`,
  },
  "name: Ana, city: Oslo",
  [{ name: "Ana" }, { city: "Oslo" }, { ok: "1" }],
);
check(
  "a summary before the last press",
  {
    "/": form(CITY, "Send", "/summary"),
    "/summary": `<h1>Summary</h1><p>Oslo</p>${form('<input type="hidden" name="ok" value="1">', "Submit application")}`,
  },
  "city: Oslo",
  [{ city: "Oslo" }, { ok: "1" }],
);
check(
  "a dialog that asks again",
  `${form(CITY)}<dialog id="d"><p>Send this message?</p><button onclick="f.submit()">Yes</button><button>No</button></dialog>
  <script>f.onsubmit = (event) => { event.preventDefault(); d.showModal() }</script>`,
  "city: Oslo",
  { city: "Oslo" },
);
check(
  "thanks that speak of a review, beside a way to start again",
  { "/": form(CITY), "/done": `<h1>Thank you</h1><p>Please review and keep this.</p>${form("", "Submit another")}` },
  "city: Oslo",
  { city: "Oslo" },
);
check(
  "a summary above a newsletter's form",
  {
    "/": form(CITY),
    "/done": `<h1>Order summary</h1><p>To Oslo</p><p>Do not share it.</p>${form(input("Email", "email"), "Submit")}`,
  },
  "city: Oslo",
  { city: "Oslo" },
);
for (const [wish, posted] of [
  ["newsletter: yes", {}],
  ["sign me up for the newsletter", {}],
  ["newsletter: no", { never: "on" }],
]) {
  const box = input("Do not send me the newsletter", "never", 'type="checkbox"');
  check(`a box that says no: ${wish}`, form(CITY + box), `city: Oslo, ${wish}`, { city: "Oslo", ...posted });
}
check(
  "typed text that no suggestion matches stands",
  form(`${input("City", "city", `role="combobox" onchange="f.seen.value = value"`)}<input type="hidden" name="seen">`),
  'city: "Paris, Texas"',
  { city: "Paris, Texas", seen: "Paris, Texas" },
);
check(
  "a wizard within one page",
  form(
    `<div id="a">${input("Name", "name")}<button type="button" onclick="a.hidden = true; b.hidden = false">Next</button></div><div id="b" hidden>${CITY}`,
  ).replace("</form>", "</div></form>"),
  "name: Ana, city: Oslo",
  { name: "Ana", city: "Oslo" },
);
check(
  "a form that is still loading",
  `<div id="o">Loading…</div><script>setTimeout(() => { o.innerHTML = '${form(CITY)}' }, 1500)</script>`,
  "city: Oslo",
  { city: "Oslo" },
);
check(
  "closed shadow roots",
  `<div id="host"></div><script>const inner = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("div")); inner.attachShadow({ mode: "closed" }).innerHTML = '${form(CITY)}'</script>`,
  "city: Oslo",
  { city: "Oslo" },
);
check(
  "a frame of another site inside a frame",
  {
    "/": '<iframe src="/outer" width="600" height="400"></iframe>',
    "/outer": () => html("Outer", `<iframe src="http://forms.test:${pages.site.port}/inner" height="300"></iframe>`),
    "/inner": form(CITY),
  },
  "city: Oslo",
  { city: "Oslo" },
);
const BANNER =
  '<p>We use cookies.</p><button onclick="choose(this)">Accept all</button><button onclick="choose(this)">Reject all</button>';
const CHOOSE =
  "<script>function choose(button) { f.consent.value = button.textContent; button.parentNode.remove() }</script>";
for (const [kind, banner] of [
  ["over the page", `<div style="position:fixed;inset:0;background:#fff8">${BANNER}</div>`],
  ["in a modal dialog", `<dialog id="d">${BANNER}</dialog><script>d.showModal()</script>`],
]) {
  check(
    `a consent banner ${kind} is declined`,
    form(`${CITY}<input type="hidden" name="consent">`) + banner + CHOOSE,
    "city: Oslo",
    { city: "Oslo", consent: "Reject all" },
  );
}
check(
  "a confirm() box, far down a page that scrolls smoothly",
  `<style>html{scroll-behavior:smooth}</style><div style="height:5000px"></div>${form(CITY)}<script>f.onsubmit = () => confirm("Sure?")</script>`,
  "city: Oslo",
  { city: "Oslo" },
);
check(
  "a link that opens a tab",
  { "/": '<a href="/apply" target="_blank">Application</a>', "/apply": form(CITY) },
  "Open the application, city: Oslo",
  { city: "Oslo" },
);
check(
  "the better of two forms",
  form(input("Email", "login") + input("Password", "p", 'type="password"'), "Sign in") +
    form(input("Email", "news"), "Subscribe"),
  "Subscribe with ana@example.com",
  { news: "ana@example.com" },
);
check(
  "prose: registering",
  form(
    `${input("First name", "first")}${input("Last name", "last")}${input("E-mail", "email")}${input("Password", "password", 'type="password"')}${select("Country", "country", ["Poland", "Portugal"])}
    <fieldset><legend>Plan</legend>${input("Solo – $5", "plan", 'type="radio" value="solo"')}${input("Team – $20", "plan", 'type="radio" value="team"')}</fieldset>${input("Send me the newsletter", "news", 'type="checkbox" checked')}`,
    "Create account",
  ),
  `Register for the Team plan as Ana Ruiz, email ana@example.com, password "x y, z", country Portugal. Don't sign me up for news.`,
  { first: "Ana", last: "Ruiz", email: "ana@example.com", password: "x y, z", country: "Portugal", plan: "team" },
);
test("prose: finding a flight", async () => {
  const trip =
    input("One way", "trip", 'type="radio" value="one" checked') +
    input("Round trip", "trip", 'type="radio" value="round"');
  await pages.show(
    form(
      trip +
        input("Origin", "from") +
        input("Destination", "to") +
        input("Departure", "out", 'type="date"') +
        input("Return", "back", 'placeholder="DD.MM.YYYY"') +
        select("Adults", "adults", range(1, 4)),
      "Search",
    ),
  );
  const goal = "Find a return flight from Oslo to Rome, leaving 3 March and back on the 9th, for 2 adults.";
  const result = await pages.call(
    ({ foxpaw }, tab, goal) => foxpaw.runTask(tab, goal, { today: new Date(2027, 0, 5) }),
    pages.tab,
    goal,
  );
  assert.deepEqual(
    pages.posts(),
    [{ trip: "round", from: "Oslo", to: "Rome", out: "2027-03-03", back: "09.03.2027", adults: "2" }],
    JSON.stringify(result),
  );
  assert.ok(result.verified);
});
const card = (item) =>
  `<li><h3>${item}</h3>${form(`<input type="hidden" name="item" value="${item}">${input("Qty", "qty", 'value="1"')}`, "Add to cart", "/cart")}</li>`;
check(
  "prose: shopping",
  {
    "/": `<ul>${["Red mug", "Blue mug", "Blue plate"].map(card).join("")}</ul>`,
    "/cart": '<h1>Your cart</h1><p>2 × Blue mug</p><a href="/ship">Continue to shipping</a>',
    "/ship": form(
      input("Full name", "name") + input("Street", "street") + CITY + input("Postcode", "zip"),
      "Save address",
    ),
  },
  "Put two blue mugs in the cart and ship to Ana Ruiz, 12 Elm Street, Leeds LS1 4AP.",
  [
    { item: "Blue mug", qty: "2" },
    { name: "Ana Ruiz", street: "12 Elm Street", city: "Leeds", zip: "LS1 4AP" },
  ],
);
check(
  "prose: replying",
  {
    "/": '<ul><li><a href="/lunch">Lunch on Friday</a></li><li><a href="/bill">Invoice 4411 is due</a></li></ul>',
    "/bill": `<p>Sorry to chase. Please pay.</p><button onclick="box.hidden = false">Reply</button><div id="box" hidden>${form('<textarea name="body" aria-label="Message"></textarea>')}</div>`,
  },
  'Open the message about the invoice and reply "Paid today".',
  { body: "Paid today" },
);

test("a file input", async () => {
  await pages.show(
    form(input("Receipt", "receipt", 'type="file"')).replace("<form", '<form enctype="multipart/form-data"'),
  );
  const result = await pages.run("receipt: scan.txt", { files: [{ name: "scan.txt", data: "paid in full" }] });
  assert.ok(result.verified, JSON.stringify(result));
  assert.match(pages.site.visits[0].body, /filename="scan.txt"[\s\S]*paid in full/);
});

async function runInBackground(goal) {
  const front = await pages.open(`${pages.origin}/done`);
  const result = await pages.run(goal);
  await pages.call(
    ({ browser }, front, tab) => browser.tabs.update(tab, { active: true }).then(() => browser.tabs.remove(front)),
    front,
    pages.tab,
  );
  return result;
}

test("a background tab, whose page waits for a frame", async () => {
  await pages.show(
    `${form(CITY + input("Echo", "echo", "hidden"))}<script>f.city.onblur = () => requestAnimationFrame(() => { f.echo.value = f.city.value })</script>`,
  );
  const result = await runInBackground("city: Oslo");
  assert.deepEqual([pages.posts(), result.verified], [[{ city: "Oslo", echo: "Oslo" }], true]);
});

test("a background tab's timers run in their order, and one that is cleared does not run", async () => {
  const script = `f.city.oninput = () => {
    const cleared = setTimeout(() => { f.echo.value = "cleared" }, 800);
    const step = (left) => left ? setTimeout(step, 10 + left, left - 1) : (f.echo.value = "chained", clearTimeout(cleared));
    step(4);
  }`;
  await pages.show(`${form(CITY + input("Echo", "echo", "hidden"))}<script>${script}</script>`);
  const result = await runInBackground("city: Oslo");
  assert.deepEqual([pages.posts(), result.verified], [[{ city: "Oslo", echo: "chained" }], true]);
});

test("a card number goes into another site's frame only if allowHosts names it", async () => {
  const routes = {
    "/": () => html("Pay", `<iframe src="http://cards.test:${pages.site.port}/card"></iframe>`),
    "/card": input("Card number", "n"),
  };
  await pages.show(routes);
  const goal = "card number: 4111 1111 1111 1111, do not submit";
  assert.match((await pages.run(goal)).checks[0].evidence, /cards.test, which allowHosts does not name/);
  const allowed = await pages.run(goal, { allowHosts: ["cards.test"] });
  assert.deepEqual([allowed.verified, allowed.checks[0].evidence], [true, "Card number: •••• 1111"]);
});
