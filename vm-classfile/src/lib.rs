//! Java class files.
