//! Replays paths against the rules. It uses only the floor, and nothing of the move generator, so
//! that a fault there cannot hide itself.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use itertools::Itertools;

use crate::floor::cell::Cell;
use crate::floor::claim::{Assertion, Claim, Figures};
use crate::floor::paths::{Paths, Point, cell_at, ends_of};
use crate::floor::plan::Plan;
use crate::floor::{Floor, Ghost};

/// Some program's plan as it plays out on a floor, legal or not.
///
/// ```
/// use halloween::{ClaimReader, Replay};
///
/// let floor = "4 1 2\nBabA".parse()?;
/// let claim = ClaimReader::new("0:(1,0),(2,0),\n1:(2,0),(1,0),".as_bytes()).next().unwrap()?;
/// let replay = Replay::new(&floor, &claim).unwrap();
/// let broken = replay.broken_rule().unwrap();
/// assert_eq!((broken.step(), broken.ghosts()), (1, &[0, 1][..]));
/// println!("{broken}"); // step 1: ghosts a and b swap (1,0) and (2,0)
/// # Ok::<(), halloween::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    /// Every cell is on the floor, but the moves may be illegal.
    pub(crate) moves: Plan,
    steps: usize,
    broken_rule: Option<BrokenRule>,
}

/// The first fault of a plan: a broken rule, or else a false figure about itself. It displays as a sentence for a person, whose wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BrokenRule {
    step: usize,
    ghosts: Vec<usize>,
    message: String,
}

impl Replay {
    /// Plays the paths of `claim` on `floor`. `None` if it has none.
    ///
    /// Tools differ on whether "up" in a string of moves leads to the row above or below. Unless the
    /// file says which, the whole plan is read in the way that suits the floor better.
    #[must_use]
    pub fn new(floor: &Floor, claim: &Claim) -> Option<Self> {
        let readings = claim.paths.as_ref()?.readings(floor.ghosts());
        readings.map(|paths| Self::play(floor, claim, &paths)).min_by_key(|it| it.misfit(floor))
    }

    /// For a plan that comes with no scenario: the walls of `map`, with a ghost that goes from the
    /// first to the last cell of each path. If those last cells cannot be goals, the plan breaks a
    /// rule, and each ghost's goal is its start.
    ///
    /// `None` if the claim has no paths, or they do not begin on different corridors of the map.
    #[must_use]
    pub fn floor_for(map: &Floor, claim: &Claim) -> Option<Floor> {
        let paths = claim.paths.as_ref()?;
        if matches!(paths, Paths::Moves(lists) if lists.starts.is_none()) {
            return None;
        }
        let with = |ghosts: Option<Vec<Ghost>>| map.clone().with_ghosts(ghosts?).ok();
        let floors = paths.readings(&[]).filter(|paths| !paths.is_empty()).filter_map(|paths| {
            let idle = |path: &Vec<Point>| {
                cell_at(*path.first()?).map(|start| Ghost { start, goal: start })
            };
            let floor = with(ends_of(&paths)).or_else(|| with(paths.iter().map(idle).collect()))?;
            Some((Self::play(&floor, claim, &paths).misfit(&floor), floor))
        });
        floors.min_by_key(|&(misfit, _)| misfit).map(|(_, floor)| floor)
    }

    /// Orders the readings of a plan: a legal one, then by the ghosts that miss their goals, then by
    /// how late the first fault comes.
    fn misfit(&self, floor: &Floor) -> Option<(usize, Reverse<usize>)> {
        let ghosts = floor.ghosts().iter().enumerate();
        let astray = ghosts.filter(|&(ghost, ends)| self.cell(ghost, self.steps) != ends.goal);
        self.broken_rule.as_ref().map(|broken| (astray.count(), Reverse(broken.step)))
    }

    fn play(floor: &Floor, claim: &Claim, paths: &[Vec<Point>]) -> Self {
        let steps = paths.iter().map(Vec::len).max().unwrap_or(0).saturating_sub(1);
        let drawn = floor.ghosts().iter().enumerate().map(|(ghost, ends)| {
            let (points, mut last) = (paths.get(ghost).map_or(&[][..], Vec::as_slice), ends.start);
            let cells = (0..points.len().max(1)).map(|step| {
                let cell = points.get(step).copied().and_then(cell_at);
                last = cell.filter(|&cell| floor.contains(cell)).unwrap_or(last);
                last.into()
            });
            cells.collect()
        });
        let (rules, moves) = (Rules { floor, paths, steps }, Plan::new(drawn.collect()));
        let tested = rules.test_lengths(claim).and_then(|()| rules.test_moves());
        let broken_rule = tested.and_then(|()| rules.test_figures(claim.figures, &moves)).err();
        let broken_rule = broken_rule.map(|broken| broken.with_labels_from(claim.first_agent));
        Self { moves, steps, broken_rule }
    }

