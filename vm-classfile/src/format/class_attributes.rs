//! Checks of the attributes that belong to a class as a whole (JVMS 4.7).

use super::attributes::Owner;
use super::{Checked, Checker, first_repeat};
use crate::reader::Reader;
use crate::{Attributes, tag};

impl<'a> Checker<'_, 'a> {
    pub(super) fn class_attributes(&self) -> Checked {
        let (mut bootstrap_count, mut nest_attribute) = (None, None);
        let mut join_nest = |name| -> Checked {
            let first = *nest_attribute.get_or_insert(name);
            require!(self, first == name, "Conflicting {first} and {name} attributes");
            Ok(())
        };
        self.attributes(Owner::Class, self.class.attributes, |name, body| match name {
            b"SourceFile" => self.single_index(
                "SourceFile",
                body,
                tag::UTF8,
                "Invalid SourceFile attribute at constant pool index #",
            ),
            b"InnerClasses" => self.inner_classes(body),
            b"EnclosingMethod" => {
                let [class, method] = self.fixed("EnclosingMethod", body)?;
                self.index(class, tag::CLASS, "Invalid or out-of-bounds class index in EnclosingMethod attribute")?;
                let problem = "Invalid or out-of-bounds method index in EnclosingMethod attribute";
                self.index_or_zero(method, tag::NAME_AND_TYPE, problem)
            }
            b"BootstrapMethods" => self.bootstrap_methods(body).map(|count| bootstrap_count = Some(count)),
            b"NestHost" => {
                join_nest("NestHost")?;
                self.single_index("NestHost", body, tag::CLASS, "Nest-host class_info_index # has bad constant type")
            }
            b"NestMembers" => {
                join_nest("NestMembers")?;
                self.class_list("NestMembers", body, "Nest member class_info_index # has bad constant type")
            }
            b"PermittedSubclasses" => {
                require!(self, !self.class.flags.is_final(), "PermittedSubclasses attribute in final class");
                self.class_list(
                    "PermittedSubclasses",
                    body,
                    "Permitted subclass class_info_index # has bad constant type",
                )
            }
            b"Record" => self.record(body),
            _ => Ok(()),
        })?;
        for index in self.pool.indices() {
            if matches!(self.pool.tag(index), tag::DYNAMIC | tag::INVOKE_DYNAMIC) {
                require!(self, bootstrap_count.is_some(), "Missing BootstrapMethods attribute");
                require!(self, Some(self.pool.links(index).0) < bootstrap_count, "Short length on BootstrapMethods");
            }
        }
        Ok(())
    }

    fn inner_classes(&self, body: &'a [u8]) -> Checked {
        let table = if self.major >= 49 { self.table("InnerClasses", body)? } else { Reader::new(body).table()? };
        for ([inner, outer, name, _], entry) in table.iter().zip(self.class.inner_classes()) {
            self.index(inner, tag::CLASS, "inner_class_info_index # has bad constant type")?;
            self.index_or_zero(outer, tag::CLASS, "outer_class_info_index # has bad constant type")?;
            let in_array = self.pool.class_name(outer).starts_with(b"[");
            require!(self, !in_array, "Outer class is an array class in InnerClasses attribute");
            self.index_or_zero(name, tag::UTF8, "inner_name_index # has bad constant type")?;
            require!(self, inner != outer, "Class is both outer and inner class");
            self.inner_class_modifiers(entry.flags)?;
        }
        let has_repeat = self.major >= 49 && first_repeat(table.iter(), |row| row).is_some();
        require!(self, !has_repeat, "Duplicate entry in InnerClasses attribute");
        Ok(())
    }

    /// Gives the number of entries.
    fn bootstrap_methods(&self, body: &'a [u8]) -> Checked<u16> {
        let mut reader = Reader::new(body);
        let count = reader.u16()?;
        for _ in 0..count {
            self.index(reader.u16()?, tag::METHOD_HANDLE, "bootstrap_method_index # has bad constant type")?;
            for argument in reader.table()?.values() {
                let found = self.pool.tag(argument);
                let is_loadable = matches!(found, tag::INTEGER..=tag::STRING | tag::METHOD_HANDLE..=tag::DYNAMIC);
                require!(self, is_loadable, "argument_index {argument} has bad constant type");
            }
        }
        require!(self, reader.rest.is_empty(), "Bad length on BootstrapMethods");
        Ok(count)
    }

    fn record(&self, body: &'a [u8]) -> Checked {
        let mut reader = Reader::new(body);
        for _ in 0..reader.u16()? {
            let (name, descriptor) = (reader.u16()?, reader.u16()?);
            self.index(name, tag::UTF8, "Invalid constant pool index # for name in Record attribute")?;
            self.index(descriptor, tag::UTF8, "Invalid constant pool index # for descriptor in Record attribute")?;
            self.field(self.pool.utf8(name), self.pool.utf8(descriptor))?;
            self.attributes(Owner::RecordComponent, Attributes::parse(&mut reader)?, |_, _| Ok(()))?;
        }
        require!(self, reader.rest.is_empty(), "Record attribute has wrong length");
        Ok(())
    }
}
