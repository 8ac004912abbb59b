//! Threads: their state, stacks, handles, exceptions, safepoints and monitors.

mod call;
mod delays;
mod exception_kind;
mod exceptions;
pub mod frame_layout;
mod handles;
mod lock_stack;
mod monitor;
mod parker;
mod requests;
mod safepoint;
mod stack;
mod ticks;

pub use call::{Arguments, Callee};
pub use delays::{Delay, Delays};
pub use exception_kind::{ExceptionKind, JavaError};
pub use exceptions::{JResult, Thrown};
pub use handles::HandleMark;
pub use lock_stack::{HeldLock, LockStack};
pub(crate) use monitor::Monitors;
pub use parker::{Parker, ThreadStatus};
pub use safepoint::{Threads, World};
pub use stack::{Activation, Frame, FrameCode, NATIVE_STACK_RESERVE, SLOT_STACK_RESERVE, Slots, Tier};

use crate::class::Extension;
use crate::engines::RootVisitor;
use crate::heap::Tlab;
use crate::{Handle, LoaderRef, Name, RawRef, vm};
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};

/// The most arguments that a call can have: 255, and two of the VM's own.
pub const MAX_ARGUMENTS: usize = 257;

/// The VM's side of a thread. A pointer to it is also the thread's `JNIEnv`.
///
/// Only the thread itself touches its cells, and the thread that has stopped the world. Any thread may use its
/// parkers and atomics.
#[repr(C)]
pub struct Thread {
    /// JNI's function table, which the JDK binding sets.
    pub jni_functions: Cell<*const c_void>,
    /// Non-zero when the thread should call [`Thread::poll`].
    poll_word: AtomicU32,
    state: AtomicU32,
    /// Compiled code calls the runtime when its stack pointer is below this; a safepoint raises it.
    stack_limit: AtomicUsize,
    pub(crate) tlab: Tlab,
    exception: Cell<RawRef>,
    pub locks: LockStack,
    /// The innermost activation. They grow down from the end of the slot stack.
    top: Cell<*mut Activation>,
    /// What `Thread.currentThread()` returns: a virtual thread while one is mounted.
    current_thread: Cell<RawRef>,
    java_thread: Cell<RawRef>,
    scoped_value_cache: Cell<RawRef>,
    /// The object whose monitor the thread waits on or for.
    awaited: Cell<RawRef>,
    native_stack_limit: usize,
    slot_stack: stack::SlotStack,
    handles: handles::HandleArea,
    hash_seed: Cell<u32>,
    pub(crate) safepoints_until_collection: Cell<u32>,
    /// The classes whose supertypes this thread is loading.
    pub(crate) defining: RefCell<Vec<(LoaderRef, Name)>>,
    exception_depth: Cell<u32>,
    is_queued: AtomicBool,
    /// Ticks of the profiler's clock that no stack has been blamed for yet.
    ticks: AtomicU32,
    /// The bits of `requests.rs`, what `Thread.stop` wants thrown, and what a suspended thread waits for.
    requests: AtomicU8,
    stop_exception: Cell<RawRef>,
    resumer: Parker,
    /// For monitors and sleeping.
    waker: Parker,
    /// For `LockSupport.park`.
    pub parker: Parker,
    pub delays: parking_lot::Mutex<Delays>,
    /// For the JDK binding's own use.
    pub host_data: Extension,
    /// For the compiler's own use.
    pub compiler_data: Extension,
    /// Where compiled code passes the arguments that do not fit in registers.
    pub spilled_arguments: [Cell<u64>; MAX_ARGUMENTS],
}

// SAFETY: see the type's description; stopping the world orders the accesses of the two threads.
unsafe impl Sync for Thread {}
// SAFETY: as above.
unsafe impl Send for Thread {}

thread_local! {
    static CURRENT: Cell<*const Thread> = const { Cell::new(std::ptr::null()) };
}

impl Thread {
    pub const POLL_OFFSET: usize = offset_of!(Thread, poll_word);
    pub const STACK_LIMIT_OFFSET: usize = offset_of!(Thread, stack_limit);
    pub const TLAB_TOP_OFFSET: usize = offset_of!(Thread, tlab.top);
    pub const TLAB_END_OFFSET: usize = offset_of!(Thread, tlab.end);
    pub const EXCEPTION_OFFSET: usize = offset_of!(Thread, exception);
    pub const LOCKS_TOP_OFFSET: usize = offset_of!(Thread, locks.top);
    pub const LOCKS_END_OFFSET: usize = offset_of!(Thread, locks.end);
    pub const CURRENT_THREAD_OFFSET: usize = offset_of!(Thread, current_thread);
    pub const JAVA_THREAD_OFFSET: usize = offset_of!(Thread, java_thread);
    pub const SPILLED_ARGUMENTS_OFFSET: usize = offset_of!(Thread, spilled_arguments);

