//! Who is calling: for caller-sensitive methods, serialisation, and the security manager of JDK 17 and 21.

use crate::reflect::{class_array, protection_domain};
use std::ops::ControlFlow::{Break, Continue};
use vm_core::ExceptionKind::InternalError;
use vm_core::class::MethodHints;
use vm_core::{ClassRef, Handle, JResult, MethodRef, Thread};

natives! {
    "jdk/internal/reflect/Reflection" { "getCallerClass" => caller_class }
    "jdk/internal/misc/VM" { "latestUserDefinedLoader0" => latest_user_defined_loader }
    "java/lang/SecurityManager" { "getClassContext" => class_context }
    "java/security/AccessController" {
        "getStackAccessControlContext" => access_control_context,
        "getInheritedAccessControlContext" => inherited_context,
        "ensureMaterializedForStackWalk" => || (),
    }
}

bypassed_exports! {
    JVM_GetCallerClass JVM_LatestUserDefinedLoader JVM_GetClassContext JVM_GetStackAccessControlContext
    JVM_GetInheritedAccessControlContext
}

/// Whether `method` only passes on a reflective call, or one through a method handle.
fn is_call_machinery(method: MethodRef) -> bool {
    let class = method.class();
    let is_accessor = |class: ClassRef| class.name == "jdk/internal/reflect/MethodAccessorImpl";
    if !class.loader.is_boot() {
        return class.loader.is_for_reflection() && class.ancestry().any(is_accessor);
    }
    method.hints().contains(MethodHints::COMPILED_LAMBDA_FORM)
        || (method.name() == "invoke" && class.name == "java/lang/reflect/Method")
        || class.ancestry().any(is_accessor)
}

/// The first answer of `answer`, which sees the methods on the stack from the innermost on.
fn find_on_stack<T>(thread: &Thread, mut answer: impl FnMut(MethodRef) -> Option<T>) -> Option<T> {
    let mut found = None;
    thread.walk_frames(|frame| {
        found = answer(frame.method);
        if found.is_some() { Break(()) } else { Continue(()) }
    });
    found
}

fn caller_class(thread: &Thread) -> JResult<Option<ClassRef>> {
    let mut depths = 0..;
    let caller = find_on_stack(thread, |method| match depths.next()? {
        0 => None,
        1 => (!method.hints().contains(MethodHints::CALLER_SENSITIVE)).then_some(Err(())),
        _ => (!is_call_machinery(method)).then_some(Ok(method.class())),
    });
    caller.transpose().map_err(|()| thread.throw(InternalError, "CallerSensitive annotation expected at frame 1"))
}

fn latest_user_defined_loader(thread: &Thread) -> Option<Handle> {
    find_on_stack(thread, |method| {
        let loader = method.class().loader;
        loader.object().filter(|_| !loader.is_platform() && !loader.is_for_reflection())
    })
}

fn class_context(thread: &Thread) -> JResult<Handle> {
    let methods = thread.frames(usize::MAX).into_iter().map(|frame| frame.method);
    let callers = methods.filter(|&method| !is_call_machinery(method) && !method.flags().is_native());
    class_array(thread, &callers.map(|method| method.class()).collect::<Vec<_>>())
}

fn inherited_context(thread: &Thread) -> JResult<Option<Handle>> {
    let offset = field!(thread, "java/lang/Thread", "inheritedAccessControlContext")?;
    Ok(thread.handle(thread.current_thread().get_reference(offset)))
}

/// The protection domains on the stack, up to the caller of the innermost `doPrivileged`.
fn access_control_context(thread: &Thread) -> JResult<Option<Handle>> {
    let mut domains = Vec::new();
    let mut note = |class| domains.extend(protection_domain(class).filter(|domain| !domains.contains(domain)));
    let mut privileged = None;
    thread.walk_frames(|frame| {
        let class = frame.method.class();
        if class.name == "java/security/AccessController" && frame.method.name() == "executePrivileged" {
            privileged = Some(frame.method);
            return Break(());
        }
        note(class);
        Continue(())
    });
    // That method keeps its context and its caller alive for this.
    let slots = privileged.and_then(|method| thread.interpreted_slots(method));
    let [context, caller] = [1, 2].map(|index| thread.handle(slots?.reference(index)));
    caller.into_iter().for_each(|caller| note(caller.mirrored_class()));
    if domains.is_empty() && privileged.is_some() && context.is_none() {
        return Ok(None);
    }
    let element = class!(thread, "java/security/ProtectionDomain")?;
    let array = (!domains.is_empty()).then(|| thread.new_array_from(element, domains, |domain| Ok(Some(domain))));
    Ok(Some(instance!(thread, "java/security/AccessControlContext", {
        "context" => array.transpose(),
        "privilegedContext" => context,
        "isPrivileged" => privileged.is_some(),
        "isAuthorized" => true,
    })))
}
