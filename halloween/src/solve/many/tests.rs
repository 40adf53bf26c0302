//! Each method by itself against a plain search. In the schedule, another could hide its faults.

use std::sync::Arc;

use search_core::{Budget, Search};

use super::bottleneck::Bottlenecks;
use super::instance::Instance;
use super::lacam::RestartingLacam;
use super::lns::Lns;
use super::negotiation::Negotiation;
use super::prover::Prover;
use super::repair::Repair;
use crate::floor::Floor;
use crate::graph::cell_graph::{CellGraph, Hop, Trip};
use crate::graph::rules::are_in_conflict;
use crate::graph::samples::sample;
use crate::problem::Puzzle;
use crate::solve::bounds::{Bounds, Routes};
use crate::solve::feasibility::obstacle;
use crate::solve::job::Job;

/// Calls `test` with small floors that have a plan, and their answers.
fn for_small_floors(mut test: impl FnMut(&Instance<'_>, u32)) {
    let kinds = [(3, 3, 4), (4, 2, 4), (2, 5, 3), (4, 3, 3), (3, 2, 4), (4, 4, 3), (3, 3, 5)];
    for (seed, (width, height, ghosts)) in (0..1000).zip(kinds.into_iter().cycle()) {
        let (graph, trips) = sample(seed, width, height, ghosts);
        let (budget, bounds) = (Budget::new(), Bounds::default());
        if obstacle(&budget, &graph, &trips).unwrap().is_none() {
            let report = Search::new(Puzzle::on(&graph, &trips).unwrap()).bidirectional_bfs();
            let steps = report.path().unwrap().cost();
            let job = Job::unlimited(&budget, &bounds);
            test(&Instance::new(&job, &graph, &trips).unwrap(), steps);
            assert!(bounds.lower_bound() <= steps, "seed {seed}");
            let best = bounds.incumbent.take();
            assert!(best.is_none_or(|routes| is_legal(&graph, &trips, &routes)), "seed {seed}");
        }
    }
}

fn is_legal(graph: &CellGraph, trips: &[Trip], routes: &Routes) -> bool {
    let at = |ghost: usize, step: usize| routes[ghost][step.min(routes[ghost].len() - 1)];
    let hop = |ghost, step| Hop { from: at(ghost, step), to: at(ghost, step + 1) };
    let steps = routes.iter().map(Vec::len).max().unwrap();
    trips.iter().enumerate().all(|(ghost, trip)| {
        (at(ghost, 0), at(ghost, steps)) == (trip.start, trip.goal)
            && (0..steps).all(|step| {
                graph.moves(at(ghost, step)).contains(&at(ghost, step + 1))
                    && (0..ghost).all(|other| !are_in_conflict(hop(ghost, step), hop(other, step)))
            })
    })
}

fn offer_first_plan(instance: &Instance<'_>) {
    instance.job.bounds.offer(RestartingLacam::new(instance).search(&mut { u64::MAX }).unwrap());
}

#[test]
fn lacam_finds_a_plan_whenever_there_is_one() {
    for_small_floors(|instance, steps| {
        offer_first_plan(instance);
        assert!(instance.job.bounds.upper_bound() >= Some(steps));
    });
}

#[test]
fn the_prover_settles_every_floor_in_rounds_of_any_size() {
    for_small_floors(|instance, steps| {
        let (mut prover, repair) = (Prover::new(instance), Repair::new(instance).unwrap());
        assert!((4..40).any(|power| prover.raise_bound(&repair, 1 << power).is_ok()));
        assert_eq!(instance.job.bounds.upper_bound(), Some(steps));
    });
}

#[test]
fn negotiation_mostly_gets_to_the_answer() {
    let (mut tried, mut reached) = (0, 0);
    for_small_floors(|instance, steps| {
        let bounds = instance.job.bounds;
        offer_first_plan(instance);
        if bounds.upper_bound() > Some(steps) {
            Negotiation::fitting(instance).unwrap().unwrap().shorten(30_000).unwrap();
            tried += 1;
            reached += usize::from(bounds.upper_bound() == Some(steps));
        }
    });
    assert!(tried > 50 && 2 * reached > tried, "{reached} of {tried}");
}

#[test]
fn earlier_arrivals_add_no_step() {
    let mut gains = 0;
    for_small_floors(|instance, _| {
        let bounds = instance.job.bounds;
        let cost = || bounds.incumbent.borrow().iter().flatten().map(Vec::len).sum::<usize>();
        offer_first_plan(instance);
        let before = (bounds.upper_bound(), cost());
        Lns::polish(instance, u64::MAX).unwrap();
        assert!(bounds.upper_bound() <= before.0 && cost() <= before.1);
        gains += usize::from(cost() < before.1);
    });
    assert!(gains > 50, "{gains}");
}

fn raises_the_bound(instance: &Instance<'_>) -> bool {
    let before = instance.job.bounds.lower_bound();
    Bottlenecks::new(instance).unwrap().raise_bound(u64::MAX).unwrap();
    instance.job.bounds.lower_bound() > before
}

#[test]
fn a_bottleneck_never_proves_too_much() {
    let mut raised = 0;
    for_small_floors(|instance, _| raised += usize::from(raises_the_bound(instance)));
    assert!(raised > 20, "{raised}");
}

#[test]
fn a_bottleneck_counts_the_queue_and_the_change_of_direction() {
    // The first is at the corridor after 1 step, and the last has 1 step left after it. Between
    // those, three in a row take 4 + 2 steps, and two that meet take 4 + 1 + 4.
    for (floor, bound) in
        [("7 3 3\n#a###A#\nb.....B\n#c###C#", 8), ("7 3 2\n#a###b#\n#.....#\n#B###A#", 11)]
    {
        let floor: Floor = floor.parse().unwrap();
        let (graph, (budget, bounds)) = (Arc::new(CellGraph::of(&floor)), Default::default());
        let (job, trips) = (Job::unlimited(&budget, &bounds), graph.trips(&floor));
        assert!(raises_the_bound(&Instance::new(&job, &graph, &trips).unwrap()));
        assert_eq!(bounds.lower_bound(), bound);
    }
}
