//! Lists the ways out of a node, for the searches that follow costs.

use std::hash::Hash;

use super::judge::Judge;
use super::run::Run;
use crate::contract::cost::{Cost, is_valid};
use crate::contract::direction::Direction;
use crate::contract::problem::SearchProblem;
use crate::contract::stop_reason::StopReason;
use crate::storage::nodes::{Link, Nodes};
use crate::storage::space::Space;

/// A way to a state, not yet compared with the best known one.
#[derive(Clone)]
pub(crate) struct Arrival<S, C> {
    pub state: S,
    pub key: u64,
    /// Its cost is a plain sum, which for floats is only near the exact one.
    pub link: Link<C>,
    /// The cost of the last move.
    pub step: C,
}

impl<S, C: Cost> Arrival<S, C> {
    /// The way to a root, which is then held.
    pub fn at_root<P: SearchProblem<State = S>>(
        space: Space<'_, P>,
        state: S,
    ) -> Result<Self, StopReason> {
        space.hold(&state)?;
        Ok(Self {
            key: space.key(&state)?,
            state,
            link: Link::new(None, C::zero()),
            step: C::zero(),
        })
    }
}

/// Expands node `id` into `arrivals`, which are held, and starts fetching their slots.
/// It may leave out the moves to node `came_from`.
#[inline(always)]
pub(crate) fn gather<P: SearchProblem, D: Direction<P>, H>(
    run: &mut Run<'_, P>,
    nodes: &Nodes<P::State, P::Cost>,
    [id, came_from]: [u32; 2],
    judge: &mut Judge<H, P::Cost>,
    arrivals: &mut Vec<Arrival<P::State, P::Cost>>,
) -> Result<(), StopReason> {
    let (space, link) = (run.space, nodes.links[id as usize]);
    list_moves::<P, D>(
        run,
        nodes.state(id),
        nodes.state(came_from),
        #[inline(always)]
        |state, key, step| {
            let Some(cost) = link.cost.checked_add(step) else {
                note_overflow(nodes, key, &state, judge);
                return Ok(());
            };
            nodes.ids.prefetch(key);
            space.hold(&state)?;
            space
                .budget
                .push(arrivals, Arrival { state, key, link: Link::new(Some(id), cost), step })
        },
    )
}

/// One expansion: passes on the end, its key and the cost of each move.
/// It may leave out those straight back.
#[inline(always)]
pub(crate) fn list_moves<P: SearchProblem, D: Direction<P>>(
    run: &mut Run<'_, P>,
    state: &P::State,
    came_from: &P::State,
    mut accept: impl FnMut(P::State, u64, P::Cost) -> Result<(), StopReason>,
) -> Result<(), StopReason> {
    run.monitor.permit(1)?;
    let space = run.space;
    let (mut generated, mut fault) = (0, None);
    D::moves(
        space.problem,
        state,
        #[inline(always)]
        |state, step| {
            generated += 1;
            if !is_valid(step) {
                return fault = Some(StopReason::InvalidCost);
            }
            // Comparing every state that owns memory costs more than one look-up saves.
            if !std::mem::needs_drop::<P::State>() && state == *came_from {
                return;
            }
            let accepted = match space.key(&state) {
                Ok(key) => accept(state, key, step),
                Err(reason) => Err(reason),
            };
            if let Err(reason) = accepted {
                fault = Some(reason);
            }
        },
    );
    run.monitor.expanded += 1;
    run.monitor.generated += generated;
    space.after_expansion(fault)
}

/// A way whose cost overflows loses nothing if its state is known.
#[inline(always)]
pub(crate) fn note_overflow<S: Eq + Hash, C: Cost, H>(
    nodes: &Nodes<S, C>,
    key: u64,
    state: &S,
    judge: &mut Judge<H, C>,
) {
    judge.has_overflowed = true;
    if nodes.ids.find(key, state).is_err() {
        judge.note_overflow();
    }
}
