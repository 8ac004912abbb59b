//! The full collection: empties the nursery, marks, unloads unreachable classes, and slides the live objects down.

use super::mark_bitmap::MarkBitmap;
use super::objects::*;
use super::references::SoftPolicy;
use super::{Heap, Spaces, cards, marking, young};
use crate::engines::RootVisitor;
use crate::thread::World;
use crate::{ClassRef, RawRef, vm};

pub(super) fn collect(heap: &Heap, spaces: &mut Spaces, world: &World, soft_policy: SoftPolicy) {
    young::collect(heap, spaces, world, young::Promotion::Everything);
    let used = spaces.old.used();
    let mut bitmap = MarkBitmap::new(used.clone());
    marking::mark(heap, &bitmap, world, soft_policy);
    vm().strings.forget_dead_strings();
    vm().classes.unload_unreached(world);
    bitmap.count_live_words();
    compact(heap, spaces, world, &bitmap);
    cards::clean_range(used);
    spaces.policy.after_full_collection(spaces.old.used().len());
    spaces.old.trim(&heap.memory, spaces.policy.old_limit());
}

/// Points references at where their objects are going.
struct Forwarder<'a> {
    bitmap: &'a MarkBitmap,
    first_gap: usize,
}

impl Forwarder<'_> {
    #[inline(always)]
    fn update(&self, slot: Slot) {
        if slot.get().address() > self.first_gap {
            slot.set(self.bitmap.new_address(slot.get()));
        }
    }
}

impl RootVisitor for Forwarder<'_> {
    fn reference(&mut self, root: &mut RawRef) {
        if root.address() > self.first_gap {
            *root = self.bitmap.new_address(*root);
        }
    }

    fn class(&mut self, _: ClassRef) {}
}

fn compact(heap: &Heap, spaces: &mut Spaces, world: &World, bitmap: &MarkBitmap) {
    let mut forwarder = Forwarder { bitmap, first_gap: bitmap.first_gap() };
    world.threads().for_each(|thread| thread.visit_roots(&mut forwarder));
    [&heap.globals, &heap.weak_globals].into_iter().for_each(|table| table.visit_all(|root| forwarder.reference(root)));
    heap.pending.visit(|root| forwarder.reference(root));
    for group in vm().classes.groups.lock().iter() {
        group.roots.visit_all(|root| forwarder.reference(root));
        group.classes.lock().iter().for_each(|class| for_each_mirror_slot(class, |slot| forwarder.update(slot)));
    }
    let referent = vm().known().reference_referent;
    let mut next = spaces.old.used().start;
    spaces.old.rewind(next);
    while let Some(object) = bitmap.next_live(next) {
        let class = object.class();
        let size = object.size_as(class);
        next = object.address() + size;
        for_each_slot(object, class, |slot| forwarder.update(slot));
        if class.is_weak_reference_kind() {
            forwarder.update(Slot::of(object, referent));
        }
        let target = spaces.old.allocate(size);
        if target != object.address() {
            move_object(object, target, size);
        }
    }
}
