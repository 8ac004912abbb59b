//! `java.lang.ref`.

use vm_core::{Handle, RawRef, Thread, vm};

exports! {
    JVM_GetAndClearReferencePendingList(env) => Thread::take_pending_references,
    JVM_HasReferencePendingList(env) => Thread::has_pending_references,
    JVM_WaitForReferencePendingList(env) => Thread::wait_for_pending_references,
    JVM_ReferenceRefersTo(env) => refers_to,
    JVM_PhantomReferenceRefersTo(env) => refers_to,
    JVM_ReferenceClear(env) => clear,
    JVM_IsFinalizationEnabled(env) => || vm().options.finalization,
    // A notice for JFR.
    JVM_ReportFinalizationComplete(env) => || (),
}

natives! {
    "java/lang/ref/Reference" {
        "refersTo0" => refers_to,
        "clear0" => clear,
    }
    "java/lang/ref/PhantomReference" {
        "refersTo0" => refers_to,
        "clear0" => clear,
    }
}

fn refers_to(reference: Handle, object: Option<Handle>) -> bool {
    reference.raw().get_reference(vm().known().reference_referent) == RawRef::from(object)
}

fn clear(reference: Handle) {
    reference.set_object(vm().known().reference_referent, None);
}
