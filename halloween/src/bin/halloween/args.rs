//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::Resettable;
use clap::{Arg, Args, Parser, Subcommand, ValueEnum};
use halloween::Solver;

use crate::ending::Failure;

/// Moves ghosts to their goals in the fewest steps: "The Morning after Halloween" (UVa 1601).
///
/// With no command, it does what `solve` does.
#[derive(Parser)]
#[command(
    name = "halloween",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "\
Example:
  halloween < floors.txt

Exit status: 0 done, 1 a fault was found, 2 bad input or usage, 3 a limit stopped a search,
130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub solve: Solve,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the fewest steps for each floor, or a shortest plan
    #[command(after_help = "Examples:
  halloween solve floors.txt --format plan
  halloween solve --map room.map --scen room.scen --agents 100 --time-limit 2s
  halloween solve --map room.map --scen room.scen --first --format json
  halloween solve --map room.map --scen room.scen --objective sum-of-costs --time-limit 3s")]
    Solve(Solve),
    /// Play a floor's plan in the terminal, or write it as a web page or an animated SVG
    #[command(after_help = "Keys: space pauses, left and right step, home and end jump, q quits.
On a floor larger than the window, w a s d scroll, and tab follows the next ghost.

Examples:
  halloween show floors.txt --floor 2
  halloween show floors.txt --svg plan.svg
  halloween show --map room.map --scen room.scen --first --html plan.html
  halloween show --map room.map --scen room.scen --agents 50 --plans paths.txt")]
    Show(Show),
    /// Test another program's plans or answers
    #[command(
        mut_arg("file", before_last),
        override_usage = "halloween verify [OPTIONS] [FILE] <PLANS>",
        after_help = "Examples:
  ./my-solver < floors.txt | halloween verify floors.txt -
  halloween verify --map room.map --scen room.scen --agents 50 paths.txt"
    )]
    Verify(Verify),
    /// Say why each floor's answer is what it is
    #[command(after_help = "Example:\n  halloween explain floors.txt --floor 2")]
    Explain(Explain),
    /// Look for a small floor on which your own program is wrong
    #[command(after_help = "The failing file goes to standard output.

Examples:
  halloween stress -- ./my-solver > small.txt
  halloween stress --time-limit 60s -- python3 solver.py")]
    Stress(Stress),
    /// Write a floor as a Moving AI map and scenario, for other solvers and viewers
    #[command(
        mut_arg("file", before_last),
        override_usage = "halloween export [OPTIONS] [FILE] <PREFIX>",
        after_help = "Example:\n  halloween export floors.txt --floor 2 second"
    )]
    Export(Export),
    /// List the contest's guarantees that each floor breaks
    #[command(after_help = "Example:\n  halloween check floors.txt")]
    Check(Check),
    /// Write random solvable floors
    #[command(
        after_help = "Example:\n  halloween generate --seed 7 --count 10 --hard > floors.txt"
    )]
    Generate(Generate),
    /// Run every algorithm on each floor, and print what each took
    #[command(after_help = "Example:\n  halloween compare floors.txt --time-limit 5s")]
    Compare(Compare),
    /// Print a script that completes this program's commands in a shell
    #[command(after_help = "Example:\n  source <(halloween completions bash)")]
    Completions {
        /// The shell that will run the script
        shell: clap_complete::Shell,
    },
}

#[derive(Args, Clone)]
pub struct Source {
    /// A floor file; standard input if absent or -
    #[arg(index = 1, conflicts_with_all = ["map", "scen", "agents"])]
    pub file: Option<PathBuf>,
    /// A Moving AI map, in place of FILE
    #[arg(long)]
    pub map: Option<PathBuf>,
    /// A Moving AI scenario for the map. Beside a plan it may be left out
    #[arg(long, requires = "map")]
    pub scen: Option<PathBuf>,
    /// How many of the scenario's rows to take [default: all]
    #[arg(long, value_name = "K", requires = "scen")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pub agents: Option<u16>,
}

