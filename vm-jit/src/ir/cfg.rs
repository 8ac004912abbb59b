//! The order of the blocks, their dominators, and the loops.

use super::{BlockId, Graph};
use cranelift_codegen::entity::{PrimaryMap, SecondaryMap, entity_impl};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LoopId(u32);
entity_impl!(LoopId, "loop");

pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// In the order of [`Cfg::order`], with those of inner loops.
    pub blocks: Vec<BlockId>,
    pub is_innermost: bool,
}

pub struct Cfg {
    /// The reachable blocks in reverse postorder, with the likelier successor first.
    pub order: Vec<BlockId>,
    /// Inner loops come before the loops around them.
    pub loops: PrimaryMap<LoopId, Loop>,
    /// One more than the place in `order`; 0 for an unreachable block.
    rank: SecondaryMap<BlockId, u32>,
    dominator: SecondaryMap<BlockId, Option<BlockId>>,
    /// Each block's number in a preorder of the dominator tree, and the size of its subtree.
    subtree: SecondaryMap<BlockId, (u32, u32)>,
    innermost: SecondaryMap<BlockId, Option<LoopId>>,
}

impl Cfg {
    pub fn new(graph: &Graph) -> Cfg {
        let mut cfg = Cfg {
            order: reverse_postorder(graph),
            loops: PrimaryMap::new(),
            rank: SecondaryMap::new(),
            dominator: SecondaryMap::new(),
            subtree: SecondaryMap::new(),
            innermost: SecondaryMap::new(),
        };
        for (rank, &block) in (1..).zip(&cfg.order) {
            cfg.rank[block] = rank;
        }
        cfg.find_dominators(graph);
        cfg.find_loops(graph);
        cfg
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank[block] != 0
    }

    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.rank[from] >= self.rank[to]
    }

    /// A block dominates itself.
    pub fn dominates(&self, first: BlockId, second: BlockId) -> bool {
        let (start, size) = self.subtree[first];
        self.subtree[second].0.wrapping_sub(start) < size
    }

    pub fn innermost_loop(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block]
    }

    pub fn loop_headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block].filter(|&id| self.loops[id].header == block)
    }

    /// The loops around `block`, from the inside out.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost[block], |&id| self.loops[id].parent)
    }

    /// One pass suffices, since the graph is reducible.
    fn find_dominators(&mut self, graph: &Graph) {
        for &block in &self.order[1..] {
            let forward = graph[block]
                .predecessors
                .iter()
                .copied()
                .filter(|&from| self.is_reachable(from) && !self.is_back_edge(from, block));
            self.dominator[block] = forward.reduce(|mut first, mut second| {
                while first != second {
                    let later = if self.rank[first] > self.rank[second] { &mut first } else { &mut second };
                    *later = self.dominator[*later].expect("only the entry has no dominator");
                }
                first
            });
        }
        for &block in self.order.iter().rev() {
            self.subtree[block].1 += 1;
            if let Some(dominator) = self.dominator[block] {
                self.subtree[dominator].1 += self.subtree[block].1;
            }
        }
        let mut next_child = SecondaryMap::<BlockId, u32>::new();
        for &block in &self.order {
            if let Some(dominator) = self.dominator[block] {
                self.subtree[block].0 = next_child[dominator];
                next_child[dominator] += self.subtree[block].1;
            }
            next_child[block] = self.subtree[block].0 + 1;
        }
    }

    fn find_loops(&mut self, graph: &Graph) {
        for &header in self.order.iter().rev() {
            let mut pending: Vec<_> =
                graph[header].predecessors.iter().copied().filter(|&from| self.is_back_edge(from, header)).collect();
            if pending.is_empty() {
                continue;
            }
            let id = self.loops.push(Loop { header, parent: None, blocks: Vec::new(), is_innermost: true });
            self.innermost[header] = Some(id);
            while let Some(block) = pending.pop() {
                let entered = match self.loops_around(block).last() {
                    _ if self.rank[block] == 0 => continue,
                    Some(outermost) if outermost == id => continue,
                    Some(inner) => {
                        self.loops[inner].parent = Some(id);
                        self.loops[id].is_innermost = false;
                        self.loops[inner].header
                    }
                    None => {
                        self.innermost[block] = Some(id);
                        block
                    }
                };
                pending.extend(&graph[entered].predecessors);
            }
        }
        for &block in &self.order {
            let mut around = self.innermost[block];
            while let Some(id) = around {
                self.loops[id].blocks.push(block);
                around = self.loops[id].parent;
            }
        }
    }
}

fn reverse_postorder(graph: &Graph) -> Vec<BlockId> {
    // The successor that is visited last comes first.
    let by_frequency = |block: BlockId| {
        let mut successors = graph[block].successors.clone();
        successors.sort_by(|&first, &second| graph[second].frequency.total_cmp(&graph[first].frequency));
        (block, successors)
    };
    let (mut order, mut seen) = (Vec::new(), SecondaryMap::<BlockId, bool>::new());
    let mut stack = vec![by_frequency(Graph::ENTRY)];
    while let Some((block, unvisited)) = stack.last_mut() {
        match unvisited.pop() {
            Some(next) if std::mem::replace(&mut seen[next], true) => {}
            Some(next) => stack.push(by_frequency(next)),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
