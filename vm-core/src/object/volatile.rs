//! Volatile loads. A plain load and a fence would not do: it may pass an earlier atomic update by the same thread.

use super::layout::size_shift;
use super::{Primitive, RawRef};
use crate::class::FieldOffset;
use std::mem::transmute_copy;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};
use vm_classfile::BasicType;

impl RawRef {
    #[inline(always)]
    pub fn get_volatile<T: Primitive>(self, offset: FieldOffset) -> T {
        let address = self.address() + offset.bytes();
        // SAFETY: the object has an aligned `T` there, as the maker of this reference vouched, and any bits are a `T`.
        unsafe {
            match size_of::<T>() {
                1 => transmute_copy(&AtomicU8::from_ptr(address as _).load(SeqCst)),
                2 => transmute_copy(&AtomicU16::from_ptr(address as _).load(SeqCst)),
                4 => transmute_copy(&AtomicU32::from_ptr(address as _).load(SeqCst)),
                _ => transmute_copy(&AtomicU64::from_ptr(address as _).load(SeqCst)),
            }
        }
    }

    #[inline(always)]
    pub fn get_reference_volatile(self, offset: FieldOffset) -> RawRef {
        RawRef::decompress(self.get_volatile(offset))
    }

    /// As [`RawRef::get_bits`].
    #[inline(always)]
    pub fn get_bits_volatile(self, offset: FieldOffset, basic_type: BasicType) -> u64 {
        match (basic_type, size_shift(basic_type)) {
            (BasicType::Reference, _) => self.get_reference_volatile(offset).address() as u64,
            (BasicType::Char, _) => self.get_volatile::<u16>(offset).into(),
            (_, 0) => self.get_volatile::<i8>(offset) as u32 as u64,
            (_, 1) => self.get_volatile::<i16>(offset) as u32 as u64,
            (_, 2) => self.get_volatile::<u32>(offset).into(),
            _ => self.get_volatile(offset),
        }
    }
}
