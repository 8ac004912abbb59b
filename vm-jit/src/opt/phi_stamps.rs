//! Finds what is known about the references that go round loops, which the builder could not see yet.
//!
//! It starts from the guess that a phi adds nothing to its inputs, and weakens that until nothing changes.

use crate::ir::{Cfg, Graph, Stamp, Value};
use rustc_hash::FxHashMap;
use vm_classfile::Kind;

/// Enough for any usual nesting. Without agreement by then, nothing is learnt.
const MAX_ROUNDS: usize = 5;

pub fn infer(graph: &mut Graph, cfg: &Cfg) {
    let phis = cfg.order.iter().flat_map(|&block| &graph[block].phis).copied();
    let phis: Vec<Value> = phis.filter(|&phi| graph.kind(phi) == Kind::Reference).collect();
    let mut guesses: FxHashMap<Value, Option<Stamp>> = phis.iter().map(|&phi| (phi, None)).collect();
    for _ in 0..MAX_ROUNDS {
        let mut is_settled = true;
        for &phi in &phis {
            let stamp_of = |input: Value| match guesses.get(&graph.origin(input)) {
                Some(guess) => guess.map(|guess| (input, graph[input].stamp.and(guess))),
                None => Some((input, graph[input].stamp)),
            };
            let guess = Some(graph.merged_stamp(graph[phi].inputs.iter().filter_map(|&input| stamp_of(input))));
            is_settled &= guesses.insert(phi, guess) == Some(guess);
        }
        if is_settled {
            for (phi, guess) in guesses {
                graph.nodes[phi].stamp = graph[phi].stamp.and(guess.unwrap_or_default());
            }
            return;
        }
    }
}
