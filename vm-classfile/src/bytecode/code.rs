//! The `Code` attribute (JVMS 4.7.3) with its exception, line and local variable tables.

use std::fmt;

use crate::reader::{Reader, Table, Truncated};
use crate::{Attributes, ConstantPool, Utf8};

/// A bytecode index: an offset into a method's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bci(pub u32);

impl Bci {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Bci {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: &'a [u8],
    pub attributes: Attributes<'a>,
    handlers: Table<'a, 4>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: Bci,
    /// Exclusive.
    pub end: Bci,
    pub target: Bci,
    /// The pool index of the class caught, or 0 for any.
    pub catch_type: u16,
}

impl Handler {
    #[inline]
    pub fn covers(&self, bci: Bci) -> bool {
        (self.start..self.end).contains(&bci)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineNumber {
    pub start: Bci,
    pub line: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalVariable<'a> {
    pub start: Bci,
    /// Exclusive.
    pub end: Bci,
    pub name: Utf8<'a>,
    pub descriptor: Utf8<'a>,
    pub slot: u16,
}

impl<'a> Code<'a> {
    /// Reads the body of a `Code` attribute; none if that is cut short.
    pub fn parse(attribute_body: &'a [u8]) -> Option<Self> {
        Self::read(&mut Reader::new(attribute_body)).ok()
    }

    pub(crate) fn read(reader: &mut Reader<'a>) -> Result<Self, Truncated> {
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        let (bytes, handlers) = (reader.take(length as usize)?, reader.table()?);
        Ok(Self { max_stack, max_locals, bytes, handlers, attributes: Attributes::parse(reader)? })
    }

    /// The index just after the last instruction.
    #[inline]
    pub fn end(&self) -> Bci {
        Bci(self.bytes.len() as u32)
    }

    /// The exception table, in the order in which it is searched.
    #[inline]
    pub fn handlers(&self) -> impl ExactSizeIterator<Item = Handler> + Clone + use<'a> {
        self.handlers.iter().map(|[start, end, target, catch_type]| Handler {
            start: Bci(start.into()),
            end: Bci(end.into()),
            target: Bci(target.into()),
            catch_type,
        })
    }

    pub fn line_numbers(&self, pool: &ConstantPool<'_>) -> impl Iterator<Item = LineNumber> {
        let rows = self.attributes.find_all(pool, "LineNumberTable").flat_map(|body| Table::of(body).iter());
        rows.map(|[start, line]| LineNumber { start: Bci(start.into()), line })
    }

    /// The line of the first entry that starts at `bci`, or else of the last of those that start nearest before it.
    pub fn line_at(&self, pool: &ConstantPool<'_>, bci: Bci) -> Option<u16> {
        let mut nearest: Option<LineNumber> = None;
        for entry in self.line_numbers(pool) {
            if entry.start == bci {
                return Some(entry.line);
            }
            if entry.start < bci && nearest.is_none_or(|nearest| entry.start >= nearest.start) {
                nearest = Some(entry);
            }
        }
        nearest.map(|entry| entry.line)
    }

    pub fn local_variables<'p>(&self, pool: &ConstantPool<'p>) -> impl Iterator<Item = LocalVariable<'p>> {
        let rows = self.attributes.find_all(pool, "LocalVariableTable").flat_map(|body| Table::of(body).iter());
        rows.map(|[start, length, name, descriptor, slot]| LocalVariable {
            start: Bci(start.into()),
            end: Bci(u32::from(start) + u32::from(length)),
            name: pool.utf8(name),
            descriptor: pool.utf8(descriptor),
            slot,
        })
    }

    pub fn local_variable_name<'p>(&self, pool: &ConstantPool<'p>, slot: u16, bci: Bci) -> Option<Utf8<'p>> {
        let mut variables = self.local_variables(pool);
        variables.find(|local| local.slot == slot && (local.start..local.end).contains(&bci)).map(|local| local.name)
    }
}
