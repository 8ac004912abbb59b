//! The JDK's classes and fields that the VM itself uses, found by name, and the fields that it adds to them.

use crate::class::FieldOffset;
use crate::{ClassRef, ExceptionKind, JResult, Thread, vm};
use vm_classfile::BasicType;

/// Fields that the VM adds to boot classes, as (class, name, descriptor). Reflection does not show them.
pub(crate) const INJECTED_FIELDS: &[(&str, &str, &str)] = &[
    ("java/lang/Class", "vmProtectionDomain", "Ljava/lang/Object;"),
    ("java/lang/Class", "vmSigners", "Ljava/lang/Object;"),
    ("java/lang/ClassLoader", "vmLoader", "J"),
    ("java/lang/Module", "vmModule", "J"),
    ("java/lang/invoke/MemberName", "vmTarget", "J"),
    ("java/lang/invoke/MemberName", "vmIndex", "J"),
    ("java/lang/invoke/ResolvedMethodName", "vmTarget", "J"),
];

macro_rules! well_known {
    (classes { $($class:ident: $class_name:literal,)* } fields { $($field:ident: $holder:ident . $name:literal,)* }) => {
        pub struct WellKnown {
            $(pub $class: ClassRef,)*
            $(pub $field: FieldOffset,)*
            /// `Thread.holder`, where the JDK keeps the status there.
            pub thread_holder: Option<FieldOffset>,
            pub thread_status: FieldOffset,
            primitives: [ClassRef; 9],
        }

        impl WellKnown {
            pub(crate) fn load(thread: &Thread) -> JResult<WellKnown> {
                $(let $class = thread.boot_class($class_name)?;)*
                $(let $field = offset_of(thread, $holder, $name)?;)*
                let thread_class = thread.boot_class("java/lang/Thread")?;
                let thread_holder = thread_class.field_named("holder").map(|field| field.offset);
                let status_holder = match thread_holder {
                    Some(_) => thread.boot_class("java/lang/Thread$FieldHolder")?,
                    None => thread_class,
                };
                let thread_status = offset_of(thread, status_holder, "threadStatus")?;
                let primitives = PRIMITIVES.map(|primitive| vm().classes.create_primitive(thread, primitive));
                Ok(WellKnown { $($class,)* $($field,)* thread_holder, thread_status, primitives })
            }
        }
    };
}

well_known! {
    classes {
        object: "java/lang/Object",
        class: "java/lang/Class",
        string: "java/lang/String",
        cloneable: "java/lang/Cloneable",
        serializable: "java/io/Serializable",
        class_loader: "java/lang/ClassLoader",
        thread: "java/lang/Thread",
        throwable: "java/lang/Throwable",
        error: "java/lang/Error",
        linkage_error: "java/lang/LinkageError",
        out_of_memory_error: "java/lang/OutOfMemoryError",
        stack_overflow_error: "java/lang/StackOverflowError",
        reference: "java/lang/ref/Reference",
        soft_reference: "java/lang/ref/SoftReference",
        method_handle: "java/lang/invoke/MethodHandle",
        lambda_form: "java/lang/invoke/LambdaForm",
        member_name: "java/lang/invoke/MemberName",
    }
    fields {
        class_class_loader: class."classLoader",
        class_component_type: class."componentType",
        class_class_data: class."classData",
        string_value: string."value",
        string_coder: string."coder",
        loader_vm_loader: class_loader."vmLoader",
        loader_parent: class_loader."parent",
        loader_lock_map: class_loader."parallelLockMap",
        loader_name_and_id: class_loader."nameAndId",
        thread_name: thread."name",
        thread_interrupted: thread."interrupted",
        throwable_message: throwable."detailMessage",
        throwable_backtrace: throwable."backtrace",
        throwable_cause: throwable."cause",
        reference_referent: reference."referent",
        reference_next: reference."next",
        reference_discovered: reference."discovered",
        soft_reference_clock: soft_reference."clock",
        soft_reference_timestamp: soft_reference."timestamp",
        method_handle_form: method_handle."form",
        lambda_form_entry: lambda_form."vmentry",
        member_name_class: member_name."clazz",
        member_name_target: member_name."vmTarget",
    }
}

const PRIMITIVES: [BasicType; 9] = {
    use BasicType::*;
    [Boolean, Byte, Char, Short, Int, Long, Float, Double, Void]
};

impl WellKnown {
    /// The class of a primitive type or `void`; `Object` for a reference.
    pub fn primitive(&self, basic_type: BasicType) -> ClassRef {
        PRIMITIVES.iter().position(|&known| known == basic_type).map_or(self.object, |index| self.primitives[index])
    }
}

fn offset_of(thread: &Thread, class: ClassRef, name: &str) -> JResult<FieldOffset> {
    let missing = || thread.throw(ExceptionKind::NoSuchFieldError, format!("{class}.{name}"));
    class.field_named(name).map(|field| field.offset).ok_or_else(missing)
}
