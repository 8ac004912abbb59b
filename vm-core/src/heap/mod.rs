//! The heap: a copying nursery and a compacting old space.
//!
//! Threads allocate from buffers in *eden*. A young collection copies what is reachable from the roots and the dirty
//! cards into a survivor space or, once it is old enough, to the end of the old space. A full collection first
//! empties the nursery that way and then slides the live old objects together. All collections stop the world.

mod allocate;
pub mod cards;
mod collect;
mod copy_buffers;
mod full;
mod mark_bitmap;
mod marking;
mod objects;
mod old_space;
mod out_of_memory;
mod policy;
mod references;
mod root_table;
mod sharing;
mod verify;
mod young;

pub use allocate::{TLAB_SLACK, Tlab};
pub use collect::{Collection, CollectionRecord, CollectorStatistics};
pub use root_table::Root;
pub(crate) use root_table::RootTable;

use crate::Options;
use crate::memory::{CARD_TABLE, HEAP_LIMIT, HEAP_START, Region};
use old_space::OldSpace;
use parking_lot::Mutex;
use policy::Policy;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const HUGE_PAGE: usize = 2 << 20;

/// A space's first bytes keep small pages, so that short programs stay small. So does the reserve behind eden, of which
/// little is ever used.
fn prefer_huge_pages(memory: &Region, space: Range<usize>) {
    memory.prefer_huge_pages(space.start + HUGE_PAGE..space.end);
}

pub struct Heap {
    memory: Region,
    _card_table: Region,
    eden_top: AtomicUsize,
    eden_end: AtomicUsize,
    /// Where the nursery ends and the old space starts.
    old_start: usize,
    max_size: usize,
    spaces: Mutex<Spaces>,
    pub(crate) globals: RootTable,
    pub(crate) weak_globals: RootTable,
    pending: references::PendingList,
    reserve_errors: out_of_memory::ReserveErrors,
    statistics: Mutex<[CollectorStatistics; 2]>,
    listeners: Mutex<Vec<std::sync::mpsc::SyncSender<(usize, CollectionRecord)>>>,
    peaks: Mutex<[Usage; 2]>,
}

/// What changes only under the heap's lock.
struct Spaces {
    /// The used part of the survivor space that holds the survivors.
    survivors: Range<usize>,
    /// The start of the other one.
    spare_survivors: usize,
    old: OldSpace,
    policy: Policy,
}

/// Bytes of one part of the heap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub used: usize,
    pub capacity: usize,
}

impl Heap {
    pub(crate) fn new(options: &Options) -> io::Result<Heap> {
        let max_eden = (Policy::max_eden(options) + allocate::EDEN_RESERVE).next_multiple_of(2 * HUGE_PAGE);
        let (first_survivors, second_survivors) = (HEAP_START + max_eden, HEAP_START + max_eden * 3 / 2);
        let old_start = HEAP_START + 2 * max_eden;
        // A young collection must never run out of room, so the old space can take a whole nursery beyond the limit.
        let max_size = options.max_heap.min(HEAP_LIMIT - old_start - 2 * max_eden);
        let old_end = (old_start + max_size + 2 * max_eden).next_multiple_of(HUGE_PAGE);
        let memory = Region::at(HEAP_START, old_end - HEAP_START)?;
        let policy = Policy::new(options, max_size);
        for space in [
            HEAP_START..HEAP_START + policy.eden_size(),
            first_survivors..second_survivors,
            second_survivors..old_start,
            old_start..old_end,
        ] {
            prefer_huge_pages(&memory, space);
        }
        Ok(Heap {
            _card_table: Region::at(CARD_TABLE, old_end >> cards::CARD_SHIFT)?,
            eden_top: AtomicUsize::new(HEAP_START),
            eden_end: AtomicUsize::new(HEAP_START + policy.eden_size()),
            old_start,
            max_size,
            spaces: Mutex::new(Spaces {
                survivors: first_survivors..first_survivors,
                spare_survivors: second_survivors,
                old: OldSpace::new(old_start..old_end)?,
                policy,
            }),
            memory,
            globals: RootTable::default(),
            weak_globals: RootTable::default(),
            pending: Default::default(),
            reserve_errors: Default::default(),
            statistics: Mutex::default(),
            listeners: Mutex::default(),
            peaks: Mutex::default(),
        })
    }

    /// `Runtime.maxMemory`.
    pub fn max_size(&self) -> usize {
        self.max_size
    }

    pub fn young_usage(&self) -> Usage {
        let survivors = self.spaces.lock().survivors.len();
        let size_to = |end: &AtomicUsize| end.load(Relaxed) - HEAP_START + survivors;
        let used = size_to(&self.eden_top);
        // Compiled code allocates on into the reserve behind eden.
        Usage { used, capacity: size_to(&self.eden_end).max(used) }
    }

    pub fn old_usage(&self) -> Usage {
        let young = self.young_usage().capacity;
        let spaces = self.spaces.lock();
        let used = spaces.old.used().len();
        Usage { used, capacity: spaces.policy.old_limit().min(self.max_size.saturating_sub(young)).max(used) }
    }

    /// The capacities of the nursery and the old space when the VM started.
    pub fn initial_capacities(&self) -> [usize; 2] {
        let policy = Policy::new(&crate::vm().options, self.max_size);
        [policy.eden_size(), policy.old_limit().min(self.max_size.saturating_sub(policy.eden_size()))]
    }

    /// The whole heap: `capacity` is `Runtime.totalMemory`.
    pub fn usage(&self) -> Usage {
        let (young, old) = (self.young_usage(), self.old_usage());
        let capacity = (young.capacity + old.capacity).min(self.max_size);
        Usage { used: (young.used + old.used).min(capacity), capacity }
    }

    #[inline]
    fn is_young(&self, address: usize) -> bool {
        (HEAP_START..self.old_start).contains(&address)
    }
}
