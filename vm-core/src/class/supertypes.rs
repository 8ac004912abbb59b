//! What a new class may extend, implement and override (JVMS 5.3.5).

use super::{Class, ClassRef, MethodRef};
use crate::ExceptionKind::{IllegalAccessError, IncompatibleClassChangeError};
use crate::resolve::check_class_access;
use crate::{JavaError, vm};

impl Class {
    pub(super) fn check_supertypes(&'static self, overrides: &[(MethodRef, usize)]) -> Result<(), JavaError> {
        let incompatible = |text: String| Err(IncompatibleClassChangeError.with(text));
        if let Some(superclass) = self.superclass {
            if superclass.is_interface() {
                return incompatible(format!("class {self} has interface {superclass} as super class"));
            }
            if superclass.flags.is_final() {
                return incompatible(format!("class {self} cannot inherit from final class {superclass}"));
            }
            self.check_may_extend(superclass)?;
        }
        for &interface in &self.interfaces {
            if !interface.is_interface() {
                let origin = vm().host.describe_origins(interface, None);
                return incompatible(format!(
                    "class {self} can not implement {interface}, because it is not an interface ({origin})"
                ));
            }
            self.check_may_extend(interface)?;
        }
        match overrides.iter().find(|(overridden, _)| overridden.flags().is_final()) {
            Some((method, _)) => incompatible(format!(
                "class {self} overrides final method {}.{}{}",
                method.class(),
                method.name(),
                method.member.descriptor
            )),
            None => Ok(()),
        }
    }

    fn check_may_extend(&'static self, supertype: ClassRef) -> Result<(), JavaError> {
        if let Some(objection) = self.objection_of_sealed(supertype) {
            let relation = match (supertype.is_interface(), self.is_interface()) {
                (true, true) => "extend sealed interface",
                (true, false) => "implement sealed interface",
                (false, _) => "inherit from sealed class",
            };
            return Err(IncompatibleClassChangeError.with(match vm().host.jdk_version() {
                ..25 => format!("class {self} cannot {relation} {supertype}"),
                _ => format!("Failed {objection}"),
            }));
        }
        // The JDK's generated reflection accessors extend a package-private class from a loader of their own.
        if supertype.is_magic_accessor() && self.loader.is_for_reflection() {
            return Ok(());
        }
        check_class_access(self, supertype).map_err(|error| match supertype.flags.is_public() {
            true => error,
            false => {
                let role = match supertype.kind_text() {
                    "interface" => "superinterface",
                    "class" => "superclass",
                    _ => "abstract superclass",
                };
                let origins = vm().host.describe_origins(self, Some(supertype));
                IllegalAccessError.with(format!("class {self} cannot access its {role} {supertype} ({origins})"))
            }
        })
    }

    /// The rule of sealing that keeps this class from being a subtype of `sealed`.
    fn objection_of_sealed(&'static self, sealed: ClassRef) -> Option<String> {
        let file = sealed.file()?;
        let permitted = file.permitted_subclasses()?;
        if !vm().host.same_module(self, sealed) {
            return Some(format!("same module check: {}", vm().host.describe_origins(self, Some(sealed))));
        }
        if !self.flags.is_public() && !self.in_same_package(sealed) {
            let [own, other] = [self, sealed]
                .map(|class| format!("{class} is in package '{}' with classloader {}", class.package(), class.loader));
            return Some(format!("same package check: non-public subclass {own}, and sealed class {other}"));
        }
        (!permitted.iter().any(|&index| file.pool.class_name(index) == self.name))
            .then(|| format!("listed permitted subclass check: class {self} is not a permitted subclass of {sealed}"))
    }

    /// Whether this is one of the accessors that reflection generates on JDK 17 and 21, which skip all checks.
    pub(crate) fn is_magic_accessor(&'static self) -> bool {
        let is_magic =
            |class: ClassRef| class.name == "jdk/internal/reflect/MagicAccessorImpl" && class.loader.is_boot();
        self.ancestry().any(is_magic) && (self.loader.is_boot() || self.loader.is_for_reflection())
    }
}
