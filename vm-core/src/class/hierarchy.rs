//! Facts about the class hierarchy that hold until another class is defined, and on which compiled code may rely.

use super::{Class, ClassRef, Method, MethodRef};
use crate::{Thread, vm};
use std::sync::atomic::Ordering::SeqCst;

/// Something that compiled code takes for granted. Whoever makes it false calls
/// [`crate::engines::Compiler::invalidate`] before anything can observe the change.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Assumption {
    NotOverridden(MethodRef),
    /// The type has only one subtype that can have instances.
    OneConcreteSubtype(ClassRef),
    /// No `CallSite` with this identity hash gets another target.
    CallSiteTarget(u32),
    /// No shared memory session closes between two calls. See [`crate::engines::Compiler::recheck_sessions`].
    SessionsStayOpen,
}

const NONE: u32 = 0;
const SEVERAL: u32 = 1;

impl Method {
    /// Whether a subclass overrides this method of a class.
    pub fn is_overridden(&self) -> bool {
        self.overridden.load(SeqCst)
    }
}

impl Class {
    /// The only class whose instances are instances of this class or interface, if there is exactly one.
    pub fn only_concrete_subtype(&self) -> Option<ClassRef> {
        let address = self.concrete_subtype.load(SeqCst);
        // SAFETY: the word is reset before the class in it is unloaded.
        (address > SEVERAL).then(|| unsafe { Class::from_address(address as usize) })
    }

    /// Adds a new class to the hierarchy, before it can have instances.
    pub(super) fn join_hierarchy(&'static self, thread: &Thread, overridden: impl Iterator<Item = MethodRef>) {
        // What is false already is reported again, since the thread that made it so may not be done yet.
        let mut broken: Vec<_> =
            overridden.inspect(|method| method.overridden.store(true, SeqCst)).map(Assumption::NotOverridden).collect();
        if !self.flags.is_abstract() && !self.is_interface() {
            for supertype in self.ancestry().chain(self.all_interfaces.iter().copied()) {
                let is_first = supertype.concrete_subtype.compare_exchange(NONE, self.address() as u32, SeqCst, SeqCst);
                if is_first.is_err() {
                    supertype.concrete_subtype.store(SEVERAL, SeqCst);
                    broken.push(Assumption::OneConcreteSubtype(supertype));
                }
            }
        }
        if !broken.is_empty() {
            vm().compiler.invalidate(thread, &broken);
        }
    }

    pub(super) fn forget_unloading_subtype(&self) {
        if self.only_concrete_subtype().is_some_and(Class::is_unloading) {
            self.concrete_subtype.store(NONE, SeqCst);
        }
    }
}
