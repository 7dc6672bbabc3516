//! The words of goals.

use crate::words::Phrases;

table! {
    POLITE = "please|also|and|but|then|now|finally|next|just|kindly|i want to|id like to|can you";
    ARTICLE = "the|a|an|my|your";
    NOT = "do not|dont|never|without|no|not";
    SET = "set|change|switch|update";
    ENTER = "type|enter|fill in|put|write|use";
    /// Clauses that open so are not split at "from", "to" or "on".
    UNSPLIT = "set|change|switch|update|go|type|enter|put|write|add|agree|turn|sign me|click|press|open|reply";
    TURN_ON = "select|choose|pick|check|tick|accept|enable|turn on|switch on|agree to|i agree to|i accept|opt in to|sign me up for|sign me up to|subscribe me to";
    TURN_OFF = "uncheck|untick|deselect|disable|turn off|switch off|opt out of|decline";
    /// What may follow a "not" without changing what is declined.
    DECLINED = "sign up for|subscribe to|send me|email me|want|include|add|i want";
    PRESS = "click on|click|press on|press|tap on|tap|hit|push";
    OPEN = "open|go to|view|visit|show|follow|expand";
    /// Words that describe a thing to open without telling it from the others.
    VAGUE = "message|email|mail|about|from|page|link|item|entry|one|titled|called|named|tab|section|to|regarding";
    /// Verbs that a form's being sent fulfils.
    TASK = "register|sign up|sign me up|sign in|log in|login|create|open an account|join|enrol|enroll|find|search|look up|look for|book|\
        reserve|order|buy|purchase|pay|transfer|send|submit|save|subscribe|apply|request|contact|fill in|fill out|fill|\
        complete|make|schedule|report|post|donate|reply|answer|ship|deliver|check out|checkout|place|confirm|continue|rsvp";
    /// Those of them whose object is a person.
    ENROL = "register|sign up|enrol|enroll|subscribe";
    /// What stands for the form itself after such a verb, or is that verb as a noun. None of them tells one kind from another.
    TASK_OBJECT = "a|an|the|my|me|us|it|this|that|for|of|in|up|out|new|with|them|these|following|everything|when|done|form|page|site|\
        account|profile|details|changes|results|booking|reservation|order|payment|request|application|registration|signup|\
        contact|search|transfer|checkout";
    PLACE = "from|to|at|near|via";
    /// Words that begin a new part of a sentence.
    SPLITTER = "from|to|on|departing|returning|leaving|back";
    /// The same, in a sentence that opens with a task's verb.
    TASK_SPLITTER = "as|with|for|at|using|under";
    LINK = "is|are|with|to|as|of|be|should|at|on|using|by|for|was|saying";
    SHIP = "ship to|ship it to|ship them to|deliver to|deliver it to|deliver them to|send it to|send them to";
    CART = "cart|basket|bag|trolley|warenkorb|panier|carrito|cesta";
    ABBREVIATION = "st|dr|mr|mrs|ms|jr|sr|prof|ave|rd|apt|no|nr|str|co|mt|ste";
    YES = "yes|true|on|checked|ticked|y|1|x|agree|accept|accepted|enabled|ja|oui|si";
    NO = "no|false|off|unchecked|unticked|n|0|disabled|nein|non";
    ENDING = "unsubscribe|unsubscribing|deactivate|deactivation|cancel account|close account|cancel subscription|cancel membership|cancel plan|closing account|cancelling account|terminate account|kundigen|resilier";
    SPENDING = "pay|pays|paying|payment|payments|buy|buying|purchase|purchases|purchasing|checkout|check out now|place order|placing order|confirm order|complete order|submit order|order now|confirm booking|place booking|complete booking|kaufen|bezahlen|zahlungspflichtig|payer|acheter|pagar|comprar";
    DELETING = "delete|deleting|deletion|remove|removing|removal|erase|erasing|destroy|discard|wipe|loschen|entfernen|supprimer|eliminar|borrar";
    LEAVE = "sign out|signout|log out|logout|log off|sign off|signing out|logging out|abmelden|deconnexion|cerrar sesion";
}

pub const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
pub const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
pub const WEEKDAYS: [Phrases; 7] = [
    Phrases("monday|lundi|montag|lunes"),
    Phrases("tuesday|mardi|dienstag|martes"),
    Phrases("wednesday|mercredi|mittwoch|miercoles"),
    Phrases("thursday|jeudi|donnerstag|jueves"),
    Phrases("friday|vendredi|freitag|viernes"),
    Phrases("saturday|samedi|samstag|sabado"),
    Phrases("sunday|dimanche|sonntag|domingo"),
];
/// Short month names in everyday use that the locale data lacks.
pub const MORE_MONTHS: [(&str, u32); 5] = [("sept", 9), ("fev", 2), ("aou", 8), ("mrz", 3), ("setiembre", 9)];

/// Each risk, the labels that carry it, and the verbs by which a goal asks for it.
pub const RISKS: [(&str, Phrases, Phrases); 4] = [
    ("end an account", ENDING, Phrases("unsubscribe|deactivate|cancel|close|terminate")),
    ("spend money", SPENDING, Phrases("pay|buy|purchase|checkout|check out|order|book")),
    ("delete data", DELETING, Phrases("delete|remove|erase|destroy|discard|wipe")),
    ("end the session", LEAVE, LEAVE),
];
