//! The words that hold a sentence of a goal together.

use crate::words::Phrases;

table! {
    MONEY_WORD = "eur|euro|euros|usd|dollars|gbp|pounds|chf";
    CONTROL_NOUN = "field|box|checkbox|button|link";
    UNSENT = "leave it unsaved|leave it unsent";
    CONTACT_WITH = "contact with";
    SECRET_NOUN = "password|pin";
    CARTING = "put|add|place";
    CHOOSING = "select|choose|pick";
    ATTACHING = "attach|upload";
    SEARCHING = "search for|look up";
    /// Words before a value that name no field.
    KEYLESS = "with|using|as|the|my|use|at|under|saying|say|write";
    BOX_NOUN = "option|box|checkbox|field";
    TRAVELLING = "leaving|departing|flying|going";
    USING = "with|using|use";
    /// What may stand before a field's name.
    QUALIFIER = "billing|shipping|home|work|new|current|old";
    BEING = "is|are|isnt|arent|equals|reads|was";
    SHOWING = "says|shows|contains|includes|mentions|say|show|contain";
    WHOLE_PAGE = "the page|this page|page|it";
    ABOVE = "above|over|more than|greater than|higher than|larger than|after";
    BELOW = "below|under|less than|lower than|fewer than|smaller than|before";
    AT_LEAST = "at least";
    AT_MOST = "at most";
    THERE_IS = "there is|there are|theres";
    EXISTING = "exists|is listed|does not exist|doesnt exist|is not listed";
    ADVERB = "not|still|already|currently|now";
    SET_TO = "set to|equal to|marked as|marked";
    OTHER_VERB = "do|add|attach|upload";
    FORBIDDING = "do not|dont|never|leave|keep";
    /// A request, though it ends in a question mark.
    POLITELY = "can you|could you|would you|will you|please|can we|could we";
    /// What opens a question only at the start of a sentence.
    WEAK_ASKING = "is|are|was|were|has|does|did|should|where|which|who|whose";
    ID_COLUMN = "id|no|nr|number|ref|reference|code|key|";
    /// Words at which a record's description has ended, unless they are part of its name.
    AFTER_RECORD = "to|as|into|with|saying|by";
    /// Verbs after which a record and a value may stand side by side: "give Ana staff status".
    TWO_OBJECTS = "give|grant|make|mark|label|tag|flag|set|update|change|turn|switch";
    TURNING_ON = "turn on|switch on";
    /// Verbs whose "to" brings a value.
    RECASTING = "rename|assign|move|make|mark";
    GRANTING = "give|grant|make";
    /// Verbs whose object is a text.
    WRITING = "comment|reply|write|type|enter|append|prepend";
    POSTING = "comment|reply|post|write|add|append|prepend";
    MAKING = "add|create|invite|register";
    PICKING = "find|select|choose|pick";
    NEXT_TO = "next to|beside";
    THIS_PAGE = "the|this|page";
    SWITCHING = "turn|enable|disable";
    APPENDING = "add|append";
    PASSWORD_LINK = "is|to|of|as|be|should|set|from";
    PASSWORD = "password|passphrase|passcode";
    IF = "if|only if|unless|provided that|as long as|but only if|only when";
    ONLY_IF = "only if";
    LEAVING = "leave|keep";
    AVOIDING = "avoid";
    /// Verbs that only their "to …" explains.
    ADJUSTING = "raise|lower|increase|decrease|reduce|extend|bump|upgrade|downgrade|reschedule|postpone|fix";
    FIELD_NOUN = "field|box";
    /// What may stand between a value and its field's name.
    KEY_LINK = "in|into|as|for|to|on|from|with|using|under|the|a|an|its|her|his|my|end|start|of";
    CLEARING = "clear|empty";
    OWN_STATE = "enable|enabled|disable|disabled|activate|deactivate|active|inactive|on|off";
    MARKING = "mark|move";
    VALUE = "value";
    SAYING = "saying";
    TYPING = "type|enter|input";
    COMMENTING = "comment|reply|note";
    UNSAID = "my|your|the|this|an|a|me|and";
}
