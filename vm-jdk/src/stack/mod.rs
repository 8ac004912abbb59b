//! Everything that looks at Java stacks: traces, walks, callers and thread dumps.

mod backtrace;
mod callers;
mod elements;
mod walker;

pub use backtrace::fill_stack_trace;
