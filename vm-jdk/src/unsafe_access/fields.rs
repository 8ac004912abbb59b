//! Plain, volatile and atomic access to one value. Java code vouches for every base and offset.

use super::address;
use crate::bind::Unused;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicI32, AtomicI64, fence};
use vm_core::class::FieldOffset;
use vm_core::{Handle, RawRef, Thread};

macro_rules! accessors {
    ($($type:ty: $get:literal $put:literal $get_volatile:literal $put_volatile:literal;)*) => {
        natives! {
            "jdk/internal/misc/Unsafe" {$(
                $get => get::<$type>,
                $put => put::<$type>,
                $get_volatile => get_volatile::<$type>,
                $put_volatile => put_volatile::<$type>,
            )*}
        }
    };
}

accessors! {
    bool: "getBoolean" "putBoolean" "getBooleanVolatile" "putBooleanVolatile";
    i8: "getByte" "putByte" "getByteVolatile" "putByteVolatile";
    u16: "getChar" "putChar" "getCharVolatile" "putCharVolatile";
    i16: "getShort" "putShort" "getShortVolatile" "putShortVolatile";
    i32: "getInt" "putInt" "getIntVolatile" "putIntVolatile";
    i64: "getLong" "putLong" "getLongVolatile" "putLongVolatile";
    f32: "getFloat" "putFloat" "getFloatVolatile" "putFloatVolatile";
    f64: "getDouble" "putDouble" "getDoubleVolatile" "putDoubleVolatile";
    Option<Handle>: "getReference" "putReference" "getReferenceVolatile" "putReferenceVolatile";
}

natives! {
    "jdk/internal/misc/Unsafe" {
        "compareAndSetInt" => compare_and_set::<i32>,
        "compareAndSetLong" => compare_and_set::<i64>,
        "compareAndSetReference" => compare_and_set::<Option<Handle>>,
        "compareAndExchangeInt" => compare_and_exchange::<i32>,
        "compareAndExchangeLong" => compare_and_exchange::<i64>,
        "compareAndExchangeReference" => compare_and_exchange::<Option<Handle>>,
        "loadFence" => || fence(Acquire),
        "storeFence" => || fence(Release),
        "fullFence" => || fence(SeqCst),
    }
}

trait Stored: Copy {
    fn load(base: Option<Handle>, offset: i64) -> Self;
    fn load_volatile(base: RawRef, offset: FieldOffset) -> Self;
    fn store(self, base: Option<Handle>, offset: i64);
}

trait Exchanged: Stored + PartialEq {
    /// Stores `self` if the place holds `expected`, and returns what it held.
    fn exchange(self, base: Option<Handle>, offset: i64, expected: Self) -> Self;
}

macro_rules! primitives {
    ($($type:ty $(: $atomic:ty)?),*) => {$(
        impl Stored for $type {
            fn load(base: Option<Handle>, offset: i64) -> $type {
                // SAFETY: Java code vouches for the place.
                unsafe { address::<$type>(base, offset).read_unaligned() }
            }

            fn load_volatile(base: RawRef, offset: FieldOffset) -> $type {
                base.get_volatile(offset)
            }

            fn store(self, base: Option<Handle>, offset: i64) {
                // SAFETY: Java code vouches for the place.
                unsafe { address::<$type>(base, offset).write_unaligned(self) }
            }
        }

        $(impl Exchanged for $type {
            fn exchange(self, base: Option<Handle>, offset: i64, expected: $type) -> $type {
                // SAFETY: Java code vouches for the place and its alignment.
                let place = unsafe { <$atomic>::from_ptr(address(base, offset)) };
                place.compare_exchange(expected, self, SeqCst, SeqCst).unwrap_or_else(|found| found)
            }
        })?
    )*};
}
primitives!(i8, u16, i16, i32: AtomicI32, i64: AtomicI64, f32, f64);

impl Stored for bool {
    fn load(base: Option<Handle>, offset: i64) -> bool {
        i8::load(base, offset) != 0
    }

    fn load_volatile(base: RawRef, offset: FieldOffset) -> bool {
        i8::load_volatile(base, offset) != 0
    }

    fn store(self, base: Option<Handle>, offset: i64) {
        i8::from(self).store(base, offset)
    }
}

impl Stored for Option<Handle> {
    fn load(base: Option<Handle>, offset: i64) -> Self {
        Thread::current().handle(RawRef::from(base).get_reference(FieldOffset(offset as usize)))
    }

    fn load_volatile(base: RawRef, offset: FieldOffset) -> Self {
        Thread::current().handle(base.get_reference_volatile(offset))
    }

    fn store(self, base: Option<Handle>, offset: i64) {
        RawRef::from(base).set_reference(FieldOffset(offset as usize), self.into())
    }
}

impl Exchanged for Option<Handle> {
    fn exchange(self, base: Option<Handle>, offset: i64, expected: Self) -> Self {
        let (base, offset) = (RawRef::from(base), FieldOffset(offset as usize));
        Thread::current().handle(base.compare_exchange_reference(offset, expected.into(), self.into()))
    }
}

fn get<T: Stored>(_: Unused, base: Option<Handle>, offset: i64) -> T {
    T::load(base, offset)
}

fn put<T: Stored>(_: Unused, base: Option<Handle>, offset: i64, value: T) {
    value.store(base, offset)
}

fn get_volatile<T: Stored>(_: Unused, base: Option<Handle>, offset: i64) -> T {
    T::load_volatile(base.into(), FieldOffset(offset as usize))
}

fn put_volatile<T: Stored>(_: Unused, base: Option<Handle>, offset: i64, value: T) {
    fence(Release);
    value.store(base, offset);
    fence(SeqCst);
}

fn compare_and_exchange<T: Exchanged>(_: Unused, base: Option<Handle>, offset: i64, expected: T, new: T) -> T {
    new.exchange(base, offset, expected)
}

fn compare_and_set<T: Exchanged>(_: Unused, base: Option<Handle>, offset: i64, expected: T, new: T) -> bool {
    new.exchange(base, offset, expected) == expected
}
