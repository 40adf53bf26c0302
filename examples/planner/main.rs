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
    /// A task in Fast Downward's SAS+ format, version 3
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
    let search = if task.has_axioms() { cheapest_plan::<true> } else { cheapest_plan::<false> };
    let Some(Plan { actions, cost }) = search(task, memory_limit)? else {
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
fn cheapest_plan<const AXIOMS: bool>(
    task: &Task,
    memory_limit: usize,
) -> Result<Option<Plan<'_>>, StopReason> {
    let layout = Layout::new(&task.domain_sizes);
    let search = match layout.words() {
        1 => blind_astar::<[u64; 1], u32, AXIOMS>,
        2 => blind_astar::<[u64; 2], u32, AXIOMS>,
        3..=4 => blind_astar::<[u64; 4], u32, AXIOMS>,
        5..=8 => blind_astar::<[u64; 8], u32, AXIOMS>,
        _ => blind_astar::<Box<[u64]>, u32, AXIOMS>,
    };
    match search(task, &layout, memory_limit) {
        // Wide costs take a quarter more memory, and hardly any task needs them.
        Err(StopReason::CostOverflow) => {
            blind_astar::<Box<[u64]>, u64, AXIOMS>(task, &layout, memory_limit)
        }
        result => result,
    }
}

fn blind_astar<'a, S: Words, C: Cost + From<u32> + Into<u64>, const AXIOMS: bool>(
    task: &'a Task,
    layout: &Layout,
    memory_limit: usize,
) -> Result<Option<Plan<'a>>, StopReason> {
    let problem = Planning::<S, C, AXIOMS>::new(task, layout);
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
    use std::collections::BTreeSet;

    /// A lamp to be plugged in and switched on. `/` stands for a line end.
    const LAMP: &str = "begin_version/3/end_version/begin_metric/1/end_metric/2/\
        begin_variable/plug/-1/2/out/in/end_variable/begin_variable/lamp/-1/2/off/on/end_variable/\
        1/begin_mutex_group/2/0 0/1 1/end_mutex_group/begin_state/0/0/end_state/\
        begin_goal/1/1 1/end_goal/2/begin_operator/plug in/0/1/0 0 0 1/5/end_operator/\
        begin_operator/press /0/1/1 0 1 1 -1 1/0/end_operator/0/";

    /// The lamp, with a derived variable for the dark and one above it that denies the dark.
    fn lit_room() -> String {
        let derived = "end_variable/begin_variable/dark/0/2/yes/no/end_variable/\
            begin_variable/lit/7/2/yes/no/end_variable/1/";
        let rules = "2/begin_rule/1/2 1/3 1 0/end_rule/begin_rule/1/1 0/2 1 0/end_rule/";
        LAMP.replace("metric/2", "metric/4")
            .replace("end_variable/1/", derived)
            .replace("0/end_state", "0/1/1/end_state")
            .replace("1 1/end_goal", "3 0/end_goal")
            .replace("end_operator/0/", &format!("end_operator/{rules}"))
    }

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

    fn with_derived_values(task: &Task, mut state: Vec<u32>) -> Vec<u32> {
        let mut layers = BTreeSet::new();
        for (variable, layer) in task.axiom_layers.iter().enumerate().filter(|it| it.1.is_some()) {
            state[variable] = task.start[variable];
            layers.insert(layer);
        }
        for layer in layers {
            while let Some(Effect { outcome, .. }) = task.axioms.iter().find(|axiom| {
                task.axiom_layers[axiom.outcome.variable] == *layer
                    && holds(&axiom.conditions, &state)
                    && !holds(&[axiom.outcome], &state)
            }) {
                state[outcome.variable] = outcome.value;
            }
        }
        state
    }

    fn apply(task: &Task, operator: &Operator, state: &[u32]) -> Option<(Vec<u32>, u64)> {
        holds(&operator.preconditions, state).then(|| {
            let mut next = state.to_vec();
            for effect in operator.effects.iter().filter(|it| holds(&it.conditions, state)) {
                next[effect.outcome.variable] = effect.outcome.value;
            }
            (with_derived_values(task, next), operator.cost.into())
        })
    }

    #[track_caller]
    fn assert_plan_costs(task: &Task, printed: &str, least: u64) {
        let mut state = with_derived_values(task, task.start.clone());
        let (mut total, mut lines) = (0, printed.lines());
        assert_eq!(lines.next_back().unwrap(), format!("; cost = {least}"));
        for line in lines {
            let mut named = task.operators.iter().filter(|it| line == format!("({})", it.name));
            let (next, cost) = named.find_map(|it| apply(task, it, &state)).expect(line);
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
        let (goal, axiom_layers) = (facts(rng, &[0, 2, 3, 3, 4]), vec![None; count]);
        Task { domain_sizes, axiom_layers, start, goal, operators, axioms: Vec::new() }
    }

    /// Adds derived variables whose rules may form cycles, and makes the rest depend on them.
    fn add_axioms(task: &mut Task, rng: &mut Rng) {
        let effects = task.operators.iter().flat_map(|operator| &operator.effects);
        let mut facts: Vec<_> = effects.map(|effect| effect.outcome).take(12).collect();
        let derived = task.start.len()..task.start.len() + rng.choice([1, 4, 10, 70]).unwrap();
        let layers = rng.choice([[0, 0, 0], [0, 1, 2], [3, 3, 900]]).unwrap();
        for variable in derived.clone() {
            task.domain_sizes.push(2);
            task.axiom_layers.push(rng.choice(layers));
            task.start.push(rng.u32(..2));
            facts.extend([0, 1].map(|value| Fact { variable, value }));
        }
        for _ in 0..2 * derived.len() {
            let variable = rng.usize(derived.clone());
            let may_read = |fact: &Fact| match task.axiom_layers[fact.variable] {
                layer if layer == task.axiom_layers[variable] => !holds(&[*fact], &task.start),
                layer => layer < task.axiom_layers[variable],
            };
            let count = rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 3]).unwrap();
            let conditions = rng.choose_multiple(facts.iter().copied().filter(may_read), count);
            let outcome = Fact { variable, value: 1 - task.start[variable] };
            task.axioms.push(Effect { conditions, outcome });
        }
        let mut sometimes_add = |conditions: &mut Vec<Fact>| {
            let fact = Fact { variable: rng.usize(derived.clone()), value: rng.u32(..2) };
            conditions.extend(rng.bool().then_some(fact));
        };
        sometimes_add(&mut task.goal);
        for operator in &mut task.operators {
            sometimes_add(&mut operator.preconditions);
            operator.effects.iter_mut().for_each(|effect| sometimes_add(&mut effect.conditions));
        }
    }

    fn file_of(task: &Task) -> String {
        fn list<T>(items: &[T], gap: &str, item: impl Fn(&T) -> String) -> String {
            items.iter().fold(items.len().to_string(), |text, it| text + gap + &item(it))
        }
        let facts =
            |facts: &[Fact], gap| list(facts, gap, |it| format!("{} {}", it.variable, it.value));
        let variables = Vec::from_iter(task.axiom_layers.iter().zip(&task.domain_sizes));
        let variables = list(&variables, "/", |&(layer, &size)| {
            let (layer, values) = (layer.map_or(-1, i64::from), "atom/".repeat(size as usize));
            format!("begin_variable/v/{layer}/{size}/{values}end_variable")
        });
        let axioms = list(&task.axioms, "/", |Effect { conditions, outcome }| {
            let (conditions, Fact { variable, value }) = (facts(conditions, "/"), outcome);
            format!("begin_rule/{conditions}/{variable} {} {value}/end_rule", 1 - value)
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
             begin_state/{}/end_state/begin_goal/{}/end_goal/{operators}/{axioms}",
            start.join("/"),
            facts(&task.goal, "/")
        )
    }

    #[test]
    fn agrees_with_dijkstra_over_a_plain_interpreter() {
        let (mut solved_by_words, mut unsolvable) = ([0; 10], 0);
        for seed in 0..4000 {
            let rng = &mut Rng::with_seed(seed);
            let mut task = random_task(rng);
            if seed % 2 == 1 {
                add_axioms(&mut task, rng);
            }
            let moves = |state: &Vec<u32>| -> Vec<_> {
                task.operators.iter().filter_map(|operator| apply(&task, operator, state)).collect()
            };
            let (ending, printed) = run(&file_of(&task), usize::MAX).unwrap();
            let start = with_derived_values(&task, task.start.clone());
            if let Some((states, least)) = dijkstra(&start, moves, |it| holds(&task.goal, it)) {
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
    fn axioms_give_the_derived_values() {
        let room = lit_room();
        assert_eq!(plan(&room), plan(LAMP));
        // The translator makes an empty goal into a rule with no conditions.
        assert_eq!(plan(&room.replace("rule/1/2 1/", "rule/0/")), "; cost = 0\n");
        assert_eq!(plan(&room.replace("goal/1/3 0", "goal/0")), "; cost = 0\n");
        assert_eq!(plan(&room.replace("rule/1/1 0/", "rule/0/")), "; no plan exists\n");
        let gives_default = "operator/3/begin_rule/1/3 1/2 0 1/end_rule/begin_rule";
        assert_eq!(plan(&room.replace("operator/2/begin_rule", gives_default)), plan(LAMP));
    }

    #[test]
    fn axioms_with_no_one_meaning_are_refused() {
        for (good, bad, message) in [
            ("lit/7", "lit/0", "line 71: the axioms are not stratified"),
            ("dark/0", "dark/8", "line 71: the axioms are not stratified"),
            ("lit/7", "lit/-1", "line 71: an axiom sets variable 3, which has no axiom layer"),
            ("lit/7/2", "lit/7/3/dim", "line 32: a derived variable has two values"),
            ("3 1 0", "3 0", "line 71: expected `variable before after`"),
            ("3 1 0", "3 2 0", "line 71: variable 3 has no value 2"),
        ] {
            let error = run(&lit_room().replace(good, bad), usize::MAX).unwrap_err();
            assert!(format!("{error:#}").starts_with(message), "{error:#}");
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
            ("plug/-1", "plug/-2", "line 10: \"-2\" is not an axiom layer"),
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
            ("operator/0/", "operator/1/begin_rule", "line 52: the file ends early"),
            ("operator/0/", "operator/0/0", "line 52: expected the end of the file"),
        ] {
            let error = format!("{:#}", run(&LAMP.replace(good, bad), usize::MAX).unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn a_file_that_is_cut_anywhere_is_refused() {
        let file = lit_room();
        for length in 1..file.len() - 1 {
            let cut = file[..length].trim_end_matches('/');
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
            let (domain_sizes, start) = (vec![2; count], vec![0; count]);
            let (axiom_layers, axioms) = (vec![None; count], Vec::new());
            let task = Task { domain_sizes, axiom_layers, start, goal, operators, axioms };
            // The states alone take this much.
            let error = run(&file_of(&task), (count / 8) << 16).unwrap_err();
            assert!(error.to_string().starts_with("the memory limit was reached"), "{error}");
        }
    }

    #[test]
    fn the_plugin_keeps_the_contract() {
        for seed in 0..100 {
            let rng = &mut Rng::with_seed(seed);
            let mut task = random_task(rng);
            add_axioms(&mut task, rng);
            let problem =
                Planning::<Box<[u64]>, u64, true>::new(&task, &Layout::new(&task.domain_sizes));
            search_core::Checker::new(&problem).consistent(|it| problem.blind(it)).run().unwrap();
        }
    }

    #[test]
    #[ignore = "needs SEARCH_DATA"]
    fn matches_the_published_costs() {
        let read = |name| text::read(&shell::published(&format!("planning/{name}"))).unwrap();
        let tables = ["costs.tsv", "axioms.tsv"].map(read);
        let rows = tables.iter().flat_map(|table| table.lines().skip(1));
        let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).collect();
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
