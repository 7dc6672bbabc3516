//! The words of buttons and of a page's messages.

use crate::text::Phrases;

pub const SEND: Phrases = Phrases(
    "submit|send|save|search|find|register|sign up|sign in|log in|login|create|join|subscribe|book|reserve|order|pay|buy|\
     confirm|finish|complete|done|apply|request|update|post|reply|go|verify|transfer|donate|ship|absenden|senden|speichern|\
     suchen|anmelden|registrieren|bestatigen|envoyer|valider|enregistrer|rechercher|confirmer|enviar|guardar|buscar|confirmar",
);
pub const FINISH: Phrases = Phrases(
    "submit|send|confirm|finish|complete|place|pay|book|create|register|save|yes|absenden|bestatigen|confirmer|envoyer|confirmar",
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
pub const CHECKOUT: Phrases = Phrases("checkout|check out|shipping|delivery");
pub const SEARCH: Phrases = Phrases("search|find|filter|suchen|rechercher|buscar");
/// Words by which a line about success says that it has not happened.
pub const NOT_YET: Phrases = Phrases("will be|once|to complete|to be|not|when");
/// Verbs of links that act by being followed.
pub const ACTS: Phrases = Phrases(
    "send|submit|confirm|approve|accept|reject|decline|cancel|archive|revoke|follow|unfollow|like|vote|mark|publish|resend",
);
pub const EDIT: Phrases = Phrases("edit|change|add|more|advanced|new|compose|write");

pub const SUCCESS: Phrases = Phrases(
    "thank you|thanks|success|successful|successfully|has been sent|was sent|message sent|reply sent|sent|received|confirmed|\
     saved|submitted|created|registered|subscribed|updated|welcome|booked|placed|completed|complete|all set|done|paid|added|\
     signed in|logged in|signed up|check your email|check your inbox|on its way|scheduled|posted|deleted|removed|signed out|\
     danke|vielen dank|erfolgreich|gesendet|gespeichert|merci|envoye|enregistre|gracias|enviado|guardado",
);
/// Words that undo even a thank-you.
pub const FAILURE: Phrases = Phrases(
    "error|errors|failed|failure|invalid|incorrect|went wrong|could not|couldnt|unable|unsuccessful|not valid|not sent|not saved|\
     not been|was not|were not|wasnt|not accepted|not completed|not submitted|not possible|declined|denied|rejected|refused|\
     timed out|try again|unfortunately|insufficient|sold out|out of stock|fully booked|nothing was|forbidden|fehler|\
     ungultig|fehlgeschlagen|leider|erreur|invalide|echec|invalido|incorrecto|no se pudo",
);
/// Failures in which the site says that it turned the form down.
pub const REFUSAL: Phrases = Phrases(
    "invalid|incorrect|not valid|not accepted|declined|denied|rejected|refused|insufficient|ungultig|invalide|invalido",
);
/// Failures in which it does not know, itself, how far it came.
pub const MISHAP: Phrases = Phrases("went wrong|timed out|timeout|unexpected|internal|server error|network|connection");
/// Words that mean failure unless the page also says that all went well.
pub const COMPLAINT: Phrases = Phrases(
    "wrong|is required|are required|required field|cannot|cant|isnt valid|did not|didnt|not allowed|not available|not found|\
     not recognised|not recognized|not eligible|not enough|no longer|unavailable|already|is taken|in use|expired|too short|\
     too long|too many|too weak|too late|must be|must contain|must have|must match|must accept|must agree|do not match|\
     does not match|dont match|doesnt match|please enter|please provide|please select|please choose|please fill|\
     please correct|please fix|missing|sorry|oops|problem|exceeds|exceeded|limit reached|quota|is full|are full|locked|\
     suspended|blocked|maintenance|is closed|are closed|obligatoire|obligatorio",
);
/// A sentence that only supposes a failure.
pub const SUPPOSING: Phrases = Phrases(
    "if|in case|should you|report|any problem|no errors|no problem|0 errors|without errors|already have an account",
);
pub const PENDING: Phrases =
    Phrases("loading|processing|sending|saving|submitting|please wait|one moment|searching|redirecting|working");
pub const REVIEW: Phrases = Phrases(
    "review|are you sure|please confirm|confirm your|check your answers|check your details|almost done|not yet|one more step|last step",
);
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
