//! The thread dump that SIGQUIT prints, in HotSpot's layout. Objects move, so a lock is shown by its identity hash.

use super::snapshot::{self, ThreadSnapshot};
use super::threads::{id_of, total_time};
use crate::stack::frame_text;
use crate::threads::{is_daemon, of_object};
use std::fmt::{self, Write};
use vm_core::thread::ThreadStatus;
use vm_core::{Handle, JResult, Thread, vm};

natives! {
    "jdk/internal/vm/ThreadSnapshot" { "create" => snapshot_object }
}

bypassed_exports! { JVM_CreateThreadSnapshot }

/// What the JDK's own dumps to a file are made from.
fn snapshot_object(thread: &Thread, object: Handle) -> JResult<Option<Handle>> {
    let taken = snapshot::take(thread, false, usize::MAX, || vec![Some(object)])?;
    let [Some(snapshot)] = &taken[..] else { return Ok(None) };
    let lock_class = class!(thread, "jdk/internal/vm/ThreadSnapshot$ThreadLock")?;
    let locks = thread.new_array_from(lock_class, &snapshot.monitors, |&(lock, depth)| {
        let depth = depth.map_or(-1, |depth| depth as i32);
        Ok(Some(instance!(thread, "jdk/internal/vm/ThreadSnapshot$ThreadLock", { "depth" => depth, "obj" => lock })))
    })?;
    let blocker_type = match snapshot.status {
        ThreadStatus::Parked | ThreadStatus::ParkedTimed => 0,
        ThreadStatus::Waiting | ThreadStatus::WaitingTimed => 2,
        _ => 1,
    };
    Ok(Some(instance!(thread, "jdk/internal/vm/ThreadSnapshot", {
        "locks" => locks,
        "name" => object.get_object(vm().known().thread_name),
        "threadStatus" => snapshot.status as i32,
        "stackTrace" => snapshot.trace.to_elements(thread),
        "blockerTypeOrdinal" => blocker_type,
        "blockerObject" => snapshot.awaited,
    })))
}

pub fn print_thread_dump(thread: &Thread) -> JResult<()> {
    thread.scope(|| {
        let snapshots = snapshot::take_all(thread)?;
        vm_core::log_line(format_args!("{}", fmt::from_fn(|out| write_dump(out, thread, &snapshots))));
        Ok(())
    })
}

fn write_dump(out: &mut impl Write, thread: &Thread, snapshots: &[ThreadSnapshot]) -> fmt::Result {
    writeln!(out, "Full thread dump Merapi 64-Bit Server VM ({}):", crate::VM_VERSION)?;
    snapshots.iter().try_for_each(|snapshot| write_thread(out, thread, snapshot))?;
    let cycles = snapshot::deadlocks(snapshots, true);
    for cycle in &cycles {
        writeln!(out, "\nFound one Java-level deadlock:\n=============================")?;
        for waiter in cycle.iter().map(|&index| &snapshots[index]) {
            let (Some(lock), Some(owner)) = (waiter.awaited, waiter.owner) else { continue };
            let action =
                if waiter.is_parked() { "waiting for ownable synchronizer" } else { "waiting to lock monitor" };
            writeln!(out, "\"{}\":\n  {action} {},", name_of(waiter.object), lock_text(thread, lock))?;
            writeln!(out, "  which is held by \"{}\"", name_of(owner))?;
        }
        writeln!(out, "\nJava stack information for the threads listed above:\n{:=<51}", "")?;
        for waiter in cycle.iter().map(|&index| &snapshots[index]) {
            writeln!(out, "\"{}\":", name_of(waiter.object))?;
            write_stack(out, thread, waiter)?;
        }
    }
    match cycles.len() {
        0 => Ok(()),
        1 => writeln!(out, "\nFound 1 deadlock."),
        count => writeln!(out, "\nFound {count} deadlocks."),
    }
}

fn write_thread(out: &mut impl Write, thread: &Thread, snapshot: &ThreadSnapshot) -> fmt::Result {
    let object = snapshot.object;
    let daemon = if is_daemon(object) { " daemon" } else { "" };
    let cpu = of_object(object).and_then(total_time).unwrap_or(0) as f64 / 1e6;
    let (activity, state, _) = status_texts(snapshot.status);
    writeln!(out, "\n\"{}\" #{}{daemon} cpu={cpu:.2}ms {activity}", name_of(object), id_of(object))?;
    writeln!(out, "   java.lang.Thread.State: {state}")?;
    write_stack(out, thread, snapshot)
}

fn write_stack(out: &mut impl Write, thread: &Thread, snapshot: &ThreadSnapshot) -> fmt::Result {
    let (.., waiting) = status_texts(snapshot.status);
    for (depth, (method, bci)) in snapshot.trace.frames().enumerate() {
        writeln!(out, "\tat {}", frame_text(method, bci))?;
        if let Some(awaited) = snapshot.awaited.filter(|_| depth == 0) {
            writeln!(out, "\t- {waiting} {}", lock_text(thread, awaited))?;
        }
        for &(lock, _) in snapshot.monitors.iter().filter(|(_, frame)| frame.unwrap_or(0) == depth) {
            writeln!(out, "\t- locked {}", lock_text(thread, lock))?;
        }
    }
    Ok(())
}

/// What the thread does, its state, and how it relates to the object that it awaits.
fn status_texts(status: ThreadStatus) -> (&'static str, &'static str, &'static str) {
    match status {
        ThreadStatus::New => ("", "NEW", ""),
        ThreadStatus::Terminated => ("", "TERMINATED", ""),
        ThreadStatus::Runnable => ("runnable", "RUNNABLE", "waiting to lock"),
        ThreadStatus::Sleeping => ("waiting on condition", "TIMED_WAITING (sleeping)", ""),
        ThreadStatus::Waiting => ("in Object.wait()", "WAITING (on object monitor)", "waiting on"),
        ThreadStatus::WaitingTimed => ("in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"),
        ThreadStatus::Parked => ("waiting on condition", "WAITING (parking)", "parking to wait for "),
        ThreadStatus::ParkedTimed => ("waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "),
        ThreadStatus::Blocked => ("waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"),
    }
}

fn name_of(object: Handle) -> String {
    object.get_object(vm().known().thread_name).map(Handle::text).unwrap_or_default()
}

fn lock_text(thread: &Thread, lock: Handle) -> String {
    let class = lock.class();
    let mirrored = if class == vm().known().class { format!(" for {}", lock.mirrored_class()) } else { String::new() };
    format!("<{:#018x}> (a {class}{mirrored})", thread.identity_hash(lock.raw()))
}
