//! The outline of a class file (JVMS 4.1): its names and members, and where their attributes are.

use crate::error::UNKNOWN_CLASS;
use crate::reader::Reader;
use crate::{AccessFlags, Attributes, ConstantPool, FormatError, Utf8, tag};

pub(crate) const MAGIC: u32 = 0xcafe_babe;

#[derive(Clone, Debug)]
pub struct ClassFile<'a> {
    pub major: u16,
    pub minor: u16,
    pub pool: ConstantPool<'a>,
    pub flags: AccessFlags,
    pub name: Utf8<'a>,
    pub super_name: Option<Utf8<'a>>,
    pub this_class: u16,
    pub interfaces: Vec<Utf8<'a>>,
    pub fields: Vec<Member<'a>>,
    pub methods: Vec<Member<'a>>,
    pub attributes: Attributes<'a>,
}

/// A field or a method.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    pub flags: AccessFlags,
    pub name: Utf8<'a>,
    pub descriptor: Utf8<'a>,
    pub attributes: Attributes<'a>,
}

impl<'a> ClassFile<'a> {
    /// Checks structure only: bounds, constant tags, and the indices of the names in the outline.
    ///
    /// Flags are normalised as HotSpot does it: an interface older than version 50 is abstract, and a class
    /// initialiser keeps no flag but `STATIC` and `STRICT`, and before version 51 is always static.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let reader = &mut Reader::new(bytes);
        let (magic, minor, major) = (reader.u32()?, reader.u16()?, reader.u16()?);
        if magic != MAGIC {
            return Err(FormatError::in_class(format!("Incompatible magic value {magic}"), UNKNOWN_CLASS));
        }
        let pool = ConstantPool::parse(reader)?;
        let mut flags = AccessFlags::from_bits_retain(reader.u16()?);
        if flags.is_interface() && major < 50 {
            flags |= AccessFlags::ABSTRACT;
        }
        let (this_class, super_class) = (reader.u16()?, reader.u16()?);
        if pool.tag(this_class) != tag::CLASS {
            let problem = format!("Invalid this class index {this_class} in constant pool");
            return Err(FormatError::in_class(problem, UNKNOWN_CLASS));
        }
        let name = pool.class_name(this_class);
        if super_class != 0 && pool.tag(super_class) != tag::CLASS {
            return Err(FormatError::in_class(format!("Invalid superclass index {super_class}"), name));
        }
        let super_name = (super_class != 0).then(|| pool.class_name(super_class));
        let interface = |index| match pool.tag(index) {
            tag::CLASS => Ok(pool.class_name(index)),
            _ => Err(FormatError::in_class(format!("Interface name has bad constant pool index {index}"), name)),
        };
        let interfaces = reader.table()?.values().map(interface).collect::<Result<_, _>>()?;
        let fields = parse_members(reader, &pool, name, "field")?;
        let mut methods = parse_members(reader, &pool, name, "method")?;
        for initializer in methods.iter_mut().filter(|method| method.name == "<clinit>") {
            let kept = initializer.flags & (AccessFlags::STATIC | AccessFlags::STRICT);
            initializer.flags = if major < 51 { AccessFlags::STATIC } else { kept };
        }
        let attributes = Attributes::parse(reader)?;
        if !reader.rest.is_empty() {
            return Err(FormatError::new(format!("Extra bytes at the end of class file {name}")));
        }
        Ok(Self { major, minor, pool, flags, name, super_name, this_class, interfaces, fields, methods, attributes })
    }

    /// Moves to other bytes, in two parts: `copy_body` keeps the attributes of each method, and `copy` all the rest.
    pub fn relocate<'b>(
        self,
        copy: impl Fn(&[u8]) -> &'b [u8],
        mut copy_body: impl FnMut(&[u8]) -> &'b [u8],
    ) -> ClassFile<'b> {
        let bytes = copy(self.pool.bytes);
        let text = |text: Utf8| {
            let start = text.first().and_then(|first| self.pool.bytes.element_offset(first));
            start.map_or_else(Utf8::default, |start| Utf8(&bytes[start..][..text.len()]))
        };
        let member = |member: &Member, attributes| Member {
            flags: member.flags,
            name: text(member.name),
            descriptor: text(member.descriptor),
            attributes: Attributes(attributes),
        };
        ClassFile {
            major: self.major,
            minor: self.minor,
            flags: self.flags,
            name: text(self.name),
            super_name: self.super_name.map(text),
            this_class: self.this_class,
            interfaces: self.interfaces.iter().copied().map(text).collect(),
            fields: self.fields.iter().map(|field| member(field, copy(field.attributes.0))).collect(),
            methods: self.methods.iter().map(|method| member(method, copy_body(method.attributes.0))).collect(),
            attributes: Attributes(copy(self.attributes.0)),
            pool: ConstantPool { bytes, offsets: self.pool.offsets },
        }
    }
}

fn parse_members<'a>(
    reader: &mut Reader<'a>,
    pool: &ConstantPool<'a>,
    class: Utf8<'a>,
    what: &str,
) -> Result<Vec<Member<'a>>, FormatError> {
    let text = |index, part| match pool.tag(index) {
        tag::UTF8 => Ok(pool.utf8(index)),
        _ => Err(FormatError::in_class(format!("Illegal constant pool index {index} for {what} {part}"), class)),
    };
    let count = reader.u16()?;
    let mut members = Vec::with_capacity(count.into());
    for _ in 0..count {
        members.push(Member {
            flags: AccessFlags::from_bits_retain(reader.u16()?),
            name: text(reader.u16()?, "name")?,
            descriptor: text(reader.u16()?, "signature")?,
            attributes: Attributes::parse(reader)?,
        });
    }
    Ok(members)
}
