//! Allocation. Each object is zeroed as it is made, so that waiting for its memory overlaps with the program's work.

use super::{Collection, Heap, cards};
use crate::ExceptionKind::NegativeArraySizeException;
use crate::class::FieldOffset;
use crate::memory::HEAP_START;
use crate::object::Primitive;
use crate::object::layout::*;
use crate::{ClassRef, Handle, JResult, RawRef, Thread, vm};
use std::cell::Cell;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::fence;
use vm_classfile::BasicType;

const TLAB_SIZE: usize = 32 << 10;
/// Zeroing may run this far past an object, so a buffer has as much after its end.
pub const TLAB_SLACK: usize = 64;

/// How far compiled code may allocate past the end of eden before it polls.
pub(super) const EDEN_RESERVE: usize = 1 << 20;

/// A thread's own piece of eden.
#[derive(Default)]
#[repr(C)]
pub struct Tlab {
    pub(crate) top: Cell<usize>,
    pub(crate) end: Cell<usize>,
    /// Bytes that the thread has taken from the heap.
    taken: Cell<u64>,
}

impl Tlab {
    /// Zeroed memory. It calls nothing, which the interpreter's handlers need.
    #[inline(always)]
    fn bump(&self, size: usize) -> Option<usize> {
        let address = self.top.get();
        (address + size <= self.end.get()).then(|| self.top.set(address + size))?;
        let mut place = address;
        loop {
            // SAFETY: this is the thread's own buffer, and unused from `address` to the end of its slack.
            (0..4).for_each(|word| unsafe { (place as *mut u64).add(word).write_volatile(0) });
            place += 4 * size_of::<u64>();
            if place >= address + size {
                return Some(address);
            }
        }
    }

    pub(crate) fn retire(&self) {
        self.taken.set(self.taken.get() - (self.end.take() - self.top.take()) as u64);
    }
}

impl Heap {
    fn allocate_in_eden(&self, size: usize, reserve: usize) -> Option<usize> {
        let end = self.eden_end.load(Relaxed) + reserve;
        self.eden_top.try_update(Relaxed, Relaxed, |top| Some(top + size).filter(|&new| new <= end)).ok()
    }

    /// After a full collection, the old space may take all that the heap allows.
    fn allocate_in_old(&self, size: usize, after_full_collection: bool) -> Option<usize> {
        let mut spaces = self.spaces.lock();
        let needed = spaces.old.used().len() + size;
        let limit = if after_full_collection { spaces.policy.live_limit() } else { spaces.policy.old_limit() };
        if needed > limit {
            return None;
        }
        if needed > spaces.policy.old_limit() {
            spaces.policy.after_full_collection(needed);
        }
        Some(spaces.old.allocate_zeroed(size))
    }

    /// Whether an array is too large to be worth copying.
    fn is_large(&self, size: usize) -> bool {
        size > (self.eden_end.load(Relaxed) - HEAP_START) / 4
    }
}

#[inline(always)]
fn make_object(address: usize, class: ClassRef) -> RawRef {
    // SAFETY: the memory is zeroed and of the class's size, so with its class word it is an object.
    let object = unsafe { RawRef::from_address(address) };
    object.set(FieldOffset(CLASS_OFFSET), class.address() as u32);
    fence(Release);
    object
}

#[inline(always)]
fn make_array(address: usize, class: ClassRef, length: usize) -> RawRef {
    // SAFETY: as in `make_object`, which completes the header.
    unsafe { RawRef::from_address(address) }.set(FieldOffset(LENGTH_OFFSET), length as u32);
    make_object(address, class)
}

/// Makes a new object of the same class and size a copy of `original`.
fn copy_body(original: RawRef, copy: RawRef) {
    let body = copy.address() + HEADER_SIZE..copy.address() + copy.size();
    // SAFETY: the two objects are distinct and of one size.
    unsafe { ((original.address() + HEADER_SIZE) as *const u8).copy_to_nonoverlapping(body.start as _, body.len()) };
    if !vm().heap.is_young(copy.address()) {
        cards::mark_range(body);
    }
    fence(Release);
}

