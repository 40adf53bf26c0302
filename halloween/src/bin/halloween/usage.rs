//! Parses the command line, forgiving a flag before the command and naming a mistyped command.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser};

use crate::args::{Cli, Command};
use crate::ending::printable;

/// The most slips of the fingers that a word may have and still be taken for a command.
const MOST_SLIPS: usize = 2;

/// Prints help or an error and exits, if that is what the words call for.
pub fn parse(mut words: Vec<OsString>) -> Command {
    let parsed = Cli::try_parse_from(&words);
    // A command after a flag is taken for the file.
    let is_clear = match &parsed {
        Ok(Cli { command: None, solve }) => solve.source.file.as_deref().is_none_or(Path::exists),
        Ok(_) => true,
        Err(error) => {
            !error.use_stderr()
                || matches!(error.kind(), ErrorKind::InvalidValue | ErrorKind::ValueValidation)
                || is_about_unknown_flag(error)
        }
    };
    let found = if is_clear { None } else { find_command(&words) };
    match (found, parsed) {
        (Some((at, name)), _) if words[at] != *name => {
            let word = printable(&words[at]);
            let message =
                format!("'{word}' is neither a file nor a command; did you mean '{name}'?");
            Cli::command().error(ErrorKind::InvalidSubcommand, message).exit()
        }
        (Some((at @ 2.., _)), _) => {
            words[1..=at].rotate_right(1);
            parse(words)
        }
        // clap takes a second file for a command. With `solve` named, it calls it unexpected.
        (None, Err(error)) if error.kind() == ErrorKind::ArgumentConflict => {
            words.insert(1, "solve".into());
            parse(words)
        }
        (_, Ok(cli)) => cli.command.unwrap_or(Command::Solve(cli.solve)),
        (_, Err(error)) => {
            // clap quotes a bad argument as it is, so have it refuse an escaped copy instead.
            let escaped = words.iter().map(|word| printable(word));
            Cli::try_parse_from(escaped).err().unwrap_or(error).exit()
        }
    }
}

/// Whether no command has the flag that was refused. Its value is then no mistyped command.
fn is_about_unknown_flag(error: &clap::Error) -> bool {
    let refused = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let cli = Cli::command();
    let mut flags = cli.get_subcommands().flat_map(clap::Command::get_arguments);
    error.kind() == ErrorKind::UnknownArgument
        && refused
            .strip_prefix("--")
            .is_some_and(|name| flags.all(|it| it.get_long() != Some(name)))
}

/// The place of the first word that is a command or, failing that, is much like one; and its name.
fn find_command(words: &[OsString]) -> Option<(usize, String)> {
    let mut cli = Cli::command();
    cli.build();
    let names = || cli.get_subcommands().map(clap::Command::get_name);
    let slips = |word: &OsStr, name: &str| {
        strsim::damerau_levenshtein(&word.to_string_lossy().to_lowercase(), name)
    };
    let words = || words.iter().enumerate().skip(1).take_while(|(_, word)| *word != "--");
    let exact = words().find_map(|(at, word)| Some((at, names().find(|name| word == name)?)));
    let alike = || {
        words().filter(|(_, word)| !Path::new(word).exists()).find_map(|(at, word)| {
            let name = names().min_by_key(|name| slips(word, name))?;
            (slips(word, name) <= MOST_SLIPS).then_some((at, name))
        })
    };
    exact.or_else(alike).map(|(at, name)| (at, name.into()))
}
