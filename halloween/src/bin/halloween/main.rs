//! The `halloween` program: a thin shell over the library.

mod args;
mod claims;
mod commands;
mod ending;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc;
mod input;
mod memory;
mod meter;
mod output;
mod session;
mod signals;
mod usage;

use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;

use args::{Cli, Command};
use ending::{Ending, Failure, say};

fn main() -> ExitCode {
    // Kept outside the commands, so that a fault still counts if the pipe closes after it.
    let mut ending = Ending::Done;
    let result = match usage::parse(std::env::args_os().collect()) {
        Command::Solve(args) => commands::solve::run(&args, &mut ending),
        Command::Show(args) => commands::show::run(&args, &mut ending),
        Command::Verify(args) => commands::verify::run(&args, &mut ending),
        Command::Explain(args) => commands::explain::run(&args, &mut ending),
        Command::Stress(args) => commands::stress::run(&args, &mut ending),
        Command::Export(args) => commands::export::run(&args),
        Command::Check(args) => commands::check::run(&args, &mut ending),
        Command::Generate(args) => commands::generate::run(&args),
        Command::Compare(args) => commands::compare::run(&args, &mut ending),
        Command::Completions { shell } => print_completions(shell),
    };
    let code = match result {
        Ok(()) | Err(Failure::ClosedPipe) => ending.into(),
        Err(Failure::Message(message)) => {
            say(message);
            ExitCode::from(2)
        }
    };
    signals::die_if_caught();
    code
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // clap_complete panics if its writer fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "halloween", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(())
}
