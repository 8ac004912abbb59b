//! Basic blocks, their edges, and the kinds on the operand stack where each begins.
//!
//! One pass finds the boundaries and one walk from the entry follows the stack, so each instruction is decoded twice.

use smallvec::SmallVec;

use crate::{Bci, Code, ConstantPool, Instruction, Kind};

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub start: Bci,
    /// Exclusive.
    pub end: Bci,
    pub reachable: bool,
    pub is_handler: bool,
    /// A branch in this or a later block comes here. Exception edges do not count.
    pub is_backward_target: bool,
    /// A branch or an exception comes here.
    pub is_jump_target: bool,
    /// One element a slot; empty in an unreachable block. `None` is the second slot of a long or double, or a value
    /// whose kind differs between predecessors, which verified code leaves untouched.
    pub entry_stack: SmallVec<[Option<Kind>; 16]>,
    /// The blocks that control passes to normally, in ascending order and without repeats.
    pub successors: SmallVec<[u32; 4]>,
    /// The handlers that cover this block, in the order of the exception table and without repeats.
    pub handlers: SmallVec<[u32; 4]>,
}

#[derive(Clone, Debug)]
pub struct ControlFlow {
    /// In bytecode order. Each is covered by a handler wholly or not at all.
    pub blocks: Vec<Block>,
}

impl ControlFlow {
    pub fn analyze(code: &Code<'_>, pool: &ConstantPool<'_>) -> Self {
        let (starts, exits) = find_boundaries(code);
        let ends = starts.iter().skip(1).copied().chain([code.end()]);
        let blocks = starts.iter().zip(ends).map(|(&start, end)| Block { start, end, ..Block::default() }).collect();
        let mut flow = Self { blocks };
        flow.link_branches(code, &exits);
        flow.link_handlers(code);
        flow.follow_stack(code, pool);
        flow
    }

    /// The index of the block that contains `bci`.
    #[inline]
    pub fn block_at(&self, bci: Bci) -> usize {
        self.blocks.partition_point(|block| block.start <= bci) - 1
    }

    fn link_branches(&mut self, code: &Code<'_>, exits: &[Bci]) {
        let mut exits = exits.iter().peekable();
        for index in 0..self.blocks.len() {
            let mut successors = SmallVec::new();
            let exit = exits.next_if(|&&exit| exit < self.blocks[index].end);
            let last = exit.map_or(Instruction::Nop, |&exit| code.decode(exit).0);
            // Unreachable code in an old class file may run off the end.
            if last.falls_through() && index + 1 < self.blocks.len() {
                successors.push(index as u32 + 1);
            }
            last.for_each_target(|target| {
                let target = self.block_at(target);
                self.blocks[target].is_jump_target = true;
                self.blocks[target].is_backward_target |= target <= index;
                successors.push(target as u32);
            });
            successors.sort_unstable();
            successors.dedup();
            self.blocks[index].successors = successors;
        }
    }

    fn link_handlers(&mut self, code: &Code<'_>) {
        for handler in code.handlers() {
            let (first, target) = (self.block_at(handler.start), self.block_at(handler.target));
            self.blocks[target].is_handler = true;
            self.blocks[target].is_jump_target = true;
            for block in self.blocks[first..].iter_mut().take_while(|block| block.start < handler.end) {
                block.handlers.push(target as u32);
            }
        }
        if code.handlers().len() > 1 {
            let mut last_covered = vec![usize::MAX; self.blocks.len()];
            for (index, block) in self.blocks.iter_mut().enumerate() {
                block
                    .handlers
                    .retain(|handler| std::mem::replace(&mut last_covered[*handler as usize], index) != index);
            }
        }
    }

    fn follow_stack(&mut self, code: &Code<'_>, pool: &ConstantPool<'_>) {
        let mut pending = SmallVec::<[u32; 16]>::new();
        let mut stack = Vec::new();
        self.enter(0, &stack, &mut pending);
        while let Some(index) = pending.pop() {
            let index = index as usize;
            for position in 0..self.blocks[index].handlers.len() {
                self.enter(self.blocks[index].handlers[position], &[Some(Kind::Reference)], &mut pending);
            }
            let block = &self.blocks[index];
            if block.successors.is_empty() {
                continue;
            }
            stack.clear();
            stack.extend_from_slice(&block.entry_stack);
            for (_, instruction) in code.instructions_in(block.start, block.end) {
                instruction.apply_to_kinds(pool, &mut stack);
            }
            for position in 0..block.successors.len() {
                self.enter(self.blocks[index].successors[position], &stack, &mut pending);
            }
        }
    }

    /// Merges a predecessor's stack into a block, and queues the block if that told anything new.
    fn enter(&mut self, index: u32, stack: &[Option<Kind>], pending: &mut SmallVec<[u32; 16]>) {
        let block = &mut self.blocks[index as usize];
        let mut changed = !block.reachable;
        if changed {
            block.reachable = true;
            block.entry_stack = SmallVec::from_slice(stack);
        } else {
            for (known, incoming) in block.entry_stack.iter_mut().zip(stack) {
                changed |= known.take_if(|kind| Some(*kind) != *incoming).is_some();
            }
        }
        if changed {
            pending.push(index);
        }
    }
}

impl Instruction<'_> {
    /// Steps a stack like [`Block::entry_stack`] over this instruction, which must be verified and reachable.
    #[inline]
    pub fn apply_to_kinds(&self, pool: &ConstantPool<'_>, stack: &mut Vec<Option<Kind>>) {
        if let Self::Stack(op) = self {
            return op.apply(stack);
        }
        let (popped, pushed) = self.stack_effect(pool);
        stack.truncate(stack.len() - popped);
        if let Some(kind) = pushed {
            stack.extend_from_slice(&[pushed, None][..kind.slots()]);
        }
    }
}

/// Where blocks start, and where the instructions are that end one by themselves; both in ascending order.
fn find_boundaries(code: &Code<'_>) -> (SmallVec<[Bci; 32]>, SmallVec<[Bci; 16]>) {
    let (mut starts, mut exits) = (SmallVec::<[Bci; 32]>::new(), SmallVec::new());
    let mut bci = Bci(0);
    starts.push(bci);
    while let Some((instruction, next)) = code.try_decode(bci) {
        let before = starts.len();
        instruction.for_each_target(|target| starts.push(target));
        if starts.len() > before || !instruction.falls_through() {
            starts.push(next);
            exits.push(bci);
        }
        bci = next;
    }
    starts.extend(code.handlers().flat_map(|handler| [handler.start, handler.end, handler.target]));
    starts.sort_unstable();
    starts.dedup();
    starts.retain(|start| start.0 == 0 || *start < code.end());
    (starts, exits)
}
