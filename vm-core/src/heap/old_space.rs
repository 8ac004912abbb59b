//! The old space: objects side by side from its start, and zeros after them.

use super::cards::{CARD_SHIFT, CARD_SIZE};
use super::objects::object_at;
use crate::RawRef;
use crate::memory::Region;
use std::io;
use std::ops::Range;

pub(super) struct OldSpace {
    start: usize,
    top: usize,
    /// For each card, the object that covers its first byte.
    first_objects: Region,
}

impl OldSpace {
    pub fn new(addresses: Range<usize>) -> io::Result<OldSpace> {
        let first_objects = Region::anywhere((addresses.len() >> CARD_SHIFT) * size_of::<u32>())?;
        Ok(OldSpace { start: addresses.start, top: addresses.start, first_objects })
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
        self.top = top;
    }
}