    /// How many steps its longest path takes.
    #[must_use]
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The step of each ghost's last move, added up.
    #[must_use]
    pub fn sum_of_costs(&self) -> u64 {
        self.moves.sum_of_costs()
    }

    /// Where `ghost` is after `step` steps. One that leaves the floor is given its last cell on it.
    ///
    /// # Panics
    ///
    /// If the floor has no such ghost.
    #[must_use]
    pub fn cell(&self, ghost: usize, step: usize) -> Cell {
        self.moves.cell(ghost, step)
    }

    /// Whether it has the ghosts of `floor`: as many, and if it is legal, with the same starts and goals.
    pub(crate) fn is_for(&self, floor: &Floor) -> bool {
        let ends = |it| Ghost { start: self.cell(it, 0), goal: self.cell(it, self.steps) };
        let count = self.moves.ghost_count();
        count == floor.ghosts().len()
            && (self.broken_rule.is_some()
                || (0..count).map(ends).eq(floor.ghosts().iter().copied()))
    }

    /// The first rule that it breaks. `None` if it is a legal plan.
    #[must_use]
    pub fn broken_rule(&self) -> Option<&BrokenRule> {
        self.broken_rule.as_ref()
    }
}

impl From<Plan> for Replay {
    fn from(plan: Plan) -> Self {
        Self { steps: plan.steps(), moves: plan, broken_rule: None }
    }
}

impl BrokenRule {
    /// The step that breaks it: 0 for a wrong start, or for paths of the wrong number or length,
    /// and the last step for a false figure.
    #[must_use]
    pub fn step(&self) -> usize {
        self.step
    }

    /// The ghosts that break it, by their index. It is empty if the number of paths or a figure is wrong.
    #[must_use]
    pub fn ghosts(&self) -> &[usize] {
        &self.ghosts
    }

    /// Helps to find the place in a file that names ghosts and cells in another way.
    fn with_labels_from(mut self, first_agent: Option<usize>) -> Self {
        if let Some(first) = first_agent.filter(|_| !self.ghosts.is_empty()) {
            let agents =
                self.ghosts.iter().map(|ghost| format!("Agent {}", first + ghost)).join(" and ");
            self.message += &format!(" ({agents} in the file, whose cells have the row first)");
        }
        self
    }

    fn at(step: usize, ghosts: &[usize], what: String) -> Self {
        Self { step, ghosts: ghosts.into(), message: format!("step {step}: {what}") }
    }
}

impl fmt::Display for BrokenRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

struct Rules<'a> {
    floor: &'a Floor,
    paths: &'a [Vec<Point>],
    steps: usize,
}

