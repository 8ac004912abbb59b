//! What the guards and branches on the way to a block have shown, during a walk in dominator order.

use crate::ir::*;
use rustc_hash::FxHashMap;
use vm_classfile::{Condition, Kind};

/// A test that holds in the blocks that `block` dominates.
#[derive(Clone, Copy)]
struct Fact {
    block: BlockId,
    test: Test,
    right: Value,
    /// The guard that made sure of it.
    guard: Option<Value>,
}

pub struct Facts<'a> {
    cfg: &'a Cfg,
    /// Where the walk is.
    pub block: BlockId,
    /// By the origin of the left input.
    by_value: FxHashMap<Value, Vec<Fact>>,
    /// The numbers that equal a constant, in the blocks that this one dominates.
    constants: FxHashMap<Value, (BlockId, Value)>,
}

/// Whether `known` holding makes `wanted` hold, for the same two inputs.
fn implies(known: Test, wanted: Test) -> bool {
    use Condition::*;
    let conditions = match (known.0, wanted.0) {
        (Relation::Signed(known), Relation::Signed(wanted))
        | (Relation::Unsigned(known), Relation::Unsigned(wanted)) => (known, wanted),
        _ => return known == wanted,
    };
    conditions.0 == conditions.1 || matches!(conditions, (Lt, Le | Ne) | (Gt, Ge | Ne) | (Eq, Le | Ge))
}

impl Facts<'_> {
    pub fn new(cfg: &Cfg) -> Facts<'_> {
        Facts { cfg, block: Graph::ENTRY, by_value: FxHashMap::default(), constants: FxHashMap::default() }
    }

    pub fn learn(&mut self, graph: &Graph, test: Test, left: Value, right: Value, guard: Option<Value>) {
        let (left, right) = (graph.origin(left), graph.origin(right));
        // Classes are left out: a check that folded on one would lose its tie to this test.
        let is_number =
            || !matches!(graph[left].op, Op::ClassOf | Op::Metadata(..) | Op::IsSubtype | Op::SelectMethod(_));
        if test == Test::EQUAL && graph.integer(right).is_some() && is_number() {
            self.constants.insert(left, (self.block, right));
        }
        for (left, test, right) in [(left, test, right), (right, test.swapped(), left)] {
            if graph.bits(left).is_none() {
                self.by_value.entry(left).or_default().push(Fact { block: self.block, test, right, guard });
            }
        }
    }

    /// The constant that a test has shown `value` to be.
    pub fn constant(&self, graph: &Graph, value: Value) -> Option<Value> {
        let &(block, constant) = self.constants.get(&graph.origin(value))?;
        self.cfg.dominates(block, self.block).then_some(constant)
    }

    /// The newest facts about `value` that hold here.
    fn about(&self, graph: &Graph, value: Value) -> impl Iterator<Item = &Fact> {
        let facts = self.by_value.get(&graph.origin(value)).into_iter().flatten().rev().take(32);
        facts.filter(|fact| self.cfg.dominates(fact.block, self.block))
    }

    /// The bounds of an integer, narrowed by the facts.
    fn bounds(&self, graph: &Graph, value: Value) -> (i64, i64) {
        self.about(graph, value).fold(graph.bounds(value), |(low, high), fact| {
            let (other_low, other_high) = graph.bounds(fact.right);
            match fact.test.0 {
                Relation::Signed(Condition::Lt) => (low, high.min(other_high.saturating_sub(1))),
                Relation::Signed(Condition::Le) => (low, high.min(other_high)),
                Relation::Signed(Condition::Gt) => (low.max(other_low.saturating_add(1)), high),
                Relation::Signed(Condition::Ge) => (low.max(other_low), high),
                Relation::Signed(Condition::Eq) => (low.max(other_low), high.min(other_high)),
                Relation::Unsigned(Condition::Lt) if other_low >= 0 => (low.max(0), high.min(other_high - 1)),
                Relation::Unsigned(Condition::Gt) if other_low >= 0 && low >= 0 => {
                    (low.max(other_low.saturating_add(1)), high)
                }
                _ => (low, high),
            }
        })
    }

    /// The outcome of a test by the facts, and the guard that made exactly this test.
    pub fn outcome(&self, graph: &Graph, test: Test, left: Value, right: Value) -> Option<(bool, Option<Value>)> {
        let is_integer = matches!(graph.kind(left), Kind::Int | Kind::Long);
        let bounds = is_integer.then(|| (self.bounds(graph, left), self.bounds(graph, right)));
        // Where neither is negative, signed and unsigned tests agree.
        let comparable = |test: Test| match test.0 {
            Relation::Unsigned(condition) if matches!(bounds, Some(((0.., _), (0.., _)))) => Test::signed(condition),
            _ => test,
        };
        let mut facts = self.about(graph, left).filter(|fact| fact.right == graph.origin(right));
        let settled = facts.find_map(|fact| {
            let holds = [true, false]
                .into_iter()
                .find(|&holds| implies(comparable(fact.test), comparable(if holds { test } else { test.negated() })))?;
            Some((holds, fact.guard.filter(|_| fact.test == test)))
        });
        settled.or_else(|| Some((test.decided_by(bounds?.0, bounds?.1)?, None)))
    }
}
