//! The shortest tour of 30 cities, beside a branch and bound that was written for it. Both have the same moves,
//! the same bound, and a table of the states that they have seen.

use anyhow::Result;
use fastrand::Rng;
use fxhash::FxHashMap;
use search_core::{Search, SearchProblem};

use crate::Job;
use crate::side::{Side, ours};

const CITIES: usize = 30;
const MAPS: usize = 4;

struct Tour {
    distances: [[u32; CITIES]; CITIES],
}

/// A bit for each city that is yet to be entered, and the present city. City 0 is left first, and entered last.
type Leg = (u32, u8);

fn members(mut cities: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (cities != 0).then(|| cities.trailing_zeros() as usize);
        cities &= cities.wrapping_sub(1);
        first
    })
}

impl Tour {
    fn random(rng: &mut Rng) -> Self {
        let places = [(); CITIES].map(|()| (rng.f64() * 1000.0, rng.f64() * 1000.0));
        Self {
            distances: places.map(|a| places.map(|b| (a.0 - b.0).hypot(a.1 - b.1).round() as u32)),
        }
    }

    fn moves(&self, (left, at): Leg) -> impl Iterator<Item = (Leg, u32)> {
        let next = members(if left == 1 { left } else { left & !1 });
        next.map(move |city| {
            ((left ^ 1 << city, city as u8), self.distances[usize::from(at)][city])
        })
    }

    /// The rest of a tour goes to one of the other cities, spans them all, and returns from one. So this adds up
    /// the shortest way there, their least spanning tree by Prim's algorithm, and the shortest way back.
    fn bound(&self, &(left, at): &Leg) -> u32 {
        let (mut left, from) = (left & !1, &self.distances[usize::from(at)]);
        let Some(first) = members(left).min_by_key(|&city| from[city]) else { return from[0] };
        let back = members(left).map(|city| self.distances[0][city]).min().unwrap_or(0);
        let (mut nearest, mut total) = (self.distances[first], from[first] + back);
        while let Some(next) = members(left).min_by_key(|&city| nearest[city]) {
            (total, left) = (total + nearest[next], left ^ 1 << next);
            nearest
                .iter_mut()
                .zip(self.distances[next])
                .for_each(|(old, new)| *old = new.min(*old));
        }
        total
    }

    fn by_hand(&self, leg: Leg, g: u32, best: &mut u32, seen: &mut FxHashMap<Leg, u32>) {
        if self.is_goal(&leg) {
            *best = g;
            return;
        }
        let (mut children, mut count) = ([(0, 0, leg); CITIES], 0);
        for (next, cost) in self.moves(leg) {
            if seen.get(&next).is_none_or(|&known| g + cost < known) {
                children[count] = (g + cost + self.bound(&next), g + cost, next);
                count += usize::from(children[count].0 < *best);
            }
        }
        children[..count].sort_unstable();
        for &(f, g, next) in &children[..count] {
            if f < *best {
                seen.insert(next, g);
                self.by_hand(next, g, best, seen);
            }
        }
    }
}

impl SearchProblem for Tour {
    type State = Leg;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> Leg {
        ((1 << CITIES) - 1, 0)
    }

    fn is_goal(&self, &(left, _): &Leg) -> bool {
        left == 0
    }

    fn successors(&self, &leg: &Leg, mut emit: impl FnMut((), Leg, u32)) {
        self.moves(leg).for_each(|(next, cost)| emit((), next, cost));
    }
}

pub fn shortest(side: Side) -> Result<Job> {
    let mut rng = Rng::with_seed(4);
    let tours = [(); MAPS].map(|()| Tour::random(&mut rng));
    let solve = move |tour: &Tour| {
        if side == Side::Hashed {
            return ours(
                &Search::new(tour).transpositions(1 << 30).branch_and_bound(|leg| tour.bound(leg)),
            );
        }
        let mut best = u32::MAX;
        tour.by_hand(tour.start(), 0, &mut best, &mut FxHashMap::default());
        best.into()
    };
    Ok(Box::new(move || tours.iter().map(solve).collect()))
}
