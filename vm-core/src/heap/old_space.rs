//! The old space: objects side by side from its start.

use super::cards::{CARD_SHIFT, CARD_SIZE};
use super::objects::object_at;
use crate::RawRef;
use crate::memory::Region;
use std::io;
use std::ops::Range;

pub(super) struct OldSpace {
    start: usize,
    top: usize,
    /// Memory from here on is zero. Up to here the pages stay in place, since they will be needed again.
    used_before: usize,
    first_objects: Region,
}

/// For each card of the old space, the object that covers its first byte.
#[derive(Clone, Copy)]
pub(super) struct FirstObjects {
    table: usize,
    space: usize,
}

impl FirstObjects {
    #[inline(always)]
    fn entry(self, card_start: usize) -> *mut u32 {
        (self.table as *mut u32).wrapping_add((card_start - self.space) >> CARD_SHIFT)
    }

    #[inline(always)]
    pub fn record(self, object: Range<usize>) {
        let mut card_start = object.start.next_multiple_of(CARD_SIZE);
        while card_start < object.end {
            // SAFETY: the table has an entry for each card of the space, and only one object covers a card's start.
            unsafe { self.entry(card_start).write(object_at(object.start).compressed()) };
            card_start += CARD_SIZE;
        }
    }

    /// The object that covers `card_start`, which is in use.
    pub fn covering(self, card_start: usize) -> RawRef {
        // SAFETY: `record` wrote this entry.
        RawRef::decompress(unsafe { self.entry(card_start).read() })
    }
}

impl OldSpace {
    pub fn new(addresses: Range<usize>) -> io::Result<OldSpace> {
        let first_objects = Region::anywhere((addresses.len() >> CARD_SHIFT) * size_of::<u32>())?;
        Ok(OldSpace { start: addresses.start, top: addresses.start, used_before: addresses.start, first_objects })
    }

    pub fn used(&self) -> Range<usize> {
        self.start..self.top
    }

    pub fn first_objects(&self) -> FirstObjects {
        FirstObjects { table: self.first_objects.start(), space: self.start }
    }

    /// Room in which the caller records its objects. The heap's limits, not this, keep the space within its
    /// reservation.
    #[inline(always)]
    pub fn reserve(&mut self, size: usize) -> usize {
        self.top += size;
        self.top - size
    }

    #[inline(always)]
    pub fn allocate(&mut self, size: usize) -> usize {
        let address = self.reserve(size);
        self.first_objects().record(address..address + size);
        address
    }

    /// Makes the next allocation start at `top`.
    pub fn rewind(&mut self, top: usize) {
        self.used_before = self.used_before.max(self.top);
        self.top = top;
    }

    pub fn allocate_zeroed(&mut self, size: usize) -> usize {
        let address = self.allocate(size);
        // SAFETY: the range was just allocated.
        unsafe { (address as *mut u8).write_bytes(0, size.min(self.used_before.saturating_sub(address))) };
        address
    }

    /// Gives back the pages beyond the first `size` bytes.
    pub fn trim(&mut self, memory: &Region, size: usize) {
        let kept_end = (self.start + size).max(self.top);
        if kept_end < self.used_before {
            // SAFETY: nothing lives beyond the top.
            unsafe { memory.release(kept_end..self.used_before) };
            self.used_before = kept_end;
        }
    }
}
