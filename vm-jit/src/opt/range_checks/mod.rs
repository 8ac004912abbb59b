//! Takes the checks out of counted loops: range checks, by [`predication`], and the poll of a loop that soon ends.
//!
//! A loop whose range checks are gone ends within an array's length. The pass also notes each counter's bounds.

mod predication;

use super::loops::{Bet, Counter, LoopView};
use crate::ir::*;
use predication::Predication;
use vm_classfile::{Condition, Kind};
use vm_core::profile::Surprises;

/// Shorter loops do not win back the checks in front.
const MIN_TRIPS: f32 = 4.0;
/// A loop of at most so many turns needs no poll. One is taken for such if it usually has far fewer.
const MAX_UNPOLLED_TRIPS: i64 = 1 << 20;
const USUAL_UNPOLLED_TRIPS: f32 = 64.0;

pub fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    cfg.loops.keys().for_each(|id| _ = order_the_exit_test(graph, &LoopView::new(graph, &cfg, id)));
    let counted = |id| {
        let view = LoopView::new(graph, &cfg, id);
        view.counter(graph).filter(|counter| graph.kind(counter.phi) == Kind::Int).map(|counter| (id, counter))
    };
    let loops: Vec<(LoopId, Counter)> = cfg.loops.keys().filter_map(counted).collect();
    loops.iter().rev().for_each(|&(_, counter)| note_bounds(graph, counter, false));
    for &(id, counter) in &loops {
        let view = LoopView::new(graph, &cfg, id);
        let bet = view.bet(graph, Surprises::RANGE);
        let predication = bet.map(|bet| Predication { view: &view, counter, bet });
        let is_within_array = view.trips(graph) >= MIN_TRIPS && predication.is_some_and(|it| it.run(graph));
        if view.is_innermost
            && !view.nodes(graph).any(|node| graph[node].op.is_slow())
            && (is_within_array || is_short(graph, &view, counter, bet))
        {
            graph.remove_poll(view.header);
        }
    }
    !loops.is_empty()
}

/// Makes `i != end`, as iterators have it, `i < end`, by betting that `i` starts no later.
fn order_the_exit_test(graph: &mut Graph, view: &LoopView) -> Option<()> {
    let branch = graph.terminator(view.header);
    let (Op::Branch(test @ (Test::EQUAL | Test::NOT_EQUAL)), &[first, second]) =
        (graph[branch].op, &graph[branch].inputs[..])
    else {
        return None;
    };
    let [if_equal, otherwise] =
        [test != Test::EQUAL, test == Test::EQUAL].map(|way| graph[view.header].successors[usize::from(way)]);
    let (phi, end) = if view.is_invariant(first) { (second, first) } else { (first, second) };
    let is_counter = graph[view.header].phis.contains(&phi) && graph.integer(view.step_of(graph, phi)?) == Some(1);
    (is_counter && view.is_invariant(end) && !view.contains(if_equal) && view.contains(otherwise)).then_some(())?;
    view.require(graph, view.bet(graph, Surprises::RANGE)?, Test::signed(Condition::Le), graph[phi].inputs[0], end);
    let condition = if test == Test::EQUAL { Condition::Ge } else { Condition::Lt };
    graph.nodes[branch] = Node::new(Op::Branch(Test::signed(condition)), None, &[phi, end]);
    Some(())
}

/// The counter stays between its start and one step past its limit, unless it can wrap.
fn note_bounds(graph: &mut Graph, counter: Counter, is_guarded: bool) {
    let Counter { counts_up, lead, includes_limit, .. } = counter;
    let [start, limit, step] = [counter.start, counter.limit, counter.step].map(|value| graph.bounds(value));
    let (low, high) = match counts_up {
        true => (start.0, start.1.max(limit.1 - lead - i64::from(!includes_limit) + step.1)),
        false => (start.0.min(limit.0 - lead + i64::from(!includes_limit) + step.0), start.1),
    };
    let fits = |bound: i64| i32::try_from(bound).is_ok() && i32::try_from(bound + lead).is_ok();
    if is_guarded || (fits(low) && fits(high) && (step.0 > 0) == counts_up) {
        graph.note_bounds(counter.phi, (low, high));
    }
}

/// Whether the loop is sure to end soon. If the profile says that it does, that can be bet on.
fn is_short(graph: &mut Graph, view: &LoopView, counter: Counter, bet: Option<Bet>) -> bool {
    let Some((low, high)) = graph[counter.phi].stamp.bounds else { return false };
    if i64::from(high) - i64::from(low) <= MAX_UNPOLLED_TRIPS {
        return true;
    }
    let Some(bet) = bet.filter(|_| (2.0..=USUAL_UNPOLLED_TRIPS).contains(&view.trips(graph))) else { return false };
    let (near, far) = if counter.counts_up { (counter.start, counter.limit) } else { (counter.limit, counter.start) };
    let (furthest, far) = (view.widened(graph, near, MAX_UNPOLLED_TRIPS), view.widened(graph, far, 0));
    view.require(graph, bet, Test::signed(Condition::Le), far, furthest);
    true
}
