//! How large the spaces are, and when everything is collected.
//!
//! Eden starts small, doubles while collections take a noticeable share of the time, and halves while they take next
//! to none. The old space may grow to a multiple of what was live after the last full collection.

use crate::Options;
use std::time::{Duration, Instant};

const MIN_EDEN: usize = 128 << 10;
const INITIAL_EDEN: usize = 4 << 20;
const MAX_EDEN: usize = 512 << 20;
const MIN_OLD_LIMIT: usize = 24 << 20;
const GROW_ABOVE_SHARE: f64 = 0.04;
const COSTLY_SHARE: f64 = 0.12;
/// Eden doubles only once collections have taken longer than touching the new memory will, so short runs stay small.
const GROWTH_COST_PER_MIB: Duration = Duration::from_micros(1000);
const SHRINK_BELOW_SHARE: f64 = 0.002;

pub(super) struct Policy {
    max_heap: usize,
    min_old_limit: usize,
    eden_range: (usize, usize),
    wanted_eden: usize,
    eden: usize,
    old_limit: usize,
    /// The recent share of time spent collecting.
    share: f64,
    spent_at_this_size: Duration,
    last_end: Instant,
}

impl Policy {
    pub fn max_eden(options: &Options) -> usize {
        let wanted = options.nursery_size.map_or(options.max_heap / 4, |size| size.min(options.max_heap / 2));
        wanted.clamp(MIN_EDEN, MAX_EDEN)
    }

    pub fn new(options: &Options, max_heap: usize) -> Policy {
        let max_eden = Policy::max_eden(options);
        let min_eden =
            options.nursery_size.map_or(INITIAL_EDEN.max(options.initial_heap / 8).min(max_eden), |_| max_eden);
        let min_old_limit = MIN_OLD_LIMIT.max(options.initial_heap - options.initial_heap / 8);
        let mut policy = Policy {
            max_heap,
            min_old_limit,
            eden_range: (min_eden, max_eden),
            wanted_eden: min_eden,
            eden: 0,
            old_limit: 0,
            share: 0.0,
            spent_at_this_size: Duration::ZERO,
            last_end: Instant::now(),
        };
        policy.after_full_collection(0);
        policy.fit_eden(0);
        policy
    }

    pub fn eden_size(&self) -> usize {
        self.eden
    }

    pub fn survivor_size(&self) -> usize {
        self.eden / 4
    }

    /// The old space is collected when it grows past this.
    pub fn old_limit(&self) -> usize {
        self.old_limit
    }

    /// The most that may be live. The rest is the least nursery in which a program still gets somewhere.
    pub fn live_limit(&self) -> usize {
        self.max_heap - (self.max_heap / 50).max(MIN_EDEN).min(self.max_heap)
    }

    pub fn after_full_collection(&mut self, live: usize) {
        let headroom = if self.share > GROW_ABOVE_SHARE { live + live / 2 } else { live / 2 };
        self.old_limit = (live + headroom.max(self.wanted_eden)).max(self.min_old_limit).min(self.live_limit());
    }

    /// Adapts eden after a pause that left `retained` bytes in the heap.
    pub fn after_pause(&mut self, pause: Duration, retained: usize) {
        let period = std::mem::replace(&mut self.last_end, Instant::now()).elapsed();
        self.share = (self.share + pause.as_secs_f64() / period.as_secs_f64().max(1e-9)) / 2.0;
        // A larger eden pays only up to a few times what survives; beyond that it just costs memory.
        let is_costly = self.share > COSTLY_SHARE;
        let worthwhile =
            if is_costly { (retained * 6).max(16 * INITIAL_EDEN) } else { (retained * 3).max(8 * INITIAL_EDEN) };
        self.spent_at_this_size += pause;
        let has_earned_it = self.spent_at_this_size >= GROWTH_COST_PER_MIB * (self.wanted_eden >> 20) as u32;
        if self.share > GROW_ABOVE_SHARE && self.wanted_eden < worthwhile && has_earned_it {
            self.wanted_eden = (self.wanted_eden * 2).min(self.eden_range.1);
            self.spent_at_this_size = Duration::ZERO;
        } else if self.share < SHRINK_BELOW_SHARE {
            self.wanted_eden = (self.wanted_eden / 2).max(self.eden_range.0);
        }
        self.fit_eden(retained);
    }

    fn fit_eden(&mut self, retained: usize) {
        self.eden =
            self.wanted_eden.min(self.max_heap.saturating_sub(retained) * 3 / 4).max(MIN_EDEN) & !(MIN_EDEN - 1);
    }
}
