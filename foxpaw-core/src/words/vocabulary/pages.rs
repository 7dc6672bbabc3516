//! The words of buttons, and of pages that stand in a form's way.

use crate::words::Phrases;

table! {
    SEND = "submit|send|save|search|find|register|sign up|sign in|log in|login|create|join|subscribe|book|reserve|order|pay|buy|\
        confirm|finish|complete|done|apply|request|update|post|reply|go|verify|transfer|donate|ship|absenden|senden|speichern|\
        suchen|anmelden|registrieren|bestatigen|envoyer|valider|enregistrer|rechercher|confirmer|enviar|guardar|buscar|confirmar";
    FINISH = "submit|send|confirm|finish|complete|place|pay|book|create|register|save|yes|publish|absenden|bestatigen|confirmer|envoyer|confirmar";
    STEP = "continue|next|proceed|review|weiter|suivant|continuer|siguiente|continuar";
    /// Buttons of a form that do not send it.
    ASIDE = "cancel|back|previous|reset|clear|close|draft|show|hide|forgot|forgotten|resend|help|preview|coupon|promo|add another|\
        google|facebook|apple|abbrechen|zuruck|annuler|retour|cancelar";
    LATER = "next|forward|following|right|weiter|nachster|suivant|siguiente";
    EARLIER = "previous|prev|back|backward|left|zuruck|vorheriger|precedent|anterior";
    CONSENT = "cookie|cookies|consent|privacy|tracking|datenschutz";
    DECLINE = "reject|decline|refuse|deny|disagree|necessary|essential|no thanks|without accepting|do not accept|ablehnen|notwendige|\
        refuser|sans accepter|rechazar|rifiuta";
    DISMISS = "close|dismiss|not now|maybe later|skip|got it|x|schliessen|fermer|cerrar";
    ACCEPT = "accept|agree|allow|ok|okay|i understand|akzeptieren|accepter|aceptar";
    SIGN_IN = "sign in|log in|login";
        SIGN_IN_ADDRESS = "sign in|signin|log in|login|logon|sign on|signon|sso|authorize|session new|sessions new";
    /// How the heading of a page for signing in opens.
    SIGN_IN_PAGE = "sign in|log in|login|sign on|please sign in|please log in|single sign on|authentication required|choose an account|\
        pick an account|einloggen|se connecter|connectez vous|iniciar sesion|inicia sesion|accedi|inloggen";
    /// What may follow that, as "Login history" is no such heading.
    SIGN_IN_GOES_ON = "to|with|or|using|again|required|first|page|a|con|en";
    SESSION_OVER = "session has ended|session ended|session has expired|session expired|session has timed out|session timed out|\
        sitzung ist abgelaufen|sitzung abgelaufen|session a expire|session expiree|sesion ha expirado|sesion ha caducado";
    /// Buttons that begin something else.
    AFRESH = "another|again|new|feedback|review for|a review";
    CHECKOUT = "checkout|check out|shipping|delivery";
    SEARCH = "search|find|filter|suchen|rechercher|buscar";
    /// Verbs of buttons that bring up the record which their form names.
    LOOK_UP = "load|look up|lookup|show|view|display|open|go|laden|anzeigen|afficher|mostrar";
    /// Verbs of links that act by being followed.
    ACTS = "send|submit|confirm|approve|accept|reject|decline|cancel|archive|revoke|follow|unfollow|like|vote|mark|publish|resend";
    EDIT = "edit|change|add|more|advanced|new|compose|write";
    ERROR_PAGE = "error|not found|forbidden|access denied|unavailable|something went wrong|try again later|bad gateway|bad request|\
        unauthorized|too many requests|gateway timeout";
    /// What else an error page's title holds. Any other word makes it a page about errors.
    ERROR_PAGE_FILLER = "error|not|found|forbidden|access|denied|unavailable|something|went|wrong|try|again|later|bad|gateway|request|requests|\
        unauthorized|too|many|timeout|page|server|internal|service|http|an|a|the|occurred|has|oops|sorry|please|temporarily|\
        unexpected|application|file|this|is|was|currently|site|code|there";
    CHALLENGE = "verify you are human|verify that you are human|verify youre human|are you a robot|im not a robot|i am not a robot|\
        prove you are human|prove youre human|confirm you are human|checking your browser|complete the captcha|solve the captcha|\
        press and hold to confirm";
    CALENDAR = "datepicker|date picker|calendar|choose date|select date|pick a date|select a date";
    NOTHING_CHOSEN = "no|none|nobody|not set|unassigned";
}

/// Parts of the address, title or class of a captcha's widget.
pub const CAPTCHA_WIDGET: [&str; 5] = ["captcha", "turnstile", "challenges.cloudflare.com", "arkoselabs", "geetest"];
