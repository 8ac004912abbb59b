//! The collector's view of objects: where their references are.

use crate::class::FieldOffset;
use crate::object::layout::*;
use crate::{ClassRef, RawRef, vm};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use vm_classfile::BasicType;

/// The address of a reference field or element.
#[derive(Clone, Copy)]
pub(super) struct Slot(pub usize);

impl Slot {
    #[inline(always)]
    pub fn of(object: RawRef, offset: FieldOffset) -> Slot {
        Slot(object.address() + offset.bytes())
    }

    #[inline(always)]
    pub fn get(self) -> RawRef {
        // SAFETY: the collector makes slots only from reference maps and array bounds, with the world stopped.
        RawRef::decompress(unsafe { (self.0 as *const u32).read() })
    }

    /// Stores with no barrier.
    #[inline(always)]
    pub fn set(self, object: RawRef) {
        // SAFETY: as in `get`.
        unsafe { (self.0 as *mut u32).write(object.compressed()) }
    }
}

#[inline(always)]
pub(super) fn object_at(address: usize) -> RawRef {
    // SAFETY: the collector calls this only where it has put or found an object.
    unsafe { RawRef::from_address(address) }
}

/// The addresses of the elements of a reference array.
#[inline(always)]
pub(super) fn element_range(array: RawRef) -> Range<usize> {
    let start = array.address() + ELEMENTS_OFFSET;
    start..start + array.length() * size_of::<u32>()
}

#[inline(always)]
pub(super) fn slots_in(addresses: Range<usize>) -> impl DoubleEndedIterator<Item = Slot> {
    (addresses.start / 4..addresses.end / 4).map(|word| Slot(word * 4))
}

/// Visits the strong references of an object in the heap: all but a `Reference`'s referent.
#[inline(always)]
pub(super) fn for_each_slot(object: RawRef, class: ClassRef, mut visit: impl FnMut(Slot)) {
    if class.is_reference_array() {
        slots_in(element_range(object)).for_each(visit);
    } else {
        class.reference_map.for_each(|offset| visit(Slot(object.address() + offset)));
    }
}

/// Visits the references in the mirror of `class`, static fields included.
pub(super) fn for_each_mirror_slot(class: ClassRef, mut visit: impl FnMut(Slot)) {
    let mirror = class.mirror().raw();
    for_each_slot(mirror, mirror.class(), &mut visit);
    class.static_reference_slots().map(Slot).for_each(visit);
}

/// The objects that fill `addresses`.
pub(super) fn objects_in(addresses: Range<usize>) -> impl Iterator<Item = RawRef> {
    let within = move |address: usize| (address < addresses.end).then(|| object_at(address));
    std::iter::successors(within(addresses.start), move |object| within(object.address() + object.size()))
}

/// Copies an object to a lower address or to another space.
#[inline(always)]
pub(super) fn move_object(object: RawRef, target: usize, size: usize) {
    let (from, to) = (object.address() as *const u64, target as *mut u64);
    // SAFETY: both places are in the heap and `size` long. Copying forwards suits an overlap with a lower target.
    unsafe {
        if size > 64 {
            return from.copy_to(to, size / 8);
        }
        for word in 0..size / 8 {
            to.add(word).write_volatile(from.add(word).read());
        }
    }
}

/// Makes a gap a dead object, so that its space can be walked.
pub(super) fn fill_gap(gap: Range<usize>) {
    let (filler, known) = (object_at(gap.start), vm().known());
    let class = match gap.len() {
        0 => return,
        HEADER_SIZE => known.object,
        size => {
            filler.set(FieldOffset(LENGTH_OFFSET), ((size - ELEMENTS_OFFSET) / 8) as u32);
            known.primitive(BasicType::Long).existing_array_class().expect("the VM makes it as it starts")
        }
    };
    filler.set(FieldOffset(CLASS_OFFSET), class.address() as u64);
}

/// The class word and the state word together.
#[inline(always)]
pub(super) fn header_of<'a>(object: RawRef) -> &'a AtomicU64 {
    // SAFETY: an object starts with its aligned header.
    unsafe { AtomicU64::from_ptr(object.address() as *mut u64) }
}
