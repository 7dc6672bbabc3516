// A request's body, from the form that `webRequest` gives it to the core's.

/** The `requestBody` of `onBeforeRequest`. */
export interface RequestBody {
  error?: string;
  formData?: Record<string, string[]>;
  raw?: { bytes?: ArrayBuffer; truncated?: boolean }[];
}

export type Body = "none" | "unread" | { form: [string, string][] } | { text: string };

export function bodyOf(given: RequestBody | null | undefined, mostBytes: number): Body {
  if (!given) return "none";
  if (given.formData) {
    const form = Object.entries(given.formData).flatMap(([name, values]) =>
      values.map((value): [string, string] => [name.toWellFormed(), value.toWellFormed()]),
    );
    return form.reduce((sum, [name, value]) => sum + name.length + value.length, 0) > mostBytes ? "unread" : { form };
  }
  const size = given.raw?.reduce(
    (sum, { bytes, truncated }) => sum + (bytes && !truncated ? bytes.byteLength : NaN),
    0,
  );
  if (size === undefined || !(size <= mostBytes)) return "unread";
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true });
    return { text: given.raw?.map(({ bytes }) => decoder.decode(bytes, { stream: true })).join("") + decoder.decode() };
  } catch {
    return "unread";
  }
}
