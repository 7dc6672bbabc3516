// A read gives every row, and all of each, or says that it is not complete.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startPages } from "../../harness/pages.ts";
import { html } from "../../sites/server.ts";
import { application, bundled } from "./widgets/mounting.ts";

const pages = await startPages();
after(() => pages.close());

const range = (count, from = 0) => Array.from({ length: count }, (_, at) => from + at);
const table = (head, rows, more = "") =>
  `<table ${more}><thead><tr><th>${head.join("<th>")}<tbody>${rows.map((row) => `<tr><td>${row.join("<td>")}`).join("")}</table>`;

async function read(routes, step = { read: true }, isBehind = false) {
  await pages.show(routes);
  const front = isBehind && (await pages.open(`${pages.origin}/done`));
  const result = await pages.run([step]);
  if (front) await pages.call(({ browser }, id) => browser.tabs.remove(id), front);
  assert.equal(result.verified, result.data.at(-1).complete);
  return { ...result.data.at(-1), why: result.checks.at(-1).evidence };
}

async function gives(routes, rows, step?, isBehind?) {
  const found = await read(routes, step, isBehind);
  assert.deepEqual(
    [found.complete, found.rows],
    [true, rows],
    `${found.why}: ${JSON.stringify(found.rows).slice(0, 500)}`,
  );
  return found;
}

test("cells that span rows stand in each, and grouped headers tell their columns apart", async () => {
  const { columns } = await gives(
    `<table><thead><tr><th rowspan=2>Kiln<th colspan=2>Day<th colspan=2>Night<tr><th>Low<th>High<th>Low<th>High
     <tbody><tr><td rowspan=0>East<td>1<td>2<td>3<td rowspan=2>4<tr><td>5<td colspan=2>6<tr><td>7<td>8<td>9<td>10
     <tbody><tr><td>West<td>11<td>12<td>13<td>14</table>`,
    [
      ["East", "1", "2", "3", "4"],
      ["East", "5", "6", "", "4"],
      ["East", "7", "8", "9", "10"],
      ["West", "11", "12", "13", "14"],
    ],
  );
  assert.deepEqual(columns, ["Kiln", "Day Low", "Day High", "Night Low", "Night High"]);
});

test("a field in a cell gives its value, and a long cell all of its text", async () => {
  const long = `${"Fired twice. ".repeat(400)}Cracked.`;
  const row = [
    "<input type=checkbox>",
    "Jug",
    "<input value=3> kg",
    "<select><option>Raw<option selected>Glazed</select>",
    "<input type=checkbox checked>",
    "<input type=password value=hunter22>",
    long,
  ];
  const found = await read(table(["", "Piece", "Weight", "State", "Sold", "Code", "Note"], [row]));
  assert.deepEqual([found.complete, found.rows], [true, [["", "Jug", "3\nkg", "Glazed", "on", "•••", long]]]);
  const cut = await read(table(["Piece", "Note"], [["Jug", `<textarea>${long}</textarea>`]]));
  assert.deepEqual([cut.complete, cut.why], [false, "row 1 holds more than could be read"]);
});

test("a table is found by its caption or its heading, even if it is the smaller or has no rows", async () => {
  const big = table(
    ["Name", "Size"],
    range(9).map((at) => [`Vase ${at}`, at]),
  );
  const page = `<h1>Studio</h1><h2>Stock</h2>${big}<h2>Orders</h2>${table(["Name"], [["Mug"]])}<h2>Returns</h2>${table(["Name", "Why"], [])}
    ${table(["Day"], [["Monday"]]).replace("<thead>", "<caption>Firings</caption><thead>")}`;
  await gives(page, [["Mug"]], { read: "Orders" });
  await gives(page, [["Monday"]], { read: "Firings" });
  await gives(page.replace(/<table ><caption>.*/s, ""), [], { read: "Returns" });
});

for (const [name, total] of Object.entries({
  "a range": ["<p>1–3 of 40</p>", ""],
  "a count": ["<p>40 results</p>", ""],
  "aria-rowcount": ["", "aria-rowcount=41"],
})) {
  test(`a list with fewer rows than ${name} says is not complete`, async () => {
    const found = await read(table(["Name"], [["A"], ["B"], ["C"]], total[1]) + total[0]);
    assert.deepEqual(
      [found.complete, found.rows.length, found.why],
      [false, 3, "the list counts 40 records, and 3 were found"],
    );
  });
}

const PARTS = range(230).map((at) => [`Part ${at}`, String(at % 7)]);
const paged = (sizes) => ({
  "/": ({ query }) => {
    const [from, size] = [Number(query.get("from")), Number(query.get("per_page") ?? 10)];
    const next = from + size < PARTS.length ? `<a href="/?from=${from + size}&per_page=${size}">Next</a>` : "";
    return html("Parts", table(["Name", "Bin"], PARTS.slice(from, from + size)) + next + sizes(size));
  },
});
const SIZES = {
  links: () => [10, 100, 50].map((size) => `<a href="/?per_page=${size}">${size}</a>`).join(" "),
  select: (now) =>
    `<form><label>Rows per page <select name=per_page onchange="form.submit()">${[10, 50, 100].map((size) => `<option ${size === now ? "selected" : ""}>${size}`).join("")}</select></label></form>`,
};
for (const [name, sizes] of Object.entries(SIZES)) {
  test(`the largest page size is used, by its ${name}`, async () => {
    await gives(paged(sizes), PARTS);
    assert.equal(pages.site.visits.filter(({ path }) => path === "/").length, 3);
  });
}

