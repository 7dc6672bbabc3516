// What a request and its answer carry, as text.

/** A longer body is an upload, and is not read. */
const BODY_CHARS = 200_000;

/** A form's fields are spelled as in a query, without its files. */
export function textOf(body: unknown): string[] {
  const query = new URLSearchParams();
  if (body instanceof FormData || body instanceof URLSearchParams)
    body.forEach((value, name) => void (typeof value === "string" && query.append(name, value)));
  const text = typeof body === "string" ? body : query.toString();
  return text && text.length <= BODY_CHARS ? [text.toWellFormed()] : [];
}

export const isJson = (contentType: string | null): boolean => /[/+]json\b/.test(contentType ?? "");

/** An answer is handed on only if it speaks of errors. */
export const errorsIn = (text: string): string | undefined =>
  text.length <= BODY_CHARS && text.includes('rrors"') ? text.toWellFormed() : undefined;
