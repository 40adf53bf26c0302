//! Beam search: breadth-first, keeping only the most promising states of each layer.

use super::arrivals::{Arrival, gather};
use super::judge::{Closest, Judge};
use super::run::{Finding, Run};
use crate::contract::cost::{Ordered, lower};
use crate::contract::direction::Forward;
use crate::contract::estimate::Estimate;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::nodes::Nodes;

struct Contender<S, C> {
    arrival: Arrival<S, C>,
    remaining: C,
    total: C,
    tie: u32,
    /// Its place in the order of generation, which settles the last ties.
    serial: usize,
}

struct Beam<P: SearchProblem, H> {
    nodes: Nodes<P::State, P::Cost>,
    judge: Judge<H, P::Cost>,
    contenders: Vec<Contender<P::State, P::Cost>>,
    closest: Closest<P::Cost>,
    /// The least f among cheaper ways to known states. Those are not followed.
    least_ignored: Option<P::Cost>,
}

pub(crate) fn search<P: SearchProblem>(
    run: &mut Run<'_, P>,
    width: usize,
    heuristic: impl FnMut(&P::State) -> Estimate<P::Cost>,
) -> Finding<P::State> {
    let mut beam = Beam {
        nodes: Nodes::default(),
        judge: Judge::new(heuristic, &run.monitor),
        contenders: Vec::new(),
        closest: Closest::new(),
        least_ignored: None,
    };
    let finding = beam.search(run, width);
    if finding.is_err() {
        run.closest = beam.closest.id().and_then(|id| beam.nodes.trail(run.space, id).ok());
    }
    finding
}

impl<P: SearchProblem, H: FnMut(&P::State) -> Estimate<P::Cost>> Beam<P, H> {
    fn search(&mut self, run: &mut Run<'_, P>, width: usize) -> Finding<P::State> {
        let space = run.space;
        self.nodes.ids.prepare(space.rank_count(), space.budget)?;
        for state in run.take_starts() {
            self.enter(run, Arrival::at_root(space, state)?)?;
        }
        let mut arrivals = Vec::new();
        loop {
            let first = self.nodes.links.len() as u32;
            self.select(run, width)?;
            let layer = first..self.nodes.links.len() as u32;
            if layer.is_empty() {
                return self.judge.verdict().map(|()| None);
            }
            if let Some(goal) =
                layer.clone().find(|&id| space.problem.is_goal(self.nodes.state(id)))
            {
                return self.nodes.trail(space, goal).map(Some);
            }
            for id in layer {
                let ids = [id, self.nodes.links[id as usize].parent().unwrap_or(id)];
                gather::<P, Forward, _>(run, &self.nodes, ids, &mut self.judge, &mut arrivals)?;
                arrivals.drain(..).try_for_each(|arrival| self.enter(run, arrival))?;
            }
        }
    }

    fn enter(
        &mut self,
        run: &Run<'_, P>,
        arrival: Arrival<P::State, P::Cost>,
    ) -> Result<(), StopReason> {
        let known = self.nodes.ids.find(arrival.key, &arrival.state).ok();
        let way = self.nodes.sum_along(arrival.link, arrival.step);
        if known.is_none_or(|id| way < self.nodes.sum(id))
            && let Some(it) = self.judge.assess(&arrival.state, way)?
        {
            let (remaining, total, tie) = (it.remaining, it.total.value, it.tie);
            if known.is_none() {
                let serial = self.contenders.len();
                let contender = Contender { arrival, remaining, total, tie, serial };
                return run.space.budget.push(&mut self.contenders, contender);
            }
            lower(&mut self.least_ignored, total);
        }
        run.space.let_go(&arrival.state);
        Ok(())
    }

    /// Makes nodes of the `width` best distinct contenders, and drops the rest.
    fn select(&mut self, run: &mut Run<'_, P>, width: usize) -> Result<(), StopReason> {
        let space = run.space;
        self.contenders.sort_unstable_by_key(|it| (Ordered(it.total), it.tie, it.serial));
        let best = self.contenders.first().map(|best| best.total);
        let bounds = [best, self.least_ignored, self.judge.least_dropped()];
        if let Some(Ordered(bound)) = bounds.into_iter().flatten().map(Ordered).min() {
            run.monitor.prove(bound);
        }
        let mut room = width;
        for Contender { arrival, remaining, total, .. } in self.contenders.drain(..) {
            let Arrival { state, key, link, step } = arrival;
            match self.nodes.ids.find(key, &state) {
                Err(vacancy) if room > 0 => {
                    let way = (link.parent(), self.nodes.sum_along(link, step));
                    let id = self.nodes.add(vacancy, (key, state), way, space.budget)?;
                    self.closest.offer(id, remaining);
                    run.monitor.stored += 1;
                    room -= 1;
                    continue;
                }
                Err(_) => self.judge.note_drop(StopReason::BeamExhausted, total),
                Ok(_) => {}
            }
            space.let_go(&state);
        }
        Ok(())
    }
}
