//! The unit of unloading: the classes of one loader, or one hidden class that is not tied to its loader.

use super::{ClassRef, LoaderRef};
use crate::RawRef;
use crate::heap::{Root, RootTable};
use parking_lot::Mutex;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Default)]
pub struct ClassGroup {
    /// Set from the start of a full collection until it finds the group reachable.
    unreached: AtomicBool,
    /// The objects that the group's classes refer to, beside their static fields.
    pub(crate) roots: RootTable,
    pub(crate) classes: Mutex<Vec<ClassRef>>,
    /// The loader that lives and dies with this group.
    pub(crate) loader: OnceLock<LoaderRef>,
}

impl ClassGroup {
    /// A cell that keeps `object` alive as long as the group lives.
    pub fn keep(&self, object: RawRef) -> Root {
        self.roots.add(object)
    }

    /// Gives back a cell from `keep`.
    pub fn release(&self, root: Root) {
        self.roots.remove(root);
    }

    /// Whether the collection now running has found the group dead.
    #[inline(always)]
    pub fn is_unloading(&self) -> bool {
        self.unreached.load(Relaxed)
    }

    pub(crate) fn set_unreached(&self, unreached: bool) {
        self.unreached.store(unreached, Relaxed);
    }
}
