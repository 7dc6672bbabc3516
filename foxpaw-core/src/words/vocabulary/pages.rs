//! The words of buttons, and of pages that stand in a form's way.

use crate::words::text::Phrases;

pub const SEND: Phrases = Phrases(
    "submit|send|save|search|find|register|sign up|sign in|log in|login|create|join|subscribe|book|reserve|order|pay|buy|\
     confirm|finish|complete|done|apply|request|update|post|reply|go|verify|transfer|donate|ship|absenden|senden|speichern|\
     suchen|anmelden|registrieren|bestatigen|envoyer|valider|enregistrer|rechercher|confirmer|enviar|guardar|buscar|confirmar",
);
pub const FINISH: Phrases = Phrases(
    "submit|send|confirm|finish|complete|place|pay|book|create|register|save|yes|publish|absenden|bestatigen|confirmer|envoyer|confirmar",
);
pub const STEP: Phrases = Phrases("continue|next|proceed|review|weiter|suivant|continuer|siguiente|continuar");
/// Buttons of a form that do not send it.
pub const ASIDE: Phrases = Phrases(
    "cancel|back|previous|reset|clear|close|draft|show|hide|forgot|forgotten|resend|help|preview|coupon|promo|add another|\
     google|facebook|apple|abbrechen|zuruck|annuler|retour|cancelar",
);
pub const LATER: Phrases = Phrases("next|forward|following|right|weiter|nachster|suivant|siguiente");
pub const EARLIER: Phrases = Phrases("previous|prev|back|backward|left|zuruck|vorheriger|precedent|anterior");
pub const CONSENT: Phrases = Phrases("cookie|cookies|consent|privacy|tracking|datenschutz");
pub const DECLINE: Phrases = Phrases(
    "reject|decline|refuse|deny|disagree|necessary|essential|no thanks|without accepting|do not accept|ablehnen|notwendige|\
     refuser|sans accepter|rechazar|rifiuta",
);
pub const DISMISS: Phrases = Phrases("close|dismiss|not now|maybe later|skip|got it|x|schliessen|fermer|cerrar");
pub const ACCEPT: Phrases = Phrases("accept|agree|allow|ok|okay|i understand|akzeptieren|accepter|aceptar");
pub const SIGN_IN: Phrases = Phrases("sign in|log in|login");
/// How the heading of a page for signing in opens.
pub const SIGN_IN_PAGE: Phrases = Phrases(
    "sign in|log in|login|sign on|please sign in|please log in|single sign on|authentication required|choose an account|\
     pick an account|einloggen|se connecter|connectez vous|iniciar sesion|inicia sesion|accedi|inloggen",
);
/// What may follow that, as "Login history" is no such heading.
pub const SIGN_IN_GOES_ON: Phrases = Phrases("to|with|or|using|again|required|first|page|a|con|en");
pub const SESSION_OVER: Phrases = Phrases(
    "session has ended|session ended|session has expired|session expired|session has timed out|session timed out|\
     sitzung ist abgelaufen|sitzung abgelaufen|session a expire|session expiree|sesion ha expirado|sesion ha caducado",
);
/// Buttons that begin something else.
pub const AFRESH: Phrases = Phrases("another|again|new|feedback|review for|a review");
pub const CHECKOUT: Phrases = Phrases("checkout|check out|shipping|delivery");
pub const SEARCH: Phrases = Phrases("search|find|filter|suchen|rechercher|buscar");
/// Verbs of links that act by being followed.
pub const ACTS: Phrases = Phrases(
    "send|submit|confirm|approve|accept|reject|decline|cancel|archive|revoke|follow|unfollow|like|vote|mark|publish|resend",
);
pub const EDIT: Phrases = Phrases("edit|change|add|more|advanced|new|compose|write");

pub const ERROR_PAGE: Phrases = Phrases(
    "error|not found|forbidden|access denied|unavailable|something went wrong|try again later|bad gateway|bad request|\
     unauthorized|too many requests|gateway timeout",
);
/// What else an error page's title holds. Any other word makes it a page about errors.
pub const ERROR_PAGE_FILLER: Phrases = Phrases(
    "error|not|found|forbidden|access|denied|unavailable|something|went|wrong|try|again|later|bad|gateway|request|requests|\
     unauthorized|too|many|timeout|page|server|internal|service|http|an|a|the|occurred|has|oops|sorry|please|temporarily|\
     unexpected|application|file|this|is|was|currently|site|code|there",
);
pub const CHALLENGE: Phrases = Phrases(
    "verify you are human|verify that you are human|verify youre human|are you a robot|im not a robot|i am not a robot|\
     prove you are human|prove youre human|confirm you are human|checking your browser|complete the captcha|solve the captcha|\
     press and hold to confirm",
);
/// Parts of the address, title or class of a captcha's widget.
pub const CAPTCHA_WIDGET: [&str; 5] = ["captcha", "turnstile", "challenges.cloudflare.com", "arkoselabs", "geetest"];
pub const CALENDAR: Phrases =
    Phrases("datepicker|date picker|calendar|choose date|select date|pick a date|select a date");
pub const NOTHING_CHOSEN: Phrases = Phrases("no|none|nobody|not set|unassigned");
