//! Which access flags go together (JVMS 4.1, 4.5, 4.6). Old versions are held to fewer rules.

use super::{Checked, Checker};
use crate::{AccessFlags as Flags, FormatError, FormatErrorKind, Member};

// The bits that have a meaning, which are all that messages show.
const CLASS_BITS: u16 = 0x7631;
const INNER_CLASS_BITS: u16 = 0x763f;
const FIELD_BITS: u16 = 0x50df;
const METHOD_BITS: u16 = 0x1dff;

fn has_one_visibility(flags: Flags) -> bool {
    (flags & (Flags::PUBLIC | Flags::PROTECTED | Flags::PRIVATE)).bits().count_ones() <= 1
}

fn when(condition: bool, flags: Flags) -> Flags {
    if condition { flags } else { Flags::empty() }
}

impl Checker<'_, '_> {
    pub(super) fn class_modifiers(&self, flags: Flags) -> Checked {
        self.type_modifiers(flags & Flags::from_bits_retain(CLASS_BITS | Flags::MODULE.bits()))
    }

    pub(super) fn inner_class_modifiers(&self, flags: Flags) -> Checked {
        self.type_modifiers(flags & Flags::from_bits_retain(INNER_CLASS_BITS | Flags::MODULE.bits()))
    }

    fn type_modifiers(&self, flags: Flags) -> Checked {
        let class = self.class.name;
        if flags.contains(Flags::MODULE) && self.major >= 53 {
            let message = format!("{class} is not a class because access_flag ACC_MODULE is set");
            return Err(FormatError { kind: FormatErrorKind::NoClassDefFound, message });
        }
        let forbidden = if flags.is_interface() { Flags::SUPER | Flags::ENUM } else { Flags::ANNOTATION };
        let is_legal = !flags.contains(Flags::ABSTRACT | Flags::FINAL)
            && (flags.is_abstract() || !flags.is_interface())
            && !flags.intersects(when(self.major >= 49, forbidden));
        if is_legal {
            return Ok(());
        }
        let bits = (flags - Flags::MODULE).bits();
        Err(FormatError::new(format!("Illegal class modifiers in class {class}: 0x{bits:X}")))
    }

    pub(super) fn field_modifiers(&self, flags: Flags) -> Checked {
        let is_legal = if self.class.flags.is_interface() {
            flags.contains(Flags::PUBLIC | Flags::STATIC | Flags::FINAL)
                && !flags.intersects(Flags::VOLATILE | Flags::TRANSIENT | when(self.major >= 49, Flags::ENUM))
        } else {
            !flags.contains(Flags::FINAL | Flags::VOLATILE)
        };
        if is_legal && has_one_visibility(flags) {
            return Ok(());
        }
        let (class, bits) = (self.class.name, flags.bits() & FIELD_BITS);
        Err(FormatError::new(format!("Illegal field modifiers in class {class}: 0x{bits:X}")))
    }

    pub(super) fn method_modifiers(&self, method: &Member<'_>) -> Checked {
        let Member { flags, name, .. } = *method;
        if name == "<clinit>" {
            require!(self, flags.is_static(), "Method <clinit> is not static");
            return Ok(());
        }
        if self.is_legal_for_method(flags, name == "<init>") {
            return Ok(());
        }
        let (class, bits) = (self.class.name, flags.bits() & METHOD_BITS);
        Err(FormatError::new(format!("Method {name} in class {class} has illegal modifiers: 0x{bits:X}")))
    }

    fn is_legal_for_method(&self, flags: Flags, is_constructor: bool) -> bool {
        let since_49 = |flags| when(self.major >= 49, flags);
        let implemented = Flags::FINAL | Flags::NATIVE | since_49(Flags::SYNCHRONIZED);
        let not_abstract = implemented | Flags::STATIC | since_49(when(self.major < 61, Flags::STRICT));
        let (is_legal, forbidden) = if !self.class.flags.is_interface() {
            let forbidden = if is_constructor {
                implemented | Flags::STATIC | Flags::SYNCHRONIZED | Flags::ABSTRACT | since_49(Flags::BRIDGE)
            } else {
                when(flags.is_abstract(), not_abstract | Flags::PRIVATE)
            };
            (has_one_visibility(flags), forbidden)
        } else if self.major >= 52 {
            let forbidden = implemented | Flags::PROTECTED | when(flags.is_abstract(), not_abstract | Flags::PRIVATE);
            (flags.is_public() != flags.is_private(), forbidden)
        } else {
            let forbidden = not_abstract | since_49(Flags::PRIVATE | Flags::PROTECTED);
            (flags.contains(Flags::PUBLIC | Flags::ABSTRACT), forbidden)
        };
        is_legal && !flags.intersects(forbidden)
    }
}
