//! What threads are doing at one moment: their frames, the locks that they hold and await, and their deadlocks.

use super::threads::id_of;
use crate::stack::Recording;
use crate::threads::{of_object, platform_threads};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;
use vm_classfile::{Bci, Instruction};
use vm_core::thread::{Delays, ThreadStatus, Tier, World};
use vm_core::{Handle, JResult, MethodRef, Thread, vm};

const OWNABLE: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

pub struct ThreadSnapshot {
    pub object: Handle,
    pub status: ThreadStatus,
    pub is_in_native: bool,
    pub is_suspended: bool,
    pub delays: Delays,
    pub trace: Recording,
    /// The monitor that the thread waits on or for, or what it is parked for.
    pub awaited: Option<Handle>,
    /// The thread that holds `awaited`.
    pub owner: Option<Handle>,
    /// Innermost first, each with the depth of its frame, if that is known. Empty unless `trace` is the whole stack.
    pub monitors: Vec<(Handle, Option<usize>)>,
    pub synchronizers: Vec<Handle>,
}

/// Snapshots of the threads that `choose` names while the world is stopped, with at most `depth` frames. A thread that
/// is not alive gives `None`. Finding their synchronisers takes a full collection.
pub fn take(
    thread: &Thread,
    with_synchronizers: bool,
    depth: usize,
    choose: impl FnOnce() -> Vec<Option<Handle>>,
) -> JResult<Vec<Option<ThreadSnapshot>>> {
    let ownable = class!(thread, OWNABLE)?;
    let owner_of = |lock: Handle| lock.get_object(field_of!(ownable, "exclusiveOwnerThread"));
    Ok(thread.stop_world(|world| {
        let locks = if with_synchronizers { vm().heap.live_instances(world, ownable) } else { Vec::new() };
        let mut synchronizers = FxHashMap::<_, Vec<_>>::default();
        for lock in locks.into_iter().map(|lock| thread.handle_of(lock)) {
            owner_of(lock).inspect(|&owner| synchronizers.entry(id_of(owner)).or_default().push(lock));
        }
        let holders = LazyCell::new(|| monitor_holders(world));
        let complete = |object: Option<Handle>| {
            let mut snapshot = snapshot(thread, object?, depth)?;
            snapshot.owner = snapshot.awaited.and_then(|lock| match snapshot.is_parked() {
                true => Some(lock).filter(|lock| lock.is_instance_of(ownable)).and_then(owner_of),
                false => thread.handle(holders.get(&lock.raw().address())?.java_thread().into()),
            });
            snapshot.synchronizers.extend(synchronizers.get(&id_of(snapshot.object)).into_iter().flatten());
            Some(snapshot)
        };
        choose().into_iter().map(complete).collect()
    }))
}

/// The platform threads, with their whole stacks.
pub fn take_all(thread: &Thread) -> JResult<Vec<ThreadSnapshot>> {
    let all = || platform_threads(thread).into_iter().map(Some).collect();
    Ok(take(thread, false, usize::MAX, all)?.into_iter().flatten().collect())
}

/// The thread that holds each monitor, by the address of its object.
fn monitor_holders(world: &World) -> FxHashMap<usize, &Thread> {
    let threads = world.threads();
    threads
        .flat_map(|holder| holder.locks.held().iter().map(move |lock| (lock.object.get().address(), holder)))
        .collect()
}

fn snapshot(thread: &Thread, object: Handle, depth: usize) -> Option<ThreadSnapshot> {
    let target = of_object(object)?;
    let trace = Recording::of(target, depth, |_| false).kept_by(thread);
    let status = ThreadStatus::of(object);
    let mut snapshot = ThreadSnapshot {
        object,
        status,
        is_in_native: status == ThreadStatus::Runnable
            && target.address() != thread.address()
            && target.frames(1).iter().any(|frame| frame.tier == Tier::Native),
        is_suspended: target.is_suspended(),
        delays: *target.delays.lock(),
        awaited: thread.handle(target.awaited_object()),
        owner: None,
        monitors: if trace.depth() < depth { place_monitors(thread, target, &trace) } else { Vec::new() },
        synchronizers: Vec::new(),
        trace,
    };
    if snapshot.is_parked() {
        snapshot.awaited = object.get_object(field_of!(vm().known().thread, "parkBlocker"));
    }
    Some(snapshot)
}

/// The lock stack does not say which frame took a lock, but the bytecode says how many each frame has. Where the two
/// do not add up, as with JNI's locks or a monitor given up in `wait`, the innermost entries get no frame or no lock.
fn place_monitors(thread: &Thread, target: &Thread, trace: &Recording) -> Vec<(Handle, Option<usize>)> {
    let frames: Vec<_> = trace.frames().enumerate().collect();
    let mut depths = frames
        .iter()
        .rev()
        .flat_map(|&(depth, (method, bci))| std::iter::repeat_n(depth, monitors_held_at(method, bci)));
    let entries =
        target.locks.held().iter().flat_map(|lock| std::iter::repeat_n(&lock.object, lock.recursions.get() + 1));
    let mut monitors: Vec<_> = entries.map(|object| (thread.handle_of(object.get()), depths.next())).collect();
    monitors.reverse();
    monitors
}

/// Compilers guard each `synchronized` block with a handler that stores the exception, loads the lock and exits it.
fn monitors_held_at(method: MethodRef, bci: Bci) -> usize {
    let blocks = method.code().map_or(0, |code| {
        let unlocks = |target| {
            code.instructions_in(target, code.end()).take(3).any(|(_, it)| matches!(it, Instruction::MonitorExit))
        };
        code.handlers().filter(|handler| handler.covers(bci) && unlocks(handler.target)).count()
    });
    blocks + usize::from(method.flags().is_synchronized())
}

impl ThreadSnapshot {
    pub fn is_parked(&self) -> bool {
        matches!(self.status, ThreadStatus::Parked | ThreadStatus::ParkedTimed)
    }
}

/// The cycles of threads that each wait for a lock of the next, as indices into `snapshots`.
pub fn deadlocks(snapshots: &[ThreadSnapshot], counts_synchronizers: bool) -> Vec<Vec<usize>> {
    let indices: FxHashMap<_, _> = snapshots.iter().map(|snapshot| id_of(snapshot.object)).zip(0..).collect();
    let waits_for = |&index: &usize| {
        let waiter: &ThreadSnapshot = &snapshots[index];
        let is_stuck = waiter.status == ThreadStatus::Blocked || (counts_synchronizers && waiter.is_parked());
        let owner = waiter.owner.filter(|_| is_stuck)?;
        indices.get(&id_of(owner)).copied()
    };
    let mut is_seen = vec![false; snapshots.len()];
    let cycle_from = |start| {
        let chain = std::iter::successors(Some(start), waits_for);
        let path: Vec<_> = chain.take_while(|&index| !std::mem::replace(&mut is_seen[index], true)).collect();
        let next = waits_for(path.last()?)?;
        Some(path[path.iter().position(|&index| index == next)?..].to_vec())
    };
    (0..snapshots.len()).filter_map(cycle_from).collect()
}
