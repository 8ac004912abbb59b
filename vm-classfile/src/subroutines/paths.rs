//! Backward searches of the original code, in which a `jsr` leads both to its subroutine and past it.

use foldhash::{HashMap, HashSet};

use crate::budget::{Budget, Exhausted};
use crate::{Bci, Code, Instruction};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Normal,
    Call,
    /// From a `jsr` to the instruction after it.
    Return,
    /// The instruction does not complete.
    Exception,
}

#[derive(Default)]
pub(super) struct Paths {
    predecessors: HashMap<Bci, Vec<(Bci, Edge)>>,
    returns: HashSet<(Bci, u16)>,
}

pub(super) fn overwrites(instruction: Instruction<'_>, slot: u16) -> bool {
    matches!(instruction, Instruction::Store(kind, first) if usize::from(slot.wrapping_sub(first)) < kind.slots())
}

impl Paths {
    pub fn find(code: &Code<'_>, budget: &mut Budget) -> Result<Self, Exhausted> {
        let mut paths = Self::default();
        let mut pending = Vec::new();
        for (bci, instruction) in code.instructions() {
            let mut link = |target, edge| paths.predecessors.entry(target).or_default().push((bci, edge));
            let is_call = matches!(instruction, Instruction::Jsr(_));
            instruction.for_each_target(|target| link(target, if is_call { Edge::Call } else { Edge::Normal }));
            if instruction.falls_through() || is_call {
                link(code.decode(bci).1, if is_call { Edge::Return } else { Edge::Normal });
            }
            budget.spend(code.handlers().len())?;
            for handler in code.handlers().filter(|handler| handler.covers(bci)) {
                budget.keep(2)?;
                link(handler.target, Edge::Exception);
            }
            if let Instruction::Ret(slot) = instruction {
                pending.push((bci, slot));
            }
        }
        paths.returns.extend(&pending);
        while let Some((bci, slot)) = pending.pop() {
            for &(before, edge) in paths.predecessors.get(&bci).into_iter().flatten() {
                budget.keep(4)?;
                let survives = edge == Edge::Exception || !overwrites(code.decode(before).0, slot);
                if survives && paths.returns.insert((before, slot)) {
                    pending.push((before, slot));
                }
            }
        }
        Ok(paths)
    }

    /// Whether a `ret` of this local can be reached from `bci` without storing to it.
    pub fn can_return_through(&self, bci: Bci, slot: u16) -> bool {
        self.returns.contains(&(bci, slot))
    }

    /// Whether every path from the method's entry to `bci` goes into the subroutine. No path leads past a call that is
    /// never returned to.
    pub fn is_only_within(
        &self,
        bci: Bci,
        subroutine: Bci,
        is_returned_to: impl Fn(Bci) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        let (mut pending, mut seen) = (vec![bci], HashSet::default());
        while let Some(bci) = pending.pop() {
            if bci == Bci(0) {
                return Ok(false);
            }
            for &(before, edge) in self.predecessors.get(&bci).into_iter().flatten() {
                budget.spend(4)?;
                let is_open = edge != Edge::Return || is_returned_to(bci);
                if is_open && (bci, edge) != (subroutine, Edge::Call) && seen.insert(before) {
                    pending.push(before);
                }
            }
        }
        Ok(true)
    }
}
