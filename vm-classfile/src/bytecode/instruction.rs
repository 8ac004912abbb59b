//! Instructions in a normal form: `wide`, `_n` and `_w` variants are folded, and branch targets are absolute.

use std::cmp::Ordering;

use crate::{BasicType, Bci, Kind};

/// A bare `u16` is a pool index, except in `Load`, `Store`, `Increment` and `Ret`, where it is a local's slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction<'a> {
    Nop,
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    LoadConstant(u16),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment(u16, i32),
    /// `Byte` serves boolean arrays too.
    ArrayLoad(BasicType),
    /// `Byte` serves boolean arrays too.
    ArrayStore(BasicType),
    Stack(StackOp),
    Binary(Kind, BinaryOp),
    Negate(Kind),
    Convert(Kind, BasicType),
    /// With the result for unordered operands: -1 or 1.
    Compare(Kind, i32),
    /// Compares an int with zero, or a reference with null.
    IfZero(Kind, Condition, Bci),
    IfCompare(Kind, Condition, Bci),
    Goto(Bci),
    Jsr(Bci),
    Ret(u16),
    Switch(Switch<'a>),
    Return(Option<Kind>),
    GetStatic(u16),
    PutStatic(u16),
    GetField(u16),
    PutField(u16),
    Invoke(InvokeKind, u16),
    InvokeDynamic(u16),
    New(u16),
    NewPrimitiveArray(BasicType),
    /// Names the element class.
    NewReferenceArray(u16),
    /// Names the array class, and how many of its dimensions to create.
    NewMultiArray(u16, u8),
    ArrayLength,
    Throw,
    CheckCast(u16),
    InstanceOf(u16),
    MonitorEnter,
    MonitorExit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
}

impl BinaryOp {
    /// A shift's right operand is an int, whatever the left one is.
    #[inline]
    pub const fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::Ushr)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    #[must_use]
    pub const fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Ge => Self::Lt,
            Self::Gt => Self::Le,
            Self::Le => Self::Gt,
        }
    }

    /// The same test with its operands exchanged.
    #[must_use]
    pub const fn swapped(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Lt => Self::Gt,
            Self::Ge => Self::Le,
            Self::Gt => Self::Lt,
            Self::Le => Self::Ge,
        }
    }

    #[inline]
    pub const fn holds(self, ordering: Ordering) -> bool {
        match self {
            Self::Eq => ordering.is_eq(),
            Self::Ne => ordering.is_ne(),
            Self::Lt => ordering.is_lt(),
            Self::Ge => ordering.is_ge(),
            Self::Gt => ordering.is_gt(),
            Self::Le => ordering.is_le(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StackOp {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

impl StackOp {
    /// How many slots are popped, and which of them are then pushed; 0 is the deepest.
    #[inline]
    pub const fn shuffle(self) -> (usize, &'static [u8]) {
        match self {
            Self::Pop => (1, &[]),
            Self::Pop2 => (2, &[]),
            Self::Dup => (1, &[0, 0]),
            Self::DupX1 => (2, &[1, 0, 1]),
            Self::DupX2 => (3, &[2, 0, 1, 2]),
            Self::Dup2 => (2, &[0, 1, 0, 1]),
            Self::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            Self::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            Self::Swap => (2, &[1, 0]),
        }
    }

    /// Shuffles the top of a stack that has one element a slot. Panics if the stack is too shallow.
    pub fn apply<T: Copy>(self, stack: &mut Vec<T>) {
        let (popped, pushed) = self.shuffle();
        let base = stack.len() - popped;
        for &index in pushed {
            stack.push(stack[base + usize::from(index)]);
        }
        stack.drain(base..base + popped);
    }
}

/// A `tableswitch` or `lookupswitch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch<'a> {
    pub default: Bci,
    pub(super) origin: Bci,
    /// The first key of a table, whose words are offsets. Without it, the words are pairs of key and offset.
    pub(super) low: Option<i32>,
    pub(super) words: &'a [[u8; 4]],
}

impl<'a> Switch<'a> {
    /// Whether the keys are consecutive by construction.
    pub fn is_table(&self) -> bool {
        self.low.is_some()
    }

    /// Each key and its target, in ascending order of keys.
    pub fn cases(&self) -> impl ExactSizeIterator<Item = (i32, Bci)> + DoubleEndedIterator + Clone + use<'a> {
        let Self { origin, low, words, .. } = *self;
        let word = move |index: usize| i32::from_be_bytes(words[index]);
        (0..if low.is_some() { words.len() } else { words.len() / 2 }).map(move |case| {
            let (key, offset) = match low {
                Some(low) => (low + case as i32, word(case)),
                None => (word(2 * case), word(2 * case + 1)),
            };
            (key, Bci(origin.0.wrapping_add_signed(offset)))
        })
    }
}
