//! The generator's state: its random numbers, the text so far, and what the code being written can see.

use super::types::Type;
use fastrand::Rng;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub assignable: bool,
}

/// What is visible and allowed at one point of a method.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Assignable variables that hold a `Node`.
    pub nodes: Vec<String>,
    /// Variables that hold an array.
    pub arrays: Vec<(String, Type)>,
    /// Counters of enclosing loops that stay within the template's `LENGTH`.
    pub indices: Vec<String>,
    /// Labels of the enclosing loops.
    pub labels: Vec<String>,
    /// Methods that take the standard parameters.
    pub helpers: Vec<String>,
    /// The number of the test whose class hierarchy is in reach.
    pub hierarchy: Option<usize>,
    /// Whether the standard parameters are in reach.
    pub has_parameters: bool,
    pub may_return: bool,
    /// The most that the trip counts of further nested loops may multiply to.
    pub trips_left: u32,
    pub nesting: usize,
}

impl Scope {
    pub fn declare(&mut self, name: &str, ty: Type, assignable: bool) {
        self.variables.push(Variable { name: name.into(), ty, assignable });
    }
}

pub struct Generator {
    pub rng: Rng,
    pub scope: Scope,
    /// How many more statements the current method may have.
    pub statements_left: u32,
    names: u32,
    text: String,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        let scope = Scope { nesting: 1, ..Scope::default() };
        Generator { rng: Rng::with_seed(seed), scope, statements_left: 0, names: 0, text: String::new() }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Picks among what `select` finds in the scope, if anything.
    pub fn pick_visible<T: Clone>(&mut self, select: impl FnOnce(&Scope) -> Vec<T>) -> Option<T> {
        let choices = select(&self.scope);
        (!choices.is_empty()).then(|| self.pick(&choices))
    }

    pub fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        let indent = if line.as_ref().is_empty() { 0 } else { self.scope.nesting };
        self.text += &format!("{}{}\n", "    ".repeat(indent), line.as_ref());
    }

    /// Writes `header { ... }`; what `body` declares ends with the block.
    pub fn block(&mut self, header: impl AsRef<str>, body: impl FnOnce(&mut Generator)) {
        self.line(format!("{} {{", header.as_ref()));
        let outer = self.scope.clone();
        self.scope.nesting += 1;
        body(self);
        self.scope = outer;
        self.line("}");
    }
}
