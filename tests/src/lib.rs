//! Holds Merapi against HotSpot: a Java program must give the same output and exit code on both, in every mode.

pub mod batch;
pub mod compare;
pub mod generator;
pub mod known_failures;
pub mod modes;
pub mod program;
pub mod selection;
