//! The words by which a control says what it does.

use crate::words::Phrases;

table! {
    /// The parts of an address that repeat what was searched for.
    QUERY = "q|s|query|search|term|keyword|keywords|filter";
    /// The user's own picture.
    ACCOUNT_MENU = "avatar|user menu|account menu";
    CARD = "card|cc|pan|karte|kartennummer|carte|tarjeta";
    CARD_CODE = "cvv|cvc|csc|cvn";
    /// Words by which "Continue" or "Next" is more than a step of a form.
    NO_STEP = "shopping|month|save|submit|send|create|pay|editing";
    /// Buttons that send only the form or dialog that they stand in.
    ADDS = "add|comment|invite|rename";
    STARTS = "add|create|new|compose|write|invite|insert|plus";
    ANY_RECORD = "one|item|entry|record|row";
    EDITING = "edit|change|modify";
    PENCIL = "edit|pencil";
    /// What "Close" may go on with, and still close no record.
    BANNER = "dialog|banner|notice|modal|window|popup|message|later|notification";
    VIEWING = "view|open|details|show|view details";
    /// Words of a chore that its button need not have.
    IDLE_VERB = "mark|set|make|choose|select|pick|here|again";
    VIEWS = "all|closed|archived|inactive|disabled|drafts|completed|resolved|past|show all";
    SELECTED = "selected|ticked|checked|chosen|marked|selection|ausgewahlt|selectionnes|seleccionados";
    RESULTS = "results|pages";
    OTHER = "other|others|something else|sonstiges|andere|autre|otro|otra";
    FIELD_NOTE = "optional|required";
    NAME_FIELD = "name|title";
    EVERYTHING = "all|every|everything|everyone";
    /// Words of a prohibition that do not narrow it.
    ANYTHING = "any|anything|anyone|yet|else|other|others|button|link|ever|one|ones";
    /// Words of a control that narrows or orders a list.
    NARROWING = "filter|filters|sort by|sort|order by|group by|per page|page size|date range";
    /// What a filter shows while it lets everything through.
    UNFILTERED = "all|any";
    /// What the button of a form with a search box may be called besides.
    GO = "go|apply|show|submit|submit query|update|refresh";
    EXPORT = "export|download";
    /// "Save this search" does more than search.
    KEEPING = "save|create|add|new|replace|subscribe|alert|email|send|delete|remove|import";
    /// Parts of an address that tell of more than showing a page.
    ACTING_ADDRESS = "delete|del|destroy|remove|toggle|unsubscribe|subscribe|logoff|export|download|purge|flush|reset|revert|star|watch";
    /// What an address needs only if it changes something.
    TOKEN = "token|csrf|csrftoken|nonce|wpnonce|sectok|sesskey|authenticity";
    /// What only ticks or unticks a list's rows.
    SELECTING = "select all|select none|deselect all|unselect all|clear selection";
    /// Verbs that an address may as well have as nouns.
    ALSO_NOUN = "archive|comment|block|reply";
    /// The buttons between the two lists of a chooser.
    MOVE_IN = "choose|add|select|move right|move selected|include|assign";
    MOVE_OUT = "remove|deselect|move left|exclude|unassign";
}
