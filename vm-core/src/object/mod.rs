//! Java objects: their layout, and the ways in which Rust code reaches them.

mod array_copy;
mod handle;
pub mod layout;
mod raw;
mod string;
mod value;
mod volatile;

pub use array_copy::{array_copy, try_array_copy};
pub use handle::{Global, Handle, HeapValue, Primitive, WeakGlobal};
pub use raw::RawRef;
pub(crate) use string::StringTable;
pub use value::Value;
