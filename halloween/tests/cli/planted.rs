//! A contest entry with a mistake planted in it by its argument. The tests of `stress` compile this
//! file on its own, so it shares nothing with the crate.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::io::stdin;

type Places = Vec<usize>;

pub fn main() {
    let mistake = &*std::env::args().nth(1).unwrap();
    let mut lines = stdin().lines().map(Result::unwrap);
    let mut seen = HashSet::new();
    while let Some(header) = lines.next().filter(|header| header != "0 0 0") {
        let numbers: Vec<usize> = header.split(' ').map(|word| word.parse().unwrap()).collect();
        let (width, height, ghosts) = (numbers[0], numbers[1], numbers[2]);
        let grid: String = lines.by_ref().take(height).collect();
        if mistake == "small table" && width == 16 {
            eprintln!("row too long");
            std::process::exit(3);
        }
        if mistake != "stale" {
            seen.clear();
        }
        let [start, goal] = ["abc", "ABC"].map(|letters| -> Places {
            letters[..ghosts].chars().map(|letter| grid.find(letter).unwrap()).collect()
        });
        if let Some(details) = mistake.strip_prefix("A* ") {
            println!("{}", hasty_astar(grid.as_bytes(), width, start, &goal, details));
            continue;
        }
        let (mut layer, mut steps) = (vec![start], i32::from(mistake == "one more"));
        while !layer.is_empty() && !layer.contains(&goal) {
            let next = layer
                .iter()
                .flat_map(|from| joint_steps(grid.as_bytes(), width, from, &goal, mistake));
            (layer, steps) = (next.filter(|to| seen.insert(to.clone())).collect(), steps + 1);
        }
        match mistake {
            _ if layer.is_empty() => println!("-1"),
            "label" => println!("Answer: {steps} steps"),
            "no line end" => print!("{steps}"),
            "squared" => println!("{}", steps * steps),
            "one more, once" if width * height == 16 => println!("{}", steps + 1),
            _ => println!("{steps}"),
        }
        if mistake == "first only" || mistake == "stops at oblong" && width != height {
            break;
        }
    }
    if mistake == "closing line" {
        println!("0");
    }
}

/// Marks a state when it queues it. `details` gives the estimate, the weight of the steps taken in
/// tenths, and the tie-break.
fn hasty_astar(grid: &[u8], width: usize, start: Places, goal: &[usize], details: &str) -> i64 {
    let [estimate, weight, ties] = details.split(' ').collect::<Vec<_>>()[..] else { panic!() };
    let weight: i64 = weight.parse().unwrap();
    let distances_to = |&goal: &usize| {
        let (mut distances, mut stack) = (vec![-1; grid.len()], vec![(goal, 0)]);
        // The corridors form a tree, so the first way to a cell is the only one.
        while let Some((at, steps)) = stack.pop() {
            if grid[at] != b'#' && distances[at] < 0 {
                let across =
                    (at % width).abs_diff(goal % width) + (at / width).abs_diff(goal / width);
                distances[at] = if estimate == "manhattan" { across as i64 } else { steps };
                stack.extend([at - 1, at + 1, at - width, at + width].map(|to| (to, steps + 1)));
            }
        }
        distances
    };
    let distances: Vec<_> = goal.iter().map(distances_to).collect();
    let (mut open, mut seen) = (BinaryHeap::new(), HashSet::new());
    let (mut reached, mut steps) = (vec![start], 0);
    loop {
        for places in reached {
            let each = places.iter().zip(&distances).map(|(&at, distances)| distances[at]);
            let left = match estimate {
                "mean" => each.sum::<i64>() / goal.len() as i64,
                _ => each.max().unwrap(),
            };
            let tie = match ties {
                "deepest" => -steps,
                "shallowest" => steps,
                "newest" => -(seen.len() as i64),
                _ => seen.len() as i64,
            };
            if seen.insert(places.clone()) {
                open.push(Reverse((weight * steps + 10 * left, tie, steps, places)));
            }
        }
        let Reverse((_, _, taken, places)) = open.pop().unwrap();
        if places == goal {
            return taken;
        }
        (reached, steps) = (joint_steps(grid, width, &places, goal, ""), taken + 1);
    }
}

fn joint_steps(
    grid: &[u8],
    width: usize,
    from: &[usize],
    goal: &[usize],
    mistake: &str,
) -> Vec<Places> {
    let mut steps = vec![Vec::new()];
    for (ghost, &at) in from.iter().enumerate() {
        let moves = match mistake {
            "no wait" => vec![at - 1, at + 1, at - width, at + width],
            "freeze" if at == goal[ghost] => vec![at],
            _ => vec![at, at - 1, at + 1, at - width, at + width],
        };
        let is_free = |to: &[usize], cell: usize| {
            (0..ghost).all(|other| {
                let share = to[other] == cell;
                let (enters, is_entered) = (cell == from[other], to[other] == at);
                match mistake {
                    "swap" => !share,
                    "share" => !(enters && is_entered) || cell == at,
                    "no follow" => !share && !enters && !is_entered,
                    "neighbours only" if other + 1 < ghost => true,
                    _ => !(share || enters && is_entered),
                }
            })
        };
        let mut longer = Vec::new();
        for to in &steps {
            let free = moves.iter().filter(|&&cell| grid[cell] != b'#' && is_free(to, cell));
            longer.extend(free.map(|&cell| [to, &[cell][..]].concat()));
        }
        steps = longer;
    }
    steps
}
