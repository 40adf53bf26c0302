//! LaCAM's search space, as a plugin.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use search_core::{Outcome, Reservation, Search, SearchProblem, StopReason, from_fn};
use smallvec::SmallVec;

use super::pibt::Pibt;
use crate::graph::cell_graph::Node;
use crate::solve::bounds::Routes;
use crate::solve::many::instance::Instance;

/// A configuration's part of the list, the map and the allocator's headers.
const OVERHEAD_BYTES: usize = 256;

/// Where every ghost stands.
struct Configuration {
    places: Rc<[Node]>,
    /// PIBT's priorities when this was first reached: the ghost longest off its goal comes first.
    order: Box<[u16]>,
    sum_of_distances: u64,
    /// What each constraint so far has led to. So a state has the same moves whenever it is expanded.
    successors: SmallVec<[Option<u32>; 2]>,
}

/// A configuration's number, and a place in its list of constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    configuration: u32,
    constraint: u32,
}

/// A state leads to the configuration that its constraint gives, and to the next constraint.
pub(super) struct LazySuccessors<'j> {
    instance: &'j Instance<'j>,
    known: RefCell<Known<'j>>,
    patience: u64,
    failure: Cell<Option<StopReason>>,
}

struct Known<'j> {
    configurations: Vec<Configuration>,
    /// By sum of distances first, which spares most comparisons of whole configurations.
    numbers: BTreeMap<(u64, Rc<[Node]>), u32>,
    pibt: Pibt<'j>,
    /// The successors made, in all and when the least sum of distances was reached.
    tries: u64,
    tries_at_best: u64,
    memory: Reservation,
}

impl<'j> LazySuccessors<'j> {
    /// It fails with `ExpansionLimit` after `patience` successors with no new least sum of distances.
    pub fn new(instance: &'j Instance<'j>, patience: u64, seed: u64) -> Result<Self, StopReason> {
        let mut known = Known {
            configurations: Vec::new(),
            numbers: BTreeMap::new(),
            pibt: Pibt::new(instance, seed)?,
            tries: 0,
            tries_at_best: 0,
            memory: instance.job.budget.reserve(0)?,
        };
        let mut order: Box<[u16]> = (0..instance.ghosts() as u16).collect();
        order.sort_by_key(|&ghost| Reverse(instance.distances[usize::from(ghost)]));
        let starts = instance.trips.iter().map(|trip| trip.start).collect();
        known.number(instance, (instance.sum_of_distances(), starts), &order)?;
        Ok(Self { instance, known: known.into(), patience, failure: None.into() })
    }

    pub fn failure(&self) -> Option<StopReason> {
        self.failure.get()
    }

    /// Whether over a tenth of the tries have led nowhere new.
    pub fn has_circled(&self) -> bool {
        let known = self.known.borrow();
        10 * (known.configurations.len() as u64) < 9 * known.tries
    }

    /// The shortest way to the goals by the steps made so far, which leaves out a search's detours.
    pub fn shortest_routes(&self) -> Result<Routes, StopReason> {
        let configurations = &self.known.borrow().configurations;
        let at = |number: &u32| &configurations[*number as usize];
        // A step can be undone, so each counts both ways.
        let mut steps = vec![Vec::new(); configurations.len()];
        for (number, configuration) in (0..).zip(configurations) {
            for &next in configuration.successors.iter().flatten() {
                steps[number as usize].push((next, 1));
                steps[next as usize].push((number, 1));
            }
        }
        let steps = |number: &u32| steps[*number as usize].iter().copied();
        let known = from_fn(0, steps, |number| at(number).sum_of_distances == 0);
        let path = match Search::new(known).within(self.instance.job.budget).bfs().outcome {
            Outcome::Solved(path) => path,
            Outcome::Stopped(stop) => return Err(stop.reason()),
            Outcome::Unsolvable => unreachable!("the search came to the goals by these steps"),
        };
        let route = |ghost: usize| {
            let places = path.states().iter().map(|number| at(number).places[ghost]);
            let goal = self.instance.trips[ghost].goal;
            let arrival = places.clone().rposition(|place| place != goal).map_or(0, |it| it + 1);
            places.take(arrival + 1).collect()
        };
        Ok((0..self.instance.ghosts()).map(route).collect())
    }

    /// The moves that a constraint fixes, or `None` past the last.
    ///
    /// The list has the empty constraint, each move of the first ghost, each pair of moves of the
    /// first two, and so on. A number in it is read as digits in bijective numeration.
    fn constraint(&self, state: State) -> Option<SmallVec<[(usize, Node); 8]>> {
        let from = &self.known.borrow().configurations[state.configuration as usize];
        let (mut ghosts, mut rest) = (from.order.iter(), state.constraint as usize);
        let mut fixed = SmallVec::new();
        while rest > 0 {
            let ghost = usize::from(*ghosts.next()?);
            let moves = self.instance.graph.moves(from.places[ghost]);
            // Each configuration begins with another move, so that no direction is favoured.
            fixed.push((ghost, moves[(rest + state.configuration as usize) % moves.len()]));
            rest = (rest - 1) / moves.len();
        }
        Some(fixed)
    }

