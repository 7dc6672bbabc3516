// A real model behind the `Mind` interface: a small embedding model, served on loopback for an extension to call.

import { env, pipeline } from "@huggingface/transformers";
import { type Site, serve } from "../sites/server.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
/** Likenesses lie close together, so they are spread before they are made to add up to 1. */
const TEMPERATURE = 0.04;

/** Answers `{ texts, labels }` with each text's score for each label. The model is downloaded once. */
export async function startMind(): Promise<Site> {
  env.cacheDir = ".tools/models";
  const embed = await pipeline("feature-extraction", MODEL, { dtype: "fp32" });
  const vectors = async (texts: string[]): Promise<number[][]> =>
    (await embed(texts, { pooling: "mean", normalize: true })).tolist();
  return serve(async ({ body }) => {
    const { texts, labels }: Record<"texts" | "labels", string[]> = JSON.parse(body);
    const known = await vectors(labels);
    const scores = (await vectors(texts)).map((text) => {
      const likeness = (label: number[]): number => label.reduce((sum, own, at) => sum + own * (text[at] ?? 0), 0);
      const weights = known.map((label) => Math.exp(likeness(label) / TEMPERATURE));
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      return Object.fromEntries(labels.map((label, at) => [label, (weights[at] ?? 0) / total]));
    });
    return JSON.stringify({ scores });
  });
}
