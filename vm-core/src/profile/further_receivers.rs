//! Counts the receiver classes of the calls that see more than two. Few do, so all share one table, and a pair of
//! call and class that is no longer seen soon loses its entry to one that is.

use super::{Counter, Site};
use crate::{Class, ClassRef};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

const INDEX_BITS: u32 = 10;

struct Entry {
    /// The low half of the site's address, then the address of the class.
    key: AtomicU64,
    count: Counter,
}

static TABLE: [Entry; 1 << INDEX_BITS] =
    [const { Entry { key: AtomicU64::new(0), count: Counter(AtomicU32::new(0)) } }; _];

fn tag(site: &Site) -> u32 {
    std::ptr::from_ref(site).addr() as u32
}

impl Entry {
    fn site_and_class(&self) -> Option<(u32, ClassRef)> {
        let key = self.key.load(Relaxed);
        // SAFETY: an entry is cleared before its class is unloaded.
        (key != 0).then(|| ((key >> 32) as u32, unsafe { Class::from_address(key as u32 as usize) }))
    }
}

#[inline(always)]
pub fn record(site: &Site, class: ClassRef) {
    let key = u64::from(tag(site)) << 32 | class.address() as u64;
    let entry = &TABLE[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - INDEX_BITS)) as usize];
    match entry.count.get() {
        _ if entry.key.load(Relaxed) == key => _ = entry.count.increment(),
        0 => {
            entry.key.store(key, Relaxed);
            entry.count.set(1);
        }
        count => entry.count.set(count / 2),
    }
}

pub fn of(site: &Site) -> impl Iterator<Item = (ClassRef, u32)> {
    let own = |entry: &Entry| entry.site_and_class().filter(|it| it.0 == tag(site)).map(|it| (it.1, entry.count.get()));
    TABLE.iter().filter_map(own)
}

pub fn forget_unloading_classes() {
    for entry in TABLE.iter().filter(|entry| entry.site_and_class().is_some_and(|(_, class)| class.is_unloading())) {
        entry.key.store(0, Relaxed);
    }
}
