//! The words by which a model's steps are held against what was asked for.

use crate::words::Phrases;

table! {
    /// Each at the place of its figure.
    FIGURE_WORDS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve";
    /// What an answer may not say by itself.
    VERDICTS = "yes|no|none|nobody|nothing|dozen|twenty|thirty|forty|fifty|hundred|thousand|million";
    SEND_OFF = "send|reply|forward|invite|notify";
    /// How a new record is stored, where a site has no drafts.
    PUBLISHING = "publish|post|comment|reply";
    /// Buttons that store or agree, and say nothing of what.
    NEUTRAL = "save|submit|update|apply|ok|okay|done|confirm|go|enter|set|change|keep|store|finish|next|continue|speichern|enregistrer|guardar";
    /// Words by which a button does more than store.
    LABEL_MORE = "all|everything|everyone|copy|share|notify|promote|reset|transfer|merge";
    /// The pages of a record that are not its own.
    PART_OF_RECORD = "history|settings|edit|log|logs|permissions|revisions|comments|activity|discussion|talk|files|members";
}
