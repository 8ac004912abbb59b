//! Cells at fixed addresses that hold references for Rust code, C code and compiled code.

use crate::memory::HEAP_START;
use crate::{Handle, RawRef, vm};
use parking_lot::Mutex;
use std::cell::Cell;
use std::ptr::NonNull;

/// A cell of a root table. Only the collector changes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Root(NonNull<RawRef>);

// SAFETY: the cell is written only when it is handed out and while the world is stopped.
unsafe impl Send for Root {}
// SAFETY: as above.
unsafe impl Sync for Root {}

impl Root {
    #[inline(always)]
    pub fn get(self) -> RawRef {
        self.handle().raw()
    }

    #[inline(always)]
    pub fn handle(self) -> Handle {
        // SAFETY: the collector updates the cells of every table.
        unsafe { Handle::from_cell(self.0) }
    }

    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    pub(super) fn set(self, object: RawRef) {
        // SAFETY: the table keeps its cells until it is dropped.
        unsafe { self.0.write(object) }
    }

    fn update(self, visit: &mut impl FnMut(&mut RawRef)) {
        let mut object = self.get();
        visit(&mut object);
        self.set(object);
    }
}

#[derive(Default)]
pub(crate) struct RootTable(Mutex<Cells>);

#[derive(Default)]
struct Cells {
    /// Each block is twice the size of the one before; a block is never reallocated.
    blocks: Vec<Vec<Cell<RawRef>>>,
    free: Vec<Root>,
    /// The cells that may hold young objects, so that a young collection skips the rest.
    young: Vec<Root>,
}

impl RootTable {
    pub fn add(&self, object: RawRef) -> Root {
        let mut cells = self.0.lock();
        let root = cells.free.pop().unwrap_or_else(|| cells.grow());
        root.set(object);
        if object.address() >= HEAP_START && cells.young.last() != Some(&root) {
            cells.young.push(root);
        }
        root
    }

    pub fn remove(&self, root: Root) {
        let mut cells = self.0.lock();
        root.set(RawRef::NULL);
        cells.free.push(root);
    }

    /// The root that `handle` points to, if it is one of this table's.
    pub fn find(&self, handle: Handle) -> Option<Root> {
        let cell = handle.cell().as_ptr().cast_const().cast();
        self.0.lock().blocks.iter().any(|block| block.as_ptr_range().contains(&cell)).then(|| Root(handle.cell()))
    }

    pub fn visit_all(&self, mut visit: impl FnMut(&mut RawRef)) {
        self.0.lock().blocks.iter().flatten().for_each(|cell| Root(NonNull::from(cell).cast()).update(&mut visit));
    }

    /// Visits each cell that may hold a young object, perhaps more than once.
    pub fn visit_young(&self, mut visit: impl FnMut(&mut RawRef)) {
        self.0.lock().young.retain(|root| {
            root.update(&mut visit);
            vm().heap.is_young(root.get().address())
        });
    }
}

impl Cells {
    fn grow(&mut self) -> Root {
        if self.blocks.last().is_none_or(|block| block.len() == block.capacity()) {
            self.blocks.push(Vec::with_capacity(4 << self.blocks.len()));
        }
        let block = self.blocks.last_mut().expect("just made sure");
        block.push(Cell::default());
        Root(NonNull::from(&block[block.len() - 1]).cast())
    }
}
