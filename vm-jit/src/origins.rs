//! Which bytecode, of which inlined method, each machine instruction came from. It is kept only for the profiler
//! and for listings.
//!
//! The builder numbers nodes as it makes them, so a bytecode owns a run of numbers. Lowering passes the owner to
//! Cranelift as a source location. A copy has the owner of its original; any other node that a pass has made counts as
//! part of what was lowered before it.

use crate::arch::Interruption;
use crate::code::cache::CodeCache;
use crate::ir::Value;
use crate::runtime::frames;
use cranelift_codegen::CompiledCode;
use cranelift_codegen::ir::SourceLoc;
use std::ops::ControlFlow;
use vm_classfile::Bci;
use vm_core::thread::Frame;
use vm_core::{MethodRef, Thread, vm};

/// Source locations below this number the call sites.
const FIRST_LOCATION: u32 = 1 << 30;

pub struct Origin {
    first_node: Value,
    pub method: MethodRef,
    pub bci: Bci,
    /// The call that this method is inlined at.
    caller: Option<usize>,
}

#[derive(Default)]
pub struct Origins {
    all: Vec<Origin>,
    /// The latest origin at each depth of inlining.
    open: Vec<usize>,
    /// The first node that the builder did not make.
    end: Option<Value>,
    /// Pairs of a copy and its original; sorted.
    copies: Vec<(Value, Value)>,
    /// The offset at which each stretch of machine code starts, with its origin; sorted.
    stretches: Vec<(u32, u32)>,
}

pub fn is_site(location: SourceLoc) -> bool {
    !location.is_default() && location.bits() < FIRST_LOCATION
}

impl Origins {
    /// The nodes from `first_node` on come from this bytecode, inside `depth` inlined calls.
    pub fn begin(&mut self, first_node: Value, depth: usize, method: MethodRef, bci: Bci) {
        if vm().options.is_sampled || crate::listing::may_show_machine_code() {
            self.open.truncate(depth);
            self.all.push(Origin { first_node, method, bci, caller: self.open.last().copied() });
            self.open.push(self.all.len() - 1);
        }
    }

    pub fn end(&mut self, next_node: Value) {
        self.end = Some(next_node);
    }

    pub fn note_copy(&mut self, copy: Value, original: Value) {
        if vm().options.is_sampled {
            self.copies.push((copy, self.original_of(original)));
        }
    }

    fn original_of(&self, node: Value) -> Value {
        self.copies.binary_search_by_key(&node, |&(copy, _)| copy).map_or(node, |found| self.copies[found].1)
    }

    pub fn location_of(&self, node: Value) -> Option<SourceLoc> {
        let node = self.original_of(node);
        let owner = self.all.partition_point(|origin| origin.first_node <= node).checked_sub(1)?;
        (node < self.end?).then(|| SourceLoc::new(FIRST_LOCATION + owner as u32))
    }

    /// `after` has the offsets of the code that follows Cranelift's, each with a node that it stands for.
    pub fn placed(self, compiled: &CompiledCode, after: impl Iterator<Item = (u32, Value)>) -> Origins {
        let ranges = compiled.buffer.get_srclocs_sorted().iter();
        let ranges = ranges.filter(|range| !range.loc.is_default() && !is_site(range.loc));
        let after = after.filter_map(|(offset, node)| Some((offset, self.location_of(node)?)));
        let stretches = ranges.map(|range| (range.start, range.loc)).chain(after);
        Origins { stretches: stretches.map(|(start, it)| (start, it.bits() - FIRST_LOCATION)).collect(), ..self }
    }

    /// Innermost first; none in the prologue.
    pub fn at(&self, offset: u32) -> impl Iterator<Item = &Origin> {
        let stretch = self.stretches.partition_point(|&(start, _)| start <= offset).checked_sub(1);
        let innermost = stretch.map(|stretch| &self.all[self.stretches[stretch].1 as usize]);
        std::iter::successors(innermost, |origin| origin.caller.map(|caller| &self.all[caller]))
    }
}

/// The innermost `limit` frames of a thread that a signal has interrupted, if that was in compiled code. Then the
/// thread holds no lock of the VM or the allocator, and no code can be freed; otherwise this touches neither.
///
/// # Safety
/// The caller is the signal's handler, on `thread`, and `context` is what it was given.
pub unsafe fn interrupted_frames(thread: &Thread, context: &libc::ucontext_t, limit: usize) -> Option<Vec<Frame>> {
    let interruption = Interruption::of(context);
    let code = CodeCache::code_at(interruption.pc)?;
    let (offset, tier) = (interruption.pc - code.start(), code.identity.tier);
    let inlined = code.origins.at(offset as u32);
    let mut found: Vec<_> = inlined.map(|origin| Frame { method: origin.method, bci: origin.bci, tier }).collect();
    if found.is_empty() {
        found.push(Frame { method: code.identity.method, bci: code.identity.osr_bci.unwrap_or_default(), tier });
    }
    // SAFETY: the thread was interrupted at this offset in compiled code, which runs with its own activation on top.
    let (link, last_exit) = unsafe { (interruption.frame_link(offset), (*thread.top_activation()).position) };
    frames::set_exit(thread, link.as_ptr() as usize);
    thread.walk_frames(|frame| {
        found.push(frame);
        if found.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    frames::set_exit(thread, last_exit);
    Some(found)
}
