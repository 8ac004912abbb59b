//! Removes what is already known, in one walk in dominator order: it folds, numbers values, forwards stores and loads,
//! and drops the guards and branches whose tests an earlier one has settled.

use super::facts::Facts;
use super::known_memory::{Address, KnownMemory, Writes};
use super::{phi_stamps, tidy};
use crate::ir::*;
use cranelift_codegen::entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vm_classfile::{BinaryOp, Kind};

/// A removed branch can make phis trivial, and so show more.
const MAX_ROUNDS: usize = 3;

/// What makes two pure nodes equal.
type Computation = (Op, Option<Kind>, Inputs);

struct Walk<'a> {
    graph: &'a mut Graph,
    cfg: &'a Cfg,
    block: BlockId,
    replacements: Replacements,
    numbered: FxHashMap<Computation, SmallVec<[(Value, BlockId); 1]>>,
    facts: Facts<'a>,
    memory: KnownMemory,
    /// Whether another round could find more.
    has_more: bool,
}

pub fn run(graph: &mut Graph) -> bool {
    for _ in 0..MAX_ROUNDS {
        let cfg = Cfg::new(graph);
        phi_stamps::infer(graph, &cfg);
        let ((numbered, replacements, memory), facts) = (Default::default(), Facts::new(&cfg));
        let mut walk =
            Walk { graph, cfg: &cfg, block: Graph::ENTRY, replacements, numbered, facts, memory, has_more: false };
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

impl Walk<'_> {
    fn blocks(&mut self) {
        let mut memory_after = SecondaryMap::<BlockId, Option<KnownMemory>>::new();
        for &block in &self.cfg.order {
            let mut arriving = self.graph[block].predecessors.iter().filter_map(|&from| memory_after[from].as_ref());
            let Some(first) = arriving.next().cloned().or_else(|| (block == Graph::ENTRY).then(KnownMemory::default))
            else {
                continue;
            };
            (self.block, self.facts.block, self.memory) = (block, block, first);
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
            self.pass_constants_on();
            memory_after[block] = Some(std::mem::take(&mut self.memory));
        }
    }

    fn learn_from_branch(&mut self) {
        if let [from] = self.graph[self.block].predecessors[..]
            && let Node { op: Op::Branch(test), ref inputs, .. } = self.graph[self.graph.terminator(from)]
        {
            let test = if self.graph[from].successors[0] == self.block { test } else { test.negated() };
            self.facts.learn(self.graph, test, inputs[0], inputs[1], None);
        }
    }

    /// Where a test has shown a phi's input to be a constant that the phi also gets otherwise, it may be just that.
    fn pass_constants_on(&mut self) {
        let [join] = self.graph[self.block].successors[..] else { return };
        let position = self.graph.position_among_predecessors(self.block, join);
        for phi in self.graph[join].phis.clone() {
            let inputs: Inputs = self.graph[phi].inputs.iter().map(|&input| self.replacements.resolve(input)).collect();
            if let Some(constant) = self.facts.constant(self.graph, inputs[position]).filter(|it| inputs.contains(it)) {
                self.graph.nodes[phi].inputs[position] = constant;
                self.has_more |= self.cfg.is_back_edge(self.block, join);
            }
        }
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
                    self.use_known_constants(&mut node);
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

    /// Guards and addresses keep their operands, and so does a divisor: those tie what follows to its checks.
    fn use_known_constants(&self, node: &mut Node) {
        let operands = match node.op {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) => &mut node.inputs[..1],
            Op::Binary(_) | Op::Convert(_) => &mut node.inputs[..],
            Op::Store(place, _) => &mut node.inputs[place.input_count()..],
            _ => return,
        };
        operands
            .iter_mut()
            .for_each(|operand| *operand = self.facts.constant(self.graph, *operand).unwrap_or(*operand));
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
        match (
            certain.map(|holds| (holds, None)).or_else(|| self.facts.outcome(self.graph, test, left, right)),
            subject,
        ) {
            (None, _) => self.facts.learn(self.graph, test, left, right, Some(value)),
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
            Op::Branch(test) => usize::from(
                !certain.or_else(|| Some(self.facts.outcome(self.graph, test, node.inputs[0], node.inputs[1])?.0))?,
            ),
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
