//! The layout of an interpreter frame, which OSR reads and deoptimisation writes.
//!
//! A frame is a row of 64-bit slots: the JVM's locals, the locked object if the method is synchronised, then the
//! operand stack. A `long` or `double` is in the first of its two slots, an `int` or `float` in the low half of its
//! slot, and a reference is a whole address. A callee's first locals are its caller's top stack slots.

use crate::Method;

/// The slot that holds the object that a synchronised method locked.
pub fn lock_slot(method: &Method) -> usize {
    method.code().map_or(0, |code| code.max_locals.into())
}

/// The slot of the bottom of the operand stack.
pub fn stack_base(method: &Method) -> usize {
    lock_slot(method) + usize::from(method.flags().is_synchronized())
}

/// The slots of a frame whose operand stack is full.
pub fn size(method: &Method) -> usize {
    stack_base(method) + method.code().map_or(0, |code| code.max_stack.into())
}
