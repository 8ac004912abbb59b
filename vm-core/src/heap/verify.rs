//! `-XX:+VerifyHeap`: after each collection, checks every reference and every card that a later one relies on.

use super::objects::*;
use super::{Heap, Spaces, cards};
use crate::class::FieldOffset;
use crate::engines::RootVisitor;
use crate::memory::{HEAP_START, METASPACE};
use crate::object::layout::CLASS_OFFSET;
use crate::thread::World;
use crate::{ClassRef, RawRef, vm};
use std::ops::Range;

/// Overwrites evacuated memory, so that a missed root fails at once.
pub(super) fn poison(addresses: Range<usize>) {
    // SAFETY: the collection has just emptied this part of the nursery.
    unsafe { (addresses.start as *mut u8).write_bytes(0xfd, addresses.len()) };
}

struct Verifier<'a> {
    heap: &'a Heap,
    spaces: [Range<usize>; 3],
}

pub(super) fn verify(heap: &Heap, spaces: &Spaces, world: &World) {
    let mut verifier = Verifier { heap, spaces: [spaces.old.used(), spaces.survivors.clone(), METASPACE..HEAP_START] };
    world.threads().for_each(|thread| thread.visit_roots(&mut verifier));
    [&heap.globals, &heap.weak_globals].into_iter().for_each(|table| table.visit_all(|root| verifier.reference(root)));
    vm().classes.groups.lock().iter().for_each(|group| group.roots.visit_all(|root| verifier.reference(root)));
    for class in vm().classes.all() {
        for_each_mirror_slot(class, |slot| verifier.check_slot(class.mirror().raw(), slot));
    }
    for object in objects_in(spaces.old.used()).chain(objects_in(spaces.survivors.clone())) {
        for_each_slot(object, object.class(), |slot| verifier.check_slot(object, slot));
        if object.class().is_weak_reference_kind() {
            verifier.check_slot(object, Slot::of(object, vm().known().reference_referent));
        }
    }
}

impl Verifier<'_> {
    fn is_valid(&self, object: RawRef) -> bool {
        let has_class = || (METASPACE..HEAP_START).contains(&(object.get::<u32>(FieldOffset(CLASS_OFFSET)) as usize));
        object.is_null()
            || (self.spaces.iter().any(|space| space.contains(&object.address()))
                && has_class()
                && object.class().mirror().mirrored_class() == object.class())
    }

    fn check_slot(&self, holder: RawRef, slot: Slot) {
        let (object, offset) = (slot.get(), slot.0 - holder.address());
        assert!(self.is_valid(object), "a {} refers to {object:x?} at offset {offset}", holder.class());
        let is_dirty = |address: usize| cards::any_dirty(address..address + 1);
        let needs_card = self.heap.is_young(object.address()) && !self.heap.is_young(slot.0);
        assert!(
            !needs_card || is_dirty(slot.0) || (!holder.class().is_array() && is_dirty(holder.address())),
            "a {} has a clean card at offset {offset}",
            holder.class()
        );
    }
}

impl RootVisitor for Verifier<'_> {
    fn reference(&mut self, root: &mut RawRef) {
        assert!(self.is_valid(*root), "a root refers to {root:x?}");
    }

    fn class(&mut self, _: ClassRef) {}
}
