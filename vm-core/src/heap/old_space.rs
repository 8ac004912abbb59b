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
    /// For each card, the object that covers its first byte.
    first_objects: Region,
}

impl OldSpace {
    pub fn new(addresses: Range<usize>) -> io::Result<OldSpace> {
        let first_objects = Region::anywhere((addresses.len() >> CARD_SHIFT) * size_of::<u32>())?;
        Ok(OldSpace { start: addresses.start, top: addresses.start, used_before: addresses.start, first_objects })
    }

    pub fn used(&self) -> Range<usize> {
        self.start..self.top
    }

    #[inline(always)]
    fn first_object_entry(&self, card_start: usize) -> *mut u32 {
        (self.first_objects.start() as *mut u32).wrapping_add((card_start - self.start) >> CARD_SHIFT)
    }

    /// The heap's limits, not this, keep the space within its reservation.
    #[inline(always)]
    pub fn allocate(&mut self, size: usize) -> usize {
        let address = self.top;
        self.top += size;
        let mut card_start = address.next_multiple_of(CARD_SIZE);
        while card_start < self.top {
            // SAFETY: the table has an entry for each card of the space.
            unsafe { self.first_object_entry(card_start).write(object_at(address).compressed()) };
            card_start += CARD_SIZE;
        }
        address
    }

    /// The object that covers `card_start`, which is in use.
    pub fn object_covering(&self, card_start: usize) -> RawRef {
        // SAFETY: `allocate` wrote this entry.
        RawRef::decompress(unsafe { self.first_object_entry(card_start).read() })
    }

    /// Makes the next allocation start at `top`, for compaction.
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
