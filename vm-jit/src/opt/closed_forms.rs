//! Removes a counted loop that only adds the same amounts to its variables each turn, by multiplying instead.

use super::loops::{LoopView, transform_hot_loops};
use crate::ir::*;
use vm_classfile::{BasicType, BinaryOp, Condition, Kind};

pub fn run(graph: &mut Graph) -> bool {
    transform_hot_loops(graph, |graph, view| skip_to_the_end(graph, view).is_some())
}

fn skip_to_the_end(graph: &mut Graph, view: &LoopView) -> Option<()> {
    let counter = view.counter(graph).filter(|it| it.lead == 0 && matches!(graph.integer(it.step), Some(1 | -1)))?;
    let is_idle = |op: Op| op.is_pure() || op.is_note() || matches!(op, Op::Goto | Op::Poll);
    view.nodes(graph).all(|node| node == counter.test.0 || is_idle(graph[node].op)).then_some(())?;
    let (least, greatest) = graph.bounds(counter.limit);
    let can_reach_the_edge = least <= i32::MIN.into() || greatest >= i32::MAX.into();
    (!counter.includes_limit || !can_reach_the_edge).then_some(())?;
    let phis = graph[view.header].phis.iter().map(|&phi| Some((phi, view.step_of(graph, phi)?)));
    let steps: Vec<(Value, Value)> = phis.collect::<Option<_>>()?;

    let as_long = |graph: &mut Graph, value| view.prepare(graph, Op::Convert(BasicType::Long), Kind::Long, &[value]);
    let [mut low, mut high] = [counter.start, counter.limit].map(|value| as_long(graph, value));
    if !counter.counts_up {
        (low, high) = (high, low);
    }
    let [zero, last] = [0, counter.includes_limit.into()].map(|number| graph.long(number));
    let distance = view.binary(graph, BinaryOp::Sub, high, low);
    let turns = view.binary(graph, BinaryOp::Add, distance, last);
    let turns = view.prepare(graph, Op::Select(Test::signed(Condition::Le)), Kind::Long, &[low, high, turns, zero]);
    for (phi, step) in steps {
        let kind = graph.kind(phi);
        let turns =
            if kind == Kind::Int { view.prepare(graph, Op::Convert(BasicType::Int), kind, &[turns]) } else { turns };
        let total = view.binary(graph, BinaryOp::Mul, turns, step);
        graph.nodes[phi].inputs[0] = view.binary(graph, BinaryOp::Add, graph[phi].inputs[0], total);
    }
    view.settle_test(graph, counter, counter.test.0, false);
    Some(())
}
