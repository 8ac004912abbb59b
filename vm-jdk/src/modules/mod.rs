//! Modules and packages.

use vm_core::thread::World;
use vm_core::{ClassRef, Thread};

pub fn class_created(_thread: &Thread, _class: ClassRef) {}

pub fn check_module_access(_from: ClassRef, _to: ClassRef) -> Result<(), String> {
    todo!()
}

pub fn same_module(_first: ClassRef, _second: ClassRef) -> bool {
    todo!()
}

pub fn describe_origins(_first: ClassRef, _second: Option<ClassRef>) -> String {
    todo!()
}

pub fn forget_unloading_classes(_world: &World) {}
