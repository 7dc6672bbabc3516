//! Every weight by which one reading, field or way is preferred to another, each with its reason.

/// How promising each kind of lead is.
pub mod promise {
    /// A link with the very name, or one that starts a new record of the kind.
    pub const NAME: i32 = 95;
    /// The section for its kind.
    pub const KIND: i32 = 90;
    /// The search box of a list of its kind.
    pub const LIST_SEARCH: i32 = 85;
    /// More of that list.
    pub const MORE: i32 = 80;
    /// A section whose name holds its kind, as "User Manager" does.
    pub const KIND_IN_LABEL: i32 = 70;
    /// Any search box.
    pub const SEARCH: i32 = 60;
    /// More of a list that draws only what is in view.
    pub const SCROLL: i32 = 57;
    /// Another view of the list, such as "Closed". Once a list of the kind has been searched, nothing less is tried.
    pub const VIEW: i32 = 50;
    /// A link that has the kind in its address.
    pub const KIND_IN_ADDRESS: i32 = 46;
    /// Administration, settings and the like.
    pub const HUB: i32 = 42;
    /// A menu that may hold more links.
    pub const MENU: i32 = 30;
    /// Any other link of the navigation.
    pub const NAVIGATION: i32 = 20;
}

/// How well words name a field.
pub mod key {
    /// They are its whole label.
    pub const LABEL: f32 = 1.0;
    /// They give its kind or its position.
    pub const POSITION: f32 = 0.9;
    /// They are its `name` attribute, which no person sees.
    pub const IDENTIFIER: f32 = 0.7;
    /// They are another word for what it asks.
    pub const CONCEPT: f32 = 0.72;
    /// They are a part of its label: this, and up to 0.3 more for the share that they are.
    pub const PART: f32 = 0.55;
    /// They speak of text, and it is the form's one text area.
    pub const TEXT: f32 = 0.5;
    /// The label is the text beside it, which may be another's.
    pub const GUESSED: f32 = -0.02;
}

/// What each reading is worth, beside that of its key.
pub mod reading {
    /// For each word of a key, so that the fuller label wins.
    pub const WORD: f32 = 0.3;
    /// The value is one of the field's options.
    pub const OFFERED: f32 = 0.4;
    /// A value with no key.
    pub const BARE: f32 = 0.45;
    /// The value stands before its key, which is the rarer order.
    pub const REVERSED: f32 = -0.05;
}
