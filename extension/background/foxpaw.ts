// The background page of the foxpaw extension.

import { UNBOUND } from "./base/bounds.ts";
import { showBadge } from "./base/questions.ts";
import { serve } from "./base/serve.ts";
import { commonCommands } from "./common.ts";
import { isRecording } from "./runs/showing.ts";

serve(commonCommands({ boundsOf: async () => UNBOUND }));
showBadge(async () => (isRecording() ? "REC" : 0));
