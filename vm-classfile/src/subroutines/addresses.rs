//! Follows return addresses from `jsr`, over the stack, into the local that `ret` reads. Nothing can load one back.

use super::paths::{Paths, overwrites};
use crate::{Bci, ConstantPool, Instruction};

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

    /// The depth and the subroutine of each address on the stack.
    pub fn on_stack(&self) -> Vec<(usize, Bci)> {
        let entry = |&(place, address): &(Place, ReturnAddress)| match place {
            Place::Stack(depth) => Some((depth, address.subroutine)),
            Place::Local(_) => None,
        };
        self.0.iter().filter_map(entry).collect()
    }

    pub fn without_stack(&self) -> Self {
        Self(self.0.iter().copied().filter(|(place, _)| matches!(place, Place::Local(_))).collect())
    }

    /// Gives the change in the height of the stack.
    pub fn step(&mut self, instruction: Instruction<'_>, next: Bci, pool: &ConstantPool<'_>) -> isize {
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
        pushed as isize - popped as isize
    }

    /// The addresses that matter from `bci` on: there, or where another one that matters resumes.
    pub fn needed_at(&self, bci: Bci, paths: &Paths) -> Self {
        let (mut needed, mut rest) = (Vec::new(), self.0.clone());
        let mut points = vec![bci];
        while let Some(point) = points.pop() {
            let matters = |entry: &mut (Place, _)| match entry.0 {
                Place::Stack(_) => true,
                Place::Local(slot) => paths.can_return_through(point, slot),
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
