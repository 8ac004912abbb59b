//! The JDK's methods that the VM knows by meaning.
//!
//! The compiler expands some into its own operations. Others have a *leaf*: Rust code that every tier calls in place
//! of the method, so that all of them give the same bits.

mod leaf;
mod table;

pub use leaf::{DECLINED, LEAF_ARGUMENTS, Leaf, LeafFn, nano_time};
pub use table::{Access, Intrinsic, MemoryOrder};
