//! The reader of Fast Downward's SAS+ files, version 3.

use anyhow::{Context, Result, bail, ensure};

use super::task::{Effect, Fact, Operator, Task};
use crate::text::{self, number, quoted};

/// The task in `text`. If its metric is 0, every operator costs 1.
///
/// # Errors
///
/// If it is no such task, or its axioms are not stratified. The error names the line.
pub fn parse(text: &str) -> Result<Task> {
    let mut reader = Reader { lines: text::lines(text), line_number: 1, domain_sizes: Vec::new() };
    reader.task().with_context(|| format!("line {}", reader.line_number))
}

struct Reader<L> {
    lines: L,
    line_number: usize,
    domain_sizes: Vec<u32>,
}

impl<'a, L: Iterator<Item = (usize, &'a str)>> Reader<L> {
    fn task(&mut self) -> Result<Task> {
        self.block("version", Self::version)?;
        let has_costs = self.block("metric", Self::metric)?;
        let variables = self.list("variables", |it| it.block("variable", Self::variable))?;
        let axiom_layers: Vec<_>;
        (axiom_layers, self.domain_sizes) = variables.into_iter().unzip();
        // Mutex groups only repeat what follows from the operators.
        self.list("mutex groups", |it| it.block("mutex_group", Self::facts))?;
        let start = self.block("state", Self::state)?;
        let goal = self.block("goal", Self::facts)?;
        let operators =
            self.list("operators", |it| it.block("operator", |it| it.operator(has_costs)))?;
        let mut axioms =
            self.list("axioms", |it| it.block("rule", |it| it.axiom(&axiom_layers, &start)))?;
        // Older translators add rules that give the default. Only heuristics have a use for those.
        axioms.retain(|axiom| axiom.outcome.value != start[axiom.outcome.variable]);
        if let Ok(line) = self.line("") {
            bail!("expected the end of the file, found {}", quoted(line));
        }
        let domain_sizes = std::mem::take(&mut self.domain_sizes);
        Ok(Task { domain_sizes, axiom_layers, start, goal, operators, axioms })
    }

    fn version(&mut self) -> Result<()> {
        let version: u32 = self.number("a version")?;
        ensure!(version == 3, "only version 3 is known, found {version}");
        Ok(())
    }

    fn metric(&mut self) -> Result<bool> {
        let metric: u32 = self.number("a metric")?;
        ensure!(metric <= 1, "the metric must be 0 or 1, found {metric}");
        Ok(metric == 1)
    }

    /// The variable's axiom layer, and the size of its domain.
    fn variable(&mut self) -> Result<(Option<u32>, u32)> {
        self.line("a variable's name")?;
        let layer = match self.line("an axiom layer")? {
            "-1" => None,
            layer => Some(number(layer, "an axiom layer")?),
        };
        let size = self.number("a count of values")?;
        ensure!(size > 0, "a variable needs at least one value");
        ensure!(size <= 2 || layer.is_none(), "a derived variable has two values, not {size}");
        for found in 0..size {
            let name = self.line("a value's name")?;
            ensure!(name != "end_variable", "the variable ends after {found} of its {size} values");
        }
        Ok((layer, size))
    }

    fn state(&mut self) -> Result<Vec<u32>> {
        let variables = 0..self.domain_sizes.len();
        let value = |variable| {
            let field = self.line("a value")?;
            self.value(variable, field)
        };
        variables.map(value).collect()
    }

    fn operator(&mut self, has_costs: bool) -> Result<Operator> {
        let name = self.line("an operator's name")?.to_owned();
        let mut preconditions = self.facts()?;
        let effects = self.list("effects", |it| it.effect(&mut preconditions))?;
        let cost = self.number("a cost from 0 to 4294967295")?;
        Ok(Operator { name, preconditions, effects, cost: if has_costs { cost } else { 1 } })
    }