    /// Makes the calling OS thread a running thread of the VM, with `stack_size` bytes for interpreter frames.
    /// Its native stack should be that size and [`NATIVE_STACK_RESERVE`] more.
    pub fn attach(stack_size: usize) -> std::io::Result<&'static Thread> {
        let slot_stack = stack::SlotStack::new(stack_size)?;
        let native_stack_limit = stack::native_stack_limit();
        let thread = Arc::new(Thread {
            jni_functions: Cell::new(std::ptr::null()),
            poll_word: AtomicU32::new(0),
            state: AtomicU32::new(safepoint::SAFE),
            stack_limit: AtomicUsize::new(native_stack_limit),
            tlab: Tlab::default(),
            exception: Cell::default(),
            locks: LockStack::new(),
            top: Cell::new(slot_stack.base_activation()),
            current_thread: Cell::default(),
            java_thread: Cell::default(),
            scoped_value_cache: Cell::default(),
            awaited: Cell::default(),
            native_stack_limit,
            slot_stack,
            handles: handles::HandleArea::default(),
            hash_seed: Cell::new(vm().threads.next_hash_seed()),
            safepoints_until_collection: Cell::new(vm().options.gc_every_nth_safepoint),
            defining: RefCell::default(),
            exception_depth: Cell::new(0),
            is_queued: AtomicBool::new(false),
            ticks: AtomicU32::new(0),
            requests: AtomicU8::new(0),
            stop_exception: Cell::default(),
            resumer: Parker::default(),
            waker: Parker::default(),
            parker: Parker::default(),
            delays: Default::default(),
            host_data: Extension::default(),
            compiler_data: Extension::default(),
            spilled_arguments: [const { Cell::new(0) }; MAX_ARGUMENTS],
        });
        CURRENT.set(Arc::as_ptr(&thread));
        vm().threads.add(thread);
        Ok(Thread::current())
    }

    /// Releases the thread's monitors and takes it out of the VM. The `Thread` stays valid, for others to unpark,
    /// until their next safepoint.
    pub fn detach(&self) {
        self.release_all_monitors();
        CURRENT.set(std::ptr::null());
        vm().threads.remove(self);
    }

    #[inline]
    pub fn current() -> &'static Thread {
        Thread::try_current().expect("the thread is attached")
    }

    #[inline]
    pub fn try_current() -> Option<&'static Thread> {
        // SAFETY: the pointer is set only between `attach` and `detach`, when the thread list owns the thread.
        unsafe { CURRENT.get().as_ref() }
    }

    #[inline]
    pub fn address(&self) -> usize {
        self as *const Thread as usize
    }

    /// A handle on one of the thread's own root cells.
    fn cell_handle(cell: &Cell<RawRef>) -> Option<Handle> {
        // SAFETY: `visit_roots` updates these cells.
        cell.get().non_null().map(|_| unsafe { Handle::from_cell(NonNull::from(cell).cast()) })
    }

    /// The `java.lang.Thread` of this platform thread.
    pub fn java_thread(&self) -> Option<Handle> {
        Thread::cell_handle(&self.java_thread)
    }

    pub fn set_java_thread(&self, object: Handle) {
        self.java_thread.set(object.raw());
        self.current_thread.set(object.raw());
    }

    /// What `Thread.currentThread()` returns.
    #[inline]
    pub fn current_thread(&self) -> RawRef {
        self.current_thread.get()
    }

    pub fn set_current_thread(&self, object: Handle) {
        self.current_thread.set(object.raw());
    }

    pub fn scoped_value_cache(&self) -> RawRef {
        self.scoped_value_cache.get()
    }

    pub fn set_scoped_value_cache(&self, cache: Option<Handle>) {
        self.scoped_value_cache.set(cache.into());
    }

    /// The object whose monitor the thread waits on or for, or null.
    pub fn awaited_object(&self) -> RawRef {
        self.awaited.get()
    }

    /// `System.identityHashCode` of a non-null object.
    #[inline]
    pub fn identity_hash(&self, object: RawRef) -> i32 {
        let xorshift = || {
            let mut seed = self.hash_seed.get();
            seed ^= seed << 13;
            seed ^= seed >> 17;
            seed ^= seed << 5;
            self.hash_seed.set(seed);
            seed
        };
        object.identity_hash(xorshift) as i32
    }

    pub(crate) fn visit_roots(&self, visitor: &mut dyn RootVisitor) {
        let mut visit = |cell: &Cell<RawRef>| {
            let mut object = cell.get();
            visitor.reference(&mut object);
            cell.set(object);
        };
        [&self.exception, &self.current_thread, &self.java_thread, &self.scoped_value_cache, &self.awaited]
            .into_iter()
            .for_each(&mut visit);
        visit(&self.stop_exception);
        self.handles.for_each(&mut visit);
        self.locks.held().iter().for_each(|lock| visit(&lock.object));
        self.visit_stack_roots(visitor);
    }
}
