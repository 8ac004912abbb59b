//! The compiler. Both tiers take the same road, and differ in how much they bet and which passes they run:
//!
//! 1. [`policy`] decides what to compile, and [`queue`] hands it to a background thread.
//! 2. [`build`] turns bytecode into [`ir`], inlining as it goes.
//! 3. [`opt`] improves the IR.
//! 4. [`lower`] turns it into Cranelift's IR, and Cranelift into machine code.
//! 5. [`code`] installs that, and retires it when a bet is lost.
//!
//! [`runtime`] is what compiled code calls, and holds stack walking, unwinding and deoptimisation.

mod arch;
mod build;
mod code;
mod commands;
mod compile;
mod disassembly;
mod engine;
mod ir;
mod listing;
mod log;
mod lower;
mod on_request;
mod opt;
mod origins;
mod policy;
mod queue;
mod runtime;
mod statistics;
mod tuning;

pub use engine::COMPILER;
pub use on_request::compile_unprofiled;
pub use opt::pass_names;
pub use origins::interrupted_frames;
