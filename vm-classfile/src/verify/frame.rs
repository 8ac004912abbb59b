//! The types in the locals and on the operand stack at one instruction.

use super::failure::{Broken, ensure};
use super::types::Type;
use crate::StackOp;

pub(super) const BAD_OPERAND: &str = "Bad type on operand stack";

/// On the stack, and wherever a local is `Long` or `Double`, the next slot is `Upper`.
#[derive(Clone, Debug, Default)]
pub(super) struct Frame {
    /// Those beyond the end are `Top`.
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
    /// A constructor has yet to call another on `this`.
    pub this_is_uninitialized: bool,
}

/// A frame whose parts may lie anywhere.
#[derive(Clone, Copy)]
pub(super) struct FrameView<'f> {
    pub locals: &'f [Type],
    pub stack: &'f [Type],
    pub this_is_uninitialized: bool,
}

impl FrameView<'_> {
    pub fn local(&self, slot: usize) -> Type {
        self.locals.get(slot).copied().unwrap_or(Type::Top)
    }

    pub fn size(&self) -> usize {
        1 + self.locals.len() + self.stack.len()
    }
}

impl Frame {
    pub fn view(&self) -> FrameView<'_> {
        FrameView { locals: &self.locals, stack: &self.stack, this_is_uninitialized: self.this_is_uninitialized }
    }

    pub fn assign(&mut self, other: FrameView<'_>) {
        other.locals.clone_into(&mut self.locals);
        other.stack.clone_into(&mut self.stack);
        self.this_is_uninitialized = other.this_is_uninitialized;
    }

    #[inline]
    pub fn push(&mut self, value: Type) {
        self.stack.push(value);
        if value.is_wide() {
            self.stack.push(Type::Upper);
        }
    }

    /// Pops a whole value, of one slot or two.
    #[inline]
    pub fn pop(&mut self) -> Result<Type, Broken> {
        let top = self.stack.pop();
        let value = if top == Some(Type::Upper) { self.stack.pop() } else { top };
        value.ok_or_else(|| Broken::new("Operand stack underflow"))
    }

    pub fn shuffle(&mut self, op: StackOp) -> Result<(), Broken> {
        let (popped, pushed) = op.shuffle();
        let base = self.stack.len().checked_sub(popped).ok_or_else(|| Broken::new("Operand stack underflow"))?;
        let operands = &self.stack[base..];
        // The slots move as one or two groups, and neither may start inside a value.
        let splits = |first: u8| operands[usize::from(first)] == Type::Upper;
        ensure(!splits(0) && !pushed.first().is_some_and(|&first| splits(first)), BAD_OPERAND)?;
        ensure(!operands.contains(&Type::Top), BAD_OPERAND)?;
        op.apply(&mut self.stack);
        Ok(())
    }

    pub fn store(&mut self, slot: usize, value: Type) {
        let end = slot + value.slots().count();
        if self.locals.len() < end {
            self.locals.resize(end, Type::Top);
        }
        if slot > 0 && self.locals[slot - 1].is_wide() {
            self.locals[slot - 1] = Type::Top;
        }
        self.locals[end - 1] = Type::Upper;
        self.locals[slot] = value;
    }

    pub fn replace(&mut self, old: Type, new: Type) {
        self.locals.iter_mut().chain(&mut self.stack).filter(|slot| **slot == old).for_each(|slot| *slot = new);
    }
}
