//! Puts copies of a loop's turn in front of the loop, for peeling, unrolling and unswitching.
//!
//! The copies leave through the loop's own exits, so what follows gets phis for the values that it takes from the loop.

use super::loops::{Counter, LoopView};
use super::ssa::Variable;
use super::tidy;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// An unfinished block between two turns, and what the header's phis hold there.
#[derive(Clone)]
pub struct Cursor {
    pub block: BlockId,
    pub carried: Vec<Value>,
}

/// One copy of the loop's blocks and values.
#[derive(Default)]
pub struct Turn {
    blocks: FxHashMap<BlockId, BlockId>,
    values: FxHashMap<Value, Value>,
}

impl Turn {
    fn value(&self, original: Value) -> Value {
        self.values.get(&original).copied().unwrap_or(original)
    }

    pub fn settle_test(&self, graph: &mut Graph, view: &LoopView, counter: Counter, goes_on: bool) {
        view.settle_test(graph, counter, self.value(counter.test.0), goes_on);
    }

    pub fn remove_poll(&self, graph: &mut Graph, view: &LoopView) {
        graph.remove_poll(self.blocks[&view.header]);
    }
}

pub struct Duplicator<'a> {
    view: &'a LoopView<'a>,
    /// The loop's blocks, and one on each edge out of it.
    region: Vec<BlockId>,
    turns: Vec<Turn>,
    states: StateCopier,
}

/// The exit's checkpoint moves to the new block, so that each copy of the loop has its own.
fn split_exit(graph: &mut Graph, from: BlockId, exit: BlockId) -> BlockId {
    let between = graph.split_edge(from, exit);
    let mut notes = graph[exit].nodes.iter().map(|&node| &graph[node]).take_while(|node| node.op.is_note());
    if let Some(position) = notes.position(|node| node.op == Op::Checkpoint && node.inputs.is_empty()) {
        let checkpoint = graph.blocks[exit].nodes.remove(position);
        graph.blocks[between].nodes.insert(0, checkpoint);
    }
    between
}

impl<'a> Duplicator<'a> {
    /// Cuts the way into the loop. The graph is whole again after `finish`.
    pub fn begin(graph: &mut Graph, view: &'a LoopView<'a>) -> (Duplicator<'a>, Cursor) {
        let mut region = view.blocks.to_vec();
        for &block in view.blocks {
            let exits = graph[block].successors.clone().into_iter().filter(|&next| !view.contains(next));
            region.extend(exits.map(|exit| split_exit(graph, block, exit)));
        }
        let block = graph.add_block(graph[view.preheader].frequency);
        graph.blocks[view.preheader].successors.clear();
        graph.add_edge(view.preheader, block);
        let carried = graph[view.header].phis.iter().map(|&phi| graph[phi].inputs[0]).collect();
        (Duplicator { view, region, turns: Vec::new(), states: StateCopier::default() }, Cursor { block, carried })
    }

    /// Where `cursors` meet. More can be added with `jump`.
    pub fn join(&self, graph: &mut Graph, cursors: impl IntoIterator<Item = Cursor>, frequency: f32) -> Cursor {
        let block = graph.add_block(frequency);
        let mut joined = Cursor { block, carried: Vec::new() };
        for phi in graph[self.view.header].phis.clone() {
            joined.carried.push(graph.add_phi(block, graph.kind(phi), &[]));
            graph.nodes[joined.carried[joined.carried.len() - 1]].stamp = graph[phi].stamp;
        }
        cursors.into_iter().for_each(|cursor| cursor.jump(graph, &joined));
        joined
    }

    /// Adds a turn that runs `frequency` times, and returns it with the place where it comes round.
    pub fn add_turn(&mut self, graph: &mut Graph, from: Cursor, frequency: f32) -> (&Turn, Cursor) {
        let header = self.view.header;
        let (mut turn, share) = (Turn::default(), frequency / graph[header].frequency.max(f32::MIN_POSITIVE));
        turn.values.extend(graph[header].phis.iter().copied().zip(from.carried));
        for &block in &self.region {
            let Block { phis, nodes, frequency, .. } = graph[block].clone();
            let copy = graph.add_block(frequency * share);
            turn.blocks.insert(block, copy);
            let mut duplicate = |original: Value| {
                let copy = graph.duplicate(original);
                turn.values.insert(original, copy);
                copy
            };
            let phis = phis.into_iter().filter(|_| block != header).map(&mut duplicate).collect();
            let nodes = nodes.into_iter().map(duplicate).collect();
            (graph.blocks[copy].phis, graph.blocks[copy].nodes) = (phis, nodes);
        }
        for copy in self.region.iter().map(|block| turn.blocks[block]) {
            for node in [&graph[copy].phis[..], &graph[copy].nodes].concat() {
                self.states.rewrite(graph, node, |value| turn.value(value));
            }
        }
        self.region.iter().for_each(|&block| self.copy_edges(graph, block, &turn));
        graph.append(from.block, Node::new(Op::Goto, None, &[]));
        graph.add_edge(from.block, turn.blocks[&header]);

        let end = self.join(graph, [], frequency);
        for (position, latch) in graph[header].predecessors.clone().into_iter().enumerate().skip(1) {
            let carried = graph[header].phis.iter().map(|&phi| turn.value(graph[phi].inputs[position])).collect();
            graph.blocks[turn.blocks[&latch]].nodes.pop();
            Cursor { block: turn.blocks[&latch], carried }.jump(graph, &end);
        }
        (self.turns.push_mut(turn), end)
    }

