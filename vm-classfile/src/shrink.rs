//! Shrinks a frame to the slots that its code uses, for a method that declares more than an engine can address.

use std::collections::BTreeSet;

use crate::{Code, ConstantPool, ControlFlow, Instruction};

const WIDE: u8 = 0xc4;
/// The slots that arguments and instructions without `wide` can reach. They keep their numbers.
const NARROW_SLOTS: u16 = 257;

/// Renumbers the locals of verified code without gaps. Every instruction stays where it is.
/// `store` keeps the new bytes for as long as the result is used.
pub fn shrink_frame<'a>(code: &Code<'a>, pool: &ConstantPool<'_>, store: impl FnOnce(Vec<u8>) -> &'a [u8]) -> Code<'a> {
    let wide_accesses = || {
        code.instructions().filter(|(bci, _)| code.bytes[bci.index()] == WIDE).map(|(bci, instruction)| {
            match instruction {
                Instruction::Load(kind, slot) | Instruction::Store(kind, slot) => (bci, slot, kind.slots() as u16),
                Instruction::Increment(slot, _) | Instruction::Ret(slot) => (bci, slot, 1),
                _ => unreachable!("nothing else has a wide form"),
            }
        })
    };
    let wide_slots = wide_accesses().flat_map(|(_, slot, count)| slot..=slot.saturating_add(count - 1));
    let used = Vec::from_iter((0..NARROW_SLOTS).chain(wide_slots).collect::<BTreeSet<_>>());
    let mut bytes = code.bytes.to_vec();
    for (bci, slot, _) in wide_accesses() {
        let rank = used.partition_point(|&other| other < slot) as u16;
        bytes[bci.index() + 2..][..2].copy_from_slice(&rank.to_be_bytes());
    }
    let mut shrunk = *code;
    (shrunk.max_locals, shrunk.max_stack, shrunk.bytes) = (used.len() as u16, deepest_stack(code, pool), store(bytes));
    shrunk
}

fn deepest_stack(code: &Code<'_>, pool: &ConstantPool<'_>) -> u16 {
    let mut deepest = 0;
    for block in ControlFlow::analyze(code, pool).blocks.iter().filter(|block| block.reachable) {
        let mut stack = block.entry_stack.to_vec();
        deepest = deepest.max(stack.len());
        for (_, instruction) in code.instructions_in(block.start, block.end) {
            instruction.apply_to_kinds(pool, &mut stack);
            deepest = deepest.max(stack.len());
        }
    }
    deepest as u16
}
