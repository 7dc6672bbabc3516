//! The words that frame a chore. What its verbs and nouns mean is for the page to say.

use crate::words::Phrases;

table! {
    /// Words that name nothing.
    EMPTY = "a|an|the|my|your|our|its|his|her|their|it|him|them|this|that|these|those|me|us|i|please|of|for|in|on|at|to|as|\
        is|are|be|with|and|now|s";
    PRONOUN = "it|him|her|them|this|that|me|us|its|his|their|these|those|myself";
    DETERMINER = "the|a|an|my|our|your|this|that|its|his|her|their";
    PREPOSITION = "to|as|with|from|in|into|on|onto|for|by|at|of|under|about|regarding|saying|using|due|called|named|titled";
    COURTESY = "please|also|and|but|then|now|finally|next|just|kindly|after that|afterwards|i want to|id like to|\
        i would like to|i need to|i want you to|can you|could you|would you|will you|help me|go ahead and|lets";
    /// How a question opens.
    ASKING = "what|whats|which|who|whos|whom|whose|when is|when was|when did|when will|where|why|how|is|are|was|were|does|did|\
        do i|do we|do you|should|shall|can i|may i|has|have i|have we|tell me|show me|give me|let me know|check if|\
        check whether|see if|see whether|find out";
    /// Verbs that ask for something to be told, where they open the goal.
    TELLING = "list|get|provide|present|presents|compare|count|summarize|summarise|calculate|tell|display|identify";
    /// Those of them that may order a change too, as in "get rid of" or "tell Ana", and the ways in which they cannot.
    MAY_ORDER = "list|get|provide|tell|display";
    TELL_ME = "get me|tell me|tell us|list all|list every|get all|get a list|get the total|get the number";
    LOOKING = "find|search|look up|lookup|look for";
    SAVING = "submit|submitting|send|sending|save|saving|press submit|press send|press save|pressing submit|pressing send|\
        click submit|click send|click save";
    SAVED_THING = "it|the|this|that|them|form|changes|anything|yet|just|for|now|page|my";
    TOUCHING = "touch|change|alter|edit|modify|turn off|turn on|switch off|switch on|disable";
    UNTOUCHED = "alone|unchanged|untouched|as it is|as is|as they are";
    EVERY = "every|all|each|all of";
    EXCEPT = "except|except for|but not|apart from|other than|excluding|besides";
    OTHERWISE = "otherwise|else|if not";
    BESIDE = "next to|beside|for|on|in|of|in the row of|in the row for|in the row with";
    CREATE = "add|create|new|make|file|raise|log|start|set up|compose|draft|insert|define|record|invite|open";
    NAMING = "called|named|titled|entitled";
    CHANGE = "set|change|switch|update|edit|modify|correct|adjust|replace|fix";
    /// Verbs that say no more than that a value is given.
    GIVING = "set|change|switch|update|edit|modify|correct|adjust|replace|make|give|grant|add|append|prepend|mark|flag|leave|\
        keep|turn|put|use|using|enter|type|write|fill|choose|select|pick|tick|check|enable|save|submit|send|post|move|\
        should|must|have|has|so|also|then|but|into|under|field|box|checkbox|option|setting|form|page|here|new|being|says";
    ADDING = "add|append|prepend|give|grant|assign|label|tag|put|include";
    TAKING = "remove|take|drop|revoke|unassign|clear|empty|erase";
    SWITCH_OFF = "not|no|dont|never|without|off|uncheck|untick|unmark|disable|disabled|deactivate|inactive|false|non";
    SWITCH_ON = "on|yes|true|enable|enabled|activate|active|ticked|checked";
    /// What a record's own switch is called.
    ACTIVE = "active|is active|enabled|is enabled|enable|status|toggle|toggle active";
    /// What may stand between a field's name and its value.
    VALUE_LINK = "to|of|is|as|at|on|with|it|him|her|them|be|should|set|the|a|an|being|saying|that|which|says|reads|reading|equal";
    TEXT = "text|line|body|content|contents|description|message|comment|note|sentence|paragraph|details|reply";
    TITLE = "name|title|subject|summary|label|key|headline";
    START = "start|beginning|top|prepend";
    END = "end|bottom|append";
    DRAG = "drag|move|drop";
    /// Verbs that clearly act on a record. Others are known by the page's own buttons.
    ACTION = "delete|remove|close|reopen|archive|restore|publish|unpublish|approve|reject|cancel|pause|resume|stop|restart|\
        lock|unlock|block|unblock|enable|disable|activate|deactivate|rename|assign|duplicate|mark|move|comment|reply";
    REMOVAL = "delete|remove|erase|trash|destroy";
    /// Words that a button's label may have besides its verb.
    LABEL_FILLER = "selected|item|items|record|entry|row|permanently|move|mark|changes|checked|anyway";
    /// Words by which a label does more, or something else.
    LABEL_WIDER = "all|every|everything|another|not|no|dont|without|never|draft|continue";
    /// What may lie between the parts of a record's description.
    DESCRIBING = "the|a|an|my|our|of|for|in|on|at|by|with|whose|where|which|that|is|are|has|have|and|called|named|titled|\
        number|no|id|row|record|entry|item|one|s";
    ABOUT = "about|regarding|concerning|mentioning|containing|related";
    /// Nouns for something to open, which its link does not say.
    PLACE_NOUN = "page|tab|section|link|menu|screen|list|view|area|panel|form";
    /// What people call an application as a whole.
    APPLICATION = "app|application|system|site|website|crm|tracker|wiki|blog|shop|store|portal";
    /// Links behind which an application keeps its other sections.
    HUB = "admin|administration|settings|manage|manager|management|configuration|preferences|profile|account|dashboard|\
        home|index|all|browse|overview|tools|content|sitemap|view|list";
    /// Sections in which to look for a name whose kind is not said.
    PEOPLE = "user|users|people|members|contacts|customers|staff";
    OWN_SETTINGS = "admin|administration|settings|configuration|preferences|profile|account|options|general";
    MENU = "more|menu|actions|options|ellipsis|kebab|dots|overflow";
    MORE_ROWS = "load more|show more|view more|see more|more results|load older";
    NEXT_PAGE = "next|next page|go to next page|older|older posts|weiter|suivant|siguiente";
    /// Buttons that only bring a form up.
    OPENS_FORM = "edit|change|modify|add|new|create|compose|write|reply|comment|contact|more";
    APPLY = "apply|use|ok|done|set|select";
    RUN_ACTION = "go|run|apply|ok|execute|submit";
    CHOSEN = "chosen|selected|assigned|current|included";
    CHIPS = "chip|chips|tag|tags|token|tokens|pill|pills|tagify";
    AGREE = "yes|confirm|ok|okay|proceed|continue|i understand|ja|oui|si";
    BACK_OUT = "no|cancel|close|back|keep|dismiss|not|dont|never|undo|nein|non|abbrechen";
    /// Words by which a question brings up something besides what was asked.
    BESIDES = "also|as well|and all|along with|together with|in addition";
    /// What may stand between one of those, or "all", and the things that it takes in.
    BEFORE_THINGS = "as|with|to|all|of|the|any";
    /// The parts of a record.
    OWN_PARTS = "its|their|sub|child|children|subtasks|subfolders|subpages|subitems|subcategories|subprojects";
    /// What a number in a question may count without counting records.
    UNIT = "seconds|minutes|hours|days|weeks|months|years|characters|is|was|has|as";
    EARLIER_PAGE = "first|first page|go to first page|previous|prev|previous page|go to previous page|newer|newer posts";
    /// Columns and lists that say of what kind something is.
    KIND = "kind|type|category|species|class|role|group|sort";
    /// Columns that say what has become of a record.
    STATE = "status|state";
    /// Fields that tell of an edit, and that no record shows afterwards.
    PASSING = "summary|reason|comment|reply|message|changelog|change note|revision|minor|notify|send|remember|what changed|why|confirm|confirmation";
    /// Buttons of a form that changes what is stored already.
    STORING = "save|update|apply|speichern|enregistrer|guardar";
    /// What the page of such a form is about.
    EDIT_PAGE = "edit|editing|settings|preferences|configuration|profile";
    NEW_PAGE = "add|new|create";
    /// What people call the parts of a board, beside their names.
    BOARD = "card|item|task|column|lane|list|stage|section";
    /// Lists that say which kind of record is to be made.
    SORT_OF = "kind|type";
    /// Buttons that do so only where the form has come with a record in it.
    AMENDING = "submit|ok|done|confirm|rename|change|set|edit|publish|keep|store|modify";
}

/// Each set of verbs by which applications name one action.
pub const SAME_ACTION: [Phrases; 4] =
    [REMOVAL, Phrases("duplicate|copy|clone"), Phrases("resume|unpause"), Phrases("edit|change|modify")];
