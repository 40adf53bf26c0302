//! Measures out 4 litres with jugs of 3 and 5: a whole plugin.
//!
//! `cargo run --release --example jugs`

use std::error::Error;
use std::io::{self, Write};

use search_core::{Search, SearchProblem};

struct Jugs {
    sizes: [u32; 2],
    wanted: u32,
}

impl SearchProblem for Jugs {
    type State = [u32; 2]; // the litres in each jug
    type Action = &'static str;
    type Cost = u32;

    fn start(&self) -> [u32; 2] {
        [0, 0]
    }

    fn is_goal(&self, litres: &[u32; 2]) -> bool {
        litres.contains(&self.wanted)
    }

    fn successors(&self, &[a, b]: &[u32; 2], mut emit: impl FnMut(&'static str, [u32; 2], u32)) {
        let [size_a, size_b] = self.sizes;
        let (into_a, into_b) = (b.min(size_a - a), a.min(size_b - b));
        emit("fill A", [size_a, b], 1);
        emit("fill B", [a, size_b], 1);
        emit("empty A", [0, b], 1);
        emit("empty B", [a, 0], 1);
        emit("pour A into B", [a - into_b, b + into_b], 1);
        emit("pour B into A", [a + into_a, b - into_a], 1);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = Search::new(&Jugs { sizes: [3, 5], wanted: 4 }).bfs().into_result()?;
    let steps = path.map_or("impossible".into(), |path| path.actions().join(", "));
    Ok(writeln!(io::stdout(), "{steps}")?)
}

#[test]
fn measures_what_can_be_measured() {
    let jugs = Jugs { sizes: [3, 5], wanted: 4 };
    assert!(search_core::Checker::new(&jugs).run().unwrap().is_complete);
    assert_eq!(Search::new(&jugs).bfs().path().unwrap().cost(), 6);
    // Even jugs hold only even amounts.
    let report = Search::new(&Jugs { sizes: [4, 6], wanted: 3 }).bfs();
    assert_eq!(report.outcome, search_core::Outcome::Unsolvable);
}
