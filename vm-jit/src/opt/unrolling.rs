//! Unrolls small innermost loops: completely if they have a few turns that can be counted now, and otherwise several
//! turns at a time, with the loop itself left to finish. Even one turn at a time gains, since the test moves to the
//! end.

use super::duplication::{Cursor, Duplicator};
use super::loops::{Counter, LoopView, transform_hot_loops};
use crate::ir::*;
use vm_classfile::{BinaryOp, Condition, Kind};
use vm_core::profile::Surprises;

const MAX_COMPLETE_TURNS: i64 = 16;
/// Nodes that the copies of one loop may have.
const COMPLETE_BUDGET: usize = 320;
const PARTIAL_BUDGET: usize = 64;
const MAX_TURNS_AT_A_TIME: usize = 4;
/// The loop must run this many times as long as its unrolled turns.
const MIN_ROUNDS: f32 = 5.0;

pub fn completely(graph: &mut Graph) -> bool {
    transform_hot_loops(graph, |graph, view| unroll_completely(graph, view).is_some())
}

pub fn partly(graph: &mut Graph) -> bool {
    transform_hot_loops(graph, |graph, view| unroll_partly(graph, view).is_some())
}

/// The counter, if the loop is one that could gain, and its step if that is a small constant.
fn simple_counter(graph: &Graph, view: &LoopView) -> Option<(Counter, Option<i64>)> {
    (view.is_innermost && !view.nodes(graph).any(|node| graph[node].op.is_call())).then_some(())?;
    let counter = view.counter(graph)?;
    let step = graph.integer(counter.step).filter(|step| step.unsigned_abs() < 1 << 16);
    // Then a value that passes the test has not wrapped on its way there.
    (counter.lead == 0 || Some(counter.lead) == step).then_some((counter, step))
}

fn unroll_completely(graph: &mut Graph, view: &LoopView) -> Option<()> {
    let (counter, Some(step)) = simple_counter(graph, view)? else { return None };
    (graph.kind(counter.phi) == Kind::Int && matches!(graph[counter.test.0].op, Op::Branch(_))).then_some(())?;
    let ((base, start), (limit_base, limit)) = (graph.as_sum(counter.start), graph.as_sum(counter.limit));
    let distance = (limit - start - counter.lead) * step.signum() + i64::from(counter.includes_limit);
    let turns = (distance.max(0) + step.abs() - 1) / step.abs();
    (base == limit_base && turns <= MAX_COMPLETE_TURNS && turns as usize * view.size(graph) <= COMPLETE_BUDGET)
        .then_some(())?;
    // Nothing that the test sees may have wrapped.
    let seen = [start, limit, start + counter.lead + turns * step];
    let least = i64::from(i32::MIN) - seen.iter().min()?;
    let greatest = i64::from(i32::MAX) - seen.iter().max()?;
    let (low, high) = base.map_or((0, 0), |base| graph.bounds(base));
    for (is_needed, condition, bound) in
        [(low < least, Condition::Ge, least), (high > greatest, Condition::Le, greatest)]
    {
        if is_needed {
            let (bet, bound) = (view.bet(graph, Surprises::RANGE)?, graph.int(bound.try_into().ok()?));
            view.require(graph, bet, Test::signed(condition), base?, bound);
        }
    }

    let frequency = graph[view.preheader].frequency;
    let (mut duplicator, mut cursor) = Duplicator::begin(graph, view);
    for number in 0..=turns {
        let (turn, end) = duplicator.add_turn(graph, cursor, frequency);
        turn.settle_test(graph, view, counter, number < turns);
        turn.remove_poll(graph, view);
        cursor = end;
    }
    duplicator.finish(graph, cursor);
    Some(())
}

fn unroll_partly(graph: &mut Graph, view: &LoopView) -> Option<()> {
    let (counter, step) = simple_counter(graph, view)?;
    let affordable = (PARTIAL_BUDGET / view.size(graph)).min((view.trips(graph) / MIN_ROUNDS) as usize);
    let turns = 1 << affordable.min(step.map_or(1, |_| MAX_TURNS_AT_A_TIME)).checked_ilog2().unwrap_or(0);
    let gains_alone = || {
        let is_tested_first = counter.test.1 == view.header && counter.lead == 0;
        is_tested_first && view.size(graph) <= PARTIAL_BUDGET && view.trips(graph) >= MIN_ROUNDS / 2.0
    };
    ((turns > 1 || gains_alone()) && !view.nodes(graph).any(|node| graph[node].op.is_slow())).then_some(())?;

    let bound = bound_for(graph, view, counter, counter.lead + (turns - 1) * step.unwrap_or(0));
    let position = graph[view.header].phis.iter().position(|&phi| phi == counter.phi)?;
    let condition = if counter.includes_limit && turns == 1 { Condition::Le } else { Condition::Lt };
    let test = Test::signed(if counter.counts_up { condition } else { condition.swapped() });
    let has_room = |cursor: &Cursor| Node::new(Op::Branch(test), None, &[cursor.carried[position], bound]);
    let (entries, rounds) = (graph[view.preheader].frequency, graph[view.header].frequency / turns as f32);
    let (mut duplicator, start) = Duplicator::begin(graph, view);
    let branch = has_room(&start);
    let [enter, skip] = start.fork(graph, branch, [entries * 0.9, entries * 0.1]);
    let header = duplicator.join(graph, [enter], rounds);
    let ((low, high), (least, greatest)) = (graph.bounds(counter.phi), graph.bounds(bound));
    let (low, high) = if counter.counts_up { (low, high.min(greatest)) } else { (low.max(least), high) };
    graph.note_bounds(header.carried[position], (low, high));

    let mut cursor = header.clone();
    for number in 0..turns {
        let (turn, end) = duplicator.add_turn(graph, cursor, rounds);
        turn.settle_test(graph, view, counter, true);
        if number > 0 {
            turn.remove_poll(graph, view);
        }
        cursor = end;
    }
    let branch = has_room(&cursor);
    let [again, leave] = cursor.fork(graph, branch, [rounds - entries, entries]);
    again.jump(graph, &header);
    let rest = duplicator.join(graph, [leave, skip], entries);
    view.set_trips(graph, turns as f32 / 2.0 + 1.0);
    if turns == 1 {
        view.settle_test(graph, counter, counter.test.0, false);
        graph.remove_poll(view.header);
    }
    duplicator.finish(graph, rest);
    Some(())
}

/// While the counter has not reached this, it still passes its test `span` further on.
fn bound_for(graph: &mut Graph, view: &LoopView, counter: Counter, span: i64) -> Value {
    if span == 0 {
        return counter.limit;
    }
    let (kind, span) = (graph.kind(counter.phi), span - span.signum() * i64::from(counter.includes_limit));
    let (least, greatest) = if kind == Kind::Int { (i32::MIN.into(), i32::MAX.into()) } else { (i64::MIN, i64::MAX) };
    let (clamp, end) = if counter.counts_up { (MathOp::Max, least) } else { (MathOp::Min, greatest) };
    let [nearest, back] = [end + span, -span].map(|number| graph.constant(kind, number as u64));
    let limit = view.prepare(graph, Op::Math(clamp), kind, &[counter.limit, nearest]);
    view.binary(graph, BinaryOp::Add, limit, back)
}
