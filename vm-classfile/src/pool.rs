//! The constant pool (JVMS 4.4). Parsing notes where each entry starts; entries are decoded when asked for.

use crate::error::UNKNOWN_CLASS;
use crate::reader::Reader;
use crate::{FormatError, Utf8};

/// The values of [`ConstantPool::tag`].
pub mod tag {
    pub const UNUSABLE: u8 = 0;
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// The kinds of [`Constant::MethodHandle`] (JVMS 5.4.3.5).
pub mod reference_kind {
    pub const GET_FIELD: u8 = 1;
    pub const GET_STATIC: u8 = 2;
    pub const PUT_FIELD: u8 = 3;
    pub const PUT_STATIC: u8 = 4;
    pub const INVOKE_VIRTUAL: u8 = 5;
    pub const INVOKE_STATIC: u8 = 6;
    pub const INVOKE_SPECIAL: u8 = 7;
    pub const NEW_INVOKE_SPECIAL: u8 = 8;
    pub const INVOKE_INTERFACE: u8 = 9;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant<'a> {
    /// Index 0, the index after a long or double, or an index beyond the pool.
    Unusable,
    Utf8(Utf8<'a>),
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(Utf8<'a>),
    String(Utf8<'a>),
    Field(MemberRef<'a>),
    Method(MemberRef<'a>),
    InterfaceMethod(MemberRef<'a>),
    NameAndType {
        name: Utf8<'a>,
        descriptor: Utf8<'a>,
    },
    MethodHandle {
        kind: u8,
        member: u16,
    },
    MethodType(Utf8<'a>),
    Dynamic(DynamicRef<'a>),
    InvokeDynamic(DynamicRef<'a>),
    Module,
    Package,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemberRef<'a> {
    /// The pool index of the class.
    pub class: u16,
    pub name: Utf8<'a>,
    pub descriptor: Utf8<'a>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DynamicRef<'a> {
    /// The index in the `BootstrapMethods` attribute.
    pub bootstrap: u16,
    pub name: Utf8<'a>,
    pub descriptor: Utf8<'a>,
}

/// Accessors never fail: an index of the wrong kind gives empty text or [`Constant::Unusable`].
#[derive(Clone, Debug, Default)]
pub struct ConstantPool<'a> {
    /// From the entry count to the end of the last entry.
    pub(crate) bytes: &'a [u8],
    /// Where each entry's tag is in `bytes`, or 0 for an unusable index.
    pub(crate) offsets: Box<[u32]>,
}

impl<'a> ConstantPool<'a> {
    pub(crate) fn parse(reader: &mut Reader<'a>) -> Result<Self, FormatError> {
        let bytes = reader.rest;
        let count = usize::from(reader.u16()?);
        if count == 0 {
            return Err(FormatError::in_class("Illegal constant pool size 0", UNKNOWN_CLASS));
        }
        let mut offsets = vec![0; count].into_boxed_slice();
        let mut index = 1;
        while index < count {
            offsets[index] = (bytes.len() - reader.rest.len()) as u32;
            let length = match reader.u8()? {
                tag::UTF8 => reader.u16()?.into(),
                tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
                tag::METHOD_HANDLE => 3,
                tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE | tag::DYNAMIC | tag::INVOKE_DYNAMIC => 4,
                tag::LONG | tag::DOUBLE if index + 1 < count => {
                    index += 1;
                    8
                }
                tag::LONG | tag::DOUBLE => {
                    return Err(FormatError::in_class(format!("Invalid constant pool entry {index}"), UNKNOWN_CLASS));
                }
                other => return Err(FormatError::in_class(format!("Unknown constant tag {other}"), UNKNOWN_CLASS)),
            };
            reader.take(length)?;
            index += 1;
        }
        Ok(Self { bytes: &bytes[..bytes.len() - reader.rest.len()], offsets })
    }

    /// The `constant_pool_count`: one more than the last index.
    #[inline]
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() <= 1
    }

    /// Every index from 1 on, unusable ones included.
    pub fn indices(&self) -> std::ops::Range<u16> {
        1..self.len() as u16
    }

    /// The tag, then the entry's bytes and all that follow them.
    #[inline]
    fn entry(&self, index: u16) -> &'a [u8] {
        match self.offsets.get(usize::from(index)) {
            None | Some(0) => &[],
            Some(&offset) => &self.bytes[offset as usize..],
        }
    }

    #[inline]
    fn payload<const N: usize>(&self, index: u16) -> [u8; N] {
        self.entry(index).get(1..).and_then(<[u8]>::first_chunk).copied().unwrap_or([0; N])
    }

    /// The index that an entry such as a class or string consists of.
    #[inline]
    pub(crate) fn link(&self, index: u16) -> u16 {
        u16::from_be_bytes(self.payload(index))
    }

    /// The two indices that an entry such as a member reference consists of.
    #[inline]
    pub fn links(&self, index: u16) -> (u16, u16) {
        let both = u32::from_be_bytes(self.payload(index));
        ((both >> 16) as u16, both as u16)
    }

    #[inline]
    pub fn tag(&self, index: u16) -> u8 {
        self.entry(index).first().copied().unwrap_or(tag::UNUSABLE)
    }

    pub fn get(&self, index: u16) -> Constant<'a> {
        match self.tag(index) {
            tag::UTF8 => Constant::Utf8(self.utf8(index)),
            tag::INTEGER => Constant::Integer(i32::from_be_bytes(self.payload(index))),
            tag::FLOAT => Constant::Float(f32::from_be_bytes(self.payload(index))),
            tag::LONG => Constant::Long(i64::from_be_bytes(self.payload(index))),
            tag::DOUBLE => Constant::Double(f64::from_be_bytes(self.payload(index))),
            tag::CLASS => Constant::Class(self.class_name(index)),
            tag::STRING => Constant::String(self.utf8(self.link(index))),
            tag::FIELD => Constant::Field(self.member(index)),
            tag::METHOD => Constant::Method(self.member(index)),
            tag::INTERFACE_METHOD => Constant::InterfaceMethod(self.member(index)),
            tag::NAME_AND_TYPE => {
                let (name, descriptor) = self.name_and_type(index);
                Constant::NameAndType { name, descriptor }
            }
            tag::METHOD_HANDLE => {
                let [kind, member @ ..] = self.payload::<3>(index);
                Constant::MethodHandle { kind, member: u16::from_be_bytes(member) }
            }
            tag::METHOD_TYPE => Constant::MethodType(self.utf8(self.link(index))),
            tag::DYNAMIC => Constant::Dynamic(self.dynamic(index)),
            tag::INVOKE_DYNAMIC => Constant::InvokeDynamic(self.dynamic(index)),
            tag::MODULE => Constant::Module,
            tag::PACKAGE => Constant::Package,
            _ => Constant::Unusable,
        }
    }

    #[inline]
    pub fn utf8(&self, index: u16) -> Utf8<'a> {
        match self.entry(index) {
            [tag::UTF8, high, low, text @ ..] => Utf8(&text[..u16::from_be_bytes([*high, *low]).into()]),
            _ => Utf8::default(),
        }
    }

    #[inline]
    pub fn class_name(&self, index: u16) -> Utf8<'a> {
        if self.tag(index) == tag::CLASS { self.utf8(self.link(index)) } else { Utf8::default() }
    }

    #[inline]
    pub fn name_and_type(&self, index: u16) -> (Utf8<'a>, Utf8<'a>) {
        if self.tag(index) != tag::NAME_AND_TYPE {
            return Default::default();
        }
        let (name, descriptor) = self.links(index);
        (self.utf8(name), self.utf8(descriptor))
    }

    /// A field, method or interface method reference.
    #[inline]
    pub fn member(&self, index: u16) -> MemberRef<'a> {
        if !matches!(self.tag(index), tag::FIELD..=tag::INTERFACE_METHOD) {
            return MemberRef::default();
        }
        let (class, name_and_type) = self.links(index);
        let (name, descriptor) = self.name_and_type(name_and_type);
        MemberRef { class, name, descriptor }
    }

    /// A dynamically computed constant or call site.
    pub fn dynamic(&self, index: u16) -> DynamicRef<'a> {
        if !matches!(self.tag(index), tag::DYNAMIC | tag::INVOKE_DYNAMIC) {
            return DynamicRef::default();
        }
        let (bootstrap, name_and_type) = self.links(index);
        let (name, descriptor) = self.name_and_type(name_and_type);
        DynamicRef { bootstrap, name, descriptor }
    }
}
