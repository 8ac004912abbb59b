//! Puts a vector loop in front of each simple counted loop, which then only finishes the last few elements.
//!
//! It needs the loop's range checks gone. The body may map arrays element by element and reduce integers; floats are
//! never summed in another order. If a store could hit what a neighbouring turn touches, a test in front skips the
//! vector loop.

mod expansions;
mod translation;

use super::loops::{Counter, LoopView};
use crate::arch::vectors;
use crate::ir::kernel::*;
use crate::ir::*;
use translation::Translation;
use vm_classfile::{BinaryOp, Condition, Kind};

/// Vectors that a loop must usually fill: to be vectorised at all, to be worth a call of wide code, to be unrolled.
const MIN_VECTORS: f32 = 2.5;
const MIN_WIDE_VECTORS: f32 = 4.0;
const MIN_UNROLLED_VECTORS: f32 = 16.0;

pub fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let small_loops = cfg.loops.keys().filter(|&id| cfg.loops[id].blocks.len() <= 2);
    small_loops.filter(|&id| vectorize(graph, &LoopView::new(graph, &cfg, id)).is_some()).count() > 0
}

fn vectorize(graph: &mut Graph, view: &LoopView) -> Option<()> {
    let counter = view.counter(graph).filter(|counter| counter.lead == 0 && counter.test.1 == view.header)?;
    (graph.kind(counter.phi) == Kind::Int && matches!(graph.integer(counter.step), Some(1 | -1))).then_some(())?;
    let Translation { mut kernel, mut inputs, accumulators, needs_wide_vectors, .. } =
        Translation::of(graph, view, counter)?;
    choose_width(&mut kernel, view.trips(graph))?;
    (kernel.wide_code.is_some() || !needs_wide_vectors).then_some(())?;
    let mut count = element_count(graph, view, counter, kernel.lanes * kernel.vectors_per_turn);
    for (first, second) in conflicts(&kernel) {
        count = unless_overlapping(graph, view, &kernel, &inputs, [first, second], count);
    }
    (graph.integer(count) != Some(0)).then_some(())?;

    let to_least_lane = graph.int(if kernel.counts_down { 1 + kernel.stride() } else { 0 });
    (inputs[0], inputs[1]) = (view.binary(graph, BinaryOp::Add, counter.start, to_least_lane), count);
    let advance = if kernel.counts_down { BinaryOp::Sub } else { BinaryOp::Add };
    graph.nodes[counter.phi].inputs[0] = view.binary(graph, advance, counter.start, count);
    view.set_trips(graph, (kernel.lanes * kernel.vectors_per_turn) as f32 / 2.0);
    let node = Node::new(Op::VectorLoop(graph.kernels.len() as u32), None, &inputs);
    let node = graph.insert_before_end(view.preheader, node);
    graph.origins.note_copy(node, counter.test.0);
    graph.kernels.push(kernel);
    for (number, phi) in (0..).zip(accumulators) {
        graph.nodes[phi].inputs[0] = view.prepare(graph, Op::Reduced(number), graph.kind(phi), &[]);
    }
    Some(())
}

fn choose_width(kernel: &mut Kernel, trips: f32) -> Option<()> {
    (kernel.lanes, kernel.vectors_per_turn) = (vectors::WIDTH / kernel.widest_lane(), 1);
    kernel.wide_code = (trips >= kernel.lanes as f32 * MIN_WIDE_VECTORS).then(|| vectors::compile(kernel)).flatten();
    if kernel.wide_code.is_some() {
        return Some(());
    }
    kernel.lanes = NARROW_VECTOR / kernel.widest_lane();
    kernel.vectors_per_turn = if trips >= kernel.lanes as f32 * MIN_UNROLLED_VECTORS { 4 } else { 1 };
    (trips >= kernel.lanes as f32 * MIN_VECTORS).then_some(())
}

/// The loop's turns, rounded down to a multiple of `granule`. Its range checks have shown that they fit in an int.
fn element_count(graph: &mut Graph, view: &LoopView, counter: Counter, granule: usize) -> Value {
    let (low, high) = if counter.counts_up { (counter.start, counter.limit) } else { (counter.limit, counter.start) };
    let [zero, last, mask] = [0, counter.includes_limit.into(), -(granule as i32)].map(|number| graph.int(number));
    let distance = view.binary(graph, BinaryOp::Sub, high, low);
    let turns = view.binary(graph, BinaryOp::Add, distance, last);
    let rounded = view.binary(graph, BinaryOp::And, turns, mask);
    view.prepare(graph, Op::Select(Test::signed(Condition::Lt)), Kind::Int, &[low, high, rounded, zero])
}

/// The pairs of accesses, in the order of the code, that could be to one array and of which one is a store.
fn conflicts(kernel: &Kernel) -> Vec<(Element, Element)> {
    let accesses =
        kernel.steps.iter().filter_map(|&(step, _)| Some((step.element()?, matches!(step, Lanes::Store(..)))));
    let accesses: Vec<(Element, bool)> = accesses.collect();
    let pairs = accesses.iter().enumerate().flat_map(|(at, first)| std::iter::repeat(first).zip(&accesses[at + 1..]));
    let pairs = pairs.filter(|(first, second)| (first.1 || second.1) && first.0.stored == second.0.stored);
    pairs.map(|(first, second)| (first.0, second.0)).collect()
}

/// `count`, or 0 if the second access touches what the first one would only in a later turn of the same vector.
fn unless_overlapping(
    graph: &mut Graph,
    view: &LoopView,
    kernel: &Kernel,
    inputs: &[Value],
    accesses: [Element; 2],
    count: Value,
) -> Value {
    let [behind, ahead] = if kernel.counts_down { [accesses[1], accesses[0]] } else { accesses };
    let [zero, addend, window] = [0, ahead.addend - behind.addend - 1, kernel.lanes as i32 - 1].map(|it| graph.int(it));
    let distance = view.binary(graph, BinaryOp::Sub, inputs[ahead.offset], inputs[behind.offset]);
    let distance = view.binary(graph, BinaryOp::Add, distance, addend);
    if graph.integer(distance).is_some_and(|distance| distance < 0) {
        return count;
    }
    let in_one_array = view.prepare(graph, Op::Select(Test::BELOW), Kind::Int, &[distance, window, zero, count]);
    let arrays = [inputs[behind.array], inputs[ahead.array]];
    view.prepare(graph, Op::Select(Test::EQUAL), Kind::Int, &[arrays[0], arrays[1], in_one_array, count])
}
