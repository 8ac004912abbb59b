//! Arithmetic on `BigInteger`'s magnitudes: 32-bit digits, the most significant first.
//!
//! Products are formed on copies in 64-bit limbs, the least significant first, which takes a quarter of the
//! multiplications.

use crate::arch::widest_vectors;
use macro_rules_attribute::apply;
use smallvec::SmallVec;

/// Holds the operands and the product of any multiplication that `BigInteger` leaves unsplit, unless it is lopsided.
type Scratch = SmallVec<[u64; 256]>;

/// With an operand of up to this many digits, copying to limbs costs more than it saves.
const FEW_DIGITS: usize = 4;

#[inline(always)]
fn join([high, low]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
fn split(limb: u64) -> [u32; 2] {
    [(limb >> 32) as u32, limb as u32]
}

/// Copies `digits` to the start of `scratch`, and returns the limbs and the rest of it.
#[inline]
fn load<'a>(digits: &[u32], scratch: &'a mut [u64]) -> (&'a [u64], &'a mut [u64]) {
    let (limbs, rest) = scratch.split_at_mut(digits.len().div_ceil(2));
    let (odd, pairs) = digits.as_rchunks();
    limbs.iter_mut().zip(pairs.iter().rev()).for_each(|(limb, &pair)| *limb = join(pair));
    if let [top] = *odd {
        limbs[pairs.len()] = top.into();
    }
    (limbs, rest)
}

#[inline]
fn store(limbs: &[u64], digits: &mut [u32]) {
    let (odd, pairs) = digits.as_rchunks_mut();
    pairs.iter_mut().rev().zip(limbs).for_each(|(pair, &limb)| *pair = split(limb));
    if let [top] = odd {
        *top = limbs[pairs.len()] as u32;
    }
}

/// `sum += x * factor` over the length of `x`. Returns the carry.
#[inline(always)]
fn add_row(sum: &mut [u64], x: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (sum, &limb) in sum.iter_mut().zip(x) {
        (*sum, carry) = limb.carrying_mul_add(factor, *sum, carry);
    }
    carry
}

/// `product` starts as zero.
fn multiply_limbs(x: &[u64], y: &[u64], product: &mut [u64]) {
    for (index, &factor) in y.iter().enumerate() {
        product[index + x.len()] = add_row(&mut product[index..], x, factor);
    }
}

/// Forms each product of two different limbs once, doubles their sum, and adds the squares. `product` starts as zero.
fn square_limbs(x: &[u64], product: &mut [u64]) {
    for (index, &factor) in x.iter().enumerate() {
        product[index + x.len()] = add_row(&mut product[2 * index + 1..], &x[index + 1..], factor);
    }
    let (mut shifted_out, mut carry) = (0, false);
    for ([low, high], &limb) in product.as_chunks_mut().0.iter_mut().zip(x) {
        let doubled = (u128::from(*high) << 64 | u128::from(*low)) << 1 | shifted_out;
        shifted_out = (*high >> 63).into();
        let sum;
        (sum, carry) = doubled.carrying_add(u128::from(limb) * u128::from(limb), carry);
        (*low, *high) = (sum as u64, (sum >> 64) as u64);
    }
}

/// `sum += x * factor`, for two magnitudes of one length. Returns the carry.
#[inline]
pub fn multiply_add(sum: &mut [u32], x: &[u32], factor: u32) -> u32 {
    let ((odd_sum, sum), (odd, pairs)) = (sum.as_rchunks_mut(), x.as_rchunks());
    let mut carry = 0;
    for (sum, &pair) in sum.iter_mut().rev().zip(pairs.iter().rev()) {
        let limb;
        (limb, carry) = join(pair).carrying_mul_add(factor.into(), join(*sum), carry);
        *sum = split(limb);
    }
    let mut carry = carry as u32;
    if let ([sum], [digit]) = (odd_sum, odd) {
        (*sum, carry) = digit.carrying_mul_add(factor, *sum, carry);
    }
    carry
}

