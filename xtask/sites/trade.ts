// Two sites of a small firm: its supplier's list of invoices, and its own books. Each has a login of its own.

import { escaped, type Handler, html, redirect, serve, type Visit } from "./server.ts";

export interface Invoice {
  number: string;
  /** `YYYY-MM-DD`. */
  day: string;
  total: number;
  status: string;
}

export interface Bill {
  reference: string;
  day: string;
  amount: string;
  /** The text of its attachment. */
  file: string;
}

export interface Trade {
  supplier: string;
  books: string;
  invoices: Invoice[];
  bills: Bill[];
  /** Adds invoices of last month. */
  issue(count: number): void;
  /** The bills that last month's invoices should come to. */
  due(): Bill[];
  /** The hosts whose logins have expired. */
  expired: Set<string>;
  /** Awaited as a bill arrives, before it is stored, and then before the answer. With `false`, it is not stored. */
  hooks: { before?(): Promise<boolean>; after?(): Promise<unknown> };
  close(): void;
}

export const JOB_IN_WORDS =
  "On the first of each month, download last month's invoices from the supplier, and enter each new one in our books.";

const PAGE_ROWS = 25;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

function dayOf(monthsAgo: number, day: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth() - monthsAgo, day)).toISOString().slice(0, 10);
}

const spelled = (day: string): string =>
  `${Number(day.slice(8))} ${MONTHS[Number(day.slice(5, 7)) - 1]} ${day.slice(0, 4)}`;
const pdfOf = (number: string): string => `%PDF-1.4 ${number}`;

/** One page of a table, with a link to the next. */
function paged({ path, query }: Visit, columns: string[], rows: string[][]): string {
  const page = Number(query.get("page") ?? 1);
  const shown = rows.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS).map((cells) => `<tr><td>${cells.join("<td>")}`);
  const next = rows.length > page * PAGE_ROWS ? `<a href="${path}?page=${page + 1}">Next</a>` : "";
  return `<table><thead><tr><th>${columns.join("<th>")}<tbody>${shown.join("")}</table>${next}`;
}

/** `/enter` signs in. `isOpen` sites need no login, for a Firefox that has none. */
function guarded(routes: Record<string, Handler>, expired: Set<string>, isOpen: boolean): Handler {
  const form =
    '<h1>Sign in</h1><form method="post"><label>User <input name="user"></label> <label>Password <input type="password" name="password"></label> <button>Sign in</button></form>';
  return (visit, response) => {
    if (visit.path === "/enter")
      return redirect(response.setHeader("Set-Cookie", `session=${visit.host}-5f1c9a77e2; HttpOnly`), "/");
    const isSignedIn = (isOpen || visit.cookie.includes(`session=${visit.host}`)) && !expired.has(visit.host);
    return isSignedIn ? routes[visit.path]?.(visit, response) : html("Sign in", form);
  };
}

function supplierRoutes(invoices: Invoice[]): Record<string, Handler> {
  const cells = ({ number, day, total, status }: Invoice): string[] => [
    escaped(number),
    spelled(day),
    total.toLocaleString("en-GB", { style: "currency", currency: "GBP" }),
    escaped(status),
    `<a href="/pdf?number=${encodeURIComponent(number)}">PDF</a>`,
  ];
  return {
    "/": (visit) =>
      html(
        "Invoices",
        `<h1>Invoices</h1>${paged(visit, ["Number", "Date", "Total", "Status", "File"], invoices.map(cells))}`,
      ),
    "/account": () =>
      html("Account", "<h1>Account</h1><dl><dt>Customer number<dd>C-2291<dt>Credit limit<dd>£5,000.00</dl>"),
    "/pdf"({ query }, response) {
      response
        .setHeader("Content-Type", "application/pdf")
        .setHeader("Content-Disposition", `attachment; filename="${query.get("number")}.pdf"`);
      return pdfOf(query.get("number") ?? "");
    },
  };
}

