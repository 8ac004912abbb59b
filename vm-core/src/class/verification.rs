//! Runs the verifier on a class, and answers its questions about other classes.

use super::{Class, ClassRef};
use crate::ExceptionKind::VerifyError;
use crate::options::Verification;
use crate::{JResult, Thread, Thrown, vm};
use vm_classfile::{AccessFlags, Hierarchy, Utf8, VerifyFailure};

struct LoadedClasses<'a> {
    thread: &'a Thread,
    current: ClassRef,
}

impl Hierarchy for LoadedClasses<'_> {
    type Class = ClassRef;
    type Error = Thrown;

    fn current(&self) -> ClassRef {
        self.current
    }

    fn current_is_hidden(&self) -> bool {
        self.current.is_hidden
    }

    fn load(&mut self, name: Utf8) -> JResult<ClassRef> {
        self.thread.load_class(self.current.loader, name)
    }

    fn name(&self, class: ClassRef) -> Utf8<'_> {
        class.file().map_or(class.name, |file| file.name)
    }

    fn superclass(&self, class: ClassRef) -> Option<ClassRef> {
        class.superclass
    }

    fn is_interface(&self, class: ClassRef) -> bool {
        class.is_interface()
    }

    fn declared_member(&self, class: ClassRef, name: Utf8, descriptor: Utf8) -> Option<AccessFlags> {
        match descriptor.starts_with(b"(") {
            true => class.declared_method(name, descriptor).map(|method| method.flags()),
            false => class.declared_field(name, descriptor).map(|field| field.flags),
        }
    }

    fn is_in_current_package(&self, class: ClassRef) -> bool {
        self.current.in_same_package(class)
    }
}

impl Class {
    pub(super) fn verify(&'static self, thread: &Thread) -> JResult<()> {
        let is_wanted = match vm().options.verification {
            Verification::None => false,
            Verification::Remote => !self.loader.is_boot(),
            Verification::All => true,
        };
        let Some(file) = self.file().filter(|_| is_wanted && !self.is_magic_accessor()) else { return Ok(()) };
        vm_classfile::verify(file, &mut LoadedClasses { thread, current: self }).map_err(|failure| match failure {
            VerifyFailure::Verify(message) => thread.throw(VerifyError, message),
            VerifyFailure::Format(error) => thread.raise(error.into()),
            VerifyFailure::Load(thrown) => thrown,
        })
    }
}
