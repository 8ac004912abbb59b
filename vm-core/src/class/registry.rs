//! All classes of the VM, and their unloading.

use super::constraints::Constraints;
use super::dormant::DormantClasses;
use super::{Class, ClassGroup, ClassRef, Loader, LoaderRef};
use crate::heap::{Usage, cards};
use crate::resolve::Linkers;
use crate::thread::World;
use crate::{Thread, vm};
use parking_lot::{Condvar, Mutex, RwLock, RwLockReadGuard};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};

/// Roughly what a class that has run takes outside the heap, beside its class file.
const CLASS_OVERHEAD: usize = 8 << 10;
const MIN_GROWTH_TO_COLLECT: usize = 24 << 20;

pub struct Classes {
    pub boot_loader: LoaderRef,
    pub(crate) groups: Mutex<Vec<&'static ClassGroup>>,
    /// Each class with the addresses of its mirror, so that a collection finds dirty ones without touching the rest.
    pub(super) mirrors: Mutex<Vec<(Range<u32>, ClassRef)>>,
    pub(super) dormant: DormantClasses,
    pub(crate) constraints: Constraints,
    pub(crate) linkers: Linkers,
    pub(super) next_selector: AtomicU32,
    pub(super) next_hidden_id: AtomicU64,
    pub(super) empty_table: OnceLock<usize>,
    /// Guards the start and end of every class's initialisation.
    pub(super) initialization_lock: Mutex<()>,
    pub(super) initialization_ended: Condvar,
    /// Read by those who block unloading. Unlike other locks, it is held across safepoints.
    unloading: RwLock<()>,
    is_unloading_allowed: AtomicBool,
    unloaded: AtomicU64,
    /// About the bytes of the unloadable classes that were defined since the last chance to unload.
    growth: AtomicUsize,
}

/// While this lives, no class is unloaded.
pub type UnloadingBlocked = RwLockReadGuard<'static, ()>;

impl Classes {
    pub(crate) fn new() -> Classes {
        let boot_group: &ClassGroup = Box::leak(Box::default());
        Classes {
            boot_loader: Loader::create(boot_group, None),
            groups: Mutex::new(vec![boot_group]),
            mirrors: Mutex::default(),
            dormant: DormantClasses::default(),
            constraints: Constraints::default(),
            linkers: Linkers::default(),
            next_selector: AtomicU32::new(0),
            next_hidden_id: AtomicU64::new(1),
            empty_table: OnceLock::new(),
            initialization_lock: Mutex::new(()),
            initialization_ended: Condvar::new(),
            unloading: RwLock::new(()),
            is_unloading_allowed: AtomicBool::new(false),
            unloaded: AtomicU64::new(0),
            growth: AtomicUsize::new(0),
        }
    }

    /// Every class, array class and primitive type. The list is good until the next safepoint.
    pub fn all(&self) -> Vec<ClassRef> {
        self.mirrors.lock().iter().map(|&(_, class)| class).collect()
    }

    pub fn unloaded_count(&self) -> u64 {
        self.unloaded.load(Relaxed)
    }

    pub fn metaspace_usage(&self) -> Usage {
        Usage { used: vm().metaspace.used(), capacity: vm().metaspace.extent() }
    }

    /// The call is a safepoint.
    pub fn block_unloading(&'static self, thread: &Thread) -> UnloadingBlocked {
        thread.blocking(|| self.unloading.read())
    }

    pub(crate) fn may_unload(&self) -> bool {
        // The writer is the thread that collects, which has waited for the readers to leave.
        self.is_unloading_allowed.load(SeqCst) || self.unloading.try_write().is_some()
    }

    /// Runs `work` once nothing blocks unloading.
    pub(crate) fn allowing_unloading(&self, thread: &Thread, work: impl FnOnce()) {
        let _no_readers = thread.blocking(|| self.unloading.write());
        self.is_unloading_allowed.store(true, SeqCst);
        self.growth.store(0, Relaxed);
        work();
        self.is_unloading_allowed.store(false, SeqCst);
    }

    /// Counts a class that could be unloaded. Classes take little heap, so it would fill long after they have filled
    /// memory; this collects each time that they have grown by about as much as a full collection must visit.
    pub(super) fn make_room(&self, thread: &Thread, file_size: usize) {
        let growth = self.growth.fetch_add(CLASS_OVERHEAD + file_size, Relaxed);
        let visited = || {
            let earlier_classes = (self.mirrors.lock().len() * CLASS_OVERHEAD).saturating_sub(growth);
            earlier_classes + vm().heap.usage().used / 4
        };
        if growth > MIN_GROWTH_TO_COLLECT && growth > visited() && self.growth.swap(0, Relaxed) >= growth {
            thread.collect_and_unload("Metadata GC Threshold");
        }
    }

    pub(super) fn new_group(&self) -> &'static ClassGroup {
        let group: &ClassGroup = Box::leak(Box::default());
        self.groups.lock().push(group);
        group
    }

    pub(super) fn empty_table(&self) -> usize {
        *self.empty_table.get_or_init(|| vm().metaspace.allocate(8).expect("the metaspace starts empty"))
    }

    /// The classes whose mirrors may refer to young objects. Their cards are cleaned.
    pub(crate) fn take_dirty_mirrors(&self) -> Vec<ClassRef> {
        let span = |range: &Range<u32>| range.start as usize..range.end as usize;
        let mirrors = self.mirrors.lock();
        let dirty: Vec<_> = mirrors.iter().filter(|(range, _)| cards::any_dirty(span(range))).collect();
        dirty.iter().for_each(|(range, _)| cards::clean_range(span(range)));
        dirty.iter().map(|&&(_, class)| class).collect()
    }

    /// Frees the groups that the collection did not reach.
    pub(crate) fn unload_unreached(&self, world: &World) {
        if !self.groups.lock().iter().any(|group| group.is_unloading()) {
            return;
        }
        vm().compiler.forget_unloading_classes(world);
        vm().host.forget_unloading_classes(world);
        self.constraints.forget_unloading_loaders();
        crate::profile::further_receivers::forget_unloading_classes();
        self.mirrors.lock().retain(|(_, class)| !class.is_unloading());
        for class in self.all() {
            class.cache.clear(self.empty_table());
            class.forget_unloading_subtype();
            class
                .methods
                .iter()
                .filter_map(|method| method.existing_profile())
                .for_each(|profile| profile.forget_unloading_classes());
        }
        let dead: Vec<_> = self.groups.lock().extract_if(.., |group| group.is_unloading()).collect();
        let classes: Vec<_> = dead.iter().flat_map(|group| std::mem::take(&mut *group.classes.lock())).collect();
        self.unloaded.fetch_add(classes.iter().filter(|class| !class.is_array()).count() as u64, Relaxed);
        // SAFETY: nothing reaches these groups, and every table that knew of them has forgotten them.
        unsafe {
            classes.into_iter().for_each(|class| Class::destroy(class));
            for group in dead {
                if let Some(&loader) = group.loader.get() {
                    drop(Box::from_raw(std::ptr::from_ref(loader).cast_mut()));
                }
                drop(Box::from_raw(std::ptr::from_ref(group).cast_mut()));
            }
        }
    }
}
