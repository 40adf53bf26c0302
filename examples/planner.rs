//! Solves classical planning tasks optimally, by blind A* over bit-packed states.
//!
//! `cargo run --release --example planner -- TASK.sas`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use search_core::{Cost, Outcome, Search, StopReason};
use search_examples::planning::{self, Layout, Planning, Task, Words};
use search_examples::{shell, text};

/// Prints a cheapest plan, an action a line, and then its cost. Exits with 1 if there is no plan.
#[derive(Parser)]
struct Args {
    /// A task in Fast Downward's SAS+ format, version 3, without axioms
    task: PathBuf,
    /// Stop rather than let the search hold more than this many MiB
    #[arg(long, default_value_t = 4096, value_name = "MIB")]
    memory_limit: usize,
}

struct Plan<'a> {
    actions: Vec<&'a str>,
    cost: u64,
}

fn main() -> ExitCode {
    shell::main(|out| {
        let args = Args::parse();
        let (name, bytes) = (args.task.display(), args.memory_limit.saturating_mul(1 << 20));
        let task = planning::parse(&text::read(&args.task)?).context(name.to_string())?;
        solve(&task, bytes, out).context(name.to_string())
    })
}

fn solve(task: &Task, memory_limit: usize, out: &mut dyn Write) -> Result<ExitCode> {
    let Some(Plan { actions, cost }) = cheapest_plan(task, memory_limit)? else {
        writeln!(out, "; no plan exists")?;
        return Ok(ExitCode::FAILURE);
    };
    for name in actions {
        writeln!(out, "({})", shell::printable(name))?;
    }
    writeln!(out, "; cost = {cost}")?;
    Ok(ExitCode::SUCCESS)
}

/// Searches with the smallest types that hold the task's states and costs.
fn cheapest_plan(task: &Task, memory_limit: usize) -> Result<Option<Plan<'_>>, StopReason> {
    let layout = Layout::new(&task.domain_sizes);
    let search = match layout.words() {
        1 => blind_astar::<[u64; 1], u32>,
        2 => blind_astar::<[u64; 2], u32>,
        3..=4 => blind_astar::<[u64; 4], u32>,
        5..=8 => blind_astar::<[u64; 8], u32>,
        _ => blind_astar::<Box<[u64]>, u32>,
    };
    match search(task, &layout, memory_limit) {
        // Wide costs take a quarter more memory, and hardly any task needs them.
        Err(StopReason::CostOverflow) => {
            blind_astar::<Box<[u64]>, u64>(task, &layout, memory_limit)
        }
        result => result,
    }
}