function booksRoutes(bills: Bill[], hooks: Trade["hooks"]): Record<string, Handler> {
  const nav = '<nav><a href="/">Bills</a> <a href="/new">Add bill</a></nav>';
  const form = `<form method="post" enctype="multipart/form-data"><p><label>Reference <input name="reference" required></label>
    <p><label>Date <input name="day" type="date"></label><p><label>Amount <input name="amount" type="number" step="0.01"></label>
    <p><label>Attachment <input name="file" type="file"></label><p><button>Save</button></form>`;
  const cells = ({ reference, day, amount, file }: Bill): string[] =>
    [reference, day, amount, file && `${file.slice(9)}.pdf`].map(escaped);
  let notice = "";
  return {
    "/"(visit) {
      const said = notice && `<p role="status">${notice}</p>`;
      notice = "";
      return html(
        "Bills",
        `${nav}${said}<h1>Bills</h1>${paged(visit, ["Reference", "Date", "Amount", "Attachment"], bills.toReversed().map(cells))}`,
      );
    },
    async "/new"({ method, body }, response) {
      if (method !== "POST") return html("Add bill", `${nav}<h1>Add bill</h1>${form}`);
      const given = await new Response(body, {
        headers: { "content-type": `multipart/form-data; boundary=${body.slice(2, body.indexOf("\r"))}` },
      }).formData();
      const [reference = "", day = "", amount = ""] = ["reference", "day", "amount"].map((name) =>
        String(given.get(name)),
      );
      if ((await hooks.before?.()) === false) return undefined;
      bills.push({
        reference,
        day,
        amount: Number(amount).toFixed(2),
        file: await new Response(given.get("file")).text(),
      });
      await hooks.after?.();
      notice = "The bill was added.";
      return redirect(response, "/");
    },
  };
}

export async function startTrade({ isOpen = false, count = 3 } = {}): Promise<Trade> {
  const [invoices, bills, expired, hooks] = [[] as Invoice[], [] as Bill[], new Set<string>(), {}];
  const add = (day: string): number =>
    invoices.push({
      number: `INV-${1001 + invoices.length}`,
      day,
      total: 980.5 + 41.25 * invoices.length,
      status: "Open",
    });
  function issue(count: number): void {
    for (let nth = 0; nth < count; nth++) add(dayOf(1, 1 + (invoices.length % 28)));
  }
  add(dayOf(2, 28));
  issue(count);
  add(dayOf(0, 1));
  const sites = await Promise.all(
    [supplierRoutes(invoices), booksRoutes(bills, hooks)].map((routes) => serve(guarded(routes, expired, isOpen))),
  );
  const billOf = ({ number, day, total }: Invoice): Bill => ({
    reference: number,
    day,
    amount: total.toFixed(2),
    file: pdfOf(number),
  });
  return {
    supplier: `http://supplier.test:${sites[0]?.port}`,
    books: `http://books.test:${sites[1]?.port}`,
    invoices,
    bills,
    issue,
    expired,
    hooks,
    due: () => invoices.filter(({ day }) => day.startsWith(dayOf(1, 1).slice(0, 7))).map(billOf),
    close: () => void sites.map((own) => own.close()),
  };
}

/** The job that `JOB_IN_WORDS` asks for. */
export const invoiceJob = ({ supplier, books }: Trade, name = "Enter invoices") => ({
  job: 1,
  name,
  steps: [
    { visit: `${supplier}/` },
    { read: true, where: { Date: "{{last month}}" }, as: "invoices" },
    {
      each: "{{invoices}}",
      as: "invoice",
      key: "Number",
      do: [
        { visit: `${supplier}/` },
        { download: "PDF", in: "{{invoice.Number}}", as: "pdf" },
        { visit: `${books}/` },
        { create: "bill" },
        {
          set: {
            Reference: "{{invoice.Number}}",
            Date: "{{invoice.Date | yyyy-mm-dd}}",
            Amount: "{{invoice.Total | 0.00}}",
            Attachment: "{{pdf}}",
          },
        },
        { submit: true },
      ],
    },
  ],
});
