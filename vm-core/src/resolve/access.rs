//! Access control (JVMS 5.4.4), and nests.

use super::peek_class;
use super::pool::Key;
use crate::ExceptionKind::{IllegalAccessError, VirtualMachineError};
use crate::{Class, ClassRef, JResult, JavaError, Thread, vm};
use std::fmt::Display;
use vm_classfile::{AccessFlags, ClassFile};

/// Whether code in `from` may name `to`.
pub fn check_class_access(from: ClassRef, to: ClassRef) -> Result<(), JavaError> {
    let to = to.innermost_element();
    if to.is_primitive() || from.in_same_package(to) {
        return Ok(());
    }
    let verdict = match to.flags.is_public() {
        true => vm().host.check_module_access(from, to),
        false => Err(format!(
            "failed to access class {to} from class {from} ({})",
            vm().host.describe_origins(to, Some(from))
        )),
    };
    verdict.or_else(|text| if from.is_magic_accessor() { Ok(()) } else { Err(IllegalAccessError.with(text)) })
}

/// Whether code in `from` may use a member that `holder` declares with `flags`, named through the class `named`.
/// For a private member, the nest hosts of `from` and `holder` must be known; see [`Thread::prepare_access_check`].
pub fn check_member_access(from: ClassRef, named: ClassRef, holder: ClassRef, flags: AccessFlags) -> bool {
    let is_related = || flags.is_static() || named.is_subtype_of(from) || from.is_subtype_of(named);
    flags.is_public()
        || from == holder
        || (flags.is_private() && from.peek_nest_host().is_some_and(|host| Some(host) == holder.peek_nest_host()))
        || (!flags.is_private() && from.in_same_package(holder))
        || (flags.is_protected() && from.is_subtype_of(holder) && is_related())
        || from.is_magic_accessor()
}

impl Class {
    /// The host of the class's nest, which is the class itself unless it names a host that lists it.
    pub fn nest_host(&'static self, thread: &Thread) -> JResult<ClassRef> {
        if let Some(host) = self.peek_nest_host() {
            return Ok(host);
        }
        let index =
            self.file().and_then(|file| file.nest_host()).expect("only a class that names a host needs loading");
        let claimed = match thread.resolve_class(self, index) {
            Ok(claimed) => claimed,
            Err(thrown) if thread.pending_exception_is(VirtualMachineError) => return Err(thrown),
            Err(_) => {
                thread.take_exception();
                self
            }
        };
        Ok(self.settle_nest_host(claimed))
    }

    fn peek_nest_host(&'static self) -> Option<ClassRef> {
        if let Some(&host) = self.nest_host.get() {
            return Some(host);
        }
        let claimed =
            self.file().and_then(|file| file.nest_host()).map_or(Some(self), |index| peek_class(self, index))?;
        Some(self.settle_nest_host(claimed))
    }

    fn settle_nest_host(&'static self, claimed: ClassRef) -> ClassRef {
        self.nest_host.get_or_init(|| if self.objection_to_host(claimed).is_none() { claimed } else { self })
    }

    fn objection_to_host(&'static self, claimed: ClassRef) -> Option<&'static str> {
        let lists_self =
            |file: &ClassFile| file.nest_members().iter().any(|&index| file.pool.class_name(index) == self.name);
        match claimed.file() {
            _ if !claimed.in_same_package(self) => Some("types are in different packages"),
            None => Some("host is not an instance class"),
            Some(file) if claimed == self || !lists_self(file) => Some("current type is not listed as a nest member"),
            Some(_) => None,
        }
    }

    /// Why the class is not in the nest that it names.
    fn nest_problem(&'static self) -> Option<String> {
        let index = self.file().filter(|_| !self.is_hidden)?.nest_host()?;
        if let Some(error) = self.earlier_error(Key::Class(index)) {
            let message = error.get_reference(vm().known().throwable_message).non_null();
            let message = message.map_or_else(String::new, |text| format!(": {}", text.string_text()));
            let host = self.pool().class_name(index).dotted();
            return Some(format!("Nest host resolution of {self} with host {host} failed: {}{message}", error.class()));
        }
        let host = peek_class(self, index)?;
        Some(format!(
            "Type {self} (loader: {}) is not a nest member of type {host} (loader: {}): {}",
            self.loader,
            host.loader,
            self.objection_to_host(host)?
        ))
    }
}

impl Thread {
    /// Loads what [`check_member_access`] needs to know.
    pub fn prepare_access_check(&self, from: ClassRef, holder: ClassRef, flags: AccessFlags) -> JResult<()> {
        if flags.is_private() && from != holder {
            from.nest_host(self)?;
            holder.nest_host(self)?;
        }
        Ok(())
    }
}

/// The error for code in `from` that may not use `member`, which `holder` declares with `flags`.
pub(super) fn access_denied(from: ClassRef, holder: ClassRef, flags: AccessFlags, member: impl Display) -> JavaError {
    let words = [
        (AccessFlags::ABSTRACT, "abstract "),
        (AccessFlags::PROTECTED, "protected "),
        (AccessFlags::PRIVATE, "private "),
    ];
    let access: String = words.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, word)| *word).collect();
    let origins = vm().host.describe_origins(from, Some(holder));
    let nests: Vec<_> =
        [from, holder].into_iter().filter(|_| flags.is_private()).filter_map(Class::nest_problem).collect();
    let nests = if nests.is_empty() { String::new() } else { format!(", ({})", nests.join(", ")) };
    IllegalAccessError.with(format!("class {from} tried to access {access}{member} ({origins}){nests}"))
}
