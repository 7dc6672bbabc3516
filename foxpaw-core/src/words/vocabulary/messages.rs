//! The words with which a page answers a press.

use crate::words::{LEAVE, Phrases};

table! {
    SUCCESS = "thank you|thanks|success|successful|successfully|has been sent|was sent|message sent|reply sent|sent|received|confirmed|\
        saved|submitted|created|registered|subscribed|updated|welcome|booked|placed|completed|complete|all set|done|paid|added|\
        signed in|logged in|signed up|check your email|check your inbox|on its way|scheduled|posted|published|recorded|was accepted|been accepted|been changed|was changed|deleted|removed|signed out|\
        danke|vielen dank|erfolgreich|gesendet|gespeichert|merci|envoye|enregistre|gracias|enviado|guardado";
    /// Words that undo even a thank-you.
    FAILURE = "error|errors|failed|failure|invalid|incorrect|went wrong|could not|couldnt|unable|unsuccessful|not valid|not sent|not saved|\
        not been|was not|were not|wasnt|not accepted|not completed|not submitted|not possible|not able|declined|denied|rejected|refused|\
        timed out|try again|unfortunately|insufficient|sold out|out of stock|fully booked|nothing was|forbidden|fehler|\
        ungultig|fehlgeschlagen|leider|erreur|invalide|echec|invalido|incorrecto|no se pudo|errore|erro|falha|\
        nao foi possivel|fout|mislukt|bład|chyba|hata|hiba|eroare|virhe|fejl|feil|ett fel|success false|ok false";
    /// Failures in which the site says that it turned the form down.
    REFUSAL = "invalid|incorrect|not valid|not accepted|declined|denied|rejected|refused|insufficient|ungultig|invalide|invalido";
    /// Failures in which it does not know, itself, how far it came.
    MISHAP = "went wrong|timed out|timeout|unexpected|internal|server error|network|connection";
    /// Words that mean failure unless the page also says that all went well.
    COMPLAINT = "wrong|is required|are required|required field|cannot|cant|isnt valid|did not|didnt|not allowed|not available|not found|\
        not recognised|not recognized|not eligible|not enough|no longer|unavailable|already|is taken|in use|expired|too short|\
        too long|too many|too weak|too late|must be|must contain|must have|must match|must accept|must agree|do not match|\
        does not match|dont match|doesnt match|please enter|please provide|please select|please choose|please fill|\
        please correct|please fix|missing|sorry|oops|problem|exceeds|exceeded|limit reached|quota|is full|are full|locked|\
        suspended|blocked|maintenance|is closed|are closed|obligatoire|obligatorio";
    /// From these on, a sentence only supposes a failure, or speaks of none.
    SUPPOSING = "if|in case|should you|report a|report an|report any|to report|cant wait|cannot wait|cant be undone|cannot be undone|any problem|no errors|no problem|0 errors|without errors|errors 0|error null|\
        error false|already have an account";
    PENDING = "loading|processing|sending|saving|submitting|please wait|one moment|searching|redirecting|working|verifying|validating|uploading|hang tight|just a moment";
    /// A sentence with these is about a success that is still to come.
    FORETELLING = "will|would|about to|going to";
    CALLING_OFF = "cancel|no|abbrechen|annuler|cancelar";
    NOT_YET = "will be|once|to complete|to be|not|when|almost|nearly|until|before";
    /// One that opens so asks for it.
    ORDER = "please|complete all|complete the|complete your|complete this";
    /// One that opens so gives advice.
    ADVICE = "do not|dont|never|please do not|please dont";
    /// A "not" beside these is about later on.
    PROMISE = "wont|will not|will never|any|need";
    /// A line with these tells of an earlier one.
    STALE = "minutes ago|hours ago|days ago|weeks ago|months ago|last saved|last updated|last signed in|last logged in";
    NEGATION = "not|never|cannot|cant|wont|nicht|pas|nao|niet|inte|ikke";
    /// Verbs that take "n't".
    CONTRACTED = "is|are|was|were|has|have|had|do|does|did|could|would";
    NONE = "no|none|nothing|0|zero|kein|keine|aucun|aucune|ningun";
    PAST = "was|were|wasnt|werent|been";
    /// Parts of the words for "error" and "failed", in languages that inflect them or write no spaces.
    FAILURE_STEMS = "ошибк|не удалось|помилк|σφαλμα|خطأ|שגיאה|エラー|失敗|错误|失败|錯誤|오류|실패";
    /// Words by which a page that has moved on is still no answer.
    UNSETTLED = "approve this|approve the|check your phone|waiting for you|waiting room|in a queue|keep this page open|incomplete|\
        action required|start again|start over|retry|busy|mismatch|duplicate|conflict|unauthorized|unauthorised|permission|\
        no access|csrf|exception|traceback|stack trace|warning|fatal";
    UNSAVED = "unsaved change|unsaved changes";
    REVIEW = "please review|review and|are you sure|please confirm|confirm your|check your answers|\
        check your details|almost done|not yet|one more step|last step";
    /// How the heading of such a page may open.
    REVIEW_HEADING = "review|confirm|summary|preview|order summary|order review|ubersicht|zusammenfassung|recapitulatif|resumen";
    /// A refusal with these says that its reason stands elsewhere on the page.
    POINTING = "error below|errors below|following error|following errors|errors above|highlighted fields|fields below|errors in the form|form has errors|form contains errors";
    /// Actions that leave a record's state as it was.
    STATELESS = "restart|duplicate|comment|reply|rename|assign|move";
    UNDOING = "hide|disable|deactivate|revoke";
}

/// News that is good only after a button that asks for it, and that button's words.
pub const ASKED_FOR: [(Phrases, Phrases); 3] = [
    (Phrases("draft saved|saved as draft|saved as a draft|autosaved|auto saved"), Phrases("draft|save")),
    (Phrases("signed out|logged out|logged off"), LEAVE),
    (Phrases("cancelled|canceled|aborted"), Phrases("cancel|cancellation|yes|confirm")),
];
