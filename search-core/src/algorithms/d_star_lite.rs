//! D* Lite (Koenig and Likhachev, 2002): A* backwards from the goals, which is repaired when moves change.
//!
//! It works on the [inconsistent](LifelongNodes) nodes, in the order of f = min(g, rhs) + h, where h estimates the
//! cost from the start. One whose rhs is below its g is *lowered*: g becomes rhs. One whose rhs is above is
//! *raised*: g becomes infinite, and may be lowered later. It ends when no f is below the start's rhs.
//!
//! When the start moves, the queued keys stay, and an offset is added to the new ones. The paper adds the estimate
//! between the two starts, which is right only if estimates obey the triangle inequality. A rounded distance does
//! not. So here it is the cost of the way that the unit has walked, and an estimate need only be admissible.

use std::{iter, mem};

use crate::context::{Evaluator, Settings};
use crate::engine::*;
use crate::prelude::*;
use crate::queue::{Entry, PriorityQueue};
use crate::store::{Distance, LifelongNodes, Need};

/// The tie key of a node that is to be raised. Those go first, so that no distance is built on one of theirs.
const RAISING: u32 = 0;
/// Nodes that tie with the start lie on its other cheapest paths. Lowering them is needless now, but makes later
/// repairs short. On open ground they may be countless, so only this many are lowered for each node that is raised.
const SPARE_WORK_A_RAISE: u64 = 4;

/// The algorithm, with its estimate of the cost from the start to a state. The start is where the unit stands.
pub(crate) struct DStarLite<H>(pub H);

/// The tables that are kept from one path to the next. A step that fails may leave them half changed, unless it was
/// only refused an expansion.
pub(crate) struct Repairs<P: SearchProblem> {
    nodes: LifelongNodes<P>,
    /// The node of the start. `None` while every inconsistent node waits to be queued with no offset.
    start: Option<NodeId>,
    /// Whether the start or the problem has changed since the last step.
    pub has_news: bool,
    /// Whether the start's rhs has been worked out since a g last changed.
    is_start_fresh: bool,
    open: PriorityQueue<P::Cost>,
    /// What is added to f to make a key, and how many keys have been queued since it was zero.
    offset: Sum<P::Cost>,
    pushes: usize,
    /// How many more nodes that tie with the start may be lowered.
    spare_work: u64,
    /// Whether some distance did not fit the type. Running out of nodes is then no proof.
    has_overflowed: bool,
}

impl<P: Reversible, H: Heuristic<P>> Algorithm<P> for DStarLite<H> {
    type Tables = Repairs<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let mut repairs = Repairs {
            nodes: LifelongNodes::new(context)?,
            start: None,
            has_news: true,
            is_start_fresh: false,
            open: context.queue(),
            offset: Sum::zero(),
            pushes: 0,
            spare_work: 0,
            has_overflowed: false,
        };
        repairs.touch(context.problem, context.settings, &[])?;
        *context.stored() = repairs.nodes.count() as u64;
        Ok(repairs)
    }

    #[inline(always)]
    fn step(&mut self, repairs: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let count = repairs.nodes.count();
        let step = repairs.step(context, &mut self.0);
        *context.stored() += (repairs.nodes.count() - count) as u64;
        step
    }

    fn output(&mut self, ending: Ending<P, Self::Tables>) -> Self::Output {
        ending.report()
    }
}

impl<P: Reversible> Repairs<P> {
    /// To be called before and after a change to the moves of `states`. The states with a move into one are
    /// touched too, since a new wall changes the moves of its neighbours. So are the goals, which may change.
    pub fn touch(
        &mut self,
        problem: &P,
        settings: &Settings<P>,
        states: &[P::State],
    ) -> Result<()> {
        self.has_news = true;
        let mut touched = Vec::from_iter(problem.goals().into_iter().chain(states.iter().cloned()));
        for state in states {
            Backward::moves(problem, state, |(), before, _| touched.push(before));
        }
        if problem.has_failed() {
            return Err(StopReason::ProblemFailed);
        }
        touched.iter().try_for_each(|state| self.doubt(problem, settings, state).map(drop))
    }

    fn doubt(&mut self, problem: &P, settings: &Settings<P>, state: &P::State) -> Result<NodeId> {
        let id = self.nodes.intern(problem, settings, state)?;
        self.nodes.node(id).may_be_wall = true;
        self.nodes.mark_stale(id).map(|()| id)
    }

