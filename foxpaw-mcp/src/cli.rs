//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use serde::Serialize;
use url::Url;

const EXIT_CODES: &str = "Exit codes: 0 verified, 1 not completed, 2 error, 3 rejected by the site.";

/// Does chores on sites that you are signed in to, in your own Firefox, and proves them
#[derive(Parser)]
#[command(name = "foxpaw", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Register the native messaging host with Firefox, and print the MCP client configuration
    Install,
    /// Undo `install`
    Uninstall,
    /// Say what is wrong with the set-up
    Doctor,
    /// Serve MCP on stdin and stdout
    Mcp(McpArgs),
    /// Carry a goal out on a page, and prove the result
    #[command(after_help = EXIT_CODES)]
    Run(Box<RunArgs>),
    /// Read the rows of a list, from all of its pages, as CSV or JSON
    #[command(after_help = EXIT_CODES)]
    Extract(Box<ExtractArgs>),
    /// Enter each row of a CSV, TSV, XLSX, XLS or ODS file into a form, once
    #[command(after_help = EXIT_CODES)]
    Sheet(Box<SheetArgs>),
    /// Have a model write a job from words. It only looks at the sites
    WriteJob(Box<WriteJobArgs>),
    /// Print the JSON Schema of a plan
    Schema,
    /// List the live loans
    Loans(Listing),
    /// Take loans back
    Revoke {
        /// A loan's id, or its site
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        loan: Option<String>,
        /// Every loan
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        listing: Listing,
    },
}

#[derive(Args)]
pub struct Listing {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Which running Firefox profile, as `doctor` names it [default: the last one started]
    #[arg(long, value_name = "ID")]
    pub profile: Option<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Browser")]
pub struct BrowserArgs {
    /// Start a Firefox of its own, with no window, on a throwaway profile. It asks for no approvals
    #[arg(long)]
    pub headless: bool,
    /// The same, with a window to watch
    #[arg(long, conflicts_with = "headless")]
    pub watch: bool,
    /// What may be done. A throwaway Firefox is held to it on the wire. In your own, a command asks for a loan of it
    /// [default there: submit, and read for `extract`]
    #[arg(long, value_enum)]
    pub scope: Option<RunScope>,
    /// The Firefox to start
    #[arg(long, env = "FIREFOX", value_name = "PATH", hide_env_values = true)]
    pub firefox: Option<std::ffi::OsString>,
    /// A preference for the throwaway profile
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    pub pref: Vec<(String, String)>,
    /// Which running Firefox profile, as `doctor` names it [default: the last one started]
    #[arg(long, value_name = "ID", conflicts_with_all = ["headless", "watch"])]
    pub profile: Option<String>,
}

#[derive(Args)]
pub struct McpArgs {
    /// The only folder from which the agent may upload files
    #[arg(long, value_name = "FOLDER")]
    pub uploads: Option<PathBuf>,
    /// The only folder into which it may download them
    #[arg(long, value_name = "FOLDER")]
    pub downloads: Option<PathBuf>,
    #[command(flatten)]
    pub browser: BrowserArgs,
}

#[derive(Clone, Copy, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum RunScope {
    Read,
    Fill,
    Submit,
    Pay,
}

impl From<RunScope> for foxpaw_bridge::Scope {
    fn from(scope: RunScope) -> Self {
        [Self::Read, Self::Fill, Self::Submit, Self::Pay][scope as usize]
    }
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// An OpenAI-compatible endpoint or Anthropic's, whose model plans where the rules give up. Its key is read from
    /// FOXPAW_MODEL_KEY
    #[arg(long, env = "FOXPAW_MODEL_URL", value_name = "URL", hide_env_values = true)]
    pub model_url: Option<String>,
    /// The model's name there
    #[arg(long, env = "FOXPAW_MODEL", value_name = "NAME", hide_env_values = true)]
    pub model: Option<String>,
    /// The most calls of it in one run [default: 8]
    #[arg(long, value_name = "COUNT")]
    pub model_calls: Option<u32>,
    /// The most tokens in one run [default: 60000]
    #[arg(long, value_name = "COUNT")]
    pub model_tokens: Option<u32>,
}

