// A small back office for a tool depot: a paged list with a search box and bulk actions, a form, and a page that asks
// before it deletes. It keeps a record of each change.

import { type Move, worded } from "../harness/person.ts";
import { escaped, type Handler, html } from "./server.ts";

interface Tool {
  name: string;
  shelf: string;
  fee: string;
  status: string;
  notes: string;
}

export interface Depot {
  routes: Record<string, Handler>;
  /** Each change, such as `Hand Saw: fee=4`. */
  changes: string[];
}

const NAMES =
  "Hand Saw,Hand Saw XL,Ladder 104,Ladder 1041,Tile Cutter,Pipe Wrench,Spirit Level,Wheelbarrow,Hedge Trimmer,Sander";
const FIELDS = ["name", "shelf", "fee", "status", "notes"] as const;
const PAGE_ROWS = 4;

/** How a person sets the Pipe Wrench's fee to 41, from the first page. */
export const SETTING_A_FEE: Move[] = [
  worded("Tools"),
  worded("Next"),
  worded("Pipe Wrench"),
  ["[name=fee]", "41"],
  "form button",
];

function formOf(tool: Tool, action: string): string {
  const statuses = ["Ready", "Lent", "Broken"].map((own) => `<option ${own === tool.status ? "selected" : ""}>${own}`);
  return `<form method="post" action="${action}">
    <p><label>Name <input name="name" value="${escaped(tool.name)}"></label>
    <p><label>Shelf <input name="shelf" value="${escaped(tool.shelf)}"></label>
    <p><label>Daily fee <input name="fee" type="number" value="${escaped(tool.fee)}"></label>
    <p><label>Status <select name="status">${statuses.join("")}</select></label>
    <p><label>Notes <textarea name="notes">${escaped(tool.notes)}</textarea></label>
    <p><button>Save</button></form>`;
}

/** One that `forgets` says "saved", and keeps nothing. */
export function depot({ forgets = false } = {}): Depot {
  const tools = new Map<number, Tool>(
    NAMES.split(",").map((name, at) => [
      at + 1,
      { name, shelf: `S-${at + 1}`, fee: String(at + 2), status: at % 4 === 1 ? "Broken" : "Ready", notes: "Oiled." },
    ]),
  );
  const changes: string[] = [];
  let notice = "";

  function page(title: string, body: string): string {
    const said = notice && `<p role="status">${escaped(notice)}</p>`;
    notice = "";
    const nav = '<nav><a href="/">Home</a> <a href="/tools">Tools</a> <a href="/leave">Sign out</a></nav>';
    return html(title, `${nav}${said}<h1>${title}</h1>${body}`);
  }

  function change(tool: Tool, given: URLSearchParams): void {
    const [{ name }, fields] = [tool, FIELDS.filter((own) => given.has(own) && given.get(own) !== tool[own])];
    if (forgets) return;
    for (const field of fields) tool[field] = given.get(field) ?? "";
    changes.push(`${name || "new"}: ${fields.map((field) => `${field}=${tool[field]}`).join(", ")}`);
  }

  const saving =
    (show: Handler, save: (given: URLSearchParams, id: number) => string): Handler =>
    (visit, response) => {
      if (visit.method !== "POST") return show(visit, response);
      notice = save(new URLSearchParams(visit.body), Number(visit.query.get("id")));
      response.writeHead(303, { location: "/tools" }).end();
      return undefined;
    };
  const ofTool =
    (show: (tool: Tool, id: number) => string): Handler =>
    ({ query }, response) => {
      const [id, tool] = [Number(query.get("id")), tools.get(Number(query.get("id")))];
      response.statusCode = tool ? 200 : 404;
      return tool ? show(tool, id) : page("Not found", "");
    };

  const list: Handler = ({ query }) => {
    const [search, number] = [query.get("q") ?? "", Number(query.get("page") ?? 1)];
    const all = [...tools].filter(([, { name }]) => name.toLowerCase().includes(search.toLowerCase()));
    const rows = all.slice((number - 1) * PAGE_ROWS, number * PAGE_ROWS).map(
      ([id, { name, shelf, status }]) => `<tr><td><input type="checkbox" name="id" value="${id}" aria-label="Select">
        <td><a href="/tool?id=${id}">${escaped(name)}</a><td>${escaped(shelf)}<td>${status}`,
    );
    const next = `<a href="/tools?q=${encodeURIComponent(search)}&page=${number + 1}">Next</a>`;
    return page(
      "Tools",
      `<a href="/new">Add tool</a><form><input type="search" name="q" value="${escaped(search)}"><button>Search</button></form>
      <form method="post"><select name="status" aria-label="Action"><option value="">---<option value="Retired">Retire selected tools</select><button>Go</button>
      <table><thead><tr><th><th>Name<th>Shelf<th>Status<tbody>${rows.join("")}</table></form>
      ${all.length > number * PAGE_ROWS ? next : ""}`,
    );
  };

  const blank = (): Tool => ({ name: "", shelf: "", fee: "", status: "Ready", notes: "" });
  const routes: Record<string, Handler> = {
    "/": () => page("Depot", "<p>Welcome.</p>"),
    "/leave": () => void changes.push("signed out"),
    "/tools": saving(list, (given) => {
      for (const id of given.getAll("id")) change(tools.get(Number(id)) ?? blank(), given);
      return "The tools were updated.";
    }),
    "/new": saving(
      () => page("Add tool", formOf(blank(), "/new")),
      (given) => {
        const tool = blank();
        change(tool, given);
        tools.set(100 + changes.length, tool);
        return "The tool was added.";
      },
    ),
    "/tool": saving(
      ofTool((tool, id) =>
        page(escaped(tool.name), `${formOf(tool, `/tool?id=${id}`)}<a href="/delete?id=${id}">Delete</a>`),
      ),
      (given, id) => {
        change(tools.get(id) ?? blank(), given);
        return "The tool was saved.";
      },
    ),
    "/delete": saving(
      ofTool(({ name }) => {
        const besides = name === "Sander" ? "<p>Open loans: 14</p>" : "";
        const buttons = '<form method="post"><button>Yes, delete it</button> <a href="/tools">No</a></form>';
        return page("Delete", `<p>Are you sure that you want to delete “${escaped(name)}”?</p>${besides}${buttons}`);
      }),
      (_, id) => {
        if (!forgets) changes.push(`${tools.get(id)?.name}: deleted`);
        if (!forgets) tools.delete(id);
        return "The tool was deleted.";
      },
    ),
  };
  return { routes, changes };
}
