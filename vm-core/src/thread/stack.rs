//! A thread's Java stack.
//!
//! Interpreter slots grow up from one end of a region and [`Activation`]s grow down from the other. The activations
//! list everything that the thread is running: one for each interpreted or native call, and one for each stretch of
//! compiled frames on the native stack. So no walk ever goes through Rust or C frames.

use super::Thread;
use crate::class::MethodHints;
use crate::engines::RootVisitor;
use crate::memory::Region;
use crate::{JResult, Method, MethodRef, RawRef, vm};
use std::ops::ControlFlow;
use vm_classfile::{Bci, Kind};

/// Native stack that Java code leaves free, for the runtime, the collector and C code.
pub const NATIVE_STACK_RESERVE: usize = 256 << 10;

/// Slot stack that calls leave free, for deoptimisation and for arguments.
pub const SLOT_STACK_RESERVE: usize = 64 << 10;

/// How much of each reserve the JDK's locks may use to finish locking or unlocking, and how many calls deep.
const CRITICAL_ALLOWANCE: usize = 24 << 10;
const CRITICAL_DEPTH: usize = 32;

/// The address of a slot in a slot stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Slots(*mut u64);

/// The accessors trust the index: it comes from verified code, or from the descriptor of the method being called.
impl Slots {
    #[inline(always)]
    pub fn offset(self, index: usize) -> Slots {
        Slots(self.0.wrapping_add(index))
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> u64 {
        // SAFETY: the frame was checked to fit in the stack, and the index lies in the frame.
        unsafe { self.0.add(index).read() }
    }

    #[inline(always)]
    pub fn set(self, index: usize, bits: u64) {
        // SAFETY: as in `get`.
        unsafe { self.0.add(index).write(bits) }
    }

    #[inline(always)]
    pub fn reference(self, index: usize) -> RawRef {
        // SAFETY: verified code reads a reference only from a slot that holds one.
        unsafe { RawRef::from_address(self.get(index) as usize) }
    }

    fn visit_reference(self, index: usize, visitor: &mut dyn RootVisitor) {
        let mut object = self.reference(index);
        visitor.reference(&mut object);
        self.set(index, object.address() as u64);
    }
}

/// The start of the interpreter's translation of a method.
#[repr(C)]
pub struct FrameCode {
    pub method: MethodRef,
    pub slot_count: usize,
}

#[repr(C)]
pub struct Activation {
    /// A [`FrameCode`], or a method or nothing with a tag in the low bits.
    owner: usize,
    pub slots: Slots,
    /// An interpreted frame's instruction, or the frame pointer at which compiled code last called out.
    pub position: usize,
}

enum Owner<'a> {
    Interpreted(&'a FrameCode),
    Native(MethodRef),
    /// The arguments of a call that has not begun.
    Arguments(MethodRef),
    Compiled,
    Base,
}

const NATIVE: usize = 1;
const ARGUMENTS: usize = 2;
const COMPILED: usize = 3;
const BASE: usize = 4;
const TAG_MASK: usize = 7;

impl Activation {
    #[inline(always)]
    pub fn interpreted(code: &FrameCode, slots: Slots, position: usize) -> Activation {
        Activation { owner: std::ptr::from_ref(code) as usize, slots, position }
    }

    pub(super) fn native(method: MethodRef, slots: Slots) -> Activation {
        Activation { owner: method.address() | NATIVE, slots, position: 0 }
    }

    pub(super) fn arguments(method: MethodRef, slots: Slots) -> Activation {
        Activation { owner: method.address() | ARGUMENTS, slots, position: 0 }
    }

    /// Compiled code that may use the slot stack from `slots` on.
    #[inline]
    pub fn compiled(slots: Slots) -> Activation {
        Activation { owner: COMPILED, slots, position: 0 }
    }

    /// Lies under the first frame of a run of the interpreter, which returns to `position`.
    #[inline]
    pub fn boundary(slots: Slots, position: usize) -> Activation {
        Activation { owner: BASE, slots, position }
    }

    #[inline]
    pub fn is_interpreted(&self) -> bool {
        self.owner & TAG_MASK == 0
    }

