// The small pieces that every view is made of.

import type { ComponentChildren, VNode } from "preact";
import { useId, useState } from "preact/hooks";
import type { Front } from "./world.ts";

export interface Action {
  isBusy: boolean;
  /** Why the last attempt failed. */
  problem: VNode;
  /** An event handler that does `work`. */
  doing(work: () => unknown): (event?: Event) => Promise<void>;
}

export function Problem({ text }: { text: string | undefined }): VNode {
  return <div role="alert">{text && <p class="note bad">{text.charAt(0).toUpperCase() + text.slice(1)}</p>}</div>;
}

export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [text, setText] = useState<string>();
  const doing: Action["doing"] = (work) => async (event) => {
    event?.preventDefault();
    setText(undefined);
    setBusy(true);
    try {
      await work();
    } catch (error) {
      setText((error as Error).message);
    }
    setBusy(false);
  };
  return { isBusy, doing, problem: <Problem text={text} /> };
}

/** A control with its label above it. */
export function Field({ label, children }: { label: ComponentChildren; children(id: string): VNode }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children(id)}
    </div>
  );
}

interface ChoiceProps<Value extends string> {
  label: ComponentChildren;
  value: Value;
  options: readonly (readonly [Value, string])[];
  onPick(value: Value): unknown;
}

export function Choice<Value extends string>({ label, value, options, onPick }: ChoiceProps<Value>): VNode {
  return (
    <Field label={label}>
      {(id) => (
        <select id={id} value={value} onChange={({ currentTarget }) => onPick(currentTarget.value as Value)}>
          {options.map(([own, words]) => (
            <option key={own} value={own}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Line({
  label,
  value,
  hint,
  isSecret,
  onEdit,
}: {
  label: string;
  value: string;
  hint?: string;
  isSecret?: boolean | undefined;
  onEdit(value: string): unknown;
}): VNode {
  return (
    <Field label={label}>
      {(id) => (
        <input
          id={id}
          {...(isSecret ? { type: "password", autocomplete: "off" } : { type: "text" })}
          value={value}
          placeholder={hint ?? ""}
          onInput={({ currentTarget }) => onEdit(currentTarget.value)}
        />
      )}
    </Field>
  );
}

export function Tick({
  on,
  onFlip,
  children,
}: {
  on: boolean;
  onFlip(on: boolean): unknown;
  children: ComponentChildren;
}): VNode {
  return (
    <label class="tick">
      <input type="checkbox" checked={on} onChange={({ currentTarget }) => onFlip(currentTarget.checked)} />
      <span>{children}</span>
    </label>
  );
}

export function Values({
  fields,
  numbered,
}: {
  fields: { label: string; value: string }[];
  numbered?: boolean;
}): VNode {
  return (
    <dl class={numbered ? "values numbered" : "values"}>
      {[...fields.entries()].map(([place, { label, value }]) => (
        <div key={place}>
          <dt>{label}</dt>
          <dd>{value || <em>empty</em>}</dd>
        </div>
      ))}
    </dl>
  );
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const dayOf = (at: number | string): string =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const listed = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export function pageOf(front: Front | undefined): Front {
  if (!front) throw new Error("Open a web page in this window first.");
  return front;
}

export function saveFile(name: string, text: string, type = "text/csv"): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
