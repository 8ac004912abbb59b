//! The rules that all attribute lists share (JVMS 4.7): which attributes count where, and which may not repeat.

use smallvec::SmallVec;

use super::{Checked, Checker};
use crate::attributes::introduced_in;
use crate::reader::{Reader, Table};
use crate::{Attributes, tag};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Class,
    Field,
    Method,
    Code,
    RecordComponent,
}

impl Owner {
    /// Whether an attribute may repeat here; none if it means nothing here.
    fn allows_repeats(self, name: &[u8]) -> Option<bool> {
        use Owner::*;
        let (owners, repeats): (&[Self], bool) = match name {
            b"Code" | b"MethodParameters" | b"AnnotationDefault" => (&[Method], false),
            b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations" => (&[Method], false),
            b"Exceptions" => (&[Method], true),
            b"LineNumberTable" | b"LocalVariableTable" | b"LocalVariableTypeTable" => (&[Code], true),
            b"StackMapTable" => (&[Code], false),
            b"ConstantValue" => (&[Field], true),
            b"Synthetic" | b"Deprecated" => (&[Class, Field, Method], true),
            b"Signature"
            | b"RuntimeVisibleAnnotations"
            | b"RuntimeInvisibleAnnotations"
            | b"RuntimeVisibleTypeAnnotations"
            | b"RuntimeInvisibleTypeAnnotations" => (&[Class, Field, Method, RecordComponent], false),
            b"SourceFile"
            | b"SourceDebugExtension"
            | b"InnerClasses"
            | b"EnclosingMethod"
            | b"BootstrapMethods"
            | b"NestHost"
            | b"NestMembers"
            | b"Record"
            | b"PermittedSubclasses" => (&[Class], false),
            _ => return None,
        };
        owners.contains(&self).then_some(repeats)
    }

    /// How the message about a repeated attribute says whose it is.
    fn mention(self, name: &[u8]) -> &'static str {
        match self {
            _ if matches!(name, b"Code" | b"MethodParameters") => "",
            Self::Class | Self::Code => "",
            Self::Field => " for field",
            Self::Method => " for method",
            Self::RecordComponent => " for Record component",
        }
    }
}

impl<'a> Checker<'_, 'a> {
    /// Applies the shared rules, and passes the name and body of each other attribute that counts to `check`.
    pub(super) fn attributes(
        &self,
        owner: Owner,
        attributes: Attributes<'a>,
        mut check: impl FnMut(&'a [u8], &'a [u8]) -> Checked,
    ) -> Checked {
        let mut seen = SmallVec::<[_; 8]>::new();
        for (index, body) in attributes.iter() {
            require!(self, self.pool.tag(index) == tag::UTF8, "Invalid attribute name at {index}");
            let name = self.pool.utf8(index);
            let Some(repeats) = owner.allows_repeats(&name).filter(|_| self.major >= introduced_in(&name)) else {
                continue;
            };
            if !repeats {
                let quote = if name == "Code" { "'" } else { "" };
                require!(
                    self,
                    !seen.contains(&name),
                    "Multiple {quote}{name}{quote} attributes{}",
                    owner.mention(&name)
                );
                seen.push(name);
            }
            match name.0 {
                b"Synthetic" | b"Deprecated" => {
                    require!(self, body.is_empty(), "Invalid {name} attribute length {}", body.len());
                }
                b"Signature" => self.single_index(
                    "Signature",
                    body,
                    tag::UTF8,
                    "Invalid constant pool index # in Signature attribute",
                )?,
                other => check(other, body)?,
            }
        }
        Ok(())
    }

    /// An attribute that is exactly `N` 16-bit values.
    pub(super) fn fixed<const N: usize>(&self, name: &str, body: &[u8]) -> Checked<[u16; N]> {
        require!(self, body.len() == 2 * N, "Wrong {name} attribute length {}", body.len());
        Ok(std::array::from_fn(|column| u16::from_be_bytes([body[2 * column], body[2 * column + 1]])))
    }

    /// An attribute that is exactly a counted table.
    pub(super) fn table<const N: usize>(&self, name: &str, body: &'a [u8]) -> Checked<Table<'a, N>> {
        let mut reader = Reader::new(body);
        let table = reader.table();
        let fits = table.is_ok() && reader.rest.is_empty();
        match name {
            "InnerClasses" | "NestMembers" | "PermittedSubclasses" => {
                require!(self, fits, "Wrong {name} attribute length")
            }
            _ => require!(self, fits, "{name} attribute has wrong length"),
        }
        Ok(table?)
    }

    /// In `problem`, `#` stands for the index.
    pub(super) fn index(&self, index: u16, wanted: u8, problem: &str) -> Checked {
        require!(self, self.pool.tag(index) == wanted, "{}", problem.replace('#', &index.to_string()));
        Ok(())
    }

    pub(super) fn index_or_zero(&self, index: u16, wanted: u8, problem: &str) -> Checked {
        if index == 0 { Ok(()) } else { self.index(index, wanted, problem) }
    }

    pub(super) fn single_index(&self, name: &str, body: &[u8], wanted: u8, problem: &str) -> Checked {
        let [index] = self.fixed(name, body)?;
        self.index(index, wanted, problem)
    }

    pub(super) fn class_list(&self, name: &str, body: &'a [u8], problem: &str) -> Checked {
        self.table(name, body)?.values().try_for_each(|index| self.index(index, tag::CLASS, problem))
    }
}
