//! The address space. Everything that Java code touches lies at fixed, low addresses:
//!
//! | From | Holds | So that |
//! |---|---|---|
//! | [`CARD_TABLE`] | a byte for each 512 below [`HEAP_LIMIT`] | a barrier is a shift and a store |
//! | [`METASPACE`] | classes, methods, mirrors with their statics | their addresses are 31-bit immediates |
//! | [`HEAP_START`] | the nursery, then the old space | a reference is its address shifted by three |
//! | [`HEAP_LIMIT`] | the arena: what the classes of a snapshot own | their pointers hold in every process |

mod arena;
mod metaspace;
mod region;
mod snapshot;

pub use arena::Allocator;
pub(crate) use metaspace::Metaspace;
pub use region::{Region, page_size};
pub use snapshot::{Forecast, Snapshot};

pub const CARD_TABLE: usize = 0x4400_0000;
pub const METASPACE: usize = 0x4800_0000;
pub const HEAP_START: usize = 0x8000_0000;
pub const HEAP_LIMIT: usize = 32 << 30;
const ARENA: std::ops::Range<usize> = HEAP_LIMIT..HEAP_LIMIT + (64 << 20);
