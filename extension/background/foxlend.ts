// The background page of the foxlend extension.

import { activity, clearActivity, exportActivity } from "./activity.ts";
import { bridge, connect } from "./agents/bridge.ts";
import { blocked } from "./blocked-log.ts";
import { commonCommands } from "./common.ts";
import { boundsOf } from "./loan-bounds.ts";
import { extend, lend, lender, loanViews, rescope, wire } from "./loans.ts";
import { showBadge } from "./questions.ts";
import { isRecording } from "./recipes/commands.ts";
import { changed, serve } from "./serve.ts";
import { survey } from "./survey.ts";

const commands = {
  ...commonCommands(boundsOf),
  survey,
  lend,
  extend,
  rescope,
  activity,
  exportActivity,
  clearActivity,
  rules: wire.rules,
  removeRule: (id: number) => wire.removeRule(id).finally(changed),
  blocked,
  bridge,
  connect,
  loans: loanViews,
  revoke: (id: string) => lender.revoke(id).finally(changed),
  allow: (id: string, host: string, assets: boolean) => lender.allow(id, host, { assets }).finally(changed),
};
export type Commands = typeof commands;

serve(commands);
showBadge(async () => (isRecording() ? "REC" : (await lender.listLoans()).length));
connect();

// A notification's click does not count as the user action that opening the sidebar needs.
browser.notifications.onClicked.addListener(() =>
  browser.windows.create({ url: "sidebar.html", type: "popup", width: 380, height: 720 }),
);