/// For `[FILE] LAST`. clap's `allow_missing_positional` fails if a flag stands between the two, so
/// a lone path is parsed as FILE, and [`Source::and_last`] moves it.
fn before_last(file: Arg) -> Arg {
    file.conflicts_with(Resettable::Reset)
}

impl Source {
    pub fn and_last(&self, last: Option<&Path>, name: &str) -> Result<(Self, PathBuf), Failure> {
        let mut source = self.clone();
        match last.map(Path::to_owned).or_else(|| source.file.take()) {
            None => Err(Failure::Message(format!("{name} is missing; --help shows the usage"))),
            Some(_) if source.file.is_some() && source.map.is_some() => {
                Err(Failure::Message("give either FILE, or --map and --scen".into()))
            }
            Some(last) => Ok((source, last)),
        }
    }
}

#[derive(Args, Clone, Copy)]
pub struct Limits {
    /// The longest to search on one floor, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// The most memory to use, such as 512MiB [default: 2GiB, or half the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<usize>,
}

/// Which plan to look for.
#[derive(Args, Clone, Copy)]
pub struct Aim {
    /// What to minimise
    #[arg(long, value_enum, default_value = "makespan")]
    pub objective: Objective,
    /// End at the first legal plan, which may not be the best
    #[arg(long, conflicts_with = "gap")]
    pub first: bool,
    /// End once a plan is within this much of the proved lower bound
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    #[arg(allow_negative_numbers = true)]
    pub gap: Option<f64>,
    /// For the random tie-breaks of the methods for crowds
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
}

