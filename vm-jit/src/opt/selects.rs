//! Turns a branch whose two ways only compute a few values into selects, unless the profile says that it is easy to
//! predict. A minimum, a maximum or a boolean becomes one in any case.

use super::tidy;
use crate::ir::*;
use rustc_hash::FxHashMap;
use vm_classfile::Kind;

const MAX_NODES: usize = 4;
const MAX_SELECTS: usize = 2;
/// The CPU predicts all but the first of the branches on one test.
const MAX_REPEATS: usize = 2;
/// A branch is left alone if its rarer way has less than this share.
const UNPREDICTABLE_SHARE: f32 = 0.15;

pub fn run(graph: &mut Graph) -> bool {
    let cfg = Cfg::new(graph);
    let test_of = |graph: &Graph, block: BlockId| {
        let end = &graph[*graph[block].nodes.last()?];
        matches!(end.op, Op::Branch(_)).then(|| (end.op, graph.origin(end.inputs[0]), graph.origin(end.inputs[1])))
    };
    let mut repeats = FxHashMap::<_, usize>::default();
    cfg.order.iter().filter_map(|&block| test_of(graph, block)).for_each(|test| *repeats.entry(test).or_default() += 1);
    let is_alone =
        |graph: &Graph, block| test_of(graph, block).is_some_and(|test| repeats.get(&test) <= Some(&MAX_REPEATS));
    let converted =
        cfg.order.iter().filter(|&&block| is_alone(graph, block) && convert(graph, block).is_some()).count();
    if converted > 0 {
        tidy::run(graph);
    }
    converted > 0
}

fn is_cheap(node: &Node) -> bool {
    let is_integer = matches!(node.kind, Some(Kind::Int | Kind::Long));
    is_integer && matches!(node.op, Op::Binary(_) | Op::Negate | Op::Convert(_)) && !node.op.divides()
}

/// Merges the two ways into the first, which then leads on alone.
fn convert(graph: &mut Graph, block: BlockId) -> Option<()> {
    let branch = graph[*graph[block].nodes.last()?].clone();
    let (Op::Branch(test), &[if_true, if_false]) = (branch.op, &graph[block].successors[..]) else { return None };
    let (&[join], &[other]) = (&graph[if_true].successors[..], &graph[if_false].successors[..]) else { return None };
    let work: Vec<Value> = [if_true, if_false]
        .iter()
        .flat_map(|&way| graph[way].nodes.split_last())
        .flat_map(|(_, body)| body)
        .copied()
        .collect();
    let [first, second] = [if_true, if_false].map(|way| graph[join].predecessors.iter().position(|&from| from == way));
    let (first, second) = (first?, second.filter(|_| join == other)?);
    let differing: Vec<Value> =
        graph[join].phis.iter().copied().filter(|&phi| graph[phi].inputs[first] != graph[phi].inputs[second]).collect();
    let (rarer, total) =
        (graph[if_true].frequency.min(graph[if_false].frequency), graph[if_true].frequency + graph[if_false].frequency);
    let inputs_for = |graph: &Graph, phi: Value| {
        [branch.inputs[0], branch.inputs[1], graph[phi].inputs[first], graph[phi].inputs[second]]
    };
    let is_one_operation = |inputs: [Value; 4]| {
        let results = [inputs[2], inputs[3]].map(|result| graph.integer(result));
        matches!(results, [Some(0), Some(1)] | [Some(1), Some(0)])
            || graph.as_extreme(Op::Select(test), &inputs).is_some()
    };
    let is_free = work.is_empty() && differing.iter().all(|&phi| is_one_operation(inputs_for(graph, phi)));
    let is_worthwhile = work.len() <= MAX_NODES
        && work.iter().all(|&node| is_cheap(&graph[node]))
        && differing.len() <= MAX_SELECTS
        && differing.iter().all(|&phi| matches!(graph.kind(phi), Kind::Int | Kind::Long))
        && (is_free || rarer >= total * UNPREDICTABLE_SHARE);
    is_worthwhile.then_some(())?;

    let end = graph.terminator(block);
    graph.nodes[end] = Node::new(Op::Goto, None, &[]);
    graph.blocks[block].successors.truncate(1);
    graph.blocks[if_false].predecessors.clear();
    let goto = graph.terminator(if_true);
    graph.blocks[if_true].nodes = work.into_iter().chain([goto]).collect();
    graph.blocks[if_true].frequency = total;
    graph.blocks[if_false].nodes.clear();
    for phi in differing {
        let inputs = inputs_for(graph, phi);
        graph.nodes[phi].inputs[first] =
            graph.insert_before_end(if_true, Node::new(Op::Select(test), graph.kind(phi), &inputs));
    }
    Some(())
}