    /// Expands one node at most.
    #[inline(always)]
    fn step(&mut self, context: &mut Context<P>, h: &mut impl Heuristic<P>) -> Result<Step<P>> {
        let Some(start) = self.start.filter(|_| !self.has_news) else {
            return self.move_start(context, h).map(|()| Step::Continue);
        };
        if self.nodes.has_stale() {
            return self.look_ahead(context, h).map(|()| Step::Continue);
        }
        let Some(entry) = self.open.pop() else { return self.finish(context, h, start) };
        // An entry is void if its node has been queued again since, or has another need now.
        let (id, node) = (entry.id, self.nodes.node(entry.id));
        let need = if entry.tie == RAISING { Need::Raising } else { Need::Lowering };
        let (f, is_void) = (node.f, node.key != entry.priority || node.need != need);
        if is_void {
            return Ok(Step::Continue);
        }
        let start_key = self.nodes.rhs(start).cost().and_then(|rhs| rhs.join(self.offset));
        let is_past_start = start_key.is_some_and(|it| it.value < entry.priority);
        let is_tie = need == Need::Lowering && start_key.is_some_and(|it| it.meets(entry.priority));
        if is_past_start || (is_tie && self.spare_work == 0) {
            self.open.push(entry)?;
            return self.finish(context, h, start);
        }
        if self.entry(id, f, 0, need).is_none_or(|now| now.priority != entry.priority) {
            // The offset has grown since, so its f is from an earlier start.
            return self.queue(context, h, id).map(|()| Step::Continue);
        }
        if need == Need::Lowering && !is_tie {
            prove(context, f);
        }
        context.monitor.allow(1).or_else(|reason| self.open.push(entry).and(Err(reason)))?;
        self.spare_work += if need == Need::Raising { SPARE_WORK_A_RAISE } else { 0 };
        self.spare_work -= u64::from(is_tie);
        self.expand(context, h, id).map(|()| Step::Continue)
    }

    /// Raises the offset by the way from the last start to the present one. If that will not do, it queues all
    /// the inconsistent nodes again, with no offset.
    #[inline(never)]
    fn move_start(&mut self, context: &mut Context<P>, h: &mut impl Heuristic<P>) -> Result<()> {
        let start = context.starts().next().expect("each query sets the start");
        let start = self.doubt(context.problem, context.settings, &start)?;
        let offset = self.start.replace(start).and_then(|old| self.offset_at(old, start));
        (self.has_news, self.is_start_fresh) = (false, false);
        // A node that was dropped for its f, or had a negative estimate, must be judged again from the new start.
        let Evaluator { dropped, least_with_negative_h, .. } = context.evaluator;
        let must_judge_again = dropped.is_some() || least_with_negative_h.is_some();
        let has_many_void_entries = self.pushes > 4 * self.nodes.count();
        match offset.filter(|_| !must_judge_again && !has_many_void_entries) {
            Some(offset) => self.offset = offset,
            None => self.requeue(context, h)?,
        }
        Ok(())
    }

    /// The offset for a unit that has gone from `old` to `new`. `None` if that is not on the way to a goal, or if
    /// the offset outgrows the rest of that way, and so would take the precision out of float keys.
    fn offset_at(&self, old: NodeId, new: NodeId) -> Option<Sum<P::Cost>> {
        let (mut at, mut offset, mut way) = (old, self.offset, self.nodes.way_from(old));
        while at != new {
            let (next, cost) = way.next()?;
            (at, offset) = (next, offset.plus(cost)?);
        }
        Some(offset).filter(|&offset| self.nodes.rhs(new).cost().is_none_or(|rest| offset <= rest))
    }

    fn requeue(&mut self, context: &mut Context<P>, h: &mut impl Heuristic<P>) -> Result<()> {
        context.evaluator = Evaluator::new(context.settings.max_cost);
        (self.offset, self.pushes) = (Sum::zero(), 0);
        self.open.clear();
        self.nodes.unlist_consistent();
        (0..self.nodes.inconsistent.len())
            .try_for_each(|index| self.queue(context, h, self.nodes.inconsistent[index]))
    }

    /// Queues node `id`, unless it is consistent, or its estimate rules it out.
    #[inline(always)]
    fn queue(
        &mut self,
        context: &mut Context<P>,
        h: &mut impl Heuristic<P>,
        id: NodeId,
    ) -> Result<()> {
        let need = self.nodes.node(id).need;
        let least = match need {
            Need::Nothing => return Ok(()),
            Need::Lowering => self.nodes.rhs(id),
            Need::Raising => self.nodes.g(id),
        };
        let estimate = h.estimate(&*self.nodes.state(id)?);
        let Some(Evaluation { f, tie, .. }) = context.evaluate(least.cost(), estimate)? else {
            return Ok(());
        };
        let Some(entry) = self.entry(id, f.value, tie, need) else {
            // The offset has made the key overflow. So the next step queues every node again without it.
            self.start = None;
            return Ok(());
        };
        let node = self.nodes.node(id);
        (node.key, node.f) = (entry.priority, f.value);
        self.pushes += 1;
        self.open.push(entry)
    }

    /// `None` if its key does not fit the type.
    #[inline(always)]
    fn entry(&self, id: NodeId, f: P::Cost, tie: u32, need: Need) -> Option<Entry<P::Cost>> {
        let priority = self.offset.plus(f)?.value;
        Some(match need {
            Need::Raising => Entry { priority: just_below(priority), tie: RAISING, id },
            _ => Entry { priority, tie: tie.saturating_add(1), id },
        })
    }

