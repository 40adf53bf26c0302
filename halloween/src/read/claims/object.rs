//! What the keys of one answer mean: our own, PlanViz's and the MAPF tracker's.

use serde::Deserialize;
use serde_json::Value;

use super::moves::{Heading, MoveStrings};
use crate::floor::claim::{Assertion, Claim, Figures};
use crate::floor::objective::Objective;
use crate::floor::paths::{MoveLists, Paths, Point};
use crate::read::error::quoted;

/// A key is a plain `Value` if tools differ on its type, or if it may mean something else in
/// another format. An absent one is `null`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    floor: Option<usize>,
    objective: Value,
    status: Option<String>,
    steps: Value,
    lower_bound: Value,
    sum_of_costs: Value,
    sum_of_costs_bound: Value,
    makespan: Value,
    paths: Option<Vec<Vec<Point>>>,

    // PlanViz.
    #[serde(rename = "actualPaths")]
    actual_paths: Option<Vec<String>>,
    #[serde(rename = "actionModel")]
    action_model: Value,
    #[serde(rename = "teamSize")]
    team_size: Value,
    #[serde(rename = "sumOfCost")]
    sum_of_cost: Value,
    start: Value,

    // The MAPF tracker.
    solution_plan: Value,
    solution_cost: Value,
    lower_cost: Value,
    agents: Value,
    flip_up_down: Value,
    map_name: Value,
    scen_type: Value,
    type_id: Value,
}

impl Object {
    /// `unstated` is what `paths` with no status assert.
    pub fn into_claim(mut self, unstated: Assertion) -> Result<Claim, String> {
        let mut claim = match (self.paths.take(), &self.actual_paths) {
            (Some(paths), _) => {
                Claim { assertion: unstated, ..Claim::legal_plan(Paths::Cells(paths)) }
            }
            (None, Some(strings)) => self.planviz_claim(strings)?,
            (None, None) if !self.solution_plan.is_null() => self.tracker_claim()?,
            (None, None) if self.status.is_some() => Claim::bare(unstated),
            (None, None) => {
                let keys = "`paths`, `actualPaths`, `solution_plan` or a `status`";
                return Err(format!("unknown kind of JSON: an answer needs {keys}"));
            }
        };
        if let Some(status) = &self.status {
            claim.assertion = assertion_of(status)?;
        }
        if matches!(claim.assertion, Assertion::Unsolvable | Assertion::Unproved) {
            claim.paths.take_if(|paths| matches!(paths, Paths::Cells(it) if it.is_empty()));
        }
        let figures = &mut claim.figures;
        figures.steps = figure("steps", &self.steps)?;
        figures.lower_bound = figure("lower_bound", &self.lower_bound)?;
        figures.makespan = figure("makespan", &self.makespan)?;
        figures.sum_of_costs = figures.sum_of_costs.or(figure("sum_of_costs", &self.sum_of_costs)?);
        figures.sum_of_costs_bound = figure("sum_of_costs_bound", &self.sum_of_costs_bound)?;
        if claim.assertion == Assertion::OptimalPlan {
            figures.objective = objective_of(&self.objective)?;
        }
        Ok(Claim { floor: self.floor, ..claim })
    }

