//! The words by which a control says what it does.

use crate::words::Phrases;

table! {
    /// The parts of an address that repeat what was searched for.
    QUERY = "q|s|query|search|term|keyword|keywords|filter";
    ARROWS_ON = "›|>|→|❯";
    ARROWS_BACK = "«|‹|<|←|❮";
    DOTS = "…|...|⋮|⋯|•••";
    /// The user's own picture.
    ACCOUNT_MENU = "avatar|user menu|account menu";
    CARD = "card|cc|pan|karte|kartennummer|carte|tarjeta";
    CARD_CODE = "cvv|cvc|csc|cvn";
    SECRET_KEY = "secret key|api key|access key|private key|client secret|api secret|shared secret|webhook secret|\
        access token|api token|auth token";
    /// Words by which "Continue" or "Next" is more than a step of a form.
    NO_STEP = "shopping|month|save|submit|send|create|pay|editing";
    /// Buttons that send only the form or dialog that they stand in.
        /// Buttons that only store what a record's fields hold, or bring those up.
    STORES = "save|update|apply|ok|done|edit|change|submit|speichern|enregistrer|guardar";
    ADDS =  "add|comment|invite|rename";
    STARTS = "add|create|new|compose|write|invite|insert|plus";
    /// What a list says before a typed value that it offers to take as it is.
 AS_TYPED = "create|add|use|new|create new|add new|create tag|add tag|create label|create option";
 ANY_RECORD = "one|item|entry|record|row";
    EDITING = "edit|change|modify";
    PENCIL = "edit|pencil";
    /// What "Close" may go on with, and still close no record.
    BANNER = "dialog|banner|notice|modal|window|popup|message|later|notification|tour|tutorial|guide|intro|introduction|\
        walkthrough|onboarding|tip|tips|announcement";
    CROSSES_OUT = "×|✕|✖|╳";
    PUTTING_OFF = "no thanks|no thank you|later|remind me later|end tour|exit tour|end the tour|end tutorial|exit tutorial";
    /// What the one button of a notice is called.
    NOTED = "ok|okay|done|continue|understood|i understand|thanks|great|cool|get started|lets go";
    /// A dialog with such a button waits for a decision.
    CONFIRMING = "yes|confirm|save|submit|send|approve|apply";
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
    /// What a list's page size is called, what its choices say besides a figure, and the choice that has no figure.
    PAGE_SIZE = "per page|perpage|page size|pagesize|page length|rows|entries|limit|length|show|items|results|records|page|size";
    SIZE_WORD = "all|per|page|rows|items|entries|results|records|show";
    ALL_ROWS = "all|show all|view all";
    /// The words around a list's total.
    OUT_OF = "of|von|sur|de";
    RANGE_FILLER = "to|through|out|bis|a|total|about";
    SHOWING_ROWS = "showing|displaying|viewing|shown|loaded";
    COUNTING = "total|in|found|showing|all|there|are";
    ROWS = "results|records|rows|items|entries";
    FETCHING = "loading|fetching|please wait|wird geladen|lade|chargement|cargando";
    /// What a filter shows while it lets everything through.
    UNFILTERED = "all|any";
    /// What the button of a form with a search box may be called besides.
    GO = "go|apply|show|submit|submit query|update|refresh";
    FILE_TYPES = "pdf|csv|xlsx|xls|ods|docx|odt|zip|gz";
    EXPORT = "export|download";
    /// "Save this search" does more than search.
    KEEPING = "save|create|add|new|replace|subscribe|alert|email|send|delete|remove|import";
    /// Parts of an address that tell of more than showing a page.
    ACTING_ADDRESS = "delete|del|destroy|remove|toggle|unsubscribe|subscribe|logoff|export|download|purge|flush|reset|revert|rollback|star|watch";
        /// What makes an address a write wherever it stands, and what does so only after an id or as an action's name.
    WRITING_ADDRESS = "delete|del|destroy|remove|erase|purge|wipe|unsubscribe|deactivate|revoke|logoff";
    WRITING_BESIDE = "trash|archive|approve|reject|accept|decline|cancel|publish|unpublish|enable|disable|activate|toggle|close|\
        reopen|restore|revert|rollback|undelete|unarchive|unblock|unwatch|unpin|suspend|dismiss|discard|lock|unlock|star|unstar|vote|follow|unfollow|subscribe|mark|reset|retire|send|resend";
    /// Labels of a switch that only tell its state.
    SWITCH_STATE = "enabled|disabled|on|off|yes|no";
    /// The names of the icons that stand for saving.
    SAVING_ICON = "check|done|save|floppy disk";
    NAMES_ACTION = "action|act|op|do|cmd|command|task";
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
