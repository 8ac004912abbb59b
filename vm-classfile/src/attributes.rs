//! Attribute lists (JVMS 4.7), and typed readers for the attributes of classes and members.
//!
//! As in HotSpot, a class's attribute counts only from the class file version that introduced it.

use crate::reader::{Reader, Table, Truncated};
use crate::{AccessFlags, ClassFile, Code, ConstantPool, Member, Utf8};

/// A list of attributes, still in its bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes<'a>(pub(crate) &'a [u8]);

/// A row of `InnerClasses`. Classes are pool indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass<'a> {
    pub inner: u16,
    /// 0 unless the class is a member of another.
    pub outer: u16,
    /// The simple name; none for an anonymous class.
    pub name: Option<Utf8<'a>>,
    pub flags: AccessFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnclosingMethod<'a> {
    pub class: u16,
    /// Name and descriptor; none for a class declared in an initialiser.
    pub method: Option<(Utf8<'a>, Utf8<'a>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodParameter {
    /// A pool index, or 0. Reflection reports a bad one; class loading does not.
    pub name_index: u16,
    pub flags: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct RecordComponent<'a> {
    pub name: Utf8<'a>,
    pub descriptor: Utf8<'a>,
    pub attributes: Attributes<'a>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BootstrapMethod {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

#[inline]
fn read_attribute<'a>(reader: &mut Reader<'a>) -> Result<(u16, &'a [u8]), Truncated> {
    let (name, length) = (reader.u16()?, reader.u32()?);
    Ok((name, reader.take(length as usize)?))
}

impl<'a> Attributes<'a> {
    #[inline]
    pub(crate) fn parse(reader: &mut Reader<'a>) -> Result<Self, Truncated> {
        let count = reader.u16()?;
        let start = reader.rest;
        for _ in 0..count {
            read_attribute(reader)?;
        }
        Ok(Self(&start[..start.len() - reader.rest.len()]))
    }

    /// The pool index of each attribute's name, and its body.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (u16, &'a [u8])> + use<'a> {
        let mut reader = Reader::new(self.0);
        std::iter::from_fn(move || read_attribute(&mut reader).ok())
    }

    /// The body of each attribute called `name`.
    #[inline]
    pub fn find_all(self, pool: &ConstantPool<'_>, name: &str) -> impl Iterator<Item = &'a [u8]> {
        self.iter().filter(move |&(index, _)| pool.utf8(index) == name).map(|(_, body)| body)
    }

    /// The body of the first attribute called `name`.
    #[inline]
    pub fn find(self, pool: &ConstantPool<'_>, name: &str) -> Option<&'a [u8]> {
        self.find_all(pool, name).next()
    }

    /// The generic signature.
    pub fn signature(self, pool: &ConstantPool<'a>) -> Option<Utf8<'a>> {
        self.find(pool, "Signature").and_then(first_index).map(|index| pool.utf8(index))
    }
}

fn first_index(body: &[u8]) -> Option<u16> {
    Reader::new(body).u16().ok()
}

impl<'a> Member<'a> {
    pub fn code(&self, pool: &ConstantPool<'_>) -> Option<Code<'a>> {
        Code::parse(self.attributes.find(pool, "Code")?)
    }

    /// The pool index of a static field's initial value. The attribute means nothing on other fields.
    pub fn constant_value(&self, pool: &ConstantPool<'_>) -> Option<u16> {
        let index = self.attributes.find_all(pool, "ConstantValue").filter_map(first_index).find(|&index| index != 0);
        index.filter(|_| self.flags.is_static())
    }

    /// The pool indices of the classes in the `throws` clause.
    pub fn exceptions(&self, pool: &ConstantPool<'_>) -> Vec<u16> {
        self.attributes.find(pool, "Exceptions").map(indices).unwrap_or_default()
    }

    pub fn method_parameters(&self, pool: &ConstantPool<'_>) -> Option<Vec<MethodParameter>> {
        let mut reader = Reader::new(self.attributes.find(pool, "MethodParameters")?);
        let count = reader.u8().ok()?;
        let rows = reader.rows(count.into()).ok()?;
        Some(rows.iter().map(|[name_index, flags]| MethodParameter { name_index, flags }).collect())
    }

    pub fn signature(&self, pool: &ConstantPool<'a>) -> Option<Utf8<'a>> {
        self.attributes.signature(pool)
    }
}

fn indices(body: &[u8]) -> Vec<u16> {
    Table::of(body).values().collect()
}

/// The first class file version in which an attribute has a meaning.
pub(crate) fn introduced_in(name: &[u8]) -> u16 {
    match name {
        b"PermittedSubclasses" => 61,
        b"Record" => 60,
        b"NestHost" | b"NestMembers" => 55,
        b"BootstrapMethods" => 51,
        b"StackMapTable" => 50,
        b"Signature" | b"EnclosingMethod" | b"AnnotationDefault" | b"LocalVariableTypeTable" => 49,
        _ if name.starts_with(b"Runtime") => 49,
        _ => 45,
    }
}

impl<'a> ClassFile<'a> {
    pub(crate) fn attribute(&self, name: &str) -> Option<&'a [u8]> {
        self.attributes.find(&self.pool, name).filter(|_| self.major >= introduced_in(name.as_bytes()))
    }

    pub fn source_file(&self) -> Option<Utf8<'a>> {
        self.attribute("SourceFile").and_then(first_index).map(|index| self.pool.utf8(index))
    }

    pub fn signature(&self) -> Option<Utf8<'a>> {
        self.attribute("Signature").and_then(first_index).map(|index| self.pool.utf8(index))
    }

    pub fn inner_classes(&self) -> impl Iterator<Item = InnerClass<'a>> {
        Table::of(self.attribute("InnerClasses").unwrap_or_default()).iter().map(|[inner, outer, name, flags]| {
            let mut flags = AccessFlags::from_bits_retain(flags);
            if flags.is_interface() && self.major < 50 {
                flags |= AccessFlags::ABSTRACT;
            }
            InnerClass { inner, outer, name: (name != 0).then(|| self.pool.utf8(name)), flags }
        })
    }

    pub fn enclosing_method(&self) -> Option<EnclosingMethod<'a>> {
        let mut reader = Reader::new(self.attribute("EnclosingMethod")?);
        let (class, method) = (reader.u16().ok()?, reader.u16().ok()?);
        Some(EnclosingMethod { class, method: (method != 0).then(|| self.pool.name_and_type(method)) })
    }

    pub fn nest_host(&self) -> Option<u16> {
        self.attribute("NestHost").and_then(first_index)
    }

    pub fn nest_members(&self) -> Vec<u16> {
        self.attribute("NestMembers").map(indices).unwrap_or_default()
    }

    pub fn permitted_subclasses(&self) -> Option<Vec<u16>> {
        self.attribute("PermittedSubclasses").map(indices)
    }

    /// None unless the class has a `Record` attribute.
    pub fn record_components(&self) -> Option<Vec<RecordComponent<'a>>> {
        let mut reader = Reader::new(self.attribute("Record")?);
        let count = reader.u16().ok()?;
        let mut component = || {
            let (name, descriptor) = (self.pool.utf8(reader.u16()?), self.pool.utf8(reader.u16()?));
            Ok(RecordComponent { name, descriptor, attributes: Attributes::parse(&mut reader)? })
        };
        (0..count).map(|_| component()).collect::<Result<_, Truncated>>().ok()
    }

    pub fn bootstrap_method(&self, index: u16) -> BootstrapMethod {
        let (handle, arguments) = self.bootstrap_entries().nth(index.into()).unwrap_or_default();
        BootstrapMethod { handle, arguments: arguments.values().collect() }
    }

    pub(crate) fn bootstrap_entries(&self) -> impl Iterator<Item = (u16, Table<'a, 1>)> + use<'a> {
        let mut reader = Reader::new(self.attribute("BootstrapMethods").unwrap_or_default());
        let count = reader.u16().unwrap_or(0);
        (0..count).map_while(move |_| Some((reader.u16().ok()?, reader.table().ok()?)))
    }
}
