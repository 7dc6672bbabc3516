// The background page of the foxpaw extension.

import { UNBOUND } from "./base/bounds.ts";
import { commonCommands } from "./common.ts";
import { showBadge } from "./base/questions.ts";
import { isRecording } from "./recipes/commands.ts";
import { serve } from "./base/serve.ts";

serve(commonCommands(async () => UNBOUND));
showBadge(async () => (isRecording() ? "REC" : 0));
