// The fields for a recipe's parameters.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Summary } from "../../background/base/core.ts";
import { Field, Line } from "../base/parts.tsx";
import { wordsOf } from "../base/sentences.tsx";

export interface Given {
  fields: VNode[];
  files: File[];
  /** Throws while a parameter has no value. */
  values(): Record<string, string>;
  set(name: string, value: string): void;
}

export function useValues({ parameters }: Summary): Given {
  const [values, setValues] = useState(new Map<string, string>());
  const [files, setFiles] = useState(new Map<string, File>());
  const set = (name: string, value: string): void => setValues((old) => new Map(old).set(name, value));
  function pick(name: string, file: File | undefined): void {
    if (!file) return;
    setFiles(new Map(files).set(name, file));
    set(name, file.name);
  }
  const fields = parameters.map(({ name, example = "", secret, file }) =>
    file ? (
      <Field key={name} label={wordsOf(name)}>
        {(id) => <input id={id} type="file" onChange={({ currentTarget }) => pick(name, currentTarget.files?.[0])} />}
      </Field>
    ) : (
      <Line
        key={name}
        label={wordsOf(name)}
        value={values.get(name) ?? ""}
        hint={example && `such as ${example}`}
        isSecret={secret}
        onEdit={(text) => set(name, text)}
      />
    ),
  );
  return {
    fields,
    set,
    files: [...files.values()],
    values() {
      // An empty value would wipe its field.
      const missing = parameters.find((own) => !values.has(own.name));
      if (missing) throw new Error(`Give a value for “${wordsOf(missing.name)}”.`);
      return Object.fromEntries(parameters.map(({ name }) => [name, values.get(name) ?? ""]));
    },
  };
}
