//! The card table: a byte for each 512 bytes of heap or metaspace, set when a reference is stored there.

use crate::memory::CARD_TABLE;
use std::ops::Range;

pub const CARD_SHIFT: u32 = 9;
pub const CARD_SIZE: usize = 1 << CARD_SHIFT;
pub const DIRTY: u8 = 1;

/// The write barrier, for a store to `address`.
#[inline(always)]
pub fn mark(address: usize) {
    // SAFETY: the table covers every address at which an object can be.
    unsafe { ((CARD_TABLE + (address >> CARD_SHIFT)) as *mut u8).write_volatile(DIRTY) }
}

#[inline]
fn cards<'a>(addresses: Range<usize>) -> &'a mut [u8] {
    let first = addresses.start >> CARD_SHIFT;
    let count = if addresses.is_empty() { 0 } else { addresses.end.div_ceil(CARD_SIZE) - first };
    // SAFETY: as in `mark`. Running threads only ever store `DIRTY`; everything else is done with the world stopped.
    unsafe { std::slice::from_raw_parts_mut((CARD_TABLE + first) as *mut u8, count) }
}

#[inline]
pub fn mark_range(addresses: Range<usize>) {
    match cards(addresses) {
        [only] => *only = DIRTY,
        several => several.fill(DIRTY),
    }
}

pub(crate) fn clean_range(addresses: Range<usize>) {
    cards(addresses).fill(0);
}

#[inline]
pub(crate) fn any_dirty(addresses: Range<usize>) -> bool {
    cards(addresses).contains(&DIRTY)
}

/// Cleans the first run of dirty cards in `addresses`, which starts on a card, and returns the addresses under it.
pub(super) fn take_dirty_run(addresses: Range<usize>) -> Option<Range<usize>> {
    let all = cards(addresses.clone());
    let first = memchr::memchr(DIRTY, all)?;
    let count = all[first..].iter().take_while(|&&card| card == DIRTY).count();
    all[first..first + count].fill(0);
    let start = addresses.start + first * CARD_SIZE;
    Some(start..addresses.end.min(start + count * CARD_SIZE))
}
