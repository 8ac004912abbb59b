//! Finds the first element that meets a condition, eight bytes at a time.

use crate::arch::widest_vectors;
use bytemuck::{Pod, cast_slice};
use macro_rules_attribute::apply;

const BLOCK: usize = 64;

/// A Latin-1 or UTF-16 character.
pub trait Unit: Pod + Eq + Into<u64> {
    /// A word with 1 in each lane.
    const ONES: u64;

    #[inline(always)]
    fn in_each_lane(self) -> u64 {
        self.into() * Self::ONES
    }

    /// The lowest bit set is in the first lane of `word` that is zero. There is none if no lane is.
    #[inline(always)]
    fn zero_lanes(word: u64) -> u64 {
        word.wrapping_sub(Self::ONES) & !word & (Self::ONES << (8 * size_of::<Self>() - 1))
    }
}

impl Unit for u8 {
    const ONES: u64 = u64::MAX / 0xff;
}

impl Unit for u16 {
    const ONES: u64 = u64::MAX / 0xffff;
}

/// Up to seven bytes as a word, filled up with zeroes.
#[inline(always)]
fn short_word(bytes: &[u8]) -> u64 {
    let length = bytes.len();
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4))
    } else if length > 0 {
        let byte = |index: usize| u64::from(bytes[index]) << (8 * index);
        byte(0) | byte(length / 2) | byte(length - 1)
    } else {
        0
    }
}

/// The first byte in which `mark` sets a bit, given words of `a` and `b`; or their common length.
#[inline(always)]
fn first_in_words(a: &[u8], b: &[u8], mark: impl Fn(u64, u64) -> u64) -> usize {
    let length = a.len().min(b.len());
    let (a, b) = (&a[..length], &b[..length]);
    let position = |start: usize, marks: u64| start + marks.trailing_zeros() as usize / 8;
    let (Some(&a_last), Some(&b_last)) = (a.last_chunk(), b.last_chunk()) else {
        return position(0, mark(short_word(a), short_word(b))).min(length);
    };
    for (index, (&a, &b)) in a.as_chunks().0.iter().zip(b.as_chunks().0).enumerate() {
        let marks = mark(u64::from_le_bytes(a), u64::from_le_bytes(b));
        if marks != 0 {
            return position(8 * index, marks);
        }
    }
    position(length - 8, mark(u64::from_le_bytes(a_last), u64::from_le_bytes(b_last)))
}

#[apply(widest_vectors)]
fn first_in_blocks<F: Fn(u64, u64) -> u64>(a: &[u8], b: &[u8], mark: F) -> usize {
    let mut start = 0;
    for (a, b) in a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0) {
        let (a, b): ([u64; BLOCK / 8], [u64; BLOCK / 8]) = (bytemuck::cast(*a), bytemuck::cast(*b));
        let mut marks = 0;
        for index in 0..BLOCK / 8 {
            marks |= mark(a[index], b[index]);
        }
        if marks != 0 {
            break;
        }
        start += BLOCK;
    }
    start + first_in_words(&a[start..], &b[start..], mark)
}

#[inline(always)]
fn first_marked<T: Pod>(a: &[T], b: &[T], mark: impl Fn(u64, u64) -> u64) -> usize {
    #[cold]
    #[inline(never)]
    fn long(a: &[u8], b: &[u8], mark: impl Fn(u64, u64) -> u64) -> usize {
        first_in_blocks(a, b, mark)
    }
    let (a, b): (&[u8], &[u8]) = (cast_slice(a), cast_slice(b));
    (if a.len().min(b.len()) < BLOCK { first_in_words(a, b, mark) } else { long(a, b, mark) }) / size_of::<T>()
}

/// The length of the prefix that `a` and `b` share.
#[inline(always)]
pub fn common_prefix<T: Pod>(a: &[T], b: &[T]) -> usize {
    first_marked(a, b, |a, b| a ^ b)
}

#[inline(always)]
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len()
        && match a.len() {
            33.. => common_prefix(a, b) == a.len(),
            16.. => equal_ends::<16>(a, b),
            8.. => equal_ends::<8>(a, b),
            4.. => equal_ends::<4>(a, b),
            2.. => equal_ends::<2>(a, b),
            _ => equal_ends::<1>(a, b),
        }
}

#[inline(always)]
fn equal_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
    a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
}

/// The length of the prefix in which no character has any of `bits` set.
#[inline(always)]
pub fn prefix_without<T: Unit>(text: &[T], bits: T) -> usize {
    let bits = bits.in_each_lane();
    first_marked(text, text, move |word, _| word & bits)
}

#[inline(always)]
pub fn find_unit<T: Unit>(text: &[T], unit: T) -> Option<usize> {
    let wanted = unit.in_each_lane();
    Some(first_marked(text, text, move |word, _| T::zero_lanes(word ^ wanted))).filter(|&index| index < text.len())
}

/// Compares in full only where the first and the last character match.
#[inline(always)]
pub fn find_text<T: Unit + From<N>, N: Copy>(text: &[T], needle: &[N]) -> Option<usize> {
    let (Some(&first), Some(&last)) = (needle.first(), needle.last()) else { return Some(0) };
    let (first, last) = (T::from(first), T::from(last));
    let mut start = 0;
    loop {
        let ends = text.get(start + needle.len() - 1..)?;
        start += if ends.len() < 8 {
            text[start..].iter().zip(ends).position(|(&a, &b)| a == first && b == last)?
        } else {
            let (first, last) = (first.in_each_lane(), last.in_each_lane());
            first_marked(&text[start..], ends, move |a, b| T::zero_lanes((a ^ first) | (b ^ last)))
        };
        let candidate = text.get(start..start + needle.len())?;
        if candidate.iter().zip(needle).all(|(&found, &wanted)| found == T::from(wanted)) {
            return Some(start);
        }
        start += 1;
    }
}
