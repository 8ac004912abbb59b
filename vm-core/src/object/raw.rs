//! Direct references, for the engines and the collector.

use super::Primitive;
use super::layout::*;
use crate::class::FieldOffset;
use crate::heap::cards;
use crate::{Class, ClassRef};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The address of an object, or null. It is valid until the thread's next safepoint.
///
/// Whoever makes one vouches for that, and for using it only as verified bytecode would: not when null, and with the
/// offsets and types of its own class. That is why the accessors need no `unsafe`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[repr(transparent)]
pub struct RawRef(usize);

impl RawRef {
    pub const NULL: RawRef = RawRef(0);

    /// # Safety
    /// `address` is null or that of an object, and the result is used as the type's description says.
    #[inline(always)]
    pub const unsafe fn from_address(address: usize) -> RawRef {
        RawRef(address)
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn non_null(self) -> Option<RawRef> {
        (!self.is_null()).then_some(self)
    }

    #[inline(always)]
    pub fn compressed(self) -> u32 {
        (self.0 >> REFERENCE_SHIFT) as u32
    }

    #[inline(always)]
    pub(crate) fn decompress(compressed: u32) -> RawRef {
        RawRef((compressed as usize) << REFERENCE_SHIFT)
    }

    #[inline(always)]
    pub fn get<T: Primitive>(self, offset: FieldOffset) -> T {
        // SAFETY: the object has a `T` there, as the maker of this reference vouched.
        unsafe { ((self.0 + offset.bytes()) as *const T).read_volatile() }
    }

    #[inline(always)]
    pub fn set<T: Primitive>(self, offset: FieldOffset, value: T) {
        // SAFETY: as in `get`.
        unsafe { ((self.0 + offset.bytes()) as *mut T).write_volatile(value) }
    }

    #[inline(always)]
    pub fn get_reference(self, offset: FieldOffset) -> RawRef {
        RawRef::decompress(self.get(offset))
    }

    /// Stores a reference, with the collector's barrier.
    #[inline(always)]
    pub fn set_reference(self, offset: FieldOffset, value: RawRef) {
        self.set(offset, value.compressed());
        cards::mark(self.0 + offset.bytes());
    }

    /// Stores `new` if the field holds `expected`, and returns what it held.
    pub fn compare_exchange_reference(self, offset: FieldOffset, expected: RawRef, new: RawRef) -> RawRef {
        use std::sync::atomic::Ordering::SeqCst;
        let outcome =
            self.word(offset.bytes()).compare_exchange(expected.compressed(), new.compressed(), SeqCst, SeqCst);
        cards::mark(self.0 + offset.bytes());
        RawRef::decompress(outcome.unwrap_or_else(|found| found))
    }

    #[inline(always)]
    fn word<'a>(self, offset: usize) -> &'a AtomicU32 {
        // SAFETY: the callers name an aligned word of this object.
        unsafe { AtomicU32::from_ptr((self.0 + offset) as *mut u32) }
    }

    #[inline(always)]
    pub(crate) fn state<'a>(self) -> &'a AtomicU32 {
        self.word(STATE_OFFSET)
    }

    #[inline(always)]
    pub fn class(self) -> ClassRef {
        // SAFETY: an object's first word is the address of its class, which outlives it.
        unsafe { Class::from_address(self.get::<u32>(FieldOffset(CLASS_OFFSET)) as usize) }
    }

    /// The class that this instance of `java.lang.Class` stands for.
    #[inline]
    pub fn mirrored_class(self) -> ClassRef {
        // SAFETY: only the VM makes mirrors, and it stores the class there.
        unsafe { Class::from_address(self.get::<u32>(FieldOffset(MIRROR_CLASS_OFFSET)) as usize) }
    }

    #[inline(always)]
    pub fn length(self) -> usize {
        self.get::<u32>(FieldOffset(LENGTH_OFFSET)) as usize
    }

    /// The elements of a primitive array.
    ///
    /// # Safety
    /// They are `T`s, and the slice is dropped before the next safepoint.
    #[inline]
    pub unsafe fn elements<'a, T: Primitive>(self) -> &'a mut [T] {
        // SAFETY: the caller vouches for the type and the lifetime.
        unsafe { std::slice::from_raw_parts_mut((self.0 + ELEMENTS_OFFSET) as *mut T, self.length()) }
    }

    /// Bytes that an object in the heap takes.
    #[inline(always)]
    pub fn size(self) -> usize {
        self.size_as(self.class())
    }

    #[inline(always)]
    pub(crate) fn size_as(self, class: ClassRef) -> usize {
        if class.is_array() { array_size(class.element_shift(), self.length()) } else { class.instance_size() }
    }

    /// The identity hash, which `draw` supplies if the object has none yet.
    #[inline]
    pub(crate) fn identity_hash(self, mut draw: impl FnMut() -> u32) -> u32 {
        loop {
            let state = self.state().load(Relaxed);
            if state >> HASH_SHIFT != 0 {
                return state >> HASH_SHIFT;
            }
            let _ = self.state().compare_exchange(state, state | draw() << HASH_SHIFT, Relaxed, Relaxed);
        }
    }
}
