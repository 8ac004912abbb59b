//! Makes a leaf from a closure over Java values.

use crate::RawRef;

/// Converts between a Java value and the contents of a slot.
pub trait Bits {
    fn from_bits(bits: u64) -> Self;
    fn into_bits(self) -> u64;
}

macro_rules! bits {
    ($($type:ty: |$bits:pat_param| $from:expr, |$value:pat_param| $into:expr;)*) => {
        $(impl Bits for $type {
            #[inline(always)]
            fn from_bits($bits: u64) -> Self {
                $from
            }

            #[inline(always)]
            fn into_bits(self) -> u64 {
                let $value = self;
                $into
            }
        })*
    };
}

bits! {
    (): |_| {}, |()| 0;
    bool: |bits| bits as u32 != 0, |value| value.into();
    i32: |bits| bits as i32, |value| (value as u32).into();
    i64: |bits| bits as i64, |value| value as u64;
    f32: |bits| f32::from_bits(bits as u32), |value| value.to_bits().into();
    f64: |bits| f64::from_bits(bits), |value| value.to_bits();
    // SAFETY: a leaf's parameters are those of its method, so this slot holds a reference.
    RawRef: |bits| unsafe { RawRef::from_address(bits as usize) }, |value| value.address() as u64;
}

/// Wraps a closure over Java values. A `partial` one returns an `Option`.
macro_rules! leaf {
    (pure $($closure:tt)*) => { Leaf { is_pure: true, ..leaf!($($closure)*) } };
    (writing $($closure:tt)*) => { Leaf { writes_memory: true, ..leaf!($($closure)*) } };
    (returning $index:literal $($closure:tt)*) => { Leaf { returned_argument: Some($index), ..leaf!($($closure)*) } };
    (partial |$($name:ident: $type:ty),*| $body:expr) => {{
        use $crate::intrinsics::{DECLINED, binding::Bits};
        #[inline(always)]
        #[allow(unused_mut)]
        fn attempt($(mut $name: $type),*) -> Option<impl Bits> {
            $body
        }
        let whole = leaf!(|$($name: $type),*| attempt($($name),*).map_or(DECLINED, Bits::into_bits) as i64);
        Leaf { is_partial: true, ..whole }
    }};
    (|$($name:ident: $type:ty),*| $body:expr) => {{
        extern "C" fn function(a: u64, b: u64, c: u64, d: u64, e: u64, f: u64) -> u64 {
            use $crate::intrinsics::binding::Bits;
            let [$($name,)* ..] = [a, b, c, d, e, f];
            $(let $name = <$type as Bits>::from_bits($name);)*
            Bits::into_bits($body)
        }
        Leaf { function, is_partial: false, is_pure: false, writes_memory: false, returned_argument: None }
    }};
}

pub(super) use leaf;
