//! Removes what is already known, in one walk in dominator order: it folds, numbers values, forwards stores and loads,
//! and drops the guards and branches whose tests an earlier one has settled.

use super::known_memory::{Address, KnownMemory, Writes};
use super::{phi_stamps, tidy};
use crate::ir::*;
use cranelift_codegen::entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm_classfile::{BinaryOp, Condition, Kind};

/// A removed branch can make phis trivial, and so show more.
const MAX_ROUNDS: usize = 3;

/// A test that holds in the blocks that `block` dominates.
#[derive(Clone, Copy)]
struct Fact {
    block: BlockId,
    test: Test,
    right: Value,
    /// The guard that made sure of it.
    guard: Option<Value>,
}

/// What makes two pure nodes equal.
type Computation = (Op, Option<Kind>, Inputs);

struct Walk<'a> {
    graph: &'a mut Graph,
    cfg: &'a Cfg,
    block: BlockId,
    replacements: Replacements,
    numbered: FxHashMap<Computation, SmallVec<[(Value, BlockId); 1]>>,
    /// By the origin of the left input.
    facts: FxHashMap<Value, Vec<Fact>>,
    /// The numbers that a test has shown to equal a constant, in the blocks that this one dominates.
    constants: FxHashMap<Value, (BlockId, Value)>,
    memory: KnownMemory,
    /// Whether another round could find more.
    has_more: bool,
}