/// What `run`, `extract` and `sheet` share.
#[derive(Args)]
pub struct StartArgs {
    /// The page to open. A recipe has its own
    #[arg(long, value_parser = web_url)]
    pub url: Option<Url>,
    /// A goal to carry out first, such as "sign in as ana with password {{PASSWORD}}"
    #[arg(long, value_name = "GOAL")]
    pub sign_in: Option<String>,
    /// The page for that goal [default: --url]
    #[arg(long, value_name = "URL", value_parser = web_url, requires = "sign_in")]
    pub sign_in_url: Option<Url>,
    /// How long a loan to ask for [default: 15 for a run, 60 for a sheet]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=1440))]
    pub minutes: Option<u32>,
    /// Borrow no login: work in a clean container
    #[arg(long, conflicts_with = "scope")]
    pub signed_out: bool,
    /// Another host that the run may go or send to, or an exact address that it may send to
    #[arg(long, value_name = "HOST")]
    pub allow_host: Vec<String>,
    /// How a goal's dates are spelled: en-GB reads 04/06/2027 as 4 June [default: en-US]
    #[arg(long, value_name = "TAG")]
    pub locale: Option<String>,
    /// Stop after this long [default: 600 for a run, never for a sheet]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    pub timeout: Option<u32>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub browser: BrowserArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// What to do, in plain words. {{NAME}} stands for that environment variable, and is kept secret
    #[arg(long, required_unless_present_any = ["steps", "recipe"], conflicts_with_all = ["steps", "recipe"])]
    pub goal: Option<String>,
    /// In place of a goal: the file of a recipe or a job, or its name in the sidebar
    #[arg(conflicts_with = "steps")]
    pub recipe: Option<String>,
    /// The value of one of its parameters. Give a secret as NAME={{VARIABLE}}, from the environment
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair, requires = "recipe")]
    pub set: Vec<(String, String)>,
    /// In place of a goal: a JSON file of steps, as `foxpaw schema` describes them, or - for stdin
    #[arg(long, value_name = "FILE")]
    pub steps: Option<PathBuf>,
    /// Show the plan as it is understood, and what it would touch on the page, without touching it
    #[arg(long)]
    pub dry_run: bool,
    /// A file that the goal names
    #[arg(long, value_name = "PATH")]
    pub file: Vec<PathBuf>,
    /// The folder for the files of `download` steps
    #[arg(long, value_name = "FOLDER")]
    pub downloads: Option<PathBuf>,
    /// Write the steps of a verified run to this file, as a recipe with its values as parameters
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    pub save_recipe: Option<PathBuf>,
    /// For a job, once you have looked: its rows in doubt or changed are done, or those in doubt are to be sent again
    #[arg(long, value_enum, requires = "recipe")]
    pub settle: Option<Settle>,
    /// Keep a job's journal in this file [default: the sidebar's; with a throwaway profile, one in ~/.foxpaw]
    #[arg(long, value_name = "PATH", requires = "recipe")]
    pub journal: Option<PathBuf>,
    #[command(flatten)]
    pub start: StartArgs,
    #[command(flatten)]
    pub model: ModelArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Settle {
    Done,
    Again,
}

impl From<Settle> for foxpaw_bridge::Settle {
    fn from(settle: Settle) -> Self {
        [Self::Done, Self::Again][settle as usize]
    }
}

#[derive(Args)]
pub struct WriteJobArgs {
    /// What the job is to do, in plain words
    #[arg(long)]
    pub goal: String,
    /// The first page of one of its sites. Give it once for each
    #[arg(long, required = true, value_parser = web_url)]
    pub url: Vec<Url>,
    /// The file to write, which also names the job
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub browser: BrowserArgs,
    #[command(flatten)]
    pub model: ModelArgs,
}

