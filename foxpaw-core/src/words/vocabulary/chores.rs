//! The words that frame a chore. What its verbs and nouns mean is for the page to say.

use crate::words::text::Phrases;

/// Words that name nothing.
pub const EMPTY: Phrases = Phrases(
    "a|an|the|my|your|our|its|his|her|their|it|him|them|this|that|these|those|me|us|i|please|of|for|in|on|at|to|as|\
     is|are|be|with|and|now|s",
);
pub const PRONOUN: Phrases = Phrases("it|him|her|them|this|that|me|us|its|his|their|these|those|myself");
pub const DETERMINER: Phrases = Phrases("the|a|an|my|our|your|this|that|its|his|her|their");
pub const PREPOSITION: Phrases =
    Phrases("to|as|with|from|in|into|on|onto|for|by|at|of|under|about|regarding|saying|using|due|called|named|titled");
pub const COURTESY: Phrases = Phrases(
    "please|also|and|but|then|now|finally|next|just|kindly|after that|afterwards|i want to|id like to|\
     i would like to|i need to|i want you to|can you|could you|would you|will you|help me|go ahead and|lets",
);

/// How a question opens.
pub const ASKING: Phrases = Phrases(
    "what|whats|which|who|whos|whom|whose|when is|when was|when did|when will|where|why|how|is|are|was|were|does|did|\
     do i|do we|do you|should|shall|can i|may i|has|have i|have we|tell me|show me|give me|let me know|check if|\
     check whether|see if|see whether|find out",
);
/// Verbs that ask for something to be told, where they open the goal.
pub const TELLING: Phrases =
    Phrases("list|get|provide|present|presents|compare|count|summarize|summarise|calculate|tell|display|identify");
pub const LOOKING: Phrases = Phrases("find|search|look up|lookup|look for");
pub const SAVING: Phrases = Phrases(
    "submit|submitting|send|sending|save|saving|press submit|press send|press save|pressing submit|pressing send|\
     click submit|click send|click save",
);
pub const SAVED_THING: Phrases = Phrases("it|the|this|that|them|form|changes|anything|yet|just|for|now|page|my");
pub const TOUCHING: Phrases = Phrases("touch|change|alter|edit|modify|turn off|turn on|switch off|switch on|disable");
pub const UNTOUCHED: Phrases = Phrases("alone|unchanged|untouched|as it is|as is|as they are");
pub const EVERY: Phrases = Phrases("every|all|each|all of");
pub const EXCEPT: Phrases = Phrases("except|except for|but not|apart from|other than|excluding|besides");
pub const OTHERWISE: Phrases = Phrases("otherwise|else|if not");
pub const BESIDE: Phrases = Phrases("next to|beside|for|on|in|of|in the row of|in the row for|in the row with");

pub const CREATE: Phrases =
    Phrases("add|create|new|make|file|raise|log|start|set up|compose|draft|insert|define|record|invite|open");
pub const NAMING: Phrases = Phrases("called|named|titled|entitled");
pub const CHANGE: Phrases = Phrases("set|change|switch|update|edit|modify|correct|adjust|replace|fix");
/// Verbs that say no more than that a value is given.
pub const GIVING: Phrases = Phrases(
    "set|change|switch|update|edit|modify|correct|adjust|replace|make|give|grant|add|append|prepend|mark|flag|leave|\
     keep|turn|put|use|using|enter|type|write|fill|choose|select|pick|tick|check|enable|save|submit|send|post|move|\
     should|must|have|has|so|also|then|but|into|under|field|box|checkbox|option|setting|form|page|here|new|being|says",
);
pub const ADDING: Phrases = Phrases("add|append|prepend|give|grant|assign|label|tag|put|include");
pub const TAKING: Phrases = Phrases("remove|take|drop|revoke|unassign|clear|empty|erase");
pub const SWITCH_OFF: Phrases =
    Phrases("not|no|dont|never|without|off|uncheck|untick|unmark|disable|disabled|deactivate|inactive|false|non");
pub const SWITCH_ON: Phrases = Phrases("on|yes|true|enable|enabled|activate|active|ticked|checked");
/// What a record's own switch is called.
pub const ACTIVE: Phrases = Phrases("active|is active|enabled|is enabled|enable|status|toggle|toggle active");
/// What may stand between a field's name and its value.
pub const VALUE_LINK: Phrases = Phrases(
    "to|of|is|as|at|on|with|it|him|her|them|be|should|set|the|a|an|being|saying|that|which|says|reads|reading|equal",
);
pub const TEXT: Phrases =
    Phrases("text|line|body|content|contents|description|message|comment|note|sentence|paragraph|details|reply");
pub const TITLE: Phrases = Phrases("name|title|subject|summary|label|key|headline");
pub const START: Phrases = Phrases("start|beginning|top|prepend");
pub const END: Phrases = Phrases("end|bottom|append");
pub const DRAG: Phrases = Phrases("drag|move|drop");

