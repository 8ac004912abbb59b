//! The natives of `java.lang`'s core classes, and of the JDK's internal ones that describe the VM.

mod features;
mod object;
mod references;
mod system;
