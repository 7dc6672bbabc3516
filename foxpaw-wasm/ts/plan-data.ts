// A plan: steps as plain data. `planSchema()` gives the same as a JSON Schema.

type Plain = string | number | boolean;

/** A record: by the text of one of its cells, or by cells under their columns. */
export type Row = string | Record<string, Plain>;

/** A control: by its label, narrowed if need be. `nth` counts from 1, and -1 is the last. */
export type Target =
  | string
  | {
      name?: string;
      role?: "button" | "link" | "tab" | "checkbox" | "radio" | "dropdown" | "textarea" | "field";
      nth?: number;
      row?: Row;
      /** The dialog, section or menu that it is in. */
      in?: string;
    };

/** Text that the page shows; labels with their values; or, with `in`, whether that record is there. */
export type Condition =
  string | boolean | Record<string, Plain | { not: Plain } | { above: Plain } | { below: Plain } | { contains: Plain }>;

/** One step. */
export type Step =
  | { go: string }
  | { open: Target }
  | { create: string }
  | { set: Record<string, Plain | readonly Plain[]>; in?: Row }
  | { add: Record<string, Plain | readonly Plain[]>; in?: Row }
  | { remove: Record<string, Plain | readonly Plain[]>; in?: Row }
  | { press: Target; confirm?: string; answer?: string }
  | { submit: true }
  | { move: string; to: string }
  | { read: string | true; where?: Record<string, Plain>; as?: string }
  | { download: Target; confirm?: string }
  | { expect: Condition; in?: Row }
  | { if: Condition; in?: Row; then: readonly Step[]; else?: readonly Step[] }
  | { each: Row; except?: readonly Row[]; do: readonly Step[] }
  | { say: string };

/** Steps, alone or with the names of controls that none of them may press. */
export type PlanInput = readonly Step[] | { steps: readonly Step[]; never?: readonly string[] };