    /// The value that an effect needs its variable to have is a precondition of the whole operator.
    fn effect(&mut self, preconditions: &mut Vec<Fact>) -> Result<Effect> {
        const FORM: &str =
            "an effect: a count of conditions, their pairs, and `variable before after`";
        let line = self.line(FORM)?;
        let [count, ref pairs @ .., variable, before, after] = fields(line)[..] else {
            bail!("expected {FORM}, found {}", quoted(line));
        };
        let count: usize = number(count, "a count of conditions")?;
        let (pairs, rest) = pairs.as_chunks();
        ensure!(pairs.len() == count && rest.is_empty(), "expected {FORM}, found {}", quoted(line));
        let conditions = pairs.iter().map(|&pair| self.fact(pair)).collect::<Result<_>>()?;
        if before != "-1" {
            preconditions.push(self.fact([variable, before])?);
        }
        Ok(Effect { conditions, outcome: self.fact([variable, after])? })
    }

    fn axiom(&mut self, layers: &[Option<u32>], defaults: &[u32]) -> Result<Effect> {
        const FORM: &str = "`variable before after`";
        let conditions = self.facts()?;
        let line = self.line(FORM)?;
        let [variable, before, after] = fields(line)[..] else {
            bail!("expected {FORM}, found {}", quoted(line));
        };
        if before != "-1" {
            self.fact([variable, before])?;
        }
        let outcome = self.fact([variable, after])?;
        let layer = layers[outcome.variable];
        ensure!(layer.is_some(), "an axiom sets variable {variable}, which has no axiom layer");

        // Otherwise the values would depend on the order in which the rules fire.
        let is_default = |fact: &Fact| fact.value == defaults[fact.variable];
        for fact in conditions.iter().filter(|_| !is_default(&outcome)) {
            ensure!(
                layers[fact.variable] < layer
                    || layers[fact.variable] == layer && !is_default(fact),
                "the axioms are not stratified: this one needs variable {} to be in a lower layer \
                 than variable {variable}",
                fact.variable
            );
        }
        Ok(Effect { conditions, outcome })
    }

    fn facts(&mut self) -> Result<Vec<Fact>> {
        const FORM: &str = "a pair `variable value`";
        self.list("`variable value` pairs", |it| {
            let line = it.line(FORM)?;
            let pair = fields(line).try_into().ok();
            it.fact(pair.with_context(|| format!("expected {FORM}, found {}", quoted(line)))?)
        })
    }

    fn fact(&self, [variable, value]: [&str; 2]) -> Result<Fact> {
        let (variable, count) = (number(variable, "a variable")?, self.domain_sizes.len());
        ensure!(variable < count, "there is no variable {variable}: the task has {count}, from 0");
        Ok(Fact { variable, value: self.value(variable, value)? })
    }

    fn value(&self, variable: usize, field: &str) -> Result<u32> {
        let (value, size) = (number(field, "a value")?, self.domain_sizes[variable]);
        ensure!(value < size, "variable {variable} has no value {value}: it has {size}, from 0");
        Ok(value)
    }

    /// A count, and that many items. The count may be absurd, so no room is made in advance.
    fn list<T>(
        &mut self,
        name: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let count: usize = self.number(&format!("a count of {name}"))?;
        (0..count).map(|_| item(self)).collect()
    }

    /// What stands between `begin_NAME` and `end_NAME`.
    fn block<T>(&mut self, name: &str, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.keyword(&format!("begin_{name}"))?;
        let contents = body(self)?;
        self.keyword(&format!("end_{name}"))?;
        Ok(contents)
    }

    fn keyword(&mut self, keyword: &str) -> Result<()> {
        let line = self.line(keyword)?;
        ensure!(line == keyword, "expected {keyword}, found {}", quoted(line));
        Ok(())
    }

    fn number<T: std::str::FromStr>(&mut self, meaning: &str) -> Result<T> {
        number(self.line(meaning)?, meaning)
    }

    fn line(&mut self, expected: &str) -> Result<&'a str> {
        let (number, line) = self
            .lines
            .next()
            .with_context(|| format!("the file ends early; expected {expected}"))?;
        self.line_number = number;
        Ok(line)
    }
}

fn fields(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}
