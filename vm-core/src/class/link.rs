//! Linking (JVMS 5.4): verification, and the loader constraints that overriding imposes.

use super::create::store;
use super::{Class, ClassRef, ClassState, MethodRef};
use crate::ExceptionKind::LinkageError;
use crate::{JResult, JavaError, Thread, vm};
use std::sync::atomic::Ordering::{Relaxed, Release};
use vm_classfile::Code;

/// Class files of this version and later have no `jsr` or `ret`.
const FIRST_VERSION_WITHOUT_SUBROUTINES: u16 = 51;
/// Close to the most slots that the interpreter's operands can name.
const HUGE_FRAME: usize = 65_000;

/// Where HotSpot would have met a clash, which its message tells.
#[derive(Clone, Copy)]
enum Table {
    Virtual,
    Interface,
}

impl Class {
    /// Links the class and its supertypes. Threads that race all do the work, and reach the same verdict.
    pub fn link(&'static self, thread: &Thread) -> JResult<()> {
        if self.state() >= ClassState::Linked {
            return Ok(());
        }
        thread.check_native_stack()?;
        self.superclass.iter().chain(&self.interfaces).try_for_each(|supertype| supertype.link(thread))?;
        self.verify(thread)?;
        thread.check(self.simplify_code())?;
        thread.check(self.constrain_overriding_methods())?;
        let _ = self.state.compare_exchange(ClassState::Loaded as u8, ClassState::Linked as u8, Release, Relaxed);
        Ok(())
    }

    /// Spares the engines subroutines and huge frames. Classes that lie in the JDK's image have neither.
    fn simplify_code(&'static self) -> Result<(), JavaError> {
        let Some(file) = self.file().filter(|_| !self.storage.is_empty()) else { return Ok(()) };
        let keep = |bytes| store(&mut self.resolved.storage.lock(), bytes);
        for method in self.methods {
            let Some(original) = method.member.code(&file.pool) else { continue };
            let mut code = original;
            if file.major < FIRST_VERSION_WITHOUT_SUBROUTINES
                && let Some(inlined) = vm_classfile::inline_subroutines(&code, &file.pool)?
            {
                code = Code::parse(keep(inlined)).expect("the inliner writes a valid attribute");
            }
            if usize::from(code.max_locals) + usize::from(code.max_stack) > HUGE_FRAME {
                code = vm_classfile::shrink_frame(&code, &file.pool, keep);
            }
            if !std::ptr::eq(code.bytes, original.bytes) {
                method.replace_code(code);
            }
        }
        Ok(())
    }

    fn constrain_overriding_methods(&'static self) -> Result<(), JavaError> {
        if self.is_interface() || self.loader.is_boot() {
            return Ok(());
        }
        let is_virtual =
            |method: &MethodRef| !method.is_static() && !method.flags().is_private() && !method.is_constructor();
        let find = |class: ClassRef, like: MethodRef| {
            class.declared_method(like.name(), like.member.descriptor).filter(is_virtual)
        };
        for method in self.methods.iter().filter(is_virtual) {
            let overridden = self.ancestry().skip(1).find_map(|superclass| find(superclass, method));
            let is_visible = |found: &MethodRef| found.flags().is_public() || found.flags().is_protected();
            let inherited_default = || self.superclass?.only_default(method);
            if let Some(overridden) = overridden.filter(is_visible).or_else(inherited_default) {
                self.constrain(method, overridden, Table::Virtual)?;
            }
        }
        let foreign = |interface: &&ClassRef| {
            let mut supertypes = self.ancestry().chain(self.all_interfaces.iter().copied());
            supertypes.any(|class| class.loader != interface.loader && !class.loader.is_boot())
        };
        for declared in
            self.all_interfaces.iter().filter(foreign).flat_map(|interface| interface.methods).filter(is_virtual)
        {
            let selected =
                self.ancestry().find_map(|class| find(class, declared)).or_else(|| self.only_default(declared));
            selected.map_or(Ok(()), |selected| self.constrain(selected, declared, Table::Interface))?;
        }
        Ok(())
    }

    fn only_default(&'static self, like: MethodRef) -> Option<MethodRef> {
        <[_; 1]>::try_from(self.default_methods(like)).ok().map(|[only]| only)
    }

    fn constrain(&'static self, selected: MethodRef, overridden: MethodRef, table: Table) -> Result<(), JavaError> {
        let (first, second) = (selected.class(), overridden.class());
        vm().classes.constraints.require(selected.member.descriptor, first.loader, second.loader).map_err(|name| {
            let (name, first_loader, second_loader) = (name.dotted(), first.loader, second.loader);
            let (first_origin, second_origin) = (first.origin_with_parent(), second.origin_with_parent());
            let clash = format!("have different Class objects for the type {name} used in the signature");
            LinkageError.with(match table {
                Table::Interface => format!(
                    "loader constraint violation in interface itable initialization for class {self}: when selecting \
                     method '{}' the class loader {second_loader} for super interface {second}, and the class loader \
                     {first_loader} of the selected method's {}, {first} {clash} ({second_origin}; {first_origin})",
                    overridden.signature_text(),
                    first.kind_text()
                ),
                Table::Virtual => format!(
                    "loader constraint violation for class {self}: when selecting overriding method '{}' the class \
                     loader {first_loader} of the selected method's type {first}, and the class loader {second_loader} \
                     for its super type {second} {clash} ({first_origin}; {second_origin})",
                    selected.signature_text()
                ),
            })
        })
    }
}
