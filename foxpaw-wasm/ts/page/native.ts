// The DOM calls that a reading makes for each element. Looking a method up through Firefox's Xray wrappers costs
// several times as much as calling it, and so does a global such as `document`. So each is looked up once.

const { getAttribute, getAttributeNames, hasAttributes, getBoundingClientRect, checkVisibility, matches, getRootNode } =
  Element.prototype;
const { getElementById } = Document.prototype;
const [view, computeStyle] = [window, window.getComputedStyle];

export const DOCUMENT = document;

const NONE: string[] = [];

export const attribute = (element: Element, name: string): string | null => getAttribute.call(element, name);
export const attributeNames = (element: Element): string[] =>
  hasAttributes.call(element) ? getAttributeNames.call(element) : NONE;
export const rectOf = (element: Element): DOMRect => getBoundingClientRect.call(element);
export const styleOf = (element: Element): CSSStyleDeclaration => computeStyle.call(view, element);
export const isVisible = (element: Element, how?: CheckVisibilityOptions): boolean =>
  checkVisibility.call(element, how);
export const fits = (element: Element, selector: string): boolean => matches.call(element, selector);
export const rootOf = (element: Element): Document | ShadowRoot => getRootNode.call(element) as Document | ShadowRoot;
export const byId = (root: Document | ShadowRoot, id: string): Element | null =>
  root === DOCUMENT ? getElementById.call(root, id) : root.getElementById(id);
