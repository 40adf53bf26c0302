//! Solves fifteen-puzzles optimally, by IDA* with pattern databases that search-core builds.
//!
//! `cargo run --release --example tiles -- FILE`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use search_core::Search;
use search_examples::patterns::PatternDatabases;
use search_examples::tiles::{Board, Tiles};
use search_examples::{shell, text};

/// Prints the id and the fewest moves of each fifteen-puzzle, or -1 if it has no solution.
#[derive(Parser)]
struct Args {
    /// A puzzle a line: an id, then 16 tiles by rows, 0 being the blank. The goal is 0 1 2 ... 15
    file: PathBuf,
}

fn main() -> ExitCode {
    shell::main(|out| {
        let file = Args::parse().file;
        let puzzles = text::read(&file)?;
        solve_all(&puzzles, &PatternDatabases::build()?, out).context(file.display().to_string())
    })
}

fn solve_all(puzzles: &str, databases: &PatternDatabases, out: &mut dyn Write) -> Result<()> {
    let fifteen = Tiles::new(4, 4)?;
    for (number, line) in text::lines(puzzles) {
        let (id, board) = parse(&fifteen, line).with_context(|| format!("line {number}"))?;
        // A search would have to try ten million million boards to prove this.
        if !fifteen.is_solvable(board) {
            writeln!(out, "{id} -1")?;
            continue;
        }
        let report = Search::new(fifteen.starting_at(board)).ida_star(|&it| databases.estimate(it));
        writeln!(out, "{id} {}", report.path().context("the search ran out of memory")?.cost())?;
    }
    Ok(())
}

fn parse(fifteen: &Tiles, line: &str) -> Result<(String, Board)> {
    let mut fields = line.split_whitespace();
    let id = fields.next().unwrap_or_default().replace(char::is_control, "\u{fffd}");
    let tiles = fields.take(16).map(|field| text::number(field, "a tile"));
    let board = tiles.collect::<Result<Vec<u8>>>().and_then(|tiles| fifteen.board(&tiles));
    Ok((id, board.context("expected an id and the tiles 0 to 15")?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::LazyLock;

    static DATABASES: LazyLock<PatternDatabases> =
        LazyLock::new(|| PatternDatabases::build().unwrap());

    fn solve(puzzles: &str) -> Result<String> {
        shell::output(|out| solve_all(puzzles, &DATABASES, out))
    }

    #[test]
    fn agrees_with_breadth_first_search() {
        let (fifteen, mut rng) = (Tiles::new(4, 4).unwrap(), fastrand::Rng::with_seed(1));
        for moves in 0..30 {
            let board = fifteen.scrambled(&mut rng, moves);
            let report = Search::new(fifteen.starting_at(board)).bidirectional_bfs();
            let tiles: Vec<_> =
                (0..16).map(|cell| (board >> (4 * cell) & 15).to_string()).collect();
            let answer = solve(&format!("p {} and a remark", tiles.join(" "))).unwrap();
            assert_eq!(answer, format!("p {}\n", report.path().unwrap().cost()));
        }
    }

    #[test]
    fn the_heuristic_is_admissible() {
        let fifteen = Tiles::new(4, 4).unwrap();
        let far = fifteen.starting_at(fifteen.scrambled(&mut fastrand::Rng::with_seed(1), 500));
        let checker = search_core::Checker::new(far).reversible();
        checker.admissible(|&board| DATABASES.estimate(board)).run().unwrap();
    }

    #[test]
    fn bad_lines_are_named_and_unsolvable_ones_answered() {
        assert_eq!(solve("loyd 0 1 2 3 4 5 6 7 8 9 10 11 12 13 15 14").unwrap(), "loyd -1\n");
        let error = |puzzles| format!("{:#}", solve(puzzles).unwrap_err());
        assert!(error("\n7 0 1 2").starts_with("line 2: "));
        assert!(error("7 0 1 x").ends_with("\"x\" is not a tile"));
        assert!(error("7 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 14").ends_with("tile 15 is missing"));
    }

    #[test]
    #[ignore = "needs SEARCH_DATA"]
    fn matches_korfs_hundred() {
        let puzzles = text::read(&shell::published("tiles/korf100.txt")).unwrap();
        let rows = puzzles.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        let expected: String = rows.map(|row| format!("{} {}\n", row[0], row[17])).collect();
        assert_eq!((solve(&puzzles).unwrap(), expected.lines().count()), (expected.clone(), 100));
    }
}
