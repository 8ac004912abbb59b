//! Everything that looks at Java stacks: traces, walks, callers and thread dumps.

mod backtrace;
mod callers;
mod elements;
mod walker;

pub use backtrace::{Recording, fill_stack_trace};
pub use elements::{frame_text, new_elements};
