//! Follows return addresses from `jsr`, over the stack, into the local that `ret` reads. Nothing can load one back.

use foldhash::{HashMap, HashSet};

use crate::budget::{Budget, Exhausted};
use crate::{Bci, Code, ConstantPool, Instruction};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Place {
    /// Counted from the top.
    Stack(usize),
    Local(u16),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct ReturnAddress {
    pub subroutine: Bci,
    pub resume: Bci,
}

/// The return addresses in a frame.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Addresses(Vec<(Place, ReturnAddress)>);

impl Addresses {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_inside(&self, subroutine: Bci) -> bool {
        self.0.iter().any(|(_, address)| address.subroutine == subroutine)
    }

    /// Uses up the address in a local, with all its duplicates.
    pub fn take(&mut self, slot: u16) -> Option<ReturnAddress> {
        let &(_, taken) = self.0.iter().find(|(place, _)| *place == Place::Local(slot))?;
        self.0.retain(|&(_, address)| address != taken);
        Some(taken)
    }

    pub fn without_stack(&self) -> Self {
        Self(self.0.iter().copied().filter(|(place, _)| matches!(place, Place::Local(_))).collect())
    }

    pub fn step(&mut self, instruction: Instruction<'_>, next: Bci, pool: &ConstantPool<'_>) {
        let on_stack = |depth| self.0.iter().find(|(place, _)| *place == Place::Stack(depth)).map(|entry| entry.1);
        let (mut popped, pushed) = instruction.stack_effect(pool);
        let mut pushed = pushed.map_or(0, |kind| kind.slots());
        let mut added = Vec::new();
        match instruction {
            Instruction::Jsr(subroutine) => added.push((Place::Stack(0), ReturnAddress { subroutine, resume: next })),
            Instruction::Store(_, slot) => added.extend(on_stack(0).map(|address| (Place::Local(slot), address))),
            Instruction::Stack(op) => {
                let (count, order) = op.shuffle();
                (popped, pushed) = (count, order.len());
                for (depth, &source) in order.iter().rev().enumerate() {
                    let address = on_stack(count - 1 - usize::from(source));
                    added.extend(address.map(|address| (Place::Stack(depth), address)));
                }
            }
            _ => {}
        }
        self.0.retain_mut(|(place, _)| match place {
            Place::Local(slot) => !overwrites(instruction, *slot),
            Place::Stack(depth) => depth.checked_sub(popped).map(|below| *depth = below + pushed).is_some(),
        });
        self.0.extend(added);
    }

    /// The addresses that matter from `bci` on: there, or where another one that matters resumes.
    pub fn needed_at(&self, bci: Bci, uses: &Uses) -> Self {
        let (mut needed, mut rest) = (Vec::new(), self.0.clone());
        let mut points = vec![bci];
        while let Some(point) = points.pop() {
            let matters = |entry: &mut (Place, _)| match entry.0 {
                Place::Stack(_) => true,
                Place::Local(slot) => uses.0.contains(&(point, slot)),
            };
            for entry in rest.extract_if(.., matters) {
                points.push(entry.1.resume);
                needed.push(entry);
            }
        }
        needed.sort_unstable();
        Self(needed)
    }
}

fn overwrites(instruction: Instruction<'_>, slot: u16) -> bool {
    matches!(instruction, Instruction::Store(kind, first) if usize::from(slot.wrapping_sub(first)) < kind.slots())
}

/// Each instruction and local from which a `ret` of that local can be reached, stepping over calls, before a store.
pub(super) struct Uses(HashSet<(Bci, u16)>);

impl Uses {
    pub fn find(code: &Code<'_>, budget: &mut Budget) -> Result<Self, Exhausted> {
        // With each predecessor, whether it completes on the way, rather than throws.
        let mut predecessors = HashMap::<Bci, Vec<(Bci, bool)>>::default();
        let mut pending = Vec::new();
        for (bci, instruction) in code.instructions() {
            let mut edge = |target, completes| predecessors.entry(target).or_default().push((bci, completes));
            instruction.for_each_target(|target| edge(target, true));
            if instruction.falls_through() || matches!(instruction, Instruction::Jsr(_)) {
                edge(code.decode(bci).1, true);
            }
            budget.spend(code.handlers().len())?;
            for handler in code.handlers().filter(|handler| handler.covers(bci)) {
                budget.keep(2)?;
                edge(handler.target, false);
            }
            if let Instruction::Ret(slot) = instruction {
                pending.push((bci, slot));
            }
        }
        let mut uses: HashSet<_> = pending.iter().copied().collect();
        while let Some((bci, slot)) = pending.pop() {
            for &(before, completes) in predecessors.get(&bci).into_iter().flatten() {
                budget.keep(4)?;
                if !(completes && overwrites(code.decode(before).0, slot)) && uses.insert((before, slot)) {
                    pending.push((before, slot));
                }
            }
        }
        Ok(Self(uses))
    }
}
