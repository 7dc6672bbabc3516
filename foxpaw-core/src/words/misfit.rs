//! How an action that a model has planned goes beyond what was asked for.

use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Misfit {
    #[error("\"{1}\" for \"{0}\" was written by the model")]
    Value(String, String),
    #[error("\"{1}\" was not asked for in \"{0}\"")]
    Field(String, String),
    #[error("it would be for \"{0}\", which was not asked for")]
    Record(String),
    #[error("\"{0}\" fits more than one record")]
    Several(String),
    #[error("pressing \"{0}\" was not asked for")]
    Button(String),
    #[error("the form would go without {0}")]
    Lacks(String),
    #[error("\"{0}\" would write more often than was asked for")]
    Again(String),
}
