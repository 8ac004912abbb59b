//! The abstract frame along one path through the code, and how paths fork and join.

use super::{Builder, Ended, Flow};
use crate::ir::*;
use smallvec::SmallVec;
use vm_classfile::{BinaryOp, Kind};
use vm_core::thread::frame_layout;

/// Older facts are dropped; the passes find them again.
const MAX_FACTS: usize = 24;

#[derive(Clone)]
pub struct Path {
    pub block: BlockId,
    /// Laid out as an interpreter frame, up to the top of the operand stack.
    pub slots: Vec<Option<Value>>,
    /// Pairs of a value and its copy with the best stamp on this path.
    pub facts: SmallVec<[(Value, Value); 8]>,
    /// A state since which nothing has happened that could not happen again. Guards share it.
    pub checkpoint: Option<StateId>,
}

impl Path {
    pub fn new(block: BlockId) -> Path {
        Path { block, slots: Vec::new(), facts: SmallVec::new(), checkpoint: None }
    }

    fn refined(&self, graph: &Graph, value: Value) -> Value {
        let origin = graph.origin(value);
        self.facts.iter().find(|&&(known, _)| known == origin).map_or(value, |&(_, copy)| copy)
    }
}

impl Builder<'_> {
    pub(super) fn frequency(&self) -> f32 {
        self.graph[self.path.block].frequency
    }

    pub(super) fn take_path(&mut self) -> Path {
        std::mem::replace(&mut self.path, Path::new(Graph::ENTRY))
    }

    /// Adds a node to the current block, unless it folds away.
    pub(super) fn emit(&mut self, mut node: Node) -> Value {
        self.has_allocated |= node.op.allocates();
        self.graph.fold(&mut node).unwrap_or_else(|| self.graph.append(self.path.block, node))
    }

    pub(super) fn pure(&mut self, op: Op, kind: Kind, inputs: &[Value]) -> Value {
        self.emit(Node::new(op, kind, inputs))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.pure(Op::Binary(op), self.graph.kind(left), &[left, right])
    }

    /// 1 if the test holds, else 0.
    pub(super) fn boolean(&mut self, test: Test, left: Value, right: Value) -> Value {
        let (one, zero) = (self.graph.int(1), self.graph.int(0));
        self.pure(Op::Select(test), Kind::Int, &[left, right, one, zero])
    }

    /// Adds a node that must not happen twice.
    pub(super) fn effect(&mut self, node: Node) -> Value {
        self.path.checkpoint = None;
        self.emit(node)
    }

    pub(super) fn end_block(&mut self, node: Node) -> Ended {
        self.graph.append(self.path.block, node);
        Ended
    }

    pub(super) fn push(&mut self, value: Value) {
        self.path.slots.extend(&[Some(value), None][..self.graph.kind(value).slots()]);
    }

    pub(super) fn drop_slots(&mut self, count: usize) {
        self.path.slots.truncate(self.path.slots.len() - count);
    }

    /// Ends an instruction by putting its result in the place of its operands.
    pub(super) fn replace_operands(&mut self, popped: usize, result: impl Into<Option<Value>>) {
        self.drop_slots(popped);
        result.into().inspect(|&result| self.push(result));
    }

    /// The value that starts `depth` slots from the top.
    pub(super) fn peek(&self, depth: usize) -> Value {
        self.refined(self.path.slots[self.path.slots.len() - depth].expect("verified code reads what is there"))
    }

    /// The values in the top `slots` slots.
    pub(super) fn operands(&self, slots: usize) -> Vec<Value> {
        self.path.slots[self.path.slots.len() - slots..].iter().flatten().map(|&value| self.refined(value)).collect()
    }

    pub(super) fn refined(&self, value: Value) -> Value {
        self.path.refined(&self.graph, value)
    }

    /// Makes `copy` stand for its origin from here on.
    pub(super) fn learn(&mut self, copy: Value) -> Value {
        let origin = self.graph.origin(copy);
        if origin != copy && self.graph.kind(copy) == Kind::Reference {
            self.path.facts.retain(|&mut (known, _)| known != origin);
            if self.path.facts.len() == MAX_FACTS {
                self.path.facts.remove(0);
            }
            self.path.facts.push((origin, copy));
        }
        copy
    }

    /// Notes that `value` has `stamp` because of the branches taken to get here.
    pub(super) fn refine(&mut self, value: Value, stamp: Stamp) -> Value {
        let stamp = self.graph[value].stamp.and(stamp);
        let copy =
            self.emit(Node::new(Op::Refine { is_pinned: true }, self.graph.kind(value), &[value]).with_stamp(stamp));
        self.learn(copy)
    }

    /// Forgets the locals that are dead before the current instruction.
    pub(super) fn drop_dead_locals(&self, slots: &mut [Option<Value>]) {
        let plan = &self.scope().plan;
        let live = plan.liveness.live_at(plan.code, &plan.flow, self.scope().bci);
        let locals = &mut slots[..frame_layout::lock_slot(self.method())];
        (0..).zip(locals).filter(|(local, _)| !live.contains(*local)).for_each(|(_, slot)| *slot = None);
    }

    /// The current frame, at the current instruction.
    pub(super) fn new_frame(&mut self) -> FrameId {
        let mut slots: Box<[_]> =
            self.path.slots.iter().map(|slot| slot.map(|value| self.graph.origin(value))).collect();
        self.drop_dead_locals(&mut slots);
        let scope = self.scope();
        self.graph.frames.push(FrameState { method: scope.method, bci: scope.bci, caller: scope.caller, slots })
    }

    pub(super) fn new_state(&mut self, is_in_progress: bool) -> StateId {
        let frame = self.new_frame();
        let skips_handlers = !self.has_handler_or_lock();
        self.graph.states.push(State { frame, is_in_progress, skips_handlers, objects: Vec::new() })
    }

    /// A state for a guard. The current instruction must not have touched the frame yet.
    pub(super) fn checkpoint(&mut self) -> StateId {
        let state = self.path.checkpoint.unwrap_or_else(|| self.new_state(false));
        *self.path.checkpoint.insert(state)
    }

    /// Adds an `Op::Checkpoint`. Guards do not take up its state, which would keep their operands alive for longer.
    pub(super) fn mark_checkpoint(&mut self, inputs: &[Value]) {
        if self.speculates() {
            let state = self.path.checkpoint.unwrap_or_else(|| self.new_state(false));
            self.emit(Node::new(Op::Checkpoint, None, inputs).with_state(state));
        }
    }

    /// Ends the current block with an edge to a new one, and returns the path there.
    pub(super) fn successor(&mut self, frequency: f32) -> Path {
        let block = self.graph.add_block(frequency);
        self.graph.add_edge(self.path.block, block);
        self.hottest = self.hottest.max(frequency);
        Path { block, ..self.path.clone() }
    }

    /// The paths on which a test holds and fails, where it can. The current path is used up.
    pub(super) fn fork(&mut self, test: Test, left: Value, right: Value, probability: f32) -> [Option<Path>; 2] {
        let mut branch = Node::new(Op::Branch(test), None, &[left, right]);
        match self.graph.fold_test(&mut branch) {
            Some(true) => [Some(self.take_path()), None],
            Some(false) => [None, Some(self.take_path())],
            None => {
                self.end_block(branch);
                [probability, 1.0 - probability].map(|share| Some(self.successor(self.frequency() * share)))
            }
        }
    }

    /// Runs `work` on `path`, and returns where that leads.
    pub(super) fn follow(&mut self, path: Option<Path>, work: impl FnOnce(&mut Self) -> Flow) -> Option<Path> {
        self.path = path?;
        work(self).ok().map(|()| self.take_path())
    }

    /// An if-else within one instruction.
    pub(super) fn choose(
        &mut self,
        (test, left, right): (Test, Value, Value),
        probability: f32,
        if_true: impl FnOnce(&mut Self) -> Flow,
        if_false: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let [holds, fails] = self.fork(test, left, right, probability);
        let paths = [self.follow(holds, if_true), self.follow(fails, if_false)];
        self.join(paths.into_iter().flatten().collect())
    }

    /// Goes on from where `paths` meet.
    pub(super) fn join(&mut self, mut paths: Vec<Path>) -> Flow {
        if paths.len() <= 1 {
            self.path = paths.pop().ok_or(Ended)?;
            return Ok(());
        }
        let block = self.graph.add_block(paths.iter().map(|path| self.graph[path.block].frequency).sum());
        for path in &paths {
            self.graph.append(path.block, Node::new(Op::Goto, None, &[]));
            self.graph.add_edge(path.block, block);
        }
        let slots = (0..paths[0].slots.len()).map(|slot| self.join_slot(block, &paths, slot)).collect();
        let facts =
            paths[0].facts.iter().copied().filter(|fact| paths.iter().all(|path| path.facts.contains(fact))).collect();
        let checkpoint = paths[0].checkpoint.filter(|&state| paths.iter().all(|path| path.checkpoint == Some(state)));
        self.path = Path { block, slots, facts, checkpoint };
        Ok(())
    }

    fn join_slot(&mut self, block: BlockId, paths: &[Path], slot: usize) -> Option<Value> {
        let first = paths[0].slots[slot]?;
        if paths.iter().all(|path| path.slots[slot] == Some(first)) {
            return Some(first);
        }
        let graph = &mut self.graph;
        let inputs: Inputs =
            paths.iter().map(|path| Some(path.refined(graph, path.slots[slot]?))).collect::<Option<_>>()?;
        let kind = Some(graph.kind(first)).filter(|&kind| inputs.iter().all(|&input| graph.kind(input) == kind))?;
        let stamp = graph.merged_stamp(inputs.iter().map(|&input| (input, graph[input].stamp)));
        let origin = graph.origin(first);
        if inputs.iter().all(|&input| graph.origin(input) == origin) {
            // Each path has checked the value in its own way, and what uses it must stay behind those checks.
            let mut copy = Node::new(Op::Refine { is_pinned: true }, kind, &[origin]).with_stamp(stamp);
            return Some(graph.fold(&mut copy).unwrap_or_else(|| graph.append(block, copy)));
        }
        let phi = graph.add_phi(block, kind, &inputs);
        graph.nodes[phi].stamp = stamp;
        Some(phi)
    }
}
