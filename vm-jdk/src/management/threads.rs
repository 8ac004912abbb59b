//! The thread bean: counts, CPU time, allocation, stacks and deadlocks.

use super::snapshot::{self, ThreadSnapshot};
use crate::stack::new_elements;
use crate::threads::{is_daemon, is_virtual, platform_threads};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use vm_classfile::BasicType;
use vm_core::thread::{Delay, Delays};
use vm_core::{Handle, JResult, Thread, Value, vm};

natives! {
    "sun/management/VMManagementImpl" {
        "getTotalThreadCount" => || CENSUS.lock().started,
        "getLiveThreadCount" => || CENSUS.lock().live.len() as i32,
        "getPeakThreadCount" => || CENSUS.lock().peak as i32,
        "getDaemonThreadCount" => |thread: &Thread| {
            platform_threads(thread).into_iter().filter(|&object| is_daemon(object)).count() as i32
        },
        "isThreadContentionMonitoringEnabled" => || REPORTS_CONTENTION.load(Relaxed),
        "isThreadCpuTimeEnabled" => || REPORTS_CPU_TIME.load(Relaxed),
        "isThreadAllocatedMemoryEnabled" => || REPORTS_ALLOCATION.load(Relaxed),
    }
    "sun/management/ThreadImpl" {
        "resetPeakThreadCount0" => || CENSUS.lock().reset_peak(),
        "setThreadContentionMonitoringEnabled0" => |enabled| REPORTS_CONTENTION.store(enabled, Relaxed),
        "resetContentionTimes0" => reset_delays,
        "setThreadCpuTimeEnabled0" => |enabled| REPORTS_CPU_TIME.store(enabled, Relaxed),
        "setThreadAllocatedMemoryEnabled0" => |enabled| REPORTS_ALLOCATION.store(enabled, Relaxed),
        "getThreadTotalCpuTime0" => |thread: &Thread, id| measure(thread, id, total_time),
        "getThreadTotalCpuTime1" => |thread: &Thread, ids, results| measure_all(thread, ids, results, total_time),
        "getThreadUserCpuTime0" => |thread: &Thread, id| measure(thread, id, user_time),
        "getThreadUserCpuTime1" => |thread: &Thread, ids, results| measure_all(thread, ids, results, user_time),
        "getThreadAllocatedMemory0" => |thread: &Thread, id| measure(thread, id, allocation),
        "getThreadAllocatedMemory1" => |thread: &Thread, ids, results| measure_all(thread, ids, results, allocation),
        "getTotalThreadAllocatedMemory" => total_allocation,
        "getThreadInfo1" => fill_infos,
        "dumpThreads0" => infos,
        "findMonitorDeadlockedThreads0" => |thread: &Thread| deadlocked_threads(thread, false),
        "findDeadlockedThreads0" => |thread: &Thread| deadlocked_threads(thread, true),
    }
}

/// Stands for a figure that is not known.
const UNKNOWN: i64 = -1;

/// Bits of a thread's state.
const SUSPENDED: i32 = 0x10_0000;
const IN_NATIVE: i32 = 0x40_0000;

static REPORTS_CONTENTION: AtomicBool = AtomicBool::new(false);
static REPORTS_CPU_TIME: AtomicBool = AtomicBool::new(true);
static REPORTS_ALLOCATION: AtomicBool = AtomicBool::new(true);

/// The platform threads.
struct Census {
    /// Each live one with its CPU clock, by its id.
    live: BTreeMap<i64, (&'static Thread, libc::clockid_t)>,
    started: u64,
    peak: usize,
    allocated_by_ended: u64,
    /// The last total given out. Other threads' figures are estimates, and the total must not fall.
    allocated: u64,
}

static CENSUS: Mutex<Census> =
    Mutex::new(Census { live: BTreeMap::new(), started: 0, peak: 0, allocated_by_ended: 0, allocated: 0 });

impl Census {
    fn reset_peak(&mut self) {
        self.peak = self.live.len();
    }
}

/// Called by the thread itself.
pub fn thread_started(thread: &'static Thread, object: Handle) {
    if is_virtual(object) {
        return;
    }
    let mut clock = 0;
    // SAFETY: the calling thread exists, and `clock` has room for the result.
    unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
    let mut census = CENSUS.lock();
    census.live.insert(id_of(object), (thread, clock));
    census.started += 1;
    census.peak = census.peak.max(census.live.len());
}

pub fn thread_ended(thread: &Thread, object: Handle) {
    let mut census = CENSUS.lock();
    census.live.remove(&id_of(object));
    census.allocated_by_ended += thread.allocated_bytes();
}

pub(super) fn id_of(object: Handle) -> i64 {
    object.get(field_of!(vm().known().thread, "tid"))
}

/// A live platform thread. It is valid until the caller's next safepoint.
fn with_id(id: i64) -> Option<&'static Thread> {
    CENSUS.lock().live.get(&id).map(|&(thread, _)| thread)
}

