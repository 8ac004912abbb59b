//! Native memory and bulk access. Java code vouches for every address and size.

use super::address;
use crate::bind::Unused;
use std::ffi::c_void;
use std::ops::ControlFlow;
use vm_core::ExceptionKind::UnsupportedOperationException;
use vm_core::class::MethodHints;
use vm_core::{Handle, JResult, Thread};

natives! {
    "jdk/internal/misc/Unsafe" {
        "allocateMemory0" => |this: Unused, size: usize| reallocate(this, std::ptr::null_mut(), size),
        "reallocateMemory0" => reallocate,
        "freeMemory0" => free,
        "setMemory0" => fill,
        "copyMemory0" => copy,
        "copySwapMemory0" => copy_swapping,
        "getLoadAverage0" => load_average,
        "getUncompressedObject" => unsupported,
        "writeback0" => unsupported,
        "writebackPreSync0" => unsupported,
        "writebackPostSync0" => unsupported,
    }
    "jdk/internal/misc/ScopedMemoryAccess" {
        "registerNatives" => || (),
        "closeScope0" => close_scope,
    }
}

fn reallocate(_: Unused, memory: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the memory is null or came from here.
    unsafe { libc::realloc(memory, size) }
}

fn free(_: Unused, memory: *mut c_void) {
    // SAFETY: the memory came from `reallocate`.
    unsafe { libc::free(memory) }
}

fn fill(_: Unused, base: Option<Handle>, offset: i64, size: usize, value: u8) {
    // SAFETY: Java code vouches for the range.
    unsafe { address::<u8>(base, offset).write_bytes(value, size) }
}

fn copy(_: Unused, source: Option<Handle>, from: i64, target: Option<Handle>, to: i64, size: usize) {
    // SAFETY: Java code vouches for both ranges.
    unsafe { address::<u8>(source, from).copy_to(address(target, to), size) }
}

fn copy_swapping(
    _: Unused,
    source: Option<Handle>,
    from: i64,
    target: Option<Handle>,
    to: i64,
    size: usize,
    unit: usize,
) {
    copy(Unused, source, from, target, to, size);
    // SAFETY: Java code vouches for the range.
    let bytes: &mut [u8] = unsafe { std::slice::from_raw_parts_mut(address(target, to), size) };
    match unit {
        2 => bytes.as_chunks_mut::<2>().0.iter_mut().for_each(|element| element.reverse()),
        4 => bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|element| element.reverse()),
        _ => bytes.as_chunks_mut::<8>().0.iter_mut().for_each(|element| element.reverse()),
    }
}

fn load_average(_: Unused, averages: Handle, count: i32) -> i32 {
    // SAFETY: `Unsafe` has checked that the array has `count` elements.
    averages.with_elements(|averages: &mut [f64]| unsafe { libc::getloadavg(averages.as_mut_ptr(), count) })
}

fn unsupported(thread: &Thread) -> JResult<()> {
    let method = thread.frames(1)[0].method;
    Err(thread.throw(UnsupportedOperationException, format!("Merapi does not support Unsafe.{}", method.name())))
}

/// A shared arena is closed, and its memory is about to be freed. Later accesses will see that it is closed, so this
/// waits until each thread has been seen outside the methods that check and then access.
fn close_scope(thread: &Thread) -> bool {
    let is_accessing = |other: &Thread| {
        let mut found = false;
        other.walk_frames(|frame| {
            found = frame.method.hints().contains(MethodHints::SCOPED);
            if found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    };
    let mut suspects: Option<Vec<usize>> = None;
    loop {
        let left: Vec<usize> = thread.stop_world(|world| {
            vm_core::vm().compiler.recheck_sessions(world);
            let is_suspect = |other: &&Thread| suspects.as_ref().is_none_or(|list| list.contains(&other.address()));
            let others = world.threads().filter(|other| other.address() != thread.address());
            others.filter(is_suspect).filter(|other| is_accessing(other)).map(Thread::address).collect()
        });
        if left.is_empty() {
            return true;
        }
        suspects = Some(left);
        thread.blocking(|| std::thread::sleep(std::time::Duration::from_micros(50)));
    }
}
