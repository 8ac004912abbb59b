//! The order in which a method's bytecode blocks are translated, and which of them head loops.
//!
//! On-stack replacement enters in the middle of nested loops. So that the compiled loops still nest, the rest of the
//! current turn of each enclosing loop is a copy of its own: a *step* is a block together with the number of enclosing
//! loops that have not come round yet.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::ops::RangeInclusive;
use vm_classfile::{Code, ControlFlow, Instruction, Liveness};
use vm_core::MethodRef;

pub struct Step {
    pub block: usize,
    unfinished_loops: usize,
    /// For a loop header, the locals that the loop stores to.
    pub assigned: Option<Vec<bool>>,
    /// The steps that jump back here although they can be reached without passing this one.
    pub irregular_entries: SmallVec<[usize; 1]>,
}

pub struct Plan {
    pub code: &'static Code<'static>,
    pub flow: ControlFlow,
    pub liveness: Liveness,
    /// In reverse postorder.
    pub steps: Vec<Step>,
    index: FxHashMap<(usize, usize), usize>,
    /// The blocks of each loop around the entry, bar its header.
    enclosing: Vec<RangeInclusive<usize>>,
}

impl Plan {
    pub fn new(method: MethodRef, entry: vm_classfile::Bci) -> Plan {
        let code = method.code().expect("a compiled method has code");
        let flow = ControlFlow::analyze(code, method.class().pool());
        let liveness = Liveness::analyze(code, &flow);
        let entry = flow.block_at(entry);
        let enclosing = loops_around(&flow, entry);
        let mut plan = Plan { code, flow, liveness, steps: Vec::new(), index: FxHashMap::default(), enclosing };
        plan.order_steps((entry, plan.enclosing.len()));
        plan.find_loops();
        plan
    }

    fn key(&self, unfinished_loops: usize, block: usize) -> (usize, usize) {
        (block, unfinished_loops.min(self.enclosing.iter().filter(|blocks| blocks.contains(&block)).count()))
    }

    /// The step at which control arrives from `step` in `block`.
    pub fn step_after(&self, step: usize, block: usize) -> usize {
        self.index[&self.key(self.steps[step].unfinished_loops, block)]
    }

    fn targets(&self, block: usize) -> impl DoubleEndedIterator<Item = usize> {
        let block = &self.flow.blocks[block];
        block.successors.iter().chain(&block.handlers).map(|&target| target as usize)
    }

    fn order_steps(&mut self, entry: (usize, usize)) {
        let successors = |(block, loops): (usize, usize)| {
            self.targets(block).map(|target| self.key(loops, target)).collect::<SmallVec<[_; 4]>>()
        };
        let (mut postorder, mut index) = (Vec::new(), FxHashMap::from_iter([(entry, 0)]));
        let mut stack = vec![(entry, successors(entry))];
        while let Some((key, unvisited)) = stack.last_mut() {
            match unvisited.pop() {
                Some(next) if index.insert(next, 0).is_some() => {}
                Some(next) => stack.push((next, successors(next))),
                None => {
                    postorder.push(*key);
                    stack.pop();
                }
            }
        }
        for &(block, unfinished_loops) in postorder.iter().rev() {
            index.insert((block, unfinished_loops), self.steps.len());
            self.steps.push(Step { block, unfinished_loops, assigned: None, irregular_entries: SmallVec::new() });
        }
        self.index = index;
    }

    fn find_loops(&mut self) {
        let mut predecessors = vec![SmallVec::<[usize; 2]>::new(); self.steps.len()];
        for step in 0..self.steps.len() {
            self.targets(self.steps[step].block)
                .for_each(|target| predecessors[self.step_after(step, target)].push(step));
        }
        for header in 0..self.steps.len() {
            let mut body = rustc_hash::FxHashSet::default();
            for &latch in predecessors[header].iter().filter(|&&from| from >= header) {
                match steps_between(&predecessors, header, latch, &body) {
                    Some(steps) => body.extend(steps),
                    None => self.steps[header].irregular_entries.push(latch),
                }
            }
            if !body.is_empty() {
                self.steps[header].assigned = Some(self.assigned_locals(body.into_iter()));
            }
        }
    }

    fn assigned_locals(&self, steps: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut assigned = vec![false; self.code.max_locals.into()];
        for block in steps.map(|step| &self.flow.blocks[self.steps[step].block]) {
            for (_, instruction) in self.code.instructions_in(block.start, block.end) {
                if let Instruction::Store(_, local) | Instruction::Increment(local, _) = instruction {
                    assigned[usize::from(local)] = true;
                }
            }
        }
        assigned
    }
}

/// The steps on the ways from `header` to `latch`, beyond those `known`; `None` if some way there avoids the header.
fn steps_between(
    predecessors: &[SmallVec<[usize; 2]>],
    header: usize,
    latch: usize,
    known: &rustc_hash::FxHashSet<usize>,
) -> Option<rustc_hash::FxHashSet<usize>> {
    let (mut found, mut pending) = (rustc_hash::FxHashSet::from_iter([header]), vec![latch]);
    while let Some(step) = pending.pop() {
        if step < header {
            return None;
        }
        if !known.contains(&step) && found.insert(step) {
            pending.extend(&predecessors[step]);
        }
    }
    Some(found)
}

/// Goes by bytecode order. A wrong guess only copies more or less code.
fn loops_around(flow: &ControlFlow, entry: usize) -> Vec<RangeInclusive<usize>> {
    let mut last_latch = FxHashMap::default();
    for (index, block) in flow.blocks.iter().enumerate().skip(entry) {
        last_latch.extend(
            block.successors.iter().map(|&header| (header as usize, index)).filter(|&(header, _)| header < entry),
        );
    }
    last_latch.into_iter().map(|(header, latch)| header + 1..=latch).collect()
}
