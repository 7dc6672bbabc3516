// The background page of the foxpaw extension.

import { commonCommands } from "./common.ts";
import { showBadge } from "./questions.ts";
import { serve } from "./serve.ts";

serve(commonCommands(async () => undefined));
showBadge(async () => 0);
