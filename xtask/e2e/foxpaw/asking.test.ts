// Nothing is written that was not asked for, and typed text is not taken for a value. Judged by what the server gets.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startPages } from "../../harness/pages.ts";
import { checksOn, KEEPS, POST } from "../../harness/posting.ts";

const pages = await startPages();
const check = checksOn(pages);
after(() => pages.close());

const form = (fields, script) => `<form id="f">${fields}<button>Save</button></form>${POST}<script>${script}</script>`;

const BOATS = [
  ["Heron II", "North"],
  ["Heron", "South"],
  ["Tern", "South"],
];
const button = (verb, boat) => `<button onclick="post({ ${verb}: '${boat}' })">${verb}</button>`;
const rest = `<p>Wind: 22 knots</p><button onclick="post({ all: 1 })">Recall all boats</button>${POST}`;
const TABLE = `<table><tr><th>Boat<th>Quay<th>${BOATS.map(([boat, quay]) => `<tr><td>${boat}<td>${quay}<td>${button("Launch", boat)}`).join("")}</table>${rest}`;
const CARDS = `<div>${BOATS.map(([boat, quay]) => `<div class="boat"><div>${boat}</div><div>${quay}</div>${button("Launch", boat)}</div>`).join("")}</div>${rest}`;

for (const [kind, page] of Object.entries({ table: TABLE, cards: CARDS })) {
  check(`${kind}: the whole name`, page, "Launch Heron", [{ Launch: "Heron" }]);
  check(`${kind}: a button beside a name`, page, 'click Launch next to "Tern"', [{ Launch: "Tern" }]);
  check(`${kind}: no such record`, page, "Launch Puffin", []);
  check(`${kind}: a button of every row`, page, "click Launch", []);
}
check("two rows fit", TABLE, "Launch the boat at the South quay", []);
check("a list of names", TABLE, "Launch Tern and Heron II", [{ Launch: "Tern" }, { Launch: "Heron II" }]);
check("a position", TABLE, "click the second Launch button", [{ Launch: "Heron" }]);
check("a prohibition", TABLE, 'Do not press "Recall all boats"', [], true);
check("a prohibition beside a chore", TABLE, "Launch Tern, but don't recall all boats", [{ Launch: "Tern" }]);
check("a condition that holds", TABLE, "If the wind is above 20, click Recall all boats", [{ all: 1 }]);
check("a condition that does not", TABLE, "Recall all boats only if the wind is above 30", [], true);
check("a condition that the page does not settle", TABLE, "If the tide is high, click Recall all boats", []);
check("no write after a step that fails", TABLE, "Launch Puffin, then click Recall all boats", []);

const SWITCHES = `<label><input type="checkbox" role="switch" onchange="post({ pump: checked })"> Bilge pump</label>${POST}`;
check("a switch that saves itself", SWITCHES + KEEPS, "turn the bilge pump on", [{ pump: true }]);
check("and one whose site forgets it", SWITCHES, "turn the bilge pump on", [{ pump: true }], false);
check("a question about it", SWITCHES, "Is the bilge pump on?", []);
check("and words that fit nothing", SWITCHES, "turn the bilge pump on and wibble the frob", []);

const CREW = '<label>Crew <input name="crew" value="4"></label>';
const plain = form(CREW, "sends(() => ({ crew: f.crew.value }))");
check("a press does not send a form with a part unmet", plain, 'skipper: Ida, click "Save"', []);
check("not yet", plain, "Set the crew to 5 but don't save yet", [], true);
const asking = (question) => form(CREW, `sends(() => confirm("${question}") && { crew: f.crew.value })`);
check("a confirm() that asks for no more", asking("Save the crew?"), "crew: 5", [{ crew: "5" }]);
check("a confirm() that asks for more", asking("This also deletes 40 bookings."), "crew: 5", []);
check(
  "a step that agrees to it",
  asking("This also deletes 40 bookings."),
  [{ set: { Crew: 5 } }, { press: "Save", confirm: "deletes 40 bookings" }],
  [{ crew: "5" }],
);
check(
  "a prompt()",
  `<button onclick="const name = prompt('New name'); if (name) post({ name })">Rename</button>${POST}`,
  'click Rename, name: "Gull"',
  [{ name: "Gull" }],
);

test("a single action reads a confirm() too", async () => {
  for (const [question, posts] of [
    ["Save the crew?", [{ crew: "4" }]],
    ["This also deletes 40 bookings.", []],
  ]) {
    await pages.show(asking(question));
    const { ok } = await pages.call(async ({ foxpaw }, tab) => {
      const page = await foxpaw.snapshot(tab);
      return foxpaw.act(tab, page.controls.at(-1), { op: "click" }, page);
    }, pages.tab);
    assert.deepEqual([ok, pages.posts()], [posts.length > 0, posts]);
  }
});

