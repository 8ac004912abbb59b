//! The full collection: empties the nursery, marks, unloads unreachable classes, and slides the live objects down.

use super::mark_bitmap::MarkBitmap;
use super::objects::*;
use super::references::{Discovered, SoftPolicy, Tracer};
use super::{Heap, Spaces, cards, young};
use crate::class::{ClassGroup, Shape};
use crate::engines::RootVisitor;
use crate::memory::HEAP_START;
use crate::thread::World;
use crate::{ClassRef, Loader, RawRef, vm};

pub(super) fn collect(heap: &Heap, spaces: &mut Spaces, world: &World, soft_policy: SoftPolicy) {
    young::collect(heap, spaces, world, young::Promotion::Everything);
    let used = spaces.old.used();
    let mut bitmap = mark(heap, MarkBitmap::new(used.clone()), world, soft_policy);
    vm().strings.forget_dead_strings();
    vm().classes.unload_unreached(world);
    bitmap.count_live_words();
    compact(heap, spaces, world, &bitmap);
    cards::clean_range(used);
    spaces.policy.after_full_collection(spaces.old.used().len());
    spaces.old.trim(&heap.memory, spaces.policy.old_limit());
}

struct Marker {
    bitmap: MarkBitmap,
    unscanned: Vec<RawRef>,
    unscanned_groups: Vec<&'static ClassGroup>,
    discovered: Discovered,
    soft_policy: SoftPolicy,
}

fn mark(heap: &Heap, bitmap: MarkBitmap, world: &World, soft_policy: SoftPolicy) -> MarkBitmap {
    let mut marker = Marker {
        bitmap,
        unscanned: Vec::new(),
        unscanned_groups: Vec::new(),
        discovered: Discovered::default(),
        soft_policy,
    };
    let (classes, may_unload) = (&vm().classes, vm().classes.may_unload());
    for &group in classes.groups.lock().iter() {
        group.set_unreached(true);
        if !may_unload {
            marker.mark_group(group);
        }
    }
    marker.mark_group(classes.boot_loader.group);
    world.threads().for_each(|thread| thread.visit_roots(&mut marker));
    heap.globals.visit_all(|root| marker.mark(*root));
    heap.pending.visit(|root| marker.mark(*root));
    marker.finish();
    Discovered::process(&mut marker, heap, |marker| heap.weak_globals.visit_all(|root| *root = marker.survivor(*root)));
    marker.bitmap
}

impl Marker {
    #[inline(always)]
    fn mark(&mut self, object: RawRef) {
        if object.address() >= HEAP_START {
            if self.bitmap.mark_start(object) {
                self.unscanned.push(object);
            }
        } else if !object.is_null() {
            self.mark_group(object.mirrored_class().group);
        }
    }

    #[inline(always)]
    fn mark_group(&mut self, group: &'static ClassGroup) {
        if group.is_unloading() {
            group.set_unreached(false);
            self.unscanned_groups.push(group);
        }
    }

    #[inline(always)]
    fn scan(&mut self, object: RawRef) {
        let class = object.class();
        self.bitmap.mark_whole(object, object.size_as(class));
        self.mark_group(class.group);
        for_each_slot(object, class, |slot| self.mark(slot.get()));
        if class.is_weak_reference_kind() {
            self.discover(object, class);
        } else if class.shape == Shape::Loader
            && let Some(loader) = Loader::existing(object)
        {
            self.mark_group(loader.group);
        }
    }

    fn discover(&mut self, reference: RawRef, class: ClassRef) {
        let referent = reference.get_reference(vm().known().reference_referent);
        let is_kept = class.shape == Shape::SoftReference && self.soft_policy.keeps(reference);
        if referent.is_null() || is_kept || !self.discovered.add(reference, class) {
            self.mark(referent);
        }
    }

    fn scan_group(&mut self, group: &'static ClassGroup) {
        group.roots.visit_all(|root| self.mark(*root));
        for &class in group.classes.lock().iter() {
            for_each_mirror_slot(class, |slot| self.mark(slot.get()));
        }
        if let Some(loader) = group.loader.get() {
            loader.dictionary.read().values().for_each(|class| self.mark_group(class.group));
        }
    }
}

impl RootVisitor for Marker {
    fn reference(&mut self, root: &mut RawRef) {
        self.mark(*root);
    }

    fn class(&mut self, class: ClassRef) {
        self.mark_group(class.group);
    }
}

impl Tracer for Marker {
    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }

    fn survivor(&self, object: RawRef) -> RawRef {
        let is_live = match object.address() {
            0 => false,
            HEAP_START.. => self.bitmap.is_marked(object),
            _ => !object.mirrored_class().is_unloading(),
        };
        if is_live { object } else { RawRef::NULL }
    }

    fn keep_alive(&mut self, slot: Slot) {
        self.mark(slot.get());
    }

    fn finish(&mut self) {
        loop {
            while let Some(object) = self.unscanned.pop() {
                self.scan(object);
            }
            let Some(group) = self.unscanned_groups.pop() else { return };
            self.scan_group(group);
        }
    }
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
