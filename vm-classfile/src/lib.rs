//! Parses, checks, verifies and analyses Java class files, without knowing any virtual machine.
//!
//! [`ClassFile::parse`] only finds where things are; everything else is read on demand from the original bytes.
//! A class that is not trusted must pass [`check_format`] and [`verify`] before its code is decoded or analysed.

#![forbid(unsafe_code)]

mod annotations;
mod attributes;
mod budget;
mod bytecode;
mod class;
mod descriptor;
mod error;
mod flags;
mod flow;
mod format;
mod null_pointer;
mod pool;
pub mod print;
mod reader;
mod shrink;
mod subroutines;
mod utf8;
mod verify;

pub use attributes::{Attributes, BootstrapMethod, EnclosingMethod, InnerClass, MethodParameter, RecordComponent};
pub use bytecode::{
    Bci, BinaryOp, Code, Condition, Handler, Instruction, InvokeKind, LineNumber, LocalVariable, StackOp, Switch,
    mnemonics,
};
pub use class::{ClassFile, Member};
pub use descriptor::{BasicType, Kind, MethodDescriptor, java_type_name};
pub use error::{FormatError, FormatErrorKind};
pub use flags::AccessFlags;
pub use flow::{Block, ControlFlow, HeldReferences, Liveness, Locals};
pub use format::{FormatLimits, check_format, check_header};
pub use null_pointer::null_pointer_message;
pub use pool::{Constant, ConstantPool, DynamicRef, MemberRef, reference_kind, tag};
pub use shrink::shrink_frame;
pub use subroutines::inline_subroutines;
pub use utf8::{Utf8, encode_utf16};
pub use verify::{Hierarchy, VerifyFailure, verify};
