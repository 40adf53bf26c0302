//! A word ladder, with `String` states and a borrowed dictionary. The plugin is in `src/words.rs`.
//!
//! `cargo run --release --example words -- cold warm`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use search_core::{Outcome, Search};
use search_examples::words::{Dictionary, Ladder};
use search_examples::{shell, text};

const BUILT_IN: &str = "
    bake bald ball band bank bare bark barn beak beam bean bear beat bell belt bend bent best bind
    bird boat bold bolt bond bone book boot bore born cake call calm came cane card care cart case
    cast coal coat cold colt cone cook cool cord core cork corn cost dare dark date deal dear fail
    fall fare farm fast fear feat fell felt find fine fire firm fold food fool foot fork form four
    gale game gate goal goat gold good hail hair hall hand hard hare harm hate head heal hear heat
    held hold hole home jazz lake land lane last late lead lean line load lone lord lose lost love
    made mail make male mare mark meal mean meat mild mile mind mine more most pale park part past
    pole pool poor port post read real rest ride road rode sail sale salt same sand seal seat sold
    tail take tale tall team teal tell test tide tile time told tool wall ward warm wind wine wood
    word wore work worm worn";

/// Prints a shortest way from one word to another that changes one letter at a time.
#[derive(Parser)]
struct Args {
    #[arg(default_value = "cold")]
    from: String,
    #[arg(default_value = "warm")]
    to: String,
    /// A file of words, in place of the few built in. Case is ignored
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
}

fn main() -> ExitCode {
    shell::main(|out| {
        let args = Args::parse();
        let words = args.dictionary.map_or(Ok(BUILT_IN.into()), |file| text::read(&file))?;
        climb(&words.to_lowercase(), &args.from.to_lowercase(), &args.to.to_lowercase(), out)
    })
}

fn climb(words: &str, from: &str, to: &str, out: &mut dyn Write) -> Result<()> {
    for end in [from, to] {
        ensure!(
            words.split_whitespace().any(|word| word == end),
            "{end:?} is not in the dictionary"
        );
    }
    let letters = from.chars().count();
    let dictionary =
        Dictionary::new(words.split_whitespace().filter(|word| word.chars().count() == letters));
    let ladder = Ladder { dictionary: &dictionary, from, to };
    match Search::new(&ladder).astar(|word| ladder.wrong_letters(word)).outcome {
        Outcome::Solved(path) => {
            writeln!(out, "{}", path.states().join(" ").replace(char::is_control, "\u{fffd}"))?;
        }
        Outcome::Unsolvable => writeln!(out, "there is no ladder")?,
        Outcome::Stopped(stop) => bail!(stop.reason()),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn climbs_or_says_why_not() {
        let ladder = |words, from, to| shell::output(|out| climb(words, from, to, out));
        assert_eq!(ladder(BUILT_IN, "cold", "warm").unwrap().split(' ').count(), 5);
        assert_eq!(ladder("bar bär für fär", "bar", "für").unwrap(), "bar bär fär für\n");
        assert_eq!(ladder(BUILT_IN, "cold", "jazz").unwrap(), "there is no ladder\n");
        assert_eq!(ladder("a ab", "a", "ab").unwrap(), "there is no ladder\n");
        assert!(ladder(BUILT_IN, "cold", "qqqq").is_err());
    }

    #[test]
    fn the_plugin_keeps_the_contract() {
        let dictionary = &Dictionary::new(BUILT_IN.split_whitespace());
        let ladder = Ladder { dictionary, from: "head", to: "tail" };
        let checker = search_core::Checker::new(&ladder).reversible();
        assert!(checker.consistent(|word| ladder.wrong_letters(word)).run().unwrap().is_complete);
    }
}
