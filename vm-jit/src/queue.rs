//! The methods that wait for the compiler, and the threads that compile them, hottest first.

use crate::compile::compile;
use crate::lower::Backend;
use crate::policy::{MethodRecord, waits_for_compiler};
use crate::tuning::{BACK_EDGES_PER_CALL, REMINDERS_BEFORE_STARTING};
use parking_lot::{Condvar, Mutex};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use vm_classfile::Bci;
use vm_core::events::Event;
use vm_core::{MethodRef, Thread, vm};

/// The builder recurses for each level of inlining, and Cranelift for its rewrites.
pub const COMPILER_STACK: usize = 16 << 20;

struct Request {
    method: MethodRef,
    osr_bci: Option<Bci>,
    since: Instant,
    events_then: u32,
}

struct Queue {
    waiting: Vec<Request>,
    threads: usize,
    idle_threads: usize,
    time: Duration,
}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { waiting: Vec::new(), threads: 0, idle_threads: 0, time: Duration::ZERO });
static REMINDERS: AtomicU32 = AtomicU32::new(0);
static ADDED: Condvar = Condvar::new();
static FINISHED: Condvar = Condvar::new();

fn events(method: MethodRef) -> u32 {
    let profile = method.profile();
    profile.calls.count.get().wrapping_add(profile.back_edges.count.get() / (BACK_EDGES_PER_CALL / 4))
}

impl Request {
    /// Interpreted events each second since the request. A loop gains on its method, whose code would come too late.
    fn rate(&self, now: Instant) -> f64 {
        let weight = if self.osr_bci.is_some() { 2.0 } else { 1.0 };
        weight * (f64::from(events(self.method).wrapping_sub(self.events_then)) + 1.0)
            / ((now - self.since).as_secs_f64() + 1e-4)
    }
}

pub fn add(method: MethodRef, osr_bci: Option<Bci>) {
    let mut queue = QUEUE.lock();
    queue.waiting.push(Request { method, osr_bci, since: Instant::now(), events_then: events(method) });
    drop(queue);
    if !method.class().loader.is_boot() || waits_for_compiler() || vm().options.compile_threshold.is_some() {
        REMINDERS.store(REMINDERS_BEFORE_STARTING, Relaxed);
    }
    if is_wanted() {
        wake_a_thread();
    }
}

/// A method that waits is still being interpreted.
pub fn remind() {
    if !is_wanted() && REMINDERS.fetch_add(1, Relaxed) + 1 == REMINDERS_BEFORE_STARTING {
        wake_a_thread();
    }
}

fn is_wanted() -> bool {
    REMINDERS.load(Relaxed) >= REMINDERS_BEFORE_STARTING
}

fn wake_a_thread() {
    let mut queue = QUEUE.lock();
    let has_spare_core =
        || std::thread::available_parallelism().is_ok_and(|cores| queue.threads < (cores.get() / 2).min(4));
    if queue.threads == 0 || (queue.idle_threads == 0 && queue.waiting.len().is_multiple_of(8) && has_spare_core()) {
        let spawned = std::thread::Builder::new().name("Compiler".into()).stack_size(COMPILER_STACK).spawn(serve);
        queue.threads += usize::from(spawned.is_ok());
    }
    drop(queue);
    ADDED.notify_one();
}

pub fn wait_for(thread: &Thread, method: MethodRef, osr_bci: Option<Bci>) {
    let record = MethodRecord::of(method);
    thread.blocking(|| FINISHED.wait_while(&mut QUEUE.lock(), |queue| queue.threads > 0 && record.is_queued(osr_bci)));
}

pub fn forget_unloading_methods() {
    QUEUE.lock().waiting.retain(|request| !request.method.class().is_unloading());
}

pub fn busy_threads() -> usize {
    let queue = QUEUE.lock();
    queue.threads - queue.idle_threads
}

pub fn compile_time() -> Duration {
    QUEUE.lock().time
}

fn take_hottest() -> Option<Request> {
    let (waiting, now) = (&mut QUEUE.lock().waiting, Instant::now());
    let rates = waiting.iter().map(|request| request.rate(now)).enumerate();
    let (hottest, _) = rates.max_by(|(_, first), (_, second)| first.total_cmp(second))?;
    Some(waiting.swap_remove(hottest))
}

fn serve() {
    if let (Ok(thread), Some(mut backend)) = (Thread::attach(0), Backend::for_this_machine()) {
        loop {
            thread.blocking(wait_for_work);
            let _classes_stay = vm().classes.block_unloading(thread);
            take_hottest().inspect(|request| fulfil(thread, &mut backend, request));
        }
    }
    Thread::try_current().inspect(|thread| thread.detach());
    QUEUE.lock().threads -= 1;
    FINISHED.notify_all();
}

fn wait_for_work() {
    let mut queue = QUEUE.lock();
    queue.idle_threads += 1;
    ADDED.wait_while(&mut queue, |queue| queue.waiting.is_empty());
    queue.idle_threads -= 1;
}

fn fulfil(thread: &Thread, backend: &mut Backend, request: &Request) {
    let (record, start) = (MethodRecord::of(request.method), Instant::now());
    let task = record.task(request.method, request.osr_bci);
    let compiled = thread.scope(|| compile(thread, backend, &task));
    let succeeded = compiled.inspect_err(|bailout| record.note_failure(request.osr_bci, bailout)).is_ok();
    let (method, tier, is_osr) = (task.method, task.tier, task.osr_bci.is_some());
    thread.report(Event::Compiled { start, method, tier, is_osr, succeeded });
    QUEUE.lock().time += start.elapsed();
    FINISHED.notify_all();
}
