//! The JDK's methods that the VM knows by meaning.
//!
//! The compiler expands some into its own operations. Others have a *leaf*: Rust code that every tier calls in place
//! of the method, so that all of them give the same bits. A method with a leaf is never compiled, so a leaf declines
//! only what is rare, such as arguments for which the method throws.

mod arrays;
mod base64;
mod big_integer;
mod binding;
mod digests;
mod kernels;
mod leaf;
mod sorting;
mod strings;
mod table;
mod view;

pub use leaf::{DECLINED, LEAF_ARGUMENTS, Leaf, LeafFn, current_time_millis, nano_time};
pub use table::{Access, Intrinsic, MemoryOrder};
