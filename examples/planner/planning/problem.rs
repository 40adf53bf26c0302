//! A planning task as a search problem over packed states.

use std::cmp::Reverse;

use search_core::{Cost, SearchProblem};

use super::axioms::AxiomEvaluator;
use super::packing::{Layout, PartialState, Words};
use super::successor_generator::SuccessorGenerator;
use super::task::{Fact, Operator, Task};

/// The state space of a task, with states of type `S` and costs of type `C`.
///
/// `AXIOMS` says whether the task has any. As a constant, it costs the other tasks nothing.
#[derive(Debug)]
pub struct Planning<'a, S, C, const AXIOMS: bool> {
    start: S,
    goal: PartialState,
    operators: Vec<PackedOperator<'a>>,
    generator: SuccessorGenerator,
    axioms: AxiomEvaluator,
    least_cost: C,
}

#[derive(Debug)]
struct PackedOperator<'a> {
    name: &'a str,
    cost: u32,
    /// The effects before the first conditional one, which are usually all, as one change.
    change: PartialState,
    /// The conditions and the change of each later effect.
    conditional: Box<[(PartialState, PartialState)]>,
}

impl<'a, S: Words, C: Cost + From<u32>, const AXIOMS: bool> Planning<'a, S, C, AXIOMS> {
    /// Packs `task` by `layout`, which was made for its variables.
    ///
    /// # Panics
    ///
    /// If `S` has fewer words than the layout needs, or the task has axioms and `AXIOMS` is false.
    #[must_use]
    pub fn new(task: &'a Task, layout: &Layout) -> Self {
        assert!(AXIOMS || !task.has_axioms(), "the task has axioms");
        let mut start = S::zeros(layout.words());
        layout.pack(task.start_facts()).write_to(start.as_mut());
        let axioms = AxiomEvaluator::new(task, layout);
        axioms.evaluate(start.as_mut(), &mut Vec::new());

        // Operators that need the same value of a large variable can be ruled out together.
        let mut operators: Vec<_> = task.operators.iter().collect();
        operators.sort_by_cached_key(|operator| {
            let key = |&fact: &Fact| (Reverse(task.domain_sizes[fact.variable]), fact);
            let mut keys: Vec<_> = operator.preconditions.iter().map(key).collect();
            keys.sort_unstable();
            keys
        });
        let preconditions: Vec<_> =
            operators.iter().map(|it| layout.pack(it.preconditions.iter().copied())).collect();
        Self {
            start,
            goal: layout.pack(task.goal.iter().copied()),
            generator: SuccessorGenerator::new(&preconditions),
            axioms,
            least_cost: operators.iter().map(|operator| operator.cost).min().unwrap_or(0).into(),
            operators: operators.into_iter().map(|it| PackedOperator::new(it, layout)).collect(),
        }
    }

    /// The blind heuristic: any state but a goal needs at least the cheapest operator.
    #[inline]
    pub fn blind(&self, state: &S) -> C {
        if self.is_goal(state) { C::zero() } else { self.least_cost }
    }
}

impl<'a> PackedOperator<'a> {
    fn new(operator: &'a Operator, layout: &Layout) -> Self {
        let count = operator.effects.iter().take_while(|it| it.conditions.is_empty()).count();
        let (plain, later) = operator.effects.split_at(count);
        let conditional = later
            .iter()
            .map(|it| (layout.pack(it.conditions.iter().copied()), layout.pack([it.outcome])));
        Self {
            name: &operator.name,
            cost: operator.cost,
            change: layout.pack(plain.iter().map(|effect| effect.outcome)),
            conditional: conditional.collect(),
        }
    }

    #[inline]
    fn apply<S: Words>(&self, state: &S) -> S {
        let mut next = state.clone();
        self.change.write_to(next.as_mut());
        for (conditions, change) in &self.conditional {
            if conditions.holds_in(state.as_ref()) {
                change.write_to(next.as_mut());
            }
        }
        next
    }
}

impl<'a, S: Words, C: Cost + From<u32>, const AXIOMS: bool> SearchProblem
    for Planning<'a, S, C, AXIOMS>
{
    type State = S;
    /// The operator's name.
    type Action = &'a str;
    type Cost = C;

    fn start(&self) -> S {
        self.start.clone()
    }
    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        self.goal.holds_in(state.as_ref())
    }
    #[inline]
    fn successors(&self, state: &S, mut emit: impl FnMut(&'a str, S, C)) {
        let mut agenda = Vec::new();
        self.generator.for_each_applicable(state.as_ref(), |index| {
            let operator = &self.operators[index];
            let mut next = operator.apply(state);
            if AXIOMS {
                self.axioms.evaluate(next.as_mut(), &mut agenda);
            }
            emit(operator.name, next, operator.cost.into());
        });
    }
    fn heap_bytes(&self, state: &S) -> usize {
        state.heap_bytes()
    }
}
