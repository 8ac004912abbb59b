//! Shares a depth-first trace between threads. Each works on its own stack, and gives half away while another has none.

use crate::vm;
use parking_lot::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Steps that one thread takes before others are started, which costs about as much as 10,000.
pub(super) const STEPS_ALONE: usize = 50_000;
/// A shorter stack is likely a list with a payload, whose pieces are done before they are handed over.
const MIN_SHARED_STACK: usize = 6;

/// Runs `own` here and `help` on each core that no compilation is using. A thread that the OS refuses is not missed.
pub(super) fn with_helpers<R: Send>(help: impl Fn() -> R + Sync, own: impl FnOnce()) -> Vec<R> {
    let count = vm().options.collector_threads().saturating_sub(1 + vm().compiler.busy_threads());
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().name("Collector".into()).spawn_scoped(scope, &help).ok();
        let helpers: Vec<_> = (0..count).filter_map(start).collect();
        own();
        helpers.into_iter().map(|helper| helper.join().expect("a panic aborts")).collect()
    })
}

/// On a cache line of its own, since every worker reads it at every step.
#[derive(Default)]
#[repr(align(128))]
struct Demand(AtomicBool);

pub(super) struct SharedWork<T> {
    demand: Demand,
    pool: Mutex<Pool<T>>,
}

struct Pool<T> {
    stacks: Vec<Vec<T>>,
    /// The workers that have something on their own stacks.
    busy: usize,
}

impl<T: Copy> SharedWork<T> {
    pub fn new(work: Vec<T>) -> SharedWork<T> {
        SharedWork { demand: Demand::default(), pool: Mutex::new(Pool { stacks: vec![work], busy: 0 }) }
    }

    /// Passes `run` one stack after another, which it empties, until no worker has any left.
    pub fn take_part(&self, mut run: impl FnMut(Vec<T>)) {
        for attempt in 0u32.. {
            let mut pool = self.pool.lock();
            match pool.stacks.pop() {
                Some(stack) => {
                    pool.busy += 1;
                    drop(pool);
                    run(stack);
                    self.pool.lock().busy -= 1;
                }
                None if pool.busy == 0 => return,
                None => {
                    drop(pool);
                    if !self.demand.0.load(Relaxed) {
                        self.demand.0.store(true, Relaxed);
                    }
                    // A long chain cannot be shared, and a worker may be waiting for this very core.
                    (0..100).for_each(|_| std::hint::spin_loop());
                    if attempt % 8 == 7 {
                        std::thread::yield_now();
                    }
                }
            }
        }
    }

    /// Gives away the older half of a stack if that is wanted. Those entries lead to the most work.
    #[inline(always)]
    pub fn offer(&self, stack: &mut Vec<T>) {
        if stack.len() >= MIN_SHARED_STACK && self.demand.0.load(Relaxed) {
            self.give(stack);
        }
    }

    #[cold]
    fn give(&self, stack: &mut Vec<T>) {
        self.demand.0.store(false, Relaxed);
        let older = stack.drain(..stack.len() / 2).collect();
        self.pool.lock().stacks.push(older);
    }
}
