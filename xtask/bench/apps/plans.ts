// The corpus's chores as steps, and as scripts where the corpus does them through an API. Both are model-written.

import type { PlanInput } from "foxpaw";
import type { Script } from "./script.ts";

const SAVE = { press: "Save" };
const SUBMIT = { submit: true } as const;
const newUser = (user: string, name: string, mail: string): Record<string, string> => ({
  User: user,
  Password: "Tulip-Garden-77",
  "Real Name": name,
  Email: mail,
});
const NEW_LIMIT = { create: "global concurrency limit" };

export const PLANS: Record<string, PlanInput> = {
  "django/add-supplier": [
    { set: { Name: "Nordlicht GmbH", Email: "orders@nordlicht.example", Country: "Germany" } },
    SAVE,
  ],
  "django/add-product": [
    { set: { Name: "Walnut Desk Lamp", SKU: "LMP-204", Category: "Lighting", Supplier: "Lumen Works" } },
    { set: { Price: "89.50", "Available from": "2027-03-03", Featured: true } },
    SAVE,
  ],
  "django/promote-user": [{ set: { "Staff status": true } }, { add: { Groups: "Editors" } }, SAVE],
  "django/change-price": [{ open: "Products" }, { set: { Price: "149.00" }, in: "Oak Bookshelf" }, SAVE],
  "django/delete-product": [{ open: "Products" }, { open: "Brass Hook" }, { press: "Delete", confirm: "Brass Hook" }],
  "django/duplicate-sku": [{ set: { Name: "Cedar Chest", SKU: "ART-101", Category: "Furniture", Price: 210 } }, SAVE],
  "django/no-such-product": [{ set: { Price: 300 }, in: "Oak Table" }, SAVE],
  "dokuwiki/write-page": [{ set: { Text: "Visitors park behind the bakery.", "Edit summary": "first draft" } }, SAVE],
  "dokuwiki/add-user": [
    { set: { ...newUser("lena", "Lena Koch", "lena@example.com"), Groups: "editors", "Notify user": false } },
    { press: "Add" },
  ],
  "dokuwiki/settings": [{ set: { "Wiki title": "Harbour Handbook", Tagline: "Everything we know" } }, SAVE],
  "dokuwiki/append-line": [
    { open: "Office Hours" },
    { press: "Edit this page" },
    { add: { Text: "Closed on Fridays." } },
    SAVE,
  ],
  "dokuwiki/delete-user": [{ open: "Admin" }, { open: "User Manager" }, { press: { name: "Delete", row: "tomas" } }],
  "dokuwiki/duplicate-user": [{ set: newUser("marta", "Marta Silva", "silva@example.com") }, { press: "Add" }],
  "dokuwiki/read-only-page": [{ set: { Text: "Everyone has 40 days." } }, SUBMIT],
  "gitea/new-repo": [
    { set: { "Repository Name": "invoices", "Make repository private": true, Description: "Billing scripts" } },
    { set: { "Initialize Repository": true } },
    SUBMIT,
  ],
  "gitea/new-issue": [
    {
      set: {
        Title: "Search returns nothing",
        "Leave a comment": "Happens on every query",
        Labels: "bug",
        Assignees: "marta",
      },
    },
    { press: "Create Issue" },
  ],
  "gitea/new-milestone": [{ set: { Title: "Spring launch", "Due Date": "2027-04-15" } }, SUBMIT],
  "gitea/comment": [
    { open: "Issues" },
    { open: "Logo looks blurry" },
    { set: { "Leave a comment": "I will export a sharper one" } },
    { press: "Comment" },
  ],
  "gitea/close-issue": [{ open: "Issues" }, { open: "Footer link is broken" }, { press: "Close Issue" }],
  "gitea/delete-label": [{ press: { name: "Delete", row: "stale" } }, { press: "Confirm" }],
  "gitea/duplicate-repo": [{ set: { "Repository Name": "scripts" } }, SUBMIT],
  "prefect/add-variable": [{ create: "variable" }, { set: { Name: "timeout", Value: 30 } }, SUBMIT],
  "prefect/add-limit": [NEW_LIMIT, { set: { Name: "uploads", "Concurrency Limit": 5, Active: false } }, SUBMIT],
  "prefect/edit-pool": [{ set: { Description: "Runs after midnight", "Flow Run Concurrency": 4 } }, SAVE],
  "prefect/pause-pool": [{ open: "Work Pools" }, { press: { name: "Pause work pool", row: "nightly" } }],
  "prefect/delete-variable": [{ press: { name: "Delete", row: "batch_size_old" }, confirm: "batch_size_old" }],
  "prefect/duplicate-limit": [NEW_LIMIT, { set: { Name: "mailer", "Concurrency Limit": 9 } }, SUBMIT],
};

const DIALOG_SAVE: [string, string] = ['[role="dialog"] [type="submit"]', "POST"];

export const SCRIPTS: Record<string, Script> = {
  "gitea/comment": [
    "/ana/website/issues/2",
    { "#comment-form textarea": "I will export a sharper one" },
    ["#comment-button", "POST"],
  ],
  "gitea/delete-label": [[".issue-label-list li:nth-child(3) .link-action"], [".ui.modal.active .ok", "POST"]],
  "prefect/add-variable": [
    ["button::-p-text(Add Variable), button[aria-label='Add variable']"],
    { '[role="dialog"] [name="name"]': "timeout", '[role="dialog"] .cm-content': "30" },
    DIALOG_SAVE,
  ],
  "prefect/add-limit": [
    ["button[aria-label='add global concurrency limit']"],
    {
      '[role="dialog"] [name="name"]': "uploads",
      '[role="dialog"] [name="limit"]': "5",
      '[role="dialog"] [role="switch"]': false,
    },
    DIALOG_SAVE,
  ],
  "prefect/edit-pool": [
    { '[name="description"]': "Runs after midnight", '[name="concurrencyLimit"]': "4" },
    ['[type="submit"]', "PATCH"],
  ],
  "prefect/pause-pool": ["/v2/work-pools/work-pool/nightly", ['[role="switch"]', "PATCH"]],
  "prefect/delete-variable": [
    ["::-p-xpath(//tr[contains(., 'batch_size_old')]//button[@aria-haspopup='menu'])"],
    ["[role='menuitem']::-p-text(Delete)"],
    ["[role='alertdialog'] button:last-child", "DELETE"],
  ],
};
