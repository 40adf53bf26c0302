//! Cheapest paths from both ends, by MM (Holte, Felner, Sharon and Sturtevant, 2016).
//!
//! Each side orders its states by max(f, 2g). Until a cheapest path is found, each side has an open
//! state on it, and one of the two lies in its side's half, so the smaller of the two least
//! priorities is a lower bound. That needs heuristics to be admissible, but not consistent.

use crate::context::check_overflow;
use crate::engine::*;
use crate::prelude::*;

algorithm! {
    struct BidirectionalAstar<H, B> for bidirectional_astar;
    fn new<S, E, F>(to_goal: H, from_start: B) where H: FnMut(&S) -> E, B: FnMut(&S) -> F
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

pub struct Sides<P: SearchProblem> {
    nodes: [Nodes<P>; 2],
    open: [OpenList<P>; 2],
    /// Why each side has dropped a state, if it has.
    dropped: [Option<StopReason>; 2],
    /// How many nodes each side has expanded.
    turns: [u64; 2],
    meeting: Meeting<P>,
}

/// The cheapest whole path so far.
struct Meeting<P: SearchProblem> {
    /// Its cost, and the node of its middle state on each side.
    best: Option<(Sum<P::Cost>, [NodeId; 2])>,
    has_overflowed: bool,
}

impl<P: Reversible, H: Heuristic<P>, B: Heuristic<P>> Algorithm<P> for BidirectionalAstar<H, B> {
    type Tables = Sides<P>;
    type Output = ReportOf<P>;
    const CAN_RETRY_STEP: bool = true;

    fn supports(setting: Setting) -> bool {
        setting != Setting::PruneDominated
    }

    fn start(&mut self, context: &mut Context<P>) -> Result<Self::Tables> {
        let [mut forward, mut backward] = [Nodes::new(context)?, Nodes::new(context)?];
        let mut open = [OpenList::new(context), OpenList::new(context)];
        let mut meeting = Meeting { best: None, has_overflowed: false };
        let (starts, push) = ((&mut forward, context.starts()), meeting.pusher(FORWARD, &backward));
        open[FORWARD].add_roots(context, starts, &mut self.to_goal, push)?;
        let forward_drop = context.evaluator.dropped.take();
        let (goals, push) = ((&mut backward, context.goals()), meeting.pusher(BACKWARD, &forward));
        let from_start = &mut backward_heuristic(context, &mut self.from_start);
        open[BACKWARD].add_roots(context, goals, from_start, push)?;
        let dropped = [forward_drop, context.evaluator.dropped.take()];
        Ok(Sides { nodes: [forward, backward], open, dropped, turns: [0; 2], meeting })
    }

    fn step(&mut self, sides: &mut Self::Tables, context: &mut Context<P>) -> Result<Step<P>> {
        let Sides { nodes: [forward, backward], open, dropped, turns, meeting } = sides;
        if meeting.has_overflowed {
            check_overflow::<P::Cost>()?;
        }
        let heads = [open[FORWARD].peek(forward), open[BACKWARD].peek(backward)];
        let priorities =
            heads[FORWARD].zip(heads[BACKWARD]).map(|(ahead, behind)| [ahead.1, behind.1]);
        let bound = priorities.map(|[ahead, behind]| smaller(ahead, behind));
        if let Some((cost, middle)) = meeting.best
            && !context.evaluator.exceeds_max_cost(cost)
            && bound.is_none_or(|bound| cost.meets(bound))
        {
            context.prove(cost.value);
            return forward.path_through(context, backward, middle).map(Step::Found);
        }
        let Some((priorities, bound)) = priorities.zip(bound) else {
            // One side has seen all that it can reach, but for what it dropped.
            return match dropped[if heads[FORWARD].is_none() { FORWARD } else { BACKWARD }] {
                _ if meeting.best.is_some() => Err(StopReason::CostLimit),
                _ if meeting.has_overflowed => Err(StopReason::CostOverflow),
                dropped => dropped.map_or(Ok(Step::Exhausted), Err),
            };
        };
        if context.settings.max_cost.is_some_and(|max| max.is_clearly_below(bound)) {
            return Err(StopReason::CostLimit);
        }
        context.prove(bound);
        let side = choose_side(*turns, priorities);
        let expanded = if side == FORWARD {
            let push = meeting.pusher(side, backward);
            open[side].expand_best(context, forward, &mut self.to_goal, push)
        } else {
            let push = meeting.pusher(side, forward);
            let from_start = &mut backward_heuristic(context, &mut self.from_start);
            open[side].expand_best_in::<Backward>(context, backward, from_start, push)
        };
        dropped[side] = context.evaluator.dropped.take().or(dropped[side]);
        turns[side] += u64::from(expanded.is_ok());
        expanded.map(|()| Step::Continue)
    }

    fn output(&mut self, mut ending: Ending<P, Self::Tables>) -> Self::Output {
        // If the backward side runs out first, the forward one may not yet have come as near as it can.
        let is_cut_short = ending.finding == Ok(None)
            && ending
                .tables
                .as_mut()
                .is_some_and(|it| it.open[FORWARD].peek(&it.nodes[FORWARD]).is_some());
        ending.report_closest(&mut self.to_goal, |sides, context| match sides.meeting.best {
            Some((_, middle)) => {
                sides.nodes[FORWARD].path_through(context, &sides.nodes[BACKWARD], middle).ok()
            }
            None if is_cut_short => None,
            None => sides.nodes[FORWARD].closest_path(context),
        })
    }

    fn recycle(sides: Self::Tables, context: &mut Context<P>) {
        sides.nodes.into_iter().rev().for_each(|nodes| nodes.recycle(context));
        sides.open.into_iter().rev().for_each(|open| open.recycle(context));
    }
}

impl<P: SearchProblem> Meeting<P> {
    /// Queues the children of one `side` in MM's order, and notes those that the `other` side has too.
    fn pusher(
        &mut self,
        side: usize,
        other: &Nodes<P>,
    ) -> impl FnMut(&mut OpenList<P>, &mut Child<P>) -> Result<()> {
        move |open, child| {
            let Evaluation { g, f, tie, .. } = child.costs;
            // A smaller priority is still a lower bound, so f stands in when 2g overflows.
            open.push(child.id, larger(f.value, g.join(g).unwrap_or(f).value), tie)?;
            let Some(twin) = other.twin_of(child) else { return Ok(()) };
            let middle = if side == FORWARD { [child.id, twin] } else { [twin, child.id] };
            match g.join(other.g(twin)) {
                Some(cost) if self.best.is_none_or(|(best, _)| cost < best) => {
                    self.best = Some((cost, middle))
                }
                Some(_) => {}
                None => self.has_overflowed = true,
            }
            Ok(())
        }
    }
}

/// Under symmetry it is zero. Symmetric states are equally far from a goal but not from the start, so the
/// estimate for a canonical form may be too high for the state that it stands for.
fn backward_heuristic<'h, P: SearchProblem, B: Heuristic<P>>(
    context: &Context<P>,
    from_start: &'h mut B,
) -> impl Heuristic<P> + use<'h, P, B> {
    let is_symmetric = context.settings.is_symmetric();
    move |state: &P::State| if is_symmetric { blind(state) } else { from_start.estimate(state) }
}

/// The side with the lower priority. The side that has done less gets ties, and one turn in 64
/// whatever its priority, so that a finite side comes to its end.
fn choose_side<C: Cost>([forward, backward]: [u64; 2], priorities: [C; 2]) -> usize {
    let all = forward + backward;
    let is_starved = forward.abs_diff(backward) > all - all / 32 + 64;
    let is_even = is_starved || priorities[FORWARD] == priorities[BACKWARD];
    let is_forward =
        if is_even { forward <= backward } else { priorities[FORWARD] < priorities[BACKWARD] };
    if is_forward { FORWARD } else { BACKWARD }
}
