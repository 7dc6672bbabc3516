// A plan: steps as plain data. `planSchema()` gives the same as a JSON Schema.

type Plain = string | number | boolean;

/** A value as it is, or a comparison. */
type Test = Plain | { not: Test } | { above: Plain } | { below: Plain } | { contains: Plain };

/** A record: by the text of one of its cells, or by cells under their columns. */
export type Row = string | Record<string, Test>;

/** A control: by its label, narrowed if need be. `nth` counts from 1, and -1 is the last. */
export type Target =
  | string
  | {
      name?: string;
      role?: "button" | "link" | "tab" | "checkbox" | "radio" | "dropdown" | "slider" | "textarea" | "field";
      nth?: number;
      row?: Row;
      /** The dialog, section or menu that it is in. */
      in?: string;
    };

/** Text that the page shows; labels with their values; or, with `in`, whether that record is there. */
export type Condition = string | boolean | Record<string, Test>;

/** A list picks several choices, and null empties the field if the form has it. */
type Given = Plain | readonly Plain[] | null;

/** Values by their fields' labels; or in order, for fields that a label does not tell apart. */
type Values = Record<string, Given> | readonly { field: Target; value: Given; was?: string; first?: true }[];

/** One step. */
export type Step =
  | { go: string }
  | { open: Target }
  | { create: string }
  | { set: Values; in?: Row; form?: string }
  | { add: Values; in?: Row }
  | { remove: Values; in?: Row }
  | { press: Target; confirm?: string | true; answer?: string }
  | { submit: true }
  | { move: string; to: string }
  | { read: string | true; where?: Record<string, Test>; as?: string }
  | { download: Target; confirm?: string | true }
  | { expect: Condition; in?: Row }
  | { if: Condition; in?: Row; then: readonly Step[]; else?: readonly Step[] }
  | { each: Row; except?: readonly Row[]; do: readonly Step[] }
  | { say: string };

/** Steps, alone or with the names of controls that none of them may press. */
export type PlanInput = readonly Step[] | { steps: readonly Step[]; never?: readonly string[] };