    /// All but the edges into the header.
    fn copy_edges(&self, graph: &mut Graph, block: BlockId, turn: &Turn) {
        let (copy, header) = (turn.blocks[&block], self.view.header);
        if block != header {
            graph.blocks[copy].predecessors = graph[block].predecessors.iter().map(|from| turn.blocks[from]).collect();
        }
        for next in graph[block].successors.clone().into_iter().filter(|&next| next != header) {
            match turn.blocks.get(&next) {
                Some(&next) => graph.blocks[copy].successors.push(next),
                None => graph.add_edge(copy, next),
            }
        }
    }

    /// Adds the `LoopEntry` for a loop that starts after `cursor`.
    pub fn mark_entry(&mut self, graph: &mut Graph, cursor: &Cursor) {
        let Block { phis, nodes, .. } = &graph[self.view.header];
        let carried: FxHashMap<_, _> = phis.iter().copied().zip(cursor.carried.iter().copied()).collect();
        if let Some(state) = nodes.iter().find(|&&node| graph[node].op == Op::Poll).and_then(|&poll| graph[poll].state)
        {
            let state = self.states.copy(graph, state, |value| carried.get(&value).copied().unwrap_or(value), &[]);
            graph.append(cursor.block, Node::new(Op::LoopEntry, None, &[]).with_state(state));
        }
    }

    /// Goes on from `cursor` into the loop itself.
    pub fn finish(mut self, graph: &mut Graph, cursor: Cursor) {
        let header = self.view.header;
        self.mark_entry(graph, &cursor);
        graph.append(cursor.block, Node::new(Op::Goto, None, &[]));
        graph.blocks[cursor.block].successors.push(header);
        graph.blocks[header].predecessors[0] = cursor.block;
        graph.blocks[header]
            .phis
            .iter()
            .zip(cursor.carried)
            .for_each(|(&phi, value)| graph.nodes[phi].inputs[0] = value);
        self.repair_later_uses(graph);
        tidy::run(graph);
    }

    /// The original blocks outside the loop that can use its values.
    fn later_blocks(&self) -> impl Iterator<Item = BlockId> {
        let LoopView { cfg, header, .. } = *self.view;
        cfg.order.iter().copied().filter(move |&block| cfg.dominates(header, block) && !self.view.contains(block))
    }

    fn repair_later_uses(&mut self, graph: &mut Graph) {
        let mut variables = FxHashMap::<Value, Variable>::default();
        let exits = &self.region[self.view.blocks.len()..];
        let mut value_in = |graph: &mut Graph, value: Value, block: BlockId| {
            let variable = variables.entry(value).or_insert_with(|| {
                let mut variable = Variable::like(graph, value);
                for &exit in exits {
                    variable.define(exit, value);
                    self.turns.iter().for_each(|turn| variable.define(turn.blocks[&exit], turn.value(value)));
                }
                variable
            });
            variable.at_end(graph, block)
        };
        let original_phis: FxHashSet<Value> =
            self.view.cfg.order.iter().flat_map(|&block| &graph[block].phis).copied().collect();
        let mut renamings = Vec::new();
        for block in self.later_blocks() {
            let used = graph[block].nodes.iter().flat_map(|&node| graph.uses(node));
            let used: Vec<Value> = used.filter(|&value| !self.view.is_invariant(value)).collect();
            let values = used.into_iter().map(|value| (value, value_in(graph, value, block))).collect();
            renamings.push((block, Turn { values, ..Turn::default() }));
            for next in graph[block].successors.clone() {
                let position = graph.position_among_predecessors(block, next);
                for phi in graph[next].phis.clone().into_iter().filter(|&phi| original_phis.contains(&phi)) {
                    let input = graph[phi].inputs[position];
                    if !self.view.is_invariant(input) {
                        graph.nodes[phi].inputs[position] = value_in(graph, input, block);
                    }
                }
            }
        }
        // With the needless phis gone first, states that were one stay one, and so do their exits.
        let phis: Vec<Value> = variables.into_values().flat_map(|variable| variable.phis).collect();
        let needless = tidy::trivial_phis(graph, &phis);
        for (block, mut renaming) in renamings.into_iter().filter(|(_, renaming)| !renaming.values.is_empty()) {
            renaming.values.values_mut().for_each(|value| *value = needless.resolve(*value));
            for node in graph[block].nodes.clone() {
                self.states.rewrite(graph, node, |value| renaming.value(value));
            }
        }
        needless.apply(graph);
    }
}

impl Cursor {
    /// Ends the block with a jump to one that `Duplicator::join` made.
    pub fn jump(self, graph: &mut Graph, target: &Cursor) {
        graph.append(self.block, Node::new(Op::Goto, None, &[]));
        graph.add_edge(self.block, target.block);
        target.carried.iter().zip(self.carried).for_each(|(&phi, value)| graph.nodes[phi].inputs.push(value));
    }

    /// Ends the block with a branch, whose ways run as often as `frequencies` says.
    pub fn fork(self, graph: &mut Graph, branch: Node, frequencies: [f32; 2]) -> [Cursor; 2] {
        graph.append(self.block, branch);
        frequencies.map(|frequency| {
            let block = graph.add_block(frequency);
            graph.add_edge(self.block, block);
            Cursor { block, carried: self.carried.clone() }
        })
    }
}
