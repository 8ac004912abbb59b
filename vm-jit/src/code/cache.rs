//! The executable memory that holds all compiled code, and the table that maps an address back to its code.

use super::Code;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use vm_core::heap::Usage;
use vm_core::memory::Region;
use vm_core::vm;

/// Code starts at a multiple of this, and the table has an entry for each.
const GRANULE: usize = 128;

pub struct CodeCache {
    memory: Region,
    owners: Region,
    /// The end of each free run, by its start.
    free: Mutex<BTreeMap<usize, usize>>,
    /// The bytes up to the end of the furthest code so far.
    extent: AtomicUsize,
}

static CACHE: OnceLock<Option<CodeCache>> = OnceLock::new();

impl CodeCache {
    /// `None` if the OS refuses the memory.
    pub fn get() -> Option<&'static CodeCache> {
        let reserve = || {
            let size = vm().options.code_cache_size.next_multiple_of(GRANULE);
            let (memory, owners) =
                (Region::executable(size).ok()?, Region::anywhere(size / GRANULE * size_of::<usize>()).ok()?);
            let free = Mutex::new(BTreeMap::from([(memory.start(), memory.end())]));
            Some(CodeCache { memory, owners, free, extent: AtomicUsize::new(0) })
        };
        CACHE.get_or_init(reserve).as_ref()
    }

    pub fn allocate(&self, size: usize) -> Option<usize> {
        let (size, mut free) = (size.next_multiple_of(GRANULE), self.free.lock());
        let (start, end) = free.iter().map(|(&start, &end)| (start, end)).find(|(start, end)| end - start >= size)?;
        free.remove(&start);
        free.extend((start + size < end).then_some((start + size, end)));
        self.extent.fetch_max(start + size - self.memory.start(), Relaxed);
        Some(start)
    }

    pub fn usage() -> Usage {
        let Some(Some(cache)) = CACHE.get() else { return Usage::default() };
        let free = cache.free.lock();
        let unused: usize = free.iter().map(|(start, end)| end - start).sum();
        Usage { used: cache.memory.end() - cache.memory.start() - unused, capacity: cache.extent.load(Relaxed) }
    }

    /// No thread may be running the code there, or about to.
    pub fn free(&self, addresses: Range<usize>) {
        self.set_owner(addresses.clone(), std::ptr::null());
        let (mut free, end) = (self.free.lock(), addresses.end.next_multiple_of(GRANULE));
        let end = free.remove(&end).unwrap_or(end);
        let adjoining = free
            .range(..addresses.start)
            .next_back()
            .filter(|&(_, &end)| end == addresses.start)
            .map(|(&start, _)| start);
        free.insert(adjoining.unwrap_or(addresses.start), end);
    }

    fn owner_entry(&self, address: usize) -> &AtomicPtr<Code> {
        // SAFETY: the callers pass addresses in the cache, and the zeroed table has an entry for each granule of it.
        unsafe { &*(self.owners.start() as *const AtomicPtr<Code>).add((address - self.memory.start()) / GRANULE) }
    }

    pub(super) fn set_owner(&self, addresses: Range<usize>, code: *const Code) {
        addresses.step_by(GRANULE).for_each(|address| self.owner_entry(address).store(code.cast_mut(), Release));
    }

    /// The code that `address` lies in. It stays valid until the next safepoint.
    #[inline]
    pub fn code_at<'a>(address: usize) -> Option<&'a Code> {
        let cache =
            CACHE.get()?.as_ref().filter(|cache| (cache.memory.start()..cache.memory.end()).contains(&address))?;
        // SAFETY: the registry owns the code while the table points to it, and lets go only with the world stopped.
        unsafe { cache.owner_entry(address).load(Acquire).as_ref() }
    }
}
