//! A planning task as plain data.

/// Variables with finite domains, and operators that change them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// How many values each variable has.
    pub domain_sizes: Vec<u32>,
    /// The layer of each derived variable, and `None` for each other one.
    pub axiom_layers: Vec<Option<u32>>,
    /// The value of each variable at the start. For a derived one it is the default, which it has
    /// in every state where no axiom gives it the other value.
    pub start: Vec<u32>,
    /// What must hold at the end.
    pub goal: Vec<Fact>,
    /// What can be done.
    pub operators: Vec<Operator>,
    /// The rules that take derived variables from their defaults. They are stratified: a condition
    /// is on no higher layer than the outcome, and needs a default only on a lower one.
    pub axioms: Vec<Effect>,
}

impl Task {
    /// Whether any variable is derived.
    #[must_use]
    pub fn has_axioms(&self) -> bool {
        self.axiom_layers.iter().any(Option::is_some)
    }

    pub(super) fn start_facts(&self) -> impl Iterator<Item = Fact> {
        self.start.iter().enumerate().map(|(variable, &value)| Fact { variable, value })
    }
}

/// That a variable has a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    /// The variable's place in the task, from 0.
    pub variable: usize,
    /// A number below the size of its domain.
    pub value: u32,
}

/// An action with its arguments filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operator {
    /// The action and its arguments, as in `pick ball1 rooma left`.
    pub name: String,
    /// What must hold for it to apply.
    pub preconditions: Vec<Fact>,
    /// What it changes. Of two effects on one variable, the later one wins.
    pub effects: Vec<Effect>,
    /// What it adds to the cost of a plan.
    pub cost: u32,
}

/// A change that an operator or an axiom may make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// What must hold for the change to be made. An operator reads the state before it.
    pub conditions: Vec<Fact>,
    /// What holds afterwards.
    pub outcome: Fact,
}
