//! Room for the copies of a young collection. Each of its threads takes pieces of both spaces for its own use.

use super::objects::fill_gap;
use super::old_space::{FirstObjects, OldSpace};
use parking_lot::Mutex;
use std::ops::Range;

const PIECE: usize = 64 << 10;

/// What no thread has taken yet.
pub(super) struct Room<'a> {
    pub survivors: Range<usize>,
    pub old: &'a mut OldSpace,
}

pub(super) struct CopyBuffers<'a, 'b> {
    room: &'a Mutex<Room<'b>>,
    first_objects: FirstObjects,
    survivors: Range<usize>,
    has_filled_survivors: bool,
    old: Range<usize>,
}

#[inline(always)]
fn take(free: &mut Range<usize>, size: usize) -> Option<usize> {
    let start = free.start;
    (size <= free.end - start).then(|| free.start += size).map(|()| start)
}

impl<'a, 'b> CopyBuffers<'a, 'b> {
    pub fn new(room: &'a Mutex<Room<'b>>) -> CopyBuffers<'a, 'b> {
        let first_objects = room.lock().old.first_objects();
        CopyBuffers { room, first_objects, survivors: 0..0, has_filled_survivors: false, old: 0..0 }
    }

    #[inline(always)]
    pub fn among_survivors(&mut self, size: usize) -> Option<usize> {
        take(&mut self.survivors, size).or_else(|| (!self.has_filled_survivors).then(|| self.more_survivors(size))?)
    }

    #[inline(always)]
    pub fn in_old_space(&mut self, size: usize) -> usize {
        let address = take(&mut self.old, size).unwrap_or_else(|| self.more_old_space(size));
        self.first_objects.record(address..address + size);
        address
    }

    /// A large object gets a piece to itself, so that little is wasted.
    #[inline(never)]
    fn more_survivors(&mut self, size: usize) -> Option<usize> {
        let free = &mut self.room.lock().survivors;
        if size > PIECE / 8 {
            return take(free, size);
        }
        let piece = PIECE.min(free.len());
        self.has_filled_survivors = piece < PIECE;
        let start = take(free, piece)?;
        fill_gap(std::mem::replace(&mut self.survivors, start..start + piece));
        take(&mut self.survivors, size)
    }

    #[inline(never)]
    fn more_old_space(&mut self, size: usize) -> usize {
        let start = self.room.lock().old.reserve(if size > PIECE / 8 { size } else { PIECE });
        if size <= PIECE / 8 {
            self.fill_old_gap();
            self.old = start + size..start + PIECE;
        }
        start
    }

    fn fill_old_gap(&mut self) {
        self.first_objects.record(self.old.clone());
        fill_gap(std::mem::take(&mut self.old));
    }
}

impl Drop for CopyBuffers<'_, '_> {
    /// Gives back what is left of the pieces where they are the last ones taken.
    fn drop(&mut self) {
        let mut room = self.room.lock();
        if room.survivors.start == self.survivors.end {
            room.survivors.start = std::mem::take(&mut self.survivors).start;
        }
        if room.old.used().end == self.old.end {
            room.old.rewind(std::mem::take(&mut self.old).start);
        }
        fill_gap(self.survivors.clone());
        self.fill_old_gap();
    }
}
