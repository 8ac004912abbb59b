//! Turns the body of a loop into the steps of a kernel, if it can.

use crate::ir::kernel::*;
use crate::ir::*;
use crate::opt::loops::{Counter, LoopView};
use rustc_hash::FxHashMap;
use vm_classfile::{BasicType, BinaryOp, Kind};
use vm_core::intrinsics::MemoryOrder;
use vm_core::object::layout::size_shift;

const MAX_STEPS: usize = 48;
const MAX_REDUCTIONS: usize = 4;
const MAX_ADDEND: u64 = 1 << 20;

pub struct Translation<'a> {
    pub kernel: Kernel,
    /// The first two are still to be filled in.
    pub inputs: Vec<Value>,
    /// The phi of each reduction.
    pub accumulators: Vec<Value>,
    /// On two lanes, the kernel would be slower than the loop.
    pub needs_wide_vectors: bool,
    pub(super) view: &'a LoopView<'a>,
    counter: Value,
    /// The step that computes each scalar value.
    steps: FxHashMap<Value, usize>,
}

fn is_access(op: Op) -> bool {
    matches!(op, Op::Load(Place::Element(_), MemoryOrder::Plain) | Op::Store(Place::Element(_), MemoryOrder::Plain))
}

impl<'a> Translation<'a> {
    pub fn of(graph: &mut Graph, view: &'a LoopView<'a>, counter: Counter) -> Option<Translation<'a>> {
        let is_passive = |op: Op| op.is_pure() || op.is_note() || op == Op::Goto;
        let active: Vec<Value> = view.nodes(graph).filter(|&node| !is_passive(graph[node].op)).collect();
        let accesses = active.strip_prefix(&[counter.test.0]).filter(|accesses| !accesses.is_empty())?;
        accesses.iter().all(|&node| is_access(graph[node].op)).then_some(())?;
        let mut translation = Translation {
            kernel: Kernel::new(counter.test.0, !counter.counts_up),
            inputs: vec![counter.start; 2],
            accumulators: graph[view.header].phis.iter().copied().filter(|&phi| phi != counter.phi).collect(),
            needs_wide_vectors: false,
            view,
            counter: counter.phi,
            steps: FxHashMap::default(),
        };
        (translation.accumulators.len() <= MAX_REDUCTIONS).then_some(())?;
        accesses.iter().try_for_each(|&access| translation.access(graph, access))?;
        translation.accumulators.clone().into_iter().try_for_each(|phi| translation.reduction(graph, phi))?;
        translation.kernel.packed = packed_type(&translation.kernel);
        Some(translation)
    }

    pub(super) fn input(&mut self, value: Value) -> usize {
        self.inputs[2..].iter().position(|&known| known == value).map(|position| position + 2).unwrap_or_else(|| {
            self.inputs.push(value);
            self.inputs.len() - 1
        })
    }

    pub(super) fn add_step(&mut self, step: Lanes, kind: Kind) -> Option<usize> {
        self.needs_wide_vectors |= kind == Kind::Long && matches!(step, Lanes::Binary(Op::Binary(BinaryOp::Mul), ..));
        self.kernel.steps.push((step, kind));
        Some(self.kernel.steps.len() - 1).filter(|&number| number < MAX_STEPS && kind != Kind::Reference)
    }

    fn access(&mut self, graph: &mut Graph, access: Value) -> Option<()> {
        let node = graph[access].clone();
        let (Op::Load(Place::Element(stored), _) | Op::Store(Place::Element(stored), _)) = node.op else { return None };
        let array = Some(graph.origin(node.inputs[0])).filter(|&array| self.view.is_invariant(array))?;
        let offset = self.offset_from_counter(graph, node.inputs[1])?;
        let (offset, addend) = Some(graph.as_sum(offset)).filter(|sum| sum.1.unsigned_abs() < MAX_ADDEND)?;
        let offset = offset.unwrap_or(graph.int(0));
        let element = Element { stored, array: self.input(array), offset: self.input(offset), addend: addend as i32 };
        let step = match node.inputs.get(2) {
            Some(&value) => Lanes::Store(element, self.lanes_of(graph, value)?),
            None => Lanes::Load(element),
        };
        self.add_step(step, stored.kind()?).map(|step| _ = self.steps.insert(access, step))
    }

    /// What `index` is more than the counter, if that is invariant.
    fn offset_from_counter(&self, graph: &mut Graph, index: Value) -> Option<Value> {
        let node = graph.source(index).clone();
        let invariant =
            |position: usize| Some(graph.origin(node.inputs[position])).filter(|&input| self.view.is_invariant(input));
        let (op, varying, other) = match node.op {
            _ if graph.origin(index) == self.counter => return Some(graph.int(0)),
            Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub)) if let Some(other) = invariant(1) => {
                (op, node.inputs[0], other)
            }
            Op::Binary(BinaryOp::Add) => (BinaryOp::Add, node.inputs[1], invariant(0)?),
            _ => return None,
        };
        let offset = self.offset_from_counter(graph, varying)?;
        Some(self.view.binary(graph, op, offset, other))
    }

    /// The step that computes `value` in each lane. It refuses any phi but the counter.
    pub(super) fn lanes_of(&mut self, graph: &mut Graph, value: Value) -> Option<usize> {
        use {BinaryOp::*, MathOp::*};
        let value = graph.origin(value);
        if let Some(&known) = self.steps.get(&value) {
            return Some(known);
        }
        let (node, kind) = (graph[value].clone(), graph.kind(value));
        let step = match node.op {
            _ if value == self.counter => Lanes::Counter,
            _ if self.view.is_invariant(value) => Lanes::Splat(self.input(value)),
            Op::Binary(op @ (Shl | Shr | Ushr)) => {
                let amount = Some(graph.origin(node.inputs[1])).filter(|&amount| self.view.is_invariant(amount))?;
                Lanes::Shift(op, self.lanes_of(graph, node.inputs[0])?, self.input(amount))
            }
            Op::Math(op @ (RotateLeft | RotateRight)) => self.rotation(graph, op, &node)?,
            Op::Math(BitCount) if graph.kind(node.inputs[0]) == Kind::Int => self.bit_count(graph, node.inputs[0])?,
            Op::Binary(op @ (Div | Rem)) if kind == Kind::Int => self.division(graph, op, &node)?,
            Op::Binary(Rem) => return None,
            Op::Binary(Div) if kind == Kind::Long => return None,
            Op::Binary(_) | Op::Math(Min | Max) => {
                Lanes::Binary(node.op, self.lanes_of(graph, node.inputs[0])?, self.lanes_of(graph, node.inputs[1])?)
            }
            Op::Convert(to) if !converts(graph.kind(node.inputs[0]), to) => return None,
            Op::Convert(_) | Op::Negate | Op::Math(Abs | Sqrt | Floor | Ceil | Rint | Reinterpret) => {
                Lanes::Unary(node.op, self.lanes_of(graph, node.inputs[0])?)
            }
            Op::Math(FusedMultiplyAdd) => {
                let [left, right, addend] = [0, 1, 2].map(|input| self.lanes_of(graph, node.inputs[input]));
                Lanes::FusedMultiplyAdd([left?, right?, addend?])
            }
            Op::Select(_) => self.select(graph, &node, [node.inputs[2], node.inputs[3]])?,
            _ => return None,
        };
        self.add_step(step, kind).inspect(|&step| _ = self.steps.insert(value, step))
    }

    /// The test of a select, with these two results.
    fn select(&mut self, graph: &mut Graph, node: &Node, results: [Value; 2]) -> Option<Lanes> {
        let Op::Select(Test(Relation::Signed(condition))) = node.op else { return None };
        (node.kind == graph[node.inputs[0]].kind).then_some(())?;
        let [left, right, if_true, if_false] =
            [node.inputs[0], node.inputs[1], results[0], results[1]].map(|value| self.lanes_of(graph, value));
        Some(Lanes::Select(condition, [left?, right?, if_true?, if_false?]))
    }

    fn reduction(&mut self, graph: &mut Graph, phi: Value) -> Option<()> {
        let (&[start, next], kind @ (Kind::Int | Kind::Long)) = (&graph[phi].inputs[..], graph.kind(phi)) else {
            return None;
        };
        let (node, zero) = (graph.source(next).clone(), graph.constant(kind, 0));
        let is_phi = |value: Value| graph.origin(value) == phi;
        let (op, step) = match (node.op, &node.inputs[..]) {
            // `if (test) sum += x` adds zero otherwise.
            (Op::Select(_), &[_, _, if_true, if_false]) if is_phi(if_true) != is_phi(if_false) => {
                let sum = graph.source(if is_phi(if_true) { if_false } else { if_true }).clone();
                let position =
                    sum.inputs.iter().position(|&input| is_phi(input)).filter(|_| neutral_of(sum.op) == Some(0))?;
                let results = [if_true, if_false].map(|it| if is_phi(it) { zero } else { sum.inputs[1 - position] });
                let select = self.select(graph, &node, results)?;
                (sum.op, self.add_step(select, kind)?)
            }
            (op, _) => (op, self.terms_beside(graph, phi, next, op, MAX_REDUCTIONS)?),
        };
        self.needs_wide_vectors |= kind == Kind::Long && op == Op::Binary(BinaryOp::Mul);
        let start = self.input(start);
        self.kernel.reductions.push(Reduction { op, step, start });
        Some(())
    }

    /// The step that combines what a tree of `op`s at `value` adds to `phi`.
    fn terms_beside(&mut self, graph: &mut Graph, phi: Value, value: Value, op: Op, depth: usize) -> Option<usize> {
        let node = Some(graph.source(value).clone()).filter(|node| node.op == op && is_associative(op) && depth > 0)?;
        (0..2).find_map(|position| {
            let (rest, term) = (node.inputs[position], self.lanes_of(graph, node.inputs[1 - position])?);
            if graph.origin(rest) == phi {
                return Some(term);
            }
            let others = self.terms_beside(graph, phi, rest, op, depth - 1)?;
            self.add_step(Lanes::Binary(op, others, term), graph.kind(phi))
        })
    }
}

