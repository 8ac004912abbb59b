//! Checks of the `Code` attribute and its tables (JVMS 4.7.3, 4.7.12 to 4.7.14).

use foldhash::HashMap;

use super::attributes::Owner;
use super::{Checked, Checker};
use crate::reader::Reader;
use crate::{BasicType, Code, FormatError, tag};

const VARIABLES: &str = "LocalVariableTable";
const VARIABLE_TYPES: &str = "LocalVariableTypeTable";

/// What tells local variables apart: start, length, name index and slot.
type VariableKey = [u16; 4];

impl<'a> Checker<'_, 'a> {
    pub(super) fn code(&self, body: &'a [u8], argument_slots: usize) -> Checked {
        let mut reader = Reader::new(body);
        let code = Code::read(&mut reader);
        require!(self, code.is_ok() && reader.rest.is_empty(), "Code segment has wrong length");
        let code = code?;
        require!(self, argument_slots <= code.max_locals.into(), "Arguments can't fit into locals");
        require!(self, (1..=0xffff).contains(&code.bytes.len()), "Invalid method Code length {}", code.bytes.len());
        for handler in code.handlers() {
            require!(self, handler.start < handler.end && handler.end <= code.end(), "Illegal exception table range");
            require!(self, handler.target < code.end(), "Illegal exception table handler");
            let names_class = handler.catch_type == 0 || self.pool.tag(handler.catch_type) == tag::CLASS;
            require!(self, names_class, "Catch type in exception table has bad constant type");
        }
        let (mut variables, mut generic) = (None, Vec::new());
        self.attributes(Owner::Code, code.attributes, |name, body| match name {
            b"LineNumberTable" => {
                let mut rows = self.table("LineNumberTable", body)?.iter();
                require!(self, rows.all(|[start, _]| code.end().0 > start.into()), "Invalid pc in LineNumberTable");
                Ok(())
            }
            b"LocalVariableTable" => self.variables(&code, VARIABLES, body, variables.get_or_insert_default()),
            b"LocalVariableTypeTable" => self.variables(&code, VARIABLE_TYPES, body, &mut generic),
            _ => Ok(()),
        })?;
        match variables {
            Some(variables) if self.major >= 49 => self.variables_agree(&variables, &generic),
            _ => Ok(()),
        }
    }

    fn variables(&self, code: &Code<'_>, table: &str, body: &'a [u8], keys: &mut Vec<VariableKey>) -> Checked {
        for [start, length, name, descriptor, slot] in self.table(table, body)?.iter() {
            require!(self, code.end().0 > start.into(), "Invalid start_pc {start} in {table}");
            require!(self, u32::from(start) + u32::from(length) <= code.end().0, "Invalid length {length} in {table}");
            for (part, index) in [("Name", name), ("Signature", descriptor)] {
                require!(
                    self,
                    self.pool.tag(index) == tag::UTF8,
                    "{part} index {index} in {table} has bad constant type"
                );
            }
            let mut slots = 1;
            if table == VARIABLES {
                self.field(self.pool.utf8(name), self.pool.utf8(descriptor))?;
                slots = BasicType::of_descriptor(self.pool.utf8(descriptor)).slots();
            } else {
                self.field_name(self.pool.utf8(name))?;
            }
            require!(self, usize::from(slot) + slots <= code.max_locals.into(), "Invalid index {slot} in {table}");
            keys.push([start, length, name, slot]);
        }
        Ok(())
    }

    fn variables_agree(&self, variables: &[VariableKey], generic: &[VariableKey]) -> Checked {
        let name = |key: &VariableKey| self.pool.utf8(key[2]);
        let mut has_type = HashMap::with_capacity_and_hasher(variables.len(), Default::default());
        for key in variables {
            let is_new = has_type.insert(key, false).is_none();
            require!(self, is_new, "Duplicated {VARIABLES} attribute entry for '{}'", name(key));
        }
        for key in generic {
            let before = has_type.insert(key, true);
            if before.is_none() {
                let place = format!("{} does not match any LVT entry", self.class.name);
                return Err(FormatError::in_class(format!("LVTT entry for '{}'", name(key)), place));
            }
            require!(self, before == Some(false), "Duplicated {VARIABLE_TYPES} attribute entry for '{}'", name(key));
        }
        Ok(())
    }
}
