//! The compiler as the rest of the VM sees it.

use crate::code::cache::CodeCache;
use crate::code::{REGISTRY, Registry};
use crate::runtime::{self, frames};
use crate::{arch, on_request, policy, queue, statistics};
use std::ops::ControlFlow;
use std::time::Duration;
use vm_classfile::Bci;
use vm_core::class::Assumption;
use vm_core::engines::{Compiler, LoopExit, OsrEntry, RootVisitor};
use vm_core::heap::Usage;
use vm_core::thread::{Frame, Slots, World};
use vm_core::{JResult, MethodRef, Thread};

pub struct TieredCompiler;

pub static COMPILER: TieredCompiler = TieredCompiler;

impl Compiler for TieredCompiler {
    fn interpreter_entry(&self) -> usize {
        arch::interpreter_entry as *const () as usize
    }

    fn call(&self, thread: &Thread, method: MethodRef, arguments: Slots) -> JResult<u64> {
        runtime::call_compiled(thread, method, arguments)
    }

    fn method_is_hot(&self, thread: &Thread, method: MethodRef) {
        policy::method_is_hot(thread, method);
    }

    fn loop_is_hot(&self, thread: &Thread, method: MethodRef, bci: Bci) -> Option<OsrEntry> {
        policy::loop_is_hot(thread, method, bci)
    }

    fn enter_loop(&self, thread: &Thread, entry: OsrEntry, frame: Slots) -> JResult<LoopExit> {
        runtime::enter_loop(thread, entry, frame)
    }

    fn frames(&self, thread: &Thread, exit: usize, visit: &mut dyn FnMut(Frame) -> ControlFlow<()>) -> ControlFlow<()> {
        frames::walk(thread, exit).try_for_each(|frame| frame.java_frames().try_for_each(&mut *visit))
    }

    unsafe fn interrupted_frames(
        &self,
        thread: &Thread,
        context: &libc::ucontext_t,
        limit: usize,
    ) -> Option<Vec<Frame>> {
        // SAFETY: the caller's promise is the same.
        unsafe { crate::origins::interrupted_frames(thread, context, limit) }
    }

    fn visit_roots(&self, thread: &Thread, exit: usize, visitor: &mut dyn RootVisitor) {
        let mut previous = std::ptr::null();
        for frame in frames::walk(thread, exit) {
            frame.visit_references(visitor);
            if !std::ptr::eq(std::mem::replace(&mut previous, frame.code), frame.code) {
                frame.code.classes.iter().for_each(|class| visitor.class(class));
            }
        }
    }

    fn invalidate(&self, thread: &Thread, broken: &[Assumption]) {
        Registry::invalidate(thread, broken);
    }

    fn forget_unloading_classes(&self, world: &World) {
        queue::forget_unloading_methods();
        REGISTRY.lock().retire(world, "class unloaded", |code| code.classes.iter().any(|class| class.is_unloading()));
    }

    fn recheck_sessions(&self, world: &World) {
        // A frame that is in a call reads the session again afterwards, so only innermost ones matter.
        for thread in world.threads() {
            let innermost = thread.compiled_exits().next().and_then(|exit| frames::walk(thread, exit).next());
            if let Some(frame) =
                innermost.filter(|frame| frame.code.assumptions.contains(&Assumption::SessionsStayOpen))
            {
                frame.deoptimize_on_return(thread, || REGISTRY.lock().shared(frame.code));
            }
        }
    }

    fn before_exit(&self, thread: &Thread) {
        if vm_core::vm().options.compile_all_at_exit {
            on_request::compile_all(thread);
        }
        statistics::print();
    }

    fn busy_threads(&self) -> usize {
        queue::busy_threads()
    }

    fn compile_time(&self) -> Duration {
        queue::compile_time()
    }

    fn code_cache_usage(&self) -> Usage {
        CodeCache::usage()
    }
}
