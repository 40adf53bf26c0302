//! Solves fifteen-puzzles optimally, by IDA* with pattern databases that search-core builds.
//!
//! `cargo run --release --example tiles -- FILE [--tables FILE] [--threads N] [--blank-last]`

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use search_core::Search;
use search_examples::patterns::PatternDatabases;
use search_examples::tiles::{Board, Puzzle, PuzzleReader, Tiles};
use search_examples::{shell, text};

/// Prints the id and the fewest moves of each fifteen-puzzle, or -1 if it has no solution.
#[derive(Parser)]
struct Args {
    /// Puzzles, each on one line or on four: an id if you like, then 16 tiles by rows, 0 being the blank
    file: PathBuf,
    /// Load the pattern databases from this file. If there is none, build them and save them there (110 MiB)
    #[arg(long, value_name = "FILE")]
    tables: Option<PathBuf>,
    /// Search on this many threads; 0 means one for each core
    #[arg(long, default_value_t = 1, value_name = "N")]
    threads: usize,
    /// The goal is 1 2 ... 15 0, in place of 0 1 2 ... 15
    #[arg(long)]
    blank_last: bool,
}

fn main() -> ExitCode {
    shell::main(|out| {
        let args = Args::parse();
        let puzzles = text::read(&args.file)?;
        let databases = match &args.tables {
            Some(path) => load_or_build(path).context(path.display().to_string())?,
            None => PatternDatabases::build(io::sink())?,
        };
        let name = args.file.display();
        let note = |line, text: &str| shell::say(&format!("{name}: line {line}: {text}"));
        solve_all(&puzzles, &databases, &args, out, note).context(name.to_string())
    })
}

fn load_or_build(path: &Path) -> Result<PatternDatabases> {
    let loaded = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return build_and_save(path),
        opened => PatternDatabases::load(opened?)?,
    };
    // A file with no key loads slowly. It has just been proved to hold these tables, so nothing is lost.
    if loaded.was_built {
        shell::say(&match build_and_save(&path.canonicalize()?) {
            Ok(_) => format!("{}: saved again, in a form that loads quickly", path.display()),
            Err(error) => {
                format!("{}: loads slowly, and cannot be saved again: {error}", path.display())
            }
        });
    }
    Ok(loaded)
}

fn build_and_save(path: &Path) -> Result<PatternDatabases> {
    // The file gets its name last, so that no run ever meets half of it.
    let draft = path.with_extension(format!("{}.part", process::id()));
    let built = PatternDatabases::build(File::create_new(&draft)?);
    let named = built.and_then(|databases| Ok(fs::rename(&draft, path).map(|()| databases)?));
    named.inspect_err(|_| _ = fs::remove_file(&draft))
}

fn solve_all(
    puzzles: &str,
    databases: &PatternDatabases,
    args: &Args,
    out: &mut dyn Write,
    mut note: impl FnMut(usize, &str),
) -> Result<()> {
    let (fifteen, mut reader, mut is_empty) = (Tiles::new(4, 4)?, PuzzleReader::new(puzzles), true);
    while let Some(Puzzle { line, id, board }) =
        reader.read(|line| note(line, "skipped text that is not a board"))?
    {
        is_empty = false;
        let id = id.map_or_else(String::new, |id| shell::printable(id) + " ");
        let board = if args.blank_last { with_blank_first(board) } else { board };
        // A search would have to try ten million million boards to prove this.
        if !fifteen.is_solvable(board) {
            writeln!(out, "{id}-1")?;
            note(line, other_goal(args.blank_last));
            continue;
        }
        let search = Search::new(fifteen.starting_at(board));
        let report = search.parallel_ida_star(args.threads, |&it| databases.estimate(it));
        writeln!(out, "{id}{}", report.path().context("the search ran out of memory")?.cost())?;
    }
    ensure!(!is_empty, "there is no board: expected 16 tiles, on one line or on four");
    Ok(())
}

/// The two goals differ in parity, so a board that cannot reach one of them can reach the other.
fn other_goal(is_blank_last: bool) -> &'static str {
    if is_blank_last {
        "no moves lead to the goal 1 2 ... 15 0. Some lead to 0 1 2 ... 15; for that goal, leave out --blank-last"
    } else {
        "no moves lead to the goal 0 1 2 ... 15. Some lead to 1 2 ... 15 0; for that goal, add --blank-last"
    }
}

