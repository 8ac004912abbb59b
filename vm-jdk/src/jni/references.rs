//! Local, global and weak references. Functions that care which reference they got take its cell.

use super::{ERROR, OK};
use crate::bind::{in_vm, word_of};
use std::cell::RefCell;
use std::ptr::NonNull;
use vm_core::object::{Global, WeakGlobal};
use vm_core::thread::HandleMark;
use vm_core::{Handle, RawRef, Thread};

const MAX_LOCAL_CAPACITY: i32 = 1 << 16;

thread_local! {
    /// Where each frame of `PushLocalFrame` starts.
    static FRAMES: RefCell<Vec<HandleMark>> = const { RefCell::new(Vec::new()) };
}

fn reference(cell: *mut RawRef) -> Option<Handle> {
    // SAFETY: C code passes null or a live reference.
    NonNull::new(cell).map(|cell| unsafe { Handle::from_cell(cell) })
}

/// Runs a native method, and forgets the frames that it did not pop.
#[inline]
pub fn dropping_frames<R>(work: impl FnOnce() -> R) -> R {
    let depth = FRAMES.with_borrow(Vec::len);
    let result = work();
    FRAMES.with_borrow_mut(|frames| frames.truncate(depth));
    result
}

pub fn ensure_capacity(capacity: i32) -> i32 {
    if (0..=MAX_LOCAL_CAPACITY).contains(&capacity) { OK } else { ERROR }
}

pub fn push_frame(thread: &Thread, capacity: i32) -> i32 {
    let status = ensure_capacity(capacity);
    FRAMES.with_borrow_mut(|frames| frames.extend((status == OK).then(|| thread.handle_mark())));
    status
}

pub extern "C" fn pop_frame(thread: &Thread, result: Option<Handle>) -> Option<Handle> {
    in_vm(thread, || {
        let result = RawRef::from(result);
        FRAMES.with_borrow_mut(Vec::pop).into_iter().for_each(|mark| thread.release_handles(mark));
        thread.handle(result)
    })
}

pub fn new_local(object: Option<Handle>) -> Option<Handle> {
    object
}

pub fn new_global(object: Option<Handle>) -> u64 {
    word_of(object.map(|object| Global::new(object).leak()).into())
}

pub fn new_weak(object: Option<Handle>) -> u64 {
    word_of(object.map(|object| WeakGlobal::new(object).leak()).into())
}

pub fn delete_local(thread: &Thread, cell: *mut RawRef) {
    reference(cell).inspect(|&handle| thread.delete_handle(handle));
}

pub fn delete_global(cell: *mut RawRef) {
    drop(reference(cell).and_then(Global::reclaim));
}

pub fn delete_weak(cell: *mut RawRef) {
    drop(reference(cell).and_then(WeakGlobal::reclaim));
}

pub fn is_same(first: Option<Handle>, second: Option<Handle>) -> bool {
    first == second
}

/// A `jobjectRefType`.
pub fn kind(cell: *mut RawRef) -> i32 {
    match reference(cell) {
        None => 0,
        Some(handle) if Global::reclaim(handle).map(Global::leak).is_some() => 2,
        Some(handle) if WeakGlobal::reclaim(handle).map(WeakGlobal::leak).is_some() => 3,
        Some(_) => 1,
    }
}
