// The first step of a sheet: pick the file, and confirm how it is read and where each column goes.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Column, Notation, Reading, Summary } from "../../background/base/core.ts";
import type { Draft } from "../../background/sheets/commands.ts";
import { call } from "../base/background.ts";
import { Choice, counted, Field, Line, listed, pageOf, useAction } from "../base/parts.tsx";
import { wordsOf } from "../base/sentences.tsx";
import type { Front } from "../base/world.ts";

/** One byte past the limit is enough for Rust to refuse the file. */
const BYTES_READ = (16 << 20) + 1;

const NOTATIONS: Record<Notation, string> = {
  "day-first": "Dates, day first (31/12)",
  "month-first": "Dates, month first (12/31)",
  "decimal-point": "Numbers like 1,234.5",
  "decimal-comma": "Numbers like 1.234,5",
  text: "Text, as it is written",
};

interface ColumnProps {
  column: Column;
  found: string | undefined;
  labels: string[];
  field: string;
  /** A recipe has no later page on which a field could yet appear. */
  isForRecipe: boolean;
  onField(field: string): unknown;
  onNotation(notation: Notation): unknown;
}

function ColumnRow({ column, found, labels, field, isForRecipe, onField, onNotation }: ColumnProps): VNode {
  const { name, sample, notations, notation, question } = column;
  const said = (label: string): string => (isForRecipe ? wordsOf(label) : label);
  const options: [string, string][] = [
    ...(found || !isForRecipe
      ? [[name, found ? `→ ${said(found)}` : "→ A field of that name on a later page"] as [string, string]]
      : []),
    ...labels
      .filter((label) => (label !== name || (isForRecipe && !found)) && label !== found)
      .map((label): [string, string] => [label, `→ ${said(label)}`]),
    ["", "Leave it out"],
  ];
  const ways = notations.map((way): [Notation | "", string] => [way, NOTATIONS[way]]);
  return (
    <li>
      <Choice
        label={
          <>
            {name} <small>{sample}</small>
          </>
        }
        value={field}
        options={options}
        onPick={onField}
      />
      {!found && !field && isForRecipe && <p class="quiet">No parameter fits, so it is left out.</p>}
      {!found && field === name && !isForRecipe && <p class="note warn">No field of this page fits.</p>}
      {question && field && <p class="note warn">{question}</p>}
      {ways.length > 0 && field && (
        <Choice
          label={`${name} holds`}
          value={notation ?? ""}
          options={notation ? ways : [["", "Choose…"], ...ways]}
          onPick={(way) => way && onNotation(way)}
        />
      )}
    </li>
  );
}

