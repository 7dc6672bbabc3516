//! Every weight by which one reading, field or way is preferred to another, each with its reason.

use super::concept::Concept::*;
use crate::prelude::*;

macro_rules! weights {
    ($($(#[$doc:meta])* $table:ident: $kind:ty { $($name:ident = $weight:literal, $why:literal;)* })*) => {$(
        $(#[$doc])*
        pub mod $table { $(#[doc = $why] pub const $name: $kind = $weight;)* }
    )*};
}

/// A score under this is no match.
pub const FLOOR: f32 = 0.4;

/// For a concept that no field has: others whose field will do, and how well.
pub const STAND_INS: [(Concept, &[(Concept, f32)]); 13] = [
    (Email, &[(Username, 0.5), (Newsletter, 0.3)]),
    (Nickname, &[(Username, 0.5)]),
    (Given, &[(Name, 0.1)]),
    (Username, &[(Nickname, 0.6), (Email, 0.3), (Name, 0.15)]),
    (Name, &[(CardName, 0.3), (Payee, 0.3)]),
    (CardName, &[(Name, 0.4)]),
    (Pin, &[(Password, 0.5)]),
    (Password, &[(Pin, 0.3)]),
    (Destination, &[(Payee, 0.7), (City, 0.3)]),
    (Payee, &[(Destination, 0.7)]),
    (Start, &[(Origin, 0.7)]),
    (End, &[(Destination, 0.7)]),
    (People, &[(Quantity, 0.3)]),
];
/// The same, for a user's name that is an email address.
pub const EMAIL_AS_LOGIN: &[(Concept, f32)] = &[(Email, 0.8)];

weights! {
    /// What each clue says of the concept that a field asks for.
    clue: f32 {
        GUESSED_LABEL = 0.65, "The text beside it, which may be another's label. Its own counts 1.";
        PLACEHOLDER = 0.7, "It may be an example.";
        LONE_HINT = 0.8, "The text beside a field that has no label of its own.";
        HINT = 0.3, "The same, beside one that has.";
        NAME = 0.6, "Its name attribute, which no person sees.";
        ID = 0.4, "Its id, which is often generated.";
        NARROWED = 0.15, "A general word, such as \"name\", that another has narrowed.";
        GENERAL = 0.6, "Such a word by itself.";
        SENTENCE = 0.5, "A label that is a whole sentence.";
        LATER = 0.8, "A concept that a label names besides its main one.";
        MASKED = 0.7, "A masked field may be for a PIN too.";
        EMAIL_TYPE = 0.9, "The input's type says so.";
        LOOSE_TYPE = 0.35, "A type or a tag that is used for other things too.";
        SEARCH_TYPE = 0.5, "Lists with suggestions have it too.";
        TELLING = 0.8, "A type, an example or options that little else has.";
        DATE_OPTIONS = 0.55, "Options that run as days, months or years do.";
        CERTAIN = 2.0, "More adds nothing, and it outweighs any label.";
        DECLARED = 0.95, "Its autocomplete attribute.";
        LEAST = 0.2, "Less is no clue.";
        BASE_SHARE = 0.6, "The strength of the top concept with hardly a clue.";
        CLUE_SHARE = 0.4, "What certainty adds to that.";
        NEIGHBOUR = 0.3, "What the fields around it suggest.";
    }
    /// How well a field fits a value, from 0 to about 1.
    fit: f32 {
        OFFERS = 0.01, "A list that has the value.";
        LACKS = -0.2, "One that does not.";
        REQUIRED = 0.006, "Of two alike, the required one.";
        SHUT = -0.1, "It cannot be changed.";
        SHIPPING = 0.008, "An address is for shipping unless the goal says otherwise.";
        SPARE = -0.012, "A billing or second field that the goal does not name as such.";
        CURRENT = -0.02, "The old password, where the goal gives only one.";
        SHORT = 0.03, "It is too short for the value.";
        NEARLY_EXACT = 0.85, "Only a whole label lies above this.";
        OFFERED_CLUE = 0.35, "The least clue by which a label offers a second concept.";
        OWN_CONCEPT = 0.5, "The least strength of a field's own concept.";
        SECOND_CONCEPT = 0.45, "That of its second.";
        LEAST = 0.41, "Just above the floor.";
        CONCEPT = 0.4, "For the strength of the shared concept.";
        SETTING = 0.12, "For the key's other words that stand around the field.";
        SAME_WORDS = 0.04, "For those that its label has too.";
        EXTRA_WORD = 0.012, "Off, for each word of the label that the key lacks.";
        EXACT = 0.86, "The key is its whole label.";
        EXACT_ELSE = 0.6, "The same, for a field that is about something else.";
        COVERED = 0.45, "All of the key stands in or around it.";
        IN_OWN = 0.1, "For the share of that in its own texts.";
        PRECISE = 0.28, "For the share of its label that the key has.";
        IMPLIED = 0.15, "The same, where the rest of the key is mild.";
        FIRST_DATE = 0.44, "A date with no name is the first.";
        BY_VALUE = 0.42, "Only the value suggests the field.";
        TIE = 0.004, "Two fits closer than this are a tie.";
    }
    /// Which of a page's forms is meant.
    form: f32 {
        INSIDE = 0.2, "For a field of the chosen form.";
        EMPTY = 0.04, "Off, for each field that would stay empty.";
        SEARCH = 0.05, "Off, for a search form.";
        TASK = 0.3, "Its button or heading names the task.";
        TIE = 0.02, "Two forms closer than this fit alike.";
    }
    /// How well a box or an option fits a setting.
    choice: f32 {
        NAMED = 0.45, "All of its words stand in or around the box.";
        SHARE = 0.25, "For the share of the key in the label, and again the other way round.";
        OPTION = 0.8, "It names an option.";
        PART = 0.7, "It opens with a radio button's label.";
        RANK = 0.02, "For each rank by which the label says it better.";
        IDENTIFIER = 0.3, "Off, where only its name attribute says it.";
    }
    /// How well words name a field.
    key: f32 {
        LABEL = 1.0, "They are its whole label.";
        POSITION = 0.9, "They give its kind or its position.";
        IDENTIFIER = 0.7, "They are its `name` attribute, which no person sees.";
        CONCEPT = 0.72, "They are another word for what it asks.";
        PART = 0.55, "They are a part of its label.";
        TEXT = 0.5, "They speak of text, and it is the form's one text area.";
        GUESSED = -0.02, "The label is the text beside it, which may be another's.";
        SHARE = 0.3, "For the share of its label that they are.";
        VERBATIM = 0.03, "They stand in it just so.";
        TIE = 0.01, "Two fields closer than this are named alike.";
    }
    /// What each reading of a clause is worth, beside that of its key.
    reading: f32 {
        WORD = 0.3, "For each word of a key, so that the fuller label wins.";
        OFFERED = 0.4, "The value is one of the field's options.";
        BARE = 0.45, "A value with no key.";
        REVERSED = -0.05, "The value stands before its key, which is the rarer order.";
        TIE = 0.01, "Two forms whose cuts are closer than this fit alike.";
        CLAUSE = 10.0, "For each clause that a form takes, which outweighs how well.";
        UNLIKELY = -0.1, "Words that only name the page, or a value for its lone field.";
        WHOLE_KEY = 0.95, "Only a whole label lies above this, and ends a value with no quotes.";
        LINK = 0.02, "For each word that ties a key to its value.";
        SURE_KEY = 0.7, "A field is emptied only if it is named better than this.";
        NAMED = 0.5, "A name after \"called\" or \"rename … to\".";
        AFTER_NOUN = 0.1, "A name that follows the noun for its kind.";
        LONE_TEXT = -0.2, "A text for the only field that takes one.";
    }
    /// How promising each kind of lead is.
    promise: i32 {
        NAME = 95, "A link with the very name, or one that starts a new record of the kind.";
        KIND = 90, "The section for its kind.";
        LIST_SEARCH = 85, "The search box of a list of its kind.";
        MORE = 80, "More of that list.";
        KIND_IN_LABEL = 70, "A section whose name holds its kind, as \"User Manager\" does.";
        SEARCH = 60, "Any search box.";
        SCROLL = 57, "More of a list that draws only what is in view.";
        VIEW = 50, "Another view of the list, such as \"Closed\". Once a list of the kind has been searched, nothing less is tried.";
        KIND_IN_ADDRESS = 46, "A link that has the kind in its address.";
        HUB = 42, "Administration, settings and the like.";
        MENU = 30, "A menu that may hold more links.";
        NAVIGATION = 20, "Any other link of the navigation.";
    }
}
