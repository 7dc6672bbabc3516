// What the extension and the page script say to each other.

import type { Gesture } from "../gestures.ts";
import type { ActRequest, ActResult } from "../page-data.ts";

export interface Targeted {
  node: number;
  guard: string;
  request: ActRequest;
  /** The very texts of the `confirm()` boxes to say yes to. */
  agreed?: string[];
  /** What it may do besides, though it is no press: the core's `Leeway`. */
  leeway?: "reloads" | "posts" | "opens" | "presses" | "awaitsScript";
}
export interface Batch {
  key: string;
  actions: Targeted[];
}
export interface FileData {
  name: string;
  type: string;
  base64: string;
}

export interface FollowTerms {
  /** Marks the messages, which reach every page of the extension. */
  token: string;
  notice: string;
  points?: boolean | undefined;
}

export type GestureMessage = Omit<Gesture, "page"> & { token: string; report: Report };

/** With a `textLimit` of 0, no report comes back. */
export type Call =
  | { op: "read"; textLimit: number }
  | { op: "perform"; batch: Batch; files: FileData[]; textLimit: number }
  | { op: "watch"; ms: number; textLimit: number }
  | { op: "go"; url: string }
  | { op: "alarm" }
  | { op: "ring" }
  | { op: "follow"; terms?: FollowTerms }
  | { op: "settle"; listFor: number | undefined };

export interface Report {
  frame: {
    url: string;
    base?: string | undefined;
    key: string;
    status?: number | undefined;
    redirected?: true | undefined;
    scripted: boolean;
    loading: boolean;
    spinning: boolean;
    hidden: boolean;
    before?: string | undefined;
  };
  /** The visible child frames. */
  children: number[];
  /** The rest of the core's `FrameReport`, as JSON: one string crosses processes far faster than many objects. */
  body: string;
}

/** The core's `Request`. */
export interface Answered {
  url: string;
  status: number;
  failed: boolean;
  body?: string | undefined;
  landed?: string | undefined;
  answer?: string | undefined;
}

export interface Activity {
  busy: boolean;
  requests: Answered[];
  invalid: string[];
  alerts: string[];
  added: string[];
  /** The addresses of the requests that it started with a method that may write. */
  posts: string[];
  /** What those carried, where that is text or a form's fields. */
  bodies: string[];
  /** The `confirm()` and `prompt()` boxes that came up. */
  questions: { text: string; prompts: boolean; answered: boolean }[];
  /** Whether requests of the page's own are under way. */
  fetching: boolean;
}

export interface Response {
  report?: Report | undefined;
  results?: ActResult[];
  activity?: Activity;
  leaving?: boolean;
  /** In how many milliseconds to ring. */
  alarm?: number | undefined;
}

declare global {
  interface Window {
    /** Lives in the extension's isolated world, where the page can neither see nor set it. */
    __foxpaw?: { nodes: Map<number, Element>; marks?: HTMLElement; call(call: Call): Promise<Response> };
  }
  interface Element {
    readonly openOrClosedShadowRoot: ShadowRoot | null;
  }
}