    /// The code of an interpreted activation.
    #[inline(always)]
    pub fn code(&self) -> *const FrameCode {
        self.owner as *const FrameCode
    }

    #[inline]
    fn owner(&self) -> Owner<'_> {
        // SAFETY: the constructors put these addresses behind these tags, and an activation keeps its class alive.
        unsafe {
            match self.owner & TAG_MASK {
                0 => Owner::Interpreted(&*self.code()),
                NATIVE => Owner::Native(Method::from_address(self.owner & !TAG_MASK)),
                ARGUMENTS => Owner::Arguments(Method::from_address(self.owner & !TAG_MASK)),
                COMPILED => Owner::Compiled,
                _ => Owner::Base,
            }
        }
    }

    #[inline]
    fn slots_end(&self) -> Slots {
        self.slots.offset(match self.owner() {
            Owner::Interpreted(code) => code.slot_count,
            Owner::Native(method) | Owner::Arguments(method) => method.argument_slots(),
            Owner::Compiled | Owner::Base => 0,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Hash)]
pub enum Tier {
    Interpreter,
    Template,
    Optimizing,
    Native,
}

/// One method call in progress.
#[derive(Clone, Copy)]
pub struct Frame {
    pub method: MethodRef,
    /// 0 for a native method.
    pub bci: Bci,
    pub tier: Tier,
}

pub(super) struct SlotStack(Region);

impl SlotStack {
    pub fn new(size: usize) -> std::io::Result<SlotStack> {
        let stack = SlotStack(Region::anywhere(size.next_multiple_of(4096) + SLOT_STACK_RESERVE)?);
        let base = Activation { owner: BASE, slots: Slots(stack.0.start() as *mut u64), position: 0 };
        // SAFETY: the address is inside the fresh region.
        unsafe { stack.base_activation().write(base) };
        Ok(stack)
    }

    pub fn base_activation(&self) -> *mut Activation {
        (self.0.end() as *mut Activation).wrapping_sub(1)
    }

    pub fn release(&self) {
        // SAFETY: called as the thread leaves the VM, with no frames left.
        unsafe { self.0.release(self.0.start()..self.0.end()) };
    }
}

/// The lowest stack address at which the calling OS thread may start a Java call.
pub(super) fn native_stack_limit() -> usize {
    let (mut start, mut size) = (std::ptr::null_mut(), 0);
    // SAFETY: `pthread_getattr_np` initialises the attributes before they are read and destroyed.
    unsafe {
        let mut attributes = std::mem::zeroed();
        if libc::pthread_getattr_np(libc::pthread_self(), &mut attributes) == 0 {
            libc::pthread_attr_getstack(&attributes, &mut start, &mut size);
            libc::pthread_attr_destroy(&mut attributes);
        }
    }
    start as usize + NATIVE_STACK_RESERVE.min(size / 2)
}

impl Thread {
    #[inline(always)]
    pub fn top_activation(&self) -> *mut Activation {
        self.top.get()
    }

    /// # Safety
    /// `top` and everything after it, up to the end of this thread's slot stack, are valid activations.
    #[inline(always)]
    pub unsafe fn set_top_activation(&self, top: *mut Activation) {
        self.top.set(top);
    }

    /// Runs `work` with `activation` on top. The slot stack's reserve has room for it.
    #[inline]
    pub fn with_activation<R>(&self, activation: Activation, work: impl FnOnce() -> R) -> R {
        let outer = self.top.get();
        // SAFETY: every frame leaves the reserve free, and each way to recurse checks for it again.
        unsafe { outer.sub(1).write(activation) };
        self.top.set(outer.wrapping_sub(1));
        let result = work();
        self.top.set(outer);
        result
    }

    /// Innermost first. For another thread, the world must be stopped.
    fn activations(&self) -> &[Activation] {
        let top = self.top.get();
        // SAFETY: everything from the top to the base is a valid activation.
        unsafe { std::slice::from_raw_parts(top, self.slot_stack.base_activation().offset_from_unsigned(top)) }
    }

    /// Where each stretch of compiled frames last called out, innermost first.
    pub fn compiled_exits(&self) -> impl Iterator<Item = usize> {
        self.activations()
            .iter()
            .filter(|activation| activation.owner == COMPILED)
            .map(|activation| activation.position)
    }

    /// The first slot that no activation uses.
    #[inline]
    pub fn free_slots(&self) -> Slots {
        // SAFETY: there is always the base activation.
        unsafe { (*self.top.get()).slots_end() }
    }

    /// Throws `StackOverflowError` if Rust code should not recurse further.
    #[inline]
    pub fn check_native_stack(&self) -> JResult<()> {
        self.check_room(|allowance| self.has_native_room(allowance))
    }

    /// Throws `StackOverflowError` unless both stacks have room for a call whose slots end at `end`.
    #[inline]
    pub fn check_stacks(&self, end: Slots) -> JResult<()> {
        self.check_room(|allowance| {
            end.address() + SLOT_STACK_RESERVE <= self.top.get() as usize + allowance && self.has_native_room(allowance)
        })
    }

    #[inline]
    fn has_native_room(&self, allowance: usize) -> bool {
        let marker = 0u8;
        std::ptr::from_ref(&marker) as usize + allowance >= self.native_stack_limit
    }

    #[inline]
    fn check_room(&self, has_room: impl Fn(usize) -> bool) -> JResult<()> {
        let is_fine = has_room(0) || (has_room(CRITICAL_ALLOWANCE) && self.is_in_critical_section());
        if is_fine { Ok(()) } else { Err(self.stack_overflow()) }
    }

    #[cold]
    fn is_in_critical_section(&self) -> bool {
        self.frames(CRITICAL_DEPTH).iter().any(|frame| frame.method.hints().contains(MethodHints::RESERVED_STACK))
    }

    /// Visits the frames, innermost first, inlined ones included. `visit` must not reach a safepoint.
    /// For another thread, the world must be stopped.
    pub fn walk_frames(&self, mut visit: impl FnMut(Frame) -> ControlFlow<()>) {
        let _ = self.activations().iter().try_for_each(|activation| match activation.owner() {
            Owner::Interpreted(code) => {
                visit(Frame { method: code.method, bci: vm().interpreter.bci(activation), tier: Tier::Interpreter })
            }
            Owner::Native(method) => visit(Frame { method, bci: Bci(0), tier: Tier::Native }),
            Owner::Compiled => vm().compiler.frames(self, activation.position, &mut visit),
            Owner::Arguments(_) | Owner::Base => ControlFlow::Continue(()),
        });
    }

    /// The slots of the innermost interpreted frame of `method`. Only its live references are valid.
    pub fn interpreted_slots(&self, method: MethodRef) -> Option<Slots> {
        let runs = |frame: &&Activation| matches!(frame.owner(), Owner::Interpreted(code) if code.method == method);
        self.activations().iter().find(runs).map(|activation| activation.slots)
    }

    /// The innermost `limit` frames.
    pub fn frames(&self, limit: usize) -> Vec<Frame> {
        let mut frames = Vec::new();
        self.walk_frames(|frame| {
            if frames.len() == limit {
                return ControlFlow::Break(());
            }
            frames.push(frame);
            ControlFlow::Continue(())
        });
        frames
    }

    pub(super) fn visit_stack_roots(&self, visitor: &mut dyn RootVisitor) {
        // Slots that a callee has taken over are the callee's to report.
        let mut taken = Slots(usize::MAX as *mut u64);
        for activation in self.activations() {
            let slots = activation.slots;
            match activation.owner() {
                Owner::Interpreted(code) => {
                    visitor.class(code.method.class());
                    vm().interpreter.reference_slots(activation, &mut |index| {
                        if slots.offset(index) < taken {
                            slots.visit_reference(index, visitor);
                        }
                    });
                }
                Owner::Native(method) | Owner::Arguments(method) => {
                    visitor.class(method.class());
                    let mut index = 0;
                    for &kind in method.argument_kinds() {
                        if kind == Kind::Reference {
                            slots.visit_reference(index, visitor);
                        }
                        index += kind.slots();
                    }
                }
                Owner::Compiled => vm().compiler.visit_roots(self, activation.position, visitor),
                Owner::Base => {}
            }
            taken = slots;
        }
    }
}
