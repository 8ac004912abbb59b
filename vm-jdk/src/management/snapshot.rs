//! What all threads are doing at one moment: their frames, the locks that they hold and await, and their deadlocks.

use crate::stack::Recording;
use crate::threads::{is_virtual, of_object};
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
    /// Innermost first, each with the depth of its frame, if that is known.
    pub monitors: Vec<(Handle, Option<usize>)>,
    pub synchronizers: Vec<Handle>,
}

/// The platform threads. Finding their synchronisers takes a full collection.
pub fn take(thread: &Thread, with_synchronizers: bool) -> JResult<Vec<ThreadSnapshot>> {
    let ownable = class!(thread, OWNABLE)?;
    let owner_of = |lock: Handle| lock.get_object(field_of!(ownable, "exclusiveOwnerThread"));
    Ok(thread.stop_world(|world| {
        let locks = if with_synchronizers { vm().heap.live_instances(world, ownable) } else { Vec::new() };
        let locks: Vec<_> = locks.into_iter().map(|lock| thread.handle_of(lock)).collect();
        let locks: Vec<_> = locks.into_iter().filter_map(|lock| Some((lock, owner_of(lock)?))).collect();
        let platform = world.threads().filter(|target| !target.java_thread().is_some_and(is_virtual));
        let mut snapshots: Vec<_> = platform.filter_map(|target| snapshot(thread, world, target)).collect();
        for snapshot in &mut snapshots {
            if snapshot.is_parked() {
                snapshot.owner = snapshot.awaited.filter(|lock| lock.is_instance_of(ownable)).and_then(owner_of);
            }
            snapshot.synchronizers.extend(locks.iter().filter(|(_, owner)| *owner == snapshot.object).map(|it| it.0));
        }
        snapshots
    }))
}

/// One platform or virtual thread, without the owner of what it is parked for.
pub fn take_one(thread: &Thread, object: Handle) -> Option<ThreadSnapshot> {
    thread.stop_world(|world| snapshot(thread, world, of_object(object)?))
}

fn snapshot(thread: &Thread, world: &World, target: &Thread) -> Option<ThreadSnapshot> {
    let object_of = |target: &Thread| thread.handle(target.java_thread()?.raw());
    let object = object_of(target).filter(|&object| of_object(object).is_some())?;
    let monitor = target.awaited_object().non_null();
    let trace = Recording::of(target, usize::MAX, |_| false).kept_by(thread);
    let status = ThreadStatus::of(object);
    let mut snapshot = ThreadSnapshot {
        object,
        status,
        is_in_native: status == ThreadStatus::Runnable
            && target.address() != thread.address()
            && target.frames(1).iter().any(|frame| frame.tier == Tier::Native),
        is_suspended: target.is_suspended(),
        delays: *target.delays.lock(),
        awaited: monitor.map(|monitor| thread.handle_of(monitor)),
        owner: monitor.and_then(|monitor| world.threads().find(|other| other.holds_lock(monitor))).and_then(object_of),
        monitors: place_monitors(thread, target, &trace),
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
    let waits_for = |&index: &usize| {
        let waiter: &ThreadSnapshot = &snapshots[index];
        let is_stuck = waiter.status == ThreadStatus::Blocked || (counts_synchronizers && waiter.is_parked());
        let owner = waiter.owner.filter(|_| is_stuck)?;
        snapshots.iter().position(|other| other.object == owner)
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
