//! Names the JDK's boot classes and their members, looking each up once. The `optional_` forms are for what only some
//! JDK versions have. All but `field_of!` return a `JResult`, and none initialises a class.

use std::sync::OnceLock;
use vm_core::JResult;

/// No lock is held while `find` runs, since it may reach a safepoint.
#[inline]
pub fn cached<T: Copy>(cell: &OnceLock<T>, find: impl FnOnce() -> JResult<T>) -> JResult<T> {
    match cell.get() {
        Some(&found) => Ok(found),
        None => find().map(|found| *cell.get_or_init(|| found)),
    }
}

#[macro_export]
macro_rules! once {
    ($type:ty, $find:expr) => {{
        static FOUND: std::sync::OnceLock<$type> = std::sync::OnceLock::new();
        $crate::bind::cached(&FOUND, || $find)
    }};
}

/// `class!(thread, "java/lang/Thread")`
#[macro_export]
macro_rules! class {
    ($thread:expr, $name:expr) => {
        $crate::once!(vm_core::ClassRef, $thread.boot_class($name))
    };
}

#[macro_export]
macro_rules! optional_class {
    ($thread:expr, $name:expr) => {
        $crate::once!(Option<vm_core::ClassRef>, $thread.find_class(vm_core::vm().classes.boot_loader, $name.into()))
    };
}

/// `field!(thread, "java/lang/Thread", "eetop")` is the offset of a declared field; of a static one, in the mirror.
#[macro_export]
macro_rules! field {
    ($thread:expr, $class:expr, $name:expr) => {
        $crate::optional_field!($thread, $class, $name).and_then(|found| {
            found
                .ok_or_else(|| $thread.throw(vm_core::ExceptionKind::NoSuchFieldError, format!("{}.{}", $class, $name)))
        })
    };
}

#[macro_export]
macro_rules! optional_field {
    ($thread:expr, $class:expr, $name:expr) => {
        $crate::once!(
            Option<vm_core::class::FieldOffset>,
            $thread
                .find_class(vm_core::vm().classes.boot_loader, $class.into())
                .map(|class| class.and_then(|class| class.field_named($name)).map(|field| field.offset))
        )
    };
}

/// `field_of!(class, "module")` needs no thread. The class must be the same every time, and declare the field.
#[macro_export]
macro_rules! field_of {
    ($class:expr, $name:expr) => {{
        static FOUND: std::sync::OnceLock<vm_core::class::FieldOffset> = std::sync::OnceLock::new();
        *FOUND.get_or_init(|| $class.field_named($name).expect("every supported JDK has the field").offset)
    }};
}

/// `method!(thread, "java/lang/Thread", "exit", "()V")`
#[macro_export]
macro_rules! method {
    ($thread:expr, $class:expr, $name:expr, $descriptor:expr) => {
        $crate::once!(
            vm_core::MethodRef,
            $thread.boot_class($class).and_then(|class| $thread.method(class, $name, $descriptor))
        )
    };
}

#[macro_export]
macro_rules! optional_method {
    ($thread:expr, $class:expr, $name:expr, $descriptor:expr) => {
        $crate::once!(
            Option<vm_core::MethodRef>,
            $thread
                .find_class(vm_core::vm().classes.boot_loader, $class.into())
                .map(|class| class.and_then(|class| class.declared_method($name.into(), $descriptor.into())))
        )
    };
}
