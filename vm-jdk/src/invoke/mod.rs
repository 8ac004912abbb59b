//! Method handles. The JDK builds them out of Java code; the VM resolves their members and asks the JDK to link.

mod bootstraps;
mod linkage;
mod member_name;

pub use bootstraps::is_call_site_target;
pub use linkage::{link_call_site, link_polymorphic, resolve_constant};
pub use member_name::{describe_method, method_flags, target_of};

use vm_core::class::Assumption;
use vm_core::{Handle, JResult, Thread, vm};

natives! {
    "java/lang/invoke/MethodHandleNatives" {
        "registerNatives" => || (),
        // The VM has no constants for the JDK to compare with its own, and no context for a call site.
        "getNamedCon" => || 0,
        "clearCallSiteContext" => || (),
        "setCallSiteTargetNormal" => set_target,
        "setCallSiteTargetVolatile" => set_target,
    }
    "java/lang/invoke/MethodHandle" {
        "invoke" => |thread: &Thread| refuse_reflection(thread, "invoke"),
        "invokeExact" => |thread: &Thread| refuse_reflection(thread, "invokeExact"),
    }
}

fn set_target(thread: &Thread, site: Handle, target: Handle) -> JResult<()> {
    std::sync::atomic::fence(std::sync::atomic::Ordering::Release);
    site.set_object(field!(thread, "java/lang/invoke/CallSite", "target")?, target);
    std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
    vm().compiler.invalidate(thread, &[Assumption::CallSiteTarget(thread.identity_hash(site.raw()) as u32)]);
    Ok(())
}

/// Only reflection and JNI reach the declared form of a signature-polymorphic method.
fn refuse_reflection(thread: &Thread, name: &str) -> JResult<()> {
    let text = format!("MethodHandle.{name} cannot be invoked reflectively");
    Err(thread.throw(vm_core::ExceptionKind::UnsupportedOperationException, text))
}