export function Mapping({ front, recipes }: { front: Front | undefined; recipes: Summary[] }): VNode {
  const [file, setFile] = useState<{ name: string; bytes: Uint8Array }>();
  const [reading, setReading] = useState<Reading>({});
  const [draft, setDraft] = useState<Draft & { tabId: number }>();
  const [fields, setFields] = useState(new Map<string, string>());
  const [text, setText] = useState("");
  const [hosts, setHosts] = useState("");
  const [recipe, setRecipe] = useState("");
  const [secrets, setSecrets] = useState<Record<string, string>>({});
  const { doing, problem, isBusy } = useAction();
  const inWords = [...text.matchAll(/\{\{(\w+)\}\}/g)].map(([, name = ""]) => name);
  const isGiven = (name: string): boolean => [...fields.values(), ...(draft?.found ?? [])].includes(name);
  const ofRecipe = recipes
    .find(({ name }) => name === recipe)
    ?.parameters.filter(({ name, secret }) => secret && !isGiven(name));
  const named = [...(draft?.outline.secrets ?? []), ...(ofRecipe ?? []).map(({ name }) => name)];
  const wanted = [...new Set([...named, ...inWords])];

  const secretsOf = (name: string): string[] =>
    recipes.find((own) => own.name === name)?.parameters.flatMap((own) => (own.secret ? own.name : [])) ?? [];

  async function read(next: Reading, bytes = file?.bytes, into = recipe): Promise<void> {
    setReading(next);
    const tabId = pageOf(front).id;
    const fresh = bytes && call("draft", tabId, bytes, next, into);
    const own = await fresh?.catch((error) => {
      setDraft(undefined);
      throw error;
    });
    const isNew =
      bytes !== file?.bytes || own?.outline.worksheet !== draft?.outline.worksheet || !draft || into !== recipe;
    const strays = own?.recipe
      ? own.outline.columns.filter((_, at) => !own.found[at]).map(({ name }): [string, string] => [name, ""])
      : [];
    const left = own?.labels.filter((label) => !own.found.includes(label) && !secretsOf(into).includes(label)) ?? [];
    // The last column is offered for the last parameter.
    if (strays.length === 1 && left.length === 1) strays[0]?.splice(1, 1, ...left);
    const kept = Object.entries(own?.remembered?.fields ?? {}).filter(
      ([, field]) => !own?.recipe || !field || own.labels.includes(field),
    );
    if (isNew) setFields(new Map([...strays, ...kept]));
    if (isNew && own?.remembered) setText(own.remembered.text ?? "");
    setDraft(own && { ...own, tabId });
  }
  async function pick(picked: File | undefined): Promise<void> {
    if (!picked) return;
    const bytes = new Uint8Array(await picked.slice(0, BYTES_READ).arrayBuffer());
    setFile({ name: picked.name, bytes });
    await read({}, bytes);
  }
  const taken = draft?.outline.columns.map(({ name }, at) =>
    (fields.get(name) ?? name) === name ? draft.found[at] || fields.get(name) : fields.get(name),
  );
  const wanting =
    recipes
      .find(({ name }) => name === recipe)
      ?.parameters.filter(({ name, secret }) => !secret && taken && !taken.includes(name)) ?? [];
  const confirm = doing(() => {
    if (!file || !draft) return undefined;
    const { outline, url, tabId } = draft;
    const kept = [...fields].filter(([name]) => outline.columns.some((column) => column.name === name));
    const missing = inWords.find((name) => !secrets[name]);
    if (missing) throw new Error(`Give the value of ${missing}.`);
    const terms = {
      url,
      text,
      fields: Object.fromEntries(kept),
      secrets: named.filter((name) => secrets[name]),
      recipe: draft.recipe,
    };
    return call("openSheet", tabId, {
      ...file,
      terms,
      secrets,
      allowHosts: listed(hosts),
      reading: { ...reading, worksheet: outline.worksheet },
    });
  });

  const { worksheets = [], worksheet, headerRow, columns = [], rows = 0 } = draft?.outline ?? {};
  return (
    <form class="stack" onSubmit={confirm}>
      {recipes.length > 0 && (
        <Choice
          label="Each row goes to"
          value={recipe}
          options={[
            ["", "The form in this tab"],
            ...recipes.map(({ name }): [string, string] => [name, `The recipe “${name}”`]),
          ]}
          onPick={(name) => {
            setRecipe(name);
            return file && doing(() => read(reading, file.bytes, name))();
          }}
        />
      )}
      <Field label="A CSV, TSV or XLSX file (or XLS, ODS)">
        {(id) => (
          <input
            id={id}
            type="file"
            accept=".csv,.tsv,.txt,.xlsx,.xls,.ods"
            onChange={({ currentTarget }) => doing(() => pick(currentTarget.files?.[0]))()}
          />
        )}
      </Field>
      {!file && (
        <p class="empty">
          {recipe ? "Now" : "Open the empty form in this window, then"} pick a file with one row for each entry. Up to
          50,000 rows and 16 MB.
        </p>
      )}
      {worksheets.length > 1 && (
        <Choice
          label="Worksheet"
          value={worksheet ?? ""}
          options={worksheets.map((name) => [name, name])}
          onPick={(name) => doing(() => read({ worksheet: name }))()}
        />
      )}
      {draft && (
        <section class="card" aria-label="Columns">
          <h2>
            {counted(rows, "row")} for {new URL(draft.url).host}
          </h2>
          {draft.outline.notes.map((note) => (
            <p key={note} class="note warn">
              {note}
            </p>
          ))}
          {Object.keys(draft.remembered?.fields ?? {}).length > 0 && (
            <p class="quiet">The columns go where they went the last time.</p>
          )}
          <ul class="rows">
            {columns.map((column, at) => (
              <ColumnRow
                key={column.name}
                column={column}
                found={draft.found[at]}
                labels={draft.labels}
                isForRecipe={Boolean(draft.recipe)}
                field={fields.get(column.name) ?? (column.hidden ? "" : column.name)}
                onField={(field) => setFields(new Map(fields).set(column.name, field))}
                onNotation={(way) =>
                  doing(() => read({ ...reading, notations: { ...reading.notations, [column.name]: way } }))()
                }
              />
            ))}
          </ul>
        </section>
      )}
      {file && (
        <details>
          <summary>Header row and more</summary>
          <Field label="The row that names the columns">
            {(id) => (
              <input
                id={id}
                type="number"
                min={1}
                value={reading.headerRow ?? headerRow ?? ""}
                onChange={({ currentTarget }) =>
                  doing(() => read({ ...reading, headerRow: Number(currentTarget.value) || undefined }))()
                }
              />
            )}
          </Field>
          <Line label="More words for each row" value={text} hint="pay the bill, tick the terms" onEdit={setText} />
          <Line label="Other hosts or addresses that it may send to" value={hosts} onEdit={setHosts} />
        </details>
      )}
      {wanted.map((name) => (
        <Line
          key={name}
          label={`The secret ${name}, which is not stored`}
          value={secrets[name] ?? ""}
          isSecret
          onEdit={(own) => setSecrets({ ...secrets, [name]: own })}
        />
      ))}
      {wanting.length > 0 && (
        <p class="note warn">Choose a column for {wanting.map(({ name }) => `“${wordsOf(name)}”`).join(" and ")}.</p>
      )}
      {problem}
      {file && (
        <div class="buttons">
          {draft && (
            <button type="submit" class="primary" disabled={isBusy || wanting.length > 0}>
              Confirm
            </button>
          )}
          <button type="button" onClick={doing(() => read(reading))}>
            Match the page again
          </button>
        </div>
      )}
    </form>
  );
}