impl Aim {
    pub fn apply_to(self, solver: Solver<'_>) -> Solver<'_> {
        let solver = solver.objective(self.objective.into()).seed(self.seed);
        solver.first(self.first).gap(self.gap.unwrap_or(0.0))
    }
}

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    pub source: Source,
    /// Solve only this floor of the file, counting from 1
    #[arg(long, value_name = "N")]
    pub floor: Option<NonZeroUsize>,
    #[command(flatten)]
    pub aim: Aim,
    /// How to search; all prove the same number of steps
    #[arg(long, value_enum, default_value = "auto")]
    pub algorithm: Algorithm,
    /// What to print for each floor
    #[arg(long, value_enum, default_value = "judge")]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
    /// How many floors to solve side by side; 0 for one on each core
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: u16,
    /// Say on standard error which method ran, and what it did
    #[arg(long)]
    pub stats: bool,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    pub source: Source,
    /// Which floor of the file to show
    #[arg(long, value_name = "N", default_value = "1")]
    pub floor: NonZeroUsize,
    /// Show another program's plan from this file, in any format that `verify` reads
    #[arg(long, value_name = "PLANS", conflicts_with = "Aim")]
    pub plans: Option<PathBuf>,
    /// Write an animated SVG to this file, or with - to standard output. It replaces only a picture
    #[arg(long, value_name = "OUT")]
    pub svg: Option<PathBuf>,
    /// Write a page that plays the plan in a browser, likewise. It replaces only such a page
    #[arg(long, value_name = "OUT", conflicts_with = "svg")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub aim: Aim,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    pub source: Source,
    /// Numbers, JSON, lines of cells, or PlanViz's or the MAPF tracker's moves; - for standard input
    #[arg(index = 2)]
    pub plans: Option<PathBuf>,
    /// Test only this floor of the file, counting from 1
    #[arg(long, value_name = "N")]
    pub floor: Option<NonZeroUsize>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    pub source: Source,
    /// Explain only this floor of the file, counting from 1
    #[arg(long, value_name = "N")]
    pub floor: Option<NonZeroUsize>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Stress {
    /// How many files to try it on, each with one to ten floors
    #[arg(long, value_name = "N", default_value = "200")]
    pub count: NonZeroUsize,
    /// The same seed and count give the same files
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// The longest that it may take on one file, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "10s")]
    pub time_limit: Duration,
    /// The program and its arguments. It reads floors on standard input, and prints their answers
    #[arg(value_name = "PROGRAM", last = true, required = true)]
    pub program: Vec<OsString>,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub source: Source,
    /// Where to write: PREFIX.map and PREFIX.scen
    #[arg(index = 2)]
    pub prefix: Option<PathBuf>,
    /// Which floor of the file to write
    #[arg(long, value_name = "N", default_value = "1")]
    pub floor: NonZeroUsize,
    /// Replace the two files if they exist
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Generate {
    /// The same seed and settings give the same floors, anywhere and in any release
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// How many floors
    #[arg(long, value_name = "N", default_value = "1")]
    pub count: NonZeroUsize,
    /// Columns, from 4 to 4096
    #[arg(long, value_name = "W", default_value_t = 16)]
    pub width: u32,
    /// Rows, from 4 to 4096
    #[arg(long, value_name = "H", default_value_t = 16)]
    pub height: u32,
    /// Ghosts on each floor, from 1 to 26
    #[arg(long, value_name = "K", default_value_t = 3)]
    pub ghosts: usize,
    /// Make the ghosts go far out of their way
    #[arg(long)]
    pub hard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Objective {
    /// The steps until the last ghost is home
    Makespan,
    /// The steps until each ghost is home, added up
    SumOfCosts,
}

impl From<Objective> for halloween::Objective {
    fn from(objective: Objective) -> Self {
        match objective {
            Objective::Makespan => Self::Makespan,
            Objective::SumOfCosts => Self::SumOfCosts,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Algorithm {
    /// The tuned path
    Auto,
    /// Breadth-first search
    Bfs,
    /// Breadth-first search from both ends
    Bidirectional,
    /// A*, guided by the ghost that is furthest from its goal
    Astar,
}

impl From<Algorithm> for halloween::Algorithm {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Auto => Self::Auto,
            Algorithm::Bfs => Self::Bfs,
            Algorithm::Bidirectional => Self::Bidirectional,
            Algorithm::Astar => Self::AStar,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Format {
    /// The steps or their sum, -1 for no solution, or ? if a limit stopped the search
    Judge,
    /// Each ghost's moves, for a person to read
    Plan,
    /// An object a line, with the paths
    Json,
    /// A line a step, for mapf-visualizer
    MapfVisualizer,
}

impl From<Format> for halloween::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Judge => Self::Judge,
            Format::Plan => Self::Plan,
            Format::Json => Self::Json,
            Format::MapfVisualizer => Self::MapfVisualizer,
        }
    }
}

/// A bare number is seconds.
fn parse_time(text: &str) -> Result<Duration, String> {
    if let Ok(seconds) = text.parse() {
        return Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string());
    }
    let packed: String = text.split_whitespace().collect();
    if packed.is_empty() {
        return Err("expected a time such as 2s".into());
    }
    // humantime can panic when it adds up parts such as `1s` and `500ms`, so it gets one at a time.
    let parts = packed.as_bytes().chunk_by(|a, b| !(a.is_ascii_alphabetic() && b.is_ascii_digit()));
    parts.map(String::from_utf8_lossy).try_fold(Duration::ZERO, |sum, part| {
        let part = humantime::parse_duration(&part).map_err(|error| error.to_string())?;
        sum.checked_add(part).ok_or_else(|| "the time is too long".into())
    })
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse().ok();
    percent
        .filter(|it| (0.0..f64::INFINITY).contains(it))
        .ok_or("expected a number such as 5 or 2.5")
}

fn parse_size(text: &str) -> Result<usize, String> {
    let size: bytesize::ByteSize = text.parse().map_err(|_| "expected a size such as 512MiB")?;
    Ok(size.as_u64().try_into().unwrap_or(usize::MAX))
}
