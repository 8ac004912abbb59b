//! The young collection: copies the live objects out of eden and the survivor space, depth first.
//!
//! A copied object's header becomes [`FORWARDED`] and the reference to the copy. Once a collection has copied enough to
//! show that it is a long one, more threads join in. Two may then copy one object; the first to write its header wins.

use super::copy_buffers::{CopyBuffers, Room};
use super::objects::*;
use super::references::{Discovered, Tracer};
use super::sharing::{self, STEPS_ALONE, SharedWork};
use super::{Heap, Spaces, cards};
use crate::class::Shape;
use crate::engines::RootVisitor;
use crate::memory::HEAP_START;
use crate::object::layout::{AGE_MASK, AGE_SHIFT};
use crate::thread::World;
use crate::{Class, ClassRef, RawRef, vm};
use parking_lot::Mutex;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

const FORWARDED: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Promotion {
    ByAge,
    Everything,
}

/// One thread of a collection.
struct Copier<'a, 'b> {
    old_start: usize,
    /// The survivor space that is being filled.
    new_survivors: Range<usize>,
    room: &'a Mutex<Room<'b>>,
    buffers: CopyBuffers<'a, 'b>,
    /// Fields that still point to where objects were.
    pending: Vec<Slot>,
    discovered: Discovered,
}

pub(super) fn collect(heap: &Heap, spaces: &mut Spaces, world: &World, promotion: Promotion) {
    let start = spaces.spare_survivors;
    let size = if promotion == Promotion::ByAge { spaces.policy.survivor_size() } else { 0 };
    let (old_objects, first_objects) = (spaces.old.used(), spaces.old.first_objects());
    let room = Mutex::new(Room { survivors: start..start + size, old: &mut spaces.old });
    let mut copier = Copier::new(heap.old_start, start..start + size, &room);
    copier.scan_dirty_cards(old_objects, |card| first_objects.covering(card));
    for class in vm().classes.take_dirty_mirrors() {
        for_each_mirror_slot(class, |slot| copier.defer(slot));
    }
    world.threads().for_each(|thread| thread.visit_roots(&mut copier));
    heap.globals.visit_young(|root| copier.reference(root));
    vm().classes.groups.lock().iter().for_each(|group| group.roots.visit_young(|root| copier.reference(root)));
    heap.pending.visit(|root| copier.reference(root));
    copier.finish();
    Discovered::process(&mut copier, heap, |copier| {
        heap.weak_globals.visit_young(|root| *root = copier.survivor(*root))
    });
    drop(copier);

    let survivors = start..room.into_inner().survivors.start;
    let emptied = std::mem::replace(&mut spaces.survivors, survivors);
    spaces.spare_survivors = emptied.start;
    let eden = HEAP_START..heap.eden_top.swap(HEAP_START, Relaxed);
    if vm().options.verify_heap {
        [eden, emptied].into_iter().for_each(super::verify::poison);
    }
}

/// The copy, if `header` is that of a copied object.
#[inline(always)]
fn forwardee(header: u64) -> Option<RawRef> {
    (header as u32 == FORWARDED).then(|| RawRef::decompress((header >> 32) as u32))
}

impl<'a, 'b> Copier<'a, 'b> {
    fn new(old_start: usize, new_survivors: Range<usize>, room: &'a Mutex<Room<'b>>) -> Copier<'a, 'b> {
        let (buffers, pending) = (CopyBuffers::new(room), Vec::with_capacity(1024));
        Copier { old_start, new_survivors, room, buffers, pending, discovered: Discovered::default() }
    }

    /// Whether `object` is young and not a copy made by this collection.
    #[inline(always)]
    fn is_condemned(&self, object: RawRef) -> bool {
        self.is_young(object) && !self.new_survivors.contains(&object.address())
    }

    #[inline(always)]
    fn is_young(&self, object: RawRef) -> bool {
        object.address().wrapping_sub(HEAP_START) < self.old_start - HEAP_START
    }

