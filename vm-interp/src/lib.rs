//! The interpreter. A method is translated on its first call into *register form*, where each instruction holds the
//! address of its handler and names the frame slots that it reads and writes.
//!
//! - [`translate`] makes that code, forwarding loads and stores so that most of them vanish.
//! - [`ops`] has the handlers. Each ends in a tail call of the next, with the [`machine`]'s state in registers.
//! - [`resolve`] rewrites an instruction that needs the constant pool when it first runs.
//! - [`run`] starts the machine, and takes over when a slow path returns to it.

mod code;
mod listing;
mod machine;
mod ops;
mod reference_maps;
mod resolve;
mod run;
mod translate;
mod unwind;

pub use listing::listing;
pub use run::INTERPRETER;