pub fn run(graph: &mut Graph) -> bool {
    for _ in 0..MAX_ROUNDS {
        let cfg = Cfg::new(graph);
        phi_stamps::infer(graph, &cfg);
        let (numbered, facts, constants, replacements, memory) = Default::default();
        let mut walk = Walk {
            graph,
            cfg: &cfg,
            block: Graph::ENTRY,
            replacements,
            numbered,
            facts,
            constants,
            memory,
            has_more: false,
        };
        walk.blocks();
        let Walk { replacements, has_more, .. } = walk;
        replacements.apply(graph);
        tidy::run(graph);
        if !has_more {
            break;
        }
    }
    true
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

impl Walk<'_> {
    fn blocks(&mut self) {
        let mut memory_after = SecondaryMap::<BlockId, Option<KnownMemory>>::new();
        for &block in &self.cfg.order {
            let mut arriving = self.graph[block].predecessors.iter().filter_map(|&from| memory_after[from].as_ref());
            let Some(first) = arriving.next().cloned().or_else(|| (block == Graph::ENTRY).then(KnownMemory::default))
            else {
                continue;
            };
            (self.block, self.memory) = (block, first);
            arriving.for_each(|other| self.memory.intersect(other));
            if let Some(id) = self.cfg.loop_headed_by(block) {
                self.memory.forget(self.graph, &Writes::of_blocks(self.graph, &self.cfg.loops[id].blocks));
            }
            self.learn_from_branch();
            for phi in self.graph[block].phis.clone() {
                self.replacements.update_inputs(&mut self.graph.nodes[phi]);
                tidy::replace_if_trivial(self.graph, phi, &mut self.replacements);
            }
            self.nodes();
            self.pass_constants_round();
            memory_after[block] = Some(std::mem::take(&mut self.memory));
        }
    }

    fn learn_from_branch(&mut self) {
        if let [from] = self.graph[self.block].predecessors[..]
            && let Node { op: Op::Branch(test), ref inputs, .. } = self.graph[self.graph.terminator(from)]
        {
            let test = if self.graph[from].successors[0] == self.block { test } else { test.negated() };
            self.learn(test, inputs[0], inputs[1], None);
        }
    }

    fn learn(&mut self, test: Test, left: Value, right: Value, guard: Option<Value>) {
        let (left, right) = (self.graph.origin(left), self.graph.origin(right));
        // Classes are left out: a check that folded on one would lose its tie to this test.
        let is_number =
            || !matches!(self.graph[left].op, Op::ClassOf | Op::Metadata(..) | Op::IsSubtype | Op::SelectMethod(_));
        if test == Test::EQUAL && self.graph.integer(right).is_some() && is_number() {
            self.constants.insert(left, (self.block, right));
        }
        for (left, test, right) in [(left, test, right), (right, test.swapped(), left)] {
            if self.graph.bits(left).is_none() {
                self.facts.entry(left).or_default().push(Fact { block: self.block, test, right, guard });
            }
        }
    }

    fn constant_here(&self, value: Value) -> Option<Value> {
        let &(block, constant) = self.constants.get(&self.graph.origin(value))?;
        self.cfg.dominates(block, self.block).then_some(constant)
    }

    /// A loop's variable that comes round as the constant that it began with is that constant.
    fn pass_constants_round(&mut self) {
        let [header] = self.graph[self.block].successors[..] else { return };
        if self.constants.is_empty() || !self.cfg.is_back_edge(self.block, header) {
            return;
        }
        let position = self.graph.position_among_predecessors(self.block, header);
        for phi in self.graph[header].phis.clone() {
            let constant = self.constant_here(self.replacements.resolve(self.graph[phi].inputs[position]));
            if let Some(constant) = constant.filter(|&constant| constant == self.graph[phi].inputs[0]) {
                self.graph.nodes[phi].inputs[position] = constant;
                self.has_more = true;
            }
        }
    }

    /// The newest facts about `value` that hold here.
    fn facts_about(&self, value: Value) -> impl Iterator<Item = &Fact> {
        let facts = self.facts.get(&self.graph.origin(value)).into_iter().flatten().rev().take(32);
        facts.filter(|fact| self.cfg.dominates(fact.block, self.block))
    }

    /// The bounds of an integer, narrowed by the facts.
    fn bounds(&self, value: Value) -> (i64, i64) {
        self.facts_about(value).fold(self.graph.bounds(value), |(low, high), fact| {
            let (other_low, other_high) = self.graph.bounds(fact.right);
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
    fn outcome(&self, test: Test, left: Value, right: Value) -> Option<(bool, Option<Value>)> {
        let is_integer = matches!(self.graph.kind(left), Kind::Int | Kind::Long);
        let bounds = is_integer.then(|| (self.bounds(left), self.bounds(right)));
        // Where neither is negative, signed and unsigned tests agree.
        let comparable = |test: Test| match test.0 {
            Relation::Unsigned(condition) if matches!(bounds, Some(((0.., _), (0.., _)))) => Test::signed(condition),
            _ => test,
        };
        let mut facts = self.facts_about(left).filter(|fact| fact.right == self.graph.origin(right));
        let settled = facts.find_map(|fact| {
            let holds = [true, false]
                .into_iter()
                .find(|&holds| implies(comparable(fact.test), comparable(if holds { test } else { test.negated() })))?;
            Some((holds, fact.guard.filter(|_| fact.test == test)))
        });
        settled.or_else(|| Some((test.decided_by(bounds?.0, bounds?.1)?, None)))
    }

    fn nodes(&mut self) {
        let mut kept = Vec::new();
        for value in std::mem::take(&mut self.graph.blocks[self.block].nodes) {
            let mut node = self.graph[value].clone();
            self.replacements.update_inputs(&mut node);
            let replacement = match node.op {
                Op::Guard(..) => self.guard(value, &mut node),
                Op::Branch(_) | Op::Switch(_) => self.branch(&mut node),
                _ => {
                    if matches!(node.op, Op::Binary(_) | Op::Convert(_) | Op::Store(..)) && !self.constants.is_empty() {
                        let operands = node.inputs.iter_mut().rev().take(if node.kind.is_some() { 2 } else { 1 });
                        operands.for_each(|operand| *operand = self.constant_here(*operand).unwrap_or(*operand));
                    }
                    self.move_constant_outwards(&mut node);
                    self.graph.fold(&mut node).or_else(|| self.earlier_result(value, &node))
                }
            };
            let has_ended = matches!(node.op, Op::Exit(_));
            self.graph.nodes[value] = node;
            match replacement {
                Some(replacement) => self.replacements.replace(value, replacement),
                None => kept.push(value),
            }
            if has_ended {
                self.keep_only_successor(None);
                break;
            }
        }
        self.graph.blocks[self.block].nodes = kept;
    }

    fn computed_already(&self, computation: &Computation) -> Option<Value> {
        let mut equals = self.numbered.get(computation)?.iter().rev().take(16);
        equals.find(|&&(_, block)| self.cfg.dominates(block, self.block)).map(|&(earlier, _)| earlier)
    }

    /// Turns `x + (y + 1)` into `(x + y) + 1` where `x + y` is at hand, as it is in an unrolled loop.
    fn move_constant_outwards(&mut self, node: &mut Node) {
        let (Op::Binary(BinaryOp::Add), Some(kind @ (Kind::Int | Kind::Long))) = (node.op, node.kind) else { return };
        for (sum, other) in [(node.inputs[0], node.inputs[1]), (node.inputs[1], node.inputs[0])] {
            if let (Some(base), addend) = self.graph.as_sum(sum)
                && addend != 0
                && let other = self.graph.origin(other)
                && let inputs = [base.min(other), base.max(other)][..].into()
                && let Some(partial) = self.computed_already(&(node.op, node.kind, inputs))
            {
                node.inputs = [partial, self.graph.constant(kind, addend as u64)][..].into();
                return;
            }
        }
    }

    fn earlier_result(&mut self, value: Value, node: &Node) -> Option<Value> {
        if node.op.is_pure() {
            let key = (node.op, node.kind, node.inputs.iter().map(|&input| self.graph.origin(input)).collect());
            let earlier = self.computed_already(&key);
            if earlier.is_none() {
                self.numbered.entry(key).or_default().push((value, self.block));
            }
            return earlier;
        }
        match (Address::of(self.graph, node), node.op) {
            (Some(address), Op::Load(..)) => match self.memory.get(address) {
                Some(known) => return Some(known),
                None => self.memory.note_load(address, value),
            },
            (Some(address), _)
                if self.memory.get(address) == node.inputs.last().copied()
                    && matches!(self.graph.source(node.inputs[0]).op, Op::New(..)) =>
            {
                return node.inputs.last().copied();
            }
            (None, Op::New(class, _)) => self.memory.note_allocation(self.graph, value, class),
            (Some(address), _) => self.memory.note_store(self.graph, address, node.inputs[node.inputs.len() - 1]),
            (None, op) if op.clobbers_memory() => self.memory.forget(self.graph, &Writes::of(op)),
            (None, _) => {}
        }
        None
    }

    fn guard(&mut self, value: Value, node: &mut Node) -> Option<Value> {
        let certain = self.graph.fold_test(node);
        let (Op::Guard(test, reason), subject) = (node.op, node.copied()) else { return None };
        let (left, right) = (node.inputs[0], node.inputs[1]);
        match (certain.map(|holds| (holds, None)).or_else(|| self.outcome(test, left, right)), subject) {
            (None, _) => self.learn(test, left, right, Some(value)),
            (Some((false, _)), _) => *node = Node { state: node.state, ..Node::new(Op::Exit(reason), None, &[]) },
            (Some(_), None) => return Some(left),
            (Some((_, guard)), Some(subject)) => {
                // What used this guard's copy now hangs on the earlier guard, or else stays where the facts hold.
                let guard = guard.filter(|&guard| {
                    self.graph[guard].kind.is_some() && self.graph.origin(guard) == self.graph.origin(subject)
                });
                let has_same_stamp =
                    |&guard: &Value| self.graph[guard].stamp.and(node.stamp) == self.graph[guard].stamp;
                if let Some(guard) = guard.filter(has_same_stamp) {
                    return Some(guard);
                }
                let is_pinned = certain.is_none() || (left != subject && self.graph.bits(left).is_none());
                let inputs: Inputs = [subject].into_iter().chain(guard).collect();
                let stamp = self.graph[subject].stamp.and(node.stamp);
                *node = Node::new(Op::Refine { is_pinned: is_pinned && guard.is_none() }, node.kind, &inputs)
                    .with_stamp(stamp);
            }
        }
        None
    }

    fn branch(&mut self, node: &mut Node) -> Option<Value> {
        let certain = self.graph.fold_test(node);
        let way = match node.op {
            Op::Branch(test) => {
                usize::from(!certain.or_else(|| Some(self.outcome(test, node.inputs[0], node.inputs[1])?.0))?)
            }
            Op::Switch(keys) => {
                let key = self.graph.integer(node.inputs[0])?;
                let case = self.graph.switches[keys as usize].iter().find(|&&(case, _)| i64::from(case) == key);
                case.map_or(self.graph[self.block].successors.len() - 1, |&(_, way)| way as usize)
            }
            _ => return None,
        };
        *node = Node::new(Op::Goto, None, &[]);
        self.keep_only_successor(Some(self.graph[self.block].successors[way]));
        None
    }

    fn keep_only_successor(&mut self, kept: Option<BlockId>) {
        for next in std::mem::replace(&mut self.graph.blocks[self.block].successors, kept.into_iter().collect()) {
            if Some(next) != kept {
                self.graph.remove_predecessor(next, self.block);
                self.has_more = true;
            }
        }
    }
}
