//! References that survive safepoints.

use super::RawRef;
use super::layout::ELEMENTS_OFFSET;
use crate::class::FieldOffset;
use crate::heap::Root;
use crate::{ClassRef, Thread, vm};
use std::ptr::NonNull;

/// A non-null reference that the collector updates: the address of a cell that holds the object.
///
/// A local handle lasts until the [`Thread::scope`] or native call that made it ends. `Option<Handle>` has the layout
/// of JNI's `jobject`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Handle(NonNull<RawRef>);

/// A type that fields and array elements hold as it is.
pub trait Primitive: Copy + Default + 'static {}

/// A type that a [`Handle`] reads from and writes to fields and elements.
pub trait HeapValue: Sized {
    const SIZE: usize;
    fn load(object: RawRef, offset: FieldOffset) -> Self;
    fn store(self, object: RawRef, offset: FieldOffset);
}

macro_rules! primitives {
    ($($primitive:ty),*) => { $(impl Primitive for $primitive {})* };
}
primitives!(i8, u8, i16, u16, i32, u32, i64, u64, f32, f64);

impl<T: Primitive> HeapValue for T {
    const SIZE: usize = size_of::<T>();
    fn load(object: RawRef, offset: FieldOffset) -> T {
        object.get(offset)
    }
    fn store(self, object: RawRef, offset: FieldOffset) {
        object.set(offset, self)
    }
}

impl HeapValue for bool {
    const SIZE: usize = 1;
    fn load(object: RawRef, offset: FieldOffset) -> bool {
        object.get::<u8>(offset) != 0
    }
    fn store(self, object: RawRef, offset: FieldOffset) {
        object.set(offset, u8::from(self))
    }
}

impl HeapValue for Option<Handle> {
    const SIZE: usize = 4;
    fn load(object: RawRef, offset: FieldOffset) -> Self {
        Thread::current().handle(object.get_reference(offset))
    }
    fn store(self, object: RawRef, offset: FieldOffset) {
        object.set_reference(offset, RawRef::from(self))
    }
}

impl From<Option<Handle>> for RawRef {
    #[inline]
    fn from(handle: Option<Handle>) -> RawRef {
        handle.map_or(RawRef::NULL, Handle::raw)
    }
}

impl Handle {
    /// # Safety
    /// The collector must keep `cell` up to date for as long as the handle is used.
    #[inline]
    pub unsafe fn from_cell(cell: NonNull<RawRef>) -> Handle {
        Handle(cell)
    }

    pub fn cell(self) -> NonNull<RawRef> {
        self.0
    }

    /// The object's address now. It is null only for a cleared weak handle or a deleted local one.
    #[inline]
    pub fn raw(self) -> RawRef {
        // SAFETY: the cell outlives the handle's use, as its maker vouched.
        unsafe { self.0.read_volatile() }
    }

    pub fn class(self) -> ClassRef {
        self.raw().class()
    }

    pub fn is_instance_of(self, class: ClassRef) -> bool {
        self.class().is_subtype_of(class)
    }

    /// The class that this `java.lang.Class` stands for.
    pub fn mirrored_class(self) -> ClassRef {
        self.raw().mirrored_class()
    }

    pub fn get<T: HeapValue>(self, offset: FieldOffset) -> T {
        T::load(self.raw(), offset)
    }

    pub fn set<T: HeapValue>(self, offset: FieldOffset, value: T) {
        value.store(self.raw(), offset)
    }

    pub fn get_object(self, offset: FieldOffset) -> Option<Handle> {
        self.get(offset)
    }

    pub fn set_object(self, offset: FieldOffset, value: impl Into<Option<Handle>>) {
        self.set(offset, value.into())
    }

    pub fn length(self) -> usize {
        assert!(self.class().is_array());
        self.raw().length()
    }

    fn element_offset<T: HeapValue>(self, index: usize) -> FieldOffset {
        assert!(index < self.length() && T::SIZE == 1 << self.class().element_shift());
        FieldOffset(ELEMENTS_OFFSET + index * T::SIZE)
    }

    pub fn element<T: HeapValue>(self, index: usize) -> T {
        self.get(self.element_offset::<T>(index))
    }

    /// Stores an element. The caller checks that a reference suits the array.
    pub fn set_element<T: HeapValue>(self, index: usize, value: T) {
        self.set(self.element_offset::<T>(index), value)
    }

    /// Lends the elements of a primitive array to `work`, which must not reach a safepoint.
    pub fn with_elements<T: Primitive, R>(self, work: impl FnOnce(&mut [T]) -> R) -> R {
        let class = self.class();
        assert!(class.is_array() && !class.is_reference_array() && size_of::<T>() == 1 << class.element_shift());
        // SAFETY: the elements have the size of `T`, for which any bits are valid, and `work` cannot keep the slice.
        work(unsafe { self.raw().elements() })
    }

    pub fn to_vec<T: Primitive>(self) -> Vec<T> {
        self.with_elements(|elements: &mut [T]| elements.to_vec())
    }
}

/// Java's `==`.
impl PartialEq for Handle {
    fn eq(&self, other: &Handle) -> bool {
        self.raw() == other.raw()
    }
}

/// A reference for any thread, which keeps its object alive until it is dropped.
pub struct Global(Root);

/// A reference for any thread, which the collector clears when its object dies.
pub struct WeakGlobal(Root);

macro_rules! global_handle {
    ($global:ident, $table:ident) => {
        impl $global {
            pub fn new(object: Handle) -> $global {
                $global(vm().heap.$table.add(object.raw()))
            }

            /// Gives up ownership, as JNI's `New…GlobalRef` does.
            pub fn leak(self) -> Handle {
                std::mem::ManuallyDrop::new(self).0.handle()
            }

            /// Takes back what `leak` gave; `None` if the handle is of another kind.
            pub fn reclaim(handle: Handle) -> Option<$global> {
                vm().heap.$table.find(handle).map($global)
            }
        }

        impl Drop for $global {
            fn drop(&mut self) {
                vm().heap.$table.remove(self.0);
            }
        }
    };
}
global_handle!(Global, globals);
global_handle!(WeakGlobal, weak_globals);

impl Global {
    /// A handle that is valid while `self` lives.
    pub fn handle(&self) -> Handle {
        self.0.handle()
    }
}

impl WeakGlobal {
    pub fn upgrade(&self, thread: &Thread) -> Option<Handle> {
        thread.handle(self.0.get())
    }

    pub(crate) fn raw(&self) -> RawRef {
        self.0.get()
    }
}