impl Rules<'_> {
    fn test_lengths(&self, claim: &Claim) -> Result<(), BrokenRule> {
        let (found, ghosts) = (self.paths.len(), self.floor.ghosts().len());
        if found != ghosts {
            let message = format!("wrong number of paths: {found} for {ghosts} ghost(s)");
            return Err(BrokenRule { step: 0, ghosts: Vec::new(), message });
        }
        let steps = claim.figures.steps.unwrap_or(self.steps);
        let has_moves = matches!(claim.paths, Some(Paths::Moves(_)));
        let may_end_early =
            (has_moves || claim.assertion == Assertion::LegalPlan) && steps == self.steps;
        let is_wrong = |cells: usize| cells == 0 || (cells - 1 != steps && !may_end_early);
        self.paths.iter().position(|path| is_wrong(path.len())).map_or(Ok(()), |ghost| {
            let message = format!(
                "wrong length: {steps} step(s) take {} cell(s), but ghost {} has {}",
                steps as u128 + 1,
                self.floor.name_of(ghost),
                self.paths[ghost].len()
            );
            Err(BrokenRule { step: 0, ghosts: vec![ghost], message })
        })
    }

    fn test_moves(&self) -> Result<(), BrokenRule> {
        let ghosts = self.floor.ghosts();
        self.test_places(0, "start", ghosts.iter().map(|ghost| ghost.start))?;
        let mut occupants: HashMap<Point, usize> =
            (0..ghosts.len()).map(|ghost| (self.point(ghost, 0), ghost)).collect();
        // Only ghosts whose paths go on are visited, so the time follows the size of the file.
        let mut unfinished: Vec<usize> = (0..ghosts.len()).collect();
        for step in 1..=self.steps {
            unfinished.retain(|&ghost| step < self.paths[ghost].len());
            for &ghost in &unfinished {
                self.test_move(ghost, step, &occupants)?;
            }
            for &ghost in &unfinished {
                occupants.remove(&self.point(ghost, step - 1));
            }
            for &ghost in &unfinished {
                let to = self.point(ghost, step);
                if let Some(other) = occupants.insert(to, ghost) {
                    let what = format!("share the cell {}", shown(to));
                    return Err(self.clash(step, [other, ghost], what));
                }
            }
        }
        self.test_places(self.steps, "end", ghosts.iter().map(|ghost| ghost.goal))
    }

    /// Tests what a plan with legal `moves` says about itself.
    fn test_figures(&self, figures: Figures, moves: &Plan) -> Result<(), BrokenRule> {
        let (agents, costs) = (self.paths.len(), moves.sum_of_costs());
        let message = if let Some(stated) = figures.agents.filter(|&it| it != agents) {
            format!("it is said to have {stated} agent(s), but has {agents}")
        } else if let Some(stated) =
            figures.makespan.filter(|it| ![moves.steps(), self.steps].contains(it))
        {
            format!("the makespan is {}, not {stated} as stated", moves.steps())
        } else if let Some(stated) = figures.sum_of_costs.filter(|&it| it as u64 != costs) {
            format!("the sum of costs is {costs}, not {stated} as stated")
        } else if let Some(bound) = figures.lower_bound.filter(|&it| it > moves.steps()) {
            format!("the lower bound of {bound} is above the plan's own {} steps", moves.steps())
        } else if let Some(bound) =
            figures.sum_of_costs_bound.max(figures.recorded_bound).filter(|&it| it as u64 > costs)
        {
            format!("the lower bound of {bound} is above the plan's own sum of costs, {costs}")
        } else {
            return Ok(());
        };
        Err(BrokenRule { step: self.steps, ghosts: Vec::new(), message })
    }

    /// `occupants` are those before the step.
    fn test_move(
        &self,
        ghost: usize,
        step: usize,
        occupants: &HashMap<Point, usize>,
    ) -> Result<(), BrokenRule> {
        let (from, to) = (self.point(ghost, step - 1), self.point(ghost, step));
        let length = from[0].abs_diff(to[0]).saturating_add(from[1].abs_diff(to[1]));
        let what = match cell_at(to).filter(|&cell| self.floor.contains(cell)) {
            _ if length == 0 => return Ok(()),
            _ if length > 1 => format!("jumps from {} to {}", shown(from), shown(to)),
            None => format!("leaves the floor for {}", shown(to)),
            Some(cell) if !self.floor.is_corridor(cell) => format!("walks into the wall at {cell}"),
            Some(_) => {
                let other = occupants.get(&to).filter(|&&other| self.point(other, step) == from);
                return other.map_or(Ok(()), |&other| {
                    let what = format!("swap {} and {}", shown(from), shown(to));
                    Err(self.clash(step, [ghost, other], what))
                });
            }
        };
        Err(BrokenRule::at(step, &[ghost], format!("ghost {} {what}", self.floor.name_of(ghost))))
    }

    fn test_places(
        &self,
        step: usize,
        end: &str,
        wanted: impl Iterator<Item = Cell>,
    ) -> Result<(), BrokenRule> {
        for (ghost, wanted) in wanted.enumerate() {
            let [x, y] = self.point(ghost, step);
            if cell_at([x, y]) != Some(wanted) {
                let is_transposed = step == 0 && cell_at([y, x]) == Some(wanted);
                let hint = if is_transposed { "; are rows and columns exchanged?" } else { "" };
                let (name, found) = (self.floor.name_of(ghost), shown([x, y]));
                let what = format!("wrong {end}: ghost {name} is on {found}, not {wanted}{hint}");
                return Err(BrokenRule::at(step, &[ghost], what));
            }
        }
        Ok(())
    }

    fn clash(&self, step: usize, mut pair: [usize; 2], what: String) -> BrokenRule {
        pair.sort_unstable();
        let [first, second] = pair.map(|ghost| self.floor.name_of(ghost));
        BrokenRule::at(step, &pair, format!("ghosts {first} and {second} {what}"))
    }

    fn point(&self, ghost: usize, step: usize) -> Point {
        let path = &self.paths[ghost];
        path[step.min(path.len() - 1)]
    }
}

fn shown([x, y]: Point) -> String {
    format!("({x},{y})")
}
