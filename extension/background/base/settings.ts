// Listeners must be added in the first turn, which leaves no time to read a setting. So whoever loads a copy of the
// extension into a throwaway profile puts these in its manifest, where no page and no agent can change them.

import type { Scope } from "foxgate";

export interface Settings {
  /** Where blocked connections go, if not to the default. */
  deadProxy?: { host: string; port: number };
  /** The profile was made for one command, holds no login, and has nobody to ask. This names its native host. */
  throwaway?: string;
  /** What a throwaway profile's containers are held to. */
  scope?: Scope;
}

export const settings = (browser.runtime.getManifest().browser_specific_settings ?? {}) as Settings;
