//! Finds the old objects and the classes that are reachable. A long search is shared between threads.

use super::Heap;
use super::mark_bitmap::MarkBitmap;
use super::objects::*;
use super::references::{Discovered, SoftPolicy, Tracer};
use super::sharing::{self, STEPS_ALONE, SharedWork};
use crate::class::{ClassGroup, Shape};
use crate::engines::RootVisitor;
use crate::memory::HEAP_START;
use crate::thread::World;
use crate::{ClassRef, Loader, RawRef, vm};

/// So many objects' headers are read together, so that their cache misses overlap.
const BATCH: usize = 8;

struct Marker<'a> {
    bitmap: &'a MarkBitmap,
    /// They were unmarked when they were found.
    unscanned: Vec<RawRef>,
    unscanned_groups: Vec<&'static ClassGroup>,
    discovered: Discovered,
    soft_policy: SoftPolicy,
}

pub(super) fn mark(heap: &Heap, bitmap: &MarkBitmap, world: &World, soft_policy: SoftPolicy) {
    let mut marker = Marker::new(bitmap, soft_policy);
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
}

impl Marker<'_> {
    fn new(bitmap: &MarkBitmap, soft_policy: SoftPolicy) -> Marker<'_> {
        let (unscanned, unscanned_groups, discovered) = Default::default();
        Marker { bitmap, unscanned, unscanned_groups, discovered, soft_policy }
    }

    #[inline(always)]
    fn mark(&mut self, object: RawRef) {
        if object.address() >= HEAP_START {
            if !self.bitmap.is_marked(object) && self.unscanned.last() != Some(&object) {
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

    /// Scans the newest few objects; false if there are none.
    #[inline(always)]
    fn scan_batch(&mut self) -> bool {
        let mut batch = [None; BATCH];
        batch.iter_mut().for_each(|entry| *entry = self.unscanned.pop().map(|object| (object, object.class())));
        batch.into_iter().map_while(|entry| entry).for_each(|(object, class)| self.scan(object, class));
        batch[0].is_some()
    }

    fn take_part_in(&mut self, work: &SharedWork<RawRef>) {
        work.take_part(|stack| {
            self.unscanned = stack;
            while self.scan_batch() {
                work.offer(&mut self.unscanned);
            }
        });
    }

    fn share_the_rest(&mut self) {
        let (work, bitmap, soft_policy) =
            (SharedWork::new(std::mem::take(&mut self.unscanned)), self.bitmap, self.soft_policy);
        let help = || {
            let mut helper = Marker::new(bitmap, soft_policy);
            helper.take_part_in(&work);
            helper
        };
        for helper in sharing::with_helpers(help, || self.take_part_in(&work)) {
            self.unscanned_groups.extend(helper.unscanned_groups);
            self.discovered.absorb(helper.discovered);
        }
    }

    #[inline(always)]
    fn scan(&mut self, object: RawRef, class: ClassRef) {
        if !self.bitmap.mark(object, object.size_as(class)) {
            return;
        }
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

impl RootVisitor for Marker<'_> {
    fn reference(&mut self, root: &mut RawRef) {
        self.mark(*root);
    }

    fn class(&mut self, class: ClassRef) {
        self.mark_group(class.group);
    }
}

impl Tracer for Marker<'_> {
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
            if (0..STEPS_ALONE / BATCH).all(|_| self.scan_batch()) {
                self.share_the_rest();
            }
            let Some(group) = self.unscanned_groups.pop() else { return };
            self.scan_group(group);
        }
    }
}
