// Four jobs on the invoices, as the fewest calls of each tool. Both agents know the list's address and what the user
// asked for. Before they name a control of the list, they must have been shown it; neither knows the markup.

import { invoices } from "./invoices.ts";

export type Call = [tool: string, args: Record<string, unknown>];

export interface Job {
  name: string;
  ours: Call[];
  theirs(folder: string): Call[];
  /** Whether it was done, going by the last answer, the saved files and the database. */
  isDone(told: string, files: string[]): boolean;
}

export const LIST = `${invoices.base}/admin/billing/invoice/`;
const EDITS = { "INV-1007": 11, "INV-1123": 22, "INV-1240": 33 };

const LOOK: Call[] = [
  ["browser_navigate", { url: LIST }],
  ["browser_snapshot", {}],
];
const running = (code: string): Call[] => [
  ...LOOK,
  ["browser_run_code_unsafe", { code: `async (page) => { ${code} }` }],
];
const role = (kind: string, name: string): string => `page.getByRole('${kind}', { name: ${name}, exact: true })`;
const saving = (folder: string, click: string): string =>
  `const [file] = await Promise.all([page.waitForEvent('download'), ${click}]); await file.saveAs('${folder}/' + file.suggestedFilename());`;

export const JOBS: Job[] = [
  {
    name: "Read all overdue rows",
    ours: [["extract", { url: LIST, where: { Status: "Overdue" } }]],
    theirs: () =>
      running(`await ${role("link", "'Overdue'")}.click(); const rows = [];
        for (let n = 2; ; n++) { await page.waitForLoadState();
          rows.push(...(await page.getByRole('row').filter({ hasText: 'Overdue' }).allInnerTexts()));
          const next = ${role("link", "String(n)")}.last(); if (!(await next.count())) return rows; await next.click(); }`),
    isDone: (told) => new Set(told.match(/INV-\d+(?=[^I]{1,40}Overdue)/g)).size === 113,
  },
  {
    name: "Edit three records",
    ours: [
      [
        "run_task",
        {
          url: LIST,
          steps: Object.entries(EDITS).flatMap(([own, Amount]) => [{ set: { Amount }, in: own }, { press: "Save" }]),
        },
      ],
    ],
    theirs: () =>
      running(`for (const [own, amount] of Object.entries(${JSON.stringify(EDITS)})) {
        await page.getByRole('textbox', { name: 'Search' }).fill(own); await page.keyboard.press('Enter');
        await page.waitForURL('**/*q=' + own); await ${role("link", "own")}.click();
        await page.getByLabel('Amount').fill(String(amount)); await ${role("button", "'Save'")}.click();
        await page.getByText('changed successfully').waitFor(); }`),
    isDone: () => Object.entries(EDITS).every(([own, amount]) => invoices.state()[`invoice ${own}`]?.amount === amount),
  },
  {
    name: "Save an export",
    ours: [
      ["open", { url: LIST }],
      [
        "run_task",
        {
          steps: [
            { press: "Select all objects on this page for an action" },
            { press: "Select all 250 invoices" },
            { set: { Action: "Export as CSV" } },
            { download: "Go" },
          ],
        },
      ],
    ],
    theirs: (folder) =>
      running(`await page.getByRole('checkbox', { name: 'Select all objects' }).check(); await page.getByText('Select all 250').click();
        await page.getByRole('combobox').selectOption('Export as CSV'); ${saving(folder, `${role("button", "'Go'")}.click()`)}`),
    isDone: (_, files) => files.length === 1 && files[0]?.split("\n").length === 250,
  },
  {
    name: "Download eleven files",
    ours: [
      ["open", { url: LIST }],
      [
        "run_task",
        {
          steps: [
            { open: { name: "Disputed", role: "link" } },
            { each: { Status: "Disputed" }, do: [{ download: "PDF" }] },
          ],
        },
      ],
    ],
    theirs: (folder) =>
      running(`await ${role("link", "'Disputed'")}.click(); await page.waitForURL(/Disputed/);
        for (const link of await ${role("link", "'PDF'")}.all()) { ${saving(folder, "link.click()")} await page.waitForTimeout(100); }`),
    isDone: (_, files) => new Set(files).size === 11 && files.every((own) => own.startsWith("%PDF")),
  },
];
