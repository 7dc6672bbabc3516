// The small stub that reaches an installed page script.

import type { Call, Response } from "./protocol.ts";

export default (call: Call): Promise<Response> | null => (window.__foxpaw ? window.__foxpaw.call(call) : null);