impl Thread {
    /// Bytes that this thread has allocated. Another thread gets an estimate.
    pub fn allocated_bytes(&self) -> u64 {
        self.tlab.taken.get().saturating_sub(self.tlab.end.get().saturating_sub(self.tlab.top.get()) as u64)
    }

    /// Memory that the thread's buffer does not have. Only arrays may be put straight in the old space, so compiled
    /// code needs no barrier when it fills a new instance.
    #[inline(never)]
    fn allocate_slowly(&self, size: usize, is_array: bool) -> JResult<usize> {
        let heap = &vm().heap;
        self.collect_for_stress();
        let mut done = None;
        while size <= heap.max_size() {
            let is_large = is_array && heap.is_large(size);
            let seen = heap.collection_count();
            let found = if is_large {
                heap.allocate_in_old(size, done >= Some(Collection::Full))
            } else {
                self.allocate_young(size, 0)
            };
            if let Some(address) = found {
                self.tlab.taken.set(self.tlab.taken.get() + size as u64);
                return Ok(address);
            }
            let wanted = match done {
                _ if !is_large => Collection::Young,
                Some(Collection::LastResort) => break,
                Some(Collection::Full) => Collection::LastResort,
                _ => Collection::Full,
            };
            done = self.collect_unless_done(wanted, seen, "Allocation Failure").or(done);
            if done == Some(Collection::LastResort) && heap.is_overfull() {
                break;
            }
        }
        // Soft references are cleared before the error, even for a request that no collection could meet.
        if done.is_none() {
            self.collect_unless_done(Collection::LastResort, heap.collection_count(), "Allocation Failure");
        }
        Err(self.out_of_memory("Java heap space"))
    }

    /// Zeroed memory for compiled code, which cannot stop where it allocates. When eden is full this takes from a
    /// reserve behind it, and has the thread collect at its next poll.
    pub fn allocate_without_safepoint(&self, size: usize, is_array: bool) -> Option<usize> {
        let heap = &vm().heap;
        let address = match is_array && heap.is_large(size) {
            true => (size <= i32::MAX as usize - ALIGNMENT).then(|| heap.allocate_in_old(size, false))?,
            false => self.allocate_young(size, 0).or_else(|| {
                self.collect_at_next_poll();
                (!heap.is_overfull()).then(|| self.allocate_young(size, EDEN_RESERVE))?
            }),
        }?;
        self.tlab.taken.set(self.tlab.taken.get() + size as u64);
        Some(address)
    }

    pub fn clone_array_without_safepoint(&self, original: RawRef) -> Option<RawRef> {
        let copy =
            make_array(self.allocate_without_safepoint(original.size(), true)?, original.class(), original.length());
        copy_body(original, copy);
        Some(copy)
    }

    fn allocate_young(&self, size: usize, reserve: usize) -> Option<usize> {
        let takes_buffer = size <= TLAB_SIZE / 8 && vm().options.gc_every_nth_safepoint == 0;
        let address = vm().heap.allocate_in_eden(if takes_buffer { TLAB_SIZE } else { size }, reserve)?;
        if takes_buffer {
            self.tlab.retire();
            self.tlab.taken.set(self.tlab.taken.get() + (TLAB_SIZE - TLAB_SLACK - size) as u64);
            self.tlab.top.set(address + size);
            self.tlab.end.set(address + TLAB_SIZE - TLAB_SLACK);
        }
        // SAFETY: this thread has just taken that part of eden.
        unsafe { (address as *mut u8).write_bytes(0, size) };
        Some(address)
    }

    /// An instance, if the thread's buffer has room.
    #[inline(always)]
    pub fn try_allocate(&self, class: ClassRef) -> Option<RawRef> {
        self.tlab.bump(class.instance_size()).map(|address| make_object(address, class))
    }

