//! A square grid whose cells cost 1 to 9 to enter, with moves in four directions.

use search_core::{Ranked, Reversible, SearchProblem};

pub struct Terrain {
    side: u32,
    /// A border of zeros stands for the walls.
    costs: Vec<u8>,
}

impl Terrain {
    pub fn random(inside: u32) -> Self {
        let (side, mut rng) = (inside + 2, fastrand::Rng::with_seed(1));
        let is_inside =
            |cell| [cell % side, cell / side].iter().all(|at| (1..=inside).contains(at));
        let cost = |cell| if is_inside(cell) { rng.u8(1..=9) } else { 0 };
        Self { side, costs: (0..side * side).map(cost).collect() }
    }

    /// From one corner to the other.
    pub fn crossing(&self) -> Trek<'_> {
        Trek { terrain: self, start: self.side + 1, goal: (self.side + 1) * (self.side - 2) }
    }

    pub fn random_trek(&self, rng: &mut fastrand::Rng) -> Trek<'_> {
        let mut cell = || rng.u32(1..self.side - 1) * self.side + rng.u32(1..self.side - 1);
        Trek { terrain: self, start: cell(), goal: cell() }
    }

    #[inline]
    pub fn steps(&self, cell: u32) -> impl Iterator<Item = (u32, u32)> {
        let beside = [cell - 1, cell + 1, cell - self.side, cell + self.side].into_iter();
        beside.map(|next| (next, self.costs[next as usize].into())).filter(|&(_, cost)| cost > 0)
    }
}

pub struct Trek<'a> {
    pub terrain: &'a Terrain,
    pub start: u32,
    pub goal: u32,
}

impl Trek<'_> {
    #[inline]
    pub fn manhattan(&self, cell: u32) -> u32 {
        let side = self.terrain.side;
        (cell % side).abs_diff(self.goal % side) + (cell / side).abs_diff(self.goal / side)
    }
}

impl SearchProblem for Trek<'_> {
    type State = u32;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> u32 {
        self.start
    }
    fn is_goal(&self, &cell: &u32) -> bool {
        cell == self.goal
    }
    #[inline]
    fn successors(&self, &cell: &u32, mut emit: impl FnMut((), u32, u32)) {
        self.terrain.steps(cell).for_each(|(next, cost)| emit((), next, cost));
    }
}

impl Reversible for Trek<'_> {
    fn goals(&self) -> impl IntoIterator<Item = u32> {
        [self.goal]
    }
    #[inline]
    fn predecessors(&self, &cell: &u32, mut emit: impl FnMut(u32, u32)) {
        let cost = self.terrain.costs[cell as usize].into();
        self.terrain.steps(cell).for_each(|(before, _)| emit(before, cost));
    }
}

impl Ranked for Trek<'_> {
    fn rank_count(&self) -> usize {
        self.terrain.costs.len()
    }
    fn rank(&self, &cell: &u32) -> usize {
        cell as usize
    }
}
