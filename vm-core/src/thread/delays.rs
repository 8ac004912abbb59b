//! How often and how long a thread has been blocked or waiting.

use super::ThreadStatus;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Default)]
pub struct Delay {
    pub count: u64,
    time: Duration,
    since: Option<Instant>,
}

#[derive(Clone, Copy, Default)]
pub struct Delays {
    /// Waiting to enter a monitor.
    pub blocked: Delay,
    /// In `wait`, `sleep` or `park`.
    pub waited: Delay,
}

impl Delay {
    /// The total, with the delay now under way.
    pub fn time(&self) -> Duration {
        self.time + self.since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn reset_time(&mut self) {
        *self = Delay { count: self.count, time: Duration::ZERO, since: self.since.map(|_| Instant::now()) };
    }

    fn update(&mut self, is_delayed: bool) {
        if !is_delayed {
            self.time = self.time();
            self.since = None;
        } else if self.since.is_none() {
            self.count += 1;
            self.since = Some(Instant::now());
        }
    }
}

impl Delays {
    pub(super) fn enter(&mut self, status: ThreadStatus) {
        use ThreadStatus::*;
        self.blocked.update(status == Blocked);
        self.waited.update(!matches!(status, New | Terminated | Runnable | Blocked));
    }
}
