//! Checks of the constant pool (JVMS 4.4).

use super::names::is_modified_utf8;
use super::{Checked, Checker};
use crate::reference_kind::*;
use crate::{Constant, FormatError, Utf8, tag};

impl Checker<'_, '_> {
    pub(super) fn constants(&self) -> Checked {
        self.pool.indices().try_for_each(|index| self.constant_links(index))?;
        self.pool.indices().try_for_each(|index| self.constant_text(index))
    }

    /// Left until the class's flags are known, because a module descriptor is refused for being one.
    pub(super) fn no_module_constants(&self) -> Checked {
        for found in self.pool.indices().map(|index| self.pool.tag(index)) {
            require!(self, !matches!(found, tag::MODULE | tag::PACKAGE), "Unknown constant tag {found}");
        }
        Ok(())
    }

    fn constant_links(&self, index: u16) -> Checked {
        let found = self.pool.tag(index);
        let since = match found {
            tag::METHOD_HANDLE | tag::METHOD_TYPE | tag::INVOKE_DYNAMIC => 51,
            tag::DYNAMIC => 55,
            _ => 0,
        };
        require!(self, self.major >= since, "Class file version does not support constant tag {found}");
        let expect = |link: u16, wanted: u8| {
            require!(self, self.pool.tag(link) == wanted, "Invalid constant pool index {link}");
            Ok(())
        };
        let (first, second) = self.pool.links(index);
        match found {
            tag::UTF8 => {
                let is_legal = is_modified_utf8(&self.pool.utf8(index), self.major);
                require!(self, is_legal, "Illegal UTF8 string in constant pool");
                Ok(())
            }
            tag::CLASS | tag::STRING | tag::METHOD_TYPE => expect(self.pool.link(index), tag::UTF8),
            tag::FIELD..=tag::INTERFACE_METHOD => expect(first, tag::CLASS).and(expect(second, tag::NAME_AND_TYPE)),
            tag::NAME_AND_TYPE => expect(first, tag::UTF8).and(expect(second, tag::UTF8)),
            tag::DYNAMIC | tag::INVOKE_DYNAMIC => expect(second, tag::NAME_AND_TYPE),
            _ => Ok(()),
        }
    }

    fn constant_text(&self, index: u16) -> Checked {
        // The name-and-type entry is checked by itself, so its users only check which sort it is.
        let sort = |name, descriptor: Utf8<'_>, is_method: bool| {
            if descriptor.starts_with(b"(") == is_method {
                return if is_method { self.descriptor_suits_name(name, descriptor) } else { Ok(()) };
            }
            Err(self.illegal_descriptor(if is_method { "Method" } else { "Field" }, name, descriptor))
        };
        match self.pool.get(index) {
            Constant::Class(name) => self.class_name(name),
            Constant::NameAndType { name, descriptor } if descriptor.starts_with(b"(") => {
                self.method(name, descriptor)?;
                if self.is_for_jdk_17 { self.descriptor_suits_name(name, descriptor) } else { Ok(()) }
            }
            Constant::NameAndType { name, descriptor } => self.field(name, descriptor),
            Constant::Field(field) => sort(field.name, field.descriptor, false),
            Constant::Method(method) => {
                require!(self, method.name != "<clinit>", "Bad method name at constant pool index {index}");
                sort(method.name, method.descriptor, true)
            }
            Constant::InterfaceMethod(method) => sort(method.name, method.descriptor, true),
            Constant::Dynamic(constant) => sort(constant.name, constant.descriptor, false),
            Constant::InvokeDynamic(site) => sort(site.name, site.descriptor, true),
            Constant::MethodType(descriptor) => self.method_descriptor(Utf8::default(), descriptor),
            Constant::MethodHandle { kind, member } => self.method_handle(index, kind, member),
            _ => Ok(()),
        }
    }

    fn method_handle(&self, index: u16, kind: u8, member: u16) -> Checked {
        let found = self.pool.tag(member);
        let (is_suitable, wanted) = match kind {
            GET_FIELD..=PUT_STATIC => (found == tag::FIELD, "a field"),
            INVOKE_STATIC | INVOKE_SPECIAL if self.major >= 52 => {
                (matches!(found, tag::METHOD | tag::INTERFACE_METHOD), "a method")
            }
            INVOKE_VIRTUAL..=NEW_INVOKE_SPECIAL => (found == tag::METHOD, "a method"),
            INVOKE_INTERFACE => (found == tag::INTERFACE_METHOD, "an interface method"),
            _ => {
                let problem = format!("Bad method handle kind at constant pool index {index}");
                return Err(FormatError::in_class(problem, self.class.name));
            }
        };
        if !is_suitable {
            let place = format!("{} (not {wanted})", self.class.name);
            return Err(FormatError::in_class(format!("Invalid constant pool index {member}"), place));
        }
        let is_constructor = self.pool.member(member).name == "<init>";
        match kind {
            NEW_INVOKE_SPECIAL => require!(self, is_constructor, "Bad constructor name at constant pool index {index}"),
            INVOKE_VIRTUAL..=INVOKE_SPECIAL => {
                require!(self, !is_constructor, "Bad method name at constant pool index {index}");
            }
            _ => {}
        }
        Ok(())
    }
}
