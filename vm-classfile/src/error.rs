//! Why a class file was refused before verification.

use std::fmt;

/// The `LinkageError` subclass that a [`FormatError`] is thrown as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatErrorKind {
    ClassFormat,
    UnsupportedVersion,
    NoClassDefFound,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    pub kind: FormatErrorKind,
    pub message: String,
}

/// Stands for the class in messages made before its name has been read.
pub(crate) const UNKNOWN_CLASS: &str = "<Unknown>";

impl FormatError {
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { kind: FormatErrorKind::ClassFormat, message: message.into() }
    }

    #[cold]
    pub(crate) fn in_class(problem: impl fmt::Display, class: impl fmt::Display) -> Self {
        Self::new(format!("{problem} in class file {class}"))
    }

    /// Puts the name that the class was requested by into an error of `ClassFile::parse`, which cannot know it.
    #[must_use]
    pub fn naming(mut self, class: impl fmt::Display) -> Self {
        if let Some(start) = self.message.strip_suffix(UNKNOWN_CLASS) {
            self.message = format!("{start}{class}");
        }
        self
    }
}

impl From<crate::reader::Truncated> for FormatError {
    #[cold]
    fn from(_: crate::reader::Truncated) -> Self {
        Self::new("Truncated class file")
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for FormatError {}
