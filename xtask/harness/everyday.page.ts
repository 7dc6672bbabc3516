// Runs in the real sidebar of a test's copy of the extension, and does what the test asks for over loopback HTTP.
// It calls nothing in the background page by itself, so that page sleeps when it would for a user.

export type Order =
  | { op: "call"; path: string; args: unknown[] }
  | { op: "click"; name: string }
  | { op: "type"; text: string }
  | { op: "read" }
  | { op: "reopen" };

declare const ORDERS: string;

const goal = (): HTMLTextAreaElement | null => document.querySelector("textarea");

async function obey(order: Order): Promise<unknown> {
  if (order.op === "call") {
    const names = order.path.split(".");
    const owner = names.slice(0, -1).reduce((part, name) => Reflect.get(part, name), browser as object);
    return Reflect.apply(Reflect.get(owner, names.at(-1) ?? ""), owner, order.args);
  }
  if (order.op === "click") {
    const buttons = [...document.querySelectorAll<HTMLButtonElement>("button:enabled")];
    // A view's tab comes before the button of the same name.
    const button = buttons.findLast((own) => own.checkVisibility() && own.textContent.trim() === order.name);
    button?.click();
    return Boolean(button);
  }
  if (order.op === "type")
    return Object.assign(goal() ?? document, { value: order.text }).dispatchEvent(new Event("input"));
  if (order.op === "reopen") return location.reload();
  // biome-ignore lint/performance/useDomNodeTextContent: only what a person can see counts
  return `${document.body.innerText}\nGoal: ${goal()?.value}`;
}

async function serveOrders(): Promise<never> {
  for (let answer: object = { isNew: true }; ; ) {
    const order = await (await fetch(ORDERS, { method: "POST", body: JSON.stringify(answer) })).json();
    answer = await obey(order).then(
      (value) => ({ value }),
      (error) => ({ error: String(error.message) }),
    );
    if (order.op === "reopen") await new Promise(() => undefined);
  }
}

// A new window opens a sidebar of its own, which must not take orders too.
if (!browser.extension.inIncognitoContext) navigator.locks.request("orders", serveOrders);
