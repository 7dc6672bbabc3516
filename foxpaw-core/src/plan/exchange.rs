//! What a model is asked, and what it answers.

use serde_json::Value;

use crate::prelude::*;

/// One request to a model. It holds no secret, and needs no earlier one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Prompt {
    /// The instructions.
    pub system: String,
    /// The goal, what has happened, and the page.
    pub user: String,
    /// The JSON Schema of the reply. It is flat, and every member is required, as strict structured output needs.
    pub schema: Value,
    /// The longest reply.
    pub max_tokens: u32,
}

/// What a model has answered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelReply {
    /// Its text.
    pub text: String,
    /// The prompt's tokens, where the endpoint has counted them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt_tokens: Option<u32>,
    /// Likewise, its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reply_tokens: Option<u32>,
    /// It has ended at its limit of tokens.
    #[serde(skip_serializing_if = "is_false")]
    pub cut: bool,
}

impl From<String> for ModelReply {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}
