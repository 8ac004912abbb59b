//! Leaves for the inner loops of `BigInteger`.

use super::Leaf;
use super::binding::leaf;
use super::kernels::limbs;
use super::view::{Array, Part};

type Digits = Array<u32>;

pub const MULTIPLY: Leaf = leaf! {
    returning 4 writing partial |x: Digits, x_length: i32, y: Digits, y_length: i32, z: Digits| {
        let (product, [x, y]) = z.write_beside([&x, &y])?;
        let product = product.part_mut(0, x_length.checked_add(y_length)?)?;
        limbs::multiply(x.part(0, x_length)?, y.part(0, y_length)?, product);
        Some(z)
    }
};

pub const SQUARE: Leaf = leaf!(returning 2 writing partial |x: Digits, length: i32, z: Digits, z_length: i32| {
    let (product, [x]) = z.write_beside([&x]).filter(|_| length.checked_mul(2) == Some(z_length))?;
    limbs::square(x.part(0, length)?, product.part_mut(0, z_length)?);
    Some(z)
});

/// `offset` counts from the end of `sum`.
pub const MULTIPLY_ADD: Leaf = leaf!(writing partial |sum: Digits, x: Digits, offset: i32, length: i32, factor: i32| {
    let (sum, [x]) = sum.write_beside([&x])?;
    let start = (sum.len() as i32).checked_sub(offset)?.checked_sub(length)?;
    Some(limbs::multiply_add(sum.part_mut(start, length)?, x.part(0, length)?, factor as u32) as i32)
});

pub const MONTGOMERY_MULTIPLY: Leaf = leaf! {
    returning 5 writing partial |x: Digits, y: Digits, modulus: Digits, length: i32, inverse: i64, z: Digits| {
        montgomery([&x, &y, &modulus], length, inverse, z)
    }
};

pub const MONTGOMERY_SQUARE: Leaf = leaf! {
    returning 4 writing partial |x: Digits, modulus: Digits, length: i32, inverse: i64, z: Digits| {
        montgomery([&x, &x, &modulus], length, inverse, z)
    }
};

/// Callers read only the first `length` digits of the result, so it needs no room for the whole product.
fn montgomery(operands: [&Digits; 3], length: i32, inverse: i64, mut z: Digits) -> Option<Digits> {
    let (result, operands) = z.write_beside(operands).filter(|_| length % 2 == 0)?;
    let [x, y, modulus] = operands.map(|digits| digits.part(0, length));
    limbs::montgomery_multiply(x?, y?, modulus?, inverse as u64, result.part_mut(0, length)?);
    Some(z)
}

pub const SHIFT_LEFT: Leaf = leaf!(writing partial |target: Digits, source: Digits, to: i32, bits: i32, count: i32| {
    shift(source, target, to, bits as u32, count)
});

pub const SHIFT_RIGHT: Leaf = leaf!(writing partial |target: Digits, source: Digits, to: i32, bits: i32, count: i32| {
    if matches!(to, 0 | 1) { shift(source, target, to, bits.wrapping_neg() as u32, count) } else { None }
});

#[inline(always)]
fn shift(source: Digits, mut target: Digits, to: i32, left: u32, count: i32) -> Option<()> {
    let source_count = count.checked_add(1)?;
    match (target.is(&source), to) {
        (true, 0) => limbs::shift_to_front(target.write()?.part_mut(0, source_count)?, left),
        (true, 1) => limbs::shift_to_back(target.write()?.part_mut(0, source_count)?, left),
        _ => {
            let (target, [source]) = target.write_beside([&source])?;
            limbs::shift(source.part(0, source_count)?, target.part_mut(to, count)?, left)
        }
    }
    Some(())
}
