//! Rewrites code that uses `jsr` and `ret` into code that does not.
//!
//! An instruction is copied once for each set of return addresses that can still be used when control reaches it.
//! In each copy of a `ret` the address is therefore a constant. Code that a subroutine jumps or throws out to needs
//! none of its addresses, so it is shared again.

mod addresses;
mod emit;
mod expand;
mod paths;

use crate::budget::{Budget, Exhausted};
use crate::{Bci, Code, ConstantPool, FormatError, Instruction};

pub(crate) struct Inlined {
    /// The body of a `Code` attribute.
    pub body: Vec<u8>,
    /// For each byte of the new code, the instruction that it came from.
    pub origins: Vec<Bci>,
}

/// Why subroutines could not be inlined.
pub(crate) struct Refusal(pub &'static str);

const TOO_LARGE: Refusal = Refusal("Method outgrows 64 KiB when its subroutines are inlined");

impl From<Exhausted> for Refusal {
    fn from(_: Exhausted) -> Self {
        Self(Exhausted::MESSAGE)
    }
}

/// The body of an equivalent `Code` attribute without `jsr` and `ret`, or none if the code has neither.
///
/// Null stands in for each return address. Unreachable code is dropped; the exception, line and local variable tables
/// follow the copies. This succeeds for every method of a class that has been verified.
pub fn inline_subroutines(code: &Code<'_>, pool: &ConstantPool<'_>) -> Result<Option<Vec<u8>>, FormatError> {
    if !has_subroutines(code) {
        return Ok(None);
    }
    inline(code, pool, &mut Budget::new()).map(|inlined| Some(inlined.body)).map_err(|why| FormatError::new(why.0))
}

pub(crate) fn has_subroutines(code: &Code<'_>) -> bool {
    // Scanning for the opcodes is much quicker than decoding, and rules out most methods.
    code.bytes.iter().any(|byte| matches!(byte, 0xa8 | 0xa9 | 0xc9))
        && code.instructions().any(|(_, instruction)| matches!(instruction, Instruction::Jsr(_) | Instruction::Ret(_)))
}

pub(crate) fn inline(code: &Code<'_>, pool: &ConstantPool<'_>, budget: &mut Budget) -> Result<Inlined, Refusal> {
    let nodes = expand::expand(code, pool, budget)?;
    emit::emit(code, pool, &nodes, budget)
}
