// The background page of the foxpaw extension.

import { UNBOUND } from "./bounds.ts";
import { commonCommands } from "./common.ts";
import { showBadge } from "./questions.ts";
import { isRecording } from "./recipes/commands.ts";
import { serve } from "./serve.ts";

serve(commonCommands(async () => UNBOUND));
showBadge(async () => (isRecording() ? "REC" : 0));
