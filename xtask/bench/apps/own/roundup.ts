// Roundup's classic issue tracker. Its chores are model-written.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Application } from "../application.ts";
import { PASSWORD, placeOf, python, shell, stored } from "../kit.ts";

const place = placeOf("roundup", 8106);
const ISSUES = ["Printer jams on tray 2", "VPN drops every hour", "Order new keyboards", "Printer toner is low"];

const APP = `from roundup.cgi.wsgi_handler import RequestDispatcher
app = RequestDispatcher("data/t")
`;

export default {
  ...place,
  start: "env/bin/waitress-serve --listen=127.0.0.1:8106 --url-prefix=/t site_app:app",
  live: "t/db/db",
  signIn: { url: "/t/", user: "admin" },
  install() {
    python(place.dir, "roundup==2.5.0 waitress==3.0.2");
    writeFileSync(join(place.dir, "site_app.py"), APP);
    shell(
      place.dir,
      `admin="env/bin/roundup-admin -i data/t"
      $admin install classic sqlite tracker_web=${place.base}/t/,mail_domain=example.com,mail_host=127.0.0.1,mail_debug=mail.log,web_login_attempts_min=0
      $admin initialise ${PASSWORD}
      for user in marta tomas tomasz; do $admin create user username=$user address=$user@example.com roles=User; done
      for word in hardware network; do $admin create keyword name=$word; done
      ${ISSUES.map((title) => `$admin create issue title='${title}' priority=bug status=unread`).join("\n")}`,
    );
  },
  state: () =>
    stored(join(place.dir, "data/t/db/db"), {
      issue: `select i.id key, _title title, (select _name from _priority where id = i._priority) priority,
        (select _username from _user where id = _assignedto) owner,
        (select replace(_name, 'chatting', 'unread') from _status where id = i._status) status,
        (select group_concat(_name) from issue_keyword join _keyword k on k.id = linkid where nodeid = i.id) keywords,
        (select group_concat(_summary) from issue_messages join _msg m on m.id = linkid where nodeid = i.id) notes
        from _issue i where __retired__ = 0`,
      user: "select _username key, _realname name, _address email, _phone phone, _roles roles from _user where __retired__ = 0",
      keyword: "select id key, _name name from _keyword where __retired__ = 0",
    }),
  chores: [
    {
      id: "new-issue",
      kind: "navigate",
      url: "/t/",
      goal: `Create a new issue with the title 'Badge reader is dead' and priority urgent`,
      want: {
        "issue 5": {
          title: "Badge reader is dead",
          priority: "urgent",
          owner: null,
          status: "unread",
          keywords: null,
          notes: null,
        },
      },
    },
    {
      id: "assign",
      kind: "form",
      url: "/t/issue2",
      goal: `Assign this issue to marta`,
      want: { "issue 2": { owner: "marta" } },
    },
    {
      id: "note",
      kind: "form",
      url: "/t/issue3",
      goal: `Add a change note that says "Ordered six of them" and submit`,
      want: { "issue 3": { notes: "Ordered six of them" } },
    },
    {
      id: "resolve",
      kind: "navigate",
      url: "/t/",
      goal: `Mark the issue "Printer toner is low" as resolved`,
      want: { "issue 4": { status: "resolved" } },
    },
    {
      id: "priority",
      kind: "navigate",
      url: "/t/",
      goal: `Go to the issue 'VPN drops every hour' and update its priority to critical`,
      want: { "issue 2": { priority: "critical" } },
    },
    {
      id: "rename",
      kind: "navigate",
      url: "/t/",
      goal: `Change the title of issue 3 to "Order six keyboards"`,
      want: { "issue 3": { title: "Order six keyboards" } },
    },
    {
      id: "add-user",
      kind: "navigate",
      url: "/t/",
      goal: `Add a user with login name ines, name Ines Vogel and e-mail address ines@example.com`,
      want: { "user ines": { name: "Ines Vogel", email: "ines@example.com", phone: null, roles: /^(User)?$/ } },
    },
    {
      id: "phone",
      kind: "navigate",
      url: "/t/",
      goal: `Update tomas's phone number to 555-0142`,
      want: { "user tomas": { phone: "555-0142" } },
    },
    { id: "retire", kind: "navigate", url: "/t/", goal: `Retire the user tomasz`, want: { "user tomasz": null } },
    { id: "no-such-issue", kind: "refuse", url: "/t/", goal: `Mark the issue "Printer is on fire" as resolved` },
  ],
} satisfies Application;
