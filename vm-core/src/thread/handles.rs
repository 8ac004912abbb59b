//! Local handles: a stack of cells that the collector updates.

use super::Thread;
use crate::{Handle, JResult, RawRef};
use std::cell::{Cell, RefCell};
use std::ptr::NonNull;

const CHUNK: usize = 128;

#[derive(Default)]
pub(super) struct HandleArea {
    count: Cell<usize>,
    #[expect(clippy::vec_box, reason = "handles point into the chunks")]
    chunks: RefCell<Vec<Box<[Cell<RawRef>; CHUNK]>>>,
}

/// How many local handles a thread had at some moment.
#[derive(Clone, Copy)]
pub struct HandleMark(usize);

impl HandleArea {
    pub fn for_each(&self, visit: impl FnMut(&Cell<RawRef>)) {
        self.chunks.borrow().iter().flat_map(|chunk| chunk.iter()).take(self.count.get()).for_each(visit);
    }
}

impl Thread {
    /// A local handle for `object`, or `None` for null.
    #[inline]
    pub fn handle(&self, object: RawRef) -> Option<Handle> {
        object.non_null().map(|object| self.handle_of(object))
    }

    /// A local handle for an object that is not null.
    #[inline]
    pub fn handle_of(&self, object: RawRef) -> Handle {
        let index = self.handles.count.replace(self.handles.count.get() + 1);
        let mut chunks = self.handles.chunks.borrow_mut();
        if index / CHUNK == chunks.len() {
            chunks.push(Box::new([const { Cell::new(RawRef::NULL) }; CHUNK]));
        }
        let cell = &chunks[index / CHUNK][index % CHUNK];
        cell.set(object);
        // SAFETY: the collector updates every cell below the count.
        unsafe { Handle::from_cell(NonNull::from(cell).cast()) }
    }

    #[inline]
    pub fn handle_mark(&self) -> HandleMark {
        HandleMark(self.handles.count.get())
    }

    /// Ends the local handles made since `mark`.
    #[inline]
    pub fn release_handles(&self, mark: HandleMark) {
        self.handles.count.set(self.handles.count.get().min(mark.0));
    }

    /// Runs `work`, then ends the local handles that it made. It must not return one; see [`Thread::scope_returning`].
    #[inline]
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        let mark = self.handle_mark();
        let result = work();
        self.release_handles(mark);
        result
    }

    /// A scope whose result moves to the enclosing one.
    pub fn scope_returning(&self, work: impl FnOnce() -> JResult<Option<Handle>>) -> JResult<Option<Handle>> {
        Ok(self.handle(self.scope(|| work().map(RawRef::from))?))
    }

    pub fn is_local_handle(&self, handle: Handle) -> bool {
        let cell = handle.cell().as_ptr().cast_const().cast();
        self.handles.chunks.borrow().iter().rev().any(|chunk| chunk.as_ptr_range().contains(&cell))
    }

    /// JNI's `DeleteLocalRef`. It leaves other kinds of handle alone.
    pub fn delete_handle(&self, handle: Handle) {
        if !self.is_local_handle(handle) {
            return;
        }
        // SAFETY: the cell is in this thread's area.
        unsafe { handle.cell().write(RawRef::NULL) };
        let (chunks, count) = (self.handles.chunks.borrow(), &self.handles.count);
        while count.get().checked_sub(1).is_some_and(|last| chunks[last / CHUNK][last % CHUNK].get().is_null()) {
            count.set(count.get() - 1);
        }
    }
}
