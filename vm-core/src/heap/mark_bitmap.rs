//! A bit for each word of each live old object. Counting the bits before an object gives its new address, so
//! compaction needs no room in headers.

use super::objects::object_at;
use crate::RawRef;
use crate::object::layout::ALIGNMENT;
use std::ops::Range;

pub(super) struct MarkBitmap {
    start: usize,
    bits: Vec<u64>,
    /// For each 64 words, the live words before them.
    live_before: Vec<u32>,
}

impl MarkBitmap {
    pub fn new(addresses: Range<usize>) -> MarkBitmap {
        MarkBitmap {
            start: addresses.start,
            bits: vec![0; addresses.len() / ALIGNMENT / 64 + 1],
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
        self.bits[index] >> bit & 1 != 0
    }

    /// Marks the first word, which is enough for `is_marked`. False if it was marked.
    #[inline(always)]
    pub fn mark_start(&mut self, object: RawRef) -> bool {
        let (index, bit) = self.position(object.address());
        let before = self.bits[index];
        self.bits[index] = before | 1 << bit;
        before >> bit & 1 == 0
    }

    #[inline(always)]
    pub fn mark_whole(&mut self, object: RawRef, size: usize) {
        let ((first, first_bit), (last, end_bit)) =
            (self.position(object.address()), self.position(object.address() + size));
        let (from_first, below_end) = (u64::MAX << first_bit, (1 << end_bit) - 1);
        if first == last {
            self.bits[first] |= from_first & below_end;
        } else {
            self.bits[first] |= from_first;
            self.bits[first + 1..last].fill(u64::MAX);
            self.bits[last] |= below_end;
        }
    }

    /// Prepares `new_address`, once marking is over.
    pub fn count_live_words(&mut self) {
        let running_total = |total: &mut u32, bits: &u64| Some(std::mem::replace(total, *total + bits.count_ones()));
        self.live_before = self.bits.iter().scan(0, running_total).collect();
    }

    #[inline(always)]
    pub fn new_address(&self, object: RawRef) -> RawRef {
        let (index, bit) = self.position(object.address());
        let live_words = self.live_before[index] + (self.bits[index] & ((1 << bit) - 1)).count_ones();
        object_at(self.start + live_words as usize * ALIGNMENT)
    }

    /// The first dead word. Nothing before it moves.
    pub fn first_gap(&self) -> usize {
        let index = self.bits.iter().position(|&bits| bits != u64::MAX).expect("the last word has a spare bit");
        self.start + (index * 64 + self.bits[index].trailing_ones() as usize) * ALIGNMENT
    }

    /// The first live object at or after `address`, which is not inside one.
    #[inline(always)]
    pub fn next_live(&self, address: usize) -> Option<RawRef> {
        let (mut index, bit) = self.position(address);
        let mut bits = self.bits[index] & u64::MAX << bit;
        while bits == 0 {
            index += 1;
            bits = *self.bits.get(index)?;
        }
        Some(object_at(self.start + (index * 64 + bits.trailing_zeros() as usize) * ALIGNMENT))
    }
}
