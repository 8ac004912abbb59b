//! Tests against hand-built classes, the installed JDK's own classes, damaged copies of both, and HotSpot.

mod assembler;
mod damaged;
mod flow;
mod format;
mod jdk;
mod library;
mod null_pointers;
mod reading;
mod subroutines;
mod verdict;
mod verifier;
