//! Leaves for `Arrays.sort` of numbers.

use super::Leaf;
use super::binding::leaf;
use super::kernels::sort::sort_by_key;
use super::view::{Array, Part};

/// The leaves for a whole array and for a range.
pub struct Sort {
    pub whole: Leaf,
    pub range: Leaf,
}

/// Real numbers are read as integers too. `$key` orders them, and is its own inverse.
macro_rules! sort {
    ($integer:ty, $can_sort:expr, $key:expr) => {{
        fn sort(numbers: &mut [$integer]) -> Option<()> {
            numbers.iter().copied().all($can_sort).then(|| sort_by_key(numbers, $key))
        }
        Sort {
            whole: leaf!(writing partial |array: Array<$integer>| sort(array.write()?)),
            range: leaf!(writing partial |array: Array<$integer>, from: i32, end: i32| {
                sort(array.write()?.part_mut(from, end.checked_sub(from)?)?)
            }),
        }
    }};
}

pub const INTS: Sort = sort!(i32, |_| true, |number| number);
pub const LONGS: Sort = sort!(i64, |_| true, |number| number);
// NaNs are left to the JDK.
pub const FLOATS: Sort =
    sort!(i32, |bits| !f32::from_bits(bits as u32).is_nan(), |bits| bits ^ (bits >> 31 & i32::MAX));
pub const DOUBLES: Sort =
    sort!(i64, |bits| !f64::from_bits(bits as u64).is_nan(), |bits| bits ^ (bits >> 63 & i64::MAX));
