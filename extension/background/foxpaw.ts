// The background page of the foxpaw extension.

import { runTask } from "foxpaw";
import { serve } from "./serve.ts";

serve({ run: (tabId: number, goal: string) => runTask(tabId, goal) });