/// `product` is as long as `x` and `y` together.
pub fn multiply(x: &[u32], y: &[u32], product: &mut [u32]) {
    let (x, y) = if x.len() < y.len() { (y, x) } else { (x, y) };
    if y.len() <= FEW_DIGITS {
        product[y.len()..].fill(0);
        for (index, &factor) in y.iter().enumerate().rev() {
            product[index] = multiply_add(&mut product[index + 1..][..x.len()], x, factor);
        }
        return;
    }
    let mut scratch = Scratch::new();
    scratch.resize(2 * (x.len().div_ceil(2) + y.len().div_ceil(2)), 0);
    let (x, rest) = load(x, &mut scratch);
    let (y, limbs) = load(y, rest);
    multiply_limbs(x, y, limbs);
    store(limbs, product);
}

/// `product` is twice as long as `x`.
pub fn square(x: &[u32], product: &mut [u32]) {
    if x.len() <= FEW_DIGITS {
        return multiply(x, x, product);
    }
    let mut scratch = Scratch::new();
    scratch.resize(3 * x.len().div_ceil(2), 0);
    let (x, limbs) = load(x, &mut scratch);
    square_limbs(x, limbs);
    store(limbs, product);
}

/// `result = x * y / 2^bits mod modulus`, where `bits` is the width of each of them: an even number of digits.
/// `x` and `y` are below the modulus, and `inverse * modulus` is -1 mod 2^64.
pub fn montgomery_multiply(x: &[u32], y: &[u32], modulus: &[u32], inverse: u64, result: &mut [u32]) {
    let length = modulus.len() / 2;
    let mut scratch = Scratch::new();
    scratch.resize(5 * length, 0);
    let (product, rest) = scratch.split_at_mut(2 * length);
    let (modulus, rest) = load(modulus, rest);
    let (x_limbs, rest) = load(x, rest);
    if std::ptr::eq(x, y) {
        square_limbs(x_limbs, product);
    } else {
        multiply_limbs(x_limbs, load(y, rest).0, product);
    }
    store(montgomery_reduce(product, modulus, inverse), result);
}

/// Adds the multiples of `modulus` that clear the lower half of `product`, and returns the upper half, reduced.
fn montgomery_reduce<'a>(product: &'a mut [u64], modulus: &[u64], inverse: u64) -> &'a [u64] {
    let length = modulus.len();
    let mut overflow = false;
    for index in 0..length {
        let factor = product[index].wrapping_mul(inverse);
        let carry = add_row(&mut product[index..], modulus, factor);
        (product[index + length], overflow) = product[index + length].carrying_add(carry, overflow);
    }
    let upper = &mut product[length..];
    if overflow || upper.iter().rev().ge(modulus.iter().rev()) {
        let mut borrow = false;
        for (limb, &subtrahend) in upper.iter_mut().zip(modulus) {
            (*limb, borrow) = limb.borrowing_sub(subtrahend, borrow);
        }
    }
    upper
}

/// The digit that starts `left` bits into the first of two.
#[inline(always)]
fn funnel(high: u32, low: u32, left: u32) -> u32 {
    high.wrapping_shl(left) | low.wrapping_shr(left.wrapping_neg())
}

/// Sets each digit of `target` from two neighbours in `source`, which is longer by one.
#[apply(widest_vectors)]
pub fn shift(source: &[u32], target: &mut [u32], left: u32) {
    for ((target, &high), &low) in target.iter_mut().zip(source).zip(&source[1..]) {
        *target = funnel(high, low, left);
    }
}

/// As [`shift`], into all but the last of the digits themselves.
#[apply(widest_vectors)]
pub fn shift_to_front(digits: &mut [u32], left: u32) {
    for index in 1..digits.len() {
        digits[index - 1] = funnel(digits[index - 1], digits[index], left);
    }
}

/// As [`shift`], into all but the first of the digits themselves.
#[apply(widest_vectors)]
pub fn shift_to_back(digits: &mut [u32], left: u32) {
    for index in (1..digits.len()).rev() {
        digits[index] = funnel(digits[index - 1], digits[index], left);
    }
}
