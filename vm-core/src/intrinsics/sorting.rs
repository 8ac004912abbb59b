//! Leaves for `Arrays.sort` and `parallelSort` of numbers.

use super::Leaf;
use super::binding::leaf;
use super::kernels::sort::sort_by_key;
use super::view::{Array, Part};

/// Up to this length, one thread is done before others would have paid.
const MAX_SERIAL_LENGTH: usize = 1 << 16;

/// Real numbers are read as integers too. `$key` orders them, and is its own inverse. A sort for which the JDK would
/// use several threads is left to it.
macro_rules! sort {
    ($integer:ty, $can_sort:expr, $key:expr) => {
        leaf!(writing partial |array: Array<$integer>, parallelism: i32, from: i32, end: i32| {
            let numbers = array.write()?.part_mut(from, end.checked_sub(from)?)?;
            let is_parallel = parallelism > 1 && numbers.len() > MAX_SERIAL_LENGTH;
            (!is_parallel && numbers.iter().copied().all($can_sort)).then(|| sort_by_key(numbers, $key))
        })
    };
}

pub const INTS: Leaf = sort!(i32, |_| true, |number| number);
pub const LONGS: Leaf = sort!(i64, |_| true, |number| number);
// NaNs are left to the JDK.
pub const FLOATS: Leaf =
    sort!(i32, |bits| !f32::from_bits(bits as u32).is_nan(), |bits| bits ^ (bits >> 31 & i32::MAX));
pub const DOUBLES: Leaf =
    sort!(i64, |bits| !f64::from_bits(bits as u64).is_nan(), |bits| bits ^ (bits >> 63 & i64::MAX));
