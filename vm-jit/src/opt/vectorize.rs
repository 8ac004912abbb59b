//! Puts a vector loop in front of each simple counted loop, which then only finishes the last few elements.
//!
//! It needs the loop's range checks gone. The body may map arrays element by element and reduce integers; floats are
//! never summed in another order. If a store could hit what another access of the loop touches at a different index,
//! a test in front skips the vector loop.

use super::loops::{Counter, LoopView};
use crate::ir::kernel::*;
use crate::ir::*;
use rustc_hash::FxHashMap;
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};
use vm_core::intrinsics::MemoryOrder;

const MIN_TRIPS: f32 = 12.0;
const MAX_STEPS: usize = 48;

pub fn run(graph: &mut Graph) {
    let cfg = Cfg::new(graph);
    for id in cfg.loops.keys().filter(|&id| cfg.loops[id].blocks.len() <= 2) {
        let view = LoopView::new(graph, &cfg, id);
        let is_simple = |counter: &Counter| {
            graph.integer(counter.step) == Some(1) && counter.lead == 0 && counter.test.1 == view.header
        };
        if let Some(counter) = view.counter(graph).filter(is_simple).filter(|_| view.trips(graph) >= MIN_TRIPS) {
            let mut plan = Plan {
                view: &view,
                counter,
                kernel: Kernel::default(),
                inputs: vec![counter.start; 2],
                steps: FxHashMap::default(),
            };
            plan.translate(graph).inspect(|&accumulator| plan.install(graph, accumulator));
        }
    }
}

struct Plan<'a> {
    view: &'a LoopView<'a>,
    counter: Counter,
    kernel: Kernel,
    inputs: Vec<Value>,
    /// The step that computes each scalar value.
    steps: FxHashMap<Value, usize>,
}

