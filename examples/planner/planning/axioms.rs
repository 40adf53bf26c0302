//! Gives the derived variables of a state their values, by forward chaining in each layer.

use std::collections::BTreeMap;

use super::packing::{Layout, PartialState};
use super::successor_generator::SuccessorGenerator;
use super::task::{Effect, Task};

#[derive(Debug)]
pub(super) struct AxiomEvaluator {
    /// The value that each derived variable has unless a rule gives it the other.
    defaults: PartialState,
    layers: Vec<Layer>,
    /// For each variable, the rules of its own layer that have it in a condition.
    dependents: Vec<Vec<usize>>,
}

#[derive(Debug)]
struct Layer {
    rules: Vec<Rule>,
    generator: SuccessorGenerator,
}

#[derive(Debug)]
struct Rule {
    conditions: PartialState,
    outcome: PartialState,
    variable: usize,
}

impl AxiomEvaluator {
    pub fn new(task: &Task, layout: &Layout) -> Self {
        let mut layers: BTreeMap<_, Vec<&Effect>> = BTreeMap::new();
        let mut dependents = vec![Vec::new(); task.start.len()];
        for axiom in &task.axioms {
            let layer = task.axiom_layers[axiom.outcome.variable];
            let axioms = layers.entry(layer).or_default();
            for fact in axiom.conditions.iter().filter(|it| task.axiom_layers[it.variable] == layer)
            {
                dependents[fact.variable].push(axioms.len());
            }
            axioms.push(axiom);
        }
        let layers = layers.values().map(|axioms| Layer::new(axioms, layout)).collect();
        let defaults = task.start_facts().filter(|it| task.axiom_layers[it.variable].is_some());
        Self { defaults: layout.pack(defaults), layers, dependents }
    }

    /// `agenda` is working space for the rules that may fire. It is empty before and after.
    pub fn evaluate(&self, state: &mut [u64], agenda: &mut Vec<usize>) {
        self.defaults.write_to(state);
        for Layer { rules, generator } in &self.layers {
            generator.for_each_applicable(state, |index| agenda.push(index));
            while let Some(index) = agenda.pop() {
                let Rule { conditions, outcome, variable } = &rules[index];
                if !outcome.holds_in(state) && conditions.holds_in(state) {
                    outcome.write_to(state);
                    agenda.extend(&self.dependents[*variable]);
                }
            }
        }
    }
}

impl Layer {
    fn new(axioms: &[&Effect], layout: &Layout) -> Self {
        let conditions = |axiom: &&Effect| layout.pack(axiom.conditions.iter().copied());
        let rule = |axiom| Rule {
            conditions: conditions(axiom),
            outcome: layout.pack([axiom.outcome]),
            variable: axiom.outcome.variable,
        };
        Self {
            rules: axioms.iter().map(rule).collect(),
            generator: SuccessorGenerator::new(&Vec::from_iter(axioms.iter().map(conditions))),
        }
    }
}