/// Verbs that clearly act on a record. Others are known by the page's own buttons.
pub const ACTION: Phrases = Phrases(
    "delete|remove|close|reopen|archive|restore|publish|unpublish|approve|reject|cancel|pause|resume|stop|restart|\
     lock|unlock|block|unblock|enable|disable|activate|deactivate|rename|assign|duplicate|mark|move|comment|reply",
);
/// Each set of verbs by which applications name one action.
pub const SAME_ACTION: [Phrases; 4] =
    [REMOVAL, Phrases("duplicate|copy|clone"), Phrases("resume|unpause"), Phrases("edit|change|modify")];
pub const REMOVAL: Phrases = Phrases("delete|remove|erase|trash|destroy");
/// Words that a button's label may have besides its verb.
pub const LABEL_FILLER: Phrases =
    Phrases("selected|item|items|record|entry|row|permanently|move|mark|changes|checked|anyway");
/// Words by which a label does more, or something else.
pub const LABEL_WIDER: Phrases = Phrases("all|every|everything|another|not|no|dont|without|never|draft|continue");
/// What may lie between the parts of a record's description.
pub const DESCRIBING: Phrases = Phrases(
    "the|a|an|my|our|of|for|in|on|at|by|with|whose|where|which|that|is|are|has|have|and|called|named|titled|\
     number|no|id|row|record|entry|item|one|s",
);
pub const ABOUT: Phrases = Phrases("about|regarding|concerning|mentioning|containing|related");
/// Nouns for something to open, which its link does not say.
pub const PLACE_NOUN: Phrases = Phrases("page|tab|section|link|menu|screen|list|view|area|panel|form");

/// What people call an application as a whole.
pub const APPLICATION: Phrases = Phrases("app|application|system|site|website|crm|tracker|wiki|blog|shop|store|portal");
/// Links behind which an application keeps its other sections.
pub const HUB: Phrases = Phrases(
    "admin|administration|settings|manage|manager|management|configuration|preferences|profile|account|dashboard|\
     home|index|all|browse|overview|tools|content|sitemap|view|list",
);
/// Sections in which to look for a name whose kind is not said.
pub const PEOPLE: Phrases = Phrases("user|users|people|members|contacts|customers|staff");
pub const OWN_SETTINGS: Phrases =
    Phrases("admin|administration|settings|configuration|preferences|profile|account|options|general");
pub const MENU: Phrases = Phrases("more|menu|actions|options|ellipsis|kebab|dots|overflow");
pub const MORE_ROWS: Phrases = Phrases("load more|show more|view more|see more|more results|load older");
pub const NEXT_PAGE: Phrases = Phrases("next|next page|go to next page|older|older posts|weiter|suivant|siguiente");
/// Buttons that only bring a form up.
pub const OPENS_FORM: Phrases = Phrases("edit|change|modify|add|new|create|compose|write|reply|comment|contact|more");
pub const APPLY: Phrases = Phrases("apply|use|ok|done|set|select");
pub const RUN_ACTION: Phrases = Phrases("go|run|apply|ok|execute|submit");
pub const CHOSEN: Phrases = Phrases("chosen|selected|assigned|current|included");
pub const CHIPS: Phrases = Phrases("chip|chips|tag|tags|token|tokens|pill|pills|tagify");
pub const AGREE: Phrases = Phrases("yes|confirm|ok|okay|proceed|continue|i understand|ja|oui|si");
pub const BACK_OUT: Phrases = Phrases("no|cancel|close|back|keep|dismiss|not|dont|never|undo|nein|non|abbrechen");
/// Words by which a question brings up something besides what was asked.
pub const BESIDES: Phrases = Phrases("also|as well|and all|along with|together with|in addition");
/// What a number in a question may count without counting records.
pub const UNIT: Phrases = Phrases("seconds|minutes|hours|days|weeks|months|years|characters|is|was|has|as");
pub const EARLIER_PAGE: Phrases =
    Phrases("first|first page|go to first page|previous|prev|previous page|go to previous page|newer|newer posts");
/// Columns and lists that say of what kind something is.
pub const KIND: Phrases = Phrases("kind|type|category|species|class|role|group|sort");
/// Columns that say what has become of a record.
pub const STATE: Phrases = Phrases("status|state");
/// Fields that tell of an edit, and that no record shows afterwards.
pub const PASSING: Phrases = Phrases(
    "summary|reason|comment|reply|message|changelog|change note|revision|minor|notify|send|remember|what changed|why|confirm|confirmation",
);
/// Buttons of a form that changes what is stored already.
pub const STORING: Phrases = Phrases("save|update|apply|speichern|enregistrer|guardar");
/// What the page of such a form is about.
pub const EDIT_PAGE: Phrases = Phrases("edit|editing|settings|preferences|configuration|profile");
pub const NEW_PAGE: Phrases = Phrases("add|new|create");
/// What people call the parts of a board, beside their names.
pub const BOARD: Phrases = Phrases("card|item|task|column|lane|list|stage|section");
/// Lists that say which kind of record is to be made.
pub const SORT_OF: Phrases = Phrases("kind|type");
/// Buttons that do so only where the form has come with a record in it.
pub const AMENDING: Phrases = Phrases("submit|ok|done|confirm|rename|change|set|edit|publish|keep|store|modify");
