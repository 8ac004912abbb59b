//! The VM's view of this crate.

use crate::{config, image, invoke, jni, modules, stack};
use vm_classfile::Utf8;
use vm_core::class::{ClassBytes, NativeFn};
use vm_core::engines::{Host, LinkedInvoker};
use vm_core::thread::World;
use vm_core::{ClassRef, Handle, JResult, MethodRef, Thread};

pub struct JdkHost;

impl Host for JdkHost {
    fn jdk_version(&self) -> u32 {
        config().jdk.version
    }

    fn find_boot_class(&self, name: Utf8) -> Option<(ClassBytes, &str)> {
        image::find_class(name)
    }

    fn class_created(&self, thread: &Thread, class: ClassRef) {
        modules::class_created(thread, class);
    }

    fn check_module_access(&self, from: ClassRef, to: ClassRef) -> Result<(), String> {
        modules::check_module_access(from, to)
    }

    fn same_module(&self, first: ClassRef, second: ClassRef) -> bool {
        modules::same_module(first, second)
    }

    fn describe_origins(&self, first: ClassRef, second: Option<ClassRef>) -> String {
        modules::describe_origins(first, second)
    }

    fn find_native(&self, thread: &Thread, method: MethodRef) -> JResult<NativeFn> {
        jni::find_native(thread, method)
    }

    fn fill_stack_trace(&self, thread: &Thread, throwable: Handle) -> JResult<()> {
        stack::fill_stack_trace(thread, throwable)
    }

    fn resolve_constant(&self, thread: &Thread, class: ClassRef, index: u16) -> JResult<Option<Handle>> {
        invoke::resolve_constant(thread, class, index)
    }

    fn link_call_site(&self, thread: &Thread, class: ClassRef, index: u16) -> JResult<LinkedInvoker> {
        invoke::link_call_site(thread, class, index)
    }

    fn link_polymorphic(
        &self,
        thread: &Thread,
        caller: ClassRef,
        method: MethodRef,
        descriptor: Utf8,
    ) -> JResult<LinkedInvoker> {
        invoke::link_polymorphic(thread, caller, method, descriptor)
    }

    fn forget_unloading_classes(&self, world: &World) {
        modules::forget_unloading_classes(world);
    }
}
