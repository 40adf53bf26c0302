//! The memory limit holds for states that own memory, with no `heap_bytes` from the user.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::Hash;

use allocation_counter::measure;
use search_core::{Search, StopReason, from_fn};

const LIMIT: usize = 2 << 20;

/// Searches an endless tree, in which `make` gives the state for a number. The count may be at most
/// `most_excess` times what is really held.
fn keeps_the_limit<S: Clone + Eq + Hash>(most_excess: usize, make: impl Fn(u32) -> S) {
    let children = |&(n, _): &(u32, S)| [2 * n, 2 * n + 1].map(|n| ((n, make(n)), 1_u32));
    let tree = from_fn((1, make(1)), children, |_| false);
    let mut held = 0;
    // The states of a finished `reach` are all still held, and so can be counted.
    let seen = measure(|| {
        let reach = Search::new(&tree).memory_limit(LIMIT).reach();
        assert_eq!(reach.stopped(), Some(StopReason::MemoryLimit));
        held = reach.stats().stored as usize;
    });
    // An allocator adds a word to each block, and rounds it up.
    let blocks = 16 * seen.count_max as usize;
    let real = seen.bytes_max as usize + blocks;
    let case = format!("{}: {real} bytes for {held} states", std::any::type_name::<S>());
    assert!(real <= LIMIT * 5 / 4 && real * most_excess >= LIMIT, "{case}");
    let seen = measure(|| _ = Search::new(&tree).memory_limit(LIMIT).bfs());
    assert!(seen.bytes_max as usize <= LIMIT * 5 / 4, "{case}, {seen:?}");
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Square {
    Empty,
    Full,
}

#[test]
fn vectors_and_strings_are_counted_closely() {
    keeps_the_limit(2, |n| vec![n as u8; 200]);
    keeps_the_limit(2, |n| vec![u64::from(n); 3]);
    keeps_the_limit(2, |n| n.to_string().repeat(20));
    keeps_the_limit(2, |n| vec![vec![n as u8; 3]; 9]);
    keeps_the_limit(2, |n| vec![vec![Vec::<u8>::new(); 4]; 2 + n as usize % 3]);
    keeps_the_limit(2, |n| vec![n.to_string(); 1 + n as usize % 5]);
    keeps_the_limit(2, |n| vec![vec![vec![vec![vec![n as u8]]]]; 5]);
    keeps_the_limit(2, |n| vec![[n, n]; 50]);
    keeps_the_limit(2, |n| Box::new([n; 60]));
}

#[test]
fn spare_capacity_is_not_kept() {
    keeps_the_limit(2, |n| {
        let mut text = String::with_capacity(500);
        text.push_str(&n.to_string());
        text
    });
}

#[test]
fn other_collections_are_counted_high() {
    keeps_the_limit(4, |n| vec![(n, n); 30]);
    keeps_the_limit(6, |n| vec![(n as u8, 0_u8); 200]);
    keeps_the_limit(5, |n| vec![(n as usize, 1_usize); 30]);
    keeps_the_limit(4, |n| vec![(n as isize, 1_isize); 30]);
    keeps_the_limit(4, |n| vec![(1_u8, u64::from(n)); 30]);
    keeps_the_limit(4, |n| vec![vec![(n as u8, 0_u8)]; 12]);
    keeps_the_limit(4, |n| {
        (0..20).map(|at| (at % 3 == 0).then_some(u64::from(n))).collect::<Vec<_>>()
    });
    keeps_the_limit(12, |n| vec![if n % 2 == 0 { Square::Empty } else { Square::Full }; 200]);
    keeps_the_limit(4, |n| [vec![Some((n, n.to_string()))], vec![None; 40]].concat());
    keeps_the_limit(4, |n| [vec![Some(vec![(n, n)])], vec![None; 40]].concat());
    keeps_the_limit(4, |n| (n..n + 40).collect::<VecDeque<_>>());
    keeps_the_limit(4, |n| (n..n + 40).collect::<BTreeSet<_>>());
    keeps_the_limit(4, |n| (n..n + 20).map(|it| (it, it.to_string())).collect::<BTreeMap<_, _>>());
}
