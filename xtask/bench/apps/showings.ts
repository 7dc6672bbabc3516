// How a person shows each of the corpus's chores, and the other values and record for its replay. Model-written.

import { type Move, worded } from "../../harness/person.ts";
import type { Chore } from "./application.ts";

export interface Showing {
  moves: Move[];
  /** Each value that was shown, and the one that the replay has in its place. */
  other: Record<string, string>;
  want: NonNullable<Chore["want"]>;
}

const [SAVE, PRIMARY, DIALOG] = ["[name=_save]", "form .primary.button", "[role=dialog]"];
const item = (text: string): string => `.menu.visible .item::-p-text(${text})`;

export const SHOWINGS: Record<string, Showing> = {
  "django/add-supplier": {
    moves: [
      ["#id_name", "Nordlicht GmbH"],
      ["#id_email", "orders@nordlicht.example"],
      ["#id_country", "Germany"],
      SAVE,
    ],
    other: { "Nordlicht GmbH": "Tejo Lda", "orders@nordlicht.example": "ola@tejo.example", Germany: "Portugal" },
    want: { "supplier Tejo Lda": { email: "ola@tejo.example", country: "PT" } },
  },
  "django/add-product": {
    moves: [
      ["#id_name", "Walnut Desk Lamp"],
      ["#id_sku", "LMP-204"],
      ["#id_category", "Lighting"],
      ".select2-selection",
      { keys: "Lum" },
      worded("Lumen Works", "li"),
      ["#id_price", "89.50"],
      ["#id_available_from", "2027-03-03"],
      "#id_featured",
      SAVE,
    ],
    other: {
      "Walnut Desk Lamp": "Ash Stool",
      "LMP-204": "STL-9",
      Lighting: "Furniture",
      "Lumen Works": "Porto Timber",
      "89.50": "12.25",
      "2027-03-03": "2027-05-06",
    },
    want: {
      "product STL-9": {
        name: "Ash Stool",
        category: "Furniture",
        supplier: 2,
        price: 12.25,
        available_from: "2027-05-06",
        featured: 1,
      },
    },
  },
  "django/promote-user": {
    moves: ["#id_is_staff", "#id_groups_from option", "#id_groups_add, #id_groups_add_link", SAVE],
    other: { 2: "3", Editors: "Warehouse" },
    want: { "user tomas": { is_staff: 1, groups: "2" } },
  },
  "django/change-price": {
    moves: [worded("Products"), worded("Oak Bookshelf"), ["#id_price", "149.00"], SAVE],
    other: { "Oak Bookshelf": "Pine Stool", "149.00": "31.50" },
    want: { "product ART-104": { price: 31.5 } },
  },
  "django/delete-product": {
    moves: [worded("Products"), worded("Brass Hook"), worded("Delete"), "#content [type=submit]"],
    other: { "Brass Hook": "Glass Shelf" },
    want: { "product ART-107": null },
  },
  "dokuwiki/write-page": {
    moves: [["#wiki__text", "Visitors park behind the bakery."], ["#edit__summary", "first draft"], "#edbtn__save"],
    other: { parking: "bikes", "Visitors park behind the bakery.": "Bikes go in the shed.", "first draft": "new page" },
    want: { "page bikes": { text: "Bikes go in the shed." } },
  },
  "dokuwiki/add-user": {
    moves: [
      ["#add_userid", "lena"],
      ["#add_userpass", "Tulip-Garden-77"],
      ["#add_userpass2", "Tulip-Garden-77"],
      ["#add_username", "Lena Koch"],
      ["#add_usermail", "lena@example.com"],
      ["#add_usergroups", "editors"],
      "[name='fn[add]']",
    ],
    other: { lena: "ivo", "Lena Koch": "Ivo Marin", "lena@example.com": "ivo@example.com", editors: "staff" },
    want: { "user ivo": { name: "Ivo Marin", mail: "ivo@example.com", groups: "staff", newPassword: true } },
  },
  "dokuwiki/settings": {
    moves: [
      ["#config___title", "Harbour Handbook"],
      ["#config___tagline", "Everything we know"],
      "#dw__configform [type=submit]",
    ],
    other: { "Harbour Handbook": "Quay Notes", "Everything we know": "Ask us" },
    want: { settings: { title: "Quay Notes", tagline: "Ask us" } },
  },
  "dokuwiki/append-line": {
    moves: [
      worded("Office Hours"),
      "#dokuwiki__pagetools .edit a",
      { toEndOf: "#wiki__text" },
      { keys: "\nClosed on Fridays." },
      "#edbtn__save",
    ],
    other: { "Office Hours": "Printer Setup", "Closed on Fridays.": "Bring paper." },
    want: { "page printer_setup": { text: /^====== Printer Setup ======\s+Ask at the desk\.\s+Bring paper\.$/ } },
  },
  "dokuwiki/delete-user": {
    moves: ["#dokuwiki__usertools .admin a", worded("User Manager"), "[name='delete[tomas]']", "#usrmgr__del"],
    other: { tomas: "marta" },
    want: { "user marta": null },
  },
  "gitea/new-repo": {
    moves: [
      ["#repo_name", "invoices"],
      "[name=private]",
      ["#description", "Billing scripts"],
      "[name=auto_init]",
      PRIMARY,
    ],
    other: { invoices: "payroll", "Billing scripts": "Monthly runs" },
    want: {
      "repo payroll": {
        description: "Monthly runs",
        website: "",
        is_private: 1,
        is_empty: 0,
        is_template: 0,
        is_archived: 0,
        default_branch: "main",
        num_stars: 0,
      },
    },
  },
  "gitea/new-issue": {
    moves: [
      ["#issue_title", "Search returns nothing"],
      ["[name=content]", "Happens on every query"],
      worded("Labels", "strong"),
      item("bug"),
      "#issue_title",
      worded("Assignees", "strong"),
      item("marta"),
      "#issue_title",
      "#new-issue .primary.button",
    ],
    other: {
      "Search returns nothing": "Menu overlaps",
      "Happens on every query": "On phones",
      bug: "design",
      marta: "ana",
    },
    want: {
      "issue Menu overlaps": {
        content: "On phones",
        is_closed: 0,
        milestone_id: 0,
        labels: "design",
        assignees: "ana",
      },
    },
  },
  "gitea/new-milestone": {
    moves: [["[name=title]", "Spring launch"], ["[name=deadline]", "04152027"], PRIMARY],
    other: { "Spring launch": "Autumn review", "2027-04-15": "2027-10-02" },
    want: { "milestone Autumn review": { content: "", due: "2027-10-02" } },
  },
  "gitea/comment": {
    moves: [
      worded("Issues"),
      worded("Logo looks blurry"),
      ["#comment-form textarea", "I will export a sharper one"],
      "#comment-button",
    ],
    other: { "Logo looks blurry": "Add a privacy page", "I will export a sharper one": "Drafted" },
    want: { "comment 3": { content: "Drafted" } },
  },
  "gitea/close-issue": {
    moves: [worded("Issues"), worded("Footer link is broken"), "#status-button"],
    other: { "Footer link is broken": "Footer colour is off" },
    want: { "issue Footer colour is off": { is_closed: 1 } },
  },
  "gitea/delete-label": {
    moves: [".issue-label-list li:nth-child(3) .link-action", ".ui.modal.active .ok"],
    other: { stale: "design" },
    want: { "label design": null },
  },
  "prefect/add-variable": {
    moves: [
      "button[aria-label='Add variable']",
      [`${DIALOG} [name=name]`, "timeout"],
      [`${DIALOG} .cm-content`, "30"],
      `${DIALOG} [type=submit]`,
    ],
    other: { timeout: "depth", 30: "7" },
    want: { "variable depth": { value: "7", tags: "[]" } },
  },
  "prefect/add-limit": {
    moves: [
      "button[aria-label='add global concurrency limit']",
      [`${DIALOG} [name=name]`, "uploads"],
      [`${DIALOG} [name=limit]`, "5"],
      `${DIALOG} [role=switch]`,
      `${DIALOG} [type=submit]`,
    ],
    other: { uploads: "reports", 5: "8" },
    want: { "limit reports": { limit: 8, active: 0, decay: 0 } },
  },
  "prefect/edit-pool": {
    moves: [["[name=description]", "Runs after midnight"], ["[name=concurrencyLimit]", "4"], "[type=submit]"],
    other: { nightly: "daytime", "Runs after midnight": "Office hours", 4: "6" },
    want: { "pool daytime": { description: "Office hours", concurrency_limit: 6 } },
  },
  "prefect/pause-pool": {
    moves: [worded("Work Pools"), worded("nightly"), "[role=switch]"],
    other: { nightly: "daytime" },
    want: { "pool daytime": { is_paused: 1 } },
  },
  "prefect/delete-variable": {
    moves: [
      "::-p-xpath(//tr[contains(., 'batch_size_old')]//button[@aria-haspopup='menu'])",
      "[role=menuitem]::-p-text(Delete)",
      "[role=alertdialog] button:last-child",
    ],
    other: { batch_size_old: "batch_size" },
    want: { "variable batch_size": null },
  },
};
