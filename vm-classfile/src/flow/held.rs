//! Which locals hold a reference on every path, whether or not it is read again: a forward analysis over basic blocks.

use std::collections::BTreeSet;

use crate::{Bci, Code, ControlFlow, Instruction, Kind, Locals};

#[derive(Clone, Debug)]
pub struct HeldReferences {
    /// For each reachable block, the locals that hold references where it starts.
    entries: Vec<Option<Locals>>,
}

impl HeldReferences {
    /// `arguments` has the receiver first, if there is one.
    pub fn analyze(code: &Code<'_>, flow: &ControlFlow, arguments: impl IntoIterator<Item = Kind>) -> Self {
        let mut initial = Locals::default();
        arguments.into_iter().fold(0, |slot, kind| {
            store(&mut initial, kind, slot);
            slot + kind.slots() as u16
        });
        let mut entries = vec![None; flow.blocks.len()];
        entries[0] = Some(initial);
        let (mut pending, mut next) = (BTreeSet::from([0]), 0);
        // Whole sweeps in bytecode order: going back at once would push each lost local through a loop by itself.
        while let Some(&index) = pending.range(next..).next().or(pending.first()) {
            pending.remove(&index);
            next = index + 1;
            let block = &flow.blocks[index as usize];
            let mut held = entries[index as usize].clone().unwrap_or_default();
            // A handler can be reached before any instruction of the block, but not after the last.
            let (mut throughout, mut has_stored) = (held.clone(), false);
            for (_, instruction) in code.instructions_in(block.start, block.end) {
                if std::mem::take(&mut has_stored) && !block.handlers.is_empty() {
                    throughout.intersect(&held);
                }
                if let Instruction::Store(kind, slot) = instruction {
                    store(&mut held, kind, slot);
                    has_stored = true;
                }
            }
            for (targets, arriving) in [(&block.successors, &held), (&block.handlers, &throughout)] {
                pending.extend(targets.iter().filter(|&&target| merge(&mut entries[target as usize], arriving)));
            }
        }
        Self { entries }
    }

    /// The locals that hold references just before the instruction at `bci`.
    pub fn at(&self, code: &Code<'_>, flow: &ControlFlow, bci: Bci) -> Locals {
        let index = flow.block_at(bci);
        let mut held = self.entries[index].clone().unwrap_or_default();
        for (_, instruction) in code.instructions_in(flow.blocks[index].start, bci) {
            if let Instruction::Store(kind, slot) = instruction {
                store(&mut held, kind, slot);
            }
        }
        held
    }
}

fn store(held: &mut Locals, kind: Kind, slot: u16) {
    match kind {
        Kind::Reference => held.insert(slot, kind),
        _ => (0..kind.slots() as u16).for_each(|part| held.remove(slot + part)),
    }
}

/// Tells whether `entry` has changed.
fn merge(entry: &mut Option<Locals>, arriving: &Locals) -> bool {
    match entry {
        Some(held) => held.intersect(arriving),
        None => entry.replace(arriving.clone()).is_none(),
    }
}