check(
  "a record that loads late",
  form(
    '<label>Boat <input name="boat"></label><label>Crew <input name="crew"></label>',
    `f.ariaBusy = true; setTimeout(() => { [f.boat.value, f.crew.value, f.ariaBusy] = ["Tern", sessionStorage.crew ?? "4", false] }, 1200);
    sends(() => ({ boat: f.boat.value, crew: (sessionStorage.crew = f.crew.value) }))`,
  ),
  "crew: 5",
  [{ boat: "Tern", crew: "5" }],
);
check(
  "a debounce",
  form(
    CREW,
    `let [crew, timer] = ["4"]; f.crew.oninput = () => { clearTimeout(timer); timer = setTimeout(() => { crew = f.crew.value }, 1300) };
    sends(() => ({ crew }))`,
  ),
  "crew: 5",
  [{ crew: "5" }],
);
check(
  "a suggestion whose id goes to a hidden input",
  form(
    '<label>Harbour <input name="shown" autocomplete="off"></label><input type="hidden" name="key" value="h1"><div id="list"></div>',
    `f.shown.oninput = () => { list.innerHTML = '<div style="cursor:pointer">Whitby</div>' };
    list.onclick = () => { [f.shown.value, f.key.value, list.innerHTML] = ["Whitby", "h7", ""] }; sends(() => ({ key: f.key.value }))`,
  ),
  "harbour: Whitby",
  [{ key: "h7" }],
);
check(
  "chips",
  form(
    '<label for="entry">Flags</label><div class="tags" style="border:1px solid"><input id="entry" style="border:0"></div>',
    `const flags = []; sends(() => ({ flags }));
    entry.onkeydown = (event) => { if (event.key !== "Enter") return; event.preventDefault(); flags.push(entry.value);
      entry.insertAdjacentHTML("beforebegin", "<span>" + entry.value + "</span>"); entry.value = "" }`,
  ),
  "flags: red and blue",
  [{ flags: ["red", "blue"] }],
);
check(
  "a range of dates that must be applied",
  form(
    '<label>Stay <input name="stay" value="2027-01-02 - 2027-01-05"></label><button type="button" id="use" hidden>Apply</button>',
    `let stay = f.stay.value; f.stay.oninput = () => { use.hidden = false }; use.onclick = () => { stay = f.stay.value; use.hidden = true };
    sends(() => ({ stay }))`,
  ),
  "stay: 3 May 2027 to 9 May 2027",
  [{ stay: "2027-05-03 - 2027-05-09" }],
);
check(
  "a two-list chooser",
  form(
    `<label>Available decks <select id="from" multiple><option>Fore<option>Aft</select></label>
    <button type="button" onclick="to.append(...from.selectedOptions)">Choose</button><label>Chosen decks <select id="to" multiple></select></label>`,
    "sends(() => ({ decks: [...to.options].map((own) => own.text) }))",
  ),
  "decks: Aft",
  [{ decks: ["Aft"] }],
);
check(
  "a list that draws only what is in view",
  form(
    '<div id="list" role="listbox" aria-label="Buoy" style="height:100px;overflow:auto;position:relative"><div id="all" style="height:2000px"></div></div>',
    `let buoy; const draw = () => { const top = Math.floor(list.scrollTop / 20);
      all.innerHTML = [0, 1, 2, 3, 4].map((n) => top + n).map((n) => '<div role="option" aria-selected="' + (n === buoy) + '" style="position:absolute;top:' + n * 20 + 'px">Buoy ' + n + "</div>").join("") };
    list.onscroll = draw; list.onclick = ({ target }) => { buoy = Number(target.textContent.slice(5)); draw() }; draw(); sends(() => ({ buoy }))`,
  ),
  "buoy: Buoy 41",
  [{ buoy: 41 }],
);
check(
  "a grid's cell",
  form(
    `<table><tr><th>Boat<th>Morning<th>Evening${["Heron", "Tern"].map((boat) => `<tr><th>${boat}<td><input name="${boat}1"><td><input name="${boat}2">`).join("")}</table>`,
    "sends(() => Object.fromEntries([...new FormData(f)].filter(([, value]) => value)))",
  ) + KEEPS,
  "set Evening for Tern to 3",
  [{ Tern2: "3" }],
);
check(
  "drag and drop",
  `<section><h2>Ashore</h2><div id="card" draggable="true">Tern</div></section>
  <section ondragover="event.preventDefault()" ondrop="document.querySelector('#sea').append(card); post({ afloat: (sessionStorage.afloat = 'Tern') })" id="sea"><h2>Afloat</h2></section>${POST}
  <script>if (sessionStorage.afloat) sea.append(card)</script>`,
  "move Tern to Afloat",
  [{ afloat: "Tern" }],
);
check(
  "a link that sends",
  `<form method="post" action="/done" id="f">${CREW}<a href="#" onclick="f.submit(); return false">Save</a></form>`,
  "crew: 5",
  [{ crew: "5" }],
);

test("an old password that the words give is masked too", async () => {
  await pages.show("<p>Nothing here.</p>");
  const told = JSON.stringify(await pages.run("change my password from Keel7!mast to Hull3?deck"));
  assert.doesNotMatch(told, /Keel7|Hull3/);
});
