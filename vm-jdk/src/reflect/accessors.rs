//! Since JDK 18, the first reflective call of a member builds method handles, which takes longer than a short program
//! runs. The class library itself reflects on a few members once each. Those get its native accessor from the start.

use vm_core::class::MethodHints;
use vm_core::{Handle, JResult, MethodRef, Thread};

/// Internal classes that the library finds by name: locale data and their providers, charsets, file systems, URL
/// handlers, and the buffers of mapped files.
const MADE_BY_NAME: [&str; 5] = ["sun/util/", "sun/text/", "sun/nio/", "sun/net/www/", "java/nio/DirectByteBuffer"];

/// `object` is the new `Method` or `Constructor` for `method`. Its copies take over its accessor.
pub fn preset_accessor(thread: &Thread, method: MethodRef, object: Handle) -> JResult<()> {
    let class = method.class();
    let is_internal =
        class.is_privileged() && MADE_BY_NAME.iter().any(|start| class.name.starts_with(start.as_bytes()));
    let is_enum = class.superclass.is_some_and(|superclass| superclass.name == "java/lang/Enum");
    let (accessor, field) = match method.is_constructor() {
        _ if crate::config().jdk.version < 21 => return Ok(()),
        true if is_internal && !is_enum && !class.flags.is_abstract() => (
            instance!(thread, "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", { "ctor" => object }),
            field_of!(object.class(), "constructorAccessor"),
        ),
        // `EnumMap`, `EnumSet` and `Enum.valueOf` get the constants this way, and the image reader the file system.
        false if (is_internal || (is_enum && method.name() == "values")) && is_plain_getter(method) => (
            instance!(thread, "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", { "method" => object }),
            field_of!(object.class(), "methodAccessor"),
        ),
        _ => return Ok(()),
    };
    object.set_object(field, accessor);
    Ok(())
}

fn is_plain_getter(method: MethodRef) -> bool {
    method.argument_slots() == 0 && !method.hints().contains(MethodHints::CALLER_SENSITIVE)
}