    fn planviz_claim(&self, strings: &[String]) -> Result<Claim, String> {
        let has_turns = match text_of(&self.action_model).to_uppercase().as_str() {
            "" | "MAPF" => false,
            "MAPF_T" => true,
            other => return Err(format!("unknown `actionModel` {}", quoted(other))),
        };
        let (mut parsed, mut starts) = (MoveStrings::default(), Vec::new());
        // `start` may go on past the team, with the rest of the scenario.
        for (ghost, string) in strings.iter().enumerate() {
            let (start, number) = (&self.start[ghost], ghost + 1);
            let heading = start[2].as_str().and_then(Heading::named).filter(|_| has_turns);
            match [&start[0], &start[1]].map(i32::deserialize) {
                _ if has_turns && heading.is_none() => {
                    return Err(format!("entry {number} of `start` needs a heading: N, E, S or W"));
                }
                [Ok(row), Ok(column)] => starts.push([column.into(), row.into()]),
                _ if self.start.is_null() => {}
                _ => return Err(format!("entry {number} of `start` needs a row and a column")),
            }
            parsed.push(string, heading)?;
        }
        let figures = Figures {
            agents: figure("teamSize", &self.team_size)?,
            // With turns it is the League of Robot Runners' figure: the time spent on tasks.
            sum_of_costs: figure("sumOfCost", &self.sum_of_cost)?.filter(|_| !has_turns),
            ..Figures::default()
        };
        let starts = (!self.start.is_null()).then_some(starts);
        let lists = MoveLists { starts, is_flipped: has_turns.then_some(false), ..parsed.lists };
        Ok(Claim { figures, ..Claim::legal_plan(Paths::Moves(lists)) })
    }

    fn tracker_claim(&self) -> Result<Claim, String> {
        let strings = match &self.solution_plan {
            Value::String(lines) => lines.split('\n').collect(),
            list => Vec::<&str>::deserialize(list)
                .map_err(|_| "`solution_plan` must be a string, or a list of strings")?,
        };
        let mut parsed = MoveStrings::default();
        strings.iter().try_for_each(|string| parsed.push(string, None))?;
        parsed.lists.is_flipped = match text_of(&self.flip_up_down).to_lowercase().as_str() {
            "" => None,
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            other => Err(format!("`flip_up_down` must be true or false, found {}", quoted(other)))?,
        };
        let figures = Figures {
            agents: figure("agents", &self.agents)?,
            sum_of_costs: figure("solution_cost", &self.solution_cost)?,
            recorded_bound: figure("lower_cost", &self.lower_cost)?,
            ..Figures::default()
        };
        let [map, kind] = [&self.map_name, &self.scen_type].map(text_of);
        let number = figure("type_id", &self.type_id).ok().flatten();
        let scenario = number.filter(|_| !map.is_empty() && !kind.is_empty());
        let scenario = scenario.map(|number| format!("{map}-{kind}-{number}"));
        // The tracker also lists the instances that nobody has solved.
        let claim = match (&strings[..], figures.sum_of_costs) {
            ([""], None) => Claim::bare(Assertion::Unproved),
            _ => Claim::legal_plan(Paths::Moves(parsed.lists)),
        };
        Ok(Claim { figures, scenario, ..claim })
    }
}

fn assertion_of(status: &str) -> Result<Assertion, String> {
    match status.trim().to_lowercase().as_str() {
        "optimal" => Ok(Assertion::OptimalPlan),
        "unsolvable" => Ok(Assertion::Unsolvable),
        "stopped" => Ok(Assertion::Unproved),
        other => Err(format!(
            "the status must be optimal, unsolvable or stopped, found {}",
            quoted(other)
        )),
    }
}

fn objective_of(value: &Value) -> Result<Objective, String> {
    match text_of(value).to_lowercase().replace(['_', ' '], "-").as_str() {
        "" | "makespan" => Ok(Objective::Makespan),
        "sum-of-costs" => Ok(Objective::SumOfCosts),
        // Other programs use this key for the objective's value.
        _ if value.is_number() => Ok(Objective::Makespan),
        other => {
            Err(format!("the objective must be makespan or sum-of-costs, found {}", quoted(other)))
        }
    }
}

/// A table has only strings, so every value is read by its text.
fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        other => other.to_string(),
    }
}

/// A whole number, or `None` for an unknown one, which other programs may write as -1.
fn figure(key: &str, value: &Value) -> Result<Option<usize>, String> {
    let text = text_of(value);
    match text.parse::<f64>() {
        _ if text.is_empty() || text == "-1" => Ok(None),
        Ok(number) if number >= 0.0 && number.fract() == 0.0 => Ok(Some(number as usize)),
        _ => Err(format!("`{key}` must be a whole number, found {}", quoted(&text))),
    }
}
