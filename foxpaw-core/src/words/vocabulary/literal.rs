//! The words of an instruction that names a control by its kind or its place.

use crate::words::Phrases;

table! {
    /// What may stand between a control's kind and its name.
    LABELLED = "labelled|labeled|called|named|titled|marked|that says|which says|that reads|reading|saying|with the label|with label|with the text|with text";
    /// Several fields, each of which is named by itself.
    FIELDS = "boxes|fields|inputs|textboxes";
    /// Verbs that put a value into a control.
    PUTTING = "type|enter|put|write|input|fill|insert|select|choose|pick|slide|drag|move|set";
    /// How a clause may open that only says where the next one is to be done.
    WHERE = "in|into|on|from|for|under|using|with";
    /// Words at which a clause begins, so that a name with no quotes has ended.
    CLAUSE = "that|thats|which|who|whose|where|when|whenever|if|unless|but|because|so|while|without|not|except|only|until|provided|though|although|then";
    /// What people call a part of a page.
    REGION = "section|dialog|panel|form|menu|toolbar|popup|modal|sidebar|window";
    /// What people call one of a list's choices.
    CHOICE = "option|choice|item|entry";
}

/// The names of each kind of control, in the order of `Sort`.
pub const SORTS: [Phrases; 9] = [
    Phrases("button|icon"),
    Phrases("link|hyperlink"),
    Phrases("tab"),
    Phrases("checkbox|check box|tick box|tickbox|switch|toggle"),
    Phrases("radio|radio button|radio option"),
    Phrases(
        "dropdown|drop down|dropdown list|drop down list|dropdown menu|drop down menu|select box|list box|listbox|list|combobox|combo box|picker|selector",
    ),
    Phrases("slider"),
    Phrases("textarea|text area|editor"),
    Phrases("field|text field|textbox|text box|input|text input|input field|input box|number field|number box|box"),
];
