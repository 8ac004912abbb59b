//! A bit for each word of each live old object. Counting the bits before an object gives its new address, so
//! compaction needs no room in headers.

use super::objects::object_at;
use crate::RawRef;
use crate::object::layout::ALIGNMENT;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) struct MarkBitmap {
    start: usize,
    bits: Vec<AtomicU64>,
    /// For each 64 words, the live words before them.
    live_before: Vec<u32>,
}

impl MarkBitmap {
    pub fn new(addresses: Range<usize>) -> MarkBitmap {
        MarkBitmap {
            start: addresses.start,
            bits: (0..=addresses.len() / ALIGNMENT / 64).map(|_| AtomicU64::new(0)).collect(),
            live_before: Vec::new(),
        }
    }

    #[inline(always)]
    fn position(&self, address: usize) -> (usize, u32) {
        let word = (address - self.start) / ALIGNMENT;
        (word / 64, word as u32 % 64)
    }

    #[inline(always)]
    pub fn is_marked(&self, object: RawRef) -> bool {
        let (index, bit) = self.position(object.address());
        self.word(index) >> bit & 1 != 0
    }

    /// False if the object was marked, by this thread or another.
    #[inline(always)]
    pub fn mark(&self, object: RawRef, size: usize) -> bool {
        let (first, first_bit) = self.position(object.address());
        let (last, end_bit) = self.position(object.address() + size);
        let (from_first, below_end) = (u64::MAX << first_bit, (1 << end_bit) - 1);
        let in_first = if first == last { from_first & below_end } else { from_first };
        let was_unmarked = self.bits[first]
            .try_update(Relaxed, Relaxed, |bits| (bits & in_first == 0).then_some(bits | in_first))
            .is_ok();
        if was_unmarked && first != last {
            self.bits[first + 1..last].iter().for_each(|bits| bits.store(u64::MAX, Relaxed));
            self.bits[last].fetch_or(below_end, Relaxed);
        }
        was_unmarked
    }

    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        self.bits[index].load(Relaxed)
    }

    /// Prepares `new_address`, once marking is over.
    pub fn count_live_words(&mut self) {
        let running_total = |total: &mut u32, bits: &AtomicU64| {
            Some(std::mem::replace(total, *total + bits.load(Relaxed).count_ones()))
        };
        self.live_before = self.bits.iter().scan(0, running_total).collect();
    }

    #[inline(always)]
    pub fn new_address(&self, object: RawRef) -> RawRef {
        let (index, bit) = self.position(object.address());
        let live_words = self.live_before[index] + (self.word(index) & ((1 << bit) - 1)).count_ones();
        object_at(self.start + live_words as usize * ALIGNMENT)
    }

    /// The first dead word. Nothing before it moves.
    pub fn first_gap(&self) -> usize {
        let index =
            self.bits.iter().position(|bits| bits.load(Relaxed) != u64::MAX).expect("the last word has a spare bit");
        self.start + (index * 64 + self.word(index).trailing_ones() as usize) * ALIGNMENT
    }

    /// The first live object at or after `address`, which is not inside one.
    #[inline(always)]
    pub fn next_live(&self, address: usize) -> Option<RawRef> {
        let (mut index, bit) = self.position(address);
        let mut bits = self.word(index) & u64::MAX << bit;
        while bits == 0 {
            index += 1;
            bits = self.bits.get(index)?.load(Relaxed);
        }
        Some(object_at(self.start + (index * 64 + bits.trailing_zeros() as usize) * ALIGNMENT))
    }
}
