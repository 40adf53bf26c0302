//! Packs the most valuable load that one can carry: a problem of rewards, for `maximize`.
//!
//! `cargo run --release --example knapsack`

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use search_core::{Path, Search, SearchProblem};
use search_examples::shell;

#[derive(Clone, Copy)]
struct Item {
    name: &'static str,
    grams: u32,
    worth: u32,
}

const ITEMS: [(&str, u32, u32); 10] = [
    ("tent", 2400, 90),
    ("sleeping bag", 1100, 80),
    ("stove", 450, 35),
    ("water", 2000, 100),
    ("food", 1500, 85),
    ("raincoat", 400, 45),
    ("map", 60, 30),
    ("camera", 800, 25),
    ("book", 350, 10),
    ("rope", 900, 20),
];
const CAPACITY: u32 = 6000;

struct Knapsack {
    /// The most worth for each gram comes first.
    items: Vec<Item>,
    capacity: u32,
}

/// How many items have been taken or left, and the grams that can still be carried.
type Load = (usize, u32);

impl Knapsack {
    fn new(mut items: Vec<Item>, capacity: u32) -> Self {
        items.sort_by(|a, b| (b.worth * a.grams).cmp(&(a.worth * b.grams)));
        Self { items, capacity }
    }

    /// What the other items would add if they could be cut to fit (Dantzig, 1957). Whole ones add no more.
    fn most_to_gain(&self, &(decided, mut room): &Load) -> u32 {
        let share = |item: &Item| {
            let grams = item.grams.min(room);
            room -= grams;
            item.worth * grams / item.grams
        };
        self.items[decided..].iter().map(share).sum()
    }

    fn best(&self) -> Result<Path<Load, Option<&'static str>, u32>> {
        let report = Search::new(self).maximize(|load| self.most_to_gain(load));
        report.into_result()?.context("every item can be left, so there is a path")
    }
}

impl SearchProblem for Knapsack {
    type State = Load;
    type Action = Option<&'static str>; // the item that is taken
    type Cost = u32; // here a reward: its worth

    fn start(&self) -> Load {
        (0, self.capacity)
    }

    fn is_goal(&self, &(decided, _): &Load) -> bool {
        decided == self.items.len()
    }

    fn successors(&self, &(decided, room): &Load, mut emit: impl FnMut(Self::Action, Load, u32)) {
        let Some(item) = self.items.get(decided) else { return };
        if item.grams <= room {
            emit(Some(item.name), (decided + 1, room - item.grams), item.worth);
        }
        emit(None, (decided + 1, room), 0);
    }
}

fn pack(out: &mut dyn Write) -> Result<()> {
    let items = ITEMS.map(|(name, grams, worth)| Item { name, grams, worth });
    let best = Knapsack::new(items.into(), CAPACITY).best()?;
    let names: Vec<&str> = best.actions().iter().flatten().copied().collect();
    Ok(writeln!(out, "worth {}: {}", best.cost(), names.join(", "))?)
}

fn main() -> ExitCode {
    shell::main(pack)
}

#[test]
fn it_agrees_with_dynamic_programming() {
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let item = |_| Item { name: "", grams: rng.u32(1..60), worth: rng.u32(..100) };
        let knapsack = Knapsack::new((0..seed % 30).map(item).collect(), rng.u32(..400));
        let mut most = vec![0; knapsack.capacity as usize + 1];
        for item in &knapsack.items {
            for room in (item.grams as usize..most.len()).rev() {
                most[room] = most[room].max(most[room - item.grams as usize] + item.worth);
            }
        }
        assert_eq!(knapsack.best().unwrap().cost(), most[most.len() - 1], "seed {seed}");
        assert!(search_core::Checker::new(&knapsack).max_states(200).run().is_ok());
    }
}

#[test]
fn it_prints_the_best_load() {
    let expected = "worth 385: map, raincoat, stove, sleeping bag, food, water, book\n";
    assert_eq!(shell::output(pack).unwrap(), expected);
}
