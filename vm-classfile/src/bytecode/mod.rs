//! Method bodies: the `Code` attribute, its instructions in a normal form, and what each does to the stack.

mod code;
mod decode;
mod effects;
mod instruction;
mod mnemonics;

pub use code::{Bci, Code, Handler, LineNumber, LocalVariable};
pub use instruction::{BinaryOp, Condition, Instruction, InvokeKind, StackOp, Switch};
pub use mnemonics::mnemonics;