    /// No thread reads another's copies, so headers need no ordering.
    #[inline(always)]
    fn evacuate<const IS_SHARED: bool>(&mut self, object: RawRef) -> RawRef {
        let header = header_of(object).load(Relaxed);
        if let Some(copy) = forwardee(header) {
            return copy;
        }
        // SAFETY: a header that does not forward starts with the object's class.
        let class = unsafe { Class::from_address(header as u32 as usize) };
        let (size, can_age) = (object.size_as(class), (header >> 32) as u32 & AGE_MASK != AGE_MASK);
        let young = if can_age { self.buffers.among_survivors(size) } else { None };
        let copy = object_at(young.unwrap_or_else(|| self.buffers.in_old_space(size)));
        move_object(object, copy.address(), size);
        header_of(copy).store(header + (u64::from(young.is_some()) << (32 + AGE_SHIFT)), Relaxed);
        let forwarding = u64::from(copy.compressed()) << 32 | u64::from(FORWARDED);
        if !IS_SHARED {
            header_of(object).store(forwarding, Relaxed);
        } else if let Err(winner) = header_of(object).compare_exchange(header, forwarding, Relaxed, Relaxed) {
            fill_gap(copy.address()..copy.address() + size);
            return forwardee(winner).expect("only forwarding changes a header now");
        }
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
    fn update<const IS_SHARED: bool>(&mut self, slot: Slot) {
        let mut object = slot.get();
        if self.is_condemned(object) {
            object = self.evacuate::<IS_SHARED>(object);
            slot.set(object);
        }
        if self.is_young(object) && !self.is_young(object_at(slot.0)) {
            cards::mark(slot.0);
        }
    }

    /// Nothing is traced until all cards are scanned, so each card that is dirtied again stays so.
    fn scan_dirty_cards(&mut self, mut addresses: Range<usize>, object_covering: impl Fn(usize) -> RawRef) {
        let referent = vm().known().reference_referent;
        while let Some(run) = cards::take_dirty_run(addresses.clone()) {
            addresses.start = run.end;
            for object in objects_in(object_covering(run.start).address()..run.end) {
                let class = object.class();
                if class.is_reference_array() {
                    let elements = element_range(object);
                    slots_in(elements.start.max(run.start)..elements.end.min(run.end))
                        .for_each(|slot| self.defer(slot));
                    continue;
                }
                for_each_slot(object, class, |slot| self.defer(slot));
                if class.is_weak_reference_kind() {
                    self.defer(Slot::of(object, referent));
                }
            }
        }
    }

    fn take_part_in(&mut self, work: &SharedWork<Slot>) {
        work.take_part(|stack| {
            self.pending = stack;
            while let Some(slot) = self.pending.pop() {
                self.update::<true>(slot);
                work.offer(&mut self.pending);
            }
        });
    }

    fn share_the_rest(&mut self) {
        let (work, old_start, room) = (SharedWork::new(std::mem::take(&mut self.pending)), self.old_start, self.room);
        let new_survivors = self.new_survivors.clone();
        let help = || {
            let mut helper = Copier::new(old_start, new_survivors.clone(), room);
            helper.take_part_in(&work);
            std::mem::take(&mut helper.discovered)
        };
        for discovered in sharing::with_helpers(help, || self.take_part_in(&work)) {
            self.discovered.absorb(discovered);
        }
    }
}

impl RootVisitor for Copier<'_, '_> {
    fn reference(&mut self, root: &mut RawRef) {
        if self.is_condemned(*root) {
            *root = self.evacuate::<false>(*root);
        }
    }

    fn class(&mut self, _: ClassRef) {}
}

impl Tracer for Copier<'_, '_> {
    fn discovered(&mut self) -> &mut Discovered {
        &mut self.discovered
    }

    fn survivor(&self, object: RawRef) -> RawRef {
        if self.is_condemned(object) { forwardee(header_of(object).load(Relaxed)).unwrap_or_default() } else { object }
    }

    fn keep_alive(&mut self, slot: Slot) {
        self.update::<false>(slot);
    }

    fn finish(&mut self) {
        if (0..STEPS_ALONE).all(|_| self.pending.pop().map(|slot| self.update::<false>(slot)).is_some()) {
            self.share_the_rest();
        }
    }
}
