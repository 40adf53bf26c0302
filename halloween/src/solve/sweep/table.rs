//! The steps from every placement to the goals, by one wave that runs to its end.

use fearless_simd::Simd;
use search_core::StopReason;

use super::board::{Board, Rows};
use super::layout::Layout;
use super::waves::Waves;
use crate::solve::job::Job;
use crate::space::cell_graph::Trip;
use crate::space::group_table::GroupTable;

#[inline(always)]
pub(super) fn build<S: Simd, B: Board<S>>(
    simd: S,
    job: &Job<'_>,
    layout: &Layout<B::Rows>,
    trips: &[Trip],
) -> Result<GroupTable, StopReason> {
    let mut table = GroupTable::new(layout.offstage() as usize, trips.len());
    let mut goals = [layout.offstage(); 3];
    goals.iter_mut().rev().zip(trips.iter().rev()).for_each(|(goal, trip)| *goal = trip.goal);
    let mut waves = Waves::new(&layout.places, trips.len())?;
    waves.start_from(&[goals]);
    let anywhere = layout.rings::<S, B>(simd, goals[0]).within(u32::MAX);
    let allowed = [anywhere, layout.corridors, layout.corridors];
    while waves.fronts[0].len > 0 {
        if trips.len() == 3 {
            job.go_on()?;
        }
        let front = &waves.fronts[0];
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
                    table.set(&[a, b.into(), c], waves.depths[0]);
                }
            }
        }
        waves.advance::<S, B>(simd, 0, &allowed);
    }
    Ok(table)
}
