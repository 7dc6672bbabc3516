// A book of invoices over several pages, with bulk actions and each way that a site hands out a file.

import { escaped, type Handler, html, redirect, type Site, serve } from "./server.ts";

export interface Ledger extends Site {
  origin: string;
  /** Each change, such as `INV-3: fee=5`. */
  changes: string[];
}

const [INVOICES, PAGE_ROWS] = [60, 25];
const SIGN_IN = '<form method="post"><input name="user"><input type="password" name="password"></form>';

const SAVE_BLOB = `(blob, name) => { const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click(); URL.revokeObjectURL(href) }`;
const REPORTS = `<script>const save = ${SAVE_BLOB}</script>
  <button type="button" onclick="fetch('/file').then((own) => own.blob()).then((blob) => save(blob, 'made.csv'))">Export as a blob</button>
  <button type="button" onclick="fetch('/broken').then((own) => own.blob()).then((blob) => save(blob, 'made.csv'))">Export the broken one</button>
  <button type="button" onclick="location.href = '/file'">Export by address</button>
  <form method="post" action="/file"><button>Export by form</button></form>
  <form method="post" action="/expired"><button>Export when signed out</button></form>
  <a href="/expired">Old report</a> <a href="/oops">Bad report</a>`;
const DESK = `<form method="post"><label>Mode <select name="mode"><option value="7">Draft<option value="9">Final</select></label>
  <button>Recount</button></form>
  <button type="button" onclick="setTimeout(() => fetch('/desk', { method: 'POST', body: 'mode=later' }).then(() => note.append('Stamped')), 1200)">Stamp</button>
  <p id="note"></p>`;

export async function startLedger(): Promise<Ledger> {
  const invoices = Array.from({ length: INVOICES }, (_, at) => ({
    number: `INV-${at + 1}`,
    customer: at === 4 ? '=Ruiz, "Ana"' : `Customer ${at % 7}`,
    status: at % 20 === 4 ? "Overdue" : "Open",
    fee: "1",
  }));
  const changes: string[] = [];
  let notice = "";
  function page(title: string, body: string): string {
    const said = notice && `<div class="flash">${notice}</div>`;
    notice = "";
    return html(
      title,
      `<nav><a href="/">Invoices</a> <a href="/reports">Reports</a></nav>${said}<h1>${title}</h1>${body}`,
    );
  }
  function list(number: number): string {
    const rows = invoices.slice((number - 1) * PAGE_ROWS, number * PAGE_ROWS).map(
      (own) => `<tr><td><input type="checkbox" name="id" value="${own.number}" aria-label="Select ${own.number}">
        <td><a href="/invoice?id=${own.number}">${own.number}</a><td>${escaped(own.customer)}<td>${own.status}<td>${own.fee}
        <td><a href="/download/${own.number}">PDF</a>`,
    );
    const all = `for (const box of document.getElementsByName('id')) box.checked = true; across.value = 1; count.textContent = 'All ${INVOICES} selected'; return false`;
    return page(
      "Invoices",
      `<form method="post"><label>Action <select name="action"><option value="">---<option value="a1">Mark paid<option value="a2">Export CSV</select></label>
      <button>Go</button><input type="hidden" id="across" name="across"><p><span id="count"></span> <a href="#" onclick="${all}">Select all ${INVOICES} invoices</a>
      <table><thead><tr><th><th>Number<th>Customer<th>Status<th>Fee<th>File<tbody>${rows.join("")}</table></form>
      ${number * PAGE_ROWS < INVOICES ? `<a href="/?page=${number + 1}">Next</a>` : ""}<p>${INVOICES} invoices</p>`,
    );
  }
  const handle: Handler = async ({ method, path, query, body }, response) => {
    const [given, invoice] = [new URLSearchParams(body), invoices.find(({ number }) => number === query.get("id"))];
    const file = (name: string, content: string): undefined => {
      response
        .setHeader("Content-Type", "application/octet-stream")
        .setHeader("Content-Disposition", `attachment; filename="${name}"`);
      return void response.end(content);
    };
    if (path.startsWith("/download/")) return file(`${path.slice(10)}.pdf`, `%PDF ${path.slice(10)}`);
    if (path === "/file") return file("report.csv", `made by ${method}`);
    if (path === "/expired") return redirect(response, "/sign-in");
    if (path === "/sign-in") return html("Sign in", SIGN_IN);
    if (path === "/oops") return page("Something went wrong", "");
    if (path === "/broken") return Object.assign(response, { statusCode: 500 }) && "No";
    if (path === "/reports") return page("Reports", REPORTS);
    if (method !== "POST") {
      if (path === "/desk") return page("Desk", DESK);
      if (!invoice) return list(Number(query.get("page") ?? 1));
      const button = invoice.number === "INV-9" ? "Save and email it" : "Save";
      return page(
        invoice.number,
        `<form method="post"><label>Fee: <input name="fee" value="${escaped(invoice.fee)}"></label><button>${button}</button></form>`,
      );
    }
    if (path === "/desk") {
      await new Promise((resolve) => setTimeout(resolve, 2000));
      changes.push(body);
      return redirect(response, "/desk");
    }
    const chosen = given.get("across")
      ? invoices
      : invoices.filter(({ number }) => given.getAll("id").includes(number));
    if (given.get("action") === "a2") return file("invoices.csv", chosen.map(({ number }) => number).join("\n"));
    for (const own of invoice ? [invoice] : chosen) {
      Object.assign(own, invoice ? { fee: given.get("fee") } : { status: "Paid" });
      changes.push(`${own.number}: ${invoice ? body : "paid"}`);
    }
    notice = "The invoice was saved.";
    return redirect(response, "/");
  };
  const site = await serve(handle);
  return { ...site, changes, origin: `http://ledger.test:${site.port}` };
}
