//! Recipes as a person meets them: described, reviewed, changed and mended.

mod draft;
mod mending;
mod step;
mod texts;

use foxpaw_core::{Parameter, Recipe, RecipeError};
use serde::Serialize;
use tsify::Tsify;

pub use self::draft::{Draft, Proven, Variable, with_parameters};
pub use self::mending::{going_on, lost_in, mend, stands_up_to};
pub use self::step::{StepText, texts_in};
pub(crate) use self::texts::replaced;
use crate::Error;
use crate::job::{Job, Reach};

impl From<RecipeError> for Error {
    fn from(error: RecipeError) -> Self {
        Self(error.to_string())
    }
}

/// What a person is shown of a recipe.
#[derive(Serialize, Tsify)]
pub struct Summary {
    /// Its name.
    pub name: String,
    /// Its first page.
    pub url: String,
    /// The least scope of a loan for it.
    #[tsify(type = "import('foxgate').Scope")]
    pub scope: &'static str,
    /// What it asks for.
    #[tsify(type = "{ name: string; example?: string; secret?: boolean; file?: boolean }[]")]
    pub parameters: Vec<Parameter>,
    /// A sentence for each step.
    pub sentences: Vec<String>,
    /// Those of the steps that press or send.
    pub writes: Vec<String>,
    /// Its sites and what crosses between them, if it is a job.
    pub job: Option<Reach>,
}

impl Summary {
    /// Describes it.
    pub fn of(recipe: &Recipe) -> Self {
        let (name, url, parameters) = (recipe.name.clone(), recipe.url.clone(), recipe.parameters.clone());
        Self {
            name,
            url,
            scope: recipe.scope(),
            parameters,
            sentences: recipe.sentences(),
            writes: recipe.writes(),
            job: None,
        }
    }

    /// Describes a job. The first site that it writes to stands for all.
    pub fn of_job(job: Job) -> Self {
        let (name, parameters, sites) = (job.name().into(), job.parameters().into(), &job.reach.sites);
        let scope = ["pay", "submit", "fill"]
            .into_iter()
            .find(|own| sites.iter().any(|site| site.scope == *own))
            .unwrap_or("read");
        let (url, writes) = (
            sites
                .iter()
                .find(|own| !own.writes.is_empty())
                .or(sites.first())
                .map(|own| own.url.clone())
                .unwrap_or_default(),
            sites.iter().flat_map(|own| own.writes.clone()).collect(),
        );
        Self { name, url, scope, parameters, writes, sentences: job.sentences, job: Some(job.reach) }
    }
}
