//! The young collection: copies the live objects out of eden and the survivor space, depth first.
//!
//! A copied object's class word becomes [`FORWARDED`], and its state word the reference to the copy.

use super::objects::*;
use super::old_space::OldSpace;
use super::references::{Discovered, Tracer};
use super::{Heap, Spaces, cards};
use crate::class::{FieldOffset, Shape};
use crate::engines::RootVisitor;
use crate::memory::HEAP_START;
use crate::object::layout::{AGE_MASK, AGE_SHIFT, CLASS_OFFSET, STATE_OFFSET};
use crate::thread::World;
use crate::{ClassRef, RawRef, vm};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

const FORWARDED: u32 = 1;
const CLASS_WORD: FieldOffset = FieldOffset(CLASS_OFFSET);
const STATE_WORD: FieldOffset = FieldOffset(STATE_OFFSET);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Promotion {
    ByAge,
    Everything,
}

struct Copier<'a> {
    old_start: usize,
    old: &'a mut OldSpace,
    /// The survivor space that is being filled.
    survivors_start: usize,
    free_survivors: Range<usize>,
    /// Fields of copies that still point to where objects were.
    pending: Vec<Slot>,
    discovered: Discovered,
}

pub(super) fn collect(heap: &Heap, spaces: &mut Spaces, world: &World, promotion: Promotion) {
    let start = spaces.spare_survivors;
    let room = if promotion == Promotion::ByAge { spaces.policy.survivor_size() } else { 0 };
    let old_objects = spaces.old.used();
    let mut copier = Copier {
        old_start: heap.old_start,
        old: &mut spaces.old,
        survivors_start: start,
        free_survivors: start..start + room,
        pending: Vec::with_capacity(1024),
        discovered: Discovered::default(),
    };
    copier.scan_dirty_cards(old_objects);
    for class in vm().classes.take_dirty_mirrors() {
        for_each_mirror_slot(class, |slot| copier.update(slot));
    }
    world.threads().for_each(|thread| thread.visit_roots(&mut copier));
    heap.globals.visit_young(|root| copier.reference(root));
    vm().classes.groups.lock().iter().for_each(|group| group.roots.visit_young(|root| copier.reference(root)));
    heap.pending.visit(|root| copier.reference(root));
    copier.finish();
    Discovered::process(&mut copier, heap, |copier| {
        heap.weak_globals.visit_young(|root| *root = copier.survivor(*root))
    });

    let survivors = start..copier.free_survivors.start;
    let emptied = std::mem::replace(&mut spaces.survivors, survivors);
    spaces.spare_survivors = emptied.start;
    let eden = HEAP_START..heap.eden_top.swap(HEAP_START, Relaxed);
    if vm().options.verify_heap {
        [eden, emptied].into_iter().for_each(super::verify::poison);
    }
}

impl Copier<'_> {
    /// Whether `object` is young and not a copy made by this collection.
    #[inline(always)]
    fn is_condemned(&self, object: RawRef) -> bool {
        self.is_young(object) && !(self.survivors_start..self.free_survivors.start).contains(&object.address())
    }

    #[inline(always)]
    fn is_young(&self, object: RawRef) -> bool {
        object.address().wrapping_sub(HEAP_START) < self.old_start - HEAP_START
    }

    #[inline(always)]
    fn evacuate(&mut self, object: RawRef) -> RawRef {
        let state: u32 = object.get(STATE_WORD);
        if object.get::<u32>(CLASS_WORD) == FORWARDED {
            return RawRef::decompress(state);
        }
        let class = object.class();
        let size = object.size_as(class);
        let stays_young = state & AGE_MASK != AGE_MASK && size <= self.free_survivors.end - self.free_survivors.start;
        let address = if stays_young { self.free_survivors.start } else { self.old.allocate(size) };
        move_object(object, address, size);
        let copy = object_at(address);
        if stays_young {
            self.free_survivors.start += size;
            copy.set(STATE_WORD, state + (1 << AGE_SHIFT));
        }
        object.set(CLASS_WORD, FORWARDED);
        object.set(STATE_WORD, copy.compressed());
        if class.shape != Shape::PrimitiveArray {
            for_each_slot(copy, class, |slot| self.defer(slot));
            if class.is_weak_reference_kind() {
                self.discover(copy, class);
            }
        }
        copy
    }

    #[inline(always)]
    fn defer(&mut self, slot: Slot) {
        if self.is_young(slot.get()) {
            self.pending.push(slot);
        }
    }

    /// Soft references are cleared only by full collections.
    #[inline(never)]
    fn discover(&mut self, reference: RawRef, class: ClassRef) {
        let slot = Slot::of(reference, vm().known().reference_referent);
        if class.shape == Shape::SoftReference || !self.is_young(slot.get()) || !self.discovered.add(reference, class) {
            self.defer(slot);
        }
    }

    /// Points `slot` at the copy of its object.
    #[inline(always)]
    fn update(&mut self, slot: Slot) {
        let mut object = slot.get();
        if self.is_condemned(object) {
            object = self.evacuate(object);
            slot.set(object);
        }
        if self.is_young(object) && !self.is_young(object_at(slot.0)) {
            cards::mark(slot.0);
        }
    }

    /// Nothing is traced further until all cards are scanned, so each card that is dirtied again stays so.
    fn scan_dirty_cards(&mut self, mut addresses: Range<usize>) {
        let referent = vm().known().reference_referent;
        while let Some(run) = cards::take_dirty_run(addresses.clone()) {
            addresses.start = run.end;
            for object in objects_in(self.old.object_covering(run.start).address()..run.end) {
                let class = object.class();
                if class.is_reference_array() {
                    let elements = element_range(object);
                    slots_in(elements.start.max(run.start)..elements.end.min(run.end))
                        .for_each(|slot| self.update(slot));
                    continue;
                }
                for_each_slot(object, class, |slot| self.update(slot));
                if class.is_weak_reference_kind() {
                    self.update(Slot::of(object, referent));
                }
            }
        }
    }
}

impl RootVisitor for Copier<'_> {
    fn reference(&mut self, root: &mut RawRef) {
        if self.is_condemned(*root) {
            *root = self.evacuate(*root);
        }
    }

    fn class(&mut self, _: ClassRef) {}
}

impl Tracer for Copier<'_> {
    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }

    fn survivor(&self, object: RawRef) -> RawRef {
        match self.is_condemned(object) {
            false => object,
            true if object.get::<u32>(CLASS_WORD) == FORWARDED => RawRef::decompress(object.get(STATE_WORD)),
            true => RawRef::NULL,
        }
    }

    fn keep_alive(&mut self, slot: Slot) {
        self.update(slot);
    }

    fn finish(&mut self) {
        while let Some(slot) = self.pending.pop() {
            self.update(slot);
        }
    }
}
