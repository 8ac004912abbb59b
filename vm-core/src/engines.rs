//! The traits through which the interpreter, the compiler and the JDK binding meet.

use crate::class::{Assumption, ClassBytes, NativeFn};
use crate::heap::Usage;
use crate::thread::{Activation, Frame, Slots, World};
use crate::{ClassRef, Handle, JResult, MethodRef, RawRef, Thread};
use std::ops::ControlFlow;
use vm_classfile::{Bci, Utf8};

/// A frame that deoptimisation hands to the interpreter.
pub struct ResumedFrame {
    pub method: MethodRef,
    pub bci: Bci,
    /// The whole frame as [`crate::thread::frame_layout`] describes it, up to the top of the operand stack.
    /// Unless the instruction is to be executed, its operands are already popped. A synchronised method whose lock
    /// slot is null has not begun.
    pub slots: Vec<u64>,
}

/// How the innermost of some resumed frames goes on. The outer ones wait in the call at their index.
#[derive(Clone, Copy, Debug)]
pub enum Resumption {
    /// Executes the instruction at the index.
    Execute,
    /// The call at the index has returned this.
    Return(u64),
    /// The instruction at the index has thrown the thread's pending exception.
    Throw,
}

pub trait Interpreter: Sync {
    /// Runs `method`, whose arguments are at the top of the slot stack.
    fn run(&self, thread: &Thread, method: MethodRef, arguments: Slots) -> JResult<u64>;

    /// Runs `frames`, outermost first, until that one returns. No safepoint comes before they are on the stack.
    fn resume(&self, thread: &Thread, frames: &[ResumedFrame], how: Resumption) -> JResult<u64>;

    /// Translates a method of a snapshot.
    fn pretranslate(&self, method: MethodRef);

    /// Links those instructions of a pretranslated method that neither load nor initialise a class when they run.
    fn prelink(&self, method: MethodRef);

    fn bci(&self, activation: &Activation) -> Bci;

    /// Calls `visit` once with the index of each slot that holds a live reference.
    fn reference_slots(&self, activation: &Activation, visit: &mut dyn FnMut(usize));
}

/// Receives what a stack keeps alive.
pub trait RootVisitor {
    fn reference(&mut self, slot: &mut RawRef);
    fn class(&mut self, class: ClassRef);
}

/// An entry into compiled code in the middle of a method.
#[derive(Clone, Copy)]
pub struct OsrEntry(pub usize);

/// How compiled code that took over a loop ended.
pub enum LoopExit {
    Returned(u64),
    /// The frames take the place of the one that was taken over. No safepoint may come before they do.
    Deoptimized(Vec<ResumedFrame>, Resumption),
}

pub trait Compiler: Sync {
    /// The entry point of a method that has no compiled code.
    fn interpreter_entry(&self) -> usize;

    /// Calls the entry point of `method` with the arguments at the top of the slot stack.
    fn call(&self, thread: &Thread, method: MethodRef, arguments: Slots) -> JResult<u64>;

    /// The method's call counter has reached its limit, or under `-Xcomp` it is about to be interpreted.
    fn method_is_hot(&self, thread: &Thread, method: MethodRef);

    /// The method's back-edge counter has reached its limit at the loop header `bci`.
    fn loop_is_hot(&self, thread: &Thread, method: MethodRef, bci: Bci) -> Option<OsrEntry>;

    /// Finishes the method whose `frame` was just popped. No safepoint may come after `loop_is_hot`.
    fn enter_loop(&self, thread: &Thread, entry: OsrEntry, frame: Slots) -> JResult<LoopExit>;

    /// Visits, innermost first, the frames of the compiled code that called out at `exit`.
    fn frames(&self, thread: &Thread, exit: usize, visit: &mut dyn FnMut(Frame) -> ControlFlow<()>) -> ControlFlow<()>;

