//! Java's polynomial hash: `hash = 31 * hash + element`.

use crate::arch::widest_vectors;
use macro_rules_attribute::apply;

const LANES: usize = 32;

/// `31^(LANES - 1)` down to `31^0`.
const WEIGHTS: [i32; LANES] = {
    let mut weights = [0; LANES];
    let mut index = 0;
    while index < LANES {
        weights[index] = 31i32.wrapping_pow((LANES - 1 - index) as u32);
        index += 1;
    }
    weights
};

#[inline(always)]
pub fn polynomial<T: Copy + Into<i32>>(hash: i32, elements: &[T]) -> i32 {
    if elements.len() < LANES { short(hash, elements) } else { long(hash, elements) }
}

/// Appends `N` elements with a single multiplication that depends on `hash`.
#[inline(always)]
fn append<const N: usize, T: Copy + Into<i32>>(hash: i32, elements: &[T; N]) -> i32 {
    let mut sum = 0i32;
    for (&element, &weight) in elements.iter().zip(&WEIGHTS[LANES - N..]) {
        sum = sum.wrapping_add(element.into().wrapping_mul(weight));
    }
    hash.wrapping_mul(const { 31i32.wrapping_pow(N as u32) }).wrapping_add(sum)
}

#[inline(always)]
fn short<T: Copy + Into<i32>>(hash: i32, elements: &[T]) -> i32 {
    let (fours, rest) = elements.as_chunks::<4>();
    rest.as_chunks::<1>().0.iter().fold(fours.iter().fold(hash, append), append)
}

#[inline(never)]
fn long<T: Copy + Into<i32>>(hash: i32, elements: &[T]) -> i32 {
    /// Each lane hashes every `LANES`th element.
    #[apply(widest_vectors)]
    fn wide<T: Copy + Into<i32>>(hash: i32, elements: &[T]) -> i32 {
        let (rows, rest) = elements.as_chunks::<LANES>();
        let mut lanes = [0i32; LANES];
        lanes[LANES - 1] = hash;
        for row in rows {
            for index in 0..LANES {
                lanes[index] = append_row(lanes[index], row[index].into());
            }
        }
        short(append(0, &lanes), rest)
    }
    wide(hash, elements)
}

#[inline(always)]
fn append_row(lane: i32, element: i32) -> i32 {
    lane.wrapping_mul(const { 31i32.wrapping_pow(LANES as u32) }).wrapping_add(element)
}