fn converts(from: Kind, to: BasicType) -> bool {
    match from {
        Kind::Int => to != BasicType::Boolean,
        Kind::Long => to == BasicType::Int,
        Kind::Float | Kind::Double => matches!(to, BasicType::Int | BasicType::Float | BasicType::Double),
        Kind::Reference => false,
    }
}

/// The type of all elements, if they are bytes or shorts and no result depends on higher bits.
fn packed_type(kernel: &Kernel) -> Option<BasicType> {
    use BinaryOp::*;
    let stored = kernel.steps.iter().find_map(|(step, _)| step.element())?.stored;
    let shift = size_shift(stored);
    let keeps_low_bits = |&(step, kind): &(Lanes, Kind)| {
        kind == Kind::Int
            && match step {
                Lanes::Load(element) | Lanes::Store(element, _) => size_shift(element.stored) == shift,
                Lanes::Unary(Op::Convert(to), _) => size_shift(to) >= shift,
                Lanes::Binary(Op::Binary(op), ..) => {
                    matches!(op, Add | Sub | And | Or | Xor) || (op == Mul && shift == 1)
                }
                other => matches!(other, Lanes::Splat(_) | Lanes::Unary(Op::Negate, _)),
            }
    };
    (shift < 2 && kernel.reductions.is_empty() && kernel.steps.iter().all(keeps_low_bits)).then_some(stored)
}
