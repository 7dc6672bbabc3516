// The background page of the foxlend extension.

import { bridge, connect } from "./agents/bridge.ts";
import { blocked } from "./blocked-log.ts";
import { commonCommands } from "./common.ts";
import { extend, lend, lender, loanOf, loanViews } from "./loans.ts";
import { showBadge } from "./questions.ts";
import { changed, serve } from "./serve.ts";
import { survey } from "./survey.ts";

const commands = {
  ...commonCommands(loanOf),
  survey,
  lend,
  extend,
  blocked,
  bridge,
  connect,
  loans: loanViews,
  revoke: (id: string) => lender.revoke(id).finally(changed),
  allow: (id: string, host: string, assets: boolean) => lender.allow(id, host, { assets }).finally(changed),
};
export type Commands = typeof commands;

serve(commands);
showBadge(async () => (await lender.listLoans()).length);
connect();

// A notification's click does not count as the user action that opening the sidebar needs.
browser.notifications.onClicked.addListener(() =>
  browser.windows.create({ url: "sidebar.html", type: "popup", width: 380, height: 720 }),
);
