//! Floors for an A* that marks a state when it queues it, and so loses a shorter way found later.
//!
//! That mistake shows on very few random floors. It needs every shortest plan to pass through a
//! state that A* first reaches a step too late, from a neighbour with a lower estimate.
//!
//! The floors of `astar_traps.txt` were found by hill climbing on how many such programs fail, and
//! picked by greedy set cover. Those programs varied in their estimate (the largest, mean or total
//! distance, along the corridors or through the walls), its weight, their tie-breaks and their order
//! of moves. The tests of `stress` hold the floors against a family of the same kind.

use fastrand::Rng;
use halloween::{Cell, Floor, FloorReader};

use super::trial::{Case, with_letters};

/// Each trap, turned, mirrored and lettered at random, since ties often fall by those.
pub fn astar_traps(rng: &mut Rng) -> Vec<Case> {
    let traps = FloorReader::new(include_str!("astar_traps.txt").as_bytes());
    let cases = traps.map(|trap| random_image(&trap.ok()?, rng));
    cases.collect::<Option<_>>().expect("the traps keep the guarantees")
}

fn random_image(floor: &Floor, rng: &mut Rng) -> Option<Case> {
    let [flips_x, flips_y, is_turned] = [(); 3].map(|()| rng.bool());
    let (width, height) = (floor.width(), floor.height());
    let flipped = |Cell { x, y }: Cell| {
        Cell::new(if flips_x { width - 1 - x } else { x }, if flips_y { height - 1 - y } else { y })
    };
    let turned = |cell: Cell| if is_turned { Cell::new(cell.y, cell.x) } else { cell };
    let size = turned(Cell::new(width, height));
    let walls = Floor::new(size.x, size.y, |cell| floor.is_corridor(flipped(turned(cell)))).ok()?;
    let mut ghosts = floor.ghosts().to_vec();
    rng.shuffle(&mut ghosts);
    // A program may search from the goals to the starts.
    let is_reversed = rng.u8(..3) == 0;
    let ends =
        ghosts.iter().map(|it| if is_reversed { [it.goal, it.start] } else { [it.start, it.goal] });
    Case::of(with_letters(walls, &Vec::from_iter(ends.flatten().map(|it| turned(flipped(it)))))?)
}