#[derive(Args)]
pub struct ExtractArgs {
    /// The list's name, if it is not the page's main one
    #[arg(long, value_name = "NAME")]
    pub list: Option<String>,
    /// Only rows with this cell. In place of = write !=, >, >=, <, <=, or ~ for "contains"
    #[arg(long = "where", value_name = "COLUMN=TEXT", value_parser = crate::extract::condition)]
    pub only: Vec<(String, serde_json::Value)>,
    /// A JSON file of steps that lead to the list, or - for stdin
    #[arg(long, value_name = "FILE")]
    pub steps: Option<PathBuf>,
    /// Write the rows to this file, and not to stdout. It holds JSON if its name ends in .json
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub start: StartArgs,
}

#[derive(Clone, Copy, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Serialize, ValueEnum)]
pub enum DecimalMark {
    #[serde(rename = "decimal-point")]
    Point,
    #[serde(rename = "decimal-comma")]
    Comma,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Retry {
    Rejected,
    Doubt,
}

#[derive(Args)]
pub struct SheetArgs {
    /// The file
    pub file: PathBuf,
    /// More words for each row's goal, such as "pay the bill"
    #[arg(long)]
    pub goal: Option<String>,
    /// Run this recipe for each row, with the columns as its parameters: its file, or its name in the sidebar
    #[arg(long, conflicts_with = "goal")]
    pub recipe: Option<String>,
    /// The worksheet, where there are several
    #[arg(long, value_name = "NAME")]
    pub worksheet: Option<String>,
    /// The row that names the columns, if it is not found
    #[arg(long, value_name = "ROW")]
    pub header_row: Option<u32>,
    /// The field for a column that does not go by its own name
    #[arg(long, value_name = "COLUMN=FIELD", value_parser = pair)]
    pub map: Vec<(String, String)>,
    /// Leave a column out
    #[arg(long, value_name = "COLUMN")]
    pub skip: Vec<String>,
    /// Enter a column as it is written, even if it looks like dates or numbers
    #[arg(long, value_name = "COLUMN")]
    pub text: Vec<String>,
    /// Let a cell that is just {{NAME}}, or a recipe's secret, stand for that environment variable, which is kept secret
    #[arg(long, value_name = "NAME")]
    pub secret: Vec<String>,
    /// How to read 04/06/2027, where a column does not show it
    #[arg(long, value_enum)]
    pub dates: Option<DateOrder>,
    /// How to read 1,234, where a column does not show it
    #[arg(long, value_enum)]
    pub decimal: Option<DecimalMark>,
    /// Write each row with its status and reason to this CSV file
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Send these rows again too. Rows that failed before they were sent always are
    #[arg(long, value_enum)]
    pub retry: Vec<Retry>,
    /// Show the first rows as they would be written, and how many are new, changed or the same. No page is opened
    #[arg(long, conflicts_with = "out")]
    pub dry_run: bool,
    /// Forget what was sent to this form, and send every row
    #[arg(long)]
    pub again: bool,
    /// Keep the journal in this file [default: the sidebar's; with a throwaway profile, one in ~/.foxpaw]
    #[arg(long, value_name = "PATH")]
    pub journal: Option<PathBuf>,
    #[command(flatten)]
    pub start: StartArgs,
    #[command(flatten)]
    pub model: ModelArgs,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("it needs an equals sign")
}

pub fn web_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("it needs a whole address that starts with http:// or https://")
}

#[test]
fn the_grammar_is_sound() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}

#[test]
fn the_flags_are_as_promised() {
    let mut lines = Vec::new();
    for command in <Cli as clap::CommandFactory>::command().get_subcommands() {
        lines.push(command.get_name().to_owned());
        lines.extend(command.get_arguments().map(|arg| {
            let name = arg.get_long().map_or_else(|| format!("<{}>", arg.get_id()), |long| format!("--{long}"));
            let values: Vec<_> = arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
            let need = if arg.is_required_set() { " required" } else { "" };
            format!("  {name} {:?} {values:?} default {:?}{need}", arg.get_action(), arg.get_default_values())
        }));
    }
    insta::assert_snapshot!(lines.join("\n"));
}