fn read_clock(target: &Thread, choose: fn(libc::clockid_t) -> libc::clockid_t) -> Option<i64> {
    let clock = choose(CENSUS.lock().live.get(&id_of(target.java_thread()?))?.1);
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` has room for the result.
    (unsafe { libc::clock_gettime(clock, &mut time) } == 0).then_some(time.tv_sec * 1_000_000_000 + time.tv_nsec)
}

pub(super) fn total_time(target: &Thread) -> Option<i64> {
    read_clock(target, |clock| clock)
}

/// The low two bits of a Linux CPU clock say what it counts; 1 is time in user mode.
fn user_time(target: &Thread) -> Option<i64> {
    read_clock(target, |clock| (clock & !3) | 1)
}

fn allocation(target: &Thread) -> Option<i64> {
    Some(target.allocated_bytes() as i64)
}

fn total_allocation() -> u64 {
    let mut census = CENSUS.lock();
    let total = census.allocated_by_ended + census.live.values().map(|(live, _)| live.allocated_bytes()).sum::<u64>();
    census.allocated = census.allocated.max(total);
    census.allocated
}

/// The id 0 stands for the calling thread.
fn measure(thread: &Thread, id: i64, figure: fn(&Thread) -> Option<i64>) -> i64 {
    if id == 0 { figure(thread) } else { with_id(id).and_then(figure) }.unwrap_or(UNKNOWN)
}

fn measure_all(thread: &Thread, ids: Handle, results: Handle, figure: fn(&Thread) -> Option<i64>) {
    for (index, id) in ids.to_vec().into_iter().enumerate().take(results.length()) {
        results.set_element(index, measure(thread, id, figure));
    }
}

fn reset_delays() {
    for target in vm().threads.list() {
        let mut delays = target.delays.lock();
        delays.blocked.reset_time();
        delays.waited.reset_time();
    }
}

fn fill_infos(thread: &Thread, ids: Handle, depth: i32, results: Handle) -> JResult<()> {
    let made = infos(thread, Some(ids), false, false, depth)?;
    thread.check(vm_core::object::array_copy(made.raw(), 0, results.raw(), 0, made.length() as i32))
}

/// The `ThreadInfo`s of the threads with these ids, or of all. A negative depth means whole stacks.
fn infos(thread: &Thread, ids: Option<Handle>, monitors: bool, synchronizers: bool, depth: i32) -> JResult<Handle> {
    let choose = || match ids {
        Some(ids) => ids.to_vec().into_iter().map(|id| thread.handle(with_id(id)?.java_thread().into())).collect(),
        None => platform_threads(thread).into_iter().map(Some).collect(),
    };
    let depth = usize::try_from(depth).unwrap_or(usize::MAX);
    let snapshots = snapshot::take(thread, synchronizers, if monitors { usize::MAX } else { depth }, choose)?;
    thread.new_array_from(class!(thread, "java/lang/management/ThreadInfo")?, &snapshots, |snapshot| {
        snapshot.as_ref().map(|snapshot| info(thread, snapshot, monitors, depth)).transpose()
    })
}

fn info(thread: &Thread, snapshot: &ThreadSnapshot, with_monitors: bool, depth: usize) -> JResult<Handle> {
    let is_shown = |&&(_, frame): &&(Handle, Option<usize>)| with_monitors && frame.is_none_or(|frame| frame < depth);
    let (monitors, depths): (Vec<_>, Vec<_>) = snapshot
        .monitors
        .iter()
        .filter(is_shown)
        .map(|&(lock, frame)| (lock, frame.map_or(-1, |it| it as i32)))
        .unzip();
    let objects = |objects: &[Handle]| thread.new_array_from(vm().known().object, objects, |&it| Ok(Some(it)));
    let Delays { blocked, waited } = snapshot.delays;
    let millis =
        |delay: Delay| if REPORTS_CONTENTION.load(Relaxed) { delay.time().as_millis() as i64 } else { UNKNOWN };
    let bit = |is_set, bit| if is_set { bit } else { 0 };
    let arguments: [Value; _] = [
        snapshot.object.into(),
        (snapshot.status as i32 | bit(snapshot.is_in_native, IN_NATIVE) | bit(snapshot.is_suspended, SUSPENDED)).into(),
        snapshot.awaited.into(),
        snapshot.owner.into(),
        (blocked.count as i64).into(),
        millis(blocked).into(),
        (waited.count as i64).into(),
        millis(waited).into(),
        new_elements(thread, snapshot.trace.frames().take(depth))?.into(),
        objects(&monitors)?.into(),
        thread.new_primitive_array(BasicType::Int, &depths)?.into(),
        objects(&snapshot.synchronizers)?.into(),
    ];
    let descriptor = "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;\
                      [Ljava/lang/Object;[I[Ljava/lang/Object;)V";
    thread.construct(class!(thread, "java/lang/management/ThreadInfo")?, descriptor, &arguments)
}

fn deadlocked_threads(thread: &Thread, counts_synchronizers: bool) -> JResult<Option<Handle>> {
    let snapshots = snapshot::take_all(thread)?;
    let stuck = snapshot::deadlocks(&snapshots, counts_synchronizers).concat();
    let array = || thread.new_array_from(vm().known().thread, &stuck, |&index| Ok(Some(snapshots[index].object)));
    (!stuck.is_empty()).then(array).transpose()
}
