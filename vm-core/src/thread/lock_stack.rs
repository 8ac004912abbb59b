//! The monitors that a thread holds, newest last. Compiled code pushes and pops entries itself.

use crate::RawRef;
use std::cell::{Cell, RefCell};

#[derive(Clone, Default)]
#[repr(C)]
pub struct HeldLock {
    pub object: Cell<RawRef>,
    /// Times that the monitor was entered again. It is 0 in every entry above the top.
    pub recursions: Cell<usize>,
}

#[repr(C)]
pub struct LockStack {
    pub(super) top: Cell<*const HeldLock>,
    pub(super) end: Cell<*const HeldLock>,
    /// Entry 0 stays empty, so that the entry under the top can always be read.
    entries: RefCell<Vec<HeldLock>>,
}

impl LockStack {
    pub(super) fn new() -> LockStack {
        let entries = vec![HeldLock::default(); 16];
        let range = entries.as_ptr_range();
        LockStack {
            top: Cell::new(range.start.wrapping_add(1)),
            end: Cell::new(range.end),
            entries: RefCell::new(entries),
        }
    }

    /// The slice is good until the next push.
    #[inline]
    pub fn held(&self) -> &[HeldLock] {
        let first = self.entries.borrow().as_ptr().wrapping_add(1);
        // SAFETY: the top lies in the same vector, at or after entry 1.
        unsafe { std::slice::from_raw_parts(first, self.top.get().offset_from_unsigned(first)) }
    }

    #[inline]
    pub(super) fn find(&self, object: RawRef) -> Option<&HeldLock> {
        self.held().iter().rev().find(|lock| lock.object.get() == object)
    }

    #[inline]
    pub(super) fn push(&self, object: RawRef, recursions: usize) {
        if self.top.get() == self.end.get() {
            let mut entries = self.entries.borrow_mut();
            let length = entries.len();
            entries.resize(length * 2, HeldLock::default());
            self.top.set(&entries[length]);
            self.end.set(entries.as_ptr_range().end);
        }
        self.top.set(self.top.get().wrapping_add(1));
        let entry = self.held().last().expect("just pushed");
        entry.object.set(object);
        entry.recursions.set(recursions);
    }

    /// Takes out the entry for `object`, which is there, and returns its recursions.
    #[inline]
    pub(super) fn remove(&self, object: RawRef) -> usize {
        let held = self.held();
        let position = held.iter().rposition(|lock| lock.object.get() == object).expect("the lock is held");
        let recursions = held[position].recursions.take();
        for pair in held[position..].windows(2) {
            pair[0].object.swap(&pair[1].object);
            pair[0].recursions.swap(&pair[1].recursions);
        }
        self.top.set(self.top.get().wrapping_sub(1));
        recursions
    }
}
