// What the script remembers of this document's elements.

import type { Role } from "./facts.ts";
export interface Known {
  node: number;
  /** What a person sees and clicks: the element itself, or what is drawn in its place. */
  face: Element;
  /** The role that it was given, as its markup has none. */
  role?: Role | undefined;
  /** Its row or card. */
  row?: Element | undefined;
  /** The last text that we typed into it. */
  typed?: string;
  /** Set while no script had taken it over when we last gave it a value. */
  isBare?: boolean;
  firstAction?: string;
  /** It has been a password field, which a "Show" button does not undo. */
  secret?: boolean;
}

export const nodes = new Map<number, Element>();
const known = new WeakMap<Element, Known>();
let lastNode = 0;

export function knownOf(element: Element): Known {
  let entry = known.get(element);
  if (!entry) {
    lastNode += 1;
    entry = { node: lastNode, face: element };
    known.set(element, entry);
  }
  return entry;
}

/** A framework leaves properties of its own on the elements that it has taken over. */
export const isTakenOver = (element: Element): boolean =>
  Object.keys((element as unknown as { wrappedJSObject: object }).wrappedJSObject).some((key) => /^[_$]/.test(key));

const [documentNumber = 0, salt = 0] = Array.from(crypto.getRandomValues(new Uint32Array(2)));

/** Tells this document from any other in the same frame. */
export const documentMark = documentNumber.toString(36);

/** Salted with a number that never leaves the page, so that a guard says nothing about a password. */
export function hash(text: string): string {
  let state = salt;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x9e3779b1);
    state ^= state >>> 15;
  }
  return (state >>> 0).toString(36);
}
