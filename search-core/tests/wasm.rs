//! Searches run on bare WebAssembly, which has no clock. `.ci/portable` runs this in node.
//!
//! It has no test harness, since the harness reads the clock.

use std::time::Duration;

use search_core::algorithms::Dijkstra;
use search_core::{Budget, Search, StopReason, from_fn};

const HAS_CLOCK: bool = cfg!(any(not(target_family = "wasm"), feature = "web-time"));

fn main() {
    // Enough states that the tables grow many times.
    let steps = |&(x, y): &(u32, u32)| [((x + 1, y), 1_u32), ((x, y + 1), 1)];
    let plane = from_fn((0, 0), steps, |&point| point == (500, 500));
    assert_eq!(Search::new(&plane).bfs().path().unwrap().cost(), 1000);

    let mut running = Search::new(&plane).begin(Dijkstra::new());
    let last = (0..1000).map(|_| running.advance(1000)).find(|it| it.stop_reason().is_none());
    assert_eq!(last.unwrap().path().unwrap().cost(), 1000);

    let endless = from_fn(0_u64, |&n| [(n + 1, 1_u64)], |_| false);
    let limit = Duration::from_millis(1);
    let expected = Some(if HAS_CLOCK { StopReason::TimeLimit } else { StopReason::NoClock });
    assert_eq!(Search::new(&endless).time_limit(limit).bfs().stop_reason(), expected);
    let budget = Budget::new().time_limit(limit);
    assert_eq!(Search::new(&endless).within(&budget).dfs().stop_reason(), expected);
}
