// Containers that an earlier foxlend has left. Firefox runs no code of an add-on as it removes it. A loan that is
// still on record is taken up again by the lender, but one whose record has gone can only be known by its looks.

import { isAgentContainer, ready } from "../base/core.ts";
import { notify } from "../base/questions.ts";
import { settings } from "../base/settings.ts";
import { isAgents, removeContainer } from "./containers.ts";
import { lender } from "./lender.ts";

/** Call it when the extension has just been installed. */
export async function removeOrphans(): Promise<void> {
  if (settings.throwaway) return;
  const containers = await browser.contextualIdentities.query({});
  const [loans, webRtc] = await Promise.all([
    lender.listLoans(),
    browser.privacy.network.peerConnectionEnabled.get({}),
    ready,
  ]);
  // Another extension that is built on foxlend may have a live loan, whose container looks the same.
  if (webRtc.levelOfControl === "controlled_by_other_extensions") return;
  const isKnown = (store: string): boolean => isAgents(store) || loans.some((own) => own.cookieStoreId === store);
  const orphans = containers.filter(
    ({ name, icon, cookieStoreId }) => isAgentContainer(name, icon) && !isKnown(cookieStoreId),
  );
  for (const { cookieStoreId } of orphans) await removeContainer(cookieStoreId);
  const names = orphans.map(({ name }) => name);
  if (names.length > 0) notify("orphans", "Logins that were left behind have been removed", names.join(", "));
}
