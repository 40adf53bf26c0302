//! The steps from every placement to the goals, by one search that runs to its end.

use fearless_simd::Simd;
use search_core::{Budget, StopReason};

use super::board::{Board, Rows};
use super::frontiers::Frontiers;
use super::layout::Layout;
use crate::graph::cell_graph::Trip;
use crate::graph::pattern_database::PatternDatabase;

#[inline(always)]
pub(super) fn build<S: Simd, B: Board<S>>(
    simd: S,
    budget: &Budget<'_>,
    layout: &Layout<B::Rows>,
    trips: &[Trip],
) -> Result<PatternDatabase, StopReason> {
    let mut table = PatternDatabase::new(layout.dummy_node() as usize, trips.len());
    let mut goals = [layout.dummy_node(); 3];
    goals.iter_mut().rev().zip(trips.iter().rev()).for_each(|(goal, trip)| *goal = trip.goal);
    let mut frontiers = Frontiers::new(&layout.places, trips.len())?;
    frontiers.start_from(&[goals]);
    let allowed = [layout.corridors; 3];
    while frontiers.fronts[0].len > 0 {
        if trips.len() == 3 {
            budget.check()?;
        }
        let front = &frontiers.fronts[0];
        for (board, &[a, b]) in front.boards[..front.len].iter().zip(&front.pairs) {
            let a = if trips.len() == 3 { a.into() } else { 0 };
            let mut rows = B::load(simd, board).filled_rows();
            while rows != 0 {
                let y = rows.trailing_zeros() as usize;
                rows &= rows - 1;
                let mut row = board.row(y);
                while row != 0 {
                    let c = layout.node_at(row.trailing_zeros() as usize, y);
                    row &= row - 1;
                    // A leading zero leaves a pair's index as it is.
                    table.set(&[a, b.into(), c], frontiers.depths[0]);
                }
            }
        }
        frontiers.advance::<S, B>(simd, 0, &allowed);
    }
    Ok(table)
}