fn blind_astar<'a, S: Words, C: Cost + From<u32> + Into<u64>>(
    task: &'a Task,
    layout: &Layout,
    memory_limit: usize,
) -> Result<Option<Plan<'a>>, StopReason> {
    let problem = Planning::<S, C>::new(task, layout);
    let search = Search::new(&problem).memory_limit(memory_limit);
    match search.astar(|state| problem.blind(state)).outcome {
        Outcome::Solved(path) => {
            Ok(Some(Plan { cost: path.cost().into(), actions: path.into_parts().1 }))
        }
        Outcome::Unsolvable => Ok(None),
        Outcome::Stopped(stop) => Err(stop.reason()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use pathfinding::prelude::dijkstra;
    use search_examples::planning::{Effect, Fact, Operator};

    /// A lamp to be plugged in and switched on. `/` stands for a line end.
    const LAMP: &str = "begin_version/3/end_version/begin_metric/1/end_metric/2/\
        begin_variable/plug/-1/2/out/in/end_variable/begin_variable/lamp/-1/2/off/on/end_variable/\
        1/begin_mutex_group/2/0 0/1 1/end_mutex_group/begin_state/0/0/end_state/\
        begin_goal/1/1 1/end_goal/2/begin_operator/plug in/0/1/0 0 0 1/5/end_operator/\
        begin_operator/press /0/1/1 0 1 1 -1 1/0/end_operator/0/";

    fn run(file: &str, memory_limit: usize) -> Result<(ExitCode, String)> {
        let mut out = Vec::new();
        let ending = solve(&planning::parse(&file.replace('/', "\n"))?, memory_limit, &mut out)?;
        Ok((ending, String::from_utf8(out)?))
    }

    fn plan(file: &str) -> String {
        run(file, usize::MAX).unwrap().1
    }

    fn holds(facts: &[Fact], state: &[u32]) -> bool {
        facts.iter().all(|fact| state[fact.variable] == fact.value)
    }

    fn apply(operator: &Operator, state: &[u32]) -> Option<(Vec<u32>, u64)> {
        holds(&operator.preconditions, state).then(|| {
            let mut next = state.to_vec();
            for effect in operator.effects.iter().filter(|it| holds(&it.conditions, state)) {
                next[effect.outcome.variable] = effect.outcome.value;
            }
            (next, operator.cost.into())
        })
    }

    #[track_caller]
    fn assert_plan_costs(task: &Task, printed: &str, least: u64) {
        let (mut state, mut total, mut lines) = (task.start.clone(), 0, printed.lines());
        assert_eq!(lines.next_back().unwrap(), format!("; cost = {least}"));
        for line in lines {
            let mut named = task.operators.iter().filter(|it| line == format!("({})", it.name));
            let (next, cost) = named.find_map(|operator| apply(operator, &state)).expect(line);
            (state, total) = (next, total + cost);
        }
        assert!(holds(&task.goal, &state) && total == least);
    }

    /// Only a few variables change, and among a few values, so a wide task has a small space.
    fn random_task(rng: &mut Rng) -> Task {
        let count = rng.choice([1, 4, 25, 50, 100, 300]).unwrap();
        let domain_sizes: Vec<u32> =
            (0..count).map(|_| rng.choice([1, 2, 2, 3, 4, 5, 17, 64]).unwrap()).collect();
        let mut in_play = Vec::new();
        for variable in rng.choose_multiple(0..count, 5) {
            let size = domain_sizes[variable];
            in_play.extend([0, size / 2, size - 1].map(|value| Fact { variable, value }));
        }
        let mut start: Vec<_> = domain_sizes.iter().map(|&size| rng.u32(..size)).collect();
        in_play.iter().step_by(2).for_each(|fact| start[fact.variable] = fact.value);
        let facts = |rng: &mut Rng, counts: &[usize]| -> Vec<Fact> {
            (0..*rng.choice(counts).unwrap()).map(|_| *rng.choice(&in_play).unwrap()).collect()
        };
        let costs = rng.choice([[1, 1, 1], [0, 1, 3], [2, 3, 7], [0, 5000, u32::MAX]]).unwrap();
        let operators = (0..rng.choice([0, 10, 30, 64, 65, 150]).unwrap()).map(|index| Operator {
            name: format!("act {index}"),
            preconditions: facts(rng, &[0, 1, 2, 2, 3, 3]),
            effects: (facts(rng, &[0, 1, 1, 2, 4]).into_iter())
                .map(|outcome| Effect { conditions: facts(rng, &[0, 0, 1, 2]), outcome })
                .collect(),
            cost: rng.choice(costs).unwrap(),
        });
        let operators = operators.collect();
        Task { domain_sizes, start, goal: facts(rng, &[0, 2, 3, 3, 4]), operators }
    }

    fn file_of(task: &Task) -> String {
        fn list<T>(items: &[T], gap: &str, item: impl Fn(&T) -> String) -> String {
            items.iter().fold(items.len().to_string(), |text, it| text + gap + &item(it))
        }
        let facts =
            |facts: &[Fact], gap| list(facts, gap, |it| format!("{} {}", it.variable, it.value));
        let variables = list(&task.domain_sizes, "/", |&size| {
            format!("begin_variable/v/-1/{size}/{}end_variable", "atom/".repeat(size as usize))
        });
        let operators =
            list(&task.operators, "/", |Operator { name, preconditions, effects, cost }| {
                let effects = list(effects, "/", |Effect { conditions, outcome }| {
                    format!("{} {} -1 {}", facts(conditions, " "), outcome.variable, outcome.value)
                });
                format!(
                    "begin_operator/{name}/{}/{effects}/{cost}/end_operator",
                    facts(preconditions, "/")
                )
            });
        let start: Vec<_> = task.start.iter().map(u32::to_string).collect();
        format!(
            "begin_version/3/end_version/begin_metric/1/end_metric/{variables}/0/\
             begin_state/{}/end_state/begin_goal/{}/end_goal/{operators}/0",
            start.join("/"),
            facts(&task.goal, "/")
        )
    }

    #[test]
    fn agrees_with_dijkstra_over_a_plain_interpreter() {
        let (mut solved_by_words, mut unsolvable) = ([0; 10], 0);
        for seed in 0..2000 {
            let task = random_task(&mut Rng::with_seed(seed));
            let moves = |state: &Vec<u32>| -> Vec<_> {
                task.operators.iter().filter_map(|operator| apply(operator, state)).collect()
            };
            let (ending, printed) = run(&file_of(&task), usize::MAX).unwrap();
            if let Some((states, least)) = dijkstra(&task.start, moves, |it| holds(&task.goal, it))
            {
                assert_eq!(ending, ExitCode::SUCCESS, "seed {seed}");
                assert_plan_costs(&task, &printed, least);
                let words = Layout::new(&task.domain_sizes).words();
                solved_by_words[words.min(9)] += usize::from(states.len() > 2);
            } else {
                assert_eq!((ending, &*printed), (1.into(), "; no plan exists\n"), "seed {seed}");
                unsolvable += 1;
            }
        }
        let met = [1, 2, 3, 4, 5, 9].map(|words| solved_by_words[words]);
        assert!(unsolvable > 100 && !met.contains(&0), "{unsolvable} {solved_by_words:?}");
    }

    #[test]
    fn reads_costs_names_and_needed_values() {
        assert_eq!(plan(LAMP), "(plug in)\n(press)\n; cost = 5\n");
        assert!(plan(&LAMP.replace("metric/1", "metric/0")).ends_with("; cost = 2\n"));
        assert!(plan(&LAMP.replace("-1 1/0", "-1 1/4294967295")).ends_with("= 4294967300\n"));
        assert_eq!(plan(&LAMP.replace("0 0 0 1", "0 0 1 1")), "; no plan exists\n");
        assert!(plan(&LAMP.replace("plug in", "\x1b[2J")).starts_with("(\u{fffd}[2J)\n"));
        for line_end in ["\r\n", " \t\n", "\n\n", "\n  "] {
            assert_eq!(plan(LAMP.replace('/', line_end).trim_end()), plan(LAMP));
        }
    }

    #[test]
    fn bad_input_is_named() {
        for (good, bad, message) in [
            (
                "begin_version",
                "(define\x1b",
                r#"line 1: expected begin_version, found "(define\u{1b}""#,
            ),
            ("version/3", "version/2", "line 2: only version 3"),
            ("metric/1", "metric/2", "line 5: the metric must be 0 or 1"),
            ("metric/2", "metric/999999999", "line 22: expected begin_variable"),
            ("metric/2", "metric/99999999999999999999", "line 7: \"99999999999999999999\" is not"),
            ("plug/-1", "plug/0", "line 10: the axiom layer is 0, not -1: axioms"),
            ("2/out/in", "0", "line 11: a variable needs at least one value"),
            ("2/out", "4000000000/out", "line 14: the variable ends after 2 of"),
            ("2/0 0/", "2/0 0 0/", "line 25: expected a pair"),
            ("state/0", "state/2", "line 29: variable 0 has no value 2"),
            ("goal/1/1 1", "goal/1/2 1", "line 34: there is no variable 2"),
            ("goal/1/1 1", "goal/1/1 -1", "line 34: \"-1\" is not a value"),
            ("0 0 0 1", "0 0 1", "line 41: expected an effect"),
            ("0 0 0 1", "0 0 0 0 1", "line 41: expected an effect"),
            ("0 0 0 1", "999999999 0 0 1", "line 41: expected an effect"),
            ("0 0 0 1", "0 0 -2 1", "line 41: \"-2\" is not a value"),
            ("/5/", "/-5/", "line 42: \"-5\" is not a cost"),
            ("/5/", "/4294967296/", "line 42: \"4294967296\" is not a cost"),
            ("1 0 1 1 -1", "1 0 2 1 -1", "line 48: variable 0 has no value 2"),
            ("operator/0/", "operator/1/begin_rule", "line 51: axioms"),
            ("operator/0/", "operator/0/0", "line 52: expected the end of the file"),
        ] {
            let error = format!("{:#}", run(&LAMP.replace(good, bad), usize::MAX).unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn a_file_that_is_cut_anywhere_is_refused() {
        for length in 1..LAMP.len() - 1 {
            let cut = LAMP[..length].trim_end_matches('/');
            let error = run(cut, usize::MAX).unwrap_err();
            assert_eq!(error.to_string(), format!("line {}", cut.split('/').count()));
        }
    }

    #[test]
    fn a_large_space_meets_the_memory_limit() {
        for count in [16, 1000] {
            let facts = (0..16).map(|variable| Fact { variable, value: 1 });
            let switch = |outcome| Operator {
                name: "switch".into(),
                preconditions: Vec::new(),
                effects: vec![Effect { conditions: Vec::new(), outcome }],
                cost: 1,
            };
            let (goal, operators) = (facts.clone().collect(), facts.map(switch).collect());
            let task =
                Task { domain_sizes: vec![2; count], start: vec![0; count], goal, operators };
            // The states alone take this much.
            let error = run(&file_of(&task), (count / 8) << 16).unwrap_err();
            assert!(error.to_string().starts_with("the memory limit was reached"), "{error}");
        }
    }

    #[test]
    fn the_plugin_keeps_the_contract() {
        for seed in 0..100 {
            let task = random_task(&mut Rng::with_seed(seed));
            let problem = Planning::<Box<[u64]>, u64>::new(&task, &Layout::new(&task.domain_sizes));
            search_core::Checker::new(&problem).consistent(|it| problem.blind(it)).run().unwrap();
        }
    }

    #[test]
    #[ignore = "needs SEARCH_DATA"]
    fn matches_the_published_costs() {
        let read = |name| text::read(&shell::published(&format!("planning/{name}"))).unwrap();
        let table = read("costs.tsv");
        let rows: Vec<Vec<_>> =
            table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
        assert!(!rows.is_empty());
        for row in rows {
            let file = read(row[0]);
            assert_plan_costs(
                &planning::parse(&file).unwrap(),
                &plan(&file),
                row[1].parse().unwrap(),
            );
        }
    }
}
