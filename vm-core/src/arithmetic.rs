//! The JVM's arithmetic, on values as frame slots hold them. The interpreter runs it and the compiler folds with it.

use std::cmp::Ordering;
use vm_classfile::{BasicType, BinaryOp, Kind};

macro_rules! integer_op {
    ($op:expr, $a:expr, $b:expr, $signed:ty, $unsigned:ty) => {{
        let (a, b) = ($a as $signed, $b as $signed);
        let result = match $op {
            BinaryOp::Add => a.wrapping_add(b),
            BinaryOp::Sub => a.wrapping_sub(b),
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::Div | BinaryOp::Rem if b == 0 => return None,
            BinaryOp::Div => a.wrapping_div(b),
            BinaryOp::Rem => a.wrapping_rem(b),
            BinaryOp::And => a & b,
            BinaryOp::Or => a | b,
            BinaryOp::Xor => a ^ b,
            BinaryOp::Shl => a.wrapping_shl(b as u32),
            BinaryOp::Shr => a.wrapping_shr(b as u32),
            BinaryOp::Ushr => (a as $unsigned).wrapping_shr(b as u32) as $signed,
        };
        result as $unsigned as u64
    }};
}

macro_rules! float_op {
    ($op:expr, $a:expr, $b:expr) => {
        match $op {
            BinaryOp::Add => $a + $b,
            BinaryOp::Sub => $a - $b,
            BinaryOp::Mul => $a * $b,
            BinaryOp::Div => $a / $b,
            _ => remainder($a.into(), $b.into()) as _,
        }
    };
}

/// `x % y`. The true remainder is always a double, so once the quotient is right a fused operation gives it exactly.
#[inline(never)]
fn remainder(x: f64, y: f64) -> f64 {
    let (dividend, divisor) = (x.abs(), y.abs());
    if !(divisor.is_finite() && dividend / divisor < (1u64 << 52) as f64) {
        return x % y;
    }
    // Rounding can make it one too many.
    let quotient = (dividend / divisor) as i64;
    let left_by = |quotient: i64| divisor.mul_add(-quotient as f64, dividend);
    Some(left_by(quotient)).filter(|&rest| rest >= 0.0).unwrap_or_else(|| left_by(quotient - 1)).copysign(x)
}

#[inline(always)]
fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// `None` is a division by zero.
#[inline(always)]
pub fn binary(kind: Kind, op: BinaryOp, a: u64, b: u64) -> Option<u64> {
    Some(match kind {
        Kind::Int => integer_op!(op, a, b, i32, u32),
        Kind::Long | Kind::Reference => integer_op!(op, a, b, i64, u64),
        Kind::Float => float_op!(op, float(a), float(b)).to_bits().into(),
        Kind::Double => float_op!(op, f64::from_bits(a), f64::from_bits(b)).to_bits(),
    })
}

#[inline(always)]
pub fn negate(kind: Kind, bits: u64) -> u64 {
    match kind {
        Kind::Int => (bits as u32).wrapping_neg().into(),
        Kind::Long | Kind::Reference => bits.wrapping_neg(),
        Kind::Float => (-float(bits)).to_bits().into(),
        Kind::Double => (-f64::from_bits(bits)).to_bits(),
    }
}

/// Rust's casts saturate and truncate as the JVM's conversions do. A boolean is the lowest bit.
#[inline(always)]
pub fn convert(from: Kind, to: BasicType, bits: u64) -> u64 {
    macro_rules! cast {
        ($value:expr) => {
            match to {
                BasicType::Boolean => $value as u64 & 1,
                BasicType::Byte => $value as i8 as u32 as u64,
                BasicType::Char => $value as u16 as u64,
                BasicType::Short => $value as i16 as u32 as u64,
                BasicType::Int => $value as i32 as u32 as u64,
                BasicType::Float => ($value as f32).to_bits().into(),
                BasicType::Double => ($value as f64).to_bits(),
                BasicType::Long | BasicType::Reference | BasicType::Void => $value as i64 as u64,
            }
        };
    }
    match from {
        Kind::Int => cast!(bits as i32),
        Kind::Long | Kind::Reference => cast!(bits as i64),
        Kind::Float => cast!(float(bits)),
        Kind::Double => cast!(f64::from_bits(bits)),
    }
}

/// `None` if either is NaN.
#[inline(always)]
pub fn compare(kind: Kind, a: u64, b: u64) -> Option<Ordering> {
    match kind {
        Kind::Int => Some((a as i32).cmp(&(b as i32))),
        Kind::Long | Kind::Reference => Some((a as i64).cmp(&(b as i64))),
        Kind::Float => float(a).partial_cmp(&float(b)),
        Kind::Double => f64::from_bits(a).partial_cmp(&f64::from_bits(b)),
    }
}

/// Whether `a condition b` holds; `if_unordered` is the answer when either is NaN.
#[inline(always)]
pub fn holds(kind: Kind, condition: vm_classfile::Condition, if_unordered: bool, a: u64, b: u64) -> bool {
    #[inline(always)]
    fn ordered<T: PartialOrd>(condition: vm_classfile::Condition, a: T, b: T) -> bool {
        use vm_classfile::Condition::*;
        match condition {
            Eq => a == b,
            Ne => a.lt(&b) | a.gt(&b),
            Lt => a < b,
            Ge => a >= b,
            Gt => a > b,
            Le => a <= b,
        }
    }
    let condition = if if_unordered { condition.negated() } else { condition };
    if_unordered
        ^ match kind {
            Kind::Int => ordered(condition, a as i32, b as i32),
            Kind::Long | Kind::Reference => ordered(condition, a as i64, b as i64),
            Kind::Float => ordered(condition, float(a), float(b)),
            Kind::Double => ordered(condition, f64::from_bits(a), f64::from_bits(b)),
        }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_remainder_is_the_exact_one() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200_000 {
            let y = f64::from_bits(random.u64(..) >> (11 * random.u32(..2)) | random.u64(..) << 63);
            let multiple = y * (random.i64(..) >> random.u32(8..64)) as f64;
            let x = f64::from_bits(multiple.to_bits().wrapping_add_signed(random.i64(-2..=2) << random.u32(..50)));
            let (found, expected) = (super::remainder(x, y), x % y);
            assert!(found.to_bits() == expected.to_bits() || (found.is_nan() && expected.is_nan()), "{x:e} % {y:e}");
        }
    }
}