    /// Works out the rhs of a stale node from its moves.
    #[inline(never)]
    fn look_ahead(&mut self, context: &mut Context<P>, h: &mut impl Heuristic<P>) -> Result<()> {
        context.monitor.allow(1)?;
        let id = self.nodes.pop_stale().expect("there is a stale node");
        let (state, mut rhs, mut best) =
            (self.nodes.state(id)?, Distance::infinite(), (id, P::Cost::zero()));
        if context.problem.is_goal(&state) {
            rhs = Distance::zero();
        } else {
            context.list_moves::<Forward, false>(
                &state,
                #[inline(always)]
                |context, _, next, cost| {
                    if let Some(next) = self.nodes.find(context, &next)?
                        && let through =
                            self.nodes.g(next).before(cost, &mut self.has_overflowed)?
                        && through.is_below(rhs)
                    {
                        (rhs, best) = (through, (next, cost));
                    }
                    Ok(())
                },
            )?;
        }
        // The key of a node that was to be raised, and still is, comes from its g.
        let (old_rhs, old_need) = (self.nodes.rhs(id), self.nodes.node(id).need);
        self.nodes.set_rhs(id, rhs, best)?;
        let is_queued =
            rhs == old_rhs || [old_need, self.nodes.node(id).need] == [Need::Raising; 2];
        if is_queued { Ok(()) } else { self.queue(context, h, id) }
    }

    /// Lowers or raises an inconsistent node, and passes that on to its predecessors.
    #[inline(never)]
    fn expand(
        &mut self,
        context: &mut Context<P>,
        h: &mut impl Heuristic<P>,
        id: NodeId,
    ) -> Result<()> {
        let (state, rhs) = (self.nodes.state(id)?.into_owned(), self.nodes.rhs(id));
        self.is_start_fresh = false;
        if self.nodes.node(id).need == Need::Raising {
            self.nodes.set_g(id, Distance::infinite())?;
            context.list_moves::<Backward, false>(
                &state,
                #[inline(always)]
                |context, (), state, _| match self.nodes.find(context, &state)? {
                    Some(child) if self.nodes.node(child).next.0 == id => {
                        self.nodes.mark_stale(child)
                    }
                    _ => Ok(()),
                },
            )?;
            return self.queue(context, h, id);
        }
        self.nodes.set_g(id, rhs)?;
        let may_be_wall = self.nodes.node(id).may_be_wall;
        context.list_moves::<Backward, true>(
            &state,
            #[inline(always)]
            |context, (), state, cost| {
                let child = self.nodes.intern(context.problem, context.settings, &state)?;
                let through = rhs.before(cost, &mut self.has_overflowed)?;
                if !through.is_below(self.nodes.rhs(child)) {
                    return Ok(());
                } else if may_be_wall {
                    return self.nodes.mark_stale(child);
                }
                self.nodes.set_rhs(child, through, (id, cost))?;
                self.queue(context, h, child)
            },
        )
    }

    /// For when no queued node can change the cost of `start`. Follows the path from there.
    #[inline(never)]
    fn finish(
        &mut self,
        context: &mut Context<P>,
        h: &mut impl Heuristic<P>,
        start: NodeId,
    ) -> Result<Step<P>> {
        // If the unit stands on a wall, no list of predecessors has told it of the changes around it.
        if !mem::replace(&mut self.is_start_fresh, true) {
            return self.nodes.mark_stale(start).map(|()| Step::Continue);
        }
        let Some(cost) = self.nodes.rhs(start).cost() else {
            context.prove_least_dropped();
            return if self.has_overflowed {
                Err(StopReason::CostOverflow)
            } else {
                Ok(Step::Exhausted)
            };
        };
        prove(context, cost.value);
        if context.evaluator.exceeds_max_cost(cost) {
            return Err(StopReason::CostLimit);
        }
        let path =
            Vec::from_iter(iter::once(start).chain(self.nodes.way_from(start).map(|it| it.0)));
        let (&last, nodes) = (path.last().unwrap_or(&start), &mut self.nodes);
        let beyond = Some(nodes.node(last).next.0).filter(|&next| next != last);
        // Only an estimate that is too high leaves an inconsistent node on the path.
        if let Some(id) =
            path[1..].iter().copied().chain(beyond).find(|&id| nodes.node(id).need != Need::Nothing)
        {
            context.monitor.allow(1)?;
            return self.expand(context, h, id).map(|()| Step::Continue);
        } else if beyond.is_some() {
            return Err(StopReason::MissingMove);
        }
        let mut states = path.iter().map(|&id| self.nodes.state(id));
        context.copy_path(&mut iter::empty(), &mut states).map(Step::Found)
    }
}

/// Proves `bound`, or less if the cost limit has dropped a node that might give a cheaper path.
fn prove<P: SearchProblem>(context: &mut Context<P>, bound: P::Cost) {
    context.prove(context.evaluator.least_dropped.map_or(bound, |f| smaller(f, bound)));
}
