//! `foxpaw`: an MCP server, a command line, and the native messaging host that joins both to Firefox.
//!
//! The binary carries requests and files. What an agent may do in the browser is decided in the extension, which
//! trusts nothing that comes over the socket.

mod browser;
mod cli;
mod doctor;
mod extract;
mod firefox;
mod folders;
mod host;
mod install;
mod job;
mod journal;
mod keeper;
mod leftovers;
mod link;
mod mcp;
mod model;
mod plan;
mod recipe;
mod report;
mod run;
mod sandbox;
mod sheet;
mod sideload;
mod socket;
mod throwaway;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::cli::{Cli, Command};
use crate::report::Exit;

/// The foxlend extension, built.
const EXTENSION: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/foxlend.xpi"));
const EXTENSION_ID: &str = "foxlend@foxlend.example";
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn main() -> ExitCode {
    let ending =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Into::into).and_then(|runtime| {
            let ending = runtime.block_on(perform());
            // A read of stdin cannot be cancelled, and would hold the exit up.
            runtime.shutdown_background();
            ending
        });
    let exit = ending.unwrap_or_else(|error: anyhow::Error| {
        report::tell(&format!("error: {error:#}"));
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

async fn perform() -> Result<Exit> {
    if std::env::args_os().nth(1).is_some_and(|first| first == keeper::FLAG) {
        return keeper::keep(std::env::args_os().skip(2)).await.map(|()| Exit::Verified);
    }
    // Firefox starts a host with its manifest's path and the extension's id.
    if std::env::args_os().nth(2).is_some_and(|caller| caller == EXTENSION_ID) {
        return host::serve().await.map(|()| Exit::Verified);
    }
    match Cli::parse().command {
        Command::Install => install::install().map(|()| Exit::Verified),
        Command::Uninstall => install::uninstall().map(|()| Exit::Verified),
        Command::Doctor => doctor::examine().await,
        Command::Mcp(args) => mcp::serve(args).await.map(|()| Exit::Verified),
        Command::Run(args) => run::run(*args).await,
        Command::Extract(args) => extract::extract(*args).await,
        Command::Sheet(args) => sheet::enter(*args).await,
        Command::WriteJob(args) => job::write(*args).await,
        Command::Schema => plan::schema().map(|schema| println!("{schema}")).map(|()| Exit::Verified),
        Command::Loans(args) => run::loans(args).await,
        Command::Revoke { loan, all: _, listing } => run::revoke(loan, listing).await,
    }
}