    fn successor(&self, state: State, fixed: &[(usize, Node)]) -> Result<Option<u32>, StopReason> {
        let (known, index) = (&mut *self.known.borrow_mut(), state.configuration as usize);
        if let Some(&made) = known.configurations[index].successors.get(state.constraint as usize) {
            return Ok(made);
        }
        known.tries += 1;
        if known.tries - known.tries_at_best > self.patience {
            return Err(StopReason::ExpansionLimit);
        }
        let from = &known.configurations[index];
        let mut made = None;
        if let Some(places) = known.pibt.step(&from.places, &from.order, fixed) {
            let moves = self.instance.gradients.iter().zip(from.places.iter().zip(places));
            let changes = moves.map(|(gradient, (&from, &to))| gradient.change(from, to));
            let sum = from.sum_of_distances.wrapping_add_signed(changes.sum::<i32>().into());
            let (key, order) = ((sum, places.into()), from.order.clone());
            made = Some(known.number(self.instance, key, &order)?);
        }
        known.configurations[index].successors.push(made);
        known.reserve(self.instance)?;
        Ok(made)
    }
}

impl Known<'_> {
    /// The number of a configuration. If it is new, its ghosts that are home go to the end of `order`.
    fn number(
        &mut self,
        instance: &Instance<'_>,
        key: (u64, Rc<[Node]>),
        order: &[u16],
    ) -> Result<u32, StopReason> {
        if self.numbers.first_key_value().is_none_or(|(best, _)| key.0 < best.0) {
            self.tries_at_best = self.tries;
        }
        let (sum_of_distances, places) = key.clone();
        let next = self.configurations.len() as u32;
        let number = *self.numbers.entry(key).or_insert(next);
        if number == next {
            let mut order: Box<[u16]> = order.into();
            order
                .sort_by_key(|&it| places[usize::from(it)] == instance.trips[usize::from(it)].goal);
            let successors = SmallVec::new();
            self.configurations.push(Configuration { places, order, sum_of_distances, successors });
        }
        self.reserve(instance).map(|()| number)
    }

    fn reserve(&mut self, instance: &Instance<'_>) -> Result<(), StopReason> {
        // The places count twice, for the routes that are made of them.
        let each = OVERHEAD_BYTES + instance.ghosts() * (2 * size_of::<Node>() + size_of::<u16>());
        let successors = 2 * self.tries as usize * size_of::<Option<u32>>();
        self.memory.resize(self.configurations.len() * each + successors)
    }
}

impl SearchProblem for LazySuccessors<'_> {
    type State = State;
    type Action = ();
    type Cost = u32;

    fn start(&self) -> State {
        State { configuration: 0, constraint: 0 }
    }

    fn is_goal(&self, state: &State) -> bool {
        self.known.borrow().configurations[state.configuration as usize].sum_of_distances == 0
    }

    fn successors(&self, &state: &State, mut emit: impl FnMut((), State, u32)) {
        let Some(fixed) = self.constraint(state) else { return };
        match self.successor(state, &fixed) {
            Ok(Some(configuration)) => emit((), State { configuration, constraint: 0 }, 1),
            Ok(None) => {}
            Err(reason) => self.failure.set(Some(reason)),
        }
        emit((), State { constraint: state.constraint + 1, ..state }, 0);
    }

    fn has_failed(&self) -> bool {
        self.failure().is_some()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use search_core::Checker;

    use super::*;
    use crate::graph::rules::joint_steps;
    use crate::graph::samples::sample;
    use crate::solve::job::Job;

    #[test]
    fn lazy_successors_keep_the_contract_and_come_to_every_joint_step() {
        let (budget, bounds) = Default::default();
        let (job, (graph, trips)) = (Job::unlimited(&budget, &bounds), sample(1, 3, 3, 3));
        let instance = Instance::new(&job, &graph, &trips).unwrap();
        let problem = LazySuccessors::new(&instance, u64::MAX, 0).unwrap();
        assert!(Checker::new(&problem).run().unwrap().is_complete);
        let configurations = &problem.known.borrow().configurations;
        assert!(configurations.len() > 20);
        for Configuration { places, successors, .. } in configurations {
            let mut steps = BTreeSet::new();
            joint_steps(&graph, places, |hops| {
                steps.insert(Vec::from_iter(hops.iter().map(|hop| hop.to)));
            });
            let made = successors.iter().flatten().map(|&it| &configurations[it as usize].places);
            assert_eq!(BTreeSet::from_iter(made.map(|places| places.to_vec())), steps);
        }
    }
}
