// A plan: steps as plain data. `planSchema()` gives the same as a JSON Schema.

type Plain = string | number | boolean;

/** A value as it is; a list, of which any will do; null, for an empty one; or comparisons, which must all hold. */
type Test =
  | Plain
  | readonly Plain[]
  | null
  | { not?: Test; above?: Plain; below?: Plain; atLeast?: Plain; atMost?: Plain; contains?: Plain };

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
      /** Its `id` in a snapshot of the page that the run starts on. It stands alone. */
      ref?: string;
    };

/** Text that the page shows; labels with their values; or, with `in`, whether that record is there. */
export type Condition = string | boolean | Record<string, Test>;

/** A list picks several choices, and null empties the field if the form has it. */
type Given = Plain | readonly Plain[] | null;

/** Values by their fields' labels; or in order, for fields that a label does not tell apart. */
type Values =
  Record<string, Given> | readonly { field: Target; value: Given; was?: string; first?: true; replaces?: string }[];

/** One step. */
export type Step =
  | { go: string }
  | { open: Target }
  | { create: string }
  | { set: Values; in?: Row; form?: string }
  | { add: Values; in?: Row }
  | { remove: Values; in?: Row }
  | { press: Target; in?: Row; confirm?: string | true; answer?: string }
  | { submit: true }
  | { key: string; on?: Target }
  | { hover: Target }
  | { wait: Condition; in?: Row; seconds?: number; reload?: true }
  | { back: true }
  | { move: string; to: string }
  | { read: string | true; where?: Record<string, Test>; as?: string; pages?: true }
  | { download: Target; in?: Row; confirm?: string | true }
  | { expect: Condition; in?: Row }
  | { if: Condition; in?: Row; then: readonly Step[]; else?: readonly Step[] }
  | { each: Row; except?: readonly Row[]; do: readonly Step[] }
  | { say: string };

/** Steps, alone or with the names of controls that none of them may press. */
export type PlanInput = readonly Step[] | { steps: readonly Step[]; never?: readonly string[]; onPage?: true };
