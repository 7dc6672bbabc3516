// A throwaway certificate for loopback HTTPS.

import { generate } from "selfsigned";

export async function certificate(): Promise<{ key: string; cert: string }> {
  const { private: key, cert } = await generate([{ name: "commonName", value: "bank.test" }], { algorithm: "sha256" });
  return { key, cert };
}
