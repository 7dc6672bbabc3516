// Opens tabs in the container that is meant, whichever window is in front.

const [ORDINARY, PRIVATE] = ["firefox-default", "firefox-private"];

/** Left to itself, Firefox takes the window in front. A private one has its own cookies, and holds no container. */
async function windowFor(store: string, active: boolean): Promise<number> {
  const isPrivate = store === PRIVATE;
  const windows = await browser.windows.getAll({ populate: false, windowTypes: ["normal"] });
  const fitting = windows.filter(({ incognito }) => incognito === isPrivate);
  const last = fitting.length > 1 ? await browser.windows.getLastFocused() : undefined;
  const found = fitting.find(({ id }) => id === last?.id) ?? fitting[0];
  if (!found && isPrivate) throw new Error("the private window that it began in has been closed");
  const { id = -1, focused } = found ?? (await browser.windows.create({ focused: active }));
  if (active && !focused && fitting.length < windows.length) await browser.windows.update(id, { focused: true });
  return id;
}

export async function createTab(url: string, store: string | undefined = ORDINARY, active = true): Promise<number> {
  // Naming a container needs the `cookies` permission, which foxpaw alone does not have.
  const container = store === ORDINARY || store === PRIVATE ? {} : { cookieStoreId: store };
  const windowId = await windowFor(store, active);
  const { id = -1 } = await browser.tabs.create({ url, active, windowId, ...container }).catch(() => {
    throw new Error("no tab could be opened in its container, whose loan may have ended");
  });
  return id;
}

/** Firefox has this from version 155. */
interface Associations {
  getSiteAssociation?(details: { site: string }): Promise<{ cookieStoreId: string } | null>;
}

const associations = browser.contextualIdentities as Associations | undefined;

export const canAssociate: boolean = Boolean(associations?.getSiteAssociation);

/** The container that the user has told Firefox to always open this address in. */
export async function associatedStore(url: string): Promise<string | undefined> {
  const asking = associations?.getSiteAssociation?.({ site: new URL(url).hostname });
  return (await asking?.catch(() => undefined))?.cookieStoreId;
}

/** Refuses an address that Firefox would move from a container of ours to one of the user's. */
export async function refuseIfAssociated(url: string): Promise<void> {
  if (!(await associatedStore(url))) return;
  throw new Error(
    `Firefox is set to always open ${new URL(url).hostname} in a container of its own, so it cannot be opened in another. Firefox's container settings can undo that.`,
  );
}
