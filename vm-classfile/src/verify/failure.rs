//! Why verification failed, from the rule that noticed to the message that Java sees.

use std::fmt::Write;

use super::Mode;
use crate::budget::Exhausted;
use crate::{Bci, ClassFile, Code, FormatError, Member};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum VerifyFailure<E> {
    /// The message of a `VerifyError`.
    Verify(String),
    /// A malformed table, which HotSpot notices this late and reports as a `ClassFormatError`.
    Format(FormatError),
    /// A class that was needed could not be loaded.
    Load(E),
}

/// A failure that does not know yet where it happened.
pub(super) enum Fault<E> {
    Rule(Broken),
    /// A table does not fit the code.
    Format(Box<str>),
    /// The `StackMapTable` cannot be read. Even for version 50, HotSpot does not try inference then.
    StackMap(&'static str),
    Load(E),
}

pub(super) type Verdict<T, H> = Result<T, Fault<<H as super::Hierarchy>::Error>>;

/// A rule that the code breaks: HotSpot's words for it, then any details.
pub(super) struct Broken(Box<(String, Option<String>)>);

impl Broken {
    #[cold]
    pub fn new(rule: impl Into<String>) -> Self {
        Self(Box::new((rule.into(), None)))
    }

    #[cold]
    pub fn because(rule: impl Into<String>, reason: String) -> Self {
        Self(Box::new((rule.into(), Some(reason))))
    }
}

#[inline]
pub(super) fn ensure(condition: bool, rule: &'static str) -> Result<(), Broken> {
    if condition { Ok(()) } else { Err(Broken::new(rule)) }
}

impl<E> From<Broken> for Fault<E> {
    fn from(broken: Broken) -> Self {
        Self::Rule(broken)
    }
}

impl<E> From<Exhausted> for Fault<E> {
    fn from(_: Exhausted) -> Self {
        Self::Rule(Broken::new(Exhausted::MESSAGE))
    }
}

impl<E> Fault<E> {
    /// Words the failure as whichever of HotSpot's two verifiers would have found it.
    pub fn locate(self, mode: Mode, class: &ClassFile, method: &Member, code: &Code, bci: Bci) -> VerifyFailure<E> {
        let (class, Member { name, descriptor, .. }) = (class.name, method);
        let (rule, reason) = match self {
            Self::Load(error) => return VerifyFailure::Load(error),
            Self::StackMap(problem) => {
                return VerifyFailure::Format(FormatError::new(format!("StackMapTable format error: {problem}")));
            }
            Self::Format(problem) => {
                return VerifyFailure::Format(FormatError::new(format!(
                    "{problem} in method '{class}.{name}{descriptor}'"
                )));
            }
            Self::Rule(broken) => *broken.0,
        };
        let mut message = match mode {
            Mode::Checking => rule,
            Mode::Inferring => format!("(class: {class}, method: {name} signature: {descriptor}) {rule}"),
        };
        let opcode = code.mnemonic(bci);
        _ = write!(message, "\nException Details:\n  Location:\n    {class}.{name}{descriptor} @{bci}: {opcode}\n");
        if let Some(reason) = reason {
            _ = write!(message, "  Reason:\n    {reason}\n");
        }
        VerifyFailure::Verify(message)
    }
}
