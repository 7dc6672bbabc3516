// A club's two-page form for new members. Like many real ones, it fills in what the last visitor typed.

import type { ServerResponse } from "node:http";
import { escaped, html, redirect, type Site, serve } from "./server.ts";

type Member = Record<string, string>;

export interface Club extends Site {
  members: Member[];
  /** Runs before a member is added. Text that it gives is the answer instead. */
  gate?: ((member: Member, response: ServerResponse) => string | undefined | Promise<string | undefined>) | undefined;
  isSignedOut: boolean;
}

const page = (title: string, body: string): string =>
  html(
    title,
    `<style>body{font:16px system-ui;margin:2em}label,button{display:block;margin:1em 0}</style><h1>${title}</h1>${body}`,
  );

export async function startClub(): Promise<Club> {
  let last: Member = {};
  const site = await serve(async ({ path, body }, response) => {
    const form = Object.fromEntries(new URLSearchParams(body));
    if (club.isSignedOut)
      return page(
        "Sign in",
        '<form><label>Email <input></label><label>Password <input type="password"></label><button>Sign in</button></form>',
      );
    if (path === "/details") {
      last = form;
      return page(
        "Membership",
        `<form method="post" action="/members"><label>Joined <input type="date" name="joined"></label>
        <label>Fee <input name="fee" type="number" step="any"></label><button>Add member</button></form>`,
      );
    }
    if (path === "/members") {
      const member = { ...last, ...form };
      const answer = await club.gate?.(member, response);
      if (answer) return page("Membership", answer);
      club.members.push(member);
      return redirect(response, "/thanks");
    }
    if (path === "/thanks") return page("Thank you", "<p>The member has been saved.</p>");
    const plans = ["", "Junior", "Senior"].map(
      (plan) => `<option value="${plan}"${plan === last.plan ? " selected" : ""}>${plan || "Choose"}`,
    );
    return page(
      "New member",
      `<form method="post" action="/details"><label>Full name <input name="name" required></label>
      <label>Postcode <input name="zip" value="${escaped(last.zip ?? "")}"></label>
      <label>Plan <select name="plan">${plans.join("")}</select></label>
      <label><input type="checkbox" name="news"${last.news ? " checked" : ""}> Newsletter</label><button>Next</button></form>`,
    );
  });
  const club: Club = { ...site, members: [], isSignedOut: false };
  return club;
}