    /// The innermost `limit` frames, if a signal has interrupted compiled code.
    ///
    /// # Safety
    /// The caller is the signal's handler, on `thread`, and `context` is what it was given.
    unsafe fn interrupted_frames(
        &self,
        thread: &Thread,
        context: &libc::ucontext_t,
        limit: usize,
    ) -> Option<Vec<Frame>>;

    fn visit_roots(&self, thread: &Thread, exit: usize, visitor: &mut dyn RootVisitor);

    /// Retires all code that relies on one of `broken`, which have just become false.
    fn invalidate(&self, thread: &Thread, broken: &[Assumption]);

    /// Forgets the classes for which [`crate::Class::is_unloading`] holds.
    fn forget_unloading_classes(&self, world: &World);

    /// A shared memory session has closed: deoptimises the frames that may have checked it before a loop.
    fn recheck_sessions(&self, world: &World);

    /// Does what the options ask for at the end of the process.
    fn before_exit(&self, thread: &Thread);

    /// The threads that are compiling now.
    fn busy_threads(&self) -> usize;

    /// Total time spent compiling.
    fn compile_time(&self) -> std::time::Duration;

    /// The capacity is as much of the code cache as has ever been needed.
    fn code_cache_usage(&self) -> Usage;
}

/// Where the JDK's `MethodHandleNatives` sent a call site.
pub struct LinkedInvoker {
    pub method: MethodRef,
    /// Passed after the other arguments.
    pub appendix: Option<Handle>,
}

/// What the VM needs from the JDK binding.
pub trait Host: Sync {
    /// The JDK's feature release: 17, 21, 25.
    fn jdk_version(&self) -> u32;

    /// The class file of a boot class, and where it came from.
    fn find_boot_class(&self, name: Utf8) -> Option<(ClassBytes, &str)>;

    /// Puts a new class, array class or primitive type in its module, and sets the other fields of its mirror that
    /// the JDK expects; `classLoader` and `componentType` are set already. It must run no Java code.
    /// Classes made before [`crate::Vm::bootstrap`] returns are announced at its end.
    fn class_created(&self, thread: &Thread, class: ClassRef);

    /// Whether the module of `from` reads that of the public class `to`, which exports it. The error is the text of
    /// an `IllegalAccessError`. It must not reach a safepoint.
    fn check_module_access(&self, from: ClassRef, to: ClassRef) -> Result<(), String>;

    fn same_module(&self, first: ClassRef, second: ClassRef) -> bool;

    /// HotSpot's "A and B are in unnamed module of loader 'app'", or its form for one class.
    /// It must not reach a safepoint.
    fn describe_origins(&self, first: ClassRef, second: Option<ClassRef>) -> String;

    /// Finds the code of a native method, or throws `UnsatisfiedLinkError`.
    fn find_native(&self, thread: &Thread, method: MethodRef) -> JResult<NativeFn>;

    /// Records the thread's stack in `throwable`, running no Java code.
    fn fill_stack_trace(&self, thread: &Thread, throwable: Handle) -> JResult<()>;

    /// Resolves the `MethodType`, `MethodHandle` or `Dynamic` constant at `index`. Primitives come boxed.
    fn resolve_constant(&self, thread: &Thread, class: ClassRef, index: u16) -> JResult<Option<Handle>>;

    /// Links an `invokedynamic` of the constant at `index`.
    fn link_call_site(&self, thread: &Thread, class: ClassRef, index: u16) -> JResult<LinkedInvoker>;

    /// Links a call of the signature-polymorphic `method` (`invoke`, `invokeExact`, a `VarHandle` access).
    fn link_polymorphic(
        &self,
        thread: &Thread,
        caller: ClassRef,
        method: MethodRef,
        descriptor: Utf8,
    ) -> JResult<LinkedInvoker>;

    /// Forgets the classes and loaders for which `is_unloading` holds.
    fn forget_unloading_classes(&self, world: &World);
}