    /// An instance of `class`, which is concrete, with no constructor run.
    #[inline]
    pub fn allocate(&self, class: ClassRef) -> JResult<RawRef> {
        match self.try_allocate(class) {
            Some(object) => Ok(object),
            None => Ok(make_object(self.allocate_slowly(class.instance_size(), false)?, class)),
        }
    }

    #[cold]
    pub(crate) fn register_finalizer(&self, object: RawRef) -> JResult<RawRef> {
        self.scope(|| {
            let object = self.handle_of(object);
            self.call_static("java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V", &[object.into()])?;
            Ok(object.raw())
        })
    }

    /// An array of the array class `class`, if the length is valid and the thread's buffer has room.
    #[inline(always)]
    pub fn try_allocate_array(&self, class: ClassRef, length: i32) -> Option<RawRef> {
        let length = length as u32 as usize;
        self.tlab.bump(array_size(class.element_shift(), length)).map(|address| make_array(address, class, length))
    }

    #[inline]
    pub fn allocate_array(&self, class: ClassRef, length: i32) -> JResult<RawRef> {
        if let Some(array) = self.try_allocate_array(class, length) {
            return Ok(array);
        }
        self.check_length(length)?;
        if length > MAX_ARRAY_LENGTH {
            return Err(self.out_of_memory("Requested array size exceeds VM limit"));
        }
        let address = self.allocate_slowly(array_size(class.element_shift(), length as usize), true)?;
        Ok(make_array(address, class, length as usize))
    }

    fn check_length(&self, length: i32) -> JResult<()> {
        if length < 0 { Err(self.throw(NegativeArraySizeException, length.to_string())) } else { Ok(()) }
    }

    /// `multianewarray`.
    pub fn allocate_multi_array(&self, class: ClassRef, lengths: &[i32]) -> JResult<RawRef> {
        lengths.iter().try_for_each(|&length| self.check_length(length))?;
        let array = self.allocate_array(class, lengths[0])?;
        let Some(row_class) = class.component.filter(|_| lengths.len() > 1) else { return Ok(array) };
        self.scope(|| {
            let array = self.handle_of(array);
            for index in 0..array.length() {
                let row = self.allocate_multi_array(row_class, &lengths[1..])?;
                array.raw().set_reference(FieldOffset::of_element(BasicType::Reference, index), row);
            }
            Ok(array.raw())
        })
    }

    /// An instance of `class`, which is concrete, with no constructor run.
    pub fn new_object(&self, class: ClassRef) -> JResult<Handle> {
        self.allocate(class).map(|object| self.handle_of(object))
    }

    /// An array whose elements are of the type `element`.
    pub fn new_array(&self, element: ClassRef, length: usize) -> JResult<Handle> {
        let array = self.allocate_array(element.array_class(self)?, length.try_into().unwrap_or(i32::MAX))?;
        Ok(self.handle_of(array))
    }

    pub fn new_primitive_array<T: Primitive>(&self, element: BasicType, values: &[T]) -> JResult<Handle> {
        let array = self.new_array(vm().known().primitive(element), values.len())?;
        array.with_elements(|elements| elements.copy_from_slice(values));
        Ok(array)
    }

    /// An array of `element`s, each made by `make` in a handle scope of its own.
    pub fn new_array_from<T>(
        &self,
        element: ClassRef,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut make: impl FnMut(T) -> JResult<Option<Handle>>,
    ) -> JResult<Handle> {
        let items = items.into_iter();
        let array = self.new_array(element, items.len())?;
        for (index, item) in items.enumerate() {
            self.scope(|| make(item).map(|object| array.set_element(index, object)))?;
        }
        Ok(array)
    }

    /// A shallow copy of an array, or of an instance that is not a mirror.
    pub fn clone_object(&self, original: Handle) -> JResult<RawRef> {
        let class = original.class();
        let copy =
            if class.is_array() { self.allocate_array(class, original.length() as i32) } else { self.allocate(class) }?;
        copy_body(original.raw(), copy);
        if class.has_finalizer { self.register_finalizer(copy) } else { Ok(copy) }
    }
}