test("every kind of condition narrows a read", async () => {
  const where = { Bin: { above: 2, atMost: 4 }, Name: ["Part 3", "Part 4", "Part 5", "Part 227"] };
  await gives(paged(SIZES.links), [PARTS[3], PARTS[4], PARTS[227]], { read: true, where });
});

test("Ant Design's table, by its own list of page sizes", async () => {
  const source = `import { Table } from "antd"; globalThis.turns = 0;
    const App = () => h(Table, { rowKey: 0, onChange: () => fetch("/done"), dataSource: ${JSON.stringify(PARTS)}.map((row) => ({ ...row })), columns: [{ title: "Name", dataIndex: 0 }, { title: "Bin", dataIndex: 1 }] })`;
  await gives(await application(source), PARTS);
  assert.equal(pages.site.visits.filter(({ path }) => path === "/done").length, 3);
});

// Runs of equal rows, each longer than what is drawn at once.
const SALES = range(150).map((at) => [at % 50 < 30 ? "Tea" : `Cake ${at}`, "2.40"]);
const cells = 'row.map((cell) => h("td", { height: 30 }, cell))';
const head = 'h("tr", null, h("th", null, "Item"), h("th", null, "Price"))';
const VIRTUAL = {
  "react-virtuoso in a box": `import { TableVirtuoso } from "react-virtuoso";
    const App = () => h(TableVirtuoso, { style: { height: 300 }, data: ${JSON.stringify(SALES)}, fixedHeaderContent: () => ${head}, itemContent: (_, row) => ${cells} })`,
  "TanStack Virtual in the window": `import { useWindowVirtualizer } from "@tanstack/react-virtual"; const all = ${JSON.stringify(SALES)};
    function App() { const list = useWindowVirtualizer({ count: all.length, estimateSize: () => 40 });
      return h("ul", { style: { height: list.getTotalSize(), position: "relative" } }, list.getVirtualItems().map(({ index, start }) =>
        h("li", { key: index, style: { position: "absolute", top: start, height: 40 } }, all[index].map((cell) => h("div", null, cell))))) }`,
};
const feed = (more = "") => ({
  "/": `${table(["Post", "Likes"], [])}<div id=end style="height:9px"></div><footer style="height:2000px">Footer</footer>${more}<script>
    let page = 0, isBusy = false;
    const more = async () => { const answer = await fetch("/more?" + page++); document.querySelector("tbody").insertAdjacentHTML("beforeend", answer.ok ? await answer.text() : ""); isBusy = false };
    new IntersectionObserver(([own]) => { if (own.isIntersecting && !isBusy && page < 3) { isBusy = true; setTimeout(more, page && 500) } }).observe(end)</script>`,
  "/more": async ({ query }, response) => {
    const page = Number([...query.keys()][0]);
    if (page > 0) await sleep(700);
    if (page === 2 && more) response.statusCode = 500;
    return range(3, 3 * page)
      .map((at) => `<tr><td style="height:600px">Post ${at}<td>${at}`)
      .join("");
  },
});
for (const isBehind of [false, true]) {
  const where = isBehind ? ", in a background tab" : "";
  for (const [name, source] of Object.entries(VIRTUAL))
    test(`${name}: equal rows are each read${where}`, async () =>
      void (await gives(await application(source), SALES, undefined, isBehind)));
  test(`a feed that is slow to bring more is read to its end${where}`, async () =>
    void (await gives(
      feed(),
      range(9).map((at) => [`Post ${at}`, String(at)]),
      undefined,
      isBehind,
    )));
}

test("a feed whose next part fails gives what it has, as not complete", async () => {
  const found = await read(feed(" "));
  assert.deepEqual([found.complete, found.rows.length], [false, 6]);
});

test("AG Grid, with a pinned column, draws neither all rows nor all columns", async () => {
  const rows = range(45).map((row) => range(14).map((column) => `r${row}c${column}`));
  const source = `import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community"; ModuleRegistry.registerModules([AllCommunityModule]);
    createGrid(root, { rowData: ${JSON.stringify(rows)}, columnDefs: ${JSON.stringify(range(14).map((at) => ({ field: String(at), headerName: `Week ${at}`, pinned: at === 0 })))} })`;
  const page = '<div id="root" style="height:400px;width:700px"></div><script src="/app.js"></script>';
  const { columns } = await gives({ "/": page, ...(await bundled(source)) }, rows);
  assert.deepEqual(
    columns,
    range(14).map((at) => `Week ${at}`),
  );
});
