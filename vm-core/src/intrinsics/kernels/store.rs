//! Fills arrays, and copies between elements of different widths.

use crate::arch::widest_vectors;
use macro_rules_attribute::apply;

/// Sets each element of `target` from the one in `source`, as far as both go.
#[inline(always)]
pub fn convert<S: Copy, T>(source: &[S], target: &mut [T], change: impl Fn(S) -> T + Copy) {
    let length = source.len().min(target.len());
    let (source, target) = (&source[..length], &mut target[..length]);
    match length {
        0..4 => target.iter_mut().zip(source).for_each(|(target, &source)| *target = change(source)),
        4..8 => convert_ends::<4, S, T>(source, target, change),
        8..16 => convert_ends::<8, S, T>(source, target, change),
        16..32 => convert_ends::<16, S, T>(source, target, change),
        _ => convert_long(source, target, change),
    }
}

/// Converts the first and the last `N` elements.
#[inline(always)]
fn convert_ends<const N: usize, S: Copy, T>(source: &[S], target: &mut [T], change: impl Fn(S) -> T) {
    for start in [0, source.len() - N] {
        if let (Some(&source), Some(target)) =
            (source[start..].first_chunk::<N>(), target[start..].first_chunk_mut::<N>())
        {
            for index in 0..N {
                target[index] = change(source[index]);
            }
        }
    }
}

#[inline(never)]
fn convert_long<S: Copy, T>(source: &[S], target: &mut [T], change: impl Fn(S) -> T) {
    #[apply(widest_vectors)]
    fn wide<S: Copy, T, F: Fn(S) -> T>(source: &[S], target: &mut [T], change: F) {
        for (target, &source) in target.iter_mut().zip(source) {
            *target = change(source);
        }
    }
    wide(source, target, change)
}

/// Fills `bytes` with elements of `1 << shift` bytes, each the low part of `value`. No element is stored in pieces.
#[inline(always)]
pub fn fill(bytes: &mut [u8], value: u64, shift: u32) {
    let word = match shift {
        0 => u64::from(value as u8) * (u64::MAX / 0xff),
        1 => u64::from(value as u16) * (u64::MAX / 0xffff),
        2 => u64::from(value as u32) * (u64::MAX / 0xffff_ffff),
        _ => value,
    };
    match bytes.len() {
        65.. => fill_long(bytes, word),
        32.. => fill_ends::<32>(bytes, word),
        16.. => fill_ends::<16>(bytes, word),
        8.. => fill_ends::<8>(bytes, word),
        4.. => fill_ends::<4>(bytes, word),
        2.. => fill_ends::<2>(bytes, word),
        _ => fill_ends::<1>(bytes, word),
    }
}

/// Fills the first and the last `N` bytes.
#[inline(always)]
fn fill_ends<const N: usize>(bytes: &mut [u8], word: u64) {
    let pattern = [word; 4];
    let pattern = &bytemuck::bytes_of(&pattern)[..N];
    if let Some(first) = bytes.first_chunk_mut::<N>() {
        first.copy_from_slice(pattern);
    }
    if let Some(last) = bytes.last_chunk_mut::<N>() {
        last.copy_from_slice(pattern);
    }
}

#[inline(never)]
fn fill_long(bytes: &mut [u8], word: u64) {
    #[apply(widest_vectors)]
    fn wide(bytes: &mut [u8], word: u64) {
        fill_ends::<32>(bytes, word);
        // Stores that straddle cache lines take twice as long.
        let skipped = bytes.as_ptr().addr().wrapping_neg() % 32;
        let word = word.rotate_right(8 * skipped as u32);
        for chunk in bytes[skipped..].as_chunks_mut::<32>().0 {
            *chunk = bytemuck::cast([word; 4]);
        }
    }
    wide(bytes, word)
}
