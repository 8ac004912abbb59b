//! Holds each kernel against the plainest loop that does its job.

use super::{hash, limbs, scan, store};
use fastrand::Rng;

/// Runs `check` on every length up to `longest`, several times over.
fn for_lengths(longest: usize, mut check: impl FnMut(&mut Rng, usize)) {
    let mut rng = Rng::with_seed(1);
    (0..=longest).flat_map(|length| [length; 20]).for_each(|length| check(&mut rng, length));
}

/// Mostly one value, with others at a density that varies from call to call.
fn sparse<T: Copy>(rng: &mut Rng, length: usize, values: &[T]) -> Vec<T> {
    let rarity = 1 << rng.u32(0..9);
    (0..length).map(|_| values[if rng.u32(0..rarity) == 0 { rng.usize(..values.len()) } else { 0 }]).collect()
}

fn check_scans<T: scan::Unit + std::fmt::Debug>(values: &[T], bits: T) {
    for_lengths(200, |rng, length| {
        let (other_length, needle_length) = (rng.usize(..200), rng.usize(1..6));
        let (text, other) = (sparse(rng, length, values), sparse(rng, other_length, values));
        assert_eq!(scan::common_prefix(&text, &other), text.iter().zip(&other).take_while(|(a, b)| a == b).count());
        let clear = text.iter().take_while(|&&unit| unit.into() & bits.into() == 0).count();
        assert_eq!(scan::prefix_without(&text, bits), clear);
        for &unit in values {
            assert_eq!(scan::find_unit(&text, unit), text.iter().position(|&found| found == unit));
        }
        let needle = sparse(rng, needle_length, values);
        assert_eq!(scan::find_text(&text, &needle), text.windows(needle.len()).position(|found| found == needle));
    });
}

#[test]
fn scans_find_the_first_match() {
    check_scans::<u8>(&[1, 0, 0x7f, 0x80, 0x81, 0xff], 0x80);
    check_scans::<u16>(&[1, 0, 0xff, 0x100, 0x101, 0x8000, 0xffff], 0xff00);
}

#[test]
fn equality_sees_every_byte() {
    for_lengths(70, |rng, length| {
        let bytes: Vec<u8> = (0..length).map(|_| rng.u8(..)).collect();
        let mut other = bytes.clone();
        for index in 0..length {
            other[index] ^= 0x10;
            assert!(!scan::equal(&bytes, &other) && !scan::equal(&bytes, &bytes[..index]));
            other[index] ^= 0x10;
        }
        assert!(scan::equal(&bytes, &other));
    });
}

#[test]
fn conversions_cover_every_element() {
    for_lengths(200, |rng, length| {
        let source: Vec<u8> = (0..length).map(|_| rng.u8(..)).collect();
        let mut target = vec![0xffff; length + 1];
        store::convert(&source, &mut target, u16::from);
        assert!(target.into_iter().eq(source.into_iter().map(u16::from).chain([0xffff])));
    });
}

#[test]
fn fills_repeat_the_element() {
    for_lengths(200, |rng, length| {
        let (value, shift, start) = (rng.u64(..), rng.u32(0..4), rng.usize(..32));
        let mut bytes = vec![0; start + (length << shift)];
        store::fill(&mut bytes[start..], value, shift);
        assert_eq!(bytes[start..], value.to_le_bytes()[..1 << shift].repeat(length));
    });
}

#[test]
fn hashes_follow_the_recurrence() {
    for_lengths(200, |rng, length| {
        let (start, elements) = (rng.i32(..), (0..length).map(|_| rng.i16(..)).collect::<Vec<_>>());
        let expected = elements.iter().fold(start, |hash, &next| hash.wrapping_mul(31).wrapping_add(next.into()));
        assert_eq!(hash::polynomial(start, &elements), expected);
    });
}

fn magnitude(rng: &mut Rng, length: usize) -> Vec<u32> {
    let values = [u32::MAX, 0, 1, rng.u32(..), rng.u32(..), rng.u32(..)];
    sparse(rng, length, &values)
}

fn long_multiplication(x: &[u32], y: &[u32]) -> Vec<u32> {
    let mut product = vec![0; x.len() + y.len()];
    for i in (0..x.len()).rev() {
        let mut carry = 0;
        for j in (0..y.len()).rev() {
            carry += u64::from(x[i]) * u64::from(y[j]) + u64::from(product[i + j + 1]);
            (product[i + j + 1], carry) = (carry as u32, carry >> 32);
        }
        product[i] = carry as u32;
    }
    product
}

#[test]
fn products_match_long_multiplication() {
    for_lengths(40, |rng, length| {
        let other_length = rng.usize(..300) >> rng.u32(0..6);
        let (x, y) = (magnitude(rng, length), magnitude(rng, other_length));
        let (mut product, mut square) = (vec![7; length + other_length], vec![7; 2 * length]);
        limbs::multiply(&x, &y, &mut product);
        limbs::square(&x, &mut square);
        assert_eq!((product, square), (long_multiplication(&x, &y), long_multiplication(&x, &x)));
    });
}

/// Divides a bit at a time. The result is one digit longer than the modulus.
fn remainder(digits: &[u32], modulus: &[u32]) -> Vec<u32> {
    let (modulus, mut rest) = ([&[0], modulus].concat(), vec![0u32; modulus.len() + 1]);
    for mut carry in digits.iter().flat_map(|digit| (0..32).rev().map(move |bit| digit >> bit & 1)) {
        rest.iter_mut().rev().for_each(|digit| (*digit, carry) = (*digit << 1 | carry, *digit >> 31));
        if rest >= modulus {
            let mut borrow = false;
            for (digit, &subtrahend) in rest.iter_mut().zip(&modulus).rev() {
                (*digit, borrow) = digit.borrowing_sub(subtrahend, borrow);
            }
        }
    }
    rest
}

#[test]
fn montgomery_products_are_congruent_and_reduced() {
    for_lengths(8, |rng, limbs| {
        let length = 2 * limbs + 2;
        let mut modulus = magnitude(rng, length);
        modulus[length - 1] |= 1;
        let low = u64::from(modulus[length - 2]) << 32 | u64::from(modulus[length - 1]);
        let inverse = (0..6).fold(1u64, |guess, _| guess.wrapping_mul(2u64.wrapping_sub(guess.wrapping_mul(low))));
        let [x, y] = [(); 2].map(|()| remainder(&magnitude(rng, length + 1), &modulus).split_off(1));
        for y in [&x, &y] {
            let mut result = vec![0; 2 * length];
            limbs::montgomery_multiply(&x, y, &modulus, inverse.wrapping_neg(), &mut result[..length]);
            assert!(result[..length] < modulus[..]);
            assert_eq!(remainder(&result, &modulus), remainder(&long_multiplication(&x, y), &modulus));
        }
    });
}

#[test]
fn shifts_agree_in_place_and_apart() {
    for_lengths(70, |rng, length| {
        let (source, left) = (magnitude(rng, length + 1), rng.u32(1..32));
        let expected: Vec<_> = source.windows(2).map(|pair| pair[0] << left | pair[1] >> (32 - left)).collect();
        let (mut apart, mut front, mut back) = (vec![0; length], source.clone(), source.clone());
        limbs::shift(&source, &mut apart, left);
        limbs::shift_to_front(&mut front, left);
        limbs::shift_to_back(&mut back, left);
        assert_eq!([&apart[..], &front[..length], &back[1..]], [&expected[..]; 3]);
    });
}
