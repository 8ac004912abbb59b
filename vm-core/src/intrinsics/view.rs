//! Java arrays and raw memory as slices, for the length of one leaf call.
//!
//! A leaf reaches no safepoint, so nothing moves meanwhile. Other threads may write to the same elements, so code that
//! uses these slices must not count on reading the same value twice.

use super::binding::Bits;
use crate::RawRef;
use crate::class::FieldOffset;
use crate::object::layout::ELEMENTS_OFFSET;
use bytemuck::Pod;
use std::marker::PhantomData;
use std::slice;

/// An argument that is null or an array of `Stored`, seen as `T`s.
///
/// Two arguments can be one array, so a leaf that writes to one gets the others through [`Array::write_beside`].
pub struct Array<T, Stored = T>(RawRef, PhantomData<(T, Stored)>);

/// A `byte[]` that holds UTF-16 text.
pub type Utf16 = Array<u16, u8>;

impl<T, Stored> Bits for Array<T, Stored> {
    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        Array(RawRef::from_bits(bits), PhantomData)
    }

    #[inline(always)]
    fn into_bits(self) -> u64 {
        self.0.into_bits()
    }
}

impl<T: Pod, Stored> Array<T, Stored> {
    /// The array in a field whose type is an array of `Stored`.
    #[inline(always)]
    pub fn in_field(object: RawRef, offset: FieldOffset) -> Self {
        Array(object.get_reference(offset), PhantomData)
    }

    #[inline(always)]
    pub fn is<S, U>(&self, other: &Array<S, U>) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    fn elements(&self) -> Option<*mut [T]> {
        self.0.non_null().map(|array| elements(array, array.length() * size_of::<Stored>()))
    }

    #[inline(always)]
    pub fn read(&self) -> Option<&[T]> {
        // SAFETY: the method's descriptor gives the type of the array.
        self.elements().map(|elements| unsafe { &*elements })
    }

    #[inline(always)]
    pub fn write(&mut self) -> Option<&mut [T]> {
        // SAFETY: as in `read`; the leaf holds no view of another argument.
        self.elements().map(|elements| unsafe { &mut *elements })
    }

    /// The elements of this array and of the sources, unless it is one of them.
    #[inline(always)]
    pub fn write_beside<'a, S: Pod, U, const N: usize>(
        &'a mut self,
        sources: [&'a Array<S, U>; N],
    ) -> Option<(&'a mut [T], [&'a [S]; N])> {
        let mut views: [&[S]; N] = [&[]; N];
        for (view, source) in views.iter_mut().zip(sources) {
            *view = source.read().filter(|_| !self.is(source))?;
        }
        Some((self.write()?, views))
    }
}

/// An argument that should be an array of any primitive type.
pub struct AnyArray(pub RawRef);

impl Bits for AnyArray {
    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        AnyArray(RawRef::from_bits(bits))
    }

    #[inline(always)]
    fn into_bits(self) -> u64 {
        self.0.into_bits()
    }
}

impl AnyArray {
    #[inline(always)]
    fn elements<T>(&self) -> Option<(*mut [T], u32)> {
        let class = self.0.non_null()?.class();
        let shift = class.element_shift();
        (class.is_array() && !class.is_reference_array()).then(|| (elements(self.0, self.0.length() << shift), shift))
    }

    #[inline(always)]
    pub fn read<T: Pod>(&self) -> Option<&[T]> {
        // SAFETY: the class was checked, and any bits make a `T`.
        self.elements().map(|(elements, _)| unsafe { &*elements })
    }

    /// The bytes, and the base-2 logarithm of the size of an element.
    #[inline(always)]
    pub fn write(&mut self) -> Option<(&mut [u8], u32)> {
        // SAFETY: as in `read`; the leaf holds no view of another argument.
        self.elements().map(|(elements, shift)| (unsafe { &mut *elements }, shift))
    }
}

#[inline(always)]
fn elements<T>(array: RawRef, bytes: usize) -> *mut [T] {
    // SAFETY: the elements are part of the object. Unlike a sum of integers, this is known not to be null.
    let start = unsafe { (array.address() as *mut u8).add(ELEMENTS_OFFSET) };
    std::ptr::slice_from_raw_parts_mut(start.cast(), bytes / size_of::<T>())
}

/// Ranges as Java gives them. One that is negative or out of bounds is `None`.
pub trait Part {
    fn part(&self, from: i32, count: i32) -> Option<&Self>;
    fn part_mut(&mut self, from: i32, count: i32) -> Option<&mut Self>;
}

/// A negative number comes out beyond the length of any Java array.
#[inline(always)]
fn range(from: i32, count: i32) -> std::ops::Range<usize> {
    let from = from as u32 as usize;
    from..from + count as u32 as usize
}

impl<T> Part for [T] {
    #[inline(always)]
    fn part(&self, from: i32, count: i32) -> Option<&[T]> {
        self.get(range(from, count))
    }

    #[inline(always)]
    fn part_mut(&mut self, from: i32, count: i32) -> Option<&mut [T]> {
        self.get_mut(range(from, count))
    }
}

/// A place as `Unsafe` names it: an offset in an object or, with null, an address. The JDK's code vouches for it.
#[derive(Clone, Copy)]
pub struct Memory(*mut u8);

impl Memory {
    #[inline(always)]
    pub fn at(base: RawRef, offset: i64) -> Memory {
        Memory(base.address().wrapping_add(offset as usize) as *mut u8)
    }

    #[inline(always)]
    pub fn read(&self, size: usize) -> &[u8] {
        // SAFETY: Java code vouches for the range. An empty one may start at null.
        if size == 0 { &[] } else { unsafe { slice::from_raw_parts(self.0, size) } }
    }

    #[inline(always)]
    pub fn fill(self, size: usize, value: u8) {
        // SAFETY: Java code vouches for the range.
        unsafe { self.0.write_bytes(value, size) }
    }

    #[inline(always)]
    pub fn copy_to(self, target: Memory, size: usize) {
        // SAFETY: Java code vouches for both ranges.
        unsafe { self.0.copy_to(target.0, size) }
    }
}
