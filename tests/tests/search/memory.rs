//! `peak_bytes` and the memory limit, against a counting allocator.

use allocation_counter::measure;
use search_core::{Ranked, Reversible, Search, SearchProblem, Stats, Unranked};
use search_tests::algorithm::every_way;
use search_tests::storage::Storage;

/// A square room to cross. Each state owns `ballast` bytes.
struct Room {
    ballast: usize,
}

const SIDE: usize = 120;

type Place = (usize, Box<[u8]>);

impl Room {
    fn place(&self, cell: usize) -> Place {
        (cell, vec![0; self.ballast].into())
    }
}

impl SearchProblem for Room {
    type State = Place;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Place {
        self.place(0)
    }
    fn is_goal(&self, place: &Place) -> bool {
        place.0 == SIDE * SIDE - 1
    }
    fn successors(&self, &(cell, _): &Place, mut emit: impl FnMut((), Place, u32)) {
        let beside = [cell.wrapping_sub(SIDE), cell.wrapping_sub(1), cell + 1, cell + SIDE];
        for next in beside {
            if next < SIDE * SIDE && (next % SIDE).abs_diff(cell % SIDE) < 2 {
                emit((), self.place(next), 1 + (cell + next) as u32 % 3);
            }
        }
    }
    fn heap_bytes(&self, place: &Place) -> usize {
        place.1.len()
    }
}

impl Reversible for Room {
    fn goals(&self) -> impl IntoIterator<Item = Place> {
        [self.place(SIDE * SIDE - 1)]
    }
    fn predecessors(&self, place: &Place, mut emit: impl FnMut(Place, u32)) {
        self.successors(place, |(), before, cost| emit(before, cost));
    }
}

impl Ranked for Room {
    fn rank_count(&self) -> usize {
        SIDE * SIDE
    }
    fn rank(&self, place: &Place) -> usize {
        place.0
    }
}

impl Unranked for Room {
    fn unrank(&self, cell: usize) -> Place {
        self.place(cell)
    }
}

/// Each round after the first is limited to half the memory of the last.
/// `run` also returns the bytes of the path, which the limit does not count.
fn check(
    name: &str,
    storage: Storage,
    rounds: usize,
    run: impl Fn(Search<'_, &Room>) -> (Stats, usize),
) {
    for room in [Room { ballast: 0 }, Room { ballast: 400 }] {
        let mut limit = usize::MAX;
        for _ in 0..rounds {
            let mut result = Default::default();
            let seen = measure(|| result = run(storage.search(&room).memory_limit(limit)));
            let (counted, seen) = (result.0.peak_bytes, seen.bytes_max as usize);
            let case =
                format!("{name}, {storage:?}, {}: counted {counted}, saw {seen}", room.ballast);
            // While a buffer grows this allocator holds the old one too, which a real one need not.
            let slack = match (room.ballast, storage) {
                (0, _) => counted * 9 / 10,
                // One buffer is nearly all the memory, and near the limit it grows by a 64th.
                (_, Storage::Packed) => counted * 64 / 65,
                // The old buffer is little beside what the states own.
                _ => counted / 8,
            };
            assert!(seen <= counted + slack + result.1 + 5000, "{case}");
            // A batch of successors, at most a layer here, counts twice while it is being stored.
            let batch = 2 * SIDE * room.ballast;
            assert!(counted <= limit && counted <= seen + seen / 8 + batch, "{case}");
            limit = counted / 2;
        }
    }
}

#[test]
fn searches_for_one_path_count_what_the_allocator_sees() {
    for (algorithm, storage) in every_way() {
        check(&format!("{algorithm:?}"), storage, 2, |search| {
            let patience = if algorithm.tries_every_path() { 20_000 } else { u64::MAX };
            let report = algorithm.blind(search.max_expansions(patience));
            let states = report.path().map_or(&[][..], |path| path.states());
            (report.stats, states.iter().map(|it| 3 * size_of::<Place>() + it.1.len()).sum())
        });
    }
}

#[test]
fn searches_of_a_whole_space_count_what_the_allocator_sees() {
    for storage in Storage::ALL {
        check("explore", storage, 2, |search| (search.explore(|_, _| ()).stats, 0));
        check("reach", storage, 2, |search| (search.reach().stats(), 0));
        // These two give no statistics when they stop.
        check("distances", storage, 1, |search| (search.distances().unwrap().stats(), 0));
        check("all paths", storage, 1, |search| {
            (search.all_cheapest_paths(|_| 0).unwrap().stats(), 0)
        });
    }
}
