//! Intrinsics as Rust functions that neither throw nor reach a safepoint.

use super::Intrinsic;
use crate::object::try_array_copy;
use crate::{RawRef, Thread};

pub const LEAF_ARGUMENTS: usize = 6;

/// What a partial leaf returns, having changed nothing, when the method's own code must take the call.
/// No `int`, reference or `void` result has these bits.
pub const DECLINED: u64 = 1 << 63;

/// Takes the method's arguments, receiver first, and returns its result, all as frame slots hold them.
pub type LeafFn = extern "C" fn(u64, u64, u64, u64, u64, u64) -> u64;

#[derive(Clone, Copy)]
pub struct Leaf {
    pub function: LeafFn,
    /// It may return [`DECLINED`].
    pub is_partial: bool,
    /// Its result depends on its arguments alone.
    pub is_pure: bool,
    /// It changes the elements of an array.
    pub writes_memory: bool,
}

impl Leaf {
    #[inline]
    pub fn call(self, [a, b, c, d, e, f]: [u64; LEAF_ARGUMENTS]) -> Option<u64> {
        Some((self.function)(a, b, c, d, e, f)).filter(|&result| !self.is_partial || result != DECLINED)
    }
}

/// Converts between a Java value and the contents of a slot.
trait Bits {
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
    (partial |$($name:ident: $type:ty),*| $body:expr) => {
        Leaf { is_partial: true, ..leaf!(|$($name: $type),*| $body.map_or(DECLINED, Bits::into_bits) as i64) }
    };
    (|$($name:ident: $type:ty),*| $body:expr) => {{
        extern "C" fn function(a: u64, b: u64, c: u64, d: u64, e: u64, f: u64) -> u64 {
            let [$($name,)* ..] = [a, b, c, d, e, f];
            $(let $name = <$type as Bits>::from_bits($name);)*
            Bits::into_bits($body)
        }
        Leaf { function, is_partial: false, is_pure: false, writes_memory: false }
    }};
}

impl Intrinsic {
    #[inline]
    pub fn leaf(self) -> Option<Leaf> {
        use Intrinsic::*;
        Some(match self {
            Sqrt | StrictSqrt => leaf!(pure |x: f64| x.sqrt()),
            Floor => leaf!(pure |x: f64| x.floor()),
            Ceil => leaf!(pure |x: f64| x.ceil()),
            Rint => leaf!(pure |x: f64| x.round_ties_even()),
            FusedMultiplyAdd => leaf!(pure |x: f64, y: f64, z: f64| x.mul_add(y, z)),
            FloatFusedMultiplyAdd => leaf!(pure |x: f32, y: f32, z: f32| x.mul_add(y, z)),
            Sin => leaf!(pure |x: f64| x.sin()),
            Cos => leaf!(pure |x: f64| x.cos()),
            Tan => leaf!(pure |x: f64| x.tan()),
            Exp => leaf!(pure |x: f64| x.exp()),
            Log => leaf!(pure |x: f64| x.ln()),
            Log10 => leaf!(pure |x: f64| x.log10()),
            Pow => leaf!(pure |x: f64, y: f64| pow(x, y)),
            FloatToBits | BitsToFloat => leaf!(pure |bits: i32| bits),
            DoubleToBits | BitsToDouble => leaf!(pure |bits: i64| bits),
            GetClass => leaf!(|object: RawRef| object.class().mirror().raw()),
            HashCode | IdentityHashCode => {
                leaf!(|object: RawRef| object.non_null().map_or(0, |object| Thread::current().identity_hash(object)))
            }
            IsInstance => leaf!(|mirror: RawRef, object: RawRef| !object.is_null()
                && object.class().is_subtype_of(mirror.mirrored_class())),
            IsAssignableFrom => leaf!(partial |mirror: RawRef, other: RawRef| {
                other.non_null().map(|other| other.mirrored_class().is_subtype_of(mirror.mirrored_class()))
            }),
            IsArray => leaf!(|mirror: RawRef| mirror.mirrored_class().is_array()),
            IsPrimitive => leaf!(|mirror: RawRef| mirror.mirrored_class().is_primitive()),
            IsInterface => leaf!(|mirror: RawRef| mirror.mirrored_class().is_interface()),
            CurrentThread => leaf!(|_unused: ()| Thread::current().current_thread()),
            NanoTime => leaf!(|_unused: ()| nano_time()),
            ArrayCopy => leaf!(writing partial |source: RawRef, from: i32, target: RawRef, to: i32, count: i32| {
                try_array_copy(source, from, target, to, count).then_some(())
            }),
            _ => return None,
        })
    }
}

/// C's `pow`, but for the cases where Java's is NaN.
fn pow(x: f64, y: f64) -> f64 {
    match y {
        2.0 => x * x,
        _ if y.is_nan() || (x.abs() == 1.0 && y.is_infinite()) => f64::NAN,
        _ => x.powf(y),
    }
}

/// `System.nanoTime`.
pub fn nano_time() -> i64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only fills in `now`.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    now.tv_sec * 1_000_000_000 + now.tv_nsec
}
