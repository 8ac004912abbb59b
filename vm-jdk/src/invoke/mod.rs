//! Method handles.

use vm_classfile::Utf8;
use vm_core::engines::LinkedInvoker;
use vm_core::{ClassRef, Handle, JResult, MethodRef, Thread};

pub fn resolve_constant(_thread: &Thread, _class: ClassRef, _index: u16) -> JResult<Option<Handle>> {
    todo!()
}

pub fn link_call_site(_thread: &Thread, _class: ClassRef, _index: u16) -> JResult<LinkedInvoker> {
    todo!()
}

pub fn link_polymorphic(
    _: &Thread,
    _caller: ClassRef,
    _method: MethodRef,
    _descriptor: Utf8,
) -> JResult<LinkedInvoker> {
    todo!()
}