impl Plan<'_> {
    /// `None` if the loop does not suit; otherwise the phi that it reduces into, if any.
    fn translate(&mut self, graph: &mut Graph) -> Option<Option<Value>> {
        let nodes: Vec<Value> = self.view.blocks.iter().flat_map(|&block| &graph[block].nodes).copied().collect();
        let (before_test, body) = nodes.split_at(nodes.iter().position(|&node| node == self.counter.test.0)?);
        let is_passive = |op: Op| op.is_pure() || matches!(op, Op::Refine { .. } | Op::Goto);
        let is_access = |op: Op| {
            matches!(
                op,
                Op::Load(Place::Element(_), MemoryOrder::Plain) | Op::Store(Place::Element(_), MemoryOrder::Plain)
            )
        };
        (before_test.iter().all(|&node| is_passive(graph[node].op))
            && body[1..].iter().all(|&node| is_passive(graph[node].op) || is_access(graph[node].op)))
        .then_some(())?;
        for &access in body.iter().filter(|&&node| is_access(graph[node].op)).collect::<Vec<_>>() {
            self.access(graph, access)?;
        }
        let others: Vec<Value> =
            graph[self.view.header].phis.iter().copied().filter(|&phi| phi != self.counter.phi).collect();
        let accumulator = match others[..] {
            [] => None,
            [phi] => Some(self.reduction(graph, phi).map(|()| phi)?),
            _ => return None,
        };
        let steps = &self.kernel.steps;
        self.kernel.lanes = if steps.iter().any(|(_, kind)| kind.slots() == 2) { 2 } else { 4 };
        (steps.len() <= MAX_STEPS && steps.iter().any(|(step, _)| matches!(step, Lanes::Load(_) | Lanes::Store(..))))
            .then_some(accumulator)
    }

    fn input(&mut self, value: Value) -> usize {
        self.inputs[2..].iter().position(|&known| known == value).map(|position| position + 2).unwrap_or_else(|| {
            self.inputs.push(value);
            self.inputs.len() - 1
        })
    }

    fn add_step(&mut self, value: Value, step: Lanes, kind: Kind) -> usize {
        self.kernel.steps.push((step, kind));
        self.steps.insert(value, self.kernel.steps.len() - 1);
        self.kernel.steps.len() - 1
    }

    fn access(&mut self, graph: &mut Graph, access: Value) -> Option<usize> {
        let node = graph[access].clone();
        let (Op::Load(Place::Element(stored), _) | Op::Store(Place::Element(stored), _)) = node.op else { return None };
        let array = Some(graph.origin(node.inputs[0]))
            .filter(|&array| self.view.is_invariant(array) && stored != BasicType::Reference)?;
        let offset = self.offset_from_counter(graph, node.inputs[1])?;
        let element = Element { stored, array: self.input(array), offset: self.input(offset) };
        let step = match node.inputs.get(2) {
            Some(&value) => Lanes::Store(element, self.lanes_of(graph, value)?),
            None => Lanes::Load(element),
        };
        Some(self.add_step(access, step, stored.kind()?))
    }

    /// What `index` is more than the counter, if that is invariant.
    fn offset_from_counter(&self, graph: &mut Graph, index: Value) -> Option<Value> {
        let node = graph.source(index).clone();
        let invariant =
            |position: usize| Some(graph.origin(node.inputs[position])).filter(|&input| self.view.is_invariant(input));
        let (op, varying, other) = match node.op {
            _ if graph.origin(index) == self.counter.phi => return Some(graph.int(0)),
            Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)) if let Some(other) = invariant(1) => {
                (op, node.inputs[0], other)
            }
            Op::Binary(BinaryOp::Add) => (BinaryOp::Add, node.inputs[1], invariant(0)?),
            _ => return None,
        };
        let offset = self.offset_from_counter(graph, varying)?;
        Some(self.view.binary(graph, op, offset, other))
    }

    /// The step that computes `value` in each lane.
    fn lanes_of(&mut self, graph: &Graph, value: Value) -> Option<usize> {
        use {BinaryOp::*, MathOp::*};
        let value = graph.origin(value);
        if let Some(&known) = self.steps.get(&value) {
            return Some(known);
        }
        let (node, kind) = (
            &graph[value],
            Some(graph.kind(value)).filter(|&kind| kind != Kind::Reference && self.kernel.steps.len() < MAX_STEPS)?,
        );
        let is_float = matches!(kind, Kind::Float | Kind::Double);
        let step = match node.op {
            _ if value == self.counter.phi => Lanes::Counter,
            _ if self.view.is_invariant(value) => Lanes::Splat(self.input(value)),
            Op::Binary(op @ (Shl | Shr | Ushr)) => {
                let amount = Some(graph.origin(node.inputs[1])).filter(|&amount| self.view.is_invariant(amount))?;
                Lanes::Shift(op, self.lanes_of(graph, node.inputs[0])?, self.input(amount))
            }
            Op::Binary(Rem) => return None,
            Op::Binary(Div) if !is_float => return None,
            Op::Binary(_) | Op::Math(Min | Max) => {
                Lanes::Binary(node.op, self.lanes_of(graph, node.inputs[0])?, self.lanes_of(graph, node.inputs[1])?)
            }
            Op::Convert(to) if graph.kind(node.inputs[0]) != Kind::Int || to == BasicType::Boolean => return None,
            Op::Convert(_) | Op::Negate | Op::Math(Abs | Sqrt) => {
                Lanes::Unary(node.op, self.lanes_of(graph, node.inputs[0])?)
            }
            _ => return None,
        };
        Some(self.add_step(value, step, kind))
    }

    /// No other step can use the phi, since `lanes_of` refuses it.
    fn reduction(&mut self, graph: &Graph, phi: Value) -> Option<()> {
        let &[start, next] = &graph[phi].inputs[..] else { return None };
        let next = graph.source(next);
        (is_associative(next.op) && matches!(graph.kind(phi), Kind::Int | Kind::Long)).then_some(())?;
        let position = next.inputs.iter().position(|&input| graph.origin(input) == phi)?;
        self.kernel.reduction = Some(Reduction {
            op: next.op,
            step: self.lanes_of(graph, next.inputs[1 - position])?,
            start: self.input(start),
        });
        Some(())
    }

    /// Pairs of accesses whose order matters if their arrays are the same and their offsets are not.
    fn conflicts(&self) -> Vec<(Element, Element)> {
        let accesses = || {
            self.kernel.steps.iter().filter_map(|(step, _)| {
                if let Lanes::Load(element) | Lanes::Store(element, _) = *step { Some(element) } else { None }
            })
        };
        let stores = self
            .kernel
            .steps
            .iter()
            .filter_map(|(step, _)| if let Lanes::Store(element, _) = *step { Some(element) } else { None });
        stores
            .flat_map(|store| {
                accesses()
                    .filter(move |other| other.stored == store.stored && other.offset != store.offset)
                    .map(move |other| (store, other))
            })
            .collect()
    }

    fn install(&mut self, graph: &mut Graph, accumulator: Option<Value>) {
        let (view, Counter { phi, start, limit, .. }) = (self.view, self.counter);
        let (zero, whole_turns) = (graph.int(0), graph.int(-((self.kernel.lanes * VECTORS_PER_TURN) as i32)));
        // The range checks in front have shown that this fits in an int.
        let remaining = view.binary(graph, BinaryOp::Sub, limit, start);
        let rounded = view.binary(graph, BinaryOp::And, remaining, whole_turns);
        let mut count =
            view.prepare(graph, Op::Select(Test::signed(Condition::Lt)), Kind::Int, &[start, limit, rounded, zero]);
        for (first, second) in self.conflicts() {
            let pair = |first: usize, second: usize, if_equal, otherwise| {
                [self.inputs[first], self.inputs[second], if_equal, otherwise]
            };
            let in_one_array = view.prepare(
                graph,
                Op::Select(Test::EQUAL),
                Kind::Int,
                &pair(first.offset, second.offset, count, zero),
            );
            count = view.prepare(
                graph,
                Op::Select(Test::EQUAL),
                Kind::Int,
                &pair(first.array, second.array, in_one_array, count),
            );
        }
        if graph.integer(count) == Some(0) {
            return;
        }
        self.inputs[1] = view.binary(graph, BinaryOp::Add, start, count);
        graph.kernels.push(std::mem::take(&mut self.kernel));
        let node = Node::new(
            Op::VectorLoop(graph.kernels.len() as u32 - 1),
            accumulator.map(|phi| graph.kind(phi)),
            &self.inputs,
        );
        let result = graph.insert_before_end(view.preheader, node);
        graph.nodes[phi].inputs[0] = self.inputs[1];
        accumulator.inspect(|&phi| graph.nodes[phi].inputs[0] = result);
    }
}
