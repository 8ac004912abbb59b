//! Puts a variable with several definitions into SSA form, on demand.
//!
//! It adds a phi at every merge between a use and the definitions. `tidy` drops those that were not needed.

use crate::ir::{BlockId, Graph, Stamp, Value};
use rustc_hash::FxHashMap;
use vm_classfile::Kind;

pub struct Variable {
    kind: Kind,
    stamp: Stamp,
    defined: FxHashMap<BlockId, Value>,
    on_entry: FxHashMap<BlockId, Value>,
    pub phis: Vec<Value>,
}

impl Variable {
    /// A variable whose values all have the kind and the stamp of `like`.
    pub fn like(graph: &Graph, like: Value) -> Variable {
        let (defined, on_entry, phis) = Default::default();
        Variable { kind: graph.kind(like), stamp: graph[like].stamp, defined, on_entry, phis }
    }

    /// Gives the value at the end of `block`. All definitions come before the first question.
    pub fn define(&mut self, block: BlockId, value: Value) {
        self.defined.insert(block, value);
    }

    pub fn at_end(&mut self, graph: &mut Graph, block: BlockId) -> Value {
        self.defined.get(&block).copied().unwrap_or_else(|| self.at_start(graph, block))
    }

    /// Every path to `block` must pass a definition.
    pub fn at_start(&mut self, graph: &mut Graph, block: BlockId) -> Value {
        let mut unfilled = Vec::new();
        let found = self.nearest(graph, block, &mut unfilled);
        while let Some((phi, merge)) = unfilled.pop() {
            for from in graph[merge].predecessors.clone() {
                let input = self.defined.get(&from).copied();
                let input = input.unwrap_or_else(|| self.nearest(graph, from, &mut unfilled));
                graph.nodes[phi].inputs.push(input);
            }
        }
        found
    }

    /// Goes back to a definition or a merge.
    fn nearest(&mut self, graph: &mut Graph, mut block: BlockId, unfilled: &mut Vec<(Value, BlockId)>) -> Value {
        let mut passed = Vec::new();
        let found = loop {
            if let Some(&known) = self.on_entry.get(&block) {
                break known;
            }
            passed.push(block);
            match graph[block].predecessors[..] {
                [from] if let Some(&defined) = self.defined.get(&from) => break defined,
                [from] => block = from,
                _ => {
                    let phi = graph.add_phi(block, self.kind, &[]);
                    graph.nodes[phi].stamp = self.stamp;
                    unfilled.push((phi, block));
                    self.phis.push(phi);
                    break phi;
                }
            }
        };
        self.on_entry.extend(passed.into_iter().map(|block| (block, found)));
        found
    }
}