/// Turns a board half round and numbers its tiles from the other end. That takes the one goal to the
/// other, and changes no distance.
fn with_blank_first(board: Board) -> Board {
    (0..16).fold(0, |turned, cell| turned << 4 | (16 - (board >> (4 * cell) & 15)) & 15)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::LazyLock;

    static DATABASES: LazyLock<PatternDatabases> =
        LazyLock::new(|| PatternDatabases::build(io::sink()).unwrap());

    /// The answers, and then the notes.
    fn solve_with(options: &str, puzzles: &str) -> Result<String> {
        let args =
            Args::try_parse_from(["tiles", "-"].into_iter().chain(options.split_whitespace()))?;
        let mut notes = String::new();
        let note = |line, text: &str| notes += &format!("line {line}: {text}\n");
        Ok(shell::output(|out| solve_all(puzzles, &DATABASES, &args, out, note))? + &notes)
    }

    fn solve(puzzles: &str) -> Result<String> {
        solve_with("", puzzles)
    }

    fn line(board: Board) -> String {
        (0..16).map(|cell| format!("{} ", board >> (4 * cell) & 15)).collect()
    }

    #[test]
    fn agrees_with_breadth_first_search() {
        let (fifteen, mut rng) = (Tiles::new(4, 4).unwrap(), fastrand::Rng::with_seed(1));
        for moves in 0..30 {
            let board = fifteen.scrambled(&mut rng, moves);
            let report = Search::new(fifteen.starting_at(board)).bidirectional_bfs();
            let (tiles, fewest) = (line(board), report.path().unwrap().cost());
            let lines =
                format!("p {tiles} and a remark\n{tiles}\n3 {tiles} 99\n{tiles} # a remark");
            let expected = format!("p {fewest}\n{fewest}\n3 {fewest}\n{fewest}\n");
            assert_eq!(solve_with("--threads 2", &lines).unwrap(), expected);
        }
    }

    #[test]
    fn the_blank_may_belong_last() {
        let (fifteen, mut rng) = (Tiles::new(4, 4).unwrap(), fastrand::Rng::with_seed(1));
        let goal = fifteen.board(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0]).unwrap();
        for moves in 0..14 {
            let board = fifteen.starting_at(goal).scrambled(&mut rng, moves);
            let slides = |&board: &Board| fifteen.slides(board).map(|(_, next)| (next, 1));
            let report = Search::new(search_core::from_fn(board, slides, |&it| it == goal)).bfs();
            let answer = solve_with("--blank-last", &line(board)).unwrap();
            assert_eq!(answer, format!("{}\n", report.path().unwrap().cost()));
        }
    }

    #[test]
    fn a_board_for_the_other_goal_is_told_so() {
        let solved = "\n1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 0";
        let printed = solve(solved).unwrap();
        assert!(printed.starts_with("-1\nline 2: ") && printed.ends_with("add --blank-last\n"));
        assert_eq!(solve_with("--blank-last", solved).unwrap(), "0\n");
        let loyd = "loyd 1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0";
        let printed = solve_with("--blank-last", loyd).unwrap();
        assert!(printed.starts_with("loyd -1\n") && printed.ends_with("leave out --blank-last\n"));

        let (fifteen, mut rng) = (Tiles::new(4, 4).unwrap(), fastrand::Rng::with_seed(1));
        let mut tiles = Vec::from_iter(0..16);
        for _ in 0..1000 {
            rng.shuffle(&mut tiles);
            let board = fifteen.board(&tiles).unwrap();
            assert_ne!(fifteen.is_solvable(board), fifteen.is_solvable(with_blank_first(board)));
        }
    }

    #[test]
    fn tables_are_built_once_and_a_bad_file_is_left_alone() {
        let path = std::env::temp_dir().join(format!("tiles-{}.tables", process::id()));
        let (built, loaded) = (
            load_or_build(&path).unwrap(),
            PatternDatabases::load(File::open(&path).unwrap()).unwrap(),
        );
        let (fifteen, mut rng) = (Tiles::new(4, 4).unwrap(), fastrand::Rng::with_seed(1));
        for board in (0..300).map(|moves| fifteen.scrambled(&mut rng, moves)) {
            assert_eq!(loaded.estimate(board), built.estimate(board));
        }
        File::options().write(true).open(&path).unwrap().set_len(1000).unwrap();
        assert_eq!(load_or_build(&path).unwrap_err().to_string(), "the table is cut short");
        assert_eq!(fs::metadata(&path).unwrap().len(), 1000);
        fs::remove_file(path).unwrap();
    }

    #[test]
    fn the_heuristic_is_admissible() {
        let fifteen = Tiles::new(4, 4).unwrap();
        let far = fifteen.starting_at(fifteen.scrambled(&mut fastrand::Rng::with_seed(1), 500));
        let checker = search_core::Checker::new(far).reversible();
        checker.admissible(|&board| DATABASES.estimate(board)).run().unwrap();
    }

    #[test]
    fn a_file_with_no_board_is_refused() {
        assert!(solve("fifteen").unwrap_err().to_string().starts_with("there is no board"));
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
