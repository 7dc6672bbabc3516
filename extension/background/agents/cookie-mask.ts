// Follows the cookies of one agent's containers, so that Rust can mask them.

import { Cookies, json } from "../base/core.ts";
import { cookiesIn } from "../loans/lender.ts";

export class CookieMask {
  readonly #stores = new Set<string>();
  #cookies: Cookies | undefined;

  /** Made on first use, as an agent may connect before the wasm has started. */
  get #seen(): Cookies {
    this.#cookies ??= new Cookies();
    return this.#cookies;
  }

  readonly #hear = ({ cookie }: { cookie: browser.cookies.Cookie }): void => {
    if (this.#stores.has(cookie.storeId)) this.#seen.note(cookie.value);
  };

  async #read(store: string): Promise<void> {
    for (const { value } of await cookiesIn(store)) this.#seen.note(value);
  }

  /** Rejects if the container's cookies cannot be read. */
  follow(store: string): Promise<void> {
    this.#stores.add(store);
    browser.cookies.onChanged.addListener(this.#hear);
    return this.#read(store);
  }

  /** What has been seen stays masked. */
  unfollow(store: string): void {
    this.#stores.delete(store);
    if (this.#stores.size === 0) browser.cookies.onChanged.removeListener(this.#hear);
  }

  /** A container that has been removed cannot be read, but each of its cookies has been heard of by then. */
  async #current(): Promise<Cookies> {
    await Promise.allSettled([...this.#stores].map((store) => this.#read(store)));
    return this.#seen;
  }

  async apply<Told>(told: Told): Promise<Told> {
    return JSON.parse((await this.#current()).mask(json(told)));
  }

  async mayPicture(page: object): Promise<void> {
    (await this.#current()).mayPicture(json(page));
  }
}
