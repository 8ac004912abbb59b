//! Walks, unwinds and patches the compiled frames on a native stack.

use crate::arch;
use crate::code::cache::CodeCache;
use crate::code::{Code, HomeSlot, REGISTRY, Site};
use crate::ir::{FrameState, State};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use vm_core::engines::RootVisitor;
use vm_core::thread::Frame;
use vm_core::{RawRef, Thread};

/// A compiled frame that is stopped in a call. It is valid until the next safepoint.
#[derive(Clone, Copy)]
pub struct CompiledFrame<'a> {
    pub code: &'a Code,
    pub site: &'a Site,
    pub frame_pointer: usize,
    /// The frame that returns into this one.
    callee: usize,
}

/// The code and return offset of each frame whose return address was replaced, by frame pointer.
#[derive(Default)]
struct PatchedFrames(Mutex<FxHashMap<usize, (Arc<Code>, u32)>>);

fn patched_frames(thread: &Thread) -> &PatchedFrames {
    thread.compiler_data.get_or_init(PatchedFrames::default)
}

fn word_at(address: usize) -> *mut usize {
    address as *mut usize
}

fn return_address(frame_pointer: usize) -> usize {
    // SAFETY: every frame that a walk meets has its return address above the saved frame pointer.
    unsafe { word_at(frame_pointer).add(1).read() }
}

fn deoptimizing_return() -> usize {
    arch::deoptimize_on_return as *const () as usize
}

/// Notes where the thread's innermost stretch of compiled frames is to be walked from.
#[inline]
pub fn set_exit(thread: &Thread, frame_pointer: usize) {
    // SAFETY: compiled code runs with its own activation on top.
    unsafe { (*thread.top_activation()).position = frame_pointer };
}

/// The compiled frame that the frame at `callee` returns into, unless that is Rust's.
pub fn caller_of<'a>(thread: &Thread, callee: usize) -> Option<CompiledFrame<'a>> {
    // SAFETY: every frame that a walk meets starts with its caller's frame pointer.
    let (frame_pointer, address) = (unsafe { word_at(callee).read() }, return_address(callee));
    let (code, offset) = if address == deoptimizing_return() {
        let patched = patched_frames(thread).0.lock();
        let (code, offset) = &patched[&frame_pointer];
        // SAFETY: the entry owns the code until its frame ends.
        (unsafe { &*Arc::as_ptr(code) }, *offset)
    } else {
        let code = CodeCache::code_at(address)?;
        (code, (address - code.start()) as u32)
    };
    let site =
        code.sites.binary_search_by_key(&offset, |site| site.return_offset).expect("a frame is seen only at a site");
    Some(CompiledFrame { code, site: &code.sites[site], frame_pointer, callee })
}

/// The frames from the one that called out at `exit` to the one that Rust entered. An `exit` of 0, which a crash
/// report can meet, has none.
pub fn walk<'a>(thread: &Thread, exit: usize) -> impl Iterator<Item = CompiledFrame<'a>> {
    let first = (exit != 0).then(|| caller_of(thread, exit)).flatten();
    std::iter::successors(first, move |frame| caller_of(thread, frame.frame_pointer))
}

/// Finds where the pending exception goes, and returns the frame that must return for it to get there.
pub fn unwind(thread: &Thread, mut callee: usize) -> usize {
    while let Some(frame) = caller_of(thread, callee) {
        if frame.site.catches {
            break;
        }
        if !frame.state().skips_handlers {
            let mut registry = REGISTRY.lock();
            frame.deoptimize_on_return(thread, || registry.shared(frame.code));
            registry.make_not_entrant(frame.code, "exception");
            break;
        }
        callee = frame.frame_pointer;
        frame.end(thread);
    }
    callee
}

impl<'a> CompiledFrame<'a> {
    pub fn state(&self) -> &'a State {
        &self.code.states[self.site.state]
    }

    /// Innermost first.
    pub fn frame_states(&self) -> impl Iterator<Item = &'a FrameState> + use<'a> {
        let frames = &self.code.frames;
        std::iter::successors(Some(&frames[self.state().frame]), |frame| frame.caller.map(|caller| &frames[caller]))
    }

    pub fn java_frames(&self) -> impl Iterator<Item = Frame> + use<'a> {
        let tier = self.code.identity.tier;
        self.frame_states().map(move |frame| Frame { method: frame.method, bci: frame.bci, tier })
    }

    fn slot(&self, slot: HomeSlot) -> *mut usize {
        word_at(self.frame_pointer - self.code.homes_offset).wrapping_add(slot.0.into())
    }

    pub fn read(&self, slot: HomeSlot) -> u64 {
        // SAFETY: the code's metadata names only slots of its frame.
        unsafe { self.slot(slot).read() as u64 }
    }

    pub fn visit_references(&self, visitor: &mut dyn RootVisitor) {
        for &slot in &self.site.references {
            // SAFETY: the slot is in this stopped frame, and holds a reference at this site.
            visitor.reference(unsafe { &mut *self.slot(slot).cast::<RawRef>() });
        }
    }

    fn is_patched(&self) -> bool {
        return_address(self.callee) == deoptimizing_return()
    }

    /// Makes the frame deoptimise when its callee returns. `shared` gives its code.
    pub fn deoptimize_on_return(&self, thread: &Thread, shared: impl FnOnce() -> Arc<Code>) {
        if !self.is_patched() {
            patched_frames(thread).0.lock().insert(self.frame_pointer, (shared(), self.site.return_offset));
            // SAFETY: the thread is stopped in the callee, which reads this word only to return.
            unsafe { word_at(self.callee).add(1).write(deoptimizing_return()) };
        }
    }

    /// Called as the frame ends; its code may be freed.
    pub fn end(self, thread: &Thread) {
        let saved_registers = self.code.saved_registers;
        if self.is_patched() {
            patched_frames(thread).0.lock().remove(&self.frame_pointer);
        }
        // SAFETY: frames end from the innermost outwards, and nothing reads this one again.
        unsafe { saved_registers.restore(self.frame_pointer, self.callee) };
    }
}
