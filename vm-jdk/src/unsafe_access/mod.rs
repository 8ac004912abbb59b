//! `jdk.internal.misc.Unsafe`. Every method gets the receiver first, and ignores it.

mod classes;
mod fields;
mod memory;

pub use classes::allocate_instance;

use vm_core::{Handle, JResult, RawRef, Thread};

/// The place that a base and an offset name. With a base, it is valid until the next safepoint.
#[inline(always)]
fn address<T>(base: Option<Handle>, offset: i64) -> *mut T {
    RawRef::from(base).address().wrapping_add(offset as usize) as *mut T
}

/// Gives the JDK the facts about the machine that `Unsafe` reports.
pub fn set_constants(thread: &Thread) -> JResult<()> {
    let class = thread.boot_class("jdk/internal/misc/UnsafeConstants")?;
    class.initialize(thread)?;
    class.mirror().set(field_of!(class, "ADDRESS_SIZE0"), size_of::<usize>() as i32);
    class.mirror().set(field_of!(class, "PAGE_SIZE"), vm_core::memory::page_size() as i32);
    class.mirror().set(field_of!(class, "BIG_ENDIAN"), cfg!(target_endian = "big"));
    class.mirror().set(field_of!(class, "UNALIGNED_ACCESS"), true);
    Ok(())
}
