//! Which locals may still be read, and as what: a backward analysis over basic blocks.
//!
//! Every instruction of a covered block counts as able to reach the block's handlers, as it does for the verifier.
//! Verified code therefore reads a live local as one kind on all paths, and that is the kind of the value in it.

use smallvec::SmallVec;

use crate::{Bci, Block, Code, ControlFlow, Instruction, Kind, Locals};

/// What a run of instructions does to the locals.
#[derive(Default)]
struct Accesses {
    read_first: Locals,
    written: Locals,
}

impl Accesses {
    fn of(code: &Code<'_>, start: Bci, end: Bci) -> Self {
        let mut accesses = Self::default();
        for (_, instruction) in code.instructions_in(start, end) {
            match instruction {
                Instruction::Load(kind, slot) => accesses.read(slot, kind),
                Instruction::Increment(slot, _) => accesses.read(slot, Kind::Int),
                Instruction::Store(kind, slot) => accesses.written.insert(slot, kind),
                _ => {}
            }
        }
        accesses
    }

    fn read(&mut self, slot: u16, kind: Kind) {
        if !self.written.contains(slot) {
            self.read_first.insert(slot, kind);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Liveness {
    /// For each block, the locals that are live where it starts.
    entries: Vec<Locals>,
}

impl Liveness {
    pub fn analyze(code: &Code<'_>, flow: &ControlFlow) -> Self {
        let blocks = &flow.blocks;
        let accesses: Vec<_> = blocks.iter().map(|block| Accesses::of(code, block.start, block.end)).collect();
        let mut predecessors = vec![SmallVec::<[u32; 4]>::new(); blocks.len()];
        let mut pending = Vec::with_capacity(blocks.len());
        for (index, block) in (0..).zip(blocks).filter(|(_, block)| block.reachable) {
            pending.push(index);
            for &successor in block.successors.iter().chain(&block.handlers) {
                predecessors[successor as usize].push(index);
            }
        }
        let mut liveness = Self { entries: vec![Locals::default(); blocks.len()] };
        let mut is_pending = vec![true; blocks.len()];
        // A queue, last block first: a stack would push each newly live local through the method by itself.
        let mut pending: std::collections::VecDeque<u32> = pending.into();
        while let Some(index) = pending.pop_back().map(|index| index as usize) {
            is_pending[index] = false;
            let live = liveness.live_before(&accesses[index], &blocks[index]);
            if live != liveness.entries[index] {
                liveness.entries[index] = live;
                for &predecessor in &predecessors[index] {
                    if !std::mem::replace(&mut is_pending[predecessor as usize], true) {
                        pending.push_front(predecessor);
                    }
                }
            }
        }
        liveness
    }

    /// The locals that may be read before they are written, starting just before the instruction at `bci`.
    pub fn live_at(&self, code: &Code<'_>, flow: &ControlFlow, bci: Bci) -> Locals {
        let index = flow.block_at(bci);
        let block = &flow.blocks[index];
        if bci == block.start {
            return self.entries[index].clone();
        }
        self.live_before(&Accesses::of(code, bci, block.end), block)
    }

    /// What is live before the last instructions of `block`, which make these accesses.
    fn live_before(&self, accesses: &Accesses, block: &Block) -> Locals {
        let mut live = accesses.read_first.clone();
        for &successor in &block.successors {
            live.add(&self.entries[successor as usize], &accesses.written);
        }
        for &handler in &block.handlers {
            live.add(&self.entries[handler as usize], &Locals::default());
        }
        live
    }
}
