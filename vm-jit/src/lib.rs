//! The compiler. It compiles nothing yet.

use std::ops::ControlFlow;
use vm_classfile::Bci;
use vm_core::class::Assumption;
use vm_core::engines::{Compiler, OsrEntry, RootVisitor};
use vm_core::thread::{Frame, Slots, World};
use vm_core::{JResult, MethodRef, Thread};

pub struct TieredCompiler;

pub static COMPILER: TieredCompiler = TieredCompiler;

impl Compiler for TieredCompiler {
    fn interpreter_entry(&self) -> usize {
        0
    }
    fn call(&self, _: &Thread, _: MethodRef, _: Slots) -> JResult<u64> {
        unreachable!("there is no compiled code")
    }
    fn method_is_hot(&self, _: &Thread, method: MethodRef) {
        method.profile().calls.fire_after(u32::MAX)
    }
    fn loop_is_hot(&self, _: &Thread, method: MethodRef, _: Bci) -> Option<OsrEntry> {
        method.profile().back_edges.fire_after(u32::MAX);
        None
    }
    fn enter_loop(&self, _: &Thread, _: OsrEntry, _: Slots) -> JResult<u64> {
        unreachable!("there is no compiled code")
    }
    fn frames(&self, _: &Thread, _: usize, _: &mut dyn FnMut(Frame) -> ControlFlow<()>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
    fn visit_roots(&self, _: &Thread, _: usize, _: &mut dyn RootVisitor) {}
    fn invalidate(&self, _: &Thread, _: &[Assumption]) {}
    fn forget_unloading_classes(&self, _: &World) {}
    fn compile_time(&self) -> std::time::Duration {
        std::time::Duration::ZERO
    }
}
