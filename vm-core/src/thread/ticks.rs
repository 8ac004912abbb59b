//! Ticks of a profiler's clock that arrive while the thread's stack cannot be walked. They wait for its next poll, for
//! the end of an interpreted method, or for the start or end of a native one.

use super::Thread;
use crate::events::Event;
use std::sync::atomic::Ordering::Relaxed;

impl Thread {
    /// A signal handler may call this.
    pub fn defer_tick(&self) {
        self.ticks.fetch_add(1, Relaxed);
        self.arm();
    }

    pub fn take_ticks(&self) -> u32 {
        self.ticks.swap(0, Relaxed)
    }

    #[inline(always)]
    pub fn has_ticks(&self) -> bool {
        self.ticks.load(Relaxed) != 0
    }

    /// It is no safepoint.
    #[inline]
    pub fn report_ticks(&self) {
        if self.has_ticks() {
            std::hint::cold_path();
            self.report(Event::Ticked { ticks: self.take_ticks() });
        }
    }
}
